import os
import subprocess
import sys
from pathlib import Path

import pytest

from lecturelib import questions
from lecturelib.chapters import NOTEBOOKS
from lecturelib.questions import Mistake, Number, Question, need, question
from lecturelib.questions.player.typeset import html
from lecturelib.questions.samples import book_instances
from tests.questions.examples import as_the_whole_bank

ROOT = Path(__file__).parents[2]
ABOUT = {"chapter": 1, "section": "?", "minutes": 1, "points": 1}


@pytest.fixture
def small_bank():
    with as_the_whole_bank():
        yield


@pytest.mark.parametrize(
    ("which", "expected"),
    [
        ("1-4", ["halve", "find_triangles", "add_one"]),
        (2, ["add_one"]),
        ("add_one, 1", ["add_one", "halve", "find_triangles"]),
        (["halve", "2", "halve"], ["halve", "add_one"]),
        ("2 halve", ["add_one", "halve"]),
        ("1 – 2", ["halve", "find_triangles", "add_one"]),
    ],
)
def test_names_takes_chapters_and_names(small_bank, which, expected):
    assert questions.names(which) == expected


@pytest.mark.parametrize(
    ("which", "message"),
    [("15", "no chapter 15"), ("4-1", "Write them like"), ("", "Write"), ("halv", "mean halve")],
)
def test_a_bad_choice_is_named(small_bank, which, message):
    with pytest.raises(ValueError, match=message):
        questions.names(which)


def test_numbers_are_drawn_again_until_every_mistake_differs_from_the_answer(small_bank):
    @question("Square", **ABOUT)
    def square(r):
        n = r.randint(0, 4)
        need(n != 4)
        return Question("?", {"it": Number("?", n * n, "?", [Mistake("double", 2 * n, "?")])}, "")

    assert {questions.make("square", seed).answers["it"] for seed in range(40)} == {1, 9}


def test_a_question_that_can_never_be_drawn_says_why(small_bank):
    question("Never", **ABOUT)(lambda r: need(False))
    with pytest.raises(ValueError, match="never holds"):
        questions.make("<lambda>")


def test_an_inexact_answer_is_refused():
    with pytest.raises(TypeError, match=r"fractions\.Fraction"):
        Number("?", 0.1, "?")


def test_the_book_gets_different_instances(small_bank):
    assert len({q.statement for q in book_instances("add_one", 20)}) == 20


def test_text_stays_text():
    page = html(r"<script>a</script> $\text{<script>b}$")
    assert "<script" not in page
    assert page.count("&lt;script") == 2


def test_the_chapters_are_those_of_the_course():
    found = sorted(path.stem for path in ROOT.glob("notebooks/[0-9]*.ipynb"))
    assert list(NOTEBOOKS.values()) == found[1:]


def test_a_seed_gives_the_same_instances_in_another_process():
    code = (
        "from lecturelib import questions\n"
        "for name in questions.names():\n"
        "    q = questions.make(name, 'text')\n"
        "    print(q.statement, q.answers, q.solution, q.figure and q.figure.alt)"
    )
    printed = [
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}
        )
        for s in "12"
    ]
    assert printed[0] == printed[1] != b""
