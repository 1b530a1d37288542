"""Kernels between rows of numbers."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from ..validation import canonical, positive, whole
from .base import Kernel

# ‖a‖² − 2⟨a, b⟩ + ‖b‖² is the fast way to find ‖a − b‖², but large terms cancel and lose digits.
# It is used where γ‖a‖² + γ‖b‖² is at most this many times the result, or this many times 1.
_MAX_CANCELLATION = 100


class Linear(Kernel):
    """K(x, x′) = ⟨x, x′⟩.

    Examples
    --------
    >>> Linear()([[1, 2]], [[3, 4]])
    array([[11.]])
    """

    needs_vectors = True

    def gram(self, A: Any, B: Any) -> np.ndarray:
        return _dot(*_rows(A, B))


class _WithGamma(Kernel):
    needs_vectors = True
    gamma: float | str

    def adapted(self, X: Any) -> Kernel:
        """Turn ``gamma="scale"`` into 1 / (d · variance) and ``"auto"`` into 1 / d."""
        if self.gamma not in ("scale", "auto"):
            return self
        X = _matrix(X)
        variance = _variance(X)
        gamma = 1 / (X.shape[1] * (variance if self.gamma == "scale" and variance > 0 else 1))
        return type(self)(**self.get_params() | {"gamma": float(gamma)})


class Polynomial(_WithGamma):
    """K(x, x′) = (γ ⟨x, x′⟩ + coef0) ** degree.

    Examples
    --------
    >>> Polynomial(degree=2)([[1, 2]], [[3, 4]])
    array([[144.]])
    """

    def __init__(self, degree: int = 2, gamma: float | str = 1.0, coef0: float = 1.0) -> None:
        self.degree, self.gamma, self.coef0 = degree, gamma, coef0

    def gram(self, A: Any, B: Any) -> np.ndarray:
        degree = whole("degree", self.degree, least=1)
        base = positive("gamma", self.gamma) * _dot(*_rows(A, B))
        base += positive("coef0", self.coef0, or_zero=True)
        K = base.copy()
        with np.errstate(over="ignore"):
            for _ in range(degree - 1):  # many times faster than ** on a large array
                K *= base
        return K


class RBF(_WithGamma):
    """K(x, x′) = exp(−γ ‖x − x′‖²).

    In a model, ``gamma="scale"`` stands for 1 / (d · variance of X), as in scikit-learn.

    Examples
    --------
    >>> RBF(gamma=0.5)([[0, 0]], [[0, 0], [1, 1]]).round(4)
    array([[1.    , 0.3679]])
    """

    def __init__(self, gamma: float | str = 1.0) -> None:
        self.gamma = gamma

    def separates_distinct_points(self) -> bool:
        return True

    def gram(self, A: Any, B: Any) -> np.ndarray:
        K = _exponents(*_rows(A, B), positive("gamma", self.gamma))
        return np.exp(K, out=K)


def _variance(X: Any) -> float:
    """The variance of all the entries of X, including the zeros that a sparse X does not store."""
    if not sparse.issparse(X):
        return X.var()
    size = X.shape[0] * X.shape[1]
    mean = X.data.sum() / size
    return (np.sum((X.data - mean) ** 2) + (size - X.nnz) * mean**2) / size


def _exponents(A: Any, B: Any, gamma: float) -> np.ndarray:
    """−γ‖a − b‖² for each row a of A and each row b of B."""
    if sparse.issparse(A) or sparse.issparse(B):
        return _sparse_exponents(sparse.csr_array(A), sparse.csr_array(B), gamma)
    if A.size * len(B) > 1e5:
        # Two more columns let one matrix product add up all three terms.
        U, V = (np.empty((len(M), M.shape[1] + 2)) for M in (A, B))
        centre = A.mean(axis=0)
        u = gamma * row_norms(np.subtract(A, centre, out=U[:, :-2]), squared=True)
        v = gamma * row_norms(np.subtract(B, centre, out=V[:, :-2]), squared=True)
        if 2 * u.max() < _MAX_CANCELLATION:
            U[:, :-2] *= 2 * gamma
            U[:, -2], U[:, -1], V[:, -2], V[:, -1] = -u, 1, 1, -v
            return U @ V.T
    return -gamma * cdist(A, B, "sqeuclidean")


def _sparse_exponents(A: Any, B: Any, gamma: float) -> np.ndarray:
    u, v = gamma * row_norms(A, squared=True), gamma * row_norms(B, squared=True)
    cancels = u.max(initial=0) + v.max(initial=0) > _MAX_CANCELLATION
    if cancels:
        # A column that is large in many rows, such as a time stamp, is treated as dense.
        large = [M.indices[gamma * M.data**2 > _MAX_CANCELLATION / 2] for M in (A, B)]
        rows = np.bincount(np.concatenate(large), minlength=A.shape[1])
        if (full := rows > (len(u) + len(v)) / 4).any():
            dense_part = _exponents(A[:, full].toarray(), B[:, full].toarray(), gamma)
            return dense_part + _sparse_exponents(A[:, ~full], B[:, ~full], gamma)
    exponents = _dot(2 * gamma * A, B)
    exponents -= u[:, None]
    exponents -= v
    if cancels:
        # The pairs that have still lost digits are subtracted directly, a batch at a time.
        # Terms cancel only where a is near b, and there γ‖a‖² + γ‖b‖² is about 2u.
        least = 2 * u[:, None] / _MAX_CANCELLATION
        pairs = np.argwhere(exponents > np.where(least > 1, -least, np.inf))
        for start in range(0, len(pairs), 10_000):
            i, j = pairs[start : start + 10_000].T
            exponents[i, j] = -gamma * row_norms(A[i] - B[j], squared=True)
    return np.minimum(exponents, 0, out=exponents)


def _dot(A: Any, B: Any) -> np.ndarray:
    return np.asarray(safe_sparse_dot(A, B.T, dense_output=True))


def _matrix(X: Any) -> Any:
    """X as a dense or sparse matrix of floats, with a single point taken as one row."""
    if not sparse.issparse(X):
        return np.atleast_2d(np.asarray(X, dtype=float))
    return canonical(X.reshape(1, -1) if X.ndim == 1 else X).astype(float, copy=False)


def _rows(A: Any, B: Any) -> tuple[Any, Any]:
    A, B = _matrix(A), _matrix(B)
    if A.shape[1] != B.shape[1]:
        raise ValueError(
            f"A kernel compares points with the same features; got {A.shape[1]} and {B.shape[1]} "
            "columns. Each point must be a row."
        )
    return A, B
