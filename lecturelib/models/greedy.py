"""Many classes from binary classifiers that are each trained on their own."""

from itertools import combinations
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import _safe_indexing, get_tags

from .. import qp
from ..qp.errors import renumbering
from ..qp.progress import progress
from ..validation import count
from .inputs import check_fitted, check_labels
from .multilabel import check_indicators, is_matrix
from .sharing import SharedSupport
from .weights import check_weights


class ScoresEachClass(ClassifierMixin):
    """A classifier that gives each class a score, and predicts the class with the highest."""

    classes_: np.ndarray

    def class_scores(self, X: Any) -> np.ndarray:
        raise NotImplementedError

    def decision_function(self, X: Any) -> np.ndarray:
        """``class_scores``; with two classes, as in scikit-learn, the second less the first."""
        scores = self.class_scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        """The class with the highest score."""
        best = self.class_scores(X).argmax(axis=1)
        return self.classes_[best]


class _Greedy(MetaEstimatorMixin, ScoresEachClass, BaseEstimator):
    estimators_: list

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator).input_tags
        tags.input_tags.sparse, tags.input_tags.pairwise = inner.sparse, inner.pairwise
        return tags

    @property
    def n_features_in_(self) -> int:
        return self.estimators_[0].n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        return self.estimators_[0].feature_names_in_

    @property
    def coef_(self) -> np.ndarray:
        """Each binary classifier's w, as a row. They exist only for the linear kernel."""
        check_fitted(self)
        return np.vstack([binary.coef_ for binary in self.estimators_])

    @property
    def intercept_(self) -> np.ndarray:
        """Each binary classifier's b."""
        check_fitted(self)
        return np.hstack([binary.intercept_ for binary in self.estimators_])

    def _check_training_points(self, X: Any) -> Any:
        """Forget any earlier fit, and return X in a form whose rows can be selected."""
        self.__dict__.pop("estimators_", None)
        if isinstance(self.estimator, type) or not hasattr(self.estimator, "decision_function"):
            raise ValueError(
                f"{type(self).__name__} wraps a binary model that has a decision_function, as in "
                f"{type(self).__name__}(SoftSVM()); got {self.estimator!r}."
            )
        if isinstance(getattr(self.estimator, "class_weight", None), dict):
            raise ValueError(
                "Each binary classifier has its own two classes, so a class_weight dict cannot "
                "name them. Use class_weight='balanced', or MulticlassSVM with a cost matrix."
            )
        if hasattr(X, "tocsr"):
            return X.tocsr()
        return X if hasattr(X, "__getitem__") else np.asarray(X)

    def _fit_binary(self, X: Any, positive: np.ndarray, weights: np.ndarray, task: str) -> Any:
        """A copy of ``estimator``, fitted with the ``positive`` points as +1 and the rest as −1."""
        weighted = {} if np.all(weights == 1) else {"sample_weight": weights}
        try:
            return clone(self.estimator).fit(X, np.where(positive, 1, -1), **weighted)
        except qp.NotSeparableError as error:
            error.add_note(f"This was the task {task}; the rows above count within that task.")
            raise
        except qp.UncertifiedError as error:
            error.add_note(f"This was the task {task}.")
            raise


