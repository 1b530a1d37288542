"""A file on disk as clean UTF-8 bytes, and the limits on its size."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from pathlib import Path
from typing import Any

from lecturelib.text import decode

MOST_BYTES = 500_000_000
MOST_VALUES = 100_000_000

# The bytes with which each kind of compressed file begins, and the function that opens it.
_COMPRESSED: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


def read_bytes(path: Path) -> bytes:
    """The content of a file that is not too large, unpacked if it is compressed."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name one of the files in it.")
    if not path.exists():
        raise FileNotFoundError(
            f"There is no file {path.absolute()}. Copy it there, or give its full path "
            r'(on Windows with an r in front, as in r"C:\data\birds.csv").'
        )
    check_size(path.stat().st_size, MOST_BYTES, "bytes")
    raw = path.read_bytes()
    opener = next((opener for start, opener in _COMPRESSED.items() if re.match(start, raw)), None)
    return _unpack(raw, opener) if opener else raw


def _unpack(raw: bytes, opener: Any) -> bytes:
    unpacked = bytearray()
    try:
        with opener(io.BytesIO(raw)) as file:
            while piece := file.read(1 << 20):
                unpacked += piece
                check_size(len(unpacked), MOST_BYTES, "bytes or more when unpacked")
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        raise ValueError("It is compressed, and is damaged or incomplete. Copy it again.") from None
    if unpacked[257:262] == b"ustar":
        raise ValueError("It is a tar archive. Unpack it, and read one of the files inside.")
    return bytes(unpacked)


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise ValueError(
            f"It has {size:,} {what}, and the limit is {limit:,}. Save a random sample of its "
            "rows, or fewer columns, as a new file."
        )


def as_utf8(raw: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """The text in UTF-8, with no byte-order mark and a line feed at the end of each line."""
    if encoding is None:
        text, encoding = decode(raw)
        raw = text.encode("utf-8")
        if encoding != "utf-8":
            notes.append(f"Read the text as {encoding} (encoding=).")
    else:
        try:
            raw = raw.decode(encoding).encode("utf-8")
        except LookupError:
            raise ValueError(f"Unknown encoding={encoding!r}. Try 'utf-8' or 'cp1252'.") from None
        except UnicodeDecodeError as error:
            line = raw[: error.start].decode(encoding, errors="ignore").count("\n") + 1
            raise ValueError(
                f"Line {line} is not {encoding} text. Save the file as 'CSV UTF-8', or name its "
                "encoding, as in encoding='cp1252' or encoding='gbk'."
            ) from None
    # Old Windows programs end a file with Ctrl-Z, and joined files have a mark at each joint.
    raw = raw.replace(codecs.BOM_UTF8, b"").rstrip(b"\x1a\0")
    raw = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in raw:
        line = raw.count(b"\n", 0, raw.index(b"\0")) + 1
        raise ValueError(
            f"Line {line} has a NUL byte, so the file is damaged, or is neither text nor a "
            "workbook. Export it as CSV or as .xlsx."
        )
    if raw[:100].lstrip().startswith((b"%PDF", b"<?xml", b"<html", b"<!DOC", b'{"', b"[{")):
        raise ValueError("It is a document (PDF, HTML, XML or JSON). Export its table as CSV.")
    return raw
