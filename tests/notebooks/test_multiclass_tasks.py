"""What chapters 6 to 8 say that their live figures will show. No stored output has these values."""

import numpy as np
import pytest

from tests.notebooks.chapters import CHAPTERS, cells

SIX, SEVEN, EIGHT = CHAPTERS[5:8]


def run(chapter, *fragments):
    """Run the chapter's imports, then the code cell with each fragment. Return the variables."""
    code, variables = [c.source for c in cells(chapter) if c.cell_type == "code"], {}
    exec(code[0], variables)
    for fragment in fragments:
        [source] = [source for source in code if fragment in source]
        exec(source, variables)
    return variables


def test_the_pinwheel_at_the_ends_of_the_slider():
    live = run(SIX, "def pairwise_scores(", "datasets.pinwheel()", "explore.greedy(")["live"]
    live.set(lam=10)
    assert live.numbers["ambiguous fraction of the area"] == 1
    assert live.numbers["training mistakes"] == 60 - 48
    live.set(method="all-pairs", lam=1e-5)
    assert live.numbers["ambiguous fraction of the area"] > 0.04


def test_the_fan_at_the_ends_of_the_slider():
    live = run(SEVEN, "datasets.fan()", "explore.joint(")["live"]
    live.set(lam=1e-5)
    assert live.numbers["greedy: training mistakes"] == 5
    assert live.numbers["joint: mean hinge loss"] == pytest.approx(0, abs=1e-6)
    live.set(lam=10)
    assert list(live.y[live.model.predict(live.X) != live.y]) == [1] * 18


def test_the_printed_thresholds_reach_their_targets_in_the_live_figure(capsys):
    variables = run(EIGHT, "def split_and_fit(", "explore.threshold(", "def choose(")
    printed = dict(line.split() for line in capsys.readouterr().out.splitlines()[-2:])
    live = variables["live"]
    for use, metric, target in [("surgery", "precision", 0.99), ("scan", "recall", 0.95)]:
        assert float(printed[use]) == variables["thresholds"][use]
        live.set(t=float(printed[use]))
        assert live.numbers[metric] >= target


def test_the_costs_of_mistakes_about_rabbits():
    variables = run(EIGHT, 'pets = ["cat"', "def generated_pets(", "explore.costs(")
    live, (X, y) = variables["live_costs"], variables["generated_pets"](900, 1)

    def outcomes(cost):
        live.set(cost=cost)
        return variables["metrics"].confusion_matrix(y, live.model.predict(X)).outcomes("rabbit")

    row = np.array(variables["start"])
    plain = outcomes(1 - np.eye(3))
    assert (plain.fp, outcomes(row).fp) == (51, 11)
    assert (plain.fn, outcomes(row.T).fn) == (90, 69)
