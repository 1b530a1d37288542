"""Feature maps: φ(x) for a nonlinear decision boundary, and Ψ(x, y) for many classes."""

import math
from collections import Counter
from itertools import combinations_with_replacement
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .validation import dense, whole

__all__ = ["count", "multi_vector", "polynomial", "quadratic"]

_MAX_ENTRIES = 500_000_000  # 4 GB of doubles


def quadratic(X: ArrayLike) -> np.ndarray:
    """The map φ(x) = (x₁², x₂², √2 x₁x₂, x₁, x₂), with ⟨φ(x), φ(x′)⟩ = ⟨x, x′⟩ + ⟨x, x′⟩².

    Parameters
    ----------
    X : array-like of shape (n, d) or (d,)
        Points in rows, or one point. For any d the squares come first, then the products of
        pairs, then x itself.

    Examples
    --------
    >>> quadratic([2, 3]).round(2).tolist()
    [4.0, 9.0, 8.49, 2.0, 3.0]
    """
    X = _expandable(X, 2, "Linear() + Linear() * Linear()")
    i, j = np.triu_indices(X.shape[-1], k=1)
    return np.concatenate([X**2, math.sqrt(2) * X[..., i] * X[..., j], X], axis=-1)


def polynomial(X: ArrayLike, degree: int = 2, gamma: float = 1, coef0: float = 1) -> np.ndarray:
    """All monomials up to a degree, scaled so that ⟨φ(x), φ(x′)⟩ = (γ⟨x, x′⟩ + coef0)^degree.

    Parameters
    ----------
    X : array-like of shape (n, d) or (d,)
        Points in rows, or one point.
    degree, gamma, coef0
        As in `kernels.Polynomial`.

    Returns
    -------
    ndarray
        ``count(d, degree)`` features for each point, by rising degree: 1, x₁, x₂, x₁², x₁x₂, …

    Examples
    --------
    >>> round(float(polynomial([1, 2], degree=3) @ polynomial([3, 1], degree=3)))  # (5 + 1)³
    216
    """
    X = _expandable(X, degree, f"kernels.Polynomial(degree={degree})")
    if not (0 < gamma < math.inf and 0 <= coef0 < math.inf):
        raise ValueError(
            f"Got gamma={gamma} and coef0={coef0}. The map exists for a finite gamma above 0 and "
            "a finite coef0 of 0 or more."
        )
    # With z = (√coef0, √γ x) the kernel is ⟨z, z′⟩^degree, which the multinomial theorem expands.
    Z = np.insert(math.sqrt(gamma) * X, 0, math.sqrt(coef0), axis=-1)
    phi = np.empty((*X.shape[:-1], count(X.shape[-1], degree)))
    for column, factors in enumerate(combinations_with_replacement(range(Z.shape[-1]), degree)):
        repeats = math.prod(math.factorial(power) for power in Counter(factors).values())
        phi[..., column] = math.sqrt(math.factorial(degree) // repeats) * Z[..., factors].prod(-1)
    return phi


def count(d: int, degree: int) -> int:
    """The number of monomials in d variables up to a degree, the constant included.

    Examples
    --------
    >>> count(2, degree=2), count(64, degree=5)
    (6, 11238513)
    """
    d, degree = whole("d", d, least=1), whole("degree", degree, least=1)
    return math.comb(d + degree, degree)


def multi_vector(x: ArrayLike, y: Any, classes: int | ArrayLike) -> np.ndarray:
    """The multi-vector encoding Ψ(x, y): one block for each class, x in y's and 0 in the others.

    Parameters
    ----------
    x : array-like of shape (d,)
        One point.
    y : label
        One of the classes.
    classes : int or array-like
        The labels in order, or their number k if they are 0, …, k − 1.

    Examples
    --------
    >>> multi_vector([5, 7], "dog", ["cat", "dog", "rabbit"])
    array([0., 0., 5., 7., 0., 0.])
    """
    labels = list(range(classes)) if isinstance(classes, Integral) else np.asarray(classes).tolist()
    if y not in labels:
        raise ValueError(f"y must be one of the classes {labels}, but got {y!r}.")
    point = _points(x)
    if sparse.issparse(point) and point.shape[:-1] in [(), (1,)]:  # one row, in either shape
        point = dense(point).ravel()
    if point.ndim != 1:
        raise ValueError(f"Ψ takes one point, but got shape {point.shape}. Call it on each row.")
    blocks = np.zeros((len(labels), len(point)))
    blocks[labels.index(y)] = point
    return blocks.ravel()


def _expandable(X: ArrayLike, degree: int, kernel: str) -> np.ndarray:
    """The points as a dense array, if their features up to this degree will fit in memory."""
    points = _points(X)
    width = count(points.shape[-1], degree)
    if width * math.prod(points.shape[:-1]) > _MAX_ENTRIES:
        raise ValueError(
            f"Degree {degree} gives {width:,} features for each point, too many to hold. "
            f"The kernel {kernel} gives the same model without writing them out."
        )
    return dense(points).astype(float, copy=False)


def _points(X: Any) -> Any:
    X = X if sparse.issparse(X) else np.asarray(X, dtype=float)
    if X.ndim not in (1, 2):
        raise ValueError(f"Expected one point, or a table with one in each row, not {X.shape}.")
    return X
