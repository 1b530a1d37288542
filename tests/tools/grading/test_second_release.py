"""A grade folder that the code of commit 1b11c9d wrote, against today's code and solutions.

second-release.tar.xz holds the recipe of `lecturelib assign hw1 2.1 2.3=6 1.6 2.6`, a Canvas zip
and gradebook of made-up students, and their grade folder. That was graded with `--markers A,B
--late-penalty 1`, and has marks in all three sheets and four overrides.
"""

import csv
import shutil
import tarfile
from pathlib import Path

from lecturetools import cli
from tests.course.sheets import ROOT

TOTALS = {
    "ana (11)": 2 + 6 + 5 + 4.5,
    "bo (12)": 1.5 + 4 + 2 + 0 - 1,  # exercise 2 is overridden by its number, and the work is late
    "cy (13)": 2 + 0 + 1 + 3,  # exercise 1 is overridden by its title, and the lateness is excused
    "ed (15)": 9,  # the total is overridden
    "fa (16)": 0,
    "zoë (14)": 2 + 6 + 0 + 2.5,
}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_mark_override_and_setting_is_kept(tmp_path, monkeypatch, capsys):
    with tarfile.open(Path(__file__).with_name("second-release.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    for folder in ("notebooks", "solutions"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "hw1.recipe").rename(tmp_path / "solutions/hw1.recipe")
    (tmp_path / "lecturelib/course").mkdir(parents=True)
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.chdir(tmp_path)
    out = tmp_path / "grades"
    kept = ["marks.csv", "markers/A.csv", "markers/B.csv", "overrides.csv", "changes.csv"]
    before = [(out / name).read_bytes() for name in kept], rows(out / "exercises.csv")

    command = ["grade", "submissions.zip", "--out", "grades", "--gradebook", "gradebook.csv"]
    assert cli.main(command) == 0
    printed = capsys.readouterr().out
    assert "Needs a look: 0." in printed
    assert printed.endswith("Scores changed since the last run: none.\n")
    assert {row["student"]: float(row["score"]) for row in rows(out / "grades.csv")} == TOTALS
    assert ([(out / name).read_bytes() for name in kept], rows(out / "exercises.csv")) == before
    uploaded = rows(out / "upload/gradebook.csv")
    assert {row["ID"]: float(row["Homework 1 (71)"]) for row in uploaded if row["ID"]} == {
        student[-3:-1]: 2 * total for student, total in TOTALS.items()
    }
    assert "Très bien." in (out / "feedback/ana (11).html").read_text(encoding="utf-8")
    assert "Medical note." in (out / "feedback/cy (13).html").read_text(encoding="utf-8")
