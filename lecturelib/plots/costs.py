"""The cost of a model: the centres of its kernel terms, and bar charts of named amounts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib.plots import layers, style


def centres(
    models: Mapping[str, tuple[Any, ArrayLike]],
    *,
    title: str | None = None,
    limits: style.Limits | None = None,
    ax: Sequence[Axes] | None = None,
) -> None:
    """Draw kernel models side by side: the decision boundary, and the centre u of each K(u, x).

    Parameters
    ----------
    models : dict
        Each panel's title and a pair: a binary model or function f(X), and its centres (m, 2).
    title : str, optional
    limits : ((left, right), (bottom, top)), optional
        By default the axes fit all the centres.
    ax : list of matplotlib axes, optional
        One for each model.

    Examples
    --------
    >>> centres({"two terms": (layers.Line([1, 1]), [[-1, -1], [1, 1]])})
    """
    places = [np.asarray(Z, dtype=float) for _, Z in models.values()]
    if any(Z.ndim != 2 or Z.shape[1] != 2 for Z in places):
        raise ValueError("A picture of the plane needs centres with 2 features, one in each row.")
    panels = style.panels(len(models), title, size=(3, 3)) if ax is None else ax
    for panel, (heading, (model, _)), Z in zip(panels, models.items(), places, strict=True):
        style.frame(panel, np.vstack(places), limits)
        layers.decision_boundary(panel, model, margins=False)
        size = float(np.clip(40 / np.sqrt(len(Z)), 1.8, 4.5))
        panel.plot(*Z.T, "o", color=style.ACCENT, ms=size, mew=0, gid="centres")
        style.label(panel, heading)
    panels[-1].plot([], [], "o", color=style.ACCENT, ms=4.5, mew=0, label="centre of a kernel term")
    style.legend(panels[-1])


def bars(
    amounts: Mapping[str, float],
    *,
    xlabel: str,
    title: str | None = None,
    digits: int = 2,
    ax: Axes | None = None,
) -> None:
    """Draw named amounts as horizontal bars, the first at the top, each with its value.

    Examples
    --------
    >>> bars({"exact": 2.5, "reduced": 0.1}, xlabel="seconds", digits=1)
    """
    ax = style.axes(ax, size=(6.6, 1.3 + 0.35 * len(amounts)))
    names = [style.literal(name) for name in amounts]
    drawn = ax.barh(names, list(amounts.values()), 0.65, color=style.tint(style.ACCENT, 0.75))
    ax.bar_label(drawn, fmt=f"{{:z.{digits}f}}", padding=3, fontsize=9, color=style.INK)
    ax.invert_yaxis()
    ax.margins(x=0.18)
    ax.tick_params(axis="y", length=0, labelcolor=style.INK, labelsize=9.5)
    ax.spines[["top", "right"]].set_visible(False)
    style.label(ax, title, (xlabel, ""))
