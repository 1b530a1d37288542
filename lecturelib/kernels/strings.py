"""A kernel between strings."""

from typing import Any

import numpy as np

from ..validation import whole
from .base import Kernel
from .counting import shared_parts


class Spectrum(Kernel):
    """K(s, t) = Σᵤ (times u occurs in s) · (times u occurs in t), over all strings u of length k.

    Parameters
    ----------
    k : int
        The length of the substrings. A shorter string has none, so its K with anything is 0.
        Characters are compared as they are: case, accents and spaces all count.
    normalize : bool
        Divide by √(K(s, s) K(t, t)), so that long strings are not similar to everything.

    Examples
    --------
    >>> Spectrum(k=2, normalize=False)(["banana", "ananas"])
    array([[9., 8.],
           [8., 9.]])
    """

    def __init__(self, k: int = 3, normalize: bool = True) -> None:
        self.k, self.normalize = k, normalize

    def gram(self, A: Any, B: Any) -> np.ndarray:
        k = whole("k", self.k, least=1)
        if any(isinstance(X, str) or getattr(X, "ndim", 1) > 1 for X in (A, B)):
            raise ValueError(
                "Spectrum compares flat lists of strings. For one string, write [s]; of a table, "
                "take one column."
            )

        def substrings(s: Any) -> list[str]:
            if not isinstance(s, str):
                raise ValueError(
                    f"Spectrum compares strings; got the {type(s).__name__} {s!r:.40}. Give a flat "
                    "list of strings, and drop any that are missing."
                )
            return [s[i : i + k] for i in range(len(s) - k + 1)]

        return shared_parts(A, B, substrings, self.normalize)
