"""Work out the answers of chapters 1 and 2 again, with SciPy's general solvers."""

from random import Random

import numpy as np
from pytest import approx
from scipy.optimize import linprog, minimize

from lecturelib.questions import judge_one
from tests.questions.arithmetic import steps
from tests.questions.instances import COUNT, mistakes


def arrays(data):
    return np.array(list(data.points.values()), dtype=float), np.array(list(data.labels.values()))


def vector(f):
    return np.array([*f.w, f.b], dtype=float)


def rows(X, y, offset=True):
    """The matrix that turns (w, b) into the agreements."""
    return y[:, None] * np.column_stack([X, np.full(len(y), float(offset))])


def svm(X, y, C=None, offset=True, least=1):
    """(w, b) as one vector. With no C the margin is hard, and None means that it is infeasible."""
    A, (n, d) = rows(X, y, offset), X.shape
    if C is None:
        start = linprog(np.zeros(d + 1), -A, np.full(n, -least), bounds=(None, None)).x
        if start is None:
            return None
    else:
        A, start = np.hstack([A, np.eye(n)]), np.r_[np.zeros(d + 1), np.ones(n)]
    squared = np.arange(len(start)) < d
    cost = float(C or 0) * (np.arange(len(start)) > d)
    found = minimize(
        lambda u: (u @ (squared * u) / 2 + cost @ u, squared * u + cost),
        start,
        jac=True,
        method="SLSQP",
        bounds=[(None if i <= d else 0, None) for i in range(len(start))],
        constraints={"type": "ineq", "fun": lambda u: A @ u - least, "jac": lambda u: A},
        options={"ftol": 1e-14, "maxiter": 500},
    )
    assert (A @ found.x).min() > least - 1e-6
    return found.x[: d + 1]


def margin(u):
    return 1 / np.linalg.norm(u[:-1])


def slacks(X, y, u):
    return np.maximum(0, 1 - rows(X, y) @ u)


def clouds(seed, apart):
    """Two classes of unequal size. They are linearly separable if ``apart``."""
    rng = np.random.default_rng(seed)
    y = np.repeat([-1, 1], [4, 9])
    X = rng.uniform(-1, 1, (len(y), 2)) + np.outer(y, [1.2 if apart else 0.4, 0])
    return X + rng.normal(size=2), y


def check(part, value, **wrong):
    """The part has this answer, and a hint of its own for each wrong value."""
    assert float(part.value) == approx(value, abs=1e-5)
    assert mistakes(part).keys() <= {name.replace("_", "-") for name in wrong}
    for name, listed in mistakes(part).items():
        assert float(listed) == approx(wrong[name.replace("-", "_")], abs=1e-5)
    for each in wrong.values():
        feedback = part.judge(round(float(each), 6))
        assert feedback.status == "right" or feedback.mistake


def letters(data, mask):
    return [letter for letter, chosen in zip(data.points, mask, strict=True) if chosen]


def claims(claim, verdict):
    """The data of several instances of one claim, whose right option must have this verdict."""
    found = [judge_one(Random(seed), [claim]) for seed in range(COUNT // 4)]
    for q in found:
        part = q.parts["verdict"]
        assert part.right.startswith(verdict)
        assert sorted(text.split(",")[0] for text in part.hints) == ["False"] * 2 + ["True"] * 2
        assert all(holds for _, holds in steps(q.solution))
    return [q.given for q in found]
