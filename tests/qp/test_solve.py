"""The solver from outside: the certificate, its manners, and QPs written out by hand."""

import cvxopt
import numpy as np
import pytest
from pytest import approx

from lecturelib import SoftSVM, datasets, kernels, qp
from lecturelib.qp.certificate import certify


def test_the_gap_of_a_wrong_answer_is_what_it_is_by_hand():
    ones, space = np.ones(2), qp.VectorSpace(np.array([[0.0], [2.0]]))
    problem = qp.Problem.signed(space, np.array([-1.0, 1.0]), m=ones, C=ones)
    # w = 2 and b = −1 cost ½·4. α = ¼ earns ½ − ½·¼.
    found = certify(problem, ones / 4, np.array([[2.0]]), np.array([-1.0]), "primal")
    assert (found.primal, found.gap) == approx((2, (2 - 3 / 8) / 2))


def test_scores_updated_step_by_step_match_a_fresh_sum():
    rng = np.random.default_rng(0)
    K = kernels.RBF()(rng.normal(size=(50, 2)))
    space, a = qp.KernelSpace(lambda i, j: K[np.ix_(i, j)], np.arange(50)), np.ones((1, 50))
    for value in (2, 1e12, 3, 0):
        a = a.copy()
        a[0, 7] = value
        assert space.scores(a) == approx(a @ K, rel=1e-13)


def test_a_fit_is_silent_unless_asked_and_ignores_cvxopts_options(capsys, monkeypatch):
    X, y = datasets.gaussians(n=2000)
    monkeypatch.setattr(cvxopt.solvers, "options", {"maxiters": 1, "show_progress": True})
    SoftSVM().fit(X, y)
    assert capsys.readouterr() == ("", "")
    SoftSVM(verbose=True).fit(X, y)
    assert "2,000 constraints, round 1" in capsys.readouterr().out


def test_an_interrupt_is_not_swallowed(monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(qp.newton, "_cholesky", interrupted)
    with pytest.raises(KeyboardInterrupt):
        SoftSVM().fit(*datasets.blobs())


def test_a_qp_with_an_equality_and_a_singular_p():
    x = qp.solve_qp(np.ones((2, 2)), [-1, -1], -np.eye(2), [0, 0], A=[1, -1], b=0)
    assert x == approx([0.5, 0.5], abs=1e-7)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1]], [0], [[1], [-1]], [-1, -1]), "no x meets all the constraints"),
        (([[0]], [-1], [[-1]], [0]), "fall without limit"),
        (([[-1]], [0], [[1]], [1]), "not positive semi-definite"),
        (
            (np.eye(2), [0, 0], [[1], [1]], [1]),
            r"G has shape \(2, 1\) and should have shape \(1, 2\)",
        ),
        (([[1]], [np.nan], [[1]], [1]), "q holds NaN"),
        (([[1]], [0], [[1]], [1], [[1]]), "both A and b"),
    ],
)
def test_a_bad_qp(arguments, message):
    with pytest.raises(ValueError, match=message):
        qp.solve_qp(*arguments)
