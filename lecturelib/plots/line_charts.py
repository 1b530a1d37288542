"""Quantities against a parameter."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib.plots import style

_DASHES = ("-", "--", "-.", ":")
_FEW = 25  # up to this many values, each is marked: the line between them is not data


def curves(
    x: ArrayLike,
    series: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    title: str | None = None,
    logx: bool = False,
    logy: bool = False,
    marks: Mapping[str, float] | None = None,
    levels: Mapping[str, float] | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw one or more curves over the same values of x.

    Parameters
    ----------
    x : array of shape (m,)
    series : dict
        Each curve's name and its m values.
    xlabel, ylabel, title : str
    logx, logy : bool
        Make that axis logarithmic, as suits C, λ and γ.
    marks, levels : dict, optional
        Named values at which to draw a line: vertical for a mark, horizontal for a level.
    ax : matplotlib axes, optional

    Examples
    --------
    >>> C = np.logspace(-2, 2, 9)
    >>> curves(C, {"λ": 1 / (200 * C)}, xlabel="C", ylabel="λ", logx=True, marks={"chosen": 1})
    """
    x = np.asarray(x)
    for name, values in series.items():
        if np.shape(values) != x.shape:
            raise ValueError(f"{name!r} has {np.size(values)} values for {x.size} values of x.")
    # Curves that cross a vertical line often leave no free place for a legend among them.
    beside = ax is None and bool(marks)
    ax = style.axes(ax, size=(8.2 if beside else 6.6, 3.9))
    marker = "o" if len(x) <= _FEW else ""
    for (name, values), color, dash in zip(series.items(), cycle(style.SERIES), cycle(_DASHES)):
        ax.plot(x, values, dash, color=color, linewidth=1.9, marker=marker, ms=3.5, label=name)
    rules: list[Any] = [(ax.axvline, *mark) for mark in (marks or {}).items()]
    rules += [(ax.axhline, *level) for level in (levels or {}).items()]
    for (rule, name, value), dash in zip(rules, cycle(_DASHES[::-1])):
        rule(value, color=style.MUTED, linewidth=1.2, linestyle=dash, label=name, zorder=1.5)
    if logx:
        ax.set_xscale("log")
    if logy:
        ax.set_yscale("log")
    if not logx and x.dtype.kind in "iu":
        ax.locator_params("x", integer=True)
    if not logy and np.array(list(series.values())).dtype.kind in "iu":
        ax.locator_params("y", integer=True)
    ax.tick_params(which="minor", length=0)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color=style.tint(style.RULE, 0.45), linewidth=0.7)
    ax.set_axisbelow(True)
    style.label(ax, title, (xlabel, ylabel))
    if beside:
        style.legend(ax)
    elif len(series) + len(rules) > 1:
        ax.legend(fontsize=9.5, labelcolor=style.INK, edgecolor="none", framealpha=0.9)
    else:
        for line in ax.lines:  # the axis names a lone curve; keep it out of a shared legend
            line.set_label(f"_{line.get_label()}")
