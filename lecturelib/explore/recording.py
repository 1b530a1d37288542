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

# For each figure of `explore`: the controls to record, and the most values of each.
# Any other figure shares the frames equally among its sliders.
GRIDS = {
    "basis": {"degree": 9, "lam": 8},
    "kernel": {"kernel": 4, "gamma": 5, "lam": 4},
    "greedy": {"method": 2, "lam": 13, "settled": 2},
    "joint": {"method": 2, "lam": 13, "bias": 2},
    "approximation": {"method": 2, "m": 7, "gamma": 5},
    "alignment": {"gamma": 25, "backwards": 2},
    "generalisation": {"margin": 6, "n": 5, "d": 4},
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
    grid = GRIDS.get(figure) or dict.fromkeys(sliders, each)
    while np.prod(list(grid.values())) > MOST_FRAMES:
        grid = grid | {(name := max(reversed(grid), key=grid.__getitem__)): grid[name] - 1}
    return [_control(live, name, most) for name, most in grid.items()]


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


def _control(live: Live, name: str, most: int) -> Track:
    control = live._controls[name]
    if isinstance(control, widgets.Checkbox):
        values: list[Any] = [False, True]
    elif hasattr(control, "options"):
        values = list(control.options)[:most]
    else:
        low, high = controls.ends(control)
        whole = isinstance(control, widgets.IntSlider)
        geometric = isinstance(control, widgets.FloatLogSlider) or (whole and 0 < 20 * low < high)
        spaced = (np.geomspace if geometric else np.linspace)(low, high, most)
        # Rounded as they are shown, so that the value shown is the value used.
        values = [round(v) if whole else min(max(float(f"{v:.3g}"), low), high) for v in spaced]
        scale = np.log if geometric else np.asarray
        values[np.argmin(abs(scale(spaced) - scale(control.value)))] = control.value
        values = sorted(set(values))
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
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _as_url(jpeg: bytes, quality: int) -> str:
    file = io.BytesIO()
    Image.open(io.BytesIO(jpeg)).save(file, format="webp", quality=quality, method=2)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
