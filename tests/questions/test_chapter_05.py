import re

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.metrics import hinge_loss
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.svm import SVC

from lecturelib import features, losses
from lecturelib.questions.bank import chapter_05_conditions, figures_05
from tests.questions.instances import instances
from tests.questions.reference_svm import arrays, assert_number


def gram(kernel, A, B):
    if hasattr(kernel, "c"):
        return polynomial_kernel(A, B, degree=2, gamma=1, coef0=kernel.c)
    return rbf_kernel(A, B, gamma=np.log(2))


def test_gram_matrix():
    for q in instances("gram_matrix"):
        X, a, c = arrays(q, "X", "a", "c")
        phi = features.polynomial(X, coef0=c)
        for i, name in enumerate(["K12", "K22"]):
            wrong = {"linear": X[i] @ X[1], "constant-outside": (X[i] @ X[1]) ** 2 + c}
            assert_number(q.parts[name], phi[i] @ phi[1], wrong)
        length, diagonal = np.sum((a @ phi) ** 2), np.sum(a**2 @ phi**2)
        wrong = {"diagonal": diagonal, "mixed-once": (length + diagonal) / 2, "coefficients": a @ a}
        assert_number(q.parts["length"], length, wrong)


def test_features_of_a_kernel():
    X = np.random.default_rng(0).normal(size=(8, 2))
    monomials = [X[:, 0] ** 2, X[:, 1] ** 2, X.prod(axis=1), X[:, 0], X[:, 1], np.ones(8)]
    products = np.column_stack([np.outer(m, m).ravel() for m in monomials])
    for q in instances("features_of_a_kernel"):
        gamma, c, extra = (q.given[name] for name in ("gamma", "c", "extra"))
        K = polynomial_kernel(X, degree=2, gamma=gamma, coef0=c) + extra * X @ X.T
        p, _, cross, s, _, t = np.linalg.lstsq(products, K.ravel())[0]
        assert_number(q.parts["q"], cross, {"mixed-once": p, "not-squared": 2 * p**0.5})
        assert_number(q.parts["s"], s, {"mixed-once": (s + extra) / 2, "only-square": s - extra})
        assert_number(q.parts["t"], t, {"root": t**0.5})


def test_kernel_prediction():
    for q in instances("kernel_prediction"):
        X, a, b, x, y = arrays(q, "X", "a", "b", "x", "y")
        K, first = gram(q.given["kernel"], X, [x])[:, 0], np.flatnonzero(a)[0]
        f = a @ K + b
        assert_number(q.parts["kernel"], K[first], {"linear": X[first] @ x})
        assert_number(q.parts["score"], f, {"no-offset": a @ K, "no-signs": abs(a) @ K + b})
        wrong = {"no-label": losses.hinge(f), "no-margin": losses.hinge(y * f + 1)}
        assert_number(q.parts["loss"], losses.hinge(y * f), wrong)


def test_kernel_objective():
    for q in instances("kernel_objective"):
        phi, y, a, lam = arrays(q, "features", "y", "a", "lam")
        w = a @ phi
        f, risk = phi @ w, hinge_loss(y, phi @ w)
        wrong = {"own-term": a[1] * phi[1] @ phi[1], "labels-twice": (a * y) @ phi @ phi[1]}
        assert_number(q.parts["score"], f[1], wrong)
        assert_number(q.parts["length"], w @ w, {"coefficients": a @ a, "scores": f @ f})
        assert_number(q.parts["objective"], lam * w @ w + risk, {"sum": lam * w @ w + 3 * risk})


def test_distance_in_feature_space():
    for q in instances("distance_in_feature_space"):
        u, v = arrays(q, "u", "v")
        K = gram(q.given["kernel"], [u, v], [u, v])
        (a,) = SVC(kernel="precomputed", C=1e6).fit(K, [-1, 1]).dual_coef_
        margin = 1 / (a @ K @ a)
        wrong = {"inputs": np.sum((u - v) ** 2), "mixed-once": K.trace() - K[0, 1], "plus": K.sum()}
        assert_number(q.parts["distance"], 4 * margin, wrong)
        assert_number(q.parts["margin"], margin, {"width": 4 * margin, "half": 2 * margin})


