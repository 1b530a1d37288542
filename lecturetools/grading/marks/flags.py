"""Find the submissions that need a look. A flag changes no score, and no student sees it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from lecturetools.grading.intake.submissions import some
from lecturetools.grading.marks import copies
from lecturetools.grading.marks.intents import TOTAL
from lecturetools.grading.marks.scores import Grade, Score, named
from lecturetools.grading.status import Status

_MARKER = re.compile(
    r"^\s*(### (BEGIN|END) (SOLUTION|HIDDEN TESTS)|### (Model answer|Rubric)\s*$)", re.MULTILINE
)


@dataclass(frozen=True)
class Flag:
    """Something for the instructor to judge."""

    student: str
    assignment: str
    kind: str
    detail: str


def find(grades: Sequence[Grade]) -> list[Flag]:
    """Return the flags, in the order of the grades."""
    alike = copies.find(grades)
    return [
        Flag(*row, kind, detail)
        for grade in grades
        for row in [(grade.entry.student, grade.entry.assignment)]
        for kind, detail in (*_of_one(grade), *_low_overrides(grade), *alike[row])
    ]


def _of_one(grade: Grade) -> Iterator[tuple[str, str]]:
    if not grade.work:
        if {*grade.statuses} - {Status.MISSING, Status.UNSETTLED} and not grade.overrides:
            yield "nothing to grade", f"{grade.statuses[0].meaning} The score is 0."
        return
    others = grade.entry.other_files
    if not any(score.cells for score in grade.scores):
        yield "untouched", "Nothing was written in the notebook. Was it saved before it was sent?"
    # A mark, a comment or an override shows that somebody has looked. A blank answer starts with 0.
    unjudged = [s for s in grade.scores if not s.override]
    unread = [
        s
        for s in unjudged
        if s.question and (s.points is None or not (s.question.answer or s.points or s.hint))
    ]
    if unread and others:
        yield "other files", f"{some(others)} came with it, and may answer {named(unread)}."
    coded = [s for s in unjudged if s.exercise.check]
    lost = [s for s in coded if s.points is not None and s.points < s.exercise.points]
    for score in (s for s in lost if s.exercise.id in grade.work.stored_passes):
        saved = f"Lost points on {named([score])}, whose visible check was saved as passed."
        yield "passed at home", f"{saved} The feedback says: {score.hint or score.verdict}"
    if below := [s for s in lost if s.exercise.id in grade.work.answered_later]:
        later = "A cell below the check sets the answer again, and was not counted."
        yield "answer below check", f"Lost points on {named(below)}. {later}"
    if lost and (needs := _unavailable(grade)):
        yield "missing import", f"Lost points on {named(lost)}, and uses {some(needs)}."
    copied = [s for s in grade.scores if _has_markers(s)]
    if copied:
        yield "solutions", f"The markers of the solutions are in {named(copied)}."
    if grade.work.unknown and grade.work.absent:
        unknown, absent = some(grade.work.unknown), some(grade.work.absent)
        yield "other exercises", f"It has {unknown}, which the sheet does not, and lacks {absent}."


def _low_overrides(grade: Grade) -> Iterator[tuple[str, str]]:
    """An override that once raised a score may lower it after a mended check or a resubmission."""
    pairs = [(named([s]), s.points, s.earned) for s in grade.scores if s.override]
    if TOTAL in grade.overrides:
        others = {target: own for target, own in grade.overrides.items() if target != TOTAL}
        pairs.append((TOTAL, grade.points, replace(grade, overrides=others).points))
    for what, given, earned in pairs:
        if given is not None and earned is not None and given < earned:
            yield (
                "low override",
                f"overrides.csv sets {what} to {given:g}, but it earns {earned:g}.",
            )


def _unavailable(grade: Grade) -> list[str]:
    """Name the modules and files that the code needs, and that the grader does not have."""
    assert grade.work
    errors = [result.error for _, result in grade.troubles] + [s.hint for s in grade.scores]
    modules = set(re.findall(r"No module named '([\w.]+)'", "\n".join(errors)))
    code = "\n".join(
        step.cell.source
        for step in grade.work.steps
        if step.role in {"answer", "added"} and step.cell.kind == "code"
    )
    needs = []
    for path in map(PurePosixPath, grade.entry.other_files):
        imported = re.search(rf"(import|from|%run) .*\b{re.escape(path.stem)}\b", code)
        if path.name in code or (path.suffix == ".py" and imported):
            needs.append(f"{path.name} (handed in, but not used in grading)")
            modules.discard(path.stem)
    return needs + [f"{module} (not installed)" for module in sorted(modules)]


def _has_markers(score: Score) -> bool:
    return any(_MARKER.search(cell.source) for cell, _ in score.cells)
