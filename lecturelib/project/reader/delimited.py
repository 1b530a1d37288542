"""Text with separators, cut into cells."""

import csv
import io
import re
import warnings
from array import array
from collections import Counter
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from lecturelib.project.reader import numerals, source
from lecturelib.project.reader.text_column import MISSING, TextColumn, tidy

Column = TextColumn | np.ndarray  # text, or floats with NaN for a missing value
Head = dict[int, list[str]]  # the first rows that are not empty, by line number

_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_MISSING = sorted(
    {form(word) for word in MISSING for form in (str, str.upper, str.title)} | {"NaN"}
)


class Delimited:
    """The rows of a text. `head` shows the first of them, and `columns` reads them all.

    The csv module finds each row's line and width, which pandas does not tell.
    """

    def __init__(self, text: bytes, separator: str | None, notes: list[str]) -> None:
        if separator is None:
            separator = _guess_separator(text)
            notes.append(f"Split at {_SEPARATORS.get(separator, 'spaces')} (separator=).")
        if not isinstance(separator, str) or len(separator.encode()) != 1 or separator in '"\n':
            raise ValueError(f"separator must be one character, such as ';'; got {separator!r}.")
        self.text, self.separator = _aligned(text, separator), separator
        self.lines, self.widths = self._measure()
        rows = zip(self.lines.tolist(), _rows(self.text, separator), strict=True)
        filled = ((line, [tidy(c) for c in row]) for line, row in rows if "".join(row).strip())
        self.head: Head = dict(islice(filled, max(30, 20_000 // int(self.widths.max(initial=1)))))
        if not self.head:
            raise ValueError("It is empty. Check that it was saved with its data.")

    def _measure(self) -> tuple[np.ndarray, np.ndarray]:
        reader, ends, widths = _rows(self.text, self.separator, strict=True), array("i", [0]), []
        try:
            for row in reader:
                ends.append(reader.line_num)
                widths.append(len(row))
        except csv.Error:
            raise ValueError(
                f'Line {ends[-1] + 1} has a quotation mark (") that is not closed at the end of '
                "its cell, or a cell too long to read. Mend that line, or set separator=."
            ) from None
        source.check_size(len(widths) * max(widths, default=0), source.MOST_VALUES, "cells")
        return np.array(ends[:-1]) + 1, np.array(widths, dtype=int)

    def columns(self, start: int, decimal: str | None, as_text: set[int]) -> list[Column]:
        """Each column from line `start` on. Those that hold plain numbers come as floats."""
        width, plain = int(self.widths[self.lines >= start].max()), set()
        if decimal:
            plain = set(range(width)) - as_text
            for row in (row for line, row in self.head.items() if line >= start):
                plain -= {j for j, cell in enumerate(row) if not _is_plain(cell, decimal)}
        frame = self._parse(start, width, plain, decimal)
        columns: dict[int, Column] = {}
        for j, cells in frame.items():
            if j not in plain:
                columns[j] = TextColumn.of(cells.to_numpy())
            elif cells.dtype.kind in "if" and not np.isinf(values := cells.to_numpy(float)).any():
                columns[j] = values
        if failed := [j for j in range(width) if j not in columns]:
            columns |= self.words(start, failed)
        return [columns[j] for j in range(width)]

    def words(self, start: int, only: list[int]) -> dict[int, TextColumn]:
        """Some of the columns from line `start` on, as they are written."""
        frame = self._parse(start, int(self.widths[self.lines >= start].max()), set(), None, only)
        return {j: TextColumn.of(frame[j].to_numpy()) for j in only}

    def respelled(self, start: int, decimal: str, only: list[int]) -> dict[int, TextColumn]:
        """As `words`, for those columns in which floats would lose a leading zero or a digit."""
        return {
            j: words
            for j, words in (self.words(start, only) if only else {}).items()
            if not all(_is_plain(word, decimal) for word in words.distinct)
        }

    def _parse(
        self, start: int, width: int, plain: set[int], decimal: str | None, only: Any = None
    ) -> pd.DataFrame:
        file = io.BytesIO(self.text)
        for _ in range(start - 1):
            file.readline()
        # pandas is slow to set up many words for many columns. Any it misses are read as text.
        gaps = _MISSING if len(plain) < 200 else ["", "NA"]
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                file,
                sep=self.separator,
                names=range(width),
                usecols=only,
                dtype={j: object for j in range(width) if j not in plain},
                na_values=dict.fromkeys(plain, gaps),
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                decimal=decimal or ".",
            )


def _rows(text: bytes, separator: str, strict: bool = False) -> Any:
    lines = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="\n")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _aligned(text: bytes, separator: str) -> bytes:
    """The text without the padding that would look like more cells, or like a broken quote."""
    if separator == " ":
        return re.sub(rb"(?m)^ | $", b"", re.sub(rb"[ \t]+", b" ", text))
    return re.sub(rb'" +(?=' + re.escape(separator.encode()) + rb"|\n|\Z)", b'"', text)


def _is_plain(cell: str, decimal: str) -> bool:
    return bool(numerals.PLAIN[decimal].fullmatch(cell)) or cell.casefold() in MISSING


def _guess_separator(text: bytes) -> str:
    """The separator that cuts the rows most evenly, and leaves the most numbers whole."""
    sample = b"".join(islice((line for line in io.BytesIO(text) if line.strip()), 60))
    scores = {separator: _score(sample, separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else " " if _score(_aligned(sample, " "), " ") > 1 else ","


def _score(sample: bytes, separator: str) -> float:
    try:
        rows = list(_rows(sample, separator))
    except csv.Error:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or 3 * widths.total() < len(rows):
        return 0
    cells = [tidy(cell) for row in rows for cell in row[:50] if cell.strip()]
    return max(widths.values()) / len(rows) + sum(map(numerals.is_number, cells)) / (len(cells) + 1)
