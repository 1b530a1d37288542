"""Data for the course: bundled, generated from a seed, or read from your own file."""

from typing import TYPE_CHECKING, Any

from lecturelib.datasets.base import Dataset
from lecturelib.datasets.bundled import breast_cancer, digits, iris, penguins, wine
from lecturelib.datasets.by_hand import five_points
from lecturelib.datasets.examples import example_file
from lecturelib.datasets.generated import blobs, checkerboard, gaussians, moons, rings, xor
from lecturelib.datasets.known_margin import discs
from lecturelib.datasets.multiclass import fan, pinwheel
from lecturelib.datasets.non_vector import messages, molecules, storms
from lecturelib.datasets.structured import segments, word_stress

if TYPE_CHECKING:
    from lecturelib.project.reader import Table, read_table

__all__ = [
    "Dataset",
    "Table",
    "blobs",
    "breast_cancer",
    "checkerboard",
    "digits",
    "discs",
    "example_file",
    "fan",
    "five_points",
    "gaussians",
    "iris",
    "messages",
    "molecules",
    "moons",
    "penguins",
    "pinwheel",
    "read_table",
    "rings",
    "segments",
    "storms",
    "wine",
    "word_stress",
    "xor",
]


def __getattr__(name: str) -> Any:
    """Load the reader of your own files on first use, as only chapter 13 needs it."""
    if name in ("Table", "read_table"):
        from lecturelib.project import reader

        return getattr(reader, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
