"""Lagrange multipliers, and the lower bounds that they give."""

from collections.abc import Callable, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib.plots import layers, line_charts, plane, style


def lagrangian_bounds(
    lagrangian: Callable[[np.ndarray, float], np.ndarray],
    alphas: Sequence[float],
    *,
    title: str | None = None,
    ax: Sequence[Axes] | None = None,
) -> None:
    """Draw L(w, α) against w for a few α, and beside it the minimum of L against α.

    The problem has one unknown and the constraint w ≥ 1. Both w and α are drawn up to about 2.

    Examples
    --------
    >>> lagrangian_bounds(lambda w, alpha: w**2 / 2 - alpha * (w - 1), [0.5, 1])
    """
    left, right = style.panels(2, title) if ax is None else ax
    w, alpha_grid = np.linspace(-0.5, 2.3, 561), np.linspace(0, 2, 101)
    optimum = lagrangian(w[w >= 1 - 1e-9], 0).min()
    D = [lagrangian(w, alpha).min() for alpha in alpha_grid]
    line_charts.curves(w, {"": lagrangian(w, 0)}, xlabel="$w$", ylabel=r"$L(w, \alpha)$", ax=left)
    line_charts.curves(alpha_grid, {"": D}, xlabel=r"$\alpha$", ylabel=r"$D(\alpha)$", ax=right)
    left.lines[0].set_label("objective")
    left.axvspan(1, w[-1], color=style.tint(style.COLORS[2], 0.12), label="feasible", zorder=0)
    for alpha, color, marker in zip(alphas, cycle(style.SERIES[1:]), cycle("osD")):
        L = lagrangian(w, alpha)
        left.plot(w, L, color=color, linewidth=1.4)
        left.plot(w[L.argmin()], L.min(), marker, color=color, ms=7, label=f"α = {alpha:g}")
        right.plot(alpha, L.min(), marker, color=color, ms=7)
    for panel, heading in ((left, "the Lagrangian"), (right, "its minimum over w")):
        panel.axhline(optimum, color=style.MUTED, linestyle=":", label="optimum", zorder=1.5)
        panel.set_ylim(-0.2 * optimum, 2.6 * optimum)
        style.label(panel, heading, (panel.get_xlabel(), panel.get_ylabel()))
    left.set_xlim(w[0], w[-1])
    style.legend(right)


def kkt_conditions(
    z: ArrayLike,
    alpha: ArrayLike,
    y: ArrayLike,
    C: float,
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw each point's multiplier against its agreement, and the curve of the KKT conditions.

    Examples
    --------
    >>> kkt_conditions(z=[0.5, 1, 2], alpha=[1, 0.4, 0], y=[1, -1, 1], C=1)
    """
    pairs = np.column_stack([z, alpha])
    ends = min(pairs[:, 0].min(), 0) - 0.3, max(pairs[:, 0].max(), 2) + 0.3
    ax = style.axes(ax, size=(7.6, 3.8))
    step = [ends[0], 1, 1, ends[1]], [C, C, 0, 0]
    color = style.tint(style.ACCENT, 0.25)
    ax.plot(*step, color=color, linewidth=9, solid_capstyle="butt", label="KKT conditions hold")
    layers.points(ax, pairs, y)
    notes = [
        ((ends[0] + 1) / 2, 1.08 * C, "center", "z < 1: α = C"),
        (1 + 0.03 * np.ptp(ends), C / 2, "left", "z = 1: 0 ≤ α ≤ C"),
        ((1 + ends[1]) / 2, 0.08 * C, "center", "z > 1: α = 0"),
    ]
    for across, up, side, words in notes:
        ax.text(across, up, words, ha=side, color=style.INK, size=10)
    ax.set(xlim=ends, ylim=(-0.1 * C, 1.22 * C))
    ax.spines[["top", "right"]].set_visible(False)
    style.label(ax, title, ("agreement $z$", r"multiplier $\alpha$"))
    style.legend(ax)


def highlighted_rows(
    X: ArrayLike,
    y: ArrayLike,
    guess: object,
    rows: ArrayLike,
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw the boundaries of the model ``guess``. The given rows are bold, the others faint.

    Examples
    --------
    >>> line = layers.Line([0.5, 0.5], -1)
    >>> highlighted_rows([[0, 0], [2, 2], [4, 3]], [-1, 1, 1], line, rows=[0, 1])
    """
    X, y, ax = plane.prepare(X, y, title, None, None, ax)
    rows = np.asarray(rows)
    layers.decision_boundary(ax, guess, np.unique(y))
    for faint in layers.points(ax, X, y, alpha=0.22):
        faint.set_label("_faint")
    layers.points(ax, X[rows], y[rows], classes=y)
    style.legend(ax)
