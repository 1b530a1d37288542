"""Read ``course.toml``: the title of the course, and the instructor's own files for students.

The build hook runs this file where only the standard library can be imported.
"""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from lecturetools import CourseError

FILE = "course.toml"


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
