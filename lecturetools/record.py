"""``lecturelib record``: run notebooks and store them with their outputs.

A stored notebook holds nothing of the machine or the moment that ran it, so it changes only when
its results do. A live figure is stored as its still picture alone, since its widgets have new ids
on each run.
"""

import argparse
import copy
import hashlib
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import psutil
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from lecturetools import CourseError
from lecturetools.files import write_atomically
from lecturetools.ipynb import KERNELSPEC, notebook_bytes, parse_notebook
from lecturetools.launch import kernel_manager
from lecturetools.stamp import write_stamp

FOLDERS = ("notebooks", "solutions")
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
CELL_TIMEOUT = 600  # seconds


class RecordError(CourseError):
    """A notebook could not be recorded. Its file is as it was."""


class _StrictClient(NotebookClient):
    """Notes each error and line of stderr as it arrives.

    The finished notebook would not tell: an error in a widget's callback does not fail its cell,
    and an Output widget or ``clear_output`` can take the traceback away.
    """

    faults: list[str]

    def run(self, cell: NotebookNode, index: int, strict: bool) -> list[str]:
        """Run one code cell, and return what went wrong: unless `strict`, only what stopped it."""
        self.faults, source = [], cell.source
        cell.outputs, cell.execution_count = [], None
        # nbval takes no notice of a final ";", so find out now whether one is hiding a value.
        hides = strict and re.search(r"^[^#\n]*;\s*\Z", source, re.MULTILINE)
        cell.source = "".join(source.rsplit(";", 1)) if hides else source
        try:
            self.execute_cell(cell, index)
        except (DeadKernelError, TimeoutError) as error:
            return [*self.faults, str(error)]
        finally:
            cell.source = source
        if hides and any(output.output_type == "execute_result" for output in cell.outputs):
            self.faults.append('A final ";" does not hide a value from nbval. Write "_ = ...".')
        return self.faults if strict else []

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        content = msg["content"]
        if msg["msg_type"] == "error":
            self.faults.append("\n".join(content["traceback"]) or content["evalue"])
        elif msg["msg_type"] == "stream" and content["name"] == "stderr":
            self.faults.append(f"stderr: {content['text']}")
        return super().process_message(msg, cell, cell_index)


def record(path: Path) -> tuple[bool, float]:
    """Run a notebook from a fresh kernel, and store it if anything in it changed.

    Parameters
    ----------
    path : Path
        The notebook. It runs in its own folder, with the Python that runs this function.

    Returns
    -------
    changed : bool
        Whether the file was written. In a cell tagged ``timing``, a new picture is no change.
    seconds : float
        The kernel's CPU time.

    Raises
    ------
    RecordError
        If a cell or a widget's callback raises or writes to stderr, or if the file is edited
        while it runs.
    """
    before = path.read_bytes()
    stored, fresh = parse_notebook(before, path), parse_notebook(before, path)
    seconds = _execute(fresh, path.parent, strict=True)
    _tidy(fresh)
    _keep_timings(stored, fresh)
    if path.resolve().parent.name == "notebooks":
        write_stamp(fresh, path.parent)
    if fresh == stored:
        return False, seconds
    if path.read_bytes() != before:
        raise RecordError("it was edited while it ran. Record it again.")
    write_atomically(path, notebook_bytes(fresh))
    return True, seconds


def as_stored_and_as_run(notebook: NotebookNode, folder: Path) -> tuple[NotebookNode, NotebookNode]:
    """Return a notebook with its own outputs and with fresh ones, both in the form of `record`.

    An error or a warning is an output like any other here.
    """
    stored, fresh = copy.deepcopy(notebook), copy.deepcopy(notebook)
    _execute(fresh, folder, strict=False)
    _tidy(stored)
    _tidy(fresh)
    _keep_timings(stored, fresh)
    return stored, fresh


