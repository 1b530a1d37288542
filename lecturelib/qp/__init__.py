"""The quadratic programs (QPs) of the course, solved with cvxopt. No other code imports it.

Read ``problem`` (the QP), then follow a small one from ``solver`` through ``direct`` to
``interior``, which calls cvxopt. Chapter 9 explains ``active_set`` and ``certificate``, which make
the result exact and prove it optimal, and ``working_set``. For a large problem, ``large`` chooses
between that, ``first_order``'s gradient steps and ``large_primal``. ``textbook`` stands apart: it
solves any QP that a notebook writes out in full.
"""

import sys

try:
    import cvxopt.misc  # with it come the compiled parts, which are what fails to load
    import cvxopt.solvers  # noqa: F401
except Exception as error:
    raise ImportError(
        f"lecturelib needs cvxopt, which is missing or broken here ({error}).\n"
        f"To mend it, run this in a terminal, then restart any open notebook's kernel:\n"
        f"    {sys.executable} -m pip install --force-reinstall --only-binary :all: cvxopt\n"
        "With conda, or if pip finds no version for this Python:\n"
        "    conda install --force-reinstall -c conda-forge cvxopt"
    ) from error

from .certificate import Solution
from .errors import NotSeparableError, TooCloseToTellError, UncertifiedError, UncertifiedWarning
from .problem import Problem
from .solver import solve
from .spaces import KernelSpace, VectorSpace
from .textbook import solve_qp

__all__ = [
    "KernelSpace",
    "NotSeparableError",
    "Problem",
    "Solution",
    "TooCloseToTellError",
    "UncertifiedError",
    "UncertifiedWarning",
    "VectorSpace",
    "solve",
    "solve_qp",
]
