"""Run a restored notebook to its end, whatever its cells do.

After a cell that loops, floods, waits or crashes, the kernel is replaced, the sound cells before
it are run again, and grading goes on from the next cell.
"""

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from lecturelib.course.checks import Verdict, read_verdict
from lecturetools.grading.intake.saved_notebook import picture
from lecturetools.grading.run import confinement, kernel, workspace
from lecturetools.grading.run.installs import without_installs
from lecturetools.grading.run.kernel import Kernel, KernelStartError, Limits, Outcome
from lecturetools.grading.run.restore import Step
from lecturetools.grading.status import Status

# Cells that the student added are skipped once they have had this many times one cell's limit.
BUDGET = 10
_START_ATTEMPTS = 3  # where kernels need ports, two that start together can pick the same one
# Other errors may quote values, and a student's variables can hold a hidden check's inputs.
_QUOTED_ERRORS = {"SyntaxError", "IndentationError", "TabError", "NameError", "ModuleNotFoundError"}


@dataclass
class Result:
    """What is kept of running one cell. Plain data, so that it can be stored as JSON."""

    fault: str = ""
    error: str = ""
    verdict: str = ""
    mistake: str = ""
    hint: str = ""
    text: str = ""  # this and the pictures are for the marker, and never go to the student
    pictures: list[str] = field(default_factory=list)
    credit: float = 0  # the share of the points that a failed check still gives
    in_parts: dict[str, str] = field(default_factory=dict)  # as in a `Verdict`


async def execute(
    steps: Sequence[Step], limits: Limits, results: list[Result] | None = None
) -> list[Result]:
    """Run the code cells ``steps`` in an empty folder, and return a result for each.

    A caller that may cancel the run gives an empty list as ``results``, which fills as cells end.
    """
    if limits.confined:
        confinement.require()
    run = _Run(steps, limits, [] if results is None else results)
    failures = 0
    with workspace.create(limits.confined, limits.hidden) as space:
        while len(run.results) < len(steps):
            try:
                async with kernel.start(space, limits) as python:
                    await run.until_fault(python)
            except KernelStartError:
                failures += 1
                if failures == _START_ATTEMPTS:
                    raise
    return run.results


@dataclass
class _Run:
    steps: Sequence[Step]
    limits: Limits
    results: list[Result] = field(default_factory=list)
    replay: list[tuple[str, float]] = field(default_factory=list)
    spent: float = 0

    async def until_fault(self, python: Kernel) -> None:
        for index, (source, seconds) in enumerate(self.replay):
            if (await python.run(source, seconds)).fault:
                del self.replay[index]
                return
        for step in self.steps[len(self.results) :]:
            if step.role == "added" and self.spent > BUDGET * self.limits.seconds:
                self.results.append(Result(fault=Status.TIMEOUT))
                continue
            # The course's imports are slow on a cold disk, which is no fault of the student's.
            set_up = step.role == "given" and not step.exercise
            seconds = kernel.START_SECONDS if set_up else 0
            source = without_installs(step.cell.source)
            outcome = await python.run(source, seconds)
            if set_up and step.cell.id and not self.results and (outcome.fault or outcome.error):
                raise KernelStartError(
                    f"the course's first cell gave: {outcome.fault or outcome.error} "
                    f"{outcome.message}".strip()
                )
            self.results.append(_result(step, outcome))
            if step.role == "added":
                self.spent += self.limits.seconds if outcome.fault else outcome.seconds
            if step.role != "check":
                self.replay.append((_definitions(source) if outcome.fault else source, seconds))
            if outcome.fault:
                return


def _result(step: Step, outcome: Outcome) -> Result:
    if outcome.fault:
        return Result(fault=outcome.fault)
    error = outcome.error[:60]
    if error in _QUOTED_ERRORS and step.role != "check":
        error += f": {outcome.message[:200]}"
    if step.role == "check":
        verdict = None
        with suppress(KeyError, AttributeError):  # the student's code can display anything
            verdict = read_verdict(outcome.outputs)
        # A real verdict agrees with how the cell ended. Any other was displayed by the answer.
        if verdict is None or error != ("" if verdict.status == "passed" else "CheckFailed"):
            verdict = Verdict("failed", "unfinished", "Your code kept the check from finishing.")
        credit = verdict.credit if isinstance(verdict.credit, float) else 0
        return Result(
            verdict=str(verdict.status),
            mistake=str(verdict.mistake or ""),
            hint=str(verdict.hint),
            credit=min(max(0, credit), 1),
            in_parts=dict(verdict.in_parts),
        )
    if step.role != "added":
        return Result(error=error)
    pictures, text = [], ""
    for output in outcome.outputs:
        if url := picture(output.get("data")):
            pictures.append(url)
        else:
            text += output.get("text") or f"{output.get('data', {}).get('text/plain', '')}\n"
    return Result(error=error, text=text[:3000], pictures=pictures[:4])


def _definitions(source: str) -> str:
    """Keep the harmless part of a faulty cell: a right function often sits above a bad trial.

    >>> print(_definitions("n = 2\\ndef f(): return n\\nname = input()\\nwhile True: f()"))
    n = 2
    def f():
        return n
    """

    def harmless(node: ast.stmt) -> bool:
        if isinstance(node, ast.Assign):
            return not any(isinstance(n, ast.Call | ast.comprehension) for n in ast.walk(node))
        return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)

    try:
        return "\n".join(ast.unparse(node) for node in ast.parse(source).body if harmless(node))
    except (SyntaxError, ValueError, RecursionError):
        return ""
