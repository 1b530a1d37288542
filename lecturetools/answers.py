"""Decide which exercises' solutions a release holds, and remember it for the next release."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lecturetools import CourseError, material
from lecturetools.sheets import Assignment, sources
from lecturetools.sheets.recipe import read_recipe

FILE = ".lecturelib-solutions.json"
FORMAT = 1

Answered = dict[str, set[str]]  # for each sheet whose solutions are out, the ids of the exercises


def copy_name(sheet: str) -> str:
    """Return where a sheet's solutions go: beside it, so that its relative paths hold."""
    return f"exercises/{sheet}-solutions.ipynb"


def read_answered(folder: Path) -> Answered:
    """Return what earlier releases into `folder` handed out."""
    if not (folder / FILE).exists():
        return {}
    try:
        stored = json.loads((folder / FILE).read_bytes())
        if stored["format"] == FORMAT:
            return {name: set(ids) for name, ids in stored["answered"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise CourseError(
        f"{folder / FILE} is damaged, or from a newer lecturelib. Upgrade, or delete it and name "
        "every sheet whose solutions are out after --solutions."
    )


def answered_bytes(answered: Answered) -> bytes:
    """Return the content of the file that `read_answered` reads."""
    stored = {"format": FORMAT, "answered": {name: sorted(ids) for name, ids in answered.items()}}
    return (json.dumps(stored, indent=1, sort_keys=True) + "\n").encode()


@dataclass(frozen=True)
class Decision:
    """The solutions that a release holds, and what the instructor must know about them."""

    answered: Answered
    notes: list[str]


def decide(
    sheets: Mapping[str, Assignment],
    asked: Collection[Path],
    before: Answered,
    paths: Sequence[Path],
) -> Decision:
    """Add the solutions of the sheets `asked` for to those that were out `before`.

    An exercise is held back while a homework whose solutions are not out has it too. One that was
    put in a sheet after its solutions went out is held back until they are asked for again.
    """
    named = {path.stem for path in asked}
    out = sorted({*named, *before} & sheets.keys())
    for path in paths:
        if path.stem in (f"{name}-solutions" for name in out):
            raise CourseError(
                f"solutions/{path.name} has the name of a sheet's solutions. Rename it."
            )
    homeworks = {
        path.stem: {item.exercise for item in read_recipe(path)}
        for path in paths
        if out and path.suffix == material.RECIPE and path.stem not in out
    }
    held = set().union(*homeworks.values()).difference(*before.values())
    answered: Answered = {}
    notes: list[str] = []
    for name in out:
        exercises = [exercise for exercise in sheets[name].exercises if not exercise.pool]
        new = {exercise.id for exercise in exercises} - held if name in named else set()
        answered[name] = before.get(name, set()) | new
        for exercise in exercises:
            place = f"{name}, exercise {exercise.number} ({exercise.title})"
            others = [other for other, ids in homeworks.items() if exercise.id in ids]
            notes += _notes(place, exercise.id in answered[name], name, others)
    for path in asked:
        if others := sorted(sources(path) - {*out, ""}):
            notes.append(
                f"The exercises of {path.stem} are also in the sheets {', '.join(others)}."
            )
    return Decision(answered, notes)


def _notes(place: str, is_out: bool, name: str, others: Sequence[str]) -> Iterator[str]:
    if is_out and others:
        yield f"Students have the solution of {place}, which is also in {', '.join(others)}."
    elif others:
        yield (
            f"Held back the solution of {place}, since it is also in {', '.join(others)}. "
            f"When that is past its deadline too, give --solutions {','.join([name, *others])}"
        )
    elif not is_out:
        yield f"The solution of {place} is not out. To add it, give --solutions {name}"
