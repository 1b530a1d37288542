"""Find the submissions that need a look. A flag changes no score, and no student sees it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from lecturetools.grading.intake.submissions import some
from lecturetools.grading.marks.intents import TOTAL
from lecturetools.grading.marks.scores import Grade, Score
from lecturetools.grading.status import Status

# Fewer characters than this, spaces apart, are often the same in honest work.
LONG = 200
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
    alike = _alike(grades)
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
        yield "other files", f"{some(others)} came with it, and may answer {_exercises(unread)}."
    coded = [s for s in unjudged if s.exercise.check]
    lost = [s for s in coded if s.points is not None and s.points < s.exercise.points]
    for score in (s for s in lost if s.exercise.id in grade.work.stored_passes):
        saved = f"Lost points on {_exercises([score])}, whose visible check was saved as passed."
        yield "passed at home", f"{saved} The feedback says: {score.hint or score.verdict}"
    if below := [s for s in lost if s.exercise.id in grade.work.answered_later]:
        later = "A cell below the check sets the answer again, and was not counted."
        yield "answer below check", f"Lost points on {_exercises(below)}. {later}"
    if lost and (needs := _unavailable(grade)):
        yield "missing import", f"Lost points on {_exercises(lost)}, and uses {some(needs)}."
    copied = [s for s in grade.scores if _is_from_solutions(s)]
    if copied:
        yield "solutions", f"Text or markers from the solutions are in {_exercises(copied)}."
    if grade.work.unknown and grade.work.absent:
        unknown, absent = some(grade.work.unknown), some(grade.work.absent)
        yield "other exercises", f"It has {unknown}, which the sheet does not, and lacks {absent}."


def _low_overrides(grade: Grade) -> Iterator[tuple[str, str]]:
    """An override that once raised a score may lower it after a mended check or a resubmission."""
    pairs = [(_exercises([s]), s.points, s.earned) for s in grade.scores if s.override]
    if TOTAL in grade.overrides:
        others = {target: own for target, own in grade.overrides.items() if target != TOTAL}
        pairs.append((TOTAL, grade.points, replace(grade, overrides=others).points))
    for what, given, earned in pairs:
        if given is not None and earned is not None and given < earned:
            yield (
                "low override",
                f"overrides.csv sets {what} to {given:g}, but it earns {earned:g}.",
            )


def _exercises(scores: Sequence[Score]) -> str:
    numbers = ", ".join(str(score.exercise.number) for score in scores)
    return f"exercise{'s' * (len(scores) > 1)} {numbers}"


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


def _is_from_solutions(score: Score) -> bool:
    typed = "\n".join(cell.source for cell, _ in score.cells)
    model = _squeezed(score.exercise.answer)
    is_model = score.exercise.written and len(model) >= LONG and model in _squeezed(typed)
    return is_model or bool(_MARKER.search(typed))


def _alike(grades: Sequence[Grade]) -> dict[tuple[str, str], list[tuple[str, str]]]:
    """Flag long work that two students share: all of a notebook, or one written answer."""
    groups: dict[tuple[str, str, tuple[str, ...]], list[str]] = defaultdict(list)
    for grade in grades:
        texts = [_own_text(score) for score in grade.scores]
        parts = [("Every answer", texts)] + [
            (f"The answer to {_exercises([score])}", [text])
            for score, text in zip(grade.scores, texts, strict=True)
            if score.exercise.written
        ]
        for what, own in parts:
            if sum(map(len, own)) >= LONG:
                groups[grade.entry.assignment, what, tuple(own)].append(grade.entry.student)

    found: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    said = set()
    for (assignment, what, _), students in sorted(groups.items()):  # "Every answer" comes first
        if len(students) > 1 and (assignment, *students) not in said:
            said.add((assignment, *students))
            for student in students:
                others = some(other for other in students if other != student)
                detail = f"{what} is the same as that of {others}."
                found[student, assignment].append(("identical", detail))
    return found


def _own_text(score: Score) -> str:
    given = {_squeezed(line) for line in score.exercise.blank.splitlines()}
    lines = (_squeezed(line) for cell, _ in score.cells for line in cell.source.splitlines())
    pictures = [url for cell, _ in score.cells for url in cell.images.values()]
    return "".join([line for line in lines if line not in given] + pictures)


def _squeezed(text: str) -> str:
    return "".join(text.split())