class OneVsAll(_Greedy):
    """k classifiers, each for one class against all the others. The highest score wins.

    Each is a copy of ``estimator``. With ``SoftSVM``, cvxopt solves that model's QP k times.
    If y is a matrix of 0s and 1s with a column for each label, a point may have several labels or
    none, and each classifier predicts its own column.

    Attributes
    ----------
    estimators_ : list
        A fitted copy of ``estimator`` for each class in ``classes_``, with that class as +1.

    Examples
    --------
    >>> from lecturelib import SoftSVM
    >>> OneVsAll(SoftSVM()).fit([[0, 3], [-3, -2], [3, -2]], list("abc")).predict([[2, -1]])
    array(['c'], dtype='<U1')
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit k classifiers, each on all n points."""
        X = self._check_training_points(X)
        self.multilabel_, weights = is_matrix(y), check_weights(sample_weight, count(X))
        if self.multilabel_:
            self.classes_, has = check_indicators(y, count(X))
        else:
            self.classes_, y = check_labels(y, count(X), weights)
            has = y[:, None] == np.arange(len(self.classes_))
        fitted, support = [], SharedSupport(self.estimator, X)
        with progress() as report:
            for c, label in enumerate(self.classes_):
                report(f"class {c + 1} of {len(self.classes_)}")
                binary = self._fit_binary(X, has[:, c], weights, f"{label} against the rest")
                fitted.append(support.add(binary, np.arange(len(has))))
        support.finish()
        self.estimators_ = fitted
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """``class_scores``; with two classes and one label a point, the second less the first."""
        check_fitted(self)
        return self.class_scores(X) if self.multilabel_ else super().decision_function(X)

    def predict(self, X: Any) -> np.ndarray:
        """The class with the highest score or, after fitting on a matrix, each label's 0 or 1."""
        check_fitted(self)
        return (self.class_scores(X) > 0).astype(int) if self.multilabel_ else super().predict(X)

    def class_scores(self, X: Any) -> np.ndarray:
        """Each classifier's f(x): an array of shape (n, k)."""
        check_fitted(self)
        return np.column_stack([binary.decision_function(X) for binary in self.estimators_])


class AllPairs(_Greedy):
    """k(k − 1)/2 classifiers, one for each pair of classes. They vote, and confidence breaks ties.

    Each is a copy of ``estimator``. With ``SoftSVM``, cvxopt solves that model's QP for each pair.

    Attributes
    ----------
    pairs_ : list
        The pairs of labels.
    estimators_ : list
        A fitted copy of ``estimator`` for each pair, with the second label as +1.

    Examples
    --------
    >>> from lecturelib import SoftSVM
    >>> AllPairs(SoftSVM()).fit([[0], [2], [4]], list("abc")).votes([[2.5]])
    array([[0, 2, 1]])
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit a classifier for each pair, on the points of those two classes alone."""
        X = self._check_training_points(X)
        support, weights = SharedSupport(self.estimator, X), check_weights(sample_weight, count(X))
        self.classes_, y = check_labels(y, count(X), weights)
        self.pairs_ = list(combinations(self.classes_.tolist(), 2))
        self._columns, precomputed = [], get_tags(self).input_tags.pairwise
        fitted: list = []
        if precomputed and np.shape(X) != (len(y), len(y)):
            raise ValueError(f"The Gram matrix of n points is n by n; got shape {np.shape(X)}.")
        with progress() as report:
            for (i, j), (first, second) in zip(self._positions(), self.pairs_, strict=True):
                report(f"pair {len(fitted) + 1} of {len(self.pairs_)}")
                rows, task = np.flatnonzero((y == i) | (y == j)), f"{second} against {first}"
                self._columns.append(rows if precomputed else None)
                part = X[rows] if type(X) is np.ndarray else _safe_indexing(X, rows)
                part = _take_columns(part, self._columns[-1])
                with renumbering(rows):
                    binary = self._fit_binary(part, y[rows] == j, weights[rows], task)
                fitted.append(support.add(binary, rows))
        support.finish()
        self.estimators_ = fitted
        return self

    def votes(self, X: Any) -> np.ndarray:
        """How many pairwise classifiers vote for each class: an array of shape (n, k)."""
        return self._votes_and_confidence(X)[0]

    def class_scores(self, X: Any) -> np.ndarray:
        """The votes, plus each class's summed confidence scaled to under a third of a vote."""
        votes, confidence = self._votes_and_confidence(X)
        return votes + confidence / (3 * (1 + np.abs(confidence)))

    def _positions(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.classes_)), 2))

    def _votes_and_confidence(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        check_fitted(self)
        pairs = zip(self.estimators_, self._columns, strict=True)
        f = np.column_stack([svm.decision_function(_take_columns(X, own)) for svm, own in pairs])
        first, second = np.eye(len(self.classes_), dtype=int)[np.transpose(self._positions())]
        return (f > 0) @ second + (f <= 0) @ first, f @ (second - first)


def _take_columns(K: Any, columns: np.ndarray | None) -> Any:
    """A precomputed Gram matrix has a column for each training point. Keep a pair's own."""
    if columns is None:
        return K
    return (K.tocsr() if hasattr(K, "tocsr") else np.asarray(K))[:, columns]
