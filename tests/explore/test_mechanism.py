"""Editing points, the states with no model, the reader's own data, and what a notebook gets."""

import gc
import io
import sys
import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from lecturelib import HardSVM, TooCloseToTellError, UncertifiedWarning, datasets, explore
from lecturelib.explore import live as mechanism
from lecturelib.explore import outputs
from lecturelib.explore.page import descendants
from lecturelib.explore.points import Points


@pytest.fixture
def live():
    return explore.margin([[0, 0], [0, 3], [4, 0], [5, 3]], ["no", "no", "yes", "yes"])


def control(live, description):
    widgets = descendants(live._page.root)
    [widget] = [w for w in widgets if getattr(w, "description", "") == description]
    return widget


def point_at(live, kind, x, shift=False, width=600):
    across, up = live._canvas.axes[0].transData.transform(x) / live._canvas.figure.bbox.size
    live.editor.pointer({"type": kind, "x": across, "y": 1 - up, "width": width, "shift": shift})


def legend(live):
    return [text.get_text() for text in live._canvas.figure.legends[0].texts]


def test_the_mouse(live):
    point_at(live, "press", [4.05, 0])
    assert live.X[2].tolist() == [4, 0]  # a press beside a point does not make it jump
    point_at(live, "drag", [2.05, 0])
    assert live.numbers["margin"] == pytest.approx(1)
    point_at(live, "drag", [90, 0])
    assert live.X[2, 0] == pytest.approx(live._canvas.axes[0].get_xlim()[1], abs=0.02)
    point_at(live, "press", [1, 1])
    point_at(live, "press", [1, 2], shift=True)
    assert live.X[4:].tolist() == [[1, 1], [1, 2]]
    point_at(live, "press", [0, 3], shift=True)
    point_at(live, "drag", [2, 2])  # nothing is held
    point_at(live, "remove", [0, 0])
    point_at(live, "remove", [3, 1.5])  # nothing is there
    point_at(live, "press", [-1, 1])  # outside the axes
    assert live.X[0].tolist() == [0, 3]
    assert live.y.tolist() == ["yes", "yes", "yes", "no", "yes"]


def test_reach_is_measured_on_the_page(live):
    point_at(live, "remove", [4.2, 0], width=600)
    assert len(live.X) == 4
    point_at(live, "remove", [4.2, 0], width=250)
    assert len(live.X) == 3


