"""A model that was fitted on a DataFrame draws as one fitted on its values, with no warning."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lecturelib import SVR, AllPairs, OneClassSVM, OneVsAll, SoftSVM, datasets, plots
from lecturelib.plots.multiclass import picked_by_signs

TWO, THREE = datasets.blobs(), datasets.pinwheel()
ON_A_LINE = np.arange(6.0)[:, None], np.array([1, 1, -1, -1, 1, 1])
NAMES = {"names": ("mass", "length")}
IN_THE_PLANE = [
    (plots.decision_boundary, SoftSVM(), TWO, NAMES | {"slack": True}),
    (plots.decision_boundary, make_pipeline(StandardScaler(), SoftSVM()), TWO, NAMES),
    (plots.regions, OneVsAll(SoftSVM()), THREE, NAMES | {"mistakes": True}),
    (plots.regions, KNeighborsClassifier(), THREE, NAMES),
    (plots.binary_classifiers, AllPairs(SoftSVM()), THREE, NAMES),
    (plots.ambiguous_regions, AllPairs(SoftSVM()), THREE, NAMES),
    (plots.ambiguous_regions, OneVsAll(SoftSVM()), THREE, NAMES),
    (plots.accepted_region, OneClassSVM(), TWO, NAMES),
]
OTHERS = [
    (plots.tube, SVR(), ON_A_LINE, {}),
    (plots.kernel_terms, SoftSVM(kernel="rbf"), ON_A_LINE, {}),
]


def named(X):
    return pd.DataFrame(X, columns=["mass", "length"][: X.shape[1]])


@pytest.mark.parametrize(("draw", "model", "data", "options"), IN_THE_PLANE + OTHERS)
def test_the_picture_is_the_same(draw, model, data, options):
    X, y = data
    pictures = []
    for given in (X, named(X)):
        draw(given, y, clone(model).fit(given, y), **options)
        plt.gcf().canvas.draw()
        pictures.append(np.array(plt.gcf().canvas.buffer_rgba(), dtype=int))
        plt.close()
    # A DataFrame is stored by columns, which rounds f differently and so shades some edges.
    assert np.abs(pictures[0] - pictures[1]).max() <= 8


@pytest.mark.parametrize(("draw", "model", "data", "options"), IN_THE_PLANE)
def test_swapped_columns_are_refused(draw, model, data, options):
    values, y = data
    X = named(values)
    with pytest.raises(ValueError, match=r"in that order: X\[\['mass', 'length'\]\]"):
        draw(X[["length", "mass"]], y, clone(model).fit(X, y), **options)


@pytest.mark.parametrize("holder", [list, np.array])
def test_things_have_no_columns_to_name(holder):
    def same(A, B):
        return np.array([[a == b for b in B] for a in A], dtype=float)

    words = holder(["ant", "bee", "cat"])
    model = OneVsAll(SoftSVM(C=100, kernel=same)).fit(words, [0, 1, 2])
    assert np.array_equal(picked_by_signs(model, words), np.eye(3))
