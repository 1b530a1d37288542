import numpy as np
from pytest import approx
from sklearn.svm import SVC

from tests.questions.instances import instances
from tests.questions.solvers import arrays, check, letters, margin, rows, slacks, svm, vector


def slack_factor(form, value, n):
    """The factor of the total slack, divided by twice that of the squared norm."""
    norm, slack = {"sum": (0.5, value), "mean": (0.5, value / n), "lambda": (value, 1 / n)}[form]
    return float(slack / (2 * norm))


def test_slack_of_points():
    for q in instances("slack_of_points"):
        w, x = (np.array(q.given[name], dtype=float) for name in "wx")
        f, y = w @ x + q.given["b"], q.given["y"]
        check(q.parts["agreement"], y * f, no_label=f, no_offset=y * w @ x)
        least = min(xi for xi in np.arange(0, 5, 0.5) if y * f >= 1 - xi)
        wrong = {"from_decision_boundary": abs(f) * (y * f < 0), "no_label": max(0, 1 - f)}
        check(q.parts["slack"], least, negative=1 - y * f, **wrong)
    assert any(q.answers["slack"] == 0 for q in instances("slack_of_points"))


def test_soft_margin_objective():
    for q in instances("soft_margin_objective"):
        (X, y), u, C = arrays(q.given["data"]), vector(q.given["f"]), q.given["C_mean"]
        z, xi, square = rows(X, y) @ u, slacks(X, y, u), u[:2] @ u[:2]
        wrong = {"only_mistakes": xi[z < 0].sum(), "from_decision_boundary": -z[z < 0].sum()}
        check(q.parts["slack"], xi.sum(), negative=sum(1 - z), **wrong)
        check(
            q.parts["objective"],
            square / 2 + C * xi.mean(),
            sum_form=square / 2 + C * xi.sum(),
            no_half=square + C * xi.mean(),
            offset_penalised=u @ u / 2 + C * xi.mean(),
        )


def test_three_forms():
    for q in instances("three_forms"):
        n, (known, given), asked, copies = q.given.values()
        C = slack_factor(known, given, n)
        for name, form in zip(["first", "second"], asked, strict=False):
            part = q.parts[name]
            assert slack_factor(form, part.value, n) == approx(C)
            for mistake in part.mistakes:
                ratio = slack_factor(form, mistake.value, n) / C
                assert max(ratio, 1 / ratio) == approx({"no-two": 2, "no-n": n}[mistake.name])
        # Each point's slack is now counted once for each copy.
        part = q.parts["copies"]
        assert copies * slack_factor(asked[2], part.value, copies * n) == approx(C)
        old = float(part.value) * (copies if asked[2] == "sum" else 1)
        check(part, float(part.value), unchanged=old, multiplied=old * copies, divided=old / copies)


def test_mistakes_from_slacks():
    for q in instances("mistakes_from_slacks"):
        n, C_mean, norm, objective, known = map(float, q.given.values())
        total = q.answers["slack"]
        assert norm**2 / 2 + C_mean / n * total == approx(objective)
        wrong = {"whole_objective": objective, "no_square": objective - norm / 2}
        wrong = {name: value * n / C_mean for name, value in wrong.items()}
        check(q.parts["slack"], total, mean_slack=total / n, **wrong)
        # So many points can share the slack equally, and each be misclassified.
        most, others = (max(m for m in range(1, 21) if s / m > 1) for s in (total, total - known))
        check(q.parts["most"], most, rounded_up=most + 1, not_whole=total)
        check(q.parts["outlier"], others + 1, others_only=others, unchanged=most)


def test_kinds_of_point():
    for q in instances("kinds_of_point"):
        data, (X, y) = q.given["data"], arrays(q.given["data"])
        u = svm(X, y, q.given["C"])
        assert u == approx(vector(q.given["f"]), abs=1e-5)
        xi = slacks(X, y, u)
        support = SVC(kernel="linear", C=float(q.given["C"]), tol=1e-9).fit(X, y).support_
        assert q.answers == {
            "small": letters(data, (xi > 1e-4) & (xi < 1)),
            "large": letters(data, xi > 1),
            "support": letters(data, np.isin(range(10), support)),
        }


def test_soft_margin_by_hand():
    for q in instances("soft_margin_by_hand"):
        X, y = np.array(q.given["points"], dtype=float), np.array([1, -1])
        hard, soft, limit = svm(X, y), svm(X, y, q.given["C"]), q.answers["limit"]
        below, at = (slacks(X, y, svm(X, y, C)).sum() for C in (0.99 * limit, limit))
        assert at < 1e-5 < 0.01 < below
        check(q.parts["limit"], hard[:2] @ hard[:2] / 2, half=limit / 2, sum=2 * limit)
        check(q.parts["weight"], soft[0], hard_margin=hard[0], sign=-soft[0])
        total = slacks(X, y, soft).sum()
        check(q.parts["slack"], total, one_point=total / 2, hard_margin=0)


def test_match_pictures_to_c():
    for q in instances("match_pictures_to_c"):
        X, y, form, values, asked, most = q.given.values()
        Cs = {panel: slack_factor(form, value[form], len(y)) for panel, value in values.items()}
        assert Cs == approx({panel: float(value["sum"]) for panel, value in values.items()})
        fits = {panel: SVC(kernel="linear", C=C, tol=1e-6).fit(X, y) for panel, C in Cs.items()}
        fits = {panel: np.append(fit.coef_, fit.intercept_) for panel, fit in fits.items()}
        widest_first = sorted(Cs, key=Cs.get)
        margins = np.array([margin(fits[panel]) for panel in widest_first])
        assert (margins[:-1] / margins[1:]).min() > 1.4
        assert margins[0] < 4, "The dashed lines must be inside the picture."
        assert ", ".join(widest_first) in q.figure.alt
        assert f"= {float(values[q.answers['panel']][form]):g}$" in q.parts["panel"].prompt
        extreme = (max if most else min)(fits, key=lambda panel: slacks(X, y, fits[panel]).sum())
        assert q.answers == {"panel": asked, "slack": extreme}


def test_choosing_c():
    for q in instances("choosing_c"):
        form, values, training, validation = q.given.values()
        C = np.array([slack_factor(form, float(value), 1) for value in values])
        assert (np.diff(np.array(training)[C.argsort()]) < 0).all()
        assert np.diff(sorted(validation)).min() >= 2
        best, worst = np.argmin(validation), np.argmax(validation)
        words = ("overfits", "too little") if C[worst] > C[best] else ("underfits", "too much")
        assert all(word in q.parts["diagnosis"].right for word in words)
        assert f"= {values[worst]}$" in q.parts["diagnosis"].prompt
        assert q.parts["next"].right.split()[0] == ["below", "between", "above"][best]
