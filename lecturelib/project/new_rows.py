"""Which file holds the rows to predict."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lecturelib.project.reader import Table, read_table

# These say how one file is laid out, and so need not hold for another.
_LAYOUT = ("header", "skip_lines", "separator", "decimal", "encoding", "sheet")
_COMPRESSED = (".gz", ".bz2", ".xz")


def second_file(
    first: str | os.PathLike[str],
    given: str | os.PathLike[str] | None = None,
    options: Mapping[str, Any] | None = None,
    like: Table | None = None,
) -> tuple[Path, dict[str, Any]]:
    """The file of new rows, and the options for `SavedModel.predict_file` to read it with.

    It is ``given``, or else the file beside ``first`` whose name ends in ``_new``, or else
    ``first`` again. Only in that last case do the ``options`` that were used to read ``first``
    carry over, and only those about its layout.

    With ``like``, the table read from ``first``, a ``_new`` file that cannot be read in the same
    way is passed over, and the reason is printed. A ``given`` file is never passed over.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> second_file(datasets.example_file("penguins_field.csv"))[0].name
    'penguins_field_new.csv'
    """
    first = Path(first)
    endings = "".join(first.suffixes[-2:]) if first.suffix in _COMPRESSED else first.suffix
    beside = first.with_name(f"{first.name.removesuffix(endings)}_new{endings}")
    second = Path(given or (beside if _is_usable(beside, like) else first))
    same = second == first
    return second, {key: value for key, value in (options or {}).items() if same and key in _LAYOUT}


def _is_usable(path: Path, like: Table | None) -> bool:
    if not path.expanduser().exists():
        return False
    try:
        if like is not None:
            read_table(path, like=like)
    except ValueError as error:
        print(f"Did not use {path.name} for the new rows. The reason:\n  {error}")
        return False
    return True
