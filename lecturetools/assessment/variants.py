"""Draw instances of a question that differ from each other, and from the public ones."""

import functools
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from lecturelib.questions import Question, make
from lecturelib.questions.player.notebook import shown_in
from lecturelib.questions.samples import appearance, book_instances
from lecturetools import material
from lecturetools.ipynb import parse_json
from lecturetools.publishing.practice.instances import COUNT

_SPARE_DRAWS = 100
_DRAWS_FOR_EACH = 10


@dataclass(frozen=True)
class Variants:
    """Distinct instances of one question, and a notice for the instructor if they fall short."""

    instances: list[Question]
    notice: str


def draw(name: str, count: int, seed: str) -> Variants:
    """Return `count` instances from a private seed, or as many as the question has.

    They are spread evenly over the question's topics, such as its claims. No instance's own
    ``seed`` reveals the private one.
    """
    public = {appearance(q) for q in published(name)}
    r = Random(f"{seed} {name}")
    new: dict[Hashable, Question] = {}
    known: dict[Hashable, Question] = {}
    for _ in range(_SPARE_DRAWS + _DRAWS_FOR_EACH * count):
        q = make(name, r.getrandbits(63))
        (known if appearance(q) in public else new).setdefault(appearance(q), q)
        if len(new) == count and not q.topic:
            break
    pool = [*new.values(), *known.values()]
    # If only a few claims have fresh numbers, the whole class must not get just those.
    new_topics, topics = {q.topic for q in new.values()}, {q.topic for q in pool}
    if len(new) >= count and 2 * len(new_topics) >= len(topics):
        pool = list(new.values())
    chosen = _topics_in_turn(pool)[:count]
    return Variants(chosen, _notice(chosen, count, sum(appearance(q) in public for q in chosen)))


def published(name: str) -> list[Question]:
    """The instances of a question that are in the book or in a chapter."""
    shown = [make(name, seed) for asked, seed in _asked_in(material.root()) if asked == name]
    return book_instances(name, COUNT) + shown


@functools.cache
def _asked_in(course: Path) -> list[tuple[str, int | str]]:
    notebooks = (parse_json(path.read_bytes(), path) for path in material.chapters(course))
    marks = (shown_in(cell.get("outputs", [])) for each in notebooks for cell in each["cells"])
    return [(mark["question"], mark["seed"]) for mark in marks if "question" in mark]


def _topics_in_turn(pool: list[Question]) -> list[Question]:
    """The first instance on each topic, then the second on each, and so on."""
    on_topic: Counter[str] = Counter()
    turns = []
    for q in pool:
        turns.append((on_topic[q.topic], q))
        on_topic[q.topic] += 1
    return [q for _, q in sorted(turns, key=lambda turn: turn[0])]


def _notice(chosen: list[Question], count: int, public: int) -> str:
    name, facts = chosen[0].name, []
    if len(chosen) < count:
        facts.append(f"{name} has only {len(chosen)} of the {count} variants that you asked for.")
    if public:
        facts.append(
            f"Students can find {public} of the {len(chosen)} variants of {name} in the book, "
            "because it has too few others."
        )
    return " ".join(facts)
