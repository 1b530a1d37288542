"""Whose scores have changed since the last run, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from lecturetools.grading import store
from lecturetools.grading.marks.history import History, Part, Record
from lecturetools.grading.marks.intents import TOTAL
from lecturetools.grading.marks.scores import Grade, Score
from lecturetools.grading.status import Status

COLUMNS = ("time", "student", "assignment", "before", "after", "why")
_FIRST_MARK = "marked"


@dataclass(frozen=True)
class Change:
    """A row of the grades in which some score is not what it was."""

    student: str
    assignment: str
    before: float | None
    after: float | None
    why: str
    routine: bool = False  # only that written answers have now been marked

    def __str__(self) -> str:
        scores = f"{_shown(self.before)} -> {_shown(self.after)}"
        return f"{self.student}, {self.assignment}: {scores}. {self.why}"


def compare(history: History, grades: Sequence[Grade]) -> list[Change]:
    """Return the changes, with those that the instructor may not expect first."""
    changes, left = [], dict(history.records)
    for grade in grades:
        if not (old := history.of(grade.entry)):
            continue
        left.pop((old.student, old.assignment), None)
        if reasons := list(_reasons(old, grade)):
            routine = all(reason.endswith(f": {_FIRST_MARK}.") for reason in reasons)
            who = grade.entry.student, grade.entry.assignment
            changes.append(Change(*who, old.points, grade.points, " ".join(reasons), routine))
    changes += [
        Change(old.student, old.assignment, old.points, None, "The row is no longer in the grades.")
        for old in left.values()
        if old.notebook or old.points
    ]
    return sorted(changes, key=lambda change: change.routine)


def updated(history: History, grades: Sequence[Grade], changes: Sequence[Change]) -> History:
    """Return the history that this run leaves."""
    now = datetime.now().isoformat(" ", "minutes")
    log = history.log + [[now, c.student, c.assignment, c.before, c.after, c.why] for c in changes]
    return History({(g.entry.student, g.entry.assignment): _record(g) for g in grades}, log)


def _record(grade: Grade) -> Record:
    entry, parts = grade.entry, {score.exercise.id: _part(score) for score in grade.scores}
    return Record(
        entry.student,
        entry.assignment,
        entry.notebook,
        grade.points,
        parts,
        grade.late_penalty,
        TOTAL in grade.overrides,
        list(dict.fromkeys(grade.intents)),
    )


def _part(score: Score) -> Part:
    check = store.digest(score.exercise.check.encode())[:8]
    basis = score.question.version if score.question else check
    return Part(score.points, score.exercise.points, basis, score.override is not None)


def _reasons(old: Record, grade: Grade) -> Iterator[str]:
    new = _record(grade)
    for score in grade.scores:
        was, now = old.parts.get(score.exercise.id), new.parts[score.exercise.id]
        name = f"Exercise {score.exercise.number}"
        if was is None:
            yield f"{name} is new."
        elif (was.points, was.maximum) != (now.points, now.maximum):
            before, after = (f"{_shown(p.points)}/{p.maximum:g}" for p in (was, now))
            cause = _cause(was, score, other_notebook=old.notebook != new.notebook)
            yield f"{name}, {before} -> {after}: {cause}."
    for name in sorted(old.parts.keys() - new.parts.keys()):
        yield f"The exercise {name} has been removed."
    if old.late_penalty != new.late_penalty:
        yield f"Late penalty, {old.late_penalty:g} -> {new.late_penalty:g}."
    if old.points == new.points:
        return
    if Status.UNSETTLED in grade.statuses:
        yield "The total waits for a row of overrides.csv."
    elif new.total_overridden:
        yield "overrides.csv sets the total."
    elif old.total_overridden:
        yield "overrides.csv no longer sets the total."
    elif old.points is None:
        yield "The total no longer waits."


def _cause(was: Part, score: Score, other_notebook: bool) -> str:
    now = _part(score)
    if score.status == Status.UNSETTLED:
        return "its row in overrides.csv must be settled"
    if now.overridden:
        return "set in overrides.csv"
    if was.overridden:
        return "no longer set in overrides.csv"
    if other_notebook:
        return "another submission counts now"
    if was.maximum != now.maximum:
        return "its points changed" + (", and the mark is rescaled" if score.out_of else "")
    if score.exercise.written:
        if now.points is None:
            return "it has no valid mark now"
        return _FIRST_MARK if was.points is None else "its mark was changed"
    if now.points is None:
        return "the grader could not run it now"
    if was.points is None:
        return "it was not run before, or its override was not settled"
    if not was.basis:
        return "it was run again with today's check and library"
    if was.basis != now.basis:
        return "its check changed"
    return "it was run again, because the limits, the library or other code changed"


def _shown(points: float | None) -> str:
    return "none" if points is None else f"{points:g}"
