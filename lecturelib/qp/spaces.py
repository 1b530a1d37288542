"""The two ways of knowing the points φ(xᵢ): by their coordinates, or by their inner products."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse

from .memory import require_memory

BLOCK = 2**17  # kernel values computed at a time: few enough to stay in the processor's cache
MAX_STORED_GRAM = 4000  # the most points whose whole Gram matrix is stored as a matter of course


@dataclass
class VectorSpace:
    """Points given as the rows of a dense or sparse matrix."""

    X: Any

    def __len__(self) -> int:
        return self.X.shape[0]

    def take(self, points: np.ndarray) -> "VectorSpace":
        return VectorSpace(self.X[points])

    def mean(self) -> np.ndarray:
        """The mean point, but 0 in a sparse column with zeros, which must stay sparse."""
        if not sparse.issparse(self.X):
            return self.X.mean(axis=0)
        return self.X.sum(axis=0) / len(self) * (self.X.count_nonzero(axis=0) == len(self))

    def minus(self, origin: np.ndarray) -> "VectorSpace":
        if not sparse.issparse(self.X):
            return VectorSpace(self.X - origin)
        return VectorSpace(self.X - sparse.csr_array(origin[None])[np.zeros(len(self), dtype=int)])

    def scores(self, a: np.ndarray) -> np.ndarray:
        """Σⱼ a[c, j] ⟨xⱼ, xᵢ⟩ for each block c and point i."""
        return a @ self.X @ self.X.T

    def vectors(self, rows: Any) -> Any:
        """The v_r of ``Problem``, as rows. With one block this is ``rows @ X``: row i is yᵢxᵢ."""
        count, blocks = rows.shape[0], rows.shape[1] // len(self)
        if not sparse.issparse(self.X):
            require_memory(3 * count * blocks * self.X.shape[1], f"{count:,} constraints")
        return (rows.reshape((count * blocks, len(self))).tocsr() @ self.X).reshape((count, -1))


class KernelSpace:
    """Points known through ``kernel(I, J)``: the Gram matrix between two lists of their indices."""

    def __init__(
        self, kernel: Callable[[np.ndarray, np.ndarray], np.ndarray], index: np.ndarray
    ) -> None:
        self.kernel, self.index = kernel, index
        self._last: tuple[np.ndarray, np.ndarray, float] | None = None
        self._kept: dict[int, np.ndarray] = {}
        self._K: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.index)

    def take(self, points: np.ndarray) -> "KernelSpace":
        return KernelSpace(self.kernel, self.index[points])

    def store(self) -> None:
        """Compute the whole Gram matrix once, for a method that calls ``scores`` many times."""
        self._K, step = np.empty((len(self), len(self))), max(32, BLOCK // len(self))
        for i in range(0, len(self), step):
            self._K[i : i + step] = self.kernel(self.index[i : i + step], self.index)

    def gram(self, rows: Any) -> np.ndarray:
        """The inner products between the combinations of points that ``rows`` describes."""
        count = rows.shape[0]
        require_memory(4 * count**2, f"the kernel values between {count:,} support vectors")
        used = np.unique(rows.indices % len(self))
        K = self.kernel(self.index[used], self.index[used])
        Q = np.zeros((count, count))
        for start in range(0, rows.shape[1], len(self)):
            part = rows[:, start + used]
            Q += part @ (part @ K).T
        return Q

    def scores(self, a: np.ndarray) -> np.ndarray:
        """Σⱼ a[c, j] K(xⱼ, xᵢ) for each block c and point i. It does not need K to be stored.

        Successive calls differ in few coefficients, so only those are summed again, for as long
        as the terms added so far are small enough to round no worse than a fresh sum would.
        """
        if self._K is not None:
            return a @ self._K
        change, total, added = a, np.zeros(a.shape), 0.0
        if self._last is not None:
            before, known, added_before = self._last
            difference = a - before
            cheaper = np.count_nonzero(difference) < np.count_nonzero(a)
            if cheaper and added_before + np.abs(difference).sum() < 4 * np.abs(a).sum():
                change, total, added = difference, known.copy(), added_before
        moved = np.flatnonzero(change.any(axis=0))
        step = max(32, BLOCK // len(self))
        for some in (moved[i : i + step] for i in range(0, len(moved), step)):
            total += change[:, some] @ self._rows_of_K(some)
        self._last = a, total, added + np.abs(change).sum()
        return total

    def _rows_of_K(self, points: np.ndarray) -> np.ndarray:
        """Some rows of the Gram matrix. They are kept for next time if all of it would be small."""
        if len(self) > MAX_STORED_GRAM:
            return self.kernel(self.index[points], self.index)
        if new := [i for i in points if i not in self._kept]:
            self._kept.update(zip(new, self.kernel(self.index[new], self.index), strict=True))
        return np.reshape([self._kept[i] for i in points], (-1, len(self)))

    def low_rank(self) -> VectorSpace | None:
        """Nyström coordinates whose inner products are nearly K, if K is nearly of low rank."""
        landmarks = np.random.default_rng(0).permutation(self.index)[:400]
        K = self.kernel(landmarks, landmarks)
        L, order, rank, _ = linalg.lapack.dpstrf(K, tol=1e-4 * K.diagonal().max(), lower=True)
        if not 0 < rank < 160:
            return None
        require_memory(3 * rank * len(self), f"{rank} Nyström features of each point")
        columns = self.kernel(self.index, landmarks[order[:rank] - 1])
        return VectorSpace(linalg.solve_triangular(L[:rank, :rank], columns.T, lower=True).T)
