"""The scores that the last run gave, kept so that the next can say what has changed."""

from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lecturelib.text import escape_formula
from lecturetools import CourseError
from lecturetools.grading import spreadsheets, store
from lecturetools.grading.intake import roster
from lecturetools.grading.intake.submissions import Entry
from lecturetools.grading.marks.intents import Intent


@dataclass(frozen=True)
class Part:
    """The score for one exercise, and what it rested on."""

    points: float | None
    maximum: float
    basis: str = ""  # a digest of the check, or the version of a written answer; "" if unknown
    overridden: bool = False


@dataclass(frozen=True)
class Record:
    """One student's scores on one assignment."""

    student: str
    assignment: str
    notebook: str
    points: float | None
    parts: dict[str, Part]  # in the sheet's order
    late_penalty: float = 0
    total_overridden: bool = False
    intents: list[Intent] = field(default_factory=list)  # of their rows in overrides.csv


@dataclass
class History:
    """The last run's records, and the rows of ``changes.csv`` from every run."""

    records: dict[tuple[str, str], Record] = field(default_factory=dict)
    log: list[list[str | float | None]] = field(default_factory=list)

    @classmethod
    def load(cls, out: Path) -> "History":
        """Read a grade folder's history. Call this before its roster is updated."""
        stored = store.load(out / store.FOLDER / "history.json")
        if stored is None:
            history = cls(_from_reports(out))
            if history.records:
                history.save(out)
            return history
        records = []
        for fields in stored["records"]:
            parts = {name: Part(**part) for name, part in fields["parts"].items()}
            intents = [Intent(**intent) for intent in fields.get("intents", [])]
            records.append(Record(**fields | {"parts": parts, "intents": intents}))
        return cls({(r.student, r.assignment): r for r in records}, stored["log"])

    def save(self, out: Path) -> None:
        """Keep it for the next run."""
        records = [asdict(record) for record in self.records.values()]
        store.save(out / store.FOLDER / "history.json", {"records": records, "log": self.log})

    def of(self, entry: Entry) -> Record | None:
        """Return an entry's record, under any name that the student has had."""
        keys = ((name, entry.assignment) for name in (entry.student, *entry.former_names))
        return next((self.records[key] for key in keys if key in self.records), None)


def _from_reports(out: Path) -> dict[tuple[str, str], Record]:
    """lecturelib 0.1 kept no history, but its exercises.csv has the scores."""
    needed = ("student", "assignment", "exercise", "score", "max_score")
    try:
        table = spreadsheets.read_spreadsheet(out / "exercises.csv", needed, needed)
    except CourseError:  # somebody has made a file of their own of it
        return {}
    parts: dict[tuple[str, str], dict[str, Part]] = defaultdict(dict)
    for _, cells in table.rows:
        row = defaultdict(str, zip(table.header, cells, strict=False))
        part = Part(spreadsheets.number(row["score"]), spreadsheets.number(row["max_score"]) or 0)
        parts[row["student"], row["assignment"]][row["exercise"]] = part
    records = {}
    for entry in roster.load(out / store.FOLDER):
        for name in (entry.student, *entry.former_names):
            if own := parts.get((escape_formula(name), entry.assignment)):
                total = round(sum(part.points or 0 for part in own.values()), 6)
                key = entry.student, entry.assignment
                records[key] = Record(*key, entry.notebook, total, own)
    return records
