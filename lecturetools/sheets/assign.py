"""``lecturelib assign``: make a homework from exercises and questions of any chapters."""

import argparse
import math
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lecturelib.chapters import NOTEBOOKS
from lecturelib.questions.catalogue import entry
from lecturetools import CourseError, material
from lecturetools.files import write_atomically
from lecturetools.sheets import build, dependence, read_assignment
from lecturetools.sheets.compose import compose
from lecturetools.sheets.pool import Pool, pool_path, read_pool, write_pool
from lecturetools.sheets.recipe import Item, QuestionItem, read_recipe, recipe_bytes

_EXAMPLE = "lecturelib assign hw1 2.1 3.2=6 slack_of_points"
_QUESTION = re.compile(r"(?P<name>[^\W\d]\w*)(?:=(?P<points>.*))?")
_CHOICE = re.compile(r"(?P<sheet>[^=]+)\.(?P<number>[0-9]+)(?:=(?P<points>.*))?")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("name", metavar="NAME", help="such as hw1, for exercises/hw1.ipynb")
    parser.add_argument(
        "exercises",
        nargs="+",
        metavar="EXERCISE",
        help="2.1 for exercise 1 of chapter 2, 3.2=6 to make 3.2 worth 6 points, quiz.1 for "
        "exercise 1 of your own solutions/quiz.ipynb, or the name of a question such as "
        "slack_of_points, in which each student gets their own numbers",
    )


def run(args: argparse.Namespace) -> None:
    """Write the recipe, and build the students' copy."""
    existing = material.solutions()
    recipe = _recipe_path(args.name.removesuffix(".ipynb"), existing)
    sheets = {path.stem: path for path in existing if path.suffix != material.RECIPE}
    words = [word.strip(",") for word in args.exercises if word.strip(",")] or args.exercises
    before = read_recipe(recipe) if recipe.exists() else []
    items = [_question(word, recipe, before) or read_choice(word, sheets) for word in words]
    exercises = [item.exercise for item in items]
    for place, word in enumerate(words):
        if exercises[place] in exercises[:place]:
            raise CourseError(f"The exercise {word} is in the list twice. Name each one once.")
    _refuse_dependent(words, items, sheets)
    items = [_drawn(item, recipe) if isinstance(item, QuestionItem) else item for item in items]
    homework = compose(recipe, items)  # before the recipe is written, since it may fail

    if before and before != items:
        print(
            f"{recipe.stem} was: {_words(before, sheets)}. If students have that version, "
            "release it again and tell them."
        )
    write_atomically(recipe, recipe_bytes(items))
    build.update([recipe])
    for word, exercise in zip(words, homework.exercises, strict=True):
        kind = ", marked by hand" if exercise.written else ""
        kind += f"; instances: {len(exercise.pool.keys)}" if exercise.pool else ""
        print(
            f"  {exercise.number}. {exercise.title} "
            f"({word.partition('=')[0]}; points: {exercise.points:g}{kind})"
        )
    if pools := [exercise.pool for exercise in homework.exercises if exercise.pool]:
        _print_about(pools, recipe)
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


def _question(word: str, recipe: Path, before: Sequence[Item]) -> QuestionItem | None:
    """Read a word as a question, if it has that form. Its name stands in for its pool's id."""
    if not (choice := _QUESTION.fullmatch(word)):
        return None
    name, path = choice["name"], pool_path(recipe, choice["name"])
    listed = (own for own in before if isinstance(own, QuestionItem) and own.question == name)
    handed_out = next((own.exercise for own in listed), None)
    try:
        found = read_pool(path, handed_out) if handed_out or path.exists() else entry(name)
    except ValueError as error:
        raise CourseError(f"{error} An exercise is written CHAPTER.NUMBER, as in 2.1.") from None
    points = None if choice["points"] is None else _points(choice["points"], word)
    return QuestionItem(NOTEBOOKS.get(found.chapter, ""), found.name, points, question=found.name)


def _drawn(item: QuestionItem, recipe: Path) -> QuestionItem:
    """Give an item the id of its pool, which is drawn only if the homework never had it."""
    from lecturetools.sheets.drawing import draw_pool  # here, as it imports matplotlib

    path = pool_path(recipe, item.question)
    if not path.exists():
        seed = secrets.token_hex(16)
        pool, public = draw_pool(item.question, seed)
        write_pool(path, pool, seed)
        if public:
            print(
                f"{item.question} has few instances. Students can find {public} of its "
                f"{len(pool.keys)} in the book, with their answers."
            )
    return replace(item, exercise=read_pool(path).id)


def _print_about(pools: Sequence[Pool], recipe: Path) -> None:
    homeworks = math.prod(len(pool.keys) for pool in pools)
    chances = [1 - math.prod(max(0, 1 - i / homeworks) for i in range(n)) for n in (50, 200)]
    small, large = (f"{chance:.1%}" if chance >= 0.001 else "below 0.1%" for chance in chances)
    print(
        f"The chance that some two students get all the same questions is {small} in a class of "
        f"50, and {large} in one of 200.{' More questions lower it.' * (chances[1] > 0.01)}\n"
        f"The instances and their answers are in solutions/{pool_path(recipe, '').parent.name}, "
        "which Git ignores. Keep a private copy: the homework cannot be marked without it."
    )


def read_choice(word: str, sheets: Mapping[str, Path]) -> Item:
    """Find the exercise that a word such as ``2.1`` or ``3.2=6`` names."""
    choice = _CHOICE.fullmatch(word)
    if not choice:
        raise CourseError(
            f"Cannot read {word!r} as an exercise. Write CHAPTER.NUMBER or a question's name, "
            f"perhaps with =POINTS, and spaces between them, as in: {_EXAMPLE}"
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
    own = {w: i for w, i in zip(words, items, strict=True) if not isinstance(i, QuestionItem)}
    for word, item in own.items():
        exercises = {e.id: e for e in read_assignment(sheets[item.sheet]).exercises}
        chosen = {exercises[o.exercise].number for o in own.values() if o.sheet == item.sheet}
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
        if isinstance(item, QuestionItem):
            word = item.question
        elif path := sheets.get(item.sheet):
            numbers = {e.id: e.number for e in read_assignment(path).exercises}
            word = f"{_short_name(path)}.{numbers[word]}" if word in numbers else word
        words.append(f"{word}={item.points:g}" if item.points else word)
    return " ".join(words)
