"""Results on disk. Nothing that is there already is ever replaced."""

import atexit
import csv
import os
import re
import shutil
import tempfile
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from lecturelib.text import escape_formula

_SIGNED_LABEL = re.compile(r"[-+]?(\d+([.,]\d*)?)?")  # classes such as -1 and + are no formulas


def new_folder(parent: str | os.PathLike[str] | None = None) -> Path:
    """Make an empty folder: ``parent``/run-1, then run-2, and so on.

    With no ``parent`` the folder is temporary, and is removed when Python ends.

    Examples
    --------
    >>> results = new_folder()
    >>> new_folder(results).name, new_folder(results).name
    ('run-1', 'run-2')
    """
    if parent is None:
        folder = Path(tempfile.mkdtemp(prefix="lecturelib-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return folder
    runs = (Path(parent).expanduser() / f"run-{i}" for i in count(1))
    folder = next(run for run in runs if not run.exists())
    folder.mkdir(parents=True)
    return folder


def unused_path(path: str | os.PathLike[str]) -> Path:
    """``path`` if there is no such file, and otherwise the first free name with -2, -3, … added.

    Examples
    --------
    >>> path = new_folder() / "predictions.csv"
    >>> path.touch()
    >>> unused_path(path).name
    'predictions-2.csv'
    """
    first = Path(path).expanduser()
    names = (first.with_stem(f"{first.stem}-{i}") if i > 1 else first for i in count(1))
    return next(name for name in names if not name.exists())


def write_predictions(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write a table and its index to a new CSV file that is safe to open in a spreadsheet.

    Text is quoted, and text that would run as a formula gets an apostrophe in front. The file is
    UTF-8 with a byte-order mark, by which Excel knows the encoding.

    Examples
    --------
    >>> path = new_folder() / "predictions.csv"
    >>> write_predictions(pd.DataFrame({"predicted": ["=A1", "-1"]}).rename_axis("line"), path)
    >>> print(path.read_text(encoding="utf-8-sig"), end="")
    "line","predicted"
    0,"'=A1"
    1,"-1"
    """
    safe = table.reset_index().rename(columns=_as_text).astype(object).map(_as_text)
    text = safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n")
    write_new(path, text.encode("utf-8-sig"))


def _as_text(cell: Any) -> Any:
    is_text = isinstance(cell, str) and not _SIGNED_LABEL.fullmatch(cell)
    return escape_formula(cell) if is_text else cell


def write_new(path: str | os.PathLike[str], content: bytes) -> None:
    """Create the file, and leave nothing behind if the writing fails."""
    path = Path(path).expanduser()
    try:
        file = path.open("xb")
    except FileExistsError:
        raise FileExistsError(
            f"{path} exists already, and was left as it is. Choose another name, or delete it."
        ) from None
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise
