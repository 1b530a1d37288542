import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy import sparse

from lecturelib import HardSVM, datasets, plots


def bowl(X):
    return (X**2).sum(axis=1)


def test_the_cut_lies_on_the_plane_and_every_point_is_lifted():
    X, y = datasets.rings(40)
    lifted = np.column_stack([X, bowl(X)])
    svm = HardSVM().fit(lifted, y)
    plots.lift(X, y, bowl, svm)
    cut, *marks = [np.transpose(line.get_data_3d()) for line in plt.gcf().axes[0].lines]
    np.testing.assert_allclose(svm.decision_function(cut), 0, atol=1e-2)
    np.testing.assert_allclose(np.unique(np.vstack(marks), axis=0), np.unique(lifted, axis=0))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_support_vectors_are_ringed_in_the_input_space(form):
    X, y = datasets.rings(40)
    svm = HardSVM().fit(form(np.column_stack([X, bowl(X)])), y)
    plots.lift(X, y, bowl, svm)
    [rings] = [line for line in plt.gcf().axes[1].lines if line.get_label() == "support vector"]
    np.testing.assert_array_equal(rings.get_xydata(), X[svm.support_])


def test_a_model_of_the_plane_cannot_be_lifted():
    X, y = datasets.blobs()
    with pytest.raises(ValueError, match="and a height"):
        plots.lift(X, y, bowl, HardSVM().fit(X, y))


def test_a_surface_is_highest_where_its_function_is():
    plots.surfaces({"ramp": lambda X: X[:, 1]}, reach=3)
    highest = plt.gca().collections[0].get_paths()[-1]
    assert highest.contains_points([(0, 2.9), (2.9, 0), (0, -2.9)]).tolist() == [True, False, False]


def test_surfaces_with_a_labelled_scale_all_use_it():
    plots.surfaces({"small": lambda X: X[:, 0], "large": lambda X: 5 * X[:, 1]}, scale="value")
    small, large, bar = plt.gcf().axes
    assert small.collections[0].levels.tolist() == large.collections[0].levels.tolist()
    assert (bar.get_ylabel(), bar.get_ylim()) == ("value", (-10, 10))
