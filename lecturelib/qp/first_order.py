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

from .certificate import GAP_TOLERANCE, certify, without_rounding_slack
from .conditioning import Conditioned, principal_components
from .direct import KKTPoint
from .newton import Map
from .problem import Problem
from .progress import Report
from .spaces import KernelSpace

ROUTE = "first-order"
MAX_FREE = 700  # cvxopt finishes the solve if at most this many multipliers are free
SLACK_ERROR = 1e-5  # the most that the steps are expected to leave in a slack that should be 0
# The gap that a warm start aims for, the aim if the steps are slow, and the most that it may have.
GOOD_START, FAIR_START, USABLE_START = 1e-4, 0.02, 0.3
STEPS_PER_DIGIT = 200  # each digit of the gap may take this many steps, or more if cvxopt is slow
STEPS_PER_CUBE = 1 / 1.5e6  # cvxopt's time, in steps, over the cube of the free multipliers
ROUND_FACTOR, ROUND_STEPS = 0.01, 60  # a round aims to cut the gap by this, in about so many steps
MARGIN = 1.3  # the groups that a round moves, as a multiple of those that it must
CHECK_EVERY, UPDATE_EVERY = 10, 2  # steps
LENGTHEN, SHORTEN = 1.075, 1.5  # the step length grows slowly, and falls when a step overshoots
LONGEST = 1e6  # the longest step, as a multiple of the first
MAX_EXACT_GRAM = 5000  # the most points whose K is stored in double precision too


@dataclass
class WarmStart:
    """Each constraint's violation under an approximate model, and how many are free, if known."""

    violation: np.ndarray
    free: int | None = None


def solve(problem: Problem, report: Report) -> KKTPoint | WarmStart | None:
    """A certified point, a warm start for cvxopt, or None if the steps make too little progress."""
    space, groups = problem.space, len(problem.C)
    report(f"{len(problem.m):,} constraints: preparing gradient steps")
    if isinstance(space, KernelSpace) and len(space) <= MAX_EXACT_GRAM:
        space.store()
    padded, position = _padded(problem)
    for steps, x, gradient, gap, b in _rounds(padded, report):
        alpha, violation = x[position], gradient[position]
        beta = problem.C - x if len(x) == groups else x.reshape(groups, -1)[:, -1]
        free = int(min(np.sum(alpha > 0) - np.sum(beta == 0), problem.dimension))
        if free <= MAX_FREE and gap <= (GOOD_START if steps < STEPS_PER_DIGIT else FAIR_START):
            break
        if gap <= GAP_TOLERANCE or violation.max() <= GAP_TOLERANCE / 10:
            w = None if isinstance(space, KernelSpace) else problem.coefficients(alpha) @ space.X
            found = without_rounding_slack(problem, certify(problem, alpha, w, b, ROUTE))
            if found.gap <= 0.9 * GAP_TOLERANCE:
                return KKTPoint(alpha, beta, w, b, np.zeros(len(alpha)), ROUTE, "optimal", steps)
        # Slow steps give way to cvxopt once they have cost as much as it will. It takes longer
        # from a poor start. Early on too many multipliers look free, so the estimate has a limit.
        cvxopt_steps = min(STEPS_PER_CUBE * free**3, 4 * free)
        digits = -np.log10(np.clip(gap, GAP_TOLERANCE, 1))
        if gap <= GOOD_START and steps > max(cvxopt_steps, STEPS_PER_DIGIT * digits):
            break
        if not steps < max(STEPS_PER_DIGIT, cvxopt_steps) * (1 + digits):
            break
    return WarmStart(violation, free) if gap <= USABLE_START else None


