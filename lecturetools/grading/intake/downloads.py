"""Find who handed in which file, in a folder or a zip.

Entries of a zip are read into memory one at a time and never unpacked, so no name in it
can reach the disk.
"""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from lecturetools import CourseError
from lecturetools.grading.status import Status

MAX_ZIP_BYTES = 2_000_000_000
MAX_FILE_BYTES = 50_000_000
UNNAMED = "unnamed"  # a Canvas quiz keeps only the ASCII letters of a name, and there may be none

# Name_participant_assignsubmission_plugin, as a folder or as the start of a file's name.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
# name[_LATE]_user_upload_file. With anonymous marking, [LATE_]anon_code_upload_file.
# Canvas keeps a name's combining marks, which Python's \w does not match.
_CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?(?P<anon>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[\w\x80-\U0010ffff]+?)(?P<late>_LATE)?_(?P<id>[0-9]+))"
    r"_(?:(?P<upload>[0-9]+)_(?P<file>.+)|(?:text|link)\.html)"
)
# From a quiz's file upload question. The user's number follows the name directly.
_CANVAS_QUIZ = re.compile(
    r"(?P<name>[-\w]*?)(?P<id>[0-9]+)_question_[0-9]+_(?P<upload>[0-9]+)_(?P<file>.+)"
)
# Browsers and mail programs add the last ending.
_NOTEBOOK = re.compile(r".*\.ipynb(\.json|\.txt)?", re.IGNORECASE | re.DOTALL)
_CLUTTER = {"__MACOSX", ".ipynb_checkpoints", ".DS_Store", "Thumbs.db", ".git", ".venv"}
_READ_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Upload:
    """One file of one student: its bytes, or the reason why there are none."""

    student: str
    name: str
    order: float = 0  # larger is newer
    late: bool = False
    content: bytes = b""
    problem: Status | None = None
    platform: str = ""  # "Canvas" or "Moodle", if the path has that platform's form
    attachment: str = ""  # the whole name of the file in Canvas's zip of an assignment
    former_name: str = ""  # the name under which earlier releases stored a quiz's student


@dataclass(frozen=True)
class _Entry:
    parts: tuple[str, ...]  # a folder's last part is ""
    size: int
    time: float
    read: Callable[[], bytes]


def uploads(
    source: Path, warn: Callable[[str], None], every_file: bool = False
) -> Iterator[Upload]:
    """Yield each notebook in ``source``, and one problem for a student who has none.

    With ``every_file``, each other file is yielded too, with the problem ``NO_NOTEBOOK``.
    """
    with ExitStack() as stack:
        if source.is_dir():
            entries = _folder_entries(source)
        elif not source.exists():
            raise CourseError(f"{source} does not exist. Give the submissions' folder or zip.")
        else:
            try:
                archive = stack.enter_context(zipfile.ZipFile(source))
            except _READ_ERRORS as error:
                raise CourseError(
                    f"{source} is neither a folder nor a zip that can be read ({error}). Give a "
                    "folder of <student>/<notebook>.ipynb, or download the zip again."
                ) from None
            # zipfile stops at the size that an entry declares, so understating it gains nothing.
            size = sum(info.file_size for info in archive.infolist())
            if size > MAX_ZIP_BYTES:
                raise CourseError(
                    f"{source} unpacks to {size / 1e6:,.0f} MB; the limit is "
                    f"{MAX_ZIP_BYTES / 1e6:,.0f} MB. If you trust it, unpack it yourself and "
                    "grade the folder."
                )
            entries = _zip_entries(archive, warn)

        wrappers = _wrappers([entry.parts for entry in entries], zipped=not source.is_dir())
        has_file: dict[str, bool] = {}
        owners: dict[str, Upload] = {}
        ownerless: list[str] = []
        for entry in entries:
            if not (owner := owner_of(entry.parts[wrappers:], entry.time)):
                ownerless += filter(None, entry.parts[-1:])
                continue
            has_file.setdefault(owner.student, False)
            owners[owner.student] = owner
            for name, content in _files(entry, owner.name, warn):
                if content == Status.NO_NOTEBOOK and not every_file:
                    continue
                has_file[owner.student] = True
                if isinstance(content, Status):
                    yield replace(owner, name=name, problem=content)
                else:
                    yield replace(owner, name=name, content=content)
        if wrappers and len(has_file) == 1:
            _warn_of_only_student(entries, wrappers, warn)
        if ownerless and every_file:
            warn(f"Ignored, because the name does not say whose it is: {', '.join(ownerless)}.")
        for student, found in has_file.items():
            if not found:
                yield replace(owners[student], name="", problem=Status.NO_NOTEBOOK)


def _folder_entries(folder: Path) -> list[_Entry]:
    def refuse() -> bytes:
        raise OSError("a link could point at the solutions")

    entries = []
    for path in sorted(folder.rglob("*")):
        parts = tuple(_clean(part) for part in path.relative_to(folder).parts)
        if not _is_clutter(parts):
            stat = path.lstat()
            read = path.read_bytes if path.is_file() and not path.is_symlink() else refuse
            parts += ("",) if path.is_dir() else ()
            entries.append(_Entry(parts, stat.st_size, stat.st_mtime, read))
    return entries


