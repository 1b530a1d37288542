"""The figures in a real JupyterLab, with a real mouse and keyboard."""

from pathlib import Path

import nbformat
import numpy as np
import pytest

from lecturelib import SoftSVM, datasets
from tests.explore.examples import EXAMPLES, SETUP
from tests.explore.lab import DENSITY

CHAPTER = nbformat.read(Path(__file__).parents[2] / "notebooks/02_slack.ipynb", as_version=4).cells
LIVE = next(i for i, cell in enumerate(CHAPTER) if "explore.slack(" in cell.source)
X, y = datasets.blobs(n=30, spread=1.1, seed=2)
# Each frame takes a tenth of a second more, and the frames are counted.
SLOW = """import time
slow = explore.slack(X, y)
draw, frames = slow._draw, []
slow._draw = lambda *args, **settings: frames.append(time.sleep(0.1)) or draw(*args, **settings)"""


@pytest.fixture(scope="module")
def notebook(lab):
    """Chapter 2 as it is stored, up to its live figure, and then a cell for each example."""
    examples = [f"{SETUP}\n{call}" for call in EXAMPLES.values()]
    with lab.open([*CHAPTER[: LIVE + 1], SLOW, *examples]) as notebook:
        stored = notebook.visit(LIVE).locator(".jp-OutputArea")
        stored.locator("img").wait_for()
        notebook.unrun = stored.inner_text(), stored.locator("img").get_attribute("src")
        notebook.command("notebook:run-all-above")
        yield notebook


def shows(figure, name, value):
    row = figure.locator("tr").filter(has=figure.page.get_by_text(name, exact=True))
    row.get_by_text(value, exact=True).wait_for()


def shows_fit(figure, X, y, C_mean=10):
    shows(figure, "objective", f"{SoftSVM(C_mean=C_mean).fit(X, y).objective_:.3f}")


def pixels(figure):
    return figure.locator("img").screenshot()


def test_a_chapter_just_opened_shows_the_still_picture(notebook):
    [stored] = CHAPTER[LIVE].outputs
    assert notebook.unrun == ("", f"data:image/png;base64,{stored.data['image/png']}")


def test_the_slider_by_keyboard_and_reset(notebook):
    figure = notebook.figure(LIVE)
    shows_fit(figure, X, y)
    before = pixels(figure)
    figure.get_by_role("slider", name="C_mean").focus()
    for _ in range(10):
        notebook.page.keyboard.press("ArrowRight")
    shows_fit(figure, X, y, C_mean=100)
    assert pixels(figure) != before
    figure.get_by_role("button", name="Reset").click()
    shows_fit(figure, X, y)


def test_the_mouse_on_a_picture_that_css_has_shrunk(notebook):
    figure, mouse = notebook.figure(LIVE, pointer=True), notebook.page.mouse
    figure.locator("img").evaluate("picture => picture.style.width = '430px'")
    before = pixels(figure)
    mouse.move(*notebook.place(figure, X[28]))
    mouse.down()
    mouse.move(*notebook.place(figure, [3.5, -2]), steps=5)
    mouse.up()
    notebook.until("abs(live.X[28] - [3.5, -2]).max() < 0.04")
    moved = np.array(notebook.ask("live.X.tolist()"))
    assert np.array_equal(np.delete(moved, 28, axis=0), np.delete(X, 28, axis=0))
    shows_fit(figure, moved, y)
    assert pixels(figure) != before

    notebook.page.keyboard.down("Shift")
    mouse.click(*notebook.place(figure, moved[28]))
    notebook.page.keyboard.up("Shift")
    shows_fit(figure, moved, np.where(np.arange(30) == 28, 1, y))
    mouse.click(*notebook.place(figure, moved[28]), button="right")
    shows_fit(figure, np.delete(X, 28, axis=0), np.delete(y, 28))
    assert notebook.page.locator(".lm-Menu").count() == 0
    mouse.click(*notebook.place(figure, [-3.5, 2]))
    notebook.until("len(live.X) == 30 and abs(live.X[-1] - [-3.5, 2]).max() < 0.04")


