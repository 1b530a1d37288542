"""Rows with equal features: copies of one case, or different cases that agree by chance."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

_MOST_VALUES = 2_000_000  # that are examined to estimate the chance of a repeat


def equal_rows(X: Any) -> np.ndarray:
    """A number for each row, from 0 up, that is the same for equal rows.

    Examples
    --------
    >>> equal_rows(np.array([[1, np.nan], [2, 3], [1, np.nan]])).tolist()
    [0, 1, 0]
    """
    if sparse.issparse(X):
        spans = zip(X.indptr[:-1], X.indptr[1:], strict=True)
        keys = np.array([hash((X.indices[a:b].tobytes(), X.data[a:b].tobytes())) for a, b in spans])
    else:
        keys = pd.util.hash_pandas_object(pd.DataFrame(X, copy=False), index=False).to_numpy()
    return pd.factorize(keys)[0]


def are_copies(X: Any, y: np.ndarray, ids: np.ndarray) -> bool:
    """Whether over twice as many rows repeat as chance explains, mostly with the same label.

    ``ids`` is from `equal_rows`. A few categories repeat by chance, and measurements do not.
    """
    _, first, sizes = np.unique(ids, return_index=True, return_counts=True)
    repeated = sizes[ids] > 1
    if not repeated.any():
        return False
    labels_differ = np.isin(ids, ids[y != y[first][ids]])
    if 2 * labels_differ.sum() > repeated.sum():
        return False
    step = 1 + X.size // _MOST_VALUES
    expected_equals = (len(y) - 1) * _probabilities(X[first[::step]])
    by_chance = np.average(1 - np.exp(-expected_equals), weights=sizes[::step])
    return bool(repeated.mean() > 2 * by_chance)


def _probabilities(X: Any) -> np.ndarray:
    """The probability of each row, if each column were drawn independently from its values."""
    cells, n = sparse.coo_array(X), X.shape[0]
    cells.eliminate_zeros()
    table = pd.DataFrame({"column": cells.col, "value": cells.data})
    share = table.groupby(["column", "value"], dropna=False).transform("size").to_numpy() / n
    zeros = 1 - np.bincount(cells.col) / n
    log_zero = np.log(np.where(zeros > 0, zeros, 1))
    # If the 0/1 columns are one-hot codes, the ones of a row settle its zeros.
    is_flag = np.bincount(cells.col, weights=cells.data != 1) == 0
    if np.ptp(np.bincount(cells.row[is_flag[cells.col]], minlength=n)) == 0:
        log_zero[is_flag] = 0
    changes = np.bincount(cells.row, weights=np.log(share) - log_zero[cells.col], minlength=n)
    return np.exp(log_zero.sum() + changes)
