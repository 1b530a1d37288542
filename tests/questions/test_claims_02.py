import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

from lecturelib.questions.bank import claims_02
from tests.questions.solvers import arrays, claims, clouds, margin, rows, slacks, svm, vector

SEEDS = pytest.mark.parametrize("seed", range(8))


def multipliers(X, y, C):
    fit, alpha = SVC(kernel="linear", C=float(C), tol=1e-9).fit(X, y), np.zeros(len(y))
    alpha[fit.support_] = abs(fit.dual_coef_[0])
    return alpha


def test_support_vectors_can_lie_off_the_margin_boundaries():
    for given in claims(claims_02.only_on_the_margin, "False"):
        X, y = arrays(given["data"])
        u = svm(X, y, given["C"])
        assert u == approx(vector(given["f"]), abs=1e-5)
        assert multipliers(X, y, given["C"]).min() > 0
        assert sum(abs(abs(rows(X, y) @ u) - 1) > 0.1) == 2


def test_a_soft_margin_can_make_a_mistake_on_separable_data():
    for given in claims(claims_02.no_mistake_if_separable, "False"):
        X, y = arrays(given["data"])
        u = svm(X, y, given["C"])
        assert u == approx(vector(given["f"]), abs=1e-5)
        assert svm(X, y) is not None
        assert list(rows(X, y) @ u < 0) == [False, True, False, False]


@pytest.mark.parametrize(
    "claim", [claims_02.training_error_never_rises, claims_02.larger_c_regularises_more]
)
def test_a_larger_c_can_give_a_longer_w_and_more_mistakes(claim):
    for given in claims(claim, "False"):
        X, y = arrays(given["data"])
        for C, f in given["fits"].items():
            assert svm(X, y, C) == approx(vector(f), abs=1e-5)
        small, large = (svm(X, y, C) for C in sorted(given["fits"]))
        assert margin(large) < margin(small)
        assert [sum(rows(X, y) @ u < 0) for u in (small, large)] == [0, 1]


@SEEDS
def test_points_with_both_labels_leave_the_soft_margin_feasible(seed):
    X, y = clouds(seed, apart=True)
    X, y = np.vstack([X, X[0]]), np.append(y, -y[0])
    assert svm(X, y) is None
    assert slacks(X, y, svm(X, y, C=1))[[0, -1]].sum() >= 2 - 1e-6


@SEEDS
def test_the_total_slack_never_rises(seed):
    X, y = clouds(seed, apart=False)
    assert np.diff([slacks(X, y, svm(X, y, C)).sum() for C in (0.1, 0.3, 1, 3, 10)]).max() < 1e-5


@SEEDS
def test_every_point_with_slack_has_the_multiplier_c(seed):
    X, y = clouds(seed, apart=False)
    with_slack = slacks(X, y, svm(X, y, C=2)) > 1e-4
    assert with_slack.any()
    assert multipliers(X, y, 2)[with_slack] == approx(2)


@SEEDS
def test_the_largest_multiplier_is_the_c_that_gives_the_hard_margin(seed):
    X, y = clouds(seed, apart=True)
    C = multipliers(X, y, 1e6).max()
    assert svm(X, y, 1.01 * C) == approx(svm(X, y), abs=1e-5)
    assert slacks(X, y, svm(X, y, 0.9 * C)).sum() > 1e-3


def test_the_claims_that_hold_on_random_data_are_marked_true():
    for claim in claims_02.POOL[4:]:
        assert claims(claim, "True")
