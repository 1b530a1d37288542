"""``lecturelib gradescope``: write the zip that Gradescope builds an autograder from."""

import argparse
import sys
import zipfile
from pathlib import Path

from lecturetools import CourseError, material, own_course
from lecturetools.cli import positive
from lecturetools.files import Kind, kind_of, write_atomically, zipped
from lecturetools.grading.gradescope import plan
from lecturetools.grading.run import model_answers
from lecturetools.sheets import Assignment, read_assignment

_SCRIPTS = ("setup.sh", "run_autograder")
_README = (
    "An autograder for Gradescope, written by `lecturelib gradescope`. Keep it from students.\n"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("sheet", metavar="SHEET", help="such as hw1 or 02_slack")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE.zip", help="where to write the autograder"
    )
    for option, metavar, default, meaning in (
        ("--timeout", "SECONDS", 30, "the most that one cell may take"),
        ("--memory", "MB", 768, "the memory that the assignment has in Gradescope's settings"),
        ("--minutes", "MINUTES", 10, "the time that the assignment has in Gradescope's settings"),
    ):
        parser.add_argument(
            option,
            type=positive,
            default=default,
            metavar=metavar,
            help=f"{meaning} (default: %(default)s)",
        )


def run(args: argparse.Namespace) -> None:
    """Write the zip, and say how to set the assignment up."""
    [path] = material.solutions([args.sheet])
    course, sheet = material.root(), read_assignment(path)
    if all(exercise.written for exercise in sheet.exercises):
        raise CourseError(f"{sheet.name} has only written exercises, so it needs no autograder.")
    if args.memory < plan.LEAST_MEGABYTES:
        raise CourseError(f"The course's notebooks need --memory {plan.LEAST_MEGABYTES} or more.")
    if args.minutes > plan.MOST_MINUTES:
        raise CourseError(
            f"Gradescope stops an autograder after at most {plan.MOST_MINUTES} minutes. "
            "Give --minutes the timeout in the assignment's settings."
        )
    _refuse_unsafe(args.out, course)
    model_answers.require_before_handing_out([sheet], course, args.timeout)

    ids = {exercise.id for exercise in sheet.exercises}
    others = [read_assignment(other) for other in material.solutions() if other != path]
    settings = plan.Plan(
        sheet.for_students(hidden=True),
        sheet.for_students(),
        [s.for_students() for s in others if ids & {e.id for e in s.exercises}],
        args.timeout,
        args.memory,
        args.minutes,
    )
    own = own_course.contents(course)
    files = own | material.package_files()
    files[own_course.FILE] = own_course.settings_bytes(material.title(), own)
    files |= {name: (course / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")}
    for name in _SCRIPTS:  # Git on Windows may have changed the line ends, which Bash cannot read
        files[name] = Path(__file__).with_name(name).read_bytes().replace(b"\r\n", b"\n")
    files[".python-version"] = f"{sys.version_info.major}.{sys.version_info.minor}\n".encode()
    files |= {"README.md": _README.encode(), plan.FILE: bytes(settings)}
    modes = {name: 0o755 if name in _SCRIPTS else 0o644 for name in files}
    write_atomically(args.out, zipped(files, modes))
    print(f"Wrote {args.out}. It holds the hidden checks, so keep it from students.")
    _print_outline(sheet)


def _refuse_unsafe(out: Path, course: Path) -> None:
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise CourseError(f"Gradescope takes a zip. Give a file's name, as in --out {out.stem}.zip")
    material.refuse_inside(out.parent, course)
    for folder in out.resolve().parents:
        if kind_of(folder) in (Kind.RELEASE, Kind.COURSE, Kind.BOOK):
            raise CourseError(
                f"{folder} is for students, and the zip has hidden checks. Write it elsewhere."
            )
    if out.exists() and not (zipfile.is_zipfile(out) and zipfile.Path(out, plan.FILE).exists()):
        raise CourseError(f"{out} exists, and is not an autograder of lecturelib's. Name another.")


def _print_outline(sheet: Assignment) -> None:
    automatic = sum(exercise.points for exercise in sheet.exercises if not exercise.written)
    print(f"In Gradescope, make a programming assignment with {automatic:g} autograder points.")
    if written := [exercise for exercise in sheet.exercises if exercise.written]:
        print("Enable manual grading, and add a question to the outline for each of these:")
        for exercise in written:
            print(f"  Exercise {exercise.number}: {exercise.title} (points: {exercise.points:g})")
