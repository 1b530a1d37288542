"""Typeset formulas as SVG with MathJax, which JupyterLab uses too.

MathJax runs here and not in the reader's browser, so a page has no script, and a student's
feedback is one small file that works wherever it is sent.
"""

import atexit
import functools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from pathlib import Path

from py_mini_racer import JSEvalException, MiniRacer

from lecturelib.course import publishing
from lecturelib.course.grading import store

if not find_spec(publishing.MATHJAX_PACKAGE):  # now, and not after an hour of grading
    raise ModuleNotFoundError(name=publishing.MATHJAX_PACKAGE)

_PARTS = (
    *("loader", "core", "input/tex-full", "output/svg", "output/svg/fonts/tex"),
    *("adaptors/liteDOM", "ui/safe"),
)
_SECONDS = 30
_SYMBOL = re.compile(r'<use [^>]*href="#([^"]+)"')
# \color and \unicode copy their arguments into the picture's style.
_REFUSED = re.compile(r'data-mml-node="merror"|url\(|style="font-family')
_outlines: dict[str, str] = {}
_cache: ContextVar[Path | None] = ContextVar("cache", default=None)


@contextmanager
def cached_in(folder: Path) -> Iterator[None]:
    """Keep what is typeset in ``folder``: a large class writes thousands of formulas."""
    token = _cache.set(folder)
    try:
        yield
    finally:
        _cache.reset(token)


def typeset(formulas: list[tuple[str, bool]]) -> list[str]:
    """Return the SVG of each (TeX, is displayed) pair, or "" for one that has an error.

    A macro that one formula defines holds for those after it.
    """
    if not formulas:
        return []
    folder = _cache.get()
    path = folder and folder / f"{store.digest(ascii(formulas).encode())}.json"
    if not (drawn := path and store.load(path)):
        try:
            pictures = _engine().call("typeset", formulas, timeout_sec=_SECONDS)
        except JSEvalException:  # the time limit
            return [""] * len(formulas)
        used = set(_SYMBOL.findall("".join(pictures)))
        if used - _outlines.keys():
            _outlines.update(_engine().call("glyphs"))
        drawn = {"pictures": pictures, "outlines": {name: _outlines[name] for name in used}}
        if path:
            store.save(path, drawn)
    _outlines.update(drawn["outlines"])
    return ["" if _REFUSED.search(picture) else picture for picture in drawn["pictures"]]


def outlines(page: str) -> str:
    """Return the hidden SVG that defines each symbol in a page's formulas."""
    paths = "".join(_outlines[name] for name in sorted(set(_SYMBOL.findall(page))))
    return f'<svg style="display: none"><defs>{paths}</defs></svg>' if paths else ""


@functools.cache
def _engine() -> MiniRacer:
    engine = MiniRacer()
    atexit.register(engine.close)
    engine.eval("var MathJax = {loader: {require() {}}};")  # every part is loaded below
    parts = [publishing.mathjax().parent / f"{part}.js" for part in _PARTS]
    for path in (*parts, Path(__file__).with_suffix(".js")):
        engine.eval(path.read_text(encoding="utf-8"))
    return engine
