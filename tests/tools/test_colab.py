"""Installing beside Colab's packages, and the cell that does it."""

import json
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lecturetools import CourseError
from lecturetools.colab import Repository, prepare
from lecturetools.ipynb import notebook_bytes

HERE = Path(__file__).parent
# Runs a cell as it is, and then as on Colab. %pip only notes its arguments.
RUN_TWICE = """
import json, sys
from IPython import InteractiveShell
shell, cell, calls = InteractiveShell.instance(), sys.stdin.read(), []
shell.register_magic_function(calls.append, magic_name="pip")
shell.run_cell(cell).raise_error()
elsewhere = list(calls)
sys.modules["google.colab"] = sys
shell.run_cell(cell).raise_error()
print(json.dumps([elsewhere, calls]))
"""


def test_our_bounds_accept_each_version_that_colab_has():
    lines = (HERE.parent / "course/colab-versions.txt").read_text(encoding="utf-8").splitlines()
    pins = (line.split("==") for line in lines if not line.startswith("#"))
    colab = {canonicalize_name(name): version for name, version in pins}
    project = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    needs = map(Requirement, project["project"]["dependencies"])
    ours = {canonicalize_name(need.name): need.specifier for need in needs}
    assert [name for name in ours.keys() & colab.keys() if colab[name] not in ours[name]] == []
    assert {"ipykernel", "ipywidgets", "psutil"} <= ours.keys() & colab.keys()


def test_the_set_up_cell_installs_on_colab_and_nowhere_else(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    empty = notebook_bytes(nbformat.v4.new_notebook())
    content = prepare("notebooks/a.ipynb", empty, Repository.at("github.com/uni/svm"))
    cell = nbformat.reads(content.decode(), 4).cells[1].source
    printed = subprocess.check_output([sys.executable, "-c", RUN_TWICE], input=cell.encode())
    elsewhere, on_colab = json.loads(printed)
    assert elsewhere == []
    library, listing, others = map(shlex.split, on_colab)
    assert library[-2:] == ["--no-deps", "git+https://github.com/uni/svm.git@main"]
    held = others.index("--constraint") + 1
    assert others[held] == listing[-1]
    names = {Requirement(need).name for need in others[held + 1 :]}
    assert {"skops", "cvxopt"} <= names and not {"jupyterlab", "nbgrader"} & names


@pytest.mark.parametrize(
    ("address", "place", "source"),
    [
        ("https://github.com/uni/svm/", "uni/svm/blob/main", "uni/svm.git@main"),
        ("git@github.com:uni/svm.v2.git", "uni/svm.v2/blob/main", "uni/svm.v2.git@main"),
        ("github.com/uni/svm/tree/master", "uni/svm/blob/master", "uni/svm.git@master"),
        ("https://github.com/u/s/tree/v1/a/b", "u/s/blob/v1/a/b", "u/s.git@v1#subdirectory=a/b"),
    ],
)
def test_the_forms_of_an_address(address, place, source):
    repository = Repository.at(address)
    link = f"https://colab.research.google.com/github/{place}/a%20b.ipynb"
    assert repository.link("a b.ipynb") == link
    assert repository.requirement() == f"git+https://github.com/{source}"
    assert Repository.at(str(repository)) == repository


@pytest.mark.parametrize(
    "address", ["", "https://gitlab.com/uni/svm", "github.com/uni", 'github.com/uni/a"; ls "']
)
def test_another_address_is_refused(address):
    with pytest.raises(CourseError, match="OWNER/NAME"):
        Repository.at(address)
