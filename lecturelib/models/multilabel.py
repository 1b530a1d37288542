"""Reading several labels for each point: a matrix of 0s and 1s, with a column for each label."""

from typing import Any

import numpy as np
import pandas as pd

from ..validation import dense

_ADVICE = "sklearn.preprocessing.MultiLabelBinarizer makes one from each point's list of labels."


def is_matrix(y: Any) -> bool:
    """Whether y has more than one column."""
    try:
        shape = y.shape if hasattr(y, "shape") else np.asarray(y).shape
    except ValueError:
        raise ValueError(f"The rows of y differ in length. Give a 0/1 matrix: {_ADVICE}") from None
    return len(shape) == 2 and shape[1] > 1


def check_indicators(y: Any, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns' numbers, which stand for the labels, and whether each point has each label."""
    Y = np.asarray(dense(y))
    if len(Y) != n:
        raise ValueError(f"X has {n} rows but y has {len(Y)}. Give a row of y for each row of X.")
    if pd.isna(Y).any() or not np.isin(Y, (0, 1)).all():
        raise ValueError(f"A y with several columns must be a matrix of 0s and 1s: {_ADVICE}")
    if len(constant := np.flatnonzero(Y.min(axis=0) == Y.max(axis=0))):
        raise ValueError(
            f"Column {constant[0]} of y is {int(Y[0, constant[0]])} for every point, so there is "
            "nothing to separate. Drop that column, or include points of the other kind."
        )
    return np.arange(Y.shape[1]), Y == 1
