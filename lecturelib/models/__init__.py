"""Estimators in scikit-learn's manner. Each checks its input, poses a QP and keeps the result."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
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
_FILES = {
    "HardSVM": "binary",
    "SoftSVM": "binary",
    "OneVsAll": "greedy",
    "AllPairs": "greedy",
    "MulticlassSVM": "joint",
    "SVR": "regression",
    "ChainSVM": "chain",
    "OneClassSVM": "novelty",
}


def __getattr__(name: str) -> Any:
    """Load a model on first use, so that the first chapters load only the binary SVM."""
    if name in _FILES:
        return getattr(import_module(f"{__name__}.{_FILES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
