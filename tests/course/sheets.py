"""Run the cells of the exercise sheets in this process: a kernel for each answer takes minutes."""

import functools
import linecache
import warnings
from pathlib import Path
from unittest import mock

import matplotlib
import matplotlib.pyplot as plt
import pytest

from lecturelib.course.checks import running
from lecturetools import cli
from lecturetools.sheets import read_assignment

ROOT = Path(__file__).parents[2]
PATHS = {path.stem: path for path in sorted((ROOT / "solutions").glob("*.ipynb"))}


@functools.cache
def assignment(name):
    return read_assignment(PATHS[name])


def automatic_exercises():
    for name in PATHS:
        try:
            exercises = assignment(name).exercises
        except cli.CourseError:
            continue  # reported by the tests of that notebook, without stopping the others
        for exercise in exercises:
            if not exercise.written:
                yield pytest.param(name, exercise, id=f"{name}-{exercise.id}")


each_notebook = pytest.mark.parametrize("name", PATHS)
each_exercise = pytest.mark.parametrize(("name", "exercise"), list(automatic_exercises()))


def run(namespace, *sources):
    """Run cells as IPython would, and return the verdicts that they display."""
    verdicts = []
    matplotlib.use("agg")
    display = mock.patch.object(running, "display", lambda *shown: verdicts.extend(shown))
    with display, matplotlib.rc_context():
        for source in sources:
            filename = f"<cell {hash(source)}>"
            linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
            namespace["_ih"] = [*namespace.get("_ih", []), source]
            exec(compile(source, filename, "exec"), namespace)
            plt.close("all")
    return verdicts


@functools.cache
def untouched(name):
    """Run the students' notebook. Return its verdicts, and its variables before each answer."""
    namespace, verdicts, before = {"__name__": "__main__", "display": print}, [], {}
    for cell in assignment(name).student_copy().cells:
        if cell.cell_type == "code":
            before[cell.id] = dict(namespace)
            verdicts += run(namespace, cell.source)
    return verdicts, before


@functools.cache
def visible_check(name, exercise):
    cells = assignment(name).student_copy().cells
    return next(cell.source for cell in cells if cell.id == f"{exercise.id}-check")


def verdict_on(name, exercise, *answers, at_home=False):
    """Judge an answer in a notebook whose other exercises are still blank."""
    namespace = dict(untouched(name)[1][exercise.id])
    check = visible_check(name, exercise) if at_home else exercise.check
    with warnings.catch_warnings(action="ignore"):  # in a notebook a warning stops nothing
        (verdict,) = run(namespace, *answers, check)
    return verdict
