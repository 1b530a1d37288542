"""The linear system of one interior-point step, solved faster than cvxopt would solve it.

It is  P dx + Aᵀ dy + Gᵀ dz = x,  A dx = y,  G dx − dz / D = z,  for a positive vector D. G is
almost all identity, so most unknowns can be eliminated, and one Cholesky factorisation remains.
Given D, ``factorise`` returns a ``step`` that overwrites x, y and z with dx, dy and dz.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack

Map = Callable[[np.ndarray], np.ndarray]


def primal(B: Any, curvature: np.ndarray, owner: np.ndarray, normal_matrix: Map | None) -> Callable:
    """Eliminate the slacks and the multipliers. One unknown remains for each entry of θ."""
    (n, p), zeros = B.shape, np.zeros(len(owner) - B.shape[0])
    normal_matrix = normal_matrix or _normal_matrix(B, owner[:n])

    def factorise(D: np.ndarray) -> Callable:
        total, inverse = np.bincount(owner, D), _cholesky(normal_matrix(D), curvature)

        def step(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> None:
            def eliminate(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
                """dξ and dz, given t = z + B dθ."""
                level, share = np.bincount(owner, D * t) / total, x[p:] / total
                return share - level, -D * (t - level[owner] + share[owner])

            d_theta = inverse(x[:p] + B.T @ eliminate(z)[1][:n])
            x[p:], z[:] = eliminate(z + np.concatenate([B @ d_theta, zeros]))
            x[:p] = d_theta

        return step

    return factorise


def _normal_matrix(B: np.ndarray, group: np.ndarray) -> Map:
    """The function from D to the matrix of the equations for dθ, less its ``curvature``."""
    n = len(B)

    def one_constraint_each(D: np.ndarray) -> np.ndarray:
        A = B * np.sqrt(D[:n] / (1 + D[:n] / D[n:][group]))[:, None]
        return A.T @ A

    def shared_slacks(D: np.ndarray) -> np.ndarray:
        # Eliminating each ξ leaves the mean of its rows of B, and their spread about that mean.
        weight = np.bincount(group, D[:n])
        mean = sparse.csc_array((D[:n] / weight[group], group, np.arange(n + 1))) @ B
        spread = (B - mean[group]) * np.sqrt(D[:n])[:, None]
        mean *= np.sqrt(weight / (1 + weight / D[n:]))[:, None]
        return mean.T @ mean + spread.T @ spread

    return one_constraint_each if group.max() == n - 1 else shared_slacks


def dual(Q: np.ndarray, E: np.ndarray, group: np.ndarray, G: Map, G_transpose: Map) -> Callable:
    """Eliminate the bounds on α. What remains is Q, plus a small block for each group."""
    n, M = len(Q), np.empty(Q.shape)
    left, right = np.nonzero(group[:, None] == group)

    def factorise(D: np.ndarray) -> Callable:
        M[:] = Q
        M[left, right] += D[n:][group[left]]
        inverse = _cholesky(M, D[:n])
        along_E = np.array([inverse(column) for column in E.T]).reshape(-1, n).T
        inverse_b = _cholesky(E.T @ along_E, np.zeros(E.shape[1]))

        def step(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> None:
            unconstrained = inverse(x + G_transpose(D * z))
            y[:] = inverse_b(E.T @ unconstrained - y)
            x[:] = unconstrained - along_E @ y
            z[:] = D * (G(x) - z)

        return step

    return factorise


def _cholesky(M: np.ndarray, diagonal: np.ndarray) -> Map:
    """The function x ↦ (M + diag(diagonal))⁻¹ x. The factor overwrites half of M."""
    if not len(M):
        return lambda x: x
    diagonal = diagonal + M.diagonal()
    for ridge in (0.0, 1e-13, 1e-10, 1e-6):  # needed only if rounding has made M indefinite
        M.flat[:: len(M) + 1] = diagonal * (1 + ridge)
        L, failed = lapack.dpotrf(M.T, lower=True, clean=False, overwrite_a=True)
        if not failed and math.isfinite(L.trace()):
            return lambda x: blas.dtrsv(L, blas.dtrsv(L, x, lower=True), lower=True, trans=True)
        M = np.tril(M) + np.tril(M, -1).T
    raise ArithmeticError  # cvxopt then stops, and returns the point that it has reached
