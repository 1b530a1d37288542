"""What the autograder knows of an assignment: its checks and limits, but no answer or rubric."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import nbformat

from lecturelib.course.assignment import Assignment, Exercise
from lecturelib.course.guidance import INSTRUCTIONS_ID, TALLY_ID

FILE = "plan.json"
LEAST_MEGABYTES = 512


@dataclass(frozen=True)
class Plan:
    """The assignment with and without its hidden checks, and the limits on running it."""

    full: Assignment
    visible: Assignment
    relatives: Sequence[Assignment]  # sheets with some of its exercises, to tell apart from it
    seconds: float  # for a cell
    megabytes: float
    minutes: float  # for everything

    def __bytes__(self) -> bytes:
        return json.dumps(asdict(self), indent=1).encode()

    @classmethod
    def read(cls, path: Path) -> "Plan":
        """Read the file that ``bytes(plan)`` was written to."""
        fields = json.loads(path.read_bytes())
        sheets = {name: _assignment(**fields[name]) for name in ("full", "visible")}
        relatives = [_assignment(**own) for own in fields["relatives"]]
        return cls(**fields | sheets | {"relatives": relatives})


def without_answers(assignment: Assignment, hidden: bool = False) -> Assignment:
    """Keep only what students are given, and the hidden checks if `hidden`."""
    notebook = assignment.student_copy(hidden)
    notebook.cells = [cell for cell in notebook.cells if cell.id not in (INSTRUCTIONS_ID, TALLY_ID)]
    sources = {cell.id: cell.source for cell in notebook.cells}
    exercises = tuple(
        replace(
            exercise,
            check=sources.get(f"{exercise.id}-check", ""),
            answer="",
            rubric="",
            wrong=(),
            right=(),
            equivalent=(),
        )
        for exercise in assignment.exercises
    )
    return Assignment(assignment.name, notebook, exercises)


def _assignment(name: str, notebook: dict, exercises: list[dict]) -> Assignment:
    return Assignment(name, nbformat.from_dict(notebook), tuple(Exercise(**e) for e in exercises))
