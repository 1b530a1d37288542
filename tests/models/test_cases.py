"""Answers worked by hand, or by a separate solver whose primal and dual agreed."""

import numpy as np
import pytest
from pytest import approx
from sklearn.preprocessing import scale

from lecturelib import (
    AllPairs,
    HardSVM,
    MulticlassSVM,
    NotSeparableError,
    OneVsAll,
    SoftSVM,
    datasets,
    kernels,
)

SIX = [[2, 2], [3, 3], [2, 4], [0, 0], [1, -1], [-1, 0]]
SIGNS = np.array([1, 1, 1, -1, -1, -1])
PET_COSTS = np.array([[0, 0.1, 0.5], [0.1, 0, 0.8], [0.6, 0.7, 0]])


def exactly(value):
    return approx(value, rel=1e-11, abs=1e-13)


@pytest.mark.parametrize("kernel", ["linear", kernels.Polynomial(1, coef0=0)])
def test_a_point_on_the_margin_may_have_no_multiplier(kernel):
    svm = HardSVM(kernel).fit(SIX, SIGNS)
    assert svm.dual_coef_ @ svm.support_vectors_ == exactly([0.5, 0.5])
    assert svm.intercept_ == exactly(-1)
    assert svm.alpha_ == exactly([0.25, 0, 0, 0.25, 0, 0])
    assert svm.support_.tolist() == [0, 3]
    assert svm.decision_function(SIX)[4] == exactly(-1)
    assert (svm.objective_, svm.margin_) == exactly((0.25, 2**0.5))


def test_xor():
    linear = kernels.Linear()
    svm = HardSVM(linear + linear * linear).fit([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, 0, 0])
    assert svm.alpha_ == exactly([1 / 8] * 4)
    assert svm.intercept_ == exactly(0)


def test_penguins_in_millimetres_and_grams():
    X, y = datasets.penguins(["Adelie", "Gentoo"], ["bill_depth_mm", "body_mass_g"])
    svm = HardSVM().fit(X, y)
    assert (len(X), len(svm.support_)) == (274, 3)
    assert [*svm.coef_, svm.intercept_] == exactly([-7 / 6, 0.003, 163 / 30])


@pytest.mark.parametrize(("bias", "objective"), [(True, 0.07894611), (False, 0.08108695)])
def test_breast_cancer_standardised(bias, objective):
    X, y = datasets.breast_cancer()
    assert SoftSVM(lam=0.01, bias=bias).fit(scale(X), y).objective_ == approx(objective, abs=5e-9)


@pytest.mark.parametrize(("C", "objective"), [(1, 48.875726), (100, 2892.0885)])
def test_breast_cancer_as_it_comes(C, objective):
    svm = SoftSVM(C=C).fit(*datasets.breast_cancer())
    assert svm.objective_ == approx(objective, rel=2e-8)
    assert svm.route_ == "primal"
    assert svm.duality_gap_ < 1e-10


def test_breast_cancer_is_just_separable():
    X, y = datasets.breast_cancer()
    svm = HardSVM().fit(X, y)
    assert svm.margin_ == approx(4.137137e-5, abs=5e-12)
    assert svm.score(X, y) == 1


@pytest.mark.parametrize(
    ("cost", "objective"), [(None, 0.21735597), (PET_COSTS, 0.12953788), (PET_COSTS.T, 0.13096650)]
)
def test_iris_jointly(cost, objective):
    svm = MulticlassSVM(lam=0.01, cost=cost).fit(*datasets.iris())
    assert svm.objective_ == approx(objective, abs=5e-9)


def test_digits_jointly():
    X, y = datasets.digits()
    svm = MulticlassSVM(lam=0.001).fit(X / X.max(), y)
    assert svm.objective_ == approx(0.12492436, abs=5e-9)
    assert svm.route_ == "dual"  # cvxopt finishes even the largest joint model of the chapters


@pytest.mark.parametrize("dtype", [int, np.float32, np.uint8])
def test_any_numeric_type(dtype):
    svm = HardSVM().fit(np.array([[0], [2]], dtype), [-1, 1])
    assert [*svm.coef_, svm.intercept_] == exactly([1, -1])


@pytest.mark.parametrize("distance", [2e-6, 2e4, 2e9])
def test_no_cut_off_decides_the_support(distance):
    svm = HardSVM().fit([[0], [distance]], [-1, 1])
    assert [svm.coef_[0] * distance, svm.intercept_] == exactly([2, -1])
    assert svm.alpha_ * distance**2 == exactly([2, 2])


@pytest.mark.parametrize("kernel", ["linear", kernels.Polynomial(1, coef0=0)])
def test_a_bias_that_is_not_unique_is_the_middle_of_its_interval(kernel):
    svm = SoftSVM(C=0.1, kernel=kernel).fit([[0], [1]], [-1, 1])
    assert svm.decision_function([[0], [1]]) == exactly([-0.05, 0.05])
    assert svm.alpha_.tolist() == [0.1, 0.1]


def test_points_off_the_support_can_narrow_that_interval():
    # w = 0.1 again. The point at 15 needs 1.5 + b ≥ 1, so b runs from −0.5 to 0.9.
    svm = SoftSVM(C=0.1).fit([[0], [1], [15]], [-1, 1, 1])
    assert [*svm.coef_, svm.intercept_] == exactly([0.1, 0.2])


@pytest.mark.parametrize("model", [HardSVM(), SoftSVM(C=np.inf), SoftSVM(C_mean=np.inf)])
def test_the_middle_point_lies_in_both_hulls(model):
    with pytest.raises(NotSeparableError, match=r"the point \(1\) lies in") as caught:
        model.fit([[0], [1], [2]], [1, -1, 1])
    assert caught.value.point == exactly([1])
    assert caught.value.weights == exactly([0.5, 1, 0.5])


def test_an_indefinite_gram_matrix_is_named():
    with pytest.raises(ValueError, match="not positive semi-definite"):
        SoftSVM(kernel="precomputed").fit([[1, 5], [5, 1]], [-1, 1])


@pytest.mark.parametrize("labels", [(0, 1), ("no", "yes"), (False, True), (0.5, 2.5)])
def test_any_two_labels(labels):
    y = [labels[int(sign > 0)] for sign in SIGNS]
    svm = HardSVM().fit(SIX, y)
    assert [*svm.coef_, svm.intercept_] == exactly([0.5, 0.5, -1])
    assert svm.predict(SIX).tolist() == y
    assert svm.predict(SIX).dtype == np.array(y).dtype


def test_greedy_against_joint():
    first = [(5, -5), (2, 2), (4, -6), (3, 2), (2, 1), (6, -5), (4, 3)]
    X, y = [*first, (-1, 1), (-6, 4), (-3, 3), (-6, 0), (-4, 2)], np.repeat([0, 1, 2], [7, 3, 2])
    for C in 10.0 ** np.arange(-1, 7):
        assert np.sum(OneVsAll(SoftSVM(C=C)).fit(X, y).predict(X) != y) == 2
    assert MulticlassSVM(lam=0.01).fit(X, y).score(X, y) == 1
    assert AllPairs(HardSVM()).fit(X, y).score(X, y) == 1
