"""Draw the plane for a question: a grid from which coordinates can be read, and lettered points."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lecturelib.questions.figure import Figure

Point = Sequence[Any]
Line = tuple[Point, Any]  # w and b

_AROUND = [(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1.3), (0, -1.3), (1.3, 0), (-1.3, 0)]


def lettered_points(
    points: Mapping[str, Point],
    labels: Mapping[str, Any],
    line: Line | None = None,
    *,
    margins: bool = True,
    ringed: Sequence[str] = (),
    title: str = "",
) -> Figure:
    """A figure of one panel that `draw_points` fills, with the coordinates in its alt text."""
    words = [
        f"{letter} at ({x[0]}, {x[1]}), {_class(labels.get(letter), labels)}"
        for letter, x in points.items()
    ]
    alt = f"Points on a grid: {'; '.join(words)}."
    if line:
        (w1, w2), b = line
        alt += f" A solid line marks f(x) = 0, for w = ({w1}, {w2}) and b = {b}."
        alt += " Dashed lines mark f(x) = 1 and f(x) = -1." * margins
    if ringed:
        alt += f" There are rings around {', '.join(ringed)}."

    def draw(ax: Any) -> None:
        draw_points(ax, points, labels, line, margins=margins, ringed=ringed, title=title)

    return Figure(alt, draw, points=points)


def draw_points(
    ax: Any,
    points: Mapping[str, Point],
    labels: Mapping[str, Any],
    line: Line | None = None,
    *,
    margins: bool = True,
    ringed: Sequence[str] = (),
    title: str = "",
) -> None:
    """Draw points with their letters on a grid of whole numbers.

    Parameters
    ----------
    ax : matplotlib axes
        If its limits are not yet set by `grid`, they are fitted to the points.
    points : dict
        The place of each point, by its letter.
    labels : dict
        The class of each point, by its letter. A point that has none is drawn as a cross.
    line : (w, b), optional
        A decision boundary, with its margin boundaries unless ``margins`` is false.
    ringed : letters
        The points to mark as support vectors.
    title : str, optional
        Takes the place of the key to the classes.
    """
    from lecturelib.plots import layers, style

    places = {letter: np.array(x, dtype=float) for letter, x in points.items()}
    X = np.array(list(places.values()))
    if ax.get_autoscale_on():
        grid(ax, X)
    f = layers.Line([float(value) for value in line[0]], float(line[1])) if line else None
    if f:
        layers.decision_boundary(ax, f, margins=margins)
    classes = layers.points(ax, [places[letter] for letter in labels], list(labels.values()))
    if unlabelled := [x for letter, x in places.items() if letter not in labels]:
        ax.plot(*np.transpose(unlabelled), "x", color=style.INK, markeredgewidth=1.8, zorder=3)
    if ringed:
        layers.rings(ax, [places[letter] for letter in ringed])
    levels = [-1, 0, 1] if margins else [0]
    for letter, x in places.items():
        _write_letter(ax, letter, x, X, f, levels, 1.25 if letter in ringed else 1)
    if title:
        ax.set_title(title, fontsize=10, color=style.INK, y=1)
    elif len(ax.figure.axes) == 1:
        key(ax, classes)


def grid(ax: Any, X: Any) -> None:
    """Set limits a unit beyond the points X, with equal scales and a line at each whole number."""
    from lecturelib.plots import style

    X = np.asarray(X, dtype=float)
    low, high = np.floor(X.min(axis=0)) - 1, np.ceil(X.max(axis=0)) + 1
    lacking = (high - low).max() - (high - low)
    low, high = low - lacking // 2, high + lacking - lacking // 2
    alone = len(ax.figure.axes) == 1
    step = int(np.ceil((high - low).max() / (12 if alone else 6)))
    # Two collections of lines are much quicker to draw than a tick for each.
    across, up = (np.arange(a, b + 1) for a, b in zip(low, high, strict=True))
    for lines, values, ends in ((ax.vlines, across, up), (ax.hlines, up, across)):
        colors = [style.MUTED if value == 0 else style.RULE for value in values]
        lines(values, ends[0], ends[-1], colors=colors, linewidth=0.6, zorder=1)
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set(xticks=across[across % step == 0], yticks=up[up % step == 0])
    if alone:
        style.label(ax, names=("x₁", "x₂"))


def key(ax: Any, artists: Sequence[Any]) -> None:
    """Name these artists in one row above a figure of one panel."""
    look = {"frameon": False, "fontsize": 9.5, "handletextpad": 0.3, "columnspacing": 1.0}
    place = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "borderaxespad": 0}
    ax.legend(handles=artists, ncols=len(artists), **look, **place)


def _class(label: Any, labels: Mapping[str, Any]) -> str:
    if label is None:
        return "no label"
    return f"label {label:+}" if set(labels.values()) <= {-1, 1} else f"class {label}"


def _write_letter(
    ax: Any, letter: str, x: np.ndarray, X: np.ndarray, f: Any, levels: list[int], reach: float
) -> None:
    """Put a letter on the side of its point that is farthest from the other points and lines."""
    from lecturelib.plots import style

    unit = np.ptp(ax.get_xlim()) / (ax.get_position().width * ax.figure.get_figwidth() * 72)
    places = x + 8 * reach * unit * np.array(_AROUND)
    others = X[np.any(x != X, axis=1)]
    room = np.full(len(places), 18 * unit)
    if len(others):
        room = np.minimum(room, np.linalg.norm(places[:, None] - others, axis=2).min(axis=1) / 2)
    if f and np.any(f.w):
        to_lines = np.abs(f(places)[:, None] - levels).min(axis=1) / np.linalg.norm(f.w)
        room = np.minimum(room, 1.5 * to_lines)
    look = {"ha": "center", "va": "center", "fontsize": 10.5, "fontweight": "bold", "zorder": 5}
    ax.text(*places[room.argmax()], letter, color=style.INK, **look)
