import re

import numpy as np
import pytest
from IPython.core.compilerop import CachingCompiler

from lecturelib.course.checks import (
    GRADING,
    CheckFailed,
    as_array,
    expect,
    read_verdict,
    require,
    running,
    secret,
)
from lecturelib.course.checks.secret import seal

SET_UP = """
import statistics
import numpy as np
from sklearn.svm import SVC
from lecturelib.course.checks import *
"""
CHECK = """
@check(forbid=[statistics.fmean, SVMS])
def check_mean(mean):
    x = np.array([1.0, 3.0])
    expect(mean(x), statistics.fmean(x), "the mean", {"sum-for-mean": 4})
    ### BEGIN HIDDEN TESTS
    expect(mean([12345, 1, 2]), 4116, "the mean of 12345, 1, 2", {"median: Not the median.": 2})
    ### END HIDDEN TESTS
"""


@pytest.fixture
def run(monkeypatch):
    """Run cells as IPython would, and return the last verdict."""
    verdicts = []
    monkeypatch.setattr(running, "display", verdicts.append)
    namespace = {"__name__": "__main__", "_ih": []}

    def run_cells(*cells):
        for cell in (SET_UP, *cells):
            namespace["_ih"].append(cell)
            exec(compile(cell, CachingCompiler().cache(cell), "exec"), namespace)
        return verdicts[-1]

    return run_cells


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        ("def mean(x): return sum(x) / len(x)", None),
        ("def mean(x): return [np.mean(x)]", None),
        ("mean = np.mean", None),
        ("def mean(x):\n m = np.mean(x)\n x[0] = 99\n return m", None),
        ("", "not-attempted"),
        ("mean = ...", "not-attempted"),
        ("def mean(x): raise NotImplementedError", "not-attempted"),
        ("def mean(x): return sum(x)", "sum-for-mean"),
        ("def mean(x): return 7", "wrong-value"),
        ("def mean(x): return x", "shape"),
        ("def mean(x): print(2)", "no-return"),
        ("def mean(): return 2", "error"),
        ("def mean(x): raise SystemExit", "error"),
        ("def mean(x): return mean(x)", "error"),
        ("mean = 2", "unusable"),
        ("def mean(x): return statistics.fmean(x)", "library-call"),
        ("from statistics import fmean as mean", "library-call"),
        ("def mean(x): return next(map(statistics.fmean, [x]))", "library-call"),
        ("def mean(x): SVC(); return np.mean(x)", "library-call"),
    ],
)
def test_verdicts(run, answer, mistake):
    verdict = run(answer, CHECK)
    assert verdict.mistake == mistake
    assert (verdict.status == "passed") == (mistake is None)
    assert not verdict.hidden


def test_an_exception_names_the_students_line(run):
    hint = run("def mean(x):\n    n = 3\n    return np.reshape(x, n)", CHECK).hint
    assert hint.startswith("Line 3 of your cell, in `mean`, raised ValueError")
    assert hint.endswith("`return np.reshape(x, n)`")


@pytest.mark.parametrize("body", ["x[0] + 1", "2 if len(x) == 2 else int(f'a{x}')"])
def test_hidden_inputs_stay_out_of_the_hint(run, body):
    verdict = run(f"def mean(x): return {body}", CHECK)
    assert (verdict.status, verdict.hidden) == ("failed", True)
    assert "1234" not in verdict.hint


def test_a_named_mistake_keeps_its_hint_in_the_hidden_part(run):
    assert run("mean = np.median", CHECK).hint.endswith("Not the median.")


@pytest.mark.parametrize("answer", ["mean = ...", "mean = np.sum"])
def test_under_grading_anything_but_a_pass_raises(run, monkeypatch, answer):
    monkeypatch.setenv(GRADING, "1")
    assert run("mean = np.mean", CHECK).status == "passed"
    with pytest.raises(CheckFailed):
        run(answer, CHECK)


def test_an_interruption_is_not_swallowed(run):
    with pytest.raises(KeyboardInterrupt):
        run("def mean(x): raise KeyboardInterrupt", CHECK)


