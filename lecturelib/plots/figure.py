"""How a figure reaches the notebook: sharp, opaque and small, with no global setting."""

import io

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
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(
        full,
        format="png",
        dpi=_DPI * _SHARPNESS,
        facecolor="white",
        bbox_inches="tight",
        pil_kwargs={"compress_level": 0},
    )
    image = Image.open(full).convert("RGB")
    # 256 colours take less than half the bytes. Pillow's other methods turn white into grey.
    image.quantize(256, Image.Quantize.MAXCOVERAGE).save(small, format="png")
    return small.getvalue(), image.width // _SHARPNESS
