import numpy as np
import pytest
from scipy.stats import kstest

from lecturelib import HardSVM, datasets, losses


@pytest.mark.parametrize("d", [2, 3, 40])
def test_the_margin_and_the_radius_are_those_asked_for(d):
    X, y = datasets.discs(300, d, margin=0.6, radius=2.5, seed=d)
    assert X.shape == (300, d)
    assert HardSVM(bias=False).fit(X, y).margin_ == pytest.approx(0.6)
    assert 2.45 < np.linalg.norm(X, axis=1).max() <= 2.5


@pytest.mark.parametrize("d", [2, 3, 40])
def test_the_noise_is_uniform_on_the_disc(d):
    noise = datasets.discs(4000, d, margin=0.6).X[:, 1:] / 0.8
    assert kstest(np.linalg.norm(noise, axis=1) ** (d - 1), "uniform").pvalue > 0.01
    np.testing.assert_allclose(noise.T @ noise / 4000, np.eye(d - 1) / (d + 1), atol=0.1 / d)


def test_flipped_labels_give_the_true_direction_a_hinge_risk_of_twice_their_share():
    X, y = datasets.discs(20_000, margin=0.4, flip=0.1)
    assert losses.hinge(y * X[:, 0] / 0.4).mean() == pytest.approx(0.2, abs=0.01)


def test_more_points_keep_the_first_ones():
    few, many = (datasets.discs(n, 5, flip=0.3, seed=2) for n in (10, 30))
    assert np.array_equal(few.X, many.X[:10]) and np.array_equal(few.y, many.y[:10])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"d": 1}, "at least 2"),
        ({"n": 2.5}, "whole number"),
        ({"margin": 0}, "0 < margin ≤ radius"),
        ({"margin": 2}, "0 < margin ≤ radius"),
        ({"flip": 10}, "from 0 to 1"),
    ],
)
def test_bad_requests_are_explained(arguments, words):
    with pytest.raises(ValueError, match=words):
        datasets.discs(**arguments)
