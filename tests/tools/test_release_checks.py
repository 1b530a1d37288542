"""A release stops at outputs that are out of date, and names links that lead nowhere."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from lecturelib import questions
from lecturetools import cli, layout, material, outputs, sections, stamp
from lecturetools.ipynb import read_notebook
from lecturetools.launch import kernel_manager
from tests.tools.small_course import ROOT, add_cells, edit, put

CHAPTER = "notebooks/01_one.ipynb"
RELEASE = ["release", "../out", "--chapters", "1"]
PICTURE = 'display({"image/png": "YWJj" * n}, raw=True)'


def forbid_running(monkeypatch):
    monkeypatch.setattr(outputs, "as_stored_and_as_run", lambda *_: pytest.fail("it ran"))


def test_a_recorded_chapter_is_not_run_until_its_code_changes(course, quick, monkeypatch, capsys):
    add_cells(CHAPTER, new_code_cell("n = 1"), new_code_cell(PICTURE))
    assert cli.main(["record", CHAPTER]) == 0
    edit(course / CHAPTER, "Title of", "New title of")
    with monkeypatch.context() as patch:
        forbid_running(patch)
        assert cli.main(RELEASE) == 0
    released = (course.parent / "out" / CHAPTER).read_bytes()
    edit(course / CHAPTER, "n = 1", "n = 2")
    assert cli.main(["release", "../other", "--chapters", "2"]) == 0
    assert cli.main(RELEASE) == 1
    message = capsys.readouterr().err
    assert "code cell 2 shows something else" in message
    assert f"`lecturelib record {CHAPTER}`" in message
    assert (course.parent / "out" / CHAPTER).read_bytes() == released


def test_a_chapter_that_another_program_ran_is_run_once_and_released(course, quick, monkeypatch):
    sources = ["import warnings\nwarnings.warn('old')\nprint(1)", "2;", "1 / 0"]
    add_cells(CHAPTER, *map(new_code_cell, sources))
    notebook = read_notebook(course / CHAPTER)
    with kernel_manager() as manager:
        NotebookClient(notebook, km=manager, allow_errors=True).execute(cleanup_kc=True)
    nbformat.write(notebook, CHAPTER)
    before = (course / CHAPTER).read_bytes()
    assert cli.main(RELEASE) == 0
    forbid_running(monkeypatch)
    assert cli.main(RELEASE) == 0
    assert (course / CHAPTER).read_bytes() == before


@pytest.mark.parametrize(
    "change",
    [
        lambda cells: cells.append(new_code_cell("print(2)")),
        lambda cells: cells.reverse(),
        lambda cells: cells.pop(0),
        lambda cells: cells[1].outputs.clear(),
        lambda cells: cells[1].outputs[0].update(text="2"),
        lambda cells: put("notebooks/a.csv", "2"),
    ],
    ids=["added", "moved", "deleted", "cleared", "other output", "other data"],
)
def test_a_stamp_holds_for_nothing_else(course, change):
    put("notebooks/a.csv", "1")
    printing = new_code_cell("print(a)", outputs=[new_output("stream", text="1")])
    notebook = nbformat.v4.new_notebook(cells=[new_code_cell("a = read('a.csv')"), printing])
    stamp.write_stamp(notebook, course / "notebooks")
    assert stamp.is_stamped(notebook, course / "notebooks")
    change(notebook.cells)
    assert not stamp.is_stamped(notebook, course / "notebooks")


def test_each_real_chapter_is_stamped():
    chapters = material.chapters(ROOT)
    stale = [
        path.name for path in chapters if not stamp.is_stamped(read_notebook(path), path.parent)
    ]
    assert stale == [], "A release would have to run these. Run `make notebooks`."


def test_links_to_what_is_gone_are_named(course, quick, capsys):
    add_cells("notebooks/02_two.ipynb", new_markdown_cell('## Why $C$? <a id="top"></a>\n## A b'))
    links = "[a](02_two.ipynb#A-b) [b](#Old) [c](09_nine.ipynb) `[d](#Code)`"
    add_cells(CHAPTER, new_markdown_cell(links))
    put("docs/glossary.md", "# A b\n[a](#a-b) [b](../notebooks/02_two.ipynb#Slack)")
    put("exercises/02_two.ipynb", (course / CHAPTER).read_bytes())
    assert cli.main(RELEASE) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line for line in lines if "is gone" in line and "question" not in line] == [
        f"{CHAPTER} links to the section 'Old' of {CHAPTER}, which is gone.",
        f"{CHAPTER} links to notebooks/09_nine.ipynb, which is gone.",
        "docs/glossary.md links to the section 'Slack' of notebooks/02_two.ipynb, which is gone.",
    ]


def test_a_renamed_section_is_named_for_the_glossary_and_for_a_single_claim():
    pages = {f"notebooks/{p.name}": p.read_bytes() for p in material.chapters(ROOT)}
    pages |= layout.pages(ROOT)
    assert sections.dead_links(ROOT, pages, range(15)) == []
    name, chapter = "claims_on_hard_margin", "notebooks/01_maximum_margin.ipynb"
    pages[chapter] = pages[chapter].replace(b"## ", b"## New ")
    found = sections.dead_links(ROOT, pages, [1])
    assert any(line.startswith("docs/glossary.md") for line in found)
    linked = {questions.make(name, seed).section for seed in range(500, 700)}
    assert {line.split("'")[1] for line in found if name in line} == linked and len(linked) > 1
