import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

from lecturelib.questions.bank import claims_08
from tests.questions.solvers import claims


def test_accuracy_can_be_high_and_recall_low():
    for given in claims(claims_08.high_accuracy_means_high_recall, "False"):
        predicted, actual = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], np.ravel(given["M"]), axis=1)
        assert metrics.accuracy_score(actual, predicted) > 0.95
        assert metrics.recall_score(actual, predicted) < 0.5


def test_precision_can_fall_as_the_threshold_rises():
    for given in claims(claims_08.precision_never_falls, "False"):
        precision, _, _ = metrics.precision_recall_curve(given["labels"], given["scores"])
        assert precision[[0, 2]] == approx([3 / 4, 1 / 2])


def test_a_perfect_classifier_has_a_weighted_score_below_one():
    for given in claims(claims_08.perfect_weighted_score_is_one, "False"):
        alpha, positives, score = map(float, given.values())
        assert np.where(np.arange(100) < positives, alpha, 1 - alpha).mean() == approx(score)
        assert score < 1


def test_the_most_probable_class_can_cost_more():
    for given in claims(claims_08.most_probable_class_is_best, "False"):
        P = np.array([given["p"], 1 - given["p"]])
        expected = given["cost"] @ P
        assert expected[P.argmax()] > expected.min()


@pytest.mark.parametrize("seed", range(5))
def test_the_true_claims_hold_on_random_scores(seed):
    rng = np.random.default_rng(seed)
    y = rng.random(60) < 0.3
    f = y + rng.normal(size=60)
    rates = [[np.mean(f[y == c] >= t) for c in (0, 1)] for t in np.sort(f)]
    assert np.diff(rates, axis=0).max() <= 0

    (P, R, F1, _), more = (
        metrics.precision_recall_fscore_support(*np.pad([y, f >= 0], pad), average="binary")
        for pad in (0, [(0, 0), (0, 500)])
    )
    assert more[:3] == approx((P, R, F1))
    assert (P + R) / 2 >= F1 < 2 * min(P, R)

    for constant in (False, True):
        assert metrics.balanced_accuracy_score(y, np.full(60, constant)) == 0.5


def test_the_claims_that_hold_on_random_data_are_marked_true():
    for claim in claims_08.POOL[4:]:
        assert claims(claim, "True")
