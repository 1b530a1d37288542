"""Turn verdicts and the instructor's marks into points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from lecturelib.course.homework import entries
from lecturetools.grading import spreadsheets
from lecturetools.grading.intake.roster import Entry
from lecturetools.grading.intake.saved_notebook import Cell
from lecturetools.grading.marks.attempts import Attempt, read_attempt
from lecturetools.grading.marks.history import Part, Record
from lecturetools.grading.marks.intents import LATE, TOTAL, Intent
from lecturetools.grading.marks.mark_sheets import MarkSheet, WrittenAnswer
from lecturetools.grading.marks.overrides import Override, Overrides
from lecturetools.grading.run.execute import Result
from lecturetools.grading.run.installs import without_installs
from lecturetools.grading.run.restore import Step, Work
from lecturetools.grading.settings import Penalty
from lecturetools.grading.status import Status
from lecturetools.sheets import Exercise


@dataclass
class Score:
    """One student's outcome on one exercise."""

    exercise: Exercise
    points: float | None  # None until it has been marked, or run
    status: str
    mistake: str = ""  # the name of the first mistake
    hint: str = ""  # from the check, or the marker's comment
    cells: list[tuple[Cell, Result]] = field(default_factory=list)
    question: WrittenAnswer | None = None
    out_of: float | None = None  # the earlier maximum from which its mark was rescaled
    override: Override | None = None
    earned: float | None = None  # the points that the override replaces
    attempt: Attempt | None = None  # at a question with the student's own numbers
    in_parts: Mapping[str, str] = field(default_factory=dict)  # all, if parts have several

    @property
    def mistakes(self) -> Mapping[str, str]:
        """The hint for each of its mistakes, by name."""
        return self.in_parts or ({self.mistake: self.hint} if self.mistake else {})

    @property
    def verdict(self) -> str:
        """The outcome, as the student reads it."""
        if self.override:
            return "The instructor set this score."
        partly = self.status == "failed" and self.points
        return "Partly right." if partly else f"{self.status.capitalize()}."


@dataclass
class Grade:
    """One student's outcome on one assignment."""

    entry: Entry
    scores: list[Score]
    statuses: list[Status]
    troubles: list[tuple[Step, Result]]  # the cells, other than checks, that did not run through
    work: Work | None = None
    overrides: Mapping[str, Override] = field(default_factory=dict)
    penalty: Penalty = field(default_factory=Penalty)
    intents: list[Intent] = field(default_factory=list)
    with_solutions: bool = False  # whether the feedback has the worked solutions of its questions

    @property
    def typed_ids(self) -> list[str]:
        """The IDs for which its questions were answered. There should be one at most."""
        typed = (score.attempt.student_id for score in self.scores if score.attempt)
        return list(dict.fromkeys(filter(None, typed)))

    @property
    def points(self) -> float | None:
        """The points so far, or None if the notebook is yet to be run or an override settled."""
        if Status.UNSETTLED in self.statuses:
            return None
        if TOTAL in self.overrides:
            return self.overrides[TOTAL].score
        if Status.NOT_RUN in self.statuses:
            return None
        return round(self._earned - self.late_penalty, 6)

    @property
    def _earned(self) -> float:
        return sum(score.points or 0 for score in self.scores)

    @property
    def late(self) -> str:
        """The ``late`` column: "yes", "excused" or empty."""
        if LATE in self.overrides:
            return "yes" if self.overrides[LATE].score else "excused"
        return "yes" if Status.LATE in self.statuses else ""

    @property
    def late_penalty(self) -> float:
        """The points taken off for lateness. They never take the total below 0."""
        if not self.late or TOTAL in self.overrides:
            return 0
        own = self.overrides.get(LATE)
        return round(min(own.score if own else self.penalty.of(self.maximum), self._earned), 6)

    @property
    def maximum(self) -> float:
        """The points that the assignment is worth."""
        return round(sum(score.exercise.points for score in self.scores), 6)

    @property
    def pending(self) -> float:
        """The points that written answers could still add."""
        if TOTAL in self.overrides:
            return 0
        return sum(s.exercise.points for s in self.scores if s.status == Status.TO_BE_MARKED)

    @property
    def status(self) -> str:
        """The ``status`` column."""
        return "; ".join(self.statuses)

    @property
    def remarks(self) -> list[tuple[str, str]]:
        """What the student is told about the whole assignment, as (heading, Markdown) pairs."""
        points = "–" if self.points is None else f"{round(self.points, 2):g}"
        total, waiting = f"{points} of {self.maximum:g} points", ""
        if self.pending:
            total += " so far"
            waiting = f"Written answers worth {self.pending:g} more are still to be marked."
        found = [(f"{total}.", waiting)] + [
            (f"{status[0].upper()}{status[1:]}.", status.meaning)
            for status in self.statuses
            if status not in {Status.OK, Status.TO_BE_MARKED}
        ]
        if self.late_penalty:
            found.append((f"Points taken off for lateness: {round(self.late_penalty, 2):g}.", ""))
        if own := self.overrides.get(LATE):
            what = "set the late penalty" if own.score else "excused the lateness"
            found.append((f"The instructor {what}.", own.reason))
        if own := self.overrides.get(TOTAL):
            found.append(("The instructor set this total.", own.reason))
        return found


