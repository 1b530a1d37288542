"""An assignment: what students get as one notebook. It is a chapter's sheet, or a homework."""

from dataclasses import dataclass, replace

from nbformat import NotebookNode

from lecturelib.course.checks.given import mark_given
from lecturetools.sheets import render
from lecturetools.sheets.cells import OPENING, SheetCell, with_ids
from lecturetools.sheets.exercise import Exercise


@dataclass(frozen=True)
class Assignment:
    """The title, notation and imports in `opening`, and then the exercises."""

    name: str
    opening: tuple[SheetCell, ...]
    exercises: tuple[Exercise, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "opening", with_ids(self.opening, OPENING))

    @property
    def cells(self) -> list[SheetCell]:
        """All its cells, in order."""
        return [*self.opening, *(cell for exercise in self.exercises for cell in exercise.cells)]

    @property
    def points(self) -> float:
        """The most that a student can score."""
        return round(sum(exercise.points for exercise in self.exercises), 6)

    def for_students(self, hidden: bool = False) -> "Assignment":
        """Return it with nothing private: blanks, and the hidden checks only if `hidden`."""
        opening = tuple(
            replace(cell, source=mark_given(cell.source)) if cell.role == "given" else cell
            for cell in self.opening
        )
        return Assignment(self.name, opening, tuple(e.for_students(hidden) for e in self.exercises))

    def student_copy(self, hidden: bool = False) -> NotebookNode:
        """Return `for_students` as a notebook, with the instructions and the tally."""
        public = self.for_students(hidden)
        return render.student_notebook(self.name, public.opening, public.exercises)
