"""Text that comes from a user's file, and text that goes to a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Iterable

from charset_normalizer import from_bytes

# Given more encodings to choose from, the detector confuses similar ones: "año" becomes "ańo".
# Latin-1 accepts any bytes, so there is always a match.
_ENCODINGS = ["ascii", "utf_8", "cp1252", "latin_1"]
# Almost any bytes are valid in these, but a comma or a line break in them has a zero byte.
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Text that is appended must bring no second byte-order mark, and may go beyond ASCII.
_FOR_APPENDING = {"ascii": "utf_8", "utf_16": "utf_16_{order}", "utf_32": "utf_32_{order}"}

_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@－＝＋＠])""")


def decode(raw: bytes) -> tuple[str, str]:
    """The text without its byte-order mark, and the encoding in which to append more to it.

    Examples
    --------
    >>> decode("name,año".encode("cp1252"))
    ('name,año', 'cp1252')
    """
    # Tables and notebooks are not prose, so no match is rejected for looking untidy (threshold),
    # and only the start of the file, which is usually a header, is rated (steps, chunk_size).
    match = from_bytes(
        raw,
        steps=1,
        chunk_size=64,
        threshold=float("inf"),
        cp_isolation=_ENCODINGS + _WIDE_ENCODINGS * (b"\0" in raw),
        preemptive_behaviour=False,
    )[0]
    order = "le" if raw.startswith(codecs.BOM_UTF16_LE) else "be"
    encoding = _FOR_APPENDING.get(match.encoding, match.encoding).format(order=order)
    return str(match).removeprefix("\ufeff"), codecs.lookup(encoding).name


def csv_text(rows: Iterable[Iterable[str]], separator: str = ",", line_end: str = "\r\n") -> str:
    """Return rows as the lines of a CSV file."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def escape_formula(cell: str) -> str:
    """Stop a spreadsheet from running a cell as a formula, whichever separator it splits on.

    Examples
    --------
    >>> [escape_formula(cell) for cell in ("=1+1", "a;@b", "Ann-Marie")]
    ["'=1+1", "a;'@b", 'Ann-Marie']
    """
    return _FORMULA_START.sub(r"\1'", cell)
