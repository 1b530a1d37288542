"""What lecturelib 0.1 handed out and graded, against today's solutions.

version-0.1.tar.xz holds that version's exercise sheets, a Canvas zip of four made-up students, and
the grade folder that it wrote from the zip, with the written answers marked.
"""

import csv
import json
import shutil
import tarfile
from pathlib import Path

import pytest

from lecturetools import material
from lecturetools.grading.command import grade
from lecturetools.grading.intake.saved_notebook import read_submission
from lecturetools.grading.run.kernel import Limits
from lecturetools.grading.run.restore import Master
from lecturetools.sheets import read_assignment


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    with tarfile.open(Path(__file__).with_name("version-0.1.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.mark.parametrize("stripped", [False, True])
def test_nothing_in_an_old_sheet_is_taken_for_the_students(old, stripped):
    sheets = sorted((old / "exercises").glob("*.ipynb"))
    assert len(sheets) == 13
    for path, solution in zip(sheets, material.solutions(p.stem for p in sheets), strict=True):
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"] if stripped else ():
            cell.update(id="x", metadata={})
        work = Master(read_assignment(solution)).restore(
            read_submission(json.dumps(notebook).encode())
        )
        typed = [s.cell.source for s in work.steps if s.role in {"answer", "added", "edited text"}]
        assert (typed, work.checks_restored, work.unknown) == ([], False, ()), path.name


def test_an_old_grade_folder_keeps_every_mark(old, tmp_path):
    out = shutil.copytree(old / "grades", tmp_path / "grades")
    sheet = (out / "marks.csv").read_bytes()
    assignments = [read_assignment(path) for path in material.solutions(["01_maximum_margin"])]
    done = grade(old / "submissions.zip", out, assignments, Limits(seconds=120), jobs=2)
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        found = {row["student"]: (row["score"], row["status"]) for row in csv.DictReader(file)}
    assert found == {
        "ana (11)": ("7", "ok"),
        "bo (12)": ("3", "ok"),
        "cy (13)": ("4.5", "ok"),
        "ศรีสุข (14)": ("6", "ok"),
    }
    assert (done.changes, done.new, done.problems, done.flags) == ([], 0, [], [])
    assert (out / "marks.csv").read_bytes() == sheet
    assert "Good start." in (out / "feedback/ana (11).html").read_text(encoding="utf-8")
