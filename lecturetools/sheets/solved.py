"""A sheet with its model answers and worked solutions, for students to read after the deadline.

It is the students' copy with those two put in, so it has nothing else that is private.
"""

import base64
from collections.abc import Collection, Iterator
from dataclasses import replace

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from lecturelib.questions import Figure, names
from lecturelib.questions.player.data import written_answers, written_parts
from lecturelib.questions.samples import book_instances
from lecturetools.ipynb import KERNELSPEC
from lecturetools.markdown import escape
from lecturetools.sheets.assignment import Assignment
from lecturetools.sheets.cells import SOLUTION, SheetCell
from lecturetools.sheets.exercise import Exercise

_ABOUT = """\
This notebook has the model answers. Other answers can be right too. To see what the code gives, \
choose Run → Run All Cells. Do not hand this notebook in."""
_NOT_YET = "*The solution to this exercise is not out yet.*"
_OWN_NUMBERS = (
    "Each student had their own numbers here. Your instructor can add the solution for yours to "
    "your feedback."
)
_NEW_CELL = {"code": new_code_cell, "markdown": new_markdown_cell, "raw": new_raw_cell}


def solved_copy(assignment: Assignment, answered: Collection[str]) -> NotebookNode:
    """Return the sheet with the solutions of the exercises whose ids are `answered`.

    It has none of a sheet's ids or metadata, so the grader never takes it for a submission.
    """
    opening = assignment.for_students().opening
    # An answer in the opening is a student's ID, and the text above it asks for that.
    asks_for_id = {n - step for n, c in enumerate(opening) if c.role == "answer" for step in (0, 1)}
    cells = [cell for place, cell in enumerate(opening) if place not in asks_for_id]
    title = escape(assignment.name)
    if cells and cells[0].kind == "markdown" and cells[0].source.startswith("# "):
        title, _, text = cells[0].source.removeprefix("# ").partition("\n")
        cells[0] = replace(cells[0], source=text.strip())
    cells = [_text(f"# Solutions: {title}\n\n{_ABOUT}"), *(c for c in cells if c.source)]
    for exercise in assignment.exercises:
        if exercise.pool:
            cells += [exercise.cells[0], *_example(exercise.pool.name)]
        elif exercise.id in answered:
            cells += _solved(exercise)
        else:
            cells += [*exercise.for_students().cells, _text(_NOT_YET)]
    nodes = [_node(cell, f"solved-{place}") for place, cell in enumerate(cells)]
    metadata = {"kernelspec": KERNELSPEC, "language_info": {"name": "python"}}
    return new_notebook(cells=nodes, metadata=metadata)


def _solved(exercise: Exercise) -> Iterator[SheetCell]:
    [answer] = [cell for cell in exercise.cells if cell.role == "answer"]
    worked = [cell for cell in exercise.cells if cell.role == "worked"]
    for cell in exercise.for_students().cells:
        if cell.role != "answer":
            yield cell
        elif exercise.written:
            yield answer
        else:
            yield replace(answer, source=SOLUTION.sub(r"\2", answer.source).rstrip())
    yield from worked


def _example(question: str) -> Iterator[SheetCell]:
    """Work an instance that is in the book already, so that no private one is given away."""
    if question not in names():  # it has left the bank since the homework was drawn
        yield _text(_OWN_NUMBERS)
        return
    [q] = book_instances(question, 1)
    yield _text(f"{_OWN_NUMBERS} This is an example of the same question.")
    yield _with_figure(q.statement, q.figure)
    yield _text(written_parts(q))
    solution = f"### Worked solution\n\n{written_answers(q)}\n\n{q.solution}"
    yield _with_figure(solution, q.solution_figure)


def _with_figure(text: str, figure: Figure | None) -> SheetCell:
    if not figure:
        return _text(text)
    png = base64.b64encode(figure.render().png).decode()
    source = f"{text}\n\n![{escape(' '.join(figure.alt.split()))}](attachment:figure.png)"
    return replace(_text(source), attachments={"figure.png": {"image/png": png}})


def _text(source: str) -> SheetCell:
    return SheetCell("text", "markdown", source)


def _node(cell: SheetCell, name: str) -> NotebookNode:
    node = _NEW_CELL[cell.kind](cell.source, id=name)
    if cell.attachments:
        node.attachments = cell.attachments
    if cell.role == "check":
        node.metadata.jupyter = {"source_hidden": True}
    return node
