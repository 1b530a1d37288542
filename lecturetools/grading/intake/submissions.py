"""Sort the files of one zip or folder by student and assignment."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from lecturetools import CourseError
from lecturetools.files import write_atomically
from lecturetools.grading import store
from lecturetools.grading.intake.downloads import Upload, uploads
from lecturetools.grading.intake.saved_notebook import read_submission
from lecturetools.grading.run.restore import Master
from lecturetools.grading.status import Status


@dataclass
class Entry:
    """What one student handed in for one assignment: a row of the grades, before grading."""

    student: str
    assignment: str  # "" if nothing in the batch says which
    source: str
    file: str = ""
    notebook: str = ""  # the name of the stored copy, if there is anything to grade
    statuses: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)  # those that are not notebooks
    untouched: bool = False
    platform: str = ""
    order: float = 0  # Canvas's number for the upload, or the time in Moodle's zip; 0 if unknown
    former_names: list[str] = field(default_factory=list)
    set_with: list[str] = field(default_factory=list)  # the assignments that its batch was for
    attachment: str = ""  # the name in Canvas's zip under which feedback can go back
    gradebook_id: str = ""  # the student's number in the gradebook, if that lists them
    false_number: bool = False  # the number in the name is no student's own: a year, perhaps

    @property
    def anonymous(self) -> bool:
        """Whether Canvas has hidden who it is."""
        return self.platform == "Canvas" and not self.number

    @property
    def number(self) -> str:
        """The platform's number for the student, or ""."""
        return "" if self.false_number else split_name(self.student)[1]


def split_name(student: str) -> tuple[str, str]:
    """Separate a student's name from the number after it.

    >>> split_name("ana (7)"), split_name("ana")
    (('ana', '7'), ('ana', ''))
    """
    found = re.fullmatch(r"(.*) \(([0-9]+)\)", student)
    return (found[1], found[2]) if found else (student, "")


@dataclass(frozen=True)
class _File:
    upload: Upload
    assignment: str
    problem: Status | None
    notebook: str = ""
    attempted: int = 0
    unknown_sheet: str = ""  # what its metadata calls it, if solutions/ has no such sheet

    @property
    def name(self) -> str:
        return self.upload.name

    @property
    def rank(self) -> tuple[object, ...]:
        """The fullest notebook counts; then the newest; then "name (2)" over "name (1)"."""
        numbers = [int(number) for number in re.findall(r"\d{1,18}", self.name)]
        return self.attempted, self.upload.order, numbers, self.name


def read_batch(
    source: Path, state: Path, masters: Mapping[str, Master], warn: Callable[[str], None]
) -> list[Entry]:
    """Return an entry for each student in ``source`` and each assignment, and store the copies."""
    handed_in: dict[str, list[_File]] = defaultdict(list)
    for upload in uploads(source, warn, every_file=True):
        handed_in[upload.student].append(_examine(upload, masters, state))
    everything = [file for own in handed_in.values() for file in own]
    if all(file.problem == Status.NO_NOTEBOOK for file in everything):
        raise CourseError(
            f"Found no notebook in {source}. Expected <student>/<notebook>.ipynb, or a zip as "
            "Canvas or Moodle exports it."
        )
    _refuse_unknown_sheet(everything)
    _refuse_one_name_for_many(everything)

    def named(files: Iterable[_File]) -> list[str]:
        return [a for _, a in {(file.upload.student, file.assignment) for file in files} if a]

    # Untouched notebooks come along when a student zips the whole course: nobody else owes those.
    sent = [file for file in everything if file.attempted or file.problem not in _NOT_A_SHEET]
    due = (
        were_set(named(sent) if any(file.attempted for file in sent) else [])
        or were_set(named(file for file in everything if file.notebook))
        or were_set(named(everything))
        or {""}
    )
    entries = [
        entry
        for own in handed_in.values()
        for entry in _entries(own, due, str(source.resolve()), warn)
    ]
    for entry in entries:
        entry.set_with = sorted(due - {""}) if entry.assignment in due else []
        if entry.platform == "Moodle" and source.is_dir():
            entry.order = 0  # unpacking may have set the files' times
    return entries


_NOT_A_SHEET = {None, Status.NO_NOTEBOOK, Status.WRONG_NOTEBOOK}


def were_set(handed_in: Iterable[str]) -> set[str]:
    """Return the assignments that were handed in over half as often as the commonest one.

    >>> sorted(were_set(["a", "a", "a", "b", "b", "stray"]))
    ['a', 'b']
    """
    counts = Counter(handed_in)
    return {name for name, count in counts.items() if 2 * count > max(counts.values())}


def stored_copy(state: Path, notebook: str) -> Path:
    """Where a submitted notebook is kept, for grading again after its zip is gone."""
    return state / "notebooks" / f"{notebook}.ipynb"