def test_the_pictures_of_kernels_look_as_their_alt_text_says():
    steps = np.linspace(-3.1, 3.1, 70)
    plane = np.array([(u, v) for u in steps for v in steps])
    found = instances("match_pictures_to_kernels")
    for q in found[: len(found) // 4]:
        X, y = arrays(q, "X", "y")
        length = {}
        for kind, fit in figures_05.FITS.items():
            model = figures_05.fitted(kind, X, y)
            sides = model.predict(plane).reshape(70, 70)
            crossings = np.concatenate(
                [np.count_nonzero(np.diff(s), axis=1) for s in (sides, sides.T)]
            )
            length[kind] = crossings.sum()
            # A line that crosses a curve three times shows that the curve is not a conic.
            assert (crossings.max() > 2) == (fit.gamma > 0), (q.seed, kind)
            assert not fit.gamma or model.score(X, y) == 1
            if kind in q.answers:
                assert f"{q.answers[kind]}: {fit.look}" in q.figure.alt
        assert length["narrow"] > 1.3 * length["wide"]
        assert length["quadratic"] > 1.3 * length["linear"]


def test_the_alt_text_of_the_kernel_pictures_tells_instances_apart():
    found = instances("match_pictures_to_kernels")[:40]
    assert len({q.figure.alt for q in found}) >= 38


def test_rbf_far_away():
    for q in instances("rbf_far_away"):
        x, a, b = arrays(q, "x", "a", "b")
        far, j = {"left": -20, "right": 20}[q.given["side"]], q.given["j"]
        distant, narrow, wide = (
            a @ rbf_kernel(x[:, None], [[place]], gamma)[:, 0]
            for place, gamma in [(far, 1), (x[j], 100), (x[j], 1e-12)]
        )
        assert_number(q.parts["far"], distant + b, {"no-offset": distant, "kernel-one": wide + b})
        wrong = {"all-vanish": b, "no-offset": narrow, "kernel-one": wide + b}
        assert_number(q.parts["narrow"], narrow + b, wrong)
        assert q.parts["label"].right == f"${np.sign(distant):+.0f}$"


def test_projection_on_the_span():
    for q in instances("projection_on_the_span"):
        X, w, lam = arrays(q, "X", "w", "lam")
        v = np.linalg.pinv(X, rcond=1e-9) @ X @ w
        u = np.sign(X[0, 0]) * X[0] / np.gcd(*X[0].astype(int))
        wrong = {"outside": (w - v)[0], "not-divided": w @ u * u[0]}
        assert_number(q.parts["projection"], v[0], wrong)
        assert X @ v == pytest.approx(X @ w)
        change = np.sign(np.round((v - w) @ q.given["x"], 9))
        assert {-1: "falls", 0: "same", 1: "rises"}[change] in q.parts["score"].right
        wrong = {"no-lambda": w @ w - v @ v, "remaining": lam * v @ v}
        assert_number(q.parts["saving"], lam * (w @ w - v @ v), wrong)


def test_when_representer_applies():
    # Each objective, in the bank's order, for two points on a line through the origin.
    X, y = np.array([[1.0, 2], [-2, -4]]), np.array([1, -1])

    def hinge(w, b=0):
        return losses.hinge(y * (X @ w + b))

    objectives = [
        lambda w: hinge(w, 0.2).mean() + 0.1 * w @ w,
        lambda w: np.mean((X @ w - y) ** 2) + 0.1 * w @ w,
        lambda w: hinge(w).max() + 0.1 * w @ w,
        lambda w: hinge(w).mean() + 0.1 * (w @ w) ** 2,
        lambda w: hinge(w).mean() + 0.1 * np.linalg.norm(w),
        lambda w: hinge(w).mean(),
        lambda w: hinge(w).mean() + 0.1 * np.abs(w).sum(),
        lambda w: hinge(w).mean() + 0.1 * np.sum((w - [1, 0]) ** 2),
        lambda w: hinge(w).mean() + 0.1 * w**2 @ [1, 4],
    ]
    in_span = {}
    for name, J in zip(chapter_05_conditions.OBJECTIVES, objectives, strict=True):
        w = minimize(J, [2, 1], method="Nelder-Mead", tol=1e-10).x
        in_span[name] = abs(w @ [2, -1]) < 1e-3
    for q in instances("when_representer_applies"):
        assert all(option.right == in_span[option.text] for option in q.parts["objectives"].options)


def is_gram(K):
    return np.allclose(K, K.T) and np.linalg.eigvalsh(K).min() >= -1e-10 * np.abs(K).max()


def test_valid_gram_matrix():
    for q in instances("valid_gram_matrix"):
        matrices = np.reshape(q.given["matrices"], (4, 2, 2))
        assert [option.right for option in q.parts["valid"].options] == list(map(is_gram, matrices))
        first, last = q.given["diagonal"]
        valid = [k for k in range(-40, 41) if is_gram(np.array([[first, k], [k, last]]))]
        wrong = {"not-negative": 0, "largest": max(valid), "no-root": -first * last}
        assert_number(q.parts["least"], min(valid), wrong)


def test_valid_kernels():
    x = np.random.default_rng(0).uniform(-0.7, 0.7, 12)
    names = {"x": x[:, None], "t": x[None, :], "exp": np.exp, "cos": np.cos}
    for q in instances("valid_kernels"):
        for option in q.parts["kernels"].options:
            formula = option.text.strip("$").replace("x'", "t").replace("\\", "").replace("^", "**")
            formula = re.sub(r"(?<=[\dx)]) (?=[a-z(])|(?<=\))(?=\()", "*", formula)
            assert is_gram(eval(formula, names)) == option.right, option.text
