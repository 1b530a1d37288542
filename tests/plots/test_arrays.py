import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from lecturelib import datasets, plots
from lecturelib.plots.figure import render
from lecturelib.plots.text import rounded


def test_the_stored_picture_is_opaque_faithful_and_small():
    plots.decision_boundary(*datasets.blobs(), plots.Line([1, 1]), title="A street")
    plt.gcf().canvas.draw()  # the layout settles on the first drawing
    png, width = render(plt.gcf())
    plain = io.BytesIO()
    plt.savefig(plain, dpi=200, bbox_inches="tight")
    image = Image.open(io.BytesIO(png))
    ours, full = (np.asarray(i.convert("RGB"), dtype=int) for i in (image, Image.open(plain)))
    assert not image.has_transparency_data and image.width // 2 == width
    assert ours[0, 0].tolist() == [255, 255, 255]
    assert np.abs(ours - full).max() <= 3  # of 255: the palette may shift a tint, but not visibly
    assert len(png) < len(plain.getvalue()) / 2


def test_heatmap_puts_row_i_column_j_in_its_cell():
    plots.heatmap([[1, 2, 3], [4, 5, 6]], ["a", "b"], list("xyz"), xlabel="across", ylabel="down")
    ax = plt.gca()
    assert {t.get_position(): t.get_text() for t in ax.texts}[2, 0] == "3"
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["a", "b"]
    assert ax.yaxis_inverted() and ax.get_ylabel() == "down"


def test_signed_images_share_a_scale_centred_on_zero():
    plots.images([[0, 1, 2, 3], [-1, 0, 0, 0]], ["a", "b"])
    assert [ax.images[0].get_clim() for ax in plt.gcf().axes] == [(-3, 3)] * 2


def test_images_have_one_labelled_scale_that_covers_them_all():
    plots.images([[0, 1, 2, 3], [-1, 0, 0, 0]], scale="weight")
    _, _, bar = plt.gcf().axes
    assert (bar.get_ylabel(), bar.get_ylim()) == ("weight", (-3, 3))


@pytest.mark.parametrize(
    ("side", "scale", "labels"),
    [(2, None, []), (2, "cost", ["cost"]), (20, None, ["value"]), (20, "cost", ["cost"])],
)
def test_a_heatmap_never_has_an_unlabelled_scale(side, scale, labels):
    plots.heatmap(np.eye(side), xlabel="across", ylabel="down", scale=scale)
    assert [bar.get_ylabel() for bar in plt.gca().child_axes] == labels


def test_rows_of_a_large_heatmap_have_whole_numbers():
    plots.heatmap(np.ones((14, 40)), xlabel="across", ylabel="down")
    assert (plt.gca().get_yticks() % 1 == 0).all()


def test_curves_draw_their_values_and_marks():
    plots.curves([1, 10], {"a": [3, 4]}, xlabel="C", ylabel="n", logx=True, marks={"best": 5})
    curve, mark = plt.gca().lines
    assert curve.get_xydata().tolist() == [[1, 3], [10, 4]] and mark.get_xdata() == [5, 5]
    assert plt.gca().get_xscale() == "log"


@pytest.mark.parametrize("value", [0, 0.125, -0.375, 0.005, 2.5])
@pytest.mark.parametrize("digits", [0, 2])
def test_noise_does_not_change_what_is_printed(value, digits):
    assert rounded(value - 1e-10, digits) == rounded(value + 1e-10, digits)


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda: plots.images(np.ones((2, 5))), "not a square"),
        (lambda: plots.images(np.ones((2, 4)), ["a"]), "1 captions for 2"),
        (lambda: plots.heatmap(np.eye(2), ["a"], xlabel="", ylabel=""), "1 names"),
        (lambda: plots.curves([1, 2], {"a": [1]}, xlabel="", ylabel=""), "1 values for 2"),
        (lambda: plots.print_table({"a": [1], "b": []}), "differ in length"),
    ],
)
def test_bad_input_is_explained(draw, words):
    with pytest.raises(ValueError, match=words):
        draw()
