"""Each figure's numbers, at the ends and the middle of its controls, against a direct fit."""

import numpy as np
import pytest
from pytest import approx

from lecturelib import (
    AllPairs,
    HardSVM,
    MulticlassSVM,
    OneVsAll,
    SoftSVM,
    datasets,
    explore,
    kernels,
)

X, y = datasets.blobs(n=30, spread=1.1, seed=2)
MOONS, TEST = datasets.moons(60, 0.3), datasets.moons(200, 0.3, seed=1)
METHODS = {"one-versus-all": OneVsAll, "all-pairs": AllPairs}


def hinge(model, X, y):
    return np.maximum(0, 1 - y * model.decision_function(X))


def test_margin_follows_the_typo_of_chapter_1():
    birds, species = datasets.penguins(["Adelie", "Gentoo"], ["bill_depth_mm", "body_mass_g"])
    live = explore.margin(birds, species)
    assert live.numbers["margin"] == approx(1 / np.hypot(7 / 6, 0.003))
    live.editor.move(0, [13.7, 3750])
    assert birds[0, 0] == 18.7
    birds[0, 0] = 13.7
    svm = HardSVM().fit(birds, species)
    expected = {"margin": svm.margin_, "½‖w‖²": svm.coef_ @ svm.coef_ / 2, "support vectors": 3}
    assert live.numbers == approx(expected)


def test_slack():
    live = explore.slack(X, y)
    for C in (1e-2, 30, 1e5):
        live.set(C_mean=C)
        svm = SoftSVM(C=C / 30).fit(X, y)
        xi, width = hinge(svm, X, y), svm.coef_ @ svm.coef_ / 2
        assert live.numbers == approx(
            {
                "margin": svm.margin_,
                "support vectors": len(svm.support_),
                "total slack": xi.sum(),
                "½‖w‖²": width,
                "C_mean × mean ξ": C * xi.mean(),
                "objective": width + C * xi.mean(),
                "training mistakes": np.sum(xi > 1),
            }
        )


def test_no_setting_of_the_sliders_beats_the_optimum():
    live, best = explore.hinge(X, y, lam=0.05), SoftSVM(C_mean=10).fit(X, y)
    for w1, w2, b in [(-2, -2, -2), (0, 0, 0), (2, 2, 2), (*best.coef_, best.intercept_)]:
        live.set(w1=w1, w2=w2, b=b)
        J = 0.05 * (w1**2 + w2**2) + np.maximum(0, 1 - y * (X @ [w1, w2] + b)).mean()
        assert live.numbers["your J"] == approx(J)
        assert live.numbers["your J − minimum"] == approx(J - best.objective_ / 10, abs=1e-9)
        assert ("no decision boundary" in live.message) == (w1 == 0)
    assert live.numbers["your J − minimum"] == approx(0, abs=1e-9)


def test_moving_a_point_outside_the_margin_changes_nothing_but_removing_it_does():
    live = explore.slack(X, y, C_mean=10)
    before, row = live.model.coef_, np.argmax(y * live.model.decision_function(X))
    live.editor.move(row, X[row] + 0.2 * y[row] * before)
    assert live.model.coef_ == approx(before)
    live.editor.remove(row)
    assert live.model.coef_ != approx(before, abs=1e-3)
    live.set(C_mean=10 * 29 / 30)
    assert live.model.coef_ == approx(before)


def test_the_sliders_reach_the_optimum_in_any_units():
    far = X * [1000, 0.01] + [50_000, 3]
    live = explore.hinge(far, y, lam=1e-6)
    live.set(reveal=True)
    live.set(
        **{k: live.numbers[f"best {v}"] for k, v in {"w1": "w₁", "w2": "w₂", "b": "b"}.items()}
    )
    assert live.numbers["your J − minimum"] == approx(0, abs=1e-7)


def check_curved(live, svm, train, test):
    loss = hinge(svm, train, MOONS.y).mean()
    assert live.numbers["mean hinge loss"] == approx(loss, abs=1e-6)
    assert live.numbers["λ‖w‖²"] == approx(svm.objective_ - loss, abs=1e-6)
    assert live.numbers["training error"] == approx(1 - svm.score(train, MOONS.y))
    assert live.numbers["test error"] == approx(1 - svm.score(test, TEST.y))


def test_basis_agrees_with_the_polynomial_kernel():
    live = explore.basis(*MOONS, test=TEST)
    train, test = ((data.X - MOONS.X.mean(axis=0)) / MOONS.X.std(axis=0) for data in (MOONS, TEST))
    for degree, lam, count in [(1, 1e-5, 3), (5, 0.03, 21), (9, 100, 55)]:
        live.set(degree=degree, lam=lam)
        svm = SoftSVM(lam=lam, kernel=kernels.Polynomial(degree)).fit(train, MOONS.y)
        check_curved(live, svm, train, test)
        assert live.numbers["features"] == count


