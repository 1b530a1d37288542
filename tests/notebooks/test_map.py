"""Chapter 0's two plans, and the README's list, describe the course as it is."""

import re

import pytest

from tests.notebooks.chapters import (
    CHAPTERS,
    CORE_CHAPTERS,
    DEEPER,
    ROOT,
    START,
    cells,
    sheet,
    text,
)
from tests.notebooks.study_time import asked, before, reading


def row_of(chapter, table):
    title = text(chapter).splitlines()[0].removeprefix("# ")
    section = text(START).partition(f"## {table}")[2].partition("\n## ")[0]
    [row] = [line for line in section.splitlines() if f"| [{title}]({chapter.name})" in line]
    return row


def minutes(row):
    """The minutes in each of the row's last three columns."""
    return [sum(map(int, re.findall(r"(\d+) min\b", cell))) for cell in row.split("|")[-4:-1]]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_the_map_gives_the_title_and_the_times(chapter):
    _, to_read, to_solve = minutes(row_of(chapter, "The whole course"))
    assert to_read == pytest.approx(reading(cells(chapter)) + asked(cells(chapter)), abs=5)
    assert to_solve == sum(exercise.minutes for exercise in sheet(chapter).exercises)
    title = text(chapter).splitlines()[0].partition(". ")[2]
    assert f"[{title}](notebooks/{chapter.name})" in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.parametrize("chapter", CORE_CHAPTERS, ids=lambda path: path.stem)
def test_the_short_plan_gives_each_core_and_its_exercises(chapter):
    row, core = row_of(chapter, "The plan for two lectures"), before(DEEPER, chapter)
    exercises = [exercise for exercise in sheet(chapter).exercises if exercise.core]
    to_read, to_answer, to_solve = minutes(row)
    assert to_read == pytest.approx(reading(core), abs=1)
    assert (to_answer, to_solve) == (asked(core), sum(exercise.minutes for exercise in exercises))
    assert re.findall(r"\[\d\.(\d)\]", row) == [str(exercise.number) for exercise in exercises]
    assert all(exercise.worked_solution for exercise in exercises)


def test_the_short_plan_adds_up_to_the_hours_that_it_states():
    table = text(START).partition("| lecture |")[2].partition("\n\n")[0]
    *rows, last = map(minutes, table.splitlines()[2:])
    assert last == [sum(column) for column in zip(*rows, strict=True)]
    assert f"In all: {sum(last)} minutes" in table
    to_read, to_answer, to_solve = last
    assert 6 * 60 <= to_read + to_answer <= 7 * 60
    assert to_solve == pytest.approx(1.5 * 60, abs=15)
