"""Make released notebooks open in Google Colab: a link, and a cell that installs the library."""

import json
import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import quote

import nbformat

from lecturetools import CourseError
from lecturetools.ipynb import notebook_bytes, parse_notebook
from lecturetools.sheets.render import stamp

LINK_ID, SET_UP_ID = "colab-link", "colab-set-up"

# These characters need no quoting in a link or in a shell command.
_ADDRESS = re.compile(
    r"(?:(?:https?://)?(?:www\.)?github\.com/|git@github\.com:)"
    r"(?P<owner>[\w-]+)/(?P<name>[\w.-]+?)(?:\.git)?"
    r"(?:/tree/(?P<branch>[\w.-]+)(?P<folder>(?:/[\w.-]+)*))?/?",
    re.ASCII,
)

_LINK = """\
[Open in Colab]({url}). There, run the cell below first. To keep your work, choose \
*File > Save a copy in Drive*."""
_HAND_IN = " To hand it in, choose *File > Download > Download .ipynb*."

# A plain install would add the newest JupyterLab, and upgrade Colab's own server to suit it. So the
# other dependencies are installed by name, with every package that Colab has held at its version.
_SET_UP = """\
# On Google Colab, this cell installs the course's library. Elsewhere it does nothing.
import sys

if "google.colab" in sys.modules:
    %pip install --quiet --no-deps "REQUIREMENT"
    %pip list --format=freeze > /tmp/colab-versions.txt
    import importlib.metadata

    needs = importlib.metadata.requires("lecturelib")
    needs = " ".join(f'"{n}"' for n in needs if "jupyterlab" not in n and "extra ==" not in n)
    %pip install --quiet --no-warn-conflicts --constraint /tmp/colab-versions.txt {needs}"""
# Colab opens a notebook without its folder. The current folder stays, as uploads go there.
_OWN_FILES = """

    # Put the course's data files where this notebook looks for them.
    import os
    import shutil

    course = importlib.metadata.distribution("lecturelib").locate_file("lecturelib/_course")
    for name in {names}:
        copy = os.path.abspath(os.path.relpath(f"/{{name}}", "/{folder}"))
        if not os.path.exists(copy):
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            shutil.copyfile(course / name, copy)"""


@dataclass(frozen=True)
class Repository:
    """Where on GitHub a release is published. ``folder`` is empty, or begins with a slash."""

    owner: str
    name: str
    branch: str
    folder: str

    @classmethod
    def at(cls, address: str) -> "Repository":
        """Read the address of a repository, or of a branch or folder in one.

        Examples
        --------
        >>> Repository.at("https://github.com/uni/svm.git")
        Repository(owner='uni', name='svm', branch='main', folder='')
        """
        parts = _ADDRESS.fullmatch(address.strip())
        if not parts:
            raise CourseError(
                f"Cannot read {address!r} as a repository on GitHub, which is where Colab opens "
                "notebooks from. Write --colab https://github.com/OWNER/NAME, and add /tree/BRANCH "
                "if the branch is not main."
            )
        return cls(parts["owner"], parts["name"], parts["branch"] or "main", parts["folder"] or "")

    def __str__(self) -> str:
        return f"https://github.com/{self.owner}/{self.name}/tree/{self.branch}{self.folder}"

    def link(self, path: str) -> str:
        """The address that opens a notebook of the release in Colab."""
        place = f"{self.owner}/{self.name}/blob/{self.branch}{self.folder}"
        return f"https://colab.research.google.com/github/{place}/{quote(path)}"

    def requirement(self) -> str:
        """What pip needs to install the release."""
        inside = f"#subdirectory={self.folder[1:]}" if self.folder else ""
        return f"git+https://github.com/{self.owner}/{self.name}.git@{self.branch}{inside}"


def prepare(path: str, content: bytes, repository: Repository, own: Collection[str] = ()) -> bytes:
    """Return the notebook at `path` in a release, with the link and the set-up cell on top.

    The cell also lays out the instructor's `own` files, which are installed with the library.
    """
    notebook = parse_notebook(content, path)
    is_sheet = "assignment" in notebook.metadata.get("lecturelib", {})
    link = _LINK.format(url=repository.link(path)) + (_HAND_IN if is_sheet else "")
    set_up = _SET_UP.replace("REQUIREMENT", repository.requirement())
    if own:
        names = json.dumps(sorted(own), ensure_ascii=False)
        set_up += _OWN_FILES.format(names=names, folder=posixpath.dirname(path))
    added = [
        nbformat.v4.new_markdown_cell(link, id=LINK_ID),
        nbformat.v4.new_code_cell(set_up, id=SET_UP_ID),
    ]
    for cell in added if is_sheet else []:
        stamp(cell, cell.id)  # Colab rewrites a cell's id, so the grader needs it in the metadata
    for cell in notebook.cells:
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata.cellView = "form"  # Colab's way to fold a cell
    notebook.cells[:0] = added
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)  # the first with cell ids
    return notebook_bytes(notebook)
