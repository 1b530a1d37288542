"""The one QP behind every model."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from .spaces import KernelSpace, VectorSpace

EPS = float(np.finfo(float).eps)


@dataclass
class Problem:
    """Chapter 2's QP, in a form that is general enough for every model::

        minimise    ½‖w‖² + Σ C_g ξ_g
        subject to  ⟨w, v_r⟩ + ⟨b, e_r⟩ ≥ m_r − ξ_g  for each constraint r, with g = group[r]
                    ξ_g ≥ 0

    In chapter 2 each point has one constraint and one slack: v = y x, e = y and m = 1. In chapter 7
    it has a constraint for each wrong class, and these form a group that shares the point's slack.

    The solver also finds a Lagrange multiplier for each inequality: α_r for a constraint, and β_g
    for ξ_g ≥ 0. It is the rate at which the minimum would fall if that inequality were loosened,
    so it is positive only if the inequality is active. In chapter 2, α + β = C (see chapter 9).

    Attributes
    ----------
    space : VectorSpace or KernelSpace
        The n points φ(xᵢ). With the linear kernel, φ(x) = x.
    rows : sparse matrix of shape (constraints, blocks · n)
        Each v_r as a combination of points: it holds rows[r, c·n + i] times φ(xᵢ) in block c.
        w has a single block, except in chapter 7, where it has one for each class.
    E, m, group : ndarray
        e_r, m_r and g for each constraint. Without a bias E has no columns.
    C : ndarray
        The regularisation parameter of each slack. Infinite for the hard margin.
    kind : ndarray
        A small integer for each constraint, such as its class. A large problem begins with a
        sample of the constraints, which keeps some of each kind.
    constant : float
        A part of the minimum that does not count when the duality gap is measured against it.
    """

    space: VectorSpace | KernelSpace
    rows: Any
    E: np.ndarray
    m: np.ndarray
    group: np.ndarray
    C: np.ndarray
    kind: np.ndarray
    constant: float = 0.0

    @classmethod
    def signed(
        cls, space: VectorSpace | KernelSpace, y: np.ndarray, m: Any, C: Any, bias: bool = True
    ) -> "Problem":
        """The constraints y_r(⟨w, φ(x_r)⟩ + b) ≥ m_r − ξ_r."""
        r = np.arange(len(y))
        # This is diag(y). Only regression has a longer y, with two constraints for each point.
        starts = np.arange(len(y) + 1)
        rows = sparse.csr_array((y, r % len(space), starts), shape=(len(y), len(space)))
        E = y[:, None] if bias else np.empty((len(y), 0))
        m, C = np.full(len(y), m, dtype=float), np.full(len(y), C, dtype=float)
        return cls(space, rows, E, m, group=r, C=C, kind=(y > 0).astype(int))

    @property
    def blocks(self) -> int:
        return self.rows.shape[1] // len(self.space)

    @property
    def dimension(self) -> float:
        """The number of weights. With the biases, it bounds how many multipliers must be free."""
        if isinstance(self.space, KernelSpace):
            return np.inf
        return self.blocks * self.space.X.shape[1]

    def coefficients(self, alpha: np.ndarray) -> np.ndarray:
        """The a[c, i] in w_c = Σᵢ a[c, i] φ(xᵢ), from the multipliers α."""
        terms = self.rows.data * np.repeat(alpha, np.diff(self.rows.indptr))  # of rows.T @ alpha
        return np.bincount(self.rows.indices, terms, self.rows.shape[1]).reshape(self.blocks, -1)

    def scores(self, alpha: np.ndarray, w: np.ndarray | None) -> np.ndarray:
        """⟨w_c, φ(xᵢ)⟩, as the fitted model computes it: from w if there is one, else from α."""
        if isinstance(self.space, KernelSpace):
            return self.space.scores(self.coefficients(alpha))
        return (self.space.X @ np.asarray(w).T).T

    def violation(self, scores: np.ndarray, b: np.ndarray) -> np.ndarray:
        """m_r − ⟨w, v_r⟩ − ⟨b, e_r⟩ for each constraint: positive if it needs a slack."""
        return self.m - self.rows @ scores.ravel() - self.E @ b

    def used(self) -> np.ndarray:
        """For each block and point, whether some v_r holds that point in that block."""
        return np.bincount(self.rows.indices, None, self.rows.shape[1]).reshape(self.blocks, -1) > 0

    def table(self) -> np.ndarray:
        """A row for each group, with its constraints. Short rows are filled up with −1."""
        sizes, order = np.bincount(self.group), np.argsort(self.group, kind="stable")
        table = np.full((len(self.C), sizes.max()), -1)
        place = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        table[self.group[order], place] = order
        return table

    def scaled(self, factor: float) -> "Problem":
        """The problem whose w, b, ξ and α are ``factor`` times these."""
        return replace(
            self, m=factor * self.m, C=factor * self.C, constant=factor**2 * self.constant
        )

    def restricted(self, chosen: np.ndarray) -> tuple["Problem", np.ndarray]:
        """The problem on some of the constraints (a mask), and their positions."""
        kept = np.flatnonzero(chosen)
        groups = np.bincount(self.group[kept], minlength=len(self.C)) > 0
        rows, n = self.rows[kept], len(self.space)
        points = np.unique(rows.indices % n)
        rows = rows[:, (n * np.arange(self.blocks)[:, None] + points).ravel()]
        group = (np.cumsum(groups) - 1)[self.group[kept]]
        E, m, kind = self.E[kept], self.m[kept], self.kind[kept]
        return Problem(self.space.take(points), rows, E, m, group, self.C[groups], kind), kept


def origin(problem: Problem) -> np.ndarray:
    """A point to measure from: the mean of the data if the bias can absorb the shift, else 0."""
    if isinstance(problem.space, VectorSpace) and problem.E.shape[1] == problem.blocks:
        return problem.space.mean()
    return np.zeros(())


def least_slack(violation: np.ndarray, group: np.ndarray, count: int) -> np.ndarray:
    """The ξ that each group needs: its largest violation, or 0 if it has none."""
    slack = np.zeros(count)
    np.maximum.at(slack, group, violation)
    return slack


def largest(values: np.ndarray, group: np.ndarray, count: int) -> np.ndarray:
    """The position of the largest value in each group."""
    best = np.full(count, -np.inf)
    np.maximum.at(best, group, values)
    winners = np.flatnonzero(values == best[group])[::-1]
    position = np.zeros(count, dtype=int)
    position[group[winners]] = winners
    return position
