"""Weka's ARFF format, and KEEL's form of it, as CSV text and what the file declares about it."""

import re
from dataclasses import dataclass, field

from lecturelib.project.reader import non_features
from lecturelib.project.reader.header import matches
from lecturelib.project.reader.phrases import listed
from lecturelib.text import csv_text

_START = re.compile(rb"(\s*%.*\n)*\s*@relation\s", re.IGNORECASE)
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}]|[^\s,{}%]+""")
_KINDS = {"{": "categories", "string": "text", "date": non_features.DATES}


@dataclass
class Declared:
    """What the lines above ``@data`` say. Columns are given by position.

    ``kinds`` holds "categories", "text" or the reason to set a column aside, and nothing for a
    numeric column. ``values`` holds what each nominal column may contain.
    """

    names: list[str] = field(default_factory=list)
    kinds: dict[int, str] = field(default_factory=dict)
    values: dict[int, dict[str, None]] = field(default_factory=dict)
    outputs: list[int] = field(default_factory=list)
    header: int = 0  # the line of @data

    def label(self) -> int:
        """The column to predict, unless the caller names another."""
        if len(self.outputs) > 1:
            names = listed(self.names[j] for j in self.outputs)
            raise ValueError(f"It declares the outputs {names}. Choose one with label=.")
        return self.outputs[0] if self.outputs else -1


def is_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def as_csv(text: bytes) -> tuple[bytes, Declared]:
    """The table with each row on its own line number, and the header in place of ``@data``."""
    rows: list[list[str]] = []
    declared = Declared()
    for number, line in enumerate(text.decode("utf-8").split("\n"), 1):
        tokens = [token for token in _TOKEN.findall(line) if not token.startswith("%")]
        keyword, row = tokens[0].lower() if tokens else "", []
        if declared.header and tokens:
            row = _row(tokens, declared, number)
        elif keyword == "@data":
            declared.header, row = number, declared.names
        elif keyword == "@attribute":
            _declare_attribute(tokens, declared, number)
        elif keyword in ("@input", "@inputs", "@output", "@outputs"):
            _declare_roles(tokens, declared, number)
        rows.append(row)
    if not declared.header or not declared.names:
        raise ValueError("An ARFF file needs @attribute lines and then a line @data. Add them.")
    return csv_text(rows[:-1] if not rows[-1] else rows, line_end="\n").encode("utf-8"), declared


def _declare_attribute(tokens: list[str], declared: Declared, number: int) -> None:
    if len(tokens) < 3 or tokens[2].lower() == "relational" or tokens[-1] == "{":
        raise ValueError(
            f"Line {number} does not declare a numeric, nominal, string or date attribute. "
            "Correct the line, or export the table as CSV."
        )
    j = len(declared.names)
    declared.names.append(_value(tokens[1]))
    if kind := _KINDS.get(tokens[2].lower()):
        declared.kinds[j] = kind
    if tokens[2] == "{":
        declared.values[j] = dict.fromkeys(_value(token) for token in tokens[3:] if token != "}")


def _declare_roles(tokens: list[str], declared: Declared, number: int) -> None:
    """Take in one of KEEL's lines ``@inputs`` and ``@outputs``."""
    found = [matches(_value(token), declared.names) for token in tokens[1:]]
    if not found or any(len(columns) != 1 for columns in found):
        raise ValueError(f"Line {number} must list attributes that are declared above it. Mend it.")
    columns = [j for (j,) in found]
    if tokens[0].lower().startswith("@output"):
        declared.outputs = others = columns
    else:
        others = sorted(set(range(len(declared.names))) - set(columns))
    declared.kinds |= dict.fromkeys(others, "not among the file's inputs")


def _row(tokens: list[str], declared: Declared, number: int) -> list[str]:
    row = _cells(tokens, declared, number)
    for j, allowed in declared.values.items():
        if row[j] and row[j] not in allowed:
            raise ValueError(
                f"Line {number} has {row[j]!r}, but {declared.names[j]!r} is declared with the "
                f"values {listed(allowed)}. Correct the value, or add it to the @attribute line."
            )
    return row


def _cells(tokens: list[str], declared: Declared, number: int) -> list[str]:
    width = len(declared.names)
    if tokens[0] != "{" and len(tokens) == width:
        return [_value(token) for token in tokens]
    positions, values = tokens[1:-1:2], tokens[2:-1:2]
    if tokens[0] + tokens[-1] == "{}" and len(positions) == len(values):
        # A sparse row, {position value, ...}, leaves out zeros and each attribute's first value.
        row = {str(j): next(iter(declared.values.get(j, ["0"])), "") for j in range(width)}
        row.update(zip(positions, map(_value, values), strict=True))
        if len(row) == width:
            return list(row.values())
    raise ValueError(
        f"Line {number} does not have one value for each of the {width} attributes. Write ? for a "
        "missing value, put quotes round a value with a space or a comma, and remove row weights."
    )


def _value(token: str) -> str:
    if token[0] in "'\"":
        return re.sub(r"\\(.)", lambda m: " " if m[1] in "nrt" else m[1], token[1:-1])
    return "" if token in ("?", "<null>") else token
