"""Solve a large problem through a few small ones (chapter 9).

A point with z well above 1 has α = 0, and one with z well below 1 has α = C. So start from an
approximate model, keep the constraints with z near 1 as the working set, drop those above it, and
add up those below it into a single constraint. That relaxes the problem. If its solution leaves no
KKT violators, it solves the whole problem; otherwise they join the working set.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy import sparse

from . import direct, first_order
from .certificate import GAP_TOLERANCE, certify
from .direct import ExplicitProblem, KKTPoint
from .errors import renumbering
from .first_order import WarmStart
from .memory import free_memory, require_memory
from .problem import Problem, largest
from .progress import Report
from .spaces import KernelSpace, VectorSpace, nystroem

SHORT_W = 200  # with at most this many weights, the primal is quick to solve
MAX_CONSTRAINTS_PER_WEIGHT = 40  # with more than this, a sample is the better warm start
FEW_POINTS = 3000  # with a kernel, and up to this many for each block of w, the steps come first
POINTS_PER_FREE = 12  # with fewer points for each free multiplier, the steps are quicker too
MIN_LOW_RANK = 1500  # above this many constraints, a low-rank kernel is tried as the warm start
# Nyström features: the most that are made, the error that they aim for, and the most they may have.
ROUGH, FINE = (160, 1e-4, 1e-4), (500, 1e-13, 1e-6)
CROWDED = 2e-3  # a median distance from the margin boundary, in units of f
MAX_WHOLE = 2_000_000  # the most entries of V for which such a problem is solved whole
NEARLY_FREE = 30  # constraints that join the free ones in the first working set
STEPS_MEMORY = 0.3  # what gradient steps need, as a share of the 8n² bytes of K


def is_small(problem: Problem) -> bool:
    """Whether the problem is solved whole: always, up to 400 constraints."""
    return len(problem.m) <= 2 * _batch_size(problem)


def solve_large(problem: Problem, report: Report) -> KKTPoint:
    """Working sets from a cheap warm start or, if many multipliers are free, gradient steps."""
    n, points, most = len(problem.m), len(problem.space), np.inf
    rough = _linearised(problem, *ROUGH) if n > MIN_LOW_RANK else None
    if rough:
        return _finish(problem, _start_at(rough, _from_sample(rough, report, n, most)), report)
    if isinstance(problem.space, VectorSpace):
        steps_first = problem.dimension > max(SHORT_W, n / MAX_CONSTRAINTS_PER_WEIGHT)
    elif 8 * STEPS_MEMORY * points**2 < free_memory():
        steps_first, most = points <= FEW_POINTS * problem.blocks, points / POINTS_PER_FREE
    else:
        steps_first = False
    if not steps_first:
        with suppress(_TooManyFree):
            return _from_sample(problem, report, n, most)
    start = first_order.solve(problem, report)
    if isinstance(start, WarmStart):
        return _finish(problem, start, report)
    return start or _from_sample(problem, report, n, np.inf)


class _TooManyFree(Exception):
    """More multipliers will be free than it pays to give to cvxopt."""


def _from_sample(problem: Problem, report: Report, total: int, most: float) -> KKTPoint:
    """Solve a sample in the same way, and then the problem, which may be a sample itself.

    ``total`` is the size of the user's problem, and ``most`` its limit on free multipliers.
    """
    if is_small(problem):
        return _solve_whole(problem)
    sample, kept = _sample(problem)
    if len(sample.C) > 0.75 * len(problem.C):
        return _solve_whole(problem)
    with renumbering(kept):
        point = _from_sample(sample, report, total, most)
    free = np.sum(point.alpha > 0) - np.sum(point.beta == 0)
    # A kernel that memorises the sample will memorise the rest. Otherwise far fewer are added.
    memorises = isinstance(problem.space, KernelSpace) and free > len(sample.C) / 2
    if (free * total / len(kept) if memorises else 2 * free) > most:
        raise _TooManyFree
    if memorises and free > 1000:  # refuse now rather than in an hour
        needed = len(problem.space) * total // len(problem.m)
        require_memory(STEPS_MEMORY * needed**2, f"the kernel values between {needed:,} points")
    alpha = np.zeros(len(problem.m))
    alpha[kept] = point.alpha
    start = _start_at(problem, replace(point, alpha=alpha))
    return _finish(problem, start, report, len(alpha) < total, most)


def _finish(
    problem: Problem, start: WarmStart, report: Report, roughly: bool = False, most: float = np.inf
) -> KKTPoint:
    """Working sets, unless most points lie so near a margin boundary that no small set will do."""
    if np.median(np.abs(start.violation)) < CROWDED:
        if len(problem.m) * problem.dimension <= MAX_WHOLE:
            return _solve_whole(problem)
        if not roughly and (fine := _linearised(problem, *FINE)):
            point = _solve_whole(fine)
            if certify(problem, point.alpha, None, point.b, "primal").gap <= GAP_TOLERANCE / 2:
                return replace(point, w=None)
            start, most = replace(_start_at(fine, point), free=int(fine.dimension)), np.inf
    return _rounds(problem, start, report, roughly, most)


def _start_at(problem: Problem, point: KKTPoint) -> WarmStart:
    return WarmStart(problem.violation(problem.scores(point.alpha, point.w), point.b))


def _linearised(problem: Problem, rank: int, aim: float, enough: float) -> Problem | None:
    """The problem on Nyström features, if that many describe its kernel well enough."""
    if isinstance(problem.space, VectorSpace) or problem.blocks > 1 or np.isinf(problem.C).any():
        return None
    space = nystroem(problem.space, rank, aim, enough)
    return replace(problem, space=space) if space else None


def _solve_whole(problem: Problem) -> KKTPoint:
    everything = np.ones(len(problem.m), dtype=bool)
    return _solve_relaxation(problem, everything, ~everything)


def _rounds(
    problem: Problem, start: WarmStart, report: Report, roughly: bool, most: float
) -> KKTPoint:
    """The rounds described at the top of this file."""
    n, groups, group = len(problem.m), len(problem.C), problem.group
    violation, batch = start.violation, _batch_size(problem)
    near = batch if start.free is None else min(start.free + NEARLY_FREE, n - 1)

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
            raise _TooManyFree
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


def _sample(problem: Problem) -> tuple[Problem, np.ndarray]:
    """One group in three of each kind, and the rare kinds whole; each stands for those left out."""
    groups = len(problem.C)
    kind, chosen, weight = np.zeros(groups, int), np.zeros(groups, bool), np.ones(groups)
    kind[problem.group] = problem.kind
    for alike in (np.flatnonzero(kind == k) for k in np.unique(kind)):
        some = np.random.default_rng(0).permutation(alike)[: max(len(alike) // 3, 3)]
        chosen[some], weight[alike] = True, len(alike) / len(some)
    return replace(problem, C=problem.C * weight).restricted(chosen)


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
