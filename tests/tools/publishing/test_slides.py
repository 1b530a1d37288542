import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lecturetools import cli
from lecturetools.publishing.slides.cutting import cut

ROOT = Path(__file__).parents[3]
CHAPTERS = sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))
DECKS = [[path.stem] for path in CHAPTERS[1:]]
LECTURES = [["1-4", "--core"], ["5-8", "--core"]]
LEGIBLE = 18  # pixels of body text, on a slide 720 high

# It measures what is drawn, and shares nothing with the code that fits the slides.
LAYOUT_FAULTS = """least => [...document.querySelectorAll("section")].flatMap((slide, i) => {
    Reveal.slide(i);
    const room = slide.querySelector(".room").getBoundingClientRect();
    const parts = [...slide.querySelectorAll(".body :is(li, p, table, img, pre, svg, .lq math)")]
        .filter(e => !e.parentElement.closest("svg") && e.getClientRects().length);
    const text = [...slide.querySelectorAll(".body pre")].map(e => {
        const range = document.createRange();
        range.selectNodeContents(e);
        return range;
    });
    const outside = [...parts, ...text].map(e => e.getBoundingClientRect()).some(box =>
        box.left < room.left - 1 || box.right > room.right + 1
        || box.top < room.top - 1 || box.bottom > room.bottom + 1);
    const size = parseFloat(getComputedStyle(slide.querySelector(".body")).fontSize);
    const name = `slide ${i + 1} (${slide.querySelector("h2").textContent})`;
    return [
        ...(outside || room.bottom > innerHeight ? [`${name} overflows`] : []),
        ...(size < least ? [`${name} fits only at ${size}px`] : []),
    ];
})"""


def text(source):
    return new_markdown_cell(source, metadata={"tags": ["slide"]})


def code(source, *outputs, **metadata):
    return new_code_cell(source, outputs=list(outputs), metadata={"tags": ["slide"], **metadata})


def deck(folder, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / "talk.ipynb")
    assert cli.main(["slides", str(folder / "talk.ipynb"), "--out", str(folder / "talk.html")]) == 0
    return folder / "talk.html"


def show(tab, path):
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.goto(path.as_uri())
    tab.locator(".reveal.ready").wait_for()


def test_what_the_tag_selects():
    picture = new_output("display_data", {"image/png": "AAAA"})
    printed = new_output("stream", text="<b>1</b>")
    fold = "<details>\n<summary>Why?</summary>\n\nBecause.\n\n</details>"
    cells = [
        text("# Title\n\nProse, and $inline$.\n\nYou will\n\n- learn\n- practise"),
        new_markdown_cell("## Untagged\n\n$$\nunseen\n$$"),
        text("**Predict.** Which way?"),
        code("plot()", printed, picture, alt='A "line"'),
        text(f"Aside.\n\nThe rule is\n\n$$\na < b\n$$\n\nwhere b is large.\n\n{fold}"),
        text("## Numbers\n\n> A result."),
        code("print_table()", printed),
        code("idea()", printed, tags=["slide", "slide-code"]),
        new_code_cell("unseen()"),
        text("## Going deeper\n\n> More."),
    ]
    notebook = new_notebook(cells=cells)
    title, predict, figure, formula, answer, numbers, listing = cut(notebook, core=True)
    assert cut(notebook)[-1].heading == "Going deeper"
    assert (title.heading, title.kind, len(title.blocks)) == ("Title", "title", 3)
    assert "Prose" not in "".join(title.blocks) and "Prose" in title.notes[0]
    assert predict.kind == "question" and "unseen" in predict.notes[0]
    assert figure.heading == formula.heading == "Untagged"
    assert figure.blocks == ['<img alt="A &quot;line&quot;" src="data:image/png;base64,AAAA">']
    sentence, question = formula.blocks
    assert re.search(r"The rule is.*a &lt; b.*where b", sentence, re.DOTALL)
    assert "Why?" in question and "Because" not in str(formula)
    assert answer.blocks == ['<p class="asked">Why?</p>', "<p>Because.</p>\n"]
    assert "A result" in numbers.blocks[0] and "&lt;b&gt;1&lt;/b&gt;" in numbers.blocks[1]
    assert "print_table" not in str(numbers) and "idea" in listing.blocks[0]


