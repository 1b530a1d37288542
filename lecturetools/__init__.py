"""What the ``lecturelib`` command runs: start, sheets, release, grading, the book and slides.

No notebook imports this package. It imports `lecturelib`, and never the other way round.
"""


class CourseError(Exception):
    """A fault that the user can mend. The command line shows its message and no traceback."""
