"""Kernels with few features are solved, and predict, through those features."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse
from sklearn.base import clone
from sklearn.preprocessing import scale

from lecturelib import SVR, AllPairs, MulticlassSVM, OneClassSVM, SoftSVM, features, kernels
from lecturelib.models.explicit import feature_map

rng = np.random.default_rng(0)
AGES_AND_INCOMES = np.c_[rng.integers(18, 80, 300), rng.lognormal(10.5, 0.6, 300).round()]
LABELS = scale(AGES_AND_INCOMES).sum(axis=1) + rng.normal(size=300) > 0
LINEAR, SQUARE = kernels.Linear(), kernels.Polynomial()
KERNELS = [SQUARE, kernels.Polynomial(3, 0.5, 0), LINEAR + LINEAR * LINEAR, 3 * SQUARE * LINEAR]


def test_a_polynomial_on_ages_and_incomes():
    svm = SoftSVM(kernel=SQUARE).fit(AGES_AND_INCOMES, LABELS)
    assert svm.objective_ == approx(100.4, abs=0.05)
    assert svm.score(AGES_AND_INCOMES, LABELS) == approx(0.857, abs=5e-4)
    assert not hasattr(svm, "coef_")


@pytest.mark.parametrize("model", [SoftSVM(), SVR(), MulticlassSVM(), AllPairs(SoftSVM())])
def test_every_model_predicts_as_on_the_features(model):
    X, phi = AGES_AND_INCOMES, features.polynomial(AGES_AND_INCOMES)
    name = "estimator__kernel" if isinstance(model, AllPairs) else "kernel"
    found = clone(model).set_params(**{name: SQUARE}).fit(X, LABELS).predict(sparse.csr_array(X))
    assert found == approx(clone(model).fit(phi, LABELS).predict(phi))


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_the_features_give_the_kernel(kernel):
    X = np.random.default_rng(1).normal(size=(7, 3))
    assert feature_map(kernel, X) @ feature_map(kernel, X).T == approx(kernel(X))


@pytest.mark.parametrize(
    "model", [OneClassSVM(), MulticlassSVM(psi=lambda x, y: features.multi_vector(x, y, [0, 1]))]
)
def test_the_features_and_the_kernel_give_one_model(model):
    X, y = scale(AGES_AND_INCOMES)[:60] + 3, LABELS[:60]
    explicit, implicit = (
        clone(model).set_params(kernel=kernel).fit(X, y)
        for kernel in (SQUARE, kernels.Function(SQUARE))
    )
    assert implicit.feature_weights_ is None and explicit.feature_weights_ is not None
    assert explicit.decision_function(X) == approx(implicit.decision_function(X), abs=1e-6)


def test_a_subclass_keeps_its_own_formula():
    class Doubled(kernels.Polynomial):
        def gram(self, A, B):
            return 2 * super().gram(A, B)

    X = scale(AGES_AND_INCOMES)
    doubled, expected = (SoftSVM(kernel=k).fit(X, LABELS) for k in (Doubled(), 2 * SQUARE))
    assert doubled.objective_ == approx(expected.objective_)
