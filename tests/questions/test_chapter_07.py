import numpy as np

from tests.questions.instances import instances
from tests.questions.solvers import check


def psi(x, y, k=3):
    return np.kron(np.eye(k, dtype=int)[y], x)


def least_slack(scores, y, cost):
    return next(xi for xi in range(30) if all(scores[y] - scores >= cost[:, y] - xi))


def test_multi_vector_encoding():
    for q in instances("multi_vector_encoding"):
        w, x, y, c = q.given.values()
        scores = np.array([psi(x, each) @ w for each in range(3)])
        assert q.parts["psi"].right == f"${tuple(psi(x, y).tolist())}$"
        assert len(q.parts["psi"].options) == 4
        check(q.parts["score"], scores[c], from_one=scores[c - 1], all_blocks=np.tile(x, 3) @ w)
        assert q.parts["prediction"].right == f"class {scores.argmax()}"


def test_regions_of_class_vectors():
    for q in instances("regions_of_class_vectors"):
        w, points, y = q.given.values()
        for name, factor in [("points", 1), ("doubled", 2)]:
            W = np.array(w)
            W[y] *= factor
            assert q.answers[name] == [k for k, x in points.items() if (W @ x).argmax() == y]


def test_multiclass_hinge_loss():
    for q in instances("multiclass_hinge_loss"):
        cost, scores, y = map(np.array, q.given.values())
        p, loss, ahead = scores.argmax(), least_slack(scores, y, cost), scores - scores[y]
        check(q.parts["cost"], cost[p, y], transposed=cost[y, p], loss=loss)
        check(
            q.parts["loss"],
            loss,
            transposed=least_slack(scores, y, cost.T),
            sum=(cost[:, y] + ahead).clip(0).sum(),
            predicted_only=cost[p, y] + ahead[p],
        )
        others = 1 + np.delete(ahead, y)
        wrong = {"sum": others.clip(0).sum(), "others_only": others.max(), "cost": int(p != y)}
        check(q.parts["zero_one"], least_slack(scores, y, 1 - np.eye(3)), **wrong)


def test_size_of_multiclass_qp():
    for q in instances("size_of_multiclass_qp"):
        n, k, d = q.given.values()
        x = np.ones(d)
        of_one_point = [psi(x, c, k) - psi(x, 0, k) for c in range(k)]
        G = np.hstack([np.tile(of_one_point, (n, 1)), -np.repeat(np.eye(n), k, axis=0)])
        rows, columns = G.shape
        wrong = {"one_block": d + n, "slack_per_class": k * d + rows, "no_slacks": columns - n}
        check(q.parts["unknowns"], columns, **wrong)
        wrong = {"others_only": rows - n, "extra_bounds": rows + n, "one_per_point": n}
        check(q.parts["constraints"], rows, **wrong)
        wrong = {"no_slack": 2 * d, "one_block": d + 1, "all_blocks": columns - n + 1}
        check(q.parts["involved"], np.count_nonzero(G[1]), **wrong)


def statements(rng):
    """Whether each step holds, for each of its wordings, at one random point of class 0."""
    s, cost = rng.normal(size=3), rng.uniform(0, 4, (3, 3)) * (1 - np.eye(3))
    p, xi, terms = s.argmax(), rng.normal(2, 3), cost[:, 0] + s - s[0]
    loss, z, binary = terms.max(), s[0] - s[1], np.array([0, 1]) + s[:2] - s[0]
    enough = xi >= terms
    plain, doubled = (np.max([0, 1, 1] + t * (s - s[0])) for t in (1, 2))
    new_score, new_term = psi(1, 1) @ (2 * s), cost[1, 0] + (psi(1, 1) - psi(1, 0)) @ (2 * s)
    return {
        "bound": {
            "0": s[p] - s[0] >= 0,
            "1": s[p] - s[0] >= 1,
            r"therefore at least $\Delta(h(x), y)$": terms[p] >= cost[p, 0] - 1e-9,
            r"therefore at least $\Delta(y, h(x))$": terms[p] >= cost[0, p] - 1e-9,
            "greater than or equal to": loss >= terms[p],
            "equal to": loss == terms[p],
            "those same points": loss >= cost[p, 0] - 1e-9,
            "any test set": loss >= cost[rng.normal(size=3).argmax(), 0],
        },
        "constraints": {
            "every term of the loss": (xi >= loss) == enough.all(),
            "some term of the loss": (xi >= loss) == enough.any(),
            r"\Delta(y', y)": enough[1] == (xi >= cost[1, 0] - z),
            r"\Delta(y, y')": enough[1] == (xi >= cost[0, 1] - z),
            "-": enough[1] == (-z - xi <= -cost[1, 0]),
            "": enough[1] == (-z - xi <= cost[1, 0]),
            r"holds exactly when $\xi \ge 0$": enough[0] == (xi >= 0),
            r"holds for every real $\xi$": enough[0],
        },
        "binary": {
            "0": binary[0] == 0,
            "1": binary[0] == 1,
            "1 - z": np.isclose(binary[1], 1 - z),
            "1 + z": np.isclose(binary[1], 1 + z),
            "maximum": np.isclose(binary.max(), max(0, 1 - z)),
            "sum": np.isclose(binary.max(), 1 - z),
            "w_y - w_{y'}": z == (psi(1, 0) - psi(1, 1)) @ s,
            "w_y": z == psi(1, 0) @ s,
        },
        "zero": {
            "at most 0": np.isclose(loss, 0) == all(terms <= 0),
            "equal to 0": np.isclose(loss, 0) == all(terms == 0),
            "s(y) - s(y')": (terms[1] <= 0) == (z >= cost[1, 0]),
            "s(y') - s(y)": (terms[1] <= 0) == (-z >= cost[1, 0]),
            "exceeds every other score by 1 or more": (plain == 0) == all(s[0] - s[1:] >= 1),
            "exceeds the lowest score by 1 or more": (plain == 0) == (s[0] - s.min() >= 1),
            "a loss of 0 implies a correct prediction": plain > 0 or p == 0,
            "a correct prediction implies a loss of 0": p != 0 or plain == 0,
        },
        "doubling": {
            "2": np.isclose(new_score, 2 * s[1]),
            "4": np.isclose(new_score, 4 * s[1]),
            r"\Delta(y', y)": np.isclose(new_term, cost[1, 0] - 2 * z),
            r"2 \Delta(y', y)": np.isclose(new_term, 2 * cost[1, 0] - 2 * z),
            "at most 0.5": plain > 0.5 or doubled == 0,
            "less than 1": plain >= 1 or doubled == 0,
            "does not fall": p == 0 or doubled >= plain,
            "is doubled": p == 0 or np.isclose(doubled, 2 * plain),
        },
    }


def test_faulty_step():
    rng = np.random.default_rng(0)
    trials = [statements(rng) for _ in range(300)]
    for q in instances("faulty_step"):
        holds = [all(trial[q.topic][words] for trial in trials) for words in q.given["words"]]
        first = "none" if all(holds) else f"step {holds.index(False) + 1}"
        assert q.parts["step"].right == first
