"""The last cell of an exercise sheet: where the student stands, and what is left."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from lecturelib.course.checks import running
from lecturelib.course.checks.watching import history, names_set

_HAND_IN = """\
This tally sees only the cells that you have run since the kernel started. It does not see an edit
until you run the edited cell. To bring it up to date, run all cells.

To hand in: restart the kernel and run all cells, check this tally, and save. Then submit this
.ipynb file where your instructor asks. Grading repeats each check on other inputs."""


class Row(NamedTuple):
    """One exercise. ``check`` is the name of its check function, or "" if it is marked by hand."""

    number: int
    title: str
    points: float
    core: bool
    check: str
    shared: tuple[str, ...] = ()  # its variables that another exercise also sets
    choices: float = 0  # how many of its points are for choices, which only the grader marks


def tally(exercises: Iterable[tuple]) -> None:
    """Print the checks passed, the points earned, what is left and how to hand in.

    Parameters
    ----------
    exercises : list of tuples
        A `Row` for each exercise. ``lecturelib build`` writes the list.

    Examples
    --------
    >>> tally([(1, "The margin", 2, True, "check_margin"), (2, "A proof", 5, False, "")])
    ... # doctest: +ELLIPSIS
    0 of 1 checks passed, 0 of 2 points; exercise 2 is marked by hand.
    <BLANKLINE>
    Left to do:
      Exercise 1 (core), The margin: its check has not been run since the kernel started.
    ...
    """
    if os.environ.get(running.GRADING):
        return
    rows = [Row(*exercise) for exercise in exercises]
    standings = {row: _standing(row) for row in rows if row.check}
    passed = sum(not words for _, words in standings.values())
    points = round(sum(row.points * credit for row, (credit, _) in standings.items()), 2)
    choices = sum(row.choices for row in rows)
    line = (
        f"{passed} of {len(standings)} checks passed{' or recorded' * bool(choices)}, "
        f"{points:g} of {round(sum(row.points for row in standings) - choices, 2):g} points"
    )
    if choices:
        where = numbered([row.number for row in rows if row.choices])
        line += f"; choices in {where}, worth {round(choices, 2):g} more, are marked later"
    if written := [row.number for row in rows if not row.check]:
        line += f"; {numbered(written)} {'is' if len(written) == 1 else 'are'} marked by hand"
    print(f"{line}.")

    by_hand = (0, "a written answer. This cell cannot see whether you have written it")
    states = {row: standings.get(row, by_hand) for row in sorted(rows, key=lambda r: not r.core)}
    if left := [(row, words) for row, (_, words) in states.items() if words]:
        print("\nLeft to do:")
        for row, words in left:
            print(f"  Exercise {row.number}{' (core)' * row.core}, {row.title}: {words}.")
    print(f"\n{_HAND_IN}")


def numbered(numbers: list[int]) -> str:
    """Name some exercises in a sentence.

    >>> numbered([6]), numbered([1, 2, 5])
    ('exercise 6', 'exercises 1, 2 and 5')
    """
    *most, last = map(str, numbers)
    return f"exercises {', '.join(most)} and {last}" if most else f"exercise {last}"


def _standing(row: Row) -> tuple[float, str]:
    """The share of its points that an exercise has earned, and what is left to do, if anything."""
    run = running.latest_runs.get(row.check)
    if run is None:
        return 0, "its check has not been run since the kernel started"
    if _has_changed(run, row.shared):
        return 0, "the answer has changed since its check ran. Run the answer and the check again"
    if run.verdict.done:
        return run.verdict.credit, ""
    if run.verdict.status == "no-id":
        return 0, "your student ID is missing"
    if run.verdict.status == "not-attempted":
        return 0, "not attempted yet"
    return run.verdict.credit, f"{'partly right' if run.verdict.credit else 'not right yet'}"


def _has_changed(run: running.Run, shared: tuple[str, ...]) -> bool:
    """Whether a new version of the answer was run, or something that it uses now differs."""
    variables = run.check.test.__globals__
    cells = history(variables)
    earlier, later = cells[: run.cells_run], cells[run.cells_run :]
    for name in set(run.check.names) - set(shared):
        checked = [source for source in earlier if name in names_set(source)][-1:]
        newest = [source for source in later if name in names_set(source)][-1:]
        if newest and newest != checked:
            return True
    # A variable that a later exercise has set is put back while the answer is judged again.
    now = {name: variables[name] for name in shared if name in variables and name in run.variables}
    variables.update({name: run.variables[name] for name in now})
    try:
        if not (run.verdict.credit or run.verdict.done):
            return False
        again = run.check.judge()
        return again.credit < run.verdict.credit or again.done < run.verdict.done
    finally:
        variables.update(now)
