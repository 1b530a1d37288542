"""The sheets in which written answers are marked: the instructor's, and one for each marker.

A sheet is appended to, and rewritten only to hide or show the names. Both keep the encoding,
separator and column order in which it was last saved. A row is found by its key, which is all
letters, so a spreadsheet that sorts the rows or turns the student 007 into 7 changes nothing.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lecturelib.text import csv_text, escape_formula
from lecturetools.files import write_atomically
from lecturetools.grading import spreadsheets
from lecturetools.grading.store import digest

COLUMNS = ("student", "assignment", "exercise", "max_score", "mark", "comment", "note", "key")
_FORMAT = "a"  # a key's first letter: change it if keys are ever made differently
_KEY = re.compile(r"a[b-z]{16}")
_LETTERS = "bcdfghjkmnpqrstv"
_CODE = re.compile(f"a[{_LETTERS}]{{8}}")  # in place of a hidden name
_WHO = 9  # the letters of a key that say whose answer it is, and to what

_Row = dict[str, str]


@dataclass(frozen=True)
class WrittenAnswer:
    """One student's written answer to one exercise: a row of the sheet."""

    student: str
    assignment: str
    exercise: str
    points: float
    answer: str  # empty if there is none
    other_names: tuple[str, ...] = ()  # under which the student may have rows too
    marked_as: str = ""  # the version under which this answer was marked, if that differs

    @property
    def version(self) -> str:
        """Eight letters for the answer: a new answer is a new row."""
        return self.marked_as or _letters(" ".join(self.answer.split()))

    @property
    def codes(self) -> list[str]:
        """Nine letters for who and what, for each of the student's names."""
        names = (self.student, *self.other_names)
        return [_who(name, self.assignment, self.exercise) for name in names]

    @property
    def key(self) -> str:
        """The key of its row."""
        return self.codes[0] + self.version


@dataclass(frozen=True)
class Mark:
    """What the marker typed. If it was out of another maximum, ``points`` has been rescaled."""

    points: float | None = None
    comment: str = ""
    out_of: float | None = None  # that other maximum


