"""Choose the methods for a large problem.

Working sets end the solve if few multipliers are free. They need a warm start, which comes from a
linear model on Nyström features, from gradient steps, or from the solution for a sample. If many
multipliers are free, the gradient steps go on to the end. A linear problem on which they would be
slow goes to ``large_primal``.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from . import first_order, large_primal
from .certificate import is_certified
from .direct import KKTPoint
from .errors import renumbering
from .first_order import WarmStart
from .memory import free_memory, require_memory
from .problem import Problem
from .progress import Report
from .spaces import KernelSpace, VectorSpace, coordinates, nystroem
from .working_set import SHORT_W, TooManyFree, is_small, solve_in_rounds, solve_whole

MAX_CONSTRAINTS_PER_WEIGHT = 40  # with more than this, a sample is the better warm start
FEW_POINTS = 3000  # with a kernel, and up to this many for each block of w, the steps come first
POINTS_PER_FREE = 12  # with fewer points for each free multiplier, the steps are quicker too
REPEATS = 3  # with more constraints for each distinct point, the large primal is quicker
MIN_LOW_RANK = 1500  # above this many constraints, a low-rank kernel is tried as the warm start
ROUGH_RANK, FINE_RANK = 160, 500  # the most Nyström features, for a warm start and for a solution
ROUGH, FINE = (1e-4, 1e-4), (1e-13, 1e-6)  # the error that they aim for, and the most they may have
JOINT_AIM, MAX_JOINT_WEIGHTS = 1e-9, 4000  # the joint model's error times C, and its longest w
CROWDED = 2e-3  # the margin is crowded if the median constraint is this near to being active
MAX_WHOLE = 2_000_000  # the most entries of V for which a crowded problem is solved whole
WORK_PER_CUBE = 40  # the working sets' arithmetic operations, over the cube of the free multipliers
STEPS_MEMORY = 0.3  # what gradient steps need, as a share of the 8n² bytes of K


def solve(problem: Problem, report: Report) -> KKTPoint:
    """Working sets from a cheap warm start or, if many multipliers are free, gradient steps."""
    n, points, most = len(problem.m), len(problem.space), np.inf
    if problem.blocks > 1:
        if large_primal.work(linear := _joint_features(problem)) < np.inf:
            return _steps_or_primal(problem, linear, report)
    elif n > MIN_LOW_RANK and (rough := _linearised(problem, ROUGH_RANK, *ROUGH)):
        return _finish(problem, _start_at(rough, _from_sample(rough, report, n, most)), report)

    if isinstance(problem.space, VectorSpace):
        if problem.dimension > max(SHORT_W, n / MAX_CONSTRAINTS_PER_WEIGHT):
            return _steps_or_primal(problem, problem, report)
        steps_first = False
    elif problem.blocks == 1 and REPEATS * points < n and points <= FEW_POINTS:
        linear = replace(problem, space=coordinates(problem.space))
        return _steps_or_primal(problem, linear, report)
    elif 8 * STEPS_MEMORY * points**2 < free_memory():
        # Where no hard margin exists, the steps never end, but a sample soon shows it.
        steps_first = points <= FEW_POINTS * problem.blocks and np.isfinite(problem.C).all()
        most = points / POINTS_PER_FREE
    else:
        steps_first = False
    if not steps_first:
        with suppress(TooManyFree):
            return _from_sample(problem, report, n, most)
    return _after_steps(problem, first_order.solve(problem, report), report)


def _after_steps(problem: Problem, start: KKTPoint | WarmStart, report: Report) -> KKTPoint:
    """Finish what the steps have left, or begin again if they have made too little progress."""
    if isinstance(start, KKTPoint):
        return start
    if not start.gap <= first_order.USABLE_START:
        return _from_sample(problem, report, len(problem.m), np.inf)
    return _finish(problem, start, report)


def _steps_or_primal(problem: Problem, linear: Problem, report: Report) -> KKTPoint:
    """Solve by way of a ``linear`` problem: the problem itself, or the same on features."""
    start: KKTPoint | WarmStart = WarmStart(problem.m, free=len(problem.m), gap=np.inf)
    work = large_primal.work(linear)
    if linear.dimension > SHORT_W:
        start = first_order.solve(linear, report, work)
    if isinstance(start, WarmStart):
        if WORK_PER_CUBE * start.free**3 < work:
            return _after_steps(problem, start, report)
        keep = 2 * (len(problem.C) + start.free)
        start = large_primal.solve(linear, start.violation, keep, report)
    # With few free multipliers, one small working set makes the point exact.
    point = start if linear is problem else replace(start, w=None)
    if _free(point) > first_order.MAX_FREE and is_certified(problem, point.alpha, point.w, point.b):
        return point
    near = replace(_start_at(linear, start), free=_free(point))
    return solve_in_rounds(problem, near, report, False, np.inf)


def _joint_features(problem: Problem) -> Problem:
    """The joint model on Nyström features, if a few describe its kernel almost exactly."""
    if len(problem.m) <= MIN_LOW_RANK:
        return problem
    rank = min(FINE_RANK, len(problem.space) // 5, MAX_JOINT_WEIGHTS // problem.blocks)
    aim = np.clip(JOINT_AIM / problem.C.max(), *FINE)
    return _linearised(problem, rank, aim, FINE[1]) or problem


def _free(point: KKTPoint) -> int:
    return int(np.sum(point.alpha > 0) - np.sum(point.beta == 0))


def _from_sample(problem: Problem, report: Report, total: int, most: float) -> KKTPoint:
    """Solve a sample in the same way, and then the problem, which may be a sample itself.

    ``total`` is the size of the user's problem, and ``most`` its limit on free multipliers.
    """
    if is_small(problem):
        return solve_whole(problem)
    sample, kept = _sample(problem)
    if len(sample.C) > 0.75 * len(problem.C):
        return solve_whole(problem)
    with renumbering(kept):
        point = _from_sample(sample, report, total, most)
    free = _free(point)
    # A kernel that memorises the sample will memorise the rest. Otherwise far fewer are added.
    memorises = isinstance(problem.space, KernelSpace) and free > len(sample.C) / 2
    if (free * total / len(kept) if memorises else 2 * free) > most:
        raise TooManyFree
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
            return solve_whole(problem)
        rank = min(FINE_RANK, 2 * MAX_WHOLE // len(problem.m))
        worth_trying = rank and not roughly and problem.blocks == 1
        if worth_trying and (fine := _linearised(problem, rank, *FINE)):
            point = solve_whole(fine)
            if is_certified(problem, point.alpha, None, point.b):
                return replace(point, w=None)
            start, most = replace(_start_at(fine, point), free=int(fine.dimension)), np.inf
    return solve_in_rounds(problem, start, report, roughly, most)


def _start_at(problem: Problem, point: KKTPoint) -> WarmStart:
    return WarmStart(problem.violation(problem.scores(point.alpha, point.w), point.b))


def _linearised(problem: Problem, rank: int, aim: float, enough: float) -> Problem | None:
    """The problem on Nyström features, if that many describe its kernel well enough."""
    if isinstance(problem.space, VectorSpace) or np.isinf(problem.C).any():
        return None
    space = nystroem(problem.space, rank, aim, enough)
    return replace(problem, space=space) if space else None


def _sample(problem: Problem) -> tuple[Problem, np.ndarray]:
    """One group in three of each kind, and the rare kinds whole; each stands for those left out."""
    groups = len(problem.C)
    kind, chosen, weight = np.zeros(groups, int), np.zeros(groups, bool), np.ones(groups)
    kind[problem.group] = problem.kind
    for alike in (np.flatnonzero(kind == k) for k in np.unique(kind)):
        some = np.random.default_rng(0).permutation(alike)[: max(len(alike) // 3, 3)]
        chosen[some], weight[alike] = True, len(alike) / len(some)
    return replace(problem, C=problem.C * weight).restricted(chosen[problem.group])
