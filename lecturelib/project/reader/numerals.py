"""Numbers as people write them: 1,234.5 or 1.234,5 or −12 % or $40 or 3.5 kg."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from lecturelib.project.reader.text_column import HALF_WIDTH

_OTHER = {".": ",", ",": "."}
_ASCII = HALF_WIDTH | {ord(dash): ord("-") for dash in "−–"}


def _pattern(decimal: str) -> re.Pattern[str]:
    marks = f"[{_OTHER[decimal]} '’]"
    whole = rf"[1-9]\d{{0,2}}(?:{marks}\d{{3}})+|[1-9]\d?(?:{marks}\d\d)+{marks}\d{{3}}|\d+"
    digits = rf"(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    unit = r"[%‰$€£¥₹]|[A-Za-zµμ°][A-Za-z/²³]{0,4}"
    return re.compile(rf"([-+]?)([$€£¥₹]?) ?([-+]?)({digits}) ?({unit})?", re.ASCII)


_NUMBER = {decimal: _pattern(decimal) for decimal in _OTHER}
_BARE = {d: str.maketrans(d, ".", f"{other} '’") for d, other in _OTHER.items()}
# What pandas may convert unseen: no leading zero, and no more whole digits than a float holds.
PLAIN = {
    d: re.compile(rf"[-+]?((0|[1-9]\d{{0,14}})([{d}]\d*)?|[{d}]\d+)([eE][-+]?\d+)?", re.ASCII)
    for d in _OTHER
}


def parse(word: str, decimal: str) -> tuple[float, str]:
    """The number and its unit. The number is NaN if the word is not one.

    Examples
    --------
    >>> parse("1.234,5 kg", ","), parse("(12%)", ".")
    ((1234.5, 'kg'), (-0.12, '%'))
    """
    word = word if word.isascii() else word.translate(_ASCII)
    if word.startswith("(") and word.endswith(")"):  # two ways in which accounts write a minus
        word = "-" + word[1:-1]
    elif word.endswith("-"):
        word = "-" + word[:-1]
    match = _NUMBER[decimal].fullmatch(word)
    if not match or (match[1] and match[3]):
        return math.nan, ""
    value = float(match[1] + match[3] + match[4].translate(_BARE[decimal]))
    unit = match[2] + (match[5] or "")
    if math.isinf(value):
        return math.nan, ""
    return value / 100 if unit == "%" else value, unit


def is_number(word: str) -> bool:
    """Whether the word is a number, with either decimal mark and with no letters after it."""
    if PLAIN["."].fullmatch(word):
        return True
    readings = (parse(word, decimal) for decimal in _OTHER)
    return any(not math.isnan(value) and not unit.isalpha() for value, unit in readings)


def find_decimal(words: Iterable[str]) -> str | None:
    """The decimal mark that most words call for. 1,234 could have either, so it has no vote."""
    votes: Counter[str] = Counter()
    for word in words:
        if "." in word or "," in word:
            fits = [decimal for decimal in _OTHER if not math.isnan(parse(word, decimal)[0])]
            votes.update(fits if len(fits) == 1 else [])
            if votes.total() == 1000:
                break
    return max(_OTHER, key=votes.__getitem__) if votes else None
