"""Where a table begins, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import zip_longest
from numbers import Integral
from typing import Any

from lecturelib.project.reader.delimited import Head
from lecturelib.project.reader.numerals import is_number
from lecturelib.project.reader.phrases import listed
from lecturelib.project.reader.text_column import MISSING, fold

# Orange gives a discrete column's type as d or as the list of its values.
_ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|time|text")
_ORANGE_ROLE = re.compile(r"(\b(class|meta|ignore|weight|[cmiw]|\S+=\S*) ?)*")


def refuse_orange_header(head: Head) -> None:
    """Stop at Orange's lines of types and roles, which would pass for two rows of data."""
    line = min(head, default=0) + 1
    types, roles = head.get(line, []), head.get(line + 1, [])
    typed = [bool(_ORANGE_TYPE.fullmatch(cell)) for cell in types if cell and " " not in cell]
    if not all(typed) or not all(map(_ORANGE_ROLE.fullmatch, roles)):
        return
    # Single letters could be categories, but then they would come again further down.
    below = [row for n, row in head.items() if n > line + 1]
    recurs = any(cell == other for row in below for cell, other in zip(types, row, strict=False))
    if "class" in roles or (typed and below and not recurs and not (roles and all(roles))):
        raise ValueError(
            f"Line {line} ({listed(types)}) and the next look like the types and roles in a header "
            f"of Orange's. If so, set skip_lines=[{line}, {line + 1}], and name any column of "
            "codes in categories= and any meta column in drop=. If they are data, set "
            "skip_lines=[]."
        )


def find_header(head: Head, expected: Collection[str]) -> tuple[int | None, int]:
    """The line of the header, if there is one, and the first line after the titles and header.

    ``expected`` holds names that the header is likely to have.
    """
    columns = list(zip_longest(*head.values(), fillvalue=""))
    filled = {line: sum(map(bool, row)) for line, row in head.items()}
    usual = sorted(filled.values())[len(filled) * 3 // 4]
    full = [line for line in head if 2 * filled[line] > usual]  # a title fills few cells
    numeric = {j for j, column in enumerate(columns) if _is_numeric(column[len(column) > 1 :])}

    def numbers(line: int) -> list[bool]:
        cells = (cell for j, cell in enumerate(head[line]) if j in numeric)
        return [is_number(cell) for cell in cells if cell.casefold() not in MISSING]

    def recurs(line: int, j: int) -> bool:
        row = head[line]
        return columns[j].count(row[j]) > sum(other == row for other in head.values())

    keys = {key(name) for name in expected}
    named = [
        line
        for line in full[:20]
        if any(c and key(c) in keys and not recurs(line, j) for j, c in enumerate(head[line]))
    ]
    if named:
        line = max(named, key=filled.__getitem__)
        return line, line + 1
    data = next((line for line in full if any(numbers(line))), None)
    above = [line for line in full if data is None or line < data]
    if data is None:  # all text: a name does not come again in its column, as a category does
        line = max(above[:3], key=filled.__getitem__)
        again = [recurs(line, j) for j, cell in enumerate(head[line]) if cell]
        if any(again) and 2 * sum(again) <= len(again):
            raise _unclear(line, head[line])
        return (None, line) if any(again) else (line, line + 1)
    if worded := [line for line in above if numbers(line)]:
        line = max(worded, key=filled.__getitem__)
        return line, line + 1
    row = head[data]
    if _counts_up([cell for cell in row if is_number(cell)]) and not recurs(data, len(row) - 1):
        return data, data + 1
    lone = [
        not recurs(data, j)
        for j, cell in enumerate(row)
        if j not in numeric and cell and 5 * len(set(columns[j])) <= len(head)
    ]
    if not all(numbers(data)) or (lone and all(lone)):
        raise _unclear(data, row)
    return None, min(line for line in head if line in full or any(numbers(line)))


def _is_numeric(cells: Iterable[str]) -> bool:
    flags = [is_number(cell) for cell in cells if cell.casefold() not in MISSING][-40:]
    return any(flags) and 2 * sum(flags) >= len(flags)


def _counts_up(cells: list[str]) -> bool:
    """Whether these are the names 0, 1, 2, … that pandas gives to columns."""
    return len(cells) > 2 and cells == [str(j) for j in range(len(cells))]


def _unclear(line: int, row: list[str]) -> ValueError:
    return ValueError(
        f"Line {line} ({listed(row)}) could be the header or a row of data. "
        f"Say which, with header={line} or header=False."
    )


def key(name: str) -> str:
    """What two spellings of a column's name share: "Body mass" is "body_mass"."""
    return re.sub(r"[_#]", "", fold(name))


def distinct_names(names: list[str]) -> list[str]:
    """The names, with "column 3" for a blank one and "size (2)" for the second "size"."""
    taken: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for j, name in enumerate(names):
        new = name = name or f"column {j}"
        while new in taken:
            copies[name] += 1
            new = f"{name} ({copies[name] + 1})"
        taken[new] = None
    return list(taken)


def matches(wanted: Any, names: list[str]) -> list[int]:
    """The columns with this position or name. An exact name comes before one spelled otherwise."""
    if isinstance(wanted, Integral) and not isinstance(wanted, bool):
        return [int(wanted) % len(names)] if -len(names) <= int(wanted) < len(names) else []
    if not isinstance(wanted, str):
        return []
    if wanted in names:
        return [j for j, name in enumerate(names) if name == wanted]
    return [j for j, name in enumerate(names) if key(name) == key(wanted)]


def position(wanted: Any, names: list[str], argument: str) -> int:
    """The one column that the caller means."""
    found = matches(wanted, names)
    if len(found) > 1:
        raise ValueError(
            f"The columns at positions {listed(found)} are all called {wanted!r}. "
            f"Choose one by its position, as in {argument}={found[0]}."
        )
    if not found:
        problem = "The label column is not named" if wanted is None else f"No column is {wanted!r}"
        last = f" (the last is {names[-1]!r})" if len(names) > 40 else ""
        raise ValueError(
            f"{problem}. The columns are {listed(names, 40)}{last}. Give {argument}= a name, or a "
            "position: 0 is the first and -1 the last. If these names are wrong, set header= or "
            "separator=."
        )
    return found[0]
