import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturelib import SoftSVM, kernels, plots


def test_the_arrows_end_at_w_and_at_its_projection():
    plots.span_split([[-2, -1], [4, 2]], [-1, 1], w=[0, 1])
    arrows = [text for text in plt.gcf().axes[0].texts if text.arrow_patch]
    np.testing.assert_allclose([arrow.xy for arrow in arrows], [(0.4, 0.2), (0, 1), (0, 1)])


def test_points_that_span_the_plane_leave_nothing_to_split():
    with pytest.raises(ValueError, match="one line through the origin"):
        plots.span_split([[1, 0], [0, 1]], [-1, 1], w=[0, 1])


def test_the_bumps_and_the_offset_add_up_to_f():
    x, y = np.array([[0.0], [1], [1.5], [3]]), [1, -1, -1, 1]
    svm = SoftSVM(lam=0.01, kernel=kernels.RBF()).fit(x, y)
    plots.kernel_terms(x, y, svm)
    lines = plt.gca().lines
    terms = [line.get_ydata() for line in lines if "a_i" in line.get_label()]
    (f,) = [line.get_ydata() for line in lines if line.get_label() == "$f(x)$"]
    np.testing.assert_allclose(np.sum(terms, axis=0) + svm.intercept_, f, atol=1e-12)


def test_the_training_points_are_drawn_on_the_first_function():
    functions = {"square": lambda X: X[:, 0] ** 2, "zero": lambda X: 0 * X[:, 0]}
    plots.function_values([1, 2, 3], [-1, 1, 1], functions)
    drawn = {line.get_label(): line.get_xydata() for line in plt.gca().lines}
    assert drawn["y = +1"].tolist() == [[2, 4], [3, 9]]
    np.testing.assert_allclose(drawn["square"][:, 1], drawn["square"][:, 0] ** 2)
