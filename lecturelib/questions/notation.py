"""Write exact numbers, vectors, sums and tables in a question's text."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

Exact = int | Fraction
Vector = tuple[Exact, ...]


def tex(value: Any) -> str:
    r"""A whole number, a fraction, or a vector of them, for use between dollar signs.

    Examples
    --------
    >>> print(tex((1, Fraction(-1, 2))))
    (1, -\frac{1}{2})
    """
    if isinstance(value, tuple | list):
        return f"({', '.join(map(tex, value))})"
    if value.denominator == 1:
        return str(value)
    return rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def decimal(value: Exact) -> str:
    """A number whose decimal ends, written as that decimal."""
    return f"{float(value):g}"


def factor(value: Exact) -> str:
    """A number that follows an operator: in brackets if it is negative.

    Examples
    --------
    >>> f"{factor(3)} - {factor(-2)}"
    '3 - (-2)'
    """
    return f"({tex(value)})" if value < 0 else tex(value)


def squared(value: Exact) -> str:
    r"""The square of a number, written out. A fraction or a negative number gets brackets.

    Examples
    --------
    >>> print(squared(3), squared(-2), squared(Fraction(1, 2)))
    3^2 (-2)^2 (\frac{1}{2})^2
    """
    return f"{value}^2" if value >= 0 and value.denominator == 1 else f"({tex(value)})^2"


def linear(coefficients: Iterable[Exact], symbols: Iterable[str]) -> str:
    """A sum of multiples of symbols. The symbol ``""`` makes a constant term.

    Examples
    --------
    >>> linear([1, -2, 0, 3], ["x_1", "x_2", "x_3", ""])
    'x_1 - 2 x_2 + 3'
    """
    text = ""
    for value, symbol in zip(coefficients, symbols, strict=True):
        if value:
            size = "" if abs(value) == 1 and symbol else tex(abs(value))
            sign = (" - " if value < 0 else " + ") if text else "-" * (value < 0)
            text += sign + f"{size} {symbol}".strip()
    return text or "0"


def total(terms: Iterable[Exact]) -> str:
    """A sum written out, with every term.

    Examples
    --------
    >>> total([0, -2, 1])
    '0 - 2 + 1'
    """
    return " + ".join(map(tex, terms)).replace("+ -", "- ")


def products(u: Iterable[Exact], v: Iterable[Exact]) -> str:
    r"""The inner product of two vectors, written out.

    Examples
    --------
    >>> print(products((1, -2), (0, 1)))
    1 \cdot 0 + (-2) \cdot 1
    """
    return " + ".join(rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(u, v, strict=True))


def dot(u: Iterable[Exact], v: Iterable[Exact]) -> Exact:
    """The inner product of two vectors, exactly."""
    return sum(a * b for a, b in zip(u, v, strict=True))


def minus(u: Vector, v: Vector) -> Vector:
    """The difference of two vectors, exactly."""
    return tuple(a - b for a, b in zip(u, v, strict=True))


def times(c: Exact, u: Vector) -> Vector:
    """A multiple of a vector, exactly."""
    return tuple(c * a for a in u)


def listed(words: Iterable[str]) -> str:
    """Words joined as in a sentence.

    Examples
    --------
    >>> listed("ABC")
    'A, B and C'
    """
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    """A Markdown table. A cell that is not text is written with `tex`.

    Examples
    --------
    >>> print(table(["point", "$x$"], [["A", (1, 2)]]))
    | point | $x$ |
    |:-:|:-:|
    | A | $(1, 2)$ |
    """

    def line(cells: Sequence[Any]) -> str:
        return "| " + " | ".join(c if isinstance(c, str) else f"${tex(c)}$" for c in cells) + " |"

    return "\n".join([line(header), "|" + ":-:|" * len(header), *map(line, rows)])
