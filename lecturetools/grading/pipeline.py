"""The steps of one run of the grader."""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from lecturetools import CourseError
from lecturetools.files import Kind, refuse_other
from lecturetools.grading import out_folder, store
from lecturetools.grading.intake import roster
from lecturetools.grading.intake.enrolment import Enrolment
from lecturetools.grading.intake.gradebook import read_gradebook
from lecturetools.grading.intake.saved_notebook import Notebook, read_submission
from lecturetools.grading.intake.submissions import Entry, read_batch, some
from lecturetools.grading.marks import changes, flags, markers, overrides, scores, typed_ids
from lecturetools.grading.marks.changes import Change
from lecturetools.grading.marks.flags import Flag
from lecturetools.grading.marks.history import History
from lecturetools.grading.reports import typeset, upload, web_pages
from lecturetools.grading.run import batch, confinement, model_answers
from lecturetools.grading.run.kernel import Limits
from lecturetools.grading.run.restore import Master, Work
from lecturetools.grading.settings import Penalty, Settings
from lecturetools.grading.status import Status
from lecturetools.sheets import Assignment


@dataclass(frozen=True)
class Findings:
    """What a run found."""

    grades: list[scores.Grade]
    executed: int  # how many notebooks had to be run
    problems: list[str]  # what the instructor must mend in the sheets
    flags: list[Flag] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    new: int = 0  # how many rows of the grades the last run did not have
    to_mark: dict[str, int] = field(default_factory=dict)  # how many answers each marker has left
    uploaded: list[str] = field(default_factory=list)  # a line about each column that was filled


def grade(
    submissions: Path,
    out: Path,
    assignments: Sequence[Assignment],
    limits: Limits,
    jobs: int,
    settings: Settings | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
    sheets: str | None = None,
) -> Findings:
    """Grade ``submissions``, merge the marks and overrides, and write every report into ``out``.

    Without ``settings``, those of the last run hold. With a ``gradebook``, ``upload/`` is written
    too. ``column`` may say which of Canvas's columns to fill, and ``sheets`` what goes into it.
    """
    if out.resolve().is_relative_to(submissions.resolve()):
        raise CourseError(f"{out} is within the submissions. Give an --out beside them.")
    refuse_other(out, Kind.GRADES)
    if limits.confined:
        confinement.require()
    limits = replace(limits, hidden=(submissions, out, *([gradebook] if gradebook else [])))
    notes: list[str] = []

    def warn(note: str) -> None:
        notes.append(note)
        tqdm.write(note, file=sys.stderr)

    state = out / store.FOLDER
    settings = settings or Settings.load(state)
    penalty = Penalty.parse(settings.late_penalty)
    history = History.load(out)
    masters = {assignment.name: Master(assignment) for assignment in assignments}
    book = read_gradebook(gradebook) if gradebook else None
    handed_in = read_batch(submissions, state, masters, warn)
    entries = roster.update(submissions, state, masters, warn, handed_in)
    enrolment = Enrolment.load(state)
    plan = enrolment.take_in(book, handed_in, entries, column, sheets) if book else {}
    entries = enrolment.applied_to(entries)
    works = {_name(e): _restored(e, masters[e.assignment], state) for e in entries if e.notebook}
    for assignment in assignments:
        own = [
            (e, works[_name(e)]) for e in entries if e.notebook and e.assignment == assignment.name
        ]
        _refuse_unmatched(assignment, own, history)
    graded = {entry.assignment for entry in entries if entry.notebook}
    in_use = [assignment for assignment in assignments if assignment.name in graded]
    model_answers.require_full_marks(in_use, state / "results", limits, jobs, warn)
    programs = {name: scores.program(work) for name, work in works.items()}
    results, executed = batch.run_all(programs, state / "results", limits, jobs, warn)

    # Read only now: the instructor may have been marking while the notebooks ran.
    sheet = markers.read_sheets(out, settings.markers, warn)
    exercises = {"": ()} | {assignment.name: assignment.exercises for assignment in assignments}
    set_scores, problems = overrides.read_overrides(
        out / "overrides.csv", entries, exercises, history, warn
    )
    grades = [
        scores.grade_entry(
            entry,
            exercises[entry.assignment],
            works.get(_name(entry)),
            results.get(_name(entry)),
            sheet,
            history.of(entry),
            set_scores.get((entry.student, entry.assignment)),
            penalty,
        )
        for entry in entries
    ]
    for each in grades:
        each.with_solutions = each.entry.assignment in settings.solutions
    _note_stale_marks(grades, history, warn)
    tallies = [tally for own in web_pages.tallies(grades).values() for tally in own]
    written = [score for tally in tallies for _, score in tally.rows]
    questions = [score.question for score in written if score.question]
    unmarked = {s.question for s in written if s.question and s.status == Status.TO_BE_MARKED}
    markers.note_lost_marks(sheet, unmarked, warn)
    markers.relabel(questions, sheet, settings.hide_names)
    sheet.extend(questions)
    shares = markers.hand_out(questions, sheet, settings.markers, settings.hide_names)
    overrides.write_header(out / "overrides.csv")
    problems = [problem for own in (sheet, *sheet.markers) for problem in own.problems] + problems

    flagged = flags.find(grades) + typed_ids.find(grades, enrolment.members, warn)
    changed = changes.compare(history, grades)
    new = sum(history.of(entry) is None for entry in entries)
    history = changes.updated(history, grades, changed)
    with typeset.cached_in(state / "maths", warn):
        content, uploaded = upload.upload(book, plan, grades, warn) if book else ({}, [])
        if not book and (out / upload.FEEDBACK).exists():
            warn("upload/ is emptied, as it would be out of date. --gradebook writes it again.")
        content |= web_pages.reports(grades, problems + notes, flagged, changed)
        content |= web_pages.marker_pages(grades, shares, settings.hide_names)
    out_folder.publish(
        out, content | {"changes.csv": out_folder.table(changes.COLUMNS, history.log)}, warn
    )
    settings.save(state)
    enrolment.save(state)
    history.save(out)
    to_mark = {name: len(unmarked.intersection(share)) for name, share in shares.items()}
    return Findings(grades, executed, problems, flagged, changed, new, to_mark, uploaded)


