"""Search files that go to students for anything private in solutions/."""

import functools
import json
import re

from lecturetools.sheets.cells import HIDDEN_TESTS, SOLUTION
from tests.course.sheets import PATHS, assignment

MARKERS = re.compile(
    r"BEGIN (SOLUTION|HIDDEN)|# (mistake|slip):"
    r"|### (Model answer|Rubric|Wrong answers|Other right answers|Equivalent mutants)"
    r"|### Worked solution"
)
# All that `release --solutions` hands out, and then only for the exercises that it names.
ANSWERS = ("solution", "model answer", "worked solution")
_ANSWER_MARKERS = re.compile(r"### (Model answer|Worked solution)")


def private_passages(exercise):
    """The passages of an exercise that students must not get, by their kind."""
    return {
        "solution": [code for _, code in SOLUTION.findall(exercise.answer)],
        "hidden check": [code for _, code in HIDDEN_TESTS.findall(exercise.check)],
        "right answer": list(exercise.right),
        "wrong answer": [wrong.source.partition("\n")[2] for wrong in exercise.wrong],
        "model answer": exercise.answer.split("\n\n") if exercise.written else [],
        "rubric": exercise.rubric.splitlines(),
        "worked solution": exercise.worked_solution.split("\n\n"),
    }


@functools.cache
def _telling(solved):
    passages = {
        "".join(passage.split())
        for name in PATHS
        for exercise in assignment(name).exercises
        for kind, own in private_passages(exercise).items()
        for passage in own
        if not (kind in ANSWERS and exercise.id in solved)
    }
    # A shorter passage, such as `return w @ x`, may turn up anywhere by chance.
    return [passage for passage in passages if len(passage) >= 40]


def leaks(files, solved=frozenset()):
    """Return the name of each file that holds a private passage or marker, with what it holds.

    A file of solutions may hold the `ANSWERS` of the exercises whose ids are `solved`.
    """
    found = {}
    for name, content in files.items():
        text = content.decode("utf-8", errors="replace")
        allowed = frozenset(solved if name.endswith("-solutions.ipynb") else ())
        if name.endswith(".ipynb"):
            text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
            if marker := MARKERS.search(_ANSWER_MARKERS.sub("", text) if allowed else text):
                found[name] = marker[0]
        squeezed = "".join(text.split())
        if held := [passage for passage in _telling(allowed) if passage in squeezed]:
            found[name] = held[0]
    return found
