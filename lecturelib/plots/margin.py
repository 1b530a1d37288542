"""The geometry of the margin: candidate lines, distance to a line, and the plane of weights."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from lecturelib.plots import layers, plane, style
from lecturelib.plots.layers import Line


def candidate_lines(
    X: ArrayLike,
    y: ArrayLike,
    lines: Mapping[str, Line],
    new: ArrayLike | None = None,
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw several named lines over the same points, and star a new point that has no label.

    Examples
    --------
    >>> candidate_lines([[0, 0], [2, 2]], [-1, 1], {"A": Line([1, 0], -1), "B": Line([0, 1], -1)})
    """
    X, y, ax = plane.prepare(X, y, title, None, None, ax)
    layers.points(ax, X, y)
    for (name, line), color in zip(lines.items(), cycle(style.SERIES)):
        _rule(ax, line, color=color, linewidth=1.7)
        _name(ax, line, name, color)
    if new is not None:
        ax.plot(*np.asarray(new), "*", color=style.INK, markersize=13, label="new point")
    style.legend(ax)


def boundaries(
    X: ArrayLike,
    y: ArrayLike,
    models: Sequence[Any],
    *,
    title: str | None = None,
    names: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw the decision boundaries of many fitted binary models as thin lines over the points.

    Examples
    --------
    >>> from lecturelib import HardSVM, datasets
    >>> models = [HardSVM().fit(*datasets.blobs(6, seed=seed)) for seed in range(3)]
    >>> boundaries(*datasets.blobs(), models)
    """
    X, y, ax = plane.prepare(X, y, title, names, None, ax)
    across, up, nodes = layers.grid(ax, 60)
    look: dict[str, Any] = {"color": style.INK, "linewidth": 0.7, "alpha": 0.45}
    for model in models:
        f = model.decision_function(layers.as_fitted(model, nodes))
        layers.where_zero(ax, across, up, f.reshape(across.shape), **look)
    ax.plot([], [], label="decision boundary", **look)
    layers.points(ax, X, y)
    style.legend(ax)


def distance_to_line(
    x: ArrayLike, line: Line, *, title: str | None = None, ax: Axes | None = None
) -> None:
    """Draw a point x, its projection x′ on the line, and the normal w: x = x′ + r w/‖w‖.

    Examples
    --------
    >>> distance_to_line([3, 3], Line([0.6, 0.8], -2))
    """
    x, w = np.asarray(x, dtype=float), np.asarray(line.w, dtype=float)
    foot = x - line(x) * w / (w @ w)
    reach = max(float(np.linalg.norm(x - foot)), float(np.linalg.norm(w)))
    normal = w / np.linalg.norm(w) * reach
    along = np.array([normal[1], -normal[0]])
    tail = foot - 0.7 * along
    plus, minus = foot + 0.7 * along + 0.45 * normal, foot - 0.3 * along - 0.45 * normal

    ax = style.axes(ax)
    style.frame(ax, [x, tail, tail + w, plus, minus, foot + 0.8 * along])
    layers.decision_boundary(ax, line, margins=False)
    ax.plot(*np.transpose([foot, x]), color=style.ACCENT, linewidth=2)
    up = normal if line(x) >= 0 else -normal
    corner = foot + 0.08 * np.array([along, along + up, up])
    ax.plot(*corner.T, color=style.MUTED, linewidth=1)
    ax.plot(*np.transpose([foot, x]), "o", color=style.INK, markersize=6)
    layers.arrow(ax, tail, tail + w, linewidth=1.5, mutation_scale=16)
    for place, words, color in [
        (x + 0.11 * up, "$x$", style.INK),
        (foot - 0.11 * up, "$x'$", style.INK),
        ((x + foot) / 2 - 0.09 * along, "$r$", style.ACCENT),
        (tail + w / 2 - 0.11 * along, "$w$", style.INK),
        (plus, "$f > 0$", style.MUTED),
        (minus, "$f < 0$", style.MUTED),
    ]:
        ax.text(place[0], place[1], words, color=color, fontsize=14, ha="center", va="center")
    style.label(ax, title)


def weight_plane(
    X: ArrayLike, y: ArrayLike, w: ArrayLike, *, title: str | None = None, ax: Axes | None = None
) -> None:
    """Draw the constraints yᵢ⟨w, xᵢ⟩ ≥ 1 in the plane of w, and the circle through a given w.

    The labels y are ±1.

    Examples
    --------
    >>> weight_plane([[1, 0], [0, -1]], [1, -1], w=[1, 1])
    """
    signed, w = np.asarray(y)[:, None] * np.asarray(X), np.asarray(w, dtype=float)
    radius = float(np.linalg.norm(w))
    ax = style.axes(ax)
    style.frame(ax, radius * np.array([(-0.95, -0.95), (0.95, 0.95), 2.2 * w / radius]))
    across, up, nodes = layers.grid(ax, 400)
    least = (nodes @ signed.T).min(axis=1).reshape(across.shape)
    fill = style.tint(style.COLORS[2], 0.22)
    ax.contourf(across, up, least, [1, np.inf], colors=[fill], zorder=0)
    for row in signed:
        if np.isclose(row @ w, 1, atol=1e-4):
            _rule(ax, Line(row, -1), color=style.INK, linewidth=1.2, label="active constraint")
        else:
            _rule(
                ax, Line(row, -1), color=style.RULE, lw=0.8, zorder=1, label="inactive constraint"
            )
    ax.fill([], [], color=fill, label="feasible set")
    ax.add_patch(Circle((0, 0), radius, fill=False, color=style.ACCENT, linewidth=1.6, zorder=3))
    ax.plot([], [], color=style.ACCENT, linewidth=1.6, label="same norm as $w$")
    layers.arrow(ax, (0, 0), w, linewidth=1.5, mutation_scale=16)
    layers.origin(ax)
    ax.plot(*w, "o", color=style.INK, markersize=6, label="the solution $w$", zorder=4)
    style.label(ax, title, ("$w_1$", "$w_2$"))
    style.legend(ax)


def _rule(ax: Axes, line: Line, **look: Any) -> None:
    w = np.asarray(line.w, dtype=float)
    nearest = -line.b * w / (w @ w)
    ax.axline(tuple(nearest), (nearest[0] - w[1], nearest[1] + w[0]), **look)


def _name(ax: Axes, line: Line, name: str, color: str) -> None:
    """Write the name on the line, near where it leaves the axes on the lower side."""
    across, up, _ = layers.grid(ax, 300)
    nodes = np.column_stack([part[15:-15, 15:-15].ravel() for part in (across, up)])
    f = np.abs(line(nodes))
    on_line = nodes[f <= f.min() + 0.002 * np.ptp(f)]
    box = {"boxstyle": "round", "facecolor": "white", "edgecolor": color}
    x1, x2 = on_line[0]
    ax.text(x1, x2, name, color=color, fontweight="bold", ha="center", va="center", bbox=box)
