"""Choose the questions of a quiz or an exam."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from lecturelib import questions
from lecturelib.questions import Number, Question
from lecturetools import CourseError

_TRIES = 100


def choose(which: Sequence[str], minutes: float | None, seed: str) -> list[str]:
    """Return the names of the questions to ask, in the order of `which`.

    Parameters
    ----------
    which : list of str
        Chapters such as ``"1-4"``, or names of questions.
    minutes : float, optional
        Keep only a set that fits this time, spread over the chapters and the kinds of question.
    seed : str
        Decides among sets that are equally good.
    """
    try:
        names = questions.names(which)
    except ValueError as error:
        raise CourseError(error) from None
    if not names:
        raise CourseError(f"There are no questions for {' '.join(which)}. Name other chapters.")
    if minutes is None:
        return names
    pool = [questions.make(name) for name in names]
    if (shortest := min(q.minutes for q in pool)) > minutes:
        raise CourseError(
            f"No question fits in --minutes {minutes:g}. The shortest needs --minutes {shortest}."
        )
    r = Random(f"{seed} selection")
    best = max((_fill(r.sample(pool, len(pool)), minutes) for _ in range(_TRIES)), key=_merit)
    return sorted((q.name for q in best), key=names.index)


def kind(q: Question) -> str:
    """What a question mainly asks for: reading a figure, a calculation, or reasoning."""
    if q.figure:
        return "figure"
    asks_numbers = any(isinstance(part, Number) for part in q.parts.values())
    return "calculation" if asks_numbers else "reasoning"


def _fill(pool: list[Question], minutes: float) -> list[Question]:
    """Add questions while any fits, each from the chapter with least time and the rarest kind."""
    chosen = []
    in_chapter: Counter[int] = Counter()
    of_kind: Counter[str] = Counter()
    while pool := [q for q in pool if q.minutes <= minutes]:
        q = min(pool, key=lambda q: (in_chapter[q.chapter], of_kind[kind(q)]))
        chosen.append(q)
        pool.remove(q)
        minutes -= q.minutes
        in_chapter[q.chapter] += q.minutes
        of_kind[kind(q)] += 1
    return chosen


def _merit(chosen: list[Question]) -> tuple[int, int, int, int]:
    """Cover the chapters, then the kinds, then fill the time, and share it out evenly."""
    chapters, kinds = {q.chapter for q in chosen}, set(map(kind, chosen))
    times = [sum(q.minutes for q in chosen if q.chapter == chapter) for chapter in chapters]
    return len(chapters), len(kinds), sum(times), -max(times)
