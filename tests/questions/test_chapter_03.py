import numpy as np
from scipy.optimize import approx_fprime, minimize_scalar
from sklearn.metrics import hinge_loss

from lecturelib import losses
from tests.questions.instances import instances
from tests.questions.reference_svm import arrays, assert_number, lambda_form


def test_hinge_objective():
    for q in instances("hinge_objective"):
        X, y, w, b, lam = arrays(q, "X", "y", "w", "b", "lam")
        z, risk, penalty = y * (X @ w + b), hinge_loss(y, X @ w + b), lam * w @ w
        assert_number(q.parts["largest"], losses.hinge(z).max(), {"no-margin": (-z).max()})
        wrong = {"negative-loss": np.mean(1 - z), "only-mistakes": np.sum(1 - z[z < 0]) / 4}
        assert_number(q.parts["risk"], risk, {"sum": 4 * risk, **wrong})
        wrong = {"half": penalty / 2 + risk, "penalised-offset": penalty + lam * b**2 + risk}
        assert_number(q.parts["objective"], penalty + risk, {"sum": penalty + 4 * risk, **wrong})


def test_minimum_in_one_dimension():
    at_corner = []
    for q in instances("minimum_in_one_dimension"):
        x, y, lam = arrays(q, "x", "y", "lam")
        (w,), _, J = lambda_form(x, y, lam)
        wrong = {"all-points-lose": x @ y / (6 * lam), "last-corner": max(1 / (x * y))}
        assert_number(q.parts["w"], w, wrong)
        risk = hinge_loss(y, w * x)
        assert_number(q.parts["minimum"], J, {"no-regulariser": risk, "sum": J + 2 * risk})
        at_corner.append(np.isclose(w * x * y, 1).any())
        assert ("At the corner" in q.solution) == at_corner[-1]
    assert 0.25 < np.mean(at_corner) < 0.75


def slope(loss, X, y, w, lam):
    return approx_fprime(w, lambda v: lam * v @ v + loss(y * (X @ v)).mean())


def test_subgradient_step():
    for q in instances("subgradient_step"):
        X, y, w, lam, eta = arrays(q, "X", "y", "w", "lam", "eta")
        assert q.answers["points"] == list(np.array(list("ABCD"))[losses.hinge(y * (X @ w)) > 0])
        g = slope(losses.hinge, X, y, w, lam)
        wrong = {
            "ascent": -g,
            "no-factor-2": slope(losses.hinge, X, y, w, lam / 2),
            "only-mistakes": slope(lambda z: np.maximum(0, -z), X, y, w, lam),
        }
        for j, name in enumerate(["w1", "w2"]):
            after = {mistake: (w - eta * other)[j] for mistake, other in wrong.items()}
            assert_number(q.parts[name], (w - eta * g)[j], after)


def test_match_curves_to_losses():
    z = np.arange(-250, 301) / 100
    expected = {
        "hinge": losses.hinge(z),
        "zero-one": losses.zero_one(z),
        "perceptron": losses.hinge(z + 1),
        "mirrored": losses.hinge(-z),
        "ramp": np.clip(1 - z, 0, 2),
        "squared hinge": losses.squared_hinge(z),
        "squared": (z - 1) ** 2,
        "logistic": losses.logistic(z),
    }
    for q in instances("match_curves_to_losses"):
        curves = dict(zip("ABCD", map(expected.get, q.given["panels"]), strict=True))
        assert curves[q.answers["hinge"]] is expected["hinge"]
        assert curves[q.answers["other"]] is expected[q.given["other"]]
        assert q.answers["bounds"] == [
            letter
            for letter, loss in curves.items()
            if min(np.diff(loss, 2).min(), (loss - losses.zero_one(z)).min()) > -1e-9
        ]
    for q in instances("match_curves_to_losses")[:6]:
        for ax, name in zip(q.figure.drawn().axes, q.given["panels"], strict=True):
            assert np.allclose(ax.lines[0].get_ydata(), expected[name])


def test_slack_without_lower_bound():
    for q in instances("slack_without_lower_bound"):
        x, y, lam, trial = arrays(q, "x", "y", "lam", "trial")
        z = (trial * x * y)[q.given["far"]]
        assert_number(q.parts["slack"], 1 - z, {"hinge": losses.hinge(z)})
        w = minimize_scalar(lambda w, m, lam: lam * w**2 + np.mean(1 - w * m), args=(x * y, lam)).x
        assert_number(q.parts["w"], w, {"sum": 3 * w, "no-factor-2": 2 * w})
        products = np.append(np.delete(x * y, q.given["far"]), np.prod(q.given["new"]))
        after = minimize_scalar(
            lambda w, m, lam: lam * w**2 + np.mean(1 - w * m), args=(products, lam)
        ).x
        effect = "same" if abs(after - w) < 1e-4 else "increases" if after > w else "decreases"
        assert effect in q.parts["effect"].right


def test_loss_without_margin():
    grid = np.arange(-200, 201) / 100
    at_one_point = {  # the training set x = 1, y = 1, for which z = w
        r"$\max(0, -z)$": np.maximum(0, -grid),
        r"$\max(0, -2 z)$": np.maximum(0, -2 * grid),
        r"$\max(0, -z)^2$": np.maximum(0, -grid) ** 2,
        r"$\max(0, -1 - z)$": np.maximum(0, -1 - grid),
        r"$\max(0, 2 - z)$": np.maximum(0, 2 - grid),
        r"$\max(0, 0.1 - z)$": np.maximum(0, 0.1 - grid),
        r"$\max(0, 1 - z)^2$": np.maximum(0, 1 - grid) ** 2,
        r"$\max(0, 1 - 2 z)$": np.maximum(0, 1 - 2 * grid),
    }
    trials = np.arange(-16, 17) / 4
    for q in instances("loss_without_margin"):
        x, y, lam, w = arrays(q, "x", "y", "lam", "w")
        risk = np.maximum(0, -np.outer(trials, x * y)).mean(axis=1)
        J = dict(zip(trials, lam * trials**2 + risk, strict=True))
        at_w = J[float(w)]
        assert_number(q.parts["objective"], at_w, {"sum": at_w + 3 * risk[trials == w][0]})
        assert_number(q.parts["halved"], J[w / 2], {"both-halved": at_w / 2})
        part = q.parts["minimiser"]
        best = {k: grid[np.argmin(lam * grid**2 + at_one_point[k])] for k in part.hints}
        assert set(part.right) == {k for k in best if best[k] == 0}


def test_trade_off_of_two_terms():
    for q in instances("trade_off_of_two_terms"):
        lines = {
            letter: np.poly1d([np.dot(w, w), float(risk)])
            for letter, (w, risk) in q.given["models"].items()
        }
        (tie,) = (lines["A"] - lines["B"]).roots
        assert_number(q.parts["tie"], tie, {"half": 2 * tie, "inverse": 1 / tie})
        lam = 1e6 if q.given["larger"] else 1e-6
        assert q.answers["better"] == min((line(lam), k) for k, line in lines.items())[1]
