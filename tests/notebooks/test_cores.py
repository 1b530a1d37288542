"""The cores of chapters 1 to 8 are short, end properly, and use the field's terms."""

import re

import pytest

from lecturelib import questions
from lecturelib.questions.player.notebook import shown_in
from tests.notebooks.chapters import CHAPTERS, CORE_CHAPTERS, DEEPER, ROOT, START, cells, core_text
from tests.notebooks.study_time import before, plain_code

each_core = pytest.mark.parametrize("chapter", CORE_CHAPTERS, ids=lambda path: path.stem)

TERMS = [
    "linearly separable",
    "decision boundary",
    "feasible",
    "outlier",
    "hyperparameter",
    "regularisation",
    "trade-off",
    "surrogate loss",
    "kernel trick",
    "end-to-end",
    "class-sensitive feature mapping",
    "empirical risk",
]
# Words that a student would not find in another book.
PRIVATE_WORDS = r"\b(street|price|dear|duel|stand-in|ceiling|slip)(s|d|er|est)?\b"


def test_the_cores_fit_two_lectures():
    assert sum(len(core_text(chapter).split()) for chapter in CORE_CHAPTERS) <= 12_000
    assert sum(len(plain_code(before(DEEPER, chapter))) for chapter in CORE_CHAPTERS) <= 72


@each_core
def test_a_core_asks_questions_on_its_slides_and_ends_with_its_practice(chapter):
    shown = [(cell, shown_in(cell.get("outputs", []))) for cell in before(DEEPER, chapter)]
    *asked, (_, last) = [(cell, what) for cell, what in shown if what]
    assert len(asked) >= 2
    assert all("question" in what and "slide" in cell.metadata.tags for cell, what in asked)
    assert last == {"practice": questions.names(int(chapter.name[:2]))}


@each_core
def test_a_core_has_definitions_and_ends_with_take_aways_and_links(chapter):
    assert sum(cell.source.startswith(DEEPER) for cell in cells(chapter)) == 1
    assert re.search(r"^> \*\*", core_text(chapter), re.MULTILINE)
    ending = core_text(chapter).partition("## Take-aways")[2]
    assert f"(../exercises/{chapter.name}" in ending
    assert re.search(r"\]\(\d\d_\w+\.ipynb", ending)


@pytest.mark.parametrize("term", TERMS)
def test_the_cores_use_the_term(term):
    assert term in " ".join(map(core_text, CORE_CHAPTERS)).lower()


@pytest.mark.parametrize(
    "path",
    [START, *CHAPTERS, *sorted(ROOT.glob("exercises/*.ipynb"))],
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_no_private_vocabulary(path):
    words = " ".join(f"{cell.source} {cell.metadata.get('alt', '')}" for cell in cells(path))
    found = [match[0] for match in re.finditer(PRIVATE_WORDS, words, re.IGNORECASE)]
    # Chapter 1 may introduce the margin with the picture of a street.
    assert found in ([], ["street"] if path == CHAPTERS[0] else [])
