"""Seeded instances of the bank's questions, made once for all the tests."""

import functools
import os

from lecturelib import questions

# CONTRIBUTING.md says when to ask for more.
COUNT = int(os.environ.get("LECTURELIB_INSTANCES", 40))


@functools.cache
def instances(name, topic=None):
    """`COUNT` instances of a question, or those among them that are on one topic."""
    if topic:
        found = [q for q in instances(name) if q.topic == topic]
        assert found, f"No instance of {name} is on {topic}."
        return found
    return [questions.make(name, seed) for seed in range(COUNT)]


def texts(q):
    """All the Markdown of a question."""
    yield from (q.statement, q.solution)
    for part in q.parts.values():
        yield part.prompt
        if isinstance(part, questions.Number):
            yield from (part.hint, *(mistake.hint for mistake in part.mistakes))
        else:
            yield from (text for option in part.options for text in (option.text, option.hint))


def mistakes(part):
    return {mistake.name: mistake.value for mistake in part.mistakes}
