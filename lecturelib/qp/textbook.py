"""Any QP, written out in full and handed to cvxopt as it stands."""

from typing import Any

import numpy as np
from cvxopt import matrix, solvers

from .errors import is_numerical_failure

OPTIONS = {"show_progress": False, "abstol": 1e-12, "reltol": 1e-10, "feastol": 1e-9}


def solve_qp(P: Any, q: Any, G: Any, h: Any, A: Any = None, b: Any = None) -> np.ndarray:
    """Minimise ½ xᵀPx + qᵀx subject to Gx ≤ h and Ax = b, and return x.

    This is for matrices that you build yourself. It suits a few hundred unknowns on a moderate
    scale, and an interior point is never exactly on a bound: expect 1e-9 where the answer is 0.

    Examples
    --------
    The shortest x with x₁ + x₂ ≥ 2:

    >>> solve_qp(P=[[1, 0], [0, 1]], q=[0, 0], G=[[-1, -1]], h=[-2]).round(6)
    array([1., 1.])
    """
    q, h = np.ravel(q), np.ravel(h)
    if (A is None) != (b is None):
        raise ValueError("Ax = b needs both A and b. Give both, or neither.")
    arrays = {"P": np.atleast_2d(P), "q": q, "G": np.atleast_2d(G), "h": h}
    shapes = {"P": (len(q), len(q)), "G": (len(h), len(q))}
    if A is not None:
        arrays |= {"A": np.atleast_2d(A), "b": np.ravel(b)}
        shapes["A"] = (np.size(b), len(q))
    for name, array in arrays.items():
        if array.shape != shapes.get(name, array.shape):
            raise ValueError(
                f"{name} has shape {array.shape} and should have shape {shapes[name]}: one column "
                "for each entry of q, and one row for each entry of q (P), h (G) or b (A)."
            )
        if not np.isfinite(array.astype(float)).all():
            raise ValueError(f"{name} holds NaN or infinity. Every entry must be a finite number.")
    # xᵀPx depends only on the symmetric part of P, and cvxopt reads only the lower triangle.
    arrays["P"] = arrays["P"] / 2 + arrays["P"].T / 2
    eigenvalues = np.linalg.eigvalsh(arrays["P"])
    if eigenvalues[0] < -1e-8 * abs(eigenvalues[-1]):
        raise ValueError(
            f"P is not positive semi-definite (it has the eigenvalue {eigenvalues[0]:.3g}), so the "
            "problem is not convex. Check the sign of P: the solver minimises."
        )
    arguments = [matrix(array.astype(float)) for array in arrays.values()]
    # The fast factorisation gives up on a singular problem, which the regularised one can solve.
    for method, extra in ((None, {}), ("ldl", {"kktreg": 1e-10, "refinement": 3})):
        try:
            found = solvers.qp(*arguments, kktsolver=method, options=OPTIONS | extra)
        except (ArithmeticError, ValueError) as error:
            if not is_numerical_failure(error):
                raise
            cause = error
            continue
        gap = found["gap"] / max(abs(found["primal objective"]), 1e-3)
        if max(gap, found["primal infeasibility"], found["dual infeasibility"]) < 1e-7:
            return np.array(found["x"]).ravel()
        cause = ArithmeticError(
            "cvxopt ended {status!r} at iteration {iterations}.".format(**found)
        )
    raise ValueError(
        "No solution was found. Either no x meets all the constraints (they read Gx ≤ h, so check "
        "the signs; a hard margin needs separable data), or the objective can fall without limit, "
        "or the entries differ so much in size that the features need scaling first."
    ) from cause
