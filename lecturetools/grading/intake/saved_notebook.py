"""Read the cells of a notebook, however it was saved or damaged.

nbformat's reader is not used: it rejects a whole notebook for faults, such as a repeated cell
id or a pasted output, that have no bearing on the answers.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from lecturelib.text import decode
from lecturetools.grading.status import Status


@dataclass(frozen=True)
class Cell:
    """A cell without its outputs."""

    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    images: dict[str, str] = field(default_factory=dict)  # attachment's name -> data URL
    says_passed: bool = False  # whether a stored output is a check's verdict "passed"


@dataclass(frozen=True)
class Notebook:
    """The cells, and what the metadata says of the sheet, if it survives."""

    cells: list[Cell]
    assignment: str = ""
    wording: str = ""  # the fingerprints of the text that was handed out


def read_submission(content: bytes) -> Notebook | Status:
    """Return the notebook, or the reason why this is none."""
    if not content.strip():
        return Status.EMPTY
    try:
        notebook = json.loads(decode(content)[0], strict=False)
    except (ValueError, RecursionError):
        return Status.BROKEN_JSON
    cells = _get(notebook, "cells")
    if not isinstance(cells, list):
        return Status.BROKEN_JSON
    cells = [
        Cell(
            kind="code" if cell.get("cell_type") == "code" else "markdown",
            source=_text(cell.get("source")),
            id=_text(cell.get("id") or _get(cell, "metadata", "id")),
            grade_id=_text(_get(cell, "metadata", "nbgrader", "grade_id")),
            images=_images(cell.get("attachments")),
            says_passed=_says_passed(cell.get("outputs")),
        )
        for cell in cells
        if isinstance(cell, dict)
    ]
    sheet = _get(notebook, "metadata", "lecturelib")
    return Notebook(cells, _text(_get(sheet, "assignment")), _text(_get(sheet, "wording")))


def picture(bundle: Any) -> str:
    """Return the bitmap in a Jupyter MIME bundle as a data URL, or "". SVG can hold scripts."""
    for kind in ("image/png", "image/jpeg", "image/gif"):
        data = "".join(_text(_get(bundle, kind)).split())
        if re.fullmatch(r"[A-Za-z0-9+/=]+", data):
            return f"data:{kind};base64,{data}"
    return ""


def _says_passed(outputs: Any) -> bool:
    return isinstance(outputs, list) and any(
        _get(output, "metadata", "lecturelib", "status") == "passed" for output in outputs
    )


def _images(attachments: Any) -> dict[str, str]:
    if not isinstance(attachments, dict):
        return {}
    return {name: url for name, bundle in attachments.items() if (url := picture(bundle))}


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode("utf-8", "replace").decode("utf-8").replace("\r\n", "\n")
