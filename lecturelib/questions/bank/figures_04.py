"""Curved decision boundaries in the plane, for the questions of chapter 4."""

from collections.abc import Callable
from typing import Any

from lecturelib.questions import Figure
from lecturelib.questions.bank.exact_svm import Sample
from lecturelib.questions.drawing import draw_points, grid


def curved_boundary(f: Callable[[Any, Any], Any], data: Sample, curve: str, corners: Any) -> Figure:
    """The curve f(x₁, x₂) = 0, described by ``curve``, on a grid that includes ``corners``."""

    def draw(ax: Any) -> None:
        from matplotlib.patheffects import withStroke

        from lecturelib.plots import layers

        grid(ax, corners)
        layers.decision_boundary(ax, lambda X: f(*X.T), margins=False)
        draw_points(ax, data.points, data.labels)
        for letter in ax.texts:  # so that a letter on the curve can be read
            letter.set_path_effects([withStroke(linewidth=3, foreground="white")])

    return Figure(f"{data.figure().alt} The decision boundary is {curve}.", draw)
