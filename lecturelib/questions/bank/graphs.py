"""Graphs of functions of one variable, for the questions of chapters 3 to 5."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from lecturelib.questions import Figure
from lecturelib.questions.drawing import key

Curve = Callable[[Any], Any]


def graphs(
    alt: str,
    curves: Mapping[str, Curve],
    span: Sequence[Any],
    names: tuple[str, str],
    *,
    points: Sequence[tuple[Any, Any, int]] = (),
    dots: Sequence[tuple[Any, Any]] = (),
) -> Figure:
    """Up to three named curves, which can be told apart in black and white.

    ``span`` holds the ends of the horizontal axis, and ``names`` the names of the two axes.
    Each of ``points`` is a place and a label, +1 or -1. ``dots`` are places with no label.
    """

    def draw(ax: Any) -> None:
        from lecturelib.plots import layers, style

        across, lines = np.linspace(float(span[0]), float(span[1]), 241), []
        ax.axhline(0, color=style.RULE, linewidth=0.8)
        looks = zip(style.SERIES, ["-", "--", ":"], strict=False)
        for (name, f), (color, dashes) in zip(curves.items(), looks, strict=False):
            lines += ax.plot(across, [f(x) for x in across], dashes, color=color, label=name)
        if points:
            places = np.array([point[:2] for point in points], dtype=float)
            layers.points(ax, places, [y for *_, y in points])
            for place, (*_, y) in zip(places, points, strict=True):
                name = "+1" if y > 0 else "−1"
                text = ax.annotate(name, place, (0, 8), textcoords="offset points", ha="center")
                text.set(size=9, bbox={"color": "white", "pad": 0.5})
        for place in dots:
            ax.plot(*map(float, place), "o", color=style.INK)
        ax.margins(x=0, y=0.12)
        ax.locator_params(nbins=7, steps=[1, 2, 5, 10])
        style.label(ax, names=names)
        key(ax, lines)

    return Figure(alt, draw)


def graphs_in_panels(alt: str, curves: Sequence[Curve]) -> Figure:
    """A panel for each loss, drawn against the agreement on a grid."""

    def draw(*axes: Any) -> None:
        from lecturelib.plots import style

        z = np.arange(-250, 301) / 100
        for ax, loss in zip(axes, curves, strict=True):
            ax.plot(z, [loss(each) for each in z], color=style.ACCENT, linewidth=2.2)
            ax.set(xlim=(-2.5, 3), ylim=(-0.4, 4.4), xticks=range(-2, 3), yticks=range(5))
            ax.grid(color=style.RULE, linewidth=0.6)
            ax.text(1, -0.045, "z", transform=ax.transAxes, ha="right", va="top", style="italic")

    return Figure(alt, draw, panels=len(curves))
