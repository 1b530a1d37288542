"""The ``lecturelib`` command.

Each command is a module with ``add_arguments(parser)`` and ``run(args)``. Only the module of the
command being run is imported, so no command needs another's dependencies. A command that
hands options on to another program also has ``split_arguments(words)``.
"""

import argparse
import importlib
import math
import sys
from collections.abc import Sequence

from lecturetools import CourseError

# name: (module in lecturetools, summary)
COMMANDS = {
    "start": ("start", "lay the course out in a folder, and open it in JupyterLab"),
    "record": ("record", "run notebooks, and store them with their outputs"),
    "build": ("sheets.build", "generate exercises/ from solutions/"),
    "assign": ("sheets.assign", "make a homework from exercises and questions of any chapters"),
    "quiz": ("assessment.quiz.command", "write a quiz with varied numbers, for Canvas and Moodle"),
    "release": ("release", "write a copy of the course for students, with no solutions"),
    "grade": ("grading.command", "turn a folder or zip of submissions into marks and feedback"),
    "gradescope": (
        "grading.gradescope.command",
        "write an autograder for one sheet, for Gradescope",
    ),
    "exam": ("assessment.exam.command", "write versions of a paper exam, each with a key"),
    "book": ("publishing.book.command", "build the course as a static site"),
    "slides": (
        "publishing.slides.command",
        "make a deck to lecture from, out of one chapter or several",
    ),
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    argv = sys.argv[1:] if argv is None else list(argv)
    parser = argparse.ArgumentParser(
        prog="lecturelib", description="A Jupyter course on support vector machines."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    try:
        for name, (module_name, summary) in COMMANDS.items():
            command = commands.add_parser(name, help=summary, description=summary)
            if argv[:1] == [name]:
                module = importlib.import_module(f"lecturetools.{module_name}")
                module.add_arguments(command)
                if hasattr(module, "split_arguments"):
                    argv[1:], passed_on = module.split_arguments(argv[1:])
                    command.set_defaults(passed_on=passed_on)
        args = parser.parse_args(argv or ["--help"])
        _require_solver()
        return module.run(args) or 0
    except (CourseError, OSError) as error:
        print(f"lecturelib: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("lecturelib: interrupted", file=sys.stderr)
        return 130


def positive(text: str) -> float:
    """Read an option's value, which must be a number above 0."""
    try:
        if 0 < (value := float(text)) < math.inf:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number above 0, got {text!r}")


def _require_solver() -> None:
    """Without cvxopt every notebook would fail, and every submission would score 0."""
    try:
        importlib.import_module("cvxopt.misc")
    except Exception:
        try:  # qp has the advice, but also the cost of importing scikit-learn
            importlib.import_module("lecturelib.qp")
        except ImportError as error:
            raise CourseError(error) from error
