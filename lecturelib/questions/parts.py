"""The three kinds of part that a question can have, and how an answer to each is marked.

``player/marking.js`` marks in the same way, in the browser.
"""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_lowercase
from typing import Any, Literal

HOW_TO_WRITE_NUMBERS = (
    "Give each number exactly, as a fraction or a decimal. If the decimal does not end, give three "
    "decimal places."
)
_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_NUMBER = re.compile(rf"([-+]?) ?({_DECIMAL})(?: ?/ ?([-+]?{_DECIMAL}))?")
_COMMA_BEFORE_THREE_DIGITS = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])")


class UnreadableError(ValueError):
    """An entry is no answer of the kind that its part asks for."""


@dataclass(frozen=True)
class Feedback:
    """The judgement of one answer. ``mistake`` names the common mistake that it shows, if any."""

    status: Literal["right", "wrong", "blank", "unreadable"]
    hint: str = ""
    mistake: str = ""


@dataclass(frozen=True)
class Mistake:
    """A common mistake: its name, the answer that it gives, and a hint in Markdown."""

    name: str
    value: int | Fraction
    hint: str


@dataclass(frozen=True)
class Number:
    """A part whose answer is a number.

    Parameters
    ----------
    prompt : str
        What is asked, in Markdown.
    value : int or Fraction
        The right answer.
    hint : str
        For a wrong answer that none of the ``mistakes`` explains.
    mistakes : list of Mistake

    Examples
    --------
    >>> part = Number("Halve 1.", Fraction(1, 2), "Divide by 2.")
    >>> [part.judge(entry).status for entry in ("1/2", "0,5", 2, "half", "")]
    ['right', 'right', 'wrong', 'unreadable', 'blank']
    """

    prompt: str
    value: int | Fraction
    hint: str
    mistakes: Sequence[Mistake] = ()

    def __post_init__(self) -> None:
        for value in (self.value, *(mistake.value for mistake in self.mistakes)):
            if not isinstance(value, int | Fraction):
                raise TypeError(
                    f"{self.prompt!r} has the answer {value!r}, a {type(value).__name__}. Answers "
                    "are exact: give an int or a fractions.Fraction."
                )

    @property
    def answer(self) -> int | float:
        """The right answer as a plain number."""
        return int(self.value) if self.value.denominator == 1 else float(self.value)

    def judge(self, entry: Any) -> Feedback:
        """Judge a number, or text such as ``"-1/2"``."""
        if _is_blank(entry):
            return Feedback("blank")
        try:
            given = read_number(str(entry))
        except UnreadableError as error:
            return Feedback("unreadable", str(error))
        if abs(given - self.value) <= tolerance(self.value):
            return Feedback("right")
        for mistake in self.mistakes:
            if abs(given - mistake.value) <= tolerance(mistake.value):
                return Feedback("wrong", mistake.hint, mistake.name)
        return Feedback("wrong", self.hint)


@dataclass(frozen=True)
class Option:
    """One of the options of a part. ``key`` is the letter by which it is chosen."""

    key: str
    text: str
    right: bool
    hint: str


@dataclass(frozen=True)
class _WithOptions:
    prompt: str
    hints: Mapping[str, str]
    right: Any

    def __post_init__(self) -> None:
        if unknown := set(self._right_texts) - set(self.hints):
            raise ValueError(f"{self.prompt!r} has no option {min(unknown)!r}, which is right.")

    @property
    def _right_texts(self) -> Collection[str]:
        raise NotImplementedError

    @property
    def lettered(self) -> bool:
        """Whether the options are capital letters, which stand for points or pictures."""
        return all(re.fullmatch("[A-Z]", text) for text in self.hints)

    @property
    def options(self) -> list[Option]:
        """The options in order. A capital letter is its own key, and others are a, b, c, ..."""
        keys = self.hints if self.lettered else ascii_lowercase
        return [
            Option(key, text, text in self._right_texts, hint)
            for key, (text, hint) in zip(keys, self.hints.items(), strict=False)
        ]

    def judge(self, entry: Any) -> Feedback:
        """Judge the letters chosen, such as ``"b"``, ``"A, C"`` or ``["A", "C"]``."""
        if _is_blank(entry):
            return Feedback("blank")
        options = self.options
        text = "".join(map(str, entry)) if isinstance(entry, Collection) else str(entry)
        chosen = set(re.sub(r"[\s,;()]", "", text).lower())
        keys = [option.key for option in options]
        known = chosen and chosen <= {key.lower() for key in keys}
        if not known or (isinstance(self, Choice) and len(chosen) > 1):
            count = "one" if isinstance(self, Choice) else "one or more"
            return Feedback("unreadable", f"Choose {count} of {', '.join(keys)}.")
        extra = [o for o in options if o.key.lower() in chosen and not o.right]
        missing = [o for o in options if o.key.lower() not in chosen and o.right]
        if not extra and not missing:
            return Feedback("right")
        return Feedback("wrong", (extra or missing)[0].hint)


