"""A model answer with one small change must fail the check that a student runs at home."""

import signal
from contextlib import contextmanager

import pytest

from tests.course.mutants import every_mutant, sample
from tests.course.sheets import each_exercise, verdict_on

MOST = 24  # mutants of one exercise
SECONDS = 5  # of CPU time, after which a mutant is taken to loop for ever


class EndlessLoop(BaseException):
    """Not an Exception, which a check would catch."""


@contextmanager
def time_limit():
    def stop(*_):
        raise EndlessLoop

    if not hasattr(signal, "setitimer"):
        pytest.skip("no timer with which to stop a mutant that loops")
    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def passes(name, exercise, mutant, at_home):
    try:
        with time_limit():
            return verdict_on(name, exercise, mutant.source, at_home=at_home).status == "passed"
    except (Exception, EndlessLoop):  # the answer's own cell failed
        return False


def listed_lines(exercise):
    lines = set()
    for block in exercise.equivalent:
        assert block.startswith("# "), f"begin with a comment that gives the reason:\n{block}"
        lines |= {line.strip() for line in block.splitlines() if line.strip()[:1] not in "#"}
    return lines


@each_exercise
def test_each_mutant_fails_at_home_or_is_listed_as_equivalent(name, exercise, record_property):
    mutants, listed = every_mutant(exercise.answer), listed_lines(exercise)
    tried = [m for m in sample(mutants, MOST, exercise.id) if m.line not in listed]
    survivors = [mutant for mutant in tried if passes(name, exercise, mutant, at_home=True)]
    equivalent = {
        mutant.line
        for mutant in mutants
        if mutant.line in listed and passes(name, exercise, mutant, at_home=False)
    }
    record_property("mutants", (len(tried) - len(survivors), len(survivors), len(equivalent)))
    faults = [f"passes the visible check: {mutant.line}" for mutant in survivors]
    faults += [f"listed, but fails or is no mutant: {line}" for line in listed - equivalent]
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def test_mutants_are_of_every_kind_and_stay_inside_the_solution():
    answer = """def f(X):
    n = len(X) + 1
    ### BEGIN SOLUTION
    return np.max(X, axis=0) / n < 2
    ### END SOLUTION"""
    assert {mutant.line for mutant in every_mutant(answer)} == {
        "return np.max(X, axis=0) / n <= 2",
        "return np.max(X, axis=0) / n > 2",
        "return np.max(X, axis=0) * n < 2",
        "return np.max(X, axis=0) < 2",
        "return np.min(X, axis=0) / n < 2",
        "return np.max(X, axis=1) / n < 2",
        "return np.max(X, axis=0) / n < 3",
    }
    assert len({mutant.kind for mutant in sample(every_mutant(answer), 6, seed=0)}) == 6
