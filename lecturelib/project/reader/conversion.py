"""One column's cells as numbers, as categories or as labels."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lecturelib.project.reader import numerals
from lecturelib.project.reader.delimited import Column
from lecturelib.project.reader.phrases import counted, listed, on_lines
from lecturelib.project.reader.text_column import MISSING, TextColumn

_NUMERAL = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_ASSUMED = "Took the {} for a decimal mark, though it could separate thousands (decimal=)."


@dataclass
class Converter:
    """Converts the columns of one file, and notes what it does.

    ``decimal`` is the mark that the file is known to use, and ``likely`` the mark that a number
    such as 1.234 may be taken to have when nothing in the file settles it. The words in
    ``certain`` were numbers in a workbook, so they have a decimal point whatever the text has.
    """

    lines: np.ndarray
    decimal: str | None
    likely: str | None
    missing: list[str]
    exact: bool | None
    notes: list[str]
    certain: Collection[str] = ()
    units: dict[str, str] = field(default_factory=dict)
    workbook: bool = False
    thousands: bool = False  # whether a number has had the other mark between its thousands

    def numbers(self, name: str, column: Column, insist: bool = False) -> np.ndarray | None:
        """The column as floats, or None if it is text. A stray word among numbers is an error."""
        if isinstance(column, TextColumn):
            words = column.without(self.missing)
            values, stray, unit = self._parse(name, words)
            if stray.any() and not insist and _is_text(words, ~np.isnan(values), stray):
                return None
            if stray.any():
                raise self._stray(name, words, stray)
            if unit:
                self.units[name] = unit
                how = "as fractions: 50% is 0.5" if unit == "%" else f"without the unit {unit!r}"
                self.notes.append(f"Read {name!r} {how} (categories=).")
            column = values[words.codes]
        codes = [self._code(word) for word in self.missing]
        return np.where(np.isin(column, codes), np.nan, column) if codes else column

    def _code(self, word: str) -> float:
        """The number that a word of ``missing`` stands for. Python writes -99.9 with a point."""
        decimal = "." if numerals.PLAIN["."].fullmatch(word) else self.decimal or "."
        return numerals.parse(word, decimal)[0]

    def _parse(self, name: str, words: TextColumn) -> tuple[np.ndarray, np.ndarray, str]:
        """Each distinct word's value, whether it is a stray, and the unit of the others."""
        own = numerals.find_decimal(words.distinct[:2000])
        decimal = own or self.decimal
        parsed = [
            numerals.parse(word, "." if word in self.certain else decimal or self.likely or ".")
            for word in words.distinct
        ]
        values = np.array([value for value, _ in parsed])
        units: Counter[str] = Counter()
        for (value, unit), count in zip(parsed, words.counts().tolist(), strict=True):
            units[unit] += count * (value == value)
        unit = max(units, key=lambda unit: (units[unit], not unit))
        values[[other != unit for _, other in parsed]] = np.nan
        stray = np.isnan(values) & [word.casefold() not in MISSING for word in words.distinct]
        if stray.any():
            return values, stray, unit
        marked = (w for w in words.distinct if re.search(r"\d[.,]\d", w) and w not in self.certain)
        if decimal is None:
            for word in marked:
                if self.likely is None or self.likely not in word:
                    line = self.lines[words.codes == words.distinct.index(word)][0]
                    raise ValueError(
                        f"Line {line} has {word!r} in the column {name!r}, and nothing shows if "
                        "that mark separates decimals or thousands. Set decimal=',' or decimal='.'."
                    )
                note = _ASSUMED.format("point" if self.likely == "." else "comma")
                if note not in self.notes:
                    self.notes.append(note)
        elif grouped := next((w for w in marked if {".": ",", ",": "."}[decimal] in w), None):
            value = numerals.parse(grouped, decimal)[0]
            self.thousands |= decimal == self.decimal
            self.notes.append(f"Read {grouped!r} in {name!r} as {value:.15g} (decimal=).")
        if odd := [w for w in words.distinct if w[-1:] in ("-", ")") and w not in MISSING]:
            self.notes.append(f"In {name!r}, read {listed(odd, 3)} as negative (categories=).")
        if own and own != self.decimal:
            self.notes.append(f"Unlike the rest, {name!r} has {own!r} as its decimal mark.")
        return values, stray, unit

    def _stray(self, name: str, words: TextColumn, stray: np.ndarray) -> ValueError:
        found = [words.distinct[i] for i in np.flatnonzero(stray)]
        lines = self.lines[words.where(stray)]
        return ValueError(
            f"The column {name!r} holds numbers, but has {listed(found, 3)} on {on_lines(lines)}. "
            f"Correct the file, or say what is meant: missing={[*self.missing, *found[:3]]} for no "
            f"value, skip_lines=[{lines[0]}] for a line that is not data, or, when reading data to "
            f"fit on, categories={[name]} or drop={[name]}."
        )

    def categories(self, name: str, column: Column, known: Collection[str] = ()) -> TextColumn:
        """The column as text, with one spelling of each value and "" for a missing one."""
        words = as_words(column).without(self.missing)
        if self.exact is None and (rivals := words.rival_spellings()):
            spellings = ", ".join(f"{word!r} in {counted(n, 'row')}" for word, n in rivals[:6])
            raise ValueError(
                f"The column {name!r} has {spellings}. These differ only in upper and lower case, "
                "and are too common to be taken for typing errors. Set exact=True if they are "
                "different values, or exact=False if they are one value."
            )
        if not self.exact:
            words, changes = words.merged(known)
            if changes:
                pairs = ", ".join(f"{a!r} as {b!r}" for a, b in list(changes.items())[:6])
                more = f" and {len(changes) - 6} more" * (len(changes) > 6)
                self.notes.append(f"In {name!r}, read {pairs}{more} (exact=).")
        if like_gaps := [word for word in words.distinct if word and word.casefold() in MISSING]:
            self.notes.append(f"In {name!r}, kept {listed(like_gaps)} as a real value (missing=).")
        return words

    def labels(self, name: str, column: Column, as_text: bool, known: Collection[Any]) -> Any:
        """The labels, as numbers if they all are, and which rows have one."""
        words = as_words(column).without(self.missing)
        gap = np.array([word.casefold() in MISSING for word in words.distinct])
        number = np.array([bool(_NUMERAL.fullmatch(word)) for word in words.distinct])
        stray, counts = ~gap & ~number, words.counts()
        if not as_text and (number.any() or (known and gap.all())):
            if not stray.any():
                return self._numeric_labels(name, words)
            if not known and counts[stray].max() == 1 and counts[number].sum() > 3 * stray.sum():
                raise self._stray(name, words, stray)
            self.notes.append(f"The label {name!r} mixes numbers and words, so read it as text.")
        words = self.categories(name, words, [str(label) for label in known])
        return words.cells(), words.where(map(bool, words.distinct))

    def _numeric_labels(self, name: str, words: TextColumn) -> tuple[np.ndarray, np.ndarray]:
        values: Any = self.numbers(name, words, insist=True)
        present = ~np.isnan(values)
        if gaps := [word for word in words[~present].distinct if word]:
            self.notes.append(f"In {name!r}, took {listed(gaps)} to mean no label (categories=).")
        if len(np.unique(values[present])) < len(words[present].distinct):
            self.notes.append(f"In {name!r}, took equal numbers to be one class (categories=).")
        return as_labels(np.where(present, values, 0)), present

    def note_gaps(self, gaps: dict[str, int]) -> None:
        if gaps := {name: count for name, count in gaps.items() if count}:
            total = counted(sum(gaps.values()), "missing value")
            self.notes.append(f"Found {total}, in {listed(gaps)}, and kept the rows.")


