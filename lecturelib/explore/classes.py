"""Live figures of several classes: the greedy methods, and the multiclass SVM beside them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib import AllPairs, MulticlassSVM, OneVsAll, SoftSVM
from lecturelib.explore import controls
from lecturelib.explore.live import Frame, Live
from lecturelib.explore.points import Points
from lecturelib.plots import layers, multiclass, style

RESOLUTION = 80  # nodes across the picture, at which the scores are evaluated for each frame
_METHODS = {"one-versus-all": OneVsAll, "all-pairs": AllPairs}


def greedy(X: ArrayLike, y: ArrayLike, *, names: Sequence[str] | None = None) -> Live:
    """Choose `OneVsAll` or `AllPairs`, and λ. See the binary classifiers and their conflicts.

    y holds up to three classes. The arguments are as in `margin`.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> live = greedy(*datasets.fan())
    >>> live.numbers["training mistakes"]
    6
    """
    points = Points(X, y, names, most_classes=3)

    def draw(frame: Frame, method: str, lam: float, settled: bool) -> None:
        [ax], X, y = frame.axes, points.X, points.y
        frame.model = model = _METHODS[method](SoftSVM(lam=lam)).fit(X, y)
        layers.regions(ax, model, RESOLUTION, borders=settled)
        if not settled:
            multiclass.ties(ax, model, 2 * RESOLUTION)
            multiclass.binary_boundaries(ax, model, 2)
        points.cross(ax, wrong := model.predict(X) != y)
        nodes = layers.grid(ax, RESOLUTION)[2]
        ambiguous = multiclass.picked_by_signs(model, np.vstack([X, nodes])).sum(axis=1) != 1
        frame.numbers = {
            "training mistakes": wrong.sum(),
            "ambiguous points": ambiguous[: len(X)].sum(),
            "ambiguous fraction of the area": ambiguous[len(X) :].mean(),
            "smallest binary margin": min(each.margin_ for each in model.estimators_),
        }

    settings = {
        "method": controls.choice("method", list(_METHODS)),
        "lam": controls.log_slider("λ", 1e-2, 1e-5, 10),
        "settled": controls.switch("show the final decision boundary"),
    }
    title = "The binary classifiers are trained separately"
    return Live(title, draw, settings, points, setup=points.pin, legend_rows=3)


def joint(X: ArrayLike, y: ArrayLike, *, names: Sequence[str] | None = None) -> Live:
    """A greedy method beside `MulticlassSVM`, at one λ. The model is the `MulticlassSVM`.

    y holds up to six classes. The arguments are as in `margin`.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> live = joint(*datasets.fan())
    >>> live.numbers["greedy: training mistakes"], live.numbers["joint: training mistakes"]
    (6, 0)
    """
    points = Points(X, y, names, most_classes=6)

    def setup(left: Axes, right: Axes) -> None:
        for ax, title in ((left, "greedy"), (right, "joint")):
            points.pin(ax)
            style.label(ax, title, (ax.get_xlabel(), ax.get_ylabel()))

    def draw(frame: Frame, method: str, lam: float, bias: bool) -> None:
        X, y = points.X, points.y
        frame.model = svm = MulticlassSVM(lam=lam, bias=bias).fit(X, y)
        models = {"greedy": _METHODS[method](SoftSVM(lam=lam)).fit(X, y), "joint": svm}
        for ax, (name, model) in zip(frame.axes, models.items(), strict=True):
            layers.regions(ax, model, RESOLUTION)
            points.cross(ax, wrong := model.predict(X) != y)
            frame.numbers[f"{name}: training mistakes"] = wrong.sum()
        frame.numbers["joint: λ‖w‖²"] = lam * np.sum(svm.coef_**2)
        frame.numbers["joint: mean hinge loss"] = svm.slack_.mean()

    settings = {
        "method": controls.choice("greedy method", list(_METHODS)),
        "lam": controls.log_slider("λ", 1e-2, 1e-5, 10),
        "bias": controls.switch("give the joint model offsets"),
    }
    title = "Greedy training beside joint (end-to-end) training"
    return Live(
        title, draw, settings, points, setup=setup, panels=2, size=(8.4, 3.8), legend_rows=1
    )
