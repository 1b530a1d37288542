"""The path to cvxopt: how short it is, and what happens when cvxopt fails."""

import inspect

import cvxopt
import numpy as np
import pytest

from lecturelib import (
    SVR,
    ChainSVM,
    HardSVM,
    MulticlassSVM,
    OneClassSVM,
    SoftSVM,
    datasets,
    qp,
)

X, y = datasets.blobs(n=60, spread=0.3)
MODELS = [HardSVM, SoftSVM, MulticlassSVM, SVR, OneClassSVM]


@pytest.mark.parametrize(
    ("model", "data"),
    [(model(kernel=kernel), (X + 9, y)) for model in MODELS for kernel in ("linear", "rbf")]
    + [(ChainSVM(), (X.reshape(20, 3, 2), y.reshape(20, 3)))],
)
def test_cvxopt_is_at_most_five_frames_from_fit(model, data, monkeypatch):
    paths = []

    def watched(*args, coneqp=cvxopt.solvers.coneqp, **kwargs):
        modules = [call.frame.f_globals["__name__"] for call in inspect.stack(context=0)]
        paths.append([name for name in modules if name.startswith("lecturelib.")])
        return coneqp(*args, **kwargs)

    monkeypatch.setattr(cvxopt.solvers, "coneqp", watched)
    model.fit(*data)
    assert 0 < max(map(len, paths)) <= 5
    assert not any("lecturelib.qp.working_set" in path for path in paths)


@pytest.mark.parametrize("model", [*MODELS, ChainSVM])
def test_a_model_states_its_qp_and_solves_it_in_fit(model):
    assert all(words in model.__doc__ for words in ("QP", "minimise", "subject to", "cvxopt"))
    assert "qp.solve(" in inspect.getsource(model.fit)


@pytest.mark.parametrize("n", [40, 900])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("model", MODELS)
def test_an_ordinary_fit_ends_optimal(model, kernel, n):
    X, y = datasets.blobs(n, spread=0.2) if model is HardSVM else datasets.moons(n, noise=0.3)
    fitted = model(kernel=kernel).fit(X + 3, y)
    assert fitted.solver_status_ == "optimal"
    assert 3 <= fitted.n_iter_ <= 40


def test_a_bad_option_is_not_taken_for_a_numerical_failure(monkeypatch):
    monkeypatch.setitem(qp.interior.OPTIONS, "maxiters", -1)
    monkeypatch.setitem(qp.textbook.OPTIONS, "maxiters", -1)
    with pytest.raises(ValueError, match="maxiters"):
        SoftSVM().fit(X, y)
    with pytest.raises(ValueError, match="maxiters"):
        qp.solve_qp([[1]], [0], [[1]], [1])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_numerical_failure_is_recorded_and_polishing_recovers(kernel, monkeypatch):
    def singular(*_):
        raise ArithmeticError

    expected = SoftSVM(kernel=kernel).fit(X, y).alpha_
    monkeypatch.setattr(qp.newton, "_cholesky", singular)
    svm = SoftSVM(kernel=kernel).fit(X, y)
    assert (svm.solver_status_, svm.n_iter_) == ("numerical failure", 0)
    assert svm.alpha_ == pytest.approx(expected, abs=1e-10)


def test_a_run_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setitem(qp.interior.OPTIONS, "maxiters", 2)
    svm = SoftSVM().fit(X, y)
    assert (svm.solver_status_, svm.n_iter_) == ("unknown", 2)


def test_solve_qp_keeps_the_cause_of_its_error():
    with pytest.raises(ValueError, match="No solution") as caught:
        qp.solve_qp([[1]], [0], [[1], [-1]], [-1, -1])
    assert qp.errors.is_numerical_failure(caught.value.__cause__)


@pytest.mark.parametrize("P", [[[2, 2], [0, 2]], [[2, 0], [2, 2]], [[2, 5], [-3, 2]]])
def test_only_the_symmetric_part_of_p_counts(P):
    assert qp.solve_qp(P, [-1, -1], [[-1, 0]], [5]) == pytest.approx(np.full(2, 1 / 3))
