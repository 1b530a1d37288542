"""Which file holds the rows to predict."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

# These say how one file is laid out, and so need not hold for another.
_LAYOUT = ("header", "skip_lines", "separator", "decimal", "encoding", "sheet")
_COMPRESSED = (".gz", ".bz2", ".xz")


def second_file(
    first: str | os.PathLike[str],
    given: str | os.PathLike[str] | None = None,
    options: Mapping[str, Any] | None = None,
) -> tuple[Path, dict[str, Any]]:
    """The file of new rows, and the options for `SavedModel.predict_file` to read it with.

    It is ``given``, or else the file beside ``first`` whose name ends in ``_new``, or else
    ``first`` again. Only in that last case do the ``options`` that were used to read ``first``
    carry over, and only those about its layout.

    Examples
    --------
    >>> from lecturelib import datasets
    >>> second_file(datasets.example_file("penguins_field.csv"))[0].name
    'penguins_field_new.csv'
    """
    first = Path(first)
    endings = "".join(first.suffixes[-2:]) if first.suffix in _COMPRESSED else first.suffix
    beside = first.with_name(f"{first.name.removesuffix(endings)}_new{endings}")
    second = Path(given or (beside if beside.expanduser().exists() else first))
    same = second == first
    return second, {key: value for key, value in (options or {}).items() if same and key in _LAYOUT}
