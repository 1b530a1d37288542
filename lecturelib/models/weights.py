"""Weights on the training points. A weight of 2 counts a point twice, and 0 leaves it out."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.sparsefuncs import mean_variance_axis

from ..kernels import Kernel
from ..validation import positive


def check_weights(sample_weight: Any, n: int) -> np.ndarray:
    """A finite weight of 0 or more for each of n points. None gives each the weight 1."""
    try:
        weights = np.array(1 if sample_weight is None else sample_weight, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must hold a number for each point ({error}).") from None
    if weights.shape not in [(), (n,)]:
        raise ValueError(
            f"X has {n} rows but sample_weight has shape {weights.shape}. Give one weight a row."
        )
    weights = np.full(n, weights)
    if len(bad := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        raise ValueError(
            f"sample_weight holds {weights[bad[0]]} in row {bad[0]}. Each weight must be a finite "
            "number, zero or positive."
        )
    if n and not weights.any():
        raise ValueError("Every sample_weight is zero. Give some points a positive weight.")
    return weights


def class_weights(class_weight: Any, classes: list, totals: np.ndarray) -> np.ndarray:
    """The factor for each class, given the total weight of its points."""
    if class_weight == "balanced":
        return totals.mean() / totals
    factors = {} if class_weight is None else class_weight
    if not isinstance(factors, dict) or not set(factors) <= set(classes):
        raise ValueError(
            f"class_weight must be 'balanced' or a dict whose keys are among the classes "
            f"{classes}; got {class_weight!r}."
        )
    return np.array([positive("A class weight", factors.get(label, 1)) for label in classes])


def adapted(kernel: Kernel, X: Any, weights: np.ndarray) -> Kernel:
    """``kernel.adapted(X)``, with the weighted variance of X in any ``gamma="scale"``."""
    if np.ptp(weights) == 0:
        return kernel.adapted(X)
    X, weights = X[weights > 0], weights[weights > 0]
    for name, value in kernel.get_params().items():
        if name.endswith("gamma") and isinstance(value, str) and value == "scale":
            means, variances = mean_variance_axis(sparse.csr_array(X), axis=0, weights=weights)
            variance = variances.mean() + means.var()
            kernel.set_params(**{name: float(1 / (X.shape[1] * (variance or 1)))})
    return kernel.adapted(X)
