"""Weka's ARFF format as CSV text, so that every table is read by the same rules."""

import re

from lecturelib.text import csv_text

_START = re.compile(rb"(\s*%.*\n)*\s*@relation\s", re.IGNORECASE)
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}]|[^\s,{}%]+""")


def is_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def as_csv(text: bytes) -> tuple[bytes, int, list[int]]:
    """The table with each row on its own line number, the header's line, and the nominal columns.

    The header takes the place of ``@data``.
    """
    rows: list[list[str]] = []
    names: list[str] = []
    first_values: dict[int, str] = {}  # of the nominal attributes, by position
    header = 0
    for number, line in enumerate(text.decode("utf-8").split("\n"), 1):
        tokens = [token for token in _TOKEN.findall(line) if not token.startswith("%")]
        keyword, row = tokens[0].lower() if tokens else "", []
        if header and tokens:
            row = _row(tokens, len(names), first_values, number)
        elif keyword == "@data":
            header, row = number, names
        elif keyword == "@attribute":
            if len(tokens) < 3 or tokens[2].lower() == "relational" or tokens[-1] == "{":
                raise ValueError(
                    f"Line {number} does not declare a numeric, nominal, string or date attribute. "
                    "Correct the line, or export the table as CSV."
                )
            if tokens[2] == "{":
                first_values[len(names)] = _value(tokens[3])
            names.append(_value(tokens[1]))
        rows.append(row)
    if not header or not names:
        raise ValueError("An ARFF file needs @attribute lines and then a line @data. Add them.")
    table = csv_text(rows[:-1] if not rows[-1] else rows, line_end="\n")
    return table.encode("utf-8"), header, list(first_values)


def _row(tokens: list[str], width: int, first_values: dict[int, str], number: int) -> list[str]:
    if tokens[0] != "{" and len(tokens) == width:
        return [_value(token) for token in tokens]
    positions, values = tokens[1:-1:2], tokens[2:-1:2]
    if tokens[0] + tokens[-1] == "{}" and len(positions) == len(values):
        # A sparse row, {position value, ...}, leaves out zeros and each attribute's first value.
        row = {str(j): first_values.get(j, "0") for j in range(width)}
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
    return "" if token == "?" else token
