"""The look of the course: colours, axes, limits, titles and legends."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from numpy.typing import ArrayLike

from lecturelib.plots.figure import CourseFigure

Limits = tuple[tuple[float, float], tuple[float, float]]

INK = "#1f2933"
MUTED = "#66717e"
RULE = "#c9cfd6"
# Okabe and Ito's palette, then some of Paul Tol's: both are made for colour-blind readers.
COLORS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#332288", "#999933", "#882255", "#777777"),
)
MARKERS = "o^sDvPX<>p"
# For what is not a class, so that blue and orange keep their meaning beside the points.
ACCENT = "#aa3377"
SERIES = (INK, ACCENT, "#009e73", "#56b4e9", "#999933", "#d55e00")

# A class takes its place in its family, so it looks the same whichever others are drawn.
_FAMILIES = (
    (-1, 1),
    tuple(range(10)),
    ("Adelie", "Gentoo", "Chinstrap"),
    ("benign", "malignant"),
    ("setosa", "versicolor", "virginica"),
)
_SHAPE = 4 / 3  # width over height of a picture of the plane
_MOST_STRETCH = 4  # spans that differ by more than this cannot usefully share a scale


def class_styles(classes: ArrayLike) -> dict[Any, tuple[str, str]]:
    """The colour and marker of each distinct label, in sorted order.

    Examples
    --------
    >>> class_styles([1, -1, 1])
    {-1: ('#0072b2', 'o'), 1: ('#e69f00', '^')}
    """
    labels = np.unique(np.asarray(classes)).tolist()
    family = next((known for known in _FAMILIES if set(labels) <= set(known)), labels)
    places = {label: family.index(label) for label in labels}
    # Past ten classes the markers shift against the colours, so the pairs stay distinct.
    return {label: (COLORS[i % 10], MARKERS[(i + i // 10) % 10]) for label, i in places.items()}


def class_name(label: Any, classes: ArrayLike) -> str:
    """What a legend calls the class.

    Examples
    --------
    >>> class_name(1, [-1, 1]), class_name(1, [0, 1, 2])
    ('y = +1', 'class 1')
    """
    if isinstance(label, str | bool):
        return literal(label)
    if set(np.asarray(classes).tolist()) <= {-1, 1}:
        return "y = +1" if label == 1 else "y = −1"
    return f"class {label}"


def literal(text: Any) -> str:
    r"""A name from the data, kept from being read as a formula or left out of a legend.

    Examples
    --------
    >>> print(literal("$5 to $10"))
    \$5 to \$10
    """
    name = str(text).replace("$", r"\$")
    # matplotlib hides a label that begins with an underscore.
    return "\N{ZERO WIDTH SPACE}" + name if name.startswith("_") else name


def tint(color: str, strength: float = 0.13) -> str:
    """The colour mixed with white.

    Examples
    --------
    >>> tint("black", 0.2)
    '#cccccc'
    """
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(color))
    return to_hex((red, green, blue))


def figure(size: tuple[float, float], title: str | None = None) -> Any:
    """A new, empty figure of this size in inches."""
    new = plt.figure(FigureClass=CourseFigure, figsize=size, facecolor="white", layout="compressed")
    if title:
        new.suptitle(title, fontsize=12, fontweight="bold", color=INK)
    return new


def axes(ax: Axes | None = None, size: tuple[float, float] = (7.6, 4.5)) -> Axes:
    """Give ``ax`` the course's look and return it. With no ``ax``, open a figure for one."""
    if ax is None:
        ax = figure(size).add_subplot()
    ax.set_facecolor("white")
    ax.spines[:].set_color(RULE)
    ax.tick_params(which="both", color=RULE, labelcolor=MUTED, labelsize=9)
    return ax


