import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturelib import HardSVM, SoftSVM, datasets, plots

X, y = datasets.five_points()


def labels():
    return {text.get_text(): tuple(text.xy) for text in plt.gca().texts if text.get_text()}


def test_each_point_is_labelled_with_its_multiplier():
    plots.multipliers(X, y, HardSVM().fit(X, y))
    alphas = ["1", "0", "0.5", "0.5", "0"]
    assert labels() == {f"point {i + 1}\nα = {alphas[i]}": tuple(X[i]) for i in range(5)}


@pytest.mark.parametrize("classes", [y, np.where(y > 0, "yes", "no")])
def test_the_arrows_of_the_support_vectors_end_at_w(classes):
    plots.weighted_sum(X, classes, HardSVM().fit(X, classes))
    heads = [text.xy for text in plt.gca().texts if text.arrow_patch]
    np.testing.assert_allclose(heads, [(1.5, 0.5), (2, 2), (1, 1), (1, 1)], atol=1e-6)
    assert list(labels()) == ["0.5 × point 3", "0.5 × point 4", "−1 × point 1", "$w$"]


def test_points_at_one_place_on_the_hinge_share_a_label():
    plots.multipliers_on_hinge(X, y, SoftSVM(C=0.8).fit(X, y))
    assert labels() == {
        "point 1: α = 0.8": (0.6, 0.4),
        "point 3: α = 0.4\npoint 4: α = 0.4": (1, 0),
        "point 2: α = 0": (1.4, 0),
        "point 5: α = 0": (3.4, 0),
    }


@pytest.mark.parametrize(
    "draw", [plots.multipliers, plots.weighted_sum, plots.multipliers_on_hinge]
)
def test_points_other_than_the_training_set_are_refused(draw):
    with pytest.raises(ValueError, match="5 multipliers, but X has 4 rows"):
        draw(X[:4], y[:4], HardSVM().fit(X, y))
