import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.utils.estimator_checks import parametrize_with_checks

from lecturelib import SVR, datasets, kernels


def wave(n, d=2, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, np.sin(2 * X[:, 0]) + X[:, -1] + 0.3 * rng.normal(size=n)


def primal_and_dual(model, X, y):
    """Both objectives, from nothing but the model's public attributes."""
    a, rows = model.dual_coef_, model.support_
    squared_norm = a @ model.kernel_(X[rows]) @ a
    slack = np.maximum(0, np.abs(y - model.predict(X)) - model.epsilon)
    dual = y[rows] @ a - model.epsilon * np.abs(a).sum() - squared_norm / 2
    return squared_norm / 2 + model.C * slack.sum(), dual


@parametrize_with_checks([SVR(), SVR(kernel="rbf", C=10)])
def test_follows_scikit_learn(estimator, check):
    check(estimator)


def test_worked_by_hand():
    # The flattest line within 1 of (0, 0) and of (2, 6) runs through (0, 1) and (2, 5).
    model = SVR(C=10, epsilon=1).fit([[0], [1], [2]], [0, 3, 6])
    assert [*model.coef_, model.intercept_, model.objective_] == pytest.approx([2, 1, 2], abs=1e-12)
    assert model.dual_coef_ == pytest.approx([-1, 1], abs=1e-12)
    assert model.alpha_[1] == 0


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize(("n", "C", "epsilon"), [(40, 1, 0), (80, 5, 0.3), (600, 0.2, 0.1)])
def test_is_certified_and_agrees_with_libsvm(kernel, n, C, epsilon):
    X, y = wave(n)
    model = SVR(C, epsilon, kernel).fit(X, y)
    peer = svm.SVR(C=C, epsilon=epsilon, kernel=kernel, tol=1e-10).fit(X, y)
    # libsvm keeps its kernel values in single precision.
    assert model.predict(X) == pytest.approx(peer.predict(X), abs=2e-5, rel=2e-5)
    assert model.support_.tolist() == peer.support_.tolist()
    assert primal_and_dual(model, X, y) == pytest.approx([model.objective_] * 2, rel=1e-9)
    assert abs(model.dual_coef_.sum()) < 1e-10 and model.duality_gap_ < 1e-10


@pytest.mark.parametrize("seed", range(8))
def test_alpha_is_zero_inside_the_tube_and_C_outside(seed):
    X, y = wave(50, seed=seed)
    model = SVR(C=0.7, epsilon=0.25, kernel="rbf").fit(X, y)
    excess = np.abs(y - model.predict(X)) - 0.25
    assert set(model.alpha_[excess < -1e-9]) == {0} and set(model.alpha_[excess > 1e-9]) == {0.7}
    assert model.slack_ == pytest.approx(np.maximum(excess, 0), abs=1e-10)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_unit_and_origin_of_y_do_not_matter(unit, kernel):
    X, y = wave(60)
    plain = SVR(2, 0.2, kernel).fit(X, y)
    scaled = SVR(2 * unit, 0.2 * unit, kernel).fit(X, (y + 1000) * unit)
    assert scaled.predict(X) / unit - 1000 == pytest.approx(plain.predict(X), abs=1e-9)
    assert scaled.objective_ / unit**2 == pytest.approx(plain.objective_)
    assert scaled.margin_ * unit == pytest.approx(plain.margin_)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(
    ("y", "epsilon"), [([3, 3, 3], 0), ([1, 2, 9], 50), ([0, 2, 1], 1), ([0.1, 0.4, 0.3], 0.15)]
)
def test_a_tube_that_holds_everything_is_level_and_central(y, epsilon, kernel):
    model = SVR(epsilon=epsilon, kernel=kernel).fit([[0], [1], [5]], y)
    assert model.predict([[-4], [2]]) == pytest.approx([(min(y) + max(y)) / 2] * 2)
    assert (len(model.support_), model.objective_, model.duality_gap_) == (0, 0, 0)


def test_a_point_outside_the_tube_has_no_more_effect_from_further_away():
    X, y = wave(40)
    near, far = (SVR().fit(X, np.append(y[:3] + shift, y[3:])) for shift in (10, 1e4))
    assert far.predict(X) == pytest.approx(near.predict(X), abs=1e-9)


def test_unscaled_data_is_certified():
    birds = datasets.penguins().X
    X, y = birds[:, :3], birds[:, 3]
    model = SVR(C=10, epsilon=200).fit(X, y)
    assert primal_and_dual(model, X, y) == pytest.approx([model.objective_] * 2, rel=1e-7)


def test_sparse_and_precomputed_give_the_same_function():
    X, y = wave(40)
    rbf = kernels.RBF(0.5)
    want = SVR(kernel=rbf).fit(X, y).predict(X)
    assert SVR(kernel=rbf).fit(sparse.csr_array(X), y).predict(X) == pytest.approx(want)
    assert SVR(kernel="precomputed").fit(rbf(X), y).predict(rbf(X)) == pytest.approx(want)


@pytest.mark.parametrize(
    ("settings", "y", "message"),
    [
        ({"C": 0}, [1, 2], "C must be a positive"),
        ({"C": np.inf}, [1, 2], "C must be a positive"),
        ({"epsilon": -1}, [1, 2], "epsilon must be zero or a positive"),
        ({}, ["low", "high"], "SVR predicts numbers.*SoftSVM"),
        ({}, [1, np.nan], "NaN.*row 1"),
        ({}, ["1", "inf"], "infinity.*row 1"),
        ({}, [1, 2, 3], "2 rows but y has 3"),
    ],
)
def test_bad_input_is_named(settings, y, message):
    with pytest.raises(ValueError, match=message):
        SVR(**settings).fit([[0], [1]], y)
