"""How a slider appears on the page: a handle that moves in steps, and a box for any number.

The number that ipywidgets puts beside a slider is not used. It rounds a typed value to the nearest
step, can go on showing a value that was refused, and cannot read its own minus sign.
"""

import math
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from lecturelib.explore.controls import ends

SLIDERS = (widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider)


class SliderRow(widgets.HBox):
    """Shows and changes the value of ``control``, a slider that is itself never displayed.

    ``say`` is given a sentence when a typed value cannot be used.
    """

    def __init__(self, control: Any, say: Callable[[str], None]) -> None:
        self.control, self._say = control, say
        self._logarithmic = isinstance(control, widgets.FloatLogSlider)
        self._whole = isinstance(control, widgets.IntSlider)
        self.handle = widgets.FloatSlider(
            min=control.min,
            max=control.max,
            step=control.step,
            description=control.description,
            continuous_update=control.continuous_update,
            readout=False,
        )
        self.box = widgets.Text(description=control.description, continuous_update=False)
        super().__init__([self.handle, self.box])
        self.add_class("lecturelib-slider")
        self._show()
        control.observe(lambda _: self._show(), "value")
        self.handle.observe(self._moved, "value")
        self.box.observe(self._typed, "value")

    def close(self) -> None:
        """Free this widget, and the slider behind it."""
        for part in (self.control.layout, self.control.style, self.control):
            part.close()
        super().close()

    def _nearest_stop(self, position: float) -> float:
        first, step = self.control.min, self.control.step
        stop = first + step * round((position - first) / step)
        return round(stop, 3 - math.floor(math.log10(step))) + 0.0

    def _position(self) -> float:
        value = self.control.value
        return self._nearest_stop(
            math.log(value, self.control.base) if self._logarithmic else value
        )

    def _text(self) -> str:
        return f"{self.control.value:.12g}"

    def _show(self) -> None:
        # A correction of rounding errors alone would pull the handle back during a drag.
        if self._nearest_stop(self.handle.value) != self._position():
            self.handle.value = self._position()
        self.box.value = self._text()

    def _moved(self, change: Any) -> None:
        # The handle stands at the stop nearest to a typed value, and must not replace that value.
        stop = self._nearest_stop(change.new)
        if stop != self._position():
            self._use(float(f"{self.control.base**stop:.3g}") if self._logarithmic else stop)

    def _typed(self, change: Any) -> None:
        if change.new == self._text():
            return
        name, value = self.control.description, read_number(change.new)
        low, high = ends(self.control)
        if value is None:
            self._say(f'"{change.new}" is not a number. Write one like 1500, -0.25 or 1e-3.')
        elif self._whole and not value.is_integer():
            self._say(f"{name} must be a whole number, so it is still {self._text()}.")
        else:
            self._use(min(max(value, low), high))
            if not low <= value <= high:
                self._say(f"{name} runs from {low:g} to {high:g} here, so it is {self._text()}.")
        self._show()

    def _use(self, value: float) -> None:
        self.control.value = int(value) if self._whole else value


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
