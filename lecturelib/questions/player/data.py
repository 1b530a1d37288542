"""A question as the data that the player takes, and as a still page with its solution folded."""

import base64
from collections.abc import Callable
from html import escape
from typing import Any

from lecturelib.questions.base import Question
from lecturelib.questions.catalogue import entry
from lecturelib.questions.figure import Figure
from lecturelib.questions.notation import listed, tex
from lecturelib.questions.parts import HOW_TO_WRITE_NUMBERS, Choices, Number, Part, tolerance
from lecturelib.questions.player.typeset import html


def data_url(png: bytes) -> str:
    """An address that holds the picture itself."""
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def listing(name: str) -> dict[str, Any]:
    """What a practice run knows of a question before it loads an instance."""
    found = entry(name)
    return {key: getattr(found, key) for key in ("name", "title", "chapter", "minutes", "points")}


def for_player(q: Question, address: Callable[[bytes], str] = data_url) -> dict[str, Any]:
    """The question as JSON data. ``address`` is given each PNG, and says where a page finds it."""

    def picture(figure: Figure | None) -> dict[str, Any] | None:
        if figure is None:
            return None
        drawn = figure.render()
        size = {"width": drawn.width, "height": drawn.height}
        return {"src": address(drawn.png), "alt": figure.alt, "spots": drawn.spots} | size

    asks_numbers = any(isinstance(part, Number) for part in q.parts.values())
    return listing(q.name) | {
        "seed": q.seed,
        "topic": q.topic,
        "section": q.section,
        "statement": html(q.statement),
        "figure": picture(q.figure),
        "parts": [part_data(part) for part in q.parts.values()],
        "advice": HOW_TO_WRITE_NUMBERS * asks_numbers,
        "solution": html(q.solution),
        "solutionFigure": picture(q.solution_figure),
    }


def part_data(part: Part) -> dict[str, Any]:
    """A part as ``marking.js`` takes it."""

    def value(number: Any, hint: str) -> dict[str, Any]:
        return {"value": float(number), "tolerance": tolerance(number), "hint": html(hint, True)}

    common = {"prompt": html(part.prompt, True), "answer": html(written_answer(part), True)}
    if isinstance(part, Number):
        mistakes = [value(mistake.value, mistake.hint) for mistake in part.mistakes]
        return common | {"kind": "number", "mistakes": mistakes} | value(part.value, part.hint)
    options = [
        {"key": o.key, "text": html(o.text, True), "right": o.right, "hint": html(o.hint, True)}
        for o in part.options
    ]
    kind = "choices" if isinstance(part, Choices) else "choice"
    return common | {"kind": kind, "lettered": part.lettered, "options": options}


def written_answer(part: Part) -> str:
    """The right answer to a part, in Markdown."""
    if isinstance(part, Number):
        return f"${tex(part.value)}$"
    right = [option for option in part.options if option.right]
    return listed([o.key if part.lettered else f"({o.key})" for o in right])


def written_parts(q: Question) -> str:
    """The parts with their options, as a Markdown list."""
    lines = []
    for number, part in enumerate(q.parts.values(), 1):
        line = f"{number}. {part.prompt}"
        if not isinstance(part, Number):
            count = "one or more" if isinstance(part, Choices) else "one"
            if part.lettered:
                line += f" Choose {count} of {', '.join(part.hints)}."
            else:
                line += f" Choose {count}."
                line += "".join(f"\n    - ({o.key}) {o.text}" for o in part.options)
        lines.append(line)
    return "\n".join(lines)


def written_answers(q: Question) -> str:
    """The right answers to all the parts, as one sentence in Markdown."""
    answers = [written_answer(part) for part in q.parts.values()]
    if len(answers) == 1:
        return f"**Answer:** {answers[0]}."
    numbered = (f"part {number}: {answer}" for number, answer in enumerate(answers, 1))
    return f"**Answers:** {'; '.join(numbered)}."


def image_html(figure: Figure | None) -> str:
    """A figure as an element that holds its picture, or nothing if there is no figure."""
    if figure is None:
        return ""
    picture = figure.render()
    size = f'width="{picture.width}" height="{picture.height}"'
    image = f'<img alt="{escape(figure.alt)}" {size} src="{data_url(picture.png)}">'
    return f'<div class="lq-figure">{image}</div>'


def still_html(q: Question) -> str:
    """The question with its solution folded, for a page on which no script runs."""
    solution = html(f"{written_answers(q)}\n\n{q.solution}")
    return (
        f'<div class="lq"><p class="lq-title"><b>Question: {escape(q.title)}</b></p>'
        f"{html(q.statement)}{image_html(q.figure)}{html(written_parts(q))}"
        f"<details><summary>Solution</summary>{solution}</details></div>"
    )
