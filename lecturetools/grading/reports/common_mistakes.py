"""The commonest mistakes of a class, each with the section and the question that treat it."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lecturelib.chapters import NOTEBOOKS
from lecturelib.questions.catalogue import entry
from lecturetools import CourseError, material
from lecturetools.grading.marks.scores import Grade
from lecturetools.publishing import anchor
from lecturetools.sheets import Exercise

FILE = Path("solutions", "treated-in.toml")
_BOOK = Path("build", "book")
_MOST = 10


@dataclass(frozen=True)
class Treatment:
    """A section, and perhaps a question, with their addresses on the instructor's machine."""

    chapter: int
    section: str
    question: str
    section_link: str
    question_link: str


@dataclass(frozen=True)
class CommonMistake:
    """One mistake in one exercise, how many students made it, and what one of them was told."""

    assignment: str
    exercise: Exercise
    name: str
    count: int
    hint: str
    treatment: Treatment | None


def commonest(grades: Sequence[Grade]) -> list[CommonMistake]:
    """Return the commonest mistakes. One name in two exercises is two mistakes."""
    counts: Counter[tuple[str, str, str]] = Counter()
    examples = {}
    for grade in grades:
        for score in grade.scores:
            for name, hint in score.mistakes.items():
                counts[key := (grade.entry.assignment, score.exercise.id, name)] += 1
                examples[key] = score.exercise, hint
    course = material.root()
    table = treated_in(course)
    return [
        CommonMistake(key[0], exercise, key[2], count, hint, _treatment(exercise, table, course))
        for key, count in counts.most_common(_MOST)
        for exercise, hint in [examples[key]]
    ]


def treated_in(course: Path) -> dict[str, tuple[int, str, str]]:
    """Return the chapter, the section and the question of each exercise that `FILE` lists."""
    if not (course / FILE).is_file():
        return {}
    found = {}
    try:
        for name, value in tomllib.loads((course / FILE).read_text("utf-8-sig")).items():
            if isinstance(value, str):
                found[name] = entry(value).chapter, entry(value).section, value
            else:
                found[name] = int(value["chapter"]), str(value["section"]), ""
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(
            f'Cannot read {FILE}: {error}. Each line is ID = "question", or '
            'ID = { chapter = 2, section = "heading" }.'
        ) from None
    return found


def _treatment(
    exercise: Exercise, table: dict[str, tuple[int, str, str]], course: Path
) -> Treatment | None:
    pool = exercise.pool
    place = (pool.chapter, pool.section, pool.name) if pool else table.get(exercise.id)
    if place is None:
        return None
    chapter, section, question = place
    name = NOTEBOOKS.get(chapter, "")
    page = course / _BOOK / "notebooks" / f"{name}.html"
    practice = course / _BOOK / "practice" / f"{chapter:02}.html"
    if page.is_file():
        link = f"{page.as_uri()}#{anchor(section)}"
    else:
        link = (course / "notebooks" / f"{name}.ipynb").as_uri()
    return Treatment(
        chapter, section, question, link, practice.as_uri() if practice.is_file() else ""
    )
