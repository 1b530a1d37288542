"""The multiclass SVM: every class's weights chosen together, against the multiclass loss."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy import sparse

from .. import qp
from ..losses import check_cost
from ..qp.memory import require_memory
from ..validation import count, dense
from .base import KernelModel
from .greedy import ScoresEachClass
from .inputs import check_bias, check_labels, check_lam
from .weights import check_weights


class MulticlassSVM(ScoresEachClass, KernelModel):
    """Predict argmax_y ⟨w, Ψ(x, y)⟩. cvxopt solves its quadratic program (QP)::

        minimise    λ‖w‖² + (1/n) Σ ξᵢ
        subject to  ⟨w, Ψ(xᵢ, yᵢ) − Ψ(xᵢ, y′)⟩ ≥ Δ(y′, yᵢ) − ξᵢ  for each point i and class y′

    The parameters and attributes that are not listed here are those of ``SoftSVM``.

    Parameters
    ----------
    lam : float
        The regularisation parameter λ.
    cost : array of shape (k, k), optional
        Δ, as ``cost[predicted, actual]`` in the order of ``classes_``. The default is zero-one.
    psi : function, optional
        ``psi(x, y)`` returns a vector for a point and a label. The default is the multi-vector
        encoding, which gives each class its own block of w.
    kernel : Kernel, str or function
        As in ``SoftSVM``. It compares points or, if ``psi`` is given, the vectors Ψ(x, y).
    bias : bool
        Whether each class's score has an offset. These are not penalised, and they sum to 0.

    Attributes
    ----------
    coef_ : ndarray of shape (k, d)
        A row of weights for each class. With ``psi``, the one vector w.
    intercept_ : ndarray of shape (k,)
        The offsets.
    class_alpha_ : ndarray of shape (n, k)
        Each point's multiplier against each wrong class, in the sum form. ``alpha_`` is their sum.
    dual_coef_ : ndarray
        The a[i, y] in w = Σ a[i, y] Ψ(xᵢ, y), with a row for each support vector.

    Examples
    --------
    >>> svm = MulticlassSVM().fit([[0, 3], [-3, -2], [3, -2]], ["up", "left", "right"])
    >>> svm.coef_.shape, svm.predict([[2, -1]]).tolist()
    ((3, 2), ['right'])
    """

    def __init__(
        self,
        lam: float = 0.01,
        cost: Any = None,
        psi: Callable[[Any, Any], Any] | None = None,
        kernel: Any = "linear",
        bias: bool = False,
        *,
        verbose: bool = False,
    ) -> None:
        self.lam, self.cost, self.psi, self.kernel, self.bias = lam, cost, psi, kernel, bias
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Pose the QP and solve it. A ``sample_weight`` of 2 counts a point twice, 0 not at all."""
        X = self._check_training_points(X, encoded=self.psi is not None)
        weights = check_weights(sample_weight, count(X))
        self.classes_, y = check_labels(y, count(X), weights)
        n, k = len(y), len(self.classes_)
        cost = check_cost(self.cost, k)
        self.C_ = 1 / (2 * check_lam(self.lam) * float(weights.sum()))
        if not cost.any():
            raise ValueError(
                "Every entry of cost is 0, so no mistake matters and w = 0. Give some mistake a "
                "positive cost, or leave cost out for the zero-one loss."
            )
        biases = k * check_bias(self.bias)
        require_memory(n * k * (20 + biases), f"{n:,} points against {k:,} classes")
        points = X if self.psi is None else self._encode(X)
        phi = self._phi(points, np.resize(weights, count(points)))

        # For each point i and wrong class, ⟨w, Ψ(xᵢ, yᵢ) − Ψ(xᵢ, wrong)⟩ ≥ Δ(wrong, yᵢ) − ξᵢ.
        i, wrong = np.nonzero(y[:, None] != np.arange(k))
        Psi, offsets = sparse.eye_array(k * n, format="csr"), np.eye(k)[:, :biases]
        problem = qp.Problem(
            phi,
            rows=Psi[y[i] * n + i] - Psi[wrong * n + i],  # Psi[c·n + i] stands for Ψ(xᵢ, c)
            E=offsets[y[i]] - offsets[wrong],
            m=cost[wrong, y[i]],
            group=i,
            C=self.C_ * weights,
            kind=y[i] * k + wrong,
        )
        solution = qp.solve(problem, self.verbose)  # this calls cvxopt

        self._store(X, solution, a=problem.coefficients(solution.alpha).reshape(k, n).T)
        self.class_alpha_ = np.zeros((n, k))
        self.class_alpha_[i, wrong] = solution.alpha
        self.alpha_, self.slack_ = self.class_alpha_.sum(axis=1), solution.slack
        self.intercept_ = solution.b - solution.b.mean() if self.bias else np.zeros(k)
        self.objective_ = 2 * self.lam * solution.primal
        return self

    def class_scores(self, X: Any) -> np.ndarray:
        """⟨w, Ψ(x, y)⟩ plus the offset, for each row x and class y: an array of shape (n, k)."""
        if self.psi is None:
            return self._products(X) + self.intercept_
        X = self._check_queries(X)
        scores = np.zeros((count(X), len(self.classes_))) + self.intercept_
        known = self._encode(self.support_vectors_) if self._w is None else None
        for i in range(0, count(X), 256):
            encoded = self._encode(X[i : i + 256])
            products = self._against(encoded, known, self.dual_coef_.T.ravel())
            scores[i : i + 256] += products.reshape(len(self.classes_), -1).T
        return scores

    def _encode(self, X: Any) -> np.ndarray:
        """Ψ(x, y) for every point and class, one class after another."""
        if not callable(self.psi) or self.kernel_ == "precomputed":
            raise ValueError(
                "psi must be a function(x, y) that returns a vector, and needs the points "
                "themselves: it cannot go with kernel='precomputed'."
            )
        X = dense(X)
        vectors = [np.asarray(self.psi(x, y), float) for y in self.classes_.tolist() for x in X]
        shapes = {vector.shape for vector in vectors}
        if len(shapes) > 1 or vectors[0].ndim != 1 or not np.isfinite(vectors).all():
            raise ValueError(
                "psi(x, y) must return a flat vector of finite numbers, of the same length for "
                f"every x and y; got the shapes {sorted(shapes)}."
            )
        return np.array(vectors)
