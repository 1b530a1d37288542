from functools import partial

import numpy as np
import pytest
from sklearn.metrics import hinge_loss

from tests.questions.reference_svm import arrays, judged, lambda_form, random_data

claims = partial(judged, "claims_on_hinge_loss")


def test_a_correct_point_can_have_a_loss():
    for q in claims("correct_means_no_loss", False):
        x, y, w = arrays(q, "x", "y", "w")
        assert np.all(np.sign(w * x) == y)
        assert hinge_loss(y, w * x) > 0


def test_the_svm_need_not_make_the_fewest_mistakes():
    for q in claims("fewest_mistakes", False):
        x, y = arrays(q, "x", "y")
        assert np.sum(x * y <= 0) == 1
        for lam in (1e-4, 0.01, 1):
            w, _, _ = lambda_form(x, y, lam)
            assert np.sum(w * x * y < 0) == 2


def test_scaling_changes_the_loss():
    for q in claims("scaling_keeps_the_loss", False):
        x, c = arrays(q, "x", "c")
        before, after = (hinge_loss([-1, 1], [w * x, -w * x]) for w in (1, c))
        assert after not in (before, c * before)
        assert f"= {after:g}$" in q.solution


def test_a_point_with_no_loss_can_change_w():
    for q in claims("adding_a_point_with_no_loss", False):
        lam, far, before, after = arrays(q, "lam", "far", "before", "after")
        assert lambda_form([1, -1], [1, -1], lam)[0][0] == pytest.approx(before, abs=1e-5)
        assert lambda_form([1, -1, far], [1, -1, 1], lam)[0][0] == pytest.approx(after, abs=1e-5)
        assert far * before > far * after > 1


def test_the_hinge_loss_bounds_the_error():
    claims("hinge_bounds_the_error", True)
    for X, y in random_data():
        for f in X.T:
            assert np.mean(y * f <= 0) <= hinge_loss(y, f)


def test_w_shortens_as_lambda_grows_and_is_bounded():
    claims("larger_lambda_shortens_w", True)
    claims("length_of_w_is_bounded", True)
    lams = np.array([0.01, 0.04, 0.25, 1])
    for X, y in random_data():
        lengths = [np.linalg.norm(lambda_form(X, y, lam, offset=True)[0]) for lam in lams]
        assert np.all(np.diff(lengths) < 1e-5)
        assert np.all(lengths <= lams**-0.5)


def test_repeating_the_data_keeps_w():
    claims("repeating_the_data", True)
    for X, y in random_data():
        repeated = lambda_form(np.tile(X, (3, 1)), np.tile(y, 3), 0.1, offset=True)[0]
        assert repeated == pytest.approx(lambda_form(X, y, 0.1, offset=True)[0], abs=1e-4)
