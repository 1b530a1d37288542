"""The ways in which a solve can end without a certified answer."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from sklearn.exceptions import ConvergenceWarning


class NotSeparableError(ValueError):
    """No hyperplane separates the classes, so the hard margin has no solution.

    Attributes
    ----------
    rows : ndarray
        The training rows that prove it.
    weights : ndarray
        Their weights uᵢ > 0, with Σ uᵢ yᵢ φ(xᵢ) = 0. With a bias each class's weights sum to 1, so
        one point lies in the convex hulls of both classes. Without one, all together sum to 1.
    point : ndarray or None
        That point (the origin, without a bias). None unless the kernel is linear.
    """

    rows: np.ndarray
    weights: np.ndarray
    point: np.ndarray | None = None


class TooCloseToTellError(ValueError):
    """The classes come so close that double precision cannot tell whether they touch."""


class UncertifiedError(ValueError):
    """The duality gap is above 1e-4. The model may be far from the optimum, and is not returned."""


class UncertifiedWarning(ConvergenceWarning):
    """The duality gap is at most 1e-4, but too large to prove that the model is the optimum."""


def is_numerical_failure(error: Exception) -> bool:
    """Whether rounding or a singular matrix stopped cvxopt, and not a mistake in the call."""
    signs = "Rank(A)", "domain error", "nonnegative input"  # the last two are from a square root
    return isinstance(error, ArithmeticError) or any(sign in str(error) for sign in signs)


@contextmanager
def renumbering(rows: np.ndarray) -> Iterator[None]:
    """While only these rows are being solved, make an error name them as the whole problem does."""
    try:
        yield
    except NotSeparableError as error:
        error.rows = rows[error.rows]
        raise
