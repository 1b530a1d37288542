"""Find long answers that are the same apart from names, comments, spacing and a few words.

An answer is reduced to its *phrases*: every run of a few consecutive words, or tokens of code. Two
answers are alike if the shorter has many phrases, and most of them are in the other too. Phrases
that the student was given, on the sheet or in a chapter, do not count.
"""

import builtins
import keyword
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import combinations

Phrases = frozenset[Hashable]

MANY = 40  # phrases; shorter answers are often alike in honest work
MANY_IN_CODE = 150  # about 30 lines. In a class, some two students write the same shorter code
SHARE = 0.85  # of the shorter answer's phrases; changing one word in forty leaves about 0.92
_WORDS_IN_PHRASE = 3
_TOKENS_IN_PHRASE = 6

_CODE = re.compile(
    r"""\#.*|(?P<text>'''[\s\S]*?'''|\"\"\"[\s\S]*?\"\"\"|'[^'\n]*'|"[^"\n]*")"""
    r"|(?P<kept>\.[^\W\d]\w*|\d[\w.]*|[^\w\s])|(?P<name>\w+)"
)
_PYTHON_NAMES = {*keyword.kwlist, *dir(builtins)}


def of_code(source: str) -> Phrases:
    """The phrases of some code. Within each, the student's names are numbered as they appear.

    >>> of_code("total = np.sum(a * b)  # add up") == of_code("s=np.sum( u*v )")
    True
    >>> of_code("total = np.sum(a * b)") == of_code("total = np.sum(a * a)")
    False
    """
    tokens = [
        (match[0], match.lastgroup == "name" and match[0] not in _PYTHON_NAMES)
        for match in _CODE.finditer(source)
        if match.lastgroup in ("kept", "name")
    ]
    found = set()
    for run in _runs(tokens, _TOKENS_IN_PHRASE):
        numbers: dict[str, int] = {}
        found.add(tuple(numbers.setdefault(t, len(numbers)) if own else t for t, own in run))
    return frozenset(found)


def of_prose(text: str) -> Phrases:
    """The phrases of some Markdown. A symbol of one letter stands for any other."""
    visible = re.sub(r"(?s)<!--.*?-->", "", text).casefold()
    words = ["x" if len(w) == 1 and w.isalpha() else w for w in re.findall(r"[^\W_]+", visible)]
    return frozenset(_runs(words, _WORDS_IN_PHRASE))


def of_picture(url: str) -> Phrases:
    """A picture counts as a long answer, which is like no other picture."""
    return frozenset((url, number) for number in range(MANY))


def alike_pairs(answers: Mapping[str, Phrases], many: int = MANY) -> Iterator[tuple[str, str]]:
    """Yield each pair of students whose answers have `many` phrases, and are nearly the same."""
    long = [(student, own) for student, own in answers.items() if len(own) >= many]
    for (student, own), (other, theirs) in combinations(long, 2):
        if len(own & theirs) >= SHARE * min(len(own), len(theirs)):
            yield student, other


def _runs(items: list, length: int) -> Iterable[tuple]:
    return zip(*(items[start:] for start in range(length)), strict=False)
