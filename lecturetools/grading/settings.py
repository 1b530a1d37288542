"""The options that a grade folder remembers, so that leaving one out changes no mark."""

import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from lecturetools import CourseError
from lecturetools.grading import store


@dataclass(frozen=True)
class Penalty:
    """What late work loses: points, or a percentage of the assignment's maximum."""

    amount: float = 0
    percent: bool = False

    @classmethod
    def parse(cls, text: str) -> "Penalty":
        """Read ``--late-penalty``.

        >>> Penalty.parse("10%").of(20), Penalty.parse("1.5").of(20)
        (2.0, 1.5)
        """
        found = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*(%?)\s*", text)
        if not found or (found[2] and float(found[1]) > 100):
            raise CourseError(
                f"Cannot read --late-penalty {text!r}. Write points, as in 2, or a share of the "
                "maximum, as in 10%."
            )
        return cls(float(found[1]), bool(found[2]))

    def of(self, maximum: float) -> float:
        """Return the points that it takes from an assignment worth ``maximum``."""
        return self.amount * maximum / 100 if self.percent else self.amount


@dataclass(frozen=True)
class Settings:
    """The values of ``--markers``, ``--hide-names``, ``--late-penalty`` and ``--solutions``."""

    markers: list[str] = field(default_factory=list)
    hide_names: bool = False
    late_penalty: str = "0"
    solutions: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, state: Path, **given: Any) -> "Settings":
        """Return what the folder remembers, with each option that is not None in its place."""
        stored = cls(**store.load(state / "settings.json") or {})
        return replace(stored, **{name: v for name, v in given.items() if v is not None})

    def save(self, state: Path) -> None:
        """Remember these for the next run."""
        store.save(state / "settings.json", asdict(self))
