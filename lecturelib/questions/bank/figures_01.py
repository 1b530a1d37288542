"""Figures for the questions and claims of chapter 1."""

from collections.abc import Mapping
from typing import Any

from lecturelib.questions import Figure
from lecturelib.questions.bank.exact_svm import Classifier, Sample
from lecturelib.questions.drawing import draw_points, grid


def side_by_side(panels: Mapping[str, tuple[Sample, Classifier | None]]) -> Figure:
    """A titled panel for each training set with its classifier, all with the same limits."""

    def draw(*axes: Any) -> None:
        places = [x for data, _ in panels.values() for x in data.points.values()]
        for ax, (title, (data, f)) in zip(axes, panels.items(), strict=True):
            grid(ax, places)
            title += "" if f else ": no solution"
            draw_points(ax, data.points, data.labels, f.line if f else None, title=title)

    words = [
        f"{title}: " + (f"w = ({f.w[0]}, {f.w[1]}) and b = {f.b}." if f else "no solution.")
        for title, (_, f) in panels.items()
    ]
    alt = f"Panels of points, with decision and margin boundaries. {' '.join(words)}"
    return Figure(alt, draw, panels=len(panels))
