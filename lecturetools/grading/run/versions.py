"""Tell the course's words from a student's, in whichever version of a sheet they were given."""

import difflib
import functools
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lecturetools.grading.intake.saved_notebook import Cell
from lecturetools.sheets.wording import fingerprint


@dataclass(frozen=True)
class Wording:
    """The fingerprints of every code cell and line of text that is known to be the course's."""

    known: frozenset[str]
    complete: bool  # whether the notebook itself says what was handed out

    def is_unchanged(self, cell: Cell) -> bool:
        """Whether a code cell is as the course gave it."""
        return cell.kind == "code" and fingerprint(cell.source) in self.known

    def is_known_text(self, cell: Cell) -> bool:
        """Whether every line of a text cell is the course's."""
        lines = filter(str.strip, cell.source.splitlines())
        return cell.kind != "code" and all(fingerprint(line) in self.known for line in lines)

    def typed_into(self, cell: Cell, current: str) -> str:
        """Return the lines of a question that the student wrote. ``current`` is today's text."""
        present = {fingerprint(line) for line in cell.source.splitlines()}
        absent = [line for line in current.splitlines() if fingerprint(line) not in present]
        return "\n".join(
            line
            for line in cell.source.splitlines()
            if not line or not (fingerprint(line) in self.known or self._is_reworded(line, absent))
        )

    def _is_reworded(self, line: str, absent: list[str]) -> bool:
        """Without fingerprints, a line much like one that the cell lacks is its earlier wording."""
        if self.complete or not difflib.get_close_matches(line, absent, 1, 0.75):
            return False
        starts = (line[: word.start()] for word in re.finditer(r"\b", line))
        return not any(fingerprint(start) in self.known for start in starts)  # typed at its end


def first_release(assignment: str) -> tuple[set[str], dict[str, str]]:
    """Return a sheet's fingerprints in lecturelib 0.1, and the id of each cell by its fingerprint.

    Sheets of that version do not carry their own.
    """
    sheet = _first_sheets().get(assignment, {"wording": "", "cells": {}})
    return set(sheet["wording"].split()), {mark: name for name, mark in sheet["cells"].items()}


@functools.cache
def _first_sheets() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("sheets-0.1.json").read_bytes())
