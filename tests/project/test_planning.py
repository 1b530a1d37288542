import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from lecturelib import SoftSVM, datasets, project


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


def sides_shared(data, rows):
    """How many distinct rows are on both sides of the split, or of some fold."""
    X = data.X.toarray() if sparse.issparse(data.X) else data.X
    parts = [(rows.train, rows.test), *((rows.search[a], rows.search[b]) for a, b in rows.folds)]
    return sum(len({r.tobytes() for r in X[a]} & {r.tobytes() for r in X[b]}) for a, b in parts)


def test_copies_of_rows_with_random_labels_give_no_accuracy(table_of):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(150, 10)), rng.integers(2, size=150)
    data = table_of(np.tile(y, 3), np.tile(X, (3, 1)))

    def accuracy(rows):
        model = SoftSVM(kernel="rbf", C=100).fit(data.X[rows.train], data.y[rows.train])
        return model.score(data.X[rows.test], data.y[rows.test])

    rows = project.plan(data)
    assert accuracy(rows) == pytest.approx(0.5, abs=0.16)  # two standard errors of 38 cases
    assert "Found 300 rows" in rows.notes[-1]
    assert accuracy(project.plan(data, group_copies=False)) > 0.9


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["a few", "oversampled", "gaps", "binary", "relabelled", "sparse"])
def test_copies_stay_on_one_side(table_of, tmp_path, kind, seed):
    rng = np.random.default_rng(seed)
    X, y, times = rng.normal(size=(120, 2)), np.arange(120) % 2, np.full(120, 3)
    if kind == "a few":
        times = 1 + (np.arange(120) < 10)
    elif kind == "oversampled":
        y = (np.arange(120) < 8).astype(int)
        times = 1 + 13 * y
    elif kind == "gaps":
        X = np.column_stack([X, np.where(y, np.nan, 1)])
    elif kind in ("binary", "sparse"):
        X = rng.integers(2, size=(120, 12))
    order = rng.permutation(np.repeat(np.arange(120), times))
    X, y = X[order], y[order]
    if kind == "relabelled":
        y[:9] = 1 - y[:9]
    data = table_of(y, X)
    if kind == "sparse":
        dump_svmlight_file(X, y, str(tmp_path / "sparse"))
        data = datasets.read_table(tmp_path / "sparse")
    rows = project.plan(data, seed=seed)
    assert sorted([*rows.train, *rows.test]) == list(range(len(y)))
    assert set(data.y[rows.test]) == {0, 1}
    sampled = project.plan(data, most_search=60, most_train=200, seed=seed)
    assert sides_shared(data, rows) == sides_shared(data, sampled) == 0
    assert sorted(np.concatenate([held for _, held in rows.folds])) == list(range(len(rows.search)))


@pytest.mark.parametrize("n", [60, 2000])
@pytest.mark.parametrize("form", ["words", "codes", "one-hot", "redundant"])
def test_rows_that_repeat_by_chance_get_an_ordinary_split(table_of, form, n):
    rng = np.random.default_rng(0)
    X = rng.integers([2, 2, 3], size=(n, 3))
    y = X.sum(axis=1) % 2
    if form == "words":
        X = np.array(["red", "green", "blue"])[X]
    elif form == "one-hot":
        X = np.hstack([np.eye(3)[column] for column in X.T])
    elif form == "redundant":  # many columns that say the same, and labels that they do not settle
        X, y = X @ rng.normal(size=(3, 8)), rng.integers(2, size=n)
    data = table_of(y, X)
    rows = project.plan(data)
    assert rows.test.tolist() == project.plan(table_of(y)).test.tolist()
    assert "by chance" in rows.notes[-1]


def test_too_few_distinct_rows_are_refused_with_the_way_out(table_of):
    data = table_of([0, 1] * 30, np.tile(np.random.default_rng(0).normal(size=(6, 9)), (10, 1)))
    with pytest.raises(ValueError, match=r"\{0: 3, 1: 3\}.*group_copies=False"):
        project.plan(data)
    assert len(project.plan(data, group_copies=False).test) == 16


def test_equal_rows_on_both_sides_are_noted(table_of, tmp_path):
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
