"""Convex hulls. Two classes are linearly separable exactly when their hulls do not intersect."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull, QhullError

from lecturelib.plots import layers, plane, style


def hulls(
    X: ArrayLike,
    y: ArrayLike,
    error: Any = None,
    *,
    title: str | None = None,
    names: Sequence[str] | None = None,
    limits: style.Limits | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw each class's convex hull and, if given, a point that lies in both.

    Parameters
    ----------
    error : NotSeparableError, optional
        Its point is starred, and joined to the training points that average to it.
    X, y, title, names, limits, ax
        As in `points`.

    Examples
    --------
    >>> hulls([[0, 0], [1, 0], [0, 1], [2, 2], [3, 1]], [-1, -1, -1, 1, 1])
    """
    X, y, ax = plane.prepare(X, y, title, names, limits, ax)
    layers.points(ax, X, y)
    hull_layer(ax, X, y, error)
    style.legend(ax)


def hull_layer(ax: Axes, X: np.ndarray, y: np.ndarray, error: Any = None) -> list[Artist]:
    """The hulls and their common point alone, in the manner of `layers`."""
    styles = style.class_styles(y)
    artists: list[Artist] = []
    for label, (color, _) in styles.items():
        outline = _outline(X[y == label])
        artists += ax.fill(*outline.T, facecolor=(color, 0.15), edgecolor=color, linewidth=1)
    if error is None or error.point is None:
        return artists
    for row in error.rows:
        spoke = np.array([X[row], error.point])
        artists += ax.plot(*spoke.T, ":", color=style.INK, linewidth=1.2, zorder=2)
    artists += layers.rings(ax, X[error.rows], "used in an average", n=len(X))
    artists += ax.plot(
        *error.point,
        "*",
        color=style.ACCENT,
        markerfacecolor="none",  # it often falls on a training point, which must stay in sight
        markeredgewidth=1.5,
        markersize=17,
        label="in both hulls",
        zorder=5,
    )
    return artists


def _outline(X: np.ndarray) -> np.ndarray:
    try:
        return X[ConvexHull(X).vertices]
    except QhullError:  # the points lie on one line, so the hull is a segment
        return X[np.lexsort(X.T)[[0, -1]]]
