"""How a slider appears on the page: a handle that moves in steps, and a box for any number.

The number that ipywidgets puts beside a slider is not used. It rounds a typed value to the nearest
step, and can go on showing a value that was refused.
"""

import math
from typing import Any

import ipywidgets as widgets

from lecturelib.explore.controls import ends
from lecturelib.explore.number_box import NumberBox

SLIDERS = (widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider)


class SliderRow(widgets.HBox):
    """Shows and changes the value of ``control``, a slider that is itself never displayed."""

    def __init__(self, control: Any) -> None:
        self.control = control
        self._logarithmic = isinstance(control, widgets.FloatLogSlider)
        self._whole = isinstance(control, widgets.IntSlider)
        # The handle counts steps. A browser sends a fraction back with rounding errors, and that
        # late message would look like a move, and undo whatever the reader has done meanwhile.
        self.handle = widgets.IntSlider(
            max=self._steps_to(control.max),
            description=control.description,
            continuous_update=control.continuous_update,
            readout=False,
        )
        self.box = NumberBox(control.description, self._use, ends(control), whole=self._whole)
        super().__init__([self.handle, self.box])
        self.add_class("lecturelib-slider")
        self._show()
        control.observe(lambda _: self._show(), "value")
        self.handle.observe(self._moved, "value")

    def close(self) -> None:
        """Free this widget, and the slider behind it."""
        for part in (self.control.layout, self.control.style, self.control):
            part.close()
        super().close()

    def _steps_to(self, position: float) -> int:
        return round((position - self.control.min) / self.control.step)

    def _nearest_stop(self) -> int:
        value = self.control.value
        return self._steps_to(math.log(value, self.control.base) if self._logarithmic else value)

    def _show(self) -> None:
        self.handle.value = self._nearest_stop()
        self.box.show(self.control.value)

    def _moved(self, change: Any) -> None:
        # The handle stands at the stop nearest to a typed value, and must not replace that value.
        if change.new == self._nearest_stop():
            return
        first, step = self.control.min, self.control.step
        position = round(first + step * change.new, 3 - math.floor(math.log10(step))) + 0.0
        self._use(float(f"{self.control.base**position:.3g}") if self._logarithmic else position)

    def _use(self, value: float) -> None:
        self.control.value = int(value) if self._whole else value
