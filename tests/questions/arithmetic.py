"""Check the arithmetic that is written out in a text's formulas, such as $1 - (-2) = 3$."""

import math
import operator
import re
from fractions import Fraction
from itertools import pairwise

import numpy as np

from lecturelib.questions.player.typeset import pieces

_COMPARE = {
    "=": lambda a, b: np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=1e-12, atol=1e-12),
    "<": operator.lt,
    ">": operator.gt,
    r"\lt": operator.lt,
    r"\gt": operator.gt,
    r"\le": lambda a, b: a <= b + 1e-12,
    r"\ge": lambda a, b: a >= b - 1e-12,
    r"\approx": lambda a, b: np.allclose(a, b, rtol=0.02, atol=0.0051),
}
_RELATION = re.compile(r"\{\}(=|<|>|\\lt|\\gt|\\le|\\ge|\\approx)(.*)", re.DOTALL)
_SPELLINGS = {
    r"\\left|\\right|\\[,;! ]": "",
    r"\\(?:cdot|times)": "*",
    r"\\(max|min|exp|sqrt)": r"\1",
    r"\\langle": "inner(",
    r"\\lVert": "norm(",
    r"\\rangle|\\rVert": ")",
    r"\|([^|]+)\|": r"abs(\1)",
    r"\^": "**",
}
_NAMES = {
    "max": max,
    "min": min,
    "abs": abs,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "comb": math.comb,
    "inner": np.dot,
    "norm": np.linalg.norm,
    "vector": lambda *entries: np.array(entries, dtype=float),
}


def formulas(text):
    return [shown or inline for shown, inline in re.findall(r"\$\$([^$]+)\$\$|\$([^$]+)\$", text)]


def value(formula):
    """The value of a formula that holds only numbers, or else None."""
    code = formula.strip().rstrip(".,")
    for pattern, replacement in _SPELLINGS.items():
        code = re.sub(pattern, replacement, code)
    while (simpler := _without_innermost_braces(code)) != code:
        code = simpler
    if set(re.findall(r"[^-+*/(),.\d\s]+", code)) - _NAMES.keys():
        return None
    code = re.sub(r"(?<=[\d)])\s*(?=[(a-z])|(?<=\))\s*(?=\d)", "*", code)
    code = re.sub(r"(?<![a-z])\((?=(?:[^(),]|\((?:[^()]|\([^()]*\))*\))*,)", "vector(", code)
    try:
        result = eval(" ".join(code.split()), {"__builtins__": {}} | _NAMES)
    except SyntaxError:
        return None
    return None if isinstance(result, tuple) or callable(result) else result


def _without_innermost_braces(code):
    plain = r"\{([^{}]*)\}"
    code = re.sub(rf"\\[dt]?frac{plain}{plain}", r"((\1)/(\2))", code)
    code = re.sub(rf"\\binom{plain}{plain}", r"comb(\1, \2)", code)
    return re.sub(rf"(\*\*|sqrt){plain}", r"\1(\2)", code)


def steps(text):
    """Each comparison of two numbers in the text, as (formula, whether it holds)."""
    for formula in formulas(text):
        for part in re.split(r",?\s*\\q?quad", formula):
            sides = [["=", ""]]
            for piece in pieces(part):
                if match := _RELATION.fullmatch(piece):
                    sides.append(list(match.groups()))
                else:
                    sides[-1][1] += piece.removeprefix("{}")
            known, relation = [], "="
            for sign, side in sides:
                relation = relation if sign == "=" else sign  # across a side that has symbols
                if (number := value(side)) is not None:
                    known.append((relation, number))
                    relation = "="
            for (_, left), (sign, right) in pairwise(known):
                yield formula, bool(_COMPARE[sign](left, right))


def numbers(text):
    """Every whole number, decimal and fraction that the text holds, without its sign."""
    fractions = re.findall(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", text)
    plain = re.findall(r"\d+(?:\.\d+)?", text)
    return {Fraction(int(a), int(b)) for a, b in fractions if int(b)} | set(map(Fraction, plain))
