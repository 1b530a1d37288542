"""The bounds on the multipliers, in the form that gradient steps need.

If each slack has one constraint, the multipliers x are the α, each between 0 and C. Where
constraints share a slack, x also holds each β, so the multipliers of a group sum to exactly C.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from .newton import Map
from .problem import Problem, largest, least_slack


def padded(problem: Problem) -> tuple[Problem, np.ndarray]:
    """The problem with a constraint for each entry of x, and the position in it of each α.

    Where constraints share a slack, each group is filled up to one width with ξ ≥ 0.
    """
    n, table = len(problem.m), problem.table()
    if table.shape[1] > 1:
        table = np.pad(table, ((0, 0), (0, 1)), constant_values=-1)
    position = np.argsort(table.ravel())[-n:]
    place = sparse.csr_array((np.ones(n), (position, np.arange(n))), shape=(table.size, n))
    rows, E, m = place @ problem.rows, place @ problem.E, place @ problem.m
    group = np.arange(table.size) // table.shape[1]
    return replace(problem, rows=rows, E=E, m=m, group=group, kind=0 * group), position


def projection(C: np.ndarray, group: np.ndarray) -> Map:
    """The function that gives the nearest multipliers within their bounds."""
    if len(group) == len(C):
        return lambda x: np.clip(x, 0, C)
    positive, widest = np.ones(len(group)), np.bincount(group).max()
    sums = sparse.csr_array((positive.copy(), (group, np.arange(len(group)))))

    # Each group falls by one amount, and is cut off at 0. Given those that stay positive, that
    # amount is the one that makes them sum to C. Those of the last call are a good first guess.
    def project(x: np.ndarray) -> np.ndarray:
        nonlocal positive
        for _ in range(widest + 1):
            lowered = x - ((sums @ (x * positive) - C) / (sums @ positive))[group]
            guess, positive = positive, (lowered >= 0).astype(float)
            if np.array_equal(guess, positive):
                break
        return lowered * positive

    return project


def excess(problem: Problem, x: np.ndarray, violation: np.ndarray) -> float:
    """Σ Cξ − Σ α · violation: the primal value less the dual, if w = Σ αv and Σ αe = 0."""
    slack = least_slack(violation, problem.group, len(problem.C))
    return abs(np.where(np.isinf(problem.C), x.max(), problem.C) @ slack - x @ violation)


def unsettled(
    problem: Problem, x: np.ndarray, violation: np.ndarray, margin: float
) -> tuple[np.ndarray, np.ndarray]:
    """Two masks: the multipliers that must move, and ``margin`` times as many that may have to.

    The first are those that are free or violate the KKT conditions. In a group, each moves against
    the largest, which the second mask holds too.
    """
    basic = largest(x, problem.group, len(problem.C))[problem.group]
    if len(x) == len(problem.C):
        urgency = np.where(x == 0, violation, np.where(x == problem.C, -violation, np.inf))
    else:
        urgency = np.where(x > 0, np.inf, violation - violation[basic])
        urgency[basic] = -np.inf
    wanted = min(int(margin * np.sum(urgency >= 0)) + 100, len(x))
    may = urgency >= np.sort(urgency)[-wanted]
    may[basic[may]] = True
    return urgency > 0, may
