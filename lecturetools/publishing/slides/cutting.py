"""Cut slides from the cells of a chapter that have the tag ``slide``, and notes from its prose."""

import functools
import html
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lecturelib import questions
from lecturelib.questions.player import typeset
from lecturelib.questions.player.data import for_player, written_answers
from lecturelib.questions.player.notebook import shown_in
from lecturetools.markdown import markdown
from lecturetools.publishing import DEEPER

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

TAG = "slide"
CODE_TAG = "slide-code"  # the slide shows the code too
PROSE_TAG = "slide-prose"  # the slide shows every paragraph too
CAPTION_TAG = "slide-caption"  # the next paragraph of prose stands under the figure
_LISTS = ("bullet_list", "ordered_list")
_MATHS = {
    "math_inline": r'<span class="math">\({}\)</span>',
    "math_inline_double": r'<span class="math">\[{}\]</span>',
    "math_block": r'<div class="math">\[{}\]</div>',
}
_UNSHOWN = "On no slide"
_LEAD_IN = 120  # a paragraph of up to this many characters is taken to introduce the list after it


@dataclass
class Slide:
    """A heading, the blocks under it and the speaker's notes, as HTML.

    A slide may be divided between two blocks.
    """

    heading: str
    blocks: list[str] = field(default_factory=list)
    kind: str = "text"
    notes: list[str] = field(default_factory=list)


def cut(
    notebook: NotebookNode, core: bool = False, figures: Mapping[str, str] | None = None
) -> list[Slide]:
    """Return the slides of a chapter. Each stands under the last heading before it.

    Parameters
    ----------
    notebook : NotebookNode
    core : bool
        Whether to stop at the heading *Going deeper*.
    figures : dict, optional
        By cell id, HTML to put after that cell's picture.
    """
    cutter = _Cutter()
    for cell in notebook.cells:
        tags = set(cell.metadata.get("tags", []))
        if cell.cell_type == "markdown":
            if core and cell.source.startswith(DEEPER):
                break
            cutter.add_markdown(cell.source, tags)
        elif cell.cell_type == "code" and TAG in tags:
            cutter.add_code(cell, tags, (figures or {}).get(cell.get("id", "")))
        elif cell.cell_type == "code":
            cutter.add_unshown(cell)
    cutter.close_section()
    return cutter.slides


@dataclass
class _Cutter:
    slides: list[Slide] = field(default_factory=list)
    heading: str = ""
    waiting: list[str] = field(default_factory=list)  # the notes of a section with no slide yet
    section_has_slide: bool = False
    current: Slide | None = None  # the slide that takes the next block
    wants_caption: bool = False
    introduced: int = 0  # how many of the last slide's notes come from before it
    lead_in: int = 0  # how many of the latest notes would introduce a figure that came next

    def start(self, kind: str, *blocks: str) -> Slide:
        self.slides.append(Slide(self.heading, list(blocks), kind, self.waiting))
        self.introduced, self.lead_in = len(self.waiting), 0
        self.waiting, self.section_has_slide, self.current = [], True, None
        return self.slides[-1]

    def note(self, text: str, lead_in: int = 0) -> None:
        (self.slides[-1].notes if self.section_has_slide else self.waiting).append(text)
        self.lead_in = lead_in

    def carry_lead_in(self) -> None:
        """Give the coming figure the paragraph before it, with any list of steps after that."""
        if self.section_has_slide and self.lead_in:
            last = self.slides[-1]
            self.waiting = last.notes[-self.lead_in :] + self.waiting
            # A single paragraph between two figures may be about either.
            if last.kind != "figure" or len(last.notes) - self.lead_in > self.introduced:
                del last.notes[-self.lead_in :]

    def ask(self, question: str) -> None:
        """Put a question under the text that it is about, or else on a slide of its own."""
        if self.current:
            self.current.blocks.append(f'<div class="inline-question">{question}</div>')
            self.current = None
        else:
            self.start("question", question)

    def close_section(self) -> None:
        if self.slides and self.waiting:
            self.slides[-1].notes += [f"<p><b>{_UNSHOWN}: {self.heading}</b></p>", *self.waiting]
            self.waiting = []
        self.section_has_slide, self.current = False, None

    def add_markdown(self, text: str, tags: set[str]) -> None:
        from markdown_it.tree import SyntaxTreeNode

        shown, self.current = TAG in tags, None
        nodes = iter(SyntaxTreeNode(_parser().parse(text)).children)
        for node in nodes:
            wants_caption, self.wants_caption = self.wants_caption, False
            if wants_caption and node.type == "paragraph":
                self.slides[-1].blocks.append(_render(node))
            elif node.type == "heading":
                self.close_section()
                self.heading = _render(node.children[0])
                if shown and node.tag == "h1":
                    self.current = self.start("title")
            elif node.type == "html_block" and "<details" in node.content:
                question, answer = _fold(node, nodes)
                if wants_caption and answer:
                    self.slides[-1].blocks.append(answer[0])
                    self.note("".join([question, *answer[1:]]))
                elif shown:
                    self.ask(question)
                    self.start("answer", question, *answer)
                else:
                    self.note("".join([question, *answer]))
            elif shown and _is_prediction(node):
                self.ask(_render(node))
            elif shown and (blocks := list(_displayed(node, PROSE_TAG in tags))):
                self.current = self.current or self.start("text")
                if _needs_the_block_before(node) and self.current.blocks:
                    blocks[0] = f"<div>{self.current.blocks.pop()}{blocks[0]}</div>"
                self.current.blocks += blocks
                self.lead_in = 0
            else:
                self.note(_render(node), 1 if node.type == "paragraph" else self.lead_in + 1)

    def add_question(self, q: questions.Question) -> None:
        """A slide that asks the room, and one that answers. ``deck.js`` puts the player in each."""
        place = f'<div data-question="{html.escape(json.dumps(for_player(q)))}"></div>'
        title = html.escape(q.title)
        self.slides.append(Slide(title, [place], "question", [typeset.html(written_answers(q))]))
        self.slides.append(Slide(title, ["<div data-answer></div>"], "answer"))
        self.current, self.lead_in = None, 0

    def add_unshown(self, cell: NotebookNode) -> None:
        """The prose speaks of a figure that is on no slide, so the notes show it."""
        if not shown_in(cell.outputs):
            for picture in _pictures(cell, ' width="280"'):
                self.note(f"<p><b>{_UNSHOWN}:</b><br>{picture}</p>")

    def add_code(self, cell: NotebookNode, tags: set[str], figure: str | None) -> None:
        if shown := shown_in(cell.outputs):
            if "question" in shown:
                self.add_question(questions.make(shown["question"], shown["seed"]))
            return
        pictures, printed = _pictures(cell), []
        for output in cell.outputs:
            data = output.get("data", {})
            if _picture_url(output):
                continue
            if "text/html" in data:
                printed.append(f"<div>{data['text/html']}</div>")
            elif text := output.get("text") or data.get("text/plain"):
                printed.append(f'<pre class="printed">{html.escape(text.rstrip())}</pre>')
        if pictures:
            self.carry_lead_in()
        if CODE_TAG in tags or not (pictures or printed):
            formatter = HtmlFormatter(noclasses=True, nobackground=True)
            self.start("code", highlight(cell.source, PythonLexer(), formatter), *printed)
        elif not pictures:
            # Numbers say nothing alone, so they join the words before them where there are any.
            self.current = self.current or self.start("text")
            self.current.blocks += printed
        else:
            self.waiting += printed
        for picture in pictures:
            self.start("figure", picture + (figure or ""))
        self.wants_caption = CAPTION_TAG in tags


