"""From a ``Problem`` to its certified ``Solution``."""

from dataclasses import replace

import numpy as np

from . import direct, large, merging, working_set
from .certificate import GAP_TOLERANCE, Solution, certify, without_rounding_slack
from .direct import KKTPoint
from .errors import renumbering
from .problem import Problem, origin
from .progress import progress
from .spaces import VectorSpace


def solve(problem: Problem, verbose: bool = False) -> Solution:
    """Solve a ``Problem`` with cvxopt. A slow fit shows its progress; ``verbose`` prints all of it.

    Examples
    --------
    >>> points, y = VectorSpace(np.array([[0.0], [2.0]])), np.array([-1.0, 1.0])
    >>> found = solve(Problem.signed(points, y, m=1, C=1))
    >>> found.w.round(12), found.b.round(12), found.status, found.gap < 1e-12
    (array([[1.]]), array([-1.]), 'optimal', True)
    """
    if (problem.C == 0).any():
        return _solve_without_zero_weights(problem, verbose)
    if not working_set.is_small(problem) and (merged := merging.merge(problem)):
        with renumbering(merged.kept):
            return merged.shared_out(solve(merged.problem, verbose))

    # Measuring the points from their mean changes only b, and keeps rounding errors small.
    mean, centred = origin(problem), problem
    if isinstance(problem.space, VectorSpace) and mean.any():
        centred = replace(problem, space=problem.space.minus(mean))

    if working_set.is_small(problem):
        with direct.threads_for(len(problem.m)):
            point = direct.solve_small(direct.write_out(centred))
    else:
        with progress(verbose) as report:
            point = large.solve(centred, report)

    w = None if point.w is None else point.w.reshape(problem.blocks, -1)
    b = _middle_bias(centred, point, w) - (w @ mean if mean.any() else 0)
    # The gap and the error in a slack that are to be expected, with polishing and without.
    gap, error = (GAP_TOLERANCE, 1e-5) if point.rounding is None else (1e-12, 1e-9)
    solution = certify(problem, point.alpha, w, b, point.route)
    solution = without_rounding_slack(problem, solution, gap)
    # Where β > 0 the inequality ξ ≥ 0 is active (see `Problem`), so a tiny ξ is only an error.
    solution.slack[(point.beta > 0) & (solution.slack < error)] = 0.0
    return replace(solution, status=point.status, iterations=point.iterations)


def _solve_without_zero_weights(problem: Problem, verbose: bool) -> Solution:
    """A slack with C = 0 costs nothing, so its constraints are left out."""
    part, kept = problem.restricted(problem.C[problem.group] > 0)
    with renumbering(kept):
        found = solve(part, verbose)
    alpha, slack = np.zeros(len(problem.m)), np.zeros(len(problem.C))
    alpha[kept], slack[problem.C > 0] = found.alpha, found.slack
    return replace(found, alpha=alpha, slack=slack)


def _middle_bias(problem: Problem, point: KKTPoint, w: np.ndarray | None) -> np.ndarray:
    """If every α is 0 or C, a whole interval of b is optimal: take its middle."""
    free = (point.alpha > 0) & (point.beta[problem.group] > 0)
    if free.any() or len(problem.m) != len(problem.C) or not len(point.b):
        return point.b
    y = problem.E[:, -1]
    # Moving b by its limit puts a point on its margin boundary, which it must not cross: it must
    # stay outside the margin if α = 0, and inside if α = C. So each bounds b from below or above.
    limits = y * problem.violation(problem.scores(point.alpha, w), point.b)
    lower = (y > 0) == (point.alpha == 0)
    ends = [pick(limits[side]) for pick, side in ((max, lower), (min, ~lower)) if side.any()]
    return np.append(point.b[:-1], point.b[-1] + np.mean(ends))
