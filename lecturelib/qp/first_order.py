"""Accelerated projected gradient on the dual, with restarts: the method for many support vectors.

Each step moves α along the gradient m − Qα, with momentum, and then back within its bounds. That
takes one product with X or K, and no factorisation. The steps come in rounds. A round moves only
the multipliers that have not settled at a bound, and computes their effect in single precision.
After it every violation is computed afresh in double precision, so no error builds up.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from scipy import sparse

from . import bounds
from .certificate import GAP_TOLERANCE, is_certified
from .conditioning import Conditioned, principal_components
from .direct import KKTPoint
from .memory import free_memory
from .problem import EPS, Problem
from .progress import Report
from .spaces import KernelSpace, SpacePerBlock, VectorSpace

ROUTE = "first-order"
MAX_FREE = 700  # cvxopt finishes the solve if at most this many multipliers are free
# The gap that a warm start aims for, the aim if the steps are slow, and the most that it may have.
GOOD_START, FAIR_START, USABLE_START = 1e-4, 0.02, 0.3
STEPS_PER_DIGIT = 200  # each digit of the gap may take this many steps, or more if cvxopt is slow
STEPS_PER_CUBE = 1 / 1.5e6  # cvxopt's time, in steps, over the cube of the free multipliers
ROUND_STEPS = 60  # the most steps in the first round. Later ones may be longer
MARGIN, EARLY_MARGIN = 1.3, 2  # the multipliers that a round moves, over those that it must
CHECK_EVERY, UPDATE_EVERY, FULL_UPDATES = 10, 2, 20  # steps
LENGTHEN, SHORTEN = 1.075, 1.5  # the step length grows slowly, and falls when a step overshoots
LONGEST = 1e6  # the longest step, as a multiple of the first
# K is stored in double precision too up to this many points, or if most are support vectors.
EXACT_GRAM, EXACT_GRAM_OF_SUPPORT = 5000, 12_000
MAX_PER_BLOCK = 1.5  # the most memory for a K for each block, as a multiple of that for one K
FREE_PER_COMPONENT, MAX_COMPONENTS = 15, 400  # for a kernel on which the steps prove slow


@dataclass
class WarmStart:
    """Each constraint's violation under an approximate model, and what else is known of it."""

    violation: np.ndarray
    free: int = -1  # the number of free multipliers, or −1 if it is not known
    gap: float = 0.0


def solve(problem: Problem, report: Report, other_work: float = np.inf) -> KKTPoint | WarmStart:
    """A certified point or, if cvxopt will be quicker from here, a warm start for it.

    On vectors, the steps also stop if they need more arithmetic operations than ``other_work``.
    """
    space, groups = problem.space, len(problem.C)
    report(f"{len(problem.m):,} constraints: preparing gradient steps")
    if isinstance(space, KernelSpace) and len(space) <= EXACT_GRAM:
        space.store()
    (padded, position), before = bounds.padded(problem), 1.0
    for steps, x, gradient, gap, b in _rounds(padded, report, _components(problem)):
        alpha, violation = x[position], gradient[position]
        beta = problem.C - x if len(x) == groups else x.reshape(groups, -1)[:, -1]
        start = WarmStart(violation, int(np.sum(alpha > 0) - np.sum(beta == 0)), gap)
        if _is_good_start(problem, steps, start):
            break
        if gap <= GAP_TOLERANCE or violation.max() <= GAP_TOLERANCE / 10:
            w = None if isinstance(space, KernelSpace) else problem.coefficients(alpha) @ space.X
            if is_certified(problem, alpha, w, b):
                return KKTPoint(alpha, beta, w, b, None, ROUTE, "optimal", steps)
        remaining, before = _remaining_steps(steps, gap, before), gap
        if _is_too_slow(problem, steps, remaining, start, other_work):
            break
    return start


def _is_good_start(problem: Problem, steps: int, start: WarmStart) -> bool:
    """Whether cvxopt can now finish with one or two small working sets."""
    free = min(start.free, problem.dimension)
    # The fewer are free, the less a poor start costs cvxopt, and the sooner one will do.
    # In the joint model each brings a second constraint into the working set.
    patience = free / 3 if problem.blocks == 1 else free
    return free <= MAX_FREE and start.gap <= (GOOD_START if steps < patience else FAIR_START)


