"""Run a check on the answers in a notebook, and turn whatever happens into a verdict."""

import functools
import inspect
import linecache
import os
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from IPython import get_ipython
from IPython.display import display

from lecturelib.course.checks import watching
from lecturelib.course.checks.answers import explain_crash, fetch, summary
from lecturelib.course.checks.claims import CheckFailed, MalformedMistakeError
from lecturelib.course.checks.forbidden import Forbidden
from lecturelib.course.checks.given import isolated
from lecturelib.course.checks.verdict import Verdict

GRADING = "LECTURELIB_GRADING"
"""The environment variable that makes a check raise unless it passes."""

# Set by nbgrader's Validate button and by its autograder. Both take "no error" for a pass.
_NBGRADER = "NBGRADER_EXECUTION"

NOT_READY = "Run this cell again once the check above passes."

# The hints of these mistakes quote values, from which a hidden input could be worked out.
_QUOTING = {"wrong-value", "rounding", "shape", "not-finite", "error", "unusable"}
_HIDDEN = "Your answer passes the visible checks, but not the hidden ones."
_OTHER_INPUTS = (
    "They use other inputs of the same kind. Look for a number or a size from the examples that "
    "is written into your code."
)


@dataclass
class Check:
    """A check function, and what it needs in order to judge the notebook's current answers."""

    test: Callable[..., None]
    forbidden: Forbidden = field(default_factory=lambda: Forbidden([]))
    hint: str = ""
    _blanks: dict[str, Verdict] = field(default_factory=dict, init=False)
    _parts: dict[str, Verdict] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        # The decorator has been looked up by now, and the answers need the student's own names.
        watching.watcher.given.put_back()
        self._given = watching.watcher.given.values()

    @property
    def names(self) -> list[str]:
        """The answers that it takes."""
        return list(inspect.signature(self.test).parameters)

    def judge(self) -> Verdict:
        """Run the check, and display nothing."""
        try:
            self._run()
        except (Exception, SystemExit) as error:
            # Outside every part, so nothing is earned. A blank answer is the likeliest cause.
            verdict = self._explain(error)
            return next(iter(self._blanks.values()), verdict)
        return self._total()

    def _run(self) -> None:
        """Call the function on the answers, unless all of them are blank."""
        self._blanks, self._parts = {}, {}
        _running.append(self)
        try:
            answers = [self._answer(name) for name in self.names]
            if not self._blanks or len(self._blanks) < len(answers):
                isolated(self.test, self._given)(*answers)
        finally:
            _running.pop()

    def demonstrate(self) -> bool:
        """Run a demonstration, and return whether its answers were there. Raise any other error."""
        try:
            self._run()
        except (Exception, SystemExit) as error:
            if self._blanks or self._explain(error).status == "not-attempted":
                return False
            raise
        return not self._blanks

    def record_part(self, name: str, error: BaseException | None) -> None:
        """Note how one block of a part ended. The part keeps its first failure."""
        if self._parts.setdefault(name, Verdict("passed")).status == "passed" and error:
            verdict = self._explain(error)
            self._parts[name] = self._blanks.get(name, verdict)

    def _answer(self, name: str) -> Any:
        try:
            _refuse_stale(name)
            return fetch(name, self.test, self.forbidden)
        except CheckFailed as failure:
            if failure.mistake not in ("not-attempted", "cell-failed"):
                raise
            self._blanks[name] = self._explain(failure)
            return ...

    def _total(self) -> Verdict:
        names = [name for name, verdict in self._parts.items() if verdict.status != "passed"]
        failed = [self._parts[name] for name in names]
        if not failed:
            return next(iter(self._blanks.values()), Verdict("passed"))
        right = len(self._parts) - len(failed)
        first = next((verdict for verdict in failed if verdict.status == "failed"), failed[0])
        hints = list(dict.fromkeys(verdict.hint for verdict in failed))
        named = {
            each.mistake: each.hint for each in failed if each.status == "failed" and each.mistake
        }
        in_parts = named if len(named) > 1 else {}
        if not right:
            return replace(first, hint="\n".join(hints), in_parts=in_parts)
        count = f"{right} of {len(self._parts)} parts passed. Still to do: {', '.join(names)}."
        return Verdict(
            "failed",
            first.mistake,
            "\n".join([count, *hints]),
            first.hidden,
            right / len(self._parts),
            in_parts,
        )

    def _explain(self, error: BaseException) -> Verdict:
        if isinstance(error, MalformedMistakeError):
            raise error
        failure = error if isinstance(error, CheckFailed) else explain_crash(error, self.test)
        failure = failure or _unusable(error)
        general = self.hint if failure.mistake == "wrong-value" and not failure.advice else ""
        if _in_hidden_part(error, self.test):
            hint = failure.hint
            if failure.mistake in _QUOTING:
                hint = f"{_OTHER_INPUTS} {failure.advice or general}"
            return Verdict("failed", failure.mistake, f"{_HIDDEN} {hint}".strip(), hidden=True)
        status = "not-attempted" if failure.mistake == "not-attempted" else "failed"
        return Verdict(status, failure.mistake, f"{failure.hint} {general}".strip())


