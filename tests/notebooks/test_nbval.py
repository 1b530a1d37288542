"""nbval, as `make test` sets it up, fails when a fresh run differs from what is stored."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

HERE = Path(__file__).parent
FIGURE = {"text/plain": "<Figure size 640x480 with 1 Axes>", "image/png": "b2xk"}
# What is stored, what a fresh run shows, and whether that may pass.
CASES = [
    (FIGURE, {"text/plain": "<Figure size 1280x960 with 1 Axes>", "image/png": "bmV3"}, "PASSED"),
    (FIGURE, FIGURE | {"text/plain": "<Figure size 640x480 with 2 Axes>"}, "FAILED"),
    (FIGURE, None, "FAILED"),
    ({"text/plain": "live", "image/png": "b2xk"}, {"text/plain": "live"}, "FAILED"),
    ({"text/plain": "margin 0.431"}, {"text/plain": "margin 0.432"}, "FAILED"),
]

pytestmark = pytest.mark.slow


def test_a_changed_number_a_vanished_figure_or_a_cell_that_cannot_run_twice_fails(tmp_path):
    cells = [
        new_code_cell(
            f"display({fresh}, raw=True)" if fresh else "pass",
            execution_count=count,
            outputs=[new_output("display_data", stored)],
        )
        for count, (stored, fresh, _) in enumerate(CASES, start=1)
    ]
    cells.append(new_code_cell("open('new.txt', 'x').close()", execution_count=len(cells) + 1))
    nbformat.write(new_notebook(cells=cells), tmp_path / "a.ipynb")
    shutil.copy(HERE.parents[1] / "conftest.py", tmp_path)
    options = ["-v", "--color=no", "--nbval", "--nbval-current-env", "--nbval-sanitize-with"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", *options, HERE / "sanitize.cfg"],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    for number, (_, _, verdict) in enumerate(CASES):
        assert f"Cell {number} {verdict}" in run.stdout
    assert "1 stored, 0 drawn" in run.stdout
    assert f"Cell {len(CASES)} FAILED" in run.stdout and "FileExistsError" in run.stdout
