"""The Markdown of notebooks and of the manual: its links, and a parser for it."""

import re
from typing import TYPE_CHECKING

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


def markdown(html: bool = True) -> "MarkdownIt":
    """Return a parser for the Markdown of a notebook, with its tables and maths."""
    # Imported here because they are optional, and a student's installation needs only LINK.
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": html}).enable("table")
    return parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
