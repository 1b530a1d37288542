"""``lecturelib release``: write a copy of the course that students can install and run."""

import argparse
import re
from collections.abc import Iterable
from pathlib import Path

from lecturelib.course import CourseError, colab, layout, material
from lecturelib.course.assignment import notebook_bytes, read_assignment
from lecturelib.course.files import Kind, deliver, delivered, refuse_other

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
        help="such as 1-5 or 1,2,8, added to those already in DIR; default all",
    )
    parser.add_argument(
        "--colab",
        metavar="URL",
        help="the GitHub repository in which you will publish DIR: gives each notebook an "
        '"Open in Colab" link and a set-up cell; remembered for later releases into DIR',
    )


def run(args: argparse.Namespace) -> None:
    """Release the chapters asked for, and refresh those released before."""
    solutions = material.solutions()
    course, folder = material.root(), args.folder
    _refuse_unsafe(folder, course)
    repository = _colab_repository(args.colab, folder)
    chapters = material.chapters(course)
    available = _numbers(path.name for path in chapters)
    wanted = (
        available if args.chapters is None else material.parse_chapters(args.chapters, available)
    )
    earlier = _numbers(name.removeprefix("notebooks/") for name in delivered(folder))
    released = ({0} | wanted | earlier) & available

    def is_released(path: Path) -> bool:
        return bool(_numbers([path.name]) & released)

    notebooks = {f"notebooks/{p.name}": p.read_bytes() for p in filter(is_released, chapters)}
    # Made afresh: exercises/ may be out of date, or hold the instructor's own trial answers.
    for path in filter(is_released, solutions):
        notebooks[f"exercises/{path.name}"] = notebook_bytes(read_assignment(path).student_copy())

    files = {path.relative_to(course).as_posix(): path.read_bytes() for path in _library(course)}
    opening = OPENING
    if repository:
        notebooks = {name: colab.prepare(name, nb, repository) for name, nb in notebooks.items()}
        files[COLAB_FILE] = f"{repository}\n".encode()
        first = min(name for name in notebooks if name.startswith("notebooks/"))
        opening += COLAB_OPENING.format(url=repository.link(first))
    files |= layout.student_files(course, notebooks, opening)
    report = deliver(files, folder)
    print(f"{folder} now holds chapters {', '.join(map(str, sorted(released)))}.\n{report}")
    if repository:
        print(f"The Colab links work once this folder is public at {repository}")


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


def _library(course: Path) -> list[Path]:
    """The package and what installs it, without caches, hidden files or stray notebooks."""
    package = [
        path
        for path in (course / "lecturelib").rglob("*")
        if path.is_file()
        and path.suffix != ".ipynb"
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(course).parts
        )
    ]
    return package + [p for pattern in SET_UP_FILES for p in course.glob(pattern) if p.is_file()]
