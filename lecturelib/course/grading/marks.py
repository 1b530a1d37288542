"""The sheet in which the instructor marks written answers.

It is only ever appended to, in the encoding, separator and column order in which it was last
saved. A row is found by its key, which is all letters, so a spreadsheet that sorts the rows or
turns the student 007 into 7 changes nothing.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lecturelib.course import CourseError
from lecturelib.course.grading.files import as_text
from lecturelib.course.grading.store import digest
from lecturelib.text import decode

COLUMNS = ("student", "assignment", "exercise", "max_score", "mark", "comment", "note", "key")
_FORMAT = "a"  # a key's first letter: change it if keys are ever made differently
_KEY = re.compile(r"a[b-z]{16}")
_LETTERS = "bcdfghjkmnpqrstv"


@dataclass(frozen=True)
class Question:
    """One student's written answer to one exercise: a row of the sheet."""

    student: str
    assignment: str
    exercise: str
    points: float
    answer: str  # empty if there is none

    @property
    def key(self) -> str:
        """Nine letters for who and what, then eight for the answer: a new answer is a new row."""
        who = _who(self.student, self.assignment, self.exercise)
        return who + _letters(" ".join(self.answer.split()))


@dataclass(frozen=True)
class Mark:
    """What the instructor typed."""

    points: float | None = None
    comment: str = ""


