"""Agreement with libsvm and liblinear, run to a tight tolerance, and with the QP written out."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC, LinearSVC

from lecturelib import AllPairs, MulticlassSVM, OneVsAll, SoftSVM, datasets, kernels, losses, qp

WINE = scale(datasets.wine().X), datasets.wine().y


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("weight", [None, "balanced", {"malignant": 4}])
def test_libsvm(kernel, weight):
    X, y = datasets.breast_cancer()
    X = scale(X)
    ours = SoftSVM(C=0.5, kernel=kernel, class_weight=weight).fit(X, y)
    theirs = SVC(C=0.5, kernel=kernel, class_weight=weight, tol=1e-10).fit(X, y)
    assert ours.support_.tolist() == sorted(theirs.support_)
    # libsvm keeps kernel values in single precision, which is all that separates the two.
    assert ours.decision_function(X) == approx(theirs.decision_function(X), abs=1e-4)


def test_libsvm_on_a_problem_large_enough_for_the_low_rank_warm_start():
    X, y = datasets.moons(n=3000, noise=0.3)
    ours = SoftSVM(kernel=kernels.RBF(1)).fit(X, y)
    theirs = SVC(gamma=1, tol=1e-10).fit(X, y)
    assert ours.support_.tolist() == sorted(theirs.support_)
    assert ours.decision_function(X) == approx(theirs.decision_function(X), abs=1e-4)


def test_liblinear_without_bias():
    X, y = datasets.gaussians(n=3000, d=5)
    theirs = LinearSVC(loss="hinge", fit_intercept=False, tol=1e-10, max_iter=10**7, random_state=0)
    assert SoftSVM(bias=False).fit(X, y).coef_ == approx(theirs.fit(X, y).coef_[0], abs=1e-8)


def test_crammer_and_singer():
    X, y = WINE
    ours = MulticlassSVM(lam=0.05).fit(X, y)
    theirs = LinearSVC(C=ours.C_, multi_class="crammer_singer", fit_intercept=False, tol=1e-10)
    theirs.set_params(max_iter=10**6, random_state=0)
    assert ours.coef_ == approx(theirs.fit(X, y).coef_, abs=1e-8)


@pytest.mark.parametrize(
    ("ours", "theirs"), [(OneVsAll, OneVsRestClassifier), (AllPairs, OneVsOneClassifier)]
)
@pytest.mark.parametrize("kernel", ["linear", "precomputed"])
def test_the_greedy_methods(ours, theirs, kernel):
    X, y = WINE
    queries = np.random.default_rng(0).normal(size=(300, X.shape[1]))
    expected = theirs(SVC(kernel="linear", tol=1e-10)).fit(X, y).decision_function(queries)
    if kernel == "precomputed":
        X, queries = X @ X.T, queries @ X.T
    scores = ours(SoftSVM(kernel=kernel)).fit(X, y).decision_function(queries)
    assert scores == approx(expected, abs=1e-4)


def test_the_joint_model_with_costs_and_bias_against_its_qp_written_out():
    X, y = datasets.blobs(n=30, centers=[(0, 0), (2, 0), (1, 2)], spread=0.9)
    y = np.unique(y, return_inverse=True)[1]
    cost, lam, n, unit = np.array([[0, 1, 3], [2, 0, 1], [0.5, 0, 0]]), 0.03, len(X), np.eye(3)
    psi = [[np.append(np.kron(unit[c], x), unit[c, :2]) for c in range(3)] for x in X]
    pairs = [(i, c) for i in range(n) for c in range(3)]
    u = qp.solve_qp(
        P=np.diag([2 * lam] * 6 + [0] * (2 + n)),
        q=[0] * 8 + [1 / n] * n,
        G=[np.append(psi[i][c] - psi[i][y[i]], -np.eye(n)[i]) for i, c in pairs],
        h=[-cost[c, y[i]] for i, c in pairs],
    )
    svm = MulticlassSVM(lam=lam, cost=cost, bias=True).fit(X, y)
    assert svm.coef_.ravel() == approx(u[:6], abs=1e-6)
    assert svm.objective_ == approx(lam * u[:6] @ u[:6] + u[8:].mean(), rel=1e-8)
    assert svm.slack_ == approx(losses.multiclass_hinge(svm.class_scores(X), y, cost), abs=1e-9)
    assert svm.intercept_.sum() == approx(0, abs=1e-12)


@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize("kernel", ["linear", kernels.Polynomial(1, coef0=0)])
def test_the_multi_vector_psi_written_by_hand(bias, kernel):
    X, y = WINE
    classes = np.unique(y)
    own = MulticlassSVM(psi=lambda x, c: np.kron(classes == c, x), kernel=kernel, bias=bias)
    built_in = MulticlassSVM(bias=bias).fit(X, y)
    assert own.fit(X, y).class_scores(X) == approx(built_in.class_scores(X), abs=1e-8)


@pytest.mark.parametrize("bias", [False, True])
def test_two_classes_jointly_are_the_binary_model_with_half_the_lambda(bias):
    X, y = datasets.gaussians()
    joint, binary = MulticlassSVM(lam=0.1, bias=bias), SoftSVM(lam=0.05, bias=bias)
    assert joint.fit(X, y).decision_function(X) == approx(binary.fit(X, y).decision_function(X))
    assert joint.objective_ == approx(binary.objective_, rel=1e-12)


def test_the_three_scalings_are_one_problem():
    X, y = datasets.gaussians(n=50)
    forms = {"C": 0.2}, {"C_mean": 10}, {"lam": 0.05}
    total, mean, lam = (SoftSVM(**form).fit(X, y) for form in forms)
    assert mean.alpha_ == approx(total.alpha_) == lam.alpha_
    w, slack = total.coef_, total.slack_
    assert total.objective_ == approx(w @ w / 2 + 0.2 * slack.sum()) == mean.objective_
    assert lam.objective_ == approx(0.05 * w @ w + slack.mean())


@pytest.mark.parametrize("model", [SoftSVM(), SoftSVM(kernel="rbf"), MulticlassSVM(bias=True)])
def test_a_wide_sparse_matrix_gives_the_model_of_its_columns_that_are_not_empty(model):
    rng = np.random.default_rng(0)
    X, y = sparse.random_array((500, 300), density=0.05, rng=rng), rng.integers(2, size=500)
    wide = sparse.hstack([X, sparse.csr_array((500, 10**5))])
    if model.kernel == "rbf":
        model = SoftSVM(kernel=kernels.RBF(0.1))
    expected = model.fit(X.toarray(), y).decision_function(X.toarray())
    assert model.fit(wide, y).decision_function(wide) == approx(expected, abs=1e-8)
    assert sparse.issparse(model.support_vectors_)
