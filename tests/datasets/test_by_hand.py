import numpy as np
import pytest

from lecturelib import HardSVM, SoftSVM, datasets


@pytest.mark.parametrize(
    ("model", "w", "b", "alpha"),
    [
        (HardSVM(), [1, 1], -3, [1, 0, 0.5, 0.5, 0]),
        (SoftSVM(C=0.8), [0.8, 0.8], -2.2, [0.8, 0, 0.4, 0.4, 0]),
    ],
)
def test_the_five_points_have_the_solutions_found_by_hand(model, w, b, alpha):
    model.fit(*datasets.five_points())
    np.testing.assert_allclose([*model.coef_, model.intercept_], [*w, b], atol=1e-7)
    np.testing.assert_allclose(model.alpha_, alpha, atol=1e-7)
    assert model.support_.tolist() == [0, 2, 3]
