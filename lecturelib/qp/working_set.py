"""Solve a large problem through a few small ones (chapter 9).

A point with z well above 1 has α = 0, and one with z well below 1 has α = C. So start from an
approximate model, keep the constraints with z near 1 as the working set, drop those above it, and
add up those below it into a single constraint. That relaxes the problem. If its solution leaves no
KKT violators, it solves the whole problem; otherwise they join the working set.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from . import direct, first_order
from .direct import ExplicitProblem, KKTPoint
from .errors import renumbering
from .first_order import Report, WarmStart
from .memory import free_memory, require_memory
from .problem import Problem, largest
from .spaces import MAX_STORED_GRAM, KernelSpace, VectorSpace

SHORT_W = 200  # with at most this many weights, the primal is quick to solve
MAX_CONSTRAINTS_PER_WEIGHT = 40  # with more than this, a sample is the better warm start
MIN_LOW_RANK = 1500  # above this many constraints, a low-rank kernel is tried as the warm start
NEARLY_FREE = 30  # constraints that join the free ones in the first working set
GRAM_COPIES = 1.25  # the memory that gradient steps need, as a multiple of K's


def is_small(problem: Problem) -> bool:
    """Whether the problem is solved whole: always, up to 400 constraints."""
    return len(problem.m) <= 2 * _batch_size(problem)


def solve_large(problem: Problem, report: Report, total: int) -> KKTPoint:
    """The rounds described above. ``total`` is the size of the problem that this one samples."""
    n, groups, group = len(problem.m), len(problem.C), problem.group
    if is_small(problem) or (start := _warm_start(problem, report, total)) is None:
        return _solve_relaxation(problem, np.ones(n, dtype=bool), np.zeros(n, dtype=bool))
    if isinstance(start, KKTPoint):
        return start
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
        report(f"{n:,} constraints, round {round_}: solving for {working.sum():,} of them")

        point = _solve_relaxation(problem, working, at_bound)
        violation = problem.violation(problem.scores(point.alpha, point.w), point.b)
        heaviest = largest(point.alpha, group, groups)
        basic[is_open] = np.where(point.alpha[heaviest] > point.beta, heaviest, n)[is_open]
        gradient = _reduced_gradient(violation, basic, group)
        violators = np.flatnonzero(~working & (gradient > point.rounding.max()))
        # A sample only supplies a warm start, and need not be solved to the last constraint.
        if len(violators) <= (0 if n == total else batch // 10):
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
    return max(200, int(3 * np.sqrt(n)))


def _warm_start(problem: Problem, report: Report, total: int) -> WarmStart | KKTPoint | None:
    """An approximate model, from a low-rank kernel, gradient steps or a sample; or the optimum."""
    n, points, kernel = len(problem.m), len(problem.space), np.isinf(problem.dimension)
    large = n == total > MIN_LOW_RANK and np.isfinite(problem.C).all()
    if large and isinstance(problem.space, KernelSpace) and (space := problem.space.low_rank()):
        linear = replace(problem, space=space)
        point = solve_large(linear, report, total)
        return WarmStart(linear.violation(linear.scores(point.alpha, point.w), point.b))

    # Gradient steps come first if one product with K serves many constraints, or if w is long.
    if kernel:
        steps_first = problem.blocks > 1 and points <= MAX_STORED_GRAM
    else:
        steps_first = problem.dimension > max(SHORT_W, n / MAX_CONSTRAINTS_PER_WEIGHT)
    if steps_first and (start := first_order.solve(problem, report)):
        return start

    sample, kept = _sample(problem)
    if len(sample.C) > 0.75 * len(problem.C):
        return None
    with renumbering(kept):
        point = solve_large(sample, report, total)
    alpha = np.zeros(n)
    alpha[kept] = point.alpha

    free = np.mean((point.alpha > 0) & (point.alpha < sample.C[sample.group]))  # as a fraction
    if kernel and free > max(1000 / len(kept), 1 / 2):
        # The kernel is memorising, and will go on doing so: refuse now rather than in an hour.
        needed = points * total // n
        require_memory(GRAM_COPIES * needed**2, f"the kernel values between {needed:,} points")
    # With many free multipliers, it is quicker to store K and take steps than to factorise.
    many_free = kernel and not steps_first and free * n > max(first_order.MAX_FREE, points / 4)
    can_store = many_free and 8 * GRAM_COPIES * points**2 < free_memory()
    if can_store and (start := first_order.solve(problem, report)):
        return start
    return WarmStart(problem.violation(problem.scores(alpha, point.w), point.b))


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