def test_a_caption_is_the_paragraph_after_the_figure():
    picture = new_output("display_data", {"image/png": "AAAA"})
    first, last = (code("plot()", picture, tags=["slide", "slide-caption"]) for _ in range(2))
    cells = [first, new_markdown_cell("It rises.\n\nAside."), last, text("## Next\n\nProse.")]
    captioned, bare = cut(new_notebook(cells=cells))
    assert captioned.blocks[1:] == ["<p>It rises.</p>\n"] and "Aside" in captioned.notes[0]
    assert len(bare.blocks) == 1


def test_only_an_unedited_deck_is_replaced(tmp_path, capsys):
    deck(tmp_path, text("# First"))
    out = deck(tmp_path, text("# Second"))
    assert b"Second" in out.read_bytes()
    notebook = tmp_path / "talk.ipynb"
    out.write_bytes(out.read_bytes().replace(b"Second", b"Edited"))
    for target in (out, notebook):
        before = target.read_bytes()
        assert cli.main(["slides", str(notebook), "--out", str(target)]) == 1
        assert target.read_bytes() == before
        assert "Move it away" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["2", "02", "02_slack", "02_slack.ipynb"])
def test_ways_to_name_a_chapter(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["slides", name]) == 0
    assert (tmp_path / "build/slides/02_slack.html").is_file()


