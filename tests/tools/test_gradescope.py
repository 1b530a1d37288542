"""The autograder's own scripts, run in a temporary root, against ``lecturelib grade``."""

import asyncio
import csv
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from lecturetools import cli
from lecturetools.files import deliver
from lecturetools.grading.gradescope import autograder, plan
from lecturetools.sheets import read_assignment
from tests.course.sheets import ROOT, assignment, each_notebook
from tests.tools.grading.conftest import RIGHT, Paper, write_course

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Gradescope runs Linux")

COPIED = "def double(x):\n    return 10"


@pytest.fixture
def course(tmp_path, monkeypatch):
    folder = tmp_path / "course"
    folder.mkdir()
    write_course(folder)
    for name in ("pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, folder)
    monkeypatch.chdir(folder)
    assert cli.main(["assign", "hw", "01_sums.1=1.5", "01_sums.2", "01_sums.3"]) == 0
    return folder


def unpack(course, *options):
    """Lay the zip out as Gradescope does, with the permissions that it holds."""
    root = course.parent / "auto grader"
    assert cli.main(["gradescope", "hw", "--out", "hw.zip", *options]) == 0
    with zipfile.ZipFile(course / "hw.zip") as archive:
        for entry in archive.infolist():
            Path(archive.extract(entry, root / "source")).chmod(entry.external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)
    return root


def paper(course, sheet="hw.recipe", **answers):
    return Paper(read_assignment(course / "solutions" / sheet), RIGHT | answers)


def submit(root, files, script=False):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name, content in files.items():
        (root / "submission" / name).parent.mkdir(exist_ok=True)
        (root / "submission" / name).write_bytes(bytes(content))
    if script:  # this environment stands in for the one that setup.sh makes
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        subprocess.run(["./run_autograder"], cwd=root, env=os.environ | {"PATH": path}, check=True)
    else:
        autograder.main(root)
    return json.loads((root / "results/results.json").read_bytes())


def shown_at_once(results):
    assert (results["visibility"], results["stdout_visibility"]) == ("after_due_date", "hidden")
    assert "output" not in results
    return [test for test in results["tests"] if test["visibility"] == "visible"]


def test_the_scores_are_those_of_grade_and_the_hidden_checks_do_not_show_early(course):
    root = unpack(course)
    papers = {
        "right": paper(course),
        "copied": paper(course, double=COPIED),
        "faulty": paper(course, triple="import absent\n" + RIGHT["triple"]).add("double", "exit()"),
    }
    results = {}
    for name, own in papers.items():
        # The chapter's sheet has the same exercises, and comes along with the folder.
        files = {"exercises/work.ipynb": own, "exercises/z.ipynb": paper(course, "01_sums.ipynb")}
        results[name] = submit(root, files, script=name == "right")
        shutil.copytree(root / "submission", course / "in" / name)
        (course / "in" / name / "exercises/z.ipynb").unlink()
    assert cli.main(["grade", "in", "--out", "grades"]) == 0
    with (course / "grades/exercises.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["exercise"] != "why"]
    for name, own in results.items():
        graded = [(float(r["score"]), float(r["max_score"])) for r in rows if r["student"] == name]
        assert [(test["score"], test["max_score"]) for test in own["tests"][1:]] == graded
    assert [own["score"] for own in results.values()] == [3.5, 2, 1.5]

    assert shown_at_once(results["copied"]) == shown_at_once(results["right"])
    assert "not the hidden ones" in results["copied"]["tests"][1]["output"]
    assert [shown_at_once(own)[0]["status"] for own in results.values()] == [
        *("passed", "passed", "failed")
    ]
    [report] = shown_at_once(results["faulty"])
    for words in ("crashed Python", "exercise 2 raised ModuleNotFoundError", "Why: Answered"):
        assert words in report["output"]
    assert "424242" not in json.dumps(results)


def test_a_submission_with_nothing_to_grade_is_told_why_at_once(course):
    root, other = unpack(course), read_assignment(course / "solutions/02_more.ipynb")
    for files, reason in [
        ({}, "holds no .ipynb"),
        ({"hw.pdf": b"%PDF"}, "holds no .ipynb"),
        ({"hw.ipynb": b""}, "is empty"),
        ({"work.ipynb": bytes(paper(course))[:99]}, "cut short"),
        ({"hw.ipynb": paper(course, "01_sums.ipynb")}, "not this assignment"),
        ({"hw.ipynb": Paper(other, {})}, "not this assignment"),
    ]:
        results = submit(root, files)
        assert results["score"] == 0
        [report] = shown_at_once(results)
        assert reason in report["output"]
        assert report["status"] == "failed"


def test_at_the_overall_limit_the_points_earned_so_far_are_kept(course, monkeypatch):
    """The time runs out when the notebook reaches its endless loop, however slow the machine."""
    root, sign = unpack(course, "--timeout", "300"), course / "reached"
    loop = f"open({str(sign)!r}, 'w').close()\nwhile True: pass"

    async def until_the_loop(run, seconds):
        task = asyncio.ensure_future(run)
        while not (sign.exists() or task.done()):
            await asyncio.sleep(0.05)
        return await asyncio.wait_for(task, 0)

    monkeypatch.setattr(autograder, "wait_for", until_the_loop)
    monkeypatch.setattr(autograder.confinement, "holds", lambda: False)  # or it could leave no sign
    results = submit(root, {"hw.ipynb": paper(course, triple=loop)})
    assert [test["score"] for test in results["tests"][1:]] == [1.5, 0]
    assert "took too long" in shown_at_once(results)[0]["output"]


def test_the_zip_has_the_hidden_checks_and_no_answer_and_is_the_same_twice(course, capsys):
    source = unpack(course) / "source"
    printed, first = capsys.readouterr().out, (course / "hw.zip").read_bytes()
    assert "3.5 autograder points" in printed
    assert "Exercise 3: Why (points: 4)" in printed
    text = (source / plan.FILE).read_text(encoding="utf-8")
    assert "SECRET" not in text
    assert "424242" in text
    assert not list(source.rglob("*.ipynb"))
    unpack(course)
    assert (course / "hw.zip").read_bytes() == first


def test_set_up_installs_the_zips_library_with_its_python(course, tmp_path):
    """With stand-ins that log their arguments, since the real programs download."""
    root, log = unpack(course), tmp_path / "log"
    for program in (tmp_path / "bin/python3", root / "uv/bin/uv", root / "venv/bin/python"):
        program.parent.mkdir(parents=True)
        program.write_text(f'#!/bin/sh\necho "$PWD: $*" >> "{log}"\n', encoding="utf-8")
        program.chmod(0o755)
    path = os.pathsep.join([str(tmp_path / "bin"), os.environ["PATH"]])
    subprocess.run([root / "source/setup.sh"], cwd="/", env=os.environ | {"PATH": path}, check=True)
    *_, venv, install, trial = log.read_text(encoding="utf-8").splitlines()
    assert venv.endswith(f"--python 3.{sys.version_info.minor} {root}/venv")
    assert install.startswith(f"{root}/source: pip install --python {root}/venv")
    exec(trial.partition(": -c ")[2])


@each_notebook
def test_without_its_answers_a_sheet_is_restored_as_before(name):
    sheet = assignment(name)
    bare = sheet.for_students(hidden=True)
    assert bare.student_copy().cells == sheet.student_copy().cells
    assert [e.check.count("HIDDEN") for e in bare.exercises] == [
        e.check.count("HIDDEN") for e in sheet.exercises
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("hw2 --out a.zip", "solutions/ has no hw2"),
        ("hw --out a.tar", "--out a.zip"),
        ("hw --out mine.zip", "is not an autograder"),
        ("hw --out exercises/a.zip", "part of the course"),
        ("hw --out ../released/a.zip", "is for students"),
        ("hw --out a.zip --memory 100", "--memory 512"),
        ("hw --out a.zip --minutes 90", "at most 40 minutes"),
        ("essay --out a.zip", "only written"),
    ],
)
def test_a_bad_command_is_explained_and_writes_nothing(course, capsys, line, message):
    (course / "mine.zip").write_bytes(b"mine")
    deliver({"lecturelib/a.py": b""}, course.parent / "released")
    assert cli.main(["assign", "essay", "01_sums.3"]) == 0
    assert cli.main(["gradescope", *line.split()]) == 1
    assert message in capsys.readouterr().err
    assert [path.read_bytes() for path in course.parent.rglob("*.zip")] == [b"mine"]
