"""Three classes in the plane, laid out to show where one-versus-all and all-pairs fail."""

import numpy as np

from lecturelib.datasets.base import Dataset
from lecturelib.datasets.generated import _blur, _deal


def fan(n: int = 54, seed: int = 0) -> Dataset:
    """Classes 0, 1 and 2 along three rays from the origin, at 150°, 90° and 30°.

    Each class has a third of its points in a near disc and the rest in a far one. Every point is
    closest to its own ray, so three unit vectors classify them all. But the near disc of class 1
    lies between the other classes, and one-versus-all gives it away.

    Examples
    --------
    >>> X, y = fan()
    >>> rays = np.radians([150, 90, 30])
    >>> bool(np.all((X @ [np.cos(rays), np.sin(rays)]).argmax(axis=1) == y))
    True
    """
    y, near = _deal(n, 3), np.arange(n) // 3 % 3 == 0
    centre = np.where(near, 1.6, 5.0)
    area, turn = np.random.default_rng(seed).random((2, n))
    within = np.where(near, 0.5, 0.9) * np.sqrt(area) * np.exp(2j * np.pi * turn)
    return _plane((centre + within) * np.exp(1j * np.radians(150 - 60 * y)), y, "a fan", seed)


def pinwheel(n: int = 60, seed: int = 0) -> Dataset:
    """Classes 0, 1 and 2 as three bars, each with one end facing the side of the next.

    The widest street between two bars runs along one of them. The three streets enclose a
    triangle, in which the votes of all-pairs go in a circle.

    Examples
    --------
    >>> pinwheel()
    <Dataset: 60 rows, 2 features>
    """
    y, place = _deal(n, 3), np.arange(n) // 3
    # Even steps along the bar keep its ends, which set the streets, in place for every seed.
    along = -1.6 + 6.4 * place / max(place[-1], 1)
    across = 2 + np.random.default_rng(seed).uniform(-0.25, 0.25, n)
    return _plane((along + 1j * across) * np.exp(2j * np.pi * y / 3), y, "a pinwheel", seed)


def _plane(z: np.ndarray, y: np.ndarray, shape: str, seed: int) -> Dataset:
    """Complex numbers, which are easy to rotate, as points."""
    return _blur(shape, np.column_stack([z.real, z.imag]), y, noise=0, seed=seed)
