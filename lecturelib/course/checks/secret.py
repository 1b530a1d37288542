"""An expected value that a student cannot read from the check.

The solution writes the value out. The students' copy holds only a digest of each entry. This keeps
a glance at the check from spoiling an exercise, and is no defence against a search over all values.
"""

import ast
import hashlib
import math
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

_MOST_STEPS = 1000  # of the last decimal place, on each side of an answer


@dataclass(frozen=True)
class Secret:
    """The digests of an array's entries, each rounded to ``digits`` decimal places."""

    shape: tuple[int, ...]
    digits: int
    salt: str
    digests: str

    def matches(self, got: Any, within: float = 0) -> bool:
        """Whether each entry is right to one unit in the last place, or to ``within``."""
        steps = min(max(1, round(within * 10**self.digits)), _MOST_STEPS)
        for place, (entry, digest) in enumerate(
            zip(np.ravel(got), self.digests.split(), strict=True)
        ):
            key = _key(entry, self.digits)
            near = range(key - steps, key + steps + 1) if isinstance(key, int) else [key]
            if all(_digest(self.salt, place, candidate) != digest for candidate in near):
                return False
        return True


def secret(value: Any = None, digits: int = 3, *, sealed: tuple | None = None) -> Secret:
    """An expected value for `expect`, which ``lecturelib build`` hides in the students' copy.

    Parameters
    ----------
    value : array-like
        Numbers or labels, written out. Arithmetic and ``np`` may be used, but no other name.
    digits : int
        An answer passes if, rounded to this many decimal places, it is within one unit in the last.
    sealed : tuple
        What the build writes in place of the other two.

    Examples
    --------
    >>> secret([1 / 3, 2]).matches([0.333, 2]), secret([1 / 3, 2]).matches([0.3, 2])
    (True, False)
    """
    if sealed:
        return Secret(*sealed)
    array = np.array(value, dtype=object)
    keys = [_key(entry, digits) for entry in array.ravel()]
    salt = _digest("", -1, str(keys))  # so that equal entries of two secrets do not look alike
    digests = " ".join(_digest(salt, place, key) for place, key in enumerate(keys))
    return Secret(array.shape, digits, salt, digests)


def seal(source: str) -> str:
    """Return a check's code with the value of each ``secret(...)`` replaced by its digests.

    Examples
    --------
    >>> "16.5" in seal("expect(total, secret(16.5), 'the total')")
    False
    """
    calls = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "secret"
    ]
    for call in [ast.get_source_segment(source, node) or "" for node in calls]:
        try:
            made = eval(call, {"np": np, "secret": secret})  # the author's own code
        except NameError as error:
            raise ValueError(f"write out the value in {call}, since {error}") from error
        source = source.replace(call, f"secret(sealed={astuple(made)!r})")
    return source


def _key(entry: Any, digits: int) -> int | str:
    try:
        scaled = float(entry) * 10**digits
    except (TypeError, ValueError):
        return str(entry)
    return round(scaled) if math.isfinite(scaled) else str(scaled)


def _digest(salt: str, place: int, key: int | str) -> str:
    return hashlib.sha256(f"{salt} {place} {key}".encode()).hexdigest()[:10]
