"""What holds for every question of the bank. Each chapter's file works the answers out again."""

import functools
import json
import re
from collections import Counter
from pathlib import Path

import pytest

from lecturelib import questions
from lecturelib.chapters import NOTEBOOKS
from lecturelib.questions import Choice, Choices, Number
from lecturelib.questions.parts import tolerance
from lecturelib.questions.player.typeset import html
from tests.questions import arithmetic
from tests.questions.instances import instances, texts

pytestmark = pytest.mark.parametrize("name", questions.names())

CHAPTERS = Path(__file__).parents[2] / "notebooks"
# What the browser, MathJax on Moodle and Canvas, and pdflatex with amsmath all typeset alike.
COMMANDS = """
    alpha beta gamma delta varepsilon eta theta lambda mu nu xi rho sigma varphi phi ell
    Delta Psi frac tfrac binom sqrt sum prod max min exp log ln sin cos operatorname text mathrm
    mathbb hat bar tilde langle rangle lVert rVert lvert rvert left right cdot times pm le ge lt gt
    ne approx in to infty top dots ldots cdots quad qquad nabla partial perp
"""


@functools.cache
def headings(chapter):
    cells = json.loads((CHAPTERS / f"{NOTEBOOKS[chapter]}.ipynb").read_bytes())["cells"]
    prose = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    return re.findall(r"^#+ ([^$\n]*)$", prose, re.MULTILINE)


def test_a_seed_gives_one_instance_and_its_answers_earn_all_the_points(name):
    assert questions.make(name, 3) == instances(name)[3]
    for q in instances(name):
        assert q.mark(q.answers) == 1
        assert q.mark({}) == 0


def test_all_instances_have_the_same_parts_and_a_section_that_exists(name):
    first = instances(name)[0]
    assert 1 <= first.minutes <= 5
    assert first.points % len(first.parts) == 0
    for q in instances(name):
        assert [(n, type(p)) for n, p in q.parts.items()] == [
            (n, type(p)) for n, p in first.parts.items()
        ]
        assert q.section in headings(q.chapter)


def test_each_known_mistake_is_marked_wrong_with_its_own_hint(name):
    for q in instances(name):
        for part in q.parts.values():
            if isinstance(part, Number):
                assert part.hint
                wrong = {mistake.value: mistake.hint for mistake in part.mistakes}
            elif isinstance(part, Choice):
                wrong = {o.key: o.hint for o in part.options if not o.right}
            else:
                toggled = {o: set(part.answer) ^ {o.key} for o in part.options}
                wrong = {tuple(keys): o.hint for o, keys in toggled.items() if keys}
            for answer, hint in wrong.items():
                assert hint
                assert (part.judge(answer).status, part.judge(answer).hint) == ("wrong", hint)


def test_each_number_can_be_typed_as_a_decimal_and_stands_in_the_solution(name):
    for q in instances(name):
        for part in (part for part in q.parts.values() if isinstance(part, Number)):
            ends = 10**8 % part.value.denominator == 0
            assert ends or abs(round(float(part.value), 3) - part.value) <= tolerance(part.value)
            assert abs(part.value) in arithmetic.numbers(q.solution)


def test_the_arithmetic_in_the_solution_is_right(name):
    for q in instances(name):
        steps = list(arithmetic.steps(q.solution))
        assert [formula for formula, holds in steps if not holds] == [], q.seed


def test_the_text_can_be_typeset_everywhere(name):
    for text in {text for q in instances(name)[:15] for text in texts(q)}:
        assert text.isascii(), "Write symbols as maths, for pdflatex."
        assert not re.search(r"[$\\]", html(text)), text
        assert set(re.findall(r"\\([a-zA-Z]+)", text)) <= set(COMMANDS.split()), text
        for formula in arithmetic.formulas(text):
            assert not re.search(r"[-+] *-|- *\+|\\cdot *-|Fraction|np\.|\d\.\d{7}", formula), text


def test_a_figure_draws_and_can_be_tapped_where_its_letters_are(name):
    by_topic = {q.topic: q for q in instances(name)}
    for q in by_topic.values():
        for figure in filter(None, [q.figure, q.solution_figure]):
            picture = figure.render()
            assert len(figure.alt) > 20
            for left, top, width, height in picture.spots.values():
                assert 0 < left + width / 2 < 1
                assert 0 < top + height / 2 < 1
            if figure is q.figure:
                lettered = [p for p in q.parts.values() if getattr(p, "lettered", False)]
                assert {key for part in lettered for key in part.hints} <= picture.spots.keys()


def test_there_are_many_instances_and_no_answer_can_be_guessed(name):
    drawn = instances(name)
    if any(isinstance(part, Number) for part in drawn[0].parts.values()):
        # Of 40 draws from 200 instances, about 36 differ.
        shown = {
            (q.statement, repr(q.figure), *(p.prompt for p in q.parts.values())) for q in drawn[:40]
        }
        assert len(shown) >= 34
    for part_name, first in drawn[0].parts.items():
        parts = [q.parts[part_name] for q in drawn]
        most = 0.8 if isinstance(first, Choice) and len(first.hints) == 2 else 0.65
        assert Counter(str(p.answer) for p in parts).most_common(1)[0][1] <= most * len(parts)
        if isinstance(first, Choice) and not first.lettered:
            for pick in (max, min):
                assert sum(pick(p.hints, key=len) == p.right for p in parts) <= most * len(parts)
        if isinstance(first, Choices):
            assert sum(len(p.right) == len(p.hints) for p in parts) <= 0.25 * len(parts)
