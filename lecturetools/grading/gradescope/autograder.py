"""Grade the one submission in a Gradescope container, and write ``results/results.json``.

The notebook runs twice. The run with the hidden checks gives the scores, which show after the due
date. The run without them gives the report that shows at once.
"""

import builtins
import json
import shutil
import sys
import tempfile
import time
from asyncio import run, wait_for
from contextlib import suppress
from pathlib import Path
from typing import Any

from lecturelib.course.homework import entries
from lecturetools import CourseError
from lecturetools.grading.gradescope import plan
from lecturetools.grading.intake.downloads import is_notebook
from lecturetools.grading.intake.saved_notebook import Notebook, read_submission
from lecturetools.grading.intake.submissions import Entry, read_batch, stored_copy
from lecturetools.grading.marks import scores, typed_ids
from lecturetools.grading.marks.mark_sheets import MarkSheet
from lecturetools.grading.run import confinement
from lecturetools.grading.run.execute import Result, execute
from lecturetools.grading.run.kernel import Limits
from lecturetools.grading.run.restore import Master
from lecturetools.grading.status import Status
from lecturetools.sheets import Assignment

# Past Gradescope's limits a submission gets nothing at all, so the notebook is stopped sooner.
_SHARE_OF_TIME = 0.9
_OWN_MEGABYTES = 170  # for this process, and for a cell that overshoots between two samples
_OUT_OF_TIME = "The notebook took too long in all. The cells that were left count as timed out."
_NO_REPORT = "The notebook was graded, but is so slow that no time was left for this report."


def main(root: Path) -> None:
    """Grade ``root/submission``. If the grader fails, it writes no results rather than a 0."""
    began, out = time.monotonic(), root / "results" / "results.json"
    out.unlink(missing_ok=True)
    settings = plan.Plan.read(root / "source" / plan.FILE)
    deadline = began + _SHARE_OF_TIME * 60 * settings.minutes
    limits = Limits(
        settings.seconds, settings.megabytes - _OWN_MEGABYTES, confined=confinement.holds()
    )
    entry, notebook = _find(root / "submission", settings)
    full, complete = _grade(entry, notebook, settings.full, limits, deadline)
    visible, checked = _grade(entry, notebook, settings.visible, limits, deadline)
    output = _report(visible, settings.full.name)
    if not checked:
        output = _NO_REPORT if complete else _OUT_OF_TIME

    tests = [_test(score) for score in full.scores if not score.exercise.written]
    # Without a status, Gradescope shows 0 points out of 0 as passed.
    status = "passed" if checked and _all_passed(visible) else "failed"
    report = {"name": "Your notebook", "status": status, "visibility": "visible"}
    results = {
        "score": round(sum(test["score"] for test in tests), 6),
        "execution_time": round(time.monotonic() - began),
        "visibility": "after_due_date",
        "stdout_visibility": "hidden",
        "tests": [report | {"output": output}, *tests, *_id_flags(full, root)],
    }
    out.parent.mkdir(exist_ok=True)
    out.write_text(json.dumps(results, indent=1), encoding="utf-8")
    print(f"Status: {full.status}")  # for the instructor


def _find(submission: Path, settings: plan.Plan) -> tuple[Entry, Notebook | None]:
    """Choose the notebook that counts among the files handed in, as ``lecturelib grade`` does."""
    name = settings.full.name
    masters = {sheet.name: Master(sheet) for sheet in (settings.full, *settings.relatives)}
    with tempfile.TemporaryDirectory() as scratch:
        batch, state = Path(scratch, "batch"), Path(scratch, "state")
        shutil.copytree(submission, batch / "student", symlinks=True)
        try:
            entries = read_batch(batch, state, masters, print)
        except CourseError:  # it has no notebook, or only one of a sheet that is not in the plan
            entries = []
        for entry in entries:
            if entry.assignment == name and entry.notebook:
                notebook = read_submission(stored_copy(state, entry.notebook).read_bytes())
                assert isinstance(notebook, Notebook)
                return entry, notebook
    faults = [e.statuses[0] for e in entries if not e.notebook and e.statuses != [Status.MISSING]]
    has_notebook = entries or any(is_notebook(path.name) for path in submission.rglob("*"))
    otherwise = Status.WRONG_NOTEBOOK if has_notebook else Status.NO_NOTEBOOK
    return Entry("student", name, "", statuses=faults[:1] or [otherwise]), None


def _grade(
    entry: Entry, notebook: Notebook | None, sheet: Assignment, limits: Limits, deadline: float
) -> tuple[scores.Grade, bool]:
    """Return the grade, and whether every cell had its turn before the deadline."""
    work = Master(sheet).restore(notebook) if notebook else None
    steps = scores.program(work) if work else []
    results: list[Result] = []
    with suppress(TimeoutError):
        run(wait_for(execute(steps, limits, results), deadline - time.monotonic()))
    left = [Result(fault=Status.TIMEOUT) for _ in steps[len(results) :]]
    grade = scores.grade_entry(entry, sheet.exercises, work, results + left, MarkSheet(Path()))
    return grade, not left


def _all_passed(grade: scores.Grade) -> bool:
    automatic = [score for score in grade.scores if not score.exercise.written]
    return all(score.status in ("passed", "recorded") for score in automatic)


def _test(score: scores.Score) -> dict[str, Any]:
    exercise, output = score.exercise, f"{score.verdict} {score.hint}".strip()
    if score.attempt and score.attempt.student_id:
        parts = entries.listed(score.attempt.outcomes).replace("**", "")
        output = f"{score.verdict} For the ID {score.attempt.student_id}:\n{parts}"
    return {
        "name": f"Exercise {exercise.number}: {exercise.title}",
        "score": score.points,
        "max_score": exercise.points,
        "output": output,
        "visibility": "after_due_date",
    }


def _id_flags(grade: scores.Grade, root: Path) -> list[dict[str, Any]]:
    """Compare the typed ID with Gradescope's roster, in results that only the instructor sees."""
    own, path = None, root / "submission_metadata.json"
    if grade.typed_ids and path.exists():
        users = json.loads(path.read_bytes()).get("users", [])
        own = [str(user[key]) for user in users for key in ("sid", "email") if user.get(key)]
    hidden = {"status": "failed", "visibility": "hidden"}
    return [
        hidden | {"name": f"Needs a look: {kind}", "output": detail}
        for kind, detail in typed_ids.of_one(grade, own or None)
    ]


def _report(grade: scores.Grade, name: str) -> str:
    """What a student sees at once. It quotes nothing from their code, which can read the plan."""
    lines = [s.meaning for s in grade.statuses if s not in (Status.OK, Status.TO_BE_MARKED)]
    if not grade.work:
        return f"Nothing was graded. {lines[0]} Hand in your copy of {name}.ipynb."
    numbers = {score.exercise.id: score.exercise.number for score in grade.scores}
    for step, result in grade.troubles:
        kind = result.error.partition(":")[0]
        where = f"exercise {numbers[step.exercise]}" if step.exercise in numbers else "the set-up"
        if kind:
            lines.append(
                f"A cell in {where} raised {kind if kind in dir(builtins) else 'an error'}."
            )
    lines = [*dict.fromkeys(lines), "With the checks that are in your notebook:"]
    for score in grade.scores:
        outcome = score.verdict
        if score.exercise.written:
            outcome = "Answered. It is marked by hand." if score.cells else "No answer was found."
        lines.append(f"  Exercise {score.exercise.number}, {score.exercise.title}: {outcome}")
    lines.append("Your score uses hidden checks as well, and shows after the due date.")
    return "\n".join(lines)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