def _execute(notebook: NotebookNode, folder: Path, strict: bool) -> float:
    """Fill in the notebook's outputs, and return the kernel's CPU time."""
    with tempfile.TemporaryDirectory() as scratch, kernel_manager() as manager:
        client = _StrictClient(
            notebook, km=manager, timeout=CELL_TIMEOUT, allow_errors=True, record_timing=False
        )
        # The author's own IPython profile and matplotlib backend must not shape the outputs.
        env = os.environ | {"IPYTHONDIR": scratch}
        env.pop("MPLBACKEND", None)
        with client.setup_kernel(cwd=str(folder), env=env, cleanup_kc=True):
            for index, cell in enumerate(notebook.cells):
                if cell.cell_type == "code" and (faults := client.run(cell, index, strict)):
                    raise RecordError("\n".join([f"in cell {index}:", cell.source, "", *faults]))
            kernel = psutil.Process(manager.provisioner.pid)  # type: ignore[union-attr]
            return sum(sum(p.cpu_times()[:4]) for p in [kernel, *kernel.children(recursive=True)])


def _tidy(notebook: NotebookNode) -> None:
    """Take out what depends on the machine or the run, and give every cell an id."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    for key in ("widgets", "jupytext"):
        notebook.metadata.pop(key, None)
    notebook.metadata.kernelspec = KERNELSPEC
    notebook.metadata.language_info = {
        "file_extension": ".py",
        "name": "python",
        "pygments_lexer": "ipython3",
    }
    taken: set[str] = set()
    for cell in notebook.cells:
        while "id" not in cell or cell.id in taken:
            cell.id = hashlib.sha256((cell.get("id", "") + cell.source).encode()).hexdigest()[:8]
        taken.add(cell.id)
        for key in ("execution", "ExecuteTime", "lines_to_next_cell"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            _tidy_outputs(cell)


def _tidy_outputs(cell: NotebookNode) -> None:
    outputs: list[NotebookNode] = []
    for output in cell.outputs:
        # Where printed text is cut into pieces depends on when the kernel happened to flush.
        if outputs and output.output_type == "stream" and output.name == outputs[-1].get("name"):
            outputs[-1].text += output.text
            continue
        if output.get("metadata", {}).get("lecturelib") == {"store": False}:
            continue  # a live figure's widgets or note; its still picture follows
        output.get("data", {}).pop(WIDGET_VIEW, None)
        if "alt" in cell.metadata:
            for kind in _pictures(output):
                output.metadata.setdefault(kind, {})
                output.metadata[kind]["alt"] = cell.metadata.alt
        outputs.append(output)
    cell.outputs = outputs


def _pictures(output: NotebookNode) -> list[str]:
    return [kind for kind in output.get("data", {}) if kind.startswith("image/")]


def _keep_timings(stored: NotebookNode, fresh: NotebookNode) -> None:
    """In a cell tagged ``timing``, put the stored outputs back if only their pictures differ."""

    def outline(cell: NotebookNode) -> list[Any]:
        return [
            {kind: output.metadata.get(kind, {}).get("alt") for kind in _pictures(output)} or output
            for output in cell.get("outputs", [])
        ]

    for old, new in zip(stored.cells, fresh.cells, strict=True):
        is_timing = new.cell_type == "code" and "timing" in new.metadata.get("tags", [])
        if is_timing and outline(old) == outline(new):
            new.outputs = old.outputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "notebooks",
        nargs="*",
        type=Path,
        metavar="NOTEBOOK",
        help="default: all of notebooks/ and solutions/",
    )


def run(args: argparse.Namespace) -> int:
    """Record each notebook named, or all of the course's, and return the exit status."""
    paths = args.notebooks or [
        path
        for folder in FOLDERS
        for path in sorted(Path(folder).rglob("*.ipynb"))
        if ".ipynb_checkpoints" not in path.parts
    ]
    if not paths:
        raise CourseError(
            "There is no notebooks/ or solutions/ here. Run it in the course's top folder."
        )
    status = 0
    for path in paths:
        try:
            changed, seconds = record(path)
        except (CourseError, OSError) as error:
            print(f"{path}: not stored: {error}", file=sys.stderr, flush=True)
            status = 1
        else:
            outcome = "stored" if changed else "unchanged"
            print(f"{path}: {outcome}, {seconds:.1f} s of CPU", flush=True)
    return status
