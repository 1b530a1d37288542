"""An exam and its key as pages of HTML that load nothing, ready to print."""

from fractions import Fraction
from html import escape
from importlib.resources import files

from lecturelib.questions import Figure, Number, Question
from lecturelib.questions.notation import tex
from lecturelib.questions.parts import Part
from lecturelib.questions.player.data import data_url, written_answer
from lecturelib.questions.player.typeset import html
from lecturetools.assessment.exam.paper import (
    Paper,
    Written,
    grey_picture,
    how_to_answer,
    part_points,
    room,
)
from lecturetools.assessment.phrases import counted

_HOW_TO_MARK = (
    "Each answer in a box earns all the points of its part, or none. This key gives no credit for "
    "a later part that follows from an earlier mistake. A number is right if it is within 0.005 of "
    "the answer; for an answer below 0.25 it must be within 2%. A part with several letters needs "
    "all the right ones and no other. A written answer is marked by its rubric."
)


def exam_page(paper: Paper) -> str:
    """The page that students get. It holds no answer."""
    body = [
        '<p class="name"><span>Name</span><span>Student ID</span></p>',
        f"<p>{escape(paper.instructions)}</p>",
    ]
    for number, item in enumerate(paper.items, 1):
        space = f'<div class="room" style="height: {room(item)}mm"></div>'
        body.append(_section(number, item, _asked(item, key=False) + space))
    return _page(paper, f"Exam, version {paper.version}", body)


def key_page(paper: Paper) -> str:
    """The page for the markers: all the answers in one table, and then each worked solution."""
    rows = "".join(
        f"<tr><td>{number}</td><td>{_short_answers(item)}</td><td>{_points(item)}</td></tr>"
        for number, item in enumerate(paper.items, 1)
    )
    body = [
        f"<p>{escape(_HOW_TO_MARK)}</p>",
        '<table class="answers"><tr><th>question</th><th>answers</th><th>points</th></tr>'
        f"{rows}<tr><td>all</td><td></td><td>{paper.points:g}</td></tr></table>",
    ]
    for number, item in enumerate(paper.items, 1):
        if isinstance(item, Written):
            worked = f"{html(item.solution)}<h3>Rubric</h3>{html(item.rubric)}"
        else:
            worked = _image(item.solution_figure) + html(item.solution)
        solution = f'<div class="solution"><h3>Solution</h3>{worked}</div>'
        body.append(_section(number, item, _asked(item, key=True) + solution))
    return _page(paper, f"Key to version {paper.version}", body)


def _page(paper: Paper, name: str, body: list[str]) -> str:
    style = files(__package__).joinpath("paper.css").read_text(encoding="utf-8")
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            f"<title>{name}</title>",
            f'<style>{style}@page {{ @bottom-left {{ content: "{name}"; }} }}</style>',
            f"<h1>{escape(paper.title)}<small>{name}</small></h1>",
            *body,
            "</html>\n",
        ]
    )


def _section(number: int, item: Question | Written, content: str) -> str:
    points = counted(item.points, "point")
    heading = f"<h2>Question {number}. {html(item.title, True)}<small>{points}</small></h2>"
    return f"<section>{heading}{content}</section>"


def _asked(item: Question | Written, key: bool) -> str:
    if isinstance(item, Written):
        return html(item.statement)
    parts = "".join(_part(part, part_points(item), key) for part in item.parts.values())
    return (
        f'{html(item.statement)}<div class="beside"><ol class="parts">{parts}</ol>'
        f"{_image(item.figure)}</div>"
    )


def _part(part: Part, points: str, key: bool) -> str:
    text = f"{html(part.prompt, True)} {how_to_answer(part)} <i>({points})</i>"
    if not isinstance(part, Number) and not part.lettered:
        text += "".join(
            f"<p class='option'>({o.key}) {html(o.text, True)}</p>" for o in part.options
        )
    if key and isinstance(part, Number):
        for mistake in part.mistakes:
            words = html(f"If the answer is ${tex(mistake.value)}$: {mistake.hint}", True)
            text += f'<p class="mistake">{words}</p>'
    answer = _answer(part) if key else ""
    return f'<li><div><div>{text}</div><p class="box"><span>{answer}</span></p></div></li>'


def _answer(part: Part) -> str:
    """The right answer. A fraction has its decimal beside it, since students may give either."""
    text = written_answer(part)
    if isinstance(part, Number) and part.value.denominator > 1:
        decimal = f"{float(part.value):.5f}".rstrip("0")
        sign = "=" if Fraction(decimal) == part.value else r"\approx"
        text = f"${tex(part.value)} {sign} {decimal}$"
    return html(text, True)


def _points(item: Question | Written) -> str:
    if isinstance(item, Written) or len(item.parts) == 1:
        return f"{item.points:g}"
    return f"{len(item.parts)} × {item.points / len(item.parts):g}"


def _short_answers(item: Question | Written) -> str:
    if isinstance(item, Written):
        return "by its rubric"
    return "".join(
        f'<span class="short"><small>{number}.</small> {_answer(part)}</span>'
        for number, part in enumerate(item.parts.values(), 1)
    )


def _image(figure: Figure | None) -> str:
    if figure is None:
        return ""
    png, width = grey_picture(figure)
    return f'<img alt="{escape(figure.alt)}" style="width: {width}mm" src="{data_url(png)}">'
