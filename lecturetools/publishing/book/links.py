"""Carry the links that work in Jupyter and on GitHub over to the book."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from urllib.parse import unquote

from lecturetools.markdown import LINK, link_target, markdown


def slug(title: str) -> str:
    """Return a heading's name in the book. Jupyter's and GitHub's names for it give the same.

    Examples
    --------
    >>> slug("Why C?"), slug("Why-C?"), slug("why-c")
    ('why-c', 'why-c', 'why-c')
    """
    return re.sub(r"[^\w-]", "", title.lower().replace(" ", "-"))


def headings(texts: Iterable[str]) -> dict[str, str]:
    """Map the slug of each heading to MyST's, which leaves out the heading's maths."""
    found = {}
    for opening, inline in pairwise(markdown().parse("\n\n".join(texts))):
        if opening.type == "heading_open":
            parts = [part for part in inline.children or [] if part.type != "html_inline"]
            words = [part for part in parts if part.type != "math_inline"]
            whole, short = ("".join(part.content for part in p) for p in (parts, words))
            found[slug(whole)] = slug(short)
    return found


def targets(page: str, text: str) -> Iterator[str]:
    """Yield the files that `text` links to, counting from the top of the course."""
    return (link_target(page, link) for link in LINK.finditer(text) if link["path"])


def relink(page: str, text: str, book: Mapping[str, Mapping[str, str]]) -> str:
    """Rewrite the links in `text`, given the `headings` of each page of the `book`.

    A link to a file that is not in the book becomes plain text.
    """

    def replace(link: re.Match[str]) -> str:
        if link["path"] is None:
            return link[0]
        known = book.get(link_target(page, link))
        if known is None:
            return link["text"]
        if not link["heading"]:
            return link[0]
        name = slug(unquote(link["heading"]))
        return f"[{link['text']}]({link['path']}#{known.get(name, name)})"

    return LINK.sub(replace, text)
