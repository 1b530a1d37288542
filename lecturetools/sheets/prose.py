"""Make the text of an exercise true outside its own sheet."""

import re
from collections.abc import Callable

from lecturetools.markdown import LINK
from lecturetools.sheets.cells import WRITTEN_BLANK

_CHAPTER_LINK = re.compile(r"\]\(\.\./notebooks/")
# Not "exercise 5.2", "exercise 2 of chapter 5" or "chapter 5's exercise 2", which hold anywhere.
_REFERENCE = re.compile(
    r"(?<!## )(?<!\d's )\b(?P<word>[Ee]xercises? )"
    r"(?P<numbers>(?>\d+(?:(?:, | and | or )\d+)*))(?!\.\d| (?:of|in) \[?[Cc]hapter)"
    r"|\b(?P<the>[Tt])he (?P<neighbour>previous|next) exercise\b"
)


def notation(opening: str) -> str:
    r"""Return what the text at the top of a sheet says that its exercises rely on.

    That is all but the title, and the paragraphs that link to the chapter or say where to write
    answers. Of those paragraphs, a sentence with maths, code or bold type is kept.

    >>> notation("# 2\n\nFor [this](../notebooks/02.ipynb). Take $C = 1$. Go.\n\nRows are points.")
    'Take $C = 1$.\n\nRows are points.'
    """
    kept = []
    for paragraph in re.sub(r"(?m)^# .*", "", opening).split("\n\n"):
        if _CHAPTER_LINK.search(paragraph) or WRITTEN_BLANK in paragraph:
            sentences = [s for s in re.split(r"(?<=[.?!])\s+", paragraph) if WRITTEN_BLANK not in s]
            paragraph = " ".join(s for s in sentences if re.search(r"[$`]|\*\*|[,:]$", s))
        kept.append(paragraph.strip("\n"))
    return "\n\n".join(filter(None, kept))


def is_closing(text: str) -> bool:
    """Whether the last cell of a sheet only leads back to the chapters."""
    return bool(_CHAPTER_LINK.search(text)) and "<details" not in text


def renumbered(text: str, own: int, name: Callable[[int], str]) -> str:
    """Replace each number that refers to an exercise of the same sheet. This is exercise `own`.

    >>> renumbered("Exercises 1 and 2, the next exercise, exercise 3.1", 4, lambda n: f"7.{n}")
    'Exercises 7.1 and 7.2, exercise 7.5, exercise 3.1'
    """

    def replace(found: re.Match[str]) -> str:
        if found["neighbour"]:
            number = own + (1 if found["neighbour"] == "next" else -1)
            return f"{'E' if found['the'] == 'T' else 'e'}xercise {name(number)}"
        if found["word"].endswith("s "):
            return found["word"] + re.sub(r"\d+", lambda n: name(int(n[0])), found["numbers"])
        return found["word"] + re.sub(r"\d+", lambda n: name(int(n[0])), found["numbers"], count=1)

    return _REFERENCE.sub(replace, text)


def references(text: str, own: int) -> set[int]:
    """Return the numbers of the exercises that the text of exercise `own` refers to."""
    found = set()

    def note(number: int) -> str:
        found.add(number)
        return ""

    renumbered(text, own, note)
    return found


def code_names(text: str) -> set[str]:
    """Return the name that begins each span of code."""
    return set(re.findall(r"`(\w+)", text))


def without_anchors(text: str) -> str:
    """Turn links to the headings of the same sheet into plain text."""
    return LINK.sub(lambda link: link["text"] if link["path"] == "" else link[0], text)
