"""Gram matrices of 500 strings, trajectories and graphs, against plain Python, pair by pair."""

import math
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.timing import race
from lecturelib import datasets, kernels

N, K, GAMMA, ROUNDS = 500, 3, 1e-4, 2


def substrings(s: str) -> Counter:
    return Counter(s[i : i + K] for i in range(len(s) - K + 1))


def subtrees(graph: dict) -> Counter:
    edges = [*graph["edges"], *((j, i) for i, j in graph["edges"])]
    colours, counts = graph["labels"], Counter(graph["labels"])
    for _ in range(ROUNDS):
        colours = [
            (own, *sorted(colours[j] for i, j in edges if i == v)) for v, own in enumerate(colours)
        ]
        counts.update(colours)
    return counts


def inner(a: Counter, b: Counter) -> float:
    return sum(a[part] * b[part] for part in a.keys() & b.keys())


def alignments(s: list, t: list) -> float:
    above = [1.0] + [0.0] * len(t)
    for p in s:
        row = [0.0]
        for j, q in enumerate(t):
            g = math.exp(-GAMMA * math.dist(p, q) ** 2)
            row.append(g / (2 - g) * (above[j] + above[j + 1] + row[j]))
        above = row
    return above[-1]


def pair_by_pair(X: Any, prepare: Callable, compare: Callable) -> np.ndarray:
    """The normalised Gram matrix, with each item prepared once and each pair compared once."""
    items, gram = [prepare(x) for x in X], np.zeros((len(X), len(X)))
    for i, j in combinations_with_replacement(range(len(X)), 2):
        gram[i, j] = gram[j, i] = compare(items[i], items[j])
    return gram / np.sqrt(np.outer(np.diag(gram), np.diag(gram)))


def main() -> None:
    print(f"| Gram matrix of {N} | kernel | CPU time (s) | plain Python (s) | times faster |")
    print("|---|---|--:|--:|--:|")
    cases: list[tuple[Callable, kernels.Kernel, Callable, Callable]] = [
        (datasets.messages, kernels.Spectrum(K), substrings, inner),
        (datasets.storms, kernels.GlobalAlignment(GAMMA), np.ndarray.tolist, alignments),
        (datasets.molecules, kernels.WeisfeilerLehman(ROUNDS), subtrees, inner),
    ]
    for load, kernel, prepare, compare in cases:
        X, name = load().X[:N], type(kernel).__name__
        with threadpool_limits(1):
            (ours, peer), grams = race(
                partial(kernel, X), partial(pair_by_pair, X, prepare, compare)
            )
        if not np.allclose(grams[0], grams[1], rtol=1e-10, atol=1e-14):
            sys.exit(f"{name} disagrees with its definition.")
        print(f"| {load.__name__} | `{name}` | {ours:.3f} | {peer:.2f} | {peer / ours:.0f} |")


if __name__ == "__main__":
    main()
