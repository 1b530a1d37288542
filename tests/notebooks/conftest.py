"""A test that takes `recorded`, `notebook` or `page` runs once for each such file of the course."""

from pathlib import Path

import nbformat
import pytest

from lecturetools.markdown import markdown

ROOT = Path(__file__).parents[2]
RECORDED = ["notebooks/**/*.ipynb", "solutions/**/*.ipynb"]
NOTEBOOKS = [*RECORDED, "exercises/**/*.ipynb"]
PAGES = [*NOTEBOOKS, "*.md", "docs/**/*.md"]


def pytest_generate_tests(metafunc):
    for name, patterns in {"recorded": RECORDED, "notebook": NOTEBOOKS, "page": PAGES}.items():
        if name in metafunc.fixturenames:
            paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
            paths = [path for path in paths if ".ipynb_checkpoints" not in path.parts]
            metafunc.parametrize(name, paths, ids=lambda path: path.relative_to(ROOT).as_posix())


@pytest.fixture(scope="session")
def prose():
    """A function from a page to its Markdown, as (text, tokens) for each cell."""
    parser = markdown()

    def read(path):
        if path.suffix == ".ipynb":
            cells = nbformat.read(path, as_version=4).cells
            texts = [cell.source for cell in cells if cell.cell_type == "markdown"]
        else:
            texts = [path.read_text(encoding="utf-8")]
        return [(text, parser.parse(text)) for text in texts]

    return read


@pytest.fixture
def write_page(tmp_path):
    """A function that writes Markdown to a scratch .md or .ipynb file, and returns its path."""

    def write(name, text):
        if name.endswith(".ipynb"):
            text = nbformat.writes(
                nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])
            )
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write
