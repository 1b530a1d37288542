"""Turn verdicts and the instructor's marks into points."""

from dataclasses import dataclass, field

from lecturelib.course.assignment import Exercise
from lecturelib.course.grading.execute import Result
from lecturelib.course.grading.marks import Question, Sheet
from lecturelib.course.grading.notebook import Cell
from lecturelib.course.grading.restore import Step, Work
from lecturelib.course.grading.roster import Entry
from lecturelib.course.grading.status import Status


@dataclass
class Score:
    """One student's outcome on one exercise."""

    exercise: Exercise
    points: float | None  # None until it has been marked, or run
    status: str
    slip: str = ""
    hint: str = ""  # from the check, or the marker's comment
    cells: list[tuple[Cell, Result]] = field(default_factory=list)
    question: Question | None = None


@dataclass
class Grade:
    """One student's outcome on one assignment."""

    entry: Entry
    scores: list[Score]
    statuses: list[Status]
    troubles: list[tuple[Step, Result]]  # the cells, other than checks, that did not run through

    @property
    def points(self) -> float | None:
        """The points so far, or None if the notebook is yet to be run."""
        if Status.NOT_RUN in self.statuses:
            return None
        return round(sum(score.points or 0 for score in self.scores), 6)

    @property
    def maximum(self) -> float:
        """The points that the assignment is worth."""
        return sum(score.exercise.points for score in self.scores)

    @property
    def pending(self) -> float:
        """The points that written answers could still add."""
        return sum(s.exercise.points for s in self.scores if s.status == Status.TO_BE_MARKED)

    @property
    def status(self) -> str:
        """The ``status`` column."""
        return "; ".join(self.statuses)


def program(work: Work) -> list[Step]:
    """Return the steps that are run."""
    return [step for step in work.steps if step.cell.kind == "code"]


def grade_entry(
    entry: Entry,
    exercises: tuple[Exercise, ...],
    work: Work | None,
    results: list[Result] | None,
    sheet: Sheet,
) -> Grade:
    """Score an entry. ``work`` is None without a notebook, and ``results`` if it was not run."""
    if work is None:
        scores = [Score(exercise, 0, entry.statuses[0]) for exercise in exercises]
        return Grade(entry, scores, [Status(status) for status in entry.statuses], [])

    ran = list(zip(program(work), results, strict=True)) if results is not None else []
    checks = {step.exercise: result for step, result in ran if step.role == "check"}
    result_of = {id(step.cell): result for step, result in ran}
    scores = []
    for exercise in exercises:
        cells = [(cell, result_of.get(id(cell), Result())) for cell in work.own(exercise.id)]
        if exercise.written:
            score = _written(entry, exercise, work, sheet)
        elif results is None:
            score = Score(exercise, None, Status.NOT_RUN)
        else:
            score = _automatic(exercise, checks[exercise.id], [result for _, result in cells])
        score.cells = cells
        scores.append(score)

    found = {*entry.statuses, *(result.fault for _, result in ran), *(s.status for s in scores)}
    if work.checks_restored:
        found.add(Status.RESTORED)
    statuses = [status for status in Status if status in found] or [Status.OK]
    troubles = [(s, r) for s, r in ran if s.role != "check" and (r.fault or r.error)]
    return Grade(entry, scores, statuses, troubles)


def _automatic(exercise: Exercise, check: Result, own: list[Result]) -> Score:
    if check.verdict == "passed":
        return Score(exercise, exercise.points, "passed")
    trouble = check if check.fault else None
    if check.verdict == "not-attempted":  # as it seems to a check when the answer's cell broke
        trouble = next((result for result in own if result.fault or result.error), None)
        if trouble is None:
            return Score(exercise, 0, "not attempted")
    if trouble is None:
        return Score(exercise, 0, "failed", check.slip, check.hint)
    if trouble.fault:
        return Score(exercise, 0, "failed", trouble.fault, Status(trouble.fault).meaning)
    return Score(exercise, 0, "failed", "error", f"Your cell raised {trouble.error}")


def _written(entry: Entry, exercise: Exercise, work: Work, sheet: Sheet) -> Score:
    def asked(cells: list[Cell]) -> Question:
        answer = "\n".join(part for cell in cells for part in (cell.source, *cell.images.values()))
        return Question(entry.student, entry.assignment, exercise.id, exercise.points, answer)

    # Some sheets have the answer under a key that takes in the course's own unlinked lines.
    question, other = asked(work.own(exercise.id)), asked(work.own(exercise.id, unlinked=True))
    if other != question and other.key in sheet.marked():
        question = other
    mark = sheet.mark(question)
    status = "marked" if question.answer or mark.points else "not attempted"
    if mark.points is None:
        status = Status.TO_BE_MARKED
    return Score(exercise, mark.points, status, hint=mark.comment, question=question)
