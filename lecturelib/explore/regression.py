"""The live figure of support vector regression."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib import SVR, kernels
from lecturelib.explore import controls
from lecturelib.explore.live import Frame, Live
from lecturelib.explore.points import MOST, sample
from lecturelib.plots import style
from lecturelib.plots.outputs import one_feature, span, tube_marks


def tube(
    X: ArrayLike,
    y: ArrayLike,
    *,
    epsilon: float = 0.1,
    C: float = 1.0,
    gamma: float = 1.0,
    test: Any = None,
    names: Sequence[str] = ("$x$", "$y$"),
) -> Live:
    """Set ε, C in the sum form, and the RBF kernel's γ, and see how the tube changes.

    The model is an `SVR`. Errors are mean absolute errors.

    Parameters
    ----------
    X, y : arrays of shapes (n, 1) and (n,)
    epsilon, C, gamma : float
        Where the sliders start.
    test : (X_test, y_test), optional
        Held-out data, for the test error.
    names : two strings

    Examples
    --------
    >>> live = tube([[0], [1], [2]], [0, 2, 1])
    >>> live.set(epsilon=1.1)  # wide enough for a horizontal tube to contain all three
    >>> live.numbers["support vectors"]
    0
    """
    if test is not None and (not isinstance(test, tuple | list) or len(test) != 2):
        raise ValueError("test must be a pair: write test=(X_test, y_test).")
    if not 0 <= epsilon < np.inf:
        raise ValueError(f"epsilon must be finite, and 0 or more. Got {epsilon}.")
    x, target, notes = _read(X, y, MOST, "points")
    scored = {"training error": (x, target)}
    if test is not None:
        x_test, target_test, note = _read(test[0], test[1], 5 * MOST, "test points")
        scored["test error"], notes = (x_test, target_test), notes + note
    height, spread = np.ptp(target) or 1, x.var() or 1

    def setup(ax: Axes) -> None:
        ax.set(xlim=span(x, 1 / 30), ylim=span(target, 1 / 5))
        style.label(ax, None, names)

    def draw(frame: Frame, epsilon: float, C: float, gamma: float) -> None:
        frame.model = svr = SVR(C=C, epsilon=epsilon, kernel=kernels.RBF(gamma)).fit(x, target)
        tube_marks(frame.axes[0], x, target, svr)
        frame.numbers = {
            "support vectors": len(svr.support_),
            "outside the tube": np.sum(svr.slack_ > 0),
            **{name: np.mean(abs(y - svr.predict(X))) for name, (X, y) in scored.items()},
        }
        if not len(svr.support_):
            frame.words.append(
                "A horizontal tube contains every point, so w = 0 and there is no support vector."
            )
        frame.words += notes

    widest = max(0.6 * height, epsilon)
    settings = {
        "epsilon": controls.slider("ε", epsilon, 0, widest, controls.round_step(widest)),
        "C": controls.log_slider("C (sum form)", C, height / 1000, 10 * height),
        "gamma": controls.log_slider("γ", gamma, 0.1 / spread, 500 / spread),
    }
    title = "Points strictly inside the tube are not support vectors"
    return Live(title, draw, settings, setup=setup, legend_rows=1)


def _read(
    X: ArrayLike, y: ArrayLike, most: int, what: str
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    X, y = one_feature(X, y)
    rows, note = sample(np.zeros(len(y)), most, what)
    return X[rows], y[rows], [note] if note else []
