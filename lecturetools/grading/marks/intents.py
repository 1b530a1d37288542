"""Work out what a row of ``overrides.csv`` was written for, however the sheet has changed since.

A row says "4 points for exercise 3". Which exercise that is, and out of how many points, depends on
the sheet of the day on which it was typed. So the run that first reads a row records both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# Targets beside the exercises' ids, none of which has a space.
TOTAL, LATE = "the total", "the late penalty"
_WORDS = {"total": TOTAL, "late": LATE}


@dataclass(frozen=True)
class Intent:
    """One reading of a row: its exercise and score as typed, and what they stand for."""

    typed: str
    score: float
    target: str  # an exercise's id, TOTAL or LATE
    maximum: float


@dataclass(frozen=True)
class Outline:
    """One version of an assignment: the points of each exercise's id, in the sheet's order."""

    points: Mapping[str, float]
    titles: Mapping[str, str]  # title -> id

    def target(self, typed: str) -> str | None:
        """Return what a row's ``exercise`` stands for in this version."""
        numbers = {str(number): name for number, name in enumerate(self.points, 1)}
        return {**_WORDS, **self.titles, **{name: name for name in self.points}, **numbers}.get(
            typed
        )

    def maximum(self, target: str) -> float | None:
        """Return the most that a target can be, or None if this version does not have it."""
        if target in {TOTAL, LATE} and self.points:
            return round(sum(self.points.values()), 6)
        return self.points.get(target)

    def name(self, target: str) -> str:
        """Name a target for the instructor."""
        if target in self.points:
            return f"exercise {[*self.points].index(target) + 1} ({target})"
        return target if target in {TOTAL, LATE} else f"the removed exercise {target}"


def targets(typed: str, score: float, known: Sequence[Intent], *versions: Outline) -> list[str]:
    """Return what a row may be for.

    ``known`` has this student's rows of the last run, and one of those keeps its target. Any other
    row was typed for one of the ``versions``, or is one of those rows with another score.
    """
    alike = [intent for intent in known if intent.typed == typed]
    same = {intent.target for intent in alike if intent.score == score}
    possible = {intent.target for intent in alike} | {version.target(typed) for version in versions}
    return sorted(same or filter(None, possible))


def maxima(target: str, score: float, known: Sequence[Intent], *versions: Outline) -> list[float]:
    """Return what a score may be out of: as in the last run, or else as in one of the versions."""
    same = {intent.maximum for intent in known if (intent.target, intent.score) == (target, score)}
    possible = (version.maximum(target) for version in versions)
    return sorted(same or {most for most in possible if most is not None and score <= most})
