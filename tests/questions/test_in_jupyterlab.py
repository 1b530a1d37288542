"""A student answers questions in a real JupyterLab, saves, and opens the notebook again."""

import re
from pathlib import Path

import nbformat
import pytest

from lecturetools.record import record
from tests.explore.lab import PATIENCE, jupyter

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=1000 * PATIENCE)

EXAMPLES = Path(__file__).with_name("examples.py").read_text(encoding="utf-8")
CELLS = [
    f"{EXAMPLES}\nfrom lecturelib import questions\nadd_to_bank()",
    "questions.ask('halve')\nprint('printed after')",
    "questions.ask('find_triangles')",
    "questions.practise('add_one')",
]

pytestmark = pytest.mark.slow


def click(cell, name):
    cell.get_by_role("button", name=name).click()


def number_in(cell):
    return int(re.search(r"\d+", cell.locator(".lq-statement").text_content())[0])


def test_answering_saving_and_reopening(browser):
    with jupyter(browser) as lab:
        with lab.open(CELLS) as notebook:
            notebook.run(0)
            cell = notebook.run(1)
            first = number_in(cell)
            expect(cell.get_by_text("printed after", exact=True)).to_be_visible()
            expect(cell.locator("summary")).to_be_hidden()
            cell.get_by_label("What is").press_sequentially(f"-{2 * first}")
            cell.get_by_label("(b) negative").check()
            cell.get_by_label("What is").press("Enter")
            expect(cell.locator(".lq-feedback")).to_have_text(
                ["Not right. You doubled it.", "Right."]
            )
            click(cell, "Another one")
            expect(cell.locator(".lq-feedback")).to_have_text(["", ""])

            cell = notebook.run(2)
            for letter in "AC":
                cell.locator(f".lq-spot[data-letter={letter}]").click()
            click(cell, "Check")
            expect(cell.locator(".lq-feedback")).to_have_text("Right.")
            expect(cell.locator("img:visible")).to_have_count(1)

            cell = notebook.run(3)
            click(cell, "Show the solution")
            click(cell, "Next question")
            expect(cell.locator(".lq-solution")).to_be_hidden()
            cell.get_by_label("Add 1").fill(str(number_in(cell) + 1))
            click(cell, "Check")
            click(cell, "Next question")
            expect(cell.locator(".lq-end")).to_contain_text("1 of 2 questions right")
            expect(cell.locator(".lq-end li")).to_have_text("chapter 2, On add_one")
            notebook.command("docmanager:save")

        with lab.reopen(notebook.name) as again:
            cell = again.visit(2)
            expect(cell.locator("summary")).to_be_visible()
            expect(cell.locator(".jp-OutputArea-child:visible").first).not_to_contain_text("widget")
            expect(cell.locator("img:visible")).to_have_count(1)
            expect(cell.locator("details")).to_contain_text("Answer: A and C")
            expect(cell.get_by_text("Answer:")).to_be_hidden()


def test_a_recorded_notebook_holds_only_the_still_question(tmp_path):
    path = tmp_path / "a.ipynb"
    cells = [nbformat.v4.new_code_cell(source) for source in (CELLS[0], CELLS[2])]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    record(path)
    opening, picture, rest = nbformat.read(path, 4).cells[1].outputs
    assert opening.data == {"text/markdown": "**Question: Find_triangles**\n\nLook."}
    assert picture.metadata["image/png"]["alt"].startswith("Points on a grid: A at (0, ")
    assert "Choose one or more of A, B, C, D.\n\n<details>" in rest.data["text/markdown"]
