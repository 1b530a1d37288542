"""A whole-number ``sample_weight`` gives the model of the repeated rows."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse
from sklearn.base import clone
from sklearn.svm import SVC

from lecturelib import (
    SVR,
    AllPairs,
    ChainSVM,
    MulticlassSVM,
    NotSeparableError,
    OneClassSVM,
    OneVsAll,
    SoftSVM,
    datasets,
    kernels,
)

BINARY = [
    SoftSVM(C=0.3),
    SoftSVM(C_mean=20, kernel="poly", bias=False),
    SoftSVM(lam=0.01, kernel="rbf", class_weight="balanced"),
    SoftSVM(kernel=kernels.RBF("scale") + kernels.Linear()),
    SVR(kernel="rbf"),
    OneClassSVM(0.23),
]
MULTICLASS = [
    MulticlassSVM(),
    MulticlassSVM(kernel="rbf"),
    OneVsAll(SoftSVM()),
    AllPairs(SoftSVM()),
]


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


@pytest.mark.parametrize("n", [45, 600])
@pytest.mark.parametrize("model", BINARY + MULTICLASS, ids=repr)
def test_a_weight_repeats_a_row(model, n):
    X, y = datasets.gaussians(n, d=3)
    if model in MULTICLASS:
        y = np.where(X[:, 1] > 0.5, 2, y)
    weights = np.random.default_rng(n).integers(4, size=n)
    X[np.argmin(weights)] = 1e30  # a row of weight 0 may hold anything
    weighted = clone(model).fit(X, y, sample_weight=weights)
    X, y = np.repeat(X, weights, axis=0), np.repeat(y, weights)
    repeated = clone(model).fit(X, y)
    assert scores(weighted, X) == approx(scores(repeated, X), abs=1e-8)
    assert getattr(weighted, "objective_", 0) == approx(getattr(repeated, "objective_", 0))


def test_the_attributes_keep_the_callers_row_numbers():
    svm = SoftSVM(C=10).fit([[1], [0], [2]], [0, 0, 1], sample_weight=[0, 1, 1])
    assert svm.support_.tolist() == [1, 2]
    assert [*svm.alpha_, *svm.coef_, svm.intercept_] == approx([0, 0.5, 0.5, 1, -1])
    with pytest.raises(NotSeparableError) as caught:
        SoftSVM(C=np.inf).fit([[1], [0], [1], [2]], [1, 1, 0, 1], sample_weight=[0, 1, 1, 1])
    assert caught.value.rows.tolist() == [1, 2, 3]


@pytest.mark.parametrize("model", [SoftSVM(), *MULTICLASS], ids=repr)
def test_a_class_of_weight_zero_is_left_out(model):
    X, y = datasets.iris()
    kept = y != y[70]
    weighted, without = clone(model).fit(X, y, kept), clone(model).fit(X[kept], y[kept])
    assert weighted.classes_.tolist() == without.classes_.tolist()
    assert scores(weighted, X) == approx(scores(without, X), abs=1e-8)


def test_fractional_weights_agree_with_libsvm_on_sparse_and_precomputed_input():
    X, y = datasets.moons(80, noise=0.3)
    weights, rbf = 10 ** np.random.default_rng(0).uniform(-3, 2, 80), kernels.RBF(1)
    expected = SVC(gamma=1, tol=1e-10).fit(X, y, weights).decision_function(X)
    for kernel, data in ((rbf, sparse.csr_array(X)), ("precomputed", rbf(X))):
        svm = SoftSVM(kernel=kernel).fit(data, y, weights)
        assert svm.decision_function(data) == approx(expected, abs=1e-4)


def test_a_weight_repeats_a_sequence():
    X, y = datasets.moons(36, noise=0.3)
    X, y, weights = X.reshape(12, 3, 2), y.reshape(12, 3), np.arange(12) % 3
    weighted = ChainSVM().fit(X, y, weights)
    repeated = ChainSVM().fit(np.repeat(X, weights, axis=0), np.repeat(y, weights, axis=0))
    assert weighted.coef_ == approx(repeated.coef_, abs=1e-8)
    assert weighted.objective_ == approx(repeated.objective_)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 1], r"3 rows but sample_weight has shape \(2,\)"),
        ([1, -1, 1], "-1.0 in row 1"),
        ([1, 1, np.nan], "nan in row 2"),
        (["a", 1, 1], "a number for each point"),
        ([0, 0, 0], "Every sample_weight is zero"),
        ([1, 1, 0], "only one class"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises(ValueError, match=message):
        SoftSVM().fit([[0], [1], [2]], [0, 0, 1], weights)
