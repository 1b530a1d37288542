"""Choose instances of a question that differ from each other."""

from collections import Counter
from collections.abc import Hashable

from lecturelib.questions.base import Question
from lecturelib.questions.catalogue import make
from lecturelib.questions.parts import Number

_SEEDS_FOR_EACH = 3


def appearance(q: Question) -> Hashable:
    """What a student is asked. Instances that differ only in the order of options share it."""
    asked = (
        (part.prompt, () if isinstance(part, Number) else frozenset(part.hints))
        for part in q.parts.values()
    )
    return q.statement, q.figure and q.figure.alt, *asked


def book_instances(name: str, count: int) -> list[Question]:
    """The instances that the book shows: up to ``count``, spread evenly over the topics."""
    found: dict[Hashable, tuple[int, Question]] = {}
    on_topic: Counter[str] = Counter()
    for seed in range(_SEEDS_FOR_EACH * count):
        q = make(name, seed)
        # A claim comes again with another counterexample.
        if (key := (appearance(q), q.solution)) not in found:
            found[key] = on_topic[q.topic], q
            on_topic[q.topic] += 1
        if on_topic[""] == count:
            break
    return [q for _, q in sorted(found.values(), key=lambda each: each[0])[:count]]
