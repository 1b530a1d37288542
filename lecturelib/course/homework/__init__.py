"""A homework: exercises chosen from the sheets in solutions/, and put together whenever it is read.

``command`` writes a ``recipe``, and ``compose`` follows it, with ``code`` for the imports and data
and ``prose`` for the text. docs/homework.md describes the result.
"""

from pathlib import Path

from lecturelib.course.assignment import Assignment, read_assignment
from lecturelib.course.homework.compose import compose
from lecturelib.course.homework.recipe import read_recipe
from lecturelib.course.material import RECIPE


def read_sheet(path: Path) -> Assignment:
    """Read a solution notebook, or the homework that a recipe describes."""
    return compose(path, read_recipe(path)) if path.suffix == RECIPE else read_assignment(path)


def sources(path: Path) -> set[str]:
    """Return the names of the solution notebooks that hold a sheet's exercises."""
    return {item.sheet for item in read_recipe(path)} if path.suffix == RECIPE else {path.stem}
