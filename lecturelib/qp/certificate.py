"""The duality gap, which proves that a solution is optimal (chapter 9).

The dual of a ``Problem`` is to maximise Σ α_r m_r − ½‖Σ α_r v_r‖², subject to α_r ≥ 0,
Σ α_r e_r = 0, and a sum of at most C_g over the α of each group.
"""

from dataclasses import dataclass

import numpy as np

from .problem import EPS, Problem, least_slack, origin
from .spaces import VectorSpace

GAP_TOLERANCE = 1e-8  # the largest relative gap that certifies a solution
MAX_GAP = 1e-4  # no model with a larger gap is returned


@dataclass
class Solution:
    """A solution of a ``Problem``, with its certificate. ``w`` is None in a ``KernelSpace``.

    ``status`` and ``iterations`` are those of cvxopt's last run, or of the gradient steps.
    """

    alpha: np.ndarray
    w: np.ndarray | None
    b: np.ndarray
    slack: np.ndarray
    squared_norm: float
    primal: float
    gap: float
    route: str
    status: str = "unknown"
    iterations: int = 0

    def scaled(self, factor: float) -> "Solution":
        """The solution of ``problem.scaled(factor)``."""
        w = None if self.w is None else factor * self.w
        linear = factor * self.alpha, w, factor * self.b, factor * self.slack
        quadratic = factor**2 * self.squared_norm, factor**2 * self.primal
        return Solution(*linear, *quadratic, self.gap, self.route, self.status, self.iterations)


def certify(
    problem: Problem, alpha: np.ndarray, w: np.ndarray | None, b: np.ndarray, route: str
) -> Solution:
    """Compute the primal value of (w, b) and the dual value of α from the data.

    The optimum lies between the two, however α, w and b were found.
    """
    a, scores = problem.coefficients(alpha), problem.scores(alpha, w)
    slack = least_slack(problem.violation(scores, b), problem.group, len(problem.C))
    offset = b
    if isinstance(problem.space, VectorSpace):
        used = np.flatnonzero(a.any(axis=0))
        support = problem.space.take(used)
        if (mean := origin(problem)).any():
            # Where Σ α e = 0 the origin does not matter, and the sum rounds least around the mean.
            support, offset = support.minus(mean), b + w @ mean
        squared_norm = float(np.sum(np.asarray(w) ** 2))
        dual_norm = float(np.sum((a[:, used] @ support.X) ** 2))
    else:
        squared_norm = dual_norm = max(float(np.sum(a * scores)), 0.0)
    # Rounding leaves Σ α e a little off 0. In the Lagrangian that remainder is multiplied by b.
    dual = problem.m @ alpha - dual_norm / 2 - np.abs(problem.E.T @ alpha) @ (1 + np.abs(offset))
    if np.isinf(problem.C).any():
        # Scaled up until it meets every constraint, (w, b) is feasible and so bounds the optimum.
        primal = squared_norm / 2
        bound = primal / (1 - slack.max()) ** 2 if slack.max() < 1 else np.inf
    else:
        primal = bound = squared_norm / 2 + float(problem.C @ slack)
    size = max(abs(primal - problem.constant), abs(dual - problem.constant))
    gap = 0.0 if bound == dual else abs(bound - dual) / size
    return Solution(alpha, w, b, slack, squared_norm, primal, float(gap), route)


def is_certified(problem: Problem, alpha: np.ndarray, w: np.ndarray | None, b: np.ndarray) -> bool:
    """Whether the gap is small enough, with room for rounding when it is computed again."""
    found = without_rounding_slack(problem, certify(problem, alpha, w, b, ""), GAP_TOLERANCE)
    return found.gap <= 0.9 * GAP_TOLERANCE


def without_rounding_slack(problem: Problem, found: Solution, enough: float) -> Solution:
    """With a huge C, even a slack of 1e-16 widens the gap. Scaling f up slightly removes it."""
    excess = 2 * found.slack.max()
    if not (found.gap > 0.9 * enough and 0 < excess < 1e-4):
        return found
    larger = found.scaled(1 + excess + 16 * EPS * (1 + np.abs(found.b).sum()))
    alpha = np.minimum(larger.alpha, problem.C[problem.group]) if found.w is None else found.alpha
    other = certify(problem, alpha, larger.w, larger.b, found.route)
    return other if other.gap < found.gap else found
