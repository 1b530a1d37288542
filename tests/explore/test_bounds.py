"""Chapter 14's live figure, and the inequalities that the chapter proves."""

import numpy as np
import pytest

from lecturelib import SoftSVM, datasets, explore


def weights(X, y, lam):
    return SoftSVM(lam=lam, bias=False).fit(X, y).coef_


@pytest.mark.parametrize(("margin", "n", "d"), [(0.4, 200, 2), (0.05, 20, 500), (0.1, 32, 9)])
def test_the_numbers_and_the_picture_are_those_of_a_direct_fit(margin, n, d):
    live = explore.generalisation(seed=3)
    live.set(margin=margin, n=n, d=d)
    lam = live.numbers["λ"]
    X, y = datasets.discs(n, d, margin, seed=3)
    X_test, y_test = datasets.discs(1000, d, margin, seed=4)
    w = weights(X, y, lam)
    z, z_test = y * (X @ w), y_test * (X_test @ w)
    lams = lam * np.geomspace(0.1, 10, 201)
    assert live.numbers == pytest.approx(
        {
            "λ": lams[np.argmin(lams / margin**2 + 2 / (lams * n))],
            "bound on hinge risk": lam / margin**2 + 2 / (lam * n),
            "test hinge loss": np.maximum(0, 1 - z_test).mean(),
            "training hinge loss": np.maximum(0, 1 - z).mean(),
            "test error": np.mean(z_test <= 0),
        }
    )
    assert ("useless" in live.message) == (live.numbers["bound on hinge risk"] >= 1)
    [drawn] = [line for line in live._canvas.axes[0].lines if line.get_label() == "y = +1"]
    f = drawn.get_xydata() @ (w[0], np.linalg.norm(w[1:]))
    np.testing.assert_allclose(f, X[y == 1] @ w, atol=1e-7)


@pytest.mark.parametrize("seed", range(8))
def test_replacing_a_point_moves_w_by_at_most_r_over_lambda_n(seed):
    rng = np.random.default_rng(seed)
    n, d, lam, R = rng.integers(6, 30), rng.integers(2, 30), 10 ** rng.uniform(-2, 1), 2.0
    X, y = datasets.discs(n, d, radius=R, flip=0.2, seed=seed)
    opposite = np.vstack([-X[:1], X[1:]])
    assert np.linalg.norm(weights(X, y, lam) - weights(opposite, y, lam)) <= R / (lam * n) + 1e-9


def test_that_bound_is_reached():
    X, y = np.array([[3.0], [3], [-3], [-3], [3]]), np.array([1, 1, -1, -1, 1])
    moved = weights(X, y, 5) - weights(X, y * [-1, 1, 1, 1, 1], 5)
    assert moved == pytest.approx([3 / (5 * 5)])
