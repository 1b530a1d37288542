"""Disguised copies of the course's own answers are found, and other right answers are not."""

import random
import re
from itertools import combinations

import pytest

from lecturetools.grading.marks import likeness
from lecturetools.sheets import read_assignment
from tests.notebooks.chapters import ROOT

EXERCISES = [
    exercise
    for path in sorted(ROOT.glob("solutions/*.ipynb"))
    for exercise in read_assignment(path).exercises
]


def are_alike(one, other):
    return bool(list(likeness.alike_pairs({"one": one, "other": other})))


@pytest.mark.parametrize("seed", range(3))
def test_an_essay_with_other_letters_and_one_word_in_forty_changed_is_found(seed):
    r, essays = random.Random(seed), [e.answer for e in EXERCISES if e.written]
    for essay in essays:
        words = re.sub(r"\bw\b", "v", essay).split(" ")
        for place in r.sample(range(len(words)), len(words) // 40):
            words[place] = "indeed"
        assert are_alike(likeness.of_prose(essay), likeness.of_prose(" ".join(words)))
    assert not any(are_alike(*map(likeness.of_prose, pair)) for pair in combinations(essays, 2))


def test_code_with_other_names_comments_and_spacing_is_the_same():
    for source in (e.answer for e in EXERCISES if not e.written):
        renamed = re.sub(r"(?<![\w.])(X|y|w|n|K)\b", r"my_\1", source)
        disguised = "# my own work\n" + renamed.replace(" = ", "=").replace("\n", "  # note\n", 1)
        assert likeness.of_code(disguised) == likeness.of_code(source)


def test_short_answers_are_never_alike():
    short = likeness.of_code("def hinge(z):\n    return np.maximum(0, 1 - z).mean()")
    assert short
    assert not are_alike(short, short)
