"""``lecturelib release``: write a copy of the course that students can install and run."""

import argparse
import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from lecturetools import (
    CourseError,
    answers,
    colab,
    layout,
    material,
    outputs,
    own_course,
    reads,
    sections,
)
from lecturetools.files import Kind, deliver, delivered, refuse_other
from lecturetools.grading.run import model_answers
from lecturetools.ipynb import notebook_bytes, read_notebook
from lecturetools.sheets import Assignment, read_assignment, sources
from lecturetools.sheets.cells import PRIVATE_ROLES
from lecturetools.sheets.solved import solved_copy
from lecturetools.sheets.wording import is_edited

SET_UP_FILES = ("pyproject.toml", "environment.yml", ".gitignore", "LICENSE*", "NOTICE*")
# Remembers --colab, so that releasing the next chapter does not take the links away.
COLAB_FILE = ".lecturelib-colab"

OPENING = """\
A course in Jupyter notebooks. With Python 3.11 to 3.14, run these in this folder:

```
python3 -m venv .venv
source .venv/bin/activate
python -m pip install -e .
lecturelib start
```

On Windows, write `py` for `python3`, and the second line is `.venv\\Scripts\\activate`. On later
days, repeat only the second and the last. For conda, or if something fails, see
[Installing](docs/install.md). On a hub there is nothing to install.

When more chapters come out, keep the exercise notebooks that you have worked in: do not copy the
new, blank ones over them."""

