"""Predictions that are not one class: a tube, a set of labels, a chain of labels, a region."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib.plots import layers, style
from lecturelib.plots.grids import AMOUNT
from lecturelib.plots.plane import prepare

# The two ends of each segment, in the order of ``datasets.segments``.
_SEGMENTS = np.array(
    [
        [(0.17, 2), (0.83, 2)],
        [(0, 1.17), (0, 1.83)],
        [(1, 1.17), (1, 1.83)],
        [(0.17, 1), (0.83, 1)],
        [(0, 0.17), (0, 0.83)],
        [(1, 0.17), (1, 0.83)],
        [(0.17, 0), (0.83, 0)],
    ]
)


def tube(
    X: ArrayLike,
    y: ArrayLike,
    model: Any,
    *,
    rivals: Mapping[str, Any] | None = None,
    support: bool = True,
    title: str | None = None,
    names: Sequence[str] = ("$x$", "$y$"),
    ax: Axes | None = None,
) -> None:
    """Draw an `SVR` of one feature over its training data: f solid, and f ± ε dashed.

    Parameters
    ----------
    X, y : arrays of shapes (n, 1) and (n,)
    model : fitted SVR
    rivals : dict, optional
        Other functions of X to draw, by name, such as another model's ``predict``.
    support : bool
        Ring the support vectors, and join those that have slack to the tube.
    title, names, ax
        As in `points`.

    Examples
    --------
    >>> from lecturelib import SVR
    >>> X, y = [[0], [1], [2]], [0, 4, 6]
    >>> tube(X, y, SVR(epsilon=1).fit(X, y))
    """
    X, y = one_feature(X, y)
    ax = style.axes(ax)
    ax.set_xlim(span(X, 1 / 30))
    tube_marks(ax, X, y, model, rivals, support)
    style.label(ax, title, names)
    style.legend(ax)


def one_feature(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """X and y as new arrays, if a tube can be drawn over them."""
    X, y = np.array(X, dtype=float), np.array(y, dtype=float)
    if y.ndim != 1 or X.shape != (len(y), 1) or not len(y):
        raise ValueError(f"A tube needs X of shape (n, 1) and n targets; got {X.shape}, {y.shape}.")
    if not (np.isfinite(X).all() and np.isfinite(y).all()):
        raise ValueError("X or y holds NaN or infinity. Drop those rows.")
    return X, y


def span(values: np.ndarray, spare: float) -> tuple[float, float]:
    """The range of the values, extended at each end by the fraction ``spare`` of its length."""
    padding = spare * np.ptp(values) or 1
    return values.min() - padding, values.max() + padding


def tube_marks(
    ax: Axes,
    X: np.ndarray,
    y: np.ndarray,
    model: Any,
    rivals: Mapping[str, Any] | None = None,
    support: bool = True,
) -> None:
    """The marks of `tube`, across the whole width of the axes."""
    x, epsilon, across = X[:, 0], model.epsilon, np.linspace(*ax.get_xlim(), 300)
    f = model.predict(layers.as_fitted(model, across[:, None]))
    ax.fill_between(across, f - epsilon, f + epsilon, color=style.tint(style.COLORS[0]), lw=0)
    ax.plot(across, f, color=style.INK, linewidth=1.7, label="$f(x)$")
    for bound, name in ((f + epsilon, r"$f(x) \pm \varepsilon$"), (f - epsilon, None)):
        ax.plot(across, bound, "--", color=style.INK, linewidth=1, label=name)
    for i, (name, other) in enumerate((rivals or {}).items()):
        color = style.SERIES[2 + i % 4]
        ax.plot(across, other(across[:, None]), "-.", color=color, linewidth=1.9, label=name)
    ax.plot(x, y, "o", color=style.MUTED, ms=5, mec="white", mew=0.5, zorder=3)
    if support:
        f = model.predict(layers.as_fitted(model, X))
        nearest, out = np.clip(y, f - epsilon, f + epsilon), model.slack_ > 0
        ax.vlines(x[out], nearest[out], y[out], color=style.ACCENT, lw=1.4, label="slack")
        layers.rings(ax, np.column_stack([x, y])[model.support_], n=len(x))


def accepted_region(
    X: ArrayLike,
    y: ArrayLike,
    model: Any,
    *,
    title: str | None = None,
    names: Sequence[str] | None = None,
    limits: style.Limits | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw points over the region that a one-class model accepts. Those outside are hollow.

    The labels y only colour the points. The other arguments are those of `points`.

    Examples
    --------
    >>> from lecturelib import OneClassSVM, datasets
    >>> X, y = datasets.blobs()
    >>> accepted_region(X, y, OneClassSVM(nu=0.2).fit(X))
    """
    X, y, ax = prepare(X, y, title, names, limits, ax, model)
    across, up, nodes = layers.grid(ax, 200)
    f = model.decision_function(layers.as_fitted(model, nodes)).reshape(across.shape)
    layers.where_positive(ax, across, up, f, color=style.tint(style.MUTED, 0.16))
    layers.where_zero(ax, across, up, f, color=style.INK, linewidth=1.5, zorder=5)
    dots: list[Any] = layers.points(ax, X, y)
    outside = model.predict(layers.as_fitted(model, X)) < 0
    for dot, label in zip(dots, np.unique(y), strict=True):
        look = {"marker": dot.get_marker(), "ms": dot.get_markersize(), "color": dot.get_color()}
        ax.plot(*X[outside & (y == label)].T, linestyle="none", mfc="white", zorder=4, **look)
    ax.plot([], [], color=style.INK, linewidth=1.5, label="decision boundary")
    ax.plot([], [], "o", color=style.MUTED, mfc="white", label="hollow: predicted novel")
    style.legend(ax)


