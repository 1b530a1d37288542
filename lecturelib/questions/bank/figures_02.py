"""Figures for the questions and claims of chapter 2."""

from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from lecturelib.questions import Figure
from lecturelib.questions.bank.exact_svm import Classifier, Sample
from lecturelib.questions.drawing import key

# One class, as (distance from the middle, place along it). With these depths, each tenfold C from
# 0.01 to 10 gives a clearly smaller margin.
_CLOUD = [
    *[(0.3, 0.2), (0.65, -1.3), (1.3, 1.7), (1.6, 0.1), (1.8, -2.4)],
    *[(2.0, 2.5), (2.1, -1.0), (2.3, 1.1), (2.9, -0.2), (3.0, -1.8)],
]


def two_clouds(r: Random) -> tuple[np.ndarray, np.ndarray]:
    """Ten points of each class, with a narrow gap between the classes, in any direction."""
    rows, labels = [], []
    for y in (-1, 1):
        for depth, along in _CLOUD:
            noise = min(0.25, depth / 6)
            rows.append([y * (each + r.uniform(-noise, noise)) for each in (depth, along)])
            labels.append(y)
    angle = r.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return np.array(rows) @ turn, np.array(labels)


def fits_of(X: np.ndarray, y: np.ndarray, Cs: Mapping[str, Fraction]) -> Figure:
    """A panel for each C of the sum form, by the panel's letter."""

    def draw(*axes: Any) -> None:
        from lecturelib import SoftSVM
        from lecturelib.plots import layers

        for ax, C in zip(axes, Cs.values(), strict=True):
            ax.set(xlim=(-4.1, 4.1), ylim=(-4.1, 4.1), aspect="equal", xticks=[], yticks=[])
            layers.decision_boundary(ax, SoftSVM(C=float(C)).fit(X, y))
            layers.points(ax, X, y)

    order = ", ".join(sorted(Cs, key=Cs.__getitem__))
    alt = (
        "Four panels show the same two classes of points. From the widest band between the dashed "
        f"lines, which holds most of the points, to the narrowest, the panels are {order}."
    )
    return Figure(alt, draw, panels=len(Cs))


def scores_on_a_line(data: Sample, fits: Mapping[str, Classifier]) -> Figure:
    """Points with one feature, and the graph of f(x) for each named classifier."""

    def draw(ax: Any) -> None:
        from lecturelib.plots import layers, style

        X = np.array([(x[0], 0) for x in data.points.values()], dtype=float)
        ends = np.array([X[0, 0] - 1, X[-1, 0] + 1])
        ax.set(xlim=ends, ylim=(-2, 2), xticks=X[:, 0], yticks=[-1, 0, 1])
        ax.hlines([-1, 0, 1], *ends, colors=style.RULE, linestyles=["--", "-", "--"], zorder=1)
        for (name, f), color, width in zip(fits.items(), style.SERIES, (1, 2.4), strict=False):
            ax.plot(ends, float(f.w[0]) * ends + float(f.b), color=color, lw=width, label=name)
        graphs = list(ax.lines)
        classes = layers.points(ax, X, list(data.labels.values()))
        style.label(ax, names=("x", "f(x)"))
        key(ax, classes)
        ax.add_artist(ax.get_legend()).set_clip_on(False)
        ax.legend(handles=graphs, frameon=False, fontsize=9.5)

    crossings = [f"for {name} at x = {-f.b / f.w[0]}" for name, f in fits.items()]
    alt = f"Points on a line, and the graph of f(x), which is zero {' and '.join(crossings)}."
    return Figure(alt, draw)
