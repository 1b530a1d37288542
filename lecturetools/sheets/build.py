"""``lecturelib build``: generate exercises/ from solutions/."""

import argparse
import copy
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode

from lecturetools import CourseError, material
from lecturetools.files import write_atomically
from lecturetools.ipynb import notebook_bytes, read_notebook
from lecturetools.sheets import Assignment, dependence, read_assignment, render, sources
from lecturetools.sheets.parse import naming, parse_solutions
from lecturetools.sheets.wording import is_worked_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "names", nargs="*", metavar="NOTEBOOK", help="such as 02_slack; default all"
    )
    parser.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    parser.add_argument(
        "--new-ids",
        action="store_true",
        help="give the exercises that you copied into NOTEBOOK from another sheet ids of their own",
    )


def run(args: argparse.Namespace) -> None:
    """Bring the generated files up to date, or with ``--check`` fail if they are not."""
    named = {path.stem for path in material.solutions(args.names)}
    if args.new_ids and not (args.names and len(named) == 1):
        raise CourseError("With --new-ids, name the one notebook that holds the copies.")
    paths = [p for p in material.solutions() if p.stem in named or named & sources(p)]
    update(paths, args.check, args.new_ids)

    built = {path.stem for path in (material.root() / "exercises").glob("*.ipynb")}
    orphans = [f"{name}.ipynb" for name in sorted(built - named)]
    if orphans and not args.names:
        raise CourseError(
            f"No notebook in solutions/ makes {', '.join(orphans)}. Move it out of exercises/."
        )


def update(paths: Sequence[Path], check: bool = False, new_ids: bool = False) -> None:
    """Generate the students' copy of each sheet. With `check`, only fail if one is out of date."""
    course = material.root()
    stale = _stale_files(paths, course / "exercises", new_ids)
    if check and stale:
        names = ", ".join(path.relative_to(course).as_posix() for path in stale)
        raise CourseError(f"Out of date: {names}. Run `lecturelib build`.")
    for path, content in stale.items():
        if path.parent.name == "exercises" and _holds_work(path):
            print(f"Kept your work in {_set_aside(path).relative_to(course).as_posix()}")
        write_atomically(path, content)
        print(f"Wrote {path.relative_to(course).as_posix()}")
    if not stale:
        print("exercises/ is up to date.")


def _stale_files(paths: Sequence[Path], exercises: Path, new_ids: bool) -> dict[Path, bytes]:
    stale = {}
    owners = _owners([path for path in material.solutions() if path not in paths])
    for path in paths:
        if path.suffix == material.RECIPE:
            assignment = read_assignment(path)
        else:
            stored = read_notebook(path)
            notebook = copy.deepcopy(stored)
            assignment = parse_solutions(notebook, path)
            if new_ids:
                _forget_ids(notebook, assignment, owners)
                assignment = parse_solutions(notebook, path)
            _claim_ids(assignment, path, owners)
            render.stamp_solutions(notebook, path.stem, assignment.opening, assignment.exercises)
            if notebook != stored:
                stale[path] = notebook_bytes(notebook)
            with naming(path.name):
                for note in dependence.notes(assignment):
                    print(note)
        target = exercises / f"{path.stem}.ipynb"
        content = notebook_bytes(assignment.student_copy())
        # Git on Windows may have changed the line ends.
        if not target.exists() or target.read_bytes().replace(b"\r\n", b"\n") != content:
            stale[target] = content
    return stale


Owners = dict[str, tuple[Path, str]]  # the notebook and the title of the exercise with each id


def _owners(paths: Sequence[Path]) -> Owners:
    owners: Owners = {}
    for path in paths:
        if path.suffix != material.RECIPE:
            with suppress(CourseError):  # a sheet that is still being written holds up no other
                owners |= {e.id: (path, e.title) for e in read_assignment(path).exercises}
    return owners


def _claim_ids(assignment: Assignment, path: Path, owners: Owners) -> None:
    """The ids tell the grader which notebook it has when the metadata is lost."""
    for exercise in assignment.exercises:
        other, title = owners.setdefault(exercise.id, (path, exercise.title))
        if other == path:
            continue
        likely = other if material.chapter_of(path) and not material.chapter_of(other) else path
        retitle = "give it another title, and " if title == exercise.title else ""
        raise CourseError(
            f"'{exercise.title}' in {path.name} has the same id as '{title}' in {other.name}, so "
            f"the grader would confuse them. If the one in {likely.name} is the copy, {retitle}run "
            f"`lecturelib build {likely.stem} --new-ids`. To use one exercise in two sheets, see "
            "`lecturelib assign --help`."
        )


def _forget_ids(notebook: NotebookNode, assignment: Assignment, owners: Owners) -> None:
    copied = {cell.id for e in assignment.exercises if e.id in owners for cell in e.cells}
    for node, cell in zip(notebook.cells, assignment.cells, strict=True):
        if cell.id in copied:
            node.metadata.pop("nbgrader", None)


def _holds_work(path: Path) -> bool:
    try:
        return path.exists() and is_worked_in(read_notebook(path))
    except CourseError:
        return True


def _set_aside(path: Path) -> Path:
    number = 1
    while (backup := path.with_suffix(f".{number}.bak")).exists():
        number += 1
    return path.rename(backup)
