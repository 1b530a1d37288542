"""A tiny course, and students who take it."""

import copy
import csv
import json
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text

from lecturetools import cli
from lecturetools.grading.run import batch, model_answers
from lecturetools.grading.run.execute import Result
from lecturetools.sheets import read_assignment, render

# Skipping lecturelib/__init__.py spares every kernel the import of scikit-learn.
SET_UP = """import importlib.util, sys
spec = importlib.util.find_spec("lecturelib")
sys.modules.setdefault("lecturelib", importlib.util.module_from_spec(spec))
from lecturelib.course.checks import check, expect"""

RIGHT = {
    "double": "def double(x):\n    return 2 * x",
    "triple": "def triple(x):\n    return 3 * x",
    "why": "Because $2x = x + x$.",
}


def automatic(number, name, factor, points):
    return [
        text(f"## Exercise {number}: {name}\n\n*Warm-up · {points} points · 1 minutes*"),
        code(
            f"def {name}(x):\n    ### BEGIN SOLUTION\n    return {factor} * x  # SECRET-SOLUTION\n"
            "    ### END SOLUTION"
        ),
        code(
            f"@check\ndef check_{name}({name}):\n"
            f"    expect({name}(5), {5 * factor}, 'it', {{'squared: That is a square.': 25}})\n"
            "    ### BEGIN HIDDEN TESTS\n"
            f"    expect({name}(424242), {424242 * factor}, 'it')\n"
            "    ### END HIDDEN TESTS"
        ),
    ]


def write_course(folder):
    written = [
        text("## Exercise 3: Why\n\n*Core · 4 points · 1 minutes*\n\nWhy is doubling adding?"),
        text("### Model answer\n\nSECRET-MODEL"),
        text("### Rubric\n\nSECRET-RUBRIC"),
        text("Go on to [the next set](02_more.ipynb)."),
    ]
    notebooks = {
        "01_sums": [*automatic(1, "double", 2, 1), *automatic(2, "triple", 3, 2), *written],
        "02_more": automatic(1, "quadruple", 4, 5),
    }
    (folder / "solutions").mkdir()
    (folder / "lecturelib" / "course").mkdir(parents=True)
    (folder / "pyproject.toml").touch()
    for name, cells in notebooks.items():
        notebook = nbformat.v4.new_notebook(cells=[text(f"# {name}"), code(SET_UP), *cells])
        nbformat.write(notebook, folder / "solutions" / f"{name}.ipynb")


class Paper:
    """A student's copy of an assignment, as plain JSON to edit."""

    def __init__(self, assignment, answers):
        self.notebook = json.loads(json.dumps(assignment.student_copy()))
        self.cells = self.notebook["cells"]
        for name, source in answers.items():
            self[name]["source"] = source

    def __getitem__(self, name):
        return next(cell for cell in self.cells if cell.get("id") == name)

    def add(self, after, source, kind="code"):
        cell = {"cell_type": kind, "metadata": {}, "source": source}
        self.cells.insert(self.cells.index(self[after]) + 1, cell)
        return self

    def duplicate(self, name, after):
        self.cells.insert(self.cells.index(self[after]) + 1, copy.deepcopy(self[name]))
        return self

    def delete(self, name):
        self.cells.remove(self[name])
        return self

    def __bytes__(self):
        return json.dumps(self.notebook).encode()


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write_course(folder)
    return folder


@pytest.fixture(scope="session")
def assignments(course):
    return [read_assignment(path) for path in sorted((course / "solutions").iterdir())]


@pytest.fixture(scope="session")
def paper(assignments):
    """Make the first assignment, answered rightly but for the answers given; None is untouched."""

    def make(**answers):
        answers = {k: v for k, v in (RIGHT | answers).items() if v is not None}
        return Paper(assignments[0], answers)

    return make


@pytest.fixture(scope="session")
def other_paper(assignments):
    return Paper(assignments[1], {"quadruple": "def quadruple(x):\n    return 4 * x"})


@pytest.fixture(scope="session")
def lay_out():
    """Write {relative path: content} into a folder."""

    def write(folder, contents):
        for name, content in contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(bytes(content))
        return folder

    return write


class Term:
    """An instructor's copy of the tiny course and a grade folder, used through the command."""

    def __init__(self, folder, capsys):
        self.folder, self.out, self._capsys = folder, folder / "out", capsys
        self.solutions = folder / "solutions" / "01_sums.ipynb"
        write_course(folder)
        notebook, built = nbformat.read(self.solutions, 4), read_assignment(self.solutions)
        render.stamp_solutions(notebook, built.name, built.opening, built.exercises)
        nbformat.write(notebook, self.solutions)  # as a build does

    def edit(self, old, new):
        source = self.solutions.read_text(encoding="utf-8")
        assert old in source
        self.solutions.write_text(source.replace(old, new), encoding="utf-8")

    def grade(self, files=None, *options, name="submissions.zip", day=1, status=0):
        """Grade these files as a zip, or else the last zip again. Return all that was printed."""
        if files is not None:
            with zipfile.ZipFile(self.folder / name, "w") as archive:
                for path, content in files.items():
                    archive.writestr(zipfile.ZipInfo(path, (2025, 3, day, 0, 0, 0)), bytes(content))
        found = cli.main(["grade", str(self.folder / name), "--out", str(self.out), *options])
        printed = self._capsys.readouterr()
        assert found == status, printed.err
        return printed.err + printed.out

    def rows(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name="score"):
        return {row["student"]: row[name] for row in self.rows("grades.csv")}

    def mark(self, marks, sheet="marks.csv", **cells):
        """Fill in the last row of each of these students."""
        rows = self.rows(sheet)
        for student, mark in marks.items():
            [row for row in rows if row["student"] == student][-1].update(mark=mark, **cells)
        with (self.out / sheet).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)

    def override(self, *lines):
        text = "\n".join(["student,assignment,exercise,score,reason", *lines])
        (self.out / "overrides.csv").write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.out / name).read_text(encoding="utf-8")


@pytest.fixture
def real_term(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Term(tmp_path, capsys)


@pytest.fixture
def term(real_term, monkeypatch):
    """The same without kernels, which are slow: a check passes if the answer is the usual one."""

    async def execute(steps, limits):
        usual = RIGHT | {"quadruple": "return 4 * x"}
        passed = {s.exercise for s in steps if usual.get(s.exercise, "?") in s.cell.source}
        return [Result(verdict="passed" if s.exercise in passed else "failed") for s in steps]

    monkeypatch.setattr(batch, "execute", execute)
    monkeypatch.setattr(model_answers, "require_full_marks", lambda *_: [])
    return real_term
