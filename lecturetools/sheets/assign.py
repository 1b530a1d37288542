"""``lecturelib assign``: make a homework from exercises of any chapters."""

import argparse
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from lecturetools import CourseError, material
from lecturetools.files import write_atomically
from lecturetools.sheets import build, dependence, read_assignment
from lecturetools.sheets.compose import compose
from lecturetools.sheets.recipe import Item, read_recipe, recipe_bytes

_EXAMPLE = "lecturelib assign hw1 2.1 2.5 3.2=6"
_CHOICE = re.compile(r"(?P<sheet>[^=]+)\.(?P<number>[0-9]+)(?:=(?P<points>.*))?")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("name", metavar="NAME", help="such as hw1, for exercises/hw1.ipynb")
    parser.add_argument(
        "exercises",
        nargs="+",
        metavar="EXERCISE",
        help="2.1 for exercise 1 of chapter 2, 3.2=6 to make 3.2 worth 6 points, or quiz.1 for "
        "exercise 1 of your own solutions/quiz.ipynb",
    )


def run(args: argparse.Namespace) -> None:
    """Write the recipe, and build the students' copy."""
    existing = material.solutions()
    recipe = _recipe_path(args.name.removesuffix(".ipynb"), existing)
    sheets = {path.stem: path for path in existing if path.suffix != material.RECIPE}
    words = [word.strip(",") for word in args.exercises if word.strip(",")] or args.exercises
    items = [_item(word, sheets) for word in words]
    exercises = [item.exercise for item in items]
    for place, word in enumerate(words):
        if exercises[place] in exercises[:place]:
            raise CourseError(f"The exercise {word} is in the list twice. Name each one once.")
    _refuse_dependent(words, items, sheets)
    homework = compose(recipe, items)  # before anything is written, since it may fail

    if recipe.exists() and (before := read_recipe(recipe)) != items:
        print(
            f"{recipe.stem} was: {_words(before, sheets)}. If students have that version, "
            "release it again and tell them."
        )
    write_atomically(recipe, recipe_bytes(items))
    build.update([recipe])
    for word, exercise in zip(words, homework.exercises, strict=True):
        kind = ", marked by hand" if exercise.written else ""
        print(
            f"  {exercise.number}. {exercise.title} "
            f"({word.partition('=')[0]}; points: {exercise.points:g}{kind})"
        )
    minutes = sum(exercise.minutes for exercise in homework.exercises)
    print(
        f"In all: {homework.points:g} points, about {minutes} minutes.\n"
        f"To add a title or a due date, write it in solutions/{recipe.stem}.md.\n"
        f"To hand it out: lecturelib release DIR --assignments {recipe.stem}"
    )


def _recipe_path(name: str, existing: Sequence[Path]) -> Path:
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise CourseError(
            f"{name!r} cannot name a homework. Give the name first, in letters, digits, - and _, "
            f"as in: {_EXAMPLE}"
        )
    if re.match(r"\d\d_", name):
        raise CourseError(
            f"{name} has the form of a chapter's name. Choose a name that does not begin with two "
            "digits and _, such as hw1."
        )
    recipe = existing[0].with_name(f"{name}{material.RECIPE}")
    for path in existing:
        # Windows and macOS do not tell capitals from small letters in a file's name.
        if path.stem.casefold() == name.casefold() and path.name != recipe.name:
            raise CourseError(f"solutions/{path.name} exists already. Choose another name.")
    return recipe


def _item(word: str, sheets: Mapping[str, Path]) -> Item:
    choice = _CHOICE.fullmatch(word)
    if not choice:
        raise CourseError(
            f"Cannot read {word!r} as an exercise. Write CHAPTER.NUMBER or CHAPTER.NUMBER=POINTS, "
            f"with spaces between the exercises, as in: {_EXAMPLE}"
        )
    names = {_short_name(path): name for name, path in sheets.items()}
    given = choice["sheet"]
    name = given if given in sheets else names.get(given.lstrip("0"))
    if name is None:
        raise CourseError(
            f"There is no exercise {word}, since no sheet is called {given}. "
            f"The sheets are {', '.join(names)}."
        )
    exercises = read_assignment(sheets[name]).exercises
    if not 1 <= int(choice["number"]) <= len(exercises):
        listed = "".join(f"\n  {given}.{e.number}  {e.title}" for e in exercises)
        raise CourseError(f"There is no exercise {word}. That sheet has:{listed}")
    points = None if choice["points"] is None else _points(choice["points"], word)
    return Item(name, exercises[int(choice["number"]) - 1].id, points)


def _refuse_dependent(
    words: Sequence[str], items: Sequence[Item], sheets: Mapping[str, Path]
) -> None:
    for word, item in zip(words, items, strict=True):
        exercises = {e.id: e for e in read_assignment(sheets[item.sheet]).exercises}
        chosen = {exercises[other.exercise].number for other in items if other.sheet == item.sheet}
        for number in dependence.references(exercises[item.exercise]):
            if number not in chosen and 1 <= number <= len(exercises):
                needed = f"{_short_name(sheets[item.sheet])}.{number}"
                raise CourseError(
                    f"Exercise {word.partition('=')[0]} refers to exercise {needed}, which is not "
                    f"in the list. Add {needed}, or edit solutions/{item.sheet}.ipynb so that the "
                    "statement repeats what it needs."
                )


def _points(text: str, word: str) -> float:
    number = text.replace(",", ".")
    if not re.fullmatch(r"[0-9]{1,4}|[0-9]{0,4}\.[0-9]{1,2}", number) or not float(number):
        raise CourseError(
            f"Cannot read the points in {word!r}. Write a number above 0 with at most two "
            "decimals, such as 6 or 2.5."
        )
    return float(number)


def _short_name(sheet: Path) -> str:
    """The number of the sheet's chapter, or else its name."""
    return material.chapter_of(sheet) or sheet.stem


def _words(items: Sequence[Item], sheets: Mapping[str, Path]) -> str:
    """Write a recipe as it is typed."""
    words = []
    for item in items:
        word = item.exercise
        if path := sheets.get(item.sheet):
            numbers = {e.id: e.number for e in read_assignment(path).exercises}
            word = f"{_short_name(path)}.{numbers[word]}" if word in numbers else word
        words.append(f"{word}={item.points:g}" if item.points else word)
    return " ".join(words)
