"""Show that a slow fit is at work, on one line that is erased when the fit ends."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

QUIET_SECONDS, REFRESH_SECONDS, WIDTH = 3.0, 0.5, 79

Report = Callable[[str], object]

_lines: dict[int, list[str]] = {}  # for each thread, what its fit and those inside it are doing


@contextmanager
def progress(verbose: bool = False) -> Iterator[Report]:
    """A function to call with each line of progress. With ``verbose``, every line is printed."""
    lines = _lines.setdefault(threading.get_ident(), [])
    depth, done = len(lines), threading.Event()
    lines.append("")

    def report(line: str) -> None:
        lines[depth] = line
        if verbose:
            print(line, flush=True)

    # One factorisation can take many seconds, so the line is kept up by a thread of its own.
    screen = None if depth or verbose else _screen()
    clock = threading.Thread(target=_show, args=(lines, done, screen), daemon=True)
    try:
        if screen:
            clock.start()
        yield report
    finally:
        del lines[depth:]
        done.set()
        if clock.is_alive():
            clock.join()


def _show(lines: list[str], done: threading.Event, screen: TextIO) -> None:
    start = time.monotonic()
    if done.wait(QUIET_SECONDS):
        return
    while not done.is_set():
        line = f"Fitting for {time.monotonic() - start:.0f} s. " + "; ".join(filter(None, lines))
        print(f"\r{line:{WIDTH}.{WIDTH}}", end="", file=screen, flush=True)
        done.wait(REFRESH_SECONDS)
    print(f"\r{'':{WIDTH}}\r", end="", file=screen, flush=True)


def _screen() -> TextIO | None:
    """Where to write. None in a notebook that a program runs, as its output may be compared."""
    shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel"):
        return sys.stderr
    # A front end with a person at it offers to answer input(). nbval and nbclient do not.
    watched = shell.get_parent().get("content", {}).get("allow_stdin")
    return sys.stdout if watched and not os.environ.get("LECTURELIB_GRADING") else None
