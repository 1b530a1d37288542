"""A sparse matrix gives what its dense form gives, however it is stored, and is never changed."""

import pickle

import numpy as np
import pytest
from pytest import approx
from scipy import sparse

from lecturelib import SoftSVM, features
from lecturelib.kernels import RBF, GlobalAlignment, Linear, Polynomial

FAR = np.column_stack([1.7e9 + np.arange(6), np.zeros(6)])
LABELS = [0, 0, 0, 1, 1, 1]


def untidy(X, rng):
    """X with each entry stored as two terms, in any order, and with its zeros stored too."""
    n, d = X.shape
    columns = rng.permuted(np.tile(np.arange(2 * d), (n, 1)), axis=1)
    terms = np.take_along_axis(np.hstack([X // 2, X - X // 2]), columns, axis=1)
    return sparse.csr_array((terms.ravel(), columns.ravel() % d, 2 * d * np.arange(n + 1)), (n, d))


def stored(X):
    return pickle.dumps([vars(X).get(name) for name in ("data", "indices", "indptr", "coords")])


@pytest.mark.parametrize("empty_columns", [0, 10**6])
def test_rbf_far_from_the_origin(empty_columns):
    X = sparse.hstack([sparse.csr_array(FAR), sparse.csr_array((6, empty_columns))])
    model = SoftSVM(C=1, kernel=RBF(0.5)).fit(X, LABELS)
    assert model.predict(X).tolist() == LABELS
    assert model.objective_ == approx(2.3735, abs=5e-5)


def test_the_default_gamma_far_from_the_origin():
    model = SoftSVM(kernel="rbf").fit(sparse.csr_array(FAR[:, :1]), LABELS)
    assert model.kernel_.gamma == approx(12 / 35)


def test_repeated_entries_stand_for_their_sum():
    X = sparse.csr_array((np.ones(6), [0, 0, 0, 1, 1, 1], [0, 3, 6]))
    assert RBF(0.1)(X)[0, 1] == approx(0.165299, abs=1e-6)


@pytest.mark.parametrize("seed", range(24))
def test_every_kernel_and_feature_map_agrees_with_dense_input(seed):
    rng = np.random.default_rng(seed)
    offset = rng.choice([0, 1e3, 1e6, 1e9], size=6)
    X = (rng.integers(1, 9, (14, 6)) + offset) * (rng.random((14, 6)) < rng.random(6))
    X = X.astype([float, np.int64][seed % 2])
    form = [sparse.csr_array, sparse.csr_matrix, sparse.csc_array, sparse.coo_array][seed // 6]
    S = form(untidy(X, rng))
    before = stored(S)
    rbf = RBF(10.0 ** rng.integers(-4, 2))
    for kernel in rbf, Linear(), Polynomial(3, "scale"), RBF("scale") + rbf, GlobalAlignment():
        expected = approx(kernel.adapted(X)(X), rel=1e-12, abs=1e-13)
        for A, B in (S, S), (S, X), (X, S):
            assert kernel.adapted(S)(A, B) == expected
    for phi in features.quadratic, features.polynomial:
        assert phi(S) == approx(phi(X))
    assert stored(S) == before


@pytest.mark.parametrize("dtype", [float, int])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", GlobalAlignment(0.1)])
def test_a_model_leaves_the_matrix_as_it_was(kernel, dtype):
    rng = np.random.default_rng(0)
    X, y = rng.integers(4, size=(20, 3)).astype(dtype), np.arange(20) % 2
    S = untidy(X, rng)
    before = stored(S)
    expected = SoftSVM(kernel=kernel).fit(X, y).decision_function(X)
    assert SoftSVM(kernel=kernel).fit(S, y).decision_function(S) == approx(expected, abs=1e-6)
    assert stored(S) == before


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csr_matrix])
def test_one_sparse_row_is_one_point(form):
    X = form([[0, 2], [3, 0]])
    assert features.multi_vector(X[1], 1, 2).tolist() == [0, 0, 3, 0]
    assert Linear()(X[1], X).tolist() == [[0, 9]]


def test_a_wide_sparse_matrix_is_refused_before_it_is_made_dense():
    with pytest.raises(ValueError, match="too many to hold"):
        features.quadratic(sparse.csr_array((10**5, 10**6)))
