"""Fingerprints of a sheet's text, by which the grader tells the course's words from a student's.

A sheet carries the fingerprints of the version that was handed out. So the instructor can reword
it afterwards, and the old wording is not mistaken for something that the student typed.

``build_hook`` runs this file where only the standard library can be imported.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping
from typing import Any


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


def is_edited(student_copy: Mapping[str, Any]) -> bool:
    """Whether its cells differ from those that it was built with, whichever editor saved it."""
    built = student_copy["metadata"].get("lecturelib", {}).get("wording")
    cells = ((cell["cell_type"], "".join(cell["source"])) for cell in student_copy["cells"])
    return built not in (None, fingerprints(cells))


def is_worked_in(student_copy: Mapping[str, Any]) -> bool:
    """Whether it has been edited, run or saved. Jupyter writes Python's version in as it saves."""
    return (
        is_edited(student_copy)
        or any(cell.get("outputs") for cell in student_copy["cells"])
        or student_copy["metadata"].get("language_info") != {"name": "python"}
    )
