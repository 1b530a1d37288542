"""Follow the cells that a notebook runs, from the one that imports the checks onwards."""

import re
import sys
import traceback
from typing import Any, NamedTuple

from IPython import get_ipython

from lecturelib.course.checks.given import Given, is_given

_SETS = re.compile(r"^(?:(?:def|class) +(\w+)|([\w, ()\[\]]+?)(?::[^=\n]+)?=(?!=))", re.MULTILINE)


class _Failure(NamedTuple):
    error: BaseException
    left: Any  # the value that the name kept


class Watcher:
    """Knows what the sheet gave a notebook, and which names a failed cell did not get to set."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self.given = Given(variables)
        self._variables = variables
        self._failures: dict[str, _Failure] = {}
        self._set_by_cell: dict[str, set[str]] = {}  # by the cell's id, where the editor sends it

    def watch(self, shell: Any) -> None:
        """Have IPython report each cell. Given cells that have run already count as just run."""
        self.given.guard(sys.modules[__package__])
        for source in filter(is_given, history(self._variables)[:-1]):
            self.given.after_cell(source)
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

    def failure(self, name: str) -> BaseException | None:
        """The error that kept a cell from setting `name`, unless it has been set since."""
        found = self._failures.get(name)
        return found.error if found and self._variables.get(name) is found.left else None

    def _before(self, info: Any) -> None:
        self.given.before_cell(info.raw_cell)

    def _after(self, result: Any) -> None:
        if result is None:  # the cell was interrupted before it began
            return
        source, cell = result.info.raw_cell, getattr(result.info, "cell_id", None)
        self.given.after_cell(source)

        error = result.error_before_exec or result.error_in_exec
        lines = source.lstrip("\n").split("\n")
        reached = len(lines) if error is None else self._lines_finished(error, lines)
        done, missed = (names_set("\n".join(part)) for part in (lines[:reached], lines[reached:]))
        if cell and result.error_before_exec:  # the typing error may be in the name itself
            missed |= self._set_by_cell.get(cell, set())
        elif cell:
            self._set_by_cell[cell] = done | missed
        for name in done:
            self._failures.pop(name, None)
        for name in missed:
            self._failures[name] = _Failure(error, self._variables.get(name))

    def _lines_finished(self, error: BaseException, lines: list[str]) -> int:
        """Count the lines above the statement that failed. After a syntax error there are none."""
        for frame, number in traceback.walk_tb(error.__traceback__):
            if frame.f_globals is self._variables:
                starts = (n for n, line in enumerate(lines[:number]) if re.match(r"\w", line))
                return max(starts, default=0)
        return 0


def names_set(source: str) -> set[str]:
    r"""Return the names that a cell's unindented lines set. The cell need not be valid Python.

    Examples
    --------
    >>> sorted(names_set("w, b = (1, 2\ndef f(x:\n    z = 1\nprint(w, end='')\nX[i] = 0\nn == 2"))
    ['b', 'f', 'w']
    """
    targets = (target for found in _SETS.findall(source) for target in found)
    return {
        name
        for target in targets
        if not re.search(r"^ |\w *[(\[]", target)  # indented, a call, or an entry of an array
        for name in re.findall(r"\w+", target)
    }


def history(variables: dict[str, Any]) -> list[str]:
    """The cells that a notebook has run. This is IPython's ``In``, which a student may have set."""
    return variables.get("_ih", [])


def start() -> None:
    """Watch the notebook that is importing the checks. Outside IPython, do nothing."""
    if _shell:
        watcher.watch(_shell)


_shell = get_ipython()
watcher = Watcher(_shell.user_ns if _shell else {})
