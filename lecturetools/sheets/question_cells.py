"""Lay a question of the bank out as an exercise of a homework."""

import re
from collections.abc import Iterable

from lecturelib.course.homework.entries import ID_NAME
from lecturetools.sheets.cells import SheetCell
from lecturetools.sheets.code import Import
from lecturetools.sheets.exercise import Exercise
from lecturetools.sheets.pool import Pool

IMPORTS = [
    Import("lecturelib.course.homework", name, "") for name in ("check_question", "show_question")
]
_ABOUT_THE_ID = """\
**Some questions here have your own numbers**, which follow from your student ID. Type it below, \
and run all cells to see them. Use your own ID, and check it before you start: with another ID you \
get other questions. Capital letters and spaces make no difference."""
ID_CELLS = (
    SheetCell("text", "markdown", _ABOUT_THE_ID),
    SheetCell("answer", "code", f'{ID_NAME} = ""  # type your student ID between the quotes'),
)
_HOW_TO_WRITE = {
    False: "# Write a number exactly, as in 3, -0.5 or 2/3, or else with three decimal places.",
    True: '# Write a choice in quotes, as in "b", and several letters as in "A, C".',
}
_CHOICES = "A choice is only recorded here, and is marked after you hand in."


def as_exercise(pool: Pool, number: int, points: float, chapter: str) -> Exercise:
    """Return the question as exercise `number`. `chapter` names its notebook, or is empty."""
    # Answers are found by these names. They hold no exercise's number, which may change.
    names = [f"{pool.name}_{part}" for part in range(1, len(pool.is_choice) + 1)]
    about = [
        f"This goes with [chapter {pool.chapter}](../notebooks/{chapter}.ipynb)." * bool(chapter),
        f"Its {len(names)} parts earn equal shares." * (len(names) > 1),
        _CHOICES * any(pool.is_choice),
    ]
    heading = (
        f"## Exercise {number}: {pool.title}\n\n"
        f"*{points:g} point{'s' * (points != 1)} · {pool.minutes} minutes*\n\n"
        + " ".join(filter(None, about))
    )
    statement = (
        "# Run this cell to see your own question.\n"
        f'show_question("{pool.id}", globals(), "{pool.packed}")'
    )
    blank = [
        "# YOUR CODE HERE: one line for each part.",
        *(_HOW_TO_WRITE[kind] for kind in sorted(set(pool.is_choice))),
        *(f"{name} = ..." for name in names),
    ]
    check = (
        "# Run this cell to check your answers.\n"
        f'@check_question("{pool.id}")\ndef check_{pool.name}({", ".join(names)}): ...'
    )
    cells = (
        SheetCell("text", "markdown", heading.rstrip()),
        SheetCell("show", "code", statement, folded=True),
        SheetCell("answer", "code", "\n".join(blank)),
        SheetCell("check", "code", check),
    )
    return Exercise(pool.id, cells, pool=pool)


def other_draw(pool: Pool, sources: Iterable[str]) -> str:
    """Return the id of another draw of this question, if these cells come from that one only."""
    call = rf'(?:show|check)_question\("({re.escape(pool.id.rpartition("-")[0])}-[0-9a-f]{{8}})"'
    found = {name for source in sources for name in re.findall(call, source)}
    return "" if pool.id in found else min(found, default="")
