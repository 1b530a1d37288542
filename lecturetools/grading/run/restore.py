"""Put a student's own cells together with the course's checks.

The student's cells keep their order, so a notebook that works under Run All works here. Nothing
else of the submission earns points: not its outputs, its metadata or its copies of the checks.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, cast

from lecturelib.course.checks.given import mark_given
from lecturetools.colab import SET_UP_ID
from lecturetools.grading.intake.saved_notebook import Cell, Notebook
from lecturetools.grading.run.versions import Wording, first_release
from lecturetools.layout import without_links
from lecturetools.sheets import Assignment
from lecturetools.sheets.cells import (
    OPENING,
    WRITTEN_BLANK,
    PublicRole,
    SheetCell,
    heading_id,
    split_id,
)
from lecturetools.sheets.code import answered_names
from lecturetools.sheets.exercise import HEADING
from lecturetools.sheets.question_cells import other_draw
from lecturetools.sheets.render import INSTRUCTIONS_ID, TALLY_ID
from lecturetools.sheets.wording import fingerprint

# "unlinked text" differs from the course's only by the links that a release left out.
Role = PublicRole | Literal["added", "edited text", "unlinked text"]

# The cell that adds up a student's points, and the one that installs the course on Colab.
_SKIPPED = {TALLY_ID, SET_UP_ID}
_SKIPPED_LINE = re.compile(
    r"^(from lecturelib.course.checks import tally$|# On Google Colab, this cell installs)",
    re.MULTILINE,
)
_DECORATOR = re.compile(r"^[#\s]*@(check|show)\b", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    """A cell of the restored notebook."""

    cell: Cell
    role: Role
    exercise: str  # the id of the exercise in whose section it stands, or "" before the first


@dataclass(frozen=True)
class Work:
    """A restored notebook."""

    steps: list[Step]
    checks_restored: bool
    unknown: tuple[str, ...] = ()  # the ids of its exercises that the assignment does not have
    absent: tuple[str, ...] = ()  # the reverse
    # These two only raise flags. They hold the ids of exercises.
    stored_passes: frozenset[str] = frozenset()  # its check's stored output says "passed"
    answered_later: frozenset[str] = frozenset()  # a cell added below its check sets an answer

    @property
    def attempted(self) -> set[str]:
        """The ids of the exercises that have an answer or an added cell."""
        return {step.exercise for step in self.steps if step.role in {"answer", "added"}} - {""}

    def own(self, exercise: str, unlinked: bool = False) -> list[Cell]:
        """Return what the student wrote in an exercise's section.

        Words typed into the question count only if there are no others. With ``unlinked``, the
        lines that lost a link count as typed.
        """
        here = [step for step in self.steps if step.exercise == exercise]
        typed = {"edited text", "unlinked text"} if unlinked else {"edited text"}
        return [step.cell for step in here if step.role in {"answer", "added"}] or [
            step.cell for step in here if step.role in typed
        ]


class Master:
    """An assignment's cells as they were handed out, and its checks with their hidden parts."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        handed_out = assignment.student_copy()
        self._known, self._first_ids = first_release(assignment.name)
        self._known |= set(handed_out.metadata.lecturelib.wording.split())
        places: dict[str, tuple[Role, str]] = {INSTRUCTIONS_ID: ("text", "")}
        for exercise, cells in [
            ("", assignment.opening),
            *((e.id, e.for_students().cells) for e in assignment.exercises),
        ]:
            places |= {cell.id: (cast(PublicRole, cell.role), exercise) for cell in cells}
        self._steps = {
            cell.id: Step(Cell(cell.cell_type, cell.source, cell.id), *places[cell.id])
            for cell in handed_out.cells
            if cell.id in places
        }
        # Earlier sheets have their given cells without the comment that marks them.
        unmarked = [cell for cell in assignment.cells if cell.role == "given"]
        self._known |= {fingerprint(cell.source) for cell in unmarked}
        known: list[SheetCell | Cell] = [*unmarked, *(step.cell for step in self._steps.values())]
        self._by_source = {_squeezed(cell.source): cell.id for cell in known}
        self._by_title = {e.title: heading_id(e.id) for e in assignment.exercises}
        self._check_ids = {n: s.exercise for n, s in self._steps.items() if s.role == "check"}
        self._landmarks = {*(heading_id(e.id) for e in assignment.exercises), *self._check_ids}
        self._checks = {
            e.id: Step(Cell("code", e.check), "check", e.id)
            for e in assignment.exercises
            if not e.written
        }
        self._asked = {e.id: set(e.answer_names) for e in assignment.exercises}

    def likeness(self, notebook: Notebook) -> float:
        """Count the cells that must have come from this assignment.

        A homework shares cells with other sheets. So a sheet wins if the notebook names it, by its
        metadata or its first cell, and has half of it. A tie goes to the sheet that lacks least.
        """
        names = [self._identify(cell) for cell in notebook.cells]
        found = {
            name
            for name, cell in zip(names, notebook.cells, strict=True)
            if name in self._steps
            and self._steps[name].exercise
            and (name in self._landmarks or name in {cell.grade_id, cell.id})
        }
        named = notebook.assignment == self.assignment.name
        share = len(found & self._landmarks) / len(self._landmarks)
        if share < 0.5:
            return len(found) + 0.5 * named
        titled = heading_id(OPENING) in (
            self._by_source.get(_squeezed(c.source)) for c in notebook.cells
        )
        return 2000 * named + 1000 * titled + len(found) + share / 2

    def restore(self, notebook: Notebook) -> Work:
        """Return the student's cells, with the given cells and the checks unaltered."""
        steps: list[Step] = []
        copies: dict[str, list[int]] = {name: [] for name in self._steps}
        wording = Wording(
            frozenset({*self._known, *notebook.wording.split()}), bool(notebook.wording)
        )
        exercise, altered, unknown = "", False, []
        cells = self._named_cells(notebook)
        for name, cell in cells:
            if not name:
                if wording.is_unchanged(cell):  # an earlier version's cell that has lost its id
                    steps += _own_part(cell, Step(cell, "given", exercise), wording)
                elif not (_is_blank(cell) or wording.is_known_text(cell)):
                    steps.append(Step(cell, "added", exercise))
                continue
            if name not in self._steps:
                original = _retired(name, cell)
                if name == heading_id(original.exercise) and original.exercise != OPENING:
                    exercise = original.exercise
                    unknown.append(exercise)
                if original.role == "text":
                    original = replace(original, exercise=exercise)
                steps += _own_part(cell, original, wording)
                continue
            original = self._steps[name]
            exercise = exercise if copies[name] else original.exercise
            source = mark_given(cell.source) if original.role == "given" else cell.source
            if _squeezed(source) != _squeezed(original.cell.source):
                altered |= original.role == "check" and not wording.is_unchanged(cell)
                steps += _own_part(cell, original, wording)
            copies[name].append(len(steps))
            steps.append(replace(original, role="text"))  # holds the place, and is not run
        present = {self._steps[name].exercise for name, places in copies.items() if places}
        for pool in (e.pool for e in self.assignment.exercises if e.pool):
            # The text of another draw's cells is the same, but its numbers are not.
            if other := other_draw(pool, (cell.source for cell in notebook.cells)):
                present.discard(pool.id)
                unknown += [other] * (other not in unknown)
        absent = tuple(e.id for e in self.assignment.exercises if e.id not in present)
        altered |= any(len(copies[name]) != 1 for name in self._check_ids)

        # Each of the course's cells goes after the student's step at some index.
        inserts: dict[int, list[Step]] = {}
        answered = {step.exercise for step in steps if step.role == "answer"}
        at = -1
        for name, step in self._steps.items():
            places = copies[name]
            if step.role == "check":
                at = next((place for place in places if place > at), _end_of_own(steps, at))
                inserts.setdefault(at, []).append(self._checks[step.exercise])
                continue
            if step.role == "given":
                for place in places or [at]:
                    inserts.setdefault(place, []).append(step)
            elif step.role == "answer" and step.cell.kind == "code" and name not in answered:
                # An untouched blank may hold code that an answer in a cell nearby relies on.
                inserts.setdefault(at, []).extend([replace(step, role="given")] * bool(places))
            at = places[0] if places else at
        restored = inserts.get(-1, [])
        for index, step in enumerate(steps):
            restored += ([] if step.role == "text" else [step]) + inserts.get(index, [])
        for exercise in self._checks:
            _move_check_below_answer(restored, exercise, self._asked[exercise])
        passed = {name for name, cell in cells if cell.says_passed}
        return Work(
            restored,
            altered,
            tuple(unknown),
            absent,
            frozenset(e for name, e in self._check_ids.items() if name in passed),
            _answered_later(restored, self._asked),
        )

    def _named_cells(self, notebook: Notebook) -> list[tuple[str | None, Cell]]:
        """Pair each cell with the id of the course's cell that it is a copy of, or with None.

        A code cell that was made raw or Markdown has been put aside if other code takes its place.
        If none does, its type was changed by accident, and it still counts.
        """
        cells = [(self._identify(cell), cell) for cell in notebook.cells if not _is_skipped(cell)]
        in_code = {name for name, cell in cells if cell.kind == "code"}

        def is_put_aside(name: str | None, cell: Cell) -> bool:
            original = self._steps.get(name or "")
            if cell.kind == "code" or not original or original.cell.kind != "code":
                return False
            if name in in_code or original.role != "answer" or not original.exercise:
                return name in in_code
            added = (c.source for other, c in cells if not other and c.kind == "code")
            return self._asked[original.exercise] <= set().union(*map(answered_names, added))

        return [(name, cell) for name, cell in cells if not is_put_aside(name, cell)]

    def _identify(self, cell: Cell) -> str | None:
        """Editors variously drop the metadata and renumber the ids, so try both, then the text.

        The id may be that of a cell which only an earlier version of the sheet had.
        """
        for name in (cell.grade_id, cell.id):
            if name in self._steps:
                return name
        name_by_text = self._by_source.get(_squeezed(cell.source))
        if name_by_text and self._steps[name_by_text].role == "answer":
            return None if cell.kind == "markdown" else name_by_text  # all written blanks are alike
        earlier = (name for name in (cell.grade_id, cell.id) if split_id(name))
        heading = HEADING.match(cell.source)
        return (
            name_by_text
            or next(earlier, None)
            or self._first_ids.get(fingerprint(cell.source))
            or self._by_title.get(heading["title"].strip() if heading else "")
        )


