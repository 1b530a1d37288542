"""Find the names that cells of code import, set and use."""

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


def unset(cells: Iterable[str]) -> set[str]:
    """Return the notebook's variables that some cells use before they set them, if they do.

    >>> sorted(unset(["X = 2 * X", "def f(m): return [m, n, z]", "z = 4"]))
    ['X', 'n']
    """
    known: set[str] = set()
    at_once: set[str] = set()
    in_functions: set[str] = set()
    for statement in (own for source in cells for own in _statements(source)):
        table = _table(statement)
        if statement.startswith(("def ", "class ", "@")):
            in_functions |= _reads(table)
        else:
            updated = re.findall(r"(?m)^ *(\w+) [-+*/@]=", statement)
            at_once |= {*_reads(table), *updated} - known
        known |= sets(statement)
    return at_once | (in_functions - known)


def words(cells: Iterable[str]) -> set[str]:
    """Return every word in some cells, whatever it names."""
    return set(re.findall(r"\w+", "\n".join(cells)))


def has_code(source: str) -> bool:
    """Whether a cell holds more than comments."""
    return bool(re.search(r"(?m)^\s*[^#\s]", source))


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


def _reads(table: symtable.SymbolTable) -> set[str]:
    names = {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return names.union(*map(_reads, table.get_children()))
