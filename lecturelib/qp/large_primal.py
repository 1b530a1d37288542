"""cvxopt on the primal of a large linear model, working from X without writing out each v_r.

In the joint model (chapter 7) a v_r holds a point in the block of its own class, and minus that
point in the block of a wrong one. Written out, they would take k(k − 1) times the memory of X.
"""

from itertools import combinations, count

import numpy as np
from scipy.sparse.linalg import LinearOperator

from ..validation import dense
from . import active_set, interior
from .direct import KKTPoint
from .memory import free_memory
from .problem import Problem, largest, least_slack
from .progress import Report
from .spaces import VectorSpace
from .working_set import SHORT_W

# The result is not polished. With thousands of nearly active constraints, the iterations are short.
OPTIONS = {"reltol": 1e-11, "maxiters": 400}
NEGLIGIBLE = 1e-10  # as a change in a score
MAX_CONSTRAINTS = 1_000_000  # with more, and few weights, small working sets are quicker
ITERATIONS = 40  # about how many cvxopt takes, over all rounds
CHUNK = 1000  # the points that are multiplied out at a time


def work(problem: Problem) -> float:
    """About how many arithmetic operations ``solve`` needs. Infinite if it cannot be used."""
    n, points, p = len(problem.m), len(problem.space), problem.dimension
    if problem.blocks > 1:  # a point has few classes in the working set
        applies, products = p > SHORT_W or n <= MAX_CONSTRAINTS, len(problem.C) * p**2 / 8
    else:  # the constraints must be those of `Problem.signed`
        signed = not problem.E.size or np.array_equal(problem.E.ravel(), problem.rows.data)
        applies, products = signed and problem.rows.nnz == n == len(problem.C), points * p**2
    fits = 3 * 8 * (p**2 + points * p / problem.blocks) < free_memory()
    if not (applies and fits) or np.isinf(problem.C).any():
        return np.inf
    return ITERATIONS * (p**3 / 3 + products + 3000 * n)


def solve(problem: Problem, violation: np.ndarray, keep: int, report: Report) -> KKTPoint:
    """Solve with the ``keep`` constraints that are nearest to being active under a warm start.

    Each point keeps at least one. If others are then violated, add them and solve again.
    """
    n, group = len(problem.m), problem.group
    working = np.zeros(n, dtype=bool)
    for round_ in count(1):
        worst = largest(violation, group, len(problem.C))
        distance = np.maximum(violation[worst], 0)[group] - violation
        working[worst] = working[np.argsort(distance)[:keep]] = True
        report(f"{n:,} constraints, round {round_}: solving for {working.sum():,} of them")

        point = _solve_on(problem, working)
        violation = problem.violation(problem.scores(point.alpha, point.w), point.b)
        slack = least_slack(violation[working], group[working], len(problem.C))
        if not (violators := violation > slack[group] + NEGLIGIBLE).any():
            break
        working |= violators
    return point


def _solve_on(problem: Problem, working: np.ndarray) -> KKTPoint:
    """One run of cvxopt, in the units of ``direct._primal_form``."""
    part, kept = problem.restricted(working)
    assert isinstance(part.space, VectorSpace)
    X, d, k, unit = dense(part.space.X), part.space.X.shape[1], problem.blocks, problem.C.max()
    size = np.sqrt(np.mean(X**2, axis=0) + 1 / (unit * len(X)))
    X, curvature = X / size, np.tile(1 / (unit * size**2), (k, 1))
    if problem.E.size:
        # An offset is the weight of a constant feature. In the joint model only their differences
        # matter, so a penalty on the last one merely makes it 0.
        X, curvature = np.c_[X, np.ones(len(X))], np.c_[curvature, np.eye(k)[-1] * (k > 1)]
    B = _Constraints(part, X) if k == 1 else _JointConstraints(part, X)
    qp = interior.ScaledQP(None, B, curvature.ravel(), part.m, part.group, part.C / unit)
    found = interior.solve(qp, OPTIONS, B.normal_matrix)

    x = active_set.at_bounds(qp, found.multipliers, found.slacks)
    # A weight is 0 if it hardly moves the scores, and its sum Σ αv has cancelled almost wholly.
    theta, terms = found.theta.reshape(k, -1), x[: len(kept)].sum() * np.abs(X).mean(axis=0)
    theta[(np.abs(theta) < NEGLIGIBLE) & (curvature * np.abs(theta) < NEGLIGIBLE * terms)] = 0.0
    alpha, beta = np.zeros(len(problem.m)), unit * x[len(kept) :]
    alpha[kept] = x[: len(kept)] / qp.C[qp.group] * part.C[qp.group]
    w, b = theta[:, :d] / size, theta[:, d:].ravel()
    return KKTPoint(alpha, beta, w, b, None, "primal", found.status, found.iterations)


