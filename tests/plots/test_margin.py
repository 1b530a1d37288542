import matplotlib.pyplot as plt
import numpy as np

from lecturelib import HardSVM, datasets, plots


def test_the_segment_ends_at_the_foot_of_the_perpendicular():
    plots.distance_to_line([3, 2.75], plots.Line([3, 4], -10))
    (dots,) = [line for line in plt.gca().lines if line.get_marker() == "o"]
    np.testing.assert_allclose(dots.get_xydata(), [[1.8, 1.15], [3, 2.75]])


def test_a_candidate_line_is_drawn_where_f_is_zero():
    line = plots.Line([1, 2], -3)
    plots.candidate_lines([[0, 0], [2, 2]], [-1, 1], {"A": line})
    drawn = plt.gca().lines[-1]
    np.testing.assert_allclose(line([drawn.get_xy1(), drawn.get_xy2()]), 0, atol=1e-12)


def test_the_shaded_weights_are_those_that_meet_every_constraint():
    plots.weight_plane([[1, 0], [0, -1]], [1, -1], w=[1, 1])
    (region,) = plt.gca().collections[0].get_paths()
    inside = region.contains_points([(1.1, 1.1), (0.9, 1.1), (1.1, 0.9)])
    assert inside.tolist() == [True, False, False]


def test_each_model_gets_its_own_decision_boundary():
    models = [HardSVM().fit(*datasets.blobs(6, seed=seed)) for seed in range(3)]
    plots.boundaries(*datasets.blobs(), models)
    for model, drawn in zip(models, plt.gca().collections, strict=True):
        f = model.decision_function(np.vstack(drawn.get_segments()))
        np.testing.assert_allclose(f, 0, atol=1e-9)
