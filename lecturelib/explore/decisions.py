"""Live figures of decisions: a threshold, and a matrix of misclassification costs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib import MulticlassSVM, losses, metrics
from lecturelib.explore import controls
from lecturelib.explore.classes import RESOLUTION
from lecturelib.explore.live import Frame, Live
from lecturelib.explore.points import Points
from lecturelib.plots import decisions, layers, multiclass, style


def threshold(y: ArrayLike, scores: ArrayLike, positive: Any, *, curves: bool = True) -> Live:
    """Move the threshold t: a point is predicted positive when its score is at least t.

    The model is the `metrics.ConfusionMatrix` at t, whose labels are True (positive) and False.

    Parameters
    ----------
    y : array of shape (n,)
        The actual labels.
    scores : array of shape (n,)
        Such as f(x).
    positive : label
        The class that a high score stands for.
    curves : bool
        Show the precision-recall and ROC curves. If False, show the confusion matrix instead.

    Examples
    --------
    >>> live = threshold(["ill", "well", "ill"], [2.0, 0.5, -1.0], positive="ill")
    >>> live.set(t=1)
    >>> live.numbers["precision"], live.numbers["recall"]
    (1.0, 0.5)
    """
    curve = metrics.by_threshold(y, scores, positive)
    f = np.asarray(scores, dtype=float)
    step = controls.round_step(np.ptp(f) or 1)
    # The top of the slider is past every score, where nothing is predicted positive.
    start = 0 if f.min() <= 0 <= f.max() else np.median(f)
    slider = controls.slider("threshold t", start, f.min() - step, f.max() + step, step)

    def setup(strips: Axes, *others: Axes) -> None:
        decisions.score_strips(y, f, {}, title="scores", ax=strips)
        strips.set_xlim(slider.min - 5 * step, slider.max + 5 * step)
        strips.tick_params(axis="y", labelleft=False)  # the legend names the classes
        if curves:
            strips.set_box_aspect(1)
            decisions.tradeoffs(curve, ax=others)
        else:
            decisions.confusion_axes(others[0], ["positive", "negative"], "confusion matrix")

    def draw(frame: Frame, t: float) -> None:
        strips, *others = frame.axes
        row = curve[curve.threshold >= t].iloc[-1]
        frame.model = m = metrics.ConfusionMatrix(
            [[row.tp, row.fp], [row.fn, row.tn]], [True, False]
        )
        tp, fp, fn, tn = m.outcomes(True)
        strips.axvline(t, color=style.ACCENT, linewidth=1.8, label="threshold", zorder=4)
        if curves:
            precision_recall, roc = others
            look: dict[str, Any] = dict(color=style.ACCENT, markersize=9, markeredgecolor="white")
            precision_recall.plot(row.recall, row.precision, "o", **look)
            roc.plot(row.false_positive_rate, row.recall, "o", **look)
        else:
            decisions.confusion_cells(others[0], m, positive=True)
        frame.numbers = {
            "true positives": tp,
            "false positives": fp,
            "false negatives": fn,
            "true negatives": tn,
            "precision": m.precision(True),
            "recall": m.recall(True),
            "F1": m.f1(True),
            "accuracy": m.accuracy(),
        }
        if not tp + fp:
            frame.words.append("Nothing is predicted positive, so precision is 0/0: undefined.")
        elif not fn + tn:
            frame.words.append("Everything is predicted positive.")

    title = "The threshold sets the trade-off between precision and recall"
    layout: dict[str, Any] = dict(panels=3 if curves else 2, size=(8.4, 3.3), legend_rows=1)
    return Live(title, draw, {"t": slider}, setup=setup, **layout)


def costs(
    X: ArrayLike,
    y: ArrayLike,
    *,
    cost: ArrayLike | None = None,
    test: Any = None,
    names: Sequence[str] | None = None,
) -> Live:
    """Edit Δ and see which mistakes change. The model is ``MulticlassSVM(lam=0.01, bias=True)``.

    The decision boundary for the zero-one cost is dotted. "Mean cost" is the empirical risk.

    Parameters
    ----------
    X, y, names
        As in `margin`, with up to four classes.
    cost : array of shape (k, k), optional
        The Δ to start from, as ``cost[predicted, actual]`` over the sorted classes.
    test : (X_test, y_test), optional
        The points to count the mistakes on. By default they are the training points.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> live = costs(*datasets.fan())
    >>> live.set(cost=[[0, -1, 1], [1, 0, 1], [1, 1, 0]])
    >>> live.model is None, "negative" in live.message
    (True, True)
    """
    points = Points(X, y, names, most_classes=4)
    labels, k = points.classes.tolist(), len(points.classes)
    X_test, y_test = points.held_out(test) or (points.X, points.y)

    def fit(cost: Any) -> tuple[MulticlassSVM, metrics.ConfusionMatrix]:
        svm = MulticlassSVM(lam=0.01, cost=cost, bias=True).fit(points.X, points.y)
        return svm, metrics.confusion_matrix(y_test, svm.predict(X_test), labels)

    table = controls.CostTable(losses.check_cost(cost, k), labels)
    zero_one, plain = fit(None)
    darkest = 2 * plain.counts[~np.eye(k, dtype=bool)].max(initial=1)

    def setup(left: Axes, right: Axes) -> None:
        points.pin(left)
        where = "training" if test is None else "test"
        decisions.confusion_axes(right, labels, f"on {len(y_test):,} {where} points")

    def draw(frame: Frame, cost: list[list[float]]) -> None:
        left, right = frame.axes
        if not np.any(cost):
            raise ValueError("Every cost is 0, so no class is preferred. Make one cost positive.")
        frame.model, m = fit(cost)
        layers.regions(left, frame.model, RESOLUTION)
        multiclass.dotted_boundary(left, zero_one, "trained with zero-one", RESOLUTION)
        decisions.confusion_cells(right, m, darkest)
        frame.numbers = {
            "mean cost, trained with this Δ": m.risk(cost),
            "mean cost, trained with zero-one": plain.risk(cost),
            "accuracy, trained with this Δ": m.accuracy(),
            "accuracy, trained with zero-one": plain.accuracy(),
        }
        never = [str(label) for label, row in zip(labels, m.counts, strict=True) if not row.any()]
        if never:
            frame.words.append(f"Nothing is predicted to be {' or '.join(never)}.")

    title = "The costs Δ change the decision boundary"
    look: dict[str, Any] = dict(setup=setup, panels=2, size=(8.4, 3.6), legend_rows=1)
    return Live(title, draw, {"cost": table}, points, **look)
