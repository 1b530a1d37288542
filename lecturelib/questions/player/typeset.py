"""Turn a question's Markdown into HTML with MathML, which a browser shows with no script."""

import functools
import re
from typing import Any

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_OPENING = {"{", "(", "[", r"\{", r"\langle", r"\lVert", r"\begin"}
_CLOSING = {"}", ")", "]", r"\}", r"\rangle", r"\rVert", r"\end"}
_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\lt", r"\gt", r"\approx"}
_LONG = 28  # tokens, beyond which a formula may also be broken before a plus or a minus
_SHORT = 10  # tokens, up to which a piece stays with the next
# A line must not begin with the full stop that follows a formula.
_BEFORE_PUNCTUATION = re.compile(r"<math>(?:(?!</math>).)*</math>[.,;:?)]+")


def parser() -> MarkdownIt:
    """A parser for the Markdown of questions: tables and maths, and no raw HTML."""
    plain = MarkdownIt("commonmark", {"html": False}).enable("table")
    return plain.use(dollarmath_plugin, allow_labels=False, double_inline=True)


def html(markdown: str, inline: bool = False) -> str:
    """Return the HTML of some Markdown. With ``inline`` it is not wrapped in a paragraph."""
    page = (_typesetter().renderInline if inline else _typesetter().render)(markdown)
    return _BEFORE_PUNCTUATION.sub(r'<span style="white-space: nowrap">\g<0></span>', page)


def pieces(formula: str) -> list[str]:
    r"""Cut a formula where a line may end. Browsers do not break MathML by themselves.

    Examples
    --------
    >>> pieces(r"z = \max(0, 1 - a) = 2")
    ['z ', '{}= \\max(0, 1 - a) ', '{}= 2']
    """
    found, depth, length = [""], 0, 0
    for token in _TOKEN.findall(formula):
        is_sign = token in "+-" and found[-1].endswith(" ") and length > _LONG
        if depth == 0 and (token in _RELATIONS or is_sign):
            found.append("{}")  # with nothing on its left, a sign would lose its spacing
            length = 0
        depth += (token in _OPENING) - (token in _CLOSING)
        length += not token.isspace()
        found[-1] += token
    return found


def _runs(formula: str) -> list[str]:
    """Join the shortest `pieces` again, so that "x = 2" is never broken."""
    runs = [""]
    for piece in pieces(formula):
        if len(_TOKEN.findall(runs[-1].replace(" ", ""))) > _SHORT:
            runs.append(piece)
        else:
            runs[-1] += piece.removeprefix("{}") if runs[-1] else piece
    return runs


@functools.cache
def _typesetter() -> MarkdownIt:
    convert = LatexToMathML(fancy_error=False).convert_with_local_state

    def formula(_: Any, tokens: Any, index: int, *rest: Any) -> str:
        token = tokens[index]
        displayed = token.type != "math_inline"
        style = r"\displaystyle " * displayed
        try:
            cut = [convert(style + piece, displaystyle=False) for piece in _runs(token.content)]
        except LatexError as error:
            raise ValueError(f"Cannot typeset ${token.content}$: {error}") from None
        if displayed:
            return f'<span class="lq-formula">{"".join(cut)}</span>'
        return "".join(cut)

    result = parser()
    for name in ("math_inline", "math_inline_double", "math_block"):
        result.add_render_rule(name, formula)
    return result
