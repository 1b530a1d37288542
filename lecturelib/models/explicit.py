"""Write out φ(x) for a kernel that has few features, such as a polynomial on a few columns.

A kernel value adds up features of every size, so on unscaled data the small ones are lost in its
rounding error. Written out, each feature keeps its own digits, and the primal can rescale it.
"""

import math
from typing import Any

import numpy as np

from .. import features, kernels
from ..validation import dense, positive, whole

MAX_FEATURES, MAX_ENTRIES = 500, 50_000_000


def has_few_features(kernel: Any, X: Any) -> bool:
    """Whether ``feature_map`` knows this kernel, and its result for X would be small."""
    return _count(kernel, X.shape[1]) <= min(MAX_FEATURES, MAX_ENTRIES / X.shape[0])


def feature_map(kernel: Any, X: Any) -> np.ndarray:
    """φ(x) for each row. Saved models hold a w for these columns, so their order must not change.

    Examples
    --------
    >>> feature_map(kernels.Linear() + kernels.Linear() * kernels.Linear(), np.array([[2.0, 3.0]]))
    array([[2., 3., 4., 6., 6., 9.]])
    """
    with np.errstate(over="ignore", invalid="ignore"):  # the caller checks that they are finite
        match kernel:
            case kernels.Polynomial():
                gamma = positive("gamma", kernel.gamma)
                coef0 = positive("coef0", kernel.coef0, or_zero=True)
                return features.polynomial(X, kernel.degree, gamma, coef0)
            case kernels.Scaled():
                factor = positive("The multiple of a kernel", kernel.factor)
                return math.sqrt(factor) * feature_map(kernel.kernel, X)
            case kernels.Sum():
                return np.hstack([feature_map(kernel.left, X), feature_map(kernel.right, X)])
            case kernels.Product():
                left, right = feature_map(kernel.left, X), feature_map(kernel.right, X)
                return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)
    return dense(X)


def _count(kernel: Any, d: int) -> float:
    """The length of φ(x). It is taken as infinite for a subclass, which may have another φ."""
    match type(kernel):
        case kernels.Linear:
            return d
        case kernels.Polynomial:
            return min(features.count(d, whole("degree", kernel.degree, least=1)), MAX_ENTRIES)
        case kernels.Scaled:
            return _count(kernel.kernel, d)
        case kernels.Sum:
            return _count(kernel.left, d) + _count(kernel.right, d)
        case kernels.Product:
            return _count(kernel.left, d) * _count(kernel.right, d)
    return math.inf