@dataclass
class Sheet:
    """The sheet as it was last saved."""

    path: Path
    raw: bytes = b""
    encoding: str = "utf-8"
    separator: str = ","
    header: Sequence[str] = COLUMNS
    rows: dict[str, list[tuple[int, dict[str, str]]]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "Sheet":
        """Read the sheet at ``path``; if there is none, it is empty."""
        try:
            raw = path.read_bytes() if path.exists() else b""
        except OSError as error:
            raise CourseError(f"Cannot read {path} ({error}). Close it, then run again.") from None
        text, encoding = decode(raw)
        sheet = cls(path, raw, encoding)
        if raw:
            sheet._parse(text)
        for other in (path.with_suffix(suffix) for suffix in (".xlsx", ".ods", ".numbers")):
            if raw and other.exists() and other.stat().st_mtime > path.stat().st_mtime:
                sheet.problems.append(f"{other.name} is not read. Save it as CSV, as {path.name}.")
        return sheet

    def _parse(self, text: str) -> None:
        for self.separator in ",;\t|":
            reader = csv.reader(
                io.StringIO(text, newline=""), delimiter=self.separator, skipinitialspace=True
            )
            try:
                table = [[cell.strip() for cell in row] for row in reader]
            except csv.Error:
                continue
            for start, names in enumerate(table, 1):
                self.header = [name.lower() for name in names]
                if self.header.count("key") == self.header.count("mark") == 1:
                    for number, cells in enumerate(table[start:], start + 1):
                        self._add(number, cells)
                    return
        raise CourseError(
            f"{self.path} has no header with one 'mark' and one 'key' column. Put the header "
            f"back ({','.join(COLUMNS)}) and save it as CSV. The file has not been changed."
        )

    def _add(self, number: int, cells: list[str]) -> None:
        row = dict(zip(self.header, cells, strict=False))
        key, mark = row.get("key", "").lower(), row.get("mark", "")
        if any(_KEY.search(cell) and "\n" in cell for cell in cells):
            raise CourseError(
                f"{self.path}, row {number}: an unclosed quotation mark hides the rows after it. "
                "Close it, then run again. The file has not been changed."
            )
        if _KEY.fullmatch(key):
            self.rows.setdefault(key, []).append((number, row))
        elif any(_KEY.search(cell) for cell in cells):
            self._problem(
                number,
                f"its cells have shifted. Put text that holds '{self.separator}' in double "
                "quotes, and write marks as in 1.5.",
            )
        elif mark and mark.lower() != "mark" and row.get("exercise"):
            self._problem(number, "its key is missing or changed. Mark the row that has the key.")

    def _problem(self, number: int, text: str) -> None:
        self.problems.append(f"{self.path.name}, row {number}: {text}")

    def mark(self, question: Question) -> Mark:
        """Return the mark for this very answer. One that cannot be trusted is a problem."""
        found: dict[float, int] = {}
        comments, sound = [], True
        for number, row in self.rows.get(question.key, []):
            if self._is_anothers(row, question):
                self._problem(
                    number,
                    f"it has the key of {question.student}'s answer to {question.exercise}. Was "
                    "the sheet sorted without the key column? Put each key back in its row.",
                )
                return Mark()
            comments.append(row.get("comment", ""))
            if not (typed := row.get("mark", "")):
                continue
            points = _number(typed)
            if points is None or points > question.points:
                sound = False
                self._problem(
                    number,
                    f"the mark {typed!r} for {question.student} is not a number from 0 to "
                    f"{question.points:g}. It stays to be marked.",
                )
            else:
                found[points] = number
        if len(found) > 1:
            first, second, *_ = found.values()
            self._problem(second, f"row {first} gives the same answer another mark. Clear one.")
        comment = "\n".join(dict.fromkeys(filter(None, comments)))
        if not sound or len(found) > 1:
            return Mark(None, comment)
        return Mark(next(iter(found), None if question.answer else 0), comment)

    def _is_anothers(self, row: dict[str, str], question: Question) -> bool:
        """Whether a row names, exactly, another answer in the sheet than its key does."""
        student, assignment, exercise = (row.get(name, "") for name in COLUMNS[:3])
        if student == question.student.lstrip("0"):  # 007, even if there is a student 7 too
            student = question.student
        who = _who(student, assignment, exercise)
        return not question.key.startswith(who) and any(key.startswith(who) for key in self.rows)

    def marked(self) -> set[str]:
        """Return the keys of the rows that hold a mark or a comment."""
        return {
            key
            for key, rows in self.rows.items()
            if any(row.get("mark") or row.get("comment") for _, row in rows)
        }

    def extend(self, questions: Iterable[Question]) -> None:
        """Append a row for each answer that has none. A locked sheet gets them next time."""
        new = [self._row(question) for question in questions if question.key not in self.rows]
        if not new:
            return
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator)
        if not self.raw:
            text.write("\ufeff")  # without it, Excel does not take the file for UTF-8
            writer.writerow(self.header)
        elif not self.raw.decode(self.encoding, "replace").endswith(("\n", "\r")):
            writer.writerow([])
        writer.writerows([row.get(name, "") for name in self.header] for row in new)
        try:
            with self.path.open("ab") as file:
                file.write(text.getvalue().encode(self.encoding, "replace"))
        except OSError as error:
            self.problems.append(
                f"{self.path.name} is locked ({error.strerror}), so it lacks {len(new)} new "
                "row(s). Close it, then run again."
            )

    def _row(self, question: Question) -> dict[str, str]:
        key, note = question.key, "" if question.answer else "no answer"
        earlier = [row for k, rows in self.rows.items() if k[:9] == key[:9] for _, row in rows]
        if earlier:
            marks = [row["mark"] for row in earlier if row.get("mark")]
            note = "resubmitted: replaces an earlier row" + (
                f" marked {marks[-1]}" if marks else ""
            )
        points = f"{question.points:g}"
        return {
            "student": as_text(question.student),
            "assignment": as_text(question.assignment),
            "exercise": as_text(question.exercise),
            "max_score": points.replace(".", ",") if self.separator == ";" else points,
            "mark": "" if question.answer else "0",
            "note": note,
            "key": key,
        }


def _who(student: str, assignment: str, exercise: str) -> str:
    return _FORMAT + _letters(f"{student}\n{assignment}\n{exercise}")


def _letters(text: str) -> str:
    digits = digest(text.encode("utf-8", "replace"))[:8]
    return "".join(_LETTERS[int(digit, 16)] for digit in digits)


def _number(typed: str) -> float | None:
    """Read 1.5 or 1,5. No mark is in the thousands, so a comma is always the decimal one."""
    plain = re.fullmatch(
        r"['+]?((\d+[.,]?\d*|[.,]\d+)(E[-+]\d+)?)", unicodedata.normalize("NFKC", typed)
    )
    return float(plain[1].replace(",", ".")) if plain else None
