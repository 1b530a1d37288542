"""What students install holds the whole course and none of its answers."""

import json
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

from lecturelib.course import cli
from lecturelib.course.sheets import read_assignment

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


def leaks(files):
    """The files that hold a passage from an answer, a hidden check or a rubric."""
    passages = set()
    for path in (ROOT / "solutions").glob("*.ipynb"):
        for exercise in read_assignment(path).exercises:
            regions = r"### BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)### END"
            passages.update(re.findall(regions, exercise.answer + exercise.check, re.DOTALL))
            if exercise.written:
                passages.update(exercise.answer.split("\n\n"), exercise.rubric.splitlines())
    # A shorter passage, such as `return w @ x`, may turn up anywhere by chance.
    telling = [squeezed for p in passages if len(squeezed := "".join(p.split())) >= 40]
    for name, content in files.items():
        text = content.decode("utf-8", errors="replace")
        if name.endswith(".ipynb"):
            text = "".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
        text = "".join(text.split())
        marked = name.endswith(".ipynb") and re.search("BEGIN(SOLUTION|HIDDEN)|#slip:", text)
        if marked or any(passage in text for passage in telling):
            yield name


def test_the_wheel_holds_the_course_and_no_answer(wheel):
    files = unzip(wheel)
    notebooks = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("exercises/*.ipynb")]
    assert {name for name in files if name.endswith((".ipynb", ".bak", "grades.csv"))} == {
        f"lecturelib/_course/{path.relative_to(ROOT).as_posix()}" for path in notebooks
    }
    for path in (ROOT / "lecturelib/datasets/data").iterdir():
        assert path.relative_to(ROOT).as_posix() in files
    assert list(leaks(files)) == []


def test_the_search_finds_an_answer_that_has_lost_its_markers():
    exercises = read_assignment(ROOT / "solutions/01_maximum_margin.ipynb").exercises
    checks = re.sub("### .*", "", "\n".join(exercise.check for exercise in exercises))
    assert list(leaks({"checks.py": checks.encode(), "other.py": b"pass"})) == ["checks.py"]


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
