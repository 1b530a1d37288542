"""The tables and pages of a grading run."""

import itertools
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from lecturetools.grading import out_folder
from lecturetools.grading.intake.saved_notebook import Cell
from lecturetools.grading.marks import markers
from lecturetools.grading.marks.changes import Change
from lecturetools.grading.marks.flags import Flag
from lecturetools.grading.marks.mark_sheets import WrittenAnswer
from lecturetools.grading.marks.scores import Grade, Score
from lecturetools.grading.reports import common_mistakes, markup, typeset
from lecturetools.grading.status import Status
from lecturetools.sheets import Exercise

_SUFFIXES = {".pdf", ".png", ".jpg", ".jpeg", ".heic", ".docx", ".txt", ".html", ".py", ".ipynb"}


@dataclass
class Tally:
    """How the class did on one exercise."""

    exercise: Exercise
    rows: list[tuple[str, Score]] = field(default_factory=list)

    @property
    def mean(self) -> float | None:
        """The mean of the points that are known."""
        known = [score.points for _, score in self.rows if score.points is not None]
        return statistics.fmean(known) if known else None

    def count(self, status: str) -> int:
        """How many students' answers have this status."""
        return sum(score.status == status for _, score in self.rows)

    @property
    def mistakes(self) -> list[tuple[str, int]]:
        """The mistakes, commonest first."""
        return Counter(name for _, score in self.rows for name in score.mistakes).most_common()


def tallies(grades: Sequence[Grade]) -> dict[str, list[Tally]]:
    """Gather the scores of the notebooks that were handed in, by assignment and exercise."""
    found: dict[str, list[Tally]] = {}
    for grade in grades:
        if grade.entry.notebook:
            own = found.setdefault(
                grade.entry.assignment, [Tally(s.exercise) for s in grade.scores]
            )
            for tally, score in zip(own, grade.scores, strict=True):
                tally.rows.append((grade.entry.student, score))
    return dict(sorted(found.items()))


def reports(
    grades: Sequence[Grade],
    notes: Sequence[str],
    flags: Sequence[Flag] = (),
    changes: Sequence[Change] = (),
) -> dict[str, bytes]:
    """Return the content of each file to write."""
    by_student: dict[str, list[Grade]] = defaultdict(list)
    for grade in grades:
        by_student[grade.entry.student].append(grade)
    pages = _page_names(list(by_student))
    by_exercise = tallies(grades)
    return {
        "grades.csv": _grades_table(grades, flags),
        "exercises.csv": _exercises_table(grades),
        "summary.html": _page(
            "summary",
            notes=notes,
            flags=flags,
            changes=changes,
            commonest=common_mistakes.commonest(grades),
            grades=grades,
            tallies=by_exercise,
            links={student: quote(page) for student, page in pages.items()},
        ),
        "written.html": _written_page("", by_exercise, grades),
        **{pages[student]: feedback_page(student, own) for student, own in by_student.items()},
    }


def feedback_page(student: str, grades: Sequence[Grade], remark: str = "") -> bytes:
    """Return the page that a student gets."""
    return _page("feedback", student=student, grades=grades, remark=remark, macros=_macros(grades))


def marker_pages(
    grades: Sequence[Grade], shares: Mapping[str, Sequence[WrittenAnswer]], hide_names: bool
) -> dict[str, bytes]:
    """Return each marker's page, with the answers in the order of their sheet."""
    scores = {score.question: score for grade in grades for score in grade.scores}
    pages = {}
    for marker, share in shares.items():
        own: dict[str, list[Tally]] = defaultdict(list)
        for _, same in itertools.groupby(share, lambda q: (q.assignment, q.exercise)):
            questions = list(same)
            rows = [(q.codes[0] if hide_names else q.student, scores[q]) for q in questions]
            own[questions[0].assignment].append(Tally(rows[0][1].exercise, rows))
        pages[f"{markers.FOLDER}/{marker}.html"] = _written_page(marker, own, grades, hide_names)
    return pages


def _written_page(
    marker: str, own: Mapping[str, list[Tally]], grades: Sequence[Grade], hide_names: bool = False
) -> bytes:
    sent = {}
    for entry in (grade.entry for grade in grades):
        names = entry.other_files + entry.passed_over
        if hide_names:  # a file's name often holds the student's
            names = [f"a {_suffix(name)} file" for name in names]
        sent[entry.student, entry.assignment] = names
    return _page("written", marker=marker, tallies=own, macros=_macros(grades), sent=sent)


def _suffix(name: str) -> str:
    """Return an ending such as ``.pdf``. In ``ana.nunez``, what follows the dot is a name."""
    suffix = PurePosixPath(name).suffix.lower()
    return suffix if suffix in _SUFFIXES else "further"


def _grades_table(grades: Sequence[Grade], flags: Sequence[Flag]) -> bytes:
    kinds: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)  # ordered sets
    for flag in flags:
        kinds[flag.student, flag.assignment][flag.kind] = None
    header = "student assignment score max_score status late late_penalty needs_a_look"
    return out_folder.table(
        header.split(),
        (
            (*who, g.points, g.maximum, g.status, g.late, g.late_penalty, "; ".join(kinds[who]))
            for g in grades
            for who in [(g.entry.student, g.entry.assignment)]
        ),
    )


def _exercises_table(grades: Sequence[Grade]) -> bytes:
    return out_folder.table(
        ("student", "assignment", "exercise", "score", "max_score", "status", "slip"),
        (
            (*who, s.exercise.id, s.points, s.exercise.points, s.status, s.mistake)
            for g in grades
            for who in [(g.entry.student, g.entry.assignment)]
            for s in g.scores
        ),
    )


def _macros(grades: Sequence[Grade]) -> dict[int, list[str]]:
    """For each cell, by its identity, the TeX macros that the student defined above it."""
    found = {}
    for work in (grade.work for grade in grades if grade.work):
        above: list[str] = []
        for cell in (step.cell for step in work.steps if step.cell.kind != "code"):
            found[id(cell)] = above
            above = above + markup.definitions(cell.source)
    return found


def _answer(cell: Cell, macros: Mapping[int, list[str]]) -> Markup:
    return markup.student_html(cell.source, cell.images, macros[id(cell)])


def _page_names(students: list[str]) -> dict[str, str]:
    """Keep Ann and ann apart on disks that ignore case."""
    taken = Counter(student.casefold() for student in students)
    return {
        student: f"feedback/{out_folder.page_name(student, tag=taken[student.casefold()] > 1)}.html"
        for student in students
    }


def _hint(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _page(name: str, **values: object) -> bytes:
    page = _TEMPLATES.get_template(f"{name}.html").render(values)
    return page.replace("</main>", f"</main>{typeset.outlines(page)}").encode("utf-8", "replace")


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(Status=Status)
_TEMPLATES.filters.update(
    course=markup.course_html,
    answer=_answer,
    comment=markup.comment_html,
    hint=_hint,
    points=lambda value: "–" if value is None else f"{round(value, 2):g}",
)
