import numpy as np
from sklearn.svm import SVC

from tests.questions.instances import instances
from tests.questions.solvers import arrays, check, rows, slacks, svm


def test_duality_gap():
    for q in instances("duality_gap"):
        data, alpha, b, C = q.given.values()
        (X, y), alpha = arrays(data), np.array(list(alpha.values()), dtype=float)
        assert alpha @ y == 0 < alpha.min() <= alpha.max() <= C
        square, u = (alpha * y) @ X @ X.T @ (alpha * y), np.append(alpha * y @ X, b)
        P, optimum = (v[:2] @ v[:2] / 2 + C * slacks(X, y, v).sum() for v in (u, svm(X, y, C)))
        D = alpha.sum() - square / 2
        assert D - 1e-6 <= optimum <= P + 1e-6
        check(q.parts["dual"], D, no_half=alpha.sum() - square, added=D + square)
        wrong = {"no_c": slacks(X, y, u).sum(), "negative": C * sum(1 - rows(X, y) @ u)}
        check(q.parts["primal"], P, **{name: square / 2 + each for name, each in wrong.items()})
        check(q.parts["gap"], P - D, sign=D - P, from_zero=P)


def test_kinds_from_multipliers():
    """Build points on a line that have these multipliers, and let scikit-learn fit them."""
    for q in instances("kinds_from_multipliers"):
        alpha, y = (np.array(list(q.given[name].values())) for name in ("alpha", "y"))
        C, letters = q.given["C"], np.array(list("PQRSTU"))
        inner = {"PQRSTU".index(k): float(value) for k, value in q.given["inner"].items()}
        b = q.answers["offset"]

        def fit(z, alpha=alpha, y=y, C=C, b=b):
            X = ((y * z - b) / np.sqrt(alpha @ z))[:, None]
            return X, SVC(kernel="linear", C=C, tol=1e-9).fit(X, y)

        z = np.select([alpha == 0, alpha == C], [2, -0.01], 1)
        X, model = fit(z)
        agreement = y * model.decision_function(X)
        assert q.answers["on_margin"] == list(letters[abs(agreement - 1) < 1e-3])
        assert q.answers["misclassified"] == list(letters[agreement < 0])

        for i, value in inner.items():
            z[i] = y[i] * (value + b)
        off, on = sorted(inner, key=lambda i: -alpha[i])
        wrong = {"other_point": y[off] - inner[off], "wrong_label": -y[on] - inner[on]}
        assert z[off] < z[on] == 1
        check(q.parts["offset"], round(fit(z)[1].intercept_[0], 3), **wrong)
