"""One exercise: its cells with their roles, and all that is read from them."""

import ast
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from lecturelib.course.checks.forbidden import assigned_names
from lecturelib.course.checks.given import mark_given
from lecturelib.course.checks.secret import seal
from lecturetools.sheets.cells import (
    HIDDEN_TESTS,
    PRIVATE_ROLES,
    SOLUTION,
    WRITTEN_BLANK,
    Role,
    SheetCell,
    texts,
    with_ids,
)
from lecturetools.sheets.pool import Pool

HEADING = re.compile(
    r"## Exercise (?P<number>\d+): (?P<title>.+)\n\s*\*(?:(?P<label>.*?) · )?"
    r"(?P<points>\d+(?:\.\d+)?) points? · (?P<minutes>\d+) minutes\*"
)


@dataclass(frozen=True)
class WrongAnswer:
    """Code that must fail with this `mistake`. A `constant` one copies a visible value."""

    source: str
    mistake: str
    constant: bool


@dataclass(frozen=True)
class Exercise:
    """An exercise, whose first cell begins with its `HEADING`.

    An automatic one has a cell of code for its answer and then a check. A written one has a cell
    of Markdown and then a rubric. Nothing else depends on where the cells came from.
    """

    id: str
    cells: tuple[SheetCell, ...]
    shared: tuple[str, ...] = ()  # in a homework, its variables that another exercise also sets
    pool: Pool | None = field(default=None, compare=False)  # if each student has their own numbers

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", with_ids(self.cells, self.id))

    @property
    def number(self) -> int:
        """Its place in its assignment, from 1."""
        return int(self._heading["number"])

    @property
    def title(self) -> str:
        """What its heading calls it."""
        return self._heading["title"].strip()

    @property
    def label(self) -> str:
        """Such as "Warm-up" or "Core", or ""."""
        return self._heading["label"] or ""

    @property
    def core(self) -> bool:
        """Whether it is in the plan for two lectures."""
        return self.label == "Core"

    @property
    def points(self) -> float:
        """The most that it earns."""
        points = self._heading["points"]
        return float(points) if "." in points else int(points)

    @property
    def minutes(self) -> int:
        """How long it takes."""
        return int(self._heading["minutes"])

    @property
    def statement(self) -> str:
        """The text above the answer."""
        return _joined(takewhile(lambda cell: cell.role != "answer", self.cells), "text")

    @property
    def answer(self) -> str:
        """The model answer."""
        answer = _joined(self.cells, "answer")
        return _below_heading(answer) if self.written else answer

    @cached_property
    def blank(self) -> str:
        """What students get in place of the answer."""
        return WRITTEN_BLANK if self.written else SOLUTION.sub(self._stub, self.answer).rstrip()

    @property
    def rubric(self) -> str:
        """How to mark it, or "" if it is automatic."""
        return _below_heading(_joined(self.cells, "rubric"))

    @property
    def worked_solution(self) -> str:
        """The explanation that students may get after the deadline, or ""."""
        return "\n\n".join(_below_heading(text.strip()) for text in texts(self.cells, "worked"))

    @property
    def check(self) -> str:
        """The check with its hidden part, or "" if it is marked by hand."""
        return _joined(self.cells, "check")

    @property
    def written(self) -> bool:
        """Whether it is marked by hand."""
        return not self.check

    @property
    def check_name(self) -> str:
        """The name of its check function, or "" if it is marked by hand."""
        return "" if self.written else self._check_function.name

    @property
    def answer_names(self) -> list[str]:
        """The functions and variables that its check takes."""
        return [] if self.written else [own.arg for own in self._check_function.args.args]

    @property
    def wrong(self) -> tuple[WrongAnswer, ...]:
        """Answers that the check must fail."""
        return tuple(map(_wrong_answer, self._code_blocks("wrong")))

    @property
    def right(self) -> tuple[str, ...]:
        """Other answers that the check must pass."""
        return self._code_blocks("right")

    @property
    def equivalent(self) -> tuple[str, ...]:
        """Changed lines of the model answer that leave it right."""
        return self._code_blocks("equivalent")

    def for_students(self, hidden: bool = False) -> "Exercise":
        """Return it with nothing private: a blank, and the hidden checks only if `hidden`."""
        cells = []
        for cell in self.cells:
            if cell.role == "answer":
                cell = replace(cell, source=self.blank, alt="", attachments={})
            elif cell.role == "check":
                check = cell.source if hidden else HIDDEN_TESTS.sub("", cell.source).rstrip()
                cell = replace(cell, source=seal(check))
            elif cell.role == "given":
                cell = replace(cell, source=mark_given(cell.source))
            elif cell.role == "show":
                cell = replace(cell, alt="")  # it describes the solution's picture
            if cell.role not in PRIVATE_ROLES:
                cells.append(cell)
        return replace(self, cells=tuple(cells), pool=self.pool and self.pool.for_students(hidden))

    @cached_property
    def _heading(self) -> dict[str, str]:
        heading = HEADING.match(self.cells[0].source)
        assert heading, "whatever makes an exercise gives it a heading"
        return heading.groupdict()

    @cached_property
    def _check_function(self) -> ast.FunctionDef:
        tests = [node for node in ast.parse(self.check).body if isinstance(node, ast.FunctionDef)]
        if len(tests) != 1:
            raise ValueError("a check cell defines one function; put its helpers inside it")
        return tests[0]

    def _stub(self, region: re.Match[str]) -> str:
        if indent := region[1]:
            return f"{indent}# YOUR CODE HERE\n{indent}raise NotImplementedError\n"
        # Raising outside a function would stop Run All.
        assigned = assigned_names(ast.parse(textwrap.dedent(region[2])))
        blanks = [f"{name} = ...\n" for name in self.answer_names if name in assigned]
        return "".join(["# YOUR CODE HERE\n", *blanks])

    def _code_blocks(self, role: Role) -> tuple[str, ...]:
        return tuple(re.findall(r"(?ms)^```(?:python)?\n(.*?)^```", _joined(self.cells, role)))


def _joined(cells: Iterable[SheetCell], role: Role) -> str:
    return "\n\n".join(source.strip() for source in texts(cells, role))


def _below_heading(text: str) -> str:
    return text.partition("\n")[2].strip()


def _wrong_answer(source: str) -> WrongAnswer:
    label = re.match(r"# (?:mistake|slip): ([a-z0-9-]+)( \(constant\))?", source)
    if not label:
        raise ValueError(
            "each wrong answer must begin '# mistake: NAME' or '# mistake: NAME (constant)'"
        )
    return WrongAnswer(source, label[1], bool(label[2]))
