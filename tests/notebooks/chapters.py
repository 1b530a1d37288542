"""The chapters, their cores and their exercise sheets, for the tests of this folder."""

from pathlib import Path

import nbformat

from lecturetools.sheets import read_assignment

ROOT = Path(__file__).parents[2]
START, *CHAPTERS = sorted((ROOT / "notebooks").glob("*.ipynb"))
CORE_CHAPTERS = CHAPTERS[:8]
DEEPER = "## Going deeper"


def cells(path):
    return nbformat.read(path, as_version=4).cells


def text(path):
    return "\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")


def core_text(path):
    return text(path).partition(DEEPER)[0]


def sheet(chapter):
    return read_assignment(ROOT / "solutions" / chapter.name)
