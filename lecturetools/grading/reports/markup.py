"""Turn Markdown with maths into HTML that needs no script and loads nothing.

As in JupyterLab, the formulas are taken out before the Markdown is read. So a line of a formula
that begins with a minus sign is no list, and a bar in a formula does not end a table's cell.
"""

import functools
import html
import re
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markupsafe import Markup

from lecturetools.grading.reports.typeset import typeset
from lecturetools.markdown import markdown

_OPENING = re.compile(
    r"^(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)^(?P=fence)"  # code, in which a dollar is a dollar
    r"|(?P<ticks>`+)[^\n]*?[^`\n](?P=ticks)(?!`)"
    r"|(?P<opening>\$\$?|\\\\[(\[]|\\begin\{[A-Za-z]+\*?\})"
    r"|\\.",
    re.MULTILINE,
)
_CLOSING = {"$": "$", "$$": "$$", r"\\(": r"\\)", r"\\[": r"\\]"}
_DEFINITION = re.compile(r"\\((re)?new(command|environment)|def|let|DeclareMathOperator)\b")
# A formula's number stands between two of these, which no text will hold by chance. The signs at
# its ends count as punctuation, as a dollar does, when Markdown looks for emphasis.
_MARK = f"@{secrets.token_hex(8)}@"
_PLACE = re.compile(rf"{_MARK}(\d+){_MARK}")


@dataclass(frozen=True)
class _Formula:
    typed: str
    tex: str
    displayed: bool


def student_html(text: str, images: Mapping[str, str], macros: Iterable[str] = ()) -> Markup:
    """Render a student's Markdown. HTML stays text.

    ``images`` maps attachments to data URLs, and ``macros`` is what `definitions` found in the
    rest of the notebook.
    """
    return _render(_STUDENT, text, images, macros)


def comment_html(text: str) -> Markup:
    """Render a marker's comment: like a student's text, but every line break is kept."""
    return _render(_COMMENT, text, {}, ())


@functools.cache
def course_html(text: str) -> Markup:
    """Render the course's own Markdown, in which HTML such as ``<details>`` is meant."""
    return _render(_COURSE, text, {}, ())


def as_markdown(comment: str) -> str:
    r"""Return a marker's comment for a notebook, with its line breaks kept and its HTML as text.

    >>> print(as_markdown("<b> if $a<b$ or `a<b`"))
    &lt;b> if $a<b$ or `a<b`
    """
    prose, formulas = _without_maths(comment)
    escapes = {"<": "&lt;", "\n": "  \n"}
    prose = re.sub(r"(?s)(`+).+?\1|[<\n]", lambda found: escapes.get(found[0], found[0]), prose)
    return _PLACE.sub(lambda place: formulas[int(place[1])].typed, prose)


def definitions(text: str) -> list[str]:
    r"""Return the formulas that define a macro.

    >>> definitions(r"Let $\def\R{\mathbb R}$ and $x \in \R$.")
    ['\\def\\R{\\mathbb R}']
    """
    return [formula.tex for formula in _without_maths(text)[1] if _DEFINITION.search(formula.tex)]


def _render(
    parser: MarkdownIt, text: str, images: Mapping[str, str], macros: Iterable[str]
) -> Markup:
    prose, formulas = _without_maths(text)
    before = [(tex, False) for tex in macros] if formulas else []
    drawn = typeset(before + [(f.tex, f.displayed) for f in formulas])[len(before) :]
    maths = [_element(formula, svg) for formula, svg in zip(formulas, drawn, strict=True)]
    page = parser.render(prose, {"images": images, "maths": maths})
    # Any that are left stand in code, where they are shown as typed.
    return Markup(_PLACE.sub(lambda place: html.escape(formulas[int(place[1])].typed), page))


def _without_maths(text: str) -> tuple[str, list[_Formula]]:
    """Put a numbered placeholder where each formula is."""
    prose, copied, at = "", 0, 0
    formulas: list[_Formula] = []
    while found := _OPENING.search(text, at):
        at, opening = found.end(), found["opening"]
        if not opening:
            continue
        closing = _CLOSING.get(opening) or opening.replace("begin", "end", 1)
        if (end := _closed_at(text, at, closing)) is None:
            continue
        typed = text[found.start() : end + len(closing)]
        tex = text[at:end] if opening in _CLOSING else typed
        prose += f"{text[copied : found.start()]}{_MARK}{len(formulas)}{_MARK}"
        formulas.append(_Formula(typed, tex, displayed=opening not in {"$", r"\\("}))
        copied = at = end + len(closing)
    return prose + text[copied:], formulas


def _closed_at(text: str, start: int, closing: str) -> int | None:
    """Find the closing delimiter: outside all braces, and before the paragraph ends."""
    tokens = re.compile(rf"{re.escape(closing)}|\\.|[{{}}]|\n\s*\n")
    depth = 0
    for token in tokens.finditer(text, start):
        if token[0] == closing and not depth:
            return token.start()
        if token[0].isspace():
            break
        depth = max(0, depth + (token[0] == "{") - (token[0] == "}"))
    return None


def _element(formula: _Formula, svg: str) -> str:
    if not svg:
        return f'<code class="bad-maths">{html.escape(formula.typed)}</code>'
    kind = "maths displayed" if formula.displayed else "maths"
    return f'<span class="{kind}" role="math" aria-label="{html.escape(formula.tex)}">{svg}</span>'


def _text(renderer: Any, tokens: Any, index: int, options: Any, env: dict[str, Any]) -> str:
    text = tokens[index].content
    if tokens[index].type == "text":
        text = html.escape(text)
    return _PLACE.sub(lambda place: env["maths"][int(place[1])], text)


def _image(renderer: Any, tokens: Any, index: int, options: Any, env: dict[str, Any]) -> str:
    target = unquote(tokens[index].attrGet("src"))
    if re.fullmatch(r"data:image/(png|jpeg|gif);base64,[A-Za-z0-9+/=]+", target):
        return f'<img alt="pasted picture" src="{target}">'
    if url := env["images"].get(target.removeprefix("attachment:")):
        return f'<img alt="attached picture" src="{html.escape(url)}">'
    return f"<em>[picture not in the notebook: {html.escape(target[:200])}]</em>"


def _parser(trusted: bool, breaks: bool = False) -> MarkdownIt:
    # Its own rules for maths are off: the formulas have been taken out already.
    parser = markdown(html=trusted).disable(["math_inline", "math_block"]).enable("strikethrough")
    parser.options["breaks"] = breaks
    parser.add_render_rule("text", _text)
    parser.add_render_rule("html_block", _text)
    parser.add_render_rule("image", _image)
    if trusted:  # its links lead to chapters, which are not beside these pages
        parser.add_render_rule("link_open", lambda *_: "")
        parser.add_render_rule("link_close", lambda *_: "")
    else:
        parser.disable(["link", "autolink", "reference"])
    return parser


_STUDENT, _COURSE = _parser(trusted=False), _parser(trusted=True)
_COMMENT = _parser(trusted=False, breaks=True)
