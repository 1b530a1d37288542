"""The live figure of Nyström and random Fourier features, which approximate the RBF kernel."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lecturelib import SoftSVM, kernels
from lecturelib.explore import controls
from lecturelib.explore.live import Frame, Live
from lecturelib.explore.points import Points
from lecturelib.plots import layers, style

_RESOLUTION = 90  # nodes across the picture, at which f is evaluated for each frame
_EXACT: dict[str, Any] = {"color": style.INK, "linewidth": 1.3, "linestyle": "dotted"}


def approximation(
    X: ArrayLike,
    y: ArrayLike,
    *,
    gamma: float = 1.0,
    C: float = 10.0,
    test: Any = None,
    names: Sequence[str] | None = None,
) -> Live:
    """Set the number of Nyström or Fourier features, and compare with the exact RBF kernel.

    The model is a pipeline: the features, then a linear `SoftSVM`. For a fixed random seed, raising
    the number keeps the earlier landmarks or frequencies. "error in K" is the root mean square
    error of the entries of the Gram matrix.

    Parameters
    ----------
    gamma : float
        Where the slider starts.
    C : float
        In the sum form, for both models.
    X, y, test, names
        As in `basis`.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> live = approximation(*datasets.moons(40))
    >>> live.set(m=40)  # every point is a landmark
    >>> round(live.numbers["error in K"], 6)
    0.0
    """
    points = Points(X, y, names)
    test = points.held_out(test)
    X_scored, y_scored = test or (points.X, points.y)
    error = "test error" if test else "training error"

    @lru_cache(maxsize=1)
    def exact(gamma: float, ax: Axes) -> tuple[SoftSVM, Any, float]:
        svm = SoftSVM(C=C, kernel=kernels.RBF(gamma)).fit(points.X, points.y)
        across, up, nodes = layers.grid(ax, _RESOLUTION)
        f = svm.decision_function(nodes).reshape(across.shape)
        return svm, (across, up, f), np.mean(svm.predict(X_scored) != y_scored)

    def setup(ax: Axes) -> None:
        points.setup(ax)
        layers.points(ax, points.X, points.y, points.classes, alpha=0.5)

    def draw(frame: Frame, method: str, m: int, gamma: float, seed: int) -> None:
        [ax], rng = frame.axes, np.random.default_rng(seed)
        if method == "Nyström":
            U = rng.permutation(points.X)[:m]
            phi = Nystroem(gamma=gamma, n_components=len(U), random_state=0).fit(U).transform
            ax.plot(*U.T, "o", color=style.ACCENT, ms=6.5, mec="white", label="landmark", zorder=4)
            if len(U) < m:
                frame.words.append(f"There are only {len(U)} points to use as landmarks.")
        else:
            phi = partial(_fourier_features, rng.normal(scale=np.sqrt(2 * gamma), size=(m // 2, 2)))
            if m % 2:
                frame.words.append(f"Fourier features come in pairs, so there are {m - 1}.")
        model = make_pipeline(FunctionTransformer(phi), SoftSVM(C=C)).fit(points.X, points.y)
        svm, surface, exact_error = exact(gamma, ax)
        layers.decision_boundary(ax, model, margins=False, resolution=_RESOLUTION)
        layers.where_zero(ax, *surface, label="exact kernel", **_EXACT)
        frame.model, Phi = model, phi(points.X)
        frame.numbers = {
            "error in K": np.sqrt(np.mean((Phi @ Phi.T - svm.kernel_(points.X)) ** 2)),
            error: np.mean(model.predict(X_scored) != y_scored),
            f"exact: {error}": exact_error,
            "exact: support vectors": len(svm.support_),
        }

    settings = {
        "method": controls.choice("method", ["Nyström", "Fourier"]),
        "m": controls.whole_slider("features", 16, 2, 128),
        "gamma": controls.log_slider("γ", gamma, gamma / 10, gamma * 10),
        "seed": controls.whole_slider("random seed", 1, 1, 9),
    }
    settings["m"].step = 2  # a frequency gives a cosine and a sine
    title = "A linear SVM on a few features approximates the kernel SVM"
    return Live(title, draw, settings, points, setup=setup)


def _fourier_features(omega: np.ndarray, X: ArrayLike) -> np.ndarray:
    """The random Fourier features of X, for the frequencies in the rows of omega."""
    angles = np.asarray(X) @ omega.T
    return np.hstack([np.cos(angles), np.sin(angles)]) / np.sqrt(len(omega))
