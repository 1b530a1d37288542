"""Support vector regression: the flattest function that keeps the data within a tube."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from .. import qp
from ..validation import count, positive
from .base import KernelModel
from .inputs import check_targets
from .weights import check_weights


class SVR(RegressorMixin, KernelModel):
    """Predict a number by f(x) = ⟨w, φ(x)⟩ + b. cvxopt solves its quadratic program (QP)::

        minimise    ½‖w‖² + C Σ ξᵢ
        subject to  −ε − ξᵢ ≤ f(xᵢ) − yᵢ ≤ ε + ξᵢ  and  ξᵢ ≥ 0  for each point i

    The parameters and attributes that are not listed here are those of ``SoftSVM``.

    Parameters
    ----------
    C : float
        The regularisation parameter. If y is multiplied by 1000, multiply C and ε too.
    epsilon : float
        ε, the largest error that costs nothing, in the units of y. The tube is twice as tall.

    Attributes
    ----------
    dual_coef_ : ndarray
        The aᵢ of the support vectors: positive above the tube's middle, negative below.
    alpha_ : ndarray of shape (n,)
        Each point's ``|aᵢ|``, exactly 0 inside the tube and C outside it.

    Examples
    --------
    >>> svr = SVR(C=10, epsilon=1).fit([[0], [1], [2]], [0, 3, 6])
    >>> svr.coef_.round(6), round(svr.intercept_, 6), svr.support_
    (array([2.]), 1.0, array([0, 2]))
    """

    def __init__(
        self, C: float = 1.0, epsilon: float = 0.1, kernel: Any = "linear", *, verbose: bool = False
    ) -> None:
        self.C, self.epsilon, self.kernel, self.verbose = C, epsilon, kernel, verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Pose the QP and solve it. A ``sample_weight`` of 2 counts a point twice, 0 not at all."""
        X = self._check_training_points(X)
        n = count(X)
        y, weights = _check_numbers(y, n), check_weights(sample_weight, n)
        C, epsilon = positive("C", self.C), positive("epsilon", self.epsilon, or_zero=True)

        # Two constraints a point, ±f(xᵢ) ≥ ±yᵢ − ε − ξᵢ, with y measured from its centre.
        sign, used = np.repeat([1.0, -1.0], n), y[weights > 0]
        centre = np.median(used)
        m = sign * np.tile(y - centre, 2) - epsilon
        # The solver expects an m of about 1. A power of two changes the unit without rounding.
        unit = 2.0 ** np.frexp(np.abs(used - centre).mean())[1]
        if np.ptp(used) <= 2 * epsilon + 4 * np.spacing(np.abs(used).max()):
            # A level tube holds every point, and the optimum is 0. Keep rounding from blurring it.
            centre, m = (used.min() + used.max()) / 2, -unit
        problem = qp.Problem.signed(self._phi(X, weights), sign, m, C * np.tile(weights, 2))
        solution = qp.solve(problem.scaled(1 / unit), self.verbose).scaled(unit)  # calls cvxopt

        a = solution.alpha[:n] - solution.alpha[n:]
        self._store(X, solution, a)
        self.alpha_, self.slack_ = np.abs(a), solution.slack[:n] + solution.slack[n:]
        self.intercept_, self.objective_ = float(centre + solution.b[0]), float(solution.primal)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """f(x) for each row: the middle of the tube."""
        return self._products(X) + self.intercept_


def _check_numbers(y: Any, n: int) -> np.ndarray:
    y = check_targets(y, n)
    try:
        numbers = y.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"SVR predicts numbers, and y holds something else ({error}). To predict a class, use "
            "SoftSVM or MulticlassSVM."
        ) from None
    return check_targets(numbers, n)  # text such as "nan" shows only once it is a number
