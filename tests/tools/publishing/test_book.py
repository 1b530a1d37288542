"""The book of a small course, in which everything that must not be published says SECRET."""

import re
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lecturetools import cli
from lecturetools.files import deliver
from lecturetools.publishing.book import links, pages
from lecturetools.sheets import read_assignment
from tests.tools.small_course import solution

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "YPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)
WIDGET = "application/vnd.jupyter.widget-view+json"


def write_chapter(root, name, *cells, **metadata):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells, metadata=metadata), root / "notebooks" / name)


@pytest.fixture
def course(tmp_path, monkeypatch):
    root = tmp_path / "cours à moi"
    for folder in ("lecturelib/course", "notebooks", "solutions", "exercises", "docs"):
        (root / folder).mkdir(parents=True)
    (root / "pyproject.toml").touch()
    (root / "docs/guide.md").write_text("# Guide\n\n## Read files", encoding="utf-8")
    (root / "docs/exam.md").write_text("# SECRET", encoding="utf-8")
    shown = new_output("display_data", {"image/png": PIXEL, WIDGET: {"model_id": "SECRET"}})
    write_chapter(
        root,
        "01_one.ipynb",
        "# One\n\n[a](02_two.ipynb#Why-C?) [b](02_two.ipynb#The-price-C-(again)) [c](#One) "
        "[d](../docs/guide.md#read-files) [gone](03_three.ipynb)",
        new_code_cell("explore.margin(SPAM)", outputs=[shown], metadata={"alt": 'A "street"'}),
        widgets={"application/vnd.jupyter.widget-state+json": {"state": {"SECRET": {}}}},
    )
    pasted = new_markdown_cell(
        "![p](attachment:p.png)", attachments={"p.png": {"image/png": PIXEL}}
    )
    write_chapter(root, "02_two.ipynb", "# Two\n\n## Why `C`?\n\n## The price $C$ (again)", pasted)
    nbformat.write(solution("01_one"), root / "solutions/01_one.ipynb")
    monkeypatch.chdir(root)
    monkeypatch.setattr(pages, "MODULES", {})  # slow, and tested in the real book
    return root


def test_a_small_book(course, capsys):
    book = course / "build" / "book"
    deliver({"searchindex.js": b"old", "dropped.html": b"old"}, book)
    (book / "search.html").write_bytes(b"mine")
    (course / "course.toml").write_text('title = "R&D <mine> *1*"', encoding="utf-8")
    assert cli.main(["book", "--strict"]) == 0
    assert "R&amp;D &lt;mine&gt; *1*" in (book / "index.html").read_text("utf-8")
    assert [page for page in book.rglob("*.html") if b"<mine>" in page.read_bytes()] == []
    assert (book / "search.html").read_bytes() == b"mine"
    assert "Kept your version of search.html" in capsys.readouterr().out
    assert not (book / "dropped.html").exists()
    assert [p for p in book.rglob("*.*") if b"SECRET" in p.read_bytes()] == []

    one, two = ((book / f"notebooks/{n}.html").read_text("utf-8") for n in ("01_one", "02_two"))
    anchors = re.findall(r'href="02_two.html#([^"]+)"', one)
    assert len(anchors) == 2
    assert all(f'<section id="{anchor}"' in two for anchor in anchors)
    assert 'href="../docs/guide.html#read-files"' in one
    assert "03_three" not in one and " gone</p>" in one
    assert 'alt="A &quot;street&quot;"' in one and "Run the" not in one
    assert f"data:image/png;base64,{PIXEL}" in two


def test_strict_writes_nothing_on_a_warning(course, capsys):
    write_chapter(course, "03_three.ipynb", "# Three\n\n[a](02_two.ipynb#No-such-heading)")
    assert cli.main(["book", "--strict"]) == 1
    assert "no-such-heading" in capsys.readouterr().err
    assert not (course / "build").exists()


@pytest.mark.parametrize("worked", [False, True])
def test_exercises_without_solutions_at_hand(course, worked):
    source = course / "solutions/01_one.ipynb"
    notebook = read_assignment(source).student_copy()
    source.unlink()
    if worked:
        notebook.metadata.language_info.version = "3.11.7"
        for cell in notebook.cells:
            if cell.metadata.nbgrader["solution"]:
                cell.source += "\nSECRET"
            if cell.cell_type == "code":
                cell.outputs = [new_output("stream", text="SECRET")]
        notebook.cells.append(new_code_cell("SECRET"))
    nbformat.write(notebook, course / "exercises/01_one.ipynb")
    page = pages.sources(course)["exercises/01_one.ipynb"]
    assert b"Exercise 3: Explain" in page
    assert b"SECRET" not in page and b"@check" not in page
    assert (b"def f(x)" in page) != worked
    sheet = pages.sources(course).get("_static/sheets/01_one.ipynb")
    assert (sheet is None) == worked == (b"download>" not in page)


def test_an_output_is_shown_only_if_it_cannot_depend_on_an_answer(course):
    def given(source, output):
        return new_code_cell(source, outputs=[new_output("stream", text=output)])

    notebook = solution("01_one")
    second = next(i for i, cell in enumerate(notebook.cells) if "Exercise 2" in cell.source)
    notebook.cells[second + 1 : second + 1] = [
        given("print(1)", "The question's data"),
        given("z = f(2)", "SECRET"),
        given("print(z)", "SECRET"),
    ]
    notebook.cells.insert(4, given("print(globals())", "SECRET"))  # just after the first answer
    nbformat.write(notebook, course / "solutions/01_one.ipynb")
    page = pages.sources(course)["exercises/01_one.ipynb"]
    assert b"The question's data" in page and b"SECRET" not in page


def test_folders_that_are_refused(course, capsys):
    deliver({"notebooks/01_one.ipynb": b"released"}, course / "release")
    reasons = {"release": "copy of the course", "pyproject.toml": "is a file", "docs": "part of"}
    for folder, reason in reasons.items():
        assert cli.main(["book", folder]) == 1
        assert reason in capsys.readouterr().err
    assert (course / "release/notebooks/01_one.ipynb").read_bytes() == b"released"


@pytest.mark.parametrize("command", [["book"], ["slides", "1"]])
def test_a_missing_extra_is_named(command, course, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "sphinx-mathjax-offline", None)
    assert cli.main(command) == 1
    assert ".[book]" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text", ["`f[i](x)`", "$f[i](x)$", "$$\nf[i](x)\n$$", "```\nf[i](x)\n```", "[a](https://a.org)"]
)
def test_what_is_no_local_link_is_left_alone(text):
    assert links.relink("notebooks/a.ipynb", f"{text} [b](b.md)", {}) == f"{text} b"