def _is_text(words: TextColumn, number: np.ndarray, stray: np.ndarray) -> bool:
    """Whether the column is text that happens to include numbers, and not the reverse."""
    counts = words.counts()
    share = counts[stray].sum() / counts[stray | number].sum()
    if len(counts) > 12:  # a quantity in a few different units is not text
        readings = [numerals.parse(words.distinct[i], ".") for i in np.flatnonzero(stray)[:200]]
        if all(unit for _, unit in readings) and len({unit for _, unit in readings}) <= 2:
            return False
    if share > 0.5 and stray.sum() >= number.sum():
        return True
    if share > 0.1 and stray.sum() > 10:  # codes such as "113803" and "PC 17599"
        return True
    grades = all(re.search(r"\d", words.distinct[i]) for i in np.flatnonzero(stray)[:12])
    return grades and len(counts) <= 12 and share > 0.05 and counts[stray].min() > 2  # 1, 2, 3+


def are_numbers(words: TextColumn, missing: list[str]) -> bool:
    """Whether each word is a different number, so that reading them as numbers loses nothing."""
    filled = list(filter(None, words.without(missing).distinct))
    values = {numerals.parse(word, ".")[0] for word in filled}
    return all(map(_NUMERAL.fullmatch, filled)) and len(values) == len(filled)


def as_words(column: Column) -> TextColumn:
    if isinstance(column, TextColumn):
        return column
    values, codes = np.unique(column, return_inverse=True)
    words = ["" if v != v else repr(v).removesuffix(".0") for v in values.tolist()]
    return TextColumn(codes, words)


def as_labels(values: np.ndarray) -> np.ndarray:
    """Numeric labels as integers, if they are all whole."""
    return values if (values % 1).any() or np.abs(values).max() > 2**53 else values.astype(int)
