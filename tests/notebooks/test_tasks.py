"""What a chapter tells its reader to do can be done, in the notebook and in the book."""

import functools
import re
from itertools import pairwise

import pytest

from lecturelib.explore.recording import tracks
from lecturetools.publishing.frames.collect import LIVE_FIGURE
from tests.explore.examples import make
from tests.notebooks.chapters import CHAPTERS, START, cells, text

NEEDS_A_KERNEL = re.compile(r"\b(drag|click|press|reset|type in|remove th|select an? |mouse)", re.I)
SYMBOLS = {r"\gamma": "gamma", r"\lambda": "lam", r"\varepsilon": "epsilon"}
# A slider's name, or a value that it is to be given.
SETTING = re.compile(
    r"\$(\\[a-z]+|[Cdn])\b|\b(degree|margin)\b|(?:=|\bto|\bfrom) \$?(\d+(?:\.\d+)?)\b(?!\^)"
)
TASK = re.compile(r"\b(set|raise|lower|increase|decrease|move|try|return|make|predict)\b", re.I)


@functools.cache
def recorded(figure):
    """The values that the book has of each control, by the control's name and by its label."""
    live = make(figure)
    values = {track.label: track.values for track in tracks(live, figure)}
    return {
        key: values.get(control.description, [])
        for name, control in live._controls.items()
        for key in (name, control.description)
    }


def impossible(prose, figure):
    """Yield what the text above a live figure asks, and its recording does not allow."""
    controls = recorded(figure)
    for task in re.split(r"\n\n|\n(?=\d+\. |- )", re.split(r"(?m)^#+ .*", prose)[-1]):
        marked = re.search(r"In the notebook,|^>", task)
        task = task[: marked.start()] if marked else task
        yield from (found[0] for found in NEEDS_A_KERNEL.finditer(task))
        yield from (
            label
            for label, values in controls.items()
            if " " in label and not values and label in task
        )
        for sentence in filter(TASK.search, re.split(r"[.?] ", task)):
            name = None
            for symbol, word, value in SETTING.findall(sentence):
                if not value:
                    name = SYMBOLS.get(symbol, symbol or word)
                elif name in controls and float(value) not in controls[name]:
                    yield f"{name} = {value}"


@pytest.mark.parametrize("chapter", [START, *CHAPTERS], ids=lambda path: path.stem)
def test_a_task_fits_the_recorded_figure_or_is_for_the_notebook(chapter):
    faults = [
        f"{call['figure']}: {fault}"
        for above, cell in pairwise(cells(chapter))
        if cell.cell_type == "code" and (call := LIVE_FIGURE.search(cell.source))
        if above.cell_type == "markdown"
        for fault in impossible(above.source, call["figure"])
    ]
    assert faults == []


def test_an_impossible_task_is_seen():
    prose = (
        "1. Raise $\\gamma$ from 1 to 7. Then set $\\lambda = 0.1$.\n2. Press **Reset**.\n"
        "3. In the notebook, drag a point and set $\\gamma = 7$."
    )
    assert list(impossible(prose, "kernel")) == ["gamma = 7", "Press", "Reset"]


@pytest.mark.parametrize("chapter", [START, *CHAPTERS], ids=lambda path: path.stem)
def test_a_link_to_an_exercise_names_its_heading(chapter):
    """JupyterLab opens at the heading only if the address has no escapes, such as %3A."""
    links = re.findall(r"\[[^\]]*?(\d+)\.(\d+)[^\]]*\]\((\.\./exercises/[^)]*)\)", text(chapter))
    form = r"\.\./exercises/{:0>2}_\w+\.ipynb#Exercise-{}:-[^%=]+"
    assert [
        url for sheet, number, url in links if not re.fullmatch(form.format(sheet, number), url)
    ] == []
