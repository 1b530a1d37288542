"""Write into the output folder without losing anything that is there."""

import itertools
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from lecturelib.text import csv_text, escape_formula
from lecturetools import CourseError
from lecturetools.files import deliver
from lecturetools.grading.store import digest


def table(header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """Make a CSV file. It has a byte-order mark only if Excel needs one to read the names."""
    cells = (
        ["" if c is None else escape_formula(c) if isinstance(c, str) else f"{c:g}" for c in row]
        for row in rows
    )
    text = csv_text([header, *cells])
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def page_name(student: str, tag: bool = False) -> str:
    """Make a file name that is valid on every system. An altered name gains a tag of its own."""
    encoding = sys.getfilesystemencoding()
    name = "".join(
        c if re.fullmatch(r"[\w ,()'-]", c) or unicodedata.category(c).startswith("M") else "_"
        for c in student.encode(encoding, "replace").decode(encoding)
    )
    name = name[:50].strip()
    if tag or name != student or re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", name):
        name += "-" + digest(student.encode())[:6]
    return name


def publish(out: Path, files: Mapping[str, bytes], warn: Callable[[str], None]) -> None:
    """Write the reports. One that somebody has edited is renamed, so that none is out of date."""
    try:
        report = deliver(files, out)
        if edited := report.yours + report.kept:
            for path in (out / name for name in edited):
                names = (path.with_stem(f"{path.stem}.yours-{i}") for i in itertools.count(1))
                kept = path.rename(next(name for name in names if not name.exists()))
                warn(f"{path.name} held changes of yours. They are now in {kept.name}.")
            deliver(files, out)
    except PermissionError as error:
        raise CourseError(
            f"Cannot write {error.filename2 or error.filename}. If it is open in another program, "
            "close it and run again: nothing will need grading twice."
        ) from None
