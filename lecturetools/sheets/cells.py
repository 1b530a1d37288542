"""A cell of a sheet: its role, and the id that says that role in the students' copy."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, cast

PublicRole = Literal["text", "given", "answer", "check", "show"]
Role = PublicRole | Literal["rubric", "wrong", "right", "equivalent", "worked"]
# No sheet that students get has these.
PRIVATE_ROLES = frozenset({"rubric", "wrong", "right", "equivalent", "worked"})

OPENING = "intro"  # stands for an exercise's id in the ids of the cells before exercise 1
WRITTEN_BLANK = "YOUR ANSWER HERE"


@dataclass(frozen=True)
class SheetCell:
    """A cell without its outputs. The exercise or assignment that holds it gives it its id."""

    role: Role
    kind: str  # Jupyter's type of cell: "code", "markdown" or "raw"
    source: str
    id: str = ""
    alt: str = ""  # describes its picture
    attachments: Mapping[str, Any] = field(default_factory=dict, hash=False)
    folded: bool = False  # whether its code is kept out of the student's way, as a check's is


def with_ids(cells: Iterable[SheetCell], exercise: str) -> tuple[SheetCell, ...]:
    """Give an exercise's cells their ids. Sheets that students hold depend on this scheme."""
    seen: Counter[str] = Counter()
    named = []
    for cell in cells:
        seen[cell.role] += 1
        only = {"answer": exercise, "check": f"{exercise}-check"}
        name = only.get(cell.role, f"{exercise}-{cell.role}-{seen[cell.role]}")
        named.append(replace(cell, id=name))
    return tuple(named)


def heading_id(exercise: str) -> str:
    """Return the id of an exercise's first cell."""
    return f"{exercise}-text-1"


def split_id(name: str) -> tuple[str, PublicRole] | None:
    """Return the exercise and role in a cell's id, or None: an answer's could be any cell's.

    >>> split_id("the-margin-given-2"), split_id("the-margin-check"), split_id("the-margin")
    (('the-margin', 'given'), ('the-margin', 'check'), None)
    """
    found = re.fullmatch(r"(.+)-(?:(text|given|show)-\d+|check)", name)
    return (found[1], cast(PublicRole, found[2] or "check")) if found else None


def texts(cells: Iterable[SheetCell], *roles: Role) -> list[str]:
    """Return the source of each cell that has one of these roles."""
    return [cell.source for cell in cells if cell.role in roles]


def _region(name: str) -> re.Pattern[str]:
    """Match from ``### BEGIN name`` to ``### END name``. The groups are the indent and the code."""
    return re.compile(rf"^( *)### BEGIN {name} *\n(.*?)^ *### END {name} *$\n?", re.M | re.S)


SOLUTION, HIDDEN_TESTS = _region("SOLUTION"), _region("HIDDEN TESTS")
