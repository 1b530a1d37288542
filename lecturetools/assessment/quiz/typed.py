"""Answers that are typed in a blank, where a platform compares text and ignores only its case.

Several letters are always typed: with tick boxes, both platforms give points for a wrong set.
"""

import math
from decimal import Decimal
from itertools import permutations

from lecturelib.questions import Choice, Number
from lecturelib.questions.notation import listed
from lecturelib.questions.parts import Part
from lecturetools.assessment.quiz import text

_PLACES = 4  # as many as the question asks for
_MOST_LETTERS_IN_ANY_ORDER = 3


def asked(part: Part, blank: str) -> str:
    """The HTML of a part: its prompt, any options, what to type, and the platform's `blank`."""
    prompt = text.inline(part.prompt)
    if isinstance(part, Number):
        return f"<p>{prompt} {blank}</p>"
    keys = ", ".join(o.key for o in part.options)
    options = "" if part.lettered else f"<p>{'<br>'.join(map(text.option, part.options))}</p>"
    how = f"Type one of the letters {keys}"
    if not isinstance(part, Choice):
        how = f"Type one or more of the letters {keys}, in alphabetical order, separated by commas"
    return f"<p>{prompt}</p>{options}<p>{how}: {blank}</p>"


def accepted(part: Part) -> list[str]:
    """The usual ways to write the right answer, the plainest first.

    Examples
    --------
    >>> from fractions import Fraction
    >>> accepted(Number("Halve -1.", Fraction(-1, 2), ""))[:6]
    ['-0.5', '-0.50', '-0.500', '-0.5000', '-1/2', '-.5']
    """
    if isinstance(part, Number):
        written = [entry for entry in _numbers(part) if part.judge(entry).status == "right"]
    elif isinstance(part, Choice):
        written = [part.answer, f"({part.answer})"]
    else:
        letters = sorted(part.answer)
        few = len(letters) <= _MOST_LETTERS_IN_ANY_ORDER
        orders = permutations(letters) if few else [tuple(letters)]
        written = [gap.join(order) for order in orders for gap in (", ", ",", " ", "")]
        written.append(listed(letters))
    return list(dict.fromkeys(written))


def _numbers(part: Number) -> list[str]:
    decimals = [text.decimal(part.value)] + [
        f"{Decimal(whole(part.value * 10**places)).scaleb(-places):f}"
        for places in range(_PLACES + 1)
        for whole in (math.floor, math.ceil)
    ]
    return [
        *decimals,
        str(part.value),
        *(entry.replace("0.", ".") for entry in decimals if entry.startswith(("0.", "-0."))),
        decimals[0].replace(".", ","),
        f"+{decimals[0]}",
    ]
