"""Read a CSV file that a person has filled in, as a spreadsheet or a text editor saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lecturelib.text import decode
from lecturetools import CourseError


@dataclass
class Spreadsheet:
    """A file's rows, each with its number in a spreadsheet, and the form in which it was saved."""

    header: Sequence[str]
    raw: bytes = b""
    encoding: str = "utf-8"
    separator: str = ","
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    above: list[list[str]] = field(
        default_factory=list
    )  # the header as typed, and any rows over it


def read_spreadsheet(path: Path, columns: Sequence[str], needed: Sequence[str]) -> Spreadsheet:
    """Read the rows below the first that has each ``needed`` name. An absent file has no rows."""
    try:
        raw = path.read_bytes() if path.exists() else b""
    except OSError as error:
        raise CourseError(f"Cannot read {path} ({error}). Close it, then run again.") from None
    if not raw:
        return Spreadsheet(columns)
    text, encoding = decode(raw)
    problems = [
        f"{other.name} is not read. Save it as CSV, as {path.name}."
        for other in (path.with_suffix(suffix) for suffix in (".xlsx", ".ods", ".numbers"))
        if other.exists() and other.stat().st_mtime > path.stat().st_mtime
    ]
    for separator, lines in splittings(text, skip_spaces=True):
        rows = list(enumerate(([cell.strip() for cell in line] for line in lines), 1))
        for number, cells in rows:
            header = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in cells]
            if all(header.count(name) == 1 for name in needed):
                return Spreadsheet(
                    header, raw, encoding, separator, rows[number:], problems, lines[:number]
                )
    raise CourseError(
        f"{path} has no header with one each of the columns {', '.join(needed)}. Put the header "
        f"back ({','.join(columns)}) and save it as CSV. The file has not been changed."
    )


def encoding_note(path: Path, table: Spreadsheet, prose: str) -> str:
    """Report a file that is not Unicode, as its encoding is a guess. ``prose`` goes to students."""
    if table.encoding.startswith("utf"):
        return ""
    cells = [pair for _, row in table.rows for pair in zip(table.header, row, strict=False)]
    cells.sort(key=lambda pair: pair[0] != prose)
    found = re.search(r".{0,30}[^\0-\x7f].{0,30}", "\n".join(cell for _, cell in cells))
    sample = f", which gives {found[0]!r}" if found else ""
    return (
        f"{path.name} is not Unicode, and was read as {table.encoding}{sample}. If that is not "
        "what was typed, save the file as 'CSV UTF-8' on the computer where it was filled in."
    )


def splittings(text: str, skip_spaces: bool = False) -> Iterator[tuple[str, list[list[str]]]]:
    """Yield each separator that the file may have, and the cells that it gives."""
    for separator in ",;\t|":
        lines = io.StringIO(text, newline="")
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=skip_spaces))
        except csv.Error:
            continue
        yield separator, rows


def unclosed_quotation(path: Path, row: int) -> CourseError:
    """Return the error for a cell that has swallowed the rows below it."""
    return CourseError(
        f"{path}, row {row}: an unclosed quotation mark hides the rows after it. "
        "Close it, then run again. The file has not been changed."
    )


def number(typed: str) -> float | None:
    """Read 1.5 or 1,5. No mark is in the thousands, so a comma is always the decimal one."""
    plain = re.fullmatch(
        r"['+]?((\d+[.,]?\d*|[.,]\d+)(E[-+]\d+)?)", unicodedata.normalize("NFKC", typed)
    )
    return float(plain[1].replace(",", ".")) if plain else None
