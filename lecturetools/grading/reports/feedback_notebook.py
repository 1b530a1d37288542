"""A student's feedback as a notebook, for Canvas, which gives it the name of their own upload."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from lecturetools.grading.intake.saved_notebook import Cell
from lecturetools.grading.marks.scores import Grade, Score
from lecturetools.grading.reports.markup import as_markdown

_OPENING = (
    "# Feedback\n\nThis file has the same name as the one that you handed in, but it holds only "
    "your feedback. Do not save it over your own work."
)


def feedback_notebook(grades: Sequence[Grade], remark: str) -> bytes:
    """Return a notebook of Markdown cells, which says what the feedback page says."""
    cells = [Cell("markdown", f"{_OPENING}\n\n{remark}".strip())]
    for grade in grades:
        cells.append(Cell("markdown", "\n\n".join(_overall(grade))))
        for score in grade.scores:
            if grade.entry.notebook or score.override:
                cells.append(Cell("markdown", "\n\n".join(_verdict(score, grade.with_solutions))))
                cells += [cell for cell, _ in score.cells]
    notebook = {
        "cells": [_as_json(cell) for cell in cells],
        "metadata": {},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    return json.dumps(notebook, indent=1).encode("ascii")


def _overall(grade: Grade) -> Iterator[str]:
    yield f"## {grade.entry.assignment}"
    for title, text in grade.remarks:
        yield f"**{title}** {as_markdown(text)}"
    for step, result in grade.troubles[:10]:
        start = step.cell.source.strip().partition("\n")[0][:60]
        yield "This cell did not run to its end:"
        yield _fenced(f"{start}\n# {result.fault or result.error}")
    if others := grade.troubles[10:]:
        yield f"Other cells that did not run to their end: {len(others)}."


def _verdict(score: Score, with_solution: bool) -> Iterator[str]:
    exercise = score.exercise
    points = "–" if score.points is None else f"{round(score.points, 2):g}"
    yield f"### {exercise.number}. {exercise.title}: {points} / {exercise.points:g}"
    yield f"**{score.verdict}**"
    if score.override and score.override.reason:
        yield as_markdown(score.override.reason)
    if score.out_of and not score.override:
        yield f"The mark was given out of {score.out_of:g}, and has been rescaled."
    if score.attempt:
        yield score.attempt.feedback(with_solution)
    elif score.hint:
        yield as_markdown(score.hint) if score.question else _plain(score.hint)
    if score.cells:
        yield "Your cell:" if score.attempt else "Your answer:"


def _plain(hint: str) -> str:
    """A check's hint is plain text, with code between backticks."""
    escaped = re.sub(r"(`[^`]+`)|([*_<$\\\[#|~])", lambda m: m[1] or f"\\{m[2]}", hint)
    return escaped.replace("\n", "  \n")


def _fenced(code: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", code)))
    return f"{fence}python\n{code}\n{fence}"


def _as_json(cell: Cell) -> dict[str, Any]:
    source = _fenced(cell.source) if cell.kind == "code" else cell.source
    found: dict[str, Any] = {"cell_type": "markdown", "metadata": {}, "source": source}
    for name, url in cell.images.items():
        kind, _, data = url.removeprefix("data:").partition(";base64,")
        found.setdefault("attachments", {})[name] = {kind: data}
    return found
