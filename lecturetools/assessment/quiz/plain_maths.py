"""Maths as ordinary text, for Moodle's pop-up hints, which show neither MathJax nor MathML."""

import re
from html import escape, unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, fromstring

from lecturelib.questions.player import typeset
from lecturetools.assessment.quiz.text import unfiltered

_LAYOUTS = {
    "msub": "{}<sub>{}</sub>",
    "munder": "{}<sub>{}</sub>",
    "msup": "{}<sup>{}</sup>",
    "msubsup": "{}<sub>{}</sub><sup>{}</sup>",
    "munderover": "{}<sub>{}</sub><sup>{}</sup>",
}
_ACCENTS = {"ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "‾": "\u0304"}
_APPLIED_TO = "\N{FUNCTION APPLICATION}"
_SPACED = {sign: f" {sign} " for sign in "=≠≈<>≤≥+−±×⋅·∈→"} | {",": ", "}


def inline(markdown: str) -> str:
    r"""Return the HTML of a line of Markdown.

    Examples
    --------
    >>> print(inline(r"Use $\xi_i \le \frac{1 - z}{2}$."))
    <span class="nolink">Use ξ<sub>i</sub> ≤ (1−z)/2.</span>
    """
    html = re.sub("</?span[^>]*>", "", typeset.html(markdown, inline=True))
    return unfiltered(re.sub("<math.*?</math>", _formula, html))


def _formula(match: re.Match[str]) -> str:
    # XML does not know the named entities of MathML.
    root = fromstring(re.sub(r"&\w+;", lambda entity: escape(unescape(entity[0])), match[0]))
    return _written(root).replace(f"{_APPLIED_TO}(", "(").replace(_APPLIED_TO, " ")


def _written(node: Element) -> str:
    inside = [_written(child) for child in node]
    if node.tag in _LAYOUTS:
        return _LAYOUTS[node.tag].format(*inside)
    if node.tag == "mover":
        return inside[0] + _ACCENTS.get(inside[1], f"<sup>{inside[1]}</sup>")
    if node.tag == "mfrac":
        top, bottom = map(_bracketed, inside)
        if node.get("linethickness"):
            return f"{top} choose {bottom}"
        return f"{top}/{bottom}"
    if node.tag == "msqrt":
        return "√" + _bracketed("".join(inside))
    if node.tag == "mspace":
        return " " if node.get("width") else ""
    text = node.text or ""
    if node.tag == "mo" and node.get("lspace") != "0":
        text = _SPACED.get(text, text)
    # A factor after a fraction must not seem to be in its denominator.
    for i, (child, following) in enumerate(pairwise(node)):
        if child.tag == "mfrac" and following.text not in [*_SPACED, ")"]:
            inside[i] = f"({inside[i]})"
    return escape(text) + "".join(inside)


def _bracketed(html: str) -> str:
    """In brackets, unless it is one number or one symbol."""
    is_simple = re.fullmatch(r"([\d.]+|\w|‖\w‖)(<(su[bp])>[^<]*</\3>)*", html)
    return html if is_simple else f"({html})"
