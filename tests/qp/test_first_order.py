"""The gradient steps: when they finish a fit, and that they reach the optimum that cvxopt finds."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse
from sklearn.base import clone

from lecturelib import SVR, HardSVM, MulticlassSVM, OneClassSVM, SoftSVM, kernels, qp
from lecturelib.qp import bounds, first_order, working_set

rng = np.random.default_rng(0)
WIDE = sparse.csr_array(rng.random((450, 2000)) * (rng.random((450, 2000)) < 0.02))
POINTS, RBF = rng.normal(size=(450, 10)), kernels.RBF(1)
TWO, THREE, WEIGHTS = np.arange(450) % 2, np.arange(450) % 3, rng.uniform(0.5, 2, 450)
COST = [[0, 1, 3], [2, 0, 1], [1, 1, 0]]

FITS = {
    "soft": (SoftSVM(C=0.1), WIDE, TWO),
    "no bias": (SoftSVM(C=0.1, bias=False), WIDE, TWO),
    "weights": (SoftSVM(C=0.1), WIDE, TWO, WEIGHTS * (np.arange(450) > 9)),
    "far from the origin": (SoftSVM(C=0.1), WIDE.toarray() + 1000, TWO),
    "hard": (HardSVM(), WIDE, TWO),
    "kernel": (SoftSVM(C=1.1, kernel=RBF), POINTS, TWO),
    "joint": (MulticlassSVM(cost=COST), WIDE[:210], THREE[:210]),
    "joint, kernel, bias": (MulticlassSVM(0.002, kernel=RBF, bias=True), POINTS[:210], THREE[:210]),
    "regression": (SVR(kernel=RBF), POINTS[:300], POINTS[:300, 0]),
    "one class": (OneClassSVM(0.1, RBF), POINTS, None),
}


@pytest.fixture
def steps_to_the_end(monkeypatch):
    """On problems this small, cvxopt is quicker and would take over."""
    monkeypatch.setattr(first_order, "MAX_FREE", 0)
    monkeypatch.setattr(first_order, "STEPS_PER_CUBE", 1)


@pytest.mark.parametrize("name", FITS)
def test_the_steps_agree_with_cvxopt(name, steps_to_the_end, monkeypatch):
    model, X, *rest = FITS[name]
    steps = clone(model).fit(X, *rest)
    monkeypatch.setattr(working_set, "is_small", lambda problem: True)
    exact = clone(model).fit(X, *rest)

    assert (steps.route_, steps.solver_status_, exact.route_) == ("first-order", "optimal", "dual")
    assert steps.duality_gap_ <= 1e-8
    assert steps.objective_ == approx(exact.objective_, rel=1e-8)
    assert steps.support_.tolist() == exact.support_.tolist()
    assert steps.dual_coef_ == approx(exact.dual_coef_, abs=1e-6)
    assert np.array_equal(steps.slack_ > 0, exact.slack_ > 0)
    assert steps.predict(X) == approx(exact.predict(X), abs=1e-6)


def test_the_steps_finish_only_if_many_multipliers_are_free():
    X, y = np.random.default_rng(1).normal(size=(1000, 10)), np.arange(1000) % 2
    svm, most = SoftSVM(C=10, kernel=RBF), first_order.MAX_FREE
    assert svm.fit(X, y).route_ == "first-order"
    assert np.sum((svm.alpha_ > 0) & (svm.alpha_ < 10)) > most
    assert svm.fit(X[:most], y[:most]).route_ == "dual"


@pytest.mark.parametrize("steps_per_digit", [1, 3])
def test_cvxopt_takes_over_from_steps_that_are_too_slow(steps_per_digit, monkeypatch):
    monkeypatch.setattr(first_order, "MAX_FREE", 0)
    monkeypatch.setattr(first_order, "STEPS_PER_DIGIT", steps_per_digit)
    monkeypatch.setattr(first_order, "STEPS_PER_CUBE", 0)
    svm = SoftSVM(C=1).fit(WIDE, TWO)
    assert svm.route_ == "dual"
    assert svm.duality_gap_ < 1e-12


def test_a_hard_margin_with_no_solution_is_still_refused():
    X, y = sparse.vstack([WIDE, WIDE[[0]]]), np.append(TWO, 1)
    with pytest.raises(qp.NotSeparableError, match="rows 0, 450"):
        HardSVM().fit(X, y)


def test_points_that_are_all_zero():
    svm = SoftSVM().fit(sparse.csr_array((450, 300)), TWO)
    assert svm.objective_ == approx(450)  # w = 0, and the slacks of two opposite points sum to 2


def test_the_projection_onto_groups_is_the_nearest_point():
    x, C = np.random.default_rng(2).normal(size=(5, 4)), np.array([0.1, 0.5, 1, 2, 9])
    found = bounds.projection(C, np.arange(20) // 4)(x.ravel()).reshape(5, 4)
    for point, total, nearest in zip(x, C, found, strict=True):
        expected = qp.solve_qp(np.eye(4), -point, -np.eye(4), np.zeros(4), np.ones(4), total)
        assert nearest == approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_the_projection_does_not_depend_on_the_last_call(seed):
    rng = np.random.default_rng(seed)
    group, C = np.repeat(np.arange(40), rng.integers(1, 9, 40)), rng.uniform(0.01, 5, 40)
    project = bounds.projection(C, group)
    for x in rng.normal(size=(6, len(group))) * 10.0 ** rng.integers(-2, 3, (6, 1)):
        found = project(x)
        assert found.min() >= 0 and np.bincount(group, found) == approx(C)
        assert found == approx(bounds.projection(C, group)(x))


def test_many_classes_with_a_small_k_for_each(steps_to_the_end, monkeypatch):
    blocks, per_block = [], first_order.SpacePerBlock
    monkeypatch.setattr(first_order, "SpacePerBlock", lambda *a: blocks.append(1) or per_block(*a))
    monkeypatch.setattr(first_order, "MAX_PER_BLOCK", 5)
    X, y = POINTS[:120, :2], np.argsort(np.argsort(POINTS[:120, 0])) // 12
    steps = MulticlassSVM(1e-4, kernel=kernels.RBF(3)).fit(X, y)
    monkeypatch.setattr(working_set, "is_small", lambda problem: True)
    assert blocks and steps.route_ == "first-order"
    assert steps.class_scores(X) == approx(clone(steps).fit(X, y).class_scores(X), abs=1e-6)


def test_slow_steps_begin_again_with_more_components(monkeypatch):
    counts, components = [], first_order.principal_components

    def watched(space, count):
        counts.append(count)
        return components(space, count)

    monkeypatch.setattr(first_order, "principal_components", watched)
    monkeypatch.setattr(first_order, "_components", lambda problem: 2)
    svm = SoftSVM(C=300, kernel="rbf").fit(POINTS[:, :6], TWO)
    assert counts[0] == 2 and counts[-1] > 10
    assert svm.duality_gap_ <= 1e-8