def _is_too_slow(
    problem: Problem, steps: int, remaining: float, start: WarmStart, other_work: float
) -> bool:
    """Whether the ``remaining`` steps will cost more than working sets, or than ``other_work``."""
    free, gap = min(start.free, problem.dimension), start.gap
    if gap <= GOOD_START and remaining > STEPS_PER_CUBE * free**3:
        return True
    # From a poor start working sets take longer. Early on too many multipliers look free.
    steps_per_digit = max(STEPS_PER_DIGIT, min(STEPS_PER_CUBE * free**3, 4 * free))
    if not steps < steps_per_digit * (1 - np.log10(np.clip(gap, GAP_TOLERANCE, 1))):
        return True
    too_early_to_tell = steps <= ROUND_STEPS and gap <= 1
    if too_early_to_tell or isinstance(problem.space, KernelSpace):
        return False
    if start.free > problem.dimension:  # more than an optimum needs: the last digits come slowly
        remaining = max(remaining, 5 * steps)
    return remaining * _step_work(problem, problem.space, start.free) > other_work


def _step_work(problem: Problem, space: VectorSpace, free: int) -> float:
    """The time of a step, counted in the arithmetic operations of a large matrix product."""
    X, moving = space.X, min(len(problem.m), 2 * (len(problem.C) + free))
    return (30 if sparse.issparse(X) else 3) * X.size * problem.blocks + 1000 * moving + 6e6


def _remaining_steps(steps: int, gap: float, gap_before: float) -> float:
    """An estimate, from the gap now and before the last round."""
    if not gap <= 1:  # it falls as 1 / steps², and reaching 1 is about an eighth of the way
        return 8 * steps * np.sqrt(gap)
    if max(gap_before / 2, GAP_TOLERANCE) < gap <= GOOD_START:  # it has stalled, perhaps for good
        return 4 * steps
    digits = -np.log10(np.clip(gap, GAP_TOLERANCE, 0.1))
    return (9 - digits) * steps / digits


