"""A student practises in a small book, opened from the disk, and a room is asked on a slide."""

import re
from contextlib import chdir
from unittest.mock import patch

import pytest
from nbformat.v4 import new_code_cell, new_output

from lecturetools import cli
from lecturetools.publishing.book import pages
from lecturetools.publishing.practice import instances
from tests.explore.lab import PATIENCE
from tests.questions.examples import as_the_whole_bank
from tests.tools.publishing.test_book import write_chapter

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=1000 * PATIENCE)


def showing(**mark):
    output = new_output("display_data", {"text/markdown": "?"}, metadata={"lecturelib": mark})
    return new_code_cell("THE CODE", outputs=[output], metadata={"tags": ["slide"]})


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course").resolve()
    for folder in ("lecturelib/course", "notebooks"):
        (root / folder).mkdir(parents=True)
    (root / "pyproject.toml").touch()
    write_chapter(
        root,
        "01_maximum_margin.ipynb",
        "# 1. One\n\n## On halve",
        showing(question="halve", seed=77),
        "## On find_triangles",
        showing(question="find_triangles", seed=0),
        showing(practice=["halve"]),
    )
    write_chapter(root, "02_slack.ipynb", "# 2. Two\n\n## On add_one")
    with (
        chdir(root),
        as_the_whole_bank(),
        patch.object(instances, "COUNT", 3),
        patch.dict(pages.MODULES, clear=True),
    ):
        assert cli.main(["book", "book", "--strict"]) == 0
        assert cli.main(["slides", "1", "--out", "deck.html"]) == 0
    return root


@pytest.fixture
def visit(tab, course):
    return lambda page: tab.goto((course / "book" / page).as_uri())


def click(place, name):
    place.get_by_role("button", name=name).click()


def answer(form, right=True):
    title = form.locator(".lq-title b").text_content()
    if "Find_triangles" in title:
        for letter in "AC" if right else "B":
            form.get_by_label(letter, exact=True).check()
        return
    n = int(re.search(r"\d+", form.locator(".lq-statement").text_content())[0])
    form.get_by_role("textbox").fill(f"−{n}/2" if "Halve" in title else str(n + 1))
    if "Halve" in title:
        form.get_by_label("(b) negative").check()
    if not right:
        form.get_by_role("textbox").fill("0")


def test_a_question_in_a_chapter_is_marked_with_the_keyboard_alone(tab, visit):
    visit("notebooks/01_maximum_margin.html")
    form, keys = tab.locator("form.lq").first, tab.keyboard
    expect(tab.locator("article")).not_to_contain_text("THE CODE")
    expect(form).to_contain_text("<b>")
    form.get_by_label("What is").focus()
    keys.type("a half")
    keys.press("Tab")
    keys.press("Space")
    keys.press("Enter")
    feedback = form.locator(".lq-feedback")
    expect(feedback).to_have_text([re.compile("Not marked. This cannot be read"), ""])
    assert tab.evaluate("localStorage.getItem('lecturelib practice 1')") is None
    keys.press("Control+a")
    keys.type("3")
    keys.press("Enter")
    expect(feedback).to_have_text(["Not right. Divide by 2.", "Not right. It is below 0."])
    answer(form)
    click(form, "Check")
    expect(feedback).to_have_text(["Right.", "Right."])
    click(form, "Show the solution")
    form.get_by_role("link", name="chapter 1, On halve").click()
    expect(tab.locator(":target > h2")).to_contain_text("On halve")
    before = form.locator(".lq-statement").text_content()
    click(form, "Another one")
    expect(form.locator(".lq-statement")).not_to_have_text(before)


