"""A slider's box and handle always stand for the value that the figure uses."""

import numpy as np
import pytest

from lecturelib.explore import controls
from lecturelib.explore.slider_row import SliderRow

SLIDERS = {
    "plain": lambda: controls.slider("s", 0, -2.3, 7.1, 0.01),
    "large": lambda: controls.slider("s", 1.7e9, 1.7e9 - 3, 1.7e9 + 3, 0.01),
    "log": lambda: controls.log_slider("s", 1, 1e-5, 1e3),
    "whole": lambda: controls.whole_slider("s", 3, 1, 9),
}


@pytest.mark.parametrize("kind", SLIDERS)
def test_any_order_of_typing_and_sliding(kind):
    control, said, rng = SLIDERS[kind](), [], np.random.default_rng(0)
    row = SliderRow(control)
    row.box.say = said.append
    for _ in range(100):
        if rng.random() < 0.5:
            typed = round(rng.uniform(*controls.ends(control)), 0 if kind == "whole" else 2)
            row.box.value = str(typed).replace("-", "−")
            assert control.value == typed
        else:
            row.handle.value = int(rng.integers(row.handle.max + 1))
        position = np.log10(control.value) if kind == "log" else control.value
        assert abs(control.min + row.handle.value * control.step - position) <= 0.501 * control.step
        assert float(row.box.value) == control.value
    assert said == []


@pytest.mark.parametrize(
    ("kind", "text", "value", "words"),
    [
        ("log", "1e6", 1000, "s runs from 1e-05 to 1000 here, so it is 1000."),
        ("log", "-1", 1e-5, "runs from"),
        ("whole", "2.5", 3, "must be a whole number"),
        ("plain", "1,5", 0, '"1,5" is not a number'),
        ("plain", "", 0, "is not a number"),
        ("plain", "nan", 0, "is not a number"),
    ],
)
def test_what_cannot_be_used_is_replaced_and_explained(kind, text, value, words):
    said = []
    row = SliderRow(SLIDERS[kind]())
    row.box.say = said.append
    row.box.value = text
    assert row.control.value == float(row.box.value) == value
    assert len(said) == 1 and words in said[0]
