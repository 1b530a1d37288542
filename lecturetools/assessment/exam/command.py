"""``lecturelib exam``: choose the questions, draw each version's numbers, and write the files."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from lecturelib.questions import Question
from lecturetools import CourseError, material
from lecturetools.assessment import private, selection, variants
from lecturetools.assessment.exam import latex, pages
from lecturetools.assessment.exam.paper import Paper, Written
from lecturetools.assessment.exam.written import written_exercises
from lecturetools.assessment.phrases import counted
from lecturetools.cli import positive
from lecturetools.files import Kind

_EXERCISE = re.compile(r".+\.[0-9]+(=.*)?")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "which",
        nargs="+",
        metavar="WHICH",
        help="chapters such as 1-4, questions by name, or written exercises such as 2.6 or 2.6=8",
    )
    parser.add_argument(
        "--minutes",
        type=positive,
        metavar="M",
        help="choose a balanced set of the questions that fits this time (default: ask them all)",
    )
    parser.add_argument(
        "--versions",
        type=int,
        default=2,
        metavar="N",
        help="how many versions, which ask the same with other numbers (default: %(default)s)",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="where the papers and keys go"
    )


def run(args: argparse.Namespace) -> None:
    """Write each version as HTML and as LaTeX, and its key as HTML."""
    if not 1 <= args.versions <= len(ascii_uppercase):
        raise CourseError(f"Give --versions a number from 1 to 26, not {args.versions}.")
    seed = private.open_folder(args.out, Kind.EXAM)
    words = [word.strip(",") for word in args.which if word.strip(",")] or args.which
    written = written_exercises([word for word in words if _EXERCISE.fullmatch(word)])
    which = [word for word in words if not _EXERCISE.fullmatch(word)]
    left = _time_left(args.minutes, written, needed=bool(which))
    drawn = [
        variants.draw(name, args.versions, seed)
        for name in (selection.choose(which, left, seed) if which else [])
    ]
    made: dict[str, bytes] = {}
    for index, version in enumerate(ascii_uppercase[: args.versions]):
        asked = [each.instances[index % len(each.instances)] for each in drawn]
        items: tuple[Question | Written, ...] = (*asked, *written)
        minutes = args.minutes or sum(item.minutes for item in items)
        paper = Paper(material.title(), version, items, minutes)
        made |= _files(paper)
    report = private.deliver(made, args.out, seed)

    _print_contents(paper.items)
    print(*(each.notice + "\n" for each in drawn if each.notice), sep="", end="")
    if unknown := latex.beyond_pdflatex(made["A.tex"].decode()):
        print(f"pdflatex may not know {' '.join(unknown)}. Replace them in the .tex files.")
    print(f"{report}\nPrint {args.out / 'A.html'} and the like from a browser.")
    print(f"Keep {args.out} from students: it holds the keys and the seed.")


def _time_left(minutes: float | None, written: Sequence[Written], needed: bool) -> float | None:
    if minutes is None:
        return None
    taken = sum(exercise.minutes for exercise in written)
    if taken > minutes or (needed and taken == minutes):
        raise CourseError(
            f"The written exercises take {taken} minutes, and --minutes is {minutes:g}. "
            "Allow more time, or name fewer of them."
        )
    return minutes - taken


def _files(paper: Paper) -> dict[str, bytes]:
    try:
        return latex.exam_files(paper) | {
            f"{paper.version}.html": pages.exam_page(paper).encode(),
            f"{paper.version}-key.html": pages.key_page(paper).encode(),
        }
    except ValueError as error:  # a formula that cannot be typeset
        raise CourseError(error) from None


def _print_contents(items: Sequence[Question | Written]) -> None:
    for number, item in enumerate(items, 1):
        source = f"{item.name}, chapter {item.chapter}" if isinstance(item, Question) else "written"
        size = f"{counted(item.points, 'point')}, {counted(item.minutes, 'minute')}"
        print(f"  {number}. {item.title} ({source}; {size})")
    points, minutes = sum(item.points for item in items), sum(item.minutes for item in items)
    print(f"In all: {counted(points, 'point')}, about {counted(minutes, 'minute')}.")
