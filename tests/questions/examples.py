"""Three small questions for the tests of the player, which do not change when the bank does."""

from contextlib import contextmanager
from fractions import Fraction
from unittest.mock import patch

from lecturelib.questions import Choice, Choices, Mistake, Number, Question, catalogue, question
from lecturelib.questions.drawing import lettered_points


def halve(r):
    n = 2 * r.randint(2, 400) + 1
    doubled = Mistake("doubled", -2 * n, "You doubled it.")
    parts = {
        "half": Number("What is $n / 2$?", Fraction(-n, 2), "Divide by $2$.", [doubled]),
        "sign": Choice("Its sign?", {"positive": "It is below 0.", "negative": ""}, "negative"),
    }
    return Question(f"Take $n = -{n}$. <b>", parts, rf"Half of it is $-\frac{{{n}}}{{2}}$.")


def find_triangles(r):
    points = {letter: (i, r.randint(0, 4)) for i, letter in enumerate("ABCD")}
    labels = {"A": 1, "B": -1, "C": 1, "D": -1}
    part = Choices("Which are triangles?", {p: f"Look at {p}." for p in points}, ["A", "C"])
    figure = lettered_points(points, labels)
    return Question("Look.", {"points": part}, "A and C.", figure, figure)


def add_one(r):
    n = r.randint(1, 900)
    return Question(f"Take $n = {n}$.", {"sum": Number("Add 1.", n + 1, "Count.")}, f"${n + 1}$.")


def add_to_bank():
    for function, chapter in [(halve, 1), (find_triangles, 1), (add_one, 2)]:
        title, section = function.__name__.capitalize(), f"On {function.__name__}"
        question(title, chapter=chapter, section=section, minutes=5, points=2)(function)


@contextmanager
def as_the_whole_bank():
    catalogue.names()
    with patch.dict(catalogue._entries, clear=True):
        add_to_bank()
        yield
