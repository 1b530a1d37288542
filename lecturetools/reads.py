"""Find the files that a notebook evidently reads, without running it."""

import ast
import glob
import os
import posixpath
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from IPython.core.inputtransformer2 import TransformerManager

from lecturetools import CourseError, own_course

Cells = Iterable[tuple[str, str]]  # the type and the source of each

_IMAGE = re.compile(r"""(?:!\[[^\]]*\]\(|<img\b[^>]*\bsrc=["'])([^\s"')]+)""")
_JOINS = {"Path", "join", "joinpath", "glob"}
_WRITES = re.compile(r"to_(csv|excel|feather|json|parquet|pickle)|(im)?save\w*|write_\w+|dump")


def files_read(cells: Cells, folder: Path) -> list[Path]:
    """Return the files that the code of a notebook in `folder` names, and does not write."""
    return [file for path in sorted(_Code(cells).read) for file in _existing(path, folder)]


def require_released(course: Path, name: str, cells: Cells, released: Collection[str]) -> None:
    """Raise `CourseError` if the notebook at `name` needs a file that is not among `released`."""
    cells, folder = list(cells), (course / name).parent
    prose = "\n".join(source for kind, source in cells if kind == "markdown")
    for path in sorted({*_Code(cells).read, *map(unquote, _IMAGE.findall(prose))}):
        # A sheet is written in solutions/, where a path may lead to a file that exercises/ lacks.
        found = _existing(path, folder)
        if not found and name.startswith("exercises/"):
            found = _existing(path, course / "solutions")
        names = [Path(os.path.relpath(file, course)).as_posix() for file in found]
        if not names or (any(own in released for own in names) and not os.path.isabs(path)):
            continue
        if os.path.isabs(path) or own_course.why_withheld(course, names[0]):
            raise CourseError(
                f"{name} reads {path}, which students would not have. Keep the file in "
                f"notebooks/data/, list it under files in {own_course.FILE}, and read it as "
                f"../notebooks/data/{found[0].name}. Nothing was written."
            )
        raise CourseError(
            f"{name} reads {names[0]}, which students would not get. List it in "
            f'{own_course.FILE}, as in files = ["{names[0]}"]. Nothing was written.'
        )


def _existing(path: str, folder: Path) -> list[Path]:
    if os.path.isfile(folder / path):
        return [folder / path]
    # Most text with a star in it is no path. One that is names a folder, or a kind of file.
    if "*" not in path or "\0" in path or not re.search(r"\w/|\.\w+$", path):
        return []
    matches = (folder / name for name in sorted(glob.glob(path, root_dir=folder)))
    return [match for match in matches if match.is_file()]


class _Code:
    """The texts that a notebook's code builds. A part that is known only as it runs is a ``*``."""

    def __init__(self, cells: Cells) -> None:
        self._variables: dict[str, str] = {}
        named: set[str] = set()
        written: set[str] = set()
        for statement in _statements(cells):
            for node in ast.walk(statement):
                named.add(self._text(node))
                written.update(map(self._text, _written(node)))
                match node:
                    case ast.Assign(targets=[ast.Name(id=variable)], value=value):
                        self._variables[variable] = self._text(value)
                    case ast.alias(name=module) | ast.ImportFrom(module=str(module)):
                        named.add(f"{module.replace('.', '/')}.py")
        self.read = named - written

    def _text(self, node: ast.AST) -> str:
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.Name(id=variable):
                return self._variables.get(variable, "*")
            case ast.FormattedValue(value=value):
                return self._text(value)
            case ast.JoinedStr(values=parts):
                return "".join(map(self._text, parts))
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                return self._text(left) + self._text(right)
            case ast.BinOp(left=left, op=ast.Div(), right=right):
                return posixpath.join(self._text(left), self._text(right))
            case ast.Call(func=function, args=parts) if _name(function) in _JOINS:
                start = self._text(function.value) if isinstance(function, ast.Attribute) else "*"
                return posixpath.join("" if start == "*" else start, *map(self._text, parts))
        return "*"


def _statements(cells: Cells) -> Iterator[ast.stmt]:
    for kind, source in cells:
        if kind == "code":
            try:
                with warnings.catch_warnings(action="ignore"):  # such as an invalid escape
                    tree = ast.parse(TransformerManager().transform_cell(source))
            except SyntaxError:  # it cannot run, so it reads nothing
                continue
            yield from tree.body


def _written(node: ast.AST) -> list[ast.expr]:
    """Return the expressions that may be the path to which a call writes."""
    if not isinstance(node, ast.Call):
        return []
    given = [*node.args, *(keyword.value for keyword in node.keywords)]
    words = [own.value for own in given if isinstance(own, ast.Constant)]
    opens = _name(node.func) == "open" and any(re.fullmatch("[wx][bt+]*", str(w)) for w in words)
    if not (opens or _WRITES.fullmatch(_name(node.func))):
        return []
    return [*given, node.func.value] if isinstance(node.func, ast.Attribute) else given


def _name(function: ast.expr) -> str:
    return getattr(function, "attr", None) or getattr(function, "id", "")
