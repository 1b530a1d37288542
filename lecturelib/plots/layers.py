"""The marks that pictures of the plane are made of.

Each function draws on axes whose limits are set (see `style.frame`), changes nothing else,
and returns the artists that it added.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from contourpy import contour_generator
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from lecturelib.plots import style

_BOUNDARY: dict[str, Any] = {"color": style.INK, "linewidth": 1.7, "linestyle": "solid"}
_MARGIN: dict[str, Any] = {"color": style.INK, "linewidth": 1.0, "linestyle": "dashed"}


@dataclass(frozen=True, eq=False)
class Line:
    """The function f(x) = ⟨w, x⟩ + b, to draw wherever a fitted model could be drawn.

    Examples
    --------
    >>> Line(w=[1, 2], b=-1)([[3, 0], [0, 0]])
    array([ 2., -1.])
    """

    w: ArrayLike
    b: float = 0.0

    def __call__(self, X: ArrayLike) -> np.ndarray:
        return np.asarray(X, dtype=float) @ np.asarray(self.w, dtype=float) + self.b


def points(
    ax: Axes, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None, alpha: float = 1.0
) -> list[Artist]:
    """The points, each in its class's colour and marker. ``classes`` may list absent ones too."""
    X, y = np.asarray(X), np.asarray(y)
    styles = style.class_styles(y if classes is None else np.union1d(classes, y))
    size = _marker_size(ax, len(X))
    artists: list[Artist] = []
    for label, (color, marker) in styles.items():
        artists += ax.plot(
            *X[y == label].T,
            linestyle="none",
            marker=marker,
            markersize=size * (1.15 if marker in "^v<>" else 1),
            color=color,
            markeredgecolor="white",
            markeredgewidth=size / 14,
            alpha=alpha,
            label=style.class_name(label, list(styles)),
            gid="class",
            zorder=3,
        )
    return artists


def rings(ax: Axes, X: ArrayLike, label: str = "support vector", n: int = 0) -> list[Artist]:
    """A ring about each row of X, sized to suit a picture of n points."""
    size = _marker_size(ax, n)
    return [
        *ax.plot(
            *np.reshape(X, (-1, 2)).T,
            linestyle="none",
            marker="o",
            markersize=2 * size,
            markerfacecolor="none",
            markeredgecolor=style.INK,
            markeredgewidth=size / 6.5,
            label=label,
            zorder=4,
        )
    ]


def origin(ax: Axes) -> list[Artist]:
    """A dot at the origin, through which a decision boundary with no offset must pass."""
    look: dict[str, Any] = {"markerfacecolor": "white", "markeredgewidth": 1.4, "zorder": 4}
    return [*ax.plot(0, 0, "o", color=style.INK, markersize=5.5, label="origin", **look)]


def arrow(ax: Axes, start: Any, end: Any, zorder: float = 3, **look: Any) -> list[Artist]:
    """An arrow between two points. ``look`` adds to matplotlib's ``arrowprops``."""
    look = {"arrowstyle": "-|>", "color": style.INK, "shrinkA": 0} | look
    return [ax.annotate("", tuple(end), tuple(start), arrowprops=look, zorder=zorder)]


def decision_boundary(
    ax: Axes,
    model: Any,
    classes: ArrayLike = (-1, 1),
    margins: bool = True,
    resolution: int = 200,
    colors: list[str] | None = None,
) -> list[Artist]:
    """The decision boundary f = 0, the margin boundaries f = ±1, and a tint on either side.

    ``model`` is a fitted binary model, a `Line` or any function f(X). A curved f is evaluated
    at ``resolution`` points across the axes. ``colors`` replaces the two classes' own.
    """
    classes = np.asarray(getattr(model, "classes_", classes))
    if len(classes) != 2:
        raise ValueError(
            f"This figure shows 2 classes, not {len(classes)}. Use regions for any other number."
        )
    linear = np.size(getattr(model, "coef_", ())) == 2 and not hasattr(model, "estimators_")
    straight = isinstance(model, Line) or linear
    # Contours are interpolated linearly, so the four corners give a linear f exactly.
    across, up, nodes = grid(ax, 2 if straight else resolution)
    f = _evaluate(model, nodes).reshape(across.shape)
    negative, positive = colors or colors_of(classes, classes)
    inside = 0.045 if margins else 0.13
    fills = [(negative, 0.13), (negative, inside), (positive, inside), (positive, 0.13)]
    contours = _contours(across, up, f)
    artists: list[Artist] = []
    for band, fill in zip(pairwise([-np.inf, -1, 0, 1, np.inf]), fills, strict=True):
        # Smoothed edges would let the page show through between two bands.
        artists += _fill(ax, contours.filled(*band), color=style.tint(*fill), antialiased=False)
    lines = [("decision boundary", [0], _BOUNDARY), ("margin boundaries", [-1, 1], _MARGIN)]
    for label, levels, look in lines[: 1 + margins]:
        for level in levels:
            artists += _trace(ax, contours.lines(level), gid=f"f = {level}", **look)
        artists += ax.plot([], [], label=label, **look)  # stands for them in the legend
    return artists


def slacks(ax: Axes, X: ArrayLike, y: ArrayLike, model: Any) -> list[Artist]:
    """A segment of length ξ/‖w‖ from each point with slack to its class's margin boundary."""
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    # Reading w off f itself serves a pipeline with a scaler as well as a bare model.
    nodes = np.vstack([X, grid(ax, 4)[2]])
    f = _evaluate(model, nodes)
    centred = nodes - nodes.mean(axis=0)
    w = np.linalg.lstsq(centred, f - f.mean())[0]
    if not np.allclose(centred @ w + f.mean(), f, atol=1e-6 * np.abs(f).max()):
        raise ValueError("Slack is a distance only when f is linear in x. Use slack=False.")
    if np.ptp(f) == 0:
        return []  # w = 0: there are no margin boundaries
    sign = np.where(y == classes_of(model, y)[-1], 1, -1)
    xi = 1 - sign * f[: len(X)]
    ends = X + np.outer(sign * xi, w / (w @ w))
    segments = list(np.stack([X, ends], axis=1)[xi > 1e-6])
    lines = LineCollection(segments, color=style.ACCENT, linewidth=1.4, label="slack", zorder=2)
    return [ax.add_collection(lines, autolim=False)]


