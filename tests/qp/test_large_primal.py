"""The primal of a large linear model, against the same QP written out and solved whole."""

import tracemalloc

import numpy as np
import pytest
from pytest import approx
from scipy import sparse
from sklearn.base import clone

from lecturelib import SVR, MulticlassSVM, OneClassSVM, SoftSVM, kernels
from lecturelib.qp import first_order, large, large_primal, working_set


def classes(n, d, k, noise, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, (X @ rng.normal(size=(d, k)) + noise * rng.normal(size=(n, k))).argmax(axis=1)


def whole(model, monkeypatch, *data):
    monkeypatch.setattr(working_set, "is_small", lambda problem: True)
    return clone(model).fit(*data)


@pytest.fixture
def runs(monkeypatch):
    """The number of constraints in each of the large primal's runs of cvxopt."""
    sizes, solve = [], large_primal._solve_on
    monkeypatch.setattr(
        large_primal, "_solve_on", lambda p, w: sizes.append(w.sum()) or solve(p, w)
    )
    return sizes


@pytest.mark.parametrize("polished", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_the_qp_written_out(seed, polished, runs, monkeypatch):
    rng = np.random.default_rng(seed)
    X, y = classes(250, 60 if seed % 4 == 0 else 5, 4, noise=1, seed=seed)
    X = sparse.csr_array(X * (X > 0)) if seed == 3 else X * rng.choice([0.1, 1, 30], X.shape[1])
    cost = rng.integers(1, 4, (4, 4)) * (1 - np.eye(4))
    model, data = MulticlassSVM(1e-4, cost, bias=seed > 3), (X, y, rng.integers(0, 4, len(y)))
    monkeypatch.setattr(large, "WORK_PER_CUBE", np.inf)
    monkeypatch.setattr(first_order, "MAX_FREE", 700 if polished else 0)
    monkeypatch.setattr(working_set, "is_small", lambda problem: False)
    found = clone(model).fit(*data)
    exact = whole(model, monkeypatch, *data)

    assert runs and found.duality_gap_ <= (1e-11 if polished else 1e-8)
    assert found.objective_ == approx(exact.objective_, rel=1e-8)
    assert found.class_scores(X) == approx(exact.class_scores(X), abs=1e-8 if polished else 1e-4)
    assert found.support_.tolist() == exact.support_.tolist()


def test_constraints_that_a_poor_warm_start_leaves_out_are_added(runs, monkeypatch):
    X, y = classes(150, 5, 8, noise=0.5)
    solve = large_primal.solve
    monkeypatch.setattr(large_primal, "solve", lambda p, v, _, report: solve(p, v, 300, report))
    monkeypatch.setattr(first_order, "MAX_FREE", 0)
    monkeypatch.setattr(working_set, "is_small", lambda problem: False)
    found = MulticlassSVM().fit(X, y)
    assert len(runs) > 1 and runs[-1] < 150 * 7
    assert found.objective_ == approx(whole(found, monkeypatch, X, y).objective_, rel=1e-9)


def test_noise_that_makes_every_constraint_active_takes_one_run_and_little_memory(runs):
    X, y = classes(2000, 12, 15, noise=30)
    tracemalloc.start()
    svm = MulticlassSVM(lam=1e-4).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not svm.coef_.any() and svm.objective_ == approx(1)  # with w = 0 each slack is 1
    assert runs == [2000 * 14]
    assert peak < 8 * (2000 * 14) * (15 * 12) / 2  # half of the v_r written out


def test_a_kernel_of_low_rank_is_solved_on_its_features(runs, monkeypatch):
    X, y = classes(800, 1, 3, noise=0.5, seed=1)
    model = MulticlassSVM(1e-3, kernel=kernels.RBF(0.5))
    found = clone(model).fit(X, y)
    assert runs and found.feature_weights_ is None and found.duality_gap_ <= 1e-8
    monkeypatch.setattr(large, "MIN_LOW_RANK", np.inf)
    assert found.class_scores(X) == approx(model.fit(X, y).class_scores(X), abs=1e-6)


@pytest.mark.parametrize(
    "model",
    [SoftSVM(C=50), SoftSVM(C=50, bias=False), SVR(C=50), OneClassSVM(0.9, "linear")],
    ids=str,
)
def test_one_block_of_weights(model, runs, monkeypatch):
    X, y = classes(600, 210, 2, noise=100)
    data = X + 0.1, y, np.arange(600) % 5
    monkeypatch.setattr(large, "WORK_PER_CUBE", np.inf)
    found = clone(model).fit(*data)
    exact = whole(model, monkeypatch, *data)
    assert runs and found.coef_ == approx(exact.coef_, abs=1e-8)
    assert found.intercept_ == approx(exact.intercept_, abs=1e-7)


def test_regression_on_a_few_distinct_points_is_solved_on_their_coordinates(runs, monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 6))[rng.integers(40, size=300)], rng.normal(size=300)
    found = SVR(C=40, kernel="rbf").fit(X, y)
    assert runs == [600]
    assert found.predict(X) == approx(whole(found, monkeypatch, X, y).predict(X), abs=1e-8)


def test_tiny_features_keep_their_tiny_weights(runs):
    X, y = classes(1500, 4, 4, noise=0.1)
    svm = MulticlassSVM(lam=10).fit(X * 1e-11, y)
    assert runs and svm.score(X * 1e-11, y) > 0.7


def test_without_the_memory_for_it_working_sets_solve_the_problem(runs, monkeypatch):
    X, y = classes(1500, 4, 4, noise=0.5)
    expected = MulticlassSVM().fit(X, y).coef_
    monkeypatch.setattr(large_primal, "free_memory", lambda: 1000)
    assert MulticlassSVM().fit(X, y).coef_ == approx(expected, abs=1e-9)
    assert len(runs) == 1
