"""Moodle XML: a category for each question, which holds its variants as cloze questions."""

import base64
from collections.abc import Sequence
from fractions import Fraction
from xml.dom.minidom import Element

from lecturelib.questions import Choices, Figure, Number, Question
from lecturelib.questions.notation import listed
from lecturelib.questions.parts import Part
from lecturetools.assessment.quiz import plain_maths, text, typed
from lecturetools.assessment.quiz.elements import cdata, document, element

_LONGEST_NUMBER = 16  # characters


def write(title: str, groups: Sequence[Sequence[Question]]) -> bytes:
    """Return the file to import into a course's question bank."""
    quiz = []
    for number, group in enumerate(groups, 1):
        names = "top", title, text.group_name(number, group[0])
        path = "/".join(name.replace("/", "//") for name in names)
        category = element("category", element("text", f"$course$/{path}"))
        quiz.append(element("question", category, type="category"))
        quiz.extend(_cloze(q, f"{q.title}, variant {i}") for i, q in enumerate(group, 1))
    return document(element("quiz", *quiz))


def _cloze(q: Question, name: str) -> Element:
    weight = max(1, q.points // len(q.parts))
    parts = (_part(part, weight) for part in q.parts.values())
    image, files = _figure(q.figure)
    solution_image, solution_files = _figure(q.solution_figure)
    # Outside CDATA, Moodle drops a space that stands between two escaped characters.
    asked = element("text", cdata(text.question(q, image, parts)))
    solution = element("text", cdata(text.solution(q) + solution_image))
    return element(
        "question",
        element("name", element("text", name)),
        element("questiontext", asked, *files, format="html"),
        element("generalfeedback", solution, *solution_files, format="html"),
        type="cloze",
    )


def _figure(figure: Figure | None) -> tuple[str, list[Element]]:
    if figure is None:
        return "", []
    picture = figure.render()
    content = base64.b64encode(picture.png).decode()
    file = element("file", content, name="figure.png", path="/", encoding="base64")
    return text.image(figure, picture, "@@PLUGINFILE@@/figure.png"), [file]


def _part(part: Part, weight: int) -> str:
    """The part's HTML. Moodle marks by the first of the listed answers that matches."""

    def box(kind: str, answers: list[str]) -> str:
        return f"{{{weight}:{kind}:{'~'.join(answers)}}}"

    if isinstance(part, Number):
        return typed.asked(part, box("NUMERICAL", _numbers(part)))
    if isinstance(part, Choices):
        return typed.asked(part, box("SHORTANSWER", _letters(part)))
    options = [
        _right(text.option(o)) if o.right else _wrong(text.option(o), text.inline(o.hint))
        for o in part.options
    ]
    kind = "MULTICHOICE_H" if part.lettered else "MULTICHOICE_V"
    return f"{text.html(part.prompt)}<div>{box(kind, options)}</div>"


def _numbers(part: Number) -> list[str]:
    def near(value: int | Fraction) -> str:
        return f"{text.decimal(value)}:{text.margin(value)}"

    wrong = [(near(mistake.value), mistake.hint) for mistake in part.mistakes]
    return [_right(near(part.value)), *_typed_wrongly(wrong, part.hint, _LONGEST_NUMBER)]


def _letters(part: Choices) -> list[str]:
    """A * matches any text. The hint is for a wrong letter, or else for the first one missing."""
    wrong = [(f"*{o.key}*", o.hint) for o in part.options if not o.right]
    right = sorted((o for o in part.options if o.right), key=lambda o: o.key)
    for count in range(len(right) - 1, 0, -1):
        wrong.append((f"*{'*'.join(o.key for o in right[:count])}*", right[count].hint))
    longest = len(listed(o.key for o in part.options))
    return [*map(_right, typed.accepted(part)), *_typed_wrongly(wrong, right[0].hint, longest)]


def _typed_wrongly(known: list[tuple[str, str]], other_hint: str, width: int) -> list[str]:
    # A box is as wide as its longest listed answer, which must not tell anything of the right one.
    wrong = [*known, ("9" * width, other_hint), ("*", other_hint)]
    return [_wrong(answer, plain_maths.inline(hint)) for answer, hint in wrong]


def _right(answer: str) -> str:
    return f"%100%{_escaped(answer)}"


def _wrong(answer: str, hint: str) -> str:
    return f"%0%{_escaped(answer)}#{_escaped(hint)}"


def _escaped(html: str) -> str:
    r"""Protect the signs of the cloze syntax. Moodle decodes entities once, then \} and \#."""
    return html.replace("&", "&amp;").replace("}", r"\}").replace("#", r"\#").replace("~", "&#126;")
