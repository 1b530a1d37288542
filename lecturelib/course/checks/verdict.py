"""The outcome of a check, as a student sees it and as a grader reads it back."""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

FORMAT = 1
_MISTAKE = "slip"  # the key under which format 1 stores it
_LOOKS = {
    "passed": ("Passed.", "#0072b2"),
    "failed": ("Not yet.", "#d55e00"),
    "not-attempted": ("Not attempted yet.", "#999999"),
    "recorded": ("Recorded.", "#999999"),
    "no-id": ("Your student ID is missing.", "#d55e00"),
}


@dataclass(frozen=True)
class Verdict:
    """What a check found.

    Attributes
    ----------
    status : {"passed", "failed", "not-attempted", "recorded", "no-id"}
        The last two are for a homework's questions. One is recorded if its numbers are right and
        its choices, which only the grader marks, have been made.
    mistake : str or None
        The name of the mistake.
    hint : str
        Plain text, with code between backticks.
    hidden : bool
        Whether the answer got through the visible part of the check and failed the hidden part.
    credit : float
        The share of the points that the answer earns, from 0 to 1. A pass always earns 1.
    in_parts : dict
        The hint for each mistake, by its name, if the parts of the answer have several.
    """

    status: str
    mistake: str | None = None
    hint: str = ""
    hidden: bool = False
    credit: float = 0.0
    in_parts: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if self.status == "passed":
            object.__setattr__(self, "credit", 1.0)

    @property
    def done(self) -> bool:
        """Whether the check leaves the student nothing to do."""
        return self.status in ("passed", "recorded")

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        title, colour = _LOOKS[self.status]
        if self.status == "failed" and 0 < self.credit < 1:
            title = "Partly right."
        hint = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(self.hint))
        style = f"border-left:4px solid {colour};background:{colour}18;padding:.5em .8em"
        # The classes keep MathJax away from any dollar signs in the student's own text.
        page = (
            f'<div class="tex2jax_ignore mathjax_ignore" style="{style};white-space:pre-wrap">'
            f"<b>{title}</b> {hint}</div>"
        )
        data = {"text/plain": f"{title} {self.hint}".strip(), "text/html": page}
        stored = {"format": FORMAT, **asdict(self)}
        stored[_MISTAKE] = stored.pop("mistake")
        if not self.in_parts:
            del stored["in_parts"]
        return data, {"lecturelib": stored}


def read_verdict(outputs: Iterable[Mapping[str, Any]]) -> Verdict | None:
    """Return the last verdict among a cell's outputs, or None if its check did not finish.

    Examples
    --------
    >>> print(read_verdict([{"output_type": "stream", "name": "stdout", "text": "Passed."}]))
    None
    """
    for output in reversed(list(outputs)):
        found = output.get("metadata", {}).get("lecturelib", {})
        if found.get("format") == FORMAT:
            mistake, credit = found[_MISTAKE], found.get("credit", 0.0)
            parts = {name: str(hint) for name, hint in found.get("in_parts", {}).items()}
            return Verdict(found["status"], mistake, found["hint"], found["hidden"], credit, parts)
    return None