def _components(problem: Problem) -> int:
    """How many principal components ``conditioning`` starts with. Each needs free multipliers."""
    if isinstance(problem.space, KernelSpace):
        return 80 if problem.blocks == 1 else int(np.clip(len(problem.space) / 40, 20, 160))
    return min(20, 1 + problem.space.X.shape[1] // 3)


def _rounds(problem: Problem, report: Report, components: int) -> Iterator[tuple]:
    """After each round: the steps so far, the multipliers x, the violations, the gap and b."""
    space, groups, width = problem.space, len(problem.C), len(problem.m) // len(problem.C)
    x = np.zeros(groups) if width == 1 else np.outer(problem.C, np.eye(width)[-1]).ravel()
    moving, violation, steps, dual, aim = np.ones(len(x), dtype=bool), problem.m, 0, 0.0, 0.01
    (part, kept, points), last = _part(problem, moving), ROUND_STEPS
    coordinates = principal_components(part.space, components)
    F = np.zeros((len(space), coordinates.shape[1]))  # a point may be in no constraint
    F[points] = coordinates
    theta = residual = np.zeros((problem.blocks, F.shape[1]))
    while True:
        model = Conditioned(part, F[points], x[kept], violation[kept], residual, x @ problem.E)
        for moved, gradient in _ascend(model, x[kept]):
            steps += CHECK_EVERY
            excess = bounds.excess(part, moved, gradient)
            size = abs(dual or (part.m + gradient) @ moved / 2 - problem.constant) or 1.0
            report(f"gradient step {steps:,}: the gap is about {excess / size:.0e}")
            if steps >= last or excess <= aim * size:
                break
        x[kept], theta = moved, theta + model.d_theta
        del model  # it holds the part's K

        a = problem.coefficients(x)
        _store_if_mostly_support(problem, a)
        scores, residual = space.scores(a), a @ F - theta
        # The steps' model has θ along F, and the true one has Σ αv. Each has its own best b.
        true = problem.m - problem.rows @ scores.ravel()
        own = true + problem.rows @ (residual @ F.T).ravel()
        b, own_b = (np.linalg.lstsq(part.E, v[kept] - gradient, rcond=None)[0] for v in (true, own))
        violation, true = own - problem.E @ own_b, true - problem.E @ b
        dual = problem.m @ x - np.sum(a * scores) / 2 - problem.constant
        gap, true_gap = (bounds.excess(problem, x, v) / (abs(dual) or 1) for v in (violation, true))
        yield steps, x, violation, gap, b

        # Aim two or three digits lower, but no further than the true gap needs.
        enough = GAP_TOLERANCE / 3 / (np.sqrt(gap * max(gap, true_gap)) + EPS)
        aim = gap * np.clip(enough, 0.01 if gap > 1e-3 else 0.001, 0.2)
        last = steps + ROUND_STEPS + (steps // 2 if gap > GAP_TOLERANCE else 0)
        free = np.sum((x > 0) & (x < problem.C[problem.group])) // problem.blocks
        more = min(free // FREE_PER_COMPONENT, MAX_COMPONENTS)
        slow = steps > 2 * ROUND_STEPS and gap > FAIR_START and isinstance(space, KernelSpace)
        if slow and more > 2 * components:
            del part
            yield from _rounds(problem, report, more)
        margin = MARGIN if gap < USABLE_START else EARLY_MARGIN
        must, may = bounds.unsettled(problem, x, violation, margin)
        if np.any(must & ~moving) or may.sum() < 0.8 * moving.sum():
            del part  # its K must go before the next is stored
            moving = may
            part, kept, points = _part(problem, moving)


def _store_if_mostly_support(problem: Problem, a: np.ndarray) -> None:
    """Store K if most points are support vectors, as each round would compute all of it again."""
    space, n = problem.space, len(problem.space)
    wanted = problem.blocks == 1 and n <= EXACT_GRAM_OF_SUPPORT and np.mean(a != 0) > 0.5
    if wanted and isinstance(space, KernelSpace) and 8 * n**2 < free_memory():
        space.store()


def _part(problem: Problem, moving: np.ndarray) -> tuple[Problem, Any, Any]:
    """The problem on the ``moving`` multipliers, their positions, and the points that it keeps."""
    part, kept = problem.restricted(moving)
    points, used = np.unique(problem.rows[kept].indices % len(problem.space)), part.used()
    many_blocks = problem.blocks > 1 and isinstance(problem.space, KernelSpace)
    if many_blocks and np.sum(used.sum(axis=1) ** 2) < MAX_PER_BLOCK * len(points) ** 2:
        space: Any = SpacePerBlock(problem.space, points, used)
    else:
        space = problem.space.rounded(points)
    return replace(part, space=space), kept, points


def _ascend(model: Conditioned, x: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Take steps for ever. Now and then yield the multipliers x and the gradient."""
    project = bounds.projection(model.problem.C, model.problem.group)
    previous, length, since_restart = x, 1 / model.curvature, 0
    H_x = H_previous = model.hessian(x)
    for steps in count(1):
        momentum = since_restart / (since_restart + 3)  # Nesterov's rule
        ahead, H_ahead = x + momentum * (x - previous), H_x + momentum * (H_x - H_previous)
        gradient, previous, H_previous = model.target - H_ahead, x, H_x
        length = min(length * LENGTHEN, LONGEST / model.curvature)
        for _ in range(20):
            x = project(ahead + length * gradient)
            H_x, step = model.hessian(x), x - ahead
            # A step overshoots if its length exceeds 1 over the curvature along it.
            curvature_along = float(step @ (H_x - H_ahead) / (step @ step or 1.0))
            if not length * curvature_along > 1:
                break
            length = min(1 / curvature_along, length / SHORTEN)
        # Restart, with no momentum, if the momentum has carried x against the step.
        since_restart = since_restart + 1 if step @ (x - previous) >= 0 else 0
        target = model.target
        if steps % UPDATE_EVERY == 0:
            # With much momentum x responds slowly, and full updates would make it oscillate.
            model.update(min(1, FULL_UPDATES / (1 + since_restart)))
        if steps % CHECK_EVERY == 0:
            yield x, target - H_x
