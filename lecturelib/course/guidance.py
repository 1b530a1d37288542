"""The two cells that the build adds to every exercise sheet: the instructions and the tally."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from lecturelib.course.checks.tally import numbered

if TYPE_CHECKING:
    from lecturelib.course.assignment import Exercise

INSTRUCTIONS_ID, TALLY_ID = "instructions", "tally"

_HOW_TO_WORK = """\
Write each answer where it says `YOUR CODE HERE` or `YOUR ANSWER HERE`. Run that cell, and then \
run the check below it. A check that fails gives a hint. Grading repeats the checks on other \
inputs, so solve the problem and not only the example. The last cell shows what you have passed.

> **Each time you open this notebook, choose Run → Run All Cells first** (in Colab, Runtime → Run \
all). A saved notebook keeps its text and outputs, but not its variables. `NameError: name ... is \
not defined` usually means that an earlier cell has not been run since you opened it."""


def instructions_cell(exercises: Sequence["Exercise"]) -> NotebookNode:
    """Say what the sheet is worth, which exercises are core, and how to work in it."""
    points, minutes = sum(e.points for e in exercises), sum(e.minutes for e in exercises)
    text = f"This sheet is worth {points:g} points, and takes about {minutes} minutes in all."
    if core := [exercise for exercise in exercises if exercise.core]:
        text += (
            f" **The core is {numbered([e.number for e in core])}**, which you can solve in about "
            f"{sum(e.minutes for e in core)} minutes after reading the chapter up to "
            "*Going deeper*."
        )
    return _locked(new_markdown_cell(f"{text}\n\n{_HOW_TO_WORK}"), INSTRUCTIONS_ID)


def tally_cell(exercises: Sequence["Exercise"]) -> NotebookNode:
    """Call `tally` on these exercises. The cell needs no other cell to have run."""
    rows = ""
    for e in exercises:
        row = (e.number, e.title, e.points, e.core, e.check_name)
        rows += f"    {(*row, e.shared) if e.shared else row!r},\n"
    source = (
        "# Run this cell to see which checks you have passed, and how to hand in.\n"
        f"from lecturelib.course.checks import tally\n\ntally([\n{rows}])"
    )
    metadata = {"editable": False, "jupyter": {"source_hidden": True}}
    return _locked(new_code_cell(source, metadata=metadata), TALLY_ID)


def stamp(
    cell: NotebookNode, name: str, solution: bool = False, points: float | None = None
) -> None:
    """Give a cell its id and nbgrader's metadata (schema 3). A cell with points is graded."""
    cell.id = name
    cell.metadata.nbgrader = {
        "schema_version": 3,
        "grade_id": name,
        "grade": points is not None,
        "solution": solution,
        "locked": not solution,
        "task": False,
        **({} if points is None else {"points": points}),
    }


def _locked(cell: NotebookNode, name: str) -> NotebookNode:
    stamp(cell, name)
    cell.metadata.deletable = False
    return cell