def _examine(upload: Upload, masters: Mapping[str, Master], state: Path) -> _File:
    """Recognise a notebook by its content. The name serves only to say what a bad file was for."""
    content, upload = upload.content, replace(upload, content=b"")
    notebook = upload.problem or read_submission(content)
    named = next((name for name in masters if name.lower() in upload.name.lower()), "")
    if isinstance(notebook, Status):
        return _File(upload, "" if notebook == Status.NO_NOTEBOOK else named, notebook)
    likeness, name = max((master.likeness(notebook), name) for name, master in masters.items())
    if not likeness:
        return _File(upload, named, Status.WRONG_NOTEBOOK, unknown_sheet=notebook.assignment)
    attempted = len(masters[name].restore(notebook).attempted)
    digest = store.digest(content)
    if not stored_copy(state, digest).exists():
        write_atomically(stored_copy(state, digest), content)
    return _File(upload, name, None, digest, attempted)


def _refuse_unknown_sheet(files: list[_File]) -> None:
    """One student with a sheet from elsewhere has a wrong notebook. A class of them does not."""
    unknown = [file for file in files if file.unknown_sheet]
    if len(unknown) > sum(bool(file.attempted) for file in files):
        sheet = Counter(file.unknown_sheet for file in unknown).most_common(1)[0][0]
        raise CourseError(
            f"These submissions match no exercise in solutions/: "
            f"{some(f'{f.upload.student} ({f.name})' for f in unknown)}. They were made from the "
            f"sheet {sheet!r}. Put its solutions back, then run again. No grade has been changed."
        )


def _refuse_one_name_for_many(files: list[_File]) -> None:
    """Stop if what was read as a student's name looks more like that of a class or a homework."""
    versions: dict[tuple[str, str], dict[str, Upload]] = defaultdict(dict)
    for file in files:
        if file.attempted:
            versions[file.upload.student, file.assignment][file.notebook] = file.upload
    if not versions:
        return
    (student, assignment), most = max(versions.items(), key=lambda item: len(item[1]))
    platforms = {upload.platform for upload in most.values()}
    # As with section1/ana.ipynb, section1/ben.ipynb and so on.
    crowded = platforms == {""} and sum(map(len, versions.values())) > 2 * len(versions)
    # As with hw_2026_10_ana.ipynb and hw_2026_10_ben.ipynb. Canvas numbers each file differently.
    repeated = platforms == {"Canvas"} and len({u.order for u in most.values()}) < len(most)
    if crowded or (repeated and len({name for name, _ in versions}) == 1):
        raise CourseError(
            f"{len(most)} different notebooks for {assignment} would all count as the work of "
            f"one student, {student!r}: {some(u.attachment or u.name for u in most.values())}. "
            "If they are by several students, put each in a folder with its student's name. If "
            "not, keep only the one that counts. No grade has been changed."
        )


def some(names: Iterable[str], most: int = 5, separator: str = ", ") -> str:
    """List the first few names.

    >>> some("abcd", most=2)
    'a, b and 2 more'
    """
    names = list(names)
    rest = f" and {len(names) - most} more" if names[most:] else ""
    return separator.join(names[:most]) + rest


def _entries(
    own: list[_File], due: set[str], source: str, warn: Callable[[str], None]
) -> list[Entry]:
    """Return one student's entries."""
    student, platform = own[0].upload.student, own[0].upload.platform
    others = [file.name for file in own if file.problem == Status.NO_NOTEBOOK and file.name]
    own = [file for file in own if file.problem != Status.NO_NOTEBOOK] or own[:1]
    theirs = {f.assignment for f in own if f.assignment and f.problem != Status.WRONG_NOTEBOOK}
    entries, used = [], []
    for assignment in sorted(due | theirs):
        entry = Entry(student, assignment, source, other_files=others, platform=platform)
        entry.former_names = sorted({f.upload.former_name for f in own} - {""})
        meant = [f for f in own if f.assignment == assignment]
        if sound := [f for f in meant if f.notebook]:
            file = max(sound, key=lambda f: f.rank)
            rest = [f for f in meant if f is not file and f.problem != Status.WRONG_NOTEBOOK]
            entry.file, entry.notebook = file.name, file.notebook
            entry.attachment = file.upload.attachment
            entry.untouched, entry.passed_over = not file.attempted, [f.name for f in rest]
            entry.statuses += [Status.TWO_SUBMISSIONS] * bool(rest)
            entry.statuses += [Status.LATE] * file.upload.late
            used += [file, *rest]
        else:
            # What did they hand in instead? Perhaps only an assignment that was not set.
            suspects = meant or [f for f in own if not f.assignment]
            if not suspects and not theirs & due:
                suspects = [f for f in own if f.assignment not in due]
            if suspects:
                entry.file, entry.attachment = suspects[0].name, suspects[0].upload.attachment
            entry.statuses = [
                (suspects[0].problem or Status.WRONG_NOTEBOOK) if suspects else Status.MISSING
            ]
            used += suspects[:1]
        entry.order = max(f.upload.order for f in own) if platform else 0
        entries.append(entry)
    if ignored := [f"{f.name} ({f.problem})" for f in own if f.problem and f not in used]:
        warn(f"{student}: ignored {some(ignored, 3)}.")
    return entries
