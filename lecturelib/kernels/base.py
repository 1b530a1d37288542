"""What every kernel shares: how it is called, how kernels combine, and what makes one valid."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
from scipy import linalg
from sklearn.base import BaseEstimator

from ..validation import count, dense, positive


class Kernel(BaseEstimator):
    """A kernel. ``kernel(A, B)[i, j]`` is K(A[i], B[j]), and ``kernel(A)`` is ``kernel(A, A)``.

    Sums, products and positive multiples of kernels are kernels. To write a new one, store its
    parameters in ``__init__`` and define ``gram``.

    Examples
    --------
    >>> from lecturelib.kernels import Linear
    >>> (Linear() + Linear() * Linear())([[1, 2]], [[3, 4]])
    array([[132.]])
    """

    #: True if the inputs must be rows of numbers; False if they may be strings, graphs and so on.
    needs_vectors = False
    #: True if the inputs are sequences of any length, which equal lengths do not make a table.
    takes_sequences = False

    def separates_distinct_points(self) -> bool:
        """Whether it is known that this kernel can fit any labels on any distinct points."""
        return False

    def gram(self, A: Any, B: Any) -> np.ndarray:
        """The matrix of K(a, b) for each a in A and b in B."""
        raise NotImplementedError(f"{type(self).__name__} must define gram(self, A, B).")

    def adapted(self, X: Any) -> "Kernel":
        """This kernel with any hyperparameter that depends on the training data filled in."""
        return self

    def __call__(self, A: Any, B: Any = None) -> np.ndarray:
        return self.gram(A, A if B is None else B)

    def __add__(self, other: Any) -> "Kernel":
        return Sum(self, as_kernel(other)) if callable(other) else NotImplemented

    def __radd__(self, other: Any) -> "Kernel":
        return self if isinstance(other, int) and other == 0 else self + other  # for sum()

    def __mul__(self, other: Any) -> "Kernel":
        if isinstance(other, Real):
            return Scaled(self, positive("The multiple of a kernel", other))
        return Product(self, as_kernel(other)) if callable(other) else NotImplemented

    __rmul__ = __mul__
    __array_ufunc__ = None  # so that a NumPy number times a kernel comes here too


class _Pair(Kernel):
    def __init__(self, left: Kernel, right: Kernel) -> None:
        self.left, self.right = left, right

    @property
    def needs_vectors(self) -> bool:  # type: ignore[override]
        return self.left.needs_vectors and self.right.needs_vectors

    def separates_distinct_points(self) -> bool:
        parts = self.left.separates_distinct_points(), self.right.separates_distinct_points()
        return any(parts) if isinstance(self, Sum) else all(parts)

    def adapted(self, X: Any) -> Kernel:
        return type(self)(self.left.adapted(X), self.right.adapted(X))


class Sum(_Pair):
    """``left + right``: the features of both, side by side."""

    def gram(self, A: Any, B: Any) -> np.ndarray:
        return self.left(A, B) + self.right(A, B)


class Product(_Pair):
    """``left * right``: every feature of one times every feature of the other."""

    def gram(self, A: Any, B: Any) -> np.ndarray:
        return self.left(A, B) * self.right(A, B)


class Scaled(Kernel):
    """``factor * kernel``: the same features, √factor times as long."""

    def __init__(self, kernel: Kernel, factor: float) -> None:
        self.kernel, self.factor = kernel, factor

    @property
    def needs_vectors(self) -> bool:  # type: ignore[override]
        return self.kernel.needs_vectors

    def separates_distinct_points(self) -> bool:
        return self.kernel.separates_distinct_points()

    def adapted(self, X: Any) -> Kernel:
        return Scaled(self.kernel.adapted(X), self.factor)

    def gram(self, A: Any, B: Any) -> np.ndarray:
        return positive("The multiple of a kernel", self.factor) * self.kernel(A, B)


class Function(Kernel):
    """A plain ``function(A, B)`` that returns a Gram matrix, made into a ``Kernel``."""

    def __init__(self, function: Callable[[Any, Any], Any]) -> None:
        self.function = function

    def gram(self, A: Any, B: Any) -> np.ndarray:
        K = np.asarray(dense(self.function(A, B)), dtype=float)
        if K.shape != (shape := (count(A), count(B))):
            raise ValueError(
                f"The kernel function returned shape {K.shape} instead of {shape}. It is given "
                "two whole collections A and B, and must return K(a, b) for every pair."
            )
        return K


def as_kernel(kernel: Callable[[Any, Any], Any]) -> Kernel:
    return kernel if isinstance(kernel, Kernel) else Function(kernel)


def check_gram(K: Any) -> None:
    """Raise a ``ValueError`` unless K is symmetric and positive semi-definite, up to rounding.

    Examples
    --------
    >>> check_gram([[1, 5], [5, 1]])  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: The Gram matrix K is not positive semi-definite: it has the eigenvalue -4...
    """
    K = np.asarray(K, dtype=float)
    if K.ndim != 2 or K.shape[0] != K.shape[1]:
        raise ValueError(f"The Gram matrix of n points is n by n; got shape {K.shape}.")
    if not np.isfinite(K).all():
        raise ValueError("The Gram matrix K holds NaN or infinity. Check the kernel's formula.")
    # Loose enough for a matrix that was computed in single precision.
    rounding = 2e-7 * np.linalg.norm(K) + 1e-300
    if np.abs(K - K.T).max() > rounding:
        raise ValueError(
            "The Gram matrix K is not symmetric, so it holds no inner products. A kernel must "
            "have K(x, x′) = K(x′, x); check that its rows and columns are in the same order."
        )
    if linalg.lapack.dpotrf(K + rounding * np.eye(len(K)), overwrite_a=True)[1]:
        raise ValueError(
            "The Gram matrix K is not positive semi-definite: it has the eigenvalue "
            f"{linalg.eigvalsh(K)[0]:.3g}. So it is not ⟨φ(x), φ(x′)⟩ for any φ, and the problem "
            "is not convex. Use a valid kernel, such as kernels.RBF, or a sum or product of them."
        )
