"""Live figures of linear SVMs: the hard margin, the soft margin, and the hinge loss."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from lecturelib import HardSVM, NotSeparableError, SoftSVM, losses
from lecturelib.explore import controls
from lecturelib.explore.live import Frame, Live
from lecturelib.explore.points import Points
from lecturelib.plots import convex_hulls, layers, style


def margin(X: ArrayLike, y: ArrayLike, *, names: Sequence[str] | None = None) -> Live:
    """Move the points, and see the maximum-margin classifier. The model is a `HardSVM`.

    Parameters
    ----------
    X : array of shape (n, 2)
    y : array of shape (n,), with two classes
    names : two strings, optional
        The features' names and units.

    Examples
    --------
    >>> live = margin([[0, 0], [4, 0], [6, 3]], [-1, 1, 1])
    >>> live.editor.move(1, [2, 0])
    >>> round(live.model.margin_, 6)
    1.0
    """
    points = Points(X, y, names)

    def draw(frame: Frame, hulls: bool) -> None:
        [ax], X, y = frame.axes, points.X, points.y
        points.draw(ax)
        try:
            frame.model = svm = HardSVM().fit(X, y)
        except NotSeparableError as error:
            convex_hulls.hull_layer(ax, X, y, error)
            frame.words.append(
                "No line separates the classes, so the problem is infeasible. The star is a "
                "weighted average of the ringed points of one class, and also of the ringed "
                "points of the other class. It lies in the convex hulls of both classes."
            )
            return
        layers.decision_boundary(ax, svm)
        points.ring(ax, svm.support_)
        if hulls:
            convex_hulls.hull_layer(ax, X, y)
        frame.numbers = {
            "margin": svm.margin_,
            "½‖w‖²": svm.objective_,
            "support vectors": len(svm.support_),
        }

    settings = {"hulls": controls.switch("show the convex hulls")}
    return Live("The support vectors determine the boundary", draw, settings, points, editable=True)


def slack(
    X: ArrayLike, y: ArrayLike, *, C_mean: float = 10, names: Sequence[str] | None = None
) -> Live:
    """Set the mean form's ``C_mean``, and move the points. The model is a `SoftSVM`.

    ``C_mean`` is where the slider starts. The other arguments are as in `margin`.

    Examples
    --------
    >>> live = slack([[0, 0], [1, 0]], [-1, 1], C_mean=0.2)
    >>> round(live.numbers["margin"], 6)
    10.0
    """
    points = Points(X, y, names)

    def draw(frame: Frame, C_mean: float) -> None:
        [ax], X, y = frame.axes, points.X, points.y
        points.draw(ax)
        frame.model = svm = SoftSVM(C_mean=C_mean).fit(X, y)
        layers.decision_boundary(ax, svm)
        points.ring(ax, svm.support_)
        layers.slacks(ax, X, y, svm)
        frame.numbers = {
            "margin": svm.margin_,
            "support vectors": len(svm.support_),
            "total slack": svm.slack_.sum(),
            "½‖w‖²": svm.coef_ @ svm.coef_ / 2,
            "C_mean × mean ξ": C_mean * svm.slack_.mean(),
            "objective": svm.objective_,
            "training mistakes": np.sum(svm.slack_ >= 1),
        }
        frame.words += out_of_sight(frame, svm)

    settings = {"C_mean": controls.log_slider("C_mean", C_mean, 1e-2, 1e5)}
    title = "The trade-off between margin and slack"
    return Live(title, draw, settings, points, editable=True)


def hinge(
    X: ArrayLike, y: ArrayLike, *, lam: float = 0.05, names: Sequence[str] | None = None
) -> Live:
    """Set w and b by hand, to minimise J = λ‖w‖² + mean hinge loss.

    The model is your line, a `plots.Line`. The other arguments are as in `margin`.

    Examples
    --------
    >>> live = hinge([[-1, 0], [1, 0]], [-1, 1], lam=0.1)
    >>> live.set(w1=1, w2=0, b=0)
    >>> round(live.numbers["your J"], 6), round(live.numbers["minimum J"], 6)
    (0.1, 0.1)
    """
    points = Points(X, y, names)
    best = SoftSVM(lam=lam).fit(points.X, points.y)

    def draw(frame: Frame, w1: float, w2: float, b: float, reveal: bool) -> None:
        [ax], X, w = frame.axes, points.X, np.array([w1, w2])
        frame.model = line = layers.Line(w, b)
        layers.decision_boundary(ax, line, points.classes)
        layers.slacks(ax, X, points.y, line)
        if reveal:
            across, up, nodes = layers.grid(ax, 2)
            f = best.decision_function(nodes).reshape(across.shape)
            layers.where_zero(ax, across, up, f, color=style.COLORS[2], linewidth=2.5, zorder=1.5)
            ax.plot([], [], color=style.COLORS[2], linewidth=2.5, label="optimum")
        z = points.signs * line(X)
        penalty, loss = lam * w @ w, losses.hinge(z).mean()
        frame.numbers = {
            "λ": float(lam),
            "λ‖w‖²": penalty,
            "mean hinge loss": loss,
            "your J": penalty + loss,
            "minimum J": best.objective_,
            "your J − minimum": penalty + loss - best.objective_,
            "training mistakes": int(losses.zero_one(z).sum()),
        }
        if reveal:
            frame.numbers |= dict(zip(("best w₁", "best w₂"), best.coef_, strict=True))
            frame.numbers["best b"] = best.intercept_
        frame.words += out_of_sight(frame, line)

    # The sliders reach well past the optimum, in whatever units the data has.
    middle, spread = points.X.mean(axis=0), points.X.std(axis=0)
    unit = 1 / np.where(spread > 0, spread, 1)
    reach = np.maximum(3 * np.abs(best.coef_), 3 * unit)
    reach = np.append(reach, max(2 * abs(best.intercept_), 2 + reach @ np.abs(middle)))
    start = (0, unit[1], -unit[1] * middle[1])
    settings = {
        name: controls.slider(label, value, -far, far, controls.round_step(2 * far))
        for name, label, value, far in zip(
            ("w1", "w2", "b"), ("w₁", "w₂", "b"), start, reach, strict=True
        )
    }
    settings["reveal"] = controls.switch("show the optimum")
    return Live("Minimise J by hand", draw, settings, points, setup=points.pin)


def out_of_sight(frame: Frame, model: SoftSVM | layers.Line) -> list[str]:
    """A message if a linear decision boundary is not in the picture, and otherwise none."""
    f = getattr(model, "decision_function", model)(layers.grid(frame.axes[0], 2)[2])
    if np.ptp(f) < 1e-12:
        return ["Here w = 0, so f is the same everywhere and there is no decision boundary."]
    if f.min() > 0 or f.max() < 0:
        return [
            "The decision boundary is outside the picture: every point is given the same class."
        ]
    return []
