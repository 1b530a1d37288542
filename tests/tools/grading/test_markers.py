import re
from pathlib import Path

import pytest

from lecturetools.grading.marks import markers
from lecturetools.grading.marks.mark_sheets import WrittenAnswer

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
    questions = [WrittenAnswer(s, "hw", e, 4, "Because.") for e in exercises for s in STUDENTS]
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


@pytest.fixture
def shared(term, paper):
    """Four answers that marker A has, with names shown."""
    files = {f"{name}/a.ipynb": paper(why=f"It is {i}.") for i, name in enumerate(STUDENTS)}
    term.grade(files | {"Boris/Boris proof.pdf": b"%PDF"}, "--markers", "A")
    return term


@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8", ","), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_names_are_hidden_and_shown_again_in_a_marked_sheet(shared, encoding, separator):
    path = shared.out / "markers/A.csv"
    shared.mark({"Boris": "1", "Cyril": "2"}, "markers/A.csv", comment="Très bien")
    keys = [row["key"] for row in shared.rows("markers/A.csv")]
    typed = ("Week 1\n" + shared.read("markers/A.csv")).replace(",", separator)
    path.write_text(typed, encoding=encoding)
    shared.grade(None, "--hide-names")
    hidden = path.read_text(encoding=encoding)
    assert not any(name in hidden + shared.read("markers/A.html") for name in STUDENTS)
    assert sorted(keys, key=hidden.index) == sorted(keys) != keys
    assert "have gone" not in shared.grade(None, "--no-hide-names")
    assert path.read_text(encoding=encoding).lstrip("\ufeff") == typed
    assert shared.column() == {"Alberta": "3", "Boris": "4", "Cyril": "5", "Dimitra": "3"}


def test_names_stay_in_a_sheet_whose_keys_are_out_of_place(shared):
    swapped = shared.read("markers/A.csv").replace("Boris", "X").replace("Cyril", "Boris")
    (shared.out / "markers/A.csv").write_text(swapped.replace("X", "Cyril"), encoding="utf-8")
    for _ in range(2):
        printed = shared.grade(None, "--hide-names", status=1)
        assert "sorted without the key" in printed and "A.csv are still shown" in printed


def test_a_marker_is_told_of_other_files(shared):
    assert shared.read("markers/A.html").count("Boris proof.pdf") == 1
    assert shared.read("written.html").count("Boris proof.pdf") == 1
    shared.grade(None, "--hide-names")
    assert shared.read("markers/A.html").count("a .pdf file") == 1


def test_an_older_sheet_saved_over_a_marked_one(shared):
    path = shared.out / "markers/A.csv"
    shared.mark({"Boris": "1"}, "markers/A.csv")
    older = path.read_bytes()
    shared.grade()
    shared.mark({"Boris": "2", "Cyril": "3"}, "markers/A.csv")
    marked = path.read_bytes()
    shared.grade()
    path.write_bytes(older)
    for count in (2, 1, 1):  # the changed mark is named once, and the missing one until it is back
        found = re.search(rf"{count} marked row.* from A.csv.* still in (.*)\.\n", shared.grade())
        assert Path(found[1]).read_bytes() == marked
    shared.mark({"Cyril": "4"})
    assert "have gone" not in shared.grade()


def test_files_that_are_not_read_are_named(shared):
    strays = ["markers/A marked.xlsx", "markers/back/A.csv", "markers/B.csv.txt", "marks (1).csv"]
    (shared.out / "markers/back").mkdir()
    for name in [*strays, "markers/.DS_Store", "markers/~$A.xlsx"]:
        (shared.out / name).touch()
    assert sorted(re.findall("(.*) is not read", shared.grade())) == sorted(strays)


@pytest.mark.parametrize(("encoding", "comment"), [("mac-roman", "Très bien"), ("cp1251", "Верно")])
def test_a_sheet_that_is_not_unicode_is_reported_with_a_sample(shared, encoding, comment):
    shared.mark({"Boris": "1"}, "markers/A.csv", comment=comment)
    assert "Unicode" not in shared.grade()
    (shared.out / "markers/A.csv").write_text(shared.read("markers/A.csv"), encoding=encoding)
    found = re.search(
        r"A.csv is not Unicode, and was read as (.*), which gives (.*)\. If", shared.grade()
    )
    assert found[2] == repr(comment.encode(encoding).decode(found[1]))


@pytest.mark.parametrize("names", ["a/b", "Ann,ann"])
def test_names_that_cannot_be_files(term, paper, names):
    assert "marker" in term.grade({"al/a.ipynb": paper()}, "--markers", names, status=1)
