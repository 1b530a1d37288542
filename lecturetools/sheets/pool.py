"""The instances of a question that were drawn for one homework, with their answers.

A pool is drawn once and stored whole. Nothing here asks the bank, so a change to a question
changes no sheet and no mark.
"""

import hashlib
import json
import lzma
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from lecturelib.course.homework.entries import Outcome
from lecturelib.course.homework.sealed import unpack
from lecturelib.questions import Choices
from lecturelib.questions.parts import read_number
from lecturetools import CourseError
from lecturetools.files import write_atomically

FORMAT = 1


@dataclass(frozen=True)
class Pool:
    """A question, the instances as its sheet carries them, and a key for each instance.

    A key has the ``solution`` and the ``parts``. For a number, a part lists the right value and
    then the mistakes, each as (value, tolerance, name, hint). For a choice, it has the ``hints`` by
    letter and the ``right`` letters.
    """

    name: str
    title: str
    chapter: int
    section: str
    minutes: int
    points: int
    is_choice: Sequence[bool]  # for each part, in every instance
    packed: str = field(repr=False)
    keys: Sequence[Mapping[str, Any]] = field(repr=False)

    @property
    def id(self) -> str:
        """The id of its exercise. Another draw has another, so neither is marked by the other."""
        name = self.name.encode("ascii", "ignore").decode().replace("_", "-")[:44]
        return f"{name}-{hashlib.sha256(self.packed.encode()).hexdigest()[:8]}"

    def place_of(self, student_id: str) -> int:
        """Return which instance belongs to a `plain_id`."""
        return unpack(self.packed).place_of(student_id)

    def statement(self, place: int) -> str:
        """Return an instance as the student saw it, in Markdown that holds its figure."""
        return unpack(self.packed).statement(place)

    def solution(self, place: int) -> str:
        """Return an instance's answers and worked solution, in Markdown."""
        return self.keys[place]["solution"]

    def judge(self, place: int, entries: Sequence[str]) -> list[Outcome]:
        """Mark the entries. Without its keys, a pool says only what the sheet does."""
        outcomes = unpack(self.packed).judge(place, entries)
        if not self.keys:
            return outcomes
        return [
            own if own.status in ("blank", "unreadable") else _marked(own.entry, key)
            for own, key in zip(outcomes, self.keys[place]["parts"], strict=True)
        ]

    def for_students(self, hidden: bool) -> "Pool":
        """Return it with no worked solution, and with the answers only if `hidden`."""
        return replace(self, keys=[{"parts": key["parts"]} for key in self.keys if hidden])


def _marked(entry: str, key: Any) -> Outcome:
    if "right" in key:
        found = Choices("", key["hints"], key["right"]).judge(entry)
        return Outcome(entry, found.status, found.hint, "wrong-choice" * (found.status == "wrong"))
    number = read_number(entry)
    for place, (value, tolerance, mistake, hint) in enumerate(key["known"]):
        if abs(number - Fraction(value)) <= tolerance:
            return Outcome(entry, "wrong" if place else "right", hint, mistake)
    return Outcome(entry, "wrong", key["hint"], "wrong-value")


def pool_path(recipe: Path, question: str) -> Path:
    """Return where a homework keeps the pool of a question."""
    return recipe.with_suffix(".questions") / f"{Path(question).name}.json.xz"


def write_pool(path: Path, pool: Pool, seed: str) -> None:
    """Store a pool with the seed that it was drawn from, where Git does not pick it up."""
    if not path.parent.exists():
        note = "# These files hold students' answers, and a fork of a public repository is public."
        write_atomically(path.with_name(".gitignore"), f"{note}\n*\n".encode())
    stored = {"format": FORMAT, "seed": seed, "pool": asdict(pool)}
    write_atomically(path, lzma.compress(json.dumps(stored).encode()))


def read_pool(path: Path, handed_out: str | None = None) -> Pool:
    """Read a pool, which must have the id `handed_out` if that is given."""
    try:
        stored = json.loads(lzma.decompress(path.read_bytes()))
        if stored["format"] != FORMAT:
            raise CourseError(f"{path} is from a newer lecturelib. Upgrade to use it.")
        pool = Pool(**stored["pool"])
    except FileNotFoundError:
        raise _unusable(path, "is missing") from None
    except (lzma.LZMAError, ValueError, KeyError, TypeError) as error:
        raise _unusable(path, "is damaged") from error
    if handed_out not in (None, pool.id):
        raise _unusable(path, "is from another draw than the recipe")
    return pool


def _unusable(path: Path, fault: str) -> CourseError:
    homework = path.parent.stem
    return CourseError(
        f"{path} {fault}. {homework} cannot be built or marked without it, and Git does not keep "
        f"it. Copy it from where `lecturelib assign {homework}` was run, or from a backup. If no "
        f"student has {homework} yet, you can instead delete solutions/{homework}.recipe and "
        f"solutions/{path.parent.name}, and assign it again."
    )
