"""What the notebooks tell a student who has reopened them, or has changed a live figure."""

import re

import pytest

from tests.explore.examples import make
from tests.notebooks.chapters import CHAPTERS, ROOT, START, cells


def code(chapter):
    return [cell.source for cell in cells(chapter) if cell.cell_type == "code"]


def readers(chapter):
    """The cells that use the state of the chapter's live figure."""
    return [source for source in code(chapter) if re.search(r"\blive\w*\.", source)]


@pytest.mark.parametrize(
    "path", [START, *sorted(ROOT.glob("exercises/*.ipynb"))], ids=lambda path: path.stem
)
def test_a_name_error_is_explained_at_the_top(path):
    assert any("NameError" in c.source and "Run All Cells" in c.source for c in cells(path)[:3])


@pytest.mark.parametrize(
    "chapter", [path for path in (START, *CHAPTERS) if readers(path)], ids=lambda path: path.stem
)
def test_a_cell_that_reads_a_live_figure_gives_words_when_there_is_no_model(chapter, capsys):
    [figure] = re.findall(r"live = explore\.(\w+)\(", "\n".join(code(chapter)))
    live = make(figure)
    with live.one_frame():
        for row in range(len(live.y)):
            live.editor.relabel(row, live.y[0])
    assert live.model is None
    for source in readers(chapter):
        exec(source, {"live": live})
        assert "Reset" in capsys.readouterr().out
    live.close()
