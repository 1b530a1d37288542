"""Read the sheet that a platform exports: Canvas's gradebook, or Moodle's grading worksheet."""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from lecturelib.text import csv_text, decode
from lecturetools import CourseError
from lecturetools.grading import spreadsheets

_Rows = list[list[str]]

_ASSIGNMENT = re.compile(r"(?P<title>.+) \((?P<id>\d+)\)", re.DOTALL)
_PARTICIPANT = re.compile(r"(?P<word>[^\d@]+)(?P<id>\d+)")
_DATE = re.compile(r"\d{4}|\d:\d\d")
_DURATION = re.compile(r"\d\s*[^\W\d]")
# "Draft (not submitted)" has brackets in Moodle's translations too.
_UNSUBMITTED = re.compile(r"[^()（）]+[(（][^()（）]+[)）]|Reopened")
_NO = {
    *("no", "non", "não", "nein", "nee", "nej", "nei", "nie", "ne", "nem", "nu", "ei", "ez"),
    *("hayır", "tidak", "không", "нет", "ні", "не", "όχι", "لا", "לא", "否", "いいえ", "아니오"),
}

# Canvas's importer expects these first, in this order, and needs the last.
_CANVAS_STUDENT = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
# It drops any column with such words in its title as a total, and finds the others by number.
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (?=Score|Points|Grade|Status)")


@dataclass(frozen=True)
class Student:
    """A student's row."""

    row: int
    number: str  # as in the names of the platform's zip
    name: str
    labels: list[str]  # the name, login, e-mail address and so on
    handed_in: str = ""  # Moodle's time of the last submission, as text
    late: bool = False
    extended: bool = False
    locked: bool = False  # Moodle takes no grade for them
    unsubmitted: str = ""  # Moodle's status, if their latest work is a draft


@dataclass(frozen=True)
class Column:
    """A column that takes marks."""

    index: int
    header: str
    maximum: str  # as the platform wrote it
    id: str = ""

    @property
    def title(self) -> str:
        """The assignment's name on the platform."""
        return self.header.removesuffix(f" ({self.id})")

    @property
    def points(self) -> float | None:
        """The maximum, as a number."""
        return amount(self.maximum)


@dataclass(frozen=True)
class Gradebook:
    """A sheet, with its cells exactly as they were."""

    path: Path
    platform: str
    rows: _Rows
    students: list[Student]
    columns: list[Column]
    separator: str
    line_end: str
    encoding: str

    def filled(self, columns: Iterable[Column], marks: Mapping[tuple[int, int], str]) -> bytes:
        """Return the file to import for these columns, with marks by their row and column.

        Whatever else the platform would import is left out, since it would undo later changes.
        """
        header, *body = self.rows
        if self.platform == "Canvas":
            kept = _for_canvas(header, columns)
        else:
            kept = _for_moodle(header, body)
        rows = [
            ["" if j is None else marks.get((i, j), row[j]) for _, j in kept]
            for i, row in enumerate(body, 1)
        ]
        rows.insert(0, [title for title, _ in kept])
        return csv_text(rows, self.separator, self.line_end).encode(self.encoding)


def _for_canvas(header: list[str], columns: Iterable[Column]) -> list[tuple[str, int | None]]:
    """Return the title and place of the columns that name a student, and of ``columns``."""
    titles = [title.strip().casefold() for title in header]
    kept: list[tuple[str, int | None]] = []
    for title in _CANVAS_STUDENT:
        if title.casefold() in titles:
            kept.append((title, titles.index(title.casefold())))
        elif title == "Section":
            kept.append((title, None))
    for column in columns:
        kept.append((_CANVAS_TOTAL.sub(r"\1_", " ".join(column.header.split())), column.index))
    return kept


def _for_moodle(header: list[str], body: _Rows) -> list[tuple[str, int | None]]:
    """Return the title and place of each column but the comments, which follow the two times."""
    titles = [title.strip().casefold() for title in header]
    times = [j for j in range(len(header)) if all(_is_time(row[j].strip()) for row in body)]
    by_place = "identifier" not in titles and len(times) > 1 and times[-1] >= len(header) - 2
    end = times[-1] + 1 if by_place else len(header)
    return [(header[j], j) for j in range(end) if titles[j] != "feedback comments"]


def amount(cell: str) -> float | None:
    """Read a number of points as a platform writes it.

    >>> amount("1,000.00"), amount("7,50"), amount("EX")
    (1000.0, 7.5, None)
    """
    return spreadsheets.number(re.sub(r"[.,\s](?=\d{3}[.,])", "", cell.strip()))


def read_gradebook(path: Path) -> Gradebook:
    """Read either platform's sheet, also after a spreadsheet has saved it."""
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise CourseError(f"Cannot read the gradebook {path}: {error.strerror}.") from None
    text = decode(raw)[0]
    for separator, lines in spreadsheets.splittings(text):
        rows = [row for row in lines if any(cell.strip() for cell in row)]
        width = max(map(len, rows), default=0)
        rows = [row + [""] * (width - len(row)) for row in rows]
        # Somebody may have put a title above the header. Neither platform would accept it.
        while rows and 2 * sum(bool(cell.strip()) for cell in rows[0]) <= width:
            del rows[0]
        cells = [[cell.strip() for cell in row] for row in rows]
        for platform, read in (("Canvas", _canvas), ("Moodle", _moodle)):
            if len(cells) > 1 and (found := read(path, cells)):
                _refuse_repeats(path, found[0])
                # Both platforms import UTF-8, with commas or semicolons.
                return Gradebook(
                    *(path, platform, rows, *found),
                    separator=";" if separator == ";" else ",",
                    line_end="\r\n" if "\r\n" in text else "\n",
                    encoding="utf-8-sig" if raw.startswith(codecs.BOM_UTF8) else "utf-8",
                )
    raise CourseError(
        f"{path} is neither Canvas's gradebook (Grades > Export) nor Moodle's worksheet (in the "
        "assignment, Download grading worksheet). Give the CSV file as the platform wrote it."
    )


