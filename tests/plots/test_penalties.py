import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturelib import plots


def test_each_point_is_named_with_its_slack():
    points = {"A": [0, 4], "B": [1, 1], "C": [2, 1]}
    plots.named_slacks(points, [1, 1, -1], plots.Line([0, 0.5]))
    written = [text.get_text().replace(r"$\xi$ = ", "") for text in plt.gca().texts]
    assert written == ["A: 0", "B: 0.5", "C: 1.5"]


def test_the_shaded_slacks_are_those_that_meet_both_constraints():
    plots.feasible_slack([-1, 3], [2, 0], [-1, 1])
    (region,) = plt.gca().collections[0].get_paths()
    z, xi = np.random.default_rng(0).uniform((-1, -0.5), (3, 2), (200, 2)).T
    inside = region.contains_points(np.column_stack([z, xi]))
    np.testing.assert_array_equal(inside, (xi >= 1 - z) & (xi >= 0))


def test_contours_join_weights_of_equal_height():
    def bowl(w):
        return (w[0] - 1) ** 2 + 3 * w[1] ** 2

    plots.objective_contours(bowl, ((-1, 2), (-1, 1)))
    lines = plt.gca().collections[1]
    heights = [bowl(w) for w in lines.get_paths()[5].vertices]
    np.testing.assert_allclose(heights, lines.levels[5], rtol=0.01)


def test_the_colour_bar_is_named_and_spans_the_values():
    plots.objective_contours(lambda w: 3 + w[0], ((-1, 2), (-1, 1)), label="J")
    (bar,) = plt.gca().child_axes
    assert bar.get_ylabel() == "J"
    np.testing.assert_allclose(bar.get_ylim(), (2, 5))


def test_a_constant_function_still_shows_its_path():
    path = [[0, 0], [0.5, 1]]
    plots.objective_contours(lambda w: 1.0, ((-1, 2), (-1, 1)), path=path)
    np.testing.assert_array_equal(plt.gca().lines[0].get_xydata(), path)


def test_the_area_of_a_disc_is_its_multiplier_on_the_scale_of_the_legend():
    plots.gradient_weights(
        [[0, 0], [2, 2], [3, 3]], [-1, 1, 1], plots.Line([1, 0], -1), [2, 0.5, 0]
    )
    discs, key = plt.gca().collections[:2]
    np.testing.assert_allclose(discs.get_sizes() / key.get_sizes(), [2, 0.5, 0])


@pytest.mark.parametrize("p", [[1], [1, -1], [1, np.nan]])
def test_bad_multipliers_are_refused(p):
    with pytest.raises(ValueError, match="one value of α/C, 0 or more"):
        plots.gradient_weights([[0, 0], [2, 2]], [-1, 1], plots.Line([1, 0], -1), p)
