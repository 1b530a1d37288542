"""Questions that ask whether a claim is true, and why."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from lecturelib.questions.base import Question, Unsuitable, shuffled
from lecturelib.questions.figure import Figure
from lecturelib.questions.parts import Choice

_MOST_DRAWS = 2_000


@dataclass(frozen=True)
class Claim:
    """A statement to be judged, with four reasons to choose from.

    Parameters
    ----------
    text : str
    section : str
        The heading of the section that treats it.
    right : str
        The verdict and its reason, such as "False, because ...".
    wrong : dict
        Three other verdicts with reasons, each with its hint. Two of the four say "True".
    solution : str
        The argument for a true claim, or the counterexample to a false one.
    figure : Figure, optional
        Shown with the solution.
    given : dict, optional
        The counterexample's data, for a test.
    """

    text: str
    section: str
    right: str
    wrong: Mapping[str, str]
    solution: str
    figure: Figure | None = None
    given: Mapping[str, Any] = field(default_factory=dict)


def judge_one(r: Random, pool: Sequence[Callable[[Random], Claim]]) -> Question:
    """Ask about one claim of the pool. Each is equally likely, however often it must draw again."""
    function = r.choice(pool)
    for _ in range(_MOST_DRAWS):
        try:
            claim = function(r)
        except Unsuitable:
            continue
        options = shuffled(r, {claim.right: "", **claim.wrong})
        return Question(
            statement=f"**Claim.** {claim.text.strip()}",
            parts={"verdict": Choice("Is the claim true, and why?", options, claim.right)},
            solution=claim.solution,
            solution_figure=claim.figure,
            given=claim.given,
            topic=function.__name__,
            section=claim.section,
        )
    raise ValueError(f"The claim {function.__name__} has a need(...) that never holds.")
