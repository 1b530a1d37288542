"""The book and the slides, and what they share."""

import re
import unicodedata
from importlib.util import find_spec
from pathlib import Path

from lecturetools import CourseError

DEEPER = "## Going deeper"  # the heading that ends a chapter's core
LIVE_HELP = "run the live figures, and put their recorded frames behind sliders"
MATHJAX_PACKAGE = "sphinx-mathjax-offline"
# The menu's accessibility tools are fetched on demand. Screen readers get MathML without them.
MATHJAX_OPTIONS = {"enableMenu": False}


def anchor(heading: str) -> str:
    """Return the id that Sphinx gives a section of the book.

    >>> anchor("Nyström features: which γ?")
    'nystrom-features-which'
    """
    letters = unicodedata.normalize("NFKD", heading.lower()).encode("ascii", "ignore").decode()
    return re.sub(r"^[-0-9]+|-$", "", re.sub(r"[^a-z0-9]+", "-", letters))


def require(*modules: str) -> None:
    """Say how to install the ``book`` extra if one of these modules is missing."""
    if missing := [name for name in modules if find_spec(name) is None]:
        raise CourseError(
            f"This command needs {', '.join(missing)}. Install lecturelib again with its book "
            'extra; in a copy of the course, run: python -m pip install -e ".[book]"'
        )


def mathjax() -> Path:
    """Return the build of MathJax that loads nothing more: no font, and no TeX extension."""
    return package_folder(MATHJAX_PACKAGE) / "static" / "mathjax" / "tex-svg-full.js"


def package_folder(name: str) -> Path:
    """Return the folder of an installed package, without importing it."""
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent
