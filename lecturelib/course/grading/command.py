"""``lecturelib grade``: its arguments, and the steps of a run."""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import joblib

from lecturelib.course import CourseError, material
from lecturelib.course.assignment import Assignment, read_assignment
from lecturelib.course.files import Kind, refuse_other, write_atomically

try:
    from tqdm import tqdm

    from lecturelib.course.grading import batch, files, reports, roster, scores, store
except ModuleNotFoundError as error:
    raise CourseError(
        f'Grading needs {error.name}. In the repository, run: python -m pip install -e ".[grade]"'
    ) from None
from lecturelib.course.grading.kernel import Limits
from lecturelib.course.grading.marks import Sheet
from lecturelib.course.grading.notebook import Notebook, read_notebook
from lecturelib.course.grading.restore import Master, Work
from lecturelib.course.grading.status import Status


@dataclass(frozen=True)
class Run:
    """What a run found."""

    grades: list[scores.Grade]
    executed: int  # how many notebooks had to be run
    problems: list[str]  # what the instructor must mend in the marks sheet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder of <student>/<notebook>.ipynb, or a zip from Canvas or Moodle",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="where grades and feedback go"
    )
    parser.add_argument(
        "--timeout",
        type=_positive,
        default=Limits.seconds,
        metavar="SECONDS",
        help="the most that one cell may take (default: %(default)s)",
    )
    parser.add_argument(
        "--memory",
        type=_positive,
        default=Limits.megabytes,
        metavar="MB",
        help="the most that one notebook may hold (default: %(default)s)",
    )
    parser.add_argument(
        "--jobs",
        type=_positive,
        default=joblib.cpu_count(),  # it respects a container's CPU quota
        metavar="N",
        help="how many notebooks to run at once (default: one for each core that it may use)",
    )


def run(args: argparse.Namespace) -> int:
    """Grade, say what is left to do, and fail only if the instructor has something to mend."""
    assignments = [read_assignment(path) for path in material.solutions()]
    limits, out = Limits(args.timeout, args.memory), args.out
    done = grade(args.submissions, out, assignments, limits, math.ceil(args.jobs))

    students = {g.entry.student for g in done.grades}
    notebooks = sum(bool(g.entry.notebook) for g in done.grades)
    counts = Counter(status for g in done.grades for status in g.statuses)
    print(f"Students: {len(students)}. Notebooks: {notebooks}, of which {done.executed} ran now.")
    print("Statuses: " + ", ".join(f"{s} ({counts[s]})" for s in Status if counts[s]) + ".")
    print(f"Grades are in {out / 'grades.csv'}. Start with {out / 'summary.html'}.")
    if waiting := sum(s.status == Status.TO_BE_MARKED for g in done.grades for s in g.scores):
        print(
            f"Written answers to be marked: {waiting}. Read {out / 'written.html'}, type the marks "
            f"into {out / 'marks.csv'}, and run this command again."
        )
    for problem in done.problems:
        print(problem, file=sys.stderr)
    return 1 if done.problems or counts[Status.NOT_RUN] else 0


def grade(
    submissions: Path, out: Path, assignments: Sequence[Assignment], limits: Limits, jobs: int
) -> Run:
    """Grade ``submissions``, merge the marks sheet, and write every report into ``out``."""
    if out.resolve().is_relative_to(submissions.resolve()):
        raise CourseError(f"{out} is within the submissions. Give an --out beside them.")
    refuse_other(out, Kind.GRADES)
    notes: list[str] = []

    def warn(note: str) -> None:
        notes.append(note)
        tqdm.write(note, file=sys.stderr)

    state = out / store.FOLDER
    masters = {assignment.name: Master(assignment) for assignment in assignments}
    entries = roster.update(submissions, state, masters, warn)
    names = [f"{entry.student}/{entry.assignment}" for entry in entries]
    works = {
        name: _restored(entry, masters[entry.assignment], state)
        for name, entry in zip(names, entries, strict=True)
        if entry.notebook
    }
    programs = {name: scores.program(work) for name, work in works.items()}
    results, executed = batch.run_all(programs, state / "results", limits, jobs, warn)

    # Read only now: the instructor may have been marking while the notebooks ran.
    sheet = _read_sheet(out / "marks.csv", state / "marks", warn)
    exercises = {"": ()} | {assignment.name: assignment.exercises for assignment in assignments}
    grades = [
        scores.grade_entry(
            entry, exercises[entry.assignment], works.get(name), results.get(name), sheet
        )
        for name, entry in zip(names, entries, strict=True)
    ]
    sheet.extend(
        score.question
        for own in reports.tallies(grades).values()
        for tally in own
        for _, score in tally.rows
        if score.question
    )
    files.publish(out, reports.reports(grades, sheet.problems + notes), warn)
    return Run(grades, executed, sheet.problems)


def _restored(entry: roster.Entry, master: Master, state: Path) -> Work:
    path = roster.stored_copy(state, entry.notebook)
    notebook = read_notebook(path.read_bytes()) if path.exists() else None
    if not isinstance(notebook, Notebook):
        path.unlink(missing_ok=True)
        raise CourseError(
            f"The copy of {entry.student}'s work is lost. Grade {entry.source} again."
        )
    return master.restore(notebook)


def _read_sheet(path: Path, copies: Path, warn: Callable[[str], None]) -> Sheet:
    """Read the sheet, and keep each version of it: hours of marking hang on one file."""
    sheet = Sheet.read(path)
    last = max(copies.glob("*.csv"), key=lambda copy: copy.stat().st_mtime_ns, default=None)
    if last and (lost := Sheet.read(last).marked() - sheet.rows.keys()):
        warn(f"{len(lost)} marked row(s) have gone from {path.name}. They are still in {last}.")
    if sheet.raw:
        write_atomically(copies / f"{store.digest(sheet.raw)}.csv", sheet.raw)
    return sheet


def _positive(text: str) -> float:
    try:
        if 0 < (value := float(text)) < math.inf:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number above 0, got {text!r}")
