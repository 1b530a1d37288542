"""Read a solution notebook, the one source of its exercises.

The text of a cell decides its role, so an author never edits metadata. docs/exercises.md gives the
layout.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from lecturetools import CourseError
from lecturetools.ipynb import read_notebook
from lecturetools.sheets.assignment import Assignment
from lecturetools.sheets.cells import (
    HIDDEN_TESTS,
    PRIVATE_ROLES,
    SOLUTION,
    Role,
    SheetCell,
    heading_id,
)
from lecturetools.sheets.exercise import HEADING, Exercise

EXERCISE_START = re.compile(r"^## Exercise\b", re.MULTILINE)
_PRIVATE_HEADINGS: dict[str, Role] = {
    "model answer": "answer",
    "rubric": "rubric",
    "wrong answers": "wrong",
    "other right answers": "right",
    "equivalent mutants": "equivalent",
    "worked solution": "worked",
}
_MARKER = re.compile(r"#+\s*(BEGIN|END)\s+(SOLUTION|HIDDEN)", re.IGNORECASE)


def read_solutions(path: Path) -> Assignment:
    """Read a solution notebook. Raise `CourseError`, naming the exercise, if it is ill-formed."""
    return parse_solutions(read_notebook(path), path)


def parse_solutions(notebook: NotebookNode, path: Path) -> Assignment:
    """Find the exercises in a solution notebook, which is named after `path`."""
    before, *sections = _sections(notebook)
    with naming(f"{path.name}, before the exercises"):
        opening = tuple(parse_cell(node) for node in before)
        if not sections or {cell.role for cell in opening} - {"text", "given"}:
            raise ValueError("expected a heading '## Exercise 1: Title' before any answer")
    drafts: list[Exercise] = []
    claims: list[_Claim] = []
    for number, nodes in enumerate(sections, 1):
        with naming(f"{path.name}, exercise {number}"):
            drafts.append(_exercise(number, [parse_cell(node) for node in nodes]))
            claims += _claims(drafts[-1], nodes)
    with naming(path.name):
        ids = _ids(drafts, claims)
    return Assignment(path.stem, opening, tuple(Exercise(ids[e.number], e.cells) for e in drafts))


def parse_cell(node: NotebookNode) -> SheetCell:
    """Give a cell its role. Raise `ValueError` if it would show students what it means to hide."""
    role, rest = _role(node), node.source
    if role in ("answer", "check"):
        rest = (SOLUTION if role == "answer" else HIDDEN_TESTS).sub("", rest)
    if marker := _MARKER.search(rest):
        raise ValueError(f"'{marker[0]}' is mistyped, unpaired or in the wrong kind of cell")
    if role == "text":
        for line in filter(_private_role, rest.splitlines()):
            raise ValueError(f"'{line}' must begin a markdown cell of its own")
    if role not in PRIVATE_ROLES and re.search(r"^# (mistake|slip):", rest, re.MULTILINE):
        raise ValueError("wrong answers belong in a markdown cell that begins '### Wrong answers'")
    alt, attachments = node.metadata.get("alt", ""), node.get("attachments", {})
    return SheetCell(role, node.cell_type, node.source, alt=alt, attachments=attachments)


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Report a fault in what an author wrote, with its place."""
    try:
        yield
    except (ValueError, SyntaxError) as error:
        raise CourseError(f"{place}: {error}") from error


def _sections(notebook: NotebookNode) -> list[list[NotebookNode]]:
    """Return the cells before the first exercise, and then those of each exercise."""
    sections: list[list[NotebookNode]] = [[]]
    for node in notebook.cells:
        if node.cell_type == "markdown" and EXERCISE_START.search(node.source):
            sections.append([])
        sections[-1].append(node)
    return sections


def _role(node: NotebookNode) -> Role:
    if node.cell_type != "code":
        return _private_role(node.source.lstrip().partition("\n")[0]) or "text"
    if decorator := re.search(r"^@(check|show)\b", node.source, re.MULTILINE):
        return "check" if decorator[1] == "check" else "show"
    return "answer" if "### BEGIN SOLUTION" in node.source else "given"


def _private_role(line: str) -> Role | None:
    heading = re.fullmatch(r"#+\s*(.*?)[\s:.]*", line)
    return _PRIVATE_HEADINGS.get(heading[1].lower()) if heading else None


def _exercise(number: int, cells: Sequence[SheetCell]) -> Exercise:
    """Return the exercise with the id that it gets if it is new."""
    heading = HEADING.match(cells[0].source)
    if not heading or int(heading["number"]) != number:
        raise ValueError(
            f"its first cell must begin '## Exercise {number}: Title', "
            "and then a line such as '*Warm-up · 2 points · 5 minutes*'"
        )
    parts = [cell for cell in cells if cell.role in ("answer", "check", "rubric")]
    roles = [cell.role for cell in parts]
    if not parts or (parts[0].kind, *roles) not in {
        ("code", "answer", "check"),
        ("markdown", "answer", "rubric"),
    }:
        raise ValueError(
            "expected one code cell with '### BEGIN SOLUTION' and then one with '@check', or one "
            f"'### Model answer' cell and then one '### Rubric' cell; found {roles or 'none'}"
        )
    exercise = Exercise(_slug(heading["title"]) or f"exercise-{number}", tuple(cells))
    # Each of these raises if its cell is ill-formed, and only here is the place known.
    _ = exercise.check_name, exercise.wrong, exercise.for_students(hidden=True)
    return exercise


def _slug(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:50]  # a cell id holds 64 characters


class _Claim(NamedTuple):
    """An id that an earlier build left in the metadata of an exercise's cell.

    Jupyter copies a cell's metadata, but gives the copy a new cell id. So where two exercises claim
    one id, it belongs to the one that was not pasted, and failing that to the one with its title.
    """

    doubts: tuple[bool, bool]  # whether the cell was pasted, and whether the title differs
    number: int
    id: str


def _claims(draft: Exercise, nodes: Sequence[NotebookNode]) -> Iterator[_Claim]:
    for cell, node in zip(draft.cells, nodes, strict=True):
        stamp = node.metadata.get("nbgrader", {}).get("grade_id", "")
        name = stamp if cell.role == "answer" else stamp.removesuffix(heading_id(""))
        if name and (cell.role == "answer" or (node is nodes[0] and name != stamp)):
            yield _Claim((node.get("id") != stamp, name != draft.id), draft.number, name)


def _ids(drafts: Sequence[Exercise], claims: Sequence[_Claim]) -> dict[int, str]:
    """Return each exercise's id by its number: the one that it had, or else a new one."""
    ids: dict[int, str] = {}
    granted: dict[str, _Claim] = {}
    for claim in sorted(claims):
        if claim.number in ids:
            continue
        first = granted.setdefault(claim.id, claim)
        if first is claim:
            ids[claim.number] = claim.id
        elif first.doubts == claim.doubts:
            raise ValueError(
                f"exercises {first.number} and {claim.number} both have the id '{claim.id}', so "
                "one is a copy of the other. Give the copy another title, and if that is not "
                'enough, delete "nbgrader" from the metadata of its statement and its answer.'
            )
    for draft in drafts:
        if draft.number not in ids:
            if draft.id in ids.values():
                raise ValueError(
                    f"exercise {draft.number} has the same title as another has or once had. "
                    "Give it a new one."
                )
            ids[draft.number] = draft.id
    return ids
