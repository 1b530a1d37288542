"""One sheet of a workbook as CSV text, so that every table is read by the same rules."""

import io
import re
import zipfile
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from lecturelib.project.reader import merged_cells, source
from lecturelib.project.reader.phrases import counted
from lecturelib.text import csv_text

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def is_workbook(raw: bytes) -> bool:
    """Whether the file begins as .xlsx and .ods do, or as .xls does."""
    return raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheet_as_csv(
    raw: bytes, sheet: str | int | None, notes: list[str], certain: set[str] | None = None
) -> bytes:
    """The sheet's values, with row r of the sheet on line r.

    ``certain`` gains the cells, such as 1.234, that hold a number but as text could be taken for
    thousands.
    """
    try:
        if raw.startswith(b"PK"):
            _check_unpacked_size(raw)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        name = _choose(book, sheet)
        cells = book.get_sheet_by_name(name)
        rows = cells.to_python(skip_empty_area=False)
        ranges = cells.merged_cell_ranges
        filled = merged_cells.fill(
            rows, merged_cells.in_ods(raw, name) if ranges is None else ranges
        )
    except (CalamineError, zipfile.BadZipFile, ParseError):
        raise ValueError(
            "It cannot be opened as a workbook. If it is a zip archive, unpack it. If it has a "
            "password or is damaged, open it in a spreadsheet program and save it as CSV."
        ) from None
    others = [other for other in book.sheet_names if other != name]
    notes.append(f"Read the sheet {name!r}" + (f", not {others} (sheet=)." if others else "."))
    if filled:
        notes.append(f"Filled {counted(filled, 'cell')} from the merged cells that cover them.")
    text = csv_text((map(_text, row) for row in rows), line_end="\n")
    if certain is not None:
        numbers = (repr(value) for row in rows for value in row if isinstance(value, float))
        certain.update(filter(_LIKE_THOUSANDS.fullmatch, numbers))
    return text.encode("utf-8")


def _check_unpacked_size(raw: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        source.check_size(size, source.MOST_BYTES, "bytes when unpacked")
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:  # a sheet is loaded as a full rectangle, however few cells are filled
                width = sum((c - 64) * 26**i for i, c in enumerate(reversed(corner[1])))
                what = f"cells, as far as {(corner[1] + corner[2]).decode()}"
                source.check_size(width * int(corner[2]), source.MOST_VALUES, what)


def _choose(book: CalamineWorkbook, sheet: str | int | None) -> str:
    names = book.sheet_names
    if sheet is None:  # a cover sheet or a page of notes is smaller than the data
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sizes = {s.name: s.height * s.width for s in map(book.get_sheet_by_name, shown or names)}
        return next(name for name, size in sizes.items() if 4 * size >= max(sizes.values()))
    for i, name in enumerate(names):
        if sheet == i or str(sheet).strip().casefold() == name.strip().casefold():
            return name
    raise ValueError(f"It has no sheet {sheet!r}. Set sheet= to one of {names}.")


def _text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return " ".join(str(value).split())
