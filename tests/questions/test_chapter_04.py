from collections import Counter
from itertools import combinations_with_replacement

import numpy as np
from sklearn.svm import SVC

from lecturelib import features
from tests.questions.instances import instances
from tests.questions.reference_svm import arrays, assert_number, separable


def hard_margin(X, y):
    model = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y)
    return model.coef_[0], model.intercept_[0]


def test_lift_three_points():
    for q in instances("lift_three_points"):
        x, y, c = arrays(q, "x", "y", "c")
        assert not separable(x, y)
        (w1, w2), b = hard_margin(np.column_stack([x, (x - c) ** 2]), y)
        f = np.poly1d([1, -c]) ** 2 * w2 + np.poly1d([w1, b])
        assert_number(q.parts["w1"], w1, {"sign": -w1, "half": w1 / 2})
        assert_number(q.parts["w2"], w2, {"sign": -w2, "half": w2 / 2})
        assert_number(q.parts["b"], b, {"sign": -b})
        m = f.roots.mean()
        halfway = np.abs(x[:2] - m).mean() ** 2
        for root in f.roots:
            assert_number(q.parts["boundary"], (root - m) ** 2, {"midpoint-on-line": halfway})


def test_conic_of_weights():
    for q in instances("conic_of_weights"):
        w, b, x = arrays(q, "w", "b", "x")
        f = features.quadratic(x) @ w + b
        assert_number(q.parts["score"], f, {"no-offset": f - b})
        hessian = 2 * np.array([[w[0], w[2] / 2**0.5], [w[2] / 2**0.5, w[1]]])
        centre = np.linalg.solve(hessian, -w[3:])
        wrong = {"sign": -centre[0], "no-half": -w[3] / w[0], "not-divided": -w[3] / 2}
        assert_number(q.parts["centre"], centre[0], wrong)
        low, high = np.linalg.eigvalsh(hessian)
        shape = "a hyperbola" if low < 0 < high else "a circle" if low == high else "an ellipse"
        assert q.parts["shape"].right.startswith(shape)
        # The curve is not empty, a point or a pair of lines.
        assert min(np.array([low, high]) * (features.quadratic(centre) @ w + b)) < -1


def test_quadratic_inner_product():
    for q in instances("quadratic_inner_product"):
        u, v = arrays(q, "u", "v")
        terms = features.quadratic(u) * features.quadratic(v)
        plus_one = features.polynomial(u) @ features.polynomial(v)
        wrong = {"only-squares": terms[:3].sum(), "plus-one": plus_one}
        assert_number(q.parts["product"], terms.sum(), wrong)
        wrong = {"unchanged": terms.sum(), "dropped": terms @ [1, 1, 0, 1, 1]}
        assert_number(q.parts["unscaled"], terms @ [1, 1, 0.5, 1, 1], wrong)


def test_counting_features():
    for q in instances("counting_features"):
        d, p, n = (q.given[name] for name in "dpn")
        monomials = [m for k in range(p + 1) for m in combinations_with_replacement(range(d), k)]
        D, top = len(monomials), [m for m in monomials if len(m) == p]
        powers = sum(len(set(m)) <= 1 for m in monomials)
        wrong = {"no-constant": D - 1, "ordered": (d + 1) ** p, "only-powers": powers}
        assert_number(q.parts["features"], D, wrong)
        wrong = {"no-repeats": sum(len(set(m)) == p for m in top), "ordered": d**p}
        assert_number(q.parts["highest"], len(top), wrong)
        size = np.broadcast_to(0.0, (n, D)).nbytes / 1e6
        assert_number(q.parts["memory"], size, {"one-byte": size / 8, "inputs": size * d / D})


def test_which_feature_map():
    for q in instances("which_feature_map"):
        X, y = arrays(q, "X", "y")
        for option in q.parts["map"].options:
            formula = option.text.strip("$").partition("=")[2].replace("x_1 x_2", "x_1 * x_2")
            phi = eval(formula.replace("^", "**"), dict(zip(["x_1", "x_2"], X.T, strict=True)))
            assert separable(phi, y) == option.right
            if option.right:
                (w,), b = hard_margin(phi[:, None], y)
                means = (phi[y > 0].mean() + phi[y < 0].mean()) / 2
                assert_number(q.parts["threshold"], -b / w, {"means": means})
    rights = Counter(q.parts["map"].right for q in instances("which_feature_map"))
    assert len(rights) >= 6
