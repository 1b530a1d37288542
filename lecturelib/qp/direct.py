"""Solve a small problem whole: cvxopt comes very near the optimum, and polishing reaches it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.utils.extmath import safe_sparse_dot
from threadpoolctl import ThreadpoolController

from . import active_set, interior, separation
from .interior import InteriorPoint, ScaledQP
from .memory import require_memory
from .problem import EPS, Problem, least_slack
from .spaces import VectorSpace, gram

_thread_pools = cache(ThreadpoolController)


@dataclass
class ExplicitProblem:
    """A ``Problem`` with the vectors v_r as the rows of V, or with only their inner products Q."""

    V: Any
    Q: Any
    E: np.ndarray
    m: np.ndarray
    group: np.ndarray
    C: np.ndarray


@dataclass
class KKTPoint:
    """An optimal w and b, with the multipliers α of the constraints and β of each ξ ≥ 0.

    Together they satisfy the Karush-Kuhn-Tucker (KKT) conditions of chapter 9.
    """

    alpha: np.ndarray
    beta: np.ndarray
    w: np.ndarray | None
    b: np.ndarray
    rounding: Any  # the rounding error in each constraint, or None if the point is not polished
    route: str
    status: str = "unknown"
    iterations: int = 0


def write_out(problem: Problem) -> ExplicitProblem:
    """Compute V, or Q if the points are known only through a kernel."""
    rest = problem.E, problem.m, problem.group, problem.C
    if isinstance(problem.space, VectorSpace):
        return ExplicitProblem(problem.space.vectors(problem.rows), None, *rest)
    return ExplicitProblem(None, gram(problem.space, problem.rows), *rest)


def solve_small(problem: ExplicitProblem) -> KKTPoint:
    """Solve a problem with a soft or a hard margin."""
    if np.isfinite(problem.C).all():
        return _solve_soft(problem)

    # The hard margin is the soft margin with a C so large that no α reaches it: then every β > 0.
    V, Q, E = problem.V, problem.Q, problem.E
    if V is None or V.shape[1] > 10:  # trying a large C is then quicker than computing one
        squared_lengths = Q.diagonal() if V is None else (V**2).sum(axis=1)
        point = _solve_soft(_with_C(problem, 1e6 / (squared_lengths.max() or 1.0)))
        if point.beta.all():
            return point
    # Σ α = ‖w‖² at the optimum, so the ‖w‖² of any separating hyperplane bounds every α.
    if V is None:
        soft = _with_C(problem, 10 * separation.norm_bound_from_gram(Q, E))
    else:
        soft = _with_C(problem, 10 * separation.norm_bound(_dense(V)[0], E))
    point = _solve_soft(soft)
    if not point.beta.all() and V is not None:
        # Normal equations square the condition number, which is too much for a margin of 1e-8.
        # From α = 0, the active-set method takes in the constraints one at a time without them.
        qp, recover_w = _primal_form(soft)
        multipliers, theta = np.append(np.full(len(qp.m), EPS), qp.C), np.zeros(qp.B.shape[1])
        zero = InteriorPoint(multipliers, np.inf * multipliers, theta, "unknown", point.iterations)
        point = _polished(soft, qp, zero, recover_w)
    if not point.beta.all():
        raise separation.too_close()
    return point


def _solve_soft(problem: ExplicitProblem) -> KKTPoint:
    """Solve chapter 2's QP (the primal), or with many features the smaller QP of chapter 9."""
    n, V = len(problem.m), problem.V
    if V is None or V.shape[1] > max(50, n / 2):
        qp = _dual_form(problem)
        point = _polished(problem, qp, interior.solve(qp))
        if V is None:
            return point
        # Inner products square the range of the features. If that loses digits, use the primal.
        point = replace(point, w=V.T @ point.alpha)
        if point.rounding.min() < 1e-11 or _rough_gap(problem, point) < 1e-11:
            return point
    qp, recover_w = _primal_form(problem)
    approximate = interior.solve(qp)  # this calls cvxopt
    return _polished(problem, qp, approximate, recover_w)


