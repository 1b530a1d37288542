"""Marks and feedback for Canvas and Moodle. The checks give 3 points, and the essay 4."""

import csv
import io
import json
import random
import zipfile

import nbformat
import pytest

from lecturetools import CourseError
from lecturetools.grading.intake.gradebook import read_gradebook

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),01 Sums (71),Current Score (2025)
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,10.00,(read only)
"Ng, Al",1,0012,al,A,4.50,,90.00
"Ó Bó, Bo",2,0034,bo,A,,,
"Cy, Cy",3,0056,cy,A,,,
"Di, Di",4,0078,di,A,,,
"Ed, Ed",5,0090,ed,A,,EX,
"Fa, Fa",6,0091,fa,A,,8.00,
"Student, Test",9,,f3a,A,,,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 51,Al_Ng,al@example.org,Submitted for grading -  - ,,100.00,Yes,\
"Monday, 3 March 2025, 9:05 AM",-,Seen.
Participant 52,Bo,bo@example.org,Submitted for grading - 2 hours 5 mins late -  - ,,100.00,Yes,\
"Tuesday, 4 March 2025, 2:05 AM",-,
Participant 53,Cy,cy@example.org,No submission - Assignment is overdue by: 3 days,,100.00,Yes,-,-,
Participant 54,Di,di@example.org,Submitted for grading,,100.00,Yes,\
"Monday, 3 March 2025, 9:06 AM",-,
"""
GERMAN = """\
ID,Vollständiger Name,Stand,Gruppe,Bewertung,Bestwertung,Bewertung kann geändert werden,\
Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)
Teilnehmer/in51,Al Ng,"Abgegeben - Erweiterung bis: Montag, 10. März 2025, 12:00",A - Gruppe 1,\
"10,00","10,00",Ja,"Montag, 3. März 2025, 09:05",-
Teilnehmer/in52,Bo,Abgegeben - 2 Stunden zu spät,A - Gruppe 2,"10,00","10,00",Ja,\
"Dienstag, 4. März 2025, 02:05",-
"""


def cells(text):
    return list(csv.reader(io.StringIO(text)))


def grade(term, files, sheet, *options, **more):
    (term.folder / "book.csv").write_text(sheet, encoding="utf-8")
    return term.grade(files, "--gradebook", "book.csv", *options, **more)


def uploaded(term, column):
    return [row[column] for row in term.rows("upload/gradebook.csv")]


def feedback(term):
    with zipfile.ZipFile(term.out / "upload/feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def text_of(notebook):
    notebook = nbformat.reads(notebook.decode(), 4)
    nbformat.validate(notebook)
    return "\n".join(cell.source for cell in notebook.cells)


@pytest.fixture
def canvas(paper):
    return {
        "ngal_1_11_hw.ipynb": paper(),
        "ngal_1_12_notes.pdf": b"%PDF",
        "óbóbo_LATE_2_21_hw.ipynb": paper(why=None),
        "cycy_3_31_hw.ipynb": paper(why="Later."),
        "eded_5_51_hw.ipynb": paper(why=None),
        "gone_8_81_hw.ipynb": paper(why=None),
    }


@pytest.fixture
def moodle(paper):
    return {
        "Al Ng_51_assignsubmission_file/hw.ipynb": paper(why=None),
        "Bo_52_assignsubmission_file/hw.ipynb": paper(why=None),
    }


def test_canvas_gets_the_students_and_this_assignments_column(term, canvas):
    grade(term, canvas, CANVAS)
    term.mark({"ngal (1)": "3.5"}, comment="Why is $a<b$?\n<b>")
    printed = grade(term, None, CANVAS, "--late-penalty", "1")
    expected = cells(CANVAS)
    for row, mark in zip(expected[3:], ["9.29", "2.86", "", "0.00", "EX", "8.00", ""], strict=True):
        row[6] = mark
    assert cells(term.read("upload/gradebook.csv")) == [row[:5] + row[6:7] for row in expected]
    assert "maximum of 7 to 10. Marks: 3. Left as they are until marked: 1." in printed
    for line in ("not uploaded: gone (8).", "left so: eded (5).", "gradebook has: fafa (6)."):
        assert line in printed
    assert term.column("status")["didi (4)"] == "missing"

    files = feedback(term)
    assert set(files) == set(canvas) - {"ngal_1_12_notes.pdf", "gone_8_81_hw.ipynb"}
    text = text_of(files["ngal_1_11_hw.ipynb"])
    for part in ("6.5 of 7", "9.29 of 10.00", "Why is $a<b$?  \n&lt;b>", "Because $2x = x + x$."):
        assert part in text
    assert not any(b"SECRET" in file or b"424242" in file for file in files.values())


def test_the_class_is_remembered_and_a_stale_upload_is_not(term, canvas, paper):
    grade(term, canvas, CANVAS)
    term.override('"Di, Di",1,total,7,On paper.')
    assert "upload/ is emptied" in term.grade()
    assert term.column()["didi (4)"] == "7" and not any((term.out / "upload").iterdir())
    printed = grade(term, {"fafa_LATE_6_61_hw.ipynb": paper(why=None)}, CANVAS)
    assert "replaces: fafa (6), 8.00 -> 4.29." in printed
    assert uploaded(term, "01 Sums (71)")[2:8] == ["", "4.29", "", "10.00", "EX", "4.29"]


def test_feedback_takes_the_name_and_type_of_the_latest_upload(term, canvas, paper):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("hw.ipynb", bytes(paper()))
    grade(term, canvas, CANVAS)
    late = {"ngal_1_91_b.ipynb": b"{", "didi_4_92_a.zip": packed.getvalue(), "fafa_6_93_a.pdf": b""}
    assert "Send their page in feedback/: fafa (6)." in grade(term, late, CANVAS)
    files = feedback(term)
    assert "3 of 7 points so far" in text_of(files["ngal_1_91_b.ipynb"])
    assert "ngal_1_11_hw.ipynb" not in files
    assert zipfile.ZipFile(io.BytesIO(files["didi_4_92_a.zip"])).namelist() == ["feedback.ipynb"]
    assert term.column("needs_a_look")["fafa (6)"] == "nothing to grade"


def test_feedback_counts_the_broken_cells_that_it_does_not_list(real_term, paper):
    work = paper()
    for _ in range(12):
        work.add("double", "1 / 0")
    grade(real_term, {"ngal_1_11_hw.ipynb": work}, CANVAS)
    text = text_of(feedback(real_term)["ngal_1_11_hw.ipynb"])
    assert text.count("ZeroDivisionError") == 10
    assert "Other cells that did not run to their end: 2." in text


def test_an_unclear_column_is_asked_for_and_remembered(term, canvas, other_paper):
    sheet = CANVAS.replace("01 Sums", "Week 1")
    printed = grade(term, canvas, sheet, status=1)
    assert "Add --column with one of: 'Quiz (70)', 'Week 1 (71)'." in printed
    for options in (["--column", "week 1"], []):
        assert "'Week 1 (71)' holds 01_sums" in grade(term, None, sheet, *options)
    only = sheet.replace("Quiz (70)", "Notes")
    assert "Cannot tell" in grade(term, {"ngal_1_99_a.ipynb": other_paper}, only, status=1)


def test_sheets_that_were_set_together_are_summed(term, paper, other_paper):
    files = {f"{name}/a.ipynb": paper(why=None) for name in ("al", "0034")}
    grade(
        term,
        files | {"al/b.ipynb": other_paper, "0034/b.ipynb": other_paper},
        CANVAS,
        "--column=71",
    )
    printed = grade(term, {"Cy Cy/b.ipynb": other_paper}, CANVAS, name="late.zip")
    assert "holds 01_sums + 02_more, scaled from a maximum of 12" in printed
    assert uploaded(term, "01 Sums (71)")[2:6] == ["6.67", "6.67", "4.17", "0.00"]


def test_marks_given_anonymously_reach_the_named_student(term, paper):
    printed = grade(term, {"anon_x7Kq2_11_hw.ipynb": paper()}, CANVAS)
    assert "while an assignment is anonymous" in printed
    assert list(feedback(term)) == ["anon_x7Kq2_11_hw.ipynb"]
    assert not (term.out / "upload/gradebook.csv").exists()
    term.mark({"anon_x7Kq2": "4"})
    grade(term, {"ngal_1_11_hw.ipynb": paper()}, CANVAS)
    assert uploaded(term, "01 Sums (71)")[2] == "10.00" and "anon_x7Kq2" not in term.column()
    assert list(feedback(term)) == ["ngal_1_11_hw.ipynb"]


def test_moodle(term, moodle):
    printed = grade(term, moodle, MOODLE, "--late-penalty", "1")
    expected = cells(MOODLE)
    for row, mark in zip(expected[1:], ["42.86", "28.57", "0.00", ""], strict=True):
        row[4] = mark
    assert cells(term.read("upload/gradebook.csv")) == [row[:-1] for row in expected]
    assert "Download the submissions again: Di (54)." in printed
    assert list(term.column("late").values()) == ["", "yes", "", ""]
    files = feedback(term)
    assert list(files) == [
        f"{who}_assignsubmission_file_/feedback.html" for who in ("Al Ng_51", "Bo_52")
    ]
    assert b"scaled to 42.86 of 100.00" in next(iter(files.values()))


def test_only_an_extension_undoes_lateness(term, moodle):
    older = MOODLE.replace(" - 2 hours 5 mins late", "").replace("Tuesday, 4", "Sunday, 2")
    extended = MOODLE.replace("2 hours 5 mins late", "Extension granted until: 9 March 2025")
    for sheet, late in [(older, ""), (MOODLE, "yes"), (older, "yes"), (extended, "")]:
        grade(term, moodle, sheet)
        assert term.column("late")["Bo (52)"] == late
        term.grade()
        assert term.column("late")["Bo (52)"] == late


def test_a_worksheet_in_another_language(term, moodle):
    grade(term, moodle, GERMAN)
    assert uploaded(term, "Bewertung") == ["4,29", "4,29"]
    assert list(term.column("late").values()) == ["", "yes"]


def test_a_worksheet_whose_columns_were_moved(term, moodle):
    sheet = io.StringIO()
    csv.writer(sheet).writerows(row[::-1] for row in cells(MOODLE))
    grade(term, moodle, sheet.getvalue())
    assert uploaded(term, "Grade") == ["42.86", "42.86", "0.00", ""]
    assert list(term.column("late").values()) == ["", "yes", "", ""]


def test_blind_marking_in_moodle(term, paper):
    sheet = io.StringIO()
    csv.writer(sheet).writerows(row[:1] + row[3:] for row in cells(MOODLE))
    files = {"Participant_51_assignsubmission_file/a.ipynb": paper(why=None)}
    grade(term, files, sheet.getvalue())
    assert uploaded(term, "Grade") == ["42.86", "", "0.00", ""]
    assert term.column("status")["Participant (53)"] == "missing"


@pytest.mark.parametrize(
    "sheet", [CANVAS, MOODLE.replace("ant 5", "ant 6"), MOODLE.replace(",Bo,", ",Group 2,")]
)
def test_the_sheet_of_another_class_is_refused(term, moodle, sheet):
    assert "does not list the students" in grade(term, moodle, sheet, status=1)
    assert not (term.out / "grades.csv").exists()


@pytest.mark.parametrize("sheet", [CANVAS, GERMAN])
@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_a_sheet_that_a_spreadsheet_saved(tmp_path, sheet, encoding, separator):
    with (tmp_path / "saved.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["Marks"], [], *cells(sheet), []])
    (tmp_path / "clean.csv").write_text(sheet, encoding="utf-8")
    saved, clean = (read_gradebook(tmp_path / name) for name in ("saved.csv", "clean.csv"))
    assert (saved.rows, saved.students, saved.columns) == (
        clean.rows,
        clean.students,
        clean.columns,
    )


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("", "neither Canvas's"),
        ("First name,Last name,Email,Assignment: 1,Total\nAl,Ng,a@example.org,-,-", "neither"),
        (CANVAS.replace("Points Possible", ""), "Points Possible"),
        (CANVAS.replace('Bo",2', 'Bo",1.2E+13'), "the ID of 'Ó Bó, Bo' is '1.2E"),
        (CANVAS.replace('Bo",2', 'Bo",1'), "two rows for ID 1"),
        (MOODLE + "Total,,,,12", "identifier is 'Total'"),
        (MOODLE.replace("100.00", "Fail Pass"), "grade type to Point"),
    ],
)
def test_a_sheet_that_cannot_be_used(tmp_path, sheet, message):
    (tmp_path / "book.csv").write_text(sheet, encoding="utf-8")
    with pytest.raises(CourseError, match=message):
        read_gradebook(tmp_path / "book.csv")


def titled(*titles):
    """CANVAS with these titles for its columns 70 and 71."""
    sheet = CANVAS.replace("Quiz (70)", f"{titles[0]} (70)" if titles[0] else "Notes")
    return sheet.replace("01 Sums (71)", f"{titles[1]} (71)")


@pytest.mark.parametrize(
    "titles", [("", "Quiz 0"), ("01 Sums reading quiz", "Problem set A"), ("Sums", "1: Sums")]
)
def test_a_column_is_never_guessed(term, canvas, titles):
    printed = grade(term, canvas, titled(*titles), status=1)
    assert all(title in printed for title in ("Add --column", *titles))
    assert not (term.out / "upload").exists()


@pytest.mark.parametrize(("stored", "status"), [("70", 1), ("71", 0)])
def test_a_column_that_an_earlier_release_may_have_guessed(term, canvas, stored, status):
    term.grade(canvas)
    old = {"format": 1, "value": {"members": {}, "columns": {"01_sums": stored}}}
    (term.out / ".grading/enrolment.json").write_text(json.dumps(old), encoding="utf-8")
    term.grade()
    printed = grade(term, None, CANVAS, status=status)
    assert ("An earlier release filled 'Quiz (70)'" in printed) == bool(status)
    for options in (["--column", "70"], []):
        assert "'Quiz (70)' holds" in grade(term, None, CANVAS, *options)


def test_a_mistyped_column_is_forgotten_once_it_is_put_right(term, canvas):
    grade(term, canvas, CANVAS, "--column", "70")
    grade(term, None, CANVAS, "--column", "71")
    grade(term, None, CANVAS)
    assert cells(term.read("upload/gradebook.csv"))[0][4:] == ["Section", "01 Sums (71)"]


@pytest.mark.parametrize("title", ["Slack Final Grade", "Current Points", "Override Score 2"])
def test_a_title_that_canvas_would_take_for_a_total(term, canvas, title):
    grade(term, canvas, titled("Quiz", title), "--column", title)
    header = cells(term.read("upload/gradebook.csv"))[0][-1]
    assert header.replace("_", " ") == f"{title} (71)"
    assert not any(words in header for words in ("Final G", "Current P", "Override S"))


def test_canvas_gets_the_students_columns_in_the_order_that_it_needs(term, canvas):
    sheet = io.StringIO()
    csv.writer(sheet).writerows(row[:4:-1] + row[3::-1] for row in cells(CANVAS))
    grade(term, canvas, sheet.getvalue())
    rows = cells(term.read("upload/gradebook.csv"))
    assert rows[0] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "01 Sums (71)"]
    assert rows[4] == ["Ó Bó, Bo", "2", "0034", "bo", "", "4.29"]


def class_of(size):
    rows = ["Student,ID,Section,HW 2 (5)", "Points Possible,,,10"]
    return "\n".join(rows + [f"s{number},{number},A," for number in range(1, size + 1)])


@pytest.mark.parametrize("seed", range(4))
def test_each_version_of_a_homework_is_scaled_alone(term, paper, other_paper, seed):
    rng = random.Random(seed)
    second = rng.sample(range(1, 9), [2, 3, 4, 6][seed])
    files = {f"s{n}_{n}_{n}_a.ipynb": paper(why=None) for n in range(1, 9)}
    files |= {f"s{n}_{n}_{n}_a.ipynb": other_paper for n in second}
    printed = grade(term, files, class_of(9), "--column=5", status=1)
    assert "add --sheets 01_sums,02_more." in printed and f"02_more by {len(second)}" in printed
    expected = ["10.00" if n in second else "4.29" for n in range(1, 9)]
    for options in (["--column=5", "--sheets=01_sums,02_more"], []):
        grade(term, None, class_of(9), *options)
        assert uploaded(term, "HW 2 (5)")[1:] == [*expected, "0.00"]
        assert [row["status"] for row in term.rows("grades.csv")] == ["ok"] * 8 + ["missing"]
    assert "Missing" not in text_of(feedback(term)["s1_1_1_a.ipynb"])
    grade(term, None, class_of(9), "--sheets=01_sums+02_more")
    assert set(uploaded(term, "HW 2 (5)")[1:-1]) == {"2.50", "4.17"}


def test_versions_in_separate_zips_and_a_student_who_did_both(term, paper, other_paper):
    first = {f"s{n}/a.ipynb": paper(why=None) for n in (1, 2)}
    grade(term, first, class_of(3), "--column=5")
    second = {f"s{n}/a.ipynb": other_paper for n in (2, 3)}
    assert "--sheets 01_sums,02_more" in grade(term, second, class_of(3), "--column=5", status=1)
    assert "'hw3', which nobody" in grade(term, None, class_of(3), "--sheets=hw3", status=1)
    printed = grade(term, None, class_of(3), "--sheets=01_sums,02_more")
    assert uploaded(term, "HW 2 (5)")[1:] == ["4.29", "10.00", "10.00"]
    assert "the best counts: s2." in printed
    assert [row["student"] for row in term.rows("grades.csv")] == ["s1", "s2", "s2", "s3"]


def test_one_wrong_sheet_is_no_version(term, paper, other_paper):
    files = {
        "s1/a.ipynb": paper(why=None),
        "s2/a.ipynb": paper(why=None),
        "s3/a.ipynb": other_paper,
    }
    grade(term, files, class_of(3), "--column=5")
    assert uploaded(term, "HW 2 (5)")[1:] == ["4.29", "4.29", "0.00"]


def test_one_student_with_a_sheet_that_is_named_like_a_version(term, paper, other_paper):
    term.solutions.with_name("02_more.ipynb").rename(term.solutions.with_name("01_resit.ipynb"))
    files = {"s1/a.ipynb": paper(), "s2/a.ipynb": paper(), "s3/a.ipynb": other_paper}
    assert "--sheets 01_resit,01_sums" in grade(term, files, class_of(3), "--column=5", status=1)


TEAMS = """\
Student,ID,Section,Sums (5)
Points Possible,,,7
"Abel, Ana",101,A,
"Baker, Ben",102,A,
"Núñez, Cy",103,A,
"Ørsted, Ed",104,A,
"ศรีสุข",105,A,
"""


@pytest.mark.parametrize(
    "names",
    [
        ["teamred_101", "teamblue_104"],
        ["abelbaker_101", "núñezørsted_103"],
        ["teamred_104", "anaabel_101", "benbaker_102", "cynúñez_103"],
    ],
)
def test_canvas_groups_are_refused(term, paper, names):
    files = {f"{name}_900{i}_hw.ipynb": paper() for i, name in enumerate(names)}
    assert "by groups cannot be uploaded" in grade(term, files, TEAMS, status=1)
    assert not (term.out / "upload").exists()


def test_a_change_of_name_is_no_group(term, paper):
    names = ["smithana_101", "bakerben_102", "núñezcy_103"]
    files = {f"{name}_900{i}_hw.ipynb": paper(why=None) for i, name in enumerate(names)}
    for sheet in (TEAMS, *[TEAMS.replace("Baker, Ben", "Young, Zoe")] * 2):
        grade(term, files, sheet)
        assert uploaded(term, "Sums (5)")[1:] == ["3.00", "3.00", "3.00", "0.00", "0.00"]


@pytest.mark.parametrize(
    "names",
    [
        ["abel_ana101_question_555", "nez_cy103_question_555", "105_question_555"],
        ["abelana_2026", "Cy_Núñez_2026", "ศรีสุข_2026"],
        ["abelana_102", "núñezcy_102", "ศรีสุข_102"],
    ],
)
def test_marks_reach_students_whose_files_share_a_number(term, paper, names):
    files = {f"{name}_900{i}_hw.ipynb": paper(why=None) for i, name in enumerate(names)}
    grade(term, files, TEAMS)
    assert uploaded(term, "Sums (5)")[1:] == ["3.00", "0.00", "3.00", "0.00", "3.00"]


@pytest.mark.parametrize(
    ("sheet", "no", "column", "kept"),
    [
        (MOODLE, (",Yes,", ",No,"), "Grade", ""),
        (GERMAN, (",Ja,", ",Nein,"), "Bewertung", "10,00"),
        (
            GERMAN.replace("Bestwertung,", "Bestwertung,Ablauf,").replace(",Ja,", ",Fertig,Ja,"),
            (",Ja,", ",Nein,"),
            "Bewertung",
            "10,00",
        ),
    ],
)
def test_a_locked_grade_is_named_and_left(term, moodle, sheet, no, column, kept):
    printed = grade(term, moodle, sheet.replace(*no, 1))
    assert "download the worksheet again: Al Ng (51)." in printed
    assert "Al Ng (51), " not in printed
    assert uploaded(term, column)[0] == kept != uploaded(term, column)[1]
    assert b"scaled" not in next(iter(feedback(term).values()))


def test_drafts_are_named(term, moodle):
    printed = grade(term, moodle, MOODLE.replace("Submitted for grading", "Draft (not submitted)"))
    assert "Al Ng (51), Draft (not submitted); Bo (52), Draft (not submitted)." in printed
    assert "stays as it is: Di (54)." in printed and "Handed in, but" not in printed
    assert uploaded(term, "Grade") == ["42.86", "42.86", "0.00", ""]
    german = GERMAN.replace("Abgegeben - 2", "Entwurf (nicht abgegeben) - 2")
    assert "csv: Bo (52), Entwurf (nicht abgegeben)." in grade(term, moodle, german)
    assert "Not submitted" not in grade(term, moodle, MOODLE)


def test_a_mark_that_is_not_final_leaves_the_old_one(term, paper):
    sheet = MOODLE.replace(",,100.00", ",7.00,100.00", 1)
    printed = grade(term, {"Al Ng_51_assignsubmission_file/a.ipynb": paper()}, sheet)
    assert "keeps the one that it has: Al Ng (51), 7.00." in printed
    assert uploaded(term, "Grade")[0] == "7.00"
    term.out = term.folder / "canvas"
    printed = grade(term, {"fafa_6_61_a.ipynb": paper()}, CANVAS)
    assert "keeps the one that it has: fafa (6), 8.00." in printed
    assert uploaded(term, "01 Sums (71)")[7] == "8.00"


def test_comments_are_left_out_of_a_worksheet_in_another_language(term, moodle):
    header, *rows = GERMAN.splitlines()
    grade(
        term, moodle, "\n".join([f"{header},Feedback als Kommentar", *(f"{r},Gut." for r in rows)])
    )
    assert cells(term.read("upload/gradebook.csv"))[0] == header.split(",")