def test_mistakes_are_explained(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    nbformat.write(new_notebook(cells=[new_markdown_cell("# Untagged")]), "plain.ipynb")
    for arguments, words in [
        (["99"], "02_slack"),
        (["1-99"], "no chapter 15"),
        (["4-1"], "like 1-5"),
        ([""], "no chapter"),
        (["plain.ipynb"], "Add the tag 'slide'"),
        (["2", "--out", "."], "is a folder"),
    ]:
        assert cli.main(["slides", *arguments]) == 1
        assert words in capsys.readouterr().err


@pytest.mark.parametrize("arguments", DECKS + LECTURES, ids=lambda words: words[0])
def test_a_deck_fits_and_is_typeset(arguments, tab, maths_faults, tmp_path):
    assert cli.main(["slides", *arguments, "--out", str(tmp_path / "deck.html")]) == 0
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    show(tab, tmp_path / "deck.html")
    assert maths_faults() == []
    assert tab.evaluate(LAYOUT_FAULTS, LEGIBLE) == []
    assert requests == [(tmp_path / "deck.html").as_uri()]
    if arguments in LECTURES:
        headings = tab.locator("h2").all_text_contents()
        assert headings[1] == "Outline" and headings[-1].startswith("Summary")
        # The lecturer may skip a question, so the questions and their answers are counted apart.
        asked = tab.locator(".page:has([data-question])").count()
        assert 35 <= tab.locator(".page:not(:has(.lq))").count() <= 48 and 8 <= asked <= 12


def test_a_fold_after_a_figure_gives_its_caption():
    figure = code("draw()", new_output("display_data", {"image/png": "AAAA"}))
    figure.metadata.tags.append("slide-caption")
    fold = "<details>\n<summary>Why?</summary>\n\nBecause of $x$.\n\nMore.\n\n</details>"
    [slide] = cut(new_notebook(cells=[figure, new_markdown_cell(fold)]))
    assert slide.blocks[1:] == ['<p>Because of <span class="math">\\(x\\).</span></p>\n']
    assert "Why?" in slide.notes[0] and "More." in slide.notes[0]


def test_the_presenter_sees_the_notes_and_the_next_slide(tab, tmp_path):
    show(tab, deck(tmp_path, text("# First\n\nSay $x^2$ aloud."), text("## Second\n\n> Next.")))
    with tab.expect_popup() as opened:
        tab.keyboard.press("s")
    view = opened.value
    view.locator(".speaker-controls-notes", has_text="aloud").locator("svg").wait_for()
    upcoming = view.frame_locator("#upcoming-slide iframe")
    upcoming.locator("section.present", has_text="Second").wait_for()
    assert tab.locator(".notes").first.is_hidden()


def test_opening_the_presenters_view_keeps_the_slide(tab, tmp_path):
    show(tab, deck(tmp_path, *[text(f"## Slide {number}\n\n> Text") for number in range(1, 6)]))
    for key in ["PageDown", "PageDown"]:
        tab.keyboard.press(key)
    with tab.expect_popup() as opened:
        tab.keyboard.press("s")
    for frame, number in {"current": 3, "upcoming": 4}.items():
        inside = opened.value.frame_locator(f"#{frame}-slide iframe")
        inside.locator(".ready section.present", has_text=f"Slide {number}").wait_for()
    assert tab.locator(".present h2").inner_text() == "Slide 3"


def test_notes_go_with_the_figure_that_they_speak_of():
    picture = new_output("display_data", {"image/png": "AAAA"})
    cells = [
        text("## One\n\n> A definition.\n\nOn the definition."),
        new_markdown_cell("Try this.\n\n1. A step."),
        code("first()", picture),
        new_markdown_cell("On the first.\n\nThe second shows."),
        code("second()", picture),
        new_markdown_cell("On either."),
        code("third()", picture),
        new_code_cell("unshown()", outputs=[picture]),
        new_markdown_cell("## Two\n\nSkipped."),
    ]
    slides = cut(new_notebook(cells=cells))
    assert [[re.sub("<.*?>", "", note).strip() for note in s.notes] for s in slides] == [
        ["On the definition."],
        ["Try this.", "A step.", "On the first."],
        ["The second shows.", "On either."],
        ["On either.", "On no slide:", "On no slide: Two", "Skipped."],
    ]
    assert "<img" in slides[-1].notes[1]


def test_printing_gives_two_slides_to_a_page(tab, tmp_path):
    show(tab, deck(tmp_path, *[text(f"## Slide {number}\n\n> $x$") for number in range(6)]))
    assert tab.locator(".math svg path").count() >= 6 and not tab.locator(".math use").count()
    assert len(re.findall(rb"/Type\s*/Page\b", tab.pdf(prefer_css_page_size=True))) == 3


def test_a_long_slide_is_divided_and_the_keys_move(tab, tmp_path):
    items = [f"Point {number}" for number in range(40)]
    show(tab, deck(tmp_path, text("## Long\n\n" + "\n".join(f"1. {item}" for item in items))))
    count = tab.locator("section").count()
    assert count > 2 and tab.evaluate(LAYOUT_FAULTS, LEGIBLE) == []
    assert tab.locator("li").all_text_contents() == items
    tab.keyboard.press("Home")
    keys = {"ArrowLeft": 1, "ArrowRight": 2, "Space": 3, "PageUp": 2, "Home": 1, "End": count}
    for key, number in keys.items():
        tab.keyboard.press(key)
        assert tab.locator(".present footer").inner_text().endswith(f"{number} / {count}")
    tab.wait_for_url(f"**/*#/{count}")
    tab.reload()
    assert tab.locator(".present footer").inner_text().endswith(f"{count} / {count}")


def test_faults_are_seen(tab, maths_faults, tmp_path):
    formulas = text("## Bad\n\n$$\n\\lamda\n$$\n\n$$\n\\frac{1}{\n$$\n\n$$\n\\boldsymbol x\n$$")
    show(tab, deck(tmp_path, formulas, code("x = 1\n" * 60), code("x" * 3000)))
    assert len(maths_faults()) == 2
    faults = "\n".join(tab.evaluate(LAYOUT_FAULTS, LEGIBLE))
    assert "slide 2 (Bad) fits only" in faults and "slide 3 (Bad) overflows" in faults
