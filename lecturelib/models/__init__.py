"""Estimators in scikit-learn's manner. Each checks its input, poses a QP and keeps the result."""

from .binary import HardSVM, SoftSVM
from .chain import ChainSVM
from .greedy import AllPairs, OneVsAll
from .joint import MulticlassSVM
from .novelty import OneClassSVM
from .regression import SVR

__all__ = [
    "SVR",
    "AllPairs",
    "ChainSVM",
    "HardSVM",
    "MulticlassSVM",
    "OneClassSVM",
    "OneVsAll",
    "SoftSVM",
]
