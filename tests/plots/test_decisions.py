import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturelib import metrics, plots

PETS = metrics.ConfusionMatrix([[5, 2, 0], [3, 3, 2], [0, 1, 11]], ["cat", "dog", "rabbit"])


def drawn(label):
    return [line for ax in plt.gcf().axes for line in ax.lines if line.get_label() == label]


def test_predictions_run_down_the_side_and_only_mistakes_are_shaded():
    plots.confusion(PETS)
    ax = plt.gca()
    cells = {text.get_position(): text.get_text() for text in ax.texts}
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("actual", "predicted")
    assert cells[0, 1] == "3" and cells[1, 0] == "2"
    [squares] = ax.collections
    assert squares.get_paths()[1].vertices[:4].mean(axis=0).tolist() == [1, 0]  # row by row
    light = squares.get_facecolor().sum(axis=1).reshape(3, 3)
    assert light[1, 0] < light[0, 1] < light[2, 1] < light[2, 0]
    assert light[0, 0] == light[2, 2]


@pytest.mark.parametrize("label", PETS.labels)
def test_the_named_cells_add_up_to_the_outcomes(label):
    plots.confusion(PETS, label)
    totals = dict.fromkeys(["TP", "FP", "FN", "TN"], 0)
    for count, name in (text.get_text().split() for text in plt.gca().texts):
        totals[name] += int(count)
    assert tuple(totals.values()) == PETS.outcomes(label)


@pytest.mark.parametrize("k", [3, 8, 26])
def test_long_names_of_classes_are_slanted(k):
    plots.confusion(
        metrics.ConfusionMatrix(np.eye(k, dtype=int), [f"long class {c}" for c in range(k)])
    )
    assert {tick.get_rotation() for tick in plt.gca().get_xticklabels()} == {40}


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="no class 'cow'"):
        plots.confusion(PETS, "cow")
    with pytest.raises(ValueError, match="one score a label"):
        plots.score_strips([1, -1], [0.5], {})


def test_strips_put_each_score_with_its_class():
    plots.score_strips(["ill", "well", "ill"], [2, -1, 0.5], {"cut": 0.25})
    assert drawn("ill")[0].get_xdata().tolist() == [2, 0.5]
    assert drawn("cut")[0].get_xdata()[0] == 0.25


@pytest.mark.parametrize("t", [0.5, 1])
def test_a_threshold_is_marked_where_its_predictions_fall(t):
    curve = metrics.by_threshold([1, -1, 1, -1, 1], [3, 2, 1, 0, -1], positive=1)
    plots.tradeoffs(curve, {"cut": t})
    on_pr, on_roc = (line.get_xydata()[0] for line in drawn("cut"))
    assert on_pr == pytest.approx([2 / 3, 2 / 3]) and on_roc == pytest.approx([1 / 2, 2 / 3])
    assert drawn("random scores")[0].get_ydata() == pytest.approx([0.6, 0.6])
