"""A kernel between trajectories: sequences of points, of any lengths."""

from typing import Any

import numpy as np

from ..validation import dense, positive
from .base import Kernel
from .counting import cosine

_LONGEST = 400  # two trajectories of m points have nearly 5.83ᵐ alignments, and floats end at 1e308
_BATCH = 40  # trajectories a side, in a block of pairs that NumPy works through together


class GlobalAlignment(Kernel):
    """K(s, t) = the sum over all alignments of s with t of the product of κ(sᵢ, tⱼ) along it.

    An alignment walks from the two first points to the two last, and each step moves on in s,
    in t or in both. Two points score κ = g / (2 − g), with g = exp(−γ ‖sᵢ − tⱼ‖²). This κ is what
    makes the sum a valid kernel (Cuturi, Vert, Birkenes and Matsui, 2007).

    A trajectory is an array with a row for each of up to 400 points, or a flat list of numbers.
    An empty one has no alignment, so its K with anything is 0.

    Parameters
    ----------
    gamma : float
        γ, as in ``RBF``. Many scores are multiplied, so it is usually far smaller than there.
    normalize : bool
        Divide by √(K(s, s) K(t, t)). Without this, K grows exponentially with the lengths.

    Examples
    --------
    >>> GlobalAlignment(normalize=False)([[7, 7]], [[7], [7, 7], [7, 7, 7]])  # κ = 1: it counts
    array([[1., 3., 5.]])
    """

    takes_sequences = True

    def __init__(self, gamma: float = 1.0, normalize: bool = True) -> None:
        self.gamma, self.normalize = gamma, normalize

    def gram(self, A: Any, B: Any) -> np.ndarray:
        gamma, same = positive("gamma", self.gamma), A is B
        A, B = [_read(s) for s in dense(A)], [_read(t) for t in dense(B)]
        if len(widths := {s.shape[1] for s in A + B if len(s)}) > 1:
            raise ValueError(
                f"The points of these trajectories have {sorted(widths)} coordinates. All need "
                "the same number: give each trajectory a row for each point."
            )
        K = np.zeros((len(A), len(B)))
        left, right = _batches(A), _batches(B)
        for p, (rows, S, m) in enumerate(left):
            for columns, T, n in right[p if same else 0 :]:
                block = _alignments(S[..., None], m[:, None], T[..., None, :], n, gamma)
                K[np.ix_(rows, columns)] = block
                if same:
                    K[np.ix_(columns, rows)] = block.T
        if not self.normalize:
            return K
        own_A, own_B = np.zeros(len(A)), np.zeros(len(B))
        for own, batches in ((own_A, left), (own_B, right)):
            for rows, S, m in batches:
                own[rows] = _alignments(S, m, S, m, gamma)
        return cosine(K, own_A, own_B)


def _alignments(S: Any, m: Any, T: Any, n: Any, gamma: float) -> np.ndarray:
    """K for many pairs at once, by M[i, j] = κ(sᵢ, tⱼ) (M[i−1, j] + M[i−1, j−1] + M[i, j−1]).

    S and T are indexed by point, coordinate and pair. Only one row of M is kept, and each
    pair's answer is read at M[m, n], its own lengths, which the padding cannot reach.
    """
    m, n = np.broadcast_arrays(m, n)
    K, M = np.zeros(m.shape), np.zeros((len(T) + 1, *m.shape))
    M[0] = 1
    for i, point in enumerate(S, start=1):
        g = np.exp(-gamma * sum((T[:, c] - point[c]) ** 2 for c in range(len(point))))
        kappa = g / (2 - g)
        M[1:], M[0] = kappa * (M[1:] + M[:-1]), 0
        for j in range(1, len(T)):
            M[j + 1] += kappa[j] * M[j]
        K[m == i] = np.take_along_axis(M, n[None], axis=0)[0][m == i]
    return K


def _batches(trajectories: list[np.ndarray]) -> list[tuple[list[int], np.ndarray, np.ndarray]]:
    """The positions, padded points and lengths of trajectories, batched by similar length."""
    order = sorted(
        (i for i, s in enumerate(trajectories) if len(s)), key=lambda i: len(trajectories[i])
    )
    batches = []
    for start in range(0, len(order), _BATCH):
        rows = order[start : start + _BATCH]
        lengths = np.array([len(trajectories[i]) for i in rows])
        padded = [trajectories[i].take(range(lengths[-1]), axis=0, mode="clip") for i in rows]
        batches.append((rows, np.stack(padded, axis=-1), lengths))
    return batches


def _read(given: Any) -> np.ndarray:
    try:
        s = np.asarray(dense(given), dtype=float)
    except (TypeError, ValueError):
        s = np.array(0.0)
    if s.ndim not in (1, 2) or (len(s) and not s.size):
        raise ValueError(
            "Give a list of trajectories, each an array of numbers with a row for each point; "
            f"got {given!r:.40} as one of them. For a single trajectory, write [s]."
        )
    if not np.isfinite(s).all():
        raise ValueError(
            "A trajectory holds NaN or infinity. Drop those points; lengths may differ."
        )
    if len(s) > _LONGEST:
        raise ValueError(
            f"A trajectory has {len(s)} points, and past {_LONGEST} the sum over alignments can "
            f"overflow. Thin them all alike, as in s[::{-(-len(s) // _LONGEST)}]."
        )
    return s[:, None] if s.ndim == 1 else s
