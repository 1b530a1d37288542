"""A live figure of a small chapter, recorded once, and moved in the book and in a deck."""

from contextlib import chdir

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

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
    assert tab.locator(".recorded label b").inner_text() == "1"
    first = picture.get_attribute("src")
    for _ in range(4):
        slider.press("ArrowLeft")
    slider.press("ArrowRight")
    assert slider.is_visible() and picture.get_attribute("src") != first
    value = float(tab.locator(".recorded label b").inner_text())
    margin = SoftSVM(C_mean=value).fit(*datasets.blobs(n=12)).margin_
    assert value < 1 and tab.locator(".recorded dd").first.inner_text() == f"{margin:.3f}"
    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert tab.get_by_alt_text("The still").last.is_visible() and slider.last.is_hidden()


def test_a_touch_moves_the_figure(browser, address):
    with browser.new_context(has_touch=True, viewport={"width": 390, "height": 740}) as phone:
        page = phone.new_page()
        page.goto(address)
        page.locator(".recorded input").tap(position={"x": 3, "y": 5})
        assert float(page.locator(".recorded label b").inner_text()) < 0.1
        assert page.locator(".recorded input").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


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