def test_a_forbidden_class_is_noticed_in_an_inherited_method(run):
    test = "@check(forbid=[SVC])\ndef test(f): f()"
    assert run("svc = SVC()\ndef f(): return svc.get_params()", test).mistake == "library-call"


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        ("c = 1.0", None),
        ("c = SVC().C", "library-call"),
        ("c = model.C", "library-call"),
        ("c = statistics.fmean([1])", "library-call"),
    ],
)
def test_a_value_may_not_come_from_the_library(run, answer, mistake):
    test = "@check(forbid=[SVMS, statistics])\ndef test(c):\n c = +c\n expect(c, SVC().C, 'c')"
    assert run("model = SVC()", answer, "other = SVC()", test, test).mistake == mistake


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        ("def make(): return lambda x: 1 / 0", "error"),
        ("def make(): return lambda x: statistics.fmean(x)", "library-call"),
        ("class make:\n def __call__(self, x): return 1 / 0", "error"),
        ("class make:\n def __call__(self, x): raise NotImplementedError", "not-attempted"),
    ],
)
def test_an_answer_may_be_a_class_or_return_a_function(run, answer, mistake):
    assert (
        run(answer, "@check(forbid=[statistics])\ndef test(make): make()([1])").mistake == mistake
    )


@pytest.mark.parametrize(
    ("answer", "shown"), [("np.mean", True), ("np.sum", False), ("...", False)]
)
def test_only_a_right_answer_is_shown(run, capsys, answer, shown):
    run(f"mean = {answer}", CHECK, "@show\ndef use(mean): print('mean', mean([1]))")
    assert capsys.readouterr().out == ("mean 1.0" if shown else running.NOT_READY) + "\n"


def test_a_misspelt_mistake_is_the_authors_error(run):
    with pytest.raises(ValueError, match="missing-half"):
        run("c = 1", "@check\ndef test(c): require(True, 'mising-half')")


def test_the_students_text_stays_text(run):
    page = run("def mean(x): raise ValueError('<b>bold')", CHECK)._repr_mimebundle_()[0]
    assert "&lt;b&gt;bold" in page["text/html"]
    assert "<b>bold" not in page["text/html"]


@pytest.mark.parametrize(
    ("got", "want"),
    [((1, 2), np.array([1.0, 2.0])), ([[1], [2]], [1, 2]), (np.nan, np.nan), (["a"], ["a"])],
)
def test_equal_values_in_any_container(got, want):
    expect(got, want, "it")


@pytest.mark.parametrize(
    ("got", "want"),
    [(1, [1, 1]), ([], [1]), (np.nan, 1), ("a", 1), (["a"], ["b"]), ([[1], [1, 2]], [1, 1])],
)
def test_unequal_values(got, want):
    with pytest.raises(CheckFailed):
        expect(got, want, "it")


def test_a_hint_never_shows_the_wanted_value():
    with pytest.raises(CheckFailed, match=r"0\.25") as failure:
        expect(0.25, 0.789, "it")
    assert "789" not in str(failure.value)


@pytest.mark.parametrize("got", [[1, np.inf], [1, 2, 3], "ab", [[1, 2]], [1, None], [1, ...]])
def test_as_array_refuses(got):
    with pytest.raises(CheckFailed):
        as_array(got, (2,), "it")


def test_require_holds_everywhere():
    with pytest.raises(CheckFailed, match="sign-of-g"):
        require(np.array([True, False]), "sign-of-g")


PARTS = """
@check(hint="Look at the signs.")
def check_pair(a, f):
    with part("a"):
        expect(a, secret(1 / 3), "`a`")
    with part("f"):
        expect(f(1), 2.0, "f(1)")
    ### BEGIN HIDDEN TESTS
    with part("f"):
        expect(f(5), 10.0, "f(5)")
    ### END HIDDEN TESTS
"""
RIGHT = "a = 0.333\ndef f(x): return 2 * x"
TALLY = """
tally([(1, 'Other', 3, False, 'x'), (2, 'Pair', 4, True, 'check_pair'), (3, 'Why', 5, False, '')])
"""


@pytest.mark.parametrize("check", [PARTS, seal(PARTS)], ids=["solution", "sealed"])
@pytest.mark.parametrize(
    ("change", "status", "credit", "words"),
    [
        ("", "passed", 1, ""),
        ("a = ...", "failed", 0.5, "Replace the dots"),
        ("del a", "failed", 0.5, "not defined"),
        ("a = 0.33", "failed", 0.5, "close to the right value"),
        ("a = -1 / 3", "failed", 0.5, "Look at the signs"),
        ("a = [1, 2]", "failed", 0.5, "Expected a single value"),
        ("f = lambda x: 2.001 * x", "failed", 0.5, "close to the right value"),
        ("f = lambda x: 2", "failed", 0.5, "written into your code. Look at the signs"),
        ("a, f = 5, abs", "failed", 0, "Look at the signs"),
        ("a = ...\ndef f(x): raise NotImplementedError", "not-attempted", 0, "Replace"),
    ],
)
def test_each_part_earns_its_share(run, check, change, status, credit, words):
    verdict = run(RIGHT, change, check)
    assert (verdict.status, verdict.credit) == (status, credit)
    assert words in verdict.hint
    assert read_verdict([{"metadata": verdict._repr_mimebundle_()[1]}]) == verdict


