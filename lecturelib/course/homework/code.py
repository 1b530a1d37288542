"""Work out which imports and given cells the exercises of a homework need."""

import ast
import re
import symtable
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager


class Import(NamedTuple):
    """One imported name: ``from module import name as alias``, where only `name` is required."""

    module: str
    name: str
    alias: str

    @property
    def binds(self) -> str:
        """The variable that it sets."""
        return self.alias or self.name.partition(".")[0]

    @property
    def meaning(self) -> str:
        """The full name of what that variable then holds."""
        return f"{self.module}.{self.name if self.alias else self.binds}".lstrip(".")


def split_imports(source: str) -> tuple[list[Import], str]:
    r"""Return the imports of a cell, and the rest of its code.

    >>> split_imports("%matplotlib inline\nimport numpy as np\n\nX = np.eye(2)")
    ([Import(module='', name='numpy', alias='np')], '%matplotlib inline\n\nX = np.eye(2)')
    """
    imports, lines = [], dict(enumerate(source.splitlines(), 1))
    statements = ast.parse(re.sub(r"(?m)^( *)[%!][a-z].*", r"\1pass", source)).body
    for node in statements:
        alone = sum(other.lineno == node.lineno for other in statements) == 1
        if isinstance(node, ast.Import | ast.ImportFrom) and alone and node.names[0].name != "*":
            module = getattr(node, "module", "")
            imports += [Import(module, alias.name, alias.asname or "") for alias in node.names]
            for number in range(node.lineno, (node.end_lineno or node.lineno) + 1):
                del lines[number]
    return imports, "\n".join(lines.values()).strip()


def import_lines(imports: Iterable[Import]) -> str:
    """Write imports out, each once, with those from one module together.

    >>> print(import_lines([Import("a", "y", ""), Import("", "b", "c"), Import("a", "x", "")]))
    import b as c
    from a import x, y
    """
    names = defaultdict(list)
    for module, name, alias in sorted(set(imports)):
        names[module].append(f"{name} as {alias}" if alias else name)
    lines = [f"import {name}" for name in names.pop("", [])]
    for module, own in names.items():
        line = f"from {module} import {', '.join(own)}"
        tall = "".join(f"    {name},\n" for name in own)
        lines.append(line if len(line) <= 100 else f"from {module} import (\n{tall})")
    return "\n".join(lines)


def disputed(imports: Iterable[Import], cells: Iterable[str]) -> set[str]:
    """Return the names that cannot be imported once for all, since they mean several things."""
    meanings = defaultdict(set)
    for source in cells:
        for own in split_imports(source)[0]:
            meanings[own.binds].add(own.meaning)
        for symbol in _table(source).get_symbols():
            if symbol.is_assigned():
                meanings[symbol.get_name()].add("")
    for own in imports:
        meanings[own.binds].add(own.meaning)
    return {name for name, things in meanings.items() if len(things) > 1}


def needed(
    earlier: Sequence[str], own: Sequence[str], text: str, imported: Iterable[str] = ()
) -> list[str]:
    """Return the `earlier` cells that an exercise with this code and `text` relies on.

    >>> needed(["n = 2", "m = 3", "X = [n]", "z = 4"], ["def f(m): return X * m"], "Use `z`, `m`.")
    ['n = 2', 'X = [n]', 'z = 4']
    """
    modules = set(imported)  # plots.curves(...) does not change plots
    words = set(re.findall(r"\w+", "\n".join(own)))
    wanted = set(re.findall(r"`(\w+)", text)) - words
    for statement in reversed([line for source in own for line in _statements(source)]):
        wanted = _needs(statement, wanted)
    kept = []
    for source in reversed(earlier):
        statements = _statements(source)
        changed = set().union(*map(_changes, statements)) - modules
        if wanted & (sets(source) | changed):
            kept.append(source)
            for statement in reversed(statements):
                wanted = _needs(statement, wanted)
    return kept[::-1]


def shared(programs: Sequence[Sequence[str]]) -> list[set[str]]:
    """Given each exercise's cells, return the variables of each that another sets as well.

    >>> shared([["X = 1", "w = ..."], ["def f(X): pass"], ["X = 2"]])
    [{'X'}, set(), {'X'}]
    """
    names = [set().union(*map(sets, program)) for program in programs]
    counts = Counter(name for own in names for name in own)
    return [{name for name in own if counts[name] > 1} for own in names]


def sets(source: str) -> set[str]:
    """Return the notebook's variables that a cell sets."""
    return {
        s.get_name() for s in _table(source).get_symbols() if s.is_assigned() or s.is_imported()
    }


def answered_names(source: str) -> set[str]:
    r"""Return the variables that a student's cell sets, other than to a blank.

    >>> answered_names("w = ...\nb = 1\ndef f(): raise NotImplementedError")
    {'b'}
    """
    try:
        with warnings.catch_warnings(action="ignore"):  # such as an invalid escape in a string
            statements = _statements(source)
            return set().union(*(sets(own) for own in statements if not _is_blank(own)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # the parser's ways to give up
        return set()


def _is_blank(statement: str) -> bool:
    before_return = re.split(r"(?m)^ +return\b", statement)[0]
    return "raise NotImplementedError" in before_return or statement.endswith(" = ...")


def _python(source: str) -> str:
    return TransformerManager().transform_cell(source)


def _table(source: str) -> symtable.SymbolTable:
    return symtable.symtable(_python(source), "cell", "exec")


def _statements(source: str) -> list[str]:
    return [ast.unparse(statement) for statement in ast.parse(_python(source)).body]


def _needs(statement: str, wanted: set[str]) -> set[str]:
    """The variables that must exist before a statement, if `wanted` must exist after it."""
    return (wanted - sets(statement)) | _reads(_table(statement)) | _changes(statement)


def _reads(table: symtable.SymbolTable) -> set[str]:
    names = {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return names.union(*map(_reads, table.get_children()))


def _changes(statement: str) -> set[str]:
    """The X of ``X[0] = 1``, ``X += 1`` or ``X.sort()``."""
    found = re.match(r"(\w+)(?:[\[.]| [-+*/@]=)", statement)
    return {found[1]} if found else set()
