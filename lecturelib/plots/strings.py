"""Pictures of strings: the k-mers that two share, and each character's contribution to f."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib.plots import style
from lecturelib.plots.grids import SIGNED, colour_scale


def shared_substrings(
    s: str, t: str, k: int, *, title: str | None = None, ax: Axes | None = None
) -> None:
    """Write s along the y-axis and t along the x-axis, and mark where equal k-mers start in both.

    Examples
    --------
    >>> shared_substrings("banana", "ananas", k=2)
    """
    ax = style.axes(ax, size=(4.5, 4.5))
    starts = np.ndindex(max(len(s) - k + 1, 0), max(len(t) - k + 1, 0))
    rows, columns = np.reshape(
        [(i, j) for i, j in starts if s[i : i + k] == t[j : j + k]], (-1, 2)
    ).T
    ax.scatter(columns, rows, s=34, color=style.ACCENT, zorder=3)
    ax.set_xticks(range(len(t)), [style.literal(c) for c in t.replace(" ", "␣")])
    ax.set_yticks(range(len(s)), [style.literal(c) for c in s.replace(" ", "␣")])
    ax.set(xlim=(-0.7, len(t) - 0.3), ylim=(len(s) - 0.3, -0.7), aspect="equal")
    ax.tick_params(length=0, labelcolor=style.INK, labelsize=10)
    ax.grid(color=style.tint(style.RULE, 0.45), linewidth=0.7)
    style.label(ax, title, ("position in $t$", "position in $s$"))


def shaded_text(
    texts: Sequence[str],
    values: Sequence[ArrayLike],
    captions: Sequence[str],
    *,
    scale: str,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Write each text on a line, with a value behind each character: blue below 0, orange above.

    ``captions`` stand to the left of the lines, and ``scale`` names the colour bar.

    Examples
    --------
    >>> shaded_text(["não"], [[-0.1, -0.5, -0.3]], ["Portuguese"], scale="contribution to f")
    """
    grid = np.full((2 * len(texts) - 1, max(map(len, texts))), np.nan)  # NaN is left blank
    for row, text, shades in zip(grid[::2], texts, values, strict=True):
        if np.shape(shades) != (len(text),):
            raise ValueError(f"{text!r} needs {len(text)} values, one for each character.")
        row[: len(text)] = shades
    ax = style.axes(ax, size=(9, 1.5 + 0.42 * len(texts)))
    top = 1.5 * np.nanmax(np.abs(grid)) or 1  # keeps the darkest cells light enough to write on
    edges = (np.arange(len(texts))[:, None] + [-0.38, 0.38]).ravel()
    mesh = ax.pcolormesh(np.arange(grid.shape[1] + 1), edges, grid, cmap=SIGNED, clim=(-top, top))
    for i, text in enumerate(texts):
        for j, character in enumerate(text):
            dark = grid[2 * i, j] < -0.4 * top
            ax.text(j + 0.5, i, style.literal(character), ha="center", va="center_baseline")
            ax.texts[-1].set(color="white" if dark else style.INK, family="monospace", size=13)
    ax.set_yticks(range(len(texts)), [style.literal(caption) for caption in captions])
    ax.set(xticks=[], ylim=(len(texts) - 0.5, -0.5))
    ax.tick_params(length=0, labelsize=9.5, pad=8)
    ax.spines[:].set_visible(False)
    colour_scale(ax, mesh, scale, ax=ax, location="bottom", shrink=0.5, aspect=35)
    style.label(ax, title, ("", ""))
