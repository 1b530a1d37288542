"""The two cells of a question: one shows the student's own instance, and one checks the answers."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from IPython.display import Markdown, display

from lecturelib.course.checks import running, watching
from lecturelib.course.checks.answers import summary
from lecturelib.course.checks.verdict import Verdict
from lecturelib.course.homework import entries
from lecturelib.course.homework.entries import ID_NAME, Outcome
from lecturelib.course.homework.sealed import Sealed, unpack

_NO_ID = Verdict(
    "no-id",
    "no-id",
    f'Type it between the quotes of `{ID_NAME} = ""` at the top of this notebook. Then choose '
    "Run → Run All Cells (in Colab, Runtime → Run all).",
)
_shown: dict[str, tuple[Sealed, str]] = {}  # by the question's id, with the ID that it was shown to


def show_question(question: str, variables: dict[str, Any], packed: str) -> None:
    """Display the instance that belongs to the ID among the notebook's `variables`."""
    if os.environ.get(running.GRADING):  # the grader goes by the instructor's own instances
        return
    _shown.pop(question, None)
    if not (student_id := _typed_id(variables)):
        display(_NO_ID)
        return
    sealed = unpack(packed)
    _shown[question] = sealed, student_id
    statement = sealed.statement(sealed.place_of(student_id))
    display(Markdown(f"*For the ID* {entries.quoted(student_id)}:\n\n{statement}"))


def check_question(question: str) -> Callable[[Callable[..., None]], None]:
    """Check the answers that the decorated function's parameters name, one for each part.

    For the grader it judges nothing. It displays a pass whose hint is the ID and the entries, as
    JSON, and the grader marks those where no code of the student's runs.
    """

    def run(test: Callable[..., None]) -> None:
        if os.environ.get(running.GRADING):
            names, variables = running.Check(test).names, test.__globals__
            typed = [entries.as_text(variables.get(name)) for name in names]
            student_id = entries.plain_id(variables.get(ID_NAME))
            display(Verdict("passed", hint=json.dumps([student_id, typed])))
            return
        this = _QuestionCheck(test, question=question)
        verdict = this.judge()
        details = [Markdown(entries.listed(this.outcomes))] if this.outcomes else []
        running.report(this, verdict, *details)

    return run


@dataclass
class _QuestionCheck(running.Check):
    question: str = ""
    outcomes: list[Outcome] = field(default_factory=list, init=False)

    @property
    def names(self) -> list[str]:
        """With the ID among them, the tally sees when that has changed."""
        return [ID_NAME, *super().names]

    def judge(self) -> Verdict:
        variables, names = self.test.__globals__, self.names[1:]
        if not (student_id := _typed_id(variables)):
            return _NO_ID
        sealed, shown_to = _shown.get(self.question, (None, ""))
        if not sealed or shown_to != student_id:
            hint = (
                f"The question has not been shown for the ID {entries.quoted(student_id)}. Run the "
                "cell above your answers, and answer the question that it shows."
            )
            return Verdict("not-attempted", "not-attempted", hint)
        if error := next(filter(None, map(watching.watcher.failure, names)), None):
            hint = (
                f"The cell with your answers failed with {summary(error)}\n"
                'A choice needs quotes, as in `"b"`. Correct that cell and run it, then this one.'
            )
            return Verdict("failed", "cell-failed", hint)
        typed = [entries.as_text(variables.get(name)) for name in names]
        outcomes = sealed.judge(sealed.place_of(student_id), typed)
        if (status := entries.status_of(outcomes)) == "not-attempted":
            return Verdict(status, status, "Replace the dots in the cell above, and run it.")
        self.outcomes = outcomes
        mistake = "wrong-value" if status == "failed" else None
        return Verdict(status, mistake, credit=entries.share_of(outcomes))


def _typed_id(variables: dict[str, Any]) -> str:
    """A cell that fails, as it does with no quotes around the ID, leaves the last ID in place."""
    return "" if watching.watcher.failure(ID_NAME) else entries.plain_id(variables.get(ID_NAME))
