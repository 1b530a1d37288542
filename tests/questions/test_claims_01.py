import numpy as np
import pytest
from pytest import approx

from lecturelib.questions.bank import claims_01
from tests.questions.solvers import arrays, claims, clouds, margin, rows, svm, vector

SEEDS = pytest.mark.parametrize("seed", range(8))


def test_deleting_a_support_vector_can_leave_the_boundary():
    for given in claims(claims_01.deleting_a_support_vector, "False"):
        data, deleted = given["data"], given["deleted"]
        assert given["alpha"][deleted] > 0
        assert svm(*arrays(data)) == approx(vector(given["f"]), abs=1e-6)
        assert svm(*arrays(data.without(deleted))) == approx(vector(given["f"]), abs=1e-6)


def test_more_than_d_plus_one_multipliers_can_be_positive():
    for given in claims(claims_01.at_most_d_plus_one, "False"):
        (X, y), alpha = arrays(given["data"]), np.array(list(given["alpha"].values()), dtype=float)
        u = svm(X, y)
        assert rows(X, y) @ u == approx(1)
        assert alpha @ rows(X, y) == approx([*u[:2], 0], abs=1e-6)
        assert sum(alpha > 0) > X.shape[1] + 1


def test_touching_both_classes_is_not_enough():
    for given in claims(claims_01.touching_both_classes, "False"):
        (X, y), guess = arrays(given["data"]), vector(given["guess"])
        assert rows(X, y) @ guess == approx(1)
        assert svm(X, y) == approx(vector(given["best"]), abs=1e-6)
        assert margin(svm(X, y)) > 1.4 * margin(guess)


def test_other_units_change_the_margin_and_no_score():
    for given in claims(claims_01.margins_in_other_units, "False"):
        y, c = np.array([-1, 1]), given["factor"]
        X = given["half"] * y[:, None]
        assert svm(X, y) == approx([1 / given["half"], 0], abs=1e-6)
        assert svm(c * X, y) * [c, 1] == approx(svm(X, y), abs=1e-5)


def test_rescaling_one_feature_can_change_a_prediction():
    for given in claims(claims_01.rescaling_one_feature, "False"):
        (X, y), new, scale = arrays(given["data"]), np.array(given["new"]), [given["factor"], 1]
        assert (svm(X, y) @ [*new, 1]) * (svm(X * scale, y) @ [*new * scale, 1]) < -0.01


@SEEDS
def test_deleting_inactive_points_changes_nothing(seed):
    X, y = clouds(seed, apart=True)
    active = rows(X, y) @ svm(X, y) < 1 + 1e-6
    assert svm(X[active], y[active]) == approx(svm(X, y), abs=1e-5)


@SEEDS
def test_adding_a_point_never_increases_the_margin(seed):
    X, y = clouds(seed, apart=True)
    assert np.diff([margin(svm(X[:n], y[:n])) for n in range(5, len(y) + 1)]).max() < 1e-6


@SEEDS
def test_another_constant_only_scales_the_solution(seed):
    X, y = clouds(seed, apart=True)
    assert svm(X, y, least=5) == approx(5 * svm(X, y), abs=1e-4)


@SEEDS
def test_both_classes_are_equally_far(seed):
    X, y = clouds(seed, apart=True)
    z = rows(X, y) @ svm(X, y)
    assert z[y == 1].min() == approx(z[y == -1].min())


def test_the_claims_that_hold_on_random_data_are_marked_true():
    for claim in claims_01.POOL[5:]:
        assert claims(claim, "True")
