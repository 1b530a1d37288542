"""``overrides.csv``, in which the instructor sets any score and gives the reason."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from lecturelib.text import escape_formula
from lecturetools.grading import spreadsheets
from lecturetools.grading.intake.submissions import Entry, some
from lecturetools.grading.marks import intents
from lecturetools.grading.marks.history import History, Record
from lecturetools.grading.marks.intents import LATE, Intent, Outline
from lecturetools.sheets import Exercise

COLUMNS = ("student", "assignment", "exercise", "score", "reason")


@dataclass(frozen=True)
class Override:
    """A score that replaces the grader's or a marker's. For `LATE`, the points to take off."""

    score: float
    reason: str = ""


@dataclass
class Overrides:
    """One student's rows for one assignment."""

    scores: dict[str, Override] = field(default_factory=dict)  # by exercise's id, TOTAL or LATE
    unsettled: set[str] = field(
        default_factory=set
    )  # what their unused rows are for; "" if unknown
    intents: list[Intent] = field(default_factory=list)  # for the next run


def read_overrides(
    path: Path,
    entries: Sequence[Entry],
    exercises: Mapping[str, Sequence[Exercise]],
    history: History,
    warn: Callable[[str], None],
) -> tuple[dict[tuple[str, str], Overrides], list[str]]:
    """Return the overrides by student and assignment, and a message for each row not used."""
    table = spreadsheets.read_spreadsheet(path, COLUMNS, needed=COLUMNS[:4])
    if note := spreadsheets.encoding_note(path, table, "reason"):
        warn(note)
    students = _Students(entries)
    overrides: dict[tuple[str, str], Overrides] = defaultdict(Overrides)
    found: dict[tuple[str, str, str], list[tuple[int, Override]]] = defaultdict(list)
    all_read = True
    for number, cells in table.rows:
        lines = [line for cell in cells for line in cell.splitlines()[1:]]
        if any(line.count(table.separator) >= 3 and students.lead(line, table) for line in lines):
            raise spreadsheets.unclosed_quotation(path, number)
        row = dict.fromkeys(COLUMNS, "") | dict(zip(table.header, cells, strict=False))
        if not any(row[name] for name in COLUMNS) or row["score"].lower() == "score":
            continue
        where, entry, readings = f"{path.name}, row {number}", None, []
        try:
            entry = _entry(row["assignment"], students.find(row["student"]))
            reason = _reason(row, cells, table)
            now = _outline(exercises[entry.assignment])
            readings = _readings(row, now, history.of(entry))
            overrides[entry.student, entry.assignment].intents += readings
            intent = _settled(readings, now)
        except ValueError as error:
            all_read &= bool(readings)
            waits = _waits(entry.student, entry.assignment) if entry else ""
            table.problems.append(f"{where} is not used: {error}.{waits}")
            if entry:
                targets = {reading.target for reading in readings} or {""}
                overrides[entry.student, entry.assignment].unsettled |= targets
            continue
        if now.maximum(intent.target) is None:
            table.problems.append(
                f"{where} is not used: it gave {entry.student} a score for "
                f"{now.name(intent.target)}. Delete the row."
            )
            continue
        if now.target(intent.typed) != intent.target:
            warn(
                f"{where} says exercise {row['exercise']!r}, and stays with what is now "
                f"{now.name(intent.target)}. Write that id in the row to end this note."
            )
        override = Override(intent.score, reason)
        found[entry.student, entry.assignment, intent.target].append((number, override))

    for (student, assignment, target), rows in found.items():
        if len({override.score for _, override in rows}) > 1:
            overrides[student, assignment].unsettled.add(target)
            table.problems.append(
                f"{path.name}, rows {some(str(number) for number, _ in rows)} are not used: they "
                f"give different scores for {target}. Keep one.{_waits(student, assignment)}"
            )
        elif target not in overrides[student, assignment].unsettled:
            overrides[student, assignment].scores[target] = rows[-1][1]
    for entry in entries:  # a row that is unreadable today may be one of the last run's
        if not all_read and (last := history.of(entry)) and last.intents:
            overrides[entry.student, entry.assignment].intents += last.intents
    return dict(overrides), table.problems


