from functools import partial

import numpy as np
import pytest
from sklearn.metrics import hinge_loss
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from lecturelib import features
from tests.questions.reference_svm import arrays, judged, lambda_form, random_data, separable

claims = partial(judged, "claims_on_feature_maps")


def test_a_linear_map_does_not_separate():
    A = np.random.default_rng(0).normal(size=(2, 6))
    for q in claims("linear_map_separates", False):
        X, y = arrays(q, "X", "y")
        assert not separable(X @ A, y)
        assert list(y) == [1, -1, -1, 1]
        assert np.array_equal(X, -X[::-1])


def test_the_quadratic_map_does_not_separate_everything():
    for q in claims("quadratic_map_separates", False):
        X, y = arrays(q, "X", "y")
        assert not separable(features.quadratic(X), y)


def test_a_new_feature_can_raise_the_test_error():
    for q in claims("more_features_never_hurt", False):
        t, new, w = arrays(q, "t", "new", "w")
        svm = SVC(kernel="linear", C=1e6, tol=1e-9)
        assert svm.fit([[0], [t]], [-1, 1]).predict([[new]]) == -1
        assert svm.fit([[0, 0], [t, t**2]], [-1, 1]).predict([[new, new**2]]) == 1
        assert [*svm.coef_[0], *svm.intercept_] == pytest.approx([*w, -1], abs=1e-5)


def test_the_number_of_features_more_than_doubles():
    for q in claims("features_grow_in_proportion", False):
        d, p = q.given["d"], q.given["p"]
        few, many = (PolynomialFeatures(p).fit_transform([[1] * k]).size for k in (d, 2 * d))
        assert (few, many) == q.given["counts"]
        assert many > 2 * few


def test_the_loss_is_convex_in_the_weights():
    claims("training_stays_convex", True)
    random = np.random.default_rng(0)
    for X, y in random_data(d=1):
        phi = np.hstack([np.cos(X), np.sin(X), X**3, np.exp(-(X**2)), X**0])
        u, v = random.normal(size=(2, 5))
        first, middle, last = (hinge_loss(y, phi @ w) for w in (u, (u + v) / 2, v))
        assert middle <= (first + last) / 2 + 1e-12


def test_a_new_feature_never_raises_the_minimum():
    claims("more_features_lower_the_objective", True)
    for X, y in random_data(d=3):
        minima = [lambda_form(X[:, :d], y, 0.1, offset=True)[2] for d in (1, 2, 3)]
        assert np.all(np.diff(minima) < 1e-8)


def test_a_high_degree_separates_any_labels():
    claims("high_degree_separates", True)
    random = np.random.default_rng(0)
    for n in range(4, 10):
        x = np.linspace(-1, 1, n) + random.uniform(-0.05, 0.05, n)
        for y in (random.choice([-1, 1], n), np.resize([1, -1], n)):
            assert separable(np.vander(x, n)[:, :-1], y)


def test_another_factor_gives_the_same_functions():
    claims("root_two_keeps_the_boundaries", True)
    for X, _ in random_data():
        phi = features.quadratic(X)
        other = np.column_stack([X**2, 3 * X.prod(axis=1), X])
        assert other @ np.linalg.lstsq(other, phi)[0] == pytest.approx(phi)
