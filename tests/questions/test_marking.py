"""Python and the page mark alike: both are held to one table."""

import random
from fractions import Fraction

import numpy as np
import pytest

from lecturelib.questions import Choice, Choices, Mistake, Number, Question
from lecturelib.questions.player import asset
from lecturelib.questions.player.data import part_data

HALF = Number("?", Fraction(-1, 2), "general", [Mistake("sign", Fraction(1, 2), "sign")])
THIRDS = Number("?", Fraction(4, 3), "general")
SMALL = Number("?", Fraction(1, 400), "general")
ZERO = Number("?", 0, "general")
LARGE = Number("?", 4950, "general")
ONE = Choice("?", {"up": "not up", "down": "", "same": "not same"}, "down")
SEVERAL = Choices("?", {"A": "see A", "B": "see B", "C": "see C"}, ["A", "C"])

# The status, or for a wrong answer its hint.
CASES = [
    *[(HALF, e, "right") for e in ["-1/2", "-0.5", "-0,5", "−0.5", "–1 / 2", " - .50 ", "1/-2"]],
    *[(HALF, e, "right") for e in ["-2/4", "-5e-1", "-1.5/3", "-1⁄2", "-0,500", "\u00a0-0.5"]],
    *[(HALF, e, "sign") for e in ["1/2", "+0,5"]],
    *[(HALF, e, "general") for e in ["-1", "-0.51", "0"]],
    *[(HALF, e, "blank") for e in ["", "  "]],
    *[(HALF, e, "unreadable") for e in ["half", "1/0", "0/0", "1/2/3", "1 1/2", "--1", "1.2.3"]],
    *[(HALF, e, "unreadable") for e in ["nan", "inf", "1e999", "0x10", "1_0", "50%", "-", "½"]],
    *[(THIRDS, e, "right") for e in ["4/3", "1.333", "1.33", "1,33", "1,3333"]],
    *[(THIRDS, e, "general") for e in ["1.3", "1.34", "3/4"]],
    (THIRDS, "1,333", "unreadable"),
    *[(SMALL, e, "right") for e in ["1/400", "0.0025", "0,0025", "2.5E-3"]],
    *[(SMALL, e, "general") for e in ["0", "0.003", "0.005", "1/200"]],
    *[(ZERO, e, "right") for e in ["0", "-0", "0.000", "0/3"]],
    (ZERO, "0.001", "general"),
    *[(LARGE, e, "right") for e in ["4950", "4950.0"]],
    *[(LARGE, e, "unreadable") for e in ["4,950", "4 950"]],
    (LARGE, "4951", "general"),
    (ONE, ["b"], "right"),
    (ONE, ["a"], "not up"),
    (ONE, [], "blank"),
    (SEVERAL, ["C", "A"], "right"),
    (SEVERAL, ["A"], "see C"),
    (SEVERAL, ["A", "B"], "see B"),
    (SEVERAL, ["A", "B", "C"], "see B"),
]


@pytest.mark.parametrize(("part", "entry", "expected"), CASES)
def test_python_marks_as_the_table_says(part, entry, expected):
    feedback = part.judge(entry)
    assert (feedback.hint if feedback.status == "wrong" else feedback.status) == expected


def test_the_page_marks_as_python_does(browser):
    r = random.Random(0)
    typed = ["".join(r.choices("0011255.,/-−+ e", k=r.randint(1, 6))) for _ in range(2000)]
    cases = [(part, entry) for part, entry, _ in CASES] + [(HALF, entry) for entry in typed]
    data = {id(part): part_data(part) for part, *_ in CASES}
    page = browser.new_page()
    page.add_script_tag(content=asset("marking.js"))
    on_page = page.evaluate(
        "([parts, cases]) => cases.map(([id, entry]) => judge(parts[id], entry))",
        [{str(key): each for key, each in data.items()}, [[str(id(p)), e] for p, e in cases]],
    )
    in_python = [part.judge(entry) for part, entry in cases]
    assert on_page == [{"status": each.status, "hint": each.hint} for each in in_python]


def test_mark_takes_answers_as_people_write_them_in_python():
    q = Question("?", {"half": HALF, "one": ONE, "several": SEVERAL, "zero": ZERO}, "")
    assert q.answers == {"half": -0.5, "one": "b", "several": ["A", "C"], "zero": 0}
    assert q.mark({"half": Fraction(-1, 2), "one": "(B)", "several": "a, c", "zero": 0}) == 1
    assert q.mark({"half": np.float64(-0.5), "several": {"A"}, "zero": None}) == 0.25


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"hafl": 1}, "no part 'hafl'. Its parts are half, one"),
        ({"half": "a half"}, "half is 'a half'. This cannot be read as a number"),
        ({"half": True}, "cannot be read as a number"),
        ({"one": "d"}, "Choose one of a, b, c"),
        ({"one": ["a", "b"]}, "Choose one of a, b, c"),
    ],
)
def test_an_answer_that_cannot_be_read_is_named_and_not_marked(answers, message):
    with pytest.raises(ValueError, match=message):
        Question("?", {"half": HALF, "one": ONE}, "").mark(answers)
