"""A chapter's exercises as a page of the book, and the students' sheet that it offers."""

import html
import re
import symtable
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from lecturetools.ipynb import notebook_bytes, read_notebook
from lecturetools.sheets import Assignment, read_assignment
from lecturetools.sheets.exercise import HEADING
from lecturetools.sheets.render import stamped_role
from lecturetools.sheets.wording import is_worked_in


def aside(text: str) -> NotebookNode:
    """Return a remark of the book's own. The text is HTML."""
    return new_markdown_cell(f'<p class="aside">{text}</p>')


def exercise_page(
    course: Path, name: str, following: Sequence[str], downloads: dict[str, bytes]
) -> NotebookNode | None:
    """Return a chapter's exercises with no answer or check, and add its sheet to `downloads`.

    `following` names the later chapters.
    """
    outputs = {}
    if (solution := course / "solutions" / name).is_file():
        assignment = read_assignment(solution)
        notebook = assignment.student_copy()
        parsed = [*assignment.opening, *(cell for e in assignment.exercises for cell in e.cells)]
        stored = zip(parsed, read_notebook(solution).cells, strict=True)
        public = set(_before_any_answer(assignment))
        outputs = {cell.id: node.outputs for cell, node in stored if cell.id in public}
    elif (course / "exercises" / name).is_file():
        notebook = read_notebook(course / "exercises" / name)
    else:
        return None

    shown, sheet = {"text", "given"}, f"the notebook exercises/{html.escape(name)}"
    # In a notebook that was worked in, even a cell that looks like a blank may hold an answer.
    if not is_worked_in(notebook):
        shown.add("answer")
        downloads[f"_static/sheets/{name}"] = notebook_bytes(notebook)
        sheet = f'<a href="../_static/sheets/{quote(name)}" download>this sheet (download)</a>'
    how = f"To have your answers checked, open {sheet} in JupyterLab."
    way_on = f"{how} Go back to {_link(name, 'the chapter')}"
    way_on += f", or on to {_link(following[0], 'the next chapter')}." if following else "."

    cells, in_exercise = [], False
    for cell in notebook.cells:
        role, is_code = stamped_role(cell), cell.cell_type == "code"
        if role == "text" and HEADING.match(cell.source):
            cells.append(aside(way_on if in_exercise else how))
            in_exercise = True
        if role == "show":
            cells.append(aside("In the notebook, a result or figure from your answer is here."))
        elif role in shown and (is_code or role != "answer"):
            cells.append(cell)
            if is_code:
                cell.outputs, cell.execution_count = outputs.get(cell.get("id"), []), None
                if "alt" in cell.metadata and not cell.outputs:
                    cells.append(aside("In the notebook, this cell draws a figure."))
    notebook.cells = [*cells, aside(way_on)]
    return notebook


def _link(chapter: str, text: str) -> str:
    return f'<a href="../notebooks/{quote(Path(chapter).stem)}.html">{text}</a>'


def _before_any_answer(assignment: Assignment) -> Iterator[str]:
    """Yield the ids of the given cells whose outputs a student sees with nothing filled in.

    Such a cell stands above its exercise's answer, and names nothing that depends on an answer.
    """
    secret: set[str] = set()
    for cells in [assignment.opening, *(exercise.cells for exercise in assignment.exercises)]:
        answered = False
        for cell in cells:
            answered |= cell.role == "answer"
            if cell.kind != "code" or cell.role not in ("given", "answer"):
                continue
            try:
                names = symtable.symtable(cell.source, cell.id, "exec").get_symbols()
            except SyntaxError:  # with IPython's own syntax, there is no telling what it sets
                return
            if answered or secret & set(re.findall(r"\w+", cell.source)):
                secret.update(name.get_name() for name in names if name.is_assigned())
            else:
                yield cell.id
