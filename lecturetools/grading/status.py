"""What became of a submission."""

from enum import StrEnum


class Status(StrEnum):
    """The words of the ``status`` column, most serious first."""

    MISSING = "missing"
    NO_NOTEBOOK = "no notebook"
    EMPTY = "empty file"
    BROKEN_JSON = "broken JSON"
    UNREADABLE = "unreadable file"
    TOO_LARGE = "file too large"
    WRONG_NOTEBOOK = "wrong notebook"
    NOT_RUN = "not run"
    UNSETTLED = "override to settle"
    NO_ID = "no ID"
    TWO_SUBMISSIONS = "two submissions"
    TIMEOUT = "timeout"
    DEAD_KERNEL = "dead kernel"
    MEMORY = "runaway memory"
    OUTPUT = "runaway output"
    INPUT = "waits for input()"
    RESTORED = "checks restored"
    INSTALL = "install skipped"
    LATE = "late"
    TO_BE_MARKED = "to be marked"
    OK = "ok"

    @property
    def meaning(self) -> str:
        """A sentence for the student and the instructor."""
        return _MEANINGS[self]


_MEANINGS = {
    Status.MISSING: "Nothing was handed in for this assignment.",
    Status.NO_NOTEBOOK: "What was handed in holds no .ipynb file.",
    Status.EMPTY: "The file is empty.",
    Status.BROKEN_JSON: "The file is cut short or damaged, or is not a notebook.",
    Status.UNREADABLE: "The file could not be opened: it is a link, protected or damaged.",
    Status.TOO_LARGE: "The file is too large to grade. Clear its outputs.",
    Status.WRONG_NOTEBOOK: "The notebook is not this assignment's exercises.",
    Status.NOT_RUN: "The grader failed, not the notebook. The next run tries again.",
    Status.UNSETTLED: "The instructor has yet to settle a score. Until then there is no total.",
    Status.NO_ID: "The student ID at the top is missing, so questions that need it earn nothing.",
    Status.TWO_SUBMISSIONS: "More than one notebook was handed in; one of them was graded.",
    Status.TIMEOUT: "A cell ran past the time limit, as an endless loop does, and was stopped.",
    Status.DEAD_KERNEL: "A cell ended or crashed Python.",
    Status.MEMORY: "A cell went past the memory limit and was stopped.",
    Status.OUTPUT: "A cell printed past the output limit and was stopped.",
    Status.INPUT: "A cell waited for somebody to type, and was stopped.",
    Status.RESTORED: "Check cells were deleted, repeated or changed. The course's own were used.",
    Status.INSTALL: "A command that installs packages was left out. The rest of its cell was run.",
    Status.LATE: "It was handed in after the due date.",
    Status.TO_BE_MARKED: "Written answers are still to be marked; their points are not yet in.",
    Status.OK: "Graded in full.",
}
