import base64
import io

import numpy as np
import pytest
from PIL import Image

from lecturelib import HardSVM, SoftSVM, datasets
from lecturelib.explore import recording
from tests.explore.examples import EXAMPLES, make


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_figure_has_sliders_that_start_at_its_still(name):
    live = make(name)
    before, tracks = repr(live), recording.tracks(live, name)
    assert 20 <= np.prod([len(track.values) for track in tracks]) <= recording.MOST_FRAMES
    with live.one_frame():
        for track in tracks:
            track.apply(track.values[0])
            track.apply(track.values[-1])
    assert repr(live) != before
    with live.one_frame():
        for track in tracks:
            track.apply(track.values[track.start])
    assert repr(live) == before


def test_a_recorded_frame_has_the_numbers_of_a_direct_fit():
    live, (X, y) = make("slack"), datasets.blobs(n=30, spread=1.1, seed=2)
    before, made = repr(live), recording.record(live, "slack")
    assert repr(live) == before
    for value, frame in zip(made["sliders"][0]["values"], made["frames"], strict=True):
        numbers, svm = dict(frame["numbers"]), SoftSVM(C_mean=float(value)).fit(X, y)
        assert numbers["margin"] == f"{svm.margin_:.3f}"
        assert numbers["support vectors"] == str(len(svm.support_))
    pictures = [frame["picture"] for frame in made["frames"]]
    assert pictures[0] != pictures[20] and sum(map(len, pictures)) <= recording.MOST_BYTES
    assert Image.open(io.BytesIO(base64.b64decode(pictures[0].partition(",")[2]))).width == 900


def test_the_moving_point_crosses_the_margin():
    live = make("margin")
    [path], start = recording.tracks(live, "margin"), live.model.margin_
    margins = []
    for percent in path.values[::5]:
        path.apply(percent)
        margins.append(live.model and live.model.margin_)
        assert not live.model or margins[-1] == HardSVM().fit(live.X, live.y).margin_
    assert margins[1] == pytest.approx(start) and margins[-1] is None
    assert min(filter(None, margins)) < 0.9 * start


def test_the_hand_set_line_can_reach_the_optimum():
    live, best = make("hinge"), make("hinge")
    best.set(reveal=True)
    wanted = [best.numbers[name] for name in ("best w₁", "best w₂", "best b")]
    for track, value in zip(recording.tracks(live, "hinge"), wanted, strict=True):
        track.apply(min(track.values, key=lambda each: abs(each - value)))
    assert live.numbers["your J − minimum"] < 0.01
