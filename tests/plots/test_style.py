import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from lecturelib import AllPairs, SoftSVM, datasets, plots
from lecturelib.plots import layers, style

X, Y = datasets.pinwheel()
FRAME = pd.DataFrame(X, columns=["length", "width"])


def entries():
    figure = plt.gcf()
    figure.canvas.draw()
    (legend,) = figure.legends or [figure.axes[0].get_legend()]
    return [text.get_text().lstrip("\N{ZERO WIDTH SPACE}") for text in legend.texts]


@pytest.mark.parametrize("count", [1, 2])
def test_a_legend_puts_classes_first_also_beside_bars(count):
    panels = style.panels(count)
    panels[0].plot([0, 1], label="line")
    panels[0].bar([0, 1], [1, 2], label="bars")
    layers.points(panels[-1], [[0, 0], [1, 1]], ["cat", "dog"])
    style.legend(panels[-1])
    assert entries() == ["cat", "dog", "line", "bars"]


def test_classes_keep_their_order_when_the_first_panel_lacks_some():
    left, right = style.panels(2)
    layers.points(left, [[0, 0], [1, 1]], [0, 2])
    layers.points(right, [[0, 0], [1, 1], [2, 2]], [0, 1, 2])
    style.legend(right)
    assert entries() == ["class 0", "class 1", "class 2"]


@pytest.mark.filterwarnings("error")
def test_a_class_that_begins_with_an_underscore_is_in_the_legend():
    y = np.array(["_other", "cat", "dog"])[Y]
    plots.ambiguous_regions(X, y, AllPairs(SoftSVM()).fit(X, y))
    assert entries()[:4] == ["_other", "cat", "dog", "_other vs cat"]


@pytest.mark.parametrize(
    ("draw", "strength"), [(plots.decision_boundary, 0.13), (plots.regions, 0.15)]
)
def test_a_side_has_its_class_colour_among_classes_that_the_model_never_saw(draw, strength):
    y = np.array(["cat", "dog", "emu"])[Y]
    draw(X, y, SoftSVM().fit(X[Y > 0], y[Y > 0]))
    ax = plt.gca()
    colors = {line.get_label(): line.get_color() for line in ax.lines}
    tints = [to_hex(ax.patches[i].get_facecolor()) for i in (0, -1)]
    assert tints == [style.tint(colors[name], strength) for name in ("dog", "emu")]


def test_a_data_frame_names_the_axes_of_every_panel():
    plots.binary_classifiers(FRAME, Y, AllPairs(SoftSVM()).fit(X, Y))
    names = [(ax.get_xlabel(), ax.get_ylabel()) for ax in plt.gcf().axes]
    assert names == [("length", "width"), ("length", ""), ("length", "")]
    plots.class_vectors(FRAME, Y, np.eye(3)[:, :2])
    assert plt.gca().get_xlabel() == "length"


@pytest.mark.parametrize("sign", [-1, 1])
def test_slack_reaches_the_right_margin_when_every_point_has_one_label(sign):
    plots.named_slacks({"A": [0, 0.5], "B": [1, 0]}, [sign, sign], plots.Line([0, 1]))
    (slacks,) = [each for each in plt.gca().collections if each.get_label() == "slack"]
    np.testing.assert_allclose([end[1] for _, end in slacks.get_segments()], [sign, sign])
