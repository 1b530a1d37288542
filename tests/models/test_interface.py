"""The estimators as scikit-learn sees them, and the errors that bad input gets."""

import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import RFE
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from lecturelib import (
    SVR,
    AllPairs,
    ChainSVM,
    HardSVM,
    MulticlassSVM,
    NotSeparableError,
    OneClassSVM,
    OneVsAll,
    SoftSVM,
    UncertifiedError,
    UncertifiedWarning,
    datasets,
    kernels,
    qp,
)

X, y = datasets.blobs(n=20, spread=0.3)
MODELS = [HardSVM(), SoftSVM(), OneVsAll(SoftSVM()), AllPairs(SoftSVM()), MulticlassSVM()]


def failures(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30
    return [result["exception"] for result in results if result["status"] == "failed"]


@pytest.mark.parametrize(
    "model", [*MODELS[1:], SoftSVM(kernel="rbf"), MulticlassSVM(kernel="rbf", bias=True)], ids=repr
)
def test_scikit_learns_checks(model):
    assert failures(model) == []


@pytest.mark.parametrize("model", [HardSVM(), HardSVM(kernels.RBF(50))], ids=repr)
def test_the_hard_margin_fails_only_the_checks_whose_data_is_not_separable(model):
    for error in failures(model):
        assert isinstance(error.__cause__ or error, NotSeparableError)


def spoilt(value):
    bad = X.copy()
    bad[3, 1] = value
    return bad


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize(
    ("points", "labels", "message"),
    [
        (spoilt(np.nan), y, "NaN, first in row 3, column 1.*SimpleImputer"),
        (spoilt(-np.inf), y, "infinity, first in row 3, column 1"),
        (X, y[:-1], "20 rows but y has 19 labels"),
        (X, ["cat"] * 20, "only one class, 'cat'"),
        (X, [None] + ["a", "b"] * 9 + ["a"], "first in row 0.*drop those rows"),
        (X, [np.nan] + ["a", "b"] * 9 + ["a"], "first in row 0.*drop those rows"),
        (X, np.where(y > 0, np.nan, 1), "y holds NaN"),
        (X, [1, "a"] * 10, "mixes text and numbers"),
        (X, X[:, 0], "continuous.*SVR"),
        (X[:, 0], y, "Reshape your data"),
        ([[1, "tall"], [2, "short"]], [0, 1], "must hold numbers"),
        ([[1, 2], [3]], [0, 1], "differ in length"),
    ],
)
def test_bad_training_data(model, points, labels, message):
    with pytest.raises(ValueError, match=message):
        clone(model).fit(points, labels)


def test_a_bad_row_is_named_by_its_place_in_the_whole_table():
    with pytest.raises(ValueError, match="row 3, column 1"):
        AllPairs(SoftSVM()).fit(spoilt(np.nan), np.arange(20) % 3)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_bad_queries(model):
    with pytest.raises(NotFittedError, match=r"Call \.fit"):
        clone(model).predict(X)
    fitted = clone(model).fit(pd.DataFrame(X, columns=["a", "b"]), y)
    with pytest.raises(ValueError, match="same columns, in the same order"):
        fitted.predict(pd.DataFrame(X, columns=["b", "a"]))
    with pytest.raises(ValueError, match=r"expecting 2 features.*same columns"):
        clone(model).fit(X, y).predict(X[:, :1])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (SoftSVM(C=1, lam=1), "Got C and lam.*only one"),
        (SoftSVM(C_mean=1, lam=1), "Got C_mean and lam"),
        (SoftSVM(C=-1), "C must be a positive number; got -1"),
        (SoftSVM(C=np.nan), "C must be a positive number"),
        (SoftSVM(C="1"), "C must be a positive number"),
        (SoftSVM(lam=-1), "lam must be a positive number"),
        (SoftSVM(C=0), "slack free.*w = 0.*small positive"),
        (SoftSVM(C_mean=0), "C_mean=0 makes slack free"),
        (SoftSVM(lam=0), "removes the regulariser"),
        (SoftSVM(bias="no"), "bias must be True or False"),
        (SoftSVM(kernel="gauss"), "Unknown kernel 'gauss'"),
        (SoftSVM(kernel=kernels.RBF), r"kernel=RBF\(\)"),
        (SoftSVM(kernel=kernels.RBF(-1)), "gamma must be a positive"),
        (SoftSVM(kernel=kernels.Polynomial(500, 10)), "overflow"),
        (SoftSVM(kernel=lambda A, B: -A @ B.T), "not positive semi-definite"),
        (SoftSVM(kernel=lambda a, b: np.sum(a * b)), "two whole collections"),
        (SoftSVM(kernel="precomputed"), "n by n"),
        (SoftSVM(class_weight={"cat": 2}), r"among the classes \[-1, 1\]"),
        (SoftSVM(class_weight={1: 0}), "class weight must be a positive"),
        (MulticlassSVM(lam=0), "removes the regulariser"),
        (MulticlassSVM(cost=1 - np.eye(3)), "shape"),
        (MulticlassSVM(cost=[[0, -1], [1, 0]]), "negative"),
        (MulticlassSVM(cost=[[1, 1], [1, 0]]), "diagonal"),
        (MulticlassSVM(cost=np.zeros((2, 2))), "no mistake matters"),
        (MulticlassSVM(psi=lambda x, c: x[: 1 + (c > 0)]), "same length"),
        (OneVsAll(SoftSVM), r"OneVsAll\(SoftSVM\(\)\)"),
        (AllPairs(SoftSVM(class_weight={1: 2})), "own two classes"),
    ],
)
def test_bad_hyperparameters(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, y)


