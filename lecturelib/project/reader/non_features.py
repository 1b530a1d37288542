"""Guesses at which columns are not features: identifiers, dates and free text."""

import re

import numpy as np

from lecturelib.project.reader.text_column import MISSING, TextColumn

MOST_CATEGORIES = 100
IDENTIFIER = "an identifier"
DATES = "dates or times"

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[-+]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})|(19|20)\d\d-[01]\d"
    rf"|\d\d?(st|nd|rd|th|\.)?[- ]?{_MONTH}([-, ]*\d{{2,4}})?"
    rf"|{_MONTH}[- ]\d{{1,4}}(st|nd|rd|th)?(,? \d{{4}})?"
)
_DATE = re.compile(rf"([a-z]+day,? )?({_DAY})([t, ]+{_TIME})?|{_TIME}", re.IGNORECASE)
_ID = {"id", "identifier", "uuid", "guid"}
_SERIAL = {"number", "no", "nr", "num", "code"}
_COUNTER = {"index", "idx", "row", "rownames", "unnamed", "obs", "case", "sample", "subject"}
_PROSE = {"comment", "comments", "note", "notes", "remark", "remarks", "description"}


def _tokens(name: str) -> list[str]:
    """The words of a name: "PassengerId" is "passenger" and "id"."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def _is_named_id(name: str) -> bool:
    tokens = _tokens(name)
    return tokens[0] in _ID or tokens[-1] in _ID


def _filled(words: TextColumn) -> tuple[list[str], np.ndarray]:
    kept = [i for i, word in enumerate(words.distinct) if word.casefold() not in MISSING]
    return [words.distinct[i] for i in kept], words.counts()[kept]


def judge_text(name: str, words: TextColumn) -> str | None:
    """Why this text is no feature, whether or not some of it reads as numbers."""
    distinct = _filled(words)[0][:200]
    if 2 * sum(bool(_DATE.fullmatch(word)) for word in distinct) > len(distinct):
        return DATES
    fractions = any(re.fullmatch(r"-?\d+[.,]\d+", word) for word in distinct)
    return IDENTIFIER if _is_named_id(name) and not fractions else None


def judge_categories(name: str, words: TextColumn) -> str | None:
    """Why this text, which is not numbers, is not categories either."""
    distinct, counts = _filled(words)
    k, n = len(distinct), counts.sum()
    if len(words.distinct) == 1:
        return "the same in every row"
    length = np.mean([word.count(" ") + 1 for word in distinct[:200]])
    coded = "name" in _tokens(name) or any(re.search(r"\d", word) for word in distinct[:200])
    varied = k == n > (3 if coded else 7) or (k > 10 and 2 * k > n)
    if length >= 4 and (2 * k > n or 2 * n < len(words.codes)):
        return "free text"
    if _tokens(name)[-1] in _PROSE and length > 1:
        return "free text"
    if varied:
        return IDENTIFIER
    return f"{k:,} different values" if k > MOST_CATEGORIES else None


def judge_numbers(name: str, values: np.ndarray, first: bool) -> str | None:
    """Why these numbers are no feature. ``name`` is "" only for a gap in a header."""
    values, tokens = values[~np.isnan(values)], _tokens(name)
    if not len(values):
        return "empty"
    if (values % 1).any():
        return None
    if _is_named_id(name):
        return IDENTIFIER
    if {"date", "timestamp"} & set(tokens) and values.min() > 10_000:
        return DATES
    if first and values[0] in (0, 1) and (len(values) >= 20 or not name):
        steps = np.diff(values)
        if (steps > 0).all() and 10 * (steps == 1).sum() >= 9 * len(steps):
            return IDENTIFIER
    if len(tokens) > 1 and tokens[-1] in _SERIAL:
        return IDENTIFIER if len(np.unique(values)) > max(10, 0.3 * len(values)) else None
    if (first and not name) or (len(tokens) == 1 and tokens[0] in _COUNTER | _SERIAL):
        return IDENTIFIER if len(np.unique(values)) == len(values) else None
    return None
