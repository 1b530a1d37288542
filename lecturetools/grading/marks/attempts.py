"""Mark a question in which each student has their own numbers.

The notebook only reports the ID and the entries. They are marked here, against the instructor's
pool, so nothing else in a submission can change the mark.
"""

import json
from dataclasses import dataclass

from lecturelib.course.homework import entries
from lecturelib.course.homework.entries import Outcome
from lecturetools.grading.run.execute import Result
from lecturetools.sheets.pool import Pool


@dataclass(frozen=True)
class Attempt:
    """The ID that a student typed, and what became of each part. Without an ID it has no parts."""

    pool: Pool
    student_id: str
    outcomes: list[Outcome]

    @property
    def mistakes(self) -> list[tuple[str, str]]:
        """The name of the mistake in each part that has one, with its hint in Markdown."""
        wrong = (own for own in self.outcomes if own.status in ("wrong", "unreadable"))
        return [(own.mistake or own.status, own.hint) for own in wrong]

    def feedback(self, with_solution: bool) -> str:
        """Return the student's own question and the outcome of each part, in Markdown."""
        if not self.student_id:
            return "The question follows from the student ID, and the notebook has none."
        place = self.pool.place_of(self.student_id)
        paragraphs = [
            f"**Your question**, for the ID {entries.quoted(self.student_id)}:",
            self.pool.statement(place),
            "**Your answers**",
            entries.listed(self.outcomes),
            *(["**Worked solution**", self.pool.solution(place)] if with_solution else []),
        ]
        return "\n\n".join(paragraphs)


def read_attempt(pool: Pool, check: Result) -> Attempt | None:
    """Mark what a question's check reported, or return None if it did not get that far."""
    try:
        report = json.loads(check.hint)
    except (ValueError, RecursionError):
        return None
    match report:  # the student's code can display anything
        case [str(typed_id), list(typed)] if len(typed) == len(pool.is_choice):
            if not (student_id := entries.plain_id(typed_id)):
                return Attempt(pool, "", [])
            texts = [entries.as_text(entry) for entry in typed]
            return Attempt(pool, student_id, pool.judge(pool.place_of(student_id), texts))
    return None