class _Constraints(LinearOperator):
    """The matrix B of ``ScaledQP``, whose row r is v_r, for the points X."""

    def __init__(self, problem: Problem, X: np.ndarray) -> None:
        super().__init__(float, (len(problem.m), problem.blocks * X.shape[1]))
        self.problem, self.X = problem, X

    def _matvec(self, theta: np.ndarray) -> np.ndarray:
        return self.problem.rows @ (theta.reshape(self.problem.blocks, -1) @ self.X.T).ravel()

    def _rmatvec(self, alpha: np.ndarray) -> np.ndarray:
        return (self.problem.coefficients(alpha) @ self.X).ravel()

    def normal_matrix(self, D: np.ndarray) -> np.ndarray:
        """As in ``newton``. The constraints on one point are added up first."""
        n, rows = self.shape[0], self.problem.rows
        weights = rows.data**2 * D[:n] / (1 + D[:n] / D[n:][self.problem.group])
        A = self.X * np.sqrt(np.bincount(rows.indices, weights, len(self.X)))[:, None]
        return A.T @ A


class _JointConstraints(_Constraints):
    def __init__(self, problem: Problem, X: np.ndarray) -> None:
        super().__init__(problem, X)
        (classes, points), own = np.divmod(problem.rows.indices, len(X)), problem.rows.data > 0
        first = np.unique(problem.group, return_index=True)[1]  # a constraint of each group
        # The class that each inequality stands for: a wrong one, or for ξ ≥ 0 the point's own.
        self.classes = np.append(classes[~own], classes[own][first])
        self.groups = np.append(problem.group, np.arange(len(first)))
        self.X_of_group = X[points[own][first]]
        self.M = np.empty((problem.blocks, X.shape[1]) * 2)  # each iteration overwrites the last

    def normal_matrix(self, D: np.ndarray) -> np.ndarray:
        """A block for each pair of classes. Each row of blocks sums to 0.

        A point x adds −xxᵀ to block (c, e), times the product of its D for c and e over its total.
        """
        X, k = self.X_of_group, self.problem.blocks
        share, M = np.zeros((k, len(X))), self.M
        M[:] = 0
        share[self.classes, self.groups] = D
        share /= np.sqrt(share.sum(axis=0))
        if self.shape[1] <= SHORT_W:  # all pairs at once
            for i in range(0, len(X), CHUNK):
                A = (share[:, None, i : i + CHUNK] * X[i : i + CHUNK].T).reshape(self.shape[1], -1)
                M -= (A @ A.T).reshape(M.shape)
            M[range(k), :, range(k)] = 0
        else:  # each pair with only the points that have both classes in the working set
            for c, e in combinations(range(k), 2):
                some = np.flatnonzero(weight := share[c] * share[e])
                A = X[some]
                A *= np.sqrt(weight[some])[:, None]
                M[c, :, e] = M[e, :, c] = -(A.T @ A)
        M[range(k), :, range(k)] = -M.sum(axis=2)
        return M.reshape(self.shape[1], -1)
