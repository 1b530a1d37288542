"""Accelerated projected gradient on the dual, with restarts: the method for many support vectors.

Each step moves α along the gradient m − Qα, with momentum, and then back within its bounds. That
takes one product with X or K, and no factorisation. A few steps give ``working_set`` a warm start.
If too many multipliers are free for cvxopt, the steps go on until the gap is certified.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from .certificate import GAP_TOLERANCE, certify
from .conditioning import conditioned
from .direct import KKTPoint
from .newton import Map
from .problem import Problem
from .spaces import KernelSpace

ROUTE = "first-order"
MAX_FREE = 700  # cvxopt finishes the solve if at most this many multipliers are free
SLACK_ERROR = 1e-5  # the most that the steps are expected to leave in a slack that should be 0
GOOD_START, USABLE_START = 0.03, 0.3  # the gap that a warm start aims for, and the most it may have
# Each digit of the gap may take this many steps, and more for each free multiplier. At a slower
# rate it is quicker to factorise.
STEPS_PER_DIGIT, STEPS_PER_FREE = 150, 0.25
CHECK_EVERY, SHIFT_EVERY, REPORT_EVERY = 10, 3, 100  # steps
LENGTHEN, SHORTEN = 1.075, 1.5  # the step length grows slowly, and falls when a step overshoots
LONGEST = 1e6  # the longest step, as a multiple of the first

Report = Callable[[str], object]


@dataclass
class WarmStart:
    """Each constraint's violation under an approximate model, and how many are free, if known."""

    violation: np.ndarray
    free: int | None = None


def solve(problem: Problem, report: Report) -> KKTPoint | WarmStart | None:
    """A certified point, a warm start for cvxopt, or None if the steps make too little progress."""
    if isinstance(problem.space, KernelSpace):
        problem.space.store()
    padded, position = _padded(problem)
    groups = len(problem.C)
    for steps, x, gradient in _ascend(padded):
        alpha, violation = x[position], gradient[position]
        beta = problem.C - x if len(x) == groups else x.reshape(groups, -1)[:, -1]
        free = int(min(np.sum(alpha > 0) - np.sum(beta == 0), problem.dimension))
        gap = _estimated_gap(problem, alpha, violation)
        if steps % REPORT_EVERY == 0:
            report(f"{len(alpha):,} constraints, gradient step {steps}: the gap is about {gap:.0e}")
        if free <= MAX_FREE and gap <= GOOD_START:
            break
        if gap <= GAP_TOLERANCE and (point := _certified(problem, alpha, beta, violation)):
            return replace(point, iterations=steps)
        digits = -np.log10(np.clip(gap, GAP_TOLERANCE, 1))
        if not steps < max(STEPS_PER_DIGIT, STEPS_PER_FREE * free) * (1 + digits):
            break
    return WarmStart(violation, free) if gap <= USABLE_START else None


def _ascend(problem: Problem) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Take steps for ever. Now and then yield their number, the multipliers x and the gradient."""
    hessian, next_shift, curvature = conditioned(problem)
    width = len(problem.m) // len(problem.C)
    project = _projection(problem.C, width)
    x = previous = H_x = H_previous = shift = np.zeros(len(problem.m))
    if width > 1:
        x = previous = np.outer(problem.C, np.eye(width)[-1]).ravel()  # α = 0 and β = C
    length, steps, since_restart = 1 / curvature, 0, 0
    while True:
        momentum = since_restart / (since_restart + 3)  # Nesterov's rule
        ahead, H_ahead = x + momentum * (x - previous), H_x + momentum * (H_x - H_previous)
        gradient, previous, H_previous = problem.m - shift - H_ahead, x, H_x
        length = min(length * LENGTHEN, LONGEST / curvature)
        while True:
            x = project(ahead + length * gradient)
            H_x, step = hessian(x), x - ahead
            # A step overshoots if its length exceeds 1 over the curvature along it.
            curvature_along = float(step @ (H_x - H_ahead) / (step @ step or 1.0))
            if not length * curvature_along > 1:
                break
            length = min(1 / curvature_along, length / SHORTEN)
        steps += 1
        # Restart, with no momentum, if the momentum has carried x against the gradient.
        since_restart = since_restart + 1 if gradient @ (x - previous) >= 0 else 0
        if steps % CHECK_EVERY == 0:
            yield steps, x, problem.m - shift - H_x
        if steps % SHIFT_EVERY == 0:
            shift = next_shift(shift, x)


def _estimated_gap(problem: Problem, alpha: np.ndarray, violation: np.ndarray) -> float:
    """The duality gap, Σ Cξ − Σ α · violation, over ½‖w‖². This needs no product with X or K."""
    slack = np.zeros(len(problem.C))
    np.maximum.at(slack, problem.group, violation)
    C = np.where(np.isinf(problem.C), alpha.max(), problem.C)
    squared_norm = alpha @ (problem.m - violation)
    return 2 * abs(C @ slack - alpha @ violation) / squared_norm if squared_norm > 0 else np.inf


def _certified(
    problem: Problem, alpha: np.ndarray, beta: np.ndarray, violation: np.ndarray
) -> KKTPoint | None:
    """The model for this α, if its true gap is well within the tolerance, even beside ½‖w‖²."""
    space = problem.space
    w = None if isinstance(space, KernelSpace) else problem.coefficients(alpha) @ space.X
    without_bias = problem.m - problem.rows @ problem.scores(alpha, w).ravel()
    b = np.linalg.lstsq(problem.E, without_bias - violation, rcond=None)[0]
    found = certify(problem, alpha, w, b, ROUTE)
    if not found.gap * found.primal <= GAP_TOLERANCE / 2 * found.squared_norm / 2:
        return None
    return KKTPoint(alpha, beta, w, b, np.zeros(len(alpha)), ROUTE, "optimal")


def _padded(problem: Problem) -> tuple[Problem, np.ndarray]:
    """The problem with groups of one width, and the position in it of each constraint.

    Where constraints share a slack, each group is filled up with the inequality ξ ≥ 0. Its
    multiplier is β, so the multipliers of a group sum to exactly C.
    """
    n, sizes = len(problem.m), np.bincount(problem.group)
    width = 1 if n == len(sizes) else sizes.max() + 1
    order, position = np.argsort(problem.group, kind="stable"), problem.group * width
    position[order] += np.arange(n) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    place = sparse.csr_array((np.ones(n), (position, np.arange(n))), shape=(len(sizes) * width, n))
    rows, E, m = place @ problem.rows, place @ problem.E, place @ problem.m
    return replace(problem, rows=rows, E=E, m=m), position


def _projection(C: np.ndarray, width: int) -> Map:
    """The function that gives the nearest multipliers within their bounds."""
    if width == 1:
        return lambda x: np.clip(x, 0, C)
    # Each group falls by one amount, and is cut off at 0. If its j largest stay positive, that
    # amount is their mean less C / j. The right j is the one that gives the largest amount.
    j = np.arange(1, width + 1)[:, None]
    mean_of_largest, share = np.tri(width)[:, ::-1] / j, C / j

    def project(x: np.ndarray) -> np.ndarray:
        groups = x.reshape(-1, width)
        amount = (mean_of_largest @ np.sort(groups).T - share).max(axis=0)
        return np.maximum(groups - amount[:, None], 0).ravel()

    return project
