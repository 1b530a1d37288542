"""Sparse and dense input give the same model, however the sparse matrix is stored."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse

from lecturelib import (
    SVR,
    AllPairs,
    ChainSVM,
    HardSVM,
    MulticlassSVM,
    OneClassSVM,
    OneVsAll,
    SoftSVM,
    kernels,
)

MODELS = {
    "hard": lambda kernel: HardSVM(kernel),
    "soft": lambda kernel: SoftSVM(kernel=kernel),
    "joint": lambda kernel: MulticlassSVM(kernel=kernel),
    "one-versus-all": lambda kernel: OneVsAll(SoftSVM(kernel=kernel)),
    "all-pairs": lambda kernel: AllPairs(SoftSVM(kernel=kernel)),
    "regression": lambda kernel: SVR(kernel=kernel),
    "one class": lambda kernel: OneClassSVM(0.3, kernel),
}
# Each kernel with the largest offset at which double precision can still certify its fit.
KERNELS = {
    "linear": ("linear", 1e3),
    "poly": ("poly", 1),
    "rbf": ("rbf", 10),
    "fixed rbf": (kernels.RBF(0.5), 1.7e9),
    "sum": (kernels.RBF(0.5) + 2 * kernels.Polynomial(2), 1),
    "function": (lambda A, B: kernels.RBF(0.5)(A, B), 1.7e9),
}


def points(rng, offset, n=24):
    """Separable classes, in eighths, so that the parts of a repeated entry add up exactly."""
    y = np.arange(n) % 3
    X = rng.integers(1, 16, (n, 6)) / 8 * (rng.random((n, 6)) < 0.5)
    X[:, 0] += 3 * y
    X *= 2.0 ** rng.integers(-1, 2, 6)
    X[:, 1] += offset
    return X, y


def untidy(X, rng, empty_columns):
    """X with each entry stored as two parts, its zeros stored too, and each row out of order."""
    n, d = X.shape
    part = rng.integers(-4, 5, X.shape)
    order = rng.permuted(np.tile(np.arange(2 * d), (n, 1)), axis=1)
    data = np.take_along_axis(np.hstack([X - part, part]), order, axis=1)
    entries = data.ravel(), (order % d).ravel(), 2 * d * np.arange(n + 1)
    return sparse.csr_array(entries, shape=(n, d + empty_columns))


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("kernel_name", KERNELS)
@pytest.mark.parametrize("model_name", MODELS)
def test_every_model_and_kernel(model_name, kernel_name, wide):
    rng = np.random.default_rng([*f"{model_name}{kernel_name}{wide}".encode()])
    make, (kernel, offset) = MODELS[model_name], KERNELS[kernel_name]
    X, y = points(rng, offset)
    y = y > 0 if model_name in ("hard", "soft") else y
    # A narrow matrix is made dense before it is solved. A wide one stays sparse throughout.
    S = untidy(X, rng, 400_000 * wide)
    before = [S.data.copy(), S.indices.copy(), S.indptr.copy()]
    if wide and kernel in ("poly", "rbf"):  # gamma="scale" counts the empty columns
        kernel = SoftSVM(kernel=kernel).fit(X, y > 0).kernel_
    expected = scores(make(kernel).fit(X, y), X)
    assert scores(make(kernel).fit(S, y), S) == approx(expected, rel=1e-8, abs=1e-7)
    assert all(map(np.array_equal, before, [S.data, S.indices, S.indptr]))


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
@pytest.mark.parametrize("n", [30, 900])
def test_a_time_stamp_among_many_empty_columns(form, n):
    rng = np.random.default_rng(n)
    X, y = points(rng, offset=1.7e9, n=n)
    expected = SoftSVM().fit(X - [0, 1.7e9, 0, 0, 0, 0], y == 1)
    svm = SoftSVM().fit(form(untidy(X, rng, 200_000)), y == 1)
    assert svm.coef_[:6] == approx(expected.coef_, abs=1e-8)


def test_chains():
    rng = np.random.default_rng(0)
    X, y = points(rng, offset=2)
    X, y = X.reshape(8, 3, 6), y.reshape(8, 3)
    model = ChainSVM().fit([untidy(x, rng, 0) for x in X], y)
    assert model.coef_ == approx(ChainSVM().fit(X, y).coef_, abs=1e-8)


@pytest.mark.parametrize("empty_columns", [1, 10**6])
def test_six_time_stamps(empty_columns):
    X = sparse.hstack([1.7e9 + np.arange(6.0)[:, None], sparse.csr_array((6, empty_columns))])
    svm = SoftSVM(C=1, kernel=kernels.RBF(0.5)).fit(X, [0, 0, 0, 1, 1, 1])
    assert svm.predict(X).tolist() == [0, 0, 0, 1, 1, 1]
    assert svm.objective_ == approx(2.3735, abs=5e-5)
