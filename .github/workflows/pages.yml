name: Book

# Started by hand until the repository has the variable PUBLISH_BOOK = true: a Pages site is
# usually public even when its repository is private. See docs/publishing.md.
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    if: github.event_name == 'workflow_dispatch' || vars.PUBLISH_BOOK == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint constraints.txt --editable ".[book]"
      - run: lecturelib book build/book --strict --live
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/book

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
