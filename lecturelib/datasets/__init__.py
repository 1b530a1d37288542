"""Data for the course: bundled, generated from a seed, or read from your own file."""

from lecturelib import aliases
from lecturelib.datasets.base import Dataset
from lecturelib.datasets.bundled import breast_cancer, digits, iris, penguins, wine
from lecturelib.datasets.examples import example_file
from lecturelib.datasets.generated import blobs, checkerboard, gaussians, moons, rings, xor
from lecturelib.datasets.known_margin import discs
from lecturelib.datasets.multiclass import fan, pinwheel
from lecturelib.datasets.non_vector import messages, molecules, storms
from lecturelib.datasets.reader.schema import Table
from lecturelib.datasets.reader.table import read_table
from lecturelib.datasets.structured import segments, word_stress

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

aliases.install(__name__)
