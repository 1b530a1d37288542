from itertools import combinations, product

import numpy as np
import pytest
from pytest import approx
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.svm import SVC

from lecturelib.questions.bank import claims_06
from tests.questions.solvers import arrays, claims, svm, vector


def test_one_vs_all_misses_perfect_scores_however_small_lambda_is():
    for given in claims(claims_06.one_vs_all_finds_perfect_scores, "False"):
        (X, y), W = arrays(given["data"]), np.array([vector(f) for f in given["fs"].values()])
        for lam in (0.1, 0.01, 0.001):
            base = SVC(kernel="linear", C=1 / (2 * lam * len(y)), tol=1e-9)
            model = OneVsRestClassifier(base).fit(X, y)
            assert model.decision_function(X) == approx(X @ W[:, :2].T + W[:, 2], abs=1e-3)
            assert list(model.predict(X) != y) == list(y == 0)
        assert list((model.decision_function(X) * [1, 0, 1]).argmax(axis=1)) == list(y)


def test_no_score_or_two_scores_can_be_positive():
    for given in claims(claims_06.exactly_one_positive_score, "False"):
        X, y = arrays(given["data"])
        W = np.array([svm(X, np.where(y == c, 1, -1)) for c in range(3)])
        assert approx(W, abs=1e-5) == np.array([vector(f) for f in given["fs"].values()])
        assert (W @ [*given["none"], 1]).max() < -0.1
        assert sum(W @ [*given["two"], 1] > 0.1) == 2


def test_hard_margin_classifiers_can_vote_in_a_cycle():
    for given in claims(claims_06.no_cycle_without_mistakes, "False"):
        X, y = arrays(given["data"])
        for (c, d), sign in zip(combinations(range(3), 2), [1, -1, 1], strict=True):
            pair = np.isin(y, [c, d])
            u = svm(X[pair], np.where(y[pair] == c, 1, -1))
            assert u == approx(vector(given["fs"][f"{c}{d}"]), abs=1e-5)
            assert sign * u @ [*given["x"], 1] > 0.1


def test_scaling_one_score_can_change_the_prediction():
    for given in claims(claims_06.scale_of_one_score_is_irrelevant, "False"):
        scores = np.array(given["scores"])
        assert (scores.argmax(), (scores * [given["factor"], 1, 1]).argmax()) == (1, 0)


def test_a_mistake_needs_a_binary_hinge_loss_of_one():
    scores = np.random.default_rng(0).normal(size=(2000, 4))
    losses = np.maximum(0, 1 - scores * [1, -1, -1, -1])
    assert losses[scores.argmax(axis=1) != 0].max(axis=1).min() >= 1


def test_a_class_that_wins_all_its_pairs_has_the_most_votes():
    for others in product(*combinations(range(1, 5), 2)):
        votes = np.bincount([0] * 4 + list(others))
        assert votes[0] > votes[1:].max()


@pytest.mark.parametrize("seed", range(5))
def test_all_pairs_fits_separable_pairs_and_sees_fewer_points(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 2))
    y = np.linalg.norm(X[:, None] - X[:5], axis=2).argmin(axis=1)
    model = OneVsOneClassifier(SVC(kernel="linear", C=1e6)).fit(X, y)
    assert model.score(X, y) == 1
    assert sum(each.shape_fit_[0] for each in model.estimators_) == 4 * len(X)


def test_the_claims_that_hold_on_random_data_are_marked_true():
    for claim in claims_06.POOL[4:]:
        assert claims(claim, "True")