def panels(
    count: int,
    title: str | None = None,
    *,
    columns: int | None = None,
    size: tuple[float, float] | None = None,
) -> list[Axes]:
    """Open a figure of several panels, to pass as ``ax=``.

    Parameters
    ----------
    count : int
        The number of panels.
    title : str, optional
        The message of the whole figure.
    columns : int, optional
        Panels in a row: by default up to three, or two of four.
    size : (width, height), optional
        The size of one panel, in inches.

    Examples
    --------
    >>> left, right = panels(2, "Before and after")
    """
    if count < 1:
        raise ValueError("There is nothing to draw: a figure needs at least one panel.")
    columns = columns or (2 if count == 4 else min(count, 3))
    rows = -(-count // columns)
    width, height = size or (min(9 / columns, 6), min(9 / columns, 6) / _SHAPE + 0.4)
    new = figure((columns * width, rows * height + (0.7 if title else 0.35)), title)
    return [axes(new.add_subplot(rows, columns, i + 1)) for i in range(count)]


def frame(ax: Axes, X: ArrayLike, limits: Limits | None = None) -> None:
    """Fix the limits about the points X, or at ``limits``, with equal aspect if it is of use.

    Features of very different spans, such as millimetres and grams, would collapse to a line
    on one scale. They are stretched to fill the axes, and a note in the corner says so.
    """
    if limits is None:
        X = np.asarray(X, dtype=float)
        middle, span = (X.max(axis=0) + X.min(axis=0)) / 2, 1.2 * np.ptp(X, axis=0)
        span = np.where(span > 0, span, span.max() or 2.0)
    else:
        middle, span = np.mean(limits, axis=1), np.ptp(limits, axis=1)
    if span.max() <= _MOST_STRETCH * span.min():
        ax.set_aspect("equal")
        if limits is None:
            shape = np.clip(span[0] / span[1], _SHAPE, 2) if _alone(ax) else _SHAPE
            span = np.maximum(span, [span[1] * shape, span[0] / shape])
    else:
        ax.set_box_aspect(1 / _SHAPE)
        note = "axes not to the same scale"
        ax.text(0.985, 0.015, note, transform=ax.transAxes, ha="right", va="bottom", size=8)
        ax.texts[-1].set_color(MUTED)
    low, high = middle - span / 2, middle + span / 2
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    ax.locator_params(nbins=6, steps=[1, 2, 5, 10])


def label(ax: Axes, title: str | None = None, names: Sequence[str] | None = None) -> None:
    """Set the title, and name the two axes (by default x₁ and x₂)."""
    across, up = ("$x_1$", "$x_2$") if names is None else names
    ax.set_xlabel(across, color=INK, fontsize=10.5)
    ax.set_ylabel(up, color=INK, fontsize=10.5)
    if title and _alone(ax):
        ax.set_title(title, color=INK, fontsize=12, fontweight="bold", pad=10)
    elif title:
        ax.set_title(title, color=INK, fontsize=10.5)


def legend(ax: Axes) -> None:
    """Add a legend of the labelled artists, outside the data.

    The legend stands beside a lone axes. Panels share one, below them all.
    """
    root = ax.figure
    entries = legend_entries([each for each in root.axes if each is ax or not each.get_legend()])
    if not entries:
        return
    names, handles = list(entries), list(entries.values())
    look: dict[str, Any] = dict(frameon=False, fontsize=9.5, labelcolor=INK, handletextpad=0.5)
    if _alone(ax):
        ax.legend(handles, names, loc="upper left", bbox_to_anchor=(1.01, 1), **look)
    else:
        root.legends.clear()
        columns = len(names) if len(names) <= 6 else min((len(names) + 1) // 2, 6)
        root.legend(handles, names, loc="outside lower center", ncols=columns, **look)


def legend_entries(panels: Sequence[Axes]) -> dict[str, Any]:
    """The labelled artists by name. Classes come first: they are what a reader looks up most."""
    entries = {
        name: handle
        for each in panels
        for handle, name in zip(*each.get_legend_handles_labels(), strict=True)
    }
    drawn = [[line for line in each.lines if line.get_gid() == "class"] for each in panels]
    fullest_first = sorted(drawn, key=len, reverse=True)
    classes = [str(line.get_label()) for lines in fullest_first for line in lines]
    return {name: entries[name] for name in [*classes, *entries] if name in entries}


def share_vertical(ax: Axes) -> None:
    """Leave the vertical axis unnamed, unless the panel is the first of its row."""
    place = ax.get_subplotspec()
    if place is not None and not place.is_first_col():
        ax.set_ylabel("")
        ax.tick_params(labelleft=False)


def _alone(ax: Axes) -> bool:
    place = ax.get_subplotspec()
    return place is None or place.get_geometry()[:2] == (1, 1)
