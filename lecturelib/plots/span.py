"""The representer theorem: w split along the span of the data, and f as a sum over the points."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib.plots import layers, plane, style


def span_split(
    X: ArrayLike,
    y: ArrayLike,
    w: ArrayLike,
    *,
    title: str | None = None,
    ax: Sequence[Axes] | None = None,
) -> None:
    """Draw the classifier w, and its projection on the span of points that lie on one line.

    Examples
    --------
    >>> span_split([[-2, -1], [2, 1]], [-1, 1], w=[0, 1])
    """
    X, w = np.asarray(X, dtype=float), np.asarray(w, dtype=float)
    if np.linalg.matrix_rank(X) != 1:
        raise ValueError("The points must lie on one line through the origin: that is their span.")
    along = np.linalg.svd(X)[2][0]
    inside = (w @ along) * along
    names = ("first feature", "second feature")
    panels = style.panels(2, title) if ax is None else ax
    for panel, vector, name in zip(panels, (w, inside), ("w", r"w_\parallel"), strict=True):
        heading = f"weights ${name}$: margin {1 / np.linalg.norm(vector):.2f}"
        style.frame(panel, np.vstack([X, 1.2 * w, -1.2 * w]))
        panel.axline(
            (0, 0), tuple(along), color=style.MUTED, ls=":", lw=1.2, label="span of the points"
        )
        plane.decision_boundary(X, y, layers.Line(vector), title=heading, names=names, ax=panel)
        _vector(panel, np.zeros(2), inside, r"$w_\parallel$", style.SERIES[2], away=inside - w)
    _vector(panels[0], inside, w, r"$w_\perp$", style.ACCENT, away=inside)
    _vector(panels[0], np.zeros(2), w, "$w$", style.INK, away=-inside)


def kernel_terms(
    x: ArrayLike, y: ArrayLike, model: Any, *, title: str | None = None, ax: Axes | None = None
) -> None:
    """Draw a kernel model of one feature: each term aᵢK(xᵢ, x), and f, which sums them.

    Examples
    --------
    >>> from lecturelib import HardSVM
    >>> kernel_terms([0, 1, 2], [1, -1, 1], HardSVM("rbf").fit([[0], [1], [2]], [1, -1, 1]))
    """
    x, y = np.ravel(x), np.asarray(y)
    grid = _around(x)
    terms = model.kernel_(grid, model.support_vectors_) * model.dual_coef_
    styles = style.class_styles(y)
    ax = style.axes(ax, size=(8.2, 4.0))
    ax.axhline(0, color=style.RULE, linewidth=0.8)
    for level in (-1, 1):
        ax.axhline(level, color=style.MUTED, linewidth=0.8, linestyle="dashed", label="$f = ±1$")
    for term, label in zip(terms.T, y[model.support_].tolist(), strict=True):
        color = styles[label][0]
        ax.fill_between(grid[:, 0], term, color=color, alpha=0.13, linewidth=0)
        sign = ">" if label == model.classes_[1] else "<"
        ax.plot(grid, term, color=color, linewidth=1, label=f"$a_i K(x_i, x)$, $a_i {sign} 0$")
    f = model.decision_function(layers.as_fitted(model, grid))
    ax.plot(grid, f, color=style.INK, linewidth=2, label="$f(x)$")
    on_axis = np.column_stack([x, np.zeros(len(x))])
    layers.points(ax, on_axis, y)
    layers.rings(ax, on_axis[model.support_])
    ax.margins(x=0)
    style.label(ax, title, ("$x$", "value"))
    style.legend(ax)


def function_values(
    x: ArrayLike,
    y: ArrayLike,
    functions: Mapping[str, Callable[[np.ndarray], np.ndarray]],
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw functions of one feature, with the training points at the first function's values.

    Examples
    --------
    >>> function_values([-1, 1], [-1, 1], {"x": lambda X: X[:, 0], "x³": lambda X: X[:, 0] ** 3})
    """
    x = np.ravel(x)
    grid = _around(x)
    ax = style.axes(ax, size=(8.2, 4.0))
    ax.axhline(0, color=style.RULE, linewidth=0.8)
    for (name, f), color, dash in zip(functions.items(), cycle(style.SERIES), cycle(["-", "-."])):
        ax.plot(grid, f(grid), dash, color=color, linewidth=1.8, label=name)
    first, *_ = functions.values()
    layers.points(ax, np.column_stack([x, first(x[:, None])]), np.asarray(y))
    ax.margins(x=0)
    style.label(ax, title, ("$x$", "value"))
    style.legend(ax)


def _around(x: np.ndarray) -> np.ndarray:
    """A column of evenly spaced values that extends a little past both ends of x."""
    return np.linspace(x.min() - 0.2 * np.ptp(x), x.max() + 0.2 * np.ptp(x), 400)[:, None]


def _vector(
    ax: Axes, start: np.ndarray, end: np.ndarray, name: str, color: str, away: np.ndarray
) -> None:
    """An arrow, with its name beside it on the side that ``away`` points to."""
    layers.arrow(ax, start, end, zorder=5, color=color, linewidth=2, shrinkB=0, mutation_scale=14)
    offset = 14 * away / (np.linalg.norm(away) or 1)
    place: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": "center"}
    ax.annotate(
        name, tuple(0.22 * start + 0.78 * end), tuple(offset), color=color, size=13, **place
    )
