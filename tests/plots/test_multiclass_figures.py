import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturelib import AllPairs, MulticlassSVM, OneVsAll, SoftSVM, datasets, losses, plots
from lecturelib.plots import multiclass


@pytest.mark.parametrize("method", [AllPairs, OneVsAll])
def test_the_middle_of_the_pinwheel_is_shaded_as_ambiguous(method):
    X, y = datasets.pinwheel()
    ax = plots.style.axes()
    plots.style.frame(ax, X)
    shade, _ = multiclass.ties(ax, method(SoftSVM(lam=0.01)).fit(X, y))
    assert shade.get_path().contains_point((0, 0))
    assert not shade.get_path().contains_point((2, 2))


def test_a_pairwise_classifier_shows_only_its_own_classes_in_full():
    X, y = datasets.fan()
    plots.binary_classifiers(X, y, AllPairs(SoftSVM()).fit(X, y))
    ax = plt.gcf().axes[1]
    full = [line.get_xydata() for line in ax.lines if line.get_alpha() == 1]
    assert ax.get_title() == "0 vs 2"
    np.testing.assert_array_equal(np.vstack(full), np.vstack([X[y == 0], X[y == 2]]))


def test_a_binary_boundary_has_the_colours_of_its_two_classes():
    X, y = datasets.pinwheel()
    plots.ambiguous_regions(X, y, AllPairs(SoftSVM()).fit(X, y))
    lines = {line.get_label(): line for line in plt.gca().lines}
    for a, c in [(0, 1), (0, 2), (1, 2)]:
        line = lines[f"{a} vs {c}"]
        own = {lines[f"class {label}"].get_color() for label in (a, c)}
        assert {line.get_color(), line.get_gapcolor()} == own


def test_the_dotted_boundary_is_where_the_two_highest_scores_are_equal():
    X, y = datasets.fan()
    model, ax = MulticlassSVM(lam=0.01, bias=True).fit(X, y), plots.style.axes()
    plots.style.frame(ax, X, ((-6, 6), (-3, 7)))
    _, *parts = multiclass.dotted_boundary(ax, model, "before")
    assert len(parts) == 3
    for part in parts:
        ranked = np.sort(model.class_scores(np.vstack(part.get_segments())), axis=1)
        np.testing.assert_allclose(ranked[:, -1], ranked[:, -2], atol=1e-9)


def test_every_class_vector_is_named():
    angles = np.arange(8) * np.pi / 4
    W = np.column_stack([np.cos(angles), np.sin(angles)])
    plots.class_vectors(W, range(8), W)
    assert {f"$w_{{{c}}}$" for c in range(8)} <= {text.get_text() for text in plt.gca().texts}


@pytest.mark.parametrize("seed", range(3))
def test_class_vectors_keep_their_proportions_and_stop_short_of_the_points(seed):
    X, y = datasets.fan(seed=seed)
    W = MulticlassSVM(lam=0.01).fit(X, y).coef_
    plots.class_vectors(X, y, W)
    tips = np.array([text.xy for text in plt.gca().texts if not text.get_text()])
    np.testing.assert_allclose(tips / np.linalg.norm(tips), W / np.linalg.norm(W))
    shafts = np.vstack([share * tips for share in np.linspace(0, 1, 50)])
    assert np.linalg.norm(shafts[:, None] - X, axis=2).min() > 0.2


def test_each_side_of_a_pairwise_boundary_names_the_class_that_wins_there():
    X, y = datasets.pinwheel()
    model = AllPairs(SoftSVM(lam=0.01)).fit(X, y)
    plots.pairwise_votes(X, y, model, [0.5, -0.2])
    labels = plt.gcf().axes[0].texts
    assert len(labels) == 6
    for i, text in enumerate(labels):
        place = np.add(text.xy, 0.01 * np.array(text.xyann))
        second_wins = int(model.estimators_[i // 2].decision_function([place])[0] > 0)
        assert text.get_text() == f"{model.pairs_[i // 2][second_wins]} wins"


@pytest.mark.parametrize(
    ("x", "wins"), [([0.5, -0.2], {(0, 1), (1, 2), (2, 0)}), ([4, 2], {(0, 1), (0, 2), (2, 1)})]
)
def test_the_arrow_of_a_vote_goes_from_the_winner_to_the_loser(x, wins):
    X, y = datasets.pinwheel()
    plots.pairwise_votes(X, y, AllPairs(SoftSVM(lam=0.01)).fit(X, y), x)
    graph = plt.gcf().axes[1]
    nodes = [tuple(line.get_xydata()[0]) for line in graph.lines]
    arrows = [text for text in graph.texts if not text.get_text()]
    assert {(nodes.index(arrow.xyann), nodes.index(arrow.xy)) for arrow in arrows} == wins


def test_the_legend_of_curves_does_not_cover_a_mark():
    plots.curves([0, 1], {"up": [0, 1], "down": [1, 0]}, xlabel="", ylabel="", marks={"tie": 0.5})
    ax = plt.gca()
    ax.figure.canvas.draw()
    assert not ax.get_legend().get_window_extent().overlaps(ax.get_window_extent())


def test_the_loss_bar_is_as_long_as_the_hinge():
    cost, scores = [[0, 3, 1], [1, 0, 1], [2, 0.5, 0]], [1.0, 2.0, 2.5]
    plots.score_bars({"case": scores}, actual=1, cost=cost)
    bar = plt.gca().lines[-1].get_ydata()
    assert np.ptp(bar) == losses.multiclass_hinge([scores], [1], cost)[0] == 2


def test_the_wrong_kind_of_model_is_named():
    X, y = datasets.fan()
    with pytest.raises(ValueError, match="fitted OneVsAll or AllPairs"):
        plots.binary_classifiers(X, y, OneVsAll(SoftSVM()))
    with pytest.raises(ValueError, match="three classes"):
        plots.pairwise_votes(X, y, OneVsAll(SoftSVM()).fit(X, y), [0, 0])
    with pytest.raises(ValueError, match="each class"):
        plots.class_vectors(X, y, np.eye(2))
