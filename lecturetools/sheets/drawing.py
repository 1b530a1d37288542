"""Draw the pool of a question from the bank, and split it into what is public and what is not."""

import hashlib
import io
import re
import sys
from collections import Counter
from typing import Any

import matplotlib
from tqdm import tqdm

from lecturelib.course.homework.sealed import Sealed, digest
from lecturelib.questions import Choices, Figure, Number, Question
from lecturelib.questions.catalogue import entry, make
from lecturelib.questions.parts import Part, tolerance
from lecturelib.questions.player.data import written_answers, written_parts
from lecturelib.questions.samples import appearance
from lecturetools import CourseError
from lecturetools.assessment import variants
from lecturetools.sheets.pool import Pool

# With three questions, two of 200 students then share a homework in at most 1 class of 400.
SIZE = 1000
SIZE_WITH_FIGURES = 200  # since each figure takes a tenth of a second to draw
MOST_BYTES = 1_000_000  # of a sheet, for one question. Only figures with many curves come near it
_SAMPLE = 10  # instances, from which the size of the pool is estimated
_ENOUGH = 20  # instances, with which a pool does without those of the book
_MOST_DENOMINATORS = 10**7  # in sum. A check at home tries one fraction for every 50


def draw_pool(name: str, seed: str) -> tuple[Pool, int]:
    """Return a pool from a private seed, and how many of its instances are in the book."""
    print(f"Drawing the instances of {name}.", file=sys.stderr)
    drawn = variants.draw(name, SIZE_WITH_FIGURES if make(name).figure else SIZE, seed).instances
    # The class has one cell for the answers, so every instance must have the same kinds of part.
    [(is_choice, _)] = Counter(map(_is_choice, drawn)).most_common(1)
    drawn = [q for q in drawn if _is_choice(q) == is_choice]
    public = set(map(appearance, variants.published(name)))
    new = [q for q in drawn if appearance(q) not in public]
    # If only a few claims have fresh numbers, the whole class must not get just those.
    if len(new) >= _ENOUGH and 2 * len({q.topic for q in new}) >= len({q.topic for q in drawn}):
        drawn = new
    if len(drawn) > _ENOUGH and any(q.figure for q in drawn):
        fitting = _SAMPLE * MOST_BYTES // len(pool_of(drawn[:_SAMPLE], seed).packed)
        drawn = drawn[: max(fitting, _ENOUGH)]
    return pool_of(drawn, seed), sum(appearance(q) in public for q in drawn)


def pool_of(drawn: list[Question], seed: str) -> Pool:
    """Return the pool of these instances, which have the same kinds of part."""
    salt = hashlib.sha256(f"{seed} salt".encode()).hexdigest()[:16]
    bar = tqdm(drawn, "Figures", leave=False, disable=None if drawn[0].figure else True)
    instances = [_public(q, salt, place) for place, q in enumerate(bar)]
    packed = Sealed(salt, _denominators(drawn), instances).packed()
    found = entry(drawn[0].name)
    about = found.name, found.title, found.chapter, found.section, found.minutes, found.points
    return Pool(*about, list(_is_choice(drawn[0])), packed, [_key(q) for q in drawn])


def _is_choice(q: Question) -> tuple[bool, ...]:
    return tuple(not isinstance(part, Number) for part in q.parts.values())


def _denominators(drawn: list[Question]) -> list[int]:
    numbers = [part for q in drawn for part in q.parts.values() if isinstance(part, Number)]
    values = [n.value for n in numbers] + [own.value for n in numbers for own in n.mistakes]
    found = sorted({value.denominator for value in values})
    if sum(found) > _MOST_DENOMINATORS:
        raise CourseError(
            f"{drawn[0].name} has an answer or a mistake with the denominator {found[-1]}, which "
            "is too large to check at home. Build its fractions from whole numbers, not floats."
        )
    return found


def _public(q: Question, salt: str, place: int) -> dict[str, Any]:
    parts: list[dict[str, Any]] = []
    for index, part in enumerate(q.parts.values()):
        if isinstance(part, Number):
            hints = {part.value: None} | {own.value: own.hint for own in part.mistakes}
            known = {digest(salt, f"{place} {index}", value): hints[value] for value in hints}
            parts.append({"hint": part.hint, "known": known})
        else:
            letters = [option.key for option in part.options]
            parts.append({"letters": letters, "several": isinstance(part, Choices)})
    figure = {"svg": _svg(q.figure), "alt": q.figure.alt} if q.figure else {}
    return {"statement": q.statement, "asked": written_parts(q), "parts": parts} | figure


def _svg(figure: Figure) -> str:
    """Compressed together, figures in SVG take a twentieth of the room of those in PNG."""
    text = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "", "svg.fonttype": "path"}):  # no random ids
        figure.drawn().savefig(text, format="svg", metadata={"Date": None})
    # A hundredth of a point is enough for the coordinates of a path.
    return re.sub(r' d="[^"]*"', lambda d: re.sub(r"(\.\d\d)\d+", r"\1", d[0]), text.getvalue())


def _key(q: Question) -> dict[str, Any]:
    parts = [_part_key(part) for part in q.parts.values()]
    return {"parts": parts, "solution": f"{written_answers(q)}\n\n{q.solution}"}


def _part_key(part: Part) -> dict[str, Any]:
    if isinstance(part, Number):
        known = [(part.value, "", ""), *((m.value, m.name, m.hint) for m in part.mistakes)]
        rows = [[str(value), tolerance(value), name, hint] for value, name, hint in known]
        return {"hint": part.hint, "known": rows}
    hints = {option.key: option.hint for option in part.options}
    return {"hints": hints, "right": [option.key for option in part.options if option.right]}
