"""What a homework imports for its questions, in which each student has their own numbers."""

from lecturelib.course.homework.cells import check_question, show_question

__all__ = ["check_question", "show_question"]
