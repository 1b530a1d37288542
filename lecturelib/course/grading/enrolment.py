"""Join a platform's gradebook to the submissions: who is in the class, and where each mark goes.

The grade folder remembers what a gradebook said, so leaving out ``--gradebook`` changes no score.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from lecturelib.course import CourseError
from lecturelib.course.grading import store
from lecturelib.course.grading.gradebook import Column, Gradebook
from lecturelib.course.grading.status import Status
from lecturelib.course.grading.submissions import Entry, some

_TEST_STUDENT = "Student, Test"  # whom Canvas adds when an instructor uses Student View


@dataclass
class Member:
    """A student whom the gradebook lists."""

    name: str  # as the platform's zip would have it
    labels: list[str]
    late: dict[str, bool]  # for each time of submission that a worksheet has shown


@dataclass
class Enrolment:
    """For each assignment, its students by their number, and the id of its column in Canvas."""

    members: dict[str, dict[str, Member]] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, state: Path) -> "Enrolment":
        """Return what the folder remembers."""
        stored = store.load(state / "enrolment.json") or asdict(cls())
        members = {
            assignment: {number: Member(**fields) for number, fields in own.items()}
            for assignment, own in stored["members"].items()
        }
        return cls(members, stored["columns"])

    def save(self, state: Path) -> None:
        """Remember this for the next run."""
        store.save(state / "enrolment.json", asdict(self))

    def take_in(
        self, book: Gradebook, batch: Sequence[Entry], entries: Sequence[Entry], column: str | None
    ) -> dict[Column, list[str]]:
        """Learn the class of the assignments in ``batch``. Return those that each column sums."""
        # A small zip of late work may hold only one of two sheets that were set together.
        named = {name for entry in batch for name in entry.set_with}
        sets = Counter(tuple(e.set_with) for e in entries if e.assignment in named and e.set_with)
        if not sets:
            raise CourseError("No submission is an exercise sheet, so there is nothing to upload.")
        plan = defaultdict(list)
        for assignment in sets.most_common(1)[0][0]:
            own = [entry for entry in entries if entry.assignment == assignment]
            if not any(entry.anonymous for entry in own):
                self._list_class(book, assignment, own)
            chosen = self._column(book, assignment, column, named)
            self.columns[assignment] = chosen.id
            plan[chosen].append(assignment)
        return plan

    def applied_to(self, entries: Sequence[Entry]) -> list[Entry]:
        """Return the entries with their rows and lateness, and one for each who sent nothing."""
        names = {e.number: e.student for e in entries if e.platform == "Canvas"}
        rows = {(entry.student, entry.assignment): entry for entry in entries}
        for assignment in self.members.keys() & {entry.assignment for entry in entries}:
            members = self.members[assignment]
            found = _matched([e for e in entries if e.assignment == assignment], members)
            for number, member in members.items():
                absent = Entry(names.get(number, member.name), assignment, "")
                entry = found.get(number) or replace(absent, statuses=[Status.MISSING])
                late = bool(entry.notebook) and any(member.late.values())
                # overrides.csv may name them as the gradebook does.
                others = {*entry.former_names, member.name, f"{member.labels[0]} ({number})"}
                rows[entry.student, assignment] = replace(
                    entry,
                    gradebook_id=number,
                    statuses=entry.statuses + [Status.LATE] * late,
                    former_names=sorted(others - {entry.student}),
                )
        return sorted(rows.values(), key=lambda e: (e.student.casefold(), e.student, e.assignment))

    def _list_class(self, book: Gradebook, assignment: str, own: Sequence[Entry]) -> None:
        before, members = self.members.get(assignment, {}), {}
        for student in book.students:
            number, old = student.number, before.get(student.number)
            if student.name == _TEST_STUDENT and all(entry.number != number for entry in own):
                continue
            # An older worksheet must not undo lateness. An extension may.
            late = dict(old.late) if old and not student.extended else {}
            late |= {student.handed_in: student.late} if student.handed_in else {}
            name = _letters(student.name) if book.platform == "Canvas" else student.name
            members[number] = Member(f"{name} ({number})", student.labels, late)

        found = _matched([e for e in own if e.platform in {"", book.platform}], members)
        # In Moodle, a group's number may by chance be that of some participant.
        agree = [
            entry.platform != "Moodle" or _same_name(entry.student, members[number])
            for number, entry in found.items()
        ]
        if 2 * sum(agree) <= len(agree):
            raise CourseError(
                f"{book.path} does not list the students who handed in {assignment}, such as "
                f"{some((e.student for e in own), 3)}. Export the {book.platform} sheet of this "
                "course and assignment. Submissions by groups cannot be uploaded."
            )
        self.members[assignment] = members

    def _column(self, book: Gradebook, assignment: str, typed: str | None, now: set[str]) -> Column:
        if book.platform == "Moodle":
            return book.columns[0]
        if typed:
            found = [c for c in book.columns if typed.strip() in {c.header, c.id}] or [
                c for c in book.columns if _words(typed) == _words(c.title)
            ]
        else:
            taken = {column for name, column in self.columns.items() if name not in now}
            free = [column for column in book.columns if column.id not in taken]
            name = _words(assignment)
            found = (
                [c for c in book.columns if c.id == self.columns.get(assignment)]
                or [c for c in free if _words(c.title) in {name, re.sub(r"^ \d+", "", name)}]
                or [c for c in free if name in _words(c.title)]
                or (free if len(book.columns) == 1 else [])
            )
        if len(found) != 1:
            headers = [repr(column.header) for column in found or book.columns]
            raise CourseError(
                f"Cannot tell which column of {book.path.name} is for {typed or assignment}. "
                f"Add --column with one of: {', '.join(headers) or '(it has none)'}. The number "
                "alone will do. If the assignment is not there, publish it and export again."
            )
        if not found[0].points:
            raise CourseError(
                f"{found[0].header} is worth no points in Canvas. Give it some, and export again."
            )
        return found[0]


def _matched(entries: Sequence[Entry], members: dict[str, Member]) -> dict[str, Entry]:
    """Find each member's entry: by number, or by a folder's name that fits nobody else."""
    numbers = defaultdict(set)
    for number, member in members.items():
        for label in member.labels:
            numbers[_letters(label)].add(number)
    found = {entry.number: entry for entry in entries if entry.number in members}
    for entry in entries:
        if not entry.number and len(fitting := numbers[_letters(entry.student)]) == 1:
            found.setdefault(min(fitting), entry)
    return found


def _same_name(student: str, member: Member) -> bool:
    """With blind marking, the zip's "Participant (51)" is the worksheet's "Participant 51"."""
    name = _letters(student)
    return _letters(member.name) in name or name in map(_letters, member.labels)


def _letters(name: str) -> str:
    """Shorten a name as Canvas does in a zip.

    >>> _letters("Núñez, Ana-María")
    'núñezanamaría'
    """
    name = unicodedata.normalize("NFC", name.lower())
    return "".join(c for c in name if unicodedata.category(c)[0] in "LMN")


def _words(title: str) -> str:
    """Spell a title in one way, with a space on each side of each word.

    >>> _words("Homework 01: Slack"), _words("hw1_slack")
    (' hw 1 slack ', ' hw 1 slack ')
    """
    words = re.findall(r"\d+|[^\W\d_]+", title.casefold().replace("homework", "hw"))
    return f" {' '.join(str(int(word)) if word.isdecimal() else word for word in words)} "