def test_the_keyboard_needs_no_anywidget(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    live = explore.margin([[0, 0], [4, 1 / 3], [5, 3]], [False, True, True])
    control(live, "row").value = "1"
    control(live, "across").value = "2"
    assert live.X[1].tolist() == [2, 1 / 3]
    control(live, "Add").click()
    control(live, "class").value = 0
    assert live.y.tolist() == [False, True, True, False]
    control(live, "row").value = "0"
    control(live, "Remove").click()
    assert live.y.tolist() == [True, True, False]
    control(live, "Reset").click()
    assert live.X.tolist() == [[0, 0], [4, 1 / 3], [5, 3]]


@pytest.mark.parametrize(
    ("name", "text", "shown", "words"),
    [
        ("across", "13,7", "0", "is not a number"),
        ("up", "", "0", "is not a number"),
        ("row", "99", "3", "row runs from 0 to 3 here, so it is 3."),
        ("row", "1.5", "0", "row must be a whole number, so it is still 0."),
    ],
)
def test_a_box_says_why_it_moved_no_point(live, name, text, shown, words):
    before = live.X
    control(live, name).value = text
    assert control(live, name).value == shown and words in live._page.words.value
    assert np.array_equal(live.X, before)


def test_random_edits_keep_the_figure_true_to_its_points(live):
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(40):
        x = rng.uniform([0, 0], [5, 3]) if rng.random() < 0.5 else rng.choice(live.X)
        point_at(live, rng.choice(["press", "drag", "remove"]), x, shift=rng.random() < 0.3)
        try:
            expected = pytest.approx(HardSVM().fit(live.X, live.y).margin_)
        except ValueError:
            expected = None
        assert live.numbers["margin"] == expected
        assert bool(live.message) == (expected is None)
        outcomes.add(expected is None)
    assert outcomes == {True, False}


def test_not_separable_shows_the_evidence(live):
    live.editor.add([4.5, 1.5], "no")
    assert live.model is None and "No line separates" in live.message
    assert "in both hulls" in legend(live) and "decision boundary" not in legend(live)
    live.editor.remove(-1)
    assert live.message == "" and "decision boundary" in legend(live)


def test_one_class_left_and_one_point_left(live):
    for _ in range(5):
        live.editor.remove(0)
    assert live.y.tolist() == ["yes"] and "Only one class" in live.message
    assert control(live, "Remove").disabled
    live.editor.add([1, 3], "no")
    assert live.numbers["margin"] == pytest.approx(2)


def test_the_solvers_doubts_become_words():
    def draw(frame, trouble):
        frame.model, frame.numbers = "a model", {"n": 1}
        if trouble == "too close":
            raise TooCloseToTellError("...")
        for _ in range(2):
            warnings.warn("...", UncertifiedWarning, stacklevel=1)

    settings = {"trouble": explore.controls.choice("trouble", ["uncertified", "too close"])}
    live = explore.Live("title", draw, settings, Points([[0, 0], [1, 1]], [0, 1], None))
    assert live.model == "a model" and live.message.count("Rounding errors") == 1
    live.set(trouble="too close")
    assert (live.model, live.numbers) == (None, {"n": None}) and "cannot tell" in live.message


def test_labels_and_names_stay_text():
    labels = ["_<b>x</b>", r"$\broken$"]
    table = pd.DataFrame([[0, 0], [0, 0], [0, 0], [2, 1]], columns=["$a_$", "<i>"])
    live = explore.costs(table, [labels[i] for i in (0, 0, 1, 0)])
    live.set(cost=[[0, 50], [0.01, 0]])
    assert "Nothing is predicted to be" in live.message
    live.set(cost=[[0, 0.01], [50, 0]])
    html = "".join(w.value for w in descendants(live._page.root) if type(w).__name__ == "HTML")
    assert "<b>" not in html and "&lt;b&gt;" in html
    # The invisible space keeps matplotlib from hiding a name that begins with an underscore.
    names = [r"\$\broken\$", "\N{ZERO WIDTH SPACE}_<b>x</b>"]
    assert legend(live) == [*names, "trained with zero-one"]
    assert live._canvas.still(live._rows(), labels[1])[0].startswith(b"\x89PNG")


def test_a_large_data_set_is_sampled_and_says_so():
    X, y = datasets.gaussians(n=100_000)
    live = explore.basis(X, y, test=(X, y))
    assert len(live.X) == 400 and live.y.sum() == 0
    assert "400 of your 100,000 points" in live.message and "100,000 test" in live.message


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda live: explore.margin(np.eye(3), [0, 1, 1]), "2 features"),
        (lambda live: explore.margin(*datasets.fan()), "3 classes"),
        (lambda live: explore.margin([[0, 0], [1, 1]], [1, 1]), "only one class"),
        (lambda live: explore.margin([[0, 0], [1, np.nan]], [0, 1]), "NaN"),
        (lambda live: explore.slack(live.X, live.y, C_mean=0), "positive"),
        (lambda live: explore.slack(live.X, live.y).set(C_mean=1e9), "runs from 0.01 to 100000"),
        (lambda live: explore.basis(live.X, live.y, test=live.X), "must be a pair"),
        (lambda live: explore.basis(live.X, live.y, test=(live.X, [1] * 4)), "y lacks"),
        (lambda live: live.set(C=1), "no setting 'C'"),
        (lambda live: live.editor.move(9, [1, 1]), "no row 9"),
        (lambda live: live.editor.move(0, [100, 1]), "not a place in the picture"),
        (lambda live: live.editor.add([1, 1], "maybe"), "no class 'maybe'"),
    ],
)
def test_bad_input_is_refused_in_words(live, call, words):
    with pytest.raises(ValueError, match=words):
        call(live)
    assert live.X.tolist() == [[0, 0], [0, 3], [4, 0], [5, 3]]


def test_a_notebook_gets_widgets_picture_and_text_once(monkeypatch):
    shell, shown = SimpleNamespace(execution_count=1), []
    monkeypatch.setattr(mechanism, "get_ipython", lambda: shell)
    monkeypatch.setattr(outputs, "publish_display_data", lambda data, *_, **__: shown.append(data))
    live = explore.margin([[0, 0], [3, 0]], [-1, 1])
    frame = live._page.picture.value
    live._ipython_display_()  # as the value of the same cell
    view, _, _, bundle = shown
    assert view[outputs.WIDGET_VIEW]["model_id"] == live._page.root.model_id
    assert "margin: 1.500" in bundle["text/plain"]
    assert Image.open(io.BytesIO(bundle["image/png"])).width > 1400  # the numbers widen it
    live.reset()
    assert live._page.picture.value == frame  # taking the still left no trace
    shell.execution_count = 2
    live._ipython_display_()
    assert len(shown) == 8


def test_text_shows_a_typed_setting_in_full():
    live = explore.slack([[0, 0], [2, 0]], [-1, 1])
    live.set(C_mean=1.744)
    assert ": 1.744\n" in repr(live)


def test_frames_leave_nothing_behind():
    live = explore.slack(*datasets.blobs(n=10, spread=1.5))

    def objects_after(moves):
        for i in range(moves):
            live.set(C_mean=1 + i % 2)
        gc.collect()
        return len(gc.get_objects())

    before = objects_after(10)
    assert objects_after(50) - before < 100  # one leaked artist is over ten objects


def test_close_frees_every_widget(live):
    live.close()
    assert [widget for widget in descendants(live._page.root) if widget.comm] == []
