"""What the tests of chapters 3 to 5 share: SciPy's solvers, and checks of parts and claims."""

import numpy as np
from scipy.optimize import linprog, minimize

from tests.questions.instances import instances


def arrays(q, *names):
    return [np.array(q.given[name], dtype=float) for name in names]


def lambda_form(X, y, lam, offset=False):
    """The optimal w and b, and the objective there."""
    y = np.asarray(y, dtype=float)
    X = np.asarray(X, dtype=float).reshape(len(y), -1)
    n, d = X.shape
    agreements_and_slacks = np.hstack([y[:, None] * X, offset * y[:, None], np.eye(n)])
    result = minimize(
        lambda u: lam * u[:d] @ u[:d] + u[d + 1 :].mean(),
        np.r_[np.zeros(d + 1), np.ones(n)],
        jac=lambda u: np.r_[2 * lam * u[:d], 0, np.full(n, 1 / n)],
        bounds=[(None, None)] * (d + 1) + [(0, None)] * n,
        constraints={
            "type": "ineq",
            "fun": lambda u: agreements_and_slacks @ u - 1,
            "jac": lambda u: agreements_and_slacks,
        },
        method="SLSQP",
        options={"ftol": 1e-12, "maxiter": 500},
    )
    assert result.success, result.message
    return result.x[:d], result.x[d], result.fun


def random_data(count=8, n=10, d=2):
    """Several small training sets, each with both labels."""
    random = np.random.default_rng(0)
    return [(random.normal(size=(n, d)), np.resize([1, -1], n)) for _ in range(count)]


def assert_number(part, value, wrong=None):
    """The part has this answer. It knows each of these mistakes that has a value of its own."""
    wrong = wrong or {}
    assert np.isclose(float(part.value), value, atol=1e-5)
    for mistake in part.mistakes:
        assert np.isclose(float(mistake.value), wrong[mistake.name], atol=1e-5), mistake.name
    known = [float(part.value), *(float(mistake.value) for mistake in part.mistakes)]
    assert all(np.isclose(known, each, atol=1e-5).any() for each in wrong.values())


def separable(X, y):
    """Whether some hyperplane with an offset separates the classes."""
    rows = np.array(y)[:, None] * np.column_stack([np.array(X, dtype=float), np.ones(len(y))])
    return linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(y)), bounds=(None, None)).success


def judged(name, topic, verdict):
    """The instances of one claim, after checking its verdict and the balance of its options."""
    found = instances(name, topic)
    for q in found:
        part = q.parts["verdict"]
        assert part.right.startswith(str(verdict))
        assert sorted(option[0] for option in part.hints) == list("FFTT")
    return found
