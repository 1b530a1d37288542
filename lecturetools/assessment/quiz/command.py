"""``lecturelib quiz``: write a quiz in which each student gets one variant of each question."""

import argparse
from pathlib import Path

from lecturetools.assessment import private, selection, variants
from lecturetools.assessment.phrases import counted
from lecturetools.assessment.quiz import canvas, moodle
from lecturetools.cli import positive
from lecturetools.files import Kind

MOST_VARIANTS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "which", metavar="WHICH", nargs="+", help="chapters such as 1-4, or names of questions"
    )
    parser.add_argument(
        "--variants",
        metavar="N",
        type=_variant_count,
        default=10,
        help=f"of each question, up to {MOST_VARIANTS}; default 10",
    )
    parser.add_argument(
        "--minutes",
        metavar="M",
        type=positive,
        help="choose from WHICH a balanced set that fits this time; default all of WHICH",
    )
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        required=True,
        help="a private folder for this quiz, whose name is the quiz's title",
    )


def run(args: argparse.Namespace) -> None:
    """Write ``canvas.zip`` and ``moodle.xml``, and list their questions."""
    seed = private.open_folder(args.out, Kind.QUIZ)
    names = selection.choose(args.which, args.minutes, seed)
    drawn = [variants.draw(name, args.variants, seed) for name in names]
    groups = [each.instances for each in drawn]
    title = args.out.resolve().name
    made = {"canvas.zip": canvas.write(title, groups), "moodle.xml": moodle.write(title, groups)}
    report = private.deliver(made, args.out, seed)

    asked = [group[0] for group in groups]
    width = max(map(len, names))
    print(f"    {'question':{width}}  chapter  minutes  points")
    for number, q in enumerate(asked, 1):
        print(f"{number:2}  {q.name:{width}}  {q.chapter:7}  {q.minutes:7}  {q.points:6}")
    minutes, points = sum(q.minutes for q in asked), sum(q.points for q in asked)
    print(f"In all: {counted(minutes, 'minute')} and {counted(points, 'point')}.")
    for each in drawn:
        if each.notice:
            print(each.notice)
    print(report)
    print(
        f"Import {args.out / 'canvas.zip'} or {args.out / 'moodle.xml'}, as docs/quiz.md shows. "
        "Keep the folder from students: it holds the answers."
    )


def _variant_count(text: str) -> int:
    if text.isdecimal() and 1 <= int(text) <= MOST_VARIANTS:
        return int(text)
    raise argparse.ArgumentTypeError(
        f"expected a whole number from 1 to {MOST_VARIANTS}, got {text!r}"
    )
