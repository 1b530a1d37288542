"""Which rows train, which choose and which test."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.model_selection import StratifiedKFold

from lecturelib.project.reader import Table
from lecturelib.project.reader.phrases import counted, listed

MOST_CLASSES = 30
_FOLDS = 5
_FEWEST = 4  # rows of a class, so that one can be tested while every fold trains on two
_IMBALANCED = 0.8  # the share of the commonest class
_RARE = 10  # rows of the commonest class for each row of a rare one


@dataclass(frozen=True)
class Plan:
    """The part that each row plays.

    Attributes
    ----------
    train, test : ndarray
        Positions in the data. No row is in both.
    search : ndarray
        The training rows on which to compare hyperparameters: all, unless there are too many.
    folds : list of (ndarray, ndarray)
        The ``cv`` of that search, as positions within ``search``.
    imbalanced : bool
        Whether one class is so common that always predicting it would look accurate.
    notes : list of str
        All this in words, and anything to beware of.
    """

    train: np.ndarray
    test: np.ndarray
    search: np.ndarray
    folds: list[tuple[np.ndarray, np.ndarray]]
    imbalanced: bool
    notes: list[str]


def plan(data: Table, *, most_search: int = 1500, most_train: int = 20_000, seed: int = 0) -> Plan:
    """Hold out a quarter of each class, and cut the rest into folds.

    Unlike a plain stratified split, this accepts a class of one row, and when it has to take a
    sample it keeps some rows of every class.

    Parameters
    ----------
    data : Table
    most_search, most_train : int
        About how many rows to search on, and to fit the final model on, at most.
    seed : int

    Examples
    --------
    >>> from lecturelib.datasets import example_file, read_table
    >>> rows = plan(read_table(example_file("penguins_field.csv"), label="sex"))
    >>> len(rows.train), len(rows.test), len(rows.folds)
    (250, 83, 5)
    """
    groups = _groups(data, np.random.default_rng(seed))
    held = [round(len(rows) / 4) if len(rows) >= _FEWEST else 0 for rows in groups.values()]
    test = np.sort(np.concatenate([r[:k] for r, k in zip(groups.values(), held, strict=True)]))
    rest = [rows[k:] for rows, k in zip(groups.values(), held, strict=True)]
    train, search = _sample(rest, most_train), _sample(rest, min(most_search, most_train))
    count = min(_FOLDS, max(map(len, rest)))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about small classes
        cutter = StratifiedKFold(count, shuffle=True, random_state=seed)
        folds = list(cutter.split(search, data.y[search]))

    notes = [f"{len(train):,} rows are for training and {len(test):,} for the test."]
    if unused := len(data.y) - len(test) - len(train):
        notes.append(f"To keep the fit short, {unused:,} rows are left unused (most_train=).")
    if len(search) < len(train):
        notes.append(
            f"A full search would be slow, so it uses {len(search):,} of the training rows, drawn "
            f"at random (most_search=). The final model is fitted on all {len(train):,}."
        )
    if tiny := [label for label, rows in groups.items() if len(rows) < _FEWEST]:
        notes.append(
            f"Too few rows to test the classes {listed(tiny)}, which are used for training only. "
            "Check them for typing errors."
        )
    most = max(map(len, groups.values()))
    if imbalanced := most > _IMBALANCED * len(data.y):
        notes.append(f"The classes are imbalanced: one has {most:,} of the {len(data.y):,} rows.")
    elif rare := [label for label, rows in groups.items() if _FEWEST <= len(rows) < most / _RARE]:
        notes.append(f"Accuracy says little about the rare {listed(rare)}: watch their recalls.")
    if repeats := _repeats(data.X, train, test):
        notes.append(
            f"The features of {counted(repeats, 'test row')} also occur in training. If those are "
            "the same case entered twice, the test accuracy will be too high."
        )
    return Plan(train, test, search, folds, imbalanced, notes)


def _groups(data: Table, rng: np.random.Generator) -> dict[Any, np.ndarray]:
    """The rows of each class, shuffled."""
    classes, index = np.unique(data.y, return_inverse=True)
    fractions = classes.dtype.kind == "f" and (classes % 1).any()
    if len(classes) > MOST_CLASSES or fractions:
        raise ValueError(
            f"The label {data.schema.label!r} has {len(classes):,} different values "
            f"({listed(classes.tolist(), 3)}), where whole numbers or words for at most "
            f"{MOST_CLASSES} classes were expected. Check that it is the right column. Predict a "
            "quantity with SVR, or read a few fractions as classes with categories=."
        )
    groups = {
        c: rng.permutation(np.flatnonzero(index == i)) for i, c in enumerate(classes.tolist())
    }
    if sum(len(rows) >= _FEWEST for rows in groups.values()) < 2:
        sizes = {label: len(rows) for label, rows in groups.items()}
        raise ValueError(
            f"To train and test a classifier, two classes need {_FEWEST} rows or more each. "
            f"The label {data.schema.label!r} has {sizes}. Add rows, or choose another column."
        )
    return groups


def _sample(groups: list[np.ndarray], most: int) -> np.ndarray:
    """The same share of each class, but enough of a rare one for several rows in each fold."""
    share = most / sum(map(len, groups))
    return np.sort(np.concatenate([g[: max(round(share * len(g)), 6 * _FOLDS)] for g in groups]))


def _repeats(X: Any, train: np.ndarray, test: np.ndarray) -> int:
    """How many test rows equal a training row."""
    if sparse.issparse(X):
        spans = zip(X.indptr[:-1], X.indptr[1:], strict=True)
        keys = np.array([hash((X.indices[a:b].tobytes(), X.data[a:b].tobytes())) for a, b in spans])
    else:
        keys = pd.util.hash_pandas_object(pd.DataFrame(X, copy=False), index=False).to_numpy()
    return int(np.isin(keys[test], keys[train]).sum())
