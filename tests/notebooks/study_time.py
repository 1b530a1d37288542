"""The estimate of a student's time, by the method that chapter 0 states.

`python -m tests.notebooks.study_time` prints the figures for its two tables.
"""

import re

from lecturelib.questions.catalogue import entry
from lecturelib.questions.player.notebook import shown_in
from tests.notebooks.chapters import CHAPTERS, DEEPER, cells, sheet

WORDS_A_MINUTE = 100
MINUTES_FOR_LIVE_FIGURE = 3


def before(heading, chapter):
    found = cells(chapter)
    return found[: [cell.source.startswith(heading) for cell in found].index(True)]


def plain_code(some_cells):
    """The code cells, apart from those that show questions."""
    return [c for c in some_cells if c.cell_type == "code" and not shown_in(c.outputs)]


def counts(some_cells):
    text = "\n".join(cell.source for cell in some_cells if cell.cell_type == "markdown")
    code = plain_code(some_cells)
    live = sum("explore." in cell.source for cell in code)
    return {
        "words": len(text.split()),
        "code cells": len(code),
        "still figures": sum("alt" in cell.metadata for cell in code) - live,
        "live figures": live,
        "formulas": text.count("$$") // 2,
        "definitions and results": len(re.findall(r"^> \*\*", text, re.MULTILINE)),
    }


def reading(some_cells):
    """A minute for each hundred words and for each other thing, but three for a live figure."""
    found = counts(some_cells)
    minutes = found.pop("words") / WORDS_A_MINUTE
    minutes += found.pop("live figures") * MINUTES_FOR_LIVE_FIGURE
    return round(minutes + sum(found.values()))


def asked(some_cells):
    """The minutes of the questions that stand in the text."""
    shown = (shown_in(cell.get("outputs", [])) for cell in some_cells)
    return sum(entry(each["question"]).minutes for each in shown if "question" in each)


if __name__ == "__main__":
    for chapter in CHAPTERS:
        whole, exercises = cells(chapter), sheet(chapter).exercises
        print(chapter.stem, reading(whole) + asked(whole), sum(e.minutes for e in exercises))
        if any(cell.source.startswith(DEEPER) for cell in whole):
            core = before(DEEPER, chapter)
            own = [(e.number, e.minutes) for e in exercises if e.core]
            print("    core:", reading(core), asked(core), own, counts(core))
