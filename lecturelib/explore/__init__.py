"""Live figures: move a control or a point, and the model follows.

Each function shows its figure and returns a `Live`, from which the next cell can read the
current ``model``, ``X``, ``y``, ``settings`` and ``numbers``.

Examples
--------
>>> from lecturelib import datasets
>>> live = margin(*datasets.blobs(n=20, seed=5))
>>> round(live.model.margin_, 3)
0.894
"""

from lecturelib.explore.approximate import approximation
from lecturelib.explore.bounds import generalisation
from lecturelib.explore.classes import greedy, joint
from lecturelib.explore.decisions import costs, threshold
from lecturelib.explore.dual import multipliers
from lecturelib.explore.linear import hinge, margin, slack
from lecturelib.explore.live import Live
from lecturelib.explore.nonlinear import basis, kernel
from lecturelib.explore.regression import tube
from lecturelib.explore.tracks import alignment

__all__ = [
    "Live",
    "alignment",
    "approximation",
    "basis",
    "costs",
    "generalisation",
    "greedy",
    "hinge",
    "joint",
    "kernel",
    "margin",
    "multipliers",
    "slack",
    "threshold",
    "tube",
]
