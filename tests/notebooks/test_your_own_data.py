"""Chapter 13 as a template: with another label, run again, and run again after a mistake."""

import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lecturelib import project
from lecturelib.course.launch import kernel_manager

CHAPTER = Path(__file__).parents[2] / "notebooks" / "13_your_own_data.ipynb"


def sources(**variables):
    """The chapter's code with these variables set, less the experiment that needs no file."""
    cells = [c.source for c in nbformat.read(CHAPTER, 4).cells if c.cell_type == "code"]
    for name, value in variables.items():
        cells[1], found = re.subn(rf"(?m)^{name} = .*", f"{name} = {value!r}", cells[1])
        assert found == 1
    shorter = [cell.replace("[0.01, 0.1, 1, 10, 100]", "[0.1, 1]") for cell in cells]
    return [cell for cell in shorter if "two_estimates" not in cell]


def test_another_label_then_the_last_cell_again_then_a_misspelt_file(tmp_path):
    good = sources(LABEL="species", RESULTS="results")
    good.append(good[-1])
    misspelt = sources(FILE="brids.csv", RESULTS="results")
    unclosed = [source.replace("'brids.csv'", "'birds.csv") for source in misspelt]
    cells = [nbformat.v4.new_code_cell(source) for source in good + unclosed + misspelt]
    with kernel_manager() as manager:
        NotebookClient(
            nbformat.v4.new_notebook(cells=cells),
            km=manager,
            allow_errors=True,  # as when JupyterLab has already sent the later cells
            resources={"metadata": {"path": tmp_path}},
        ).execute(cleanup_kc=True)

    first = [output for cell in cells[: len(good)] for output in cell.outputs]
    second = [output for cell in cells[len(good) :] for output in cell.outputs]
    assert [output.evalue for output in first if "evalue" in output] == []
    assert "Set NEW_FILE" in "".join(output.get("text", "") for output in first)
    errors = [f"{output.ename}: {output.evalue}" for output in second if "evalue" in output]
    assert errors[0].startswith("SyntaxError") and any("brids.csv" in error for error in errors)

    (run,) = (tmp_path / "results").iterdir()
    kept = {path.name for path in run.iterdir()}
    assert kept == {"model.skops", "report.txt", "predictions.csv", "predictions-2.csv"}
    report = (run / "report.txt").read_text(encoding="utf-8").splitlines()
    assert {"file: penguins_field.csv", "label: Species"} < set(report)
    assert project.load_model(run / "model.skops").classes == ["Adelie", "Chinstrap", "Gentoo"]
