"""Run a live figure over a grid of its main controls, so that a page can play it with no kernel."""

import base64
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import ipywidgets as widgets
import numpy as np
from PIL import Image

from lecturelib.explore import controls
from lecturelib.explore.live import Live
from lecturelib.explore.page import written
from lecturelib.models import SoftSVM

MOST_FRAMES = 120
MOST_BYTES = 3_800_000  # of one figure's pictures, as base64
_QUALITIES = (80, 60, 40, 20)
_LONGEST_SLIDER = 41

# Ways to divide a power of ten, from the finest.
_LADDERS = ((1, 1.5, 2, 3, 5, 7), (1, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,))

# For each figure of `explore`: the controls to record, and the values of each, or the most values.
# Any other figure shares the frames equally among its sliders.
GRIDS: dict[str, dict[str, Any]] = {
    "basis": {"degree": 9, "lam": 8},
    "kernel": {"kernel": 4, "gamma": 5, "lam": 4},
    "greedy": {"method": 2, "lam": 13, "settled": 2},
    "joint": {"method": 2, "lam": 13, "bias": 2},
    "approximation": {"method": 2, "m": (2, 4, 8, 16, 32, 48, 64, 96, 128), "gamma": 5},
    "alignment": {"gamma": 25, "backwards": 2},
    "tube": {
        "epsilon": (0.0, 0.1, 0.3, 0.6, 1.0, 1.4),
        "C": (0.01, 0.1, 1.0, 100.0),
        "gamma": (0.03, 0.3, 3.0, 10.0, 100.0),
    },
    "generalisation": {
        "margin": (0.02, 0.05, 0.1, 0.3, 0.6, 0.9),
        "n": (4, 20, 50, 100, 300),
        "d": 4,
    },
}


@dataclass(frozen=True)
class Track:
    """One slider of the recording: its values, where it starts, and how to set the figure."""

    label: str
    values: Sequence[Any]
    start: int
    apply: Callable[[Any], None]


def tracks(live: Live, figure: str) -> list[Track]:
    """Choose the sliders for a figure that was made by ``explore.<figure>``."""
    if figure == "margin":
        return [_moving_point(live)]
    if figure == "hinge":
        return _towards_the_optimum(live)
    if figure == "costs":
        return [_one_cost(live, 0, 1), _one_cost(live, 1, 0)]
    sliders = [name for name, control in live._controls.items() if hasattr(control, "min")]
    each = min(int(MOST_FRAMES ** (1 / max(len(sliders), 1)) + 0.5), _LONGEST_SLIDER)
    shared = dict.fromkeys(sliders, each)
    while np.prod(list(shared.values())) > MOST_FRAMES:
        shared[max(reversed(shared), key=shared.__getitem__)] -= 1
    return [_control(live, name, wanted) for name, wanted in GRIDS.get(figure, shared).items()]


def record(live: Live, figure: str, progress: Callable[[int, int], None] | None = None) -> dict:
    """Return the sliders and every frame, as plain data. The last slider changes fastest."""
    sliders, frames, pictures = tracks(live, figure), [], []
    settings = list(product(*(track.values for track in sliders)))
    for values in settings:
        with live.one_frame():
            for track, value in zip(sliders, values, strict=True):
                track.apply(value)
        pictures.append(live._page.picture.value)
        numbers = [[name, written(value)] for name, value in live.numbers.items()]
        frames.append({"numbers": numbers, "words": live.message})
        if progress:
            progress(len(frames), len(settings))
    live.reset()
    for quality in _QUALITIES:
        urls = [_as_url(picture, quality) for picture in pictures]
        if sum(map(len, urls)) <= MOST_BYTES:
            break
    return {
        "title": live._title,
        "sliders": [
            {"label": track.label, "values": list(map(_shown, track.values)), "start": track.start}
            for track in sliders
        ],
        "frames": [frame | {"picture": url} for frame, url in zip(frames, urls, strict=True)],
    }


def _spaced(control: widgets.Widget, most: int) -> list[Any]:
    """Values from end to end of a slider. They are rounded, so the value shown is the one used."""
    low, high = controls.ends(control)
    if isinstance(control, widgets.IntSlider):
        spread = np.geomspace if 0 < 20 * low < high else np.linspace
        return [round(value) for value in spread(low, high, most)]
    spaced = np.linspace(low, high, most)
    if isinstance(control, widgets.FloatLogSlider):
        spaced = np.geomspace(low, high, most)
        powers = range(int(np.floor(control.min)), int(control.max) + 1)
        for ladder in _LADDERS:
            rungs = [float(f"{step}e{power}") for power in powers for step in ladder]
            if 1 < len(rungs := [rung for rung in rungs if low <= rung <= high]) <= most:
                return rungs
    return [min(max(float(f"{value:.3g}"), low), high) for value in spaced]


def _control(live: Live, name: str, wanted: int | Sequence[float]) -> Track:
    control = live._controls[name]
    if isinstance(control, widgets.Checkbox):
        values: list[Any] = [False, True]
    elif hasattr(control, "options"):
        assert isinstance(wanted, int)
        values = list(control.options)[:wanted]
    else:
        values = _spaced(control, wanted) if isinstance(wanted, int) else list(wanted)
        values = [float(np.clip(value, *controls.ends(control))) for value in values]
        scale = np.log if isinstance(control, widgets.FloatLogSlider) else np.asarray
        values[np.argmin(abs(scale(values) - scale(control.value)))] = control.value
        values = sorted(set(map(type(control.value), values)))
    start = values.index(control.value) if control.value in values else 0
    return Track(control.description, values, start, lambda value: live.set(**{name: value}))


def _moving_point(live: Live) -> Track:
    """Take the point that is furthest from the other class straight to that class's mean."""
    assert live.editor and live.X is not None and live.y is not None
    X, editor, own = live.X, live.editor, live.y == live.y[0]
    target = X[~own].mean(axis=0)
    row = int(np.argmax(np.where(own, np.linalg.norm((X - target) / X.std(axis=0), axis=1), -1)))

    def move(percent: int) -> None:
        editor.move(row, X[row] + percent / 100 * (target - X[row]))

    return Track("move one point towards the other class (%)", range(0, 101, 2), 0, move)


def _towards_the_optimum(live: Live) -> list[Track]:
    """Give each of w and b a few values, from its start to beyond its best value."""

    def track(name: str, best: float, steps: int) -> Track:
        control = live._controls[name]
        first = control.value
        spaced = first + (best - first) * np.arange(1, steps + 2) / steps
        values = sorted({first, *(float(f"{value:.3g}") for value in spaced)})
        return Track(
            control.description, values, values.index(first), lambda v: live.set(**{name: v})
        )

    svm = SoftSVM(lam=live.numbers["λ"]).fit(live.X, live.y)
    w1, w2 = svm.coef_
    return [track("w1", w1, 4), track("w2", w2, 3), track("b", svm.intercept_, 2)]


def _one_cost(live: Live, predicted: int, actual: int) -> Track:
    def set_cost(value: float) -> None:
        cost = np.array(live.settings["cost"])
        cost[predicted, actual] = value
        live.set(cost=cost.tolist())

    classes, first = np.unique(np.asarray(live.y)), live.settings["cost"][predicted][actual]
    values = sorted({0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, first})
    label = f"cost of predicting {classes[predicted]} for {classes[actual]}"
    return Track(label, values, values.index(first), set_cost)


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _as_url(jpeg: bytes, quality: int) -> str:
    file = io.BytesIO()
    Image.open(io.BytesIO(jpeg)).save(file, format="webp", quality=quality, method=2)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
