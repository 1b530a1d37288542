"""The terms of the soft-margin objective: slack, losses, and the objective as a function of w."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from lecturelib.plots import layers, plane, style
from lecturelib.plots.grids import colour_scale
from lecturelib.plots.layers import Line

_HEIGHT = LinearSegmentedColormap.from_list("height", ["white", "#7f95ad"])


def named_slacks(
    points: Mapping[str, ArrayLike],
    y: ArrayLike,
    line: Line,
    *,
    title: str | None = None,
    limits: style.Limits | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw a linear classifier and named points, each with its slack as a segment and a number.

    The labels y are ±1.

    Examples
    --------
    >>> named_slacks({"A": [0, 0.5], "B": [2, -2]}, [1, -1], Line([0, 1]))
    """
    X, y, ax = plane.prepare(np.array(list(points.values())), y, title, None, limits, ax)
    plane.decision_boundary(X, y, line, slack=True, ax=ax)
    for name, x, xi in zip(points, X, np.maximum(0, 1 - y * line(X)), strict=True):
        words = rf"{style.literal(name)}: $\xi$ = {round(xi, 2):g}"
        ax.annotate(words, x, (7, 5), textcoords="offset points", color=style.INK, fontsize=10)


def feasible_slack(
    z: ArrayLike, xi: ArrayLike, y: ArrayLike, *, title: str | None = None, ax: Axes | None = None
) -> None:
    """Shade the pairs (z, ξ) with ξ ≥ 1 − z and ξ ≥ 0, and draw each training point's pair.

    Examples
    --------
    >>> feasible_slack(z=[-0.5, 2], xi=[1.5, 0], y=[-1, 1])
    """
    pairs = np.column_stack([z, xi])
    left, right = min(pairs[:, 0].min(), 0) - 0.6, max(pairs[:, 0].max(), 2) + 0.4
    top = max(1 - left, pairs[:, 1].max() + 0.4)
    ax = style.axes(ax)
    style.frame(ax, pairs, ((left, right), (-0.7, top)))
    fill = style.tint(style.COLORS[2], 0.22)
    ax.fill_between([left, 1, right], [1 - left, 0, 0], top, color=fill, label="feasible")
    ax.axline((1, 0), slope=-1, color=style.MUTED, lw=1, ls="--", label=r"$\xi = 1 - z$")
    ax.axhline(0, color=style.MUTED, lw=1, ls=":", label=r"$\xi = 0$")
    ax.plot([left, 1, right], [1 - left, 0, 0], color=style.INK, lw=1.7, label="hinge loss")
    layers.points(ax, pairs, y)
    style.label(ax, title, ("agreement $z$", r"slack $\xi$"))
    style.legend(ax)


def objective_contours(
    function: Callable[[np.ndarray], float],
    limits: style.Limits,
    *,
    best: ArrayLike | None = None,
    path: ArrayLike | None = None,
    label: str = "objective",
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw a function of two weights as a contour map with a colour bar. Darker is higher.

    Parameters
    ----------
    function : function of w, an array of shape (2,)
    limits : ((left, right), (bottom, top))
    best : array of shape (2,), optional
        The minimum, to mark with a star.
    path : array of shape (steps, 2), optional
        The weights that an algorithm visits, in order.
    label : str
        The function's name, for the colour bar.
    title : str, optional
    ax : matplotlib axes, optional

    Examples
    --------
    >>> limits, path = ((-1, 1), (-1, 1)), [[1, 1], [0.5, 0.5]]
    >>> objective_contours(lambda w: w @ w, limits, best=[0, 0], path=path)
    """
    ax = style.axes(ax)
    style.frame(ax, [], limits)
    across, up, nodes = layers.grid(ax, 90)
    height = np.reshape([function(w) for w in nodes], across.shape)
    low, high = height.min(), height.max()
    if high > low:
        # Closer levels at low values show the shape of the function near its minimum.
        levels = low + (high - low) * np.linspace(0, 1, 15) ** 2
        norm = PowerNorm(0.6, low, high)
        filled = ax.contourf(across, up, height, levels, cmap=_HEIGHT, norm=norm)
        ax.contour(across, up, height, levels[1:-1], colors=style.MUTED, linewidths=0.4)
        beside = ax.inset_axes((1.04, 0, 0.05, 1))
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10])
        colour_scale(ax, filled, label, cax=beside, spacing="proportional", ticks=ticks)
    if path is not None:
        path = np.asarray(path, dtype=float)
        ax.plot(*path.T, "o-", color=style.ACCENT, linewidth=0.9, markersize=2.5, label="steps")
        ax.plot(*path[0], "s", color=style.ACCENT, markersize=6, label="start")
    if best is not None:
        ax.plot(*np.asarray(best), "*", color=style.INK, ms=12, mec="white", label="minimum")
    style.label(ax, title, ("$w_1$", "$w_2$"))
    style.legend(ax)


def gradient_weights(
    X: ArrayLike,
    y: ArrayLike,
    line: Line,
    shares: ArrayLike,
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw a linear classifier, and a disc about each point with area in proportion to αᵢ.

    ``shares`` holds each Lagrange multiplier divided by C. This is αᵢ/C = −ℓ′(zᵢ) for a loss ℓ.

    Examples
    --------
    >>> gradient_weights([[0, 0], [2, 2]], [-1, 1], Line([0.5, 0.5], -1), [1, 0.25])
    """
    X, y, ax = plane.prepare(X, y, title, None, None, ax)
    shares = np.asarray(shares, dtype=float)
    if shares.shape != y.shape or not np.all(shares >= 0):
        raise ValueError(f"Give one value of α/C, 0 or more, for each of the {len(y)} points.")
    ax.scatter(
        X[:, 0], X[:, 1], s=260 * shares, color=style.ACCENT, alpha=0.35, linewidths=0, zorder=2
    )
    ax.scatter([], [], s=260, color=style.ACCENT, alpha=0.35, linewidths=0, label="α = C")
    plane.decision_boundary(X, y, line, ax=ax)
