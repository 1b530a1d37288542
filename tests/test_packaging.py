"""What students install holds the whole course and none of its answers."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest
from nbformat.v4 import new_output

from lecturetools import cli
from lecturetools.ipynb import notebook_bytes, read_notebook
from tests.tools.leaks import leaks

ROOT = Path(__file__).parents[1]
STRAYS = (
    "notebooks/exam.ipynb",
    "notebooks/.ipynb_checkpoints/01_a-checkpoint.ipynb",
    "exercises/01_a.1.bak",
    "lecturelib/trial.ipynb",
    "grades/grades.csv",
)


def build(source, target):
    command = [sys.executable, "-m", "hatchling", "build", "--target", target]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    return next((source / "dist").glob("*.whl" if target == "wheel" else "*.tar.gz"))


def unzip(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The repository as an instructor might have it, with files of their own lying about."""
    folder = tmp_path_factory.mktemp("packaging") / "course"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "dist", "build", "venv"))
    for name in STRAYS:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("{}", encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def wheel(source):
    return build(source, "wheel")


@pytest.fixture(scope="module")
def sdist(source):
    with tarfile.open(build(source, "sdist")) as archive:
        return {m.name.partition("/")[2]: archive.extractfile(m).read() for m in archive}


def test_the_wheel_holds_the_course_and_no_answer(wheel):
    files = unzip(wheel)
    notebooks = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("exercises/*.ipynb")]
    assert {name for name in files if name.endswith((".ipynb", ".bak", "grades.csv"))} == {
        f"lecturelib/_course/{path.relative_to(ROOT).as_posix()}" for path in notebooks
    }
    for path in (ROOT / "lecturelib/datasets/data").iterdir():
        assert path.relative_to(ROOT).as_posix() in files
    assert leaks(files) == {}


@pytest.mark.parametrize("how", ["typed", "run", "solutions"])
@pytest.mark.parametrize("target", ["wheel", "sdist"])
def test_answers_tried_in_the_instructors_copy_are_never_packed(source, target, how, request):
    sheet = source / "exercises/02_slack.ipynb"
    blank, notebook = sheet.read_bytes(), read_notebook(sheet)
    request.addfinalizer(lambda: sheet.write_bytes(blank))
    answer = next(c for c in notebook.cells if c.metadata.nbgrader.solution)
    if how == "typed":
        answer.source = "w = 1"
    elif how == "run":
        answer.outputs = [new_output("stream", text="1")]
    else:
        notebook = read_notebook(source / "solutions" / sheet.name)
    sheet.write_bytes(notebook_bytes(notebook))
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        build(source, target)
    assert (
        b"any answers in exercises/02_slack.ipynb. Run `lecturelib build`" in refusal.value.stderr
    )


def test_the_sdist_holds_little_more_than_the_wheel_and_builds_it(sdist, wheel, tmp_path):
    files = unzip(wheel)
    extra = sdist.keys() - {name.removeprefix("lecturelib/_course/") for name in files}
    expected = {"PKG-INFO", "README.md", "environment.yml", "pyproject.toml"}
    assert {name for name in extra if not name.startswith(("LICENSE", "NOTICE"))} == expected
    for name, content in sdist.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert unzip(build(tmp_path, "wheel")) == files


def test_a_release_builds_a_wheel_that_lays_out_its_chapters(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert cli.main(["release", str(tmp_path / "release"), "--chapters", "1"]) == 0
    shutil.unpack_archive(build(tmp_path / "release", "wheel"), tmp_path / "site", "zip")
    subprocess.run(
        [sys.executable, "-m", "lecturelib", "start", "--no-open"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        check=True,
    )
    folder = tmp_path / "svm-course"
    assert sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.ipynb")) == [
        "exercises/01_maximum_margin.ipynb",
        "notebooks/00_start_here.ipynb",
        "notebooks/01_maximum_margin.ipynb",
    ]


def test_conda_asks_for_what_pip_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda = re.findall(r"- (\S+>=\S+)", (ROOT / "environment.yml").read_text(encoding="utf-8"))
    # conda's matplotlib-base is pip's matplotlib; conda's matplotlib adds Qt.
    assert [name.replace("-base", "") for name in conda] == project["dependencies"]
