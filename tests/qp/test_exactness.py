"""The KKT conditions and the duality gap, recomputed here from what a fitted model shows."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import ortho_group

from lecturelib import MulticlassSVM, SoftSVM, UncertifiedError, datasets, features, kernels

DOT = kernels.Function(kernels.Linear())  # the linear kernel, but sent by the dual route


def awkward(kind, n):
    X, y = datasets.gaussians(n=n, d=6, seed=n)
    rng, half = np.random.default_rng(n), n // 2
    return {
        "plain": (X, y),
        "separable": (X + 2 * y[:, None], y),
        "mixed scales": (X * [1e-6, 1e-3, 1, 1e3, 1e6, 1e9], y),
        "all tiny": (X * 1e-6, y),
        "far away": (X + 1e6, y),
        "duplicates": (np.vstack([X, X[:half]]), np.append(y, y[:half])),
        "contradictions": (np.vstack([X, X[:half]]), np.append(y, -y[:half])),
        "collinear": (np.column_stack([X, X[:, 0] - X[:, 1], np.full(n, 7), np.zeros(n)]), y),
        "on a grid": (X[:, :2].round(), y),
        "wide": (rng.normal(size=(30, 1500)) * 10.0 ** rng.integers(-6, 4, 1500), y[:30]),
        "two points": (X[:2], np.array([-1, 1])),
        "one positive": (rng.normal(size=(1000, 3)), np.where(np.arange(1000) == 7, 1, -1)),
    }[kind]


KINDS = ["plain", "separable", "mixed scales", "all tiny", "far away", "duplicates"]
KINDS += ["contradictions", "collinear", "on a grid", "wide", "two points", "one positive"]
UNSCALED = {"mixed scales", "far away", "wide"}


def assert_optimal(svm, X, y, tolerance=1e-8, weight=1.0):
    C, alpha, z = svm.C_ * weight * np.ones(len(y)), svm.alpha_, y * svm.decision_function(X)
    assert np.all((alpha >= 0) & (alpha <= C))
    assert np.array_equal(svm.support_, np.flatnonzero(alpha))
    assert np.all(z[alpha < C] >= 1 - tolerance)
    assert np.all(z[alpha > 0] <= 1 + tolerance)
    assert svm.slack_ == approx(np.maximum(0, 1 - z), abs=tolerance)
    if svm.bias:
        assert abs(alpha @ y) <= 1e-12 * alpha.sum()
    if svm.kernel == "linear":
        w = (alpha * y) @ (X - X.mean(axis=0) * svm.bias)
        primal_norm, dual_norm = svm.coef_ @ svm.coef_, w @ w
    else:
        primal_norm = dual_norm = (
            svm.dual_coef_ @ svm.kernel_(svm.support_vectors_) @ svm.dual_coef_
        )
    primal = primal_norm / 2 + C @ np.maximum(0, 1 - z)
    assert alpha.sum() - dual_norm / 2 == approx(primal, rel=tolerance, abs=0)
    assert svm.objective_ == approx(primal, rel=tolerance, abs=0)
    assert 0 <= svm.duality_gap_ <= tolerance


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("C", [1e-6, 1, 1e3, 1e8])
@pytest.mark.parametrize(("n", "bias"), [(60, True), (60, False), (700, True)])
def test_linear(kind, C, n, bias):
    X, y = awkward(kind, n)
    if (kind, C) == ("mixed scales", 1e8):
        X = X[:, :5]  # with the last column too, the right result is the error tested below
    svm = SoftSVM(C=C, bias=bias).fit(X, y)
    assert_optimal(svm, X, y, 1e-6 if kind in UNSCALED else 1e-8)


@pytest.mark.parametrize("kind", ["plain", "far away", "contradictions", "on a grid", "two points"])
@pytest.mark.parametrize("gamma", [1e-8, 0.3, 1e6])
@pytest.mark.parametrize(("n", "C"), [(60, 1e-6), (60, 1e4), (450, 1)])
def test_rbf(kind, gamma, n, C):
    X, y = awkward(kind, n)
    assert_optimal(SoftSVM(C=C, kernel=kernels.RBF(gamma)).fit(X, y), X, y)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_class_weights(kernel):
    X, y = awkward("plain", 700)
    svm = SoftSVM(kernel=kernel, class_weight={1: 30, -1: 0.1}).fit(X, y)
    assert_optimal(svm, X, y, weight=np.where(y > 0, 30, 0.1))


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "two points"])
@pytest.mark.parametrize(
    ("n", "bias", "lam"), [(60, False, 1e-6), (60, True, 10), (400, True, 0.01)]
)
def test_joint(kind, n, bias, lam):
    X, y = awkward(kind, n)
    y, rows = np.where(np.arange(len(y)) % 5 == 0, 2, (y > 0)), np.arange(len(y))
    cost = np.array([[0, 1, 2], [0.5, 0, 1], [3, 1, 0]])
    svm = MulticlassSVM(lam=lam, cost=cost, bias=bias).fit(X, y)
    scores, alpha = svm.class_scores(X), svm.class_alpha_
    violation = cost.T[y] + scores - scores[rows, y][:, None]
    a = svm.alpha_[:, None] * np.eye(3)[y] - alpha
    assert alpha.min() >= 0 and svm.alpha_.max() <= svm.C_ * (1 + 1e-14)
    assert np.all((violation.max(axis=1, keepdims=True) - violation)[alpha > 0] < 1e-6)
    assert np.abs(a.sum(axis=0)).max() * bias <= 1e-12 * alpha.sum()
    primal = np.sum(svm.coef_**2) / 2 + svm.C_ * violation.max(axis=1).sum()
    dual = np.sum(alpha * cost.T[y]) - np.sum((a.T @ (X - X.mean(axis=0) * bias)) ** 2) / 2
    assert dual == approx(primal, rel=1e-6 if kind in UNSCALED else 1e-8, abs=0)


@pytest.mark.parametrize(
    ("svm", "scale"),
    [(SoftSVM(C=1e8), 1e13), (SoftSVM(kernel=kernels.Function(kernels.Polynomial(3))), 1e3)],
)
def test_what_double_precision_cannot_solve_is_refused(svm, scale):
    X, y = datasets.gaussians(n=200)
    with pytest.raises(UncertifiedError, match="Scale the features"):
        svm.fit(X * scale, y)


@pytest.mark.parametrize("seed", range(12))
def test_what_must_not_change_the_model(seed):
    rng = np.random.default_rng(seed)
    n, d, C = rng.choice([15, 80, 600]), rng.integers(2, 8), 10 ** rng.uniform(-2, 3)
    X, y = datasets.gaussians(n=n, d=d, seed=seed)
    kernel = ["linear", kernels.RBF(0.3)][seed % 2]
    svm = SoftSVM(C=C, kernel=kernel).fit(X, y)
    same = approx(svm.decision_function(X), abs=1e-8)

    def refit(points, labels):
        return SoftSVM(C=C, kernel=kernel).fit(points, labels)

    order, moved = rng.permutation(n), X @ ortho_group.rvs(d, random_state=seed) + 50
    assert refit(X[order], y[order]).alpha_ == approx(svm.alpha_[order], abs=1e-8 * C)
    assert refit(moved, y).decision_function(moved) == same
    assert -refit(X, np.where(y > 0, "a", "b")).decision_function(X) == same
    few = refit(svm.support_vectors_, y[svm.support_])
    assert few.dual_coef_ == approx(svm.dual_coef_, abs=1e-8 * C)
    if np.any((svm.alpha_ > 0) & (svm.alpha_ < C)):
        assert few.decision_function(X) == same


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("model", [SoftSVM, MulticlassSVM])
def test_the_primal_and_the_dual_route_agree(seed, model):
    X, y = datasets.gaussians(n=[20, 150, 600][seed % 3], d=4, seed=seed)
    y = y if model is SoftSVM else np.where(X[:, 1] > 0.5, 2, y)
    primal, dual = (model(lam=0.01, kernel=k, bias=seed > 2).fit(X, y) for k in ("linear", DOT))
    assert (primal.route_, dual.route_) == ("primal", "dual")
    assert primal.decision_function(X) == approx(dual.decision_function(X), abs=1e-8)
    assert np.array_equal(primal.support_, dual.support_)


@pytest.mark.parametrize("degree", [2, 3, 5])
def test_a_kernel_and_its_features_agree(degree):
    X, y = datasets.moons(n=120, seed=degree)
    lifted = features.polynomial(X, degree)
    implicit = (
        SoftSVM(kernel=kernels.Function(kernels.Polynomial(degree))).fit(X, y).decision_function(X)
    )
    assert SoftSVM().fit(lifted, y).decision_function(lifted) == approx(implicit, abs=1e-8)


def test_a_model_that_ignores_the_data_has_w_exactly_zero():
    svm = SoftSVM().fit([[-1], [1], [0.2], [-2], [2]], [0, 0, 1, 0, 0])
    assert (svm.coef_[0], svm.margin_, svm.intercept_) == (0, np.inf, approx(-1))
