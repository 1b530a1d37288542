"""Share the written answers among several markers, each with a page and a sheet of their own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from lecturetools import CourseError
from lecturetools.files import write_atomically
from lecturetools.grading import out_folder, spreadsheets, store
from lecturetools.grading.marks.mark_sheets import MarkSheet, WrittenAnswer

FOLDER = "markers"


def parse_names(text: str) -> list[str]:
    """Read ``--markers``. Each name becomes the name of two files.

    >>> parse_names("Ana, Bo"), parse_names("")
    (['Ana', 'Bo'], [])
    """
    names = [name.strip() for name in text.split(",") if name.strip()]
    for name in names:
        if out_folder.page_name(name) != name:
            raise CourseError(
                f"The marker {name!r} cannot be a file's name. Use letters and digits."
            )
    if len({name.casefold() for name in names}) < len(names):
        raise CourseError(f"--markers {text!r} has a name twice. Give each marker their own name.")
    return names


def read_sheets(out: Path, names: Sequence[str], warn: Callable[[str], None]) -> MarkSheet:
    """Read marks.csv and every sheet in markers/, also of a marker who is no longer named."""
    sheet = _read_and_keep(out / "marks.csv", out / store.FOLDER / "marks")
    kept = out / store.FOLDER / FOLDER
    found = {path.stem for path in (out / FOLDER).glob("[!.~]*.csv") if path.is_file()}
    for name in sorted({*names, *found, *(path.name for path in kept.glob("*/"))}):
        sheet.markers.append(_read_and_keep(out / FOLDER / f"{name}.csv", kept / name))
    for own in (sheet, *sheet.markers):
        if note := spreadsheets.encoding_note(own.path, own.table, "comment"):
            warn(note)

    read = {sheet.path, out / "overrides.csv", *(own.path for own in sheet.markers)}
    pages = {own.path.with_suffix(".html") for own in sheet.markers}
    strays = {*(out / FOLDER).rglob("*"), *out.glob("marks*"), *out.glob("overrides*")}
    for path in sorted(strays - read - pages):
        if path.is_file() and not path.name.startswith((".", "~$")):  # hidden, or Excel's lock
            warn(
                f"{path.relative_to(out).as_posix()} is not read. Scores count only from "
                f"marks.csv, overrides.csv and the .csv files directly in {FOLDER}/."
            )
    return sheet


def _read_and_keep(path: Path, copies: Path) -> MarkSheet:
    """Read a sheet, and keep each version of it: hours of marking hang on one file."""
    sheet = MarkSheet.read(path)
    sheet.copies = sorted(copies.glob("*.csv"), key=lambda copy: -copy.stat().st_mtime_ns)
    if raw := sheet.table.raw:
        write_atomically(copies / f"{store.digest(raw)}.csv", raw)
    return sheet


def note_lost_marks(
    sheet: MarkSheet, unmarked: Iterable[WrittenAnswer], warn: Callable[[str], None]
) -> None:
    """Name the copies that hold what a sheet has lost, as when an older one is saved over it.

    Any loss since the last run is named once, and a mark for as long as its answer has no other.
    """
    sheets = sheet, *sheet.markers
    waiting = {code + question.version for question in unmarked for code in question.codes}
    waiting -= {key for own in sheets for key in own.typed("mark")}
    for own in sheets:
        for copy in own.copies if waiting else own.copies[:1]:
            earlier = MarkSheet.read(copy)
            lost = waiting.intersection(earlier.typed("mark"))
            if copy == own.copies[0]:
                lost |= _replaced(earlier, own)
            if lost:
                warn(
                    f"{len(lost)} marked row(s) have gone from {own.path.name}, or have been "
                    f"changed. If that was not meant, they are still in {copy}."
                )
            waiting -= lost


def _replaced(earlier: MarkSheet, sheet: MarkSheet) -> set[str]:
    """Return the keys that have lost their comment, or have lost or changed their mark."""
    marks = sheet.typed("mark")
    return (earlier.typed("comment").keys() - sheet.typed("comment").keys()) | {
        key
        for key, typed in earlier.typed("mark").items()
        if {*map(spreadsheets.number, typed)}
        - {None, *map(spreadsheets.number, marks.get(key, ()))}
    }


def relabel(questions: Sequence[WrittenAnswer], sheet: MarkSheet, hide_names: bool) -> None:
    """Hide or show the names in the rows that the markers' sheets have already."""
    for index, own in enumerate(sheet.markers):
        if own.relabel(questions, hide_names):
            sheet.markers[index] = MarkSheet.read(own.path)


def hand_out(
    questions: Iterable[WrittenAnswer], sheet: MarkSheet, names: Sequence[str], hide_names: bool
) -> dict[str, list[WrittenAnswer]]:
    """Give each unmarked answer to a marker, add its row, and return all the answers of each.

    One marker has the whole of an exercise, so that everybody is marked alike. Only if there are
    fewer exercises than markers do several share one. An answer stays with the marker who has it.
    """
    sheets = {other.path.stem: other for other in sheet.markers if other.path.stem in names}
    shares: dict[str, list[WrittenAnswer]] = {name: [] for name in names}
    teams: dict[tuple[str, str], list[str]] = defaultdict(list)
    waiting = defaultdict(list)
    for question in questions if names else ():
        exercise = question.assignment, question.exercise
        owner = next((name for name in names if any(sheets[name].rows_of(question))), None)
        if owner and question.answer:
            shares[owner].append(question)
            teams[exercise] += [owner] * (owner not in teams[exercise])
        elif question.answer and not sheet.versions(question).get(question.version):
            waiting[exercise].append(question)

    load = Counter({name: len(share) for name, share in shares.items()})
    new = [exercise for exercise in waiting if not teams[exercise]]
    for exercise, unmarked in sorted(waiting.items(), key=lambda item: -len(item[1])):
        if not teams[exercise]:
            few = list(names[new.index(exercise) :: len(new)])
            teams[exercise] = few if len(new) < len(names) else [min(names, key=load.__getitem__)]
        for question in sorted(unmarked, key=lambda question: question.key):
            name = min(sorted(teams[exercise]), key=load.__getitem__)
            shares[name].append(question)
            load[name] += 1

    for name, share in shares.items():
        # In the order of their keys, the rows give no hint of the alphabet.
        share.sort(key=lambda q: (q.assignment, q.exercise, q.key if hide_names else q.student))
        sheets[name].extend(share, hide_names)
    return shares
