"""Losses: binary ones as functions of the agreement z = y f(x), and the multiclass hinge."""

import numpy as np
from numpy.typing import ArrayLike

__all__ = ["check_cost", "hinge", "logistic", "multiclass_hinge", "squared_hinge", "zero_one"]


def zero_one(z: ArrayLike) -> np.ndarray:
    """1 where z ≤ 0, else 0. A point on the decision boundary counts as an error.

    Examples
    --------
    >>> zero_one([-1, 0, 0.5, 2])
    array([1., 1., 0., 0.])
    """
    return np.heaviside(-np.asarray(z, dtype=float), 1.0)


def hinge(z: ArrayLike) -> np.ndarray:
    """max(0, 1 − z), which is the slack ξ.

    Examples
    --------
    >>> hinge([-1, 0, 0.5, 2])
    array([2. , 1. , 0.5, 0. ])
    """
    return np.maximum(0.0, 1 - np.asarray(z, dtype=float))


def squared_hinge(z: ArrayLike) -> np.ndarray:
    """max(0, 1 − z)².

    Examples
    --------
    >>> squared_hinge([-1, 0, 0.5, 2])
    array([4.  , 1.  , 0.25, 0.  ])
    """
    return hinge(z) ** 2


def logistic(z: ArrayLike) -> np.ndarray:
    """log₂(1 + exp(−z)). In base 2 it is 1 at z = 0, and so is at least the zero-one loss.

    Examples
    --------
    >>> logistic([-1, 0, 0.5, 2]).round(2)
    array([1.89, 1.  , 0.68, 0.18])
    """
    return np.logaddexp(0.0, -np.asarray(z, dtype=float)) / np.log(2)


def multiclass_hinge(scores: ArrayLike, y: ArrayLike, cost: ArrayLike | None = None) -> np.ndarray:
    """For each point, the maximum over classes y′ of Δ(y′, y) + score(y′) − score(y).

    Parameters
    ----------
    scores : array-like of shape (n, k)
        ⟨w, Ψ(xᵢ, y′)⟩ for each point and class, as from a model's ``class_scores``.
    y : array-like of shape (n,)
        The column of each point's actual class, from 0 to k − 1.
    cost : array-like of shape (k, k), optional
        Δ, as ``cost[predicted, actual]``. The default is zero-one.

    Examples
    --------
    >>> multiclass_hinge([[3, 1, 0], [3, 2.5, 0], [3, 1, 0]], [0, 0, 1])
    array([0. , 0.5, 3. ])
    """
    scores, y = np.asarray(scores, dtype=float), np.asarray(y)
    if scores.ndim != 2 or y.shape != scores.shape[:1]:
        raise ValueError(
            f"Expected scores of shape (n, k) and y of shape (n,), but got {scores.shape} and "
            f"{y.shape}. Give one row of scores and one class for each point."
        )
    n, k = scores.shape
    if y.dtype.kind not in "iu" or np.any((y < 0) | (y >= k)):
        raise ValueError(
            f"y must hold columns of scores: whole numbers from 0 to {k - 1}. "
            "np.searchsorted(model.classes_, y) turns labels into these."
        )
    difference = scores - scores[np.arange(n), y][:, None]
    return np.max(check_cost(cost, k)[:, y].T + difference, axis=1)


def check_cost(cost: ArrayLike | None, k: int) -> np.ndarray:
    """The cost matrix Δ for k classes, as a new array of floats; zero-one for None.

    Raises
    ------
    ValueError
        Unless ``cost[predicted, actual]`` is k × k, finite, non-negative and 0 on the diagonal.

    Examples
    --------
    >>> check_cost(None, 2)
    array([[0., 1.],
           [1., 0.]])
    """
    if cost is None:
        return 1 - np.eye(k)
    expected = (
        f"With {k} classes, cost must be a {k} × {k} table of numbers: a row for each predicted "
        "class and a column for each actual class"
    )
    try:
        delta = np.array(cost, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"{expected}. Got {cost!r}.") from None
    if delta.shape != (k, k):
        raise ValueError(f"{expected}. Got shape {delta.shape}.")
    for wrong, rule in [
        (~np.isfinite(delta), "Each cost must be finite: give the worst mistake a large number."),
        (delta < 0, "A cost cannot be negative: that would reward a mistake. Use 0 or more."),
        (np.diag(np.diag(delta) != 0), "A correct prediction has no cost: set the diagonal to 0."),
    ]:
        if wrong.any():
            i, j = np.argwhere(wrong)[0]
            raise ValueError(f"cost[{i}, {j}] is {delta[i, j]:g}. {rule}")
    return delta