def seven_segment_displays(
    X: ArrayLike, Y: ArrayLike, truth: ArrayLike | None = None, *, title: str | None = None
) -> None:
    """Draw each 8 × 8 image in X above the seven-segment display given by its row of Y.

    Segments that differ from ``truth`` are coloured: solid if wrongly on, dotted if wrongly off.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> seven_segment_displays(datasets.digits().X[:10], datasets.segments().X)
    """
    images, Y = np.reshape(X, (-1, 8, 8)), np.asarray(Y)
    truth = Y if truth is None else np.asarray(truth)
    if not Y.shape == truth.shape == (len(images), 7):
        raise ValueError(f"Each of the {len(images)} images needs 7 labels; got shape {Y.shape}.")
    looks: dict[tuple[int, int], dict[str, Any]] = {
        (1, 1): {"color": style.INK, "label": "on"},
        (0, 0): {"color": style.tint(style.RULE, 0.4), "label": "off"},
        (1, 0): {"color": style.COLORS[5], "label": "on by mistake"},
        (0, 1): {"color": style.COLORS[0], "label": "off by mistake", "ls": (0, (0.4, 0.4))},
    }
    panels = style.panels(2 * len(Y), title, columns=len(Y), size=(0.85, 1.05))
    for i, (above, below) in enumerate(zip(panels[: len(Y)], panels[len(Y) :], strict=True)):
        above.imshow(images[i], cmap=AMOUNT, vmin=0, vmax=images.max())
        above.set(xticks=[], yticks=[])
        for ends, lit, wanted in zip(_SEGMENTS, Y[i], truth[i], strict=True):
            below.plot(*ends.T, linewidth=4.5, solid_capstyle="butt", **looks[lit, wanted])
        below.set(xlim=(-0.6, 1.6), ylim=(-0.2, 2.2), aspect="equal")
        below.set_axis_off()
    style.legend(panels[-1])


def trellis(
    scores: ArrayLike,
    paths: Mapping[str, ArrayLike],
    labels: Sequence[str],
    positions: Sequence[str],
    *,
    title: str | None = None,
    names: Sequence[str] = ("position", "label"),
    ax: Axes | None = None,
) -> None:
    """Draw every labelling of a chain as a path through its scores, and highlight a few.

    Parameters
    ----------
    scores : array of shape (T, k)
        The score of each label at each position.
    paths : dict
        Each labelling's name, and the number of its label at each position.
    labels, positions : lists of k and of T names
    title, names, ax
        As in `points`.

    Examples
    --------
    >>> trellis([[1, 0], [0, 2]], {"best": [0, 1]}, ["dry", "wet"], ["Monday", "Tuesday"])
    """
    scores, ax = np.asarray(scores, dtype=float), style.axes(ax, size=(8.2, 3.7))
    T, k = scores.shape
    for t, before, after in np.ndindex(T - 1, k, k):
        ax.plot([t, t + 1], [before, after], color=style.RULE, linewidth=0.8)
    for i, (name, path) in enumerate(paths.items()):
        look: dict[str, Any] = {"lw": 2, "ls": "--"} if i else {"lw": 6, "alpha": 0.55}
        ax.plot(np.asarray(path), color=style.SERIES[(1 - i) % 6], label=name, **look)
    box = {"boxstyle": "round,pad=0.45", "facecolor": "white", "edgecolor": style.MUTED}
    for (t, c), score in np.ndenumerate(scores):
        number = f"{score:z.2f}".replace("-", "−")
        ax.text(t, c, number, ha="center", va="center", color=style.INK, size=10, bbox=box)
    ax.set_xticks(range(T), [style.literal(name) for name in positions])
    ax.set_yticks(range(k), [style.literal(name) for name in labels])
    ax.set(xlim=(-0.35, T - 0.65), ylim=(k - 0.65, -0.35))
    ax.tick_params(length=0, labelcolor=style.INK, labelsize=10)
    ax.spines[:].set_visible(False)
    style.label(ax, title, names)
    style.legend(ax)
