"""Real data that is installed with the course. Nothing is downloaded."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn import datasets as sk

from lecturelib.datasets.base import Dataset
from lecturelib.datasets.examples import example_file

_SPECIES = ("Adelie", "Chinstrap", "Gentoo")
_MEASUREMENTS = {
    "bill_length_mm": "bill length (mm)",
    "bill_depth_mm": "bill depth (mm)",
    "flipper_length_mm": "flipper length (mm)",
    "body_mass_g": "body mass (g)",
}


def penguins(
    species: Sequence[str] = _SPECIES, features: Sequence[str] = tuple(_MEASUREMENTS)
) -> Dataset:
    """Measurements of penguins near Palmer Station, Antarctica, labelled by species.

    Parameters
    ----------
    species : list of str
        Which of "Adelie", "Chinstrap" and "Gentoo" to keep.
    features : list of str
        The columns of ``X``, in order, from "bill_length_mm", "bill_depth_mm",
        "flipper_length_mm" and "body_mass_g".

    Examples
    --------
    >>> data = penguins(["Adelie", "Gentoo"], ["bill_depth_mm", "body_mass_g"])
    >>> data.X.shape, data.feature_names
    ((274, 2), ['bill depth (mm)', 'body mass (g)'])
    """
    species = _choose("species", species, _SPECIES)
    features = _choose("features", features, tuple(_MEASUREMENTS))
    table = pd.read_csv(example_file("penguins.csv"))
    chosen = table[table["species"].isin(species)]
    measured = chosen.dropna(subset=features)
    return Dataset(
        np.array(measured[features], dtype=float, order="C"),
        np.array(measured["species"], dtype=str),
        [_MEASUREMENTS[name] for name in features],
        [
            "Palmer penguins, collected by Kristen Gorman and Palmer Station LTER (CC0).",
            f"Birds left out because they were not measured: {len(chosen) - len(measured)}.",
        ],
    )


def _choose(argument: str, given: Sequence[str], known: Sequence[str]) -> list[str]:
    names = [given] if isinstance(given, str) else given
    chosen = [str(name).replace("é", "e") for name in names]
    if not chosen or not set(chosen) <= set(known):
        raise ValueError(f"Got {argument}={given!r}. Choose one or more of {list(known)}.")
    return chosen


def breast_cancer() -> Dataset:
    """Cell nuclei from 569 breast masses, "benign" or "malignant" (the positive class).

    The 30 features are not scaled: their ranges differ by a factor of over 100,000.

    Examples
    --------
    >>> X, y = breast_cancer()
    >>> X.shape, int((y == "malignant").sum())
    ((569, 30), 212)
    """
    raw = sk.load_breast_cancer()
    note = "Breast Cancer Wisconsin (Diagnostic), by Wolberg, Street and Mangasarian."
    return Dataset(raw.data, raw.target_names[raw.target], raw.feature_names.tolist(), [note])


def iris() -> Dataset:
    """150 iris flowers: "setosa", "versicolor" or "virginica".

    Examples
    --------
    >>> iris()
    <Dataset: 150 rows, 4 features>
    """
    raw = sk.load_iris()
    note = "Iris flowers, measured by Edgar Anderson and published by R. A. Fisher."
    return Dataset(raw.data, raw.target_names[raw.target], list(raw.feature_names), [note])


def wine() -> Dataset:
    """Chemical analyses of 178 Italian wines: "cultivar 1", "cultivar 2" or "cultivar 3".

    Examples
    --------
    >>> wine()
    <Dataset: 178 rows, 13 features>
    """
    raw = sk.load_wine()
    labels = np.array(["cultivar 1", "cultivar 2", "cultivar 3"])
    names = [name.replace("_", " ") for name in raw.feature_names]
    return Dataset(raw.data, labels[raw.target], names, ["Wine recognition, by Forina and others."])


def digits() -> Dataset:
    """1,797 handwritten digits, labelled 0 to 9. A row is 8 × 8 pixels, each from 0 to 16.

    Examples
    --------
    >>> X, y = digits()
    >>> X.shape, float(X.max())
    ((1797, 64), 16.0)
    """
    raw = sk.load_digits()
    names = [f"pixel ({row}, {column})" for row in range(8) for column in range(8)]
    note = "Optical Recognition of Handwritten Digits, by Alpaydin and Kaynak."
    return Dataset(raw.data, raw.target, names, [note])