def test_points_can_be_tapped_on_a_phone_and_only_what_is_shown_loads(browser, course):
    context = browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True)
    page, requests = context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((course / "book/notebooks/01_maximum_margin.html").as_uri())
    form = page.get_by_role("form", name="Find_triangles")
    for letter in "ABCB":
        form.locator(f".lq-spot[data-letter={letter}]").tap()
    expect(form.locator(".lq-chosen")).to_have_count(2)
    form.get_by_role("button", name="Check").tap()
    expect(form.locator(".lq-feedback")).to_have_text("Right.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert len([url for url in requests if "/questions/" in url]) == 3  # two scripts, one picture
    context.close()


def test_in_print_a_question_is_still_with_its_solution_folded(tab, visit):
    visit("notebooks/01_maximum_margin.html")
    expect(tab.locator("form.lq")).to_have_count(2)
    expect(tab.locator(".lq-still:visible")).to_have_count(0)
    tab.emulate_media(media="print")
    expect(tab.locator("form.lq:visible")).to_have_count(0)
    expect(tab.locator(".lq-still summary:visible")).to_have_count(2)
    expect(tab.get_by_text("Half of it is")).to_be_hidden()


def test_a_missed_question_comes_back_and_progress_is_kept_until_it_is_cleared(tab, visit):
    visit("practice/mixed.html")
    form, asked = tab.locator("form.lq"), []
    for right in (False, True, True, True):
        expect(form.locator(".lq-feedback").first).to_have_text("")
        asked.append(form.locator(".lq-title b").text_content())
        answer(form, right)
        click(form, "Check")
        click(form, "Next question")
    assert len(set(asked)) == 3
    assert asked[3] == asked[0]
    assert asked[0][:9] != asked[1][:9]  # another chapter
    expect(tab.locator(".lq-end")).to_contain_text("3 of 4 questions right")
    expect(tab.locator(".lq-end a")).to_have_count(1)
    visit("practice/01.html")
    progress = tab.locator(".lq-progress summary")
    expect(progress).to_contain_text("2 of 2")
    progress.click()
    click(tab, "Clear all my progress")
    tab.reload()
    expect(progress).to_contain_text("0 of 2")


def test_a_mock_exam_survives_a_reload_and_ends_when_the_time_is_over(tab, visit):
    tab.clock.install()
    visit("practice/exam.html")
    click(tab, "Start the exam")
    forms = tab.locator("form.lq")
    expect(forms).to_have_count(3)
    answer(tab.get_by_role("form", name="Halve"))
    answer(tab.get_by_role("form", name="Find_triangles"))
    tab.get_by_label("Add 1").fill("many")
    click(tab, "Hand in")
    expect(tab.get_by_role("alert").last).to_contain_text("cannot be read, in question 3")
    tab.reload()
    expect(tab.get_by_role("timer")).to_contain_text("Time left: 1")
    expect(tab.locator(".lq-solution:visible, [data-status=right]")).to_have_count(0)
    tab.clock.fast_forward("15:01")
    expect(tab.locator(".lq-end")).to_contain_text("You earned 4 of 6 points")
    expect(tab.locator(".lq-solution:visible")).to_have_count(3)
    expect(tab.get_by_label("Add 1")).to_be_disabled()


def test_a_slide_asks_the_room_and_the_next_key_answers(tab, course):
    tab.goto((course / "deck.html").as_uri())
    slide = tab.locator(".reveal.ready section.present")
    expect(slide).to_contain_text("Question: Halve")
    expect(slide.locator(".lq-answer:visible")).to_have_count(0)
    slide.get_by_text("(a) positive").click()
    tab.keyboard.press("ArrowRight")
    expect(slide.locator(".lq-solution")).to_contain_text("Half of it is")
    expect(slide.locator("label:visible")).to_have_text(["(b) negative"])


def test_instances_are_recorded_once(course, monkeypatch):
    monkeypatch.chdir(course)
    monkeypatch.setattr(instances, "COUNT", 3)
    with as_the_whole_bank(), patch.object(instances, "for_player", side_effect=LookupError):
        assert len(instances.record({"halve": [77]})["halve"].instances) == 4
        with pytest.raises(LookupError):
            instances.record({"halve": [78]})
