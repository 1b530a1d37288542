"""``upload/``: the platform's sheet with the marks filled in, and a zip of feedback."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from lecturelib.course.files import zipped
from lecturelib.course.grading import files, reports
from lecturelib.course.grading.feedback_notebook import feedback_notebook
from lecturelib.course.grading.gradebook import Column, Gradebook, Student, amount
from lecturelib.course.grading.intake import is_notebook, is_zip
from lecturelib.course.grading.scores import Grade
from lecturelib.course.grading.status import Status
from lecturelib.course.grading.submissions import some

FOLDER = "upload"
SHEET, FEEDBACK = f"{FOLDER}/gradebook.csv", f"{FOLDER}/feedback.zip"

_UNLISTED = "Not in the gradebook, so their marks are not uploaded"
_EXCUSED = "Excused or not assigned in the gradebook, and left so"
_NOT_DOWNLOADED = "Handed in, but in no zip that has been graded. Download the submissions again"
_KEPT = "Handed in nothing, and keep the mark that the gradebook has"
_REPLACED = "The gradebook has another mark, which the upload replaces"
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
    plan: Mapping[Column, Sequence[str]],
    grades: Sequence[Grade],
    warn: Callable[[str], None],
) -> tuple[dict[str, bytes], list[str]]:
    """Return the files, and a line about each column. ``plan`` has the assignments of each."""
    students = {student.number: student for student in book.students}
    named: dict[str, list[str]] = defaultdict(list)
    feedback: dict[str, bytes] = {}
    marks, lines = {}, []
    for column, assignments in plan.items():
        rows = defaultdict(list)
        for grade in (grade for grade in grades if grade.entry.assignment in assignments):
            rows[grade.entry.gradebook_id or grade.entry.student].append(grade)
        maximum = sum(
            {g.entry.assignment: g.maximum for own in rows.values() for g in own}.values()
        )
        for own in rows.values():
            name, remark = own[0].entry.student, ""
            if student := students.get(own[0].entry.gradebook_id):
                old = book.rows[student.row][column.index].strip()
                if reason := _reason_to_keep(old, student, own):
                    named[reason].append(name)
                else:
                    new = marks[student.row, column.index] = _mark(own, maximum, column)
                    if old and amount(old) != amount(new):
                        named[_REPLACED].append(f"{name}, {old} -> {new or 'blank'}")
                    if new and maximum != column.points:
                        remark = f"In the gradebook, this is scaled to {new} of {column.maximum}."
            elif not own[0].entry.anonymous:
                named[_UNLISTED].append(name)
                continue
            if not _sent_nothing(own):
                file = _for_moodle if book.platform == "Moodle" else _for_canvas
                feedback |= (made := file(own, remark))
                named[_NO_FEEDBACK] += [name] * (not made)
        written = [mark for (_, index), mark in marks.items() if index == column.index]
        lines += [_summary(column, assignments, maximum, written)] * bool(written)

    for reason, names in named.items():
        if names:
            warn(f"{reason}: {some(names, 20, '; ')}.")
    content = {FEEDBACK: zipped(feedback)}
    if any(g.entry.anonymous for g in grades for own in plan.values() if g.entry.assignment in own):
        warn(_ANONYMOUS)
        return content, []
    return content | {SHEET: book.filled(marks)}, lines


def _sent_nothing(own: Sequence[Grade]) -> bool:
    return all(grade.statuses == [Status.MISSING] and not grade.overrides for grade in own)


def _reason_to_keep(cell: str, student: Student, own: Sequence[Grade]) -> str:
    """Say why a student's cell stays as it is, if it does."""
    if cell.upper() in {"EX", "N/A"}:
        return _EXCUSED
    if not _sent_nothing(own):
        return ""
    return _NOT_DOWNLOADED if student.handed_in else _KEPT if cell and amount(cell) != 0 else ""


def _mark(own: Sequence[Grade], maximum: float, column: Column) -> str:
    """Scale the points and round a half up. A mark that may still change is blank."""
    assert column.points
    if any(grade.pending or grade.points is None for grade in own):
        return ""
    scaled = sum(grade.points or 0 for grade in own) * column.points / (maximum or 1)
    text = f"{min(scaled + 1e-9, column.points):.2f}"
    return text.replace(".", ",") if "," in column.maximum[-3:] else text


def _summary(column: Column, assignments: Sequence[str], maximum: float, marks: list[str]) -> str:
    scale = f"out of {maximum:g}"
    if maximum != column.points:
        scale = f"scaled from a maximum of {maximum:g} to {column.points:g}"
    return (
        f"The column {column.header!r} holds {' + '.join(assignments)}, {scale}. "
        f"Marks: {sum(map(bool, marks))}. Left blank until marked: {marks.count('')}."
    )


def _for_moodle(own: Sequence[Grade], remark: str) -> dict[str, bytes]:
    """Moodle splits the folder's name at underscores. Before 4.1 it needs the last one too."""
    entry = own[0].entry
    name = files.page_name(entry.student.removesuffix(f" ({entry.number})")).replace("_", " ")
    folder = f"{name}_{entry.gradebook_id}_assignsubmission_file_"
    return {f"{folder}/feedback.html": reports.feedback_page(entry.student, own, remark)}


def _for_canvas(own: Sequence[Grade], remark: str) -> dict[str, bytes]:
    """Canvas finds the student by the ids in the name, and shows the name of their own upload."""
    for name in (grade.entry.attachment for grade in own):
        if is_notebook(name):
            return {name: feedback_notebook(own, remark)}
        if is_zip(name):
            return {name: zipped({"feedback.ipynb": feedback_notebook(own, remark)})}
    return {}
