"""What the autograder knows of an assignment: its checks and limits, but no solution."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from lecturetools.sheets import Assignment, Exercise
from lecturetools.sheets.cells import SheetCell
from lecturetools.sheets.pool import Pool

FILE = "plan.json"
LEAST_MEGABYTES = 512
MOST_MINUTES = 40  # Gradescope's settings go no higher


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


def _assignment(name: str, opening: list[dict], exercises: list[dict]) -> Assignment:
    def cells(fields: list[dict]) -> tuple[SheetCell, ...]:
        return tuple(SheetCell(**own) for own in fields)

    parsed = (
        Exercise(e["id"], cells(e["cells"]), tuple(e["shared"]), e["pool"] and Pool(**e["pool"]))
        for e in exercises
    )
    return Assignment(name, cells(opening), tuple(parsed))
