"""One copy of each support vector for all the binary classifiers of a many-class model.

With k classes, a point can be a support vector of k classifiers, which would store it k times.
"""

from typing import Any

import numpy as np
from sklearn.base import clone

from .base import KernelModel


class SharedSupport:
    """Call ``add`` with each fitted copy of ``estimator``, and then ``finish``."""

    def __init__(self, estimator: Any, X: Any) -> None:
        self.points: Any = None
        self.rows: dict[KernelModel, np.ndarray] = {}
        if isinstance(estimator, KernelModel):
            model = clone(estimator)
            points = model._check_training_points(X)  # names a bad row by its place in all of X
            self.points = None if model.kernel_ == "precomputed" else points

    def add(self, binary: Any, rows: np.ndarray) -> Any:
        """Drop the copies that ``binary`` holds. It was fitted on these ``rows`` of X."""
        if self.points is not None:
            self.rows[binary] = rows[binary.support_]
            binary._set_support_vectors(self.points, self.rows[binary])
        return binary

    def finish(self) -> None:
        """Keep only the support vectors, and no longer refer to X, which its owner may change."""
        if self.points is not None:
            used = np.unique(np.concatenate(list(self.rows.values())))
            shared = self.points[used]
            for binary, rows in self.rows.items():
                binary._set_support_vectors(shared, np.searchsorted(used, rows))
