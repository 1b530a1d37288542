import re

from bs4 import BeautifulSoup

from lecturetools.grading.reports.common_mistakes import FILE, treated_in
from tests.notebooks.chapters import CHAPTERS, ROOT, sheet, text


def test_every_automatic_exercise_is_treated_in_a_section_of_its_chapter():
    table = treated_in(ROOT)
    for number, chapter in enumerate(CHAPTERS, 1):
        for exercise in (each for each in sheet(chapter).exercises if not each.written):
            place, section, _ = table.pop(exercise.id)
            assert place == number
            assert re.search(rf"^#+ {re.escape(section)}$", text(chapter), re.MULTILINE)
    assert table == {}


def test_one_name_in_two_exercises_is_two_mistakes_each_with_its_section(real_term, paper):
    term = real_term
    (term.solutions.parent / FILE.name).write_text('triple = "slack_of_points"', encoding="utf-8")
    wrong = {"double": "def double(x): return 0", "triple": "def triple(x): return 0"}
    term.grade({"al/a.ipynb": paper(**wrong), "bo/a.ipynb": paper(triple=wrong["triple"])})
    page = BeautifulSoup(term.read("summary.html"), "html.parser")
    table = page.find("h2", string="Commonest mistakes").find_next("table")
    rows = [[" ".join(td.text.split()) for td in row("td")] for row in table("tr")[1:]]
    assert [(row[1], row[2]) for row in rows] == [("wrong-value", "2"), ("wrong-value", "1")]
    assert [row[4] for row in rows] == ["Chapter 2, Slack variables Question: slack_of_points", ""]