def test_the_verdict_names_the_mistake_of_every_part(run):
    assert list(run(RIGHT, "a, f = 0.33, abs", PARTS).in_parts) == ["rounding", "wrong-value"]


def test_a_partly_right_answer_is_told_which_part_failed(run):
    assert run(RIGHT, "f = abs", PARTS).hint.startswith("1 of 2 parts passed. Still to do: f.")


def test_a_part_in_a_helper_function_does_not_quote_a_hidden_input(run):
    check = """
@check
def check_double(f):
    def compare(x):
        with part("f"):
            expect(f(x), 2 * x, f"f({x})")

    compare(1)
    ### BEGIN HIDDEN TESTS
    compare(77)
    ### END HIDDEN TESTS
"""
    hidden, visible = run("f = lambda x: 2", check), run("f = lambda x: 3", check)
    assert hidden.hidden and "77" not in hidden.hint
    assert not visible.hidden and "f(1)" in visible.hint


def test_a_failure_outside_the_parts_earns_nothing(run):
    check = PARTS + "    require(a > 1, 'small: Too small.')"
    assert run(RIGHT, check).credit == 0


@pytest.mark.parametrize(("status", "credit"), [("passed", 1), ("failed", 0)])
def test_a_released_verdict_is_all_or_nothing(status, credit):
    stored = {"format": 1, "status": status, "slip": None, "hint": "", "hidden": False}
    assert read_verdict([{"metadata": {"lecturelib": stored}}]).credit == credit


def test_a_secret_accepts_any_rounding_to_its_digits_and_nothing_far_off():
    for value in np.random.default_rng(0).normal(size=(50, 3)):
        hidden = eval(seal(f"secret({value.tolist()})"), {"secret": secret})
        assert hidden.matches(value.round(3))
        assert hidden.matches(value - 9e-4)
        assert not hidden.matches(value + np.array([0, 0, 2.1e-3]))
    expect(("cat", "dog"), secret(["cat", "dog"]), "it")
    with pytest.raises(CheckFailed):
        expect(["dog", "cat"], secret(["cat", "dog"]), "it")


@pytest.mark.parametrize(
    ("afterwards", "first_line"),
    [
        ("", "1 of 2 checks passed, 4 of 7 points; exercise 3 is marked by hand."),
        (RIGHT, "1 of 2 checks passed, 4 of 7"),
        ("a = 1 / 3", "0 of 2 checks passed, 0 of 7"),
        ("f.__code__ = (lambda x: x).__code__", "0 of 2 checks passed, 0 of 7"),
        ("_ih.append('def f(x) return 3')", "0 of 2 checks passed, 0 of 7"),  # a syntax error
        (f"a = 7\n{PARTS}", "0 of 2 checks passed, 2 of 7"),
    ],
)
def test_the_tally_counts_only_answers_that_are_as_they_were_checked(
    run, capsys, afterwards, first_line
):
    run(RIGHT, PARTS, afterwards, TALLY)
    printed = capsys.readouterr().out
    assert printed.startswith(first_line)
    left = re.findall(r"Exercise (\d)", printed)
    assert left == (["1", "3"] if first_line.startswith("1") else ["2", "1", "3"])


@pytest.mark.parametrize(
    ("afterwards", "passed"),
    [("a, k = 7, 3", 1), ("def f(x): return 0", 0), ("def times(x): return 0", 0)],
)
def test_in_a_homework_the_tally_ignores_only_what_other_exercises_set(
    run, capsys, afterwards, passed
):
    answer = "a, k = 0.333, 2\ndef times(x): return k * x\ndef f(x): return times(x)"
    tally = "tally([(1, 'Pair', 4, False, 'check_pair', ('a', 'k'))])"
    run(answer, PARTS, afterwards, f"before = a, k\n{tally}\nassert (a, k) == before")
    assert capsys.readouterr().out.startswith(f"{passed} of 1 checks passed")
