"""Data on which very many constraints are equal, or nearly active."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse
from sklearn.base import clone

from lecturelib import (
    SVR,
    HardSVM,
    MulticlassSVM,
    NotSeparableError,
    OneClassSVM,
    SoftSVM,
    kernels,
)
from lecturelib.qp import active_set, merging

RBF = kernels.RBF(0.5)


def categories(n):
    """One-hot rows of three categories, 12 of them distinct, and noisy labels."""
    rng = np.random.default_rng(0)
    X = np.hstack([np.eye(k)[rng.integers(k, size=n)] for k in (2, 2, 3)])
    return X, np.digitize(X @ rng.normal(size=7) + rng.normal(size=n), [-0.5, 0.5])


def test_a_rare_class_that_the_features_hardly_predict(monkeypatch):
    systems, factorise = [], active_set._newton_solver
    monkeypatch.setattr(active_set, "_newton_solver", lambda *a: systems.append(1) or factorise(*a))
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 2))
    y = rng.random(2000) < 0.1 * np.exp(0.3 * X[:, 0])
    svm = SoftSVM(kernel="rbf").fit(X, y)
    assert svm.duality_gap_ <= 1e-8
    assert svm.objective_ == approx(2 * y.sum(), rel=1e-5)  # f = −1 is nearly the best model
    assert len(svm.support_) < 1000
    assert len(systems) < 100


def test_repeated_rows_act_as_weights():
    X, y = categories(20_000)
    distinct, counts = np.unique(np.c_[X, y > 0], axis=0, return_counts=True)
    svm = SoftSVM(kernel=RBF).fit(X, y > 0)
    weighted = SoftSVM(kernel=RBF).fit(distinct[:, :-1], distinct[:, -1], counts)
    assert svm.objective_ == approx(weighted.objective_, rel=1e-12)
    assert svm.decision_function(X[:50]) == approx(weighted.decision_function(X[:50]), abs=1e-8)


@pytest.mark.parametrize("kernel", ["linear", RBF])
@pytest.mark.parametrize(
    "model", [SoftSVM(C=0.3), SVR(), MulticlassSVM(bias=True), OneClassSVM()], ids=str
)
def test_merging_changes_nothing(model, kernel, monkeypatch):
    X, y = categories(1300 if kernel == "linear" else 450)
    data = X, y > 0 if isinstance(model, SoftSVM) else y, np.arange(len(y)) % 4
    merged = clone(model).set_params(kernel=kernel).fit(*data)
    monkeypatch.setattr(merging, "merge", lambda problem: None)
    plain = clone(merged).fit(*data)
    assert merged.objective_ == approx(plain.objective_, rel=1e-8)
    assert merged.slack_ == approx(plain.slack_, abs=1e-5)
    assert merged.alpha_.sum() == approx(plain.alpha_.sum(), rel=1e-6)
    assert not merged.alpha_[::4].any()


def test_a_hard_margin_on_repeated_rows():
    X, _ = categories(3000)
    y = X[:, 0] > 0
    svm = HardSVM().fit(X, y)
    assert (svm.alpha_.sum(), svm.margin_) == approx((2, 0.5**0.5))  # Σ α = ‖w‖²
    y[-1] = ~y[-1]
    with pytest.raises(NotSeparableError) as caught:
        HardSVM().fit(X, y)
    rows, weights = caught.value.rows, caught.value.weights
    assert (weights * (2 * y[rows] - 1)) @ X[rows] == approx(0, abs=1e-12)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_only_equal_rows_are_equal(form):
    X = form([[1e9, 1e-9], [1e9, 0.0], [1e9, 1e-9], [1e9, -0.0], [0.0, 1e9]])
    assert merging.first_equal(X).tolist() == [0, 1, 0, 1, 4]
