"""The reader of your own files."""

import inspect
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Never

import numpy as np

from lecturelib.project.reader import arff, assemble, libsvm, source, workbook
from lecturelib.project.reader.conversion import Converter
from lecturelib.project.reader.delimited import Delimited
from lecturelib.project.reader.grid import read_grid
from lecturelib.project.reader.phrases import listed
from lecturelib.project.reader.schema import Schema, Table
from lecturelib.project.reader.text_column import tidy

Columns = str | int | Iterable[str | int]


def read_table(
    path: str | os.PathLike[str],
    label: str | int | None = None,
    *,
    numbers: Columns = (),
    categories: Columns = (),
    drop: Columns = (),
    missing: str | float | Iterable[str | float] = (),
    exact: bool | None = None,
    header: int | bool | str | None = "guess",
    skip_lines: int | Iterable[int] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    like: Schema | Table | None = None,
    **unknown: Never,
) -> Table:
    """Read a CSV or TSV file, a workbook (.xlsx, .xls, .ods), or an ARFF or LIBSVM file.

    Identifiers, dates and free text are set aside, categories are encoded, and rows with no label
    are dropped. The result's ``notes`` list each guess, with the argument that overrides it.
    A file may be compressed (.gz, .bz2, .xz), and have up to 500 MB and 100 million cells.

    Parameters
    ----------
    path : str or path
    label : str or int
        The column to predict: its name, or its position (0 is the first, -1 the last).
        A LIBSVM file needs none, and for an ARFF file the default is its declared output, or
        else its last column.
    numbers, categories, drop : list of names or positions
        Columns to read as numbers, to read as categories, and to leave out.
    missing : list
        More words or numbers that mean "no value", in any column. The usual ones (NA, ?, …)
        are known, but count only among numbers.
    exact : bool
        True keeps apart labels and categories that differ only in case, inner spaces or a full
        stop, and False merges them. The default merges them too, but stops if spellings that
        differ in case are each common.
    header : int or False
        The line that names the columns, counting from 1, or False if none does.
    skip_lines : list of int
        The lines to leave out, in place of those that look like comments or totals.
    separator, decimal, encoding : str
        Such as ";", "," and "cp1252".
    sheet : str or int
        The name or position of a workbook's sheet.
    like : Table or its ``schema``
        Read the file as that one was read, in order to predict. The columns may be in any
        order, and every row is kept: ``y``, or an entry of it, is None where there is no label.

    Returns
    -------
    Table
        With ``X``, ``y``, ``feature_names`` and ``notes``. A missing number is NaN in ``X``.

    Raises
    ------
    ValueError
        If the file is ambiguous or faulty. The message names the place and the mend.

    Examples
    --------
    >>> from lecturelib.datasets import example_file
    >>> data = read_table(example_file("penguins_field.csv"), label="sex", drop=["island"])
    >>> data.feature_names[2:4], data.y[:2].tolist()
    (['Species=Gentoo', 'Bill length (mm)'], ['male', 'female'])
    """
    if unknown:
        options = list(inspect.signature(read_table).parameters)[1:-1]
        raise TypeError(
            f"There is no option {listed(unknown)} for reading a file. "
            f"The options are {listed(options, len(options))}."
        )
    path, notes = Path(path).expanduser(), list[str]()
    schema = like.schema if isinstance(like, Table) else like
    chosen = {"numbers": _list(numbers), "categories": _list(categories), "drop": _list(drop)}
    gaps = [tidy(str(word)) for word in _list(missing)]
    skipped = None if skip_lines is None else set(_list(skip_lines))
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}.")
    if schema and any(chosen.values()):
        raise ValueError("like= settles the columns. Leave out numbers=, categories= and drop=.")
    try:
        text, certain = source.read_bytes(path), set[str]()
        if is_workbook := workbook.is_workbook(text):
            text, separator = workbook.sheet_as_csv(text, sheet, notes, certain), ","
        else:
            text = source.as_utf8(text, encoding, notes)
        if schema and (schema.exact or exact is None):
            exact = schema.exact
        kinds: dict[int, str] = {}
        if arff.is_arff(text):
            text, declared = arff.as_csv(text)
            header, kinds = declared.header, declared.kinds
            separator, decimal, skipped = ",", ".", skipped or set()
            label = declared.label() if label is None and not schema else label
            exact = True if exact is None else exact
            notes.append("Read the ARFF format: nominal attributes are categories, and ? is a gap.")
        is_sparse = separator is None and libsvm.is_libsvm(text, skipped or set())
        if schema and is_sparse != bool(schema.indices):
            raise ValueError("Only one of the two files is in LIBSVM's format. Save both alike.")
        if is_sparse:
            if gaps or any(chosen.values()):
                raise ValueError(
                    "It is in LIBSVM's format, which has only numbers and no gaps. "
                    "Leave out numbers=, categories=, drop= and missing=."
                )
            return replace(libsvm.read_libsvm(text, skipped or set(), schema, notes), path=path)

        if schema:
            expected = [schema.label, *schema.features]
            as_text: Any = partial(assemble.second_text, schema)
            gaps = [*schema.missing, *gaps]
        else:
            expected = [label] if isinstance(label, str) else []
            as_text = [label, *chosen["categories"], *kinds]
        rows = Delimited(text, separator, notes)
        likely = _likely_decimal(rows.separator, schema)
        grid = read_grid(
            rows,
            header=header.item() if isinstance(header, np.generic) else header,
            skip_lines=skipped,
            decimal=decimal,
            expected=expected,
            as_text=as_text,
            notes=notes,
        )
        del text, rows  # the file's bytes are as large as the table that is built next
        if grid.decimal is None and schema and schema.thousands:
            grid.decimal = schema.decimal
        if grid.decimal == "," and decimal is None:
            notes.append("Read the comma as the decimal mark (decimal=).")
        convert = Converter(grid.lines, grid.decimal, likely, gaps, exact, notes, certain)
        convert.workbook = is_workbook
        if schema:
            return replace(assemble.second_table(grid, convert, schema), path=path)
        return replace(assemble.first_table(grid, convert, label, chosen, kinds), path=path)
    except ValueError as error:
        raise ValueError(f"Cannot read {path.name}. {error}") from None


def _likely_decimal(separator: str, first: Schema | None) -> str | None:
    """The mark to assume in 1.234 or 1,234 if no other number shows it. None means to ask."""
    if first and first.decimal and separator != ",":
        return first.decimal
    # Semicolons come with a decimal comma, so there 1.234 may well be a thousand and more.
    return None if separator == ";" else "."


def _list(given: Any) -> list[Any]:
    if isinstance(given, Mapping):
        raise ValueError(
            f"Expected a list, and got the dict {given!r}. These options apply to the whole file: "
            "to treat one column apart, change its values in data.X after reading."
        )
    items = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    return [item.item() if isinstance(item, np.generic) else item for item in items]
