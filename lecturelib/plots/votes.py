"""The three votes of all-pairs at one point: in the plane, and as a graph."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib.plots import layers, multiclass, style

_CORNERS = np.array([[0, 1], [-0.87, -0.5], [0.87, -0.5]])


def pairwise_votes(
    X: ArrayLike,
    y: ArrayLike,
    model: Any,
    x: ArrayLike,
    *,
    title: str | None = None,
    limits: style.Limits | None = None,
) -> None:
    """Draw who wins on each side of each pairwise boundary, and the votes at the point x.

    ``model`` is a fitted `AllPairs` of linear SVMs, for three classes. The winners are
    written near x, so ``limits`` that enlarge that place make them easier to read.

    Examples
    --------
    >>> from lecturelib import AllPairs, SoftSVM, datasets
    >>> X, y = datasets.pinwheel()
    >>> pairwise_votes(X, y, AllPairs(SoftSVM()).fit(X, y), [0, 0])
    """
    pairs = getattr(model, "pairs_", [])
    if len(pairs) != 3 or not all(hasattr(svm, "coef_") for svm in model.estimators_):
        raise ValueError(f"Got {model!r}. Give AllPairs of linear SVMs, fitted to three classes.")
    x = np.asarray(x, dtype=float)
    left, right = style.panels(2, title, size=(4.7, 4.3))
    left.plot(*x, "*", color=style.INK, markersize=11, label="new point", zorder=4)
    style.frame(left, X, limits)
    multiclass.ambiguous_regions(X, y, model, title="who wins on each side of a line", ax=left)
    wins = []
    for (negative, positive), svm in zip(pairs, model.estimators_, strict=True):
        w = svm.coef_
        f = w @ x + svm.intercept_
        wins.append((positive, negative) if f > 0 else (negative, positive))
        nearest = x - f * w / (w @ w)
        _name_side(left, nearest, -w, negative)
        _name_side(left, nearest, w, positive)
    _graph(right, model.classes_, wins)


def _name_side(ax: Axes, place: np.ndarray, normal: np.ndarray, winner: Any) -> None:
    """Write along a line through ``place``, on the side that ``normal`` points to."""
    offset = tuple(9 * normal / np.hypot(*normal))
    upright = np.degrees(np.arctan2(normal[1], normal[0])) % 180 - 90
    name = f"{style.literal(winner)} wins"
    text = ax.annotate(name, tuple(place), offset, textcoords="offset points")
    text.set(ha="center", va="center", rotation=upright, size=9.5, color=style.INK, zorder=5)


def _graph(ax: Axes, classes: np.ndarray, wins: list[tuple[Any, Any]]) -> None:
    """A node for each class, and an arrow for each (winner, loser)."""
    styles = style.class_styles(classes)
    places = dict(zip(styles, _CORNERS, strict=True))
    for label, (color, marker) in styles.items():
        across, up = places[label]
        ax.plot(across, up, marker=marker, color=color, markersize=20)
        name = style.class_name(label, classes)
        ax.text(across, up + 0.27 * np.sign(up), name, ha="center", va="center", color=style.INK)
    for winner, loser in wins:
        start, end = places[winner], places[loser]
        layers.arrow(ax, start, end, shrinkA=20, shrinkB=20, linewidth=1.8, mutation_scale=18)
        across, up = 0.9 * (start + end)
        words = f"{style.literal(winner)} wins\nagainst {style.literal(loser)}"
        ax.text(across, 0.8 * up, words, ha="center", va="center", color=style.INK)
    ax.set(xlim=(-1.5, 1.5), ylim=(-1.05, 1.5), aspect="equal")
    ax.set_axis_off()
    style.label(ax, "the votes at the new point")
