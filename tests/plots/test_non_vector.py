import numpy as np
import pytest
from numpy.testing import assert_allclose

from lecturelib import kernels, plots


@pytest.mark.parametrize("k", [1, 2, 3, 9])
def test_the_dots_add_up_to_the_spectrum_kernel(k):
    ax = plots.style.axes()
    plots.shared_substrings("banana", "an ananas", k, ax=ax)
    dots = np.asarray(ax.collections[0].get_offsets(), dtype=int)
    assert len(dots) == kernels.Spectrum(k, normalize=False)(["banana"], ["an ananas"]).item()
    assert all("banana"[i] == "an ananas"[j] for j, i in dots)


def test_each_character_stands_on_its_value():
    ax = plots.style.axes()
    plots.shaded_text(["a$", "xyz"], [[1, 2], [3, 4, -5]], ["one", "two"], scale="f", ax=ax)
    cells = ax.collections[0].get_array()
    assert cells[::2].tolist() == [[1, 2, None], [3, 4, -5]]
    assert [text.get_text() for text in ax.texts] == ["a", r"\$", "x", "y", "z"]
    with pytest.raises(ValueError, match="one for each character"):
        plots.shaded_text(["ab"], [[1]], ["one"], scale="f")


def test_tracks_go_to_the_panel_of_their_class():
    X, panels = [np.eye(2), np.ones((3, 2)), np.zeros((4, 2))], plots.panels(2)
    plots.tracks(X, ["b", "a", "b"], ax=panels)
    drawn = {ax.get_title(): list(map(len, ax.collections[0].get_segments())) for ax in panels}
    assert drawn == {"a": [3], "b": [2, 4]}


def test_links_join_the_matched_points():
    s, t, panels = np.array([[0, 0], [2, 0]]), np.array([[0, 1], [1, 1], [2, 1]]), plots.panels(2)
    plots.alignment(s, t, [[0, 0, 1], [0, 0, 0]], ax=panels)
    links = panels[0].collections[0]
    assert_allclose(np.array(links.get_segments())[links.get_alpha() > 0], [[s[0], t[2]]])
    with pytest.raises(ValueError, match="2 rows of 3"):
        plots.alignment(s, t, np.ones((3, 2)))


def test_only_shared_colours_are_filled():
    pair, panels = {"name": "pair", "labels": "ab", "edges": [(0, 1)]}, plots.panels(2)
    plots.refinement([pair, pair], [[["x", "y"]], [["z", "x"]]], ax=panels)
    (x, y), (z, again) = (ax.collections[1].get_facecolor().tolist() for ax in panels)
    assert x == again != y == z == [1, 1, 1, 1]


def test_nodes_are_drawn_apart_even_if_not_joined():
    ax = plots.style.axes()
    plots.draw_graph({"labels": "abcd", "edges": [(0, 1), (1, 2)]}, ax=ax)
    a, b, c, d = np.asarray(ax.collections[1].get_offsets())
    assert 0.8 < np.linalg.norm(a - b) < 1.2 < np.linalg.norm(a - c) < np.linalg.norm(b - d)
