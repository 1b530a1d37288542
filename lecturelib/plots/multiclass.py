"""Several classes in the plane: binary classifiers, their ties, and the class weight vectors."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from types import SimpleNamespace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from lecturelib.plots import layers, plane, style

_TIED = style.tint(style.ACCENT, 0.3)


def binary_classifiers(
    X: ArrayLike,
    y: ArrayLike,
    model: Any,
    *,
    title: str | None = None,
    names: Sequence[str] | None = None,
    ax: Sequence[Axes] | None = None,
) -> None:
    """Draw each binary classifier of a fitted `OneVsAll` or `AllPairs` in a panel of its own.

    Points that a classifier was not trained on are faint. The other arguments are as in `compare`.

    Examples
    --------
    >>> from lecturelib import AllPairs, SoftSVM, datasets
    >>> X, y = datasets.pinwheel()
    >>> binary_classifiers(X, y, AllPairs(SoftSVM()).fit(X, y))
    """
    tasks = _tasks(model)
    panels = style.panels(len(tasks), title) if ax is None else ax
    for panel, (heading, sides, binary) in zip(panels, tasks, strict=True):
        points, labels, panel = plane.prepare(X, y, heading, names, None, panel, model)
        layers.decision_boundary(panel, binary, colors=_colors(model, sides))
        seen = np.isin(labels, model.classes_ if sides[0] is None else sides)
        for faint in layers.points(panel, points[~seen], labels[~seen], model.classes_, alpha=0.2):
            faint.set_label("_unseen")
        layers.points(panel, points[seen], labels[seen], model.classes_)
        style.share_vertical(panel)
        style.legend(panel)


def ambiguous_regions(
    X: ArrayLike,
    y: ArrayLike,
    model: Any,
    *,
    title: str | None = None,
    names: Sequence[str] | None = None,
    limits: style.Limits | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw the boundary of each binary classifier, and where their signs pick no single class.

    The arguments are as in `regions`.

    Examples
    --------
    >>> from lecturelib import AllPairs, SoftSVM, datasets
    >>> X, y = datasets.pinwheel()
    >>> ambiguous_regions(X, y, AllPairs(SoftSVM()).fit(X, y))
    """
    X, y, ax = plane.prepare(X, y, title, names, limits, ax, model)
    across, up, nodes = layers.grid(ax, 400)
    picked = picked_by_signs(model, nodes)
    for c, (color, _) in enumerate(style.class_styles(model.classes_).values()):
        wins = (picked[:, c] & (picked.sum(axis=1) == 1)).reshape(across.shape)
        layers.where_positive(ax, across, up, wins - 0.5, color=style.tint(color, 0.15))
    layers.points(ax, X, y, model.classes_)
    binary_boundaries(ax, model)
    ties(ax, model)
    style.legend(ax)


