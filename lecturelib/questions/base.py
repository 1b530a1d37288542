"""One instance of a question: its text, its parts and its worked solution."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from random import Random
from typing import Any, TypeVar

from lecturelib.questions.figure import Figure
from lecturelib.questions.parts import Choices, Number, Part, tolerance

Value = TypeVar("Value")


class Unsuitable(Exception):
    """The numbers drawn do not make a good question, so others must be drawn."""


def need(condition: Any) -> None:
    """In a question's function: start again with other numbers unless ``condition`` holds."""
    if not condition:
        raise Unsuitable


def shuffled(r: Random, options: Mapping[str, Value]) -> dict[str, Value]:
    """The same options in a random order, so that the position of one says nothing."""
    return dict(r.sample(list(options.items()), len(options)))


@dataclass(frozen=True)
class Question:
    """One instance of a question. All its text is Markdown, with maths between dollar signs.

    Parameters
    ----------
    statement : str
        The situation. The indentation of its lines is dropped, as is that of the solution.
    parts : dict
        The name of each thing that is asked, and its `Number`, `Choice` or `Choices`.
    solution : str
        Worked step by step with this instance's numbers. It can be read without its figure.
    figure, solution_figure : Figure, optional
    given : dict, optional
        The instance's data, from which a test can work out the answers again.
    topic : str, optional
        Which of several things the function chose to ask, such as the name of a claim.
    section : str, optional
        The heading to read again, if it is not the question's usual one.

    Attributes
    ----------
    name, seed, title, chapter, minutes, points
        Filled in by `make`.
    """

    statement: str
    parts: Mapping[str, Part]
    solution: str
    figure: Figure | None = None
    solution_figure: Figure | None = None
    given: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    topic: str = ""
    section: str = ""
    name: str = ""
    seed: int | str = 0
    title: str = ""
    chapter: int = 0
    minutes: int = 0
    points: int = 0

    def __post_init__(self) -> None:
        for name in ("statement", "solution"):
            lines = getattr(self, name).strip().splitlines()
            object.__setattr__(self, name, "\n".join(line.strip() for line in lines))

    @property
    def answers(self) -> dict[str, Any]:
        """The right answer to each part: a number, a letter, or a list of letters."""
        return {name: part.answer for name, part in self.parts.items()}

    @property
    def is_clear(self) -> bool:
        """Whether each part has a right answer, and no two of its known answers can be confused."""
        for part in self.parts.values():
            if isinstance(part, Choices) and not part.right:
                return False
            if isinstance(part, Number):
                values = [part.value, *(mistake.value for mistake in part.mistakes)]
                if any(
                    abs(float(a - b)) <= 2 * (tolerance(a) + tolerance(b))
                    for a, b in combinations(values, 2)
                ):
                    return False
        return True

    def mark(self, answers: Mapping[str, Any]) -> float:
        """Return the share of the points that these answers earn, from 0 to 1.

        Each part counts equally, and one that is left out earns nothing.

        Raises
        ------
        ValueError
            If there is no such part, or if an entry cannot be read.
        """
        if unknown := [name for name in answers if name not in self.parts]:
            raise ValueError(
                f"The question has no part {unknown[0]!r}. Its parts are {', '.join(self.parts)}."
            )
        earned = 0
        for name, part in self.parts.items():
            feedback = part.judge(answers.get(name))
            if feedback.status == "unreadable":
                raise ValueError(f"The answer to {name} is {answers[name]!r}. {feedback.hint}")
            earned += feedback.status == "right"
        return earned / len(self.parts)
