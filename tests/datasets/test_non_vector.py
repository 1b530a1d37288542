from collections import Counter

import numpy as np
from scipy import sparse

from lecturelib import datasets


def test_messages_are_distinct_lower_case_and_balanced():
    X, y = datasets.messages()
    assert Counter(y.tolist()) == {"Italian": 298, "Portuguese": 297, "Spanish": 298}
    assert len(set(X)) == len(X)
    assert all(text == text.lower() and 2 <= len(text.split()) <= 12 for text in X)
    assert y[X == "redirecionar para uma página"].tolist() == ["Portuguese"]


def test_storms_are_unbroken_tracks_in_degrees():
    X, y = datasets.storms()
    assert Counter(y.tolist()) == {"below hurricane": 328, "hurricane": 312}
    assert (min(map(len, X)), max(map(len, X))) == (2, 48)
    points = np.vstack(X)
    # Bonnie, in 2022, crossed into the Pacific and reached 135° W.
    assert np.all((points > (-140, 5)) & (points < (15, 75)))
    assert max(np.abs(np.diff(s, axis=0)).max() for s in X) < 25


def test_molecules_are_connected_and_hydrogen_has_one_bond():
    X, y = datasets.molecules()
    assert Counter(y.tolist()) == {"at most 100 °C": 156, "over 100 °C": 373}
    for graph in X:
        labels, edges = np.array(graph["labels"]), np.array(graph["edges"])
        bonds = sparse.coo_matrix((np.ones(len(edges)), edges.T), (len(labels), len(labels)))
        assert sparse.csgraph.connected_components(bonds)[0] == 1
        assert np.all(np.bincount(edges.ravel())[labels == "H"] == 1)
    boils = {graph["name"]: label for graph, label in zip(X, y, strict=True)}
    assert (boils["diethyl ether"], boils["1-butanol"]) == ("at most 100 °C", "over 100 °C")
