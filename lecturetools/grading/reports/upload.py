"""``upload/``: the platform's sheet with the marks filled in, and a zip of feedback."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from lecturetools.files import zipped
from lecturetools.grading import out_folder
from lecturetools.grading.intake.columns import Versions, is_worked, sheets_of
from lecturetools.grading.intake.downloads import is_notebook, is_zip
from lecturetools.grading.intake.gradebook import Column, Gradebook, Student, amount
from lecturetools.grading.intake.submissions import some
from lecturetools.grading.marks.scores import Grade
from lecturetools.grading.reports import web_pages
from lecturetools.grading.reports.feedback_notebook import feedback_notebook
from lecturetools.grading.status import Status

FOLDER = "upload"
SHEET, FEEDBACK = f"{FOLDER}/gradebook.csv", f"{FOLDER}/feedback.zip"

_UNLISTED = "Not in the gradebook, so their marks are not uploaded"
_EXCUSED = "Excused or not assigned in the gradebook, and left so"
_NOT_DOWNLOADED = "Handed in, but in no zip that has been graded. Download the submissions again"
_KEPT = "Handed in nothing, and keep the mark that the gradebook has"
_REPLACED = "The gradebook has another mark, which the upload replaces"
_WAITING = "Their mark is not final yet, so the gradebook keeps the one that it has"
_LOCKED = (
    "Moodle takes no mark for them, as the grade is locked or overridden in its gradebook. Undo "
    "that there, and download the worksheet again"
)
_DRAFT = (
    "Not submitted, says Moodle, but their files are graded like any others. To give another "
    "score, add a total to overrides.csv"
)
_DRAFT_NOT_DOWNLOADED = (
    "Not submitted, says Moodle, and no zip that has been graded has a draft of theirs. Their "
    "grade stays as it is"
)
_SEVERAL = "Handed in more than one version, and the best counts"
_NO_FEEDBACK = (
    "Canvas has no notebook of theirs to attach feedback to. Send their page in feedback/"
)
_ANONYMOUS = (
    "Canvas imports no marks while an assignment is anonymous, so there is only feedback to "
    "upload. Turn anonymous grading off, download both files again and grade them into the same "
    "folder: every mark is kept."
)


def upload(
    book: Gradebook,
    plan: Mapping[Column, Versions],
    grades: Sequence[Grade],
    warn: Callable[[str], None],
) -> tuple[dict[str, bytes], list[str]]:
    """Return the files, and a line about each column. ``plan`` has the sheets of each."""
    students = {student.number: student for student in book.students}
    maxima = {grade.entry.assignment: grade.maximum for grade in grades}
    named: dict[str, list[str]] = defaultdict(list)
    feedback: dict[str, bytes] = {}
    marks, lines, anonymous = {}, [], False
    for column, versions in plan.items():
        rows, sheets = defaultdict(list), sheets_of(versions)
        for grade in (grade for grade in grades if grade.entry.assignment in sheets):
            rows[grade.entry.gradebook_id or grade.entry.student].append(grade)
        written = waiting = 0
        for own in rows.values():
            name, remark = own[0].entry.student, ""
            anonymous |= own[0].entry.anonymous
            if student := students.get(own[0].entry.gradebook_id):
                old = book.rows[student.row][column.index].strip()
                points, maximum = _best(own, versions, maxima)
                if reason := _reason_to_keep(old, student, own):
                    named[reason].append(name)
                elif any(grade.pending or grade.points is None for grade in own):
                    waiting += 1
                    named[_WAITING] += [f"{name}, {old}"] * bool(old)
                else:
                    written += 1
                    new = marks[student.row, column.index] = _mark(points, maximum, column)
                    if old and amount(old) != amount(new):
                        named[_REPLACED].append(f"{name}, {old} -> {new}")
                    if maximum != column.points:
                        remark = f"In the gradebook, this is scaled to {new} of {column.maximum}."
                if student.unsubmitted and any(grade.entry.notebook for grade in own):
                    named[_DRAFT].append(f"{name}, {student.unsubmitted}")
                worked = {grade.entry.assignment for grade in own if is_worked(grade.entry)}
                named[_SEVERAL] += [name] * (not any(map(worked.issubset, versions)))
            elif not own[0].entry.anonymous:
                named[_UNLISTED].append(name)
                continue
            if not _sent_nothing(own):
                file = _for_moodle if book.platform == "Moodle" else _for_canvas
                feedback |= (made := file(own, remark))
                named[_NO_FEEDBACK] += [name] * (not made)
        holds = "; or ".join(_scale(version, maxima, column) for version in versions)
        lines.append(
            f"The column {column.header!r} holds {holds}. Marks: {written}. "
            f"Left as they are until marked: {waiting}."
        )

    for reason, names in named.items():
        if names:
            warn(f"{reason}: {some(names, 20, '; ')}.")
    content = {FEEDBACK: zipped(feedback)}
    if anonymous:
        warn(_ANONYMOUS)
        return content, []
    return content | {SHEET: book.filled(plan, marks)}, lines


def _sent_nothing(own: Sequence[Grade]) -> bool:
    return all(grade.statuses == [Status.MISSING] and not grade.overrides for grade in own)


def _reason_to_keep(cell: str, student: Student, own: Sequence[Grade]) -> str:
    """Say why a student's cell stays as it is, if it does."""
    if cell.upper() in {"EX", "N/A"}:
        return _EXCUSED
    if student.locked:
        return _LOCKED
    if not _sent_nothing(own):
        return ""
    if student.handed_in:
        return _DRAFT_NOT_DOWNLOADED if student.unsubmitted else _NOT_DOWNLOADED
    return _KEPT if cell and amount(cell) != 0 else ""


def _best(
    own: Sequence[Grade], versions: Versions, maxima: Mapping[str, float]
) -> tuple[float, float]:
    """Return the points and the maximum of the version of which they earned the largest share."""
    totals = [
        (
            sum(grade.points or 0 for grade in own if grade.entry.assignment in version),
            sum(maxima.get(name, 0) for name in version),
        )
        for version in versions
    ]
    return max(totals, key=lambda total: total[0] / (total[1] or 1))


def _mark(points: float, maximum: float, column: Column) -> str:
    """Scale the points and round a half up."""
    assert column.points
    text = f"{min(points * column.points / (maximum or 1) + 1e-9, column.points):.2f}"
    return text.replace(".", ",") if "," in column.maximum[-3:] else text


def _scale(version: Sequence[str], maxima: Mapping[str, float], column: Column) -> str:
    names, maximum = " + ".join(version), sum(maxima.get(name, 0) for name in version)
    if maximum == column.points:
        return f"{names}, out of {maximum:g}"
    return f"{names}, scaled from a maximum of {maximum:g} to {column.points:g}"


def _for_moodle(own: Sequence[Grade], remark: str) -> dict[str, bytes]:
    """Moodle splits the folder's name at underscores. Before 4.1 it needs the last one too."""
    entry = own[0].entry
    name = out_folder.page_name(entry.student.removesuffix(f" ({entry.number})")).replace("_", " ")
    folder = f"{name}_{entry.gradebook_id}_assignsubmission_file_"
    return {f"{folder}/feedback.html": web_pages.feedback_page(entry.student, own, remark)}


def _for_canvas(own: Sequence[Grade], remark: str) -> dict[str, bytes]:
    """Canvas finds the student by the ids in the name, and shows the name of their own upload."""
    for name in (grade.entry.attachment for grade in own):
        if is_notebook(name):
            return {name: feedback_notebook(own, remark)}
        if is_zip(name):
            return {name: zipped({"feedback.ipynb": feedback_notebook(own, remark)})}
    return {}
