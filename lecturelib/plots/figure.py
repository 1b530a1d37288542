"""How a figure reaches the notebook: sharp, opaque and small, with no global setting."""

import io

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

_DPI = 100
_SHARPNESS = 2  # image pixels to a pixel of the page, for high-density screens


class CourseFigure(Figure):
    """A matplotlib figure that shows itself as a palette PNG at twice the page's resolution."""

    def _ipython_display_(self) -> None:
        from IPython.display import publish_display_data

        png, width = render(self)
        publish_display_data(
            {"image/png": png, "text/plain": "<Figure>"}, {"image/png": {"width": width}}
        )


def render(figure: Figure) -> tuple[bytes, int]:
    """The figure as a PNG, and the width in pixels at which to show it.

    Examples
    --------
    >>> png, width = render(Figure(figsize=(2, 1)).add_subplot().figure)
    >>> png[1:4]
    b'PNG'
    """
    full = io.BytesIO()
    figure.savefig(
        full,
        format="png",
        dpi=_DPI * _SHARPNESS,
        facecolor="white",
        bbox_inches="tight",
        pil_kwargs={"compress_level": 0},
    )
    image = Image.open(full).convert("RGB")
    return small_png(image), image.width // _SHARPNESS


def small_png(image: Image.Image) -> bytes:
    """An RGB image as a PNG of 256 colours, which halves its bytes, unless that would alter it."""
    # Pillow's other methods turn white into grey.
    reduced, png = image.quantize(256, Image.Quantize.MAXCOVERAGE), io.BytesIO()
    (image if _merges_areas(image, reduced) else reduced).save(png, format="png")
    return png.getvalue()


def _merges_areas(image: Image.Image, reduced: Image.Image) -> bool:
    """Whether two large areas, such as the tints of two classes, have become one colour."""
    colours, entries = (np.asarray(each)[::8, ::8] for each in (image, reduced))
    _, first, counts = np.unique(
        colours.reshape(-1, 3), axis=0, return_index=True, return_counts=True
    )
    large = entries.ravel()[first[counts > 0.02 * entries.size]]
    return len(set(large.tolist())) < len(large)
