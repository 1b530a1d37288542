"""What the first release stored and named still works."""

import pickle
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
from sklearn.base import clone

from lecturelib import qp

# Written by that release: fitted models with their data and scores, and a solved qp.Problem.
STORED = pickle.loads((Path(__file__).parent / "first-release.pickle").read_bytes())


@pytest.mark.parametrize(("model", "X", "y", "method", "expected"), STORED["models"])
def test_a_pickled_model_predicts_and_refits_as_it_did(model, X, y, method, expected):
    for fitted in (model, clone(model).fit(X, y)):
        assert np.array(getattr(fitted, method)(X)) == pytest.approx(np.array(expected), abs=1e-9)


def test_a_pickled_problem_and_its_solution():
    problem, solution = STORED["problem"], STORED["solution"]
    assert qp.solve(problem).alpha == pytest.approx(solution.alpha)
    assert solution.status == "unknown"
    violation = problem.shortfall(problem.scores(solution.alpha, solution.w), solution.b)
    assert np.maximum(violation, 0) == pytest.approx(solution.slack)


def test_the_solvers_parts_under_their_released_names():
    from lecturelib.qp.subproblem import Subproblem, solve_small

    from lecturelib.qp.active_set import finish
    from lecturelib.qp.interior import Dense, primal

    V, E, ones, group = (
        np.array([[0.0], [2.0]]),
        np.array([[-1.0], [1.0]]),
        np.ones(2),
        np.arange(2),
    )
    assert solve_small(Subproblem(V, None, E, ones, group, ones)).w == pytest.approx([1])
    dense = Dense(None, np.hstack([V, E]), np.array([1.0, 0.0]), ones, group, ones)
    assert finish(dense, *primal(dense))[1] == pytest.approx([1, -1])
    assert resolve_name("lecturelib.qp.working_set:solve") is qp.solve
    assert resolve_name("lecturelib.qp.errors:require_memory") is qp.memory.require_memory
