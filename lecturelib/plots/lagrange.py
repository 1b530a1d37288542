"""The Lagrange multipliers of a few points: in the plane, as a sum, and on the hinge loss."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib.plots import layers, plane, style

_WORDS: dict[str, Any] = {"textcoords": "offset points", "color": style.INK, "fontsize": 10}


def multipliers(
    X: ArrayLike,
    y: ArrayLike,
    svm: Any,
    *,
    title: str | None = None,
    limits: style.Limits | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw a linear SVM and its training points, numbered from 1, each with its multiplier α.

    Examples
    --------
    >>> from lecturelib import HardSVM, datasets
    >>> X, y = datasets.five_points()
    >>> multipliers(X, y, HardSVM().fit(X, y))
    """
    X, y, ax = plane.prepare(X, y, title, None, limits, ax)
    alpha = _multipliers_of(svm, X)
    plane.decision_boundary(X, y, svm, slack=bool(np.any(svm.slack_ > 1e-6)), ax=ax)
    box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0}
    for i, x in enumerate(X):
        words = f"point {i + 1}\nα = {_short(alpha[i])}"
        if y[i] == svm.classes_[1]:
            ax.annotate(words, x, (9, 9), ha="left", va="bottom", bbox=box, **_WORDS)
        else:
            ax.annotate(words, x, (-3, -17), ha="center", va="top", bbox=box, **_WORDS)


def weighted_sum(
    X: ArrayLike, y: ArrayLike, svm: Any, *, title: str | None = None, ax: Axes | None = None
) -> None:
    """Draw the terms of w = Σ αᵢ yᵢ xᵢ as arrows placed head to tail, the positive class first.

    Examples
    --------
    >>> from lecturelib import HardSVM, datasets
    >>> X, y = datasets.five_points()
    >>> weighted_sum(X, y, HardSVM().fit(X, y))
    """
    X, y = plane.check(X, y)
    positive = y == svm.classes_[1]
    a = _multipliers_of(svm, X) * np.where(positive, 1, -1)
    rows = sorted(svm.support_, key=lambda i: not positive[i])
    corners = np.cumsum([(0, 0), *(a[i] * X[i] for i in rows)], axis=0)
    colors = layers.colors_of(svm.classes_, y)
    ax = style.axes(ax)
    style.frame(ax, corners)
    arrows = [
        (tail, head, f"{_short(a[i])} × point {i + 1}", colors[int(positive[i])], positive[i])
        for i, tail, head in zip(rows, corners[:-1], corners[1:], strict=True)
    ]
    arrows.append((corners[0], corners[-1], "$w$", style.INK, False))
    for tail, head, words, color, below in arrows:
        layers.arrow(ax, tail, head, color=color, linewidth=2, mutation_scale=16, shrinkB=0)
        shift, across, up = ((5, -3), "left", "top") if below else ((-5, 3), "right", "bottom")
        ax.annotate(words, (tail + head) / 2, shift, ha=across, va=up, **_WORDS)
    layers.origin(ax)
    style.label(ax, title)
    style.legend(ax)


def multipliers_on_hinge(
    X: ArrayLike, y: ArrayLike, svm: Any, *, title: str | None = None, ax: Axes | None = None
) -> None:
    """Draw each training point on the graph of the hinge loss, with its number and multiplier α.

    Examples
    --------
    >>> from lecturelib import SoftSVM, datasets
    >>> X, y = datasets.five_points()
    >>> multipliers_on_hinge(X, y, SoftSVM(C=0.8).fit(X, y))
    """
    alpha, y = _multipliers_of(svm, np.asarray(X)), np.asarray(y)
    z = (np.where(y == svm.classes_[1], 1, -1) * svm.decision_function(X)).round(6)
    places = np.column_stack([z, np.maximum(0, 1 - z)])
    left, right = min(z.min(), 0.5) - 0.5, max(z.max(), 1) + 0.9
    ax = style.axes(ax, size=(8.6, 3.6))
    style.frame(ax, places, ((left, right), (-0.5, 1.1 - left)))
    ax.plot([left, 1, right], [1 - left, 0, 0], color=style.INK, lw=1.7, label="hinge loss")
    layers.points(ax, places, y)
    layers.rings(ax, places[svm.support_])
    for place in np.unique(places, axis=0):
        rows = np.flatnonzero(z == place[0])
        words = "\n".join(f"point {i + 1}: α = {_short(alpha[i])}" for i in rows)
        if place[0] == 1:
            ax.annotate(words, place, (0, -13), ha="center", va="top", **_WORDS)
        else:
            ax.annotate(words, place, (3, 9), ha="left", va="bottom", **_WORDS)
    style.label(ax, title, ("agreement $z$", "loss"))
    style.legend(ax)


def _multipliers_of(svm: Any, X: np.ndarray) -> np.ndarray:
    if len(svm.alpha_) != len(X):
        raise ValueError(
            f"The SVM has {len(svm.alpha_)} multipliers, but X has {len(X)} rows. "
            "Give the points that it was trained on."
        )
    return np.asarray(svm.alpha_)


def _short(value: float) -> str:
    return f"{round(value, 3):zg}".replace("-", "−")
