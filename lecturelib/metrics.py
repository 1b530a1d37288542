"""The confusion matrix, and the measures that are read from it.

Rows are the **predicted** class and columns the **actual** class. scikit-learn's matrix is the
transpose. A ratio with nothing to divide by is ``nan``, and tables show it as "undefined".
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lecturelib.losses import check_cost

__all__ = ["ConfusionMatrix", "Outcomes", "by_threshold", "confusion_matrix"]


class Outcomes(NamedTuple):
    """True and false positives, false and true negatives, for one class against the rest."""

    tp: int
    fp: int
    fn: int
    tn: int


class _Table(pd.DataFrame):
    """A DataFrame whose labels are shown as text: "<b>" is no tag and "$5 to $9" no formula."""

    def _repr_html_(self) -> str:
        return self.to_html(escape=True, border=0, classes="tex2jax_ignore mathjax_ignore")


class ConfusionMatrix:
    """How often each class was predicted for each actual class.

    Parameters
    ----------
    counts : array-like of shape (k, k)
        ``counts[predicted, actual]``.
    labels : array-like of shape (k,)
        The classes, in the order of the rows and columns.

    Examples
    --------
    >>> m = ConfusionMatrix([[5, 2, 0], [3, 3, 2], [0, 1, 11]], ["cat", "dog", "rabbit"])
    >>> m.outcomes("cat")
    Outcomes(tp=5, fp=2, fn=3, tn=17)
    >>> m.recall("cat")
    0.625
    """

    def __init__(self, counts: ArrayLike, labels: ArrayLike) -> None:
        self.labels: list[Any] = _column(labels, "labels").tolist()
        k = len(self.labels)
        if len(set(self.labels)) < k:
            raise ValueError(f"labels must name each class once, but got {self.labels}.")
        table = np.asarray(counts, dtype=float)
        if table.shape != (k, k):
            raise ValueError(f"{k} labels need {k} × {k} counts, but got shape {table.shape}.")
        if not np.all(np.isfinite(table) & (table >= 0) & (table == table.round())):
            raise ValueError("counts must be numbers of points: whole, and 0 or more.")
        self.counts = table.astype(int)

    def outcomes(self, label: Any) -> Outcomes:
        """TP, FP, FN and TN, with ``label`` as the positive class and all others as negative."""
        if label not in self.labels:
            raise ValueError(f"There is no class {label!r}. Choose one of {self.labels}.")
        i = self.labels.index(label)
        tp = int(self.counts[i, i])
        fp = int(self.counts[i, :].sum()) - tp
        fn = int(self.counts[:, i].sum()) - tp
        return Outcomes(tp, fp, fn, int(self.counts.sum()) - tp - fp - fn)

    def accuracy(self, label: Any = None) -> float:
        """The fraction of correct predictions; given a label, for that class against the rest."""
        if label is None:
            return _ratio(self.counts.trace(), self.counts.sum())
        tp, _, _, tn = self.outcomes(label)
        return _ratio(tp + tn, self.counts.sum())

    def precision(self, label: Any) -> float:
        """TP/(TP + FP): of the points predicted to be ``label``, the fraction that are."""
        tp, fp, _, _ = self.outcomes(label)
        return _ratio(tp, tp + fp)

    def recall(self, label: Any) -> float:
        """TP/(TP + FN): the fraction of the points of class ``label`` that are predicted to be it.

        It is also called the true positive rate, or sensitivity.
        """
        tp, _, fn, _ = self.outcomes(label)
        return _ratio(tp, tp + fn)

    def f1(self, label: Any) -> float:
        """2TP/(2TP + FP + FN), the harmonic mean of precision and recall."""
        tp, fp, fn, _ = self.outcomes(label)
        return _ratio(2 * tp, 2 * tp + fp + fn)

    def weighted_score(self, label: Any, alpha: float) -> float:
        """(α TP + (1 − α) TN)/N. Higher is better, but a perfect classifier scores less than 1."""
        if not 0 <= alpha <= 1:
            raise ValueError(f"alpha is the weight of a true positive, from 0 to 1. Got {alpha}.")
        tp, _, _, tn = self.outcomes(label)
        return _ratio(alpha * tp + (1 - alpha) * tn, self.counts.sum())

    def balanced_error(self, label: Any) -> float:
        """The mean of the false negative rate and the false positive rate. Lower is better."""
        tp, fp, fn, tn = self.outcomes(label)
        return (_ratio(fn, tp + fn) + _ratio(fp, fp + tn)) / 2

    def risk(self, cost: ArrayLike | None = None) -> float:
        """The empirical risk: the mean cost of the predictions that were counted.

        Δ is ``cost[predicted, actual]``, and zero-one by default. On test data this estimates the
        risk, which is the expected cost on a new point.
        """
        return _ratio(np.sum(check_cost(cost, len(self.labels)) * self.counts), self.counts.sum())

    def per_class(self) -> pd.DataFrame:
        """Precision, recall and F1 of each class, as text to read: 3 decimals, or "undefined"."""
        measures = {"precision": self.precision, "recall": self.recall, "F1": self.f1}
        table = pd.DataFrame(
            {name: [_text(f(label)) for label in self.labels] for name, f in measures.items()},
            index=pd.Index(self.labels, name="class"),
        )
        return _Table(table.assign(points=self.counts.sum(axis=0)))

    def to_frame(self) -> pd.DataFrame:
        """The counts as a table with both axes named."""
        rows, columns = (pd.Index(self.labels, name=name) for name in ("predicted", "actual"))
        return _Table(self.counts, index=rows, columns=columns)

    def __repr__(self) -> str:
        return self.to_frame().to_string()

    def _repr_html_(self) -> str:
        # A spanning heading puts "actual" over the columns, where it cannot be taken for a row.
        table = pd.concat({"actual": self.to_frame().rename_axis(columns=None)}, axis=1)
        return _Table(table)._repr_html_()


def confusion_matrix(
    y_true: ArrayLike, y_pred: ArrayLike, labels: ArrayLike | None = None
) -> ConfusionMatrix:
    """Count the predictions of each class (rows) for each actual class (columns).

    Parameters
    ----------
    y_true, y_pred : array-like of shape (n,)
        The actual and the predicted labels.
    labels : array-like, optional
        Every class, in the order wanted. The default is those that occur, sorted.

    Examples
    --------
    >>> confusion_matrix(["ill", "ill", "well"], ["ill", "well", "well"]).counts
    array([[1, 0],
           [1, 1]])
    """
    actual, predicted = _paired(y_true, y_pred, "y_pred")
    seen = {*actual, *predicted}
    try:
        order = sorted(seen) if labels is None else _column(labels, "labels").tolist()
    except TypeError:
        raise ValueError(
            f"The labels mix text and numbers: {sorted(seen, key=repr)}. "
            "Write them the same way in y_true and y_pred."
        ) from None
    if missing := seen - set(order):
        raise ValueError(f"labels leaves out {sorted(missing, key=repr)}. List every class.")
    place = {label: i for i, label in enumerate(order)}
    counts = np.zeros((len(order), len(order)), dtype=int)
    np.add.at(counts, ([place[y] for y in predicted], [place[y] for y in actual]), 1)
    return ConfusionMatrix(counts, order)


def by_threshold(y_true: ArrayLike, scores: ArrayLike, positive: Any) -> pd.DataFrame:
    """The points of the precision-recall and ROC curves: a row for each distinct score.

    Parameters
    ----------
    y_true : array-like of shape (n,)
        The actual labels.
    scores : array-like of shape (n,)
        Such as f(x). A point is predicted positive when its score is at least the threshold.
    positive : label
        The class that a high score stands for.

    Returns
    -------
    DataFrame
        ``threshold``, ``tp``, ``fp``, ``fn``, ``tn``, ``precision``, ``recall`` and
        ``false_positive_rate``. The threshold falls from ∞, where nothing is predicted positive,
        through each distinct score. The ROC curve is recall against the false positive rate.

    Examples
    --------
    >>> curve = by_threshold([1, -1, 1, -1], [2.0, 0.5, 0.5, -1.0], positive=1)
    >>> curve[["threshold", "precision", "recall", "false_positive_rate"]].round(2)
       threshold  precision  recall  false_positive_rate
    0        inf        NaN     0.0                  0.0
    1        2.0       1.00     0.5                  0.0
    2        0.5       0.67     1.0                  0.5
    3       -1.0       0.50     1.0                  1.0
    """
    actual, f = _paired(y_true, scores, "scores")
    f, is_positive = f.astype(float), actual == positive
    if not is_positive.any():
        raise ValueError(f"y_true has no {positive!r}. Choose from {pd.unique(actual).tolist()}.")
    if np.isinf(f).any():
        raise ValueError("scores has an infinite value. Use the values of decision_function.")
    threshold = np.append(np.inf, np.unique(f)[::-1])
    fn = np.searchsorted(np.sort(f[is_positive]), threshold)
    tn = np.searchsorted(np.sort(f[~is_positive]), threshold)
    tp, fp = fn[0] - fn, tn[0] - tn
    table = pd.DataFrame({"threshold": threshold, "tp": tp, "fp": fp, "fn": fn, "tn": tn})
    return table.assign(
        precision=table.tp / (tp + fp),
        recall=table.tp / (tp + fn),
        false_positive_rate=table.fp / (fp + tn),
    )


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan


def _text(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:.3f}"


def _column(values: ArrayLike, name: str) -> np.ndarray:
    """Python objects in a 1-D array, so that NumPy never turns the label 1 into "1"."""
    column = np.asarray(values, dtype=object)
    if column.ndim != 1 or column.size == 0:
        raise ValueError(f"{name} must be a flat list, not empty, but has shape {column.shape}.")
    if (missing := pd.isna(column)).any():
        raise ValueError(f"{name} has a missing value at position {missing.argmax()}. Drop it.")
    return np.array([v.item() if isinstance(v, np.generic) else v for v in column], dtype=object)


def _paired(y_true: ArrayLike, other: ArrayLike, name: str) -> tuple[np.ndarray, np.ndarray]:
    first, second = _column(y_true, "y_true"), _column(other, name)
    if len(first) != len(second):
        raise ValueError(
            f"y_true has {len(first)} entries but {name} has {len(second)}. "
            "They must describe the same points."
        )
    return first, second
