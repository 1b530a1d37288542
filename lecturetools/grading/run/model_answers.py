"""Grade the model answers as a submission, so that a wrong check never meets a student's work."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import joblib

from lecturetools import CourseError
from lecturetools.grading.intake.saved_notebook import Cell, Notebook
from lecturetools.grading.run import batch, confinement
from lecturetools.grading.run.execute import Result
from lecturetools.grading.run.kernel import Limits
from lecturetools.grading.run.restore import Master, Step
from lecturetools.sheets import Assignment

CACHE = Path("build", "model-answers")  # within the course


def require_full_marks(
    assignments: Sequence[Assignment],
    cache: Path,
    limits: Limits,
    jobs: int,
    warn: Callable[[str], None],
) -> list[str]:
    """Raise `CourseError` if a model answer loses points. Name the assignments that did not run."""
    automatic = {a.name: a for a in assignments if not all(e.written for e in a.exercises)}
    programs = {name: _program(assignment) for name, assignment in automatic.items()}
    results, _ = batch.run_all(programs, cache, limits, jobs, warn)
    failures = [
        failure
        for name in results
        for failure in _failures(automatic[name], programs[name], results[name])
    ]
    if failures:
        raise CourseError(
            "\n".join(
                [
                    "Stopped, because a model answer does not earn full marks:",
                    *failures,
                    "Mend the answer or its check in solutions/, and run this command again. "
                    "Run All in that notebook shows the values.",
                ]
            )
        )
    return sorted(automatic.keys() - results.keys())


def require_before_handing_out(
    assignments: Sequence[Assignment], course: Path, seconds: float = Limits.seconds
) -> None:
    """Raise `CourseError` unless every model answer is seen to earn full marks."""
    # The instructor's own code needs no confinement, but students' answers will have to work in it.
    limits = Limits(seconds, confined=confinement.holds())
    unknown = require_full_marks(
        assignments, course / CACHE, limits, joblib.cpu_count(), lambda n: print(n, file=sys.stderr)
    )
    if unknown:
        raise CourseError(f"Stopped, because the model answers of {', '.join(unknown)} cannot run.")
    print("The model answers earn full marks.")


def _program(assignment: Assignment) -> list[Step]:
    answers = {exercise.id: exercise.answer for exercise in assignment.exercises}
    cells = [
        Cell(cell.kind, answers.get(cell.id, cell.source), cell.id)
        for cell in assignment.for_students().cells
    ]
    work = Master(assignment).restore(Notebook(cells))
    return [step for step in work.steps if step.cell.kind == "code"]


def _failures(
    assignment: Assignment, steps: Sequence[Step], results: Sequence[Result]
) -> Iterator[str]:
    for exercise in assignment.exercises:
        own = [(s, r) for s, r in zip(steps, results, strict=True) if s.exercise == exercise.id]
        if any(step.role == "check" and result.verdict != "passed" for step, result in own):
            why = next(filter(None, (r.fault or r.error or r.hint for _, r in own)), "")
            yield f"  {assignment.name}, exercise {exercise.number} ({exercise.title}): {why}"