def _retired(name: str, cell: Cell) -> Step:
    """Stand in for a cell that the sheet no longer has."""
    exercise, role = split_id(name) or (name, "show")
    return Step(Cell(cell.kind, "", name), "show" if role == "check" else role, exercise)


def _is_skipped(cell: Cell) -> bool:
    """A copy of such a cell that the student has typed over is their own."""
    is_named = bool({cell.id, cell.grade_id} & _SKIPPED) and "lecturelib" in cell.source
    return cell.kind == "code" and (is_named or bool(_SKIPPED_LINE.search(cell.source)))


def _own_part(cell: Cell, original: Step, wording: Wording) -> list[Step]:
    """Keep what the student put into one of the course's cells."""
    if original.role == "answer":
        if wording.is_unchanged(cell):  # an earlier version's blank
            return []
        own = Step(replace(cell, kind=original.cell.kind), "answer", original.exercise)
    elif original.role == "text":
        theirs, ours = (_squeezed(without_links(c.source)) for c in (cell, original.cell))
        if theirs == ours:
            known = set(original.cell.source.splitlines())
            new = "\n".join(line for line in cell.source.splitlines() if line not in known)
        else:
            new = wording.typed_into(cell, original.cell.source)
        prose: Role = "unlinked text" if theirs == ours else "edited text"
        role: Role = "added" if cell.kind == "code" else prose
        own = Step(replace(cell, source=new), role, original.exercise)
    elif _DECORATOR.search(cell.source):  # still a check or a figure, and not typed over
        return []
    elif wording.is_unchanged(cell):  # an earlier version, whose names the answers may use
        own = Step(Cell("code", cell.source), "given", original.exercise)
    else:  # an import added to the first cell, say: it runs, and then the original does
        own = Step(cell, "added", "")
    return [] if _is_blank(own.cell) else [own]


