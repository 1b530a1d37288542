"""Merge equal rows. A row that occurs twice acts like one row with twice the C."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from .certificate import Solution
from .problem import Problem
from .spaces import KernelSpace


@dataclass
class Merged:
    """A ``problem`` with no repeats, and how it stands for the one that was given."""

    problem: Problem
    kept: np.ndarray  # the given constraints that it keeps
    constraint: np.ndarray  # for each given constraint, its own that stands for it
    group: np.ndarray  # the same for each given group
    given: Problem

    def shared_out(self, solution: Solution) -> Solution:
        """The given problem's solution, with the same w, b and gap. Copies share α by their C."""
        alpha, total = solution.alpha[self.constraint], self.problem.C[self.group]
        if np.isinf(total).any():
            alpha = alpha / np.bincount(self.group)[self.group][self.given.group]
        else:  # in this order, an α at its bound becomes exactly C
            alpha = alpha / total[self.given.group] * self.given.C[self.given.group]
        return replace(solution, alpha=alpha, slack=solution.slack[self.group])


def merge(problem: Problem) -> Merged | None:
    """Keep one of each point, and one of each group of constraints. None if no point repeats."""
    space, rows, n = problem.space, problem.rows, len(problem.space)
    point = first_equal(space.index[:, None] if isinstance(space, KernelSpace) else space.X)
    if np.array_equal(point, np.arange(n)):
        return None
    columns = rows.indices // n * n + point[rows.indices % n]
    rows = sparse.csr_array((rows.data, columns, rows.indptr), shape=rows.shape).sorted_indices()

    # Constraints are equal if v, e and m are, and groups if their constraints are, in order.
    equal = first_equal(sparse.hstack([rows, np.c_[problem.E, problem.m]], format="csr"))
    table = problem.table()
    first = first_equal(np.append(equal, -1)[table])
    C, chosen = np.bincount(first, problem.C, len(first)), first == np.arange(len(first))
    part, kept = replace(problem, rows=rows, C=C).restricted(chosen[problem.group])
    part.constant, twin = problem.constant, np.empty(len(problem.m) + 1, dtype=int)
    twin[table] = table[first]
    group = (np.cumsum(chosen) - 1)[first]
    return Merged(part, kept, np.searchsorted(kept, twin[:-1]), group, problem)


def first_equal(X: Any) -> np.ndarray:
    """For each row of a matrix, the first row that equals it. Strings and graphs all differ."""
    if sparse.issparse(X):
        spans = [slice(*ends) for ends in pairwise(X.indptr.tolist())]
        keys = (X.indices[span].tobytes() + X.data[span].tobytes() for span in spans)
    elif X.dtype == object or len(np.unique(X[:, 0])) == len(X):
        return np.arange(len(X))
    else:
        keys = (row.tobytes() for row in X + 0)  # adding 0 turns −0.0 into 0.0
    seen: dict[bytes, int] = {}
    return np.array([seen.setdefault(key, i) for i, key in enumerate(keys)])
