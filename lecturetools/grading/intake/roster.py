"""Decide which submission counts for each student and assignment.

Every submission that has been seen is kept, in the order in which each was first seen, and the
choice is made afresh from all of them. So grading a zip a second time changes nothing, and where
the platform says which submission is newer, the order of grading does not matter.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from pathlib import Path

from lecturetools import CourseError
from lecturetools.grading import store
from lecturetools.grading.intake import identities
from lecturetools.grading.intake.downloads import owner_of_file
from lecturetools.grading.intake.submissions import Entry, read_batch, stored_copy, were_set
from lecturetools.grading.run.restore import Master
from lecturetools.grading.status import Status

__all__ = ["Entry", "load", "stored_copy", "update"]

_Roster = dict[tuple[str, str], Entry]  # by student and assignment


def update(
    source: Path,
    state: Path,
    masters: Mapping[str, Master],
    warn: Callable[[str], None],
    batch: list[Entry] | None = None,
) -> list[Entry]:
    """Add ``source`` to what earlier runs took in, and return the entries that count, in order.

    Grading a folder again follows what was renamed or removed in it. A zip only ever adds, since
    platforms give every download the same name. ``batch`` is ``source``, if that is read already.
    """
    batch = batch or read_batch(source, state, masters, warn)
    seen = [entry for entry in load(state) if entry.assignment]
    identities.settle(seen, batch, warn)
    before = _choose(seen)
    if source.is_dir():
        seen = _follow_folder(seen, batch, warn)
    # lecturelib 0.1 kept the submissions that had been replaced in a file of their own.
    replaced = {tuple(row[1:]) for row in store.load(state / "replaced.json") or []}
    places = {_identity(entry): place for place, entry in enumerate(seen)}
    earlier = []
    for entry in batch:
        if (place := places.get(_identity(entry))) is not None:
            seen[place] = _seen_again(seen[place], entry)
        elif not source.is_dir() and (entry.source, entry.notebook) in replaced:
            earlier.append(entry)
        else:
            seen.append(entry)
    seen = earlier + seen
    store.save(state / "roster.json", [asdict(entry) for entry in seen])

    roster = _choose(seen)
    for entry in batch:
        if old := before.get(key := (entry.student, entry.assignment)):
            _explain(entry, old, roster[key], warn)
    # A stray notebook in a small zip of late work does not make the others' "missing".
    due = were_set(e.assignment for e in roster.values() if e.notebook and not e.untouched)
    entries = sorted(
        (e for e in roster.values() if e.statuses != [Status.MISSING] or e.assignment in due),
        key=lambda e: (e.student.casefold(), e.student, e.assignment),
    )
    for name in sorted({entry.assignment for entry in entries} - {"", *masters}):
        warn(f"solutions/ no longer has {name}, so its rows are left out.")
    return [entry for entry in entries if entry.assignment in {"", *masters}]


def load(state: Path) -> list[Entry]:
    """Return every submission that earlier runs took in."""
    path = state / "roster.json"
    stored = store.load(path)
    if stored is None and path.exists():
        raise CourseError(
            f"{path} is damaged. Delete it, and grade each zip or folder again, oldest first. "
            "Your marks are not affected."
        )
    entries = [Entry(**fields) for fields in stored or []]
    for entry, fields in zip(entries, stored or [], strict=True):
        # lecturelib 0.1 took a Canvas file's whole name for the student's, if it had a vowel sign.
        owner = "platform" not in fields and owner_of_file(entry.file)
        if owner and owner.platform == "Canvas" and entry.file.startswith(f"{entry.student}."):
            entry.former_names, entry.student = [entry.student], owner.student
            entry.platform, entry.order, entry.file = owner.platform, owner.order, owner.name
            entry.statuses += [Status.LATE] * (owner.late and bool(entry.notebook))
    return entries


def _identity(entry: Entry) -> tuple[object, ...]:
    return entry.student, entry.assignment, entry.source, entry.notebook or entry.statuses[0]


def _seen_again(old: Entry, new: Entry) -> Entry:
    """Merge two sightings of one notebook, with the same result whichever came first."""
    if new.platform == "Canvas":  # the very same file may have been handed in again, late
        kept = max(new, old, key=lambda e: (e.order, Status.LATE in e.statuses))
    else:
        kept = replace(new, order=min(filter(None, (old.order, new.order)), default=0))
    other_files = {*old.other_files, *new.other_files} if new.order else new.other_files
    former_names = {*old.former_names, *new.former_names}
    return replace(
        kept,
        other_files=sorted(other_files),
        former_names=sorted(former_names),
        set_with=max(old.set_with, new.set_with, key=len),
    )


def _choose(seen: list[Entry]) -> _Roster:
    by_row = defaultdict(list)
    for entry in seen:
        by_row[entry.student, entry.assignment].append(entry)
    return {row: _that_counts(own) for row, own in by_row.items()}


def _that_counts(own: list[Entry]) -> Entry:
    """Return the newest submission, but never a broken or untouched one in place of real work."""

    def worth(entry: Entry) -> tuple[bool, ...]:
        return bool(entry.notebook), not entry.untouched, entry.statuses != [Status.MISSING]

    def age(entry: Entry) -> tuple[float, bool]:
        if entry.platform == "Canvas":
            return entry.order, Status.LATE in entry.statuses
        # Moodle's zip has the time of the download, so a notebook dates from its first zip.
        return min(e.order for e in own if e.order and e.notebook == entry.notebook), False

    best, *rest = [entry for entry in own if worth(entry) == max(map(worth, own))]
    for entry in rest:
        if not (entry.order and best.order and age(entry) < age(best)):
            best = entry
    return replace(
        best,
        # Canvas takes feedback only for a file of the latest submission.
        attachment=max(reversed(own), key=lambda entry: entry.order).attachment,
        other_files=sorted({name for entry in own for name in entry.other_files}),
        former_names=sorted({name for entry in own for name in entry.former_names}),
    )


def _explain(entry: Entry, old: Entry, counts: Entry, warn: Callable[[str], None]) -> None:
    """Say what became of a submission that differs from the one that counted before."""
    if not old.notebook or entry.notebook == old.notebook or entry.statuses == [Status.MISSING]:
        return
    who, earlier = f"{entry.student}, {entry.assignment}", Path(old.source).name
    if counts.notebook == entry.notebook:
        warn(f"{who}: {entry.file or entry.statuses[0]} replaces the submission from {earlier}.")
    elif not entry.notebook or entry.untouched:
        fault = "nothing attempted" if entry.notebook else entry.statuses[0]
        which = "later" if 0 < entry.order < counts.order else "earlier"
        warn(f"{who}: {fault} this time, so the {which} submission still counts.")
    else:
        warn(
            f"{who}: the resubmission from {earlier} still counts. To go back to {entry.file}, "
            f"put it in a new folder as '{entry.student}/{Path(entry.file).name}' and grade that."
        )


def _follow_folder(
    seen: list[Entry], batch: list[Entry], warn: Callable[[str], None]
) -> list[Entry]:
    """Forget what this folder no longer holds, for each assignment that it is still the folder of.

    If most of an assignment's notebooks have gone, the folder has been filled with another week's
    work, and one or two old notebooks have come along.
    """
    source, held = batch[0].source, {_identity(entry) for entry in batch}
    for assignment in sorted({entry.assignment for entry in batch}):
        now = [entry for entry in batch if entry.assignment == assignment]
        before = [e for e in seen if (e.assignment, e.source) == (assignment, source)]
        students = {entry.student for entry in now if entry.statuses != [Status.MISSING]}
        graded = [entry for entry in before if entry.notebook]
        gone = []
        for old in (entry for entry in graded if entry.student not in students):
            copies = [entry for entry in now if entry.notebook == old.notebook]
            renamed = [e for e in copies if e.student not in {b.student for b in before}]
            if len(renamed) == 1:  # their marks go with them
                renamed[0].former_names = [*old.former_names, old.student]
            gone += [old] * (not copies)
        if 2 * len(gone) > len(graded):
            continue
        for entry in now:
            same = [old for old in before if old.student == entry.student]
            entry.former_names = sorted({n for e in (entry, *same) for n in e.former_names})
        stale = [
            e
            for e in before
            if _identity(e) not in held and not (e.order and e.student in students)
        ]
        seen = [entry for entry in seen if entry not in stale]
        for entry in gone:
            warn(
                f"{entry.student}, {assignment}: {entry.file} has gone from "
                f"{Path(entry.source).name}, and no longer counts."
            )
    return seen
