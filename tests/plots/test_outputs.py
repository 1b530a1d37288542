import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturelib import SVR, OneClassSVM, datasets, plots


def drawn(label):
    return [art for ax in plt.gcf().axes for art in ax.get_children() if art.get_label() == label]


def test_a_tube_shows_each_slack_at_its_length_and_rings_the_support():
    X = np.arange(8.0)[:, None]
    y = X[:, 0] + [0, 3, 0.1, -2, 0, 0.2, 0.3, 0]
    svr = SVR(epsilon=0.5).fit(X, y)
    plots.tube(X, y, svr)
    lengths = [np.ptp(segment[:, 1]) for segment in drawn("slack")[0].get_segments()]
    assert len(lengths) >= 2 and lengths == pytest.approx(svr.slack_[svr.slack_ > 0])
    assert drawn("support vector")[0].get_xdata().tolist() == svr.support_.tolist()


def test_exactly_the_novel_points_are_hollow():
    X, y = datasets.blobs()
    model = OneClassSVM(nu=0.3).fit(X)
    plots.accepted_region(X, y, model)
    hollow = [line.get_xydata() for line in plt.gca().lines if line.get_mfc() == "white"]
    novel = X[model.predict(X) < 0]
    assert len(novel) and sorted(np.vstack(hollow).tolist()) == sorted(novel.tolist())


def test_displays_mark_the_bars_that_differ():
    bars = datasets.segments().X
    plots.seven_segment_displays(datasets.digits().X[:1], bars[[7]], truth=bars[[4]])
    [extra] = drawn("on by mistake")
    assert extra.get_ydata().tolist() == [2, 2]  # the top bar
    assert [len(drawn(name)) for name in ("on", "off", "off by mistake")] == [2, 2, 2]


def test_a_trellis_puts_each_score_at_its_position_and_label():
    plots.trellis([[1, -2], [3, 4], [5, 6]], {"best": [0, 1, 1]}, ["a", "b"], ["x", "y", "z"])
    assert {text.get_position(): text.get_text() for text in plt.gca().texts}[0, 1] == "−2.00"
    assert drawn("best")[0].get_xydata().tolist() == [[0, 0], [1, 1], [2, 1]]


def test_wrong_shapes_are_named():
    with pytest.raises(ValueError, match=r"shape \(n, 1\)"):
        plots.tube(np.eye(2), [0, 1], SVR().fit(np.eye(2), [0, 1]))
    with pytest.raises(ValueError, match="needs 7 labels"):
        plots.seven_segment_displays(datasets.digits().X[:2], [0, 1])
