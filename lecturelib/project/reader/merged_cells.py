"""A workbook stores a merged cell's value in its first cell only, but shows it for them all."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any
from xml.etree import ElementTree

Range = tuple[tuple[int, int], tuple[int, int]]  # (row, column) of the first and the last cell

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def fill(rows: list[list[Any]], ranges: Iterable[Range]) -> int:
    """Copy each merged value to the cells that it covers, and count them.

    A title or a remark stays one cell: nothing is copied to a row that has no other value, or
    sideways into a column that has not begun.
    """
    if not (ranges := list(ranges)) or not rows:
        return 0
    used = [sum(cell != "" for cell in row) for row in rows]
    width, count = len(rows[0]), 0
    begins = [
        next((i for i, row in enumerate(rows) if row[j] != ""), len(rows)) for j in range(width)
    ]
    for (top, left), (bottom, right) in ranges:
        inside = product(range(top, min(bottom + 1, len(rows))), range(left, min(right + 1, width)))
        for i, j in inside:
            has_others = used[i] > (i == top)
            if has_others and (j == left or begins[j] < top) and rows[i][j] != rows[top][left]:
                rows[i][j] = rows[top][left]
                count += 1
    return count


def in_ods(raw: bytes, sheet: str) -> Iterator[Range]:
    """The merged cells of an .ods file's sheet, which calamine does not report."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        content = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    if b"-spanned" not in content:
        return
    tables = ElementTree.fromstring(content).iter(f"{_ODS}table")
    table = next(table for table in tables if table.get(f"{_ODS}name") == sheet)
    i = 0
    for row in table.iter(f"{_ODS}table-row"):
        j = 0
        for cell in row:
            height, width = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
            if height * width > 1:
                yield (i, j), (i + height - 1, j + width - 1)
            j += _number(cell, "columns-repeated")
        i += _number(row, "rows-repeated")


def _number(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_ODS}number-{what}", 1))
