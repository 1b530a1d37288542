"""Arrays as pictures: small images, and matrices."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from lecturelib.plots import style, text

AMOUNT = LinearSegmentedColormap.from_list("amount", ["white", "#8fa3b8", style.INK])
# Negative is blue and positive orange, like the classes y = −1 and y = +1.
SIGNED = LinearSegmentedColormap.from_list(
    "signed", ["#003f63", style.COLORS[0], "white", style.COLORS[1], "#8a4b00"]
)
_MOST_WRITTEN = 12  # rows or columns; beyond this, numbers in the cells are too small to read


def images(
    X: ArrayLike,
    captions: Sequence[Any] | None = None,
    *,
    title: str | None = None,
    columns: int = 10,
    scale: str | None = None,
    ax: Sequence[Axes] | None = None,
) -> None:
    """Draw each row of X as a square image, all on one colour scale.

    Zero is white and a large value is dark. If any value is negative, as in a weight vector,
    then negative is blue, zero white and positive orange.

    Parameters
    ----------
    X : array of shape (m, side²) or (m, height, width)
    captions : list, optional
        One for each image.
    title : str, optional
    columns : int
        Images in a row.
    scale : str, optional
        What the values are. If it is given, a colour scale with this label is drawn.
    ax : list of matplotlib axes, optional
        One for each image.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> X, y = datasets.digits()
    >>> images(X[:10], y[:10], title="A digit is 64 numbers")
    """
    X = np.atleast_2d(np.asarray(X, dtype=float))
    if X.ndim == 2:
        side = round(X.shape[1] ** 0.5)
        if side**2 != X.shape[1]:
            raise ValueError(
                f"A row of {X.shape[1]} values is not a square image. "
                "Reshape X to (images, height, width)."
            )
        X = X.reshape(-1, side, side)
    if captions is not None and len(captions) != len(X):
        raise ValueError(f"Got {len(captions)} captions for {len(X)} images. Give one each.")
    if ax is None:
        size = (0.88, 0.88 if captions is None else 1.1)
        ax = style.panels(len(X), title, columns=min(columns, len(X)), size=size)
    for i, (panel, image) in enumerate(zip(ax, X, strict=True)):
        drawn = style.axes(panel).imshow(image, interpolation="nearest", **_colours(X))
        panel.set(xticks=[], yticks=[])
        if captions is not None:
            panel.set_title(style.literal(list(captions)[i]), fontsize=9.5, color=style.INK, pad=4)
    if scale is not None:
        colour_scale(panel, drawn, scale, ax=list(ax), aspect=9, pad=0.015)


def heatmap(
    M: ArrayLike,
    rows: Sequence[Any] | None = None,
    columns: Sequence[Any] | None = None,
    *,
    xlabel: str,
    ylabel: str,
    title: str | None = None,
    digits: int = 2,
    scale: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw a matrix, row 0 at the top. A small one shows its numbers, a large one a colour scale.

    Parameters
    ----------
    M : array of shape (r, c)
    rows, columns : list, optional
        The name of each row and column. By default they are numbered.
    xlabel, ylabel : str
        What the columns stand for, and what the rows do.
    title : str, optional
    digits : int
        Decimal places in the cells. Integers have none.
    scale : str, optional
        What the values are: the label of the colour scale. If it is given, a small matrix
        has a colour scale too.
    ax : matplotlib axes, optional

    Examples
    --------
    >>> pets = ["cat", "dog"]
    >>> heatmap([[5, 2], [3, 3]], pets, pets, xlabel="actual", ylabel="predicted")
    """
    M = np.asarray(M)
    if M.ndim != 2:
        raise ValueError(f"M has shape {M.shape}, but a heat map needs rows and columns.")
    for names, count in zip((rows, columns), M.shape, strict=True):
        if names is not None and len(names) != count:
            raise ValueError(f"Got {len(names)} names for a side of {count}. Give one each.")
    side = float(np.clip(2 + 0.35 * max(M.shape), 3.2, 4.8))
    ax = style.axes(ax, size=(side + 1.6, side))
    image = ax.imshow(M, interpolation="nearest", **_colours(M))
    written = max(M.shape) <= _MOST_WRITTEN
    for axis, names, count in ((ax.yaxis, rows, M.shape[0]), (ax.xaxis, columns, M.shape[1])):
        if names is not None or written:
            shown = range(count) if names is None else names
            axis.set_ticks(range(count), [style.literal(name) for name in shown])
        else:
            axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    if columns is not None:
        slant_if_crowded(ax, columns, side)
    ax.tick_params(length=0, labelcolor=style.INK)
    if written:
        dark = image.to_rgba(M)[..., :3] @ (0.3, 0.59, 0.11) < 0.5
        size = 11 if max(M.shape) <= 5 else 8
        for (i, j), value in np.ndenumerate(M):
            color = "white" if dark[i, j] and np.isfinite(value) else style.INK
            number = text.rounded(value, digits).replace("-", "−")
            ax.text(j, i, number, ha="center", va="center", color=color, fontsize=size)
    if scale is not None or not written:
        colour_scale(ax, image, scale or "value", cax=ax.inset_axes((1.04, 0, 0.04, 1)))
    style.label(ax, title, (xlabel, ylabel))


def colour_scale(panel: Axes, drawn: Any, name: str, **options: Any) -> None:
    """Add a labelled colour scale to the panel's figure. The options are those of ``colorbar``."""
    bar = panel.figure.colorbar(drawn, **options)
    style.axes(bar.ax)
    bar.set_label(name, color=style.INK, fontsize=10.5)


def slant_if_crowded(ax: Axes, names: Sequence[Any], inches: float) -> None:
    """Slant the names below the axes, if they would not fit in this width."""
    if sum(len(str(name)) + 1 for name in names) > 11 * inches:
        for tick in ax.get_xticklabels():
            tick.set(rotation=40, ha="right", rotation_mode="anchor")


def _colours(values: np.ndarray) -> dict[str, Any]:
    finite = values[np.isfinite(values)].astype(float)
    top = np.abs(finite).max(initial=0) or 1
    if (finite < -1e-9 * top).any():
        return {"cmap": SIGNED, "vmin": -top, "vmax": top}
    return {"cmap": AMOUNT, "vmin": 0, "vmax": top}
