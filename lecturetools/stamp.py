"""The digest by which a chapter says that its stored outputs came from one run of its code."""

import hashlib
import json
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from lecturetools.reads import files_read


def write_stamp(chapter: NotebookNode, folder: Path) -> None:
    """Note in the chapter's metadata that its outputs are those of its code."""
    # The digest is a key, so that nbdime merges two stamps without a conflict.
    chapter.metadata.lecturelib = {"recorded": {digest(chapter, folder): True}}


def is_stamped(chapter: NotebookNode, folder: Path) -> bool:
    """Whether the chapter's code, outputs and data are as ``lecturelib record`` left them."""
    return digest(chapter, folder) in chapter.metadata.get("lecturelib", {}).get("recorded", {})


def digest(chapter: NotebookNode, folder: Path) -> str:
    """Name the code and outputs of a chapter in `folder`, and the files that it reads.

    Its prose, tags and alt text play no part. Stored stamps depend on this function.
    """
    cells = [(cell.source, shown(cell)) for cell in code_cells(chapter)]
    whole = hashlib.sha256(json.dumps(cells, sort_keys=True).encode())
    for file in files_read((("code", source) for source, _ in cells), folder):
        whole.update(file.read_bytes().replace(b"\r\n", b"\n"))  # Git may change line ends
    return whole.hexdigest()[:32]


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Return the cells that have code to run."""
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]


def shown(cell: NotebookNode) -> list[dict[str, Any]]:
    """Return the text, pictures and errors in a cell's outputs, whichever editor saved them.

    Warnings are left out, since they hold paths that differ from run to run.
    """
    found = []
    for output in cell.get("outputs", []):
        if output.output_type == "error":
            found.append({"error": output.ename})
        elif output.output_type != "stream":
            data = {k: v.strip() for k, v in output.data.items() if k.startswith(("text", "image"))}
            found.append(data)
        elif output.name == "stdout":
            found.append({"stdout": output.text})
    return found
