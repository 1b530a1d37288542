"""The instances of a question as a sheet carries them, with no answer and no seed.

Of a number there are digests of the right value and of the common mistakes. As with `secret`, they
are no defence against a search over all values. Of a choice there are only its letters.

Sheets that students hold depend on this format, on `digest` and on `Sealed.place_of`.
"""

import base64
import functools
import hashlib
import html
import json
import lzma
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

from lecturelib.course.homework.entries import Outcome
from lecturelib.questions.parts import Choice, Choices, UnreadableError, read_number, tolerance

FORMAT = 1


@dataclass(frozen=True)
class Sealed:
    """Each instance has a ``statement``, what is ``asked``, its ``parts``, and perhaps a figure.

    The figure is ``svg`` with its ``alt``. A part is a choice with its ``letters`` and whether it
    takes ``several``, or a number with a ``hint`` and the hint for each digest in ``known``, which
    is None for the right value. ``denominators`` are those of all the known values together.
    """

    salt: str
    denominators: Sequence[int]
    instances: Sequence[Mapping[str, Any]]

    def packed(self) -> str:
        """Return it as one word. The instances are so alike that each takes little room."""
        content = json.dumps([FORMAT, asdict(self)]).encode()
        return base64.b64encode(lzma.compress(content)).decode()

    def place_of(self, student_id: str) -> int:
        """Return which instance a `plain_id` gets. The salt makes each question's pick its own."""
        hashed = hashlib.sha256(f"{self.salt} {student_id}".encode()).hexdigest()
        return int(hashed, 16) % len(self.instances)

    def statement(self, place: int) -> str:
        """Return an instance with its figure and its parts, in Markdown."""
        own = self.instances[place]
        figure = ""
        if "svg" in own:
            source = f"data:image/svg+xml;base64,{base64.b64encode(own['svg'].encode()).decode()}"
            figure = f'<p><img alt="{html.escape(own["alt"])}" src="{source}"></p>\n\n'
        return f"{own['statement']}\n\n{figure}{own['asked']}"

    def judge(self, place: int, entries: Sequence[str]) -> list[Outcome]:
        """Judge each number, and record each choice."""
        parts = self.instances[place]["parts"]
        return [
            self._judge(part, f"{place} {index}", entry)
            for index, (part, entry) in enumerate(zip(parts, entries, strict=True))
        ]

    def _judge(self, part: Mapping[str, Any], where: str, entry: str) -> Outcome:
        if not entry:
            return Outcome(entry, "blank")
        if "letters" in part:
            hints = dict.fromkeys(part["letters"], "")
            first = part["letters"][0]  # any will do, since only the entry's form is looked at
            form = Choices("", hints, [first]) if part["several"] else Choice("", hints, first)
            found = form.judge(entry)
            readable = found.status != "unreadable"
            return Outcome(entry, "recorded" if readable else "unreadable", found.hint)
        try:
            number = read_number(entry)
        except UnreadableError as error:
            return Outcome(entry, "unreadable", str(error))
        for value in self._values_near(number):
            if (key := digest(self.salt, where, value)) in part["known"]:
                hint = part["known"][key]
                return Outcome(entry, "right") if hint is None else Outcome(entry, "wrong", hint)
        return Outcome(entry, "wrong", part["hint"])

    def _values_near(self, number: float) -> Iterator[Fraction]:
        """Every exact value that a number could stand for."""
        exact = Fraction(number)
        reach = Fraction(2 * tolerance(exact))
        for d in self.denominators:
            for n in range(math.ceil((exact - reach) * d), math.floor((exact + reach) * d) + 1):
                if abs(number - (value := Fraction(n, d))) <= tolerance(value):
                    yield value


@functools.lru_cache(maxsize=16)
def unpack(packed: str) -> Sealed:
    """Read what `Sealed.packed` returned. Raise `ValueError` if that cannot be done."""
    try:
        version, fields = json.loads(lzma.decompress(base64.b64decode(packed)))
    except (ValueError, lzma.LZMAError) as error:
        raise ValueError(
            "This cell has been changed. Copy your answers into a new copy of the homework."
        ) from error
    if version != FORMAT:
        raise ValueError("This homework needs a newer lecturelib. Install the latest release.")
    return Sealed(**fields)


def digest(salt: str, where: str, value: int | Fraction) -> str:
    """Name a value of one part. `where` is the places of the instance and the part, as in "7 0"."""
    return hashlib.sha256(f"{salt} {where} {value}".encode()).hexdigest()[:12]
