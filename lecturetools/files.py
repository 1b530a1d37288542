"""Copy files into a user's folder, again and again, without losing what they changed there."""

import hashlib
import io
import json
import os
import stat
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from lecturetools import CourseError

MANIFEST = ".lecturelib-files.json"
FORMAT = 1


class Kind(StrEnum):
    """What a command delivers."""

    COURSE = "a student's copy of the course"
    RELEASE = "a released copy of the course"
    BOOK = "the book"
    GRADES = "grades"
    QUIZ = "a quiz"
    EXAM = "an exam"


@dataclass
class Report:
    """What `deliver` did, as lists of relative paths.

    The user's files are `yours` if the course has nothing newer for them, and `kept` if it has.
    """

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    yours: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = [f"{len(names)} {what}" for what, names in vars(self).items() if names]
        lines = [f"Files: {', '.join(counts) or 'none'}."]
        if len(counts) > 1:  # a first delivery would list every notebook
            for what in ("added", "updated", "removed"):
                notebooks = [name for name in getattr(self, what) if name.endswith(".ipynb")]
                lines += [f"{what.capitalize()} {name}" for name in notebooks]
        lines += [f"Kept your version of {name}" for name in self.yours]
        lines += [
            f"Kept your version of {name}, but there is a newer one. To get it, rename yours."
            for name in self.kept
        ]
        return "\n".join(lines)


def deliver(files: Mapping[str, bytes], folder: Path) -> Report:
    """Make `folder` hold `files`, except where the user has put something else.

    A manifest in the folder records what was delivered. A file that still matches it is ours to
    update, or to remove when it is no longer among `files`. Any other file is the user's.

    Parameters
    ----------
    files : dict
        The content for each relative path, written with forward slashes.
    folder : Path

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     print(deliver({"notes/a.txt": b"one"}, Path(folder)))
    Files: 1 added.
    """
    before = delivered(folder)
    after = {}
    report = Report()
    for name, content in sorted(files.items()):
        path, ours = folder / name, _digest(content)
        present = _digest(path.read_bytes()) if path.exists() else None
        if present == ours:
            report.unchanged.append(name)
        elif present in (None, before.get(name)):
            write_atomically(path, content)
            (report.updated if present else report.added).append(name)
        elif before.get(name) == ours:
            report.yours.append(name)
        else:
            report.kept.append(name)
        if name not in report.kept:
            after[name] = ours
        elif name in before:
            after[name] = before[name]
    for name in sorted(before.keys() - files.keys()):
        path = folder / name
        inside = path.resolve().is_relative_to(folder.resolve())
        if inside and path.is_file() and _digest(path.read_bytes()) == before[name]:
            path.unlink()
            report.removed.append(name)
    manifest = json.dumps({"format": FORMAT, "files": after}, indent=1) + "\n"
    write_atomically(folder / MANIFEST, manifest.encode("utf-8"))
    return report


def delivered(folder: Path) -> dict[str, str]:
    """Return the digest of each file that the last delivery put in `folder`."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder.")
    path = folder / MANIFEST
    if not path.exists():
        return {}
    try:
        manifest = json.loads(path.read_text(encoding="utf-8"))
        if manifest["format"] == FORMAT:
            return dict(manifest["files"])
    except (ValueError, KeyError, TypeError):
        pass
    raise CourseError(
        f"{path} is damaged, or from a newer lecturelib. Upgrade, or delete it: "
        "every file that differs from the course's will then count as yours."
    )


def kind_of(folder: Path) -> Kind | None:
    """Return what the last delivery put in `folder`, or None if there was none."""
    tops = {name.partition("/")[0] for name in delivered(folder)}
    signs = {
        "grades.csv": Kind.GRADES,
        "searchindex.js": Kind.BOOK,
        "lecturelib": Kind.RELEASE,
        "moodle.xml": Kind.QUIZ,
        "A-key.html": Kind.EXAM,
    }
    return next((signs[top] for top in signs if top in tops), Kind.COURSE if tops else None)


def refuse_other(folder: Path, kind: Kind) -> None:
    """Raise `CourseError` if `folder` holds another kind of delivery, which this would remove."""
    if (held := kind_of(folder)) not in (None, kind):
        raise CourseError(f"{folder} holds {held}. Name another folder for {kind}.")


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file so that an interruption leaves the old content or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def zipped(files: Mapping[str, bytes], modes: Mapping[str, int] | None = None) -> bytes:
    """Return a zip. Its entries have no time, so the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            if modes:
                entry.create_system = 3  # Unix, or the permissions are ignored
                entry.external_attr = (stat.S_IFREG | modes[name]) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _digest(content: bytes) -> str:
    # Git on Windows changes line ends, which is no edit of the user's.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
