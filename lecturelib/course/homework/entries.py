"""What a student types: an ID, and an entry for each part. The sheet and the grader share this."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

ID_NAME = "student_id"  # the notebook's variable
_LONGEST = 200  # characters
_WORDS = {
    "right": "is right.",
    "wrong": "is not right.",
    "recorded": "is recorded, and is marked after you hand in.",
    "unreadable": "does not count.",
}


@dataclass(frozen=True)
class Outcome:
    """What became of the entry for one part. The ``hint`` is Markdown."""

    entry: str
    status: Literal["right", "wrong", "blank", "unreadable", "recorded"]
    hint: str = ""
    mistake: str = ""


def as_text(value: Any) -> str:
    """Write the value of an answer as a student would type it into a box.

    Examples
    --------
    >>> [as_text(value) for value in (1 / 2, " 0,5", ["A", "C"], ...)]
    ['0.5', '0,5', 'A, C', '']
    """
    if value is None or value is ...:
        return ""
    if isinstance(value, np.ndarray):
        value = value.ravel().tolist()
    text = ", ".join(map(str, value)) if isinstance(value, list | tuple | set) else str(value)
    return " ".join(text.encode("utf-8", "replace").decode().split())[:_LONGEST]


def plain_id(value: Any) -> str:
    """Return an ID without its letter case and spacing, or "" if the value is no ID.

    Sheets that students hold depend on this function, so its results must never change.

    Examples
    --------
    >>> plain_id(" AB 123 "), plain_id(4711), plain_id(...)
    ('ab123', '4711', '')
    """
    if not isinstance(value, str | int):
        return ""
    text = unicodedata.normalize("NFKC", str(value)).casefold()
    # Spaces, and the invisible characters that come along when text is pasted.
    unseen = {"Zs", "Zl", "Zp", "Cc", "Cf", "Cs"}
    return "".join(c for c in text if unicodedata.category(c) not in unseen)[:_LONGEST]


def quoted(text: str) -> str:
    """Return an entry or an ID as Markdown in which it stays text."""
    return "`{}`".format(text.replace("`", "'"))


def status_of(outcomes: Sequence[Outcome]) -> str:
    """Sum up a question: "passed", "recorded", "failed" or "not-attempted"."""
    statuses = {outcome.status for outcome in outcomes}
    if statuses <= {"right", "recorded"}:
        return "recorded" if "recorded" in statuses else "passed"
    return "not-attempted" if statuses == {"blank"} else "failed"


def share_of(outcomes: Sequence[Outcome]) -> float:
    """The share of the parts that are known to be right."""
    return sum(outcome.status == "right" for outcome in outcomes) / len(outcomes)


def listed(outcomes: Sequence[Outcome]) -> str:
    """Say what became of each part, as a Markdown list.

    Examples
    --------
    >>> print(listed([Outcome("2", "wrong", "Halve it."), Outcome("", "blank")]))
    - **Part 1:** `2` is not right. Halve it.
    - **Part 2** has no answer.
    """
    return "\n".join(
        f"- **Part {number}:** {quoted(own.entry)} {_WORDS[own.status]} {own.hint}".rstrip()
        if own.status != "blank"
        else f"- **Part {number}** has no answer."
        for number, own in enumerate(outcomes, 1)
    )
