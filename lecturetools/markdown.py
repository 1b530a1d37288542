"""The Markdown of notebooks and of the manual: its links, and a parser for it."""

import posixpath
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# A link within the course. Code, maths and escapes are matched first, and have no "path", so that
# f[i](x) inside them is not taken for a link.
LINK = re.compile(
    r"\\.|(?P<fence>`+|\$\$?).+?(?P=fence)"
    r"|(?<!!)\[(?P<text>[^\[\]]*)\]"
    r"\((?P<path>[^():#\s]*)(?:#(?P<heading>(?:[^()\s]|\([^()\s]*\))*))?\)",
    re.DOTALL,
)


def link_target(page: str, link: re.Match[str]) -> str:
    """Return the file that a `LINK` in `page` leads to. With no path, that is the page itself."""
    if not link["path"]:
        return page
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(link["path"])))


def escape(text: str) -> str:
    r"""Return Markdown that shows a line of plain text as it is.

    >>> print(escape("SVMs & <b>, *part 1*"))
    SVMs \& \<b\>, \*part 1\*
    """
    return re.sub(r"[\\`*_{}\[\]<>&#$~|]", r"\\\g<0>", text)


def markdown(html: bool = True) -> "MarkdownIt":
    """Return a parser for the Markdown of a notebook, with its tables and maths."""
    # Imported here because they are optional, and a student's installation needs only LINK.
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": html}).enable("table")
    return parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
