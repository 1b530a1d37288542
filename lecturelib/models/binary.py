"""The two-class SVMs: hard margin and soft margin."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin

from .. import kernels, qp
from ..qp.separation import too_close
from ..validation import count, positive
from .base import KernelModel
from .inputs import check_bias, check_labels, check_lam
from .weights import check_weights, class_weights


class _BinarySVM(ClassifierMixin, KernelModel):
    bias: bool

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def decision_function(self, X: Any) -> np.ndarray:
        """f(x) = ⟨w, φ(x)⟩ + b for each row. It is positive on the side of ``classes_[1]``."""
        return self._products(X) + self.intercept_

    def predict(self, X: Any) -> np.ndarray:
        """The class on whose side of the decision boundary each row lies."""
        positive_side = self.decision_function(X) > 0
        return self.classes_[positive_side.astype(int)]

    def _check_data(self, X: Any, y: Any, sample_weight: Any = None) -> tuple[Any, Any, np.ndarray]:
        """The points, their labels as −1 and +1, and their weights."""
        X = self._check_training_points(X)
        weights = check_weights(sample_weight, count(X))
        self.classes_, index = check_labels(y, count(X), weights)
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported. y holds {len(self.classes_)} classes, "
                f"and {type(self).__name__} separates two. Use MulticlassSVM(), or wrap this "
                "model in OneVsAll(...) or AllPairs(...)."
            )
        return X, 2.0 * index - 1, weights

    @contextmanager
    def _explaining_overlap(self, X: Any, y: np.ndarray) -> Iterator[None]:
        """If the hard margin has no solution, say why in terms of the training points."""
        try:
            yield
        except (qp.NotSeparableError, qp.TooCloseToTellError) as error:
            # Under the RBF kernel only equal points meet; any other overlap is a rounding error.
            doubted = self.kernel_ != "precomputed" and self.kernel_.separates_distinct_points()
            if isinstance(error, qp.NotSeparableError) and not doubted:
                raise self._not_separable(X, y, error.rows, error.weights) from None
            if (pair := _contradictory_pair(X, y)) is None:
                raise too_close() from None
            raise self._not_separable(X, y, pair, np.array([0.5, 0.5])) from None

    def _not_separable(self, X: Any, y: Any, rows: np.ndarray, weights: np.ndarray) -> Exception:
        point, where = None, "a point of the kernel's feature space"
        weights = 2 * weights if self.bias else weights
        if type(self.kernel_) is kernels.Linear:
            point = (weights * (y[rows] > 0)) @ X[rows] if self.bias else np.zeros(X.shape[1])
            coordinates = [f"{value:z.6g}" for value in point[:6]] + ["…"] * (len(point) > 6)
            where = f"the point ({', '.join(coordinates)})"
        listed = ", ".join([str(row) for row in rows[:8]] + ["…"] * (len(rows) > 8))
        error = qp.NotSeparableError(
            f"The classes are not separable: {where} lies in the convex hulls of both (rows "
            f"{listed}). Use SoftSVM with a finite C, or a richer kernel."
            if self.bias
            else "The classes are not separable by a boundary through the origin: it lies in the "
            f"convex hull of the points yᵢφ(xᵢ) (rows {listed}). Use bias=True, SoftSVM with a "
            "finite C, or a richer kernel."
        )
        error.rows, error.weights, error.point = rows, weights, point
        return error


def _contradictory_pair(X: Any, y: np.ndarray) -> np.ndarray | None:
    """Two equal points with opposite labels, which no kernel can separate. y = 0 is left out."""
    seen: dict[Any, int] = {}
    for i in np.flatnonzero(y).tolist():
        x = X[[i]].toarray() if sparse.issparse(X) else X[i]
        first = seen.setdefault((x + 0.0).tobytes() if isinstance(x, np.ndarray) else repr(x), i)
        if y[first] != y[i]:
            return np.array([first, i])
    return None


class HardSVM(_BinarySVM):
    """The maximum-margin classifier. cvxopt solves its quadratic program (QP)::

        minimise    ½‖w‖²
        subject to  yᵢ(⟨w, φ(xᵢ)⟩ + b) ≥ 1  for each point i

    With the linear kernel, φ(x) = x. The parameters and the fitted attributes are those of
    ``SoftSVM``. If no hyperplane separates the classes, ``fit`` raises ``NotSeparableError``.

    Examples
    --------
    >>> svm = HardSVM().fit([[0], [2], [5]], ["small", "large", "large"])
    >>> round(svm.margin_, 6), svm.support_, svm.predict([[0.5], [1.5]]).tolist()
    (1.0, array([0, 1]), ['small', 'large'])
    """

    def __init__(self, kernel: Any = "linear", bias: bool = True, *, verbose: bool = False) -> None:
        self.kernel, self.bias, self.verbose = kernel, bias, verbose

    def fit(self, X: Any, y: Any) -> Self:
        """Find the separating hyperplane with the largest margin."""
        X, y, weights = self._check_data(X, y)
        phi, bias, self.C_ = self._phi(X, weights), check_bias(self.bias), np.inf

        # yᵢ(⟨w, φ(xᵢ)⟩ + b) ≥ m − ξᵢ with m = 1. An infinite C allows no slack, so each ξᵢ is 0.
        problem = qp.Problem.signed(phi, y, m=1, C=np.inf, bias=bias)
        with self._explaining_overlap(X, y):
            solution = qp.solve(problem, self.verbose)  # this calls cvxopt

        self._store(X, solution, a=solution.alpha * y)
        self.alpha_, self.slack_ = solution.alpha, solution.slack
        self.intercept_, self.objective_ = float(solution.b.sum()), solution.primal
        return self


class SoftSVM(_BinarySVM):
    """The soft-margin classifier. cvxopt solves its quadratic program (QP)::

        minimise    ½‖w‖² + C Σ ξᵢ
        subject to  yᵢ(⟨w, φ(xᵢ)⟩ + b) ≥ 1 − ξᵢ  and  ξᵢ ≥ 0  for each point i

    With the linear kernel, φ(x) = x. Give at most one of ``C``, ``C_mean`` and ``lam``. To follow
    ``fit`` down to cvxopt, start with ``lecturelib.qp?``.

    Parameters
    ----------
    C : float, optional
        The regularisation parameter of the sum form above, 1 by default. ``inf`` is a hard margin.
    C_mean : float, optional
        That of the mean form, ½‖w‖² + (C_mean / n) Σ ξᵢ. So C = C_mean / n.
    lam : float, optional
        That of the lambda form, λ‖w‖² + (1 / n) Σ ξᵢ. So C = 1 / (2 λ n).
    kernel : Kernel, str or function
        A kernel from ``lecturelib.kernels``; "linear", "poly", "rbf" or "precomputed"; or a
        ``function(A, B)`` that returns the Gram matrix.
    bias : bool
        Whether f has an offset b. It is never penalised.
    class_weight : dict or "balanced", optional
        A factor on the slacks of each class. "balanced" gives each class the same total weight.
    verbose : bool
        Print each line of a large fit's progress. Otherwise a slow fit shows only the latest.

    Attributes
    ----------
    coef_ : ndarray of shape (d,)
        w, for the linear kernel only.
    intercept_ : float
        b.
    slack_ : ndarray of shape (n,)
        Each point's ξ.
    margin_ : float
        1 / ‖w‖.
    objective_ : float
        The minimum, in the form that you asked for.
    alpha_ : ndarray of shape (n,)
        Each point's Lagrange multiplier α in the sum form (chapter 9).
    support_ : ndarray
        The rows of the support vectors. They have α > 0, and so y f(x) ≤ 1. All others have α = 0.
    support_vectors_ : ndarray
        The points in those rows.
    dual_coef_ : ndarray
        Their coefficients aᵢ = αᵢyᵢ in w = Σ aᵢ φ(xᵢ).
    duality_gap_ : float
        A proof of optimality: ``objective_`` exceeds the true minimum by at most this fraction.
        Above 1e-8 ``fit`` warns, and above 1e-4 it raises ``UncertifiedError``.
    C_ : float
        C in the sum form.
    kernel_ : Kernel
        The kernel as it was used.
    route_ : str
        "primal" or "dual", the form that cvxopt solved; "first-order" if it was too large for that.
    solver_status_ : str
        The status of the solver's last run, normally "optimal".
    n_iter_ : int
        The iterations of that run.

    Examples
    --------
    >>> svm = SoftSVM(C=0.1).fit([[0], [1]], [-1, 1])
    >>> svm.coef_.round(6), round(svm.intercept_, 6), svm.slack_.round(6)
    (array([0.1]), -0.05, array([0.95, 0.95]))
    """

    def __init__(
        self,
        C: float | None = None,
        C_mean: float | None = None,
        lam: float | None = None,
        kernel: Any = "linear",
        bias: bool = True,
        class_weight: dict | str | None = None,
        *,
        verbose: bool = False,
    ) -> None:
        self.C, self.C_mean, self.lam = C, C_mean, lam
        self.kernel, self.bias, self.class_weight = kernel, bias, class_weight
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Pose the QP and solve it. A ``sample_weight`` of 2 counts a point twice, 0 not at all."""
        X, y, weights = self._check_data(X, y, sample_weight)
        phi, bias = self._phi(X, weights), check_bias(self.bias)
        self.C_ = self._sum_form(n=float(weights.sum()))

        # Minimise ½‖w‖² + Σ Cᵢξᵢ subject to yᵢ(⟨w, φ(xᵢ)⟩ + b) ≥ m − ξᵢ and ξᵢ ≥ 0, with m = 1.
        problem = qp.Problem.signed(phi, y, m=1, C=self._C_of_each_point(y, weights), bias=bias)
        with self._explaining_overlap(X, y * (weights > 0)):  # an error only if C is infinite
            solution = qp.solve(problem, self.verbose)  # this calls cvxopt

        self._store(X, solution, a=solution.alpha * y)  # w = Σ aᵢφ(xᵢ): see chapters 5 and 9
        self.alpha_, self.slack_ = solution.alpha, solution.slack
        self.intercept_ = float(solution.b.sum())  # b has one entry, or none if bias=False
        self.objective_ = solution.primal if self.lam is None else 2 * self.lam * solution.primal
        return self

    def _sum_form(self, n: float) -> float:
        """C, from whichever of the three regularisation parameters was given."""
        forms = {"C": self.C, "C_mean": self.C_mean, "lam": self.lam}
        given = {name: value for name, value in forms.items() if value is not None} or {"C": 1.0}
        if len(given) > 1:
            raise ValueError(
                f"Got {' and '.join(given)}, which are scalings of the same hyperparameter: "
                "C = C_mean / n = 1 / (2 · lam · n). Give only one of them."
            )
        [(name, value)] = given.items()
        if name == "lam":
            return 1 / (2 * check_lam(value) * n)
        if isinstance(value, Real) and value == 0:
            raise ValueError(
                f"{name}=0 makes slack free: the optimum is then w = 0 with any b at all, which "
                f"ignores the data. Use a small positive value, such as {name}=0.001."
            )
        if isinstance(value, Real) and value == np.inf:
            return np.inf
        return positive(name, value) / (n if name == "C_mean" else 1)

    def _C_of_each_point(self, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Cᵢ is C, times the point's weight and that of its class."""
        index = (y > 0).astype(int)
        factors = class_weights(
            self.class_weight, self.classes_.tolist(), np.bincount(index, weights)
        )
        return np.where(weights > 0, self.C_, 0) * weights * factors[index]  # ∞ · 0 would be nan