def _picture_url(output: NotebookNode) -> str:
    data = output.get("data", {})
    kind = next((kind for kind in ("image/png", "image/jpeg") if kind in data), None)
    return html.escape(f"data:{kind};base64,{''.join(data[kind].split())}") if kind else ""


def _pictures(cell: NotebookNode, attributes: str = "") -> list[str]:
    alt = html.escape(cell.metadata.get("alt", ""))
    urls = filter(None, map(_picture_url, cell.outputs))
    return [f'<img alt="{alt}" src="{url}"{attributes}>' for url in urls]


def _is_prediction(node: "SyntaxTreeNode") -> bool:
    return node.type == "paragraph" and node.children[0].content.startswith("**Predict")


def _fold(opening: "SyntaxTreeNode", rest: Iterator["SyntaxTreeNode"]) -> tuple[str, list[str]]:
    """The question of a ``<details>`` fold, and the blocks of its answer, taken from ``rest``."""
    summary, _, after = opening.content.partition("<summary>")[2].partition("</summary>")
    answer = [_parser().render(after.partition("</details>")[0])] if after.strip() else []
    for node in [] if "</details>" in after else rest:
        if node.type == "html_block" and "</details>" in node.content:
            break
        answer.append(_render(node))
    return f'<p class="asked">{_parser().renderInline(summary)}</p>', answer


def _displayed(node: "SyntaxTreeNode", all_prose: bool) -> Iterator[str]:
    """What is set off from the running text, and the words without which it would mean nothing."""
    if node.type in ("math_block", "table", "blockquote"):
        yield _render(node)
    elif node.type in _LISTS:
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            start = f' start="{number}"' if node.tag == "ol" else ""
            yield f"<{node.tag}{start}>{_render(item)}</{node.tag}>"
    elif node.type == "paragraph":
        text, after = node.children[0].content, getattr(node.next_sibling, "type", "")
        introduces = after == "math_block" or (after in _LISTS and len(text) <= _LEAD_IN)
        if all_prose or introduces or _needs_the_block_before(node):
            yield _render(node)


def _needs_the_block_before(node: "SyntaxTreeNode") -> bool:
    """A formula stays with the words that introduce it, and with a "where ..." after it."""
    before = getattr(node.previous_sibling, "type", "")
    if node.type == "paragraph":
        return before == "math_block" and node.children[0].content[:1].islower()
    return node.type == "math_block" and before == "paragraph"


def _render(node: "SyntaxTreeNode") -> str:
    text = _parser().renderer.render(node.to_tokens(), _parser().options, {})
    # Punctuation joins the formula before it, or a line could begin with a full stop.
    return re.sub(r"\\\)</span>([.,;:)]+)", r"\\)\1</span>", text)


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