def test_fast_drags_drop_frames_and_end_on_the_last_value(notebook):
    figure, mouse = notebook.figure(LIVE + 1, pointer=True), notebook.page.mouse
    # The moves are made in the page, so that a busy machine cannot space them out.
    sweep = """(target, [type, x, y, step]) => {
        for (let i = 1; i <= 50; i++) {
            const where = {clientX: x + i * step, clientY: y, buttons: 1, isPrimary: true};
            target.dispatchEvent(new PointerEvent(type, {...where, bubbles: true}));
        }
    }"""
    start, end = (notebook.place(figure, x, "slow") for x in (X[28], [4, X[28, 1]]))
    mouse.move(*start)
    mouse.down()
    figure.locator("img").evaluate(sweep, ["pointermove", *start, (end[0] - start[0]) / 50])
    mouse.up()
    notebook.until("abs(slow.X[28, 0] - 4) < 0.04")
    assert notebook.ask("len(frames)") <= 4

    handle = figure.get_by_role("slider").bounding_box()
    start = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2
    mouse.move(*start)
    mouse.down()
    figure.get_by_role("slider").evaluate(sweep, ["mousemove", *start, 2])
    mouse.up()
    shows_fit(figure, notebook.ask("slow.X.tolist()"), y, C_mean=1e5)
    assert notebook.ask("len(frames)") <= 10


def test_reset_just_after_typing_in_a_sliders_box(notebook):
    figure = notebook.figure(LIVE + 1, pointer=True)
    figure.get_by_role("textbox", name="C_mean").fill("55")
    figure.get_by_role("button", name="Reset").click()
    notebook.until("len(frames) >= 2")
    shows_fit(figure, X, y)
    notebook.ask("time.sleep(0.3)")  # whatever the browser sent in reply has arrived by now
    assert notebook.ask("[slow.settings, len(frames)]") == [{"C_mean": 10}, 2]
    assert figure.get_by_role("textbox", name="C_mean").input_value() == "10"


def test_a_points_boxes_explain_what_they_cannot_use(notebook):
    figure = notebook.figure(LIVE, pointer=True)
    across = figure.get_by_label("across")
    for text, words in [("13,7", "is not a number"), ("99", "across runs from")]:
        across.fill(text)
        across.press("Enter")
        figure.get_by_text(words).wait_for()
        assert (notebook.ask("live.X[0, 0]") == X[0, 0]) == (text == "13,7")
    across.fill("-1.39")
    across.press("Enter")
    notebook.until("live.X[0, 0] == -1.39")
    assert across.evaluate("box => box.scrollWidth <= box.clientWidth")
    for key in ("ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown"):
        across.press(key)
    notebook.until("live.X[0, 0] == -1.37")


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_figure_appears_once_and_fits_a_laptop(notebook, name):
    index = LIVE + 2 + list(EXAMPLES).index(name)
    figure = notebook.figure(index)
    figure.locator("img[alt]").wait_for()
    assert figure.locator("td").count() > 0
    assert notebook.visit(index).locator(".jp-OutputArea-output:visible").count() == 1
    assert figure.evaluate("root => root.scrollWidth <= root.clientWidth + 1")
    assert figure.bounding_box()["height"] < 640
    assert "javascript error" not in figure.inner_text()  # what stands for a broken widget


@pytest.mark.parametrize(("density", "width"), [(1, 600), (1.25, 750), (3, 900)])
def test_the_picture_has_as_many_pixels_as_suit_the_screen(lab, density, width):
    with lab.open(
        [f"{SETUP}\nlive = {EXAMPLES['slack']}"], device_scale_factor=density
    ) as notebook:
        figure = notebook.figure(0, pointer=True)
        notebook.until(f"{DENSITY} == {density}")
        picture = figure.locator("img").element_handle()
        notebook.page.wait_for_function(f"picture => picture.naturalWidth == {width}", arg=picture)
        assert picture.bounding_box()["width"] == 600


def test_nothing_is_fetched_from_elsewhere(lab, notebook):
    notebook.figure(LIVE, pointer=True)
    assert [url for url in notebook.requests if not url.startswith((lab.url, "blob:"))] == []


def test_the_controls_work_when_the_front_end_lacks_anywidget(lab):
    with lab.open([f"{SETUP}\n{EXAMPLES['slack']}"], block="**/anywidget/**") as notebook:
        figure = notebook.figure(0)
        assert any("/anywidget/" in url for url in notebook.requests)
        figure.get_by_label("across").fill("3")
        figure.get_by_label("across").press("Enter")
        shows_fit(figure, np.vstack([[3, X[0, 1]], X[1:]]), y)
        text = figure.inner_text()
        assert "Drag a point" not in text and "error" not in text
