"""Polishing: from an interior point to the exact optimum, by an active-set method.

An interior point is never on a bound, so it has no true zeros. It does show which inequalities
will be active. Given those, the KKT conditions are linear equations (chapter 9). ``polish`` steps
towards their solution, drops an inequality whose multiplier reaches 0 on the way, and after a full
step adds those that are violated, until only rounding error is left.

In the binary SVM each point has two inequalities, yf(x) ≥ 1 − ξ and ξ ≥ 0, whose multipliers α and
β add up to C. Only the first is active if α = C, only the second if α = 0, and both otherwise.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import linalg

from .interior import ScaledQP
from .problem import EPS, largest

DROPS = 40  # the most inequalities that are dropped with one factorisation
MAX_WORK = 20  # polishing gives up after the work of about this many systems of the full size


def at_bounds(qp: ScaledQP, x: np.ndarray, slacks: np.ndarray) -> np.ndarray:
    """The multipliers x, with 0 for those that are nearer to it than their inequality's h − Gx."""
    n, owner = len(qp.m), qp.owner
    # If nearly every constraint is close to active, each is judged beside the others.
    unit = np.clip(np.median(slacks[:n]), 1e-4, 1) if n > 400 else 1.0
    basic = largest(x, owner, len(qp.C))
    x = np.where(x / x[:n].max() > slacks / unit, x, 0.0)
    x[basic] = 0.0
    x[basic] = qp.C - np.bincount(owner, x)
    return x


def polish(
    qp: ScaledQP, x: np.ndarray, slacks: np.ndarray, theta: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the exact multipliers x = (α, β), θ, and the rounding error in each constraint.

    A group's multipliers sum to C, so the largest, its *basic* variable, follows from the others.
    Of those, the ones whose inequality is active are *free* to move, and the rest are 0.
    """
    n, owner, groups = len(qp.m), qp.owner, len(qp.C)
    sizes = replace(qp, Q=None if qp.Q is None else np.abs(qp.Q), B=np.abs(qp.B), m=np.abs(qp.m))
    x = at_bounds(qp, x, slacks)
    active, tried_without = x > 0, np.zeros(len(x), dtype=bool)
    full_steps = work = 0
    for _ in range(100 + min(2 * n, 2_000_000 // n)):
        basic = largest(x, owner, groups)
        x[basic] = 0.0
        x[basic] = qp.C - np.bincount(owner, x)
        free = np.flatnonzero(active & (basic[owner] != np.arange(len(x))))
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

        damping = 1e-9 * 1e-3 ** max(full_steps - 1, 0)
        newton = _newton_solver(qp, free, basic, scale, damping)
        if not np.isfinite(step := newton(gradient[free], residual)).all():
            break
        most = DROPS if len(free) > DROPS and full_steps < 2 else 1
        x, theta, dropped = _follow(step, x, theta, most, newton, free, owner)
        active[dropped], full_steps = False, 0 if dropped else full_steps + 1
        if (work := work + len(free) ** 2) > MAX_WORK * max(n, 400) ** 2:
            break

    negligible = qp.curvature * np.abs(theta) <= residual_rounding
    negligible &= sizes.B.max(axis=0) * np.abs(theta) <= 8 * EPS
    return x, np.where(negligible, 0.0, theta), 2 * rounding[:n]


def _follow(
    step: np.ndarray,
    x: np.ndarray,
    theta: np.ndarray,
    most: int,
    newton: Callable,
    free: np.ndarray,
    owner: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """Take a step in (x, θ). Return them, and the multipliers that reached 0 on the way.

    Each of those is held at 0 by a force on it alone, so the rest of the step needs no new
    factorisation. The step ends early when ``most`` have reached 0.
    """
    dropped: list[int] = []
    responses: list[tuple[int, np.ndarray]] = []
    while True:
        dx, d_theta = step[: len(x)], step[len(x) :]
        dx[dropped] = 0.0
        falling = np.flatnonzero(x + dx < 0)
        ratios = x[falling] / -dx[falling]
        length = ratios.min(initial=1.0)
        x, theta = np.maximum(x + length * dx, 0.0), theta + length * d_theta
        dropped += (blocking := falling[ratios == length].tolist())
        x[blocking] = 0.0
        if len(blocking) != 1 or len(dropped) >= most:
            return x, theta, dropped
        [j] = blocking  # a basic multiplier is moved through the free ones of its group
        force = free == j if j in free else owner[free] == owner[j]
        response = newton(force.astype(float), np.zeros(len(theta)))
        for held, other in responses:
            response -= response[held] * other
        if not abs(response[j]) > 1e-6 * np.abs(response[: len(x)]).max():
            return x, theta, dropped
        responses.append((j, response := response / response[j]))
        step = (1 - length) * (step - step[j] * response)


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


def _newton_solver(
    qp: ScaledQP, free: np.ndarray, basics: np.ndarray, scale: float, damping: float
) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """The function that gives the step in (x, θ) that makes a gradient and a residual vanish.

    Duplicate points make the equations singular. A little damping then picks the shortest step
    if they are consistent, and if they are not, a very long one that some bound will cut off.
    """
    (n, p), owner = qp.B.shape, qp.owner
    basic = basics[owner[free]]

    def differences(M: np.ndarray) -> np.ndarray:
        """Each free row less its group's basic row. The row of an inequality ξ ≥ 0 is zero."""
        D, both = M[np.minimum(free, basic)], (free < n) & (basic < n)
        D[both] -= M[np.maximum(free, basic)[both]]
        D *= np.sign(basic - free)[:, None]
        return D

    D, span = differences(qp.B), None
    if qp.Q is None and len(free) > 2 * p:
        # Only p combinations of the multipliers can move θ, so the system need be no larger.
        span, D = linalg.qr(D, mode="economic", check_finite=False)
    M = np.zeros((p + len(D), p + len(D)), order="F")
    M[:p, p:], M[p:, :p] = -D.T, D
    if qp.Q is not None:
        M[p:, p:] = scale * differences(differences(qp.Q).T)
    diagonal = qp.curvature / scale
    diagonal[diagonal == 0] = damping * min(1.0, diagonal.max(initial=0.0) or 1.0)
    np.fill_diagonal(M, np.append(diagonal, damping + (1 + 8 * EPS) * M.diagonal()[p:]))
    factors = linalg.lapack.dgetrf(M, overwrite_a=True)[:2] if len(M) else ()

    def solve(gradient: np.ndarray, residual: np.ndarray) -> np.ndarray:
        inside = gradient if span is None else gradient @ span
        step = np.concatenate([residual / scale, inside])
        step = linalg.lapack.dgetrs(*factors, step)[0] if len(step) else step
        dx = np.zeros(len(owner))
        if span is None:
            dx[free] = scale * step[p:]
        else:
            outside = gradient - span @ inside
            dx[free] = scale * (span @ step[p:] + (outside - span @ (outside @ span)) / damping)
        dx[basics] = -np.bincount(owner, dx)
        return np.concatenate([dx, step[:p]])

    return solve
