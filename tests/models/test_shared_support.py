"""The binary classifiers of a many-class model hold one copy of each support vector."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from lecturelib import AllPairs, OneVsAll, SoftSVM
from lecturelib.validation import dense

X, y = np.random.default_rng(0).normal(size=(80, 500)), np.arange(80) % 8


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, pd.DataFrame])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_each_classifier_still_has_its_own_support_vectors(kernel, form):
    pairs = AllPairs(SoftSVM(kernel=kernel)).fit(form(X), y)
    for svm, pair in zip(pairs.estimators_, pairs.pairs_, strict=True):
        assert np.array_equal(dense(svm.support_vectors_), X[np.isin(y, pair)][svm.support_])


@pytest.mark.parametrize("wrapper", [AllPairs, OneVsAll])
def test_a_pickle_holds_each_once_and_the_data_may_change_afterwards(wrapper):
    given = X.copy()
    model = wrapper(SoftSVM(kernel="rbf")).fit(given, y)
    scores, given[:] = model.class_scores(X), 0
    stored = pickle.dumps(model)
    assert len(stored) < 1.5 * X.nbytes
    assert np.array_equal(pickle.loads(stored).class_scores(X), scores)


def test_other_rows_are_not_kept():
    far = np.arange(30.0)[:, None] + 0.123456
    stored = pickle.dumps(AllPairs(SoftSVM(C=100)).fit(far, np.arange(30) // 10))
    assert [i for i, row in enumerate(far) if row.tobytes() in stored] == [9, 10, 19, 20]
