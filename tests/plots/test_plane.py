import subprocess
import sys
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from lecturelib import datasets, plots
from lecturelib.plots import layers, style


def marks(label, ax=None):
    (line,) = [line for line in (ax or plt.gca()).lines if line.get_label() == label]
    return line


def color_at(ax, place):
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())
    across, up = ax.transData.transform(place)
    return to_hex(pixels[len(pixels) - int(up), int(across)] / 255)


@pytest.mark.parametrize(("kernel", "tolerance"), [("linear", 1e-9), ("rbf", 5e-3)])
def test_the_lines_lie_where_f_is_0_and_1(kernel, tolerance):
    X, y = datasets.moons(60)
    model = SVC(kernel=kernel).fit(X, y)
    plots.decision_boundary(X, y, model)
    drawn = {int(c.get_gid().removeprefix("f = ")): c for c in plt.gca().collections}
    assert sorted(drawn) == [-1, 0, 1]
    for level, lines in drawn.items():
        vertices = np.vstack(lines.get_segments())
        assert model.decision_function(vertices) == pytest.approx(level, abs=tolerance)
    assert np.array_equal(marks("support vector").get_xydata(), model.support_vectors_)


def test_each_side_is_tinted_in_its_class_colour():
    plots.decision_boundary([[-3, -3], [3, 3]], ["benign", "malignant"], plots.Line([1, 0]))
    assert color_at(plt.gca(), (-2, 1)) == style.tint(marks("benign").get_color())
    assert color_at(plt.gca(), (2, -1)) == style.tint(marks("malignant").get_color())


@pytest.mark.parametrize("model", [LogisticRegression(), KNeighborsClassifier(1)])
@pytest.mark.parametrize("k", [2, 3])
def test_regions_are_tinted_by_the_prediction(model, k):
    centers = np.array([(0, 0), (6, 0), (3, 5)])[:k]
    X, y = datasets.blobs(30, centers, spread=0.2)
    plots.regions(X, y, model.fit(X, y), limits=((-3, 9), (-3, 8)))
    for c, center in enumerate(centers):
        assert color_at(plt.gca(), center + 1.2) == style.tint(style.COLORS[c], 0.15)


@pytest.mark.parametrize("k", [3, 4])
def test_regions_follow_the_prediction_when_the_scores_are_for_pairs(k):
    centers = np.array([(0, 0), (6, 0), (3, 5), (9, 5)])[:k]
    X, y = datasets.blobs(40, centers, spread=0.2)
    model = make_pipeline(SVC(kernel="linear", decision_function_shape="ovo")).fit(X, y)
    plots.regions(X, y, model, limits=((-3, 12), (-3, 8)))
    for c, center in enumerate(centers):
        assert color_at(plt.gca(), center + 1.2) == style.tint(style.COLORS[c], 0.15)


def test_slack_segments_run_straight_to_the_right_margin():
    X, y = [[0, 0], [3, 1], [-2, 2], [-0.5, 3]], [1, 1, 1, -1]
    plots.decision_boundary(X, y, plots.Line([0.5, 0]), slack=True)
    (segments,) = [c.get_segments() for c in plt.gca().collections if c.get_label() == "slack"]
    expected = [[[0, 0], [2, 0]], [[-2, 2], [2, 2]], [[-0.5, 3], [-2, 3]]]
    np.testing.assert_allclose(segments, expected, atol=1e-12)


def test_a_pipelines_support_vectors_are_ringed_only_in_its_training_data():
    X, y = datasets.gaussians(40)
    model = make_pipeline(StandardScaler(), SVC(kernel="linear")).fit(X, y)
    plots.decision_boundary(X, y, model, slack=True)
    assert np.array_equal(marks("support vector").get_xydata(), X[model[-1].support_])
    plots.decision_boundary(*datasets.gaussians(40, seed=1), model)
    assert "support vector" not in plt.gca().get_legend_handles_labels()[1]


def test_a_class_looks_the_same_in_any_company():
    three = style.class_styles(["Adelie", "Chinstrap", "Gentoo"])
    assert style.class_styles(["Adelie", "Gentoo"]).items() <= three.items()
    assert style.class_styles([3, 8]).items() <= style.class_styles(range(10)).items()
    assert len(set(style.class_styles(range(26)).values())) == 26


