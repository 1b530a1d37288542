"""Data small enough that its SVM can be found on paper."""

import numpy as np

from lecturelib.datasets.base import Dataset


def five_points() -> Dataset:
    """Five points on a grid: two labelled −1, and then three labelled +1.

    The hard-margin SVM is w = (1, 1) and b = −3, with the Lagrange multipliers 1, 0, ½, ½ and 0.
    With C = 0.8 the soft-margin SVM is w = (0.8, 0.8) and b = −2.2, and the first point has slack.

    Examples
    --------
    >>> X, y = five_points()
    >>> X.tolist(), y.tolist()
    ([[1.0, 1.0], [0.0, 1.0], [3.0, 1.0], [1.0, 3.0], [4.0, 3.0]], [-1, -1, 1, 1, 1])
    """
    X = np.array([(1, 1), (0, 1), (3, 1), (1, 3), (4, 3)], dtype=float)
    y = np.array([-1, -1, 1, 1, 1])
    return Dataset(X, y, ["x₁", "x₂"], ["Made up: five points whose SVM can be found by hand."])
