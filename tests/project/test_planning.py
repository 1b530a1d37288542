import numpy as np
import pytest

from lecturelib import datasets, project


@pytest.mark.parametrize("sizes", [(4, 4), (40, 41, 7), (200, 5, 1), (30, 4, 3, 2)])
def test_rows_are_shared_out_without_overlap(table_of, sizes):
    data = table_of(np.repeat(np.arange(len(sizes)), sizes))
    rows = project.plan(data)
    assert sorted([*rows.train, *rows.test]) == list(range(sum(sizes)))
    tested = np.bincount(data.y[rows.test], minlength=len(sizes))
    assert tested.tolist() == [round(n / 4) if n >= 4 else 0 for n in sizes]
    assert sorted(np.concatenate([held for _, held in rows.folds])) == list(range(len(rows.search)))
    for fit, held in rows.folds:
        assert not set(fit) & set(held)
        assert {0, 1} <= set(data.y[rows.search][fit])
    assert ("Too few rows" in " ".join(rows.notes)) == (min(sizes) < 4)


def test_a_large_table_is_sampled_and_keeps_its_rare_class(table_of):
    data = table_of(["common"] * 4000 + ["rare"] * 20)
    rows = project.plan(data, most_search=200, most_train=1000)
    assert set(rows.search) < set(rows.train)
    assert not set(rows.train) & set(rows.test)
    assert (len(rows.search), len(rows.train), len(rows.test)) == (214, 1010, 1005)
    assert (data.y[rows.search] == "rare").sum() == 15
    assert rows.imbalanced
    assert all(words in " ".join(rows.notes) for words in ("uses 214", "2,005 rows are left"))


def test_a_rare_class_beside_two_common_ones_is_noted_and_is_not_imbalanced(table_of):
    rows = project.plan(table_of(["a"] * 50 + ["b"] * 50 + ["c"] * 4 + ["typo"]))
    assert not rows.imbalanced
    assert "the rare 'c':" in rows.notes[-1]


def test_the_seed_decides(table_of):
    data = table_of([0, 1] * 30)
    first, again, other = (project.plan(data, seed=seed).test.tolist() for seed in (0, 0, 1))
    assert first == again != other


def test_rows_entered_twice_are_noted(table_of, tmp_path):
    assert "also occur" not in " ".join(project.plan(table_of([0, 1] * 8)).notes)
    (tmp_path / "sparse").write_text("1 1:1\n-1 2:1\n" * 8, encoding="utf-8")
    for data in (table_of([0, 1] * 8, [[0.5], [2]] * 8), datasets.read_table(tmp_path / "sparse")):
        assert "4 test rows also occur" in project.plan(data).notes[-1]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (np.arange(50) * 3, "50 different values"),
        ([0.5, 1.5] * 8, "categories="),
        (["a"] * 9, "two classes"),
        (["a"] * 9 + ["b"] * 3, "'b': 3"),
    ],
)
def test_labels_that_cannot_be_planned_for(table_of, y, message):
    with pytest.raises(ValueError, match=message):
        project.plan(table_of(y))
