"""Read ``course.toml``: the title of the course, and the instructor's own files for students.

The build hook imports this module where only the standard library is installed.
"""

import glob
import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from lecturetools import CourseError
from lecturetools.files import MANIFEST

FILE = "course.toml"

# Paths within the course, in lower case, that no pattern may match, with the reason.
_NEVER = {
    r"(solutions|tests|build|dist)/.*": "may hold answers",
    r"exercises/[^/]*\.(ipynb|bak)": "is a sheet, which is released with --assignments",
    r"notebooks/\d\d_[^/]*\.ipynb": "is a chapter, which is released with --chapters",
    r"(lecturelib|lecturetools)/.*": "is part of the library",
    r"readme\.md|(course|pyproject)\.toml|constraints\.txt|plan\.json|setup\.sh|grades\.csv": (
        "has the name of a file that lecturelib writes"
    ),
    r"(.*/)?\..*": "is hidden",
}


@dataclass(frozen=True)
class Settings:
    """What ``course.toml`` says. The `title` is plain text: escape it for wherever it goes."""

    title: str = "Support vector machines"
    files: tuple[str, ...] = ()


def settings(course: Path) -> Settings:
    """Read the settings of the course in this folder. The file and each key are optional."""
    path = course / FILE
    try:
        stated = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not in UTF-8. Save it with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise CourseError(
            f"{path} is not valid TOML: {error}. Put text in straight quotes, and write paths "
            'with forward slashes, as in files = ["notebooks/data/*.csv"].'
        ) from error
    if unknown := sorted(stated.keys() - {"title", "files"}):
        raise CourseError(f"{path} sets {unknown[0]!r}. The only settings are title and files.")
    title, files = stated.get("title", Settings.title), stated.get("files", [])
    if not (isinstance(title, str) and title.strip()):
        raise CourseError(f'In {path}, the title must be text, as in title = "Machine learning".')
    if not (isinstance(files, list) and all(isinstance(pattern, str) for pattern in files)):
        raise CourseError(
            f'In {path}, files must be a list of paths, as in files = ["notebooks/data/*.csv"].'
        )
    return Settings(" ".join(title.split()), tuple(files))


def files(course: Path) -> dict[str, Path]:
    """Return the instructor's own files, by their paths within the course.

    Raise `CourseError` if a pattern matches nothing, or something that students must not get.
    """
    found: dict[str, Path] = {}
    for pattern in settings(course).files:
        place = f"In {FILE}, the pattern {pattern!r}"
        if "\\" in pattern or PureWindowsPath(pattern).anchor or ".." in pattern.split("/"):
            raise CourseError(
                f"{place} must be a path within the course's folder, with forward slashes and no "
                "'..', such as 'notebooks/data/*.csv'."
            )
        matched = {path.relative_to(course).as_posix(): path for path in _matches(course, pattern)}
        if not matched:
            raise CourseError(f"{place} matches no file in {course}. Mend it, or take it out.")
        for name in sorted(matched):
            if reason := why_withheld(course, name):
                raise CourseError(
                    f"{place} matches {name}, which {reason}. Narrow the pattern, or keep the "
                    "files for students in a folder such as notebooks/data/."
                )
        found |= matched
    return dict(sorted(found.items()))


def contents(course: Path) -> dict[str, bytes]:
    """Return what each of the instructor's own `files` holds."""
    return {name: path.read_bytes() for name, path in files(course).items()}


def why_withheld(course: Path, name: str) -> str:
    """Return why the file at this path within the course cannot be handed out, or ""."""
    course = course.resolve()
    real = (course / name).resolve()
    if not real.is_relative_to(course):
        return "is outside the course, or a link to a file outside it"
    inside = real.relative_to(course)
    for pattern, reason in _NEVER.items():
        if re.fullmatch(pattern, name.lower()):
            return reason
        if re.fullmatch(pattern, inside.as_posix().lower()):
            return f"is a link to {inside.as_posix()}, and that {reason}"
    if any((course / folder / MANIFEST).exists() for folder in inside.parents[:-1]):
        return "is in a folder that lecturelib wrote, such as one of grades or of an exam"
    return ""


def settings_bytes(title: str, names: Iterable[str]) -> bytes:
    """Return the ``course.toml`` of a copy. It has no comments, and matches only these files."""
    stated = {"title": title, "files": [glob.escape(name) for name in names]}
    # JSON's strings and lists of them are valid TOML.
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in stated.items()]
    return "".join(lines).encode("utf-8")


def _matches(course: Path, pattern: str) -> Iterator[Path]:
    """Yield the files that match, and those in the folders that do. ``*`` skips hidden names."""
    for match in glob.glob(pattern, root_dir=course, recursive=True):
        within = glob.glob("**", root_dir=course / match, recursive=True)
        paths = [course / match, *(course / match / name for name in within)]
        yield from (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
