"""Fetch a student's answer from the notebook, and explain what goes wrong when it is called."""

import copy
import functools
import inspect
import linecache
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from lecturelib.course.checks.claims import CheckFailed
from lecturelib.course.checks.forbidden import Forbidden


def fetch(name: str, test: Callable[..., None], forbidden: Forbidden) -> Any:
    """Return the answer called ``name``, ready for the check ``test`` to use."""
    namespace = test.__globals__
    if name not in namespace:
        raise CheckFailed(f"not-attempted: `{name}` is not defined. Run the cell with your answer.")
    answer = namespace[name]
    if answer is ...:
        raise CheckFailed(f"not-attempted: Replace the dots in `{name} = ...` and run that cell.")
    if inspect.isroutine(answer) or isinstance(answer, functools.partial):
        return _guarded(answer, name, test, forbidden)
    forbidden.inspect_cell(name, namespace)
    return _copied(answer)


def _guarded(
    function: Callable[..., Any], name: str, test: Callable[..., None], forbidden: Forbidden
) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        with forbidden.watching():
            try:
                result = function(*map(_copied, args), **{k: _copied(v) for k, v in kwargs.items()})
            except (Exception, SystemExit) as error:
                failure = CheckFailed(f"error: Calling `{name}` raised {summary(error)}")
                raise explain_crash(error, test) or failure from error
        if result is None:
            raise CheckFailed(f"no-return: `{name}` returned nothing. Is a `return` missing?")
        return _guarded(result, name, test, forbidden) if inspect.isfunction(result) else result

    return call


def _copied(value: Any) -> Any:
    """Keep an answer that works in place from spoiling the check's data, and the reverse."""
    return copy.copy(value) if isinstance(value, np.ndarray | list) else value


def explain_crash(error: BaseException, test: Callable[..., None]) -> CheckFailed | None:
    """Explain an exception that came through the student's code; None if it did not."""
    steps = list(traceback.walk_tb(error.__traceback__))
    own = [
        (frame.f_code, line)
        for frame, line in steps
        if frame.f_globals is test.__globals__
        and frame.f_code.co_filename != test.__code__.co_filename
    ]
    if not own:
        return None
    if isinstance(error, NotImplementedError) and steps[-1][0].f_code is own[-1][0]:
        return CheckFailed(
            f"not-attempted: Replace the `raise` line in `{own[-1][0].co_name}` and run that cell."
        )
    # The last line reached in the answer's own cell, not in a function that another cell provides.
    code, line = [step for step in own if step[0].co_filename == own[0][0].co_filename][-1]
    where = f"Line {line} of your cell, in `{code.co_name}`"
    source = linecache.getline(code.co_filename, line).strip()
    return CheckFailed(f"error: {where}, raised {summary(error)}\n`{source}`")


def summary(error: BaseException) -> str:
    """An exception in one short line."""
    return f"{type(error).__name__}: {str(error).strip()[:300]}"
