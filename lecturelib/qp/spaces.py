"""The two ways of knowing the points φ(xᵢ): by their coordinates, or by their inner products."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.utils.extmath import safe_sparse_dot

from .memory import require_memory

TILE = 512  # K is computed in squares of this side, which stay in the processor's cache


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

    def rounded(self, points: np.ndarray) -> "VectorSpace":
        """Some of the points, in single precision."""
        return VectorSpace(self.X[points].astype(_precision(self)))

    def inner(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The inner products between two lists of points."""
        A = self.X[left]
        return safe_sparse_dot(A, (A if right is left else self.X[right]).T, dense_output=True)

    def scores(self, a: np.ndarray) -> np.ndarray:
        """Σⱼ a[c, j] ⟨xⱼ, xᵢ⟩ for each block c and point i."""
        return np.asarray(a.astype(self.X.dtype, copy=False) @ self.X @ self.X.T, dtype=float)

    def vectors(self, rows: Any) -> Any:
        """The v_r of ``Problem``, as rows. With one block this is ``rows @ X``: row i is yᵢxᵢ."""
        count, blocks = rows.shape[0], rows.shape[1] // len(self)
        if not sparse.issparse(self.X):
            require_memory(3 * count * blocks * self.X.shape[1], f"{count:,} constraints")
        if blocks == 1:
            return rows @ self.X
        return (rows.reshape((count * blocks, len(self))).tocsr() @ self.X).reshape((count, -1))


