"""Keep the names that a sheet gives apart from those that a student sets.

A notebook has one namespace, so a student's ``max = 2`` or ``X[0] = 0`` would reach every later
check. The values that the sheet's own cells set are therefore copied as each of those cells ends,
and a check runs among the copies.
"""

import builtins
import copy
import hashlib
import inspect
import re
import symtable
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from IPython.core.inputtransformer2 import TransformerManager

_MARK = "# This cell is part of the sheet ({}). Your own variables do not change what it gives."
_CHECK = re.compile(r"^@(check|show)\b", re.MULTILINE)
_IMPORTS_CHECKS = re.compile(r"^from lecturelib\.course\.checks import", re.MULTILINE)
_BUILTINS = {name for name in vars(builtins) if not name.startswith("_")}
_UNSET = object()
# The attributes by which a table, a model, a generator of random numbers and a record are known.
_DATA_SIGNS = ("shape", "get_params", "bit_generator", "__dataclass_fields__")


def mark_given(source: str) -> str:
    """Add the comment by which a kernel knows a given cell. An edited copy does not count as one.

    Examples
    --------
    >>> cell = mark_given("n = 2")
    >>> is_given(cell), is_given(cell.replace("n = 2", "n = 3")), mark_given(cell) == cell
    (True, False, True)
    """
    if is_given(source):
        return source
    return f"{source.rstrip()}\n\n{_mark(source)}"


def _mark(code: str) -> str:
    return _MARK.format(hashlib.sha256("".join(code.split()).encode()).hexdigest()[:6])


def is_given(source: str) -> bool:
    """Whether a cell is one that `mark_given` returned."""
    code, _, last_line = source.rstrip().rpartition("\n")
    return last_line == _mark(code)


class Given:
    """What the sheet's cells have set in a notebook, whose namespace is `variables`."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables
        self._originals: dict[str, Any] = {}  # the objects that the student has too
        self._copies: dict[str, Any] = {}
        self._modules: dict[ModuleType, dict[str, Any]] = {}
        self._set_aside: dict[str, Any] = {}  # the student's values, while a sheet's cell runs
        self._set_here: set[str] = set()  # by the cell that is running
        self.guard(builtins)

    def before_cell(self, source: str) -> None:
        """If the cell is the sheet's, give each name in it the meaning that the sheet gave it."""
        self.put_back()
        self._set_here = set()
        if not (is_given(source) or _CHECK.search(source)):
            return
        self._repair_modules()
        self._set_here = _names_set(source)
        for name in set(re.findall(r"\w+", source)) & (_BUILTINS | self._originals.keys()):
            theirs, ours = self._variables.get(name, _UNSET), self._originals.get(name, _UNSET)
            if theirs is ours:
                continue
            if name not in self._set_here:
                self._set_aside[name] = theirs
            self._assign(name, _copied(self._copies.get(name, _UNSET)))

    def after_cell(self, source: str) -> None:
        """If the cell is the sheet's, copy what it has set."""
        names: set[str] = set()
        if is_given(source):
            # It may also have changed an earlier cell's data in place.
            used = {symbol.get_name() for symbol in _symbols(source)}
            names = _names_set(source) | (used & self._copies.keys())
        elif _IMPORTS_CHECKS.search(source):
            # A first cell with no mark: the student has added to it, or the sheet is an older one.
            imported = {s.get_name() for s in _symbols(source) if s.is_imported()}
            names = imported - _BUILTINS - self._copies.keys()
        for name in names & self._variables.keys():
            value = self._originals[name] = self._variables[name]
            self._copies[name] = _copied(value)
            if inspect.ismodule(value):
                self.guard(value)
        self.put_back()
        self._set_here = set()

    def put_back(self) -> None:
        """Give the student's own values back to the names that `before_cell` changed."""
        while self._set_aside:
            self._assign(*self._set_aside.popitem())

    def values(self) -> dict[str, Any]:
        """What the sheet has given so far, for a check in the cell that is running."""
        return {name: value for name, value in self._copies.items() if name not in self._set_here}

    def guard(self, module: ModuleType) -> None:
        """Note the functions of a module and its submodules, so that they can be put back."""
        if module in self._modules:
            return
        contents = dict(vars(module))
        self._modules[module] = {name: value for name, value in contents.items() if callable(value)}
        for value in contents.values():
            if inspect.ismodule(value) and value.__name__.startswith(f"{module.__name__}."):
                self.guard(value)

    def _assign(self, name: str, value: Any) -> None:
        if value is _UNSET:
            self._variables.pop(name, None)
        else:
            self._variables[name] = value

    def _repair_modules(self) -> None:
        """Undo a line such as ``np.random.seed = 0``, which replaces a module's function."""
        for module, functions in self._modules.items():
            for name, function in functions.items():
                now = vars(module).get(name, function)
                if now is not function and (not callable(now) or _defined_in(now, self._variables)):
                    setattr(module, name, function)


def isolated(function: Callable[..., None], given: dict[str, Any]) -> Callable[..., None]:
    """Return a notebook's function, changed to see Python's builtins and new copies of `given`.

    Any other name is still looked up among the notebook's variables, since an older sheet does not
    mark its given cells.

    Examples
    --------
    >>> notebook = {"max": 2, "sizes": []}
    >>> isolated(eval("lambda: max(sizes)", notebook), {"sizes": [1, 5]})()
    5
    """
    notebook = function.__globals__
    namespace = {name: value for name, value in notebook.items() if name not in _BUILTINS}

    def moved(value: Any) -> Any:
        if not _defined_in(value, notebook):
            return _copied(value)
        new = FunctionType(value.__code__, namespace, None, value.__defaults__, value.__closure__)
        new.__kwdefaults__ = value.__kwdefaults__
        vars(new).update(vars(value))
        return new

    namespace.update({name: moved(value) for name, value in given.items()})
    return moved(function)


def _defined_in(value: Any, notebook: dict[str, Any]) -> bool:
    return inspect.isfunction(value) and value.__globals__ is notebook


def _copied(value: Any) -> Any:
    """Copy containers, arrays, tables, models and generators of random numbers.

    Other objects are shared. A copy of a figure, for one, would be displayed.
    """
    kind = type(value)
    if kind in (list, tuple, set):
        return kind(map(_copied, value))
    if kind is dict:
        return {key: _copied(entry) for key, entry in value.items()}
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, dict | list | tuple) or any(hasattr(kind, sign) for sign in _DATA_SIGNS):
        return copy.deepcopy(value)
    return value


def _symbols(source: str) -> list[symtable.Symbol]:
    """The names that a cell uses outside its functions. Invalid code uses none."""
    try:
        python = TransformerManager().transform_cell(source)
        return symtable.symtable(python, "cell", "exec").get_symbols()
    except (SyntaxError, ValueError):
        return []


def _names_set(source: str) -> set[str]:
    return {s.get_name() for s in _symbols(source) if s.is_assigned() or s.is_imported()}
