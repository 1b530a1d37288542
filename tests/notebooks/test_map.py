"""Chapter 0's two plans, and the README's list, describe the course as it is."""

import re

import pytest

from tests.notebooks.chapters import CHAPTERS, CORE_CHAPTERS, ROOT, START, core_text, sheet, text

WORDS_A_MINUTE = 50


def row_of(chapter, table):
    title = text(chapter).splitlines()[0].removeprefix("# ")
    section = text(START).partition(f"## {table}")[2].partition("\n## ")[0]
    [row] = [line for line in section.splitlines() if f"| [{title}]({chapter.name})" in line]
    return row


def minutes(row):
    return [int(number) for number in re.findall(r"(\d+) min", row)]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_the_map_gives_the_title_and_the_times(chapter):
    reading, solving = minutes(row_of(chapter, "The whole course"))
    assert reading == pytest.approx(len(text(chapter).split()) / WORDS_A_MINUTE, abs=5)
    assert solving == sum(exercise.minutes for exercise in sheet(chapter).exercises)
    title = text(chapter).splitlines()[0].partition(". ")[2]
    assert f"[{title}](notebooks/{chapter.name})" in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.parametrize("chapter", CORE_CHAPTERS, ids=lambda path: path.stem)
def test_the_short_plan_gives_each_core_and_its_exercises(chapter):
    row = row_of(chapter, "The plan for two lectures")
    core = [exercise for exercise in sheet(chapter).exercises if exercise.core]
    reading, solving = minutes(row)
    assert reading == pytest.approx(len(core_text(chapter).split()) / WORDS_A_MINUTE, abs=1)
    assert core and solving == sum(exercise.minutes for exercise in core)
    assert re.findall(r"\d\.(\d)", row) == [str(exercise.number) for exercise in core]


def test_the_short_plan_takes_six_hours_at_most():
    before, _, after = text(START).partition("| lecture |")
    own, *rows, last = map(minutes, after.partition("\n\n")[0].splitlines()[2:])
    assert own[0] == pytest.approx(len(before.split()) / WORDS_A_MINUTE, abs=5)
    reading, solving = own[0] + sum(row[0] for row in rows), sum(row[1] for row in rows)
    assert last == [reading + solving, reading, solving]
    assert reading + solving <= 6 * 60
