"""Figures of several classes, for the questions and claims of chapters 6 and 7."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lecturelib.questions import Figure
from lecturelib.questions.bank.exact_svm import Classifier, Sample, cross
from lecturelib.questions.drawing import draw_points, grid
from lecturelib.questions.notation import Vector

Centres = Sequence[Sequence[Vector]]  # for each class, the centres of its clusters

SHAPES = ("circles", "triangles", "squares")
_CLUSTER = np.array([(-0.38, -0.14), (0.14, -0.38), (0.38, 0.14), (-0.14, 0.38)])


def cluster_points(centres: Centres) -> tuple[np.ndarray, np.ndarray]:
    """Four points around each centre, and their classes."""
    X = np.vstack([_CLUSTER + x for places in centres for x in places])
    return X, np.repeat(range(len(centres)), [len(_CLUSTER) * len(each) for each in centres])


def clusters_in_panels(panels: Mapping[str, Centres]) -> Figure:
    """A panel for each data set of three classes, by the panel's letter."""

    def draw(*axes: Any) -> None:
        from lecturelib.plots import layers

        for ax, centres in zip(axes, panels.values(), strict=True):
            ax.set(xlim=(-4, 4), ylim=(-4, 4), aspect="equal", xticks=[], yticks=[])
            ax.spines[:].set_visible(True)
            for markers in layers.points(ax, *cluster_points(centres)):
                markers.set(markersize=6.5)

    alt = "Each panel shows small clusters of points, with these centres."
    for letter, centres in panels.items():
        places = (" and ".join(map(str, each)) for each in centres)
        words = (f"{shape} at {at}" for shape, at in zip(SHAPES, places, strict=True))
        alt += f" {letter}: {'; '.join(words)}."
    return Figure(alt, draw, panels=len(panels))


def classes_and_lines(data: Sample, lines: Mapping[str, Classifier]) -> Figure:
    """Points of several classes, and the decision boundary of each f, by the subscript of f."""

    def draw(ax: Any) -> None:
        from lecturelib.plots import style

        draw_points(ax, data.points, data.labels)
        low, high = np.transpose([ax.get_xlim(), ax.get_ylim()])
        box = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
        for letter in ax.texts:
            letter.set(bbox=box, zorder=2.5)
        taken = [np.array(x, dtype=float) for x in data.points.values()]
        for name, f in lines.items():
            w = np.array(f.w, dtype=float)
            along = np.outer(np.linspace(-15, 15, 121), [-w[1], w[0]]) / np.linalg.norm(w)
            line = along - float(f.b) * w / (w @ w)
            ax.plot(*line[[0, -1]].T, color=style.INK, linewidth=1.2, zorder=2)
            inside = line[((low + 0.6 < line) & (line < high - 0.6)).all(axis=1)]
            room = np.linalg.norm(inside[:, None] - taken, axis=2).min(axis=1)
            for other in lines.values():
                v = np.array(other.w, dtype=float)
                if cross(f.w, other.w):  # keep the name away from a crossing
                    room = np.minimum(room, abs(inside @ v + float(other.b)) / np.linalg.norm(v))
            taken.append(inside[room.argmax()])
            ax.text(*taken[-1], f"$f_{{{name}}}$", ha="center", va="center", bbox=box, zorder=4)

    alt = f"The points on a grid, and the decision boundaries of {len(lines)} binary classifiers."
    return Figure(alt, draw)


def arrows_and_points(vectors: Sequence[Vector], points: Mapping[str, Vector]) -> Figure:
    """The class vectors as arrows from the origin, and lettered points with no class."""

    def draw(ax: Any) -> None:
        from lecturelib.plots import layers, style

        grid(ax, [(-4, -4), (4, 4)])
        for y, w in enumerate(np.array(vectors, dtype=float)):
            layers.arrow(ax, (0, 0), w, color=style.COLORS[y])
            place = w + 0.5 * w / np.linalg.norm(w)
            ax.text(*place, f"$w_{y}$", ha="center", va="center", fontsize=11, color=style.INK)
        ax.plot(*np.transpose(list(points.values())), "x", color=style.INK, markeredgewidth=1.8)
        for letter, x in points.items():
            place = np.array(x, dtype=float) * (1 + 0.55 / math.hypot(*x))
            ax.text(*place, letter, ha="center", va="center", fontweight="bold", color=style.INK)

    places = "; ".join(f"{letter} at {x}" for letter, x in points.items())
    alt = f"Arrows from the origin show the class vectors. Points on a grid: {places}."
    return Figure(alt, draw, points=points)
