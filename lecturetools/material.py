"""Find the course material: the chapters, the exercises and, for instructors, the solutions."""

import functools
import hashlib
from collections.abc import Iterable
from pathlib import Path

import lecturelib.chapters
from lecturetools import CourseError, own_course
from lecturetools.layout import NOTEBOOKS

PACKAGE = Path(lecturelib.__file__).resolve().parent
PACKAGES = ("lecturelib", "lecturetools")
RECIPE = ".recipe"  # the suffix of a homework's file in solutions/


def root() -> Path:
    """Return the folder that holds ``notebooks/`` and ``exercises/``.

    That is the copy of the course that the current folder is in, or else the one that the library
    was installed from.
    """
    here = Path.cwd()
    return next(filter(is_copy, (here, *here.parents)), None) or installed()


def installed() -> Path:
    """Return the material of the library in use: inside it if from a wheel, or else beside it."""
    if (PACKAGE / "_course").is_dir():
        return PACKAGE / "_course"
    if is_copy(PACKAGE.parent):
        return PACKAGE.parent
    raise CourseError("Cannot find the course. Run this command in your copy of its repository.")


def title() -> str:
    """Return the course's title as plain text, which the caller must escape."""
    return own_course.settings(root()).title


def is_copy(folder: Path) -> bool:
    """Return whether `folder` is a clone or a release, which holds the library's source too."""
    return (folder / "lecturelib" / "course").is_dir() and (folder / "pyproject.toml").is_file()


def package_files(folder: Path = PACKAGE.parent) -> dict[str, bytes]:
    """Return the files of both packages in `folder`, without caches, hidden files or notebooks."""
    paths = {p.relative_to(folder): p for name in PACKAGES for p in (folder / name).rglob("*")}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if path.is_file()
        and path.suffix != ".ipynb"
        and not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


@functools.cache
def source_digest(*packages: str) -> str:
    """Return a name for the code of these installed packages, which changes when it does."""
    digest = hashlib.sha256()
    for package in packages:
        for path in sorted((PACKAGE.parent / package).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def refuse_inside(folder: Path, course: Path) -> None:
    """Raise `CourseError` if writing to `folder` would mix a copy with the original."""
    parts = [course / name for name in (*PACKAGES, "notebooks", "exercises", "solutions", "docs")]
    parts += [PACKAGE.parent / name for name in PACKAGES]
    if any(folder.resolve().is_relative_to(part) for part in parts):
        raise CourseError(f"{folder} is part of the course. Name a folder of its own.")


def chapters(course: Path) -> list[Path]:
    """Return the chapters' notebooks, in order."""
    found = sorted((course / "notebooks").glob(NOTEBOOKS))
    if not found:
        raise CourseError(f"{course / 'notebooks'} holds no chapters.")
    return found


def chapter_of(sheet: Path) -> str:
    """Return the number of the chapter that a solution notebook belongs to, or ""."""
    chapter = sheet.parents[1] / "notebooks" / sheet.name
    return str(int(sheet.name[:2])) if chapter.match(NOTEBOOKS) and chapter.is_file() else ""


def parse_chapters(text: str, available: set[int]) -> set[int]:
    """Read chapter numbers written like ``1-5`` or ``1,2,8``."""
    try:
        return lecturelib.chapters.parse_chapters(text, available)
    except ValueError as error:
        raise CourseError(error) from None


def solutions(names: Iterable[str] = ()) -> list[Path]:
    """Return the solution notebooks and then the recipes: those named, or else all of them."""
    course = root()
    found = {path.stem: path for path in sorted((course / "solutions").glob("*.ipynb"))}
    if not found:
        where = "an installed package" if course.is_relative_to(PACKAGE) else course
        raise CourseError(
            f"This command needs the notebooks in solutions/, and {where} has none. "
            "Run it in the instructor's copy of the repository."
        )
    for path in sorted((course / "solutions").glob(f"*{RECIPE}")):
        if found.setdefault(path.stem, path) != path:
            raise CourseError(f"solutions/ has both {path.name} and {path.stem}.ipynb. Rename one.")
    wanted = sorted({Path(name).name.removesuffix(".ipynb").removesuffix(RECIPE) for name in names})
    if unknown := [name for name in wanted if name not in found]:
        raise CourseError(f"solutions/ has no {', '.join(unknown)}. It has {', '.join(found)}.")
    return [found[name] for name in wanted or found]
