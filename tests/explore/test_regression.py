import numpy as np
import pytest

from lecturelib import SVR, explore, kernels

X = np.random.default_rng(0).uniform(0, 10, size=(2500, 1))
y = np.sin(X[:, 0]) + np.random.default_rng(1).normal(0, 0.2, size=2500)


@pytest.mark.parametrize(("epsilon", "C", "gamma"), [(0, 0.01, 50), (0.3, 1, 0.3), (1, 20, 0.02)])
def test_the_numbers_against_a_direct_fit(epsilon, C, gamma):
    live = explore.tube(X[:40], y[:40], test=(X[40:200], y[40:200]))
    live.set(epsilon=epsilon, C=C, gamma=gamma)
    svr = SVR(C=C, epsilon=epsilon, kernel=kernels.RBF(gamma)).fit(X[:40], y[:40])
    error = abs(y - svr.predict(X))
    assert live.numbers == pytest.approx(
        {
            "support vectors": len(svr.support_),
            "outside the tube": np.sum(error[:40] > epsilon + 1e-8),
            "training error": error[:40].mean(),
            "test error": error[40:200].mean(),
        }
    )


def test_the_widest_tube_is_level_and_says_so():
    live = explore.tube(X[:40], y[:40])
    live.set(epsilon=live._controls["epsilon"].max)
    assert live.numbers["support vectors"] == 0 and "horizontal tube" in live.message


def test_large_data_is_sampled():
    live = explore.tube(X, y, epsilon=0.5, test=(X, y))
    assert "400 of your 2,500 points" in live.message and "2,500 test points" in live.message


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"X": X[:5, 0]}, r"shape \(n, 1\)"),
        ({"y": [0, 1, 2, 3, np.nan]}, "NaN"),
        ({"test": X}, "must be a pair"),
        ({"epsilon": -1}, "0 or more"),
    ],
)
def test_bad_input(arguments, words):
    with pytest.raises(ValueError, match=words):
        explore.tube(**{"X": X[:5], "y": y[:5]} | arguments)
