"""A sheet that was released for Colab, worked in there and downloaded."""

import csv
import json
import random

from lecturetools import cli
from lecturetools.colab import Repository, prepare


def downloaded(paper, keep_metadata):
    """Colab saves format 4.0, in which a cell has no id but a random one in its metadata."""
    released = prepare("exercises/01_sums.ipynb", bytes(paper), Repository.at("github.com/uni/svm"))
    notebook, rng = json.loads(released), random.Random(0)
    for cell in notebook["cells"]:
        del cell["id"]
        kept = cell["metadata"] if keep_metadata else {}
        cell["metadata"] = kept | {"id": rng.randbytes(6).hex()}
        if cell["cell_type"] == "code":
            cell["metadata"] |= {"colab": {"base_uri": "https://localhost:8080/"}, "outputId": "1"}
    kept = notebook["metadata"] if keep_metadata else {}
    notebook.update(nbformat_minor=0, metadata=kept | {"colab": {"provenance": []}})
    return json.dumps(notebook, indent=2).encode()


def test_it_is_graded_like_any_other(course, paper, lay_out, tmp_path, monkeypatch):
    work = paper(triple="def triple(x):\n    return x * x")
    files = {
        "plain/01_sums.ipynb": work,
        "colab/Copy_of_01_sums.ipynb": downloaded(work, keep_metadata=True),
        "bare/Untitled0.ipynb": downloaded(work, keep_metadata=False),
    }
    monkeypatch.chdir(course)
    cli.main(["grade", str(lay_out(tmp_path / "in", files)), "--out", str(tmp_path / "out")])
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row.pop("student"): row for row in csv.DictReader(file)}
    assert rows["plain"]["score"] == "1"
    assert rows["colab"] == rows["bare"] == rows["plain"]
    pages = [path.read_text(encoding="utf-8") for path in (tmp_path / "out").rglob("*.html")]
    assert sum("Because" in page for page in pages) >= 3
    assert not any("%pip" in page or "Open in Colab" in page for page in pages)
