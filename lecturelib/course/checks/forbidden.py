"""Notice an answer that hands its job to the library.

This keeps an exercise meaningful for an honest student. It is no defence against a determined one.
"""

import ast
import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

from lecturelib.course.checks.claims import CheckFailed
from lecturelib.course.checks.watching import history

SVMS = ("lecturelib.models", "sklearn.svm")
"""For ``forbid``: every ready-made support vector machine."""


class Forbidden:
    """The functions, classes and modules that an answer must do without."""

    def __init__(self, things: Iterable[Any]) -> None:
        things = list(things)
        self._classes = tuple(thing for thing in things if inspect.isclass(thing))
        self._prefixes = tuple(
            f"{name}."
            for thing in things
            for name in (thing if isinstance(thing, tuple) else [_dotted_name(thing)])
        )

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Fail on leaving the block if it called something forbidden, under whatever alias."""
        if not self._prefixes:
            yield
            return
        called: list[str] = []

        def on_call(frame: FrameType, event: str, arg: Any) -> None:
            if not called and (name := self._offence(frame)) and not _called_by_library(frame):
                called.append(name)

        previous = sys.gettrace()
        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(previous)
        if called:
            raise _failure(called[0])

    def inspect_cell(self, name: str, namespace: dict[str, Any]) -> None:
        """Fail if the cell that last set the variable `name` mentions something forbidden."""
        for node in _last_cell_to_set(name, history(namespace)):
            thing = _resolve(node, namespace)
            if thing is None or inspect.ismodule(thing):
                continue
            if not (inspect.isclass(thing) or inspect.isroutine(thing)):
                thing = type(thing)
            if f"{_dotted_name(thing)}.".startswith(self._prefixes):
                raise _failure(thing.__name__)

    def _offence(self, frame: FrameType) -> str | None:
        code = frame.f_code
        if code.co_name == "<module>":  # importing is not calling
            return None
        # An inherited method bears the name of the base class, so look at the instance too.
        if self._classes and code.co_varnames[:1] == ("self",):
            instance = frame.f_locals.get("self")
            if issubclass(type(instance), self._classes):
                return type(instance).__name__
        if f"{frame.f_globals.get('__name__')}.{code.co_qualname}.".startswith(self._prefixes):
            return code.co_qualname.partition(".")[0]
        return None


def _failure(name: str) -> CheckFailed:
    return CheckFailed(f"library-call: Your answer uses `{name}`. Solve this exercise without it.")


def _dotted_name(thing: Any) -> str:
    if inspect.ismodule(thing):
        return thing.__name__
    return f"{getattr(thing, '__module__', None)}.{thing.__qualname__}"


def _called_by_library(frame: FrameType) -> bool:
    """Whether a permitted part of lecturelib, or an import, made this call for its own ends."""
    while frame.f_back is not None:
        frame = frame.f_back
        module = frame.f_globals.get("__name__", "")
        if module.startswith(("lecturelib.", "importlib.")):
            return not module.startswith("lecturelib.course.")
    return False


def _last_cell_to_set(name: str, cells: list[str]) -> list[ast.AST]:
    for source in reversed(cells):
        with suppress(SyntaxError):
            tree = ast.parse(source)
            if name in assigned_names(tree):
                return list(ast.walk(tree))
    return []


def assigned_names(node: ast.AST) -> set[str]:
    """Return the variables that some code sets, leaving out those local to its functions."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id}
    if isinstance(node, ast.FunctionDef | ast.Lambda | ast.comprehension):
        return set()
    return set().union(*map(assigned_names, ast.iter_child_nodes(node)))


def _resolve(node: ast.AST, namespace: dict[str, Any]) -> Any:
    if isinstance(node, ast.Name):
        return namespace.get(node.id)
    if isinstance(node, ast.Attribute) and inspect.ismodule(
        base := _resolve(node.value, namespace)
    ):
        return getattr(base, node.attr, None)
    return None