COLAB_OPENING = """

With nothing to install, you can also [start in Google Colab]({url}). Each notebook has an
"Open in Colab" link at its top."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write the copy")
    parser.add_argument(
        "--chapters",
        metavar="1-5",
        help="such as 1-5 or 1,2,8, added to those already in DIR; default all, or with "
        "--assignments or --solutions those that their exercises come from",
    )
    parser.add_argument(
        "--assignments",
        metavar="NAME",
        action="extend",
        type=_names,
        default=[],
        help="a homework from `lecturelib assign` or a sheet of your own in solutions/, or several "
        "such as hw1,quiz; added to those already in DIR",
    )
    parser.add_argument(
        "--solutions",
        metavar="NAME",
        action="extend",
        type=_names,
        default=[],
        help="after the deadline: hand out the model answers and worked solutions of a homework "
        "or a sheet, or of several such as hw1,02_slack; added to those already in DIR",
    )
    parser.add_argument(
        "--colab",
        metavar="URL",
        help="the GitHub repository in which you will publish DIR: gives each notebook an "
        '"Open in Colab" link and a set-up cell; remembered for later releases into DIR',
    )


def run(args: argparse.Namespace) -> None:
    """Release the chapters and assignments asked for, and refresh those released before."""
    solutions = material.solutions()
    course, folder = material.root(), args.folder
    _refuse_unsafe(folder, course)
    repository = _colab_repository(args.colab, folder)
    every_chapter = material.chapters(course)
    available = _numbers(path.name for path in every_chapter)
    to_solve = material.solutions(args.solutions) if args.solutions else []
    asked = to_solve + (material.solutions(args.assignments) if args.assignments else [])
    needed = _numbers(f"{name}.ipynb" for path in asked for name in sources(path))
    if args.chapters is not None:
        wanted = material.parse_chapters(args.chapters, available)
    else:
        wanted = needed if asked else available
    before = delivered(folder)
    earlier = _numbers(name.removeprefix("notebooks/") for name in before)
    released = ({0} | wanted | earlier) & available

    def is_released(path: Path) -> bool:
        return bool(_numbers([path.name]) & released)

    chapters = list(filter(is_released, every_chapter))
    notebooks = {f"notebooks/{path.name}": path.read_bytes() for path in chapters}
    # Made afresh: exercises/ may be out of date, or hold the instructor's own trial answers.
    sheets = [p for p in solutions if is_released(p) or p in asked or _copy_name(p) in before]
    assignments = {path.stem: read_assignment(path) for path in sheets}
    notebooks |= {_copy_name(p): notebook_bytes(assignments[p.stem].student_copy()) for p in sheets}
    solved = answers.decide(assignments, to_solve, answers.read_answered(folder), solutions)
    for name, ids in solved.answered.items():
        notebooks[answers.copy_name(name)] = notebook_bytes(solved_copy(assignments[name], ids))

    files = _files(course, notebooks, repository)
    if solved.answered:
        files[answers.FILE] = answers.answered_bytes(solved.answered)
    _require_files(course, chapters, assignments.values(), files)
    outputs.require_current(chapters, course)
    model_answers.require_before_handing_out(list(assignments.values()), course)
    dead = sections.dead_links(course, notebooks | layout.pages(course), released)
    report = deliver(files, folder)

    print(f"{folder} now holds chapters {', '.join(map(str, sorted(released)))}.\n{report}")
    own = [path for path in solutions if not material.chapter_of(path)]
    if names := [path.stem for path in own if path in sheets]:
        print(f"Assignments in it: {', '.join(names)}.")
    if names := [path.stem for path in own if path not in sheets]:
        print(f"Not released: {', '.join(names)}. To release one, add --assignments {names[0]}")
    if lacking := sorted(needed & available - released):
        print(f"Chapters that the assignments use and it lacks: {', '.join(map(str, lacking))}.")
    if solved.answered:
        print(f"Solutions in it: {', '.join(map(answers.copy_name, solved.answered))}.")
    for note in [*solved.notes, *dead]:
        print(note)
    _report_edits(course, sheets)
    if repository:
        print(f"The Colab links work once this folder is public at {repository}")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _copy_name(sheet: Path) -> str:
    return f"exercises/{sheet.stem}.ipynb"


def _files(
    course: Path, notebooks: Mapping[str, bytes], repository: colab.Repository | None
) -> dict[str, bytes]:
    """Return the `notebooks` with all that a student needs to install and run them."""
    files, own = material.package_files(course), own_course.files(course)
    for pattern in SET_UP_FILES:
        files |= {path.name: path.read_bytes() for path in course.glob(pattern) if path.is_file()}
    files["pyproject.toml"] = _packaging(files["pyproject.toml"], notebooks)
    files[own_course.FILE] = own_course.settings_bytes(material.title(), own)
    opening = OPENING
    if repository:
        notebooks = {n: colab.prepare(n, nb, repository, own) for n, nb in notebooks.items()}
        files[COLAB_FILE] = f"{repository}\n".encode()
        first = min(name for name in notebooks if name.startswith("notebooks/"))
        opening += COLAB_OPENING.format(url=repository.link(first))
    return files | layout.student_files(course, notebooks, opening)


def _packaging(pyproject: bytes, notebooks: Iterable[str]) -> bytes:
    """Name the released assignments, so that a student who installs with pip gets them too."""
    chapters = f'"/exercises/{layout.NOTEBOOKS}",'
    others = [name for name in notebooks if not Path(name).match(layout.NOTEBOOKS)]
    names = sorted(json.dumps(f"/{name}", ensure_ascii=False) for name in others)
    return pyproject.replace(
        chapters.encode(), "".join([*(f"{n}, " for n in names), chapters]).encode()
    )


def _require_files(
    course: Path, chapters: Iterable[Path], sheets: Iterable[Assignment], files: Collection[str]
) -> None:
    for path in chapters:
        cells = [(cell.cell_type, cell.source) for cell in read_notebook(path).cells]
        reads.require_released(course, f"notebooks/{path.name}", cells, files)
    for sheet in sheets:  # with the model answers, which read what students are asked to read
        cells = [(cell.kind, cell.source) for cell in sheet.cells if cell.role not in PRIVATE_ROLES]
        reads.require_released(course, f"exercises/{sheet.name}.ipynb", cells, files)


def _report_edits(course: Path, sheets: Iterable[Path]) -> None:
    for sheet in sheets:
        with suppress(CourseError, FileNotFoundError):  # the copy plays no part in the release
            if is_edited(read_notebook(course / _copy_name(sheet))):
                source = sheet.with_suffix(".md") if sheet.suffix == material.RECIPE else sheet
                print(
                    f"Your edits to {_copy_name(sheet)} are not in the release, since that file is "
                    f"generated. Write text for students in solutions/{source.name}."
                )


def _colab_repository(address: str | None, folder: Path) -> colab.Repository | None:
    if address is None and (folder / COLAB_FILE).is_file():
        address = (folder / COLAB_FILE).read_text(encoding="utf-8")
    return None if address is None else colab.Repository.at(address)


def _refuse_unsafe(folder: Path, course: Path) -> None:
    target = folder.resolve()
    if course.is_relative_to(target) or (target / "solutions").is_dir():
        raise CourseError(f"{folder} holds solutions. Release into a folder of its own.")
    material.refuse_inside(folder, course)
    refuse_other(folder, Kind.RELEASE)


def _numbers(names: Iterable[str]) -> set[int]:
    return {int(name[:2]) for name in names if re.fullmatch(r"\d\d_.*\.ipynb", name)}
