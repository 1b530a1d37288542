"""Pictures of trajectories in the plane, and of the ways to align two."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from numpy.typing import ArrayLike

from lecturelib.plots import style
from lecturelib.plots.grids import AMOUNT, colour_scale


def tracks(
    X: Sequence[np.ndarray],
    y: ArrayLike,
    *,
    names: Sequence[str] | None = None,
    title: str | None = None,
    ax: Sequence[Axes] | None = None,
) -> None:
    """Draw the trajectories of each class in a panel of its own, with a marker where each starts.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> X, y = datasets.storms()
    >>> tracks(X[:20], y[:20])
    """
    classes = style.class_styles(y)
    ax = style.panels(len(classes), title) if ax is None else ax
    for panel, (name, (color, marker)) in zip(ax, classes.items(), strict=True):
        own = [s for s, label in zip(X, np.asarray(y), strict=True) if label == name]
        style.frame(style.axes(panel), np.vstack(list(X)))
        panel.add_collection(LineCollection(own, color=color, linewidth=0.9, alpha=0.7))
        across, up = np.transpose([s[0] for s in own])
        panel.scatter(across, up, s=12, color=color, marker=marker)
        style.label(panel, style.class_name(name, y), names)


def alignment(
    s: np.ndarray,
    t: np.ndarray,
    weights: ArrayLike,
    *,
    names: Sequence[str] | None = None,
    title: str | None = None,
    ax: Sequence[Axes] | None = None,
) -> None:
    """Show how strongly, from 0 to 1, each sᵢ is matched with each tⱼ: as links, and as a grid.

    Examples
    --------
    >>> s, t = np.array([[0, 0], [2, 0]]), np.array([[0, 1], [1, 1], [2, 1]])
    >>> alignment(s, t, [[1, 1, 0], [0, 0, 1]])
    """
    given, weights = np.asarray(weights), np.asarray(weights, dtype=float)
    if weights.shape != (len(s), len(t)):
        raise ValueError(f"weights has shape {weights.shape}; give {len(s)} rows of {len(t)}.")
    plane, grid = style.panels(2, title) if ax is None else map(style.axes, ax)
    alignment_axes(plane, grid, s, t, names, scale=given.dtype != bool)
    alignment_marks(plane, grid, s, t, weights)
    plane.legend(fontsize=10.5, frameon=False)


def alignment_axes(
    plane: Axes, grid: Axes, s: np.ndarray, t: np.ndarray, names: Sequence[str] | None, scale: bool
) -> None:
    """The limits and labels of `alignment`, and its colour bar if ``scale`` is set."""
    style.frame(plane, np.vstack([s, t]))
    style.label(plane, "as links (open markers are the starts)", names)
    grid.set(xlim=(0.5, len(t) + 0.5), ylim=(0.5, len(s) + 0.5), aspect="equal")
    grid.locator_params(integer=True)
    if scale:
        shades = ScalarMappable(Normalize(0, 1), AMOUNT)
        colour_scale(grid, shades, "fraction of $K$", cax=grid.inset_axes((1.04, 0, 0.04, 1)))
    style.label(grid, "as a grid", ("point $j$ of $t$", "point $i$ of $s$"))


def alignment_marks(
    plane: Axes, grid: Axes, s: np.ndarray, t: np.ndarray, weights: np.ndarray
) -> None:
    """The tracks, links and cells of `alignment`."""
    i, j = np.nonzero(weights > 1 / 255)  # a fainter link changes no pixel
    if len(i):
        links, strength = list(np.stack([s[i], t[j]], axis=1)), weights[i, j].clip(0, 1)
        plane.add_collection(LineCollection(links, color=style.INK, linewidth=1, alpha=strength))
    for track, name, color, marker in zip((s, t), "st", style.SERIES[1:3], "oD", strict=True):
        plane.plot(*track.T, color=color, marker=marker, ms=4, linewidth=1.6, label=f"${name}$")
        plane.plot(*track[0], color=color, marker=marker, ms=8, markerfacecolor="white")
    across, up = np.arange(len(t) + 1) + 0.5, np.arange(len(s) + 1) + 0.5
    grid.pcolormesh(across, up, weights, cmap=AMOUNT, vmin=0, vmax=1)
