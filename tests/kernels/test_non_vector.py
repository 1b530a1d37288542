"""The kernels on strings, trajectories and graphs: their values, and their place in the models."""

import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import GridSearchCV, cross_val_score

from lecturelib import AllPairs, HardSVM, MulticlassSVM, NotSeparableError, OneVsAll, SoftSVM
from lecturelib.kernels import RBF, GlobalAlignment, Spectrum, WeisfeilerLehman


def graph(labels, edges=()):
    return {"labels": list(labels), "edges": list(edges)}


def path(labels):
    return graph(labels, [(i, i + 1) for i in range(len(labels) - 1)])


def random_string(rng):
    return "".join(rng.choice(list("abé "), rng.integers(0, 12)))


def random_trajectory(rng):
    return rng.normal(size=(rng.integers(0, 7), 2))


def random_graph(rng):
    n = rng.integers(0, 7)
    return graph(rng.choice(list("ab"), n), np.argwhere(rng.random((n, n)) < 0.2))


RANDOM = [
    (Spectrum(2), random_string),
    (GlobalAlignment(0.3), random_trajectory),
    (WeisfeilerLehman(2), random_graph),
]


def raw(kernel):
    return type(kernel)(**kernel.get_params() | {"normalize": False})


@pytest.mark.parametrize(
    ("k", "s", "t", "want"),
    [
        (1, "banana", "cabana", 1 + 3 * 3 + 2),
        (2, "aaaa", "aaa", 3 * 2),
        (3, "abababa", "babab", 3 * 1 + 2 * 2),
        (2, "Ab", "ab", 0),
        (2, "日本語", "日本", 1),
        (1, "a", "a", 1),
        (2, "a", "a", 0),
        (1, "", "a", 0),
    ],
)
def test_spectrum_by_hand(k, s, t, want):
    assert Spectrum(k, normalize=False)([s], [t]).item() == want


def test_weisfeiler_lehman_by_hand():
    # Round 0: a 2·1, b 1·2. Round 1: a beside b, 2·1. Round 2: those b's differ, so nothing.
    values = [WeisfeilerLehman(h, False)([path("aba")], [path("abb")]).item() for h in range(4)]
    assert values == [4, 6, 6, 6]
    assert WeisfeilerLehman(3, False)([graph("a")]).item() == 4
    # A node's own colour is kept apart from its neighbours', and their number counts.
    assert WeisfeilerLehman(1, False)([path("ab")]).item() == 4
    assert WeisfeilerLehman(1, False)([path("aa")], [path("aaa")]).item() == 2 * 3 + 2 * 2


def test_a_label_is_never_taken_for_a_later_colour():
    assert WeisfeilerLehman(2, False)([graph([0])], [graph([(0,), 1])]).item() == 0


def test_graphs_ignore_numbering_direction_and_repeated_edges():
    rng = np.random.default_rng(0)
    for one in (random_graph(rng) for _ in range(30)):
        new = rng.permutation(len(one["labels"]))
        edges = [(new[j], new[i]) for i, j in one["edges"]]
        other = graph([one["labels"][i] for i in np.argsort(new)], 2 * edges)
        assert np.ptp(WeisfeilerLehman(3, False)([one, other])) == 0


def alignments(m, n):
    if (m, n) == (1, 1):
        yield [(0, 0)]
    elif m and n:
        for before in ((m - 1, n), (m, n - 1), (m - 1, n - 1)):
            yield from ([*walk, (m - 1, n - 1)] for walk in alignments(*before))


def test_global_alignment_by_hand():
    # With g = 1/2 for points one apart, κ = 1/3. The three alignments score 1, κ and κ.
    kernel = GlobalAlignment(np.log(2), normalize=False)
    assert_allclose(kernel([[0, 1]], [[0, 1], [0], [1, 1]]), [[5 / 3, 1 / 3, 7 / 9]])
    assert_allclose(kernel([[0]], [[0], [1], []]), [[1, 1 / 3, 0]])


def test_global_alignment_is_the_sum_over_alignments_listed_out():
    rng = np.random.default_rng(1)
    A, B = ([rng.normal(size=(rng.integers(0, 5), 3)) for _ in range(n)] for n in (45, 6))
    want = np.zeros((45, 6))
    for (p, s), (q, t) in product(enumerate(A), enumerate(B)):
        g = RBF(0.2)(s, t)
        kappa = g / (2 - g)
        want[p, q] = sum(np.prod([kappa[c] for c in walk]) for walk in alignments(len(s), len(t)))
    assert_allclose(GlobalAlignment(0.2, normalize=False)(A, B), want, rtol=1e-12)


