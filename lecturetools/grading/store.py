"""What one run keeps for the next, in a hidden folder beside the grades."""

import hashlib
import json
from pathlib import Path
from typing import Any

from lecturetools import CourseError
from lecturetools.files import write_atomically

FORMAT = 1
FOLDER = ".grading"


def digest(content: bytes) -> str:
    """Name some bytes by what they hold. Stored names and the keys of marks depend on this."""
    return hashlib.sha256(content).hexdigest()[:32]


def save(path: Path, value: Any) -> None:
    """Store a value as JSON, stamped with the format's version."""
    write_atomically(path, json.dumps({"format": FORMAT, "value": value}).encode("ascii"))


def load(path: Path) -> Any:
    """Return what `save` stored, or None if it is absent or damaged."""
    try:
        stored = json.loads(path.read_bytes())
        version, value = stored["format"], stored["value"]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
    if version != FORMAT:
        raise CourseError(
            f"{path} is in format {version}, and this lecturelib reads format {FORMAT}. "
            "Upgrade lecturelib, or give another --out."
        )
    return value
