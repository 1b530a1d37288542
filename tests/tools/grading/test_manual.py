"""The examples in docs/instructors.md fit each other and today's exercises."""

import re
import shutil

from lecturetools import cli
from lecturetools.grading.intake.submissions import Entry
from lecturetools.grading.marks.history import History
from lecturetools.grading.marks.overrides import COLUMNS, read_overrides
from lecturetools.sheets import read_assignment
from tests.course.sheets import ROOT


def test_the_homework_has_an_answer_to_mark_and_takes_the_overrides(tmp_path, monkeypatch):
    manual = (ROOT / "docs/instructors.md").read_text(encoding="utf-8")
    for folder in ("notebooks", "solutions"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "lecturelib/course").mkdir(parents=True)
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.chdir(tmp_path)
    assert cli.main(re.search(r"^lecturelib (assign hw1 .*)", manual, re.MULTILINE)[1].split()) == 0
    exercises = read_assignment(tmp_path / "solutions/hw1.recipe").exercises
    assert any(exercise.written for exercise in exercises)

    rows = re.findall(r"`([^`\n]+,hw1,[^`\n]+)`", manual)
    path, student = tmp_path / "overrides.csv", rows[0].partition(",")[0]
    path.write_text("\n".join([",".join(COLUMNS), *rows]), encoding="utf-8")
    entries = [Entry(student, "hw1", "")]
    found, problems = read_overrides(path, entries, {"hw1": exercises}, History(), print)
    assert problems == []
    assert len(found[student, "hw1"].scores) == len(rows)
