"""The structured SVM for chains: a label for each position, all chosen together."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from .. import qp
from ..qp.certificate import GAP_TOLERANCE
from ..qp.progress import progress
from ..validation import dense
from .base import refuse_or_warn
from .inputs import check_fitted, check_labels, check_lam, check_points
from .weights import check_weights

MOST_ROUNDS = 200


def viterbi(scores: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """The y that maximises Σ scores[t, yₜ] + Σ transitions[yₜ₋₁, yₜ], in T k² steps.

    Examples
    --------
    >>> viterbi(np.array([[3, 0], [0, 1], [3, 0]]), transitions=np.eye(2))
    array([0, 0, 0])
    """
    best = np.array(scores, dtype=float)  # best[t, c]: the best way to reach label c at t
    for t in range(1, len(best)):
        best[t] += (best[t - 1][:, None] + transitions).max(axis=0)
    path: list = []
    for row in best[::-1]:
        totals = row + transitions[:, path[-1]] if path else row
        # An optimum often holds exact ties. The first label wins them, whatever rounding says.
        path.append(np.argmax(totals >= totals.max() - 1e-11 * np.abs(totals).max()))
    return np.array(path[::-1])


class ChainSVM(BaseEstimator):
    """Label a sequence by argmax_y ⟨w, Ψ(x, y)⟩. cvxopt solves its quadratic program (QP)::

        minimise    λ‖w‖² + (1/n) Σ ξᵢ
        subject to  ⟨w, Ψ(xᵢ, yᵢ) − Ψ(xᵢ, y′)⟩ ≥ Δ(y′, yᵢ) − ξᵢ  for each i and labelling y′

    Here ⟨w, Ψ(x, y)⟩ = Σₜ ⟨coef_[yₜ], xₜ⟩ + Σₜ transitions_[yₜ₋₁, yₜ], and Δ counts the positions
    at which two labellings differ. X is a list of arrays, each with a row of d features for each
    position, and y a list of label sequences. There is no bias: add a constant feature for one.

    Parameters
    ----------
    lam : float
        The regularisation parameter λ.
    verbose : bool
        Print a line for each round of cutting planes.

    Attributes
    ----------
    coef_ : ndarray of shape (k, d)
        The weights of each label, in the order of ``classes_``.
    transitions_ : ndarray of shape (k, k)
        The weight of each label followed by each other.
    slack_ : ndarray of shape (n,)
        Each sequence's ξ. Like ``objective_`` and ``duality_gap_``, it covers all labellings.
    history_ : dict of arrays
        After each round: how many "constraints" the QP held, and the "lower" and "upper" bounds
        on the optimum.

    Examples
    --------
    >>> X, y = [[[1], [0], [0], [0]], [[-1], [0], [0]]], ["abab", "bab"]
    >>> "".join(ChainSVM().fit(X, y).predict([[[-1], [0], [0], [0], [0]]])[0])
    'babab'
    """

    def __init__(self, lam: float = 0.01, *, verbose: bool = False) -> None:
        self.lam, self.verbose = lam, verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Cutting planes: add each sequence's most violated constraint, solve, and repeat."""
        self.__dict__.pop("objective_", None)
        lam, X = check_lam(self.lam), self._sequences(X, fitting=True)
        labels, lengths = _join(y, X), [len(x) for x in X]
        weights = check_weights(sample_weight, len(X))
        self.classes_, index = check_labels(labels, len(labels), np.repeat(weights, lengths))
        y, C = np.split(index, np.cumsum(lengths)[:-1]), weights / (2 * lam * weights.sum())
        k, d = len(self.classes_), self.n_features_in_

        planes: dict[tuple, tuple] = {}  # (i, y′) ↦ (Ψ(xᵢ, yᵢ) − Ψ(xᵢ, y′), Δ(y′, yᵢ), i)
        w, lower, history = np.zeros(k * d + k * k), 0.0, []
        with progress(self.verbose) as report:
            for round_ in range(MOST_ROUNDS + 1):
                self.coef_ = w[: k * d].reshape(k, d)
                self.transitions_ = w[k * d :].reshape(k, k)
                known, self.slack_ = len(planes), np.zeros(len(X))
                for i in np.flatnonzero(weights):
                    worst = viterbi(X[i] @ self.coef_.T + 1 - np.eye(k)[y[i]], self.transitions_)
                    v, cost = _psi(X[i], y[i], k) - _psi(X[i], worst, k), np.sum(worst != y[i])
                    self.slack_[i] = max(cost - w @ v, 0.0)
                    if cost:
                        planes[i, *worst.tolist()] = v, float(cost), i
                upper = float(lam * w @ w + np.average(self.slack_, weights=weights))
                history.append((known, lower, upper))
                gap = abs(upper - lower) / upper
                report(f"round {round_}: {known:,} constraints, gap {gap:.1e}")
                if len(planes) == known or gap < 1e-11 or round_ == MOST_ROUNDS:
                    break
                solution = qp.solve(_problem(list(planes.values()), C))  # this calls cvxopt
                # Its multipliers, with 0 for each other labelling, are feasible in the full dual.
                w = np.asarray(solution.w)[0]
                lower = 2 * lam * solution.primal * (1 - solution.gap)

        columns = map(np.array, zip(*history[1:], strict=True))
        self.history_ = dict(zip(("constraints", "lower", "upper"), columns, strict=True))
        if not gap <= GAP_TOLERANCE:
            advice = "Scale the features, raise lam, or split long sequences."
            refuse_or_warn(solution, gap, f"The fit stopped after {round_} rounds. {advice}")
        self.duality_gap_, self.objective_ = gap, upper
        return self

    def predict(self, X: Any) -> list[np.ndarray]:
        """The best labelling of each sequence."""
        check_fitted(self)
        X = self._sequences(X, fitting=False)
        return [self.classes_[viterbi(x @ self.coef_.T, self.transitions_)] for x in X]

    def score(self, X: Any, y: Any) -> float:
        """The share of all positions that are labelled correctly."""
        predicted = self.predict(X)
        return float(np.mean(np.concatenate(predicted) == _join(y, predicted)))

    def _sequences(self, X: Any, fitting: bool) -> list[np.ndarray]:
        checked = []
        for i, x in enumerate(X if np.iterable(X) else []):
            try:
                x = check_points(self, x, fitting=fitting and i == 0)
            except ValueError as error:
                raise ValueError(
                    f"X must be a list of sequences, each an array of shape (positions, features); "
                    f"for a single one, write [x]. In sequence {i}: {error}"
                ) from None
            checked.append(dense(x))
        if not checked:
            raise ValueError("X holds no sequences. Give a list of sequences, at least one.")
        return checked


