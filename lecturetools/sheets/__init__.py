"""Exercise sheets, from their source in solutions/ to the notebook that students get.

``parse`` reads a solution notebook into an `Assignment`, which is a list of `Exercise`, each with
its cells and their roles. ``compose`` makes one from the exercises that a ``recipe`` lists, with
``code`` for their imports and data and ``prose`` for their text. A question of the bank becomes an
exercise through ``drawing``, ``pool`` and ``question_cells``. ``render`` writes an assignment out
for students. ``build`` and ``assign`` are the commands.
"""

from pathlib import Path

from lecturetools.material import RECIPE
from lecturetools.sheets.assignment import Assignment
from lecturetools.sheets.compose import compose
from lecturetools.sheets.exercise import Exercise
from lecturetools.sheets.parse import read_solutions
from lecturetools.sheets.recipe import read_recipe

__all__ = ["Assignment", "Exercise", "read_assignment", "sources"]


def read_assignment(path: Path) -> Assignment:
    """Read a solution notebook, or the homework that a recipe describes."""
    return compose(path, read_recipe(path)) if path.suffix == RECIPE else read_solutions(path)


def sources(path: Path) -> set[str]:
    """Return the names of the solution notebooks that hold an assignment's exercises."""
    return {item.sheet for item in read_recipe(path)} if path.suffix == RECIPE else {path.stem}
