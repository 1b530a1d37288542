"""Solve a large problem through a few small ones (chapter 9).

A point with z well above 1 has α = 0, and one with z well below 1 has α = C. So start from an
approximate model, keep the constraints with z near 1 as the working set, drop those above it, and
add up those below it into a single constraint. That relaxes the problem. If its solution leaves no
KKT violators, it solves the whole problem; otherwise they join the working set.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from . import direct
from .certificate import is_certified
from .direct import ExplicitProblem, KKTPoint
from .errors import renumbering
from .first_order import WarmStart
from .problem import Problem, largest
from .progress import Report
from .spaces import VectorSpace

SHORT_W = 200  # with at most this many weights, the primal is quick to solve
LARGE_SET = 1500  # constraints
NEARLY_FREE = 30  # constraints that join the free ones in the first working set


def is_small(problem: Problem) -> bool:
    """Whether the problem is solved whole: always, up to 400 constraints."""
    return len(problem.m) <= 2 * _batch_size(problem)


class TooManyFree(Exception):
    """More multipliers will be free than it pays to give to cvxopt."""


def solve_whole(problem: Problem) -> KKTPoint:
    everything = np.ones(len(problem.m), dtype=bool)
    return _solve_relaxation(problem, everything, ~everything)


def solve_in_rounds(
    problem: Problem, start: WarmStart, report: Report, roughly: bool, most: float
) -> KKTPoint:
    """The rounds described above, with about ``most`` free multipliers at the most."""
    n, groups, group = len(problem.m), len(problem.C), problem.group
    violation, batch = start.violation, _batch_size(problem)
    near = int(min(start.free + NEARLY_FREE, problem.dimension + NEARLY_FREE, n - 1))
    near = batch if start.free < 0 else near

    # A group's basic constraint is the one that takes all its C, or n if none does (its ξ is 0).
    worst = largest(violation, group, groups)
    basic = np.where((violation[worst] > 1e-9) & np.isfinite(problem.C), worst, n)
    working, gradient = np.zeros(n, dtype=bool), _reduced_gradient(violation, basic, group)
    violators = np.flatnonzero(gradient > 1e-9)
    for round_ in range(1, 100):  # a few are enough; should they run out, the gap will say so
        working[violators[np.argsort(-gradient[violators])[: max(batch, working.sum())]]] = True
        working[np.argpartition(np.where(working, np.inf, np.abs(gradient)), near)[:near]] = True
        working[largest(gradient, problem.kind, problem.kind.max() + 1)] = True
        is_open = np.bincount(group[working], minlength=groups) > 0
        working[basic[is_open & (basic < n)]] = True
        at_bound = np.isin(np.arange(n), basic[~is_open], kind="table")
        if working.sum() > most + 2 * batch:
            raise TooManyFree
        report(f"{n:,} constraints, round {round_}: solving for {working.sum():,} of them")

        point = _solve_relaxation(problem, working, at_bound)
        violation = problem.violation(problem.scores(point.alpha, point.w), point.b)
        heaviest = largest(point.alpha, group, groups)
        basic[is_open] = np.where(point.alpha[heaviest] > point.beta, heaviest, n)[is_open]
        gradient = _reduced_gradient(violation, basic, group)
        violators = np.flatnonzero(~working & (gradient > point.rounding.max()))
        # A sample only supplies a warm start, and need not be solved to the last constraint.
        if len(violators) <= (batch // 10 if roughly else 0):
            break
        # In a large working set, violators too slight to matter are not worth another round.
        if working.sum() > LARGE_SET and is_certified(problem, point.alpha, point.w, point.b):
            break
        # Nearly active constraints steady the next round. The dual's time is cubic, so it gets few.
        near = 100 if point.route == "dual" else min(batch, 100 + len(violators))
        if round_ < 12:  # after that the working set only grows, and so cannot cycle
            working &= (point.alpha > 0) & (point.alpha < problem.C[group])
    return point


def _reduced_gradient(violation: np.ndarray, basic: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Each violation less the group's basic one, which is negated. A KKT violator's is > 0."""
    gradient = violation - np.append(violation, 0.0)[basic][group]
    basic = basic[basic < len(violation)]
    gradient[basic] = -violation[basic]
    return gradient


def _batch_size(problem: Problem) -> int:
    """How many constraints join the working set in a round."""
    n = len(problem.m)
    if problem.dimension <= SHORT_W:
        # A sample's model is off by about √(d/n), and the primal can afford that many rows.
        return max(200, int(4 * np.sqrt(n * min(problem.dimension, 30))))
    if 12 * problem.dimension < n:
        return int(5 * problem.dimension)
    return max(200, int(3 * np.sqrt(n)))


def _solve_relaxation(problem: Problem, working: np.ndarray, at_bound: np.ndarray) -> KKTPoint:
    """Solve with the ``working`` constraints, the sum of those ``at_bound``, and no others."""
    chosen = np.flatnonzero(working)
    opened, group = np.unique(problem.group[chosen], return_inverse=True)
    rows, E, m, C = problem.rows[chosen], problem.E[chosen], problem.m[chosen], problem.C[opened]
    alpha, beta = np.where(at_bound, problem.C[problem.group], 0.0), problem.C.copy()
    with direct.threads_for(len(chosen)), renumbering(chosen):
        small = direct.write_out(replace(problem, rows=rows, E=E, m=m, group=group, C=C))
        if at_bound.any():
            _append_sum(small, problem, rows, alpha)
        point = direct.solve_small(small)

    if at_bound.any():
        alpha *= point.alpha[-1] / small.C[-1]
        beta[problem.group[at_bound]] -= alpha[at_bound]
    alpha[chosen], beta[opened] = point.alpha[: len(chosen)], point.beta[: len(opened)]
    w = None if point.w is None else point.w.reshape(problem.blocks, -1)
    return replace(point, alpha=alpha, beta=beta, w=w, rounding=point.rounding[: len(chosen)])


def _append_sum(
    small: ExplicitProblem, problem: Problem, rows: sparse.csr_array, alpha: np.ndarray
) -> None:
    """Add a weighted sum of constraints. With its multiplier at its bound, theirs are ``alpha``."""
    a, unit = problem.coefficients(alpha), small.C.max()
    small.E = np.vstack([small.E, alpha / unit @ problem.E])
    small.m = np.append(small.m, alpha / unit @ problem.m)
    small.group, small.C = np.append(small.group, len(small.C)), np.append(small.C, unit)
    if isinstance(problem.space, VectorSpace):
        v = problem.space.vectors(sparse.csr_array(a.reshape(1, -1) / unit))
        small.V = sparse.vstack([small.V, v]) if sparse.issparse(v) else np.vstack([small.V, v])
    else:
        scores = problem.space.scores(a) / unit
        column = (rows @ scores.ravel())[:, None]
        small.Q = np.block([[small.Q, column], [column.T, np.sum(a / unit * scores)]])