@dataclass(frozen=True)
class Choice(_WithOptions):
    """A part with one right option.

    Parameters
    ----------
    prompt : str
    hints : dict
        Each option, in order, and the hint for a student who chooses it. The right one needs none.
    right : str
        The right option, as it stands in ``hints``.

    Examples
    --------
    >>> part = Choice("The sign of 2?", {"negative": "2 is above 0.", "positive": ""}, "positive")
    >>> part.answer, part.judge("a").hint
    ('b', '2 is above 0.')
    """

    right: str

    @property
    def _right_texts(self) -> Collection[str]:
        return [self.right]

    @property
    def answer(self) -> str:
        """The letter of the right option."""
        return next(option.key for option in self.options if option.right)


@dataclass(frozen=True)
class Choices(_WithOptions):
    """A part with one or more right options, all of which must be chosen.

    Parameters
    ----------
    prompt : str
    hints : dict
        Each option, in order, and the hint for a student who wrongly chooses it or leaves it out.
    right : collection of str
        The right options, as they stand in ``hints``.
    """

    right: Collection[str]

    @property
    def _right_texts(self) -> Collection[str]:
        return self.right

    @property
    def answer(self) -> list[str]:
        """The letters of the right options."""
        return [option.key for option in self.options if option.right]


Part = Number | Choice | Choices


def number(
    prompt: str, value: int | Fraction, hint: str, *mistakes: tuple[str, int | Fraction, str]
) -> Number:
    """A `Number` with only those of the mistakes that give a value of their own in this instance.

    Each mistake is (name, value, hint). Use it where a mistake may be harmless, as when b = 0.
    """
    kept: dict[int | Fraction, Mistake] = {}
    for name, wrong, advice in mistakes:
        if wrong != value:
            kept.setdefault(wrong, Mistake(name, wrong, advice))
    return Number(prompt, value, hint, list(kept.values()))


def tolerance(value: int | Fraction) -> float:
    """How far from ``value`` an answer may be: 0.005, or 2% of a value below 0.25.

    Examples
    --------
    >>> [round(tolerance(value), 6) for value in (3, Fraction(1, 100), 0)]
    [0.005, 0.0002, 0.0]
    """
    return min(0.005, 0.02 * abs(float(value))) + 1e-9


def read_number(text: str) -> float:
    """Read a whole number, a decimal with a point or a comma, or a fraction.

    Examples
    --------
    >>> read_number("−1/2"), read_number("0,25")
    (-0.5, 0.25)
    """
    plain = re.sub("[−–—‐‑]", "-", " ".join(text.lower().split())).replace("⁄", "/")
    if _COMMA_BEFORE_THREE_DIGITS.search(plain):
        raise UnreadableError(
            "This comma could be a decimal comma or mark the thousands. Write a point for a "
            "decimal, and nothing between the thousands."
        )
    match = _NUMBER.fullmatch(plain.replace(",", "."))
    if match and (denominator := float(match[3] or 1)):
        value = float(match[1] + match[2]) / denominator
        if math.isfinite(value):
            return value
    raise UnreadableError("This cannot be read as a number. Write it like 3, -0.5 or 2/3.")


def _is_blank(entry: Any) -> bool:
    if isinstance(entry, str):
        return not entry.strip()
    return entry is None or (isinstance(entry, Collection) and not len(entry))
