import numpy as np
import pytest
from pytest import approx
from sklearn.svm import LinearSVC

from lecturelib import MulticlassSVM
from lecturelib.questions.bank import claims_07
from tests.questions.solvers import claims

ZERO_ONE = 1 - np.eye(3)
SEEDS = pytest.mark.parametrize("seed", range(5))


def terms(scores, y, cost=ZERO_ONE):
    scores = np.array(scores, dtype=float)
    return np.array(cost).T[y] + scores - scores[range(len(y)), y][:, None]


def sample(seed):
    """Points, class vectors, the classes that these predict, and random classes."""
    rng = np.random.default_rng(seed)
    X, W = rng.normal(0.5, size=(30, 2)), rng.normal(size=(3, 2))
    return X, W, (X @ W.T).argmax(axis=1), rng.choice(3, 30, p=[0.5, 0.3, 0.2])


def test_a_correct_prediction_can_have_a_loss():
    for given in claims(claims_07.correct_means_no_loss, "False"):
        assert given["scores"][0] > max(given["scores"][1:])
        assert terms([given["scores"]], [0]).max() > 0


def test_the_largest_term_need_not_be_the_prediction():
    for given in claims(claims_07.largest_term_is_the_prediction, "False"):
        assert np.argmax(given["scores"]) == 1
        assert terms([given["scores"]], [0], given["cost"]).argmax() == 2


def test_negative_scores_can_have_no_loss():
    for given in claims(claims_07.no_loss_needs_a_positive_score, "False"):
        assert max(given["scores"]) < 0 == terms([given["scores"]], [0]).max()


def test_a_large_lambda_can_give_a_mistake():
    for given in claims(claims_07.fits_for_every_lambda, "False"):
        X, w = np.array(given["X"]), np.array(given["w"], dtype=float)
        assert list(np.sign(X @ given["perfect"])) == [1, -1]
        C = 1 / (2 * given["lam"] * len(X))
        model = LinearSVC(C=C, multi_class="crammer_singer", fit_intercept=False, tol=1e-9)
        # For two classes, scikit-learn keeps the second class vector minus the first.
        assert model.fit(X, [0, 1]).coef_[0] == approx(-2 * w)
        assert list(model.predict(X)) == [0, 0]


@SEEDS
def test_a_common_vector_changes_no_term(seed):
    X, W, _, y = sample(seed)
    assert terms(X @ (W + X[0]).T, y) == approx(terms(X @ W.T, y))


@SEEDS
def test_the_class_vectors_add_up_to_zero(seed):
    X, _, y, noise = sample(seed)
    y[:6] = noise[:6]
    y[:3] = range(3)
    W = MulticlassSVM(lam=0.05).fit(X, y).coef_
    assert abs(W.sum(axis=0)).max() < 1e-5 < 0.01 < abs(W).max()


@SEEDS
def test_the_total_loss_bounds_the_mistakes(seed):
    X, W, predicted, y = sample(seed)
    assert (terms(X @ W.T, y).max(axis=1) >= (predicted != y)).all()


@SEEDS
def test_a_large_multiple_of_a_perfect_w_has_no_loss(seed):
    X, W, y, _ = sample(seed)
    cost = ZERO_ONE * np.random.default_rng(seed).uniform(1, 9, (3, 3))
    lead = np.diff(np.sort(X @ W.T))[:, -1].min()
    assert terms(X @ W.T * cost.max() / lead, y, cost).max() == approx(0)


def test_the_claims_that_hold_on_random_data_are_marked_true():
    for claim in claims_07.POOL[4:]:
        assert claims(claim, "True")