@dataclass(frozen=True)
class Run:
    """A check's latest verdict, with the number of cells run and the notebook's variables then."""

    check: Check
    verdict: Verdict
    cells_run: int
    variables: dict[str, Any]


latest_runs: dict[str, Run] = {}  # by the name of the check function
_statuses: dict[str, str] = {}  # of the latest check on each answer
_running: list[Check] = []


def check(
    test: Callable[..., None] | None = None, *, forbid: Iterable[Any] = (), hint: str = ""
) -> Any:
    """Run the decorated function at once, and display the verdict.

    Each parameter of the function names an answer, which is looked up in the notebook. Its other
    names mean what Python and the sheet's given cells made them mean. A failure raises nothing, so
    that Run All carries on, unless ``LECTURELIB_GRADING`` is set or nbgrader runs the notebook.

    Parameters
    ----------
    test : function
        Makes its claims with `expect`, `require` and `as_array`.
    forbid : list of functions, classes, modules or `SVMS`
        What the answers may not use. The check itself may.
    hint : str
        What to look at when a value is wrong and nothing more particular is known.

    Examples
    --------
    >>> from lecturelib.course.checks import expect
    >>> half = 0.5
    >>> @check
    ... def check_half(half):
    ...     expect(2 * half, 1, "twice `half`")
    Verdict(status='passed', mistake=None, hint='', hidden=False, credit=1.0)
    """
    if test is None:
        return functools.partial(check, forbid=forbid, hint=hint)
    this = Check(test, Forbidden(forbid), hint)
    report(this, this.judge())
    return None


def report(this: Check, verdict: Verdict, *details: Any) -> None:
    """Display a verdict and any `details`, and keep it for the tally."""
    variables = dict(this.test.__globals__)
    cells_run = len(watching.history(variables))
    latest_runs[this.test.__name__] = Run(this, verdict, cells_run, variables)
    _statuses.update(dict.fromkeys(this.names, verdict.status))
    display(verdict, *details)
    if not verdict.done and (os.environ.get(GRADING) or os.environ.get(_NBGRADER)):
        raise CheckFailed(f"{verdict.mistake}: {verdict.hint}")


@contextmanager
def part(name: str) -> Iterator[None]:
    """Mark a block of a check as one part. Each part earns an equal share of the points.

    A failure ends only its own block. Blocks with the same name make one part. Name a part after
    its answer, and a student who leaves that answer blank is told so.

    Examples
    --------
    >>> from lecturelib.course.checks import expect
    >>> half, third = 0.5, ...
    >>> def check_both(half, third):
    ...     with part("half"):
    ...         expect(half, 1 / 2, "`half`")
    ...     with part("third"):
    ...         expect(third, 1 / 3, "`third`")
    >>> Check(check_both).judge().credit
    0.5
    """
    try:
        yield
    except (Exception, SystemExit) as error:
        _running[-1].record_part(name, error)
    else:
        _running[-1].record_part(name, None)


def show(demonstration: Callable[..., None]) -> None:
    """Run the decorated function on the answers that it names, unless they are blank or wrong.

    An error in it is displayed, and does not stop the notebook.

    Examples
    --------
    >>> half = ...
    >>> @show
    ... def double(half):
    ...     print(2 * half)
    Run this cell again once the check above passes.
    """
    # A figure's title says what a right answer shows, so it must not stand over a wrong one.
    this = Check(demonstration)
    try:
        if any(_statuses.get(name) == "failed" for name in this.names) or not this.demonstrate():
            print(NOT_READY)
    except (Exception, SystemExit):
        if not (shell := get_ipython()):
            raise
        shell.showtraceback()  # and Run All carries on to the later exercises


def _refuse_stale(name: str) -> None:
    """A cell that fails leaves the answer of its last run in place.

    The grader runs each cell once, so whatever answer it finds is in the submitted notebook.
    """
    error = watching.watcher.failure(name)
    if error is not None and not os.environ.get(GRADING):
        raise CheckFailed(
            f"cell-failed: The cell that sets `{name}` failed with {summary(error)}\n"
            "Correct that cell and run it. Then run this check again."
        )


def _unusable(error: BaseException) -> CheckFailed:
    return CheckFailed(
        "unusable: The check could not work with your answer. Does it have the form that the "
        f"exercise asks for, and has the first cell of the notebook been run?\n{summary(error)}"
    )


def _in_hidden_part(error: BaseException, test: Callable[..., None]) -> bool:
    code = test.__code__
    # A part in a helper function catches the error before it reaches the check's own frame.
    for frame, line in [*traceback.walk_tb(error.__traceback__), *traceback.walk_stack(None)]:
        if frame.f_code is code:
            above = "".join(linecache.getlines(code.co_filename)[:line])
            return above.count("BEGIN HIDDEN TESTS") > above.count("END HIDDEN TESTS")
    return False
