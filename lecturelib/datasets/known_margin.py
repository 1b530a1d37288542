"""Generated data whose margin and radius are known, in any dimension."""

import numpy as np

from lecturelib.datasets.base import Dataset


def discs(
    n: int = 100,
    d: int = 2,
    margin: float = 0.3,
    radius: float = 1.0,
    flip: float = 0.0,
    seed: int = 0,
) -> Dataset:
    """Two parallel discs, at x₁ = −margin with label −1 and at x₁ = +margin with label +1.

    The other d − 1 coordinates are noise: uniform on the disc that keeps ‖x‖ ≤ radius. The points
    alternate between the discs. The products yᵢxᵢ, which are all that a model with no offset
    depends on, are independent and identically distributed. A larger n keeps the first points.

    Parameters
    ----------
    n, d : int
        The number of points, and of features. Each is at least 2.
    margin : float
        The distance of every point from the hyperplane x₁ = 0.
    radius : float
        R, the upper bound on ‖x‖.
    flip : float
        The probability that a label is changed to the other class.
    seed : int
        Another seed gives another sample.

    Examples
    --------
    >>> X, y = discs(4, d=50, margin=0.25)
    >>> (y * X[:, 0]).tolist(), bool(np.linalg.norm(X, axis=1).max() <= 1)
    ([0.25, 0.25, 0.25, 0.25], True)
    """
    if not all(isinstance(size, int | np.integer) and size >= 2 for size in (n, d)):
        raise ValueError(f"Got n={n!r} and d={d!r}. Each must be a whole number, at least 2.")
    if not 0 < margin <= radius < np.inf:
        raise ValueError(f"Got margin={margin} and radius={radius}. Give 0 < margin ≤ radius.")
    if not 0 <= flip <= 1:
        raise ValueError(f"Got flip={flip}. Give a probability, from 0 to 1.")
    directions, lengths, flips = np.random.default_rng(seed).spawn(3)
    noise = directions.standard_normal((n, d - 1))
    # The volume within distance r of a disc's centre is proportional to r^(d − 1).
    length = np.sqrt(radius**2 - margin**2) * lengths.random(n) ** (1 / (d - 1))
    noise *= (length / np.linalg.norm(noise, axis=1))[:, None]
    side = 2 * (np.arange(n) % 2) - 1
    y = np.where(flips.random(n) < flip, -side, side)
    names = ["signal", *(f"noise {j}" for j in range(1, d))]
    notes = [f"Generated: two parallel discs, with seed {seed}."]
    return Dataset(np.column_stack([margin * side, noise]), y, names, notes)
