"""The course's own book, built once with warnings as errors, and read in a browser."""

import functools
import re
import threading
from contextlib import chdir
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

import lecturelib
from lecturelib import SoftSVM, datasets, explore, project, qp, questions
from lecturetools import cli
from lecturetools.ipynb import read_notebook
from lecturetools.publishing.practice import instances
from lecturetools.sheets import read_assignment
from tests.notebooks.test_glossary import ENTRIES

ROOT = Path(__file__).parents[3]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.words = [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = "".join(self.words)

    def handle_starttag(self, tag, attrs):
        self.tags.append(dict(attrs))

    def handle_data(self, data):
        self.words.append(data)

    def values(self, name):
        return {tag[name] for tag in self.tags if tag.get(name)}


def documented_examples():
    """By name, a fitted example of each estimator, and each dataclass of the reference."""
    X, y = datasets.blobs(n=12)
    fitted = [
        SoftSVM().fit(X, y),
        lecturelib.MulticlassSVM().fit(X, y),
        lecturelib.OneVsAll(SoftSVM()).fit(X, y),
        lecturelib.AllPairs(SoftSVM()).fit(X, y),
        lecturelib.SVR().fit(X, y),
        lecturelib.OneClassSVM(kernel="linear").fit(X + 5),
        lecturelib.ChainSVM().fit([X[:6], X[6:]], [y[:6], y[6:]]),
        explore.slack(X, y),
    ]
    with pytest.raises(lecturelib.NotSeparableError) as raised:
        lecturelib.HardSVM().fit([[0], [1], [2]], [1, -1, 1])
    fitted.append(raised.value)
    modules = (lecturelib, datasets, project, qp, questions)
    classes = {name: getattr(module, name) for module in modules for name in module.__all__}
    return classes | {type(example).__name__: example for example in fitted}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site").resolve() / "book"
    with chdir(ROOT), pytest.MonkeyPatch.context() as patch:
        patch.setattr(instances, "COUNT", 2)
        patch.setattr(instances, "CACHE", folder.parent / "cache")
        assert cli.main(["book", str(folder), "--strict"]) == 0
    return folder


@pytest.fixture(scope="module")
def pages(site):
    return {path: Page(path) for path in site.rglob("*.html") if "_static" not in path.parts}


@pytest.fixture(scope="module")
def address(site):
    """The book on loopback, below the top as on GitHub Pages."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *args):
            pass

    handler = functools.partial(Handler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/book"
        server.shutdown()


def test_every_link_and_picture_leads_somewhere(pages):
    ids = {path: page.values("id") for path, page in pages.items()}
    broken = []
    for path, page in pages.items():
        for url in map(urlsplit, page.values("href") | page.values("src")):
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            found = unquote(url.fragment) in ids.get(target, ()) if url.fragment else True
            if not url.scheme and not (target.is_file() and found):
                broken.append(f"{path.name}: {url.geturl()}")
    assert broken == []


def test_every_figure_has_its_alt_text(site, pages):
    for path in ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"):
        wanted = {c.metadata.alt for c in read_notebook(path).cells if "alt" in c.metadata}
        assert wanted
        assert wanted <= pages[site / "notebooks" / f"{path.stem}.html"].values("alt")


def test_exercises_have_questions_but_no_answers_or_checks(site, pages):
    for path in ROOT.glob("solutions/*.ipynb"):
        page, assignment = pages[site / "exercises" / f"{path.stem}.html"], read_assignment(path)
        public = "\n".join(cell.source for cell in assignment.student_copy().cells)
        assert "@check" not in page.text
        for exercise in assignment.exercises:
            assert f"Exercise {exercise.number}:" in page.text
            private = "\n".join([exercise.answer, exercise.rubric, exercise.check]).splitlines()
            secrets = [s for s in map(str.strip, private) if len(s) > 30 and s not in public]
            assert [line for line in secrets if line in page.text] == []


def test_the_reference_has_the_public_names_and_the_glossary(site, pages):
    ids = set().union(*(page.values("id") for page in pages.values()))
    assert {f"lecturelib.{name}" for name in lecturelib.__all__} <= ids
    for module in ("datasets", "explore", "features", "kernels", "losses", "metrics", "plots"):
        exported = getattr(lecturelib, module)
        names = [name for name in exported.__all__ if callable(vars(exported).get(name))]
        assert {f"lecturelib.{module}.{name}" for name in names} <= ids
    assert "lecturelib.SoftSVM.predict" in ids and "lecturelib.plots.street" not in ids
    assert "Hinge loss." in pages[site / "docs" / "glossary.html"].text


def test_each_attribute_in_the_reference_exists(site):
    shown = {}
    for path in site.glob("api/*.html"):
        for entry in BeautifulSoup(path.read_bytes(), "html.parser").select("dl.py > dd"):
            for label in entry.select(":scope > .field-list > dt:-soup-contains('Attributes')"):
                names = label.find_next_sibling("dd").select("p > strong:first-child")
                name = entry.find_previous_sibling("dt")["id"].rpartition(".")[2]
                shown[name] = ", ".join(name.text for name in names).split(", ")
    assert {"coef_", "intercept_", "support_vectors_"} <= set(shown["SoftSVM"])
    examples = documented_examples()
    missing = [
        f"{owner}.{name}"
        for owner, names in shown.items()
        for name in names
        if not (hasattr(examples[owner], name) or name in examples[owner].__dataclass_fields__)
    ]
    assert missing == []


def test_every_page_is_typeset_and_fits_a_phone(tab, maths_faults, site, pages, address):
    tab.set_viewport_size({"width": 360, "height": 740})
    faults, folded = {}, 0
    for name in sorted(path.relative_to(site).as_posix() for path in pages):
        tab.goto(f"{address}/{name}")
        faults[name] = maths_faults()
        tab.evaluate("document.querySelectorAll('article details').forEach(e => e.open = true)")
        if (width := tab.evaluate("document.documentElement.scrollWidth")) > 360:
            faults[name].append(f"{width} pixels wide")
        folded += tab.locator("details mjx-container").count()
    assert {name: found for name, found in faults.items() if found} == {}
    assert folded


def test_no_line_of_code_is_cut_off_on_a_laptop(tab, address):
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.goto(f"{address}/notebooks/09_duality.html")
    hidden = tab.locator(".cell_input pre").evaluate_all(
        "cells => cells.map(cell => cell.scrollWidth - cell.clientWidth)"
    )
    assert set(hidden) == {0}


def test_the_menu_opens_on_a_phone(tab, address):
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto(f"{address}/docs/glossary.html")
    tab.locator(".primary-toggle:visible").click()
    tab.locator(".bd-sidebar-primary").get_by_role("link", name="2. Slack", exact=True).click()
    tab.wait_for_url("**/notebooks/02_slack.html")


def test_choosing_a_section_on_a_phone_closes_the_drawer(tab, address):
    tab.set_viewport_size({"width": 390, "height": 740})
    tab.goto(f"{address}/notebooks/02_slack.html")
    tab.locator(".secondary-toggle:visible").click()
    section = tab.locator("dialog[open]").get_by_role("link", name="Going deeper (optional)")
    section.click()
    section.wait_for(state="hidden")
    tab.wait_for_function(
        "Math.abs(document.querySelector(':target').getBoundingClientRect().top) < 200"
    )


def test_a_table_scrolls_on_a_phone_with_its_formulas_and_names_whole(tab, maths_faults, address):
    def sizes(width):
        tab.set_viewport_size({"width": width, "height": 740})
        tab.goto(f"{address}/notebooks/00_start_here.html")
        assert maths_faults() == []
        return tab.locator("table mjx-container > svg").evaluate_all(
            "all => all.map(formula => formula.getBoundingClientRect().width)"
        )

    assert sizes(1280) == pytest.approx(sizes(390), rel=0.02)
    lines = tab.locator("table code .pre").evaluate_all(
        "a => a.map(e => e.getClientRects().length)"
    )
    assert set(lines) == {1}
    assert tab.locator(".pst-scrollable-table-container").evaluate_all(
        "all => all.some(table => table.scrollWidth > table.clientWidth)"
    )


def test_the_columns_of_a_printed_table_stand_apart(tab, address):
    tab.goto(f"{address}/notebooks/08_metrics.html")
    gaps = tab.locator(".cell_output td + td:visible").evaluate_all("""cells => cells.map(cell => {
        const [left, right] = [cell.previousElementSibling, cell].map(element => {
            const range = new Range();
            range.selectNodeContents(element);
            return range.getBoundingClientRect();
        });
        return right.left - left.right;
    })""")
    assert min(gaps) > 10


def test_search_gives_readable_excerpts_and_opens_at_the_match(tab, maths_faults, address):
    tab.goto(f"{address}/search.html?q=matrix")
    tab.get_by_text("Search finished").wait_for()
    result = tab.locator("#search-results li:has(a[href*='notebooks/05_representer'])").first
    result.locator(".context").wait_for()
    excerpts = tab.locator("#search-results .context").all_inner_texts()
    assert len(excerpts) > 5
    assert [text for text in excerpts if re.search(r"\\[(a-z]|pmatrix|Skip to", text)] == []
    result.locator("a").click()
    tab.wait_for_function("""() => {
        const top = document.querySelector("article .highlighted")?.getBoundingClientRect().top;
        return location.pathname.includes("05_representer") && top > 0 && top < innerHeight;
    }""")
    assert tab.locator("article .highlighted").first.inner_text().lower() == "matrix"
    assert maths_faults() == []


def test_the_name_of_a_tex_command_is_no_match(tab, address):
    tab.goto(f"{address}/search.html?q=pmatrix")
    tab.get_by_text("did not match any documents").wait_for()


def test_each_term_of_the_glossary_leads_to_its_definition_and_is_marked(tab, site):
    tab.goto((site / "docs/glossary.html").as_uri())
    wanted = dict(
        tab.locator("article p:has(> strong:first-child)").evaluate_all(
            "all => all.map(p => [p.firstChild.textContent.slice(0, -1), p.lastElementChild.href])"
        )
    )
    assert len(wanted) == len(ENTRIES)
    tab.goto((site / "search.html").as_uri())
    tab.wait_for_function("Search.hasIndex()")
    found = tab.evaluate(
        """terms => Object.fromEntries(terms.map(term => {
            const [page, , anchor] = Search._performSearch(...Search._parseQuery(term)).at(-1);
            return [term, new URL(`${page}.html${anchor}`, location).href];
        }))""",
        list(wanted),
    )
    assert found == wanted
    unmarked = []
    for term, url in wanted.items():
        page, _, anchor = url.partition("#")
        html = (site / "notebooks" / Path(page).name).read_text(encoding="utf-8")
        script = """([html, id, term]) => matches(
            new DOMParser().parseFromString(html, "text/html").getElementById(id), term).length"""
        section = re.search(rf'<section id="{anchor}".*?</article>', html, re.DOTALL)[0]
        if not tab.evaluate(script, [section, anchor, term]):
            unmarked.append(term)
    assert set(unmarked) <= {"C", "F1"}  # the chapters write these as formulas


@pytest.mark.parametrize(
    ("query", "phrase"),
    [
        ("kernel trick", "kernel trick"),
        ("One versus all", "one-versus-all"),
        ("type I errors", "type i error"),
    ],
)
def test_a_search_opens_with_the_phrase_in_view_and_nothing_else_marked(
    tab, address, query, phrase
):
    tab.goto(f"{address}/search.html?q={query}")
    tab.locator("#search-results a", has_text="defined in chapter").click()
    tab.wait_for_function("""() => [...document.querySelectorAll("section:target .highlighted")]
        .map(mark => mark.getBoundingClientRect().top).some(top => top > 0 && top < innerHeight)""")
    marks = tab.locator("article .highlighted").all_text_contents()
    assert {mark.lower().removesuffix("s") for mark in marks} == {phrase}


def test_a_link_opens_at_its_exercise_with_the_figure_and_the_sheet(tab, maths_faults, address):
    tab.goto(f"{address}/notebooks/01_maximum_margin.html")
    tab.locator("article a[href*='exercises/01_maximum_margin.html#exercise-2']").first.click()
    tab.wait_for_url("**/exercises/*")
    assert maths_faults() == []
    exercise = tab.locator("section:target")
    tab.wait_for_function(
        "Math.abs(document.querySelector(':target').getBoundingClientRect().top) < 200"
    )
    assert exercise.locator(".cell_output img").count() == 1
    assert exercise.get_by_role("link", name="the next chapter").count() == 1
    with tab.expect_download() as download:
        exercise.get_by_role("link", name="this sheet").click()
    sheet = read_assignment(ROOT / "solutions/01_maximum_margin.ipynb").student_copy()
    assert read_notebook(download.value.path()).cells == sheet.cells


def test_what_is_too_wide_for_a_phone_says_that_it_scrolls(tab, maths_faults, address):
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto(f"{address}/notebooks/02_slack.html")
    tab.locator(".scroll-cue").first.wait_for()
    formulas = tab.locator("div.math:visible").evaluate_all(
        """all => all.filter(e => e.querySelector("svg").clientWidth > e.clientWidth + 4)
            .map(e => e.matches(":has(+ .scroll-cue)"))"""
    )
    assert set(formulas) == {True}
    tab.set_viewport_size({"width": 1600, "height": 740})
    tab.locator("div.math + .scroll-cue").first.wait_for(state="detached")


def test_a_question_in_a_chapter_takes_the_dark_themes_colours(tab, address):
    tab.emulate_media(color_scheme="dark")
    tab.goto(f"{address}/notebooks/01_maximum_margin.html")
    colour = "e => getComputedStyle(e).color"
    question = tab.locator(".lq-practice:has(img)").first
    assert question.evaluate(colour) == tab.locator("article").evaluate(colour)
    assert question.locator("img").evaluate("e => getComputedStyle(e).padding") == "0px"
