"""Cut slides from the cells of a chapter that have the tag ``slide``."""

import functools
import html
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lecturelib.course.markdown import markdown

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

TAG = "slide"
_LISTS = ("bullet_list", "ordered_list")
_MATHS = {
    "math_inline": r'<span class="math">\({}\)</span>',
    "math_inline_double": r'<span class="math">\[{}\]</span>',
    "math_block": r'<div class="math">\[{}\]</div>',
}
_LEAD_IN = 80  # a paragraph of up to this many characters before a list is taken to introduce it


@dataclass
class Slide:
    """A heading and the blocks under it, as HTML. A slide may be divided between two blocks."""

    heading: str
    blocks: list[str] = field(default_factory=list)
    kind: str = "text"


def cut(notebook: NotebookNode) -> list[Slide]:
    """Return the slides of a chapter. Each stands under the last heading before it."""
    slides: list[Slide] = []
    heading = ""
    for cell in notebook.cells:
        made = []
        if cell.cell_type == "markdown":
            made = _from_markdown(cell.source, heading)
            heading = made[-1].heading if made else heading
        elif cell.cell_type == "code":
            made = _from_code(cell, heading)
        for slide in made if TAG in cell.metadata.get("tags", []) else []:
            # A heading with nothing under it needs no slide if the next one repeats it.
            if slides and slides[-1] == Slide(slide.heading):
                slides.pop()
            slides.append(slide)
    return slides


def _from_markdown(text: str, heading: str) -> list[Slide]:
    from markdown_it.tree import SyntaxTreeNode

    slides, folds = [Slide(heading)], 0
    for node in SyntaxTreeNode(_parser().parse(text)).children:
        if node.type == "html_block":
            folds += node.content.count("<details") - node.content.count("</details")
        elif folds > 0:
            continue  # the answer to a question
        elif node.type == "heading":
            kind = "title" if node.tag == "h1" else "text"
            slides.append(Slide(_render(node.children[0]), kind=kind))
        else:
            slides[-1].blocks += _displayed(node)
    return slides if slides[0].blocks else slides[1:]


def _displayed(node: "SyntaxTreeNode") -> Iterator[str]:
    """What is set off from the running text: formulas, tables, quoted statements and lists."""
    if node.type in ("math_block", "table", "blockquote"):
        yield _render(node)
    elif node.type in _LISTS:
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            start = f' start="{number}"' if node.tag == "ol" else ""
            yield f"<{node.tag}{start}>{_render(item)}</{node.tag}>"
    elif node.type == "paragraph" and len(node.children[0].content) <= _LEAD_IN:
        after = node.next_sibling
        if after and after.type in _LISTS:
            yield _render(node)


def _from_code(cell: NotebookNode, heading: str) -> list[Slide]:
    alt = html.escape(cell.metadata.get("alt", ""))
    figures, printed = [], []
    for output in cell.outputs:
        data = output.get("data", {})
        if kind := next((kind for kind in ("image/png", "image/jpeg") if kind in data), None):
            url = html.escape(f"data:{kind};base64,{''.join(data[kind].split())}")
            figures.append(Slide(heading, [f'<img alt="{alt}" src="{url}">'], "figure"))
        elif "text/html" in data:
            printed.append(f"<div>{data['text/html']}</div>")
        elif text := output.get("text") or data.get("text/plain"):
            printed.append(f'<pre class="printed">{html.escape(text.rstrip())}</pre>')
    code = highlight(cell.source, PythonLexer(), HtmlFormatter(noclasses=True, nobackground=True))
    return figures or [Slide(heading, [code, *printed], "code")]


def _render(node: "SyntaxTreeNode") -> str:
    return _parser().renderer.render(node.to_tokens(), _parser().options, {})


@functools.cache
def _parser() -> "MarkdownIt":
    parser = markdown()
    for name in _MATHS:
        parser.add_render_rule(
            name, lambda _, t, i, *rest: _MATHS[t[i].type].format(html.escape(t[i].content))
        )
    for name in ("link_open", "link_close", "image"):  # they lead to files that a deck has not
        parser.add_render_rule(name, lambda *_: "")
    return parser
