"""A box in which a number is typed: beside a slider, for a point's place, or in a table.

The number boxes of ipywidgets are not used. They read ``13,7`` as 137, move a number into their
range without a word, and cannot read a typeset minus sign.
"""

import math
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets


class NumberBox(widgets.Text):
    """Gives each usable number that is typed to ``use``. Its owner then calls `show`.

    Parameters
    ----------
    name : str
    use : ``function(number)``
    ends : pair of numbers
        A number beyond them is replaced by the nearer one.
    step : float
        What the keys ↑ and ↓ add and subtract.
    whole : bool
        Whether to refuse a fraction.

    Attributes
    ----------
    say : ``function(sentence)``
        Is told why a typed number was not used as it stood. The page sets it.
    """

    def __init__(
        self,
        name: str,
        use: Callable[[float], None],
        ends: tuple[float, float] = (-math.inf, math.inf),
        step: float = 0,
        whole: bool = False,
    ) -> None:
        super().__init__(description=name, continuous_update=False)
        self.ends, self._use, self._whole = ends, use, whole
        self.say: Callable[[str], None] = lambda sentence: None
        self._shown = ""
        if step:
            self.add_class(f"lecturelib-step-{step:g}")  # pointer.js reads it
        self.observe(self._typed, "value")

    def show(self, number: float) -> None:
        """Put a number in the box."""
        self._shown = f"{number:.12g}"  # first, so that the change is not taken for typing
        self.value = self._shown

    def _typed(self, change: Any) -> None:
        if change.new == self._shown:
            return
        name, number, (low, high) = self.description, read_number(change.new), self.ends
        if number is None:
            self.say(f'"{change.new}" is not a number. Write one like 1500, -0.25 or 1e-3.')
        elif self._whole and not number.is_integer():
            self.say(f"{name} must be a whole number, so it is still {self._shown}.")
        else:
            self._use(min(max(number, low), high))
            if not low <= number <= high:
                self.say(f"{name} runs from {low:g} to {high:g} here, so it is {self._shown}.")
        self.value = self._shown


def read_number(text: str) -> float | None:
    """The finite number in the text, or None. A comma is refused: 1,000 has two readings.

    Examples
    --------
    >>> [read_number(text) for text in ("−1.744", " 1e-3 ", "1,000", "nan")]
    [-1.744, 0.001, None, None]
    """
    try:
        value = float(text.replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-"))
    except ValueError:
        return None
    return value + 0.0 if math.isfinite(value) else None
