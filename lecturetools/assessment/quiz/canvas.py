"""A QTI 1.2 package in Canvas's dialect: one quiz, with a question group for each question.

Canvas cannot give a student the same variant in two groups, and only its "fill in multiple blanks"
question takes several answers. So a question with several parts is written as one of those.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.dom.minidom import Element

from lecturelib.questions import Choice, Number, Question
from lecturelib.questions.notation import tex
from lecturelib.questions.parts import Part
from lecturetools.assessment.quiz import text, typed
from lecturetools.assessment.quiz.elements import document, element
from lecturetools.files import zipped

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_MANIFEST = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_SETTINGS = {
    "quiz_type": "assignment",
    "allowed_attempts": "1",
    "shuffle_answers": "false",  # a solution names the options by their letters
    "hide_results": "always",  # or the first to finish could pass the solutions on
    "show_correct_answers": "true",
    "available": "false",
}


@dataclass
class _Response:
    """How an item is answered and marked. ``feedback`` has the HTML for each of Canvas's ids."""

    kind: str
    parts: list[str]
    inputs: list[Element]
    conditions: list[Element]
    feedback: dict[str, str] = field(default_factory=dict)


def write(title: str, groups: Sequence[Sequence[Question]]) -> bytes:
    """Return the zip to import into a course."""
    # Canvas overwrites whatever has the same id, so different quizzes must not share one.
    quiz = "g" + _digest(repr([title, *((q.name, q.seed) for g in groups for q in g)]).encode())
    pictures: dict[str, bytes] = {}
    root = element("section", ident="root_section")
    for number, group in enumerate(groups, 1):
        ident, first = f"{quiz}_{number}", group[0]
        points = element("selection_extension", element("points_per_item", str(first.points)))
        pick = element("selection", element("selection_number", "1"), points)
        items = (_item(q, f"{ident}_{i}", pictures) for i, q in enumerate(group, 1))
        name = text.group_name(number, first)
        root.appendChild(
            element("section", element("selection_ordering", pick), *items, ident=ident, title=name)
        )
    assessment = element("assessment", root, ident=quiz, title=title)
    settings = (element(*pair) for pair in ({"title": title} | _SETTINGS).items())
    items_file, settings_file = f"{quiz}/{quiz}.xml", f"{quiz}/assessment_meta.xml"
    files = {
        "imsmanifest.xml": _manifest(quiz, items_file, settings_file, list(pictures)),
        items_file: element("questestinterop", assessment, xmlns=_QTI),
        settings_file: element("quiz", *settings, identifier=quiz, xmlns=_CANVAS),
    }
    return zipped({name: document(content) for name, content in files.items()} | pictures)


def _manifest(quiz: str, items_file: str, settings_file: str, pictures: list[str]) -> Element:
    def resource(ident: str, kind: str, file: str, *more: Element, **href: str) -> Element:
        listed = element("file", href=file)
        return element("resource", listed, *more, identifier=ident, type=kind, **href)

    settings_id = f"{quiz}_settings"
    settings_kind = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    resources = element(
        "resources",
        resource(
            quiz, "imsqti_xmlv1p2", items_file, element("dependency", identifierref=settings_id)
        ),
        resource(settings_id, settings_kind, settings_file, href=settings_file),
        *(resource(f"{quiz}_figure_{i}", "webcontent", p, href=p) for i, p in enumerate(pictures)),
    )
    return element(
        "manifest", element("organizations"), resources, identifier=f"{quiz}_all", xmlns=_MANIFEST
    )


