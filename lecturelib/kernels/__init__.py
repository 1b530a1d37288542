"""Kernels: functions K(x, x′) that are inner products ⟨φ(x), φ(x′)⟩ for some feature map φ."""

from .base import Function, Kernel, Product, Scaled, Sum, check_gram
from .graphs import WeisfeilerLehman
from .strings import Spectrum
from .trajectories import GlobalAlignment
from .vectors import RBF, Linear, Polynomial

__all__ = [
    "RBF",
    "Function",
    "GlobalAlignment",
    "Kernel",
    "Linear",
    "Polynomial",
    "Product",
    "Scaled",
    "Spectrum",
    "Sum",
    "WeisfeilerLehman",
    "check_gram",
]
