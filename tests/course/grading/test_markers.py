import pytest

from lecturelib.course.grading import markers
from lecturelib.course.grading.marks import Question

STUDENTS = ["Alberta", "Boris", "Cyril", "Dimitra"]


@pytest.mark.parametrize(
    ("exercises", "names", "shares"),
    [
        ("xy", "AB", ["xxxx", "yyyy"]),
        ("x", "AB", ["xx", "xx"]),
        ("xyz", "AB", ["xxxxzzzz", "yyyy"]),
    ],
)
def test_an_exercise_is_split_only_if_a_marker_would_have_none(tmp_path, exercises, names, shares):
    questions = [Question(s, "hw", e, 4, "Because.") for e in exercises for s in STUDENTS]
    for _ in range(2):
        sheet = markers.read_sheets(tmp_path, names, pytest.fail)
        found = markers.hand_out(questions, sheet, names, hide_names=False)
        assert ["".join(q.exercise for q in share) for share in found.values()] == shares
        questions.reverse()


def test_sheets_merge_and_names_stay_hidden(term, paper):
    files = {f"{name}/a.ipynb": paper(why=f"It is {i}.") for i, name in enumerate(STUDENTS)}
    assert "A has 2, B has 2" in term.grade(files, "--markers", "A,B", "--hide-names")
    for name, mark in [("A", "1"), ("B", "2")]:
        rows, page = term.rows(f"markers/{name}.csv"), term.read(f"markers/{name}.html")
        assert not any(student in page + str(rows) for student in STUDENTS)
        assert page.count("<p>It is ") == 2 and all(row["key"] in page for row in rows)
        term.mark({row["student"]: mark for row in rows}, f"markers/{name}.csv", comment=name * 9)
    owner = {row["key"]: row["mark"] for name in "AB" for row in term.rows(f"markers/{name}.csv")}
    expected = {row["student"]: str(3 + int(owner[row["key"]])) for row in term.rows("marks.csv")}

    printed = term.grade({"Edda/a.ipynb": paper()}, name="late.zip")
    assert term.column() == expected | {"Edda": "3"}
    assert "A has 1, B has 0" in printed and "Edda" not in term.read("markers/A.csv")
    assert "B has 1" in term.grade(None, "--markers", "B")
    assert term.column() == expected | {"Edda": "3"}

    term.mark({"Boris": "4"})
    assert "marks.csv, row 3 gives the same answer another mark" in term.grade(status=1)
    (term.out / "markers/A.csv").unlink()
    term.mark({"Boris": ""})
    assert "2 marked row(s) have gone from A.csv" in term.grade()


@pytest.mark.parametrize("names", ["a/b", "Ann,ann"])
def test_names_that_cannot_be_files(term, paper, names):
    assert "marker" in term.grade({"al/a.ipynb": paper()}, "--markers", names, status=1)
