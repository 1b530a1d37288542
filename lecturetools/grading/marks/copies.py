"""Name the students whose long answers are like each other's, or like the course's solutions."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from lecturetools import material
from lecturetools.grading.intake.submissions import some
from lecturetools.grading.marks import likeness
from lecturetools.grading.marks.likeness import Phrases
from lecturetools.grading.marks.scores import Grade, Score, named
from lecturetools.ipynb import parse_json
from lecturetools.layout import NOTEBOOKS
from lecturetools.sheets import Exercise

_MODEL = ""  # the model answer, which is compared as if it were one more student's


def find(grades: Sequence[Grade]) -> dict[tuple[str, str], list[tuple[str, str]]]:
    """Return the kind and the words of each flag, by student and assignment."""
    by_assignment: dict[str, dict[str, list[Score]]] = defaultdict(dict)
    for grade in (grade for grade in grades if grade.work):
        # Where the answer is a number or an array, all right answers are alike.
        scores = [s for s in grade.scores if s.exercise.written or _asks_for_code(s.exercise)]
        by_assignment[grade.entry.assignment][grade.entry.student] = scores
    found = defaultdict(list)
    for assignment, scores_of in by_assignment.items():
        for student, kind, words in _in_one_assignment(scores_of):
            found[student, assignment].append((kind, words))
    return found


def _in_one_assignment(scores_of: dict[str, list[Score]]) -> Iterator[tuple[str, str, str]]:
    exercises = [score.exercise for score in next(iter(scores_of.values()))]
    given = [_given(exercise) for exercise in exercises]
    answers = {_MODEL: [_of_model(e) - known for e, known in zip(exercises, given, strict=True)]}
    for student, scores in scores_of.items():
        answers[student] = [_of(score) - known for score, known in zip(scores, given, strict=True)]

    # Answers in code are mostly short, so they are also compared all together.
    coded = [place for place, exercise in enumerate(exercises) if not exercise.written]
    shared: dict[tuple[str, str], set[int]] = defaultdict(set)
    for places in [*([place] for place in range(len(exercises))), coded]:
        joined = {
            student: frozenset((place, phrase) for place in places for phrase in own[place])
            for student, own in answers.items()
        }
        many = likeness.MANY_IN_CODE if set(places) <= set(coded) else likeness.MANY
        pairs = list(likeness.alike_pairs(joined, many))
        # There is only one model answer, so a chance likeness to it is much rarer.
        for student in scores_of:
            pairs += likeness.alike_pairs({name: joined[name] for name in (_MODEL, student)})
        for one, other in pairs:
            both = {place for place in places if answers[one][place] & answers[other][place]}
            shared[one, other] |= both
            shared[other, one] |= both

    for student, scores in scores_of.items():
        if places := sorted(shared.get((student, _MODEL), ())):
            which = named([scores[place] for place in places])
            yield student, "solutions", f"The work on {which} is nearly the course's solution."
        others_by_places = defaultdict(list)
        for other in scores_of:
            if places := sorted(shared.get((student, other), ())):
                others_by_places[named([scores[place] for place in places])].append(other)
        for which, others in others_by_places.items():
            same = "is the same, apart from names, comments or a few words,"
            yield student, "identical", f"The work on {which} {same} as that of {some(others)}."


def _asks_for_code(exercise: Exercise) -> bool:
    return bool(re.search(r"^(def|class) ", exercise.blank, re.MULTILINE))


def _of(score: Score) -> Phrases:
    found: set = set()
    for cell, _ in score.cells:
        read = likeness.of_code if cell.kind == "code" else likeness.of_prose
        found = found.union(read(cell.source), *map(likeness.of_picture, cell.images.values()))
    return frozenset(found)


def _of_model(exercise: Exercise) -> Phrases:
    if exercise.written:
        return likeness.of_prose(exercise.answer)
    return likeness.of_code(exercise.answer)


def _given(exercise: Exercise) -> Phrases:
    """What honest students share because they may copy it: the sheet's text, and the chapters."""
    public = exercise.for_students().cells
    return _of_chapters(material.root()).union(
        *((likeness.of_code if c.kind == "code" else likeness.of_prose)(c.source) for c in public)
    )


@functools.cache
def _of_chapters(course: Path) -> Phrases:
    notebooks = (parse_json(p.read_bytes(), p) for p in (course / "notebooks").glob(NOTEBOOKS))
    cells = [cell for notebook in notebooks for cell in notebook["cells"]]
    read = {"code": likeness.of_code}
    return frozenset().union(
        *(read.get(cell["cell_type"], likeness.of_prose)("".join(cell["source"])) for cell in cells)
    )
