import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturelib import datasets, plots


def drawn(label):
    return [line for ax in plt.gcf().axes for line in ax.lines if line.get_label() == label]


def test_floors_mark_each_minimum_and_the_highest_is_the_optimum():
    plots.lagrangian_bounds(lambda w, alpha: w**2 / 2 - alpha * (w - 1), [0.5])
    assert drawn("α = 0.5")[0].get_xydata()[0] == pytest.approx([0.5, 0.375])
    alpha, least = plt.gcf().axes[1].lines[0].get_data()
    assert least == pytest.approx(alpha - alpha**2 / 2, abs=1e-4)
    assert drawn("optimum")[0].get_ydata()[0] == pytest.approx(0.5)


def test_the_staircase_drops_from_c_to_zero_at_agreement_one():
    plots.kkt_conditions([0.5, 1, 2], [3, 1.2, 0], [1, -1, 1], C=3)
    assert drawn("KKT conditions hold")[0].get_xydata()[1:3].tolist() == [[1, 3], [1, 0]]
    assert drawn("y = −1")[0].get_xydata().tolist() == [[1, 1.2]]


def test_only_the_doubtful_rows_are_in_full_colour():
    X, y = datasets.blobs()
    plots.highlighted_rows(X, y, plots.Line([1, 1]), [1, 3])
    assert np.array_equal(drawn("y = +1")[0].get_xydata(), X[[1, 3]])
    assert len(drawn("y = −1")[0].get_xydata()) == 0
