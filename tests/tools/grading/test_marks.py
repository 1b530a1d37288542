import csv
import io
import os
from dataclasses import replace
from pathlib import Path

import pytest

from lecturetools import CourseError
from lecturetools.grading.marks.mark_sheets import COLUMNS, Mark, MarkSheet, WrittenAnswer

ZOE, BOND, LI = (
    WrittenAnswer(name, "01_sums", "why", 4, "Because.") for name in ("Núñez, Zoë", "007", "李伟")
)


@pytest.fixture
def path(tmp_path):
    MarkSheet.read(tmp_path / "marks.csv").extend([ZOE, BOND])
    return tmp_path / "marks.csv"


def rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def save(path, table, encoding="utf-8", delimiter=",", columns=COLUMNS):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, delimiter=delimiter)
    writer.writeheader()
    writer.writerows(table)
    path.write_bytes(text.getvalue().rstrip().encode(encoding))


def test_keys_are_those_in_the_sheets_already_marked():
    assert (ZOE.key, replace(BOND, answer="").key) == ("afkqkkntdmtcmqsdt", "anchgpqshtfqbrggd")


def test_an_empty_mark_is_not_zero_but_no_answer_is(path):
    blank = replace(LI, answer="")
    MarkSheet.read(path).extend([blank])
    sheet = MarkSheet.read(path)
    assert (sheet.mark(ZOE).points, sheet.mark(blank).points, sheet.problems) == (None, 0, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_marks_survive_a_spreadsheet_and_late_rows(path, encoding, delimiter):
    zoe, bond = rows(path)
    zoe.update(mark="2,5", comment='Très "bien"; mais,\nnon')
    bond.update(student="7", mark="0", mine="ask him")
    save(path, [bond, {}, zoe], encoding, delimiter, ("mine", *reversed(COLUMNS)))
    saved = path.read_bytes()

    MarkSheet.read(path).extend([ZOE, BOND, LI])
    assert path.read_bytes().startswith(saved)
    sheet = MarkSheet.read(path)
    assert [sheet.mark(q) for q in (ZOE, BOND, LI)] == [Mark(2.5, zoe["comment"]), Mark(0), Mark()]
    assert [len(found) for found in sheet.rows.values()] == [1, 1, 1]
    assert sheet.problems == []


def test_a_changed_answer_gets_a_new_row_and_the_old_mark_stays(path):
    zoe, bond = rows(path)
    save(path, [zoe | {"mark": "3"}, bond])
    changed = replace(ZOE, answer="On second thoughts.")
    MarkSheet.read(path).extend([changed, BOND])
    sheet = MarkSheet.read(path)
    assert sheet.mark(changed).points is None
    assert sheet.mark(replace(ZOE, answer=" Because.\n")).points == 3
    assert rows(path)[2]["note"] == "resubmitted: replaces an earlier row marked 3"


@pytest.mark.parametrize("typed", ["4.5", "-1", "nan", "1e0", "02. Mai", "3/4", "good", "=1+1"])
def test_a_mark_that_makes_no_sense_is_reported(path, typed):
    zoe, bond = rows(path)
    save(path, [zoe | {"mark": typed}, bond | {"mark": "4"}])
    sheet = MarkSheet.read(path)
    assert (sheet.mark(ZOE).points, sheet.mark(BOND).points) == (None, 4)
    assert len(sheet.problems) == 1
    assert f"row 2: the mark {typed!r} for Núñez, Zoë" in sheet.problems[0]


@pytest.mark.parametrize("typed", ["2.5", "2,50", " 2.5 ", "'2.5", "2,5E+00", "２．５"])
def test_spellings_of_a_mark(path, typed):
    save(path, [rows(path)[0] | {"mark": typed}])
    assert MarkSheet.read(path).mark(ZOE).points == 2.5


def test_sorting_without_the_key_gives_nobody_the_wrong_mark(path):
    zoe, bond = rows(path)
    save(path, [bond | {"mark": "1", "key": ZOE.key}, zoe | {"mark": "4", "key": BOND.key}])
    sheet = MarkSheet.read(path)
    assert sheet.mark(ZOE) == sheet.mark(BOND) == Mark()
    assert "sorted without the key" in sheet.problems[0]


def test_two_marks_for_one_answer(path):
    zoe, _ = rows(path)
    save(path, [zoe | {"mark": "1"}, zoe | {"mark": "2"}])
    sheet = MarkSheet.read(path)
    assert sheet.mark(ZOE).points is None
    assert "row 2 gives the same answer another mark" in sheet.problems[0]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (f"007,01_sums,why,4,1,5,,,{BOND.key}", "shifted"),
        ("007,01_sums,why,4,1,,,", "key is missing"),
    ],
)
def test_mistakes_in_a_text_editor_are_not_misread(path, line, problem):
    path.write_text(f"{','.join(COLUMNS)}\n{line}\n", encoding="utf-8")
    sheet = MarkSheet.read(path)
    assert sheet.mark(BOND).points is None
    assert problem in sheet.problems[0]


def test_an_unclosed_quotation_mark(path):
    path.write_bytes(path.read_bytes().replace(b'\xab",', b"\xab,"))
    with pytest.raises(CourseError, match="row 2: an unclosed quotation"):
        MarkSheet.read(path)


def test_a_sheet_without_its_header_is_left_alone(path):
    path.write_bytes(path.read_bytes().split(b"\n", 1)[1])
    with pytest.raises(CourseError, match="no header"):
        MarkSheet.read(path)


def test_marks_saved_as_a_workbook_are_pointed_out(path):
    path.with_suffix(".xlsx").touch()
    os.utime(path, (0, 0))
    assert "marks.xlsx is not read" in MarkSheet.read(path).problems[0]


def test_a_locked_sheet_gets_its_rows_next_time(path, monkeypatch):
    def locked(*args):
        raise PermissionError(13, "Permission denied")

    sheet = MarkSheet.read(path)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", locked)
        sheet.extend([LI])
    assert "locked" in sheet.problems[0]
    MarkSheet.read(path).extend([LI])
    assert [row["student"] for row in rows(path)] == ["Núñez, Zoë", "007", "李伟"]
