"""Polishing: from an interior point to the exact optimum, by an active-set method.

An interior point is never on a bound, so it has no true zeros. It does show which inequalities
will be active. Given those, the KKT conditions are linear equations (chapter 9). ``polish`` steps
towards their solution, drops an inequality whose multiplier reaches 0 on the way, and after a full
step adds those that are violated, until only rounding error is left.

In the binary SVM each point has two inequalities, yf(x) ≥ 1 − ξ and ξ ≥ 0, whose multipliers α and
β add up to C. Only the first is active if α = C, only the second if α = 0, and both otherwise.
"""

from dataclasses import replace

import numpy as np
from scipy import linalg

from .interior import ScaledQP
from .problem import EPS, largest


def polish(
    qp: ScaledQP, x: np.ndarray, slacks: np.ndarray, theta: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the exact multipliers x = (α, β), θ, and the rounding error in each constraint.

    A group's multipliers sum to C, so the largest, its *basic* variable, follows from the others.
    Of those, the ones whose inequality is active are *free* to move, and the rest are 0.
    """
    n, owner, groups = len(qp.m), qp.owner, len(qp.C)
    sizes = replace(qp, Q=None if qp.Q is None else np.abs(qp.Q), B=np.abs(qp.B), m=np.abs(qp.m))
    active = x / x[:n].max() > slacks
    active[largest(x, owner, groups)] = True
    x = np.where(active, x, 0.0)
    tried_without = np.zeros(len(x), dtype=bool)
    full_steps = 0
    for _ in range(100 + min(2 * n, 2_000_000 // n)):
        basic = largest(x, owner, groups)
        x[basic] = 0.0
        x[basic] = qp.C - np.bincount(owner, x)
        free = np.setdiff1d(np.flatnonzero(active), basic, assume_unique=True)
        scale = x[:n].max() or 1.0
        gradient, rounding = _reduced_gradient(qp, sizes, x[:n], theta, basic[owner])
        residual, residual_rounding = _stationarity_residual(qp, sizes, x[:n], theta)
        error = np.abs(gradient[free])
        solved = full_steps > 8 or not (residual.any() or np.any(error > rounding[free]))

        # Add the worst few violators, if they are violated by more than the equations are.
        tolerance = 2 * rounding + (2 if solved else 1e3) * error.max(initial=0.0)
        violators = np.flatnonzero(~active & (gradient > tolerance))
        if (solved or full_steps) and len(violators):
            worst = violators[np.argsort(-gradient[violators])[: 1 + len(free) // 10]]
            active[worst], full_steps = True, 0
            continue
        if solved:
            # A multiplier that is 0 up to rounding belongs to a weakly active inequality.
            weak = free[(x[free] < 1e-11 * scale) & ~tried_without[free]]
            if not len(weak):
                break
            active[weak], x[weak], tried_without[weak], full_steps = False, 0.0, True, 0
            continue

        damping, dx = 1e-9 * 1e-3 ** max(full_steps - 1, 0), np.zeros(len(x))
        d_theta, dx[free] = _newton_step(
            qp, free, basic[owner[free]], gradient[free], residual, scale, damping
        )
        if not (np.isfinite(d_theta).all() and np.isfinite(dx).all()):
            break
        dx[basic] = -np.bincount(owner, dx)
        x, length, blocking = _ratio_test(x, dx)
        theta, active[blocking] = theta + length * d_theta, False
        full_steps = 0 if len(blocking) else full_steps + 1

    negligible = qp.curvature * np.abs(theta) <= residual_rounding
    negligible &= sizes.B.max(axis=0) * np.abs(theta) <= 8 * EPS
    return x, np.where(negligible, 0.0, theta), 2 * rounding[:n]


def _ratio_test(x: np.ndarray, dx: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
    """Go along dx until a multiplier reaches 0: the new x, the step length, and what blocked it."""
    falling = np.flatnonzero(x + dx < 0)
    ratios = x[falling] / -dx[falling]
    length = ratios.min(initial=1.0)
    x, blocking = np.maximum(x + length * dx, 0.0), falling[ratios == length]
    x[blocking] = 0.0
    return x, length, blocking


def _reduced_gradient(
    qp: ScaledQP, sizes: ScaledQP, alpha: np.ndarray, theta: np.ndarray, basic: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each inequality's violation less that of its group's basic one, and the rounding error.

    It must be 0 if the inequality is active, and at most 0 if not. ``sizes`` is |qp|, entrywise.
    """
    violation, size = qp.m - qp.B @ theta, sizes.m + sizes.B @ np.abs(theta)
    if qp.Q is not None:
        violation, size = violation - qp.Q @ alpha, size + sizes.Q @ alpha
    violation, size = (np.append(part, np.zeros(len(qp.C))) for part in (violation, size))
    return violation - violation[basic], 4 * EPS * (size + size[basic] + 1e-3)


def _stationarity_residual(
    qp: ScaledQP, sizes: ScaledQP, alpha: np.ndarray, theta: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(Σ α v_r − w, Σ α e_r), which must be 0, and its rounding error."""
    residual = qp.B.T @ alpha - qp.curvature * theta
    rounding = 8 * EPS * (sizes.B.T @ alpha + qp.curvature * np.abs(theta))
    return np.where(np.abs(residual) <= rounding, 0.0, residual), rounding


def _newton_step(
    qp: ScaledQP,
    free: np.ndarray,
    basic: np.ndarray,
    gradient: np.ndarray,
    residual: np.ndarray,
    scale: float,
    damping: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The step in θ and in the free multipliers that makes the gradient and the residual vanish.

    Duplicate points make the equations singular. A little damping then picks the shortest step
    if they are consistent, and if they are not, a very long one that some bound will cut off.
    """
    n, p = qp.B.shape

    def differences(M: np.ndarray) -> np.ndarray:
        """Each free row less its group's basic row. The row of an inequality ξ ≥ 0 is zero."""
        D = np.zeros((len(free), M.shape[1]))
        D[free < n] = M[free[free < n]]
        D[basic < n] -= M[basic[basic < n]]
        return D

    D, span, outside = differences(qp.B), None, 0.0
    if qp.Q is None and len(free) > 2 * p:
        # Only p combinations of the multipliers can move θ, so the system need be no larger.
        span, D = linalg.qr(D, mode="economic", check_finite=False)
        outside = gradient - span @ (span.T @ gradient)
        outside, gradient = (outside - span @ (span.T @ outside)) / damping, span.T @ gradient
    Q = np.zeros((len(D), len(D))) if qp.Q is None else scale * differences(differences(qp.Q).T)
    Q[np.diag_indices(len(Q))] += damping + 8 * EPS * Q.diagonal()
    diagonal = qp.curvature / scale
    diagonal[diagonal == 0] = damping * min(1.0, diagonal.max(initial=0.0) or 1.0)
    step = np.concatenate([residual / scale, gradient])
    if len(step):
        step = linalg.lapack.dgesv(np.block([[np.diag(diagonal), -D.T], [D, Q]]), step)[2]
    return step[:p], scale * (step[p:] if span is None else span @ step[p:] + outside)