@dataclass
class MarkSheet:
    """A sheet as it was last saved. Marks are also looked for in the sheets of the ``markers``."""

    path: Path
    table: spreadsheets.Spreadsheet = field(
        default_factory=lambda: spreadsheets.Spreadsheet(COLUMNS)
    )
    rows: dict[str, list[tuple[int, _Row]]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    markers: list["MarkSheet"] = field(default_factory=list)
    copies: list[Path] = field(default_factory=list)  # as earlier runs found it, newest first
    _keys: dict[str, list[str]] = field(default_factory=dict, init=False)  # by their first letters

    @classmethod
    def read(cls, path: Path) -> "MarkSheet":
        """Read the sheet at ``path``; if there is none, it is empty."""
        table = spreadsheets.read_spreadsheet(path, COLUMNS, needed=("mark", "key"))
        sheet = cls(path, table)
        for number, cells in table.rows:
            sheet._add(number, cells)
        sheet.problems += table.problems
        return sheet

    def _add(self, number: int, cells: list[str]) -> None:
        row = dict(zip(self.table.header, cells, strict=False))
        key, mark = row.get("key", "").lower(), row.get("mark", "")
        if any(_KEY.search(cell) and "\n" in cell for cell in cells):
            raise spreadsheets.unclosed_quotation(self.path, number)
        if _KEY.fullmatch(key):
            if key not in self.rows:
                self._keys.setdefault(key[:_WHO], []).append(key)
            self.rows.setdefault(key, []).append((number, row))
        elif any(_KEY.search(cell) for cell in cells):
            self._problem(
                number,
                f"its cells have shifted. Put text that holds '{self.table.separator}' in double "
                "quotes, and write marks as in 1.5.",
            )
        elif mark and mark.lower() != "mark" and row.get("exercise"):
            self._problem(number, "its key is missing or changed. Mark the row that has the key.")

    def _problem(self, number: int, text: str) -> None:
        self.problems.append(f"{self.path.name}, row {number}: {text}")

    def rows_of(self, question: WrittenAnswer) -> Iterator[tuple[str, int, _Row]]:
        """Yield the key, number and cells of this sheet's rows for any version of the answer."""
        for code in question.codes:
            for key in self._keys.get(code, []):
                for number, row in self.rows[key]:
                    yield key, number, row

    def versions(self, question: WrittenAnswer) -> dict[str, str]:
        """Return each version of the answer that has a row in any sheet, and its mark as typed."""
        found: dict[str, str] = {}
        for sheet in (self, *self.markers):
            for key, _, row in sheet.rows_of(question):
                found[key[_WHO:]] = row.get("mark") or found.get(key[_WHO:], "")
        return found

    def mark(self, question: WrittenAnswer) -> Mark:
        """Return the mark for this very answer. One that cannot be trusted is a problem."""
        found: dict[float, tuple[MarkSheet, int, float]] = {}
        comments, sound = [], True
        for sheet in (self, *self.markers):
            for key, number, row in sheet.rows_of(question):
                if not key.endswith(question.version):
                    continue
                if sheet._is_anothers(row, question):
                    sheet._problem(
                        number,
                        f"it has the key of {question.student}'s answer to {question.exercise}. "
                        "Was the sheet sorted without the key column? Put each key back in place.",
                    )
                    return Mark()
                comments.append(row.get("comment", ""))
                if not (typed := row.get("mark", "")):
                    continue
                points, out_of = spreadsheets.number(typed), _maximum(row, question)
                if points is None or points > out_of:
                    sound = False
                    sheet._problem(number, _out_of_range(typed, out_of, question))
                else:
                    scale = 1 if out_of == question.points else question.points / out_of
                    found[round(points * scale, 6)] = sheet, number, out_of
        if len(found) > 1:
            (first, row_number, _), (second, number, _), *_ = found.values()
            where = "" if first is second else f"{first.path.name}, "
            second._problem(
                number, f"{where}row {row_number} gives the same answer another mark. Clear one."
            )
        comment = "\n".join(dict.fromkeys(filter(None, comments)))
        if not sound or len(found) > 1:
            return Mark(None, comment)
        for points, (_, _, out_of) in found.items():
            return Mark(points, comment, out_of if points and out_of != question.points else None)
        return Mark(None if question.answer else 0, comment)

    def _is_anothers(self, row: _Row, question: WrittenAnswer) -> bool:
        """Whether a row names, exactly, another answer in the sheet than its key does."""
        student, assignment, exercise = (row.get(name, "") for name in COLUMNS[:3])
        if student == question.student.lstrip("0"):  # 007, even if there is a student 7 too
            student = question.student
        who = student if student in self._keys else _who(student, assignment, exercise)
        return who not in question.codes and who in self._keys

    def typed(self, column: str) -> dict[str, set[str]]:
        """Return what is filled in under a column, by key."""
        found = {key: {row.get(column, "") for _, row in rows} for key, rows in self.rows.items()}
        return {key: cells - {""} for key, cells in found.items() if any(cells)}

    def relabel(self, questions: Iterable[WrittenAnswer], hide_names: bool) -> bool:
        """Put codes in place of the names, or the reverse. Return whether the file has changed."""
        by_code = {code: question for question in questions for code in question.codes}
        labels = {}
        for key, rows in self.rows.items():
            question = by_code.get(key[:_WHO])
            for number, row in rows:
                is_code = _CODE.fullmatch(row.get("student", ""))
                if hide_names and row.get("student") and not is_code:
                    labels[number] = question.codes[0] if question else key[:_WHO]
                elif is_code and question and not hide_names:
                    labels[number] = escape_formula(question.student)
        if not labels:
            return False
        what = f"The names in {self.path.name} are still {'shown' if hide_names else 'hidden'}"
        if self.problems:  # only the names can tell whose mark is in a row with the wrong key
            self.problems.append(f"{what}. Mend the sheet, then run again.")
            return False
        cells = {number: list(row) for number, row in self.table.rows}
        for number, label in labels.items():
            cells[number][self.table.header.index("student")] = label
        # The rows move into the order of the marker's page. Any notes between them stay in place.
        order = sorted(
            (
                row.get("assignment", ""),
                row.get("exercise", ""),
                key if hide_names else labels.get(number, ""),
                number,
            )
            for key, rows in self.rows.items()
            for number, row in rows
        )
        numbers = [number for *_, number in order]
        cells |= {to: cells[number] for to, number in zip(sorted(numbers), numbers, strict=True)}
        text = csv_text([*self.table.above, *cells.values()], self.table.separator)
        start = "\ufeff" if self.table.encoding.startswith("utf") else ""
        try:
            write_atomically(self.path, (start + text).encode(self.table.encoding, "replace"))
        except OSError as error:
            self.problems.append(
                f"{what}: it is locked ({error.strerror}). Close it, then run again."
            )
            return False
        return True

    def extend(self, questions: Iterable[WrittenAnswer], hide_names: bool = False) -> None:
        """Append a row for each answer that needs one. A locked sheet gets them next time."""
        new = [self._row(question, hide_names) for question in questions if self._needs(question)]
        if not new:
            return
        cells = ([row.get(name, "") for name in self.table.header] for row in new)
        text = csv_text(cells, self.table.separator)
        if not self.table.raw:  # without a byte-order mark, Excel does not take the file for UTF-8
            text = "\ufeff" + csv_text([self.table.header], self.table.separator) + text
        elif not self.table.raw.decode(self.table.encoding, "replace").endswith(("\n", "\r")):
            text = "\r\n" + text
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(text.encode(self.table.encoding, "replace"))
        except OSError as error:
            self.problems.append(
                f"{self.path.name} is locked ({error.strerror}), so it lacks {len(new)} new "
                "row(s). Close it, then run again."
            )

    def _needs(self, question: WrittenAnswer) -> bool:
        """Whether it has no row, or is still unmarked and has none with today's maximum."""
        rows = [row for key, _, row in self.rows_of(question) if key.endswith(question.version)]
        if rows and self.versions(question)[question.version]:
            return False
        return all(_maximum(row, question) != question.points for row in rows)

    def _row(self, question: WrittenAnswer, hide_names: bool) -> _Row:
        versions, points = self.versions(question), f"{question.points:g}"
        marks = [mark for version, mark in versions.items() if mark and version != question.version]
        note = "" if question.answer else "no answer"
        if any(key.endswith(question.version) for key, _, _ in self.rows_of(question)):
            note = f"now out of {points}: mark this row, and leave the earlier one empty"
        elif versions.keys() - {question.version}:
            note = "resubmitted: replaces an earlier row"
            note += f" marked {marks[-1]}" if marks else ""
        return {
            "student": question.codes[0] if hide_names else escape_formula(question.student),
            "assignment": escape_formula(question.assignment),
            "exercise": escape_formula(question.exercise),
            "max_score": points.replace(".", ",") if self.table.separator == ";" else points,
            "mark": "" if question.answer else "0",
            "note": escape_formula(note),
            "key": question.key,
        }


def _maximum(row: _Row, question: WrittenAnswer) -> float:
    """A mark is out of the maximum that stands beside it."""
    stated = spreadsheets.number(row.get("max_score", ""))
    return question.points if not stated or f"{stated:g}" == f"{question.points:g}" else stated


def _out_of_range(typed: str, out_of: float, question: WrittenAnswer) -> str:
    text = (
        f"the mark {typed!r} for {question.student} is not a number from 0 to {out_of:g}. "
        "It stays to be marked."
    )
    if out_of != question.points:
        text += f" To mark it out of {question.points:g}, change max_score in that row too."
    return text


def _who(student: str, assignment: str, exercise: str) -> str:
    return _FORMAT + _letters(f"{student}\n{assignment}\n{exercise}")


def _letters(text: str) -> str:
    digits = digest(text.encode("utf-8", "replace"))[:8]
    return "".join(_LETTERS[int(digit, 16)] for digit in digits)
