"""Feature maps: points with a third feature, and basis functions drawn in colour."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from lecturelib.plots import layers, plane, style
from lecturelib.plots.grids import SIGNED, colour_scale
from lecturelib.validation import dense

Function = Callable[[np.ndarray], np.ndarray]


def lift(
    X: ArrayLike,
    y: ArrayLike,
    height: Function,
    model: Any,
    *,
    name: str = "new feature",
    title: str | None = None,
    ax: Sequence[Any] | None = None,
) -> None:
    """Draw the points (x₁, x₂, height) with a model's plane, and its boundary in (x₁, x₂).

    Parameters
    ----------
    X : array of shape (n, 2)
    y : array of shape (n,)
    height : function
        Gives the third feature of each row of X.
    model : linear binary model, fitted to the three features
    name : str
        What to call the third axis.
    title : str, optional
    ax : two matplotlib axes, optional
        The first with ``projection="3d"``.

    Examples
    --------
    >>> from lecturelib import SoftSVM, datasets
    >>> X, y = datasets.xor()
    >>> product = lambda X: X.prod(axis=1)
    >>> lift(X, y, product, SoftSVM().fit(np.column_stack([X, product(X)]), y))
    """
    w, b = model.coef_, model.intercept_
    if len(w) != 3 or w[2] == 0:
        raise ValueError(
            f"Got w = {w}. Fit the model to three features: x₁, x₂ and a height whose "
            "weight is not zero."
        )
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if ax is None:
        figure = style.figure((9.4, 5.0), title)
        figure.set_layout_engine("constrained")
        cells = figure.add_gridspec(1, 2, width_ratios=(1.35, 1))
        ax = [figure.add_subplot(cells[0], projection="3d"), figure.add_subplot(cells[1])]
    space, flat = ax
    reach = np.array([X.min(axis=0), X.max(axis=0)]).T + 0.08 * np.outer(np.ptp(X, 0), (-1, 1))

    def f(X: np.ndarray) -> np.ndarray:
        return model.decision_function(layers.as_fitted(model, np.column_stack([X, height(X)])))

    limits: Any = reach
    plane.decision_boundary(X, y, f, title="in the input space", limits=limits, ax=flat)
    if hasattr(model, "support_vectors_"):
        layers.rings(flat, dense(model.support_vectors_)[:, :2], n=len(X))
        style.legend(flat)
    across, up, nodes = layers.grid(flat, 120)
    level = -(w[0] * across + w[1] * up + b) / w[2]
    surface, z = height(nodes).reshape(across.shape), height(X)
    # Cropped to the heights of the data, or the surface's corners would take most of the space.
    shown = np.where(np.abs(surface - (z.max() + z.min()) / 2) <= 0.6 * np.ptp(z), surface, np.nan)

    # matplotlib does not hide one 3-D object behind another, so they are stacked by hand.
    space.computed_zorder = False
    space.plot_wireframe(
        across, up, shown, rcount=15, ccount=15, color=style.RULE, lw=0.6, zorder=1
    )
    sheet = {"color": style.MUTED, "alpha": 0.22, "linewidth": 0, "shade": False, "zorder": 3}
    space.plot_surface(across, up, level, rcount=1, ccount=1, **sheet)
    boundary = flat.contour(across, up, surface - level, [0])
    boundary.remove()  # only its path is wanted
    for cut in boundary.allsegs[0]:
        space.plot(*cut.T, height(cut), color=style.INK, linewidth=1.7, zorder=4)
    above = f(X) * w[2] > 0
    for label, (color, marker) in style.class_styles(y).items():
        for side, order in ((~above, 2), (above, 5)):
            rows = side & (y == label)
            look = {"color": color, "mec": "white", "mew": 0.4, "ms": 6.5, "zorder": order}
            space.plot(*X[rows].T, z[rows], marker, **look)
    space.view_init(elev=11, azim=-70)
    space.set(xlim=reach[0], ylim=reach[1], zlim=(z.min(), z.max()))
    space.set_box_aspect((1, 1, 0.9), zoom=1.08)
    for axis in (space.xaxis, space.yaxis, space.zaxis):
        axis.set_pane_color(style.tint(style.RULE, 0.1))
        axis.line.set_color(style.RULE)
    space.grid(False)
    space.locator_params(nbins=4, integer=True)
    space.tick_params(labelcolor=style.MUTED, labelsize=9, pad=0)
    style.label(space, "in the feature space")
    space.set_zlabel(name, color=style.INK, fontsize=10.5, labelpad=2)


def surfaces(
    functions: Mapping[str, Function],
    reach: float = 2.0,
    *,
    title: str | None = None,
    scale: str | None = None,
    ax: Sequence[Axes] | None = None,
) -> None:
    """Draw functions of the plane as maps: blue where negative, orange where positive.

    Each map covers −reach to reach on both axes. If ``scale`` is given, the maps share one
    colour scale with that label. Otherwise each uses the full range of colours.

    Examples
    --------
    >>> surfaces({"x₁": lambda X: X[:, 0], "x₁x₂": lambda X: X.prod(axis=1)}, scale="value")
    """
    count = len(functions)
    side = min(9 / max(count, 1), 2.6)
    panels = style.panels(count, title, columns=count, size=(side, side)) if ax is None else ax
    across, up = np.meshgrid(*[np.linspace(-reach, reach, 80)] * 2)
    nodes = np.column_stack([across.ravel(), up.ravel()])
    maps = {name: np.reshape(function(nodes), across.shape) for name, function in functions.items()}
    for panel, (name, values) in zip(panels, maps.items(), strict=True):
        style.frame(style.axes(panel), [], ((-reach, reach), (-reach, reach)))
        top = np.abs(values if scale is None else list(maps.values())).max() or 1.0
        drawn = panel.contourf(across, up, values, np.linspace(-top, top, 20), cmap=SIGNED)
        panel.set(xticks=(-reach, 0, reach), yticks=(-reach, 0, reach))
        style.label(panel, name)
        style.share_vertical(panel)
    if scale is not None:
        ticks = MaxNLocator(4, symmetric=True)
        colour_scale(panel, drawn, scale, ax=list(panels), ticks=ticks, aspect=12, pad=0.015)
