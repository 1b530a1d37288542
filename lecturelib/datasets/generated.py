"""Made-up data. The same arguments always give the same points."""

import numpy as np
from numpy.typing import ArrayLike

from lecturelib.datasets.base import Dataset

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def blobs(
    n: int = 40, centers: ArrayLike = ((-1.5, -1), (1.5, 1)), spread: float = 0.6, seed: int = 0
) -> Dataset:
    """A round Gaussian cloud about each centre.

    Parameters
    ----------
    n : int
        The number of points, dealt to the centres in turn.
    centers : array of shape (k, d)
        Two centres are labelled −1 and +1; more are labelled 0, 1, 2, ...
    spread : float
        The standard deviation of each coordinate.
    seed : int
        Another seed gives another sample.

    Examples
    --------
    >>> blobs(6, centers=[(0, 0), (4, 0), (0, 4)]).y.tolist()
    [0, 1, 2, 0, 1, 2]
    """
    centers = np.asarray(centers, dtype=float)
    if centers.ndim != 2 or len(centers) < 2:
        raise ValueError("centers must list two or more points, such as [(0, 0), (3, 1)].")
    group = _deal(n, len(centers))
    y = 2 * group - 1 if len(centers) == 2 else group
    return _blur("Gaussian clouds", centers[group], y, spread, seed)


def gaussians(n: int = 200, d: int = 2, distance: float = 2.0, seed: int = 0) -> Dataset:
    """Two overlapping Gaussians of unit variance in d dimensions, labelled −1 and +1.

    Their means are ``distance`` apart along (1, ..., 1), so no classifier can expect an error
    below Φ(−distance/2), whatever d is: 16% by default.

    Examples
    --------
    >>> gaussians(1000, d=20)
    <Dataset: 1000 rows, 20 features>
    """
    if d < 1:
        raise ValueError(f"Got d={d}. The points need at least one dimension.")
    mean = np.full(d, distance / (2 * np.sqrt(d)))
    return blobs(n, [-mean, mean], spread=1.0, seed=seed)


def xor(n: int = 80, noise: float = 0.3, seed: int = 0) -> Dataset:
    """Clouds about the corners (±1, ±1), labelled by the sign of the corner's x₁x₂.

    Examples
    --------
    >>> X, y = xor(4, noise=0)
    >>> X.tolist(), y.tolist()
    ([[1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]], [-1, 1, -1, 1])
    """
    corners = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)])[_deal(n, 4)]
    return _blur("XOR", corners, corners.prod(axis=1), noise, seed)


def rings(n: int = 100, noise: float = 0.15, seed: int = 0) -> Dataset:
    """A ring of radius 1, labelled −1, inside a ring of radius 2, labelled +1.

    Examples
    --------
    >>> X, y = rings(4, noise=0)
    >>> np.linalg.norm(X, axis=1).round(6).tolist(), y.tolist()
    ([1.0, 2.0, 1.0, 2.0], [-1, 1, -1, 1])
    """
    outer = _deal(n, 2)
    X = (1 + outer)[:, None] * _arc(n, 2 * np.pi, seed)
    return _blur("two rings", X, 2 * outer - 1, noise, seed)


def moons(n: int = 100, noise: float = 0.2, seed: int = 0) -> Dataset:
    """Two interlocking half circles of radius 1: the upper is −1 and the lower +1.

    The shape is that of scikit-learn's ``make_moons``.

    Examples
    --------
    >>> moons(200, noise=0.3)
    <Dataset: 200 rows, 2 features>
    """
    lower = _deal(n, 2)
    arc = _arc(n, np.pi, seed)
    X = np.where(lower[:, None], (1, 0.5) - arc, arc)
    return _blur("two moons", X, 2 * lower - 1, noise, seed)


def checkerboard(n: int = 400, noise: float = 0.08, seed: int = 0) -> Dataset:
    """Points on a board of 4 × 4 unit squares, centred on the origin and labelled by colour.

    The square from (0, 0) to (1, 1) is +1. Each point is labelled first and then moved by Gaussian
    noise of standard deviation ``noise``, so the classes overlap along the edges of the squares.

    Examples
    --------
    >>> X, y = checkerboard(100, noise=0)
    >>> bool(np.all(y == (-1) ** np.floor(X).sum(axis=1)))
    True
    """
    y = 2 * _deal(n, 2) - 1
    X = np.random.default_rng([seed, 1]).uniform(-2, 2, (n, 2))
    X[:, 0] *= y * (-1) ** np.floor(X).sum(axis=1)  # a mirror image has the other colour
    return _blur("a checkerboard", X, y, noise, seed)


def _deal(n: int, k: int) -> np.ndarray:
    """Groups 0, ..., k − 1 in turn, so that any leading slice of the data is balanced."""
    if not isinstance(n, int | np.integer) or n < k:
        raise ValueError(f"Got n={n!r}. Ask for a whole number of points, at least {k}.")
    return np.arange(n) % k


def _arc(n: int, sweep: float, seed: int) -> np.ndarray:
    """Random points on the unit circle, from a stream independent of the noise."""
    angle = np.random.default_rng([seed, 1]).uniform(0, sweep, n)
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _blur(shape: str, X: np.ndarray, y: np.ndarray, noise: float, seed: int) -> Dataset:
    if not noise >= 0:
        raise ValueError(f"Got {noise} as a standard deviation. Give 0 or more.")
    X = X + noise * np.random.default_rng(seed).standard_normal(X.shape)
    names = [f"x{j + 1}".translate(_SUBSCRIPTS) for j in range(X.shape[1])]
    return Dataset(X, y, names, [f"Generated: {shape}, with seed {seed}."])
