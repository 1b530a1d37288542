"""Support vector machines, solved exactly with cvxopt.

Examples
--------
>>> from lecturelib import HardSVM
>>> svm = HardSVM().fit([[0, 0], [2, 2], [3, 3]], ["no", "yes", "yes"])
>>> svm.coef_.round(6), round(svm.intercept_, 6), svm.support_
(array([0.5, 0.5]), -1.0, array([0, 1]))
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .models import (
        SVR,
        AllPairs,
        ChainSVM,
        HardSVM,
        MulticlassSVM,
        OneClassSVM,
        OneVsAll,
        SoftSVM,
    )
    from .qp import NotSeparableError, TooCloseToTellError, UncertifiedError, UncertifiedWarning

__all__ = [
    "SVR",
    "AllPairs",
    "ChainSVM",
    "HardSVM",
    "MulticlassSVM",
    "NotSeparableError",
    "OneClassSVM",
    "OneVsAll",
    "SoftSVM",
    "TooCloseToTellError",
    "UncertifiedError",
    "UncertifiedWarning",
]


_MODULES = (
    "datasets",
    "explore",
    "features",
    "kernels",
    "losses",
    "metrics",
    "models",
    "plots",
    "project",
    "qp",
    "questions",
)


def __getattr__(name: str) -> Any:
    """Load on first use: a fit then needs no matplotlib, and a command no scikit-learn."""
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    if name in __all__:
        home = "qp" if name.endswith(("Error", "Warning")) else "models"
        return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_MODULES]
