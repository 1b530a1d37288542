"""Let ``first_order`` take long steps, by the method of multipliers.

The points share a large common component. So the dual's Hessian Q curves far more along one
direction for each block than along any other, which would make every step short. The steps use a
Hessian H that curves only mildly there. A shift in m makes up the difference: it is updated every
few steps, and once it has settled, m − shift − Hα is the true violation of each constraint.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from .newton import Map
from .problem import EPS, Problem
from .spaces import KernelSpace, VectorSpace

POWER_ITERATIONS = 3
MIN_CURVATURE = 1e-6  # of H, as a fraction of the curvature along the common component


def conditioned(problem: Problem) -> tuple[Map, Callable, float]:
    """The product with H, the function that updates the shift, and a typical curvature of H."""
    space, rows, columns = problem.space, problem.rows, problem.rows.T
    u, curvature = _common_component(space)

    def coefficients(x: np.ndarray) -> np.ndarray:
        return (columns @ x).reshape(-1, len(space))

    if problem.E.size:
        # Σ αe = 0 rules out those directions, so H penalises them, and the shift converges to Eb.
        U = linalg.orth(problem.E)

        def hessian(x: np.ndarray) -> np.ndarray:
            along = x @ U
            Q_x = rows @ space.scores(coefficients(x - U.dot(along))).ravel()
            return Q_x + U.dot(curvature * along - Q_x @ U)

        def next_shift(shift: np.ndarray, x: np.ndarray) -> np.ndarray:
            return shift + U.dot(curvature * (x @ U))

    else:
        # H keeps a fraction of the common component, and the shift converges to the rest.
        kept = curvature / max(u @ u, curvature)

        def hessian(x: np.ndarray) -> np.ndarray:
            a = coefficients(x)
            return rows @ (space.scores(a) - np.outer((1 - kept) * (a @ u), u)).ravel()

        def next_shift(shift: np.ndarray, x: np.ndarray) -> np.ndarray:
            return (1 - kept) * (shift + rows @ np.outer(kept * (coefficients(x) @ u), u).ravel())

    return hessian, next_shift, curvature


def _common_component(space: VectorSpace | KernelSpace) -> tuple[np.ndarray, float]:
    """Each point's coordinate u along that component, and a typical eigenvalue of K − uuᵀ."""
    u: np.ndarray = np.ones((1, len(space)))
    for _ in range(POWER_ITERATIONS):
        a: np.ndarray = u / (np.linalg.norm(u) or 1.0)
        u = space.scores(a)
    u = u[0] / np.sqrt(max(np.sum(a * u), EPS))
    a = np.random.default_rng(0).normal(size=(1, len(space)))
    rest = space.scores(a) - a @ u * u
    typical = float(np.sum(rest**2) / max(np.sum(a * rest), EPS))
    return u, max(typical, MIN_CURVATURE * float(np.sum(u**2)), EPS)
