"""Join a platform's gradebook to the submissions: who is in the class, and where each mark goes.

The grade folder remembers what a gradebook said, so leaving out ``--gradebook`` changes no score.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import IntEnum
from pathlib import Path

from lecturetools import CourseError
from lecturetools.grading import store
from lecturetools.grading.intake.columns import Choices, Versions, sheets_of
from lecturetools.grading.intake.downloads import UNNAMED
from lecturetools.grading.intake.gradebook import Column, Gradebook
from lecturetools.grading.intake.submissions import Entry, some, split_name
from lecturetools.grading.status import Status

_TEST_STUDENT = "Student, Test"  # whom Canvas adds when an instructor uses Student View


class _Fit(IntEnum):
    """How much of a student's name is in the name on a submission."""

    NONE = 0
    PART = 1  # as after a change of surname
    WHOLE = 2


@dataclass
class Member:
    """A student whom the gradebook lists."""

    name: str  # as the platform's zip would have it
    labels: list[str]
    late: dict[str, bool]  # for each time of submission that a worksheet has shown
    former_names: list[str] = field(default_factory=list)  # in earlier gradebooks


@dataclass
class Enrolment:
    """For each assignment, its students by their number, and where its marks go."""

    members: dict[str, dict[str, Member]] = field(default_factory=dict)
    choices: Choices = field(default_factory=Choices)

    @classmethod
    def load(cls, state: Path) -> "Enrolment":
        """Return what the folder remembers."""
        stored = store.load(state / "enrolment.json") or asdict(cls())
        members = {
            assignment: {number: Member(**fields) for number, fields in own.items()}
            for assignment, own in stored["members"].items()
        }
        # An earlier release stored the columns that it had guessed with those that it was told.
        choices = stored.get("choices") or {"unconfirmed": stored["columns"]}
        return cls(members, Choices(**choices))

    def save(self, state: Path) -> None:
        """Remember this for the next run."""
        store.save(state / "enrolment.json", asdict(self))

    def take_in(
        self,
        book: Gradebook,
        batch: Sequence[Entry],
        entries: Sequence[Entry],
        column: str | None,
        sheets: str | None = None,
    ) -> dict[Column, Versions]:
        """Learn the class of the assignments in ``batch``. Return the sheets of each column."""
        # A small zip of late work may hold only one of two sheets that were set together.
        named = {name for entry in batch for name in entry.set_with}
        sets = Counter(tuple(e.set_with) for e in entries if e.assignment in named and e.set_with)
        if not sets:
            raise CourseError("No submission is an exercise sheet, so there is nothing to upload.")
        plan = self.choices.plan(book, sets.most_common(1)[0][0], entries, column, sheets)
        for assignment in (name for versions in plan.values() for name in sheets_of(versions)):
            own = [entry for entry in entries if entry.assignment == assignment]
            if not any(entry.anonymous for entry in own):
                self._list_class(book, assignment, own)
        return plan

    def applied_to(self, entries: Sequence[Entry]) -> list[Entry]:
        """Return the entries with their rows and lateness, and one for each who sent nothing."""
        names = {e.number: e.student for e in entries if e.platform == "Canvas"}
        rows = {(entry.student, entry.assignment): entry for entry in entries}
        for assignment in self.members.keys() & {entry.assignment for entry in entries}:
            members = self.members[assignment]
            found = _matched([e for e in entries if e.assignment == assignment], members)
            # Somebody who sent another version keeps the name that it came with.
            versions = sheets_of(self.choices.versions.get(assignment, []))
            in_any = _matched([e for e in entries if e.assignment in versions], members)
            known = names | {number: entry.student for number, entry in in_any.items()}
            for number, member in members.items():
                absent = Entry(known.get(number, member.name), assignment, "")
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
        kept = self.choices.without_other_versions(list(rows.values()))
        return sorted(kept, key=lambda e: (e.student.casefold(), e.student, e.assignment))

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
            former = {old.labels[0], *old.former_names} - {student.name} if old else set()
            members[number] = Member(f"{name} ({number})", student.labels, late, sorted(former))

        found = _matched([e for e in own if e.platform in {"", book.platform}], members)
        # Canvas gives a group's file the number of one member. Moodle gives it the group's, which
        # may by chance be that of some participant. A group may be named after its members.
        fits = {number: _fit(entry, members[number]) for number, entry in found.items()}
        odd = [number for number, fit in fits.items() if fit < _Fit.WHOLE]
        if _Fit.NONE in fits.values() or 2 * len(odd) >= len(found):
            examples = [
                f"{found[n].student}, who has the number of {members[n].labels[0]!r}" for n in odd
            ]
            raise CourseError(
                f"{book.path} does not list the students who handed in {assignment}, such as "
                f"{some(examples or (e.student for e in own), 3, '; ')}. Export the "
                f"{book.platform} sheet of this course and assignment. If a name has changed, "
                "download both files again. Submissions by groups cannot be uploaded."
            )
        self.members[assignment] = members


def _matched(entries: Sequence[Entry], members: dict[str, Member]) -> dict[str, Entry]:
    """Find each member's entry: by number, or by a folder's name that fits nobody else."""
    numbers = defaultdict(set)
    for number, member in members.items():
        for label in (member.name, *member.labels):
            numbers[_letters(label)].add(number)
    found = {entry.number: entry for entry in entries if entry.number in members}
    for entry in (entry for entry in entries if not entry.number):
        name = split_name(entry.student)[0]
        fitting = numbers[_letters(entry.student)] or numbers[_letters(name)]
        if len(fitting) == 1:
            found.setdefault(min(fitting), entry)
    return found


def _fit(entry: Entry, member: Member) -> _Fit:
    """Compare the names on a submission with those that the gradebook has had for its number."""
    # With blind marking, the zip's "Participant (51)" is the worksheet's "Participant 51".
    if not entry.number or _letters(entry.student) in map(_letters, member.labels):
        return _Fit.WHOLE
    return max(
        _fit_of_names(split_name(in_zip)[0], listed, entry.platform)
        for in_zip in (entry.student, *entry.former_names)
        for listed in (member.labels[0], *member.former_names)
    )


def _fit_of_names(in_zip: str, listed: str, platform: str) -> _Fit:
    name = _letters(in_zip).casefold()
    words = [_letters(word).casefold() for word in re.split(r"[\s,_]+", listed)]
    in_quiz = "".join(filter(str.isascii, _letters(listed))) or UNNAMED
    # Moodle may put a group's name before the student's.
    has_all = all(word in name for word in words)
    is_whole = has_all and (platform == "Moodle" or len(name) == len("".join(words)))
    # A spreadsheet writes question marks for letters that it cannot save.
    if is_whole or name == in_quiz or "?" in listed:
        return _Fit.WHOLE
    longer = tuple(word for word in words if len(word) > 2)
    return _Fit.PART if has_all or name.startswith(longer) or name.endswith(longer) else _Fit.NONE


def _letters(name: str) -> str:
    """Shorten a name as Canvas does in a zip.

    >>> _letters("Núñez, Ana-María")
    'núñezanamaría'
    """
    name = unicodedata.normalize("NFC", name.lower())
    return "".join(c for c in name if unicodedata.category(c)[0] in "LMN")