def test_the_longest_trajectories_do_not_overflow():
    K = GlobalAlignment()([np.zeros(400), np.zeros(399), np.full(400, 1e3)])
    assert_allclose(np.diag(K), 1)
    assert 0.99 < K[0, 1] < 1 and K[0, 2] == 0


@pytest.mark.parametrize(("kernel", "draw"), RANDOM)
@pytest.mark.parametrize("seed", range(3))
def test_gram_matrices_are_valid_and_consistent(kernel, draw, seed):
    rng = np.random.default_rng(seed)
    X = [draw(rng) for _ in range(90)]
    K, unit = raw(kernel)(X), kernel(X)
    for M in (K, unit):
        assert_allclose(M, M.T, rtol=1e-12)
        assert np.linalg.eigvalsh(M)[0] > -1e-12 * M.max()
    assert_allclose(unit * np.sqrt(np.outer(np.diag(K), np.diag(K))), K, rtol=1e-12)
    assert_allclose(kernel(X[:50], X[30:]), unit[:50, 30:], rtol=1e-12)


@pytest.mark.parametrize(
    ("kernel", "empty", "single"),
    [
        (Spectrum(1), "", "a"),
        (GlobalAlignment(), [], [[1, 2]]),
        (WeisfeilerLehman(), path(""), path("a")),
    ],
)
def test_empty_and_one_element_inputs(kernel, empty, single):
    assert_allclose(kernel([empty, single]), [[0, 0], [0, 1]])
    assert kernel([empty]).tolist() == [[0]]
    shapes = kernel([]).shape, kernel([], [single]).shape, kernel([single], []).shape
    assert shapes == ((0, 0), (0, 1), (1, 0))


@pytest.mark.parametrize(
    ("kernel", "X", "words"),
    [
        (Spectrum(0), ["a"], "k must be a whole number, 1 or more"),
        (Spectrum(2.5), ["a"], "k must be"),
        (Spectrum(), "banana", r"write \[s\]"),
        (Spectrum(), ["a", np.nan], "missing"),
        (Spectrum(), [["a"], ["b"]], "flat list"),
        (Spectrum(), pd.DataFrame({"text": ["abc", "abd"]}), "one column"),
        (GlobalAlignment(-1), [[0]], "gamma must be"),
        (GlobalAlignment(), [0, 1, 2], r"write \[s\]"),
        (GlobalAlignment(), ["north"], "array of numbers"),
        (GlobalAlignment(), [[[0, 1], [2]]], "a row for each point"),
        (GlobalAlignment(), [np.zeros((2, 3)), np.zeros((2, 5))], r"\[3, 5\] coordinates"),
        (GlobalAlignment(), [[0, np.nan]], "NaN"),
        (GlobalAlignment(), [np.zeros(1000)], r"s\[::3\]"),
        (WeisfeilerLehman(-1), [path("a")], "rounds must be a whole number, 0 or more"),
        (WeisfeilerLehman(), path("ab"), "list of graphs"),
        (WeisfeilerLehman(), np.ones((2, 3, 3)), "argwhere"),
        (WeisfeilerLehman(), [{"labels": ["a"]}], "'edges'"),
        (WeisfeilerLehman(), [graph([["a"]])], "string or a number"),
        (WeisfeilerLehman(), [graph("ab", [(0, 0.5)])], "whole numbers"),
        (WeisfeilerLehman(), [graph([np.nan])], "NaN"),
        (WeisfeilerLehman(), [graph("ab", [(1, 2)])], "from 0"),
        (WeisfeilerLehman(), [graph("ab", [(0, -1)])], "from 0"),
    ],
)
def test_bad_input_is_explained(kernel, X, words):
    with pytest.raises(ValueError, match=words):
        kernel(X)


def strings(order, n):
    return "".join("abc"[i] for i in order) * n


def trajectories(order, n):
    return np.repeat(np.eye(3)[list(order)], n, axis=0)


def graphs(order, n):
    return path([label for label in order for _ in range(n)])


