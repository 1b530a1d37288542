import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturelib import AllPairs, OneVsAll, SoftSVM, datasets, losses, plots
from lecturelib.plots import multiclass


@pytest.mark.parametrize("method", [AllPairs, OneVsAll])
def test_the_middle_of_the_pinwheel_is_shaded_as_undecided(method):
    X, y = datasets.pinwheel()
    ax = plots.style.axes()
    plots.style.frame(ax, X)
    shade, _ = multiclass.ties(ax, method(SoftSVM(lam=0.01)).fit(X, y))
    assert shade.get_path().contains_point((0, 0))
    assert not shade.get_path().contains_point((2, 2))


def test_a_pair_member_shows_only_its_own_classes_in_full():
    X, y = datasets.fan()
    plots.binary_classifiers(X, y, AllPairs(SoftSVM()).fit(X, y))
    ax = plt.gcf().axes[1]
    full = [line.get_xydata() for line in ax.lines if line.get_alpha() == 1]
    assert ax.get_title() == "0 vs 2"
    np.testing.assert_array_equal(np.vstack(full), np.vstack([X[y == 0], X[y == 2]]))


def test_the_loss_bar_is_as_long_as_the_hinge():
    cost, scores = [[0, 3, 1], [1, 0, 1], [2, 0.5, 0]], [1.0, 2.0, 2.5]
    plots.score_bars({"case": scores}, actual=1, cost=cost)
    bar = plt.gca().lines[-1].get_ydata()
    assert np.ptp(bar) == losses.multiclass_hinge([scores], [1], cost)[0] == 2


def test_the_wrong_kind_of_model_is_named():
    X, y = datasets.fan()
    with pytest.raises(ValueError, match="fitted OneVsAll or AllPairs"):
        plots.binary_classifiers(X, y, OneVsAll(SoftSVM()))
    with pytest.raises(ValueError, match="each class"):
        plots.class_vectors(X, y, np.eye(2))
