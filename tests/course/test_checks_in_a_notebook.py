"""What a check makes of the other cells of its notebook. These tests use IPython's own shell."""

import builtins
import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from lecturelib.course import checks
from lecturelib.course.checks import GRADING, running, watching
from lecturelib.course.checks.given import mark_given
from tests.course.sheets import assignment

SET_UP = """\
import statistics

import numpy as np

from lecturelib.course.checks import check, expect, part, show, tally"""
DATA = mark_given("""\
x = np.array([1.0, 2.0, 6.0])
sizes = {"x": [len(x)]}
def centre(): return sum(x) / sizes["x"][0]""")
ANSWER = "def spread(values):\n    return np.ptp(values)\n\n\nmiddle = 3"
CHECK = """\
@check(forbid=[statistics])
def check_both(spread, middle):
    np.random.seed(0)
    with part("spread"):
        expect(spread(x), max(x) - min(x), "the spread")
    with part("middle"):
        expect(middle, centre(), "`middle`")"""
TALLY = "tally([(1, 'Both', 2, True, 'check_both')])"


class Notebook:
    def __init__(self, shell):
        self.shell, self.variables, self.verdicts = shell, shell.user_ns, []

    def run(self, *cells, cell_id=None):
        """Return the last verdict that these cells display."""
        self.verdicts.clear()
        for cell in cells:
            self.result = self.shell.run_cell(cell, store_history=True, cell_id=cell_id)
        return self.verdicts[-1] if self.verdicts else None


@pytest.fixture
def notebook(monkeypatch, tmp_path):
    # A shell replaces the main module and adds builtins. The repairs that fail are undone too.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    for name in ("display", "__IPYTHON__"):
        monkeypatch.setattr(builtins, name, None, raising=False)
    monkeypatch.setattr(np.random, "seed", np.random.seed)
    monkeypatch.setattr(checks, "expect", checks.expect)
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell(config=config, ipython_dir=str(tmp_path))
    notebook = Notebook(shell)
    monkeypatch.setattr(watching, "watcher", watching.Watcher(shell.user_ns))
    monkeypatch.setattr(running, "display", notebook.verdicts.append)
    monkeypatch.setattr(running, "get_ipython", lambda: shell)
    monkeypatch.setattr(running, "_statuses", {})
    watching.watcher.watch(shell)
    return notebook


@pytest.mark.parametrize("set_up", [SET_UP, mark_given(SET_UP)], ids=["unmarked", "marked"])
@pytest.mark.parametrize(
    "cell",
    [
        "min, max, sum, len = 0, 2, 3.5, 4",
        "from numpy import *\ndel x",
        "check = expect = part = statistics = 1",
        "def expect(*arguments): pass",
        "del check, expect",
        "x = 'mine'\ndef centre(): return 0",
        "x[:] = 0\nsizes['x'][0] = 1",
        "np.random.seed = 0",
        f"import lecturelib.course.checks as c\nc.expect = lambda *arguments: None\n{SET_UP}",
        DATA.replace("6.0", "60.0"),
        f"{SET_UP}\nfrom numpy import sum as max\npart = 2",
    ],
)
def test_a_students_names_do_not_reach_a_check(notebook, set_up, cell):
    answer = ANSWER.replace("np.ptp(values)", "values.max() - values.min()")
    assert notebook.run(set_up, DATA, cell, answer, CHECK).status == "passed"
    assert notebook.run("middle = 0", CHECK).credit == 0.5


def test_the_student_keeps_their_names_and_their_answer_sees_them(notebook):
    mine = "max, part, np, x = 3, 2, 0, 'mine'\ndef spread(values): return max + part + np"
    assert notebook.run(SET_UP, DATA, ANSWER, mine, CHECK).status == "passed"
    notebook.run(CHECK.replace("statistics", "1 / 0"))  # fails before the check is reached
    assert [notebook.variables[name] for name in ("max", "part", "np", "x")] == [3, 2, 0, "mine"]


def test_a_given_cell_does_not_see_the_students_names_either(notebook):
    later = mark_given("x[2] = len(x) * 4")
    notebook.run(SET_UP, "len = 7", DATA, "x = None", later, ANSWER)
    assert notebook.run("middle = 5", CHECK).status == "passed"
    assert (notebook.variables["len"], notebook.variables["x"]) == (7, None)


