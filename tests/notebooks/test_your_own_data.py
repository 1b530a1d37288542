"""Chapter 13 as a template: with another label, run again, and run again after a mistake."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from lecturelib import datasets, project
from lecturetools.launch import kernel_manager

CHAPTER = Path(__file__).parents[2] / "notebooks" / "13_your_own_data.ipynb"

pytestmark = pytest.mark.slow


def sources(**variables):
    """The chapter's code with these variables set, less the cells that need no file."""
    cells = [c.source for c in nbformat.read(CHAPTER, 4).cells if c.cell_type == "code"]
    for name, value in variables.items():
        cells[1], found = re.subn(rf"(?m)^{name} = .*", f"{name} = {value!r}", cells[1])
        assert found == 1
    shorter = [cell.replace("[0.01, 0.1, 1, 10, 100]", "[0.1, 1]") for cell in cells]
    return [cell for cell in shorter if not re.search(r"two_estimates|questions\.practise", cell)]


def execute(sources, folder):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    with kernel_manager() as manager:
        NotebookClient(
            nbformat.v4.new_notebook(cells=cells),
            km=manager,
            allow_errors=True,  # as when JupyterLab has already sent the later cells
            resources={"metadata": {"path": folder}},
        ).execute(cleanup_kc=True)
    return cells


def test_each_report_is_of_the_model_beside_it_whatever_was_run_again(tmp_path):
    def pick(cells, *words):
        return [cell for cell in cells if any(word in cell for word in words)]

    def without(cells, *words):
        return [cell for cell in cells if cell not in pick(cells, *words)]

    first = without(sources(RESULTS="results"), "feature_strips", "Ns =", "new_file")
    first = [cell.replace("[0.1, 1]", "[1]") for cell in first]
    search = [cell.replace("[1]", "[0.001]") for cell in pick(first, "Cs, scores =", "best_C =")]
    fit, save = pick(first, ".fit(X_train"), pick(first, "save_run")
    report = pick(first, "print_values(report)")
    island = [cell.replace('"sex"', '"island"') for cell in without(first, "plots.intervals")]
    split = [cell.replace("20_000", "20_000, seed=1") for cell in pick(first, "project.plan")]
    steps = [*first, *search, *report, *save, *fit, *save, *island, *split, *save]
    errors = [o.ename for cell in execute(steps, tmp_path) for o in cell.outputs if "ename" in o]
    assert errors == ["NameError"]  # the last save: a model of another split has seen test rows

    expected = [
        ("Sex", "C = 1, chosen by accuracy"),
        ("Sex", "C = 1, not the latest choice"),
        ("Sex", "C = 0.001, chosen by accuracy"),
        ("Island", "C = 1, chosen by accuracy"),
    ]
    accuracies = []
    for folder, (label, words) in zip(sorted(tmp_path.glob("results/*")), expected, strict=True):
        lines = (folder / "report.txt").read_text(encoding="utf-8").splitlines()
        entries = dict(line.split(": ", 1) for line in lines)
        data = datasets.read_table(entries["path"], label)
        right = project.load_model(folder / "model.skops").predict(data) == data.y
        accuracies.append(f"{right[project.plan(data).test].mean():.2f}")
        assert (entries["label"], entries["test accuracy"][:4]) == (label, accuracies[-1])
        assert words in entries["model"]
    assert accuracies[0] == accuracies[1] != accuracies[2]


def test_another_label_then_the_last_cell_again_then_a_misspelt_file(tmp_path):
    good = sources(LABEL="species", RESULTS="results")
    good.append(good[-1])
    misspelt = sources(FILE="brids.csv", RESULTS="results")
    unclosed = [source.replace("'brids.csv'", "'birds.csv") for source in misspelt]
    cells = execute(good + unclosed + misspelt, tmp_path)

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
