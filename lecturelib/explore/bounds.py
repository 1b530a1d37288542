"""A live figure of the bound on the SVM's risk, beside the measured risk."""

import numpy as np
from matplotlib.axes import Axes

from lecturelib import SoftSVM, datasets, losses
from lecturelib.explore import controls
from lecturelib.explore.live import Frame, Live
from lecturelib.plots import layers, style

_TEST_POINTS = 1000
_DRAWN = 200  # of the test points; more would only cover each other


def generalisation(seed: int = 0) -> Live:
    """Set the margin ρ, the number of training points n and the dimension d.

    The data is `datasets.discs` with R = 1. The model is a `SoftSVM` with no offset and
    λ = ρ√(2/n), whose expected hinge risk is at most √8 / (ρ√n). The picture is the projection
    on the plane that contains the x₁ axis and w, so each point keeps its value of f.

    Parameters
    ----------
    seed : int
        The seed of the training set. The test set has the next one.

    Examples
    --------
    >>> live = generalisation()
    >>> live.set(margin=0.4, n=200, d=300)
    >>> round(live.numbers["bound on hinge risk"], 6), live.numbers["test error"]
    (0.5, 0.0)
    """

    def draw(frame: Frame, margin: float, n: int, d: int) -> None:
        training = datasets.discs(n, d, margin, seed=seed)
        test = datasets.discs(_TEST_POINTS, d, margin, seed=seed + 1)
        lam, bound = margin * np.sqrt(2 / n), np.sqrt(8 / n) / margin
        frame.model = SoftSVM(lam=lam, bias=False).fit(*training)
        w = frame.model.coef_
        plane = _plane_of(w)
        for ax, (X, y), count in zip(frame.axes, (training, test), (n, _DRAWN), strict=True):
            layers.decision_boundary(ax, layers.Line(plane @ w), margins=False)
            layers.points(ax, X[:count] @ plane.T, y[:count])
        z_training, z_test = (y * (X @ w) for X, y in (training, test))
        frame.numbers = {
            "λ": lam,
            "bound on hinge risk": bound,
            "test hinge loss": losses.hinge(z_test).mean(),
            "training hinge loss": losses.hinge(z_training).mean(),
            "test error": losses.zero_one(z_test).mean(),
        }
        if bound >= 1:
            frame.words.append("A bound of 1 or more is useless: w = 0 has a hinge risk of 1.")

    settings = {
        "margin": controls.slider("margin ρ", 0.3, 0.02, 0.9, 0.01),
        "n": controls.whole_slider("points n", 120, 4, 300),
        "d": controls.whole_slider("dimension d", 20, 2, 500),
    }
    title = "The bound depends on the margin and on n, but not on d"
    return Live(title, draw, settings, setup=_setup, panels=2, size=(6.6, 4.2), legend_rows=1)


def _setup(left: Axes, right: Axes) -> None:
    angles = np.linspace(0, 2 * np.pi, 100)
    for ax, name in ((left, "training set"), (right, "part of the test set")):
        style.frame(ax, [], ((-1.05, 1.05), (-1.05, 1.05)))
        ax.plot(np.cos(angles), np.sin(angles), ":", color=style.MUTED, lw=1, label="‖x‖ = R")
        style.label(ax, name, ("$x_1$ (signal)", "noise, in the direction that $w$ uses"))
        style.share_vertical(ax)


def _plane_of(w: np.ndarray) -> np.ndarray:
    """Two orthonormal rows whose span contains w. The first is the x₁ axis."""
    plane, noise = np.eye(2, len(w)), np.linalg.norm(w[1:])
    if noise > 1e-9 * abs(w[0]):  # otherwise w lies along x₁, and any second axis will do
        plane[1, 1:] = w[1:] / noise
    return plane
