#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
root=${root%/source}

if ! python3 -m pip --version; then
    apt-get update
    apt-get install --yes python3-pip
fi
# The image's own Python is too old for the course, so uv fetches the instructor's version.
python3 -m pip install --target "$root/uv" uv
cd "$root/source"
"$root/uv/bin/uv" venv --python "$(cat .python-version)" "$root/venv"
# Each submission gets a new container, so whatever is not compiled now is compiled every time.
"$root/uv/bin/uv" pip install --python "$root/venv" --no-cache --compile-bytecode \
    --constraint constraints.txt --editable ".[grade]"
# A broken installation fails the build here. This also makes matplotlib's cache of fonts.
"$root/venv/bin/python" -c \
    "import lecturetools.grading.gradescope.autograder, lecturelib.models, lecturelib.plots"
