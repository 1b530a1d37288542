"""Flag the IDs that students typed into a homework with their own numbers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from lecturelib.course.homework.entries import plain_id
from lecturetools.grading.intake.enrolment import Member
from lecturetools.grading.intake.submissions import some
from lecturetools.grading.marks.flags import Flag
from lecturetools.grading.marks.scores import Grade
from lecturetools.grading.status import Status


def find(
    grades: Sequence[Grade],
    members: Mapping[str, Mapping[str, Member]],
    warn: Callable[[str], None],
) -> list[Flag]:
    """Return the flags. ``members`` has each assignment's class, if a gradebook has listed it."""
    users: dict[tuple[str, str], list[str]] = defaultdict(list)
    for grade in grades:
        for typed in grade.typed_ids:
            users[grade.entry.assignment, typed].append(grade.entry.student)
    known = {name: _own_ids(members.get(name, {})) for name, _ in users}
    for name in (name for name in known if not known[name]):
        warn(f"{name}: nothing shows that the typed IDs are the students' own. --gradebook does.")

    flags = []
    for grade in grades:
        student, name = grade.entry.student, grade.entry.assignment
        found = list(of_one(grade, known.get(name, {}).get(grade.entry.gradebook_id)))
        for typed in grade.typed_ids:
            if others := [other for other in users[name, typed] if other != student]:
                found.append(("shared ID", f"The ID {typed!r} was also used by {some(others)}."))
        flags += [Flag(student, name, kind, detail) for kind, detail in found]
    return flags


def of_one(grade: Grade, own: Collection[str] | None) -> Iterator[tuple[str, str]]:
    """Yield the kind and detail of each flag. ``own`` has the student's IDs, if they are known."""
    if Status.NO_ID in grade.statuses:
        yield "no ID", "No student ID was typed, so the questions that need one earn nothing."
    if len(grade.typed_ids) > 1:
        yield "several IDs", f"The questions were answered for {some(map(repr, grade.typed_ids))}."
    for typed in grade.typed_ids:
        if own is not None and _compared(typed) not in map(_compared, own):
            yield "wrong ID", f"The ID {typed!r} is none of this student's: {some(own, 9, '; ')}."


def _own_ids(members: Mapping[str, Member]) -> dict[str, list[str]]:
    """A cell that other students have too, such as a group or a status, is nobody's ID."""
    labels = {number: dict.fromkeys(member.labels) for number, member in members.items()}
    counts = Counter(label for own in labels.values() for label in own)
    return {n: [label for label in own if counts[label] == 1] for n, own in labels.items()}


def _compared(text: str) -> str:
    """A spreadsheet that saves the gradebook drops a number's leading zeros, or adds ".0"."""
    return plain_id(text).lstrip("0").removesuffix(".0")
