"""Find the links that lead to a chapter or a section that is no longer there."""

import functools
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from lecturelib import questions
from lecturelib.chapters import NOTEBOOKS
from lecturetools.ipynb import parse_json
from lecturetools.markdown import LINK, link_target, markdown

# Each topic of a question has its own section. This many draws meet all of a dozen topics.
_DRAWS = 100


def dead_links(course: Path, pages: Mapping[str, bytes], chapters: Collection[int]) -> list[str]:
    """Describe each dead link of these notebooks and pages, and of these chapters' questions.

    A link is judged by the whole course, since a release may get its target later.
    """

    @functools.cache
    def anchors(name: str) -> set[str] | None:
        if name not in pages and not (course / name).is_file():
            return None
        content = pages[name] if name in pages else (course / name).read_bytes()
        return _anchors(name, _prose(name, content))

    found = []
    for place, target, section in [*_links(pages), *_question_links(chapters)]:
        if (known := anchors(target)) is None:
            found.append(f"{place} links to {target}, which is gone.")
        elif section and section.replace(" ", "-") not in known:
            found.append(f"{place} links to the section '{section}' of {target}, which is gone.")
    return list(dict.fromkeys(found))


def _links(pages: Mapping[str, bytes]) -> Iterator[tuple[str, str, str]]:
    for name, content in pages.items():
        for link in LINK.finditer(_prose(name, content)):
            target = link_target(name, link)
            if link["path"] is not None and target.endswith((".ipynb", ".md")):
                yield name, target, unquote(link["heading"] or "")


def _question_links(chapters: Collection[int]) -> Iterator[tuple[str, str, str]]:
    for chapter in sorted(NOTEBOOKS.keys() & chapters):
        target = f"notebooks/{NOTEBOOKS[chapter]}.ipynb"
        for name in questions.names(chapter):
            for seed in range(_DRAWS if questions.make(name).topic else 1):
                yield f"The question {name}", target, questions.make(name, seed).section


def _prose(name: str, content: bytes) -> str:
    if name.endswith(".md"):
        return content.decode("utf-8", errors="replace")
    cells = parse_json(content, name)["cells"]
    return "\n\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")


def _anchors(name: str, text: str) -> set[str]:
    found = set(re.findall(r"""<\w[^>]*\b(?:id|name)=["']([^"']+)""", text))
    for opening, inline in pairwise(markdown().parse(text)):
        if opening.type == "heading_open":
            title = "".join(t.content for t in inline.children or [] if t.type != "html_inline")
            # Jupyter keeps a heading's capitals and punctuation. GitHub's Markdown drops them.
            if name.endswith(".md"):
                title = re.sub(r"[^\w\- ]", "", title.lower())
            found.add(title.replace(" ", "-"))
    return found