def test_aspect_is_equal_or_the_figure_says_that_it_is_not():
    plots.points(*datasets.blobs())
    assert plt.gca().get_aspect() == 1 and not plt.gca().texts
    plots.points(*datasets.penguins(features=["bill_depth_mm", "body_mass_g"]))
    assert [text.get_text() for text in plt.gca().texts] == ["axes not to the same scale"]


def test_panels_share_limits_and_one_legend():
    X, y = datasets.blobs()
    plots.compare(X, y, {"bare": None, "moved": (X + 9, y, plots.Line([1, 1], -18))})
    left, right = plt.gcf().axes
    assert left.axis() == right.axis() and left.get_xlim()[1] > X[:, 0].max() + 9
    (legend,) = plt.gcf().legends
    assert [t.get_text() for t in legend.texts] == [
        "y = −1",
        "y = +1",
        "decision boundary",
        "margin boundaries",
    ]


def test_layers_leave_the_axes_as_they_found_them():
    X, y = datasets.gaussians(30)
    model = SVC(kernel="linear").fit(X, y)
    ax = style.axes()
    style.frame(ax, X / 2)
    before = ax.axis(), ax.get_children()
    artists = (
        layers.decision_boundary(ax, model) + layers.regions(ax, model) + layers.points(ax, X, y)
    )
    for artist in artists + layers.rings(ax, X) + layers.slacks(ax, X, y, model):
        artist.remove()
    assert (ax.axis(), ax.get_children()) == before


def test_hulls_of_points_on_a_line_are_segments():
    error = SimpleNamespace(point=np.array([1.0, 0.0]), rows=[0, 1, 2])
    plots.hulls([[0, 0], [1, 0], [2, 0]], [1, -1, 1], error)
    assert [set(patch.get_xy()[:, 0]) for patch in plt.gca().patches] == [{1}, {0, 2}]
    assert marks("in both hulls").get_xydata().tolist() == [[1, 0]]


def test_names_from_a_table_are_not_read_as_formulas():
    X = pd.DataFrame({r"$\oops$": [0, 1], "b": [0, 1]})
    plots.points(X, ["$^$", "plain"])
    plt.gcf().canvas.draw()
    assert plt.gca().get_xlabel() == r"\$\oops\$"


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda: plots.points(*datasets.iris()), "2 features"),
        (lambda: plots.points([[0, 0]], [1, 2]), "one label a row"),
        (lambda: plots.points([[0, np.nan]], [1]), "NaN"),
        (lambda: plots.points([[0, 0]], [1], names="abc"), "3 names"),
        (
            lambda: plots.decision_boundary(np.eye(3, 2), [0, 1, 2], plots.Line([1, 1])),
            "Use regions",
        ),
        (
            lambda: plots.decision_boundary(*datasets.xor(), lambda X: X.prod(1), slack=True),
            "f is linear",
        ),
        (lambda: plots.compare(*datasets.xor(), {}), "nothing to draw"),
    ],
)
def test_bad_input_is_explained(draw, words):
    with pytest.raises(ValueError, match=words):
        draw()


def test_no_global_setting_changes():
    script = (
        "import matplotlib as m; m.use('agg'); before = dict(m.rcParams)\n"
        "from lecturelib import plots; plots.points([[0, 0]], [1])\n"
        "assert dict(m.rcParams) == before"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_compare_marks_the_moved_and_the_relabelled_points():
    X, y = [[0, 0], [1, 0], [2, 2]], [-1, -1, 1]
    moved, relabelled = ([[0, 1], [1, 0], [2, 2]], y, None), (X, [-1, 1, 1], None)
    plots.compare(X, y, {"same": None, "moved": moved, "label": relabelled}, mark_changes=True)
    panels = plt.gcf().axes
    marked = [
        [line.get_xydata().tolist() for line in ax.lines if line.get_label() == "changed point"]
        for ax in panels
    ]
    assert marked == [[], [[[0, 1]]], [[[1, 0]]]]
    assert [len(ax.texts) for ax in panels] == [0, 1, 0]  # only a move has an arrow
    with pytest.raises(ValueError, match="rows cannot be compared"):
        plots.compare(X, y, {"fewer": (X[1:], y[1:], None)}, mark_changes=True)
