"""``lecturelib start``: lay the course out in a folder, and open it in JupyterLab."""

import argparse
import os
import sys
import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from urllib.parse import quote

from lecturetools import CourseError, layout, material
from lecturetools.files import Kind, deliver, kind_of, refuse_other

DEFAULT_FOLDER = "svm-course"

OPENING = """\
To come back to the course, run `lecturelib start` in this folder. After an
[upgrade](docs/install.md#upgrading), that also brings the new chapters. It never overwrites a file
that you have changed. For a fresh copy of one, rename yours and run it again."""

OLD_WIDGETS = """\
This Python has ipywidgets 7, which JupyterLab cannot display, so live figures will be still
pictures. To make them work, run: python -m pip install --upgrade ipywidgets"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "folder",
        type=Path,
        nargs="?",
        metavar="DIR",
        help=f"default: the course that you are in, or else {DEFAULT_FOLDER}",
    )
    parser.add_argument("--no-open", action="store_true", help="lay the files out and stop")
    parser.epilog = "Other options, such as --port 9000 or --no-browser, go to JupyterLab."


def split_arguments(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return this command's own arguments, and JupyterLab's.

    argparse cannot do it: it would take the 9000 of ``--port 9000`` for the folder.

    Examples
    --------
    >>> split_arguments(["--port", "9000", "--no-browser", "svm"])
    (['svm'], ['--port', '9000', '--no-browser'])
    """
    ours: list[str] = []
    theirs: list[str] = []
    previous = ""
    for word in words:
        if word.startswith("-"):
            passed_on = word not in ("-h", "--help", "--no-open")
        else:
            passed_on = previous in theirs[-1:] and _takes_a_value(previous)
        (theirs if passed_on else ours).append(word)
        previous = word
    return ours, theirs


def _takes_a_value(option: str) -> bool:
    if not option.startswith("-") or "=" in option:
        return False
    from jupyter_server.serverapp import ServerApp
    from jupyterlab.labapp import LabApp

    return option.lstrip("-") not in ServerApp().flags | LabApp.flags


def run(args: argparse.Namespace) -> None:
    """Bring the folder up to date, and serve it until JupyterLab is shut down."""
    folder = (args.folder or _default_folder()).expanduser().resolve()
    if material.is_copy(folder):
        print(f"The course is in {folder}, beside its library. Nothing was copied.", flush=True)
    else:
        report = deliver(_files(folder), folder)
        print(f"The course is in {folder}\n{report}", flush=True)
    # Version 7 is allowed for Colab's sake, so pip leaves it in an environment that has it.
    if metadata.version("ipywidgets").startswith("7."):
        print(OLD_WIDGETS, file=sys.stderr)
    if not args.no_open:
        _open(folder, args.passed_on)


def _default_folder() -> Path:
    here = Path.cwd()
    for folder in (here, *here.parents):
        if material.is_copy(folder) or kind_of(folder) in (Kind.COURSE, Kind.RELEASE):
            return folder
    return here / DEFAULT_FOLDER


def _files(folder: Path) -> dict[str, bytes]:
    course = material.installed()
    material.refuse_inside(folder, course)
    refuse_other(folder, Kind.COURSE)
    # An instructor's copy may hold assignments that are not released yet.
    sheets = layout.NOTEBOOKS if (course / "solutions").is_dir() else "*.ipynb"
    notebooks = {
        f"{kind}/{path.name}": path.read_bytes()
        for kind, pattern in {"notebooks": layout.NOTEBOOKS, "exercises": sheets}.items()
        for path in (course / kind).glob(pattern)
    }
    if not notebooks:
        raise CourseError(f"{course} holds no chapters. Install lecturelib again.")
    return layout.student_files(course, notebooks, OPENING)


def _open(folder: Path, options: list[str]) -> None:
    from ipykernel.kernelspec import write_kernel_spec
    from jupyterlab.labapp import LabApp

    first = min((folder / "notebooks").glob(layout.NOTEBOOKS), default=None)
    url = f"/lab/tree/notebooks/{quote(first.name)}" if first else "/lab"
    with tempfile.TemporaryDirectory(prefix="lecturelib-") as data:
        # The notebooks ask for the kernel "python3", which may be registered to any Python.
        # Jupyter looks in JUPYTER_PATH first, so there the name is made to mean this one.
        write_kernel_spec(Path(data, "kernels", "python3"))
        paths = [data, os.environ.get("JUPYTER_PATH")]
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, paths))
        LabApp.launch_instance(
            [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url={url}", *options]
        )
