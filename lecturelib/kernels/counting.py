"""Kernels whose features count the parts of an input, such as substrings or subtrees."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
from scipy import sparse


def shared_parts(A: Any, B: Any, parts: Callable[[Any], Iterable], normalize: bool) -> np.ndarray:
    """⟨φ(a), φ(b)⟩ for all pairs, where φ(x) counts how often each part is in ``parts(x)``.

    φ has a coordinate for every part that could exist, but only those that occur get a column.
    """
    items = [*A] if A is B else [*A, *B]
    column: dict[Hashable, int] = {}
    found, ends = [], [0]
    for item in items:
        found += [column.setdefault(part, len(column)) for part in parts(item)]
        ends.append(len(found))
    phi = sparse.csr_array((np.ones(len(found)), found, ends), (len(items), len(column) + 1))
    phi.sum_duplicates()
    K = (phi[: len(A)] @ phi[len(items) - len(B) :].T).toarray()
    own = (phi * phi).sum(axis=1)
    return cosine(K, own[: len(A)], own[len(items) - len(B) :]) if normalize else K


def cosine(K: np.ndarray, own_A: np.ndarray, own_B: np.ndarray) -> np.ndarray:
    """K(a, b) / √(K(a, a) K(b, b)), which gives each φ length 1. A φ that is 0 stays 0."""
    a, b = (np.sqrt(np.where(own > 0, own, 1)) for own in (own_A, own_B))
    return K / np.outer(a, b)