def _name(entry: Entry) -> str:
    return f"{entry.student}/{entry.assignment}"


def _restored(entry: Entry, master: Master, state: Path) -> Work:
    path = roster.stored_copy(state, entry.notebook)
    notebook = read_submission(path.read_bytes()) if path.exists() else None
    if not isinstance(notebook, Notebook):
        path.unlink(missing_ok=True)
        raise CourseError(
            f"The copy of {entry.student}'s work is lost. Grade {entry.source} again."
        )
    return master.restore(notebook)


def _refuse_unmatched(
    assignment: Assignment, own: Sequence[tuple[Entry, Work]], history: History
) -> None:
    """Stop if an exercise's id has changed since the sheet was handed out, as its marks would go.

    An odd notebook or two that never had a score for the exercise is flagged instead.
    """
    ids = {exercise.id for exercise in assignment.exercises}
    odd, was_scored = [], False
    for entry, work in own:
        last = history.of(entry)
        scored = set(last.parts) if last and last.notebook == entry.notebook else set()
        if scored - ids and ids - scored:
            odd.append((entry.student, sorted(scored - ids), sorted(ids - scored)))
            was_scored = True
        elif work.unknown and work.absent:
            odd.append((entry.student, list(work.unknown), list(work.absent)))
    if was_scored or 2 * len(odd) > len(own):
        (_, old, new), name = odd[0], assignment.name
        mend = (
            f"If that is the same exercise, open solutions/{name}.ipynb in a text editor and "
            f"replace {new[0]} with {old[0]} in its cells' ids. If not, put back the exercise that "
            "was handed out."
        )
        if any(exercise.pool for exercise in assignment.exercises if exercise.id in new):
            mend = (
                f"A question that is drawn again has other numbers. Put back the {name}.recipe and "
                f"{name}.questions in solutions/ from which the sheet was handed out."
            )
        raise CourseError(
            f"The answers to {some(old)} match no exercise of {name}, in the submissions of "
            f"{some(student for student, _, _ in odd)}. The sheet has {some(new)} instead. {mend} "
            "No grade has been changed."
        )


def _note_stale_marks(
    grades: Sequence[scores.Grade], history: History, warn: Callable[[str], None]
) -> None:
    """Name the marks and overrides that were given before something changed."""
    rescaled = defaultdict(list)
    for grade in grades:
        entry, last = grade.entry, history.of(grade.entry)
        if last and last.notebook != entry.notebook and grade.overrides:
            warn(
                f"{entry.student}, {entry.assignment}: another submission counts now, and "
                "overrides.csv still applies. Check that it should."
            )
        for score in grade.scores:
            if score.out_of and not score.override:
                rescaled[entry.assignment, score.exercise, score.out_of].append(entry.student)
    for (assignment, exercise, out_of), students in rescaled.items():
        warn(
            f"{assignment}, exercise {exercise.number} is now worth {exercise.points:g}. Marks "
            f"given out of {out_of:g} are rescaled, for {some(students)}. To mark one afresh, "
            "change both max_score and mark in its row."
        )
