"""``lecturelib build``: generate exercises/ from solutions/."""

import argparse
from pathlib import Path

from lecturelib.course import CourseError, homework, material
from lecturelib.course.assignment import (
    Assignment,
    is_edited,
    is_untouched,
    notebook_bytes,
    read_notebook,
)
from lecturelib.course.files import write_atomically


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "names", nargs="*", metavar="NOTEBOOK", help="such as 02_slack; default all"
    )
    parser.add_argument("--check", action="store_true", help="write nothing; fail if out of date")


def run(args: argparse.Namespace) -> None:
    """Bring the generated files up to date, or with ``--check`` fail if they are not."""
    named = {path.stem for path in material.solutions(args.names)}
    sheets = material.solutions()
    update([p for p in sheets if p.stem in named or named & homework.sources(p)], args.check)

    built = {path.stem for path in (material.root() / "exercises").glob("*.ipynb")}
    orphans = [f"{name}.ipynb" for name in sorted(built - named)]
    if orphans and not args.names:
        raise CourseError(
            f"No notebook in solutions/ makes {', '.join(orphans)}. Move it out of exercises/."
        )


def update(sheets: list[Path], check: bool = False) -> None:
    """Generate the students' copy of each sheet. With `check`, only fail if one is out of date."""
    course = material.root()
    stale = _stale_files(sheets, course / "exercises")
    if check and stale:
        names = ", ".join(path.relative_to(course).as_posix() for path in stale)
        raise CourseError(f"Out of date: {names}. Run `lecturelib build`.")
    for path, content in stale.items():
        if path.parent.name == "exercises" and _has_been_worked_in(path):
            print(f"Kept your work in {_set_aside(path).relative_to(course).as_posix()}")
        write_atomically(path, content)
        print(f"Wrote {path.relative_to(course).as_posix()}")
    if not stale:
        print("exercises/ is up to date.")


def _stale_files(sheets: list[Path], exercises: Path) -> dict[Path, bytes]:
    stale = {}
    owners: dict[str, str] = {}
    for path in sheets:
        assignment = homework.read_sheet(path)
        if path.suffix != material.RECIPE:
            _claim_ids(assignment, owners)
            if assignment.notebook != read_notebook(path):
                stale[path] = notebook_bytes(assignment.notebook)
        target = exercises / f"{path.stem}.ipynb"
        content = notebook_bytes(assignment.student_copy())
        # Git on Windows may have changed the line ends.
        if not target.exists() or target.read_bytes().replace(b"\r\n", b"\n") != content:
            stale[target] = content
    return stale


def _claim_ids(assignment: Assignment, owners: dict[str, str]) -> None:
    """The ids tell the grader which notebook it has when the metadata is lost."""
    name = f"{assignment.name}.ipynb"
    for exercise in assignment.exercises:
        if owners.setdefault(exercise.id, name) != name:
            raise CourseError(
                f"{owners[exercise.id]} and {name} both have an exercise '{exercise.title}'. "
                "Give one of them another title. To use one exercise in two sheets, see "
                "`lecturelib assign --help`."
            )


def _has_been_worked_in(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        notebook = read_notebook(path)
    except CourseError:
        return True
    return is_edited(notebook) or not is_untouched(notebook)


def _set_aside(path: Path) -> Path:
    number = 1
    while (backup := path.with_suffix(f".{number}.bak")).exists():
        number += 1
    return path.rename(backup)