def _answers_in(step: Step) -> set[str]:
    is_own_code = step.role in {"answer", "added"} and step.cell.kind == "code"
    return answered_names(step.cell.source) if is_own_code else set()


def _move_check_below_answer(steps: list[Step], exercise: str, asked: set[str]) -> None:
    """If an answer is still blank at its check, wait for the section's last cell that gives it."""
    section = [at for at, step in enumerate(steps) if step.exercise == exercise]
    check = next(at for at in section if steps[at].role == "check")
    blank = asked.difference(*(_answers_in(steps[at]) for at in section if at < check))
    if below := [at for at in section if at > check and blank & _answers_in(steps[at])]:
        steps.insert(below[-1], steps.pop(check))


def _answered_later(steps: list[Step], asked: Mapping[str, set[str]]) -> frozenset[str]:
    """Find the exercises with an answer that is set again once their check has run."""
    checked, found = [], set()
    for step in steps:
        if step.role == "check":
            checked.append(step.exercise)
        elif names := _answers_in(step):
            # Two exercises may ask for the same name. It then belongs to the one it stands in.
            others = names - asked.get(step.exercise, set()) if step.role == "added" else set()
            found |= {e for e in checked if asked[e] & (names if e == step.exercise else others)}
    return frozenset(found)


def _end_of_own(steps: list[Step], at: int) -> int:
    """Find where a deleted check belongs: after the answer and the cells added below it."""
    exercise = steps[at].exercise if at >= 0 else ""
    while at + 1 < len(steps) and steps[at + 1].exercise in {exercise, ""}:
        at += 1
    return at


def _squeezed(source: str) -> str:
    return "\n".join(line.rstrip() for line in source.splitlines() if line.strip())


def _is_blank(cell: Cell) -> bool:
    return not cell.source.replace(WRITTEN_BLANK, "").strip()
