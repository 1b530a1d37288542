"""``overrides.csv``, in which the instructor sets any score and gives the reason."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lecturelib.course.assignment import Exercise
from lecturelib.course.grading import files, tables
from lecturelib.course.grading.submissions import Entry, some

COLUMNS = ("student", "assignment", "exercise", "score", "reason")
# Keys beside the exercises' ids, none of which has a space.
TOTAL, LATE = "the total", "the late penalty"
_WORDS = {"total": TOTAL, "late": LATE}


@dataclass(frozen=True)
class Override:
    """A score that replaces the grader's or a marker's. For `LATE`, the points to take off."""

    score: float
    reason: str = ""


Overrides = dict[tuple[str, str], dict[str, Override]]  # by student and assignment, then exercise


def read_overrides(
    path: Path, entries: Sequence[Entry], exercises: Mapping[str, Sequence[Exercise]]
) -> tuple[Overrides, list[str]]:
    """Return the overrides, and a message for each row that could not be used."""
    table = tables.read_table(path, COLUMNS, needed=COLUMNS[:4])
    students = _Students(entries)
    found: dict[tuple[str, str, str], list[tuple[int, Override]]] = defaultdict(list)
    for number, cells in table.rows:
        lines = [line for cell in cells for line in cell.splitlines()[1:]]
        if any(line.count(table.separator) >= 3 and students.lead(line, table) for line in lines):
            raise tables.unclosed_quotation(path, number)
        try:
            row = _fields(cells, table)
            if not any(row[name] for name in COLUMNS) or row["score"].lower() == "score":
                continue
            entry = _entry(row["assignment"], students.find(row["student"]))
            target, maximum = _target(row["exercise"], entry.assignment, exercises)
            score = tables.number(row["score"])
            if score is None or score > maximum:
                raise ValueError(
                    f"the score {row['score']!r} is not a number from 0 to {maximum:g}"
                )
        except ValueError as error:
            table.problems.append(f"{path.name}, row {number} is not used: {error}.")
        else:
            override = Override(score, row["reason"])
            found[entry.student, entry.assignment, target].append((number, override))

    overrides: Overrides = defaultdict(dict)
    for (student, assignment, target), rows in found.items():
        if len({override.score for _, override in rows}) == 1:
            overrides[student, assignment][target] = rows[-1][1]
        else:
            table.problems.append(
                f"{path.name}, rows {some(str(number) for number, _ in rows)} are not used: they "
                f"give {student} different scores for {target}. Keep one."
            )
    return overrides, table.problems


def write_header(path: Path) -> None:
    """Leave an empty sheet to fill in, unless there is one."""
    with suppress(FileExistsError), path.open("x", encoding="utf-8-sig", newline="") as file:
        file.write(",".join(COLUMNS) + "\r\n")


def _fields(cells: list[str], table: tables.Table) -> dict[str, str]:
    """Name a row's cells. In a text editor, people leave a comma in the reason unquoted."""
    row = dict.fromkeys(COLUMNS, "") | dict(zip(table.header, cells, strict=False))
    extra = [cell for cell in cells[len(table.header) :] if cell]
    split_number = table.separator == "," and row["reason"].isdigit() and row["score"].isdigit()
    if split_number or (extra and table.header[-1] != "reason"):
        raise ValueError(
            f"its cells have shifted. Put text that holds '{table.separator}' in double quotes, "
            "and write scores as in 1.5"
        )
    return row | {"reason": f"{table.separator} ".join([row["reason"], *extra])}


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split())


class _Students:
    """Finds a student by their name in the grades, or by any part of it that only they have."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        self._names: dict[str, set[str]] = defaultdict(set)
        for entry in entries:
            self._entries[entry.student].append(entry)
            for name in (entry.student, *entry.former_names):
                alone = name.removesuffix(f" ({entry.number})")
                forms = {name, files.as_text(name), name.lstrip("0"), alone, entry.number}
                for form in forms - {""}:
                    self._names[_plain(form)].add(entry.student)

    def find(self, typed: str) -> list[Entry]:
        # A spreadsheet writes question marks for letters that it cannot save. The number stays.
        key = typed.rpartition("(")[2].removesuffix(")") if "?" in typed else typed
        names = sorted(self._names.get(_plain(typed)) or self._names.get(_plain(key), set()))
        if typed in self._entries:
            names = [typed]
        if not names:
            raise ValueError(f"there is no student {typed!r}. Copy the name from grades.csv")
        if len(names) > 1:
            raise ValueError(f"{typed!r} could be any of {some(names)}. Copy one from grades.csv")
        return self._entries[names[0]]

    def lead(self, line: str, table: tables.Table) -> bool:
        """Whether a line of text has a student's name as one of its cells."""
        return any(_plain(cell).strip('"') in self._names for cell in line.split(table.separator))


def _entry(typed: str, own: list[Entry]) -> Entry:
    """Find the assignment by its name, or a chapter's sheet by its number."""
    for entry in own:
        chapter = entry.assignment.partition("_")[0]
        same_number = chapter.isdigit() and tables.number(typed) == int(chapter)
        if same_number or _plain(typed).removesuffix(".ipynb") == _plain(entry.assignment):
            return entry
    raise ValueError(
        f"{own[0].student} has no assignment {typed!r}, only {some(e.assignment for e in own)}"
    )


def _target(
    typed: str, assignment: str, exercises: Mapping[str, Sequence[Exercise]]
) -> tuple[str, float]:
    """Return what a row sets, and the most that it can be."""
    own = exercises[assignment]
    for exercise in own:
        named = _plain(typed) in (exercise.id, _plain(exercise.title))
        if named or tables.number(typed) == exercise.number:
            return exercise.id, exercise.points
    if _plain(typed) in _WORDS:
        return _WORDS[_plain(typed)], sum(exercise.points for exercise in own)
    raise ValueError(
        f"{assignment} has no exercise {typed!r}. Write its number (1 to {len(own)}), its id from "
        "exercises.csv, 'total' or 'late'"
    )