def _problem(planes: list[tuple], C: np.ndarray) -> qp.Problem:
    """The QP with only these constraints ⟨w, v⟩ ≥ m − ξᵢ, each given as (v, m, i)."""
    V, m, i = map(np.array, zip(*planes, strict=True))
    rows, no_bias = sparse.eye_array(len(m), format="csr"), np.zeros((len(m), 0))
    return qp.Problem(qp.VectorSpace(V), rows, no_bias, m, group=i, C=C, kind=np.zeros_like(i))


def _psi(x: np.ndarray, y: np.ndarray, k: int) -> np.ndarray:
    """Ψ(x, y): the sum of the rows that have each label, then the count of each pair in turn."""
    Y = np.eye(k)[y]
    return np.append(Y.T @ x, Y[:-1].T @ Y[1:])


def _join(y: Any, X: list[np.ndarray]) -> list:
    """The labels of all the positions in one list, if y has one for each."""
    if not hasattr(y, "__len__") or len(y) != len(X):
        raise ValueError(f"X holds {len(X)} sequences, so y must be a list of {len(X)} labellings.")
    for i, (labels, x) in enumerate(zip(y, X, strict=True)):
        if not hasattr(labels, "__len__") or len(labels) != len(x):
            raise ValueError(
                f"Sequence {i} has {len(x)} positions, and its labelling is {labels!r}. Give one "
                "label for each position."
            )
    return [label for labels in y for label in labels]
