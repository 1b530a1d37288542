"""A question's text as the HTML that Canvas and Moodle both take."""

import functools
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from html import escape
from typing import Any

from markdown_it import MarkdownIt

from lecturelib.questions import Figure, Number, Question
from lecturelib.questions.figure import Picture
from lecturelib.questions.parts import Option, tolerance
from lecturelib.questions.player.data import written_answers
from lecturelib.questions.player.typeset import parser
from lecturetools.assessment.phrases import counted

# Moodle reads 1/2 as 1.
_DECIMALS = (
    "Give each number as a decimal, such as -0.75, and not as a fraction. If it has more than four "
    "decimal places, round it to four."
)
# The platforms keep no style sheet, so each element carries its own style.
_CELL = "padding: 0.2em 0.9em; border: 1px solid #bbb; text-align: center"
_EMOTICON = r"\([hny]\)"  # Moodle shows the option (h) as a heart


def html(markdown: str) -> str:
    """Return the HTML of some Markdown, with its maths marked for the platform's MathJax."""
    return _renderer().render(markdown)


def inline(markdown: str) -> str:
    """The same as `html`, for text within a paragraph."""
    return _renderer().renderInline(markdown)


def question(q: Question, image: str, parts: Iterable[str]) -> str:
    """Put together the title, the statement, the figure, and the HTML of each part."""
    blocks = list(parts)
    asked = "".join(f'<li style="margin-bottom: 1em">{block}</li>' for block in blocks)
    asks_numbers = any(isinstance(part, Number) for part in q.parts.values())
    return (
        f"<p><strong>{escape(q.title)}</strong></p>{html(q.statement)}{image}"
        + (f"<ol>{asked}</ol>" if len(blocks) > 1 else blocks[0])
        + f"<p><em>{_DECIMALS}</em></p>" * asks_numbers
    )


def solution(q: Question) -> str:
    """The answers, the worked solution, and where to read again."""
    return html(
        f'{written_answers(q)}\n\n{q.solution}\n\nSee "{q.section}" in chapter {q.chapter}.'
    )


def option(o: Option) -> str:
    """An option, with the letter by which the solution names it."""
    return o.key if o.text == o.key else inline(f"({o.key}) {o.text}")


def unfiltered(content: str) -> str:
    """Keep Moodle from making links and emoticons in this HTML. It does so itself for MathJax."""
    return f'<span class="nolink">{content}</span>'


def image(figure: Figure, picture: Picture, address: str) -> str:
    """The element that shows a figure."""
    return (
        f'<p><img src="{address}" alt="{escape(figure.alt)}" width="{picture.width}" '
        f'height="{picture.height}" style="max-width: 100%; height: auto"></p>'
    )


def decimal(value: float | Fraction) -> str:
    """A number with up to nine decimal places, and no exponent.

    Examples
    --------
    >>> decimal(Fraction(-2, 3)), decimal(240), decimal(2e-5)
    ('-0.666666667', '240', '0.00002')
    """
    return f"{Decimal(f'{float(value):z.9f}').normalize():f}"


def margin(value: int | Fraction) -> str:
    """The tolerance, less the allowance for rounding errors, which the platforms add."""
    return decimal(tolerance(value) - tolerance(0))


def group_name(number: int, q: Question) -> str:
    """The name that the instructor sees. Its number keeps the groups in order."""
    return f"{number:02} {q.title} ({counted(q.points, 'point')})"


@functools.cache
def _renderer() -> MarkdownIt:
    def formula(_: Any, tokens: Any, index: int, *rest: Any) -> str:
        token = tokens[index]
        # Never \[...\], since square brackets mark a blank on Canvas.
        style = r"\displaystyle " * (token.type != "math_inline")
        marked = rf"\({style}{escape(token.content.strip(), quote=False)}\)"
        return f"<p>{marked}</p>" if token.block else marked

    def words(_: Any, tokens: Any, index: int, *rest: Any) -> str:
        escaped = escape(tokens[index].content, quote=False)
        return re.sub(_EMOTICON, lambda match: unfiltered(match[0]), escaped)

    result = parser()
    result.add_render_rule("text", words)
    for name in ("math_inline", "math_inline_double", "math_block"):
        result.add_render_rule(name, formula)
    result.add_render_rule("table_open", lambda *_: '<table style="margin-bottom: 1em">')
    result.add_render_rule("th_open", lambda *_: f'<th scope="col" style="{_CELL}">')
    result.add_render_rule("td_open", lambda *_: f'<td style="{_CELL}">')
    return result
