"""The file that lists a homework's exercises. It names them by id, so they may be renumbered."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from lecturelib.text import decode
from lecturetools import CourseError

FORMAT = 2  # format 1 has no questions


@dataclass(frozen=True)
class Item:
    """One exercise of a homework. With no `points`, it is worth what it is in its own sheet."""

    sheet: str
    exercise: str
    points: float | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.sheet, str) and isinstance(self.exercise, str)):
            raise ValueError("a sheet and an exercise are named in quotes")
        if self.points is not None and not 0 < self.points < math.inf:
            raise ValueError("points must be above 0")


@dataclass(frozen=True, kw_only=True)
class QuestionItem(Item):
    """A question of the bank. `sheet` is its chapter, and `exercise` is the id of its pool."""

    question: str

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.question, str):
            raise ValueError("a question is named in quotes")


def recipe_bytes(items: Sequence[Item]) -> bytes:
    """Return the content of a recipe's file."""
    recipe = {"format": FORMAT, "exercises": [asdict(item) for item in items]}
    return (json.dumps(recipe, indent=1, ensure_ascii=False) + "\n").encode("utf-8")


def read_recipe(path: Path) -> list[Item]:
    """Read a recipe, or say how to make it again."""
    try:
        recipe = json.loads(decode(path.read_bytes())[0])
        if recipe["format"] not in (1, FORMAT):
            raise CourseError(f"{path} is from a newer lecturelib. Upgrade to use it.")
        listed = recipe["exercises"]
        if items := [(QuestionItem if "question" in own else Item)(**own) for own in listed]:
            return items
        raise ValueError("it lists no exercise")
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(
            f"{path} is damaged ({error}). Delete it, and run `lecturelib assign {path.stem}` "
            "with the numbers of its exercises."
        ) from error
