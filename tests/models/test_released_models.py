"""Models that the first release pickled still work."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

# Written by that release: fitted models with their data and scores.
STORED = pickle.loads((Path(__file__).parent / "first-release.pickle").read_bytes())


@pytest.mark.parametrize(("model", "X", "y", "method", "expected"), STORED)
def test_a_pickled_model_predicts_and_refits_as_it_did(model, X, y, method, expected):
    for fitted in (model, clone(model).fit(X, y)):
        assert np.array(getattr(fitted, method)(X)) == pytest.approx(np.array(expected), abs=1e-9)
