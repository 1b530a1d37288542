"""``lecturelib grade``: its arguments, and what it says on the terminal."""

import argparse
import io
import math
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import joblib

from lecturetools import CourseError, material
from lecturetools.cli import positive
from lecturetools.sheets import Assignment, read_assignment

try:
    from lecturetools.grading import store
    from lecturetools.grading.marks import markers
    from lecturetools.grading.pipeline import Findings, grade
    from lecturetools.grading.reports import upload
except ModuleNotFoundError as error:
    raise CourseError(
        f'Grading needs {error.name}. In the repository, run: python -m pip install -e ".[grade]"'
    ) from None
from lecturetools.grading.run.kernel import Limits
from lecturetools.grading.settings import Settings
from lecturetools.grading.status import Status

__all__ = ["Findings", "add_arguments", "grade", "run"]

_MOST_CHANGES = 25  # lines on the terminal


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
        "--gradebook",
        type=Path,
        metavar="FILE",
        help="Canvas's exported gradebook or Moodle's grading worksheet. DIR/upload gets it back "
        "with the marks filled in, and a zip of feedback",
    )
    parser.add_argument(
        "--column",
        metavar="TITLE",
        help="the assignment's title or number in Canvas's gradebook, if that is not clear. "
        "DIR remembers it",
    )
    parser.add_argument(
        "--sheets",
        metavar="NAMES",
        help="the sheets that make up the gradebook's mark, if that is not clear: hw2A,hw2B if "
        "each student was given one, or hw1+hw2 to add them up. DIR remembers it",
    )
    parser.add_argument(
        "--markers",
        metavar="A,B",
        help="share the written answers among these markers, each with a page and a sheet in "
        'DIR/markers. DIR remembers them; "" ends it',
    )
    parser.add_argument(
        "--hide-names",
        action=argparse.BooleanOptionalAction,
        help="show the markers a code in place of each student's name. DIR remembers it",
    )
    parser.add_argument(
        "--late-penalty",
        metavar="POINTS",
        help="what late work loses, such as 2 or 10%% of the maximum (default: nothing). "
        "DIR remembers it",
    )
    parser.add_argument(
        "--solutions",
        metavar="NAMES",
        help="homeworks such as hw1,hw2 whose deadline has passed: feedback on their questions "
        'gets each student\'s worked solution. DIR remembers them; "" ends it',
    )
    parser.add_argument(
        "--timeout",
        type=positive,
        default=Limits.seconds,
        metavar="SECONDS",
        help="the most that one cell may take (default: %(default)s)",
    )
    parser.add_argument(
        "--memory",
        type=positive,
        default=Limits.megabytes,
        metavar="MB",
        help="the most that one notebook may hold (default: %(default)s)",
    )
    parser.add_argument(
        "--jobs",
        type=positive,
        default=joblib.cpu_count(),  # it respects a container's CPU quota
        metavar="N",
        help="how many notebooks to run at once (default: one for each core that it may use)",
    )
    parser.add_argument(
        "--unconfined",
        action="store_true",
        help="let the notebooks reach your files and the network, on a system that cannot "
        "confine them. Each still has folders of its own",
    )


def run(args: argparse.Namespace) -> int:
    """Grade, say what is left to do, and fail only if the instructor has something to mend."""
    assignments = [read_assignment(path) for path in material.solutions()]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    limits, out = Limits(args.timeout, args.memory, confined=not args.unconfined), args.out
    settings = Settings.load(
        out / store.FOLDER,
        markers=None if args.markers is None else markers.parse_names(args.markers),
        hide_names=args.hide_names,
        late_penalty=args.late_penalty,
        solutions=None if args.solutions is None else _with_questions(args.solutions, assignments),
    )
    if args.hide_names and not settings.markers:
        raise CourseError("--hide-names is for the markers' pages. Name them, as in --markers A,B.")
    if (args.column or args.sheets) and not args.gradebook:
        raise CourseError("--column and --sheets are for the gradebook. Give --gradebook FILE too.")
    jobs, book = math.ceil(args.jobs), args.gradebook
    done = grade(
        args.submissions, out, assignments, limits, jobs, settings, book, args.column, args.sheets
    )

    _print_state(done, out, settings)
    if done.uploaded:
        print(f"To upload: {out / upload.SHEET} and {out / upload.FEEDBACK}.")
        print(*done.uploaded, sep="\n")
    for problem in done.problems:
        print(problem, file=sys.stderr)
    _print_changes(done, out)
    return 1 if done.problems or any(Status.NOT_RUN in g.statuses for g in done.grades) else 0


def _with_questions(text: str, assignments: Sequence[Assignment]) -> list[str]:
    """Read ``--solutions``."""
    names = text.replace(",", " ").split()
    known = [a.name for a in assignments if any(exercise.pool for exercise in a.exercises)]
    if unknown := [name for name in names if name not in known]:
        raise CourseError(
            f"--solutions is for a homework with each student's own numbers, and {unknown[0]} is "
            f"not one. solutions/ has {', '.join(known) or 'none'}."
        )
    return names


def _print_state(done: Findings, out: Path, settings: Settings) -> None:
    students = {g.entry.student for g in done.grades}
    notebooks = sum(bool(g.entry.notebook) for g in done.grades)
    counts = Counter(status for g in done.grades for status in g.statuses)
    print(f"Students: {len(students)}. Notebooks: {notebooks}, of which {done.executed} ran now.")
    print("Statuses: " + ", ".join(f"{s} ({counts[s]})" for s in Status if counts[s]) + ".")
    if counts[Status.LATE]:
        penalised = sum(bool(g.late_penalty) for g in done.grades)
        print(f"Late penalty: {settings.late_penalty}. Submissions that lose points: {penalised}.")
    flagged = {(flag.student, flag.assignment) for flag in done.flags}
    kinds = Counter(flag.kind for flag in done.flags)
    detail = f" ({', '.join(f'{kind}: {n}' for kind, n in kinds.items())})" if kinds else ""
    print(f"Needs a look: {len(flagged)}{detail}.")
    print(f"Grades are in {out / 'grades.csv'}. Start with {out / 'summary.html'}.")
    waiting = sum(s.status == Status.TO_BE_MARKED for g in done.grades for s in g.scores)
    if waiting and done.to_mark:
        shares = ", ".join(f"{name} has {count}" for name, count in done.to_mark.items())
        print(
            f"Written answers to be marked: {waiting}; {shares}. Each marker's page and sheet are "
            f"in {out / markers.FOLDER}. Put the marked sheets back there, and run this command "
            "again."
        )
    elif waiting:
        print(
            f"Written answers to be marked: {waiting}. Read {out / 'written.html'}, type the marks "
            f"into {out / 'marks.csv'}, and run this command again."
        )


def _print_changes(done: Findings, out: Path) -> None:
    new = f" New rows: {done.new}." if done.new else ""
    print(f"Scores changed since the last run: {len(done.changes) or 'none'}.{new}")
    for change in done.changes[:_MOST_CHANGES]:
        print(f"  {change}")
    if rest := done.changes[_MOST_CHANGES:]:
        print(f"  The other {len(rest)} are in {out / 'changes.csv'}.")
