"""A kernel between graphs whose nodes carry labels."""

from collections.abc import Hashable, Iterator
from operator import index
from typing import Any

import numpy as np

from ..validation import whole
from .base import Kernel
from .counting import shared_parts


class WeisfeilerLehman(Kernel):
    """K(G, H) = the number of pairs of a node of G and a node of H with the same colour.

    A node's colour in round 0 is its label. In each later round it is its last colour together
    with those of its neighbours, in no order. The pairs of all the rounds are added up.

    A graph is a dict. ``"labels"`` lists a label for each node, and ``"edges"`` lists pairs of
    node numbers, counted from 0. Edges have no direction, and one listed twice counts once.
    If the nodes have no labels, give them all the same one.

    Parameters
    ----------
    rounds : int
        How many edges away a node looks. With 0 the kernel sees the labels alone.
    normalize : bool
        Divide by √(K(G, G) K(H, H)), so that large graphs are not similar to everything.

    Examples
    --------
    >>> water = {"labels": ["O", "H", "H"], "edges": [(0, 1), (0, 2)]}
    >>> peroxide = {"labels": ["H", "O", "O", "H"], "edges": [(0, 1), (1, 2), (2, 3)]}
    >>> WeisfeilerLehman(rounds=1, normalize=False)([water], [peroxide])  # (2 + 4) + (0 + 4)
    array([[10.]])
    """

    def __init__(self, rounds: int = 2, normalize: bool = True) -> None:
        self.rounds, self.normalize = rounds, normalize

    def gram(self, A: Any, B: Any) -> np.ndarray:
        rounds = whole("rounds", self.rounds, least=0)
        # One table for all the graphs, so that a number means the same colour in each.
        number: dict[Hashable, int] = {}

        def all_colours(graph: Any) -> Iterator[int]:
            labels, neighbours = read_graph(graph)
            colours = [number.setdefault(("label", label), len(number)) for label in labels]
            yield from colours
            for _ in range(rounds):
                views = [
                    (own, *sorted([colours[j] for j in near]))
                    for own, near in zip(colours, neighbours, strict=True)
                ]
                colours = [number.setdefault(view, len(number)) for view in views]
                yield from colours

        return shared_parts(A, B, all_colours, self.normalize)


def read_graph(graph: Any) -> tuple[list, list[set[int]]]:
    """The label of each node, and the set of its neighbours."""
    try:
        given, edges = graph["labels"], [(index(i), index(j)) for i, j in graph["edges"]]
        labels = [given[i] for i in range(len(given))]
        distinct = set(labels)
    except (TypeError, LookupError, ValueError):
        raise ValueError(
            "Give a list of graphs, each a dict such as {'labels': ['O', 'H', 'H'], 'edges': "
            f"[(0, 1), (0, 2)]}}; got {graph!r:.60}. A label is a string or a number, and an edge "
            "is two whole numbers. The edges of an adjacency matrix M are np.argwhere(M)."
        ) from None
    if any(label != label for label in distinct):
        raise ValueError("A node's label is NaN, which equals nothing. Call it 'unknown'.")
    neighbours: list[set[int]] = [set() for _ in labels]
    for i, j in edges:
        if not (0 <= i < len(labels) and 0 <= j < len(labels)):
            raise ValueError(
                f"The edge ({i}, {j}) does not join two of this graph's {len(labels)} nodes. "
                "Number the nodes from 0, in the order of their labels."
            )
        neighbours[i].add(j)
        neighbours[j].add(i)
    return labels, neighbours
