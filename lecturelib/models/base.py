"""What the QP-based models share: the kernel, the support vectors, the gap and prediction."""

import inspect
import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from .. import kernels, qp
from ..qp.certificate import GAP_TOLERANCE, MAX_GAP
from ..qp.merging import first_equal
from ..validation import count, dense
from .explicit import MAX_FEATURES, feature_map, has_few_features
from .inputs import check_fitted, check_items, check_kernel, check_points, is_table
from .weights import adapted

BLOCK = 2**20  # kernel values held at a time in prediction
MAX_CHECKED_GRAM = 4000  # the most points on which an unknown kernel is checked in full
_ROUNDING = (
    "Rounding errors are too large for this problem. Scale the features (StandardScaler), "
    "regularise more (a smaller C or a larger lam), or choose a less extreme gamma or degree."
)


class KernelModel(BaseEstimator):
    """A model of the form f(x) = Σ aᵢ K(xᵢ, x) + b, found by solving a ``qp.Problem``."""

    kernel: Any
    verbose: bool
    _w: Any  # w, if the features are written out; otherwise None

    def set_params(self, **params: Any) -> Self:
        """As in scikit-learn; ``kernel__gamma`` also works when the kernel was given by name."""
        if any(name.startswith("kernel__") for name in params):
            params["kernel"] = check_kernel(params.get("kernel", self.kernel))
            if params["kernel"] == "precomputed":
                raise ValueError("A precomputed kernel has no parameters. Compute K again instead.")
        return super().set_params(**params)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = isinstance(self.kernel, str) and self.kernel == "precomputed"
        return tags

    @property
    def coef_(self) -> np.ndarray:
        """The weights w. They exist only for the linear kernel."""
        check_fitted(self)
        if type(self.kernel_) is not kernels.Linear:
            raise AttributeError(
                "coef_ exists only for the linear kernel. With any other, w is the sum of "
                "dual_coef_ times φ(support_vectors_)."
            )
        return self._w

    @property
    def feature_weights_(self) -> Any:
        """w, if the fit wrote out the kernel's features (``explicit.feature_map``); else None."""
        check_fitted(self)
        return self._w

    @property
    def support_vectors_(self) -> Any:
        """The training points with α > 0."""
        check_fitted(self)
        stored = self.__dict__["support_vectors_"]
        return stored[0][stored[1]] if isinstance(stored, tuple) else stored

    def _set_support_vectors(self, points: Any, rows: np.ndarray | None = None) -> None:
        """Store these points or, without a copy, these ``rows`` of them (see ``sharing``)."""
        self.__dict__["support_vectors_"] = points if rows is None else (points, rows)

    def _check_training_points(self, X: Any, encoded: bool = False) -> Any:
        """Forget any earlier fit, and check the kernel and X. An ``encoded`` X may be anything."""
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            del self.__dict__[name]
        self.kernel_ = kernel = check_kernel(self.kernel)
        if kernel == "precomputed" or (kernel.needs_vectors and not encoded):
            return check_points(self, X, fitting=True)
        parts = [kernel, *kernel.get_params().values()]
        if is_table(X) and not any(getattr(part, "takes_sequences", False) for part in parts):
            return check_points(self, X, fitting=True)
        return check_items(X)

    def _phi(self, X: Any, weights: np.ndarray) -> qp.VectorSpace | qp.KernelSpace:
        """The points φ(xᵢ): their coordinates if those are few, and otherwise kernel values."""
        if self.kernel_ != "precomputed":
            self.kernel_ = adapted(self.kernel_, X, weights)
        kernel, index = self.kernel_, np.arange(count(X))
        if kernel == "precomputed" or (not kernel.needs_vectors and count(X) <= MAX_CHECKED_GRAM):
            K = dense(X) if kernel == "precomputed" else kernel(X)
            kernels.check_gram(K)
            K = (K + K.T) / 2
            return qp.KernelSpace(lambda i, j: K[np.ix_(i, j)], index)
        if not kernel.needs_vectors:  # too many to store, so its validity is judged on a sample
            kernels.check_gram(kernel(X[index[:: count(X) // 1000]]))
        elif X.shape[0] * X.shape[1] <= 5e6:
            X = dense(X)
        if type(kernel) is kernels.Linear:
            return qp.VectorSpace(X)
        if kernel.needs_vectors and has_few_features(kernel, X):
            return qp.VectorSpace(_finite(feature_map(kernel, X)))
        return qp.KernelSpace(lambda i, j: _finite(kernel(X[i], X[j])), first_equal(X))

    def _store(self, X: Any, solution: qp.Solution, a: np.ndarray) -> None:
        """Store the model with the coefficients a (n, or n by k), if its gap is small enough."""
        if not (solution.gap <= GAP_TOLERANCE or (solution.gap <= 1e-6 and _unscaled(X))):
            refuse_or_warn(solution, solution.gap, _ROUNDING)
        self.support_ = np.flatnonzero(a.reshape(len(a), -1).any(axis=1))
        self._set_support_vectors(X[:0] if self.kernel_ == "precomputed" else X[self.support_])
        self.dual_coef_, w = a[self.support_], solution.w
        self._w = w[0] if w is not None and len(w) == 1 else w
        self.margin_ = solution.squared_norm**-0.5 if solution.squared_norm else np.inf
        self.duality_gap_, self.route_ = solution.gap, solution.route
        self.solver_status_, self.n_iter_ = solution.status, solution.iterations

    def _check_queries(self, X: Any) -> Any:
        check_fitted(self)
        table = hasattr(self, "n_features_in_")
        return check_points(self, X, fitting=False) if table else check_items(X)

    def _products(self, X: Any) -> np.ndarray:
        """⟨w, φ(x)⟩ for each x, in blocks, so that memory does not grow with their number."""
        X = self._check_queries(X)
        if type(self.kernel_) is kernels.Linear:
            return X @ self._w.T
        if self.kernel_ == "precomputed":
            return X[:, self.support_] @ self.dual_coef_
        products = np.zeros((count(X), *self.dual_coef_.shape[1:]))
        points = self.support_vectors_
        step = max(256, BLOCK // max(len(self.support_), MAX_FEATURES))
        for i in range(0, count(X) if len(self.support_) else 0, step):
            products[i : i + step] = self._against(X[i : i + step], points, self.dual_coef_)
        return products

    def _against(self, X: Any, points: Any, a: np.ndarray) -> np.ndarray:
        """⟨w, φ(x)⟩ for w = Σ aᵢφ(pointsᵢ). That sum loses digits, so a stored w is preferred."""
        if self._w is not None:
            return _finite(feature_map(self.kernel_, X)) @ self._w.T
        return _finite(self.kernel_(X, points)) @ a


def refuse_or_warn(solution: qp.Solution, gap: float, advice: str) -> None:
    """Raise an error if the gap is above ``MAX_GAP``, and otherwise warn."""
    advice += f" The status was {solution.status!r} after {solution.iterations} iterations."
    if not gap <= MAX_GAP:
        raise qp.UncertifiedError(
            f"No model is returned: the best one found has a duality gap of {gap:.1e}, so it may "
            f"be far from the optimum. {advice}"
        )
    # Warn at the user's own line, however many wrappers and pipelines lie in between.
    callers = (call.frame.f_globals.get("__name__", "") for call in inspect.stack(context=0))
    ours = "lecturelib.", "sklearn.", "joblib."
    level = next((i for i, name in enumerate(callers, 1) if not name.startswith(ours)), 1)
    message = f"This model is not certified: its duality gap is {gap:.1e}. {advice}"
    warnings.warn(message, qp.UncertifiedWarning, stacklevel=level)


def _finite(K: np.ndarray) -> np.ndarray:
    if not np.isfinite(K.sum()):
        raise ValueError(
            "The kernel's values overflow or are NaN on these points. Scale the features "
            "(StandardScaler), or lower the degree or gamma."
        )
    return K


def _unscaled(X: Any) -> bool:
    """Whether some feature exceeds 100 in size, or varies by less than 0.01."""
    if X.dtype == object:
        return False
    high, low = dense(X.max(axis=0)), dense(X.min(axis=0))
    return bool(max(high.max(), -low.min()) > 100 or np.any((low < high) & (high - low < 0.01)))
