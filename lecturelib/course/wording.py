"""Fingerprints of a sheet's text, by which the grader tells the course's words from a student's.

A sheet carries the fingerprints of the version that was handed out. So the instructor can reword
it afterwards, and the old wording is not mistaken for something that the student typed.
"""

import hashlib
import re
from collections.abc import Iterable


def fingerprint(text: str) -> str:
    """Digest some text, apart from its spacing and its links, which a release may change.

    Sheets that students hold depend on this function, so its results must never change.

    >>> fingerprint("See  [chapter 2](02_slack.ipynb).\\n"), fingerprint("See chapter 2.")
    ('75820abf', '75820abf')
    """
    plain = re.sub(r"\[([^\[\]]*)\]\([^()\s]*\.[^()\s]*\)", r"\1", text)
    return hashlib.sha256(" ".join(plain.split()).encode("utf-8", "replace")).hexdigest()[:8]


def fingerprints(cells: Iterable[tuple[str, str]]) -> str:
    """Fingerprint each code cell and each line of Markdown, given (cell type, source) pairs."""
    parts = [
        part
        for kind, source in cells
        for part in ([source] if kind == "code" else source.splitlines())
    ]
    return " ".join(sorted({fingerprint(part) for part in parts if part.strip()}))
