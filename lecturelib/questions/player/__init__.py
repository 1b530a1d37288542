"""The player that shows a question in a notebook, in the book and on a slide."""

from importlib.resources import files


def script() -> str:
    """The player's JavaScript. It defines ``playQuestion`` and ``practise``."""
    return "\n".join(map(asset, ["marking.js", "player.js", "practice.js"]))


def asset(name: str) -> str:
    """The text of one of the player's files."""
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
