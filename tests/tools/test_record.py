import json
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturetools.cli import main
from lecturetools.record import WIDGET_VIEW, RecordError, record

LIVE_FIGURE = f"""
import ipywidgets
bundle = ipywidgets.IntSlider()._repr_mimebundle_()
assert {WIDGET_VIEW!r} in bundle
display(bundle | {{"image/png": "c3RpbGw="}}, raw=True)
"""
RANDOM_PICTURE = 'import os\ndisplay({"image/png": os.urandom(8).hex()}, raw=True)'
HIDDEN_CALLBACK_ERROR = """
import ipywidgets
button = ipywidgets.Button()
button.on_click(lambda _: 1 / 0)
with ipywidgets.Output():
    button.click()
"""


def write(path, *cells, **metadata):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells), metadata=metadata), path)
    return path


def test_what_is_stored_and_that_a_second_run_leaves_it_alone(tmp_path, monkeypatch, capsys):
    path = write(
        tmp_path / "notebooks" / "a.ipynb",
        new_markdown_cell("# α", id="title"),
        new_code_cell(
            f"import os, sys\nassert sys.prefix == {sys.prefix!r}\n"
            "print(os.path.basename(os.getcwd()), flush=True)\nprint('second');",
            metadata={"execution": {"iopub.status.busy": "2020-01-01T00:00:00Z"}},
        ),
        new_code_cell(LIVE_FIGURE, metadata={"alt": "A slider"}),
        new_code_cell(RANDOM_PICTURE, metadata={"tags": ["timing"], "alt": "Timings"}),
        kernelspec={"name": "elsewhere", "display_name": "Somebody's environment"},
        widgets={"state": {}},
    )
    raw = json.loads(path.read_text(encoding="utf-8"))
    del raw["cells"][1]["id"]
    raw["cells"][2]["id"] = "title"
    path.write_text(json.dumps(raw), encoding="utf-8")
    monkeypatch.chdir(tmp_path)

    assert main(["record"]) == 0
    assert "a.ipynb: stored, " in capsys.readouterr().out
    notebook = nbformat.read(path, as_version=4)
    title, printing, live, _ = notebook.cells
    assert set(notebook.metadata) == {"kernelspec", "language_info", "lecturelib"}
    assert notebook.metadata.kernelspec.name == "python3"
    assert title.id == "title"
    assert len({cell.id for cell in notebook.cells}) == 4
    assert [cell.execution_count for cell in notebook.cells[1:]] == [1, 2, 3]
    assert printing.metadata == {}
    assert printing.source.endswith(";")
    assert [output.text for output in printing.outputs] == ["notebooks\nsecond\n"]
    assert set(live.outputs[0].data) == {"text/plain", "image/png"}
    assert live.outputs[0].metadata["image/png"]["alt"] == "A slider"

    before = path.read_bytes(), path.stat().st_mtime_ns
    changed, seconds = record(path)
    assert not changed
    assert seconds > 0
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before


def test_a_new_picture_is_a_change_unless_it_is_all_that_changed_in_a_timing_cell(tmp_path):
    def cell(source, tags):
        old = nbformat.v4.new_output("display_data", {"image/png": "b2xk"})
        return new_code_cell(source, metadata={"tags": tags}, outputs=[old])

    path = write(
        tmp_path / "a.ipynb",
        cell(RANDOM_PICTURE, []),
        cell(RANDOM_PICTURE, ["timing"]),
        cell(RANDOM_PICTURE + "\nprint('new')", ["timing"]),
    )
    record(path)
    cells = nbformat.read(path, as_version=4).cells
    assert [cell.outputs[0].data["image/png"] == "b2xk" for cell in cells] == [False, True, False]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import warnings; warnings.warn('take ' + 'care')", "take care"),
        (HIDDEN_CALLBACK_ERROR, "ZeroDivisionError"),
        ("import os; os._exit(1)", "Kernel died"),
        ("x = 1\nx + 1;", "does not hide a value from nbval"),
    ],
    ids=["error", "warning", "callback", "dead kernel", "semicolon"],
)
def test_a_fault_fails_and_leaves_the_file(tmp_path, source, message):
    path = write(tmp_path / "a.ipynb", new_code_cell(source))
    before = path.read_bytes()
    with pytest.raises(RecordError, match=message):
        record(path)
    assert path.read_bytes() == before


def test_an_edit_made_during_the_run_is_not_overwritten(tmp_path):
    edit = "import pathlib; pathlib.Path('a.ipynb').write_bytes(b'newer work')"
    path = write(tmp_path / "a.ipynb", new_code_cell(edit))
    with pytest.raises(RecordError, match="edited while it ran"):
        record(path)
    assert path.read_bytes() == b"newer work"


@pytest.mark.parametrize("content", ["plain text", "{}", "[]"])
def test_each_bad_file_is_reported(tmp_path, capsys, content):
    (tmp_path / "a.ipynb").write_text(content, encoding="utf-8")
    assert main(["record", str(tmp_path / "a.ipynb"), str(tmp_path / "missing.ipynb")]) == 1
    errors = capsys.readouterr().err
    assert "not a readable notebook" in errors
    assert "missing.ipynb: not stored" in errors
