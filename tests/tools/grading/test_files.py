import re

import pytest

from lecturetools import CourseError
from lecturetools.grading import out_folder


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "a;=1", "a\t=1", '"=1'])
def test_no_separator_makes_a_formula_of_a_name(name):
    row = out_folder.table(["student", "score"], [[name, 1.5]]).decode().splitlines()[1]
    assert row.endswith(",1.5")
    assert not any(re.match(r'[\s"]*[-=+@]', cell) for cell in re.split("[,;\t]", row))


def test_page_names_are_portable_and_distinct():
    students = ["a:b", "a?b", "..", "CON", "<b>", "李" * 200, "李" * 201, "O'Neil, Zoe (3)"]
    names = [out_folder.page_name(student) for student in students]
    assert len(set(names)) == len(names)
    assert not any(re.search(r'[<>:"/\\|?*.]', n) or len(n.encode()) > 220 for n in names)
    assert "CON" not in names
    assert names[-1] == students[-1]


@pytest.mark.parametrize("student", ["ศรีสุข (3414)", "शर्माराम (3418)"])
def test_a_page_keeps_the_combining_marks_of_a_name(student):
    assert out_folder.page_name(student) == student


def test_a_locked_report_is_named(tmp_path, monkeypatch):
    def locked(draft, target):
        raise PermissionError(13, "Access is denied", str(draft), None, str(target))

    monkeypatch.setattr(type(tmp_path), "replace", locked)
    with pytest.raises(CourseError, match=r"grades\.csv\. If it is open"):
        out_folder.publish(tmp_path, {"grades.csv": b""}, pytest.fail)
