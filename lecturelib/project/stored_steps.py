"""A fitted pipeline as plain numbers, and prediction from those numbers alone.

A saved object of scikit-learn's is tied to the version that made it. A list of medians, scales
and support vectors is not. Each step becomes a dict with a "kind"; what a kind means never changes.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import preprocessing as pre
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from lecturelib import kernels
from lecturelib.models import AllPairs, HardSVM, MulticlassSVM, OneVsAll, SoftSVM
from lecturelib.models.explicit import feature_map

Plain = dict[str, Any]

_KERNELS = {
    "linear": kernels.Linear,
    "polynomial": kernels.Polynomial,
    "rbf": kernels.RBF,
    "sum": kernels.Sum,
    "product": kernels.Product,
    "scaled": kernels.Scaled,
}
_BLOCK = 1_000_000  # kernel values held at a time


def describe(step: Any) -> Plain:
    """The numbers that a fitted step needs in order to predict, from its public attributes."""
    kind = type(step)
    if hasattr(step, "best_estimator_"):
        return describe(step.best_estimator_)
    if step in (None, "passthrough") or (kind is pre.FunctionTransformer and step.func is None):
        return {"kind": "chain", "steps": []}
    if kind is Pipeline:
        return {"kind": "chain", "steps": [describe(part) for _, part in step.steps]}
    if kind is ColumnTransformer:
        return _columns(step)
    if kind is SimpleImputer and _only_fills_nan(step):
        return {"kind": "fill", "values": step.statistics_}
    if kind is pre.StandardScaler:
        return _scale(step.mean_ if step.with_mean else None, step.scale_)
    if kind is pre.RobustScaler:
        return _scale(step.center_, step.scale_)
    if kind is pre.MaxAbsScaler and not getattr(step, "clip", False):
        return _scale(None, step.scale_)
    if kind is pre.MinMaxScaler and not step.clip:
        return _scale(-step.min_ / step.scale_, 1 / step.scale_)
    if kind is pre.OneHotEncoder and step.drop is step.min_frequency is step.max_categories is None:
        values = [[None if pd.isna(v) else v for v in known.tolist()] for known in step.categories_]
        return {"kind": "one-hot", "categories": values}
    if getattr(step, "multilabel_", False):
        raise ValueError(
            "Cannot save a model that was fitted on a matrix of labels: a saved model predicts "
            "one class for each row. Save a model for each label, or use skops.io.dump."
        )
    if kind in (AllPairs, OneVsAll):
        binary = [describe(classifier) for classifier in step.estimators_]
        return {"kind": "all-pairs" if kind is AllPairs else "one-vs-all", "members": binary}
    if kind in (HardSVM, SoftSVM, MulticlassSVM) and getattr(step, "psi", None) is None:
        return _svm(step)
    raise _unsupported(step)


def on_columns(columns: list[int], step: Plain) -> Plain:
    """The step, given only these columns and in this order."""
    pick = {"kind": "columns", "parts": [{"columns": columns, "step": describe(None)}]}
    return {"kind": "chain", "steps": [pick, step]}


def _columns(step: ColumnTransformer) -> Plain:
    # Picking from a row of 0, 1, 2, … turns names, masks and slices into positions.
    names = getattr(step, "feature_names_in_", None)
    row = pd.DataFrame(np.arange(step.n_features_in_)[None], columns=names)
    parts = []
    for name, part, columns in step.transformers_:
        if part == "drop":
            continue
        if positions := np.ravel(_safe_indexing(row, columns, axis=1)).tolist():
            described = describe(part)
            if (weight := (step.transformer_weights or {}).get(name)) is not None:
                made = step.output_indices_[name]
                scale = np.full(made.stop - made.start, 1 / weight if weight else np.inf)
                described = {"kind": "chain", "steps": [described, _scale(None, scale)]}
            parts.append({"columns": positions, "step": described})
    return {"kind": "columns", "parts": parts}


def _only_fills_nan(step: SimpleImputer) -> bool:
    numbers = step.statistics_.dtype.kind == "f"
    return numbers and pd.isna(step.missing_values) and not step.add_indicator


def _scale(shift: np.ndarray | None, scale: np.ndarray | None) -> Plain:
    return {"kind": "scale", "shift": shift, "scale": scale}


def _svm(svm: Any) -> Plain:
    b = np.asarray(svm.intercept_)
    if type(svm.kernel_) is kernels.Linear:
        return {"kind": "linear", "w": np.ascontiguousarray(svm.coef_.T), "b": b}
    if svm.feature_weights_ is not None:  # a sum over support vectors could lose every digit
        w = np.ascontiguousarray(svm.feature_weights_.T)
        return {"kind": "features", "kernel": _kernel(svm.kernel_), "w": w, "b": b}
    kernel, points = _kernel(svm.kernel_), svm.support_vectors_
    if sparse.issparse(points):
        points = {name: np.array(getattr(points, name)) for name in ("data", "indices", "indptr")}
    return {"kind": "kernel", "kernel": kernel, "points": points, "a": svm.dual_coef_, "b": b}


def _kernel(kernel: Any) -> Plain:
    name = next((name for name, known in _KERNELS.items() if type(kernel) is known), None)
    if name is None:
        raise _unsupported(kernel)
    arguments = kernel.get_params(deep=False).items()
    return {"kind": name} | {
        key: _kernel(value) if callable(value) else np.asarray(value).item()
        for key, value in arguments
    }


def _unsupported(step: Any) -> ValueError:
    return ValueError(
        f"Cannot save {step!r}. A saved model may hold Pipeline, ColumnTransformer, SimpleImputer "
        "of NaN in numbers, OneHotEncoder with every category, the Standard, Robust, MinMax and "
        "MaxAbs scalers without clip, and this library's classifiers with linear, polynomial and "
        "RBF kernels, their sums, products and multiples. Keep anything else with skops.io.dump, "
        "which ties the file to the versions installed now."
    )


def choose(model: Plain, X: Any) -> np.ndarray:
    """For each row, the position of its predicted class."""
    scores = _apply(model, X.to_numpy(dtype=object) if isinstance(X, pd.DataFrame) else X)
    return (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)


def _apply(step: Plain, X: Any) -> Any:
    match step["kind"]:
        case "chain":
            for part in step["steps"]:
                X = _apply(part, X)
            return X
        case "columns":
            parts = [_apply(p["step"], X[:, p["columns"]]) for p in step["parts"]]
            return sparse.hstack(parts, "csr") if sparse.issparse(X) else np.hstack(parts)
        case "one-hot":
            columns = zip(X.T, step["categories"], strict=True)
            flags = [pd.isna(x) if v is None else x == v for x, known in columns for v in known]
            return np.column_stack(flags).astype(float)
        case "fill":  # a column that was empty in training has no value, and is dropped
            X, values = X.astype(float), step["values"]
            X = X if sparse.issparse(X) else np.where(np.isnan(X), values, X)
            return X[:, ~np.isnan(values)]
        case "scale":
            X = X.astype(float) if step["shift"] is None else X.astype(float) - step["shift"]
            if step["scale"] is None:
                return X
            if sparse.issparse(X):
                return X @ sparse.diags_array(1 / step["scale"])
            return X / step["scale"]
        case "linear":
            return _finite(X) @ step["w"] + step["b"]
        case "features":
            return feature_map(_rebuilt(step["kernel"]), _finite(X)) @ step["w"] + step["b"]
        case "kernel":
            return _products(step, _finite(X)) + step["b"]
        case "one-vs-all":
            return np.column_stack([_apply(binary, X) for binary in step["members"]])
        case "all-pairs":
            return _votes(np.column_stack([_apply(binary, X) for binary in step["members"]]))
    raise ValueError(f"The saved model has an unknown step, {step['kind']!r}. Upgrade lecturelib.")


def _finite(X: Any) -> Any:
    X = X.astype(float, copy=False)
    if not sparse.issparse(X) and np.isnan(X).any():
        raise ValueError(
            "These rows have missing values, and the model has no step that fills them. "
            "Fit it again with a SimpleImputer first in the pipeline."
        )
    return X


def _products(step: Plain, X: Any) -> np.ndarray:
    kernel, points, a = _rebuilt(step["kernel"]), step["points"], step["a"]
    if isinstance(points, dict):
        parts = points["data"], points["indices"], points["indptr"]
        points = sparse.csr_array(parts, shape=(len(a), X.shape[1]))
        points.check_format()  # SciPy trusts the indices, and these come from a file
    rows = max(1, _BLOCK // max(len(a), 1))
    return np.concatenate([kernel(X[i : i + rows], points) @ a for i in range(0, X.shape[0], rows)])


def _rebuilt(kernel: Plain) -> Any:
    arguments = {k: _rebuilt(v) if isinstance(v, dict) else v for k, v in kernel.items()}
    return _KERNELS[arguments.pop("kind")](**arguments)


def _votes(f: np.ndarray) -> np.ndarray:
    """Votes, with ties settled by confidence: the rule of `AllPairs` when the file was saved."""
    k = int((2 * f.shape[1]) ** 0.5) + 1
    first, second = np.eye(k)[np.array(np.triu_indices(k, 1))]
    confidence = f @ (second - first)
    return (f > 0) @ second + (f <= 0) @ first + confidence / (3 * (1 + np.abs(confidence)))
