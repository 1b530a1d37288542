from functools import partial

import numpy as np
import pytest
from sklearn.metrics.pairwise import linear_kernel, polynomial_kernel, rbf_kernel
from sklearn.svm import SVC

from tests.questions.reference_svm import arrays, judged, lambda_form, random_data

claims = partial(judged, "claims_on_kernels")


def trained(K, y, lam):
    """The values of f at the training points, with no offset."""
    phi = np.linalg.cholesky(K)
    return phi @ lambda_form(phi, y, lam)[0]


def test_a_kernel_value_can_be_negative():
    for q in claims("values_are_positive", False):
        assert linear_kernel(arrays(q, "u", "v"))[0, 1] < 0


def test_a_difference_need_not_be_a_kernel():
    for q in claims("difference_is_a_kernel", False):
        X = [[q.given["x"]]]
        difference = (linear_kernel(X) - polynomial_kernel(X, degree=2, gamma=1, coef0=0)).item()
        assert difference < 0
        assert f"= {difference:g}$" in q.solution


def test_scaling_a_kernel_changes_only_the_margin():
    for q in claims("margins_across_kernels", False):
        t, c = arrays(q, "t", "c")
        x, new = np.array([-t, t]), np.linspace(-5, 5, 7)
        for scale in (1, c):
            K = scale**2 * np.outer(x, x)
            svm = SVC(kernel="precomputed", C=1e6).fit(K, [-1, 1])
            (a,) = svm.dual_coef_
            assert (a @ K @ a) ** -0.5 == pytest.approx(scale * t)
            assert svm.decision_function(scale**2 * np.outer(new, x)) == pytest.approx(new / t)


def test_the_coefficients_need_not_be_unique():
    for q in claims("coefficients_are_unique", False):
        x, a = arrays(q, "x", "coefficients")
        (w,), _, _ = lambda_form(x, [1, -1], 0.1)
        assert not np.allclose(*a)
        assert a @ x == pytest.approx([w, w], abs=1e-5)


def test_a_sum_of_kernels_is_a_kernel():
    claims("sum_is_a_kernel", True)
    for X, _ in random_data():
        assert np.linalg.eigvalsh(rbf_kernel(X) + 3 * polynomial_kernel(X)).min() > -1e-9


def test_a_narrow_rbf_kernel_separates():
    claims("rbf_separates", True)
    for X, y in random_data(n=30):
        assert np.array_equal(np.sign(rbf_kernel(X, gamma=1e5) @ y), y)


def test_a_shift_or_a_joint_scaling_keeps_f():
    claims("rbf_ignores_a_shift", True)
    claims("scaling_the_kernel", True)
    for X, y in random_data():
        f = pytest.approx(trained(rbf_kernel(X), y, 0.02), abs=1e-4)
        assert trained(rbf_kernel(X + np.array([3, -5])), y, 0.02) == f
        assert trained(4 * rbf_kernel(X), y, 4 * 0.02) == f
