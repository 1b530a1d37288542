"""Live figures of a curved decision boundary: polynomial features, and kernels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from lecturelib import SoftSVM, features, kernels
from lecturelib.explore import controls
from lecturelib.explore.live import Frame, Live
from lecturelib.explore.points import Points
from lecturelib.plots import layers

_RESOLUTION = 110  # nodes across the picture, at which f is evaluated for each frame
_DEGREES = {"polynomial, degree 2": 2, "polynomial, degree 3": 3, "polynomial, degree 5": 5}


def basis(
    X: ArrayLike, y: ArrayLike, *, test: Any = None, names: Sequence[str] | None = None
) -> Live:
    """Set the degree of the polynomial features, and λ.

    The model is a pipeline: `StandardScaler`, `features.polynomial`, `SoftSVM`.

    Parameters
    ----------
    test : (X_test, y_test), optional
        Held-out points, whose error is shown too.
    X, y, names
        As in `margin`.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> live = basis(*datasets.xor())
    >>> live.set(degree=2)
    >>> live.numbers["features"], live.numbers["training error"]
    (6, 0.0)
    """
    points = Points(X, y, names)
    test = points.held_out(test)

    def draw(frame: Frame, degree: int, lam: float) -> None:
        lift = FunctionTransformer(features.polynomial, kw_args={"degree": degree})
        model = make_pipeline(StandardScaler(), lift, SoftSVM(lam=lam)).fit(points.X, points.y)
        frame.numbers["features"] = features.count(2, degree)
        _report(frame, points, test, model, model[-1])

    settings = {
        "degree": controls.whole_slider("degree", 3, 1, 9),
        "lam": controls.log_slider("λ", 1e-4, 1e-5, 100),
    }
    title = "The degree and λ control overfitting"
    return Live(title, draw, settings, points, setup=points.pin)


def kernel(
    X: ArrayLike, y: ArrayLike, *, test: Any = None, names: Sequence[str] | None = None
) -> Live:
    """Choose the kernel, γ and λ, and move the points. The model is a `SoftSVM`.

    γ starts at the power of ten that suits the size of the data. The arguments are as in `basis`.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> live = kernel(*datasets.xor())
    >>> live.set(kernel="polynomial, degree 2", gamma=0.5)
    >>> live.model.kernel_
    Polynomial(gamma=0.5)
    """
    points = Points(X, y, names)
    test = points.held_out(test)

    def draw(frame: Frame, kernel: str, gamma: float, lam: float) -> None:
        points.draw(frame.axes[0])
        chosen: Any = kernels.RBF(gamma)
        if kernel == "linear":
            chosen = kernels.Linear()
            frame.words.append("The linear kernel has no γ.")
        elif kernel in _DEGREES:
            chosen = kernels.Polynomial(_DEGREES[kernel], gamma)
        svm = SoftSVM(lam=lam, kernel=chosen).fit(points.X, points.y)
        _report(frame, points, test, svm, svm)

    gamma = 10.0 ** -np.round(np.log10(points.X.var(axis=0).sum() or 1))
    settings = {
        "kernel": controls.choice("kernel", ["RBF", *_DEGREES, "linear"]),
        "gamma": controls.log_slider("γ", gamma, gamma / 100, gamma * 100),
        "lam": controls.log_slider("λ", 1e-3, 1e-5, 10),
    }
    return Live(
        "The kernel and γ set the shape of the boundary", draw, settings, points, editable=True
    )


def _report(frame: Frame, points: Points, test: Any, model: Any, svm: Any) -> None:
    """Draw and measure a model that is the `SoftSVM` ``svm``, or a pipeline that ends in it."""
    [ax], frame.model = frame.axes, model
    layers.decision_boundary(ax, model, resolution=_RESOLUTION)
    points.ring(ax, svm.support_)
    frame.numbers |= {
        "support vectors": len(svm.support_),
        "margin": svm.margin_,
        "λ‖w‖²": svm.lam / svm.margin_**2,
        "mean hinge loss": svm.slack_.mean(),
        "training error": np.mean(model.predict(points.X) != points.y),
    }
    if test:
        frame.numbers["test error"] = np.mean(model.predict(test[0]) != test[1])
