"""Labelled controls for a live figure. Each works from the keyboard."""

from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

from lecturelib.explore.number_box import NumberBox


def log_slider(label: str, value: float, low: float, high: float) -> widgets.FloatLogSlider:
    """A slider with ten steps to a decade, for C, λ or γ. Its range grows to hold ``value``."""
    if not 0 < value < np.inf:
        raise ValueError(f"{label} must be positive and finite to start a slider at. Got {value}.")
    first, last = np.floor(np.log10(min(low, value))), np.ceil(np.log10(max(high, value)))
    return widgets.FloatLogSlider(
        value, min=first, max=last, step=0.1, description=label, readout_format=".3r"
    )


def slider(label: str, value: float, low: float, high: float, step: float) -> widgets.FloatSlider:
    """A slider whose stops are the multiples of ``step``, which is a power of ten."""
    digits = round(-np.log10(step))
    return widgets.FloatSlider(
        round(value, digits),
        min=round(np.floor(low / step) * step, digits),
        max=round(np.ceil(high / step) * step, digits),
        step=step,
        description=label,
        readout_format=f".{max(digits, 0)}f",
    )


def whole_slider(label: str, value: int, low: int, high: int) -> widgets.IntSlider:
    """A slider over whole numbers."""
    return widgets.IntSlider(value, min=low, max=high, description=label)


def choice(label: str, options: Sequence[str]) -> widgets.Dropdown:
    """A choice among words, starting at the first."""
    return widgets.Dropdown(options=list(options), description=label)


def switch(label: str, value: bool = False) -> widgets.Checkbox:
    """A box to tick."""
    return widgets.Checkbox(value, description=label, indent=False)


class CostTable(widgets.GridBox, widgets.ValueWidget):
    """An editable Δ: a box for each cost[predicted, actual]. Its value is a list of rows."""

    value: Any = traitlets.List()
    description = "Δ"

    def __init__(self, cost: np.ndarray, labels: Sequence[Any]) -> None:
        self._boxes = [
            [
                NumberBox(f"{predicted} for {actual}", partial(self._typed, i, j), step=0.5)
                for j, actual in enumerate(labels)
            ]
            for i, predicted in enumerate(labels)
        ]
        heads = [f"<div>{escape(str(label))}</div>" for label in labels]
        caption = widgets.HTML("Δ: rows are predicted, columns actual")
        cells = [caption, widgets.HTML(), *map(widgets.HTML, heads)]
        for head, row in zip(heads, self._boxes, strict=True):
            cells += [widgets.HTML(head), *row]
        columns = f"repeat({len(labels) + 1}, minmax(0, 1fr))"
        super().__init__(cells, layout={"grid_template_columns": columns})
        self.add_class("lecturelib-costs")
        self.value = cost.tolist()

    @traitlets.validate("value")
    def _check(self, proposal: Any) -> list[list[float]]:
        table, k = np.array(proposal.value, dtype=float), len(self._boxes)
        if table.shape != (k, k) or not np.isfinite(table).all():
            raise ValueError(f"Δ needs {k} rows of {k} finite numbers. Got {proposal.value}.")
        return table.tolist()

    @traitlets.observe("value")
    def _fill(self, _: Any) -> None:
        for boxes, row in zip(self._boxes, self.value, strict=True):
            for box, number in zip(boxes, row, strict=True):
                box.show(number)

    def _typed(self, i: int, j: int, number: float) -> None:
        table = np.array(self.value)
        table[i, j] = number
        self.value = table.tolist()


def round_step(span: float) -> float:
    """The power of ten that cuts ``span`` into between 100 and 1,000 steps.

    Examples
    --------
    >>> round_step(6.0), round_step(4000)
    (0.01, 10.0)
    """
    return float(10.0 ** np.floor(np.log10(span / 100)))


def check(name: str, control: Any, value: Any) -> None:
    """Refuse a value that the control cannot show. A slider would move it without a word."""
    if hasattr(control, "options") and value not in control.options:
        raise ValueError(f"{name} must be one of {list(control.options)}. Got {value!r}.")
    if hasattr(control, "min"):
        low, high = ends(control)
        if not low <= value <= high:
            raise ValueError(f"{name} runs from {low:g} to {high:g} in this figure. Got {value}.")
        if isinstance(control, widgets.IntSlider) and value != int(value):
            raise ValueError(f"{name} must be a whole number. Got {value}.")


def ends(control: Any) -> tuple[Any, Any]:
    """The least and the greatest value of a slider."""
    if isinstance(control, widgets.FloatLogSlider):
        return control.base**control.min, control.base**control.max
    return control.min, control.max
