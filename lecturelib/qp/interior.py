"""The call to cvxopt, which minimises ½ xᵀPx + qᵀx subject to Gx ≤ h and Ax = 0.

These are chapter 2's P, q, G and h, after ``direct``'s change of units. P and G are mostly zeros,
so each is given as the function that multiplies by it. ``coneqp``, the function behind chapter 1's
``solvers.qp``, accepts those if it also gets a ``kktsolver``: a function that solves the linear
equations of each of its iterations. That affects the speed, not the QP, so you may skip it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from cvxopt import matrix, solvers

from . import newton
from .errors import is_numerical_failure

OPTIONS = {"show_progress": False, "abstol": 0.0, "reltol": 1e-8, "feastol": 1e-7, "maxiters": 80}


@dataclass
class ScaledQP:
    """A problem in units that suit cvxopt. Its constraints are Bθ + Qα ≥ m − ξ and ξ ≥ 0.

    In chapter 2's QP, the primal, there is no Q, and θ = (w, b). Row i of B is yᵢ(xᵢ, 1), and
    ``curvature`` is the diagonal of P. In chapter 9's dual, Q holds ⟨v_r, v_s⟩, and θ is only b.
    """

    Q: np.ndarray | None
    B: Any
    curvature: np.ndarray
    m: np.ndarray
    group: np.ndarray
    C: np.ndarray

    @property
    def owner(self) -> np.ndarray:
        """The group of each inequality: the constraints first, then each ξ ≥ 0."""
        return np.concatenate([self.group, np.arange(len(self.C))])

    def start(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Multipliers with β = C / 2, a ξ that makes θ = 0 feasible, and h − Gx there."""
        owner, m = self.owner, np.concatenate([self.m, np.zeros(len(self.C))])
        xi = np.zeros(len(self.C))
        np.maximum.at(xi, owner, m + 1)
        alpha = (self.C / 2 / np.bincount(self.group))[self.group]
        return np.concatenate([alpha, self.C / 2]), xi, xi[owner] - m


@dataclass
class InteriorPoint:
    """Where cvxopt stopped: θ, and each inequality's multiplier and its h − Gx (which is not ξ)."""

    multipliers: np.ndarray
    slacks: np.ndarray
    theta: np.ndarray
    status: str
    iterations: int

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter((self.multipliers, self.slacks, self.theta))


def solve(
    qp: ScaledQP, options: dict | None = None, normal_matrix: newton.Map | None = None
) -> InteriorPoint:
    """Run cvxopt's interior-point method, which nears the optimum from inside the feasible set."""
    arguments = _primal(qp, normal_matrix) if qp.Q is None else _dual(qp)
    # The nearer the optimum, the less is left for polishing, whose steps are slow on a large QP.
    tighter = {"reltol": 1e-12} if len(qp.m) > 400 and qp.Q is None else {}
    # After a numerical failure, the start is returned, and `certificate` judges the final result.
    found = start = arguments["initvals"] | {"status": "numerical failure", "iterations": 0}
    try:
        with np.errstate(all="ignore"):
            found = solvers.coneqp(**arguments, options=OPTIONS | (options or tighter))
    except (ArithmeticError, ValueError) as error:
        if not is_numerical_failure(error):
            raise
    # cvxopt's names for the multipliers, h − Gx and the unknowns. In the dual their roles swap.
    names = ("z", "s", "x") if qp.Q is None else ("s", "z", "y")
    if not all(np.isfinite(found[name]).all() for name in names):
        found = start | {"iterations": found["iterations"]}
    multipliers, slacks, x = (np.array(found[name]).ravel() for name in names)
    theta = x[: qp.B.shape[1]]
    return InteriorPoint(multipliers, slacks, theta, found["status"], found["iterations"])


