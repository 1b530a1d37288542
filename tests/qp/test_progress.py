"""A slow fit shows that it is at work, except where its output may be compared."""

import sys
import time
from types import SimpleNamespace

import pytest

from lecturelib import AllPairs, SoftSVM, datasets
from lecturelib.qp import progress, working_set


@pytest.fixture(autouse=True)
def slow(monkeypatch):
    def solve_slowly(*arguments, solve=working_set._solve_relaxation):
        time.sleep(0.05)
        return solve(*arguments)

    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.0)
    monkeypatch.setattr(progress, "REFRESH_SECONDS", 0.005)
    monkeypatch.setattr(working_set, "_solve_relaxation", solve_slowly)
    monkeypatch.delenv("LECTURELIB_GRADING", raising=False)


def fit():
    AllPairs(SoftSVM(kernel="rbf")).fit(*datasets.moons(500, noise=0.3))


def test_one_line_names_the_work_and_is_erased(capsys):
    fit()
    out, err = capsys.readouterr()
    assert "s. pair 1 of 1; 500 constraints, round 1" in err
    assert not out and "\n" not in err and err.split("\r")[-2].isspace()


@pytest.mark.parametrize(
    ("allow_stdin", "grading", "shown"), [(True, "", True), (False, "", False), (True, "1", False)]
)
def test_a_notebook_shows_it_only_to_a_person(allow_stdin, grading, shown, monkeypatch, capsys):
    request = {"content": {"allow_stdin": allow_stdin}}
    shell = SimpleNamespace(kernel=object(), get_parent=lambda: request)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setenv("LECTURELIB_GRADING", grading)
    fit()
    out, err = capsys.readouterr()
    assert (bool(out), err) == (shown, "")