@pytest.mark.parametrize("model", MODELS[:2], ids=repr)
def test_three_classes_for_a_binary_model(model):
    with pytest.raises(ValueError, match=r"3 classes.*MulticlassSVM.*OneVsAll"):
        clone(model).fit(X, np.arange(20) % 3)


def test_a_failed_fit_leaves_no_stale_model():
    svm = HardSVM().fit(X, y)
    with pytest.raises(NotSeparableError):
        svm.fit([[0], [1], [2]], [1, 0, 1])
    with pytest.raises(NotFittedError):
        svm.predict([[0]])


def test_a_kernel_model_says_why_it_has_no_coef():
    with pytest.raises(AttributeError, match="only for the linear kernel"):
        _ = SoftSVM(kernel="rbf").fit(X, y).coef_


@pytest.mark.parametrize("kernel", ["rbf", kernels.RBF()])
def test_gamma_in_a_grid_search(kernel):
    pipeline = make_pipeline(StandardScaler(), SoftSVM(kernel=kernel))
    search = GridSearchCV(pipeline, {"softsvm__kernel__gamma": [1e4, 2.0]}, cv=3)
    assert search.fit(*datasets.rings()).best_estimator_[-1].kernel_.gamma == 2
    assert SoftSVM(kernel="rbf").fit(X, y).kernel_.gamma == pytest.approx(1 / (2 * X.var()))


@pytest.mark.parametrize(
    ("kernel", "message"),
    [("RBF", "Unknown kernel 'RBF'"), (None, "Unknown kernel"), ("precomputed", "no parameters")],
)
def test_gamma_of_a_kernel_that_has_none(kernel, message):
    with pytest.raises(ValueError, match=message):
        SoftSVM(kernel=kernel).set_params(kernel__gamma=1)


@pytest.mark.parametrize(
    "model", [*MODELS, SVR(), OneClassSVM(), ChainSVM(), make_pipeline(StandardScaler(), SoftSVM())]
)
def test_a_warning_points_at_the_users_line_and_names_cvxopts_status(model, monkeypatch):
    monkeypatch.setattr(qp, "solve", lambda *args, solve=qp.solve: replace(solve(*args), gap=2e-6))
    data = (X.reshape(10, 2, 2), y.reshape(10, 2)) if isinstance(model, ChainSVM) else (X, y)
    with pytest.warns(UncertifiedWarning, match=r"'optimal' after \d+ iterations") as caught:
        clone(model).fit(*data)
    assert {warning.filename for warning in caught} == {__file__}


@pytest.mark.parametrize("gap", [2e-4, np.inf, np.nan])
@pytest.mark.parametrize("model", [*MODELS, SVR(), OneClassSVM(), ChainSVM()])
def test_a_model_with_a_large_gap_is_not_kept(model, gap, monkeypatch):
    data = (X.reshape(10, 2, 2), y.reshape(10, 2)) if isinstance(model, ChainSVM) else (X, y)
    model = clone(model).fit(*data)
    monkeypatch.setattr(qp, "solve", lambda *args, solve=qp.solve: replace(solve(*args), gap=gap))
    with pytest.raises(UncertifiedError, match=r"No model is returned.*Scale the features"):
        model.fit(*data)
    with pytest.raises(NotFittedError):
        model.predict(data[0])


@pytest.mark.parametrize("greedy", [OneVsAll, AllPairs])
def test_the_weights_of_the_binary_classifiers_let_rfe_drop_noise(greedy):
    points, labels = datasets.blobs(n=80, centers=[(0, 0), (3, 0), (0, 3), (3, 3)], spread=0.5)
    model = greedy(SoftSVM()).fit(points, labels)
    each = np.column_stack([binary.decision_function(points) for binary in model.estimators_])
    assert points @ model.coef_.T + model.intercept_ == pytest.approx(each)
    noisy = np.column_stack([np.random.default_rng(0).normal(size=(80, 3)), points])
    assert RFE(model, n_features_to_select=2).fit(noisy, labels).get_support(True).tolist() == [
        3,
        4,
    ]
    assert not hasattr(greedy(SoftSVM(kernel="rbf")).fit(points, labels), "coef_")


def test_a_precomputed_kernel_is_split_by_cross_validation():
    points, labels = datasets.moons()
    rbf = kernels.RBF(2)
    direct = cross_val_score(SoftSVM(kernel=rbf), points, labels)
    assert cross_val_score(SoftSVM(kernel="precomputed"), rbf(points), labels) == pytest.approx(
        direct
    )


def test_prediction_needs_only_the_support_vectors():
    svm = pickle.loads(pickle.dumps(SoftSVM(kernel=kernels.RBF(2)).fit(*datasets.moons())))
    by_hand = kernels.RBF(2)(X, svm.support_vectors_) @ svm.dual_coef_ + svm.intercept_
    assert svm.decision_function(X) == pytest.approx(by_hand)


def test_prediction_never_holds_the_whole_gram_matrix():
    svm = SoftSVM(kernel="rbf").fit(*datasets.moons(n=500, noise=1))
    queries = np.zeros((50_000, 2))
    tracemalloc.start()
    svm.predict(queries)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(queries) * len(svm.support_) / 4