@pytest.fixture(
    params=[
        (Spectrum(3), strings, "k", [1, 3]),
        (GlobalAlignment(1.0), trajectories, "gamma", [1e-9, 1.0]),
        (WeisfeilerLehman(1), graphs, "rounds", [0, 1]),
    ],
    ids=["strings", "trajectories", "graphs"],
)
def task(request):
    """Three classes with the same parts in different orders, and in several sizes."""
    kernel, make, setting, values = request.param
    orders = {"x": (0, 0, 1, 2), "y": (0, 1, 0, 2), "z": (0, 0, 2, 1)}
    X, y = zip(*[(make(o, n), c) for n in range(2, 8) for c, o in orders.items()], strict=True)
    return kernel, list(X), np.array(y), f"kernel__{setting}", values


@pytest.mark.parametrize("model", [SoftSVM(C=1000), HardSVM()])
def test_binary_models_agree_with_the_precomputed_matrix(task, model):
    kernel, X, y, *_ = task
    y = y == "y"
    direct = type(model)(**model.get_params() | {"kernel": kernel}).fit(X[:12], y[:12])
    given = type(model)(**model.get_params() | {"kernel": "precomputed"}).fit(
        kernel(X[:12]), y[:12]
    )
    want = given.decision_function(kernel(X, X[:12]))
    assert_allclose(direct.decision_function(X), want, atol=1e-7)
    assert direct.score(X, y) == 1 and direct.duality_gap_ < 1e-8
    assert direct.predict(X[:1]).tolist() == [False]
    assert_allclose(pickle.loads(pickle.dumps(direct)).decision_function(X), want, atol=1e-7)


@pytest.mark.parametrize(
    "build",
    [
        lambda k: OneVsAll(SoftSVM(C=1000, kernel=k)),
        lambda k: AllPairs(SoftSVM(C=1000, kernel=k)),
        lambda k: MulticlassSVM(lam=1e-5, kernel=k),
    ],
)
def test_multiclass_models_cross_validate_and_pickle(task, build):
    kernel, X, y, *_ = task
    assert cross_val_score(build(kernel), X, y, cv=6, error_score="raise").min() == 1
    model = pickle.loads(pickle.dumps(build(kernel).fit(pd.Series(X, index=-np.arange(18)), y)))
    assert model.predict(X).tolist() == y.tolist()


def test_grid_search_finds_the_setting_that_sees_order(task):
    kernel, X, y, setting, values = task
    search = GridSearchCV(
        SoftSVM(C=100, kernel=kernel), {setting: values}, cv=3, error_score="raise"
    )
    assert search.fit(X, y == "y").best_params_ == {setting: values[1]}


def test_sums_and_products(task):
    kernel, X, y, *_ = task
    K, mixed = kernel(X), 2 * kernel + kernel * kernel
    assert_allclose(mixed(X), 2 * K + K**2)
    assert HardSVM(kernel=mixed).fit(X, y == "y").score(X, y == "y") == 1


def test_equal_things_with_opposite_labels_are_not_separable(task):
    kernel, X, *_ = task
    with pytest.raises(NotSeparableError) as caught:
        HardSVM(kernel=kernel).fit([X[0], X[1], X[0]], [1, 1, -1])
    assert sorted(caught.value.rows) == [0, 2]


def test_a_table_of_text_is_asked_for_its_column():
    with pytest.raises(ValueError, match=r"X\['note'\]"):
        SoftSVM(kernel=Spectrum()).fit(pd.DataFrame({"note": ["abcd", "xxx"]}), [0, 1])


@pytest.mark.parametrize(
    "form",
    [
        list,
        np.array,
        lambda X: np.array(X)[:, :, None],
    ],
)
def test_trajectories_of_one_length_are_still_trajectories(form):
    level, ragged = [[0, 1, 2], [0, 2, 3], [2, 1, 0], [3, 2, 0]], [[0, 3], [3, 2, 1, 0]]
    svm = SoftSVM(kernel=GlobalAlignment(0.3)).fit(form(level), ["up", "up", "down", "down"])
    assert svm.predict(ragged).tolist() == ["up", "down"]
    assert svm.predict([[0, 3]]).tolist() == ["up"]
    assert svm.fit(ragged, ["up", "down"]).predict(form(level)[1:3]).tolist() == ["up", "down"]
