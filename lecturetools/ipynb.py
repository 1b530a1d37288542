"""Read and write the course's own notebooks. ``grading.notebook`` reads what students hand in.

nbformat is imported late: that takes longer than all of ``lecturelib start``, which needs none.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lecturetools import CourseError

if TYPE_CHECKING:
    from nbformat import NotebookNode

KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}


def parse_json(content: bytes, name: str | Path) -> dict[str, Any]:
    """Return a notebook as it is stored, or say that the file `name` is not one."""
    try:
        notebook = json.loads(content)
    except ValueError as error:
        raise CourseError(f"{name} is not a readable notebook: {error}") from error
    match notebook:
        case {"nbformat": 4, "nbformat_minor": int(), "metadata": dict(), "cells": list(cells)}:
            if all(map(_is_cell, cells)):
                return notebook
    raise CourseError(
        f"{name} is not a readable notebook: it is not in Jupyter's format 4. "
        "If Jupyter opens it, save it from there."
    )


def _is_cell(cell: Any) -> bool:
    match cell:
        case {"cell_type": str(), "source": str() | list(), "metadata": dict()}:
            return True
    return False


def parse_notebook(content: bytes, name: str | Path) -> "NotebookNode":
    """Return a notebook with each text as one string. Unlike nbformat's reader, make up no ids."""
    from nbformat.v4 import to_notebook

    return to_notebook(parse_json(content, name))


def read_notebook(path: Path) -> "NotebookNode":
    """Read a notebook, or say which file is not one."""
    return parse_notebook(path.read_bytes(), path)


def notebook_bytes(notebook: "NotebookNode") -> bytes:
    """Return a notebook as Jupyter would save it, the same on every platform."""
    from nbformat import writes

    return (writes(notebook) + "\n").encode("utf-8")
