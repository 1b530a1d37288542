"""A first look at any table, and the error bars of a report on it."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils.sparsefuncs import mean_variance_axis

from lecturelib.plots import style
from lecturelib.validation import canonical

_MOST_DRAWN = 200  # points of one class in one strip
_MOST_NAMED = 6  # features


def class_counts(
    y_train: ArrayLike, y_test: ArrayLike, *, title: str | None = None, ax: Axes | None = None
) -> None:
    """Draw a bar for each class: its training rows, then its test rows.

    Examples
    --------
    >>> class_counts(["cat", "cat", "dog"], ["cat", "dog"])
    """
    styles = style.class_styles(np.concatenate([np.asarray(y_train), np.asarray(y_test)]))
    ax = _rows(ax, [style.class_name(label, list(styles)) for label in styles])
    for i, (label, (color, _)) in enumerate(styles.items()):
        train, test = (int(np.sum(np.asarray(y) == label)) for y in (y_train, y_test))
        ax.barh(i, train, 0.62, color=color, edgecolor=color)
        bar = ax.barh(i, test, 0.62, left=train, color=style.tint(color, 0.25), edgecolor=color)
        ax.bar_label(bar, [f"{train:,} + {test:,}"], padding=5, color=style.INK, fontsize=9.5)
    ax.margins(x=0.2)
    ax.locator_params("x", integer=True)
    style.label(ax, title, ("rows: training (dark) + test (pale)", ""))


def feature_strips(
    X: Any,
    y: ArrayLike,
    names: Sequence[str],
    *,
    title: str | None = None,
    ax: Sequence[Axes] | None = None,
) -> None:
    """Draw, class by class, the six features whose class means explain most of their variance.

    A feature that is only 0 or 1 gets a bar, for its share of ones.
    X may be sparse, or hold NaN. Give ``ax`` to choose the number of features.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> data = datasets.iris()
    >>> feature_strips(data.X, data.y, data.feature_names)
    """
    y, styles, filled = np.asarray(y), style.class_styles(y), _filled(X)
    mean = filled.mean(axis=0)
    between = sum(np.mean(y == c) * (filled[y == c].mean(axis=0) - mean) ** 2 for c in styles)
    explained = between / np.maximum(_variances(filled), 1e-12 * mean**2 + 1e-300)
    if ax is None:
        size = (3.1, 1.15 + 0.3 * len(styles))
        ax = style.panels(min(len(names), _MOST_NAMED), title, size=size)
    rng = np.random.default_rng(0)
    for panel, j in zip(ax, np.argsort(-explained.round(9), kind="stable"), strict=False):
        values = X[:, [j]].toarray().ravel() if sparse.issparse(X) else np.asarray(X)[:, j]
        _rows(panel, [style.class_name(label, list(styles)) for label in styles])
        panel.locator_params("x", nbins=4)
        yes_or_no = set(values.tolist()) == {0, 1}
        for i, (label, (color, marker)) in enumerate(styles.items()):
            own = np.sort(values[(y == label) & ~np.isnan(values)])
            if yes_or_no:
                panel.barh(i, own.mean(), 0.6, color=style.tint(color, 0.7))
                panel.set(xlim=(0, 1.05), xticks=[0, 0.5, 1])
                panel.xaxis.set_major_formatter(PercentFormatter(1))
                continue
            if len(own) > _MOST_DRAWN:  # evenly in rank, so that the extremes are kept
                own = own[np.linspace(0, len(own) - 1, _MOST_DRAWN).astype(int)]
            heights = i + rng.uniform(-0.3, 0.3, len(own))
            panel.scatter(own, heights, 13, color, marker=marker, alpha=0.6, linewidths=0)
        style.share_vertical(panel)
        style.label(panel, None, (_short(style.literal(names[j])), ""))


def distance_shares(
    X: Any, names: Sequence[str], *, title: str | None = None, ax: Axes | None = None
) -> None:
    """Draw each feature's share of the mean squared distance between two rows of X.

    That is its share of the total variance. The six largest are named.

    Examples
    --------
    >>> distance_shares([[0, 0], [1, 3]], ["width", "height"])
    """
    variances = _variances(_filled(X))
    shares = variances / (variances.sum() or 1)
    top = np.argsort(-shares.round(9), kind="stable")[: _MOST_NAMED + (len(names) == 7)]
    bars = [(style.literal(names[j]), shares[j]) for j in top]
    if rest := len(names) - len(top):
        bars.append((f"the other {rest:,}", np.delete(shares, top).sum()))
    labels, widths = zip(*bars, strict=True)
    ax = _rows(ax, labels)
    colors = [style.ACCENT] * len(top) + [style.RULE] * bool(rest)
    drawn = ax.barh(range(len(bars)), widths, 0.62, color=colors)
    ax.bar_label(drawn, [f"{w:.1%}" for w in widths], padding=4, color=style.INK, fontsize=9.5)
    ax.set(xlim=(0, 1.25), xticks=[0, 0.5, 1])
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    style.label(ax, title, ("share of the squared distance", ""))


def intervals(
    estimates: Mapping[str, tuple[float, float, float]],
    *,
    xlabel: str,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw named proportions with error bars, each given as (estimate, low, high).

    Examples
    --------
    >>> intervals({"accuracy": (0.9, 0.82, 0.95)}, xlabel="share of the test rows")
    """
    ax = _rows(ax, [style.literal(name) for name in estimates])
    for i, (value, low, high) in enumerate(estimates.values()):
        ax.plot(
            [low, high], [i, i], color=style.tint(style.ACCENT, 0.45), lw=6, solid_capstyle="butt"
        )
        ax.plot(value, i, "o", color=style.INK, clip_on=False)
        words = f"{value:.2f}  ({low:z.2f} to {high:.2f})"
        ax.text(1.03, i, words, va="center", color=style.INK, fontsize=9.5)
    ax.set_xlim(0, 1)
    ax.grid(axis="x", color=style.tint(style.RULE, 0.45), linewidth=0.7)
    style.label(ax, title, (xlabel, ""))


def _rows(ax: Axes | None, names: Sequence[str]) -> Axes:
    """Axes with a named row for each item, the first at the top."""
    ax = style.axes(ax, size=(7.6, 1.3 + 0.4 * len(names)))
    ax.set_yticks(range(len(names)), [_short(name) for name in names])
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0, labelcolor=style.INK, labelsize=9.5)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _short(name: str) -> str:
    return textwrap.fill(name, 24, max_lines=2, placeholder="…")


def _filled(X: Any) -> Any:
    """X with each gap set to the mean of its column."""
    if sparse.issparse(X):
        return canonical(X)
    X = np.asarray(X, dtype=float)
    means = np.nansum(X, axis=0) / np.maximum(np.sum(~np.isnan(X), axis=0), 1)
    return np.where(np.isnan(X), means, X)


def _variances(X: Any) -> np.ndarray:
    if sparse.issparse(X):
        return mean_variance_axis(X.astype(float), axis=0)[1]
    return X.var(axis=0)