def _zip_entries(archive: zipfile.ZipFile, warn: Callable[[str], None]) -> list[_Entry]:
    entries = []
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        parts = tuple(_clean(part) for part in re.split(r"[/\\]", name) if part != ".")
        if ".." in parts or re.match(r"([A-Za-z]:)?[/\\]", name):
            warn(f"Skipped the zip entry {name!r}: its path leads out of the zip.")
        elif parts and not _is_clutter(parts):
            time = 0.0
            with suppress(ValueError, OSError):
                time = datetime(*info.date_time).timestamp()
            entries.append(_Entry(parts, info.file_size, time, partial(archive.read, info)))
    return entries


def _clean(name: str) -> str:
    """Give a name one spelling on every system, with nothing unprintable in it."""
    name = unicodedata.normalize(
        "NFC", name.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    )
    return "".join(" " if unicodedata.category(c) == "Cc" else c for c in name).strip()


def _is_clutter(parts: tuple[str, ...]) -> bool:
    return any(part in _CLUTTER or part.startswith("._") for part in parts)


def _wrappers(paths: list[tuple[str, ...]], zipped: bool) -> int:
    """Count the folders around all the students, as zipping a folder leaves."""
    tops = {path[0] for path in paths if len(path) > 1}
    inside = [path[1:] for path in paths if is_notebook(path[-1]) or is_zip(path[-1])]
    if len(tops) != 1 or not inside or not all(inside) or _MOODLE.fullmatch(tops.pop()):
        return 0
    # One name could look like Canvas's by chance, and be in a student's own folder.
    canvas = len(inside) > 1 and all(
        _CANVAS.fullmatch(path[0]) or _CANVAS_QUIZ.fullmatch(path[0]) for path in inside
    )
    folders = all(
        _MOODLE.fullmatch(path[0])
        or (zipped and len(path) > 1 and path[0] not in {"exercises", "notebooks"})
        for path in inside
    )
    if not (canvas or folders):
        return 0
    return 1 + _wrappers([path[1:] for path in paths if len(path) > 1], zipped)


def _warn_of_only_student(
    entries: list[_Entry], wrappers: int, warn: Callable[[str], None]
) -> None:
    """Nothing in the paths tells week1/ana/a.ipynb from ana/week1/a.ipynb."""
    folders = next((e.parts[: wrappers + 1] for e in entries if len(e.parts) > wrappers + 1), ())
    if folders and not _MOODLE.fullmatch(folders[-1]):
        warn(
            f"The zip holds only {'/'.join(folders)}/, so the student is taken to be "
            f"{folders[-1]!r}. If that is wrong, zip the notebooks as <student>/<notebook>.ipynb."
        )


def is_notebook(name: str) -> bool:
    """Whether a file's name is a notebook's."""
    return bool(_NOTEBOOK.fullmatch(name))


def is_zip(name: str) -> bool:
    """Whether a file's name is a zip's."""
    return name.lower().endswith(".zip")


def owner_of(parts: tuple[str, ...], time: float = 0) -> Upload | None:
    """Read the student from a path. Namesakes are told apart by the platform's number."""
    if not parts or not parts[0]:
        return None
    first, rest = parts[0], "/".join(parts[1:])
    if found := _MOODLE.fullmatch(first):
        student = f"{found['name']} ({found['id']})" if found["id"] else found["name"]
        return Upload(student, rest or found["file"] or "", time, platform="Moodle")
    if len(parts) > 1:
        return Upload(first, rest, time)
    if found := _CANVAS_QUIZ.fullmatch(first):
        # Without the separators, this is the name that an assignment's zip gives the student.
        student = f"{re.sub('[-_]', '', found['name']) or UNNAMED} ({found['id']})"
        misread = owner_of_file(first)
        upload = Upload(student, found["file"], int(found["upload"]), platform="Canvas")
        return replace(upload, former_name=misread.student if misread else "")
    return owner_of_file(first, time)


def owner_of_file(path: str, time: float = 0) -> Upload | None:
    """Read the student from the name of a file of a Canvas assignment, or of a plain file."""
    if found := _CANVAS.fullmatch(path):
        student = found["anon"] or f"{found['name']} ({found['id']})"
        late = bool(found["late"] or found["early"])
        name = found["file"] or path.rpartition("_")[2]
        order = int(found["upload"] or 0)
        return Upload(student, name, order, late, platform="Canvas", attachment=path)
    if is_notebook(path) or is_zip(path):
        return Upload(re.sub(r"(?i)\.(ipynb.*|zip)$", "", path) or path, path, time)
    return None


def _files(
    entry: _Entry, name: str, warn: Callable[[str], None]
) -> Iterator[tuple[str, bytes | Status]]:
    """Yield the entry, or the files in it if it is a student's zip. Only notebooks are read."""
    if is_notebook(entry.parts[-1]):
        yield name, _read(entry)
    elif is_zip(entry.parts[-1]):
        content = _read(entry)
        if isinstance(content, Status):
            yield name, content
            return
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except _READ_ERRORS:
            yield name, Status.UNREADABLE
            return
        with archive:
            inside = [e for e in _zip_entries(archive, warn) if e.parts[-1]]
            if sum(e.size for e in inside if is_notebook(e.parts[-1])) > MAX_FILE_BYTES:
                yield name, Status.TOO_LARGE
                return
            for inner in inside:
                content = _read(inner) if is_notebook(inner.parts[-1]) else Status.NO_NOTEBOOK
                yield "/".join((name, *inner.parts)), content
    elif entry.parts[-1]:
        yield name, Status.NO_NOTEBOOK


def _read(entry: _Entry) -> bytes | Status:
    if entry.size > MAX_FILE_BYTES:
        return Status.TOO_LARGE
    try:
        return entry.read()
    except _READ_ERRORS:
        return Status.UNREADABLE
