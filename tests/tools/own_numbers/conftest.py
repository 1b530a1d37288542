"""A tiny course with a homework of two questions and an exercise, and students who answer it."""

import shutil
from unittest import mock

import nbformat
import pytest

from lecturelib.course.checks import running
from lecturelib.course.homework import cells
from lecturelib.course.homework.entries import plain_id
from lecturetools import cli
from lecturetools.grading.run import batch
from lecturetools.grading.run.execute import Result
from lecturetools.sheets import drawing, read_assignment
from tests.course.sheets import ROOT, run
from tests.tools.grading.conftest import RIGHT, Paper, Term

# Two numbers worth 2 points; an exercise worth 1; a figure, a choice and three numbers worth 8.
CHOICE = "slack_of_points 01_sums.1 hard_margin_by_hand=8"


class Homework(Term):
    def __init__(self, folder, capsys):
        super().__init__(folder, capsys)
        (folder / "notebooks").mkdir()
        nbformat.write(nbformat.v4.new_notebook(), folder / "notebooks/00_start.ipynb")
        for name in ("pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, folder)
        self.recipe = folder / "solutions/hw.recipe"
        self.pools = folder / "solutions/hw.questions"

    def command(self, line, status=0):
        found = cli.main(line.split())
        printed = self._capsys.readouterr()
        assert found == status, printed.err
        return printed.err + printed.out

    @property
    def sheet(self):
        return read_assignment(self.recipe)

    def right_answers(self, student_id):
        """By the name of each variable."""
        found = {}
        for exercise in (e for e in self.sheet.exercises if e.pool):
            parts = exercise.pool.keys[exercise.pool.place_of(plain_id(student_id))]["parts"]
            for name, key in zip(exercise.answer_names, parts, strict=True):
                found[name] = key["right"] if "right" in key else key["known"][0][0]
        return found

    def paper(self, typed, solved_for=None, **changes):
        """A sheet with this ID, answered rightly for it or for `solved_for`."""
        values = self.right_answers(solved_for or typed or "") | changes
        sources = {"intro": f"student_id = {typed!r}"} if typed else {}
        for e in self.sheet.exercises:
            lines = (f"{name} = {values[name]!r}" for name in e.answer_names)
            sources[e.id] = "\n".join(lines) if e.pool else RIGHT[e.id]
        return Paper(self.sheet, sources)


def code_of(paper):
    return [cell["source"] for cell in paper.cells if cell["cell_type"] == "code"]


def displayed(variables, *sources):
    outputs = []
    with mock.patch.object(cells, "display", outputs.append):
        for source in sources:
            outputs += run(variables, source)
    return outputs


def shown(variables, *sources):
    """Run cells as at home, and return all that they display, with its metadata."""
    outputs = displayed(variables, *sources)
    return [getattr(own, "data", None) or own._repr_mimebundle_() for own in outputs]


@pytest.fixture(scope="session")
def drawn():
    """The pools that the first test drew, since figures are slow."""
    return {}


@pytest.fixture
def real_hw(tmp_path, capsys, monkeypatch, drawn):
    (folder := tmp_path / "course").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(drawing, "SIZE", 30)
    monkeypatch.setattr(drawing, "SIZE_WITH_FIGURES", 3)
    monkeypatch.setattr(running, "latest_runs", {})
    monkeypatch.setattr(cells, "_shown", {})
    homework = Homework(folder, capsys)
    for path, content in drawn.items():
        homework.pools.mkdir(exist_ok=True)
        (homework.pools / path).write_bytes(content)
    with mock.patch("secrets.token_hex", lambda size: "5eed" * (size // 2)):
        homework.command(f"assign hw {CHOICE}")
    drawn.update({path.name: path.read_bytes() for path in homework.pools.iterdir()})
    return homework


@pytest.fixture
def hw(real_hw, monkeypatch):
    """The same without kernels: the grader's cells run in this process."""

    async def execute(steps, limits):
        variables, results = {}, []
        with monkeypatch.context() as patch:
            patch.setenv(running.GRADING, "1")
            for step in steps:
                verdicts = displayed(variables, step.cell.source)
                own = {"verdict": verdicts[0].status, "hint": verdicts[0].hint} if verdicts else {}
                results.append(Result(**own))
        return results

    monkeypatch.setattr(batch, "execute", execute)
    return real_hw
