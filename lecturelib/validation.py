"""Checks and conversions of arguments, shared by the kernels, the feature maps and the models."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse


def count(X: Any) -> int:
    """How many points X holds. A sparse matrix has no ``len``."""
    return X.shape[0] if sparse.issparse(X) else len(X)


def dense(X: Any) -> Any:
    """X as a NumPy array if it is a sparse matrix, and otherwise X itself."""
    return X.toarray() if sparse.issparse(X) else X


def canonical(X: Any) -> Any:
    """A sparse X in CSR format, with sorted entries that are each stored once. A dense X is kept.

    A sparse matrix may store one entry as several terms, which stand for their sum. Code that
    reads the stored values needs them added up, and SciPy does that in place, so it gets a copy.
    """
    if not sparse.issparse(X):
        return X
    X = sparse.csr_array(X)  # a new object, which may share its arrays with the caller's
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def positive(name: str, value: Any, or_zero: bool = False) -> float:
    """``value`` as a float, if it is a positive finite number."""
    number = float(value) if isinstance(value, Real) else np.nan
    if not (0 < number < np.inf or (or_zero and number == 0)):
        wanted = "zero or a positive number" if or_zero else "a positive number"
        raise ValueError(f"{name} must be {wanted}; got {value!r}.")
    return number


def whole(name: str, value: Any, least: int) -> int:
    """``value``, if it is a whole number of at least ``least``."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more; got {value!r}.")
    return int(value)
