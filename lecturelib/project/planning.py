"""Which rows train, which choose and which test."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from lecturelib.project.copies import are_copies, equal_rows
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


def plan(
    data: Table,
    *,
    most_search: int = 1500,
    most_train: int = 20_000,
    seed: int = 0,
    group_copies: bool | None = None,
) -> Plan:
    """Hold out a quarter of each class, and cut the rest into folds.

    Unlike a plain stratified split, this accepts a class of one row, and when it has to take a
    sample it keeps some rows of every class. Copies of a row stay on one side of the split and of
    each fold, or else the model would be tested on rows that it was trained on.

    Parameters
    ----------
    data : Table
    most_search, most_train : int
        About how many rows to search on, and to fit the final model on, at most.
    seed : int
    group_copies : bool, optional
        Whether rows with equal features stay together. By default they do, unless they repeat by
        chance, as rows of a few categories do.

    Examples
    --------
    >>> from lecturelib.datasets import example_file, read_table
    >>> rows = plan(read_table(example_file("penguins_field.csv"), label="sex"))
    >>> len(rows.train), len(rows.test), len(rows.folds)
    (250, 83, 5)
    """
    counts = _class_sizes(data)
    ids = equal_rows(data.X)
    together = are_copies(data.X, data.y, ids) if group_copies is None else group_copies
    # A case is a row with its copies. The cases are shared out, and each row follows its case.
    case = ids if together else np.arange(len(ids))
    labels = _case_labels(data.y, case)
    rng = np.random.default_rng(seed)
    groups = {label: rng.permutation(np.flatnonzero(labels == label)) for label in counts}
    if sum(len(cases) >= _FEWEST for cases in groups.values()) < 2:
        raise _too_few(data, groups, together)

    held = [round(len(cases) / 4) if len(cases) >= _FEWEST else 0 for cases in groups.values()]
    tested = np.concatenate([cases[:k] for cases, k in zip(groups.values(), held, strict=True)])
    rest = [cases[k:] for cases, k in zip(groups.values(), held, strict=True)]
    test = np.flatnonzero(np.isin(case, tested))
    train, search = (
        np.flatnonzero(np.isin(case, _sample(rest, most / (len(case) - len(test)))))
        for most in (most_train, min(most_search, most_train))
    )
    folds = _folds(case[search], labels, min(_FOLDS, max(map(len, rest))), seed)

    notes = [f"{len(train):,} rows are for training and {len(test):,} for the test."]
    if unused := len(data.y) - len(test) - len(train):
        notes.append(f"To keep the fit short, {unused:,} rows are left unused (most_train=).")
    if len(search) < len(train):
        notes.append(
            f"A full search would be slow, so it uses {len(search):,} of the training rows, drawn "
            f"at random (most_search=). The final model is fitted on all {len(train):,}."
        )
    if tiny := [label for label, cases in groups.items() if len(cases) < _FEWEST]:
        notes.append(
            f"Too few rows to test the classes {listed(tiny)}, which are used for training only. "
            "Check them for typing errors."
        )
    most = max(counts.values())
    if imbalanced := most > _IMBALANCED * len(data.y):
        notes.append(f"The classes are imbalanced: one has {most:,} of the {len(data.y):,} rows.")
    elif rare := [label for label, n in counts.items() if label not in tiny and n < most / _RARE]:
        notes.append(f"Accuracy says little about the rare {listed(rare)}: watch their recalls.")
    if copies := len(case) - len(labels):
        notes.append(
            f"Found {counted(copies, 'row')} with the same features as an earlier row. Equal rows "
            "stay on one side of the split and of each fold (group_copies=)."
        )
    elif repeats := int(np.isin(ids[test], ids[train]).sum()):
        notes.append(
            f"The features of {counted(repeats, 'test row')} also occur in training. Took equal "
            "rows to be different cases that agree by chance (group_copies=)."
        )
    return Plan(train, test, search, folds, imbalanced, notes)


def _class_sizes(data: Table) -> dict[Any, int]:
    classes, sizes = np.unique(data.y, return_counts=True)
    fractions = classes.dtype.kind == "f" and (classes % 1).any()
    if len(classes) > MOST_CLASSES or fractions:
        raise ValueError(
            f"The label {data.schema.label!r} has {len(classes):,} different values "
            f"({listed(classes.tolist(), 3)}), where whole numbers or words for at most "
            f"{MOST_CLASSES} classes were expected. Check that it is the right column. Predict a "
            "quantity with SVR, or read a few fractions as classes with categories=."
        )
    return dict(zip(classes.tolist(), sizes.tolist(), strict=True))


def _case_labels(y: np.ndarray, case: np.ndarray) -> np.ndarray:
    """The label of each case: the rarest class among its rows, if they differ."""
    _, index, sizes = np.unique(y, return_inverse=True, return_counts=True)
    order = np.argsort(sizes[index], kind="stable")
    return y[order[np.unique(case[order], return_index=True)[1]]]


def _too_few(data: Table, groups: dict[Any, np.ndarray], together: bool) -> ValueError:
    sizes = {label: len(cases) for label, cases in groups.items()}
    copies = " Equal rows count once: if they are different cases, set group_copies=False."
    return ValueError(
        f"To train and test a classifier, two classes need {_FEWEST} rows or more each. The label "
        f"{data.schema.label!r} has {sizes}. Add rows, or choose another column.{copies * together}"
    )


def _sample(groups: list[np.ndarray], share: float) -> np.ndarray:
    """This share of each class, but enough of a rare one for several cases in each fold."""
    return np.concatenate([g[: max(round(share * len(g)), 6 * _FOLDS)] for g in groups])


def _folds(
    case: np.ndarray, labels: np.ndarray, count: int, seed: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Stratified folds of the rows whose cases are given, with no case on both sides."""
    cases = np.unique(case)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about small classes
        cutter = StratifiedKFold(count, shuffle=True, random_state=seed)
        held = [np.isin(case, cases[part]) for _, part in cutter.split(cases, labels[cases])]
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]
