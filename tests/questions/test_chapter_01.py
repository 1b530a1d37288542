import numpy as np
import pytest
from pytest import approx

from lecturelib.questions.bank.exact_svm import Sample, hard_margin
from tests.questions.instances import instances
from tests.questions.solvers import arrays, check, clouds, letters, margin, rows, svm, vector


def test_the_exact_solver_agrees_with_scipy_on_any_points():
    rng, solved = np.random.default_rng(0), 0
    for _ in range(60):
        places = [divmod(int(each), 5) for each in rng.choice(25, 5, replace=False)]
        data = Sample.of(zip(places, [-1, -1, 1, 1, 1], strict=True))
        f, u = hard_margin(data), svm(*arrays(data))
        assert (f is None) == (u is None)
        if f:
            solved += 1
            assert vector(f) == approx(u, abs=1e-5)
    assert 10 < solved < 50


def test_distance_and_margin():
    for q in instances("distance_and_margin"):
        (X, y), u = arrays(q.given["data"]), vector(q.given["f"])
        w, b, i = u[:-1], u[-1], "ABCD".index(q.given["asked"])
        norm, scores = np.linalg.norm(w), X @ w + b
        # The shortest step from each point to the hyperplane.
        lengths = np.linalg.norm(np.linalg.lstsq(w[None], scores[None])[0], axis=0)
        assert (np.sign(scores) == y).all()
        signed, least = y[i] * lengths[i], lengths.min()
        wrong = {"score": scores[i], "squared_norm": scores[i] / norm**2, "sign": -signed}
        check(q.parts["distance"], signed, no_offset=X[i] @ w / norm, **wrong)
        wrong = {"one_over_norm": 1 / norm, "agreement": abs(scores).min(), "width": 2 * least}
        check(q.parts["margin"], least, **wrong)


def test_hard_margin_by_hand():
    for q in instances("hard_margin_by_hand"):
        X, y = arrays(q.given["data"])
        u = svm(X, y)
        for name, value in zip(["w1", "w2", "offset"], u, strict=True):
            check(q.parts[name], value, sign=-value, half=value / 2)
        active = rows(X, y) @ u < 1 + 1e-5
        assert q.answers["support"] == letters(q.given["data"], active)
        assert np.linalg.lstsq(rows(X, y)[active].T, [*u[:2], 0])[0].min() > 1e-3


def test_multipliers_of_a_guess():
    for q in instances("multipliers_of_a_guess"):
        (X, y), guess = arrays(q.given["data"]), vector(q.given["f"])
        z, alpha = rows(X, y) @ guess, np.zeros(4)
        assert z.min() == approx(1)
        active = np.isclose(z, 1)
        alpha[active] = np.linalg.solve(rows(X, y)[active].T, [*guess[:2], 0])
        for name, value in zip(["first", "second", "third"], alpha, strict=False):
            check(q.parts[name], value, sign=-value)
        optimal = np.allclose(svm(X, y), guess, atol=1e-5)
        assert ("is the solution" in q.parts["verdict"].right) == optimal


def test_normalised_output():
    for q in instances("normalised_output"):
        u, i, y = vector(q.given["f"]), q.given["index"], q.given["y"]
        w, b = u[:-1], u[-1]
        unit = u * margin(u)
        wrong = {"squared_norm": w[i] / (w @ w), "sum_of_entries": w[i] / abs(w).sum()}
        check(q.parts["weight"], unit[i], **wrong)
        check(q.parts["offset"], unit[-1], unchanged=b, squared_norm=b / (w @ w))
        output = unit @ [*(y - b) * w / (w @ w), 1]
        check(q.parts["output"], output, unchanged=y, sign=-output)


def test_deleting_a_point():
    idle = 0
    for q in instances("deleting_a_point"):
        X, y = arrays(q.given["data"])
        u = svm(X, y)
        refits = [svm(np.delete(X, i, axis=0), np.delete(y, i)) for i in range(6)]
        moves = [not np.allclose(v * margin(v), u * margin(u), atol=1e-4) for v in refits]
        assert q.answers["moves"] == letters(q.given["data"], moves)
        distances = np.array([rows(X, y)[i] @ v * margin(v) for i, v in enumerate(refits)])
        assert abs(distances).min() > 0.59
        wrong = distances < 0
        check(
            q.parts["error"], wrong.mean(), bound=np.mean(moves), count=sum(wrong), training_error=0
        )
        idle += sum(rows(X, y) @ u < 1 + 1e-5) > sum(moves)
    assert idle, "Some instances should have a point on the margin whose deletion changes nothing."


def test_adding_a_point():
    for q in instances("adding_a_point"):
        X, y = arrays(q.given["data"])
        u = svm(X, y)
        refits = {
            letter: svm(np.vstack([X, x]), np.append(y, q.given["y"]))
            for letter, x in q.given["crosses"].items()
        }
        assert q.answers == {
            "changes": [k for k, v in refits.items() if v is None or abs(u - v).max() > 1e-4],
            "infeasible": [k for k, v in refits.items() if v is None],
        }


def test_scaling_and_shifting():
    for q in instances("scaling_and_shifting"):
        u, c, t = vector(q.given["f"]), float(q.given["factor"]), np.array(q.given["shift"])
        y = np.array([-1, 1])
        X = np.outer(y - u[2], u[:2]) * margin(u) ** 2
        assert svm(X, y) == approx(u, abs=1e-5)
        scaled = svm(c * X, y)
        check(q.parts["weight"], scaled[0], multiplied=c * u[0], unchanged=u[0])
        wrong = {"divided": margin(u) / c, "unchanged": margin(u), "width": 2 * margin(scaled)}
        check(q.parts["margin"], margin(scaled), **wrong)
        check(q.parts["offset"], svm(X + t, y)[2], added=svm(X - t, y)[2], unchanged=u[2])


@pytest.mark.parametrize(
    ("start", "change"),
    [
        ("Rotate", lambda X, y: (X @ [[0.6, 0.8], [-0.8, 0.6]], y)),
        ("Exchange", lambda X, y: (X[:, ::-1], y)),
        ("Multiply the first feature by $-1$", lambda X, y: (X * [-1, 1], y)),
        ("Multiply every label", lambda X, y: (X, -y)),
        ("Multiply the first feature by 2", lambda X, y: (X * [2, 1], y)),
        ("Subtract the mean", lambda X, y: (X - X.mean(axis=0), y)),
        ("Add a third", lambda X, y: (np.column_stack([X, np.ones(len(y))]), y)),
        ("Add $", lambda X, y: (X + np.array([1, -1]), y)),
    ],
)
def test_which_changes_keep_the_margin_with_no_offset(start, change):
    kept = []
    for seed in range(8):
        X, y = clouds(seed, apart=True)
        if (before := svm(X, y, offset=False)) is not None:
            after = svm(*change(X, y), offset=False)
            kept.append(after is not None and margin(after) == approx(margin(before), abs=1e-5))
    options = [o for q in instances("scaling_and_shifting") for o in q.parts["no_offset"].options]
    assert len(kept) >= 3
    assert {o.right for o in options if o.text.startswith(start)} == {all(kept)}


def test_hard_margin_as_qp():
    for q in instances("hard_margin_as_qp"):
        n, x, y, offset, column = q.given.values()
        d = len(x)
        G = -rows(np.tile(x, (n, 1)), np.full(n, y))[:, : d + offset]
        check(q.parts["size"], G.size, offset=n * (d + 1 - offset))
        check(q.parts["entry"], G[0, column], sign=-G[0, column])
        check(q.parts["diagonal"], d, offset_penalised=G.shape[1], half=d / 2)