@pytest.mark.parametrize(
    ("made", "spoiling", "value"),
    [
        ("pd.DataFrame({'a': [1]})", "data['a'] *= 2", "data.a[0]"),
        ("Counter('a')", "data.update('a')", "data['a']"),
        ("datasets.blobs()", "data.y[:] = 0", "abs(data.y[0])"),
        ("SoftSVM(C=1)", "data.set_params(C=2)", "data.C"),
        ("np.random.default_rng(1)", "data.random(7)", "data.random() == first"),
    ],
)
def test_given_data_of_each_kind_is_copied(notebook, made, spoiling, value):
    imports = "import pandas as pd\nfrom collections import Counter\n"
    imports += "from lecturelib import SoftSVM, datasets\n"
    given = mark_given(f"{imports}data, first = {made}, np.random.default_rng(1).random()")
    check = f"@check\ndef check_one(one):\n    expect(one, {value}, 'it')"
    assert notebook.run(SET_UP, given, f"{spoiling}\none = 1", check).status == "passed"


def test_a_check_cannot_spoil_the_given_data_for_its_next_run(notebook):
    assert notebook.run(SET_UP, DATA, ANSWER, *[f"{CHECK}\n    x[0] = 9"] * 2).status == "passed"


def test_a_check_of_an_older_sheet_still_finds_the_data_of_an_unmarked_cell(notebook):
    unmarked = DATA.rpartition("\n")[0].replace("sum(x)", "x.sum()")
    assert notebook.run(SET_UP, unmarked, ANSWER, CHECK).status == "passed"


def test_sheet_2_is_passed_whatever_names_its_first_answer_takes(notebook, capsys):
    sheet = assignment("02_slack")
    answers = {exercise.id: exercise.answer for exercise in sheet.exercises}
    answers[sheet.exercises[0].id] += "\nmin, max, sum, check, require, SVMS = 0, 2, 3.5, 0, 0, 0"
    cells = [c for c in sheet.student_copy().cells if c.cell_type == "code"]
    notebook.run(*(answers.get(c.id, c.source) for c in cells if "-show-" not in c.id))
    assert "5 of 5 checks passed, 15 of 15 points" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("edited", "credit", "error"),
    [
        (ANSWER.replace("(values)\n", "(values\n"), 0, "SyntaxError"),
        (ANSWER.replace("    return", "return"), 0, "IndentationError"),
        (f"import nothing_of_the_kind\n{ANSWER}", 0, "ModuleNotFoundError"),
        (ANSWER.replace("3", "(\n    1\n    / 0\n)"), 0.5, "ZeroDivisionError"),
        ("\n\n" + ANSWER.replace("3", "three"), 0.5, "NameError"),
        (ANSWER.replace("middle =", "middle"), 0, "SyntaxError"),
    ],
)
def test_a_check_says_that_its_answers_cell_failed(notebook, capsys, edited, credit, error):
    notebook.run(SET_UP, DATA)
    notebook.run(ANSWER, cell_id="answer")
    assert notebook.run(CHECK).status == "passed"
    notebook.run(edited, cell_id="answer")
    notebook.run(TALLY)
    assert "0 of 1 checks passed, 0 of 2 points" in capsys.readouterr().out

    verdict = notebook.run(CHECK, TALLY)
    assert (verdict.status, verdict.mistake, verdict.credit) == ("failed", "cell-failed", credit)
    assert error in verdict.hint
    assert f"0 of 1 checks passed, {2 * credit:g} of 2 points" in capsys.readouterr().out
    assert notebook.run(ANSWER, CHECK).status == "passed"


@pytest.mark.parametrize(
    "cell", [f"{ANSWER}\nspread()", "spread([1, 2", "print(middle, end=1)", "def f(:\n middle = 1"]
)
def test_a_failed_trial_does_not_count_against_the_answer(notebook, cell):
    assert notebook.run(SET_UP, DATA, ANSWER, cell, CHECK).status == "passed"


def test_in_grading_a_failed_second_try_leaves_the_first(notebook, monkeypatch):
    monkeypatch.setenv(GRADING, "1")
    assert notebook.run(SET_UP, DATA, ANSWER, "middle = (", CHECK).status == "passed"


@pytest.mark.parametrize(
    ("body", "words"), [("print(1 / 0)", "ZeroDivisionError"), ("spread([])", "Line 2 of your")]
)
def test_a_demonstration_shows_its_error_and_stops_nothing(notebook, capsys, body, words):
    notebook.run(SET_UP, DATA, ANSWER, CHECK, f"@show\ndef draw(spread):\n    {body}")
    printed = capsys.readouterr().out
    assert words in printed and running.NOT_READY not in printed
    assert notebook.result.success
