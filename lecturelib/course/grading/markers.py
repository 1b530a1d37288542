"""Share the written answers among several markers, each with a page and a sheet of their own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from lecturelib.course import CourseError
from lecturelib.course.files import write_atomically
from lecturelib.course.grading import files, store
from lecturelib.course.grading.marks import Question, Sheet

FOLDER = "markers"


def parse_names(text: str) -> list[str]:
    """Read ``--markers``. Each name becomes the name of two files.

    >>> parse_names("Ana, Bo"), parse_names("")
    (['Ana', 'Bo'], [])
    """
    names = [name.strip() for name in text.split(",") if name.strip()]
    for name in names:
        if files.page_name(name) != name:
            raise CourseError(
                f"The marker {name!r} cannot be a file's name. Use letters and digits."
            )
    if len({name.casefold() for name in names}) < len(names):
        raise CourseError(f"--markers {text!r} has a name twice. Give each marker their own name.")
    return names


def read_sheets(out: Path, names: Sequence[str], warn: Callable[[str], None]) -> Sheet:
    """Read marks.csv and every sheet in markers/, also of a marker who is no longer named."""
    copies = out / store.FOLDER / "marks"
    sheet = _read_and_keep(out / "marks.csv", copies, warn)
    kept = out / store.FOLDER / FOLDER
    found = {path.stem for path in (out / FOLDER).glob("[!.~]*.csv")}
    for name in sorted({*names, *found, *(path.name for path in kept.glob("*/"))}):
        sheet.markers.append(_read_and_keep(out / FOLDER / f"{name}.csv", kept / name, warn))
    return sheet


def _read_and_keep(path: Path, copies: Path, warn: Callable[[str], None]) -> Sheet:
    """Read a sheet, and keep each version of it: hours of marking hang on one file."""
    sheet = Sheet.read(path)
    last = max(copies.glob("*.csv"), key=lambda copy: copy.stat().st_mtime_ns, default=None)
    if last and (lost := Sheet.read(last).marked() - sheet.rows.keys()):
        warn(f"{len(lost)} marked row(s) have gone from {path.name}. They are still in {last}.")
    if sheet.raw:
        write_atomically(copies / f"{store.digest(sheet.raw)}.csv", sheet.raw)
    return sheet


def hand_out(
    questions: Iterable[Question], sheet: Sheet, names: Sequence[str], hide_names: bool
) -> dict[str, list[Question]]:
    """Give each unmarked answer to a marker, add its row, and return all the answers of each.

    One marker has the whole of an exercise, so that everybody is marked alike. Only if there are
    fewer exercises than markers do several share one. An answer stays with the marker who has it.
    """
    sheets = {other.path.stem: other for other in sheet.markers if other.path.stem in names}
    shares: dict[str, list[Question]] = {name: [] for name in names}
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
