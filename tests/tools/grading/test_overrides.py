import pytest

from lecturetools import CourseError
from lecturetools.grading.intake.submissions import Entry
from lecturetools.grading.marks.history import History
from lecturetools.grading.marks.overrides import Override, read_overrides

HEADER = "student,assignment,exercise,score,reason\n"
STUDENTS = ["Zoë Ng (12)", "liwei (1)", "liwei (2)", "007", "李伟 (9)"]


@pytest.fixture
def read(tmp_path, assignments):
    def run(text, encoding="utf-8"):
        (tmp_path / "overrides.csv").write_bytes(text.encode(encoding, "replace"))
        entries = [Entry(student, "01_sums", "") for student in STUDENTS]
        exercises = {"01_sums": assignments[0].exercises}
        path = tmp_path / "overrides.csv"
        found, problems = read_overrides(path, entries, exercises, History(), print)
        return {row: own.scores for row, own in found.items() if own.scores}, problems

    return run


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("separator", [";", "\t"])
def test_it_is_read_as_spreadsheets_save_it(read, encoding, separator):
    text = (
        "Appeals\n\nReason;Student;Assignment;Exercise;Score\n"
        "Très bien, oui;zoë ng;01_sums;triple;1,5\n;;;;\n;7;1;2;2\n;李伟 (9);01_sums;Why;0\n"
    )
    assert read(text.replace(";", separator), encoding) == (
        {
            ("Zoë Ng (12)", "01_sums"): {"triple": Override(1.5, "Très bien, oui")},
            ("007", "01_sums"): {"triple": Override(2)},
            ("李伟 (9)", "01_sums"): {"why": Override(0)},
        },
        [],
    )


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("al,1,1,1,x", "row 2 is not used: there is no student 'al'"),
        ("liwei,1,1,1,x", "could be any of liwei (1), liwei (2)"),
        ("12,02_more,1,1,x", "has no assignment '02_more'"),
        ("12,1,4,1,x", "has no exercise '4'"),
        ("12,1,,1,x", "has no exercise ''"),
        ("12,1,2,25,x", "'25' is not a number from 0 to 2"),
        ("12,1,2,3 of 2,x", "'3 of 2' is not a number"),
        ("12,1,2,1 of 3,x", "was given out of 3, and exercise 2 (triple) is now out of 2"),
        ("12,1,2,,x", "'' is not a number"),
        ("12,1,2,1,5,x", "shifted"),
        ("12,1,2,1,x\n12,1,triple,2,y", "rows 2, 3 are not used"),
    ],
)
def test_a_row_that_cannot_be_used_is_named(read, rows, problem):
    overrides, (found,) = read(HEADER + rows)
    assert not overrides and problem in found


def test_an_unclosed_quotation_mark(read):
    with pytest.raises(CourseError, match="row 2: an unclosed"):
        read(HEADER + '12,1,2,1,"Fine\n007,1,2,1,Fine')


def test_an_appeal_survives_regrading_and_the_student_sees_why(term, paper):
    term.grade({"al/a.ipynb": paper(triple="triple = 0"), "bo/a.pdf": b""})
    term.override("al,1,2,1.5,Right, if $x = 0$. <b>", "al,1,why,4,", "bo,1,total,6,On paper.")
    assert "Exercise 2, 0/2 -> 1.5/2: set in overrides.csv." in term.grade()
    term.edit("424242", "7")
    assert "since the last run: none" in term.grade()
    assert (term.column(), term.column("status")["al"]) == ({"al": "6.5", "bo": "6"}, "ok")
    page = term.read("feedback/al.html")
    assert all(part in page for part in ("Right, if", 'aria-label="x = 0"', "&lt;b&gt;", "<defs>"))
    assert "On paper." in term.read("feedback/bo.html")
    term.override("cy,1,2,1,")
    printed = term.grade(status=1)
    assert "no student 'cy'" in printed and "no longer set in overrides.csv" in printed


def test_a_row_that_cannot_be_used_leaves_no_score(term, paper):
    term.grade({f"{name}/a.ipynb": paper(why=None) for name in ("al", "bo", "cy", "di")})
    term.override("al,1,2,one,", "bo,1,9,1,", "cy,1,why,1,", "cy,1,3,2,")
    assert term.grade(status=1).count("Until that is settled") == 3
    assert term.column() == {"al": "", "bo": "", "cy": "", "di": "3"}


def test_a_row_in_another_encoding_is_reported_with_a_sample(term, paper):
    term.grade({"al/a.ipynb": paper()})
    (term.out / "overrides.csv").write_bytes(f"{HEADER}al,1,2,2,Верно".encode("cp1251"))
    assert (
        "overrides.csv is not Unicode, and was read as cp1252, which gives 'Âåðíî'" in term.grade()
    )


def test_an_override_below_what_the_work_earns_needs_a_look(term, paper):
    wrong = paper(why=None, triple="triple = 0")
    term.grade({"al/a.ipynb": wrong, "bo/a.ipynb": wrong, "cy/a.ipynb": wrong})
    term.override("al,1,2,1.5,", "bo,1,total,2.5,", "cy,1,2,2,")
    assert "Needs a look: 0." in term.grade()
    term.grade({f"{name}/a.ipynb": paper(why=None) for name in ("al", "bo", "cy")})
    assert term.column() == {"al": "2.5", "bo": "2.5", "cy": "3"}
    assert term.column("needs_a_look") == {"al": "low override", "bo": "low override", "cy": ""}
    assert "sets exercise 2 to 1.5, but it earns 2." in term.read("summary.html")
    assert "sets the total to 2.5, but it earns 3." in term.read("summary.html")


def test_lateness(term, paper):
    files = {f"{name}_{i}_{i}_a.ipynb": paper() for i, name in enumerate(["al", "bo_LATE"], 1)}
    term.grade(files | {"cy_LATE_3_3_a.ipynb": paper(triple=None)})
    assert list(term.column("late").values()) == ["", "yes", "yes"]
    assert list(term.column().values()) == ["3", "3", "1"]
    assert "3 -> 1.6. Late penalty, 0 -> 1.4." in term.grade(None, "--late-penalty", "20%")
    term.grade()
    assert list(term.column().values()) == ["3", "1.6", "0"]
    term.override("2,1,late,0,Ill.", "al,1,late,0.5,Sent by mail a day late.")
    term.grade()
    assert list(term.column("late").values()) == ["yes", "excused", "yes"]
    assert list(term.column().values()) == ["2.5", "3", "0"]
    assert "Cannot read --late-penalty" in term.grade(None, "--late-penalty", "a lot", status=1)
