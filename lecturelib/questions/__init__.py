"""Questions with fresh numbers, to practise for the exam.

`ask` shows one question in a notebook, and `practise` a mixed run of them. `names` lists the bank,
and `make` gives one instance as plain data. The other names are for writing a question.

Examples
--------
>>> from lecturelib import questions
>>> q = questions.make("slack_of_points", seed=1)
>>> list(q.answers), q.mark(q.answers)
(['agreement', 'slack'], 1.0)
"""

from lecturelib.questions.base import Question, need, shuffled
from lecturelib.questions.catalogue import make, names, question
from lecturelib.questions.claims import Claim, judge_one
from lecturelib.questions.figure import Figure
from lecturelib.questions.parts import Choice, Choices, Mistake, Number, number
from lecturelib.questions.player.notebook import ask, practise

__all__ = [
    "Choice",
    "Choices",
    "Claim",
    "Figure",
    "Mistake",
    "Number",
    "Question",
    "ask",
    "judge_one",
    "make",
    "names",
    "need",
    "number",
    "practise",
    "question",
    "shuffled",
]
