"""The named columns of a table, freed of titles, footers and empty space."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from lecturelib.project.reader import non_features, numerals
from lecturelib.project.reader.delimited import Column, Delimited
from lecturelib.project.reader.header import (
    distinct_names,
    find_header,
    matches,
    refuse_orange_header,
)
from lecturelib.project.reader.phrases import counted, listed, on_lines
from lecturelib.project.reader.text_column import TextColumn

_SUMMARY = re.compile(r"(grand )?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)


@dataclass
class Grid:
    """Columns of equal length. A name is "" if the file has none. `lines` locates each row."""

    names: list[str]
    columns: list[Column]
    lines: np.ndarray
    has_header: bool
    decimal: str | None

    def keep(self, rows: np.ndarray) -> None:
        if not rows.all():
            self.columns, self.lines = [column[rows] for column in self.columns], self.lines[rows]


def read_grid(
    text: Delimited,
    *,
    header: int | bool | str | None,
    skip_lines: Collection[int] | None,
    decimal: str | None,
    expected: Collection[str],
    as_text: Collection[Any] | Callable[[list[str]], Collection[int]],
    notes: list[str],
) -> Grid:
    """Find the table in the text.

    ``as_text`` lists the columns that must not be converted to floats, or picks their positions
    when it is given their names.
    """
    head = {line: row for line, row in text.head.items() if line not in (skip_lines or ())}
    if skip_lines is None:
        refuse_orange_header(head)
    line, start = _locate(head, header, expected)
    if titles := [n for n in head if n < (line or start)]:
        notes.append(f"Skipped {on_lines(np.array(titles))}, above the table (header=).")
    notes.append(
        f"Took the names of the columns from line {line} (header=)."
        if line
        else "Took every row as data, and named the columns by position, from 0 (header=)."
    )
    body = [row for n, row in head.items() if n >= start]
    if not body:
        raise ValueError("It has no rows of data. Check the file, or set header= or separator=.")
    start = min(n for n in head if n >= start)
    widths = text.widths[text.lines >= start]
    width = int(np.bincount([len(row) for row in body]).argmax())
    names = list(head[line]) if line else [""] * width
    if names[0] == "#" and len(names) == width + 1:  # as numpy.savetxt writes a header
        del names[0]
    elif len(names) == width - 1 and _has_row_names(body, width):
        names.insert(0, "")
        notes.append("Took the first column for row names, as the header is one name short.")

    decimal = decimal or numerals.find_decimal(chain.from_iterable(body))
    used = [j for j, name in enumerate(names) if name or any(any(r[j : j + 1]) for r in body)]
    pick = as_text if callable(as_text) else partial(_positions, as_text)
    as_words = {used[j] for j in pick([names[j] for j in used])}
    columns = text.columns(start, decimal, as_words)
    # Only the first rows chose the columns to read as floats, and an identifier may be 007 later.
    numbered = [
        j
        for j, (name, column) in enumerate(zip(names, columns, strict=False))
        if isinstance(column, np.ndarray)
        and non_features.judge_numbers(name if line else str(j), column, j == used[0])
        == non_features.IDENTIFIER
    ]
    for j, written in text.respelled(start, decimal or ".", numbered).items():
        columns[j] = written
    columns += [np.full(len(widths), np.nan)] * (len(names) - len(columns))
    grid = Grid(names, columns, text.lines[text.lines >= start], bool(line), decimal)
    _drop_other_lines(grid, skip_lines, notes)
    widths = text.widths[np.searchsorted(text.lines, grid.lines)]
    if text.separator == " ":
        _refuse_short_lines(grid, widths)
    _check_widths(grid, widths, width, notes)
    kept = [j for j, name in enumerate(names) if name or _filled(grid.columns[j]).any()]
    if len(kept) < len(columns):
        notes.append(f"Ignored {counted(len(columns) - len(kept), 'empty column')} with no name.")
    grid.names, grid.columns = [names[j] for j in kept], [grid.columns[j] for j in kept]
    if decimal is None:
        words = (column.distinct for column in grid.columns if isinstance(column, TextColumn))
        grid.decimal = numerals.find_decimal(chain.from_iterable(words))
    return grid


def _positions(wanted: Collection[Any], names: list[str]) -> set[int]:
    spellings = names, distinct_names(names)
    return {j for column in wanted for each in spellings for j in matches(column, each)}


def _locate(
    head: dict[int, list[str]], header: int | bool | str | None, expected: Collection[str]
) -> tuple[int | None, int]:
    if not head:
        raise ValueError("skip_lines leaves none of the first rows. Skip a title with header=.")
    if header == "guess":
        return find_header(head, expected)
    if header is None or header is False:
        return None, min(head)
    line = min(head) if header is True else header
    if not isinstance(line, int) or line not in head:
        raise ValueError(
            f"header={header!r} is not one of the first lines with text on them. Give the header's "
            "line number, counting from 1, or header=False if there is none."
        )
    return line, line + 1


def _has_row_names(body: list[list[str]], width: int) -> bool:
    """Whether the rows are as R writes them, each beginning with a name that has no heading."""
    rows = [row for row in body if len(row) == width]
    return len(rows) == len(body) == len({row[0] for row in rows}) and any(r[-1] for r in rows)


def _filled(column: Column) -> np.ndarray:
    if isinstance(column, TextColumn):
        return column.where(map(bool, column.distinct))
    return ~np.isnan(column)


def _drop_other_lines(grid: Grid, skip_lines: Collection[int] | None, notes: list[str]) -> None:
    filled = sum((_filled(column) for column in grid.columns), np.zeros(len(grid.lines), int))
    drop = filled == 0
    if drop.any():
        notes.append(f"Ignored {counted(int(drop.sum()), 'empty line')}.")
    if skip_lines is None:
        other, why = _not_data(grid, filled), ": a comment, a total or the header again"
    else:
        other, why = np.isin(grid.lines, list(skip_lines)), ", as asked"
    if other.any():
        notes.append(f"Skipped {on_lines(grid.lines[other])}{why} (skip_lines=).")
    grid.keep(~drop & ~other)
    if not len(grid.lines):
        raise ValueError("It has no rows of data. Check the file, or set header= or separator=.")


def _not_data(grid: Grid, filled: np.ndarray) -> np.ndarray:
    first = next((column for column in grid.columns if _filled(column).any()), None)
    if not isinstance(first, TextColumn):
        return np.zeros(len(filled), dtype=bool)
    repeated = np.full(len(filled), grid.has_header)
    for name, column in zip(grid.names, grid.columns, strict=False):
        repeated &= isinstance(column, TextColumn) and column.where(
            w == name for w in column.distinct
        )
    few = 2 * filled <= np.median(filled[filled > 0])
    other = repeated | (few & first.where(word.startswith(("#", "```")) for word in first.distinct))
    counts = first.counts()
    for i in np.flatnonzero(filled)[:0:-1]:  # footers, from the last line up
        word = first.distinct[first.codes[i]]
        remark = filled[i] == 1 and few[i] and " " in word
        if not other[i] and not (
            counts[first.codes[i]] == 1 and (remark or _SUMMARY.fullmatch(word))
        ):
            break
        other[i] = True
    return other


def _refuse_short_lines(grid: Grid, widths: np.ndarray) -> None:
    """Between spaces an empty cell leaves no trace, and the values after it would move left."""
    if (short := widths < len(grid.names)).any():
        lines = grid.lines[short].tolist()
        raise ValueError(
            f"Line {lines[0]} has {counted(int(widths[short][0]), 'value')} for {len(grid.names)} "
            'columns, and spaces do not show which cell is empty. Write "" in each empty cell, '
            'and put a name that has a space in "quotes". Or leave such lines out with '
            f"skip_lines=[{listed(lines[:20], 20)}]."
        )


def _check_widths(grid: Grid, widths: np.ndarray, usual: int, notes: list[str]) -> None:
    """Refuse a row that runs past the header, for its values may be in the wrong columns."""
    named = max((j + 1 for j, name in enumerate(grid.names) if name), default=0)
    for j in range(named, len(grid.columns)):
        long = _filled(grid.columns[j]) & ((j >= len(grid.names)) | (widths > usual))
        if long.any():
            lines = grid.lines[long].tolist()
            raise ValueError(
                f"Line {lines[0]} has {widths[long][0]} cells, more than the table has columns. "
                'If a value holds the separator, put it in "quotes". Or set separator= or '
                f"header=, or leave such lines out with skip_lines=[{listed(lines[:20], 20)}]."
            )
    if (odd := widths != usual).any():
        notes.append(
            f"Most lines have {usual} cells, but not {on_lines(grid.lines[odd])}. Took the "
            "difference to be empty cells at the end: check that nothing has shifted (skip_lines=)."
        )
