"""Data with two features, and the models fitted to it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib.plots import layers, style


def points(
    X: ArrayLike,
    y: ArrayLike,
    *,
    title: str | None = None,
    names: Sequence[str] | None = None,
    limits: style.Limits | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw labelled points.

    Parameters
    ----------
    X : array of shape (n, 2)
    y : array of shape (n,)
    title : str, optional
        The figure's message.
    names : two strings, optional
        The features' names and units, such as a data set's ``feature_names``.
    limits : ((left, right), (bottom, top)), optional
        By default the axes fit the points.
    ax : matplotlib axes, optional
        By default a new figure opens.

    Examples
    --------
    >>> points([[0, 0], [2, 1]], [-1, 1], title="One point of each class")
    """
    X, y, ax = prepare(X, y, title, names, limits, ax)
    layers.points(ax, X, y)
    style.legend(ax)


def decision_boundary(
    X: ArrayLike,
    y: ArrayLike,
    model: Any,
    *,
    margins: bool = True,
    support: bool = True,
    slack: bool = False,
    title: str | None = None,
    names: Sequence[str] | None = None,
    limits: style.Limits | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw the points with the decision boundary (solid) and margin boundaries (dashed).

    Parameters
    ----------
    model : fitted binary model or pipeline, `Line`, or function f(X)
    margins : bool
        Draw the margin boundaries f = ±1.
    support : bool
        Ring the support vectors, if the model has any. For a pipeline they are ringed
        only if X is its training data.
    slack : bool
        Join each point that has slack to its margin boundary. The model must be linear.
    X, y, title, names, limits, ax
        As in `points`.

    Examples
    --------
    >>> decision_boundary([[0, 0], [2, 2]], [-1, 1], layers.Line([0.5, 0.5], -1))
    """
    X, y, ax = prepare(X, y, title, names, limits, ax, model)
    own = layers.classes_of(model, y)
    layers.decision_boundary(ax, model, own, margins, colors=layers.colors_of(own, y))
    layers.points(ax, X, y, getattr(model, "classes_", None))
    if support and len(vectors := _support_vectors(model, X)):
        layers.rings(ax, vectors, n=len(X))
    if slack:
        layers.slacks(ax, X, y, model)
    if not getattr(model, "bias", True) and np.size(getattr(model, "coef_", ())) == 2:
        layers.origin(ax)
    style.legend(ax)


def regions(
    X: ArrayLike,
    y: ArrayLike,
    model: Any,
    *,
    mistakes: bool = False,
    title: str | None = None,
    names: Sequence[str] | None = None,
    limits: style.Limits | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw the points over the regions in which a model predicts each class.

    Parameters
    ----------
    model : fitted classifier, of any number of classes
    mistakes : bool
        Cross out the points that it misclassifies.
    X, y, title, names, limits, ax
        As in `points`.

    Examples
    --------
    >>> from sklearn.linear_model import RidgeClassifier
    >>> X, y = [[0, 0], [2, 0], [1, 2]], [0, 1, 2]
    >>> regions(X, y, RidgeClassifier().fit(X, y))
    """
    X, y, ax = prepare(X, y, title, names, limits, ax, model)
    layers.regions(ax, model, colors=layers.colors_of(model.classes_, y))
    layers.points(ax, X, y, model.classes_)
    if mistakes and len(wrong := X[model.predict(layers.as_fitted(model, X)) != y]):
        ax.plot(*wrong.T, "x", color=style.INK, markersize=8, label="mistake", zorder=4)
    style.legend(ax)


def compare(
    X: ArrayLike,
    y: ArrayLike,
    models: Mapping[str, Any],
    *,
    mark_changes: bool = False,
    title: str | None = None,
    names: Sequence[str] | None = None,
    limits: style.Limits | None = None,
    ax: Sequence[Axes] | None = None,
    **options: Any,
) -> None:
    """Draw several models side by side, within the same limits.

    Parameters
    ----------
    models : dict
        Each panel's title and its model. ``None`` shows the points alone, and a tuple
        ``(X, y, model)`` gives that panel data of its own, which should have the same classes
        if the panels are to colour them alike.
    mark_changes : bool
        In a panel with data of its own, mark each point that differs from that row of X and y.
    ax : list of matplotlib axes, optional
        One for each model.
    **options
        Passed to `decision_boundary`, or to `regions` if there are more than two classes.
    X, y, title, names, limits
        As in `points`.

    Examples
    --------
    >>> upright, flat = layers.Line([1, 0], -1), layers.Line([0, 1], -1)
    >>> compare([[0, 0], [2, 2]], [-1, 1], {"upright": upright, "flat": flat})
    """
    cases = [case if isinstance(case, tuple) else (X, y, case) for case in models.values()]
    every = [check(X_case, y_case)[0] for X_case, y_case, _ in cases]
    panels = style.panels(len(cases), title) if ax is None else list(ax)
    for panel, heading, (X_case, y_case, model) in zip(panels, models, cases, strict=True):
        style.frame(panel, np.vstack(every), limits)
        common: dict[str, Any] = {"title": heading, "names": names, "ax": panel}
        if model is None:
            points(X_case, y_case, **common)
        elif len(getattr(model, "classes_", ())) > 2:
            regions(X_case, y_case, model, **(common | options))
        else:
            decision_boundary(X_case, y_case, model, **(common | options))
        if mark_changes:
            _mark_changes(panel, *check(X, y), *check(X_case, y_case))
        style.share_vertical(panel)


def prepare(
    X: ArrayLike,
    y: ArrayLike,
    title: str | None,
    names: Sequence[str] | None,
    limits: style.Limits | None,
    ax: Axes | None,
    model: Any = None,
) -> tuple[np.ndarray, np.ndarray, Axes]:
    """Check the data, and return it as arrays with axes that are framed and named for it.

    Axes whose limits are already fixed keep them, unless ``limits`` is given.
    """
    columns = getattr(X, "columns", None)
    fitted = list(getattr(model, "feature_names_in_", ()))
    if columns is not None and list(columns) != fitted and set(columns) == set(fitted):
        raise ValueError(
            f"X has the columns {list(columns)}, but the model was fitted on {fitted}. "
            f"Give them in that order: X[{fitted}]."
        )
    names = columns if names is None else names
    X, y = check(X, y)
    if names is not None and len(names) != 2:
        raise ValueError(f"Got {len(names)} names for 2 axes. Name only the features drawn.")
    ax = style.axes(ax)
    if limits is not None or ax.get_autoscale_on():
        style.frame(ax, X, limits)
    style.label(ax, title, None if names is None else [style.literal(name) for name in names])
    return X, y, ax


def check(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The data as arrays, if it is labelled points that can be drawn in the plane."""
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if X.ndim != 2 or X.shape[1] != 2 or not len(X):
        raise ValueError(
            f"X has shape {X.shape}, but a picture of the plane needs points with 2 features. "
            "Choose two columns, such as X[:, [0, 1]], and fit the model to those."
        )
    if y.shape != (len(X),):
        raise ValueError(f"X has {len(X)} rows but y has shape {y.shape}. Give one label a row.")
    if not np.isfinite(X).all():
        raise ValueError("X holds NaN or infinity, which cannot be drawn. Drop those rows.")
    return X, y


def _mark_changes(
    ax: Axes, X: np.ndarray, y: np.ndarray, X_new: np.ndarray, y_new: np.ndarray
) -> None:
    """A square about each changed point, and an arrow from its old position if it has moved."""
    if len(X_new) != len(X):
        raise ValueError(
            f"A panel has {len(X_new)} points and X has {len(X)}, so their rows cannot be "
            "compared. Use mark_changes=False."
        )
    moved = np.any(X_new != X, axis=1)
    changed = moved | (y_new != y)
    if not changed.any():
        return
    square: dict[str, Any] = {"markersize": 14, "markerfacecolor": "none", "markeredgewidth": 1.6}
    ax.plot(*X_new[changed].T, "s", color=style.ACCENT, label="changed point", zorder=5, **square)
    for old, new in zip(X[moved], X_new[moved], strict=True):
        layers.arrow(ax, old, new, zorder=5, color=style.ACCENT, shrinkB=8)
    style.legend(ax)


def _support_vectors(model: Any, X: np.ndarray) -> np.ndarray:
    if not hasattr(model, "steps"):
        return getattr(model, "support_vectors_", X[:0])
    # A pipeline keeps its support vectors transformed, so they are looked up in X by row.
    last = model[-1]
    if not hasattr(last, "support_") or last.support_.max(initial=0) >= len(X):
        return X[:0]
    rows = X[last.support_]
    seen = model[:-1].transform(layers.as_fitted(model, rows)) if len(model) > 1 else rows
    return rows if np.allclose(seen, last.support_vectors_) else X[:0]
