import numpy as np
from pytest import approx
from scipy.optimize import minimize_scalar

from tests.questions.instances import instances, mistakes
from tests.questions.solvers import arrays, check


def test_perceptron_bound():
    for q in instances("perceptron_bound"):
        (X, y), u, c = arrays(q.given["data"]), np.array(q.given["u"]), q.given["factor"]
        rho, R = min(y * (X @ u)) / np.hypot(*u), max(np.hypot(*X.T))
        check(q.parts["margin"], rho, agreement=min(y * (X @ u)), not_rescaled=1 / np.hypot(*u))
        check(q.parts["bound"], (R / rho) ** 2, margin_not_squared=R**2 / rho, no_radius=rho**-2)
        wrong = {"margin_only": (R / (c * rho)) ** 2, "radius_only": (c * R / rho) ** 2}
        check(q.parts["scaled"], (R / rho) ** 2, **wrong)
        w, mistakes = np.zeros(2), 0
        while (z := y * (X @ w)).min() <= 0:
            w, mistakes = w + y[z.argmin()] * X[z.argmin()], mistakes + 1
            assert mistakes <= q.answers["bound"]


def smallest_excess(R, norm, n):
    def excess(lam):
        return lam * norm**2 + 2 * R**2 / (lam * n)

    return minimize_scalar(excess, bounds=(1e-6, 10), options={"xatol": 1e-10})


def test_risk_bound():
    for q in instances("risk_bound"):
        R, norm, n, risk, times = map(float, q.given.values())
        best = smallest_excess(R, norm, n)
        check(q.parts["lambda"], best.x, no_root=best.x**2)
        check(q.parts["bound"], risk + best.fun, no_risk=best.fun, one_term=risk + best.x * norm**2)
        later = smallest_excess(R, norm, n * q.answers["points"])
        assert best.fun / later.fun == approx(times)
        assert mistakes(q.parts["points"]) == {"linear": times}
