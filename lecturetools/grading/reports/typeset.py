"""Typeset formulas as SVG with MathJax, which JupyterLab uses too.

MathJax runs here and not in the reader's browser, so a page has no script, and a student's
feedback is one small file that works wherever it is sent.
"""

import atexit
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lecturetools import publishing
from lecturetools.grading import store

for _needed in ("py_mini_racer", publishing.MATHJAX_PACKAGE):
    if not find_spec(_needed):  # now, and not after an hour of grading
        raise ModuleNotFoundError(name=_needed)

_PARTS = (
    *("loader", "core", "input/tex-full", "output/svg", "output/svg/fonts/tex"),
    *("adaptors/liteDOM", "ui/safe"),
)
_SYMBOL = re.compile(r'<use [^>]*href="#([^"]+)"')
# \color and \unicode copy their arguments into the picture's style.
_REFUSED = re.compile(r'data-mml-node="merror"|url\(|style="font-family')
_outlines: dict[str, str] = {}
_cache: ContextVar[Path | None] = ContextVar("cache", default=None)


@contextmanager
def cached_in(folder: Path, warn: Callable[[str], None]) -> Iterator[None]:
    """Keep what is typeset in ``folder``: a large class writes thousands of formulas.

    ``warn`` is called at the end if MathJax failed. Such a failure is not kept.
    """
    _engine.failed = _engine.cannot_start = False
    token = _cache.set(folder)
    try:
        yield
    finally:
        _cache.reset(token)
    if _engine.failed:
        warn(
            "MathJax could not run, so some formulas are shown as they were typed. No grade is "
            "affected. A limit on memory, such as `ulimit -v`, is the usual cause: lift it, and "
            "run this command again."
        )


def typeset(formulas: list[tuple[str, bool]]) -> list[str]:
    """Return the SVG of each (TeX, is displayed) pair, or "" for one that has an error.

    A macro that one formula defines holds for those after it.
    """
    if not formulas:
        return []
    folder = _cache.get()
    path = folder and folder / f"{store.digest(ascii(formulas).encode())}.json"
    if not (drawn := path and store.load(path)):
        pictures = _engine.call("typeset", formulas)
        used = set(_SYMBOL.findall("".join(pictures or [])))
        if used - _outlines.keys():
            _outlines.update(_engine.call("glyphs") or {})
        if pictures is None or used - _outlines.keys():
            return [""] * len(formulas)
        drawn = {"pictures": pictures, "outlines": {name: _outlines[name] for name in used}}
        if path:
            store.save(path, drawn)
    _outlines.update(drawn["outlines"])
    return ["" if _REFUSED.search(picture) else picture for picture in drawn["pictures"]]


def outlines(page: str) -> str:
    """Return the hidden SVG that defines each symbol in a page's formulas."""
    paths = "".join(_outlines[name] for name in sorted(set(_SYMBOL.findall(page))))
    return f'<svg style="display: none"><defs>{paths}</defs></svg>' if paths else ""


class _Engine:
    """The process that runs MathJax. Whatever happens to it, a call returns."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self.failed = self.cannot_start = False

    def call(self, function: str, *arguments: Any) -> Any:
        """Return what a function of typeset.js gives, or None if it could not be run."""
        with suppress(OSError, ValueError):
            if process := self._process or self._start():
                assert process.stdin and process.stdout
                process.stdin.write(json.dumps([function, *arguments]).encode() + b"\n")
                process.stdin.flush()
                if (answer := json.loads(process.stdout.readline())) is not None:
                    return answer
        self.close()  # the next call starts afresh, so one student's formula costs no other's
        self.failed = True
        return None

    def _start(self) -> subprocess.Popen[bytes] | None:
        if self.cannot_start:
            return None
        self.cannot_start = True
        here = Path(__file__)
        scripts = [publishing.mathjax().parent / f"{part}.js" for part in _PARTS]
        self._process = process = subprocess.Popen(
            [
                sys.executable,
                "-P",
                here.with_name("typesetter.py"),
                *scripts,
                here.with_suffix(".js"),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdout
        self.cannot_start = not process.stdout.readline()
        return process

    def close(self) -> None:
        """End the process, if there is one."""
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()
        self._process = None


_engine = _Engine()
atexit.register(_engine.close)