def _rounds(problem: Problem, report: Report) -> Iterator[tuple]:
    """After each round: the steps so far, the multipliers x, the violations, the gap and b."""
    groups, width = len(problem.C), len(problem.m) // len(problem.C)
    x = np.zeros(groups) if width == 1 else np.outer(problem.C, np.eye(width)[-1]).ravel()
    moving, violation, steps, gap, dual = np.ones(groups, dtype=bool), problem.m, 0, 1.0, 0.0
    part, kept, points = _part(problem, moving)
    components = principal_components(part.space)
    F = np.zeros((len(problem.space), components.shape[1]))  # a point may be in no constraint
    F[points] = components
    theta = residual = np.zeros((problem.blocks, F.shape[1]))
    while True:
        model = Conditioned(part, F[points], x[kept], violation[kept], residual, x @ problem.E)
        last = steps + ROUND_STEPS + steps // 2
        aim = max(ROUND_FACTOR * gap, min(gap, GAP_TOLERANCE) / 5)
        for moved, gradient in _ascend(model, x[kept]):
            steps += CHECK_EVERY
            excess = _excess(part, moved, gradient)
            size = abs(dual or (part.m + gradient) @ moved / 2 - problem.constant) or 1.0
            report(f"gradient step {steps:,}: the gap is about {excess / size:.0e}")
            if steps >= last or excess <= aim * size:
                break
        x[kept], theta = moved, theta + model.d_theta
        del model  # it holds the part's K

        a = problem.coefficients(x)
        scores, residual = problem.space.scores(a), a @ F - theta
        # The steps' model has θ along F, and the true one has Σ αv. Each has its own best b.
        true = problem.m - problem.rows @ scores.ravel()
        own = true + problem.rows @ (residual @ F.T).ravel()
        b, own_b = (np.linalg.lstsq(part.E, v[kept] - gradient, rcond=None)[0] for v in (true, own))
        violation = own - problem.E @ own_b
        dual = problem.m @ x - np.sum(a * scores) / 2 - problem.constant
        gap = _excess(problem, x, violation) / (abs(dual) or 1.0)
        yield steps, x, violation, gap, b

        urgency = _urgency(problem, x, violation)
        wanted = int(MARGIN * np.sum(urgency >= 0)) + 100 if gap < USABLE_START else groups
        if np.any(urgency[~moving] > 0) or wanted < 0.8 * moving.sum():
            del part  # its K must go before the next is stored
            moving = urgency >= np.sort(urgency)[-min(wanted, groups)]
            part, kept, points = _part(problem, moving)


def _part(problem: Problem, groups: np.ndarray) -> tuple[Problem, Any, Any]:
    """The problem on some of the groups, and the constraints and the points that it keeps."""
    part, kept = problem.restricted(groups)
    points = np.unique(problem.rows[kept].indices % len(problem.space))
    return replace(part, space=problem.space.rounded(points)), kept, points


def _urgency(problem: Problem, x: np.ndarray, violation: np.ndarray) -> np.ndarray:
    """For each group, its worst KKT violation, or infinity if it has a free multiplier."""
    if len(x) == len(problem.C):
        x, violation = np.c_[x, problem.C - x], np.c_[violation, np.zeros(len(x))]
    x, violation = x.reshape(len(problem.C), -1), violation.reshape(len(problem.C), -1)
    basic = np.arange(len(x)), x.argmax(axis=1)
    rivals = violation - violation[basic][:, None]
    rivals[basic] = -np.inf
    return np.where(np.count_nonzero(x, axis=1) > 1, np.inf, rivals.max(axis=1))


def _ascend(model: Conditioned, x: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Take steps for ever. Now and then yield the multipliers x and the gradient."""
    project = _projection(model.problem.C, len(x) // len(model.problem.C))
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
        # Restart, with no momentum, if the momentum has carried x against the gradient.
        since_restart = since_restart + 1 if gradient @ (x - previous) >= 0 else 0
        target = model.target
        if steps % UPDATE_EVERY == 0:
            model.update()
        if steps % CHECK_EVERY == 0:
            yield x, target - H_x


def _excess(problem: Problem, x: np.ndarray, violation: np.ndarray) -> float:
    """Σ Cξ − Σ α · violation: the primal value less the dual, once θ and b have settled."""
    slack = violation.reshape(len(problem.C), -1).max(axis=1, initial=0)
    return abs(np.where(np.isinf(problem.C), x.max(), problem.C) @ slack - x @ violation)


def _padded(problem: Problem) -> tuple[Problem, np.ndarray]:
    """The problem with groups of one width, and the position in it of each constraint.

    Where constraints share a slack, each group is filled up with the inequality ξ ≥ 0. Its
    multiplier is β, so the multipliers of a group sum to exactly C.
    """
    n, table = len(problem.m), problem.table()
    if table.shape[1] > 1:
        table = np.pad(table, ((0, 0), (0, 1)), constant_values=-1)
    position = np.argsort(table.ravel())[-n:]
    place = sparse.csr_array((np.ones(n), (position, np.arange(n))), shape=(table.size, n))
    rows, E, m = place @ problem.rows, place @ problem.E, place @ problem.m
    group = np.arange(table.size) // table.shape[1]
    return replace(problem, rows=rows, E=E, m=m, group=group, kind=0 * group), position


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
