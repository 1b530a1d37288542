"""The hard margin: found when it exists, disproved when it does not, and honest in between."""

import pickle
import warnings

import numpy as np
import pytest
from pytest import approx
from scipy.stats import ortho_group

from lecturelib import (
    AllPairs,
    HardSVM,
    NotSeparableError,
    TooCloseToTellError,
    UncertifiedWarning,
    datasets,
    kernels,
)


def separable(margin, n, d, on_margin):
    """Points in a cube, turned and moved, of which ``on_margin`` lie on the margin boundaries."""
    X, y = np.random.default_rng(n).uniform(-1, 1, (n, d)), np.resize([-1, 1], n)
    X[:, 0] = y * (np.abs(X[:, 0]) * (np.arange(n) >= on_margin) + margin)
    X[1, 1:] = X[0, 1:]
    return X @ ortho_group.rvs(d, random_state=0) + 0.3, y


SHAPES = [(8, 2, 2), (200, 3, 100), (1500, 10, 2), (1500, 10, 750)]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("margin", [1e-3, 1e-6, 1e-9])
def test_a_thin_margin_is_found(shape, margin):
    X, y = separable(margin, *shape)
    with warnings.catch_warnings():
        if margin < 1e-6:  # f itself then rounds at 1e-7
            warnings.simplefilter("ignore", UncertifiedWarning)
        svm = HardSVM().fit(X, y)
    assert svm.margin_ == approx(margin, rel=1e-4, abs=0)
    assert np.min(y * svm.decision_function(X)) == approx(1, abs=1e-4)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_margin_near_the_rounding_error_is_undecided(shape):
    with pytest.raises(TooCloseToTellError, match="cannot tell"):
        HardSVM().fit(*separable(1e-13, *shape))


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("margin", [0, -1e-9])
def test_hulls_that_touch_or_just_overlap(shape, margin):
    with pytest.raises(NotSeparableError):
        HardSVM().fit(*separable(margin, *shape))


def test_a_kernel_never_calls_a_thin_margin_none():
    with pytest.raises(TooCloseToTellError):
        HardSVM(lambda A, B: A @ B.T).fit(*separable(1e-9, 40, 2, 2))


def test_only_the_smallest_feature_separates():
    rng, y = np.random.default_rng(0), np.resize([-1, 1], 50)
    X = np.column_stack([1e-6 * y * rng.uniform(1, 2, 50), 1e3 * rng.normal(size=50)])
    assert HardSVM().fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("n", [60, 3000])
@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("kernel", [kernels.Linear(), kernels.Polynomial(2), lambda A, B: A @ B.T])
def test_the_evidence_is_a_proof(n, bias, kernel):
    X, y = datasets.gaussians(n=n, distance=1)
    with pytest.raises(NotSeparableError) as caught:
        HardSVM(kernel, bias).fit(X, y)
    error = pickle.loads(pickle.dumps(caught.value))
    points, signs, u = X[error.rows], y[error.rows], error.weights
    assert u.min() > 0
    assert ([u[signs > 0].sum(), u[signs < 0].sum()] if bias else [u.sum()]) == approx(
        [1] * (1 + bias)
    )
    assert (u * signs) @ kernel(points, points) @ (u * signs) == approx(0, abs=1e-12)
    if bias and isinstance(kernel, kernels.Linear):
        assert error.point == approx(u[signs < 0] @ points[signs < 0])


@pytest.mark.parametrize("gamma", [1e-3, 1, 1e4])
def test_no_kernel_separates_a_point_from_itself(gamma):
    X, y = datasets.gaussians(n=150, distance=1)
    with pytest.raises(NotSeparableError) as caught:
        HardSVM(kernels.RBF(gamma)).fit(np.vstack([X, X[5]]), np.append(y, -y[5]))
    assert caught.value.rows.tolist() == [5, 150]


def test_rbf_separates_distinct_points_so_a_failure_is_only_rounding():
    X, y = datasets.gaussians(n=150, distance=1)
    assert HardSVM(kernels.RBF(100)).fit(X, y).score(X, y) == 1
    for gamma in (1e-2, 1e-5, 1e-8, 1e-12, 1e-20):
        with pytest.raises(TooCloseToTellError):
            HardSVM(2 * kernels.RBF(gamma) + kernels.Linear()).fit(X, y)


def test_a_pairwise_classifier_names_rows_of_the_whole_table():
    with pytest.raises(NotSeparableError, match="c against b") as caught:
        AllPairs(HardSVM()).fit([[-9], [0], [1], [2]], list("abcb"))
    assert caught.value.rows.tolist() == [1, 2, 3]