def _item(q: Question, ident: str, pictures: dict[str, bytes]) -> Element:
    """One variant. Its solution has no figure: a student can open any file of the course."""
    image = ""
    if q.figure:
        picture = q.figure.render()
        file = f"figures/{_digest(picture.png)}.png"
        pictures[file] = picture.png
        image = text.image(q.figure, picture, file)
    match list(q.parts.values()):
        case [Number() as part]:
            response = _numerical(part)
        case [Choice() as part]:
            response = _multiple_choice(part)
        case parts:
            response = _multiple_blanks(parts)
    fields = (
        element("qtimetadatafield", element("fieldlabel", label), element("fieldentry", entry))
        for label, entry in [("question_type", response.kind), ("points_possible", str(q.points))]
    )
    score = element("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    feedback = {"general_fb": text.solution(q)} | response.feedback
    return element(
        "item",
        element("itemmetadata", element("qtimetadata", *fields)),
        element("presentation", _html(text.question(q, image, response.parts)), *response.inputs),
        element(
            "resprocessing",
            element("outcomes", score),
            _shows("general_fb", element("other")),
            *response.conditions,
        ),
        *(
            element("itemfeedback", element("flow_mat", _html(content)), ident=name)
            for name, content in feedback.items()
        ),
        ident=ident,
        title=q.title,
    )


def _numerical(part: Number) -> _Response:
    """Canvas takes every number that is listed as right, so the mistakes are only described."""
    value, margin = float(part.value), float(text.margin(part.value))
    within = element(
        "and",
        element("vargte", text.decimal(value - margin), respident="response1"),
        element("varlte", text.decimal(value + margin), respident="response1"),
    )
    box = element("render_fib", element("response_label", ident="answer1"), fibtype="Decimal")
    return _Response(
        "numerical_question",
        [text.html(part.prompt)],
        [element("response_str", box, ident="response1", rcardinality="Single")],
        [
            _earns(100, element("or", _is("response1", text.decimal(value)), within)),
            _shows("general_incorrect_fb", element("other")),
        ],
        {"general_incorrect_fb": _hints(part)},
    )


def _multiple_choice(part: Choice) -> _Response:
    labels = {o.key: _html(text.option(o)) for o in part.options}
    wrong = [o for o in part.options if not o.right]
    return _Response(
        "multiple_choice_question",
        [text.html(part.prompt)],
        [_labelled("response1", labels)],
        [
            *(_shows(f"{o.key}_fb", _is("response1", o.key)) for o in wrong),
            _earns(100, _is("response1", part.answer)),
        ],
        {f"{o.key}_fb": text.html(o.hint) for o in wrong},
    )


def _multiple_blanks(parts: list[Part]) -> _Response:
    response = _Response("fill_in_multiple_blanks_question", [], [], [])
    hints = ""
    for number, part in enumerate(parts, 1):
        blank = f"part{number}"
        labels = {
            f"{blank}_{i}": element("material", element("mattext", entry, texttype="text/plain"))
            for i, entry in enumerate(typed.accepted(part))
        }
        name = element("material", element("mattext", blank))
        response.parts.append(typed.asked(part, f"[{blank}]"))
        response.inputs.append(_labelled(f"response_{blank}", labels, name))
        right = _is(f"response_{blank}", f"{blank}_0")
        response.conditions.append(_earns(100 / len(parts), right, "Add"))
        hints += f"<li>{_hints(part)}</li>"
    response.feedback["general_incorrect_fb"] = f"<p>Hints for each part:</p><ol>{hints}</ol>"
    return response


def _hints(part: Part) -> str:
    """All the hints of a part, each with the answer that it is for."""
    if isinstance(part, Number):
        lines = [part.hint, *(f"If you answered ${tex(m.value)}$: {m.hint}" for m in part.mistakes)]
    else:
        keys = defaultdict(list)
        for o in part.options:
            keys["left out" if o.right else "chose", o.hint].append(f"({o.key})")
        lines = [
            f"If you {did} {' or '.join(keys[did, hint])}: {hint}" for did, hint in keys if hint
        ]
    return f"<p>{'<br>'.join(map(text.inline, lines))}</p>"


def _labelled(ident: str, labels: dict[str, Element], *name: Element) -> Element:
    choices = (element("response_label", label, ident=key) for key, label in labels.items())
    rendered = element("render_choice", *choices)
    return element("response_lid", *name, rendered, ident=ident, rcardinality="Single")


def _is(response: str, value: str) -> Element:
    return element("varequal", value, respident=response)


def _earns(percent: float, test: Element, action: str = "Set") -> Element:
    score = element("setvar", f"{percent:.2f}", action=action, varname="SCORE")
    goes_on = {"continue": "Yes" if action == "Add" else "No"}
    return element("respcondition", element("conditionvar", test), score, **goes_on)


def _shows(feedback: str, test: Element) -> Element:
    shown = element("displayfeedback", feedbacktype="Response", linkrefid=feedback)
    return element("respcondition", element("conditionvar", test), shown, **{"continue": "Yes"})


def _html(content: str) -> Element:
    return element("material", element("mattext", content, texttype="text/html"))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]
