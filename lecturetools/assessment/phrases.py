"""Phrases that a quiz and an exam share."""


def counted(number: float, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "point"), counted(2.5, "point")
    ('1 point', '2.5 points')
    """
    return f"{round(number, 2):g} {noun}{'s' * (number != 1)}"
