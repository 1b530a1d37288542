"""One version of an exam, and what its writers share."""

import io
from dataclasses import dataclass
from string import ascii_uppercase

from PIL import Image

from lecturelib.questions import Choices, Figure, Number, Question
from lecturelib.questions.notation import listed
from lecturelib.questions.parts import HOW_TO_WRITE_NUMBERS, Part
from lecturetools.assessment.phrases import counted


@dataclass(frozen=True)
class Written:
    """An exercise that is answered in words and marked by a rubric. Its text is Markdown."""

    title: str
    statement: str
    solution: str
    rubric: str
    minutes: int
    points: float


@dataclass(frozen=True)
class Paper:
    """One version of the exam."""

    title: str
    version: str
    items: tuple[Question | Written, ...]
    minutes: float

    @property
    def points(self) -> float:
        """The most that a student can score."""
        return sum(item.points for item in self.items)

    @property
    def instructions(self) -> str:
        """What stands above the first question."""
        return (
            f"You have {counted(self.minutes, 'minute')}, and can earn "
            f"{counted(self.points, 'point')}. Write each answer in its box, and use the space "
            f"below the question for your working. {HOW_TO_WRITE_NUMBERS}"
        )


def part_points(q: Question) -> str:
    """What each part of a question earns."""
    return counted(q.points / len(q.parts), "point")


def how_to_answer(part: Part) -> str:
    """The sentence that follows a part's prompt."""
    if isinstance(part, Number):
        return ""
    letters = "all the letters that apply" if isinstance(part, Choices) else "one letter"
    if not part.lettered:
        return f"Write {letters}."
    keys = "".join(part.hints)
    is_run = len(keys) > 3 and keys in ascii_uppercase
    among = f"{keys[0]} to {keys[-1]}" if is_run else listed(keys)
    return f"Write {letters}, from {among}."


def room(item: Question | Written) -> int:
    """The millimetres to leave for working. With its text, an item must fit on one page."""
    if isinstance(item, Written):
        return max(20, min(40 + 4 * item.minutes, 170 - len(item.statement) // 15))
    calculates = any(isinstance(part, Number) for part in item.parts.values())
    return 5 + item.minutes * (9 if calculates else 4)


def grey_picture(figure: Figure) -> tuple[bytes, int]:
    """A figure as a PNG in shades of grey, and its width on paper in millimetres."""
    picture, png = figure.render(), io.BytesIO()
    Image.open(io.BytesIO(picture.png)).convert("L").save(png, format="png")
    return png.getvalue(), round(picture.width / 5)
