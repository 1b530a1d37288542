"""The mistakes that a classifier makes, and how they depend on its threshold."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from lecturelib.metrics import ConfusionMatrix
from lecturelib.plots import grids, layers, style

_DASHES = ("-", "--", "-.")
_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_RIGHT = style.tint(style.MUTED, 0.2)
# By whether the prediction is positive, and whether the actual class is.
_OUTCOMES = {
    (True, True): ("TP", style.tint(style.COLORS[2], 0.4)),
    (True, False): ("FP", style.tint(style.ACCENT, 0.35)),
    (False, True): ("FN", style.tint(style.COLORS[1], 0.4)),
    (False, False): ("TN", _RIGHT),
}


def confusion(
    m: ConfusionMatrix,
    positive: Any = None,
    *,
    darkest: int | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw a confusion matrix, with the mistakes shaded by their number and the diagonal grey.

    Parameters
    ----------
    m : metrics.ConfusionMatrix
    positive : label, optional
        Colour and name each cell as TP, FP, FN or TN for this class instead.
    darkest : int, optional
        The count that gets the full shade. Give it to put several panels on one scale.
    title : str, optional
    ax : matplotlib axes, optional

    Examples
    --------
    >>> confusion(ConfusionMatrix([[5, 2], [3, 3]], ["cat", "dog"]), positive="cat")
    """
    if positive is not None:
        m.outcomes(positive)  # refuses an unknown class
    ax = style.axes(ax, size=(5.6, 3.8 if len(m.labels) <= 5 else 4.8))
    confusion_axes(ax, m.labels, title)
    confusion_cells(ax, m, darkest, positive)


def confusion_axes(ax: Axes, labels: Sequence[Any], title: str | None) -> None:
    """The limits and labels of `confusion`."""
    k = len(labels)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(range(k), [style.literal(label) for label in labels])
    ax.set(xlim=(-0.5, k - 0.5), ylim=(k - 0.5, -0.5), aspect="equal")
    ax.tick_params(length=0, labelcolor=style.INK, labelsize=10 if k <= 20 else 200 / k)
    grids.slant_if_crowded(ax, labels, 3 if k <= 5 else 4)
    style.label(ax, title, ("actual", "predicted"))


def confusion_cells(
    ax: Axes, m: ConfusionMatrix, darkest: int | None = None, positive: Any = None
) -> None:
    """The shades and counts of `confusion`."""
    k = len(m.labels)
    darkest = darkest or m.counts[~np.eye(k, dtype=bool)].max(initial=1)
    squares, colors, size = [], [], 12 if k <= 5 else min(8.5, 110 / k)
    for (i, j), count in np.ndenumerate(m.counts):
        shade = 0 if i == j or positive is not None else min(count / darkest, 1) ** 0.7
        words, color = str(count), _RIGHT if i == j else style.tint(style.ACCENT, shade)
        if positive is not None:
            name, color = _OUTCOMES[m.labels[i] == positive, m.labels[j] == positive]
            words = f"{count}\n{name}"
        squares.append(_SQUARE + np.array([j, i]))
        colors.append(color)
        if count or k <= 5:  # in a large table the zeros would hide the mistakes
            ink = "white" if shade > 0.65 else style.INK
            ax.text(j, i, words, ha="center", va="center", color=ink, size=size)
    cells = PolyCollection(squares, facecolors=colors, edgecolors=style.RULE, linewidths=0.5)
    ax.add_collection(cells, autolim=False)


def score_strips(
    y: ArrayLike,
    scores: ArrayLike,
    thresholds: Mapping[str, float],
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw each point at its score, in a strip for its actual class, and a line at each threshold.

    Examples
    --------
    >>> score_strips([-1, -1, 1], [-2.0, 0.5, 1.0], {"default": 0})
    """
    y, scores = np.asarray(y), np.asarray(scores, dtype=float)
    if y.ndim != 1 or scores.shape != y.shape:
        raise ValueError(f"Got {scores.size} scores for {y.size} labels. Give one score a label.")
    classes, strip = np.unique(y, return_inverse=True)
    ax = style.axes(ax, size=(8, 3.3))
    height = strip + np.random.default_rng(0).uniform(-0.32, 0.32, len(y))
    layers.points(ax, np.column_stack([scores, height]), y)
    for (name, t), color, dash in zip(thresholds.items(), cycle(style.SERIES), cycle(_DASHES)):
        ax.axvline(t, color=color, linestyle=dash, linewidth=1.6, label=name, zorder=2)
    ax.set_yticks(range(len(classes)), [style.class_name(c, classes) for c in classes.tolist()])
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)
    ax.spines[["top", "right"]].set_visible(False)
    style.label(ax, title, ("score $f(x)$", "actual class"))
    style.legend(ax)


def tradeoffs(
    curve: pd.DataFrame,
    thresholds: Mapping[str, float] | None = None,
    *,
    title: str | None = None,
    ax: Sequence[Axes] | None = None,
) -> None:
    """Draw the precision-recall curve beside the ROC curve, and mark named thresholds on both.

    Parameters
    ----------
    curve : DataFrame
        From ``metrics.by_threshold``.
    thresholds : dict, optional
    title : str, optional
    ax : two matplotlib axes, optional

    Examples
    --------
    >>> from lecturelib import metrics
    >>> tradeoffs(metrics.by_threshold([1, -1, 1], [2, 1, -1], positive=1), {"default": 0})
    """
    left, right = style.panels(2, title, size=(4.2, 3.9)) if ax is None else ax
    share = curve.precision.iloc[-1]  # with every point predicted positive
    views = (
        (left, "precision-recall curve", "recall", "precision", [share, share]),
        (right, "ROC curve", "false_positive_rate", "recall", [0, 1]),
    )
    for panel, heading, across, up, chance in views:
        style.axes(panel).set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), aspect="equal")
        panel.plot(curve[across], curve[up], color=style.INK, linewidth=1.6)
        panel.plot([0, 1], chance, ":", color=style.MUTED, label="random scores")
        marks = zip((thresholds or {}).items(), cycle(style.SERIES), cycle("osDv"))
        for (name, t), color, marker in marks:
            row = curve[curve.threshold >= t].iloc[-1]
            panel.plot(row[across], row[up], marker, color=color, ms=9, mec="white", label=name)
        style.label(panel, heading, (across.replace("_", " "), up))
    style.legend(right)
