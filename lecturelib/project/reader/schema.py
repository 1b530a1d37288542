"""What `read_table` returns, and what it remembers in order to read a second file alike."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lecturelib.datasets.base import Dataset
from lecturelib.project.reader import source


@dataclass(frozen=True)
class Schema:
    """What the columns of a file mean. Saved models store these fields, so none is ever removed.

    Attributes
    ----------
    names : list of str
        Every column of the file, in order. A LIBSVM file has none.
    label : str
    classes : list
    features : list of str
        The columns that are used. Those in ``categories`` are text, and the others numbers.
    categories : dict
        The values that each text column had.
    units : dict
        The unit that stood beside the numbers of a column.
    missing, exact
        As given to `read_table`.
    indices : list of int
        The first and last feature of a LIBSVM file.
    decimal : str or None
        The file's decimal mark, if it showed one.
    thousands : bool
        Whether the other mark separated thousands, as in 5.101,5.
    """

    names: list[str]
    label: str
    classes: list[Any]
    features: list[str] = field(default_factory=list)
    categories: dict[str, list[str]] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    # Earlier releases stored False for the default. The categories show any difference it makes.
    exact: bool | None = field(default=None, compare=False)
    indices: list[int] = field(default_factory=list)
    # A model saved in format 1 lacks these two, and must still accept the file it was fitted on.
    decimal: str | None = field(default=None, compare=False)
    thousands: bool = field(default=False, compare=False)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Table(Dataset):
    """A `Dataset` that was read from a file.

    Attributes
    ----------
    X : array of shape (n, d), or a sparse array for a LIBSVM file
        Floats, with NaN for a missing number and a 0/1 column for each category.
    inputs : DataFrame, or the same sparse array
        The features before encoding, for a pipeline that does its own.
    identifiers : DataFrame
        The identifier columns, as text. Its index is each row's line in the file.
    schema : Schema
    path : Path
        The file that was read.

    Examples
    --------
    >>> from lecturelib.datasets import example_file, read_table
    >>> data = read_table(example_file("penguins_field.csv"), label="sex")
    >>> data.inputs.shape, data.X.shape, data.identifiers.index[0].item()
    ((333, 6), (333, 10), 4)
    """

    inputs: Any
    identifiers: pd.DataFrame
    schema: Schema
    path: Path = Path()

    def take(self, rows: np.ndarray) -> tuple[Any, np.ndarray]:
        """The inputs and the labels at these positions."""
        inputs = self.inputs.iloc if isinstance(self.inputs, pd.DataFrame) else self.inputs
        return inputs[rows], self.y[rows]

    def __repr__(self) -> str:
        return f"<Table: {self.X.shape[0]} rows, {self.X.shape[1]} features>"


def encode(inputs: pd.DataFrame, categories: dict[str, list[str]]) -> tuple[np.ndarray, list[str]]:
    """The inputs as one matrix of floats, and the name of each of its columns."""
    width = len(inputs.columns) + sum(len(values) - 1 for values in categories.values())
    source.check_size(len(inputs) * width, source.MOST_VALUES, "values once encoded")
    X = np.zeros((len(inputs), width), order="F")
    names: list[str] = []
    for name, cells in inputs.items():
        if name in categories:
            codes = pd.Index(categories[name], dtype=object).get_indexer(cells)
            X[np.flatnonzero(codes >= 0), len(names) + codes[codes >= 0]] = 1
            names += [f"{name}={value}" for value in categories[name]]
        else:
            X[:, len(names)] = cells
            names.append(name)
    return X, names