def named(scores: Sequence[Score]) -> str:
    """Name the exercises of these scores, as in "exercises 1, 3"."""
    numbers = ", ".join(str(score.exercise.number) for score in scores)
    return f"exercise{'s' * (len(scores) > 1)} {numbers}"


def program(work: Work) -> list[Step]:
    """Return the steps that are run."""
    return [step for step in work.steps if step.cell.kind == "code"]


def grade_entry(
    entry: Entry,
    exercises: tuple[Exercise, ...],
    work: Work | None,
    results: list[Result] | None,
    sheet: MarkSheet,
    last: Record | None = None,
    overrides: Overrides | None = None,
    penalty: Penalty | None = None,
) -> Grade:
    """Score an entry. ``work`` is None without a notebook, and ``results`` if it was not run.

    ``last`` is what the last run gave this student, and ``overrides`` their rows of overrides.csv.
    """
    overrides, penalty = overrides or Overrides(), penalty or Penalty()
    unsettled = [Status.UNSETTLED] if overrides.unsettled else []
    if work is None:
        scores = [_overridden(Score(e, 0, entry.statuses[0]), overrides) for e in exercises]
        statuses = [Status(status) for status in entry.statuses] + unsettled
        return Grade(
            entry, scores, statuses, [], None, overrides.scores, penalty, overrides.intents
        )

    same_notebook = last.parts if last and last.notebook == entry.notebook else {}
    ran = list(zip(program(work), results, strict=True)) if results is not None else []
    checks = {step.exercise: result for step, result in ran if step.role == "check"}
    result_of = {id(step.cell): result for step, result in ran}
    scores = []
    for exercise in exercises:
        cells = [(cell, result_of.get(id(cell), Result())) for cell in work.own(exercise.id)]
        if exercise.written:
            score = _written(entry, exercise, work, sheet, same_notebook.get(exercise.id))
        elif results is None:
            score = Score(exercise, None, Status.NOT_RUN)
        elif exercise.pool:
            attempt = read_attempt(exercise.pool, checks[exercise.id])
            score = _own_numbers(exercise, attempt, checks[exercise.id].fault)
        else:
            score = _automatic(exercise, checks[exercise.id], [result for _, result in cells])
        score.cells = cells if not score.question or score.question.answer else []
        scores.append(_overridden(score, overrides))

    found = {*entry.statuses, *(result.fault for _, result in ran), *(s.status for s in scores)}
    found.update(unsettled)
    if any(s.attempt and not s.attempt.student_id for s in scores):
        found.add(Status.NO_ID)
    if work.checks_restored:
        found.add(Status.RESTORED)
    if any(without_installs(s.cell.source) != s.cell.source for s in program(work)):
        found.add(Status.INSTALL)
    if TOTAL in overrides.scores:
        found.discard(Status.TO_BE_MARKED)
    statuses = [status for status in Status if status in found] or [Status.OK]
    troubles = [(s, r) for s, r in ran if s.role != "check" and (r.fault or r.error)]
    return Grade(
        entry, scores, statuses, troubles, work, overrides.scores, penalty, overrides.intents
    )


