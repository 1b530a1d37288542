from lecturelib import project

OPTIONS = {"separator": ";", "drop": ["weight"]}


def test_a_named_file_comes_first_then_one_beside_then_the_same_again(tmp_path):
    first, beside, named = (tmp_path / name for name in ("a.csv", "a_new.csv", "b.csv"))
    assert project.second_file(str(first), None, OPTIONS) == (first, {"separator": ";"})
    beside.touch()
    assert project.second_file(first, None, OPTIONS) == (beside, {})
    assert project.second_file(first, str(named), OPTIONS) == (named, {})
