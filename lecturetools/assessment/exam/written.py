"""Take written exercises from the sheets in solutions/, for an exam."""

import re
from collections.abc import Sequence

from lecturetools import CourseError, material
from lecturetools.assessment.exam.paper import Written
from lecturetools.layout import without_links
from lecturetools.sheets import Assignment, dependence, prose, read_assignment
from lecturetools.sheets.assign import read_choice
from lecturetools.sheets.cells import texts
from lecturetools.sheets.exercise import HEADING


def written_exercises(words: Sequence[str]) -> list[Written]:
    """Return the exercises that are named like ``2.6``, or ``2.6=8`` to give one 8 points."""
    if not words:
        return []
    sheets = {path.stem: path for path in material.solutions() if path.suffix != material.RECIPE}
    found = {}
    for word in words:
        item = read_choice(word, sheets)
        sheet = read_assignment(sheets[item.sheet])
        [exercise] = [each for each in sheet.exercises if each.id == item.exercise]
        if not exercise.written:
            written = [str(each.number) for each in sheet.exercises if each.written]
            raise CourseError(
                f"Exercise {word} is answered in code, and a paper exam takes only written "
                f"exercises. Those of that sheet are: {', '.join(written) or 'none'}."
            )
        if dependence.references(exercise) or "![" in exercise.statement:
            raise CourseError(
                f"Exercise {word} refers to another exercise or has a picture, which the exam "
                f"would lack. Edit solutions/{item.sheet}.ipynb so that its text is complete."
            )
        points, rubric = item.points or exercise.points, exercise.rubric
        if points != exercise.points:
            rubric += f"\n\nMultiply these points by {points:g}/{exercise.points:g}."
        statement = f"{_notation(sheet)}\n\n{HEADING.sub('', exercise.statement, count=1)}"
        statement, answer, rubric = map(without_links, (statement.strip(), exercise.answer, rubric))
        found[exercise.id] = Written(
            exercise.title, statement, answer, rubric, exercise.minutes, points
        )
    return list(found.values())


def _notation(sheet: Assignment) -> str:
    """The sentences at the top of a sheet that have maths and no code."""
    notation = prose.notation("\n\n".join(texts(sheet.opening, "text")))
    sentences = re.split(r"(?:(?<=\.)\s+|\n\n)(?=[A-Z`*])", notation)
    return " ".join(each for each in sentences if "$" in each and "`" not in each)
