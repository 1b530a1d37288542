import csv

import pandas as pd
import pytest

from lecturelib import project


def test_text_stays_text(tmp_path):
    formulas = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "＝1"]
    others = ["-1", "+", "007", 'a, "b"', "Adélie", ""]
    table = pd.DataFrame({"=name": formulas + others, "number": -1}).rename_axis("line")
    project.write_predictions(table, tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
    assert header == ["line", "'=name", "number"]
    assert [row[1] for row in rows] == [f"'{text}" for text in formulas] + others
    assert rows[3][::2] == [3, -1]


def test_nothing_is_overwritten(tmp_path):
    path = project.new_folder(tmp_path / "results") / "out.csv"
    path.write_bytes(b"my work")
    with pytest.raises(FileExistsError, match="left as it is"):
        project.write_predictions(pd.DataFrame({"predicted": [1]}), path)
    assert project.new_folder(tmp_path / "results") == tmp_path / "results" / "run-2"
    assert path.read_bytes() == b"my work"
