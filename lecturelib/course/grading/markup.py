"""Turn Markdown with maths into HTML that needs no script and loads nothing."""

import functools
import html
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin

from lecturelib.course.markdown import markdown

# latex2mathml copies \text, \href and \style through unescaped, so its tree is written out here.
_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness"),
    *("mathvariant", "maxsize", "minsize", "movablelimits", "scriptlevel", "stretchy", "width"),
}


def student_html(text: str, images: Mapping[str, str]) -> Markup:
    """Render a student's Markdown. HTML stays text; ``images`` maps attachments to data URLs."""
    return Markup(_STUDENT.render(text, {"images": images}))


@functools.cache
def course_html(text: str) -> Markup:
    """Render the course's own Markdown, in which HTML such as ``<details>`` is meant."""
    return Markup(_COURSE.render(text, {"images": {}}))


def _mathml(element: Element) -> str:
    attributes = "".join(
        f' {name}="{html.escape(value)}"' for name, value in element.items() if name in _ATTRIBUTES
    )
    inside = html.escape(html.unescape(element.text or "")) + "".join(map(_mathml, element))
    tag = element.tag if re.fullmatch(r"m[a-z]+|none", element.tag) else "mrow"
    return f"<{tag}{attributes}>{inside}</{tag}>"


def _maths(latex: str, block: bool) -> str:
    aligned = re.sub(r"(\\(?:begin|end))\{(?:aligned|align)\}", r"\1{align*}", latex)
    try:
        return _mathml(convert_to_element(aligned, display="block" if block else "inline"))
    except Exception:  # malformed LaTeX raises a dozen unrelated types; the marker still sees it
        return f"<code>{html.escape(latex)}</code>"


def _image(renderer: Any, tokens: Any, index: int, options: Any, env: dict[str, Any]) -> str:
    target = unquote(tokens[index].attrGet("src"))
    if re.fullmatch(r"data:image/(png|jpeg|gif);base64,[A-Za-z0-9+/=]+", target):
        return f'<img alt="pasted picture" src="{target}">'
    if url := env["images"].get(target.removeprefix("attachment:")):
        return f'<img alt="attached picture" src="{html.escape(url)}">'
    return f"<em>[picture not in the notebook: {html.escape(target[:200])}]</em>"


def _parser(trusted: bool) -> MarkdownIt:
    parser = markdown(html=trusted).use(amsmath_plugin)
    for name in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(
            name,
            lambda _, tokens, i, *rest: _maths(tokens[i].content, tokens[i].type != "math_inline"),
        )
    parser.add_render_rule("image", _image)
    if trusted:  # its links lead to chapters, which are not beside these pages
        parser.add_render_rule("link_open", lambda *_: "")
        parser.add_render_rule("link_close", lambda *_: "")
    else:
        parser.disable(["link", "autolink", "reference"])
    return parser


_STUDENT, _COURSE = _parser(trusted=False), _parser(trusted=True)
