import io
import unicodedata
import zipfile

import pytest

from lecturetools import CourseError
from lecturetools.grading.intake import downloads
from lecturetools.grading.status import Status


def zipped(contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def take_in(tmp_path, contents, warn=pytest.fail):
    path = tmp_path / "submissions.zip"
    path.write_bytes(contents if isinstance(contents, bytes) else zipped(contents))
    return list(downloads.uploads(path, warn))


@pytest.mark.parametrize("wrapper", ["", "week 1/", "a/b/"])
@pytest.mark.parametrize(
    ("entry", "student", "name", "late"),
    [
        ("Núñez, Ana/01_sums (1).ipynb", "Núñez, Ana", "01_sums (1).ipynb", False),
        (unicodedata.normalize("NFD", "Zoë/a.ipynb"), "Zoë", "a.ipynb", False),
        ("bo\\exercises\\a.ipynb.json", "bo", "exercises/a.ipynb.json", False),
        ("bo/hw_1_2_final.ipynb", "bo", "hw_1_2_final.ipynb", False),
        ("liwei_3409_2084_01_sums-1.ipynb", "liwei (3409)", "01_sums-1.ipynb", False),
        ("núñezana_LATE_34_20_01_2_a.ipynb", "núñezana (34)", "01_2_a.ipynb", True),
        ("abel_ana101_question_555_9001_1_2_a.ipynb", "abelana (101)", "1_2_a.ipynb", False),
        ("li-ng_bo7_question_555_9001_a.ipynb", "lingbo (7)", "a.ipynb", False),
        ("LATE_anon_x7Kq2_20_01_sums.ipynb", "anon_x7Kq2", "01_sums.ipynb", True),
        ("Li Wei_51_assignsubmission_file/a.ipynb", "Li Wei (51)", "a.ipynb", False),
        ("Li Wei_51_assignsubmission_file_/a.ipynb", "Li Wei (51)", "a.ipynb", False),
        ("Li Wei_51_assignsubmission_file_01_sums.ipynb", "Li Wei (51)", "01_sums.ipynb", False),
    ],
)
def test_the_student_is_read_from_the_path(tmp_path, wrapper, entry, student, name, late):
    classmate = "cy_7_8_a.ipynb" if entry.count("_") > 2 and "/" not in entry else "cy/a.ipynb"
    if "assignsubmission" in entry:
        classmate = "Cy_7_assignsubmission_file/a.ipynb"
    upload, _ = take_in(tmp_path, {wrapper + entry: b"{}", wrapper + classmate: b"{}"})
    assert (upload.student, upload.name, upload.late) == (student, name, late)
    assert upload.content == b"{}"


@pytest.mark.parametrize(
    "names", [["bo/hw_1_2_a.ipynb"], ["bo/exercises/a.ipynb"], ["bo/hw/a.ipynb", "cy/a.pdf"]]
)
def test_the_only_student_with_a_notebook_is_no_wrapper(tmp_path, names):
    assert take_in(tmp_path, dict.fromkeys(names, b"{}"))[0].student == "bo"


def test_namesakes_stay_apart_and_clutter_is_ignored(tmp_path):
    names = [
        *("liwei_1_8_a.ipynb", "liwei_2_9_a.ipynb", "bo_3_text.html", "cy_4_7_a.pdf"),
        *("__MACOSX/._liwei_1_8_a.ipynb", ".ipynb_checkpoints/a.ipynb", "notes.txt"),
    ]
    found = {u.student: u.problem for u in take_in(tmp_path, dict.fromkeys(names, b"{}"))}
    none = Status.NO_NOTEBOOK
    assert found == {"liwei (1)": None, "liwei (2)": None, "bo (3)": none, "cy (4)": none}


def test_utf8_names_without_the_flag(tmp_path):
    raw = zipped({"ZoXX/a.ipynb": b"{}"}).replace(b"ZoXX", "Zoë".encode())
    assert take_in(tmp_path, raw)[0].student == "Zoë"


def test_a_students_own_zip_is_opened(tmp_path):
    inner = zipped({"course/exercises/a.ipynb": b"{}"})
    good, bad = take_in(tmp_path, {"bo_1_2_work.zip": inner, "cy_3_4_work.zip": inner[:20]})
    assert (good.name, good.content) == ("work.zip/course/exercises/a.ipynb", b"{}")
    assert bad.problem == Status.UNREADABLE


def test_entries_that_lead_out_of_the_zip_are_skipped(tmp_path):
    notes = []
    names = ["../a.ipynb", "/x/a.ipynb", "C:\\x\\a.ipynb", "bo/../../a.ipynb", "cy/a.ipynb"]
    found = take_in(tmp_path, dict.fromkeys(names, b"{}"), notes.append)
    assert [u.student for u in found] == ["cy"]
    assert len(notes) == 4
    assert [p.name for p in tmp_path.iterdir()] == ["submissions.zip"]


def test_size_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_FILE_BYTES", 1000)
    contents = {
        "bo/a.ipynb": b" " * 1001,
        "cy/a.zip": zipped({"a.ipynb": b" " * 600, "b.ipynb": b" " * 600}),
        "di/a.ipynb": b" " * 1000,
    }
    assert [u.problem for u in take_in(tmp_path, contents)] == [Status.TOO_LARGE] * 2 + [None]
    monkeypatch.setattr(downloads, "MAX_ZIP_BYTES", 2000)
    with pytest.raises(CourseError, match="the limit is"):
        take_in(tmp_path, contents)


def test_a_damaged_entry_spares_the_others(tmp_path):
    raw = bytearray(zipped({"bo/a.ipynb": b"x" * 100, "cy/a.ipynb": b"{}"}))
    raw[42] ^= 0xFF
    assert [u.problem for u in take_in(tmp_path, bytes(raw))] == [Status.UNREADABLE, None]


def test_what_is_neither_folder_nor_zip(tmp_path):
    with pytest.raises(CourseError, match="neither a folder nor a zip"):
        take_in(tmp_path, b"half a download")
    with pytest.raises(CourseError, match="does not exist"):
        list(downloads.uploads(tmp_path / "absent", pytest.fail))


def test_links_are_not_followed(tmp_path, lay_out):
    lay_out(tmp_path, {"solution.ipynb": b"{}", "in/bo/notes.txt": b""})
    try:
        (tmp_path / "in/bo/a.ipynb").symlink_to(tmp_path / "solution.ipynb")
    except OSError:
        pytest.skip("this system makes no links")
    (upload,) = downloads.uploads(tmp_path / "in", pytest.fail)
    assert (upload.problem, upload.content) == (Status.UNREADABLE, b"")


def test_a_guess_at_the_only_students_name_is_told(tmp_path):
    notes = []
    [upload] = take_in(tmp_path, {"week 1/ana/a.ipynb": b"{}"}, notes.append)
    assert upload.student == "ana"
    assert len(notes) == 1
    assert "only week 1/ana/, so the student is taken to be 'ana'" in notes[0]
    # Moodle's folder leaves no doubt, and take_in fails on any warning.
    [upload] = take_in(tmp_path, {"week 1/Cy_7_assignsubmission_file/a.ipynb": b"{}"})
    assert upload.student == "Cy (7)"
