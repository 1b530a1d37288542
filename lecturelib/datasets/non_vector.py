"""Real data whose points are strings, trajectories or graphs. ``X`` is an array of objects."""

import numpy as np
import pandas as pd

from lecturelib.datasets.base import Dataset
from lecturelib.datasets.examples import example_file

_HURRICANE_KNOTS = 64


def messages() -> Dataset:
    """893 short messages from a program's interface: "Italian", "Portuguese" or "Spanish".

    Each is a lower-case string. No two are translations of the same English message.

    Examples
    --------
    >>> X, y = messages()
    >>> y[X == "insertar imagen"].tolist()
    ['Spanish']
    """
    table = pd.read_csv(example_file("messages.csv"))
    X, y = np.array(table["text"], object), np.array(table["language"], str)
    note = "Translations of Wagtail, by Torchbox Ltd and individual contributors (BSD 3-Clause)."
    return Dataset(X, y, ["text"], [note])


def storms() -> Dataset:
    """The tracks of 640 Atlantic storms, by their peak wind: "below hurricane" or "hurricane".

    Each is an array with a row for every 12 hours: longitude and latitude, in degrees.

    Examples
    --------
    >>> X, y = storms()
    >>> X[0][:2].tolist(), str(y[0])
    ([[-79.0, 27.5], [-79.0, 29.5]], 'below hurricane')
    """
    table = pd.read_csv(example_file("storms.csv"))
    tracks = [
        np.column_stack([east.split(), north.split()]).astype(float)
        for east, north in zip(table["longitudes"], table["latitudes"], strict=True)
    ]
    y = np.where(table["peak_wind_knots"] >= _HURRICANE_KNOTS, "hurricane", "below hurricane")
    note = "HURDAT2 best tracks, 1975 to 2022, by NOAA's National Hurricane Center (public domain)."
    return Dataset(np.fromiter(tracks, object), y, ["longitude (°)", "latitude (°)"], [note])


def molecules() -> Dataset:
    """529 small molecules, by their boiling point: "at most 100 °C" or "over 100 °C".

    Each is a graph as ``kernels.WeisfeilerLehman`` takes it, with a "name" besides. The nodes
    are the atoms, hydrogen included, and a double or triple bond is one edge like any other.

    Examples
    --------
    >>> X, y = molecules()
    >>> next(graph for graph in X if graph["name"] == "formaldehyde")
    {'name': 'formaldehyde', 'labels': ['C', 'O', 'H', 'H'], 'edges': [(0, 1), (0, 2), (0, 3)]}
    """
    table = pd.read_csv(example_file("molecules.csv"))
    graphs = [
        {
            "name": name,
            "labels": atoms.split(),
            "edges": [tuple(map(int, bond.split("-"))) for bond in bonds.split()],
        }
        for name, atoms, bonds in zip(table["name"], table["atoms"], table["bonds"], strict=True)
    ]
    y = np.where(table["boiling_point_celsius"] > 100, "over 100 °C", "at most 100 °C")
    notes = [
        "Boiling points from Wikidata (CC0), and structures from PubChem.",
        "The boiling points are as contributed to Wikidata, and some are wrong.",
    ]
    return Dataset(np.fromiter(graphs, object), y, ["graph"], notes)
