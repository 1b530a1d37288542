"""Decide which names are one student's.

A platform's number identifies a student, also after a change of name. But a file's name can have
a platform's form by chance, as ``ana_2026_10_hw.ipynb`` has. So a number that two people are seen
to share identifies nobody, from then on, and each of them is known by their name.
"""

import re
from collections import defaultdict
from collections.abc import Callable

from lecturetools.grading.intake.downloads import owner_of_file
from lecturetools.grading.intake.submissions import Entry, some, split_name

# Earlier releases took the number of a Canvas quiz's question for the student's.
_FROM_QUIZ = re.compile(r".*[0-9]_question \([0-9]+\)")


def settle(seen: list[Entry], batch: list[Entry], warn: Callable[[str], None]) -> None:
    """Give each student one name, in the entries of earlier runs and of the new batch."""
    stored = {name for entry in seen for name in (entry.student, _name_in_zip(entry))}
    for entry in batch:
        known, entry.former_names = stored.intersection(entry.former_names), []
        if known:  # a student keeps the name that an earlier release read from a quiz's file
            entry.student = min(known)
            _detach(entry)

    entries = [*seen, *batch]
    false = _false_numbers(entries, batch)
    for entry in entries:
        if entry.number in false:
            _detach(entry)

    before = [entry.student for entry in seen]
    _name_the_anonymous(entries)
    _follow_changes_of_name(entries)
    renamed = {
        f"{old} is now {entry.student}"
        for old, entry in zip(before, seen, strict=True)
        if old != entry.student and split_name(old)[1]
    }
    if renamed:
        warn(f"Taken to be one student, as the number is the same: {some(sorted(renamed), 20)}.")


def _name_in_zip(entry: Entry) -> str:
    """Return the name that the entry came with, which a change of name may have replaced."""
    owner = owner_of_file(entry.attachment)
    return owner.student if owner and split_name(owner.student)[1] else entry.student


def _false_numbers(entries: list[Entry], batch: list[Entry]) -> set[str]:
    """Find the numbers that a platform cannot have given to one student."""
    false = {
        split_name(entry.student)[1]
        for entry in entries
        if entry.false_number or _FROM_QUIZ.fullmatch(entry.student)
    }
    names = defaultdict(set)
    for entry in batch:
        names[entry.number].add(entry.student)
    false |= {number for number, own in names.items() if len(own) > 1}

    # Across batches two names may be one student's, but one upload cannot hold two notebooks.
    uploads = defaultdict(list)
    for entry in entries:
        if entry.platform == "Canvas" and entry.notebook:
            uploads[entry.number, entry.order, entry.assignment].append(entry)
    for (number, _, _), own in uploads.items():
        if len({_name_in_zip(e) for e in own}) > 1 and len({e.notebook for e in own}) > 1:
            false.add(number)
    return false - {""}


def _detach(entry: Entry) -> None:
    """Make it a plain file's entry, and undo what was merged by its number."""
    number = entry.number
    entry.student = _name_in_zip(entry)
    entry.former_names = [name for name in entry.former_names if split_name(name)[1] != number]
    entry.false_number, entry.platform, entry.order, entry.attachment = True, "", 0, ""


def _name_the_anonymous(entries: list[Entry]) -> None:
    """An upload keeps its number when Canvas stops hiding the names."""
    named = {e.order: e for e in entries if e.platform == "Canvas" and e.number and e.order}
    owners = {e.student: named[e.order] for e in entries if e.anonymous and e.order in named}
    for entry in (entry for entry in entries if entry.student in owners):
        entry.former_names, entry.student = [entry.student], owners[entry.student].student


def _follow_changes_of_name(entries: list[Entry]) -> None:
    """Give a student whose name has changed on the platform their newest name everywhere."""
    by_number = defaultdict(list)
    for entry in entries:
        by_number[entry.number].append(entry)
    by_number.pop("", None)
    for same in by_number.values():
        platforms = {entry.platform for entry in same}
        # Moodle's number holds for one assignment only.
        scopes = defaultdict(list)
        for entry in same:
            scopes["" if platforms - {""} == {"Canvas"} else entry.assignment].append(entry)
        for own in scopes.values() if any(platforms) else ():
            newest = max(reversed(own), key=lambda entry: entry.order).student
            names = {name for entry in own for name in (entry.student, *entry.former_names)}
            for entry in own:
                entry.student, entry.former_names = newest, sorted(names - {newest})
