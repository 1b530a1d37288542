"""Checks on what a student passes in, with errors that name the cause and the remedy."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import column_or_1d, validate_data

from .. import kernels
from ..kernels.base import as_kernel
from ..validation import canonical, count, dense, positive

# scikit-learn's names, with the hyperparameters that SVC gives them.
NAMED = {
    "linear": kernels.Linear(),
    "poly": kernels.Polynomial(degree=3, gamma="scale", coef0=0.0),
    "polynomial": kernels.Polynomial(degree=3, gamma="scale", coef0=0.0),
    "rbf": kernels.RBF(gamma="scale"),
}


def check_fitted(model: Any) -> None:
    if not hasattr(model, "objective_") and not hasattr(model, "estimators_"):
        raise NotFittedError(
            f"This {type(model).__name__} is not fitted yet. Call .fit(X, y) on it first."
        )


def check_kernel(kernel: Any) -> Any:
    """A ``Kernel`` of the model's own, or "precomputed"."""
    if isinstance(kernel, type):
        raise ValueError(f"The kernel needs its brackets: write kernel={kernel.__name__}().")
    if callable(kernel):
        return clone(as_kernel(kernel))
    if isinstance(kernel, str) and kernel in [*NAMED, "precomputed"]:
        return clone(NAMED[kernel]) if kernel in NAMED else kernel
    raise ValueError(
        f"Unknown kernel {kernel!r}. Use 'linear', 'poly', 'rbf', 'precomputed', a kernel "
        "from lecturelib.kernels, or a function(A, B) that returns the Gram matrix."
    )


def check_items(X: Any) -> np.ndarray:
    """Strings, graphs or any other items, as an array of objects."""
    if isinstance(X, pd.DataFrame):
        raise ValueError(
            f"This kernel compares whole items, and X is a table with the columns {list(X)}. "
            f"Pass the column that holds the items, as in X[{next(iter(X), 'text')!r}]."
        )
    if isinstance(X, str) or not count(X):
        raise ValueError("X must be a list of at least one item. For a single one, write [x].")
    return np.fromiter(dense(X), dtype=object, count=count(X))


def check_points(model: Any, X: Any, fitting: bool) -> Any:
    """X as a matrix of finite floats."""
    # scikit-learn's checks take as long as a small fit or prediction, and a plain array needs few.
    plain = type(X) is np.ndarray and X.dtype == float and X.ndim == 2 and X.size
    if plain and not hasattr(model, "feature_names_in_") and np.isfinite(X).all():
        if fitting:
            model.n_features_in_ = X.shape[1]
        if X.shape[1] == model.n_features_in_:
            return X
    X = canonical(X)
    try:
        X = validate_data(
            model, X, reset=fitting, accept_sparse="csr", dtype=float, ensure_all_finite=False
        )
    except ValueError as error:
        if "could not convert string" in str(error):
            advice = "X must hold numbers. Drop the text columns, or encode them (OneHotEncoder)."
        elif "is expecting" in str(error) or "feature names should match" in str(error):
            advice = "Give the same columns, in the same order, as the model was fitted on."
        elif "inhomogeneous" in str(error):
            advice = "The rows of X differ in length. Every point needs the same features."
        else:
            raise
        raise ValueError(f"{str(error).rstrip('.')}. {advice}") from None
    if not np.isfinite(X.data if sparse.issparse(X) else X).all():
        entries = sparse.coo_array(X)
        first = np.argmin(np.isfinite(entries.data))
        raise ValueError(
            f"X holds {'NaN' if np.isnan(entries.data[first]) else 'infinity'}, first in row "
            f"{entries.row[first]}, column {entries.col[first]}. An SVM needs a finite number "
            "everywhere: drop such rows, or fill the gaps (sklearn.impute.SimpleImputer)."
        )
    return X


def is_table(X: Any) -> bool:
    """Whether X is rows of numbers, all of one length."""
    if sparse.issparse(X):
        return True
    if isinstance(X, pd.DataFrame):
        return all(dtype.kind in "biuf" for dtype in X.dtypes)
    try:
        table = np.asarray(X) if hasattr(X, "shape") or not isinstance(X[0], str) else np.array("")
    except (ValueError, TypeError, LookupError):
        return False
    return table.ndim == 2 and table.dtype.kind in "biuf"


def check_targets(y: Any, n: int) -> np.ndarray:
    """y as a vector with one value for each of n points, none of them missing."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None. Call fit(X, y).")
    # In a list of text, NumPy would quietly turn a NaN or a number into text too.
    given = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None).ravel()
    missing = np.flatnonzero(pd.isna(given))
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biu"):
        y = column_or_1d(y, warn=True)
    if len(y) != n:
        raise ValueError(
            f"X has {n} rows but y has {len(y)} labels. Give one label for each row of X."
        )
    if y.dtype.kind == "f":
        missing = np.flatnonzero(~np.isfinite(y))
    if len(missing):
        raise ValueError(
            f"y holds NaN, infinity or None, first in row {missing[0]}. Every training point "
            "needs a label: drop those rows from X and y."
        )
    if given.dtype == object and len({isinstance(label, str) for label in given}) > 1:
        raise ValueError("y mixes text and numbers. Make the labels all of one kind.")
    return y


def check_labels(y: Any, n: int, weights: Any = None) -> tuple[np.ndarray, np.ndarray]:
    """The classes in sorted order, and for each point the position of its class among them.

    A class whose points all have weight 0 is left out, and their positions mean nothing.
    """
    y = check_targets(y, n)
    classes = np.unique(y if weights is None else y[weights > 0])
    if len(classes) > 2 and y.dtype.kind == "f" and type_of_target(classes) == "continuous":
        raise ValueError(
            "Unknown label type: y looks continuous, and a classifier needs classes. Cut the "
            "values into classes, or predict them with SVR."
        )
    if not n:
        raise ValueError("X and y are empty. Give at least one point of each of two classes.")
    if len(classes) < 2:
        raise ValueError(
            f"y holds only one class, {classes.tolist()[0]!r}, so there is nothing to separate. "
            "Include points of another class (split with stratify=y), or use OneClassSVM."
        )
    return classes, np.searchsorted(classes[:-1], y)


def check_lam(lam: Any) -> float:
    if isinstance(lam, Real) and lam == 0:
        raise ValueError(
            "lam=0 removes the regulariser, so nothing prefers a wide margin and w is not unique. "
            "Use a small positive value, such as lam=1e-6, or HardSVM for the hard margin."
        )
    return positive("lam", lam)


def check_bias(bias: Any) -> bool:
    if bias not in (True, False):
        raise ValueError(f"bias must be True or False (whether f has an offset b); got {bias!r}.")
    return bool(bias)