def regions(
    ax: Axes,
    model: Any,
    resolution: int = 300,
    borders: bool = True,
    colors: list[str] | None = None,
) -> list[Artist]:
    """A tint for the class that a fitted model predicts at each place, and the borders.

    ``colors`` replaces the classes' own.
    """
    across, up, nodes = grid(ax, resolution)
    classes, nodes = np.asarray(model.classes_), as_fitted(model, nodes)
    scores = _class_scores(model, nodes)
    artists: list[Artist] = []
    lines: list[Any] = []
    for c, color in enumerate(colors or colors_of(classes, classes)):
        # A score minus the highest other score passes smoothly through 0, so borders are smooth.
        lead = (scores[c] - np.delete(scores, c, axis=0).max(axis=0)).reshape(across.shape)
        if lead.max() > 0:
            contours = _contours(across, up, lead)
            artists += _fill(ax, contours.filled(0, np.inf), color=style.tint(color, 0.15))
            lines += contours.lines(0)
    return artists + (_trace(ax, lines, color=style.INK, linewidth=1.3) if borders else [])


def _class_scores(model: Any, X: Any) -> np.ndarray:
    """A row of scores for each class, of which the highest is that of the predicted class."""
    if hasattr(model, "class_scores"):
        return np.asarray(model.class_scores(X), dtype=float).T
    classes, predicted = np.asarray(model.classes_), model.predict(X)
    if hasattr(model, "decision_function"):
        f = model.decision_function(X)
        scores = f.T if f.ndim == 2 else np.array([-f, f])
        # Some models give a score for each pair of classes, or do not predict the highest score.
        if len(scores) == len(classes) and np.all(classes[scores.argmax(axis=0)] == predicted):
            return scores
    return (predicted == classes[:, None]).astype(float)


def where_positive(
    ax: Axes, across: np.ndarray, up: np.ndarray, f: np.ndarray, **look: Any
) -> list[Artist]:
    """Fill the part of a `grid` in which f is above 0."""
    return _fill(ax, _contours(across, up, f).filled(0, np.inf), **look)


def where_zero(
    ax: Axes, across: np.ndarray, up: np.ndarray, f: np.ndarray, **look: Any
) -> list[Artist]:
    """Draw the curve through a `grid` on which f is 0."""
    return _trace(ax, _contours(across, up, f).lines(0), **look)


def _contours(across: np.ndarray, up: np.ndarray, f: np.ndarray) -> Any:
    # matplotlib's own contours give the same picture, but are too slow to set up for a live figure.
    return contour_generator(across, up, f, fill_type="OuterCode", line_type="Separate")


def _fill(ax: Axes, pieces: Any, **look: Any) -> list[Artist]:
    path = Path.make_compound_path(*map(Path, *pieces))
    return [ax.add_artist(PathPatch(path, **{"linewidth": 0, "zorder": 0} | look))]


def _trace(ax: Axes, pieces: Any, **look: Any) -> list[Artist]:
    return [ax.add_collection(LineCollection(pieces, **{"zorder": 2} | look), autolim=False)]


def grid(ax: Axes, resolution: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A mesh over the axes: its two coordinate arrays, and its nodes as the rows of one array."""
    across, up = np.meshgrid(
        np.linspace(*ax.get_xlim(), resolution),
        np.linspace(*ax.get_ylim(), max(2, resolution * 3 // 4)),
    )
    return across, up, np.column_stack([across.ravel(), up.ravel()])


def as_fitted(model: Any, X: Any) -> Any:
    """An array with the model's column names, if it has any. Any other X is left as it is."""
    names = getattr(model, "feature_names_in_", ())
    fits = isinstance(X, np.ndarray) and X.shape[1:] == (len(names),)
    return pd.DataFrame(X, columns=names) if fits else X


def classes_of(model: Any, y: np.ndarray) -> np.ndarray:
    """The model's classes. For a `Line` or a function they are y's, of which ±1 implies both."""
    labels = np.unique(y)
    signs = labels.dtype.kind in "if" and set(labels.tolist()) <= {-1, 1}
    return np.asarray(getattr(model, "classes_", (-1, 1) if signs else labels))


def colors_of(classes: np.ndarray, others: ArrayLike) -> list[str]:
    """The colour of each class, in a picture that also has these others."""
    every = np.union1d(classes, others)
    styles = style.class_styles(every)
    return [styles[label][0] for label in np.asarray(classes, every.dtype).tolist()]


def _evaluate(model: Any, X: np.ndarray) -> np.ndarray:
    f = getattr(model, "decision_function", model)
    if not callable(f):
        raise TypeError(
            f"Got a {type(model).__name__} to draw. Give a fitted binary model, "
            "a plots.Line(w, b) or a function f(X)."
        )
    return np.asarray(f(as_fitted(model, X)), dtype=float)


def _marker_size(ax: Axes, n: int) -> float:
    """Smaller for a crowd, and in a narrow panel."""
    place = ax.get_subplotspec()
    narrow = place is not None and place.get_geometry()[1] > 2
    return float(np.clip(7.5 * (60 / max(n, 1)) ** 0.2, 2.5, 7.5)) * (0.8 if narrow else 1)