def _primal(qp: ScaledQP, normal_matrix: newton.Map | None) -> dict[str, Any]:
    """With x = (θ, ξ): minimise ½ Σ curvature · θ² + Σ Cξ subject to −Bθ − ξ ≤ −m and −ξ ≤ 0.

    With one constraint for each slack, G is chapter 2's matrix, and z = (α, β)::

        G = [ −B  −I ]      Gx  = (−Bθ − ξ, −ξ),    where ξ[owner] = (ξ, ξ)
            [  0  −I ]      Gᵀz = (−Bᵀα, −α − β),   where bincount(owner, z) = α + β
    """
    (n, p), owner, zeros = qp.B.shape, qp.owner, np.zeros(len(qp.C))
    diagonal = np.concatenate([qp.curvature, zeros])
    multipliers, xi, slacks = qp.start()
    return {
        "P": _operator(lambda x: diagonal * x),
        "q": _vector(np.zeros(p), qp.C),
        "G": _operator(
            lambda x: -np.concatenate([qp.B @ x[:p], zeros]) - x[p:][owner],
            transpose=lambda z: -np.concatenate([qp.B.T @ z[:n], np.bincount(owner, z)]),
        ),
        "h": _vector(-qp.m, zeros),
        "initvals": {
            "x": _vector(np.zeros(p), xi),
            "s": _vector(slacks),
            "z": _vector(multipliers),
        },
        "kktsolver": _kktsolver(newton.primal(qp.B, qp.curvature, owner, normal_matrix)),
    }


def _dual(qp: ScaledQP) -> dict[str, Any]:
    """With x = α: minimise ½ αᵀQα − mᵀα subject to −α ≤ 0, each group's Σ α ≤ C, and Bᵀα = 0."""
    (n, p), Q = qp.B.shape, np.asarray(qp.Q)
    multipliers, _, slacks = qp.start()
    start = {"x": multipliers[:n], "y": np.zeros(p), "s": multipliers, "z": slacks}

    def G(alpha: np.ndarray) -> np.ndarray:
        return np.concatenate([-alpha, np.bincount(qp.group, alpha)])

    def G_transpose(z: np.ndarray) -> np.ndarray:
        return z[n:][qp.group] - z[:n]

    return {
        "P": _operator(Q.dot),
        "q": _vector(-qp.m),
        "G": _operator(G, G_transpose),
        "h": _vector(np.zeros(n), qp.C),
        "A": _operator(qp.B.T.dot, transpose=qp.B.dot),
        "b": _vector(np.zeros(p)),
        "initvals": {name: _vector(value) for name, value in start.items()},
        "kktsolver": _kktsolver(newton.dual(Q, qp.B, qp.group, G, G_transpose)),
    }


def _operator(multiply: newton.Map, transpose: newton.Map | None = None) -> Callable:
    """A matrix M in the form that cvxopt calls: y becomes alpha · M x + beta · y.

    These are cvxopt's names for two numbers. They are not the multipliers α and β.
    """

    def apply(x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0, trans: str = "N") -> None:
        product, result = transpose if transpose and trans == "T" else multiply, _view(y)
        if beta != 1:
            result *= beta
        result += product(_view(x)) if alpha == 1 else alpha * product(_view(x))

    return apply


def _kktsolver(factorise: Callable) -> Callable:
    """One of ``newton``'s functions, in the form that cvxopt calls at each iteration.

    W["d"] is √((h − Gx) / z), and W["di"] is 1 over that. cvxopt wants dz multiplied by W["d"].
    """

    def kktsolver(W: dict) -> Callable:
        step, d = factorise(_view(W["di"]) ** 2), _view(W["d"])

        def scaled_step(x: Any, y: Any, z: Any) -> None:
            step(_view(x), _view(y), dz := _view(z))
            dz *= d

        return scaled_step

    return kktsolver


def _vector(*parts: np.ndarray) -> matrix:
    values = np.concatenate(parts)
    return matrix(values, (len(values), 1), "d")


def _view(x: matrix) -> np.ndarray:
    return np.frombuffer(x)
