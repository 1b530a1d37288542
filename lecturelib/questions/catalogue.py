"""Find the questions of the bank, and make instances of them."""

import difflib
import functools
import importlib
import pkgutil
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from random import Random

from lecturelib.chapters import NOTEBOOKS, parse_chapters
from lecturelib.questions import bank
from lecturelib.questions.base import Question, Unsuitable

Function = Callable[[Random], Question]
_MOST_DRAWS = 20_000


@dataclass(frozen=True)
class Entry:
    """A question of the bank, apart from any instance of it."""

    name: str
    title: str
    chapter: int
    section: str
    minutes: int
    points: int
    function: Function


_entries: dict[str, Entry] = {}


def question(
    title: str, *, chapter: int, section: str, minutes: int, points: int
) -> Callable[[Function], Function]:
    """Put a function from a ``random.Random`` to a `Question` in the bank, under its own name.

    Parameters
    ----------
    title : str
        A few words that do not give the answer away.
    chapter : int
    section : str
        The heading, in that chapter, to read again after a wrong answer.
    minutes : int
        The time that it takes on paper.
    points : int
        Its parts share them equally.
    """

    def add(function: Function) -> Function:
        name = function.__name__
        if (other := _entries.get(name)) and other.function.__module__ != function.__module__:
            raise ValueError(
                f"{other.function.__module__} already has a question called {name}. "
                f"Rename the function in {function.__module__}."
            )
        _entries[name] = Entry(name, title, chapter, section, minutes, points, function)
        return function

    return add


@functools.cache
def _load() -> None:
    for module in pkgutil.iter_modules(bank.__path__):
        importlib.import_module(f"{bank.__name__}.{module.name}")


def entry(name: str) -> Entry:
    """Return the bank's question of this name."""
    _load()
    if name not in _entries:
        close = difflib.get_close_matches(str(name), _entries)
        guess = f" Did you mean {' or '.join(close)}?" if close else ""
        raise ValueError(f"There is no question {name!r}.{guess} questions.names() lists them.")
    return _entries[name]


def names(which: str | int | Iterable[str | int] | None = None) -> list[str]:
    """Return the names of some chapters' questions, in the order of the course.

    Parameters
    ----------
    which : str, int or list, optional
        Chapters such as ``3``, ``"1-4"`` or ``"1,2,8"``. Names of questions may stand among them.
        By default, all the chapters.

    Examples
    --------
    >>> "slack_of_points" in names("1-4")
    True
    """
    _load()
    # Within a file the order is that of the functions, whichever file was imported first.
    in_order = sorted(_entries.values(), key=lambda each: (each.chapter, each.function.__module__))
    if which is None:
        return [each.name for each in in_order]
    text = str(which) if isinstance(which, str | int) else ",".join(map(str, which))
    found = []
    for word in re.split(r"\s*,\s*|(?<=\w)\s+(?=\w)", text.strip()):
        if word[:1].isalpha():
            found.append(entry(word).name)
        else:
            chapters = parse_chapters(word, {*NOTEBOOKS, *(each.chapter for each in in_order)})
            found += [each.name for each in in_order if each.chapter in chapters]
    return list(dict.fromkeys(found))


def make(name: str, seed: int | str = 0) -> Question:
    """Return an instance of a question. The same seed gives the same instance on any machine.

    Examples
    --------
    >>> q = make("slack_of_points", 1)
    >>> q.mark(q.answers), q.mark({})
    (1.0, 0.0)
    """
    found = entry(name)
    # Python's generator, as NumPy's may give other numbers in another version of NumPy.
    r = Random(f"{name} {seed}")
    for _ in range(_MOST_DRAWS):
        try:
            instance = found.function(r)
        except Unsuitable:
            continue
        if instance.is_clear:
            return replace(
                instance,
                name=name,
                seed=seed,
                title=found.title,
                chapter=found.chapter,
                section=instance.section or found.section,
                minutes=found.minutes,
                points=found.points,
            )
    raise ValueError(
        f"The question {name} drew {_MOST_DRAWS} sets of numbers, and none was suitable. Look for "
        "a need(...) that never holds, or a mistake that always gives the same value as another "
        "answer."
    )
