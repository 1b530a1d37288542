"""Does a hard margin exist?

Exactly one of two things is true (Gordan's theorem): some (w, b) has ⟨w, v_r⟩ + ⟨b, e_r⟩ > 0 for
every r, or weights u ≥ 0 that sum to 1 give Σ u_r (v_r, e_r) = 0. The second is a linear
feasibility problem. SciPy's non-negative least squares decides it to rounding error, where
a general LP solver stops near 1e-7.
"""

import numpy as np
from scipy import linalg, optimize

from .errors import NotSeparableError, TooCloseToTellError
from .problem import EPS


def too_close() -> TooCloseToTellError:
    return TooCloseToTellError(
        "Double precision cannot tell whether these classes are separable: if there is a margin, "
        "it is too thin to compute beside the spread of the data. Use SoftSVM with a finite C."
    )


def norm_bound(V: np.ndarray, E: np.ndarray) -> float:
    """‖w‖² of some separator of the vectors V, or an error that says why there is none."""
    # Stretching a feature cannot change the answer, so each is measured in its own spread.
    spread = np.abs(V).max(axis=0)
    V, spread = V[:, spread > 0], spread[spread > 0]
    nearest = _nearest(V / spread, E, touching=8 * EPS * np.sqrt(V.shape[1] + 1), apart=1e-11)
    return float(np.sum((nearest[: len(spread)] / spread) ** 2) / (nearest @ nearest) ** 2)


def norm_bound_from_gram(Q: np.ndarray, E: np.ndarray) -> float:
    """The same, from inner products. These hold squared lengths, and so half as many digits."""
    rounding = 4 * EPS * np.trace(Q)
    centring = np.eye(len(Q)) - E @ np.linalg.pinv(E)
    values, vectors = linalg.eigh(centring @ Q @ centring)
    kept = values > rounding
    spread = np.sqrt(np.sum(values[kept]) / len(Q)) or 1.0
    # If the eigenvalues fade into the rounding error, a separator may hide among those dropped.
    finite_rank = values[kept].min(initial=np.inf) > 100 * rounding
    V = vectors[:, kept] * np.sqrt(values[kept]) / spread
    nearest = _nearest(V, E, touching=1e-11 if finite_rank else -1.0, apart=1e-7)
    return float(1 / (spread**2 * (nearest @ nearest)))


def _nearest(V: np.ndarray, E: np.ndarray, touching: float, apart: float) -> np.ndarray:
    """The point of the convex hull of the (v_r, e_r) that is nearest to the origin."""
    Z = np.hstack([V, E]).T
    target = np.append(np.zeros(len(Z)), 1.0)
    try:
        u = optimize.nnls(np.vstack([Z, np.ones(len(V))]), target, maxiter=50 * len(V))[0]
    except RuntimeError:
        raise too_close() from None
    u /= u.sum()
    distance = np.linalg.norm(Z @ u)
    if distance <= touching:
        error = NotSeparableError("The constraints of the hard margin contradict each other.")
        error.rows = np.flatnonzero(u > 8 * EPS)
        error.weights = u[error.rows]
        raise error
    if distance < apart:
        raise too_close()
    return Z @ u
