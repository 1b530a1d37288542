"""The names of the chapters, and lists of them such as ``1-4``."""

import re
from collections.abc import Collection

NOTEBOOKS = {
    1: "01_maximum_margin",
    2: "02_slack",
    3: "03_hinge_loss",
    4: "04_basis_functions",
    5: "05_representer_theorem",
    6: "06_one_vs_all_and_all_pairs",
    7: "07_multiclass_svm",
    8: "08_metrics",
    9: "09_duality",
    10: "10_limits",
    11: "11_beyond_vectors",
    12: "12_beyond_labels",
    13: "13_your_own_data",
    14: "14_why_margins_generalise",
}


def parse_chapters(text: str, available: Collection[int]) -> set[int]:
    """Read chapter numbers written like ``1-5`` or ``1,2,8``.

    Examples
    --------
    >>> sorted(parse_chapters("1-3, 8", range(15)))
    [1, 2, 3, 8]
    """
    chapters: set[int] = set()
    for part in text.split(","):
        span = re.fullmatch(r"\s*(\d{1,2})\s*(?:[-–]\s*(\d{1,2})\s*)?", part)
        numbers = range(int(span[1]), int(span[2] or span[1]) + 1) if span else None
        if not numbers:
            raise ValueError(f"Cannot read the chapters {text!r}. Write them like 1-5 or 1,2,8.")
        chapters.update(numbers)
    if missing := chapters - set(available):
        raise ValueError(
            f"There is no chapter {min(missing)}. "
            f"The chapters are {', '.join(map(str, sorted(available)))}."
        )
    return chapters
