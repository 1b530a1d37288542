"""Pictures of small graphs, such as molecules."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy.optimize import minimize
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist, squareform

from lecturelib.kernels.graphs import read_graph
from lecturelib.plots import style


def draw_graph(
    graph: dict,
    fills: Sequence[Any] | None = None,
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw a graph with its labels, and its nodes filled with the given colours.

    Examples
    --------
    >>> draw_graph({"labels": ["O", "H", "H"], "edges": [(0, 1), (0, 2)]}, title="water")
    """
    labels, _ = read_graph(graph)
    edges = np.reshape(list(graph["edges"]), (-1, 2)).astype(int)
    places = _layout(len(labels), edges)
    ax = style.axes(ax, size=(3.6, 3))
    ax.add_collection(LineCollection(list(places[edges]), color=style.MUTED, linewidth=1.4))
    fill = "white" if fills is None else list(fills)
    ax.scatter(
        places[:, 0],
        places[:, 1],
        s=330,
        facecolor=fill,
        edgecolor=style.INK,
        linewidth=0.8,
        zorder=2,
    )
    for (x1, x2), label in zip(places, labels, strict=True):
        ax.text(x1, x2, style.literal(label), ha="center", va="center_baseline", color=style.INK)
    width, height = np.abs(places).max(axis=0) + 0.4
    width, height = max(width, 1.5 * height), max(height, width / 1.5)  # so that panels line up
    ax.set(xlim=(-width, width), ylim=(-height, height), aspect="equal")
    ax.set_axis_off()
    style.label(ax, title and style.literal(title))


def refinement(
    graphs: Sequence[dict],
    colours: Sequence[Sequence[Sequence[Hashable]]],
    *,
    title: str | None = None,
    ax: Sequence[Axes] | None = None,
) -> None:
    """Draw named graphs, one a row, with a column for each round of colouring.

    ``colours[g][r][v]`` is the colour of node v of graph g in round r. Within a column, nodes
    of equal colour get the same fill, and a colour that only one graph has is left white.

    Examples
    --------
    >>> pair = {"name": "pair", "labels": ["a", "b"], "edges": [(0, 1)]}
    >>> refinement([pair, pair], [[["a", "b"]], [["a", "b"]]])
    """
    rounds = len(colours[0])
    if ax is None:
        ax = style.panels(len(graphs) * rounds, title, columns=rounds, size=(3, 2.2))
    for r in range(rounds):
        owners = Counter(colour for own in colours for colour in dict.fromkeys(own[r]))
        shared = [colour for colour, count in owners.items() if count > 1]
        fill = dict(zip(shared, cycle(style.tint(c, 0.55) for c in style.COLORS[2:])))
        for g, (graph, own) in enumerate(zip(graphs, colours, strict=True)):
            fills = [fill.get(colour, "white") for colour in own[r]]
            draw_graph(graph, fills, title=f"{graph['name']}, round {r}", ax=ax[g * rounds + r])


def _layout(n: int, edges: np.ndarray) -> np.ndarray:
    """Node positions whose distances are close to those in the graph, longest axis horizontal."""
    if n < 2:
        return np.zeros((n, 2))
    adjacent = np.zeros((n, n))
    adjacent[tuple(edges.T)] = 1
    hops = squareform(shortest_path(adjacent, directed=False))
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max(initial=1) + 1

    def stress(flat: np.ndarray) -> float:
        return np.sum((pdist(flat.reshape(n, 2)) / hops - 1) ** 2)

    starts = np.random.default_rng(0).normal(size=(4, 2 * n))
    best = min((minimize(stress, start, tol=1e-3) for start in starts), key=lambda fit: fit.fun)
    places = best.x.reshape(n, 2)
    places = places @ np.linalg.svd(places - places.mean(axis=0))[2].T
    return places - (places.max(axis=0) + places.min(axis=0)) / 2