def _overridden(score: Score, overrides: Overrides) -> Score:
    if score.exercise.id in overrides.unsettled:
        return replace(score, points=None, status=Status.UNSETTLED)
    if override := overrides.scores.get(score.exercise.id):
        return replace(
            score,
            points=override.score,
            status="overridden",
            override=override,
            earned=score.points,
        )
    return score


def _automatic(exercise: Exercise, check: Result, own: list[Result]) -> Score:
    if check.verdict == "passed":
        return Score(exercise, exercise.points, "passed")
    trouble = check if check.fault else None
    if check.verdict == "not-attempted":  # as it seems to a check when the answer's cell broke
        trouble = next((result for result in own if result.fault or result.error), None)
        if trouble is None:
            return Score(exercise, 0, "not attempted")
    if trouble is None:
        points = round(check.credit * exercise.points, 2)
        return Score(exercise, points, "failed", check.mistake, check.hint, in_parts=check.in_parts)
    if trouble.fault:
        return Score(exercise, 0, "failed", trouble.fault, Status(trouble.fault).meaning)
    return Score(exercise, 0, "failed", "error", f"Your cell raised {trouble.error}")


def _own_numbers(exercise: Exercise, attempt: Attempt | None, fault: str) -> Score:
    if attempt is None:
        hint = Status(fault).meaning if fault else "Your code kept the check from finishing."
        return Score(exercise, 0, "failed", fault or "unfinished", hint)
    if not attempt.student_id:
        return Score(exercise, 0, "failed", "no-id", Status.NO_ID.meaning, attempt=attempt)
    points = exercise.points * entries.share_of(attempt.outcomes)
    status = entries.status_of(attempt.outcomes).replace("-", " ")
    mistake, hint = next(iter(attempt.mistakes), ("", ""))
    return Score(
        exercise,
        round(points, 2),
        status,
        mistake,
        hint,
        attempt=attempt,
        in_parts=dict(attempt.mistakes),
    )


def _written(
    entry: Entry, exercise: Exercise, work: Work, sheet: MarkSheet, last: Part | None
) -> Score:
    def asked(cells: list[Cell]) -> WrittenAnswer:
        answer = "\n".join(part for cell in cells for part in (cell.source, *cell.images.values()))
        row = entry.student, entry.assignment, exercise.id
        return WrittenAnswer(*row, exercise.points, answer, tuple(entry.former_names))

    # Some sheets have the answer under a key that takes in the course's own unlinked lines.
    question, other = asked(work.own(exercise.id)), asked(work.own(exercise.id, unlinked=True))
    if other != question and sheet.versions(other).get(other.version):
        question = other
    elif last:
        in_place = any(s.role == "answer" and s.exercise == exercise.id for s in work.steps)
        question = _as_marked(question, last, sheet.versions(question), in_place)
    mark = sheet.mark(question)
    status = "marked" if question.answer or mark.points else "not attempted"
    if mark.points is None:
        status = Status.TO_BE_MARKED
    return Score(
        exercise, mark.points, status, hint=mark.comment, question=question, out_of=mark.out_of
    )


def _as_marked(
    question: WrittenAnswer, last: Part, marks: dict[str, str], in_place: bool
) -> WrittenAnswer:
    """Keep the row of a notebook that has not changed, however the sheet's text has.

    ``marks`` has each version of the answer in the sheets. ``in_place`` says that the answer's own
    cell is filled in, so that the answer cannot be blank.
    """
    version = last.basis
    if not version and question.version not in marks:  # lecturelib 0.1 did not record it
        same = [
            v for v, typed in marks.items() if typed and spreadsheets.number(typed) == last.points
        ]
        only = [*marks] if len(marks) == 1 and not in_place else []
        version = (same or only or [""])[-1]
    if version == question.version or not marks.get(version):
        return question
    if version == replace(question, answer="").version:
        return question if in_place else replace(question, answer="")
    return replace(question, marked_as=version)