class KernelSpace:
    """Points known through ``kernel(I, J)``: the Gram matrix between two lists of their indices.

    Equal points may share an index.
    """

    def __init__(
        self, kernel: Callable[[np.ndarray, np.ndarray], np.ndarray], index: np.ndarray
    ) -> None:
        self.kernel, self.index = kernel, index
        self._last: tuple[np.ndarray, np.ndarray, float] | None = None
        self._tiles: dict[tuple[int, int], np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.index)

    def take(self, points: np.ndarray) -> "KernelSpace":
        return KernelSpace(self.kernel, self.index[points])

    def store(self) -> None:
        """Compute K once, for a method that uses it many times."""
        self._tiles = self._tiles or dict(self._upper_tiles())

    def rounded(self, points: np.ndarray) -> "KernelSpace":
        """Some of the points, with their K stored in single precision."""
        dtype, tiny = _precision(self), 1e-22  # arithmetic on far smaller numbers is slow
        part = KernelSpace(lambda i, j: np.add(self.inner(i, j), tiny, dtype=dtype), points)
        part.store()
        return part

    def _upper_tiles(self) -> Iterator[tuple[tuple[int, int], np.ndarray]]:
        """K is symmetric, so these squares are enough. Each comes with its place in K."""
        for i, j in combinations_with_replacement(range(0, len(self), TILE), 2):
            yield (i, j), self.kernel(self.index[i : i + TILE], self.index[j : j + TILE])

    def inner(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The inner products between two lists of points, each in rising order."""
        if not self._tiles:
            return self.kernel(self.index[left], self.index[right])
        parts = [
            [
                _pick(self._tiles[i, j], rows, columns)
                if i <= j
                else _pick(self._tiles[j, i], columns, rows).T
                for j, columns in _by_tile(right)
            ]
            for i, rows in _by_tile(left)
        ]
        return np.block(parts)

    def scores(self, a: np.ndarray) -> np.ndarray:
        """Σⱼ a[c, j] K(xⱼ, xᵢ) for each block c and point i. It does not need K to be stored.

        Successive calls differ in few coefficients, so only those are summed again, for as long
        as the terms added so far are small enough to round no worse than a fresh sum would.
        """
        change, total, added = a, np.zeros(a.shape), 0.0
        if self._tiles:
            return _add_product(total, a.astype(self._tiles[0, 0].dtype), self._tiles.items())
        if self._last is not None:
            before, known, added_before = self._last
            difference = a - before
            cheaper = np.count_nonzero(difference) < np.count_nonzero(a)
            if cheaper and added_before + np.abs(difference).sum() < 4 * np.abs(a).sum():
                change, total, added = difference, known.copy(), added_before
        moved = np.flatnonzero(change.any(axis=0))
        if len(moved) > len(self) / 2:
            _add_product(total, change, self._upper_tiles())
        else:
            for i, j in product(range(0, len(moved), TILE), range(0, len(self), TILE)):
                some = moved[i : i + TILE]
                K = self.kernel(self.index[some], self.index[j : j + TILE])
                total[:, j : j + TILE] += change[:, some] @ K
        self._last = a, total, added + np.abs(change).sum()
        return total


Space = VectorSpace | KernelSpace


class SpacePerBlock:
    """Like ``space.rounded(points)``, but each block of w has only the points that it has ``used``.

    With many classes, a point matters to few of them, and these small K together are quicker.
    """

    def __init__(self, space: Space, points: np.ndarray, used: np.ndarray) -> None:
        self.count, own = len(points), enumerate(map(np.flatnonzero, used))
        self.blocks = [(c, some, space.rounded(points[some])) for c, some in own if len(some)]

    def __len__(self) -> int:
        return self.count

    def scores(self, a: np.ndarray) -> np.ndarray:
        total = np.zeros(a.shape)
        for c, some, space in self.blocks:
            total[c, some] = space.scores(a[c, some][None])[0]
        return total


def gram(space: Space, rows: Any) -> np.ndarray:
    """The inner products between the combinations of points that ``rows`` describes."""
    count, n = rows.shape[0], len(space)
    require_memory(4 * count**2, f"the kernel values between {count:,} support vectors")
    if rows.shape[1] == n and np.all(np.diff(rows.indptr) == 1):  # each is a multiple of one point
        used, order = np.unique(rows.indices, return_inverse=True)
        Q = space.inner(used, used)
        if not np.array_equal(used, rows.indices):
            Q = Q[order].take(order, axis=1)
        Q *= rows.data
        Q *= rows.data[:, None]
        return Q
    used, entries = np.unique(rows.indices % n), rows.tocoo()
    K, Q = space.inner(used, used), np.zeros((count, count))
    for block in np.unique(entries.col // n):
        own = entries.col // n == block
        some, row = np.unique(entries.row[own], return_inverse=True)
        points, column = np.unique(np.searchsorted(used, entries.col[own] % n), return_inverse=True)
        part = sparse.csr_array((entries.data[own], (row, column)))
        Q[np.ix_(some, some)] += part @ (part @ K[points].take(points, axis=1)).T
    return Q


def coordinates(space: Space) -> VectorSpace:
    """Vectors with the same inner products as the points: a Cholesky factor of K."""
    points = np.arange(len(space))
    L, order, rank, _ = linalg.lapack.dpstrf(space.inner(points, points), lower=True)
    return VectorSpace(np.tril(L)[np.argsort(order), : max(rank, 1)])


def nystroem(space: Space, most: int, tolerance: float, enough: float) -> VectorSpace | None:
    """Nyström coordinates (chapter 10), if they miss at most the share ``enough`` of K's trace.

    Landmarks are added until that share is ``tolerance``, or there are ``most``. They are drawn
    from the points that are worst described so far: this is a randomly pivoted Cholesky factor.
    """
    require_memory(3 * most * len(space), f"{most} Nyström features of each point")
    points, rng = np.arange(len(space)), np.random.default_rng(0)
    parts = np.array_split(points, 1 + len(space) // 100)
    missed = np.concatenate([space.inner(part, part).diagonal() for part in parts])
    L, rank, trace = np.empty((most, len(space))), 0, missed.sum()
    for _ in range(most):
        if rank == most or missed.sum() <= tolerance * trace:
            break
        if rank >= most / 4 and missed.sum() > trace * enough ** (rank / most / 2):
            break  # at this rate it will not get there
        new = np.unique(rng.choice(points, min(40, most - rank), p=missed / missed.sum()))
        rows = space.inner(new, points) - L[:rank, new].T @ L[:rank]
        # A landmark that adds little to the others in this batch would only add rounding error.
        least = max(tolerance * trace / len(space), 1e-3 * missed[new].mean())
        R, order, added, _ = linalg.lapack.dpstrf(rows[:, new], tol=least, lower=True)
        rows = np.linalg.inv(np.tril(R[:added, :added])) @ rows[order[:added] - 1]
        L[rank : rank + added], rank = rows, rank + added
        missed = np.maximum(missed - np.einsum("ij,ij->j", rows, rows), 0)
    return VectorSpace(L[:rank].T.copy()) if rank and missed.sum() <= enough * trace else None


def _precision(space: Space) -> type:
    """Single precision, unless the inner products are near the ends of its range."""
    some = np.arange(0, len(space), 1 + len(space) // 50)
    return np.float32 if 1e-10 < space.inner(some, some).max() < 1e15 else float


def _add_product(total: np.ndarray, a: np.ndarray, upper_tiles: Iterable) -> np.ndarray:
    """Add aK to ``total``."""
    for (i, j), tile in upper_tiles:
        total[:, j : j + TILE] += a[:, i : i + TILE] @ tile
        if i < j:
            total[:, i : i + TILE] += (tile @ a[:, j : j + TILE].T).T
    return total


def _by_tile(points: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """The start of each tile that holds some of these points, and their places in it."""
    parts = np.split(points, np.flatnonzero(np.diff(points // TILE)) + 1)
    return [(part[0] // TILE * TILE, part % TILE) for part in parts]


def _pick(tile: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    tile = tile if len(rows) == len(tile) else tile[rows]
    return tile if len(columns) == tile.shape[1] else tile.take(columns, axis=1)