def _refuse_repeats(path: Path, students: list[Student]) -> None:
    seen: dict[str, Student] = {}
    for student in students:
        if seen.setdefault(student.number, student) is not student:
            raise CourseError(f"{path} has two rows for ID {student.number}. Export it again.")


def _canvas(path: Path, rows: _Rows) -> tuple[list[Student], list[Column]] | None:
    header = [cell.casefold() for cell in rows[0]]
    names = [header.index(name) for name in ("student", "lastname", "firstname") if name in header]
    if not names or "id" not in header:
        return None
    maxima = next((row for row in rows if "points possible" in row[names[0]].casefold()), None)
    if not maxima:
        raise CourseError(f"{path} has lost its row 'Points Possible'. Export it again.")
    columns = [
        Column(index, title, maxima[index], found["id"])
        for index, title in enumerate(unicodedata.normalize("NFKC", cell) for cell in rows[0])
        if (found := _ASSIGNMENT.fullmatch(title)) and not maxima[index].startswith("(")
    ]
    students = []
    for index, row in enumerate(rows[1:], 1):
        name = ", ".join(filter(None, (row[i] for i in names)))
        number = row[header.index("id")].removesuffix(".0")
        if row is maxima or not (name or number):  # the latter says how grades are posted
            continue
        if not re.fullmatch(r"[0-9]+", number):
            raise CourseError(f"{path}: the ID of {name!r} is {number!r}. Export it again.")
        ids = [cell for title, cell in zip(header, row, strict=True) if title.endswith("id")]
        given_first = " ".join(reversed(name.split(", ", 1)))
        students.append(Student(index, number, name, [name, given_first, *filter(None, ids)]))
    return students, columns


def _moodle(path: Path, rows: _Rows) -> tuple[list[Student], list[Column]] | None:
    """Find the columns by their English headers or, in other languages, by place and content.

    Their order is: the identifier, the name and other fields, the status, perhaps dates and a
    group, the grade, its maximum, some words, and the times of the submission and of the grade.
    """
    header, *body = rows
    named = {title.casefold(): index for index, title in enumerate(header)}
    columns = list(zip(*body, strict=True))
    identifier = named.get("identifier", 0)
    ids = [found for cell in columns[identifier] if (found := _PARTICIPANT.fullmatch(cell))]
    odd = [cell for cell in columns[identifier] if not _PARTICIPANT.fullmatch(cell)]
    if odd and {"identifier", "maximum grade"} <= named.keys():
        raise CourseError(
            f"{path} has a row whose identifier is {odd[0]!r}, and no participant's. Delete the "
            "row, or download the worksheet again."
        )
    if odd or len({found["word"] for found in ids}) > 1:
        return None
    maximum = named.get("maximum grade", _place_of_maximum(columns))
    if len({amount(cell) for cell in columns[maximum]}) > 1 or not amount(columns[maximum][0]):
        raise CourseError(
            f"{path} does not give every student the same maximum grade. Set the assignment's "
            "grade type to Point, and download the worksheet again."
        )
    grade = named.get("grade", maximum - 1)
    dates = (i for i in range(maximum, len(header)) if all(map(_is_time, columns[i])))
    time = named.get("last modified (submission)", next(dates, None))
    # The state of a marking workflow may stand before "Grade can be changed".
    place = named.get("grade can be changed")
    changeable = slice(maximum + 1, maximum + 3) if place is None else slice(place, place + 1)
    statuses = [named["status"]] if "status" in named else range(grade)
    # With blind marking there are no names, and the status is the second column.
    name = named.get("full name", None if grade == 2 or statuses == [1] else 1)
    students = []
    for index, (row, found) in enumerate(zip(body, ids, strict=True), 1):
        # As in "Submitted for grading - 2 hours late - Extension granted until: DATE".
        remarks = [part for i in statuses for part in row[i].split(" - ")[1:]]
        who = found["word"].strip() if name is None else row[name]
        handed_in = "" if time is None else row[time].strip("-")
        states = [row[i].split(" - ")[0] for i in statuses if handed_in and i != name]
        students.append(
            Student(
                *(index, found["id"], who, [who, row[identifier], *filter(None, row[:grade])]),
                handed_in=handed_in,
                late=any(_DURATION.search(part) and not _DATE.search(part) for part in remarks),
                extended=any(_DATE.search(part) for part in remarks),
                locked=any(cell.casefold() in _NO for cell in row[changeable]),
                unsubmitted=next(filter(_UNSUBMITTED.fullmatch, states), ""),
            )
        )
    return students, [Column(grade, header[grade], body[0][maximum])]


def _place_of_maximum(columns: list[tuple[str, ...]]) -> int:
    """Find the last column of numbers that has numbers or blanks before it, and words after."""
    places = [
        index
        for index in range(2, len(columns) - 1)
        if all(amount(cell) for cell in columns[index])
        and all(not cell or amount(cell) is not None for cell in columns[index - 1])
        and all(cell and amount(cell) is None for cell in columns[index + 1])
    ]
    return max(places, default=0)


def _is_time(cell: str) -> bool:
    return cell == "-" or bool(_DATE.search(cell))
