import pickle
from itertools import pairwise, product

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from lecturelib import ChainSVM, MulticlassSVM, UncertifiedError, UncertifiedWarning, datasets, qp
from lecturelib.models import chain


def noisy_runs(lengths, k=2, seed=0):
    """Labels that tend to repeat, each seen through noise."""
    rng = np.random.default_rng(seed)
    y = [(rng.integers(k) + np.cumsum(rng.random(T) < 0.25)) % k for T in lengths]
    return [np.eye(k)[labels] + 0.7 * rng.normal(size=(len(labels), k)) for labels in y], y


def psi(x, labels, k):
    emitted, followed = np.zeros((k, x.shape[1])), np.zeros((k, k))
    for row, label in zip(x, labels, strict=True):
        emitted[label] += row
    for pair in pairwise(labels):
        followed[pair] += 1
    return np.append(emitted, followed)


@pytest.mark.parametrize("seed", range(20))
def test_viterbi_finds_the_best_of_all_labellings(seed):
    rng = np.random.default_rng(seed)
    T, k = rng.integers(1, 6), rng.integers(1, 4)
    scores, transitions = rng.integers(-2, 3, (T, k)), rng.integers(-2, 3, (k, k))  # with ties

    def total(y):
        return scores[range(T), y].sum() + sum(transitions[pair] for pair in pairwise(y))

    best = max(map(total, product(range(k), repeat=T)))
    assert total(chain.viterbi(scores, transitions)) == best


@pytest.mark.parametrize(("T", "k", "lam"), [(3, 2, 0.01), (4, 2, 0.5), (2, 3, 1e-4), (1, 3, 0.1)])
def test_agrees_with_the_joint_model_over_all_labellings(T, k, lam):
    every = np.array(list(product(range(k), repeat=T)))
    index = np.tile(np.arange(len(every)), 3)  # the joint model knows only the classes that it sees
    y, rng = every[index], np.random.default_rng(T)
    X = np.eye(k)[y] + 0.7 * rng.normal(size=(*y.shape, k))
    hamming = (every[:, None] != every).sum(axis=2)
    joint = MulticlassSVM(lam, hamming, lambda x, c: psi(x.reshape(T, k), every[c], k))
    joint.fit(X.reshape(len(X), -1), index)

    model = ChainSVM(lam).fit(X, y)
    assert np.append(model.coef_, model.transitions_) == pytest.approx(joint.coef_, abs=1e-8)
    assert model.objective_ == pytest.approx(joint.objective_, rel=1e-10)
    assert model.slack_ == pytest.approx(joint.slack_, abs=1e-8)


def test_the_bounds_close_on_sequences_of_any_length():
    X, y = noisy_runs([1, 2, 5, 9, 14, 30] * 3, k=3)
    model = ChainSVM(0.1).fit(X, y)
    lower, upper = model.history_["lower"], model.history_["upper"]
    assert np.all(np.diff(lower) > -1e-10) and lower.max() <= upper.min() + 1e-10
    assert upper[0] > 1.1 * lower[0] and model.duality_gap_ < 1e-10
    mistakes = [np.sum(guess != truth) for guess, truth in zip(model.predict(X), y, strict=True)]
    assert np.all(mistakes <= model.slack_ + 1e-9)


def test_beats_labelling_each_position_alone():
    X, y = datasets.word_stress()
    model = ChainSVM(0.001).fit(X[:200], y[:200])
    alone = MulticlassSVM(0.001).fit(np.vstack(X[:200]), np.concatenate(y[:200]))
    baseline = alone.score(np.vstack(X[3000:]), np.concatenate(y[3000:]))
    assert model.score(X[3000:], y[3000:]) > baseline + 0.02


def test_stopping_early_returns_no_model(monkeypatch):
    monkeypatch.setattr(chain, "MOST_ROUNDS", 2)
    with pytest.raises(UncertifiedError, match="after 2 rounds"):
        ChainSVM().fit(*noisy_runs([8] * 10))


def test_an_uncertified_round_is_not_trusted(monkeypatch):
    def uncertified(problem, solve=qp.solve):
        found = solve(problem)
        found.gap = 1e-5
        return found

    monkeypatch.setattr(qp, "solve", uncertified)
    with pytest.warns(UncertifiedWarning):
        ChainSVM().fit(*noisy_runs([3] * 5))


def test_is_searched_pickled_and_keeps_the_callers_labels(capsys):
    X, y = noisy_runs([3, 5, 4] * 4)
    y = [np.array(["dry", "wet"])[labels].tolist() for labels in y]
    search = GridSearchCV(ChainSVM(verbose=True), {"lam": [0.1, 1]}, cv=2).fit(X, y)
    predicted = pickle.loads(pickle.dumps(search.best_estimator_)).predict(X)
    assert list(map(len, predicted)) == list(map(len, y))
    assert set(np.concatenate(predicted)) == {"dry", "wet"}
    assert "round 1: 12 constraints" in capsys.readouterr().out


TWO = [[[0.0], [1.0]], [[1.0]]]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([], [], "no sequences"),
        (None, [], "list of sequences"),
        (np.eye(2), [0, 1], r"list of sequences.*write \[x\]"),
        ([[[0.0]], np.zeros((0, 1))], [[0], []], "In sequence 1"),
        ([[[0.0]], [[1.0, 2.0]]], [[0], [1]], "In sequence 1.*2 features"),
        ([[[0.0]], [[np.nan]]], [[0], [1]], "In sequence 1.*NaN"),
        (TWO, None, "list of 2 labellings"),
        (TWO, [[0, 1]], "list of 2 labellings"),
        (TWO, [0, 1], "Sequence 0 has 2 positions"),
        (TWO, [[0], [1, 0]], "Sequence 0 has 2 positions"),
        (TWO, [[0, None], [1]], "None"),
        (TWO, [[0, 0], [0]], "only one class"),
    ],
)
def test_bad_input_is_named_and_leaves_no_model(X, y, message):
    model = ChainSVM().fit(TWO, [[0, 1], [1]])
    with pytest.raises(ValueError, match=message):
        model.fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(TWO)


def test_rounding_does_not_settle_a_tie():
    for noise in (1e-14, -1e-14):
        assert chain.viterbi(np.array([[1, 1 + noise]] * 2), np.zeros((2, 2))).tolist() == [0, 0]