def _primal_form(problem: ExplicitProblem) -> tuple[ScaledQP, Callable]:
    """The primal in units that suit cvxopt, and the function that turns its weights back into w."""
    (V, columns), unit = _dense(problem.V), problem.C.max()
    basis = None
    if V.shape[1] > len(V):
        # With more features than constraints, use a basis of the rows: w lies in their span.
        # Taking the largest features first preserves the small ones.
        order = np.argsort(-np.abs(V).max(axis=0))
        basis, R, pivots = linalg.qr(V[:, order].T, mode="economic", pivoting=True)
        V, basis = R[:, np.argsort(pivots)].T, basis[np.argsort(order)]
    require_memory(10 * V.size, f"{len(V):,} constraints on {V.shape[1]:,} features")
    # Change units: the unknown is θ = size · w, and the objective is divided by unit. So V becomes
    # V / size, C becomes C / unit, and ½w² becomes ½ curvature · θ². Any positive size gives the
    # same w. This one is about each column's root mean square, but is not 0 for a column of zeros.
    size = np.sqrt(np.mean(V**2, axis=0) + 1 / (unit * len(V)))
    E = problem.E[:, _independent(problem.E)]
    B, curvature = np.hstack([V / size, E]), np.append(1 / (unit * size**2), np.zeros(E.shape[1]))

    def recover_w(weights: np.ndarray) -> np.ndarray:
        w = np.zeros(problem.V.shape[1])
        w[columns] = weights / size if basis is None else basis @ (weights / size)
        return w

    return ScaledQP(None, B, curvature, problem.m, problem.group, problem.C / unit), recover_w


def _dual_form(problem: ExplicitProblem) -> ScaledQP:
    """The dual, with α in units of the largest C."""
    Q, E, unit = problem.Q, problem.E[:, _independent(problem.E)], problem.C.max()
    if Q is None:
        n = len(problem.m)
        require_memory(4 * n**2, f"the inner products of {n:,} support vectors")
        Q = safe_sparse_dot(problem.V, problem.V.T, dense_output=True)
    return ScaledQP(unit * Q, E, np.zeros(E.shape[1]), problem.m, problem.group, problem.C / unit)


def _polished(
    problem: ExplicitProblem, qp: ScaledQP, start: InteriorPoint, recover_w: Callable | None = None
) -> KKTPoint:
    """Make cvxopt's point exact, and return it in the problem's own units."""
    multipliers, theta, rounding = active_set.polish(qp, *start)
    alpha, beta = np.split(multipliers, [len(qp.m)])
    alpha = alpha / qp.C[qp.group] * problem.C[qp.group]  # an α at its bound becomes exactly C
    b, biases = np.zeros(problem.E.shape[1]), _independent(problem.E)
    weights, b[biases] = np.split(theta, [len(theta) - len(biases)])
    w, route = (recover_w(weights), "primal") if recover_w else (None, "dual")
    beta = beta * problem.C.max()
    return KKTPoint(alpha, beta, w, b, rounding, route, start.status, start.iterations)


def _rough_gap(problem: ExplicitProblem, point: KKTPoint) -> float:
    """The duality gap, if w = Σ αv and Σ αe = 0."""
    violation = problem.m - problem.V @ point.w - problem.E @ point.b
    slack = least_slack(violation, problem.group, len(problem.C))
    return abs(problem.C @ slack - point.alpha @ violation) / (abs(problem.m @ point.alpha) or 1.0)


def _with_C(problem: ExplicitProblem, C: float) -> ExplicitProblem:
    return replace(problem, C=np.full(len(problem.C), C))


def _independent(E: np.ndarray) -> np.ndarray:
    """The independent columns of E: all of them, except that chapter 7's model has one too many."""
    if not E.size:
        return np.arange(0)
    _, order, rank, _ = linalg.lapack.dpstrf(E.T @ E)  # Cholesky, independent columns first
    return order[:rank] - 1  # LAPACK counts from 1


def _dense(V: Any) -> tuple[np.ndarray, np.ndarray]:
    """V as a dense array, and the columns that it keeps: a sparse V drops its empty ones."""
    if not sparse.issparse(V):
        return V, np.arange(V.shape[1])
    columns = np.union1d(V.tocsr().indices, [0])
    require_memory(3 * V.shape[0] * len(columns), "a dense copy of the support vectors")
    return V.tocsr()[:, columns].toarray(), columns


def threads_for(constraints: int) -> AbstractContextManager:
    """NumPy, SciPy and cvxopt each bring a thread pool, and on small matrices they only collide."""
    return _thread_pools().limit(limits=1 if constraints < 2000 else None)
