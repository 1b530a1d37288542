"""Phrases for the notes and the error messages."""

from collections.abc import Iterable
from typing import Any

import numpy as np


def listed(items: Iterable[Any], most: int = 6) -> str:
    """The first few items, for a message."""
    items = list(items)
    shown = [repr(x[:40] + "…" if isinstance(x, str) and len(x) > 41 else x) for x in items[:most]]
    return ", ".join(shown) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + "s" * (n != 1)


def on_lines(lines: np.ndarray) -> str:
    return "line" + "s" * (len(lines) > 1) + " " + listed(lines.tolist(), 3)