def class_vectors(
    X: ArrayLike,
    y: ArrayLike,
    W: ArrayLike,
    *,
    title: str | None = None,
    limits: style.Limits | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw the rows of W as arrows, over the regions in which each has the largest ⟨w, x⟩.

    The arrows share one scale, at which they stop short of the points. If that makes them small,
    give ``limits`` near the origin. The other arguments are as in `points`.

    Examples
    --------
    >>> class_vectors([[-2, 0], [0, 2], [2, 0]], [0, 1, 2], [[-1, 0], [0, 1], [1, 0]])
    """
    W, classes = np.asarray(W, dtype=float), np.unique(y)
    if W.shape != (len(classes), 2):
        raise ValueError(f"W has shape {W.shape}. Give a row of 2 weights for each class in y.")
    # Narrow regions have no room beside an arrow, so it is shorter and is named beyond its tip.
    narrow = len(classes) > 4
    arrows = _clear_of_points(W, plane.check(X, y)[0], longest=0.4 if narrow else 0.65)
    if limits is None:
        ax = style.axes(ax)
        style.frame(ax, np.vstack([X, 1.1 * arrows, [0, 0]]))
    X, y, ax = plane.prepare(X, y, title, None, limits, ax)
    layers.regions(ax, SimpleNamespace(classes_=classes, class_scores=lambda nodes: nodes @ W.T))
    layers.points(ax, X, y)
    for (label, (color, _)), tip in zip(style.class_styles(classes).items(), arrows, strict=True):
        layers.arrow(ax, (0, 0), tip, zorder=2, color=color, linewidth=2, shrinkB=0)
        name = f"$w_{{{label}}}$" if isinstance(label, int) else style.literal(label)
        away = 8 * tip if narrow else 11 * _roomier_side(tip, arrows)
        offset = tuple(away / (np.hypot(*tip) or 1))
        text = ax.annotate(name, tuple(tip), offset, textcoords="offset points")
        text.set(ha="center", va="center", color=style.INK, zorder=5)
        text.set_path_effects([withStroke(linewidth=3, foreground=style.tint(color, 0.15))])
    layers.origin(ax)
    style.legend(ax)


def score_bars(
    cases: Mapping[str, ArrayLike], actual: int, cost: ArrayLike, *, title: str | None = None
) -> None:
    """Draw the multiclass hinge loss of one point, for each named list of class scores.

    ``actual`` is the point's class, and ``cost[predicted, actual]`` is Δ.

    Examples
    --------
    >>> score_bars({"too close": [3, 2.5, 1]}, actual=0, cost=1 - np.eye(3))
    """
    extra = np.asarray(cost, dtype=float)[:, actual]
    every = np.array(list(cases.values()), dtype=float)
    k = len(extra)
    colors = [style.tint(color, 0.75) for color, _ in style.class_styles(range(k)).values()]
    for ax, name, scores in zip(style.panels(len(cases), title), cases, every, strict=True):
        largest = (scores + extra).argmax()
        level, top = scores[actual], scores[largest] + extra[largest]
        ax.bar(range(k), scores, 0.6, color=colors)
        look: dict[str, Any] = dict(color="white", edgecolor=style.RULE, hatch="///")
        ax.bar(range(k), extra, 0.6, bottom=scores, **look)[0].set_label("cost Δ")
        ax.axhline(level, color=style.INK, ls="dashed", lw=1, label="score of the actual class")
        ax.plot([largest] * 2, [level, top], color=style.ACCENT, lw=5, label="loss")
        ax.lines[-1].set_solid_capstyle("butt")
        ax.set_xticks(range(k), [f"{c} (actual)" if c == actual else str(c) for c in range(k)])
        ax.set_ylim(min(0, every.min()), 1.08 * (every + extra).max())
        style.label(
            ax,
            f"{name}: loss {top - level:.1f}",
            ("class", "score" if ax is ax.figure.axes[0] else ""),
        )
        style.legend(ax)


def binary_boundaries(ax: Axes, model: Any, resolution: int = 100) -> list[Artist]:
    """A layer: the boundary of each binary classifier of a fitted `OneVsAll` or `AllPairs`.

    Each line alternates the colours of its two classes, with white for "the rest". Black lines
    are kept for the whole model's decision boundary and for margin boundaries.
    """
    across, up, nodes = layers.grid(ax, resolution)
    artists: list[Artist] = []
    for name, sides, binary in _tasks(model):
        f = binary.decision_function(layers.as_fitted(binary, nodes)).reshape(across.shape)
        negative, positive = _colors(model, sides, rest="white")
        look: dict[str, Any] = dict(color=positive, gapcolor=negative, lw=2, linestyle=(0, (3, 2)))
        if f.min() < 0 < f.max():  # matplotlib cannot draw an empty collection with a gapcolor
            artists += layers.where_zero(ax, across, up, f, **look)
        artists += ax.plot([], [], label=name, **look)
    return artists


def dotted_boundary(ax: Axes, model: Any, label: str, resolution: int = 100) -> list[Artist]:
    """A layer: the decision boundary of a model with ``class_scores``, dotted, for comparison."""
    across, up, nodes = layers.grid(ax, resolution)
    scores = model.class_scores(layers.as_fitted(model, nodes))
    best = scores.argmax(axis=1)
    look: dict[str, Any] = {"color": style.INK, "linewidth": 1.3, "linestyle": "dotted"}
    artists: list[Artist] = [*ax.plot([], [], label=label, **look)]
    for a, c in combinations(range(scores.shape[1]), 2):
        difference = np.ma.array(scores[:, a] - scores[:, c], mask=~np.isin(best, (a, c)))
        artists += layers.where_zero(ax, across, up, difference.reshape(across.shape), **look)
    return artists


def ties(ax: Axes, model: Any, resolution: int = 400) -> list[Artist]:
    """A layer: where the votes tie or, for `OneVsAll`, where not exactly one score is positive."""
    across, up, nodes = layers.grid(ax, resolution)
    tied = (picked_by_signs(model, nodes).sum(axis=1) != 1).reshape(across.shape)
    name = "tied vote" if hasattr(model, "votes") else "ambiguous region"
    shade = layers.where_positive(ax, across, up, tied - 0.5, color=_TIED, zorder=0.5)
    return [*shade, *ax.fill([], [], color=_TIED, label=name)]


def picked_by_signs(model: Any, X: np.ndarray) -> np.ndarray:
    """For each point and class, whether the signs of the binary scores alone pick that class."""
    X = layers.as_fitted(model, X)
    if not hasattr(model, "votes"):
        return model.class_scores(X) > 0
    votes = model.votes(X)
    return votes == votes.max(axis=1, keepdims=True)


def _clear_of_points(W: np.ndarray, X: np.ndarray, longest: float) -> np.ndarray:
    """A multiple of W that touches no point. ``longest`` limits it, in median lengths of a point.

    Points very near the origin cannot be avoided, so the arrows keep a fifth of that limit.
    """
    reach = np.median(np.hypot(*X.T))
    full = W * longest * reach / (np.hypot(*W.T).max() or 1)
    shares = np.linspace(0.2, 1, 41)
    gaps = np.array([cdist(share * full, X).min() for share in shares])
    clear = np.logical_and.accumulate(gaps > 0.06 * reach)
    return full * shares[clear].max(initial=shares[0])


def _roomier_side(tip: np.ndarray, arrows: np.ndarray) -> np.ndarray:
    """The tip turned by a right angle, to the side where the other classes score less."""
    turned = tip[::-1] * [1, -1]
    others = arrows[np.any(arrows != tip, axis=1)]
    return min(turned, -turned, key=lambda side: (others @ (tip + side / 2)).max(initial=-np.inf))


def _colors(model: Any, sides: tuple[Any, Any], rest: str = style.MUTED) -> list[str]:
    styles = style.class_styles(model.classes_)
    return [rest if side is None else styles[side][0] for side in sides]


def _tasks(model: Any) -> list[tuple[str, tuple[Any, Any], Any]]:
    """For each binary classifier: its name, (negative class or None, positive class), itself."""
    if not hasattr(model, "estimators_"):
        raise ValueError(
            f"Got {model!r}, which has no binary classifiers. Give a fitted OneVsAll or AllPairs."
        )
    sides = getattr(model, "pairs_", [(None, label) for label in model.classes_.tolist()])
    names = [f"{c} vs rest" if a is None else f"{a} vs {c}" for a, c in sides]
    return list(zip(map(style.literal, names), sides, model.estimators_, strict=True))
