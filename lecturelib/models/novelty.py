"""The one-class SVM: learn where the data lies, and flag whatever falls elsewhere."""

from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import OutlierMixin

from .. import qp
from ..validation import count
from .base import KernelModel
from .weights import check_weights


class OneClassSVM(OutlierMixin, KernelModel):
    """Separate the points from the origin. cvxopt solves its quadratic program (QP)::

        minimise    ½‖w‖² + Σ ξᵢ − ν n ρ
        subject to  ⟨w, φ(xᵢ)⟩ ≥ ρ − ξᵢ  and  ξᵢ ≥ 0  for each point i

    This is scikit-learn's scaling, in which 0 ≤ αᵢ ≤ 1 and Σ αᵢ = ν n. The minimum is −½‖w‖².
    The parameters and attributes that are not listed here are those of ``SoftSVM``, with b = −ρ.

    Parameters
    ----------
    nu : float
        ν, between 0 and 1. At most this share of the training points is left outside, and at
        least this share are support vectors.

    Attributes
    ----------
    offset_ : float
        ρ.

    Examples
    --------
    >>> usual = OneClassSVM(nu=0.2).fit([[0.0], [0.5], [1.0], [1.5], [2.0]])
    >>> usual.predict([[0.4], [7.0]])
    array([ 1, -1])
    """

    def __init__(self, nu: float = 0.5, kernel: Any = "rbf", *, verbose: bool = False) -> None:
        self.nu, self.kernel, self.verbose = nu, kernel, verbose

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Solve a binary problem in which the origin alone is the other class. y is ignored."""
        X = self._check_training_points(X)
        if not (isinstance(self.nu, Real) and 0 < float(self.nu) < 1):
            raise ValueError(
                f"nu is the share of the training points that may be left outside, so it must lie "
                f"strictly between 0 and 1, as in nu=0.05; got {self.nu!r}."
            )
        n, weights = count(X), check_weights(sample_weight, count(X))
        phi, nu_n = self._phi(X, weights), self.nu * weights.sum()

        # With b = −ρ, each point has ⟨w, φ(xᵢ)⟩ + b ≥ 0 − ξᵢ. The origin has −b ≥ 2·unit − ξ and
        # C = ν n. No score reaches 2·unit, so its C ξ is the term −ν n ρ, plus a constant.
        unit = 2.0 ** np.frexp(nu_n * self._largest_squared_norm(X, np.flatnonzero(weights)))[1]
        sign, m = np.append(np.ones(n), -1.0), np.append(np.zeros(n), 2 * unit)
        if isinstance(phi, qp.VectorSpace):
            stack: Any = sparse.vstack if sparse.issparse(phi.X) else np.vstack
            phi = qp.VectorSpace(stack([phi.X, 0 * phi.X[:1]]))
        problem = qp.Problem.signed(phi, sign, m, C=np.append(weights, nu_n))
        problem.rows = sparse.diags_array(sign, format="csr")[:, : len(phi)]  # φ = 0 for the last
        problem.constant = 2 * unit * nu_n
        solution = qp.solve(problem.scaled(1 / unit), self.verbose).scaled(unit)  # calls cvxopt

        if solution.squared_norm <= 1e-14 * nu_n * unit:
            raise ValueError(
                "The origin lies among the points φ(x), so no boundary separates them from it and "
                "w = 0. Centred data with the linear kernel does this. Use kernel='rbf'."
            )
        rho = -float(solution.b[0])
        self.alpha_, self.slack_ = solution.alpha[:n], solution.slack[:n]
        objective = float(solution.squared_norm / 2 + weights @ self.slack_ - nu_n * rho)
        self._store(X, solution, a=self.alpha_)
        # The other routes may end without polishing, and leave points just off the boundary.
        if solution.route != "dual":
            scores = problem.scores(solution.alpha, solution.w)[0, :n]
            rho = float(scores[self.alpha_ < weights].min(initial=rho))
        # Points on the boundary are inside. Without this tolerance, rounding would decide for each.
        self.offset_: float = rho - 1e-11 * abs(rho)
        self.intercept_, self.objective_ = -self.offset_, objective
        return self

    def score_samples(self, X: Any) -> np.ndarray:
        """⟨w, φ(x)⟩ for each row. The lower it is, the more unusual the row."""
        return self._products(X)

    def decision_function(self, X: Any) -> np.ndarray:
        """f(x) = ⟨w, φ(x)⟩ − ρ for each row. It is negative outside the region."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> np.ndarray:
        """+1 for each row inside the region or on its boundary, and −1 for a novel one."""
        return np.where(self.decision_function(X) >= 0, 1, -1)

    def _largest_squared_norm(self, X: Any, rows: np.ndarray) -> float:
        """The largest K(x, x) = ‖φ(x)‖² among these rows."""
        if self.kernel_ == "precomputed":
            return X.diagonal()[rows].max()
        blocks = np.array_split(rows, 1 + len(rows) // 64)
        return max(self.kernel_(X[block]).diagonal().max() for block in blocks)
