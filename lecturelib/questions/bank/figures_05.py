"""Pictures for the questions of chapter 5: four kernels on one training set, and an angle."""

from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

import numpy as np

from lecturelib.questions import Figure
from lecturelib.questions.drawing import grid


class Fit(NamedTuple):
    """A kernel's name, its γ if it is an RBF kernel, and the look of its decision boundary."""

    name: str
    gamma: float
    look: str


FITS = {
    "linear": Fit("the linear kernel", 0, "one straight line"),
    "quadratic": Fit(
        "the polynomial kernel of degree 2", 0, "a smooth curve that always bends the same way"
    ),
    "wide": Fit(
        r"the RBF kernel with the smaller $\gamma$",
        0.5,
        "a smooth curve that bends one way and then the other, and separates the classes",
    ),
    "narrow": Fit(
        r"the RBF kernel with the larger $\gamma$",
        15,
        "an irregular curve that wraps closely round the points of one class",
    ),
}


def wavy_classes(r: Random) -> tuple[np.ndarray, np.ndarray]:
    """Scattered points on either side of a curve that is shaped like a W and turned at random."""
    random = np.random.RandomState(r.randrange(2**32))
    steps = np.arange(-5, 6) * 0.62
    X = np.array([(u, v) for u in steps for v in steps]) + random.uniform(-0.15, 0.15, (121, 2))
    u, v = X.T
    height = v - (0.3 * u**2 - 0.35 + 1.05 * np.cos(2.1 * u + random.uniform(-0.4, 0.4)))
    kept = (np.abs(height) > 0.3) & (np.abs(X).max(axis=1) < 2.8)
    for _ in range(r.randrange(4)):
        X = X @ [[0, 1], [-1, 0]]
    return X[kept], r.choice([-1, 1]) * np.sign(height[kept]).astype(int)


def fitted(kind: str, X: np.ndarray, y: np.ndarray) -> Any:
    """The SVM with one of the `FITS`, and with little regularisation."""
    from lecturelib import SoftSVM, kernels

    others = {"linear": kernels.Linear(), "quadratic": kernels.Polynomial(2)}
    return SoftSVM(C=100, kernel=others.get(kind, kernels.RBF(FITS[kind].gamma))).fit(X, y)


def four_fits(X: np.ndarray, y: np.ndarray, kinds: Mapping[str, str]) -> Figure:
    """A panel for each letter, with the decision boundary of its kind of fit."""

    def draw(*axes: Any) -> None:
        from lecturelib.plots import layers

        for ax, kind in zip(axes, kinds.values(), strict=True):
            ax.set(xlim=(-3.1, 3.1), ylim=(-3.1, 3.1), xticks=[], yticks=[], aspect="equal")
            layers.decision_boundary(ax, fitted(kind, X, y), margins=False, resolution=130)
            for points in layers.points(ax, X, y):
                points.set(markersize=4, markeredgewidth=0.3)

    looks = " ".join(f"{letter}: {FITS[kind].look}." for letter, kind in kinds.items())
    across, up = X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0)
    towards = {"to the right of": across, "to the left of": -across, "above": up, "below": -up}
    alt = (
        f"Four decision boundaries for the same points: {sum(y > 0)} triangles, which lie mostly "
        f"{max(towards, key=towards.__getitem__)} {sum(y < 0)} circles. {looks}"
    )
    return Figure(alt, draw, panels=4)


def obtuse_angle(u: tuple[int, int], v: tuple[int, int]) -> Figure:
    """Two points whose inner product is negative, with an arrow from the origin to each."""

    def draw(ax: Any) -> None:
        from lecturelib.plots import layers, style

        grid(ax, [u, v, (0, 0)])
        ax.set_title("An angle of more than 90 degrees", fontsize=10, color=style.INK)
        for name, end in [("x", np.array(u)), ("x′", np.array(v))]:
            layers.arrow(ax, (0, 0), end, color=style.ACCENT, linewidth=1.8, shrinkB=0)
            beyond = end * (1 + 0.4 / np.linalg.norm(end))
            ax.text(*beyond, name, ha="center", va="center", fontweight="bold")

    return Figure(f"Arrows from the origin to {u} and {v} form an obtuse angle.", draw)
