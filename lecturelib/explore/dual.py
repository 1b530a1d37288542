"""The live figure of the multipliers and the KKT conditions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib import SoftSVM
from lecturelib.explore import controls
from lecturelib.explore.linear import out_of_sight
from lecturelib.explore.live import Frame, Live
from lecturelib.explore.points import Points
from lecturelib.plots import layers, style
from lecturelib.plots.duality import kkt_conditions

_AGREEMENTS = (-2.0, 4.0)  # the axis is fixed, and points beyond it are drawn at its ends


def multipliers(
    X: ArrayLike, y: ArrayLike, *, C: float = 1.0, names: Sequence[str] | None = None
) -> Live:
    """Set C, in the sum form, and see each point's α against its agreement.

    The model is a `SoftSVM`. ``C`` is where the slider starts, and the rest is as in `margin`.

    Examples
    --------
    >>> live = multipliers([[0, 0], [1, 0], [5, 0]], [-1, 1, 1], C=10)
    >>> [live.numbers[f"points with {kind}"] for kind in ("α = 0", "0 < α < C", "α = C")]
    [1, 2, 0]
    """
    points = Points(X, y, names)

    def setup(left: Axes, right: Axes) -> None:
        points.pin(left)
        kkt_conditions(_AGREEMENTS, [1, 0], points.classes, C=1, ax=right)
        for line in [line for line in right.lines if line.get_gid() == "class"]:
            line.remove()
        for words in right.texts:
            words.set_fontsize(8.5)
        style.label(right, None, ("agreement $z$, clipped to this axis", r"$\alpha \,/\, C$"))

    def draw(frame: Frame, C: float) -> None:
        (left, right), X, y = frame.axes, points.X, points.y
        frame.model = svm = SoftSVM(C=C).fit(X, y)
        alpha, z = svm.alpha_, points.signs * svm.decision_function(X)
        bounded = np.isclose(alpha, C, rtol=1e-9, atol=0)
        free = (alpha > 0) & ~bounded
        pairs = np.column_stack([z.clip(*_AGREEMENTS), alpha / C])
        layers.decision_boundary(left, svm)
        layers.points(right, pairs, y)
        for ax, places in ((left, X), (right, pairs)):
            layers.rings(ax, places[bounded], "α = C", n=len(X))
            diamonds: Any = layers.rings(ax, places[free], "0 < α < C", n=len(X))[0]
            diamonds.set(marker="D", markeredgecolor=style.ACCENT)
        w = (alpha * points.signs) @ X
        frame.numbers = {
            "points with α = 0": np.sum(alpha == 0),
            "points with 0 < α < C": free.sum(),
            "points with α = C": bounded.sum(),
            "largest α": alpha.max(),
            "primal objective": svm.objective_,
            "dual objective": alpha.sum() - w @ w / 2,
        }
        if not free.any():
            frame.words.append(
                "No α lies strictly between 0 and C, so b may not be unique. The library takes "
                "the middle of the interval in which the KKT conditions hold."
            )
        frame.words += out_of_sight(frame, svm)

    settings = {"C": controls.log_slider("C (sum form)", C, 1e-3, 1e3)}
    title = "At every C, every point satisfies the KKT conditions"
    return Live(title, draw, settings, points, setup=setup, panels=2, size=(8.4, 3.9))
