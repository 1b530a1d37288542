"""A live figure of a small chapter, recorded once, and moved in the book and in a deck."""

from contextlib import chdir

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from lecturelib import SoftSVM, datasets
from lecturetools import cli
from lecturetools.publishing.book import pages
from lecturetools.publishing.frames import collect
from lecturetools.record import record

SOURCE = (
    "from lecturelib import datasets, explore\n\nexplore.slack(*datasets.blobs(n=12), C_mean=1)"
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("recorded")
    for folder in ("lecturelib/course", "notebooks"):
        (root / folder).mkdir(parents=True)
    (root / "pyproject.toml").touch()
    cells = [
        new_markdown_cell("# 1. Slack\n\nSome text."),
        new_code_cell(SOURCE, metadata={"tags": ["slide"], "alt": "The still"}),
        new_markdown_cell("> The next slide.", metadata={"tags": ["slide"]}),
    ]
    nbformat.write(new_notebook(cells=cells), root / "notebooks/01_slack.ipynb")
    record(root / "notebooks/01_slack.ipynb")
    with chdir(root), pytest.MonkeyPatch.context() as patch:
        patch.setattr(pages, "MODULES", {})
        assert cli.main(["slides", "1", "--live"]) == 0
        patch.setattr(collect, "_run", None)  # the book must use the same recording
        assert cli.main(["book", "--live", "--strict"]) == 0
    return root


@pytest.fixture(params=["book/notebooks/01_slack.html", "slides/01_slack.html"])
def address(course, request):
    return (course / "build" / request.param).as_uri()


def test_the_keyboard_moves_the_figure_and_does_not_turn_the_slide(tab, address):
    tab.goto(address)
    slider, picture = tab.locator(".recorded input"), tab.locator(".recorded img")
    slider.wait_for()
    assert tab.get_by_alt_text("The still").is_hidden()
    assert tab.locator("label .recorded-now").inner_text() == "1"
    first = picture.get_attribute("src")
    for _ in range(4):
        slider.press("ArrowLeft")
    slider.press("ArrowRight")
    assert slider.is_visible() and picture.get_attribute("src") != first
    value = float(tab.locator("label .recorded-now").inner_text())
    margin = SoftSVM(C_mean=value).fit(*datasets.blobs(n=12)).margin_
    assert value < 1 and tab.locator(".recorded-now dd").first.inner_text() == f"{margin:.3f}"
    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert tab.get_by_alt_text("The still").last.is_visible() and slider.last.is_hidden()


def test_a_touch_moves_the_figure(browser, address):
    with browser.new_context(has_touch=True, viewport={"width": 390, "height": 740}) as phone:
        page = phone.new_page()
        page.goto(address)
        page.locator(".recorded input").tap(position={"x": 3, "y": 5})
        assert float(page.locator("label .recorded-now").inner_text()) < 0.1
        assert page.locator(".recorded input").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_finger_that_scrolls_over_a_slider_leaves_it(browser, course):
    with browser.new_context(has_touch=True, viewport={"width": 390, "height": 400}) as phone:
        page = phone.new_page()
        page.goto((course / "build/book/notebooks/01_slack.html").as_uri())
        slider, finger = page.locator(".recorded input"), phone.new_cdp_session(page)

        slider.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
        box, top = slider.bounding_box(), page.evaluate("scrollY")

        def swipe(start, across, down):
            x, y = box["x"] + start * box["width"], box["y"] + box["height"] / 2
            for step, kind in enumerate(["touchStart", *["touchMove"] * 8, "touchEnd"]):
                points = [{"x": x + across * step, "y": y + down * step}] * (kind != "touchEnd")
                finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        swipe(0.8, -5, 0)
        expect(slider).not_to_have_attribute("aria-valuetext", "1")
        page.evaluate("new Promise(requestAnimationFrame)")  # touches are delivered with a frame
        chosen = slider.get_attribute("aria-valuetext")
        # This comes last: the page scrolls on after the finger lifts, and a next one would miss.
        swipe(0.2, 0, 15)
        page.wait_for_function("top => scrollY < top - 50", arg=top)
        expect(slider).to_have_attribute("aria-valuetext", chosen)


def test_nothing_moves_when_the_numbers_and_words_change(tab, address):
    tab.goto(address)
    tab.locator(".recorded input").wait_for()
    layouts = tab.evaluate("""() => {
        const root = document.querySelector(".recorded"), rows = n => Array(n).fill(["name", "1"]);
        const picture = root.querySelector("img").src;
        root.replaceChildren();
        playRecording(root.id, {
            sliders: [{label: "kernel", values: ["a", "long ".repeat(12)], start: 0}],
            frames: [{picture, numbers: rows(1), words: ""},
                     {picture, numbers: rows(4), words: "Many words. ".repeat(9)}],
        });
        const slider = root.querySelector("input");
        return [0, 1].map(value => {
            Object.assign(slider, {value}).dispatchEvent(new Event("input"));
            return [slider, slider.closest("div")].map(e => e.getBoundingClientRect().toJSON());
        });
    }""")
    assert layouts[0] == layouts[1]


@pytest.fixture
def deck(tab, course):
    tab.goto((course / "build/slides/01_slack.html").as_uri())
    tab.locator(".reveal.ready").wait_for()
    return tab


@pytest.mark.parametrize("how", ["label", "keyboard"])
def test_a_remote_control_turns_the_slide_after_a_slider_was_used(deck, how):
    slider = deck.locator(".recorded input")
    deck.locator(".recorded label span").click() if how == "label" else slider.focus()
    deck.keyboard.press("PageDown")
    expect(deck.locator("section.present")).to_contain_text("The next slide")
    expect(slider).to_have_attribute("aria-valuetext", "1")


def test_a_slider_moves_in_the_presenters_view_and_for_the_audience(deck):
    audience = deck.locator(".recorded input")
    audience.press("End")
    with deck.expect_popup() as opened:
        deck.evaluate("document.activeElement.blur()")
        deck.keyboard.press("s")
    presenter = opened.value.frame_locator("#current-slide iframe").locator(".recorded input")
    presenter.wait_for()
    expect(presenter).to_have_attribute("aria-valuetext", "100000")
    presenter.press("Home")
    expect(audience).to_have_attribute("aria-valuetext", "0.01")
    audience.press("ArrowRight")
    expect(presenter).to_have_attribute("aria-valuetext", "0.02")


def test_without_javascript_the_still_shows(browser, address):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(address)
        assert page.get_by_alt_text("The still").is_visible()


def test_a_failing_cell_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    nbformat.write(new_notebook(cells=[new_code_cell("live = explore.slack()")]), "a.ipynb")
    assert cli.main(["slides", "a.ipynb", "--live"]) == 1
    assert "NameError" in capsys.readouterr().err
