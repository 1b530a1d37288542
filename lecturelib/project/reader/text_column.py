"""Columns of text, and the words that stand for a missing value."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "n.d.", "nan", "-nan", "<na>", "null", "none", "nil"}
    | {"missing", "unknown", "?", "-", "--", "---", "–", "—", ".", "..", "\\n"}
    | {"#n/a", "#na", "#nv", "#null!", "#div/0!", "#value!", "#num!", "#ref!", "#name?"}
)
HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # from East Asian keyboards


def tidy(text: str) -> str:
    """The text with single spaces, none at the ends, and one spelling of each accent."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u200b", "")
    return " ".join(text.split())


def fold(text: str) -> str:
    """What two spellings share if they differ only in case, spaces, width or a full stop."""
    return _bare(text).casefold()


def _bare(text: str) -> str:
    key = tidy(text).translate(HALF_WIDTH).replace(" ", "")
    return key[:-1] if key[-1:] == "." and key[-2:-1].isalpha() else key


@dataclass(frozen=True)
class TextColumn:
    """A column of text. Row i holds ``distinct[codes[i]]``, so each word is examined only once."""

    codes: np.ndarray
    distinct: list[str]

    @classmethod
    def of(cls, cells: np.ndarray) -> "TextColumn":
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        words = [tidy(cell) if isinstance(cell, str) else "" for cell in distinct]
        return cls(codes, words).respelled(words)

    def __getitem__(self, rows: np.ndarray) -> "TextColumn":
        codes, used = pd.factorize(self.codes[rows])
        return TextColumn(codes, [self.distinct[i] for i in used])

    def cells(self) -> np.ndarray:
        return np.array(self.distinct, dtype=object)[self.codes]

    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.distinct))

    def where(self, flags: Iterable[Any]) -> np.ndarray:
        """A flag for each row, from a flag for each distinct word."""
        return np.fromiter(flags, dtype=bool)[self.codes]

    def respelled(self, spellings: list[str]) -> "TextColumn":
        """The column with each distinct word replaced."""
        codes, distinct = pd.factorize(np.array(spellings, dtype=object))
        return TextColumn(codes[self.codes], distinct.tolist())

    def without(self, missing: Iterable[str]) -> "TextColumn":
        """The column with these words made blank."""
        gone = {word.casefold() for word in missing}
        if not gone:
            return self
        return self.respelled(["" if word.casefold() in gone else word for word in self.distinct])

    def rival_spellings(self) -> list[tuple[str, int]]:
        """The spellings of a word that differ in case, with their counts, if the odd are common.

        They are rare if they fill at most a tenth of that word's rows, or one of three or more.
        """
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for word, count in zip(self.distinct, self.counts().tolist(), strict=True):
            spellings[fold(word)][_bare(word)] += count
        for counts in spellings.values():
            usual = max(counts.values())
            if counts.total() - usual > max(counts.total() / 10, usual > 1):
                return counts.most_common()
        return []

    def merged(self, known: Iterable[str] = ()) -> tuple["TextColumn", dict[str, str]]:
        """The column with each word in its known or commonest spelling, and the changes."""
        usual = {fold(word): word for word in known}
        for i in np.argsort(-self.counts(), kind="stable"):
            usual.setdefault(fold(self.distinct[i]), self.distinct[i])
        spellings = [usual[fold(word)] for word in self.distinct]
        changes = {
            old: new for old, new in zip(self.distinct, spellings, strict=True) if old != new
        }
        return self.respelled(spellings), changes
