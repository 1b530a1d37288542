from lecturelib import project

OPTIONS = {"separator": ";", "drop": ["weight"]}


def test_a_named_file_comes_first_then_one_beside_then_the_same_again(tmp_path):
    first, beside, named = (tmp_path / name for name in ("a.csv", "a_new.csv", "b.csv"))
    assert project.second_file(str(first), None, OPTIONS) == (first, {"separator": ";"})
    beside.touch()
    assert project.second_file(first, None, OPTIONS) == (beside, {})
    assert project.second_file(first, str(named), OPTIONS) == (named, {})


def test_a_file_beside_that_lacks_a_feature_is_passed_over_with_the_reason(table_of, capsys):
    data = table_of([0, 1] * 4)
    (beside := data.path.with_name("data_new.csv")).write_text("x0\n1.5\n")
    assert project.second_file(data.path, like=data)[0] == data.path
    assert "It lacks 'x1'" in capsys.readouterr().out
    assert project.second_file(data.path, beside, like=data)[0] == beside


def test_new_comes_before_both_endings_of_a_compressed_file(tmp_path):
    (beside := tmp_path / "a.1_new.csv.gz").touch()
    assert project.second_file(tmp_path / "a.1.csv.gz")[0] == beside
