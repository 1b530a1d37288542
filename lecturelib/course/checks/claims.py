"""What a check can claim of an answer, and the mistakes that it names when a claim fails."""

import re
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from lecturelib.course.checks.secret import Secret

USUAL_MISTAKES = {
    "missing-half": "The result is wrong by a factor of 2. Check each ½ in your working.",
    "sum-for-mean": "The result is wrong by a factor of n. Does this form use the sum or the mean?",
    "zero-one-labels": "The labels are being used as 0 and 1. The formulas need −1 and +1.",
    "penalised-bias": "The offset b is being penalised. Only w belongs in the regulariser.",
    "sign-of-g": "The constraints have the wrong sign. The solver reads them as `G u ≤ h`.",
    "double-margin": (
        "That is twice the margin. The margin is the distance from the decision boundary to one "
        "margin boundary."
    ),
    "transposed-cost": "Δ is transposed. Rows are the predicted class, columns the actual one.",
    "precision-for-recall": "Precision and recall are swapped. What does each divide by?",
}
USUAL_MISTAKES["street-width"] = USUAL_MISTAKES["double-margin"]  # its name in released checks

# A value this near to the right one is probably a rounded form of it.
_NEARLY = 3e-3
_ROUNDING = (
    "It is close to the right value, but not close enough. Do not round, do not add a small "
    "number, and write each constant exactly, as in `1 / 3` or `np.sqrt(2)`."
)


class CheckFailed(AssertionError):
    """A claim about an answer does not hold.

    Parameters
    ----------
    mistake : str
        ``"name: hint"``, or the name of one of the usual mistakes.
    advice : str
        What to look at. It follows the hint and, unlike a hint, never quotes a value.
    """

    def __init__(self, mistake: str, advice: str = "") -> None:
        self.mistake, hint = _parse(mistake)
        self.hint, self.advice = f"{hint} {advice}".strip(), advice
        super().__init__(f"{self.mistake}: {self.hint}")

    def _render_traceback_(self) -> list[str]:
        """Give IPython the hint to show in place of a traceback."""
        return [self.hint]


class MalformedMistakeError(ValueError):
    """The check is at fault, not the answer."""


def _parse(mistake: str) -> tuple[str, str]:
    name, _, hint = mistake.partition(": ")
    hint = hint or USUAL_MISTAKES.get(name, "")
    if not hint or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        raise MalformedMistakeError(
            f"A mistake is 'lower-case-name: hint' or one of {', '.join(USUAL_MISTAKES)}; "
            f"got {mistake!r}."
        )
    return name, hint


def require(condition: Any, mistake: str) -> None:
    """Fail with `mistake` unless `condition` holds, in every entry if it is an array.

    Examples
    --------
    >>> require([True, False], "negative: A distance is never negative.")
    Traceback (most recent call last):
    lecturelib.course.checks.claims.CheckFailed: negative: A distance is never negative.
    """
    failure = CheckFailed(
        mistake
    )  # built first, so that a misspelt name shows on a right answer too
    if not np.all(condition):
        raise failure


def as_array(got: Any, shape: tuple[int | None, ...], what: str) -> np.ndarray:
    """Return an answer as an array of finite floats, or fail with the mistake ``shape``.

    Parameters
    ----------
    got : array-like
        The answer. A single column does for a vector, as that is what cvxopt returns.
    shape : tuple
        The shape it must have, with None for any length.
    what : str
        What the hint calls it.

    Examples
    --------
    >>> as_array([[1], [2]], (None,), "`w`")
    array([1., 2.])
    """
    try:
        array = np.array(got, dtype=float)
    except (TypeError, ValueError):
        raise CheckFailed(f"shape: Expected numbers for {what}, and got `{_brief(got)}`.") from None
    array = _reshaped(array, shape, what)
    if not np.isfinite(array).all():
        raise CheckFailed(f"not-finite: Expected finite numbers for {what}: got `{_brief(got)}`.")
    return array


def expect(
    got: Any,
    want: Any,
    what: str,
    mistakes: Mapping[str, Any] | None = None,
    *,
    tol: float = 1e-6,
    hint: str = "",
) -> None:
    """Fail unless `got` equals `want`. The hint shows what was got, never what was wanted.

    Parameters
    ----------
    got, want : array-like
        Numbers, which may differ by ``tol * (1 + abs(want))``, or labels. NaN equals NaN.
        ``want`` may be a `secret`, which has its own tolerance.
    what : str
        What the hint calls the value.
    mistakes : dict, optional
        For each mistake, the value that it would give. The first that matches is reported.
    tol : float
    hint : str, optional
        What to look at if the value is wrong and no listed mistake explains it.

    Examples
    --------
    >>> expect([0.5], np.array([1 / 2]), "the margin")
    >>> expect(1.0, 0.5, "the margin", {"doubled: That is twice too big.": 1.0})
    Traceback (most recent call last):
    lecturelib.course.checks.claims.CheckFailed: doubled: That is twice too big.
    """
    failures = [(CheckFailed(mistake), value) for mistake, value in (mistakes or {}).items()]
    if _equal(got, want, tol):
        return
    for failure, value in failures:
        if _equal(got, value, tol):
            raise failure
    _reshaped(np.array(got, dtype=object), np.shape(want), what)
    if _nearly_equal(got, want):
        raise CheckFailed(f"rounding: Got `{_brief(got)}` for {what}.", _ROUNDING)
    raise CheckFailed(f"wrong-value: Got `{_brief(got)}` for {what}, which is not right.", hint)


def _nearly_equal(got: Any, want: Any) -> bool:
    if isinstance(want, Secret):
        return want.matches(got, within=2 * _NEARLY)
    if np.asarray(want).dtype.kind != "f":  # a count or a label is never rounded
        return False
    return _equal(got, want, _NEARLY * min(1, np.nanmax(np.abs(want), initial=0) or 1))


def _equal(got: Any, want: Any, tol: float) -> bool:
    want = want if isinstance(want, Secret) else np.asarray(want)
    numeric = isinstance(want, np.ndarray) and want.dtype.kind in "biuf"
    try:
        got = _reshaped(np.array(got, dtype=float if numeric else object), want.shape, "")
    except (TypeError, ValueError, CheckFailed):
        return False
    if isinstance(want, Secret):
        return want.matches(got)
    if numeric:
        return np.allclose(got, want.astype(float), rtol=tol, atol=tol, equal_nan=True)
    return got.tolist() == want.tolist()


def _reshaped(array: np.ndarray, shape: tuple[int | None, ...], what: str) -> np.ndarray:
    if not shape and array.size == 1:
        return array.reshape(())
    if len(shape) == 1 and array.shape[1:] == (1,):
        array = array[:, 0]
    if array.ndim != len(shape) or any(
        wanted not in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    ):
        raise CheckFailed(
            f"shape: Expected {_describe(shape)} for {what}, and got {_describe(array.shape)}."
        )
    return array


def _describe(shape: tuple[int | None, ...]) -> str:
    return f"shape {shape}".replace("None", "any") if shape else "a single value"


def _brief(value: Any) -> str:
    with np.printoptions(precision=4, suppress=True, threshold=12, linewidth=sys.maxsize):
        text = f"{value:z.6g}" if isinstance(value, float) else " ".join(str(value).split())
    return text if len(text) <= 100 else text[:100] + "…"
