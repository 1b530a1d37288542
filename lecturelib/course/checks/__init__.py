"""Checks for exercises: a hint in place of a traceback, and a verdict that a grader can read.

This package knows no exercise. What is right for each one is written in its own notebook.
"""

from lecturelib.course.checks import watching
from lecturelib.course.checks.claims import CheckFailed, as_array, expect, require
from lecturelib.course.checks.forbidden import SVMS
from lecturelib.course.checks.running import GRADING, check, part, show
from lecturelib.course.checks.secret import secret
from lecturelib.course.checks.tally import tally
from lecturelib.course.checks.verdict import Verdict, read_verdict

__all__ = [
    "GRADING",
    "SVMS",
    "CheckFailed",
    "Verdict",
    "as_array",
    "check",
    "expect",
    "part",
    "read_verdict",
    "require",
    "secret",
    "show",
    "tally",
]

watching.start()
