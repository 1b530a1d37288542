"""What the book and the slides share: the chapters' Markdown, and the typesetter."""

from importlib.util import find_spec
from pathlib import Path

from lecturelib.course import CourseError
from lecturelib.course.markdown import markdown as markdown
from lecturelib.course.material import chapters as chapters

MATHJAX_PACKAGE = "sphinx-mathjax-offline"
# The menu's accessibility tools are fetched on demand. Screen readers get MathML without them.
MATHJAX_OPTIONS = {"enableMenu": False}


def require(*modules: str) -> None:
    """Say how to install the ``book`` extra if one of these modules is missing."""
    if missing := [name for name in modules if find_spec(name) is None]:
        raise CourseError(
            f"This command needs {', '.join(missing)}. Install lecturelib again with its book "
            'extra; in a copy of the course, run: python -m pip install -e ".[book]"'
        )


def mathjax() -> Path:
    """Return the build of MathJax that loads nothing more: no font, and no TeX extension."""
    spec = find_spec(MATHJAX_PACKAGE)
    assert spec and spec.origin
    return Path(spec.origin).parent / "static" / "mathjax" / "tex-svg-full.js"
