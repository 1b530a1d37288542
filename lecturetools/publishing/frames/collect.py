"""Run a chapter as far as its live figures, record them, and keep the recordings for next time."""

import hashlib
import json
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from lecturetools import CourseError, material
from lecturetools.files import write_atomically
from lecturetools.ipynb import read_notebook
from lecturetools.launch import kernel_manager
from lecturetools.publishing import DEEPER

CACHE = Path("build", "frames")
LIVE_FIGURE = re.compile(r"^(?:(?P<variable>\w+) = )?explore\.(?P<figure>\w+)\(", re.MULTILINE)
_SECONDS = 1200  # for one cell, or one recording

_RECORD = """\
from IPython.display import display as _display
from lecturelib.explore.recording import record as _record

def _send(**data):
    _display({{"application/json": data}}, raw=True)

_send(recording=_record({variable}, {figure!r}, lambda *count: _send(progress=count)))
"""


def recordings(chapter: Path, core: bool = False) -> dict[str, dict]:
    """Return the recording of each live figure of a chapter, or of its core, by cell id."""
    cells, files, program = read_notebook(chapter).cells, {}, []
    key = hashlib.sha256(library_digest())
    for cell in cells:
        if core and cell.source.startswith(DEEPER):
            break
        if cell.cell_type != "code":
            continue
        key.update(cell.source.encode())
        call = LIVE_FIGURE.search(cell.source)
        source = cell.source
        if call and not call["variable"]:
            source = f"{source[: call.start()]}_live = {source[call.start() :]}"
        program.append(new_code_cell(source))
        if call:
            file = files[cell.get("id", "")] = CACHE / f"{chapter.stem}-{key.hexdigest()[:16]}.json"
            if not file.is_file():
                code = _RECORD.format(variable=call["variable"] or "_live", figure=call["figure"])
                program.append(new_code_cell(code, metadata={"file": str(file)}))
    while program and "file" not in program[-1].metadata:
        program.pop()
    if program:
        _run(chapter, program)
    return {name: json.loads(file.read_bytes()) for name, file in files.items()}


class _Recorder(NotebookClient):
    """Shows each recording's progress, and stores it as soon as it arrives."""

    bar: Any

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        data = msg["content"].get("data", {})
        sent = data.get("application/json", {}) if "file" in cell.metadata else {}
        if "progress" in sent:
            self.bar.n, self.bar.total = sent["progress"]
            self.bar.refresh()
        elif "recording" in sent:
            write_atomically(Path(cell.metadata.file), json.dumps(sent["recording"]).encode())
        elif not msg["msg_type"].startswith("comm"):  # each frame is also sent to the widget
            return super().process_message(msg, cell, cell_index)
        return None


def _run(chapter: Path, program: list[NotebookNode]) -> None:
    from tqdm import tqdm  # in the book extra, which the commands ask for before they get here

    with kernel_manager() as manager, tqdm(desc=f"Recording {chapter.stem}", unit="frame") as bar:
        client = _Recorder(new_notebook(cells=program), km=manager, timeout=_SECONDS)
        client.bar = bar
        try:
            client.execute(cwd=str(chapter.parent), cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise CourseError(
                f"{chapter.name} failed before its live figure was recorded. Correct the cell "
                f"below, or leave out --live.\n{error}"
            ) from error


def library_digest() -> bytes:
    """Changes whenever the same cells might draw or compute something else."""
    versions = map(version, ["matplotlib", "scikit-learn"])
    return " ".join([*versions, material.source_digest("lecturelib")]).encode()
