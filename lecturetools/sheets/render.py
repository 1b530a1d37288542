"""Write exercises out as a notebook, with the ids and metadata that the graders go by."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import nbformat
from nbformat import NotebookNode

from lecturelib.course.checks.tally import numbered
from lecturetools.ipynb import KERNELSPEC
from lecturetools.sheets import wording
from lecturetools.sheets.cells import PublicRole, SheetCell, split_id
from lecturetools.sheets.exercise import Exercise

FORMAT = 1
INSTRUCTIONS_ID, TALLY_ID = "instructions", "tally"

_HOW_TO_WORK = """\
Write each answer where it says `YOUR CODE HERE` or `YOUR ANSWER HERE`. Run that cell, and then \
run the check below it. A check that fails gives a hint. Grading repeats the checks on other \
inputs, so solve the problem and not only the example. The last cell shows what you have passed.

> **Each time you open this notebook, choose Run → Run All Cells first** (in Colab, Runtime → Run \
all). A saved notebook keeps its text and outputs, but not its variables. `NameError: name ... is \
not defined` usually means that an earlier cell has not been run since you opened it."""


def student_notebook(
    name: str, opening: Sequence[SheetCell], exercises: Sequence[Exercise]
) -> NotebookNode:
    """Lay out exercises that hold nothing private, between the instructions and the tally."""
    cells = [_node(cell, points) for cell, points in _with_points(opening, exercises)]
    cells.insert(1, _node(_instructions(exercises)))
    cells.append(_node(_tally(exercises)))
    words = wording.fingerprints((cell.cell_type, cell.source) for cell in cells)
    metadata = {
        "kernelspec": KERNELSPEC,
        "language_info": {"name": "python"},
        "lecturelib": {"format": FORMAT, "assignment": name, "wording": words},
    }
    return nbformat.from_dict(
        {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}
    )


def stamp_solutions(
    notebook: NotebookNode, name: str, opening: Sequence[SheetCell], exercises: Sequence[Exercise]
) -> None:
    """Write the ids into the solution notebook that these were parsed from, so that they last."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)  # the first with cell ids
    notebook.metadata.lecturelib = {"format": FORMAT, "assignment": name}
    for node, (cell, points) in zip(notebook.cells, _with_points(opening, exercises), strict=True):
        stamp(node, cell.id, cell.role == "answer", points)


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


def stamped_role(cell: NotebookNode) -> PublicRole | None:
    """Return the role of a cell of a students' copy, or None if it is not from the solutions."""
    stamped = cell.metadata.get("nbgrader", {})
    if stamped.get("solution"):
        return "answer"
    parts = split_id(stamped.get("grade_id", ""))
    return parts[1] if parts else None


def _with_points(
    opening: Sequence[SheetCell], exercises: Sequence[Exercise]
) -> Iterator[tuple[SheetCell, float | None]]:
    """nbgrader keeps an exercise's points in its check, or in its answer if that is written."""
    yield from ((cell, None) for cell in opening)
    for exercise in exercises:
        graded = "answer" if exercise.written else "check"
        yield from ((c, exercise.points if c.role == graded else None) for c in exercise.cells)


def _node(cell: SheetCell, points: float | None = None) -> NotebookNode:
    node = nbformat.from_dict(
        {"cell_type": cell.kind, "source": cell.source, "metadata": {"deletable": False}}
    )
    if cell.kind == "code":
        node.update(outputs=[], execution_count=None)
    if cell.attachments:
        node.attachments = cell.attachments
    if cell.alt:
        node.metadata.alt = cell.alt
    if cell.folded or cell.role == "check":  # a check lists every hint; a click opens it
        node.metadata.update(editable=False, jupyter={"source_hidden": True})
    stamp(node, cell.id, cell.role == "answer", points)
    return node


def _instructions(exercises: Sequence[Exercise]) -> SheetCell:
    """Say what the sheet is worth, which exercises are core, and how to work in it."""
    points, minutes = sum(e.points for e in exercises), sum(e.minutes for e in exercises)
    text = f"This sheet is worth {points:g} points, and takes about {minutes} minutes in all."
    if core := [exercise for exercise in exercises if exercise.core]:
        text += (
            f" **The core is {numbered([e.number for e in core])}**, which you can solve in about "
            f"{sum(e.minutes for e in core)} minutes after reading the chapter up to "
            "*Going deeper*."
        )
    return SheetCell("text", "markdown", f"{text}\n\n{_HOW_TO_WORK}", INSTRUCTIONS_ID)


def _tally(exercises: Sequence[Exercise]) -> SheetCell:
    """Call `tally` on these exercises. The cell needs no other cell to have run."""
    rows = ""
    for e in exercises:
        row: tuple = (e.number, e.title, e.points, e.core, e.check_name)
        if e.pool and any(e.pool.is_choice):
            row += (e.shared, round(e.points * fmean(e.pool.is_choice), 6))
        elif e.shared:
            row += (e.shared,)
        rows += f"    {row!r},\n"
    source = (
        "# Run this cell to see which checks you have passed, and how to hand in.\n"
        f"from lecturelib.course.checks import tally\n\ntally([\n{rows}])"
    )
    return SheetCell("check", "code", source, TALLY_ID)