def write_header(path: Path) -> None:
    """Leave an empty sheet to fill in, unless there is one."""
    with suppress(FileExistsError), path.open("x", encoding="utf-8-sig", newline="") as file:
        file.write(",".join(COLUMNS) + "\r\n")


def _waits(student: str, assignment: str) -> str:
    return f" Until that is settled, {student} has no score for {assignment}."


def _reason(row: Mapping[str, str], cells: list[str], table: spreadsheets.Spreadsheet) -> str:
    """Return a row's reason. In a text editor, people leave a comma in it unquoted."""
    extra = [cell for cell in cells[len(table.header) :] if cell]
    split_number = table.separator == "," and row["reason"].isdigit() and row["score"].isdigit()
    if split_number or (extra and table.header[-1] != "reason"):
        raise ValueError(
            f"its cells have shifted. Put text that holds '{table.separator}' in double quotes, "
            "and write scores as in 1.5"
        )
    return f"{table.separator} ".join([row["reason"], *extra])


def _outline(exercises: Sequence[Exercise]) -> Outline:
    return Outline({e.id: e.points for e in exercises}, {_plain(e.title): e.id for e in exercises})


def _readings(row: Mapping[str, str], now: Outline, last: Record | None) -> list[Intent]:
    """Return all that a row may have been written for."""
    number = spreadsheets.number(row["exercise"])
    typed = _plain(row["exercise"]) if number is None else f"{number:g}"
    score, *stated = map(
        spreadsheets.number, re.split(r"\s+of\s+", _plain(row["score"]), maxsplit=1)
    )
    if score is None or any(most is None or score > most for most in stated):
        raise ValueError(f"the score {row['score']!r} is not a number, as in 1.5 or 1.5 of 2")
    known = last.intents if last else []
    before = Outline({name: part.maximum for name, part in last.parts.items()}, {}) if last else now
    targets = intents.targets(typed, score, known, before, now)
    if not targets:
        raise ValueError(
            f"the assignment has no exercise {row['exercise']!r}. Write its number (1 to "
            f"{len(now.points)}), its id from exercises.csv, 'total' or 'late'"
        )
    readings = [
        Intent(typed, score, target, most)
        for target in targets
        for most in stated or intents.maxima(target, score, known, before, now)
        if most is not None
    ]
    if not readings:
        most = now.maximum(targets[0]) or 0
        raise ValueError(f"the score {row['score']!r} is not a number from 0 to {most:g}")
    return readings


def _settled(readings: Sequence[Intent], now: Outline) -> Intent:
    """Return the one meaning of a row, or say why it has none in today's sheet."""
    first, targets = readings[0], sorted({reading.target for reading in readings})
    if targets[1:]:
        raise ValueError(
            f"the exercises have changed, so {first.typed!r} could be "
            f"{' or '.join(map(now.name, targets))}. Write the id that you mean"
        )
    most = now.maximum(first.target)
    others = [reading.maximum for reading in readings if reading.maximum != most]
    # 0 is the same out of any maximum, and a late penalty is out of none.
    if others and most is not None and first.score and first.target != LATE:
        may = "may have been" if readings[1:] else "was"
        raise ValueError(
            f"its score of {first.score:g} {may} given out of {others[0]:g}, and "
            f"{now.name(first.target)} is now out of {most:g}. Write the score that holds now, as "
            f"in '{round(first.score * most / others[0], 2):g} of {most:g}'"
        )
    return first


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
                forms = {name, escape_formula(name), name.lstrip("0"), alone, entry.number}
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

    def lead(self, line: str, table: spreadsheets.Spreadsheet) -> bool:
        """Whether a line of text has a student's name as one of its cells."""
        return any(_plain(cell).strip('"') in self._names for cell in line.split(table.separator))


def _entry(typed: str, own: list[Entry]) -> Entry:
    """Find the assignment by its name, or a chapter's sheet by its number."""
    for entry in own:
        chapter = entry.assignment.partition("_")[0]
        same_number = chapter.isdigit() and spreadsheets.number(typed) == int(chapter)
        if same_number or _plain(typed).removesuffix(".ipynb") == _plain(entry.assignment):
            return entry
    raise ValueError(
        f"{own[0].student} has no assignment {typed!r}, only {some(e.assignment for e in own)}"
    )