def test_kernel():
    live = explore.kernel(*MOONS, test=TEST)
    for name, gamma, lam, kernel in [
        ("RBF", 0.01, 1e-5, kernels.RBF(0.01)),
        ("RBF", 100, 10, kernels.RBF(100)),
        ("polynomial, degree 3", 1, 0.01, kernels.Polynomial(3, 1)),
        ("linear", 1, 0.01, "linear"),
    ]:
        live.set(kernel=name, gamma=gamma, lam=lam)
        svm = SoftSVM(lam=lam, kernel=kernel).fit(*MOONS)
        check_curved(live, svm, MOONS.X, TEST.X)
        assert live.numbers["support vectors"] == len(svm.support_)


@pytest.mark.parametrize("method", METHODS)
def test_greedy_and_joint(method):
    X, y = datasets.pinwheel()
    greedy, joint = explore.greedy(X, y), explore.joint(X, y)
    bias = method == "all-pairs"
    for lam in (1e-5, 1e-2, 10):
        greedy.set(method=method, lam=lam)
        joint.set(method=method, lam=lam, bias=bias)
        model = METHODS[method](SoftSVM(lam=lam)).fit(X, y)
        svm = MulticlassSVM(lam=lam, bias=bias).fit(X, y)
        yes = model.votes(X) == 2 if bias else model.class_scores(X) > 0
        assert greedy.numbers["ambiguous points"] == np.sum(yes.sum(axis=1) != 1)
        assert greedy.numbers["training mistakes"] == np.sum(model.predict(X) != y)
        apart, together, penalty, loss = joint.numbers.values()
        assert apart == greedy.numbers["training mistakes"]
        assert together == np.sum(svm.predict(X) != y)
        assert penalty + loss == approx(svm.objective_)


def test_threshold():
    labels, f = np.where(y > 0, "ill", "well"), X[:, 0]
    live = explore.threshold(labels, f, "ill")
    slider = live._controls["t"]
    for t in (slider.min, 0, f[3], slider.max):
        live.set(t=t)
        counts = [np.sum(((f >= t) == said) & (y == truth)) for said in (1, 0) for truth in (1, -1)]
        assert list(live.numbers.values())[:4] == counts
        assert live.numbers["recall"] == counts[0] / 15
        assert ("Everything" in live.message) == (t == slider.min)
    assert "Nothing is predicted positive" in live.message
    assert "<td>undefined</td>" in live._page.numbers.value


def test_threshold_without_curves_draws_the_confusion_matrix(monkeypatch):
    drawn = []
    cells = "lecturelib.plots.decisions.confusion_cells"
    monkeypatch.setattr(cells, lambda ax, m, **_: drawn.append(m))
    live = explore.threshold([1, 1, 1, -1, -1], [2, 1, -1, 0.5, -2], 1, curves=False)
    live.set(t=1.5)
    assert drawn[-1].counts.tolist() == [[1, 0], [2, 2]]
    assert live.numbers["recall"] == approx(1 / 3)


def test_costs_reads_rows_as_predictions():
    train, test = (datasets.blobs(60, [[-1, 0], [1, 0], [0, 1]], 0.9, seed) for seed in (0, 1))
    live, cost = explore.costs(*train, test=test), 1 - np.eye(3)
    live._controls["cost"]._boxes[2][0].value, cost[2, 0] = "5", 5  # as if typed
    assert live.settings["cost"] == cost.tolist()
    for name, trained in {"this Δ": cost, "zero-one": None}.items():
        said = MulticlassSVM(lam=0.01, cost=trained, bias=True).fit(*train).predict(test.X)
        assert live.numbers[f"mean cost, trained with {name}"] == approx(cost[said, test.y].mean())
        assert live.numbers[f"accuracy, trained with {name}"] == approx(np.mean(said == test.y))
    live.reset()
    assert live._controls["cost"]._boxes[2][0].value == "1"


def test_an_invalid_cost_is_explained_and_can_be_mended():
    live = explore.costs(*datasets.fan())
    good = live._page.picture.value
    for cost, words in [
        (np.ones((3, 3)), "diagonal"),
        (np.eye(3) - 1, "negative"),
        (np.zeros((3, 3)), "Every cost is 0"),
    ]:
        live.set(cost=cost)
        assert words in live._page.words.value
        assert live.model is None and set(live.numbers.values()) == {None}
        assert live._page.picture.value != good
    with pytest.raises(ValueError, match="3 rows of 3"):
        live.set(cost=[[0, 1], [1, 0]])
    live.set(cost=1 - np.eye(3))
    assert (live.message, live._page.picture.value) == ("", good)


def test_multipliers():
    live = explore.multipliers(X, y)
    for C in (1e-3, 1, 1e3):
        live.set(C=C)
        svm = SoftSVM(C=C).fit(X, y)
        z = (y * svm.decision_function(X)).round(6)
        zero, free, full, largest, primal, dual = live.numbers.values()
        assert [zero, free, full] == [np.sum(z > 1), np.sum(z == 1), np.sum(z < 1)]
        assert [largest, primal, dual] == approx([C, svm.objective_, svm.objective_])
        assert ("No α" in live.message) == (free == 0)
