"""Let ``first_order`` take long steps, by the method of multipliers.

The dual's Hessian Q curves far more along the points' first principal components than along the
others, which would make every step short. The steps use a Hessian H that curves only mildly there.
The part θ of w that lies along those components is then an unknown of its own, like b. Both are
updated every few steps. Once they have settled, Σ αe = 0 and θ agrees with w = Σ αv.
"""

import numpy as np
from scipy import linalg

from .problem import EPS, Problem
from .spaces import Space

POWER_ITERATIONS, MIN_FREE_PER_COMPONENT = 3, 8
CURVATURE = 3  # that of H along the components, as a multiple of the typical one along the others
MIN_CURVATURE = 1e-6  # as a fraction of Q's along the components


def principal_components(space: Space, count: int) -> np.ndarray:
    """The points' coordinates F along about the first principal components: K − FFᵀ is a kernel."""
    products = np.random.default_rng(0).normal(size=(count, len(space)))
    for _ in range(POWER_ITERATIONS):
        a = linalg.qr(products.T, mode="economic")[0].T
        products = space.scores(a)
    values, vectors = linalg.eigh(a @ products.T)
    strong = values > max(1e-4 * values[-1], 0)  # weaker ones are blurred by single precision
    F = products.T @ (vectors[:, strong] / np.sqrt(values[strong]))
    return F @ np.linalg.eigh(F.T @ F)[1]


class Conditioned:
    """Under the multipliers x, the model's violations are ``target`` less ``hessian(x)``.

    It starts from x and its ``violation``, when Σ αv along F exceeds θ by ``residual``, and Σ αe is
    ``imbalance``. ``d_theta`` is how far θ has moved since.
    """

    def __init__(
        self,
        problem: Problem,
        F: np.ndarray,
        x: np.ndarray,
        violation: np.ndarray,
        residual: np.ndarray,
        imbalance: np.ndarray,
    ) -> None:
        self.problem, self.F, self.columns = problem, F, problem.rows.T.tocsr()
        self.curvature = CURVATURE * _typical_curvature(problem.space, F, problem.used())
        spread = np.sum((F - F.mean(axis=0) if problem.E.size else F) ** 2, axis=0)
        # θ settles only slowly along more components than the free multipliers can tell apart.
        free = np.sum((x > 0) & (x < problem.C[problem.group])) or len(x)
        if weak := max(len(spread) - free // problem.blocks // MIN_FREE_PER_COMPONENT, 0):
            self.curvature = max(self.curvature, np.sort(spread)[weak - 1])
        self.kept = self.curvature / np.maximum(spread, self.curvature)  # H's share of Q along F

        # Changes are measured from the nearest point with Σ αe = 0. Then they are small, and so
        # are their rounding errors. The columns of U span the directions that change Σ αe.
        self.U = linalg.orth(problem.E) if problem.E.size else problem.E
        offset = self.U @ np.linalg.lstsq(problem.E.T @ self.U, imbalance, rcond=None)[0]
        self.start, self.residual = x - offset, residual - problem.coefficients(offset) @ F
        self.violation, self.d_theta = violation, np.zeros(residual.shape)
        self.along_U, self.along_F, self.d_b = 0.0, 0.0, np.zeros(self.U.shape[1])
        self._set_target()

    def hessian(self, x: np.ndarray) -> np.ndarray:
        """H (x − start). Along U, H ignores Q, and only penalises Σ αe."""
        change = x - self.start
        self.along_U = change @ self.U
        if self.U.size:
            change -= self.U.dot(self.along_U)
        a = (self.columns @ change).reshape(self.problem.blocks, -1)
        self.along_F = a @ self.F
        scores = self.problem.space.scores(a) - (self.along_F * (1 - self.kept)) @ self.F.T
        return self._products(scores, self.curvature * self.along_U)

    def update(self, share: float) -> None:
        """Move θ and b this ``share`` of the way to their values under ``hessian``'s last x."""
        lag = self.residual + self.along_F - self.d_theta
        self.d_theta = self.d_theta + share * self.kept * lag
        self.d_b = self.d_b + share * self.curvature * self.along_U
        self._set_target()

    def _set_target(self) -> None:
        d_theta = self.d_theta + self.kept * (self.residual - self.d_theta)
        self.target = self.violation - self._products(d_theta @ self.F.T, self.d_b)

    def _products(self, scores: np.ndarray, along_U: np.ndarray | float) -> np.ndarray:
        """⟨w, v_r⟩ from the points' scores, with the part along U replaced."""
        products = self.problem.rows @ scores.ravel()
        return products + self.U.dot(along_U - products @ self.U) if self.U.size else products


def _typical_curvature(space: Space, F: np.ndarray, used: np.ndarray) -> float:
    """A typical eigenvalue of K − FFᵀ."""
    a = np.random.default_rng(1).normal(size=used.shape) * used
    rest = (space.scores(a) - a @ F @ F.T) * used
    typical = float(np.sum(rest**2) / max(abs(np.sum(a * rest)), EPS))
    return max(typical, MIN_CURVATURE * float(np.sum(F**2)), EPS)
