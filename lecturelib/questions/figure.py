"""A question's figure: what to draw, and the picture that is made of it when it is needed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any

import numpy as np

_DPI = 100
_SHARPNESS = 2  # image pixels to a pixel of the page
_SIZE = (3.9, 3.5)  # inches, for one panel; its text can then be read on a phone
_PANEL = (2.05, 2.15)  # for each of several panels, two in a row


@dataclass(frozen=True)
class Picture:
    """A PNG, its size on the page in pixels, and where each letter can be tapped.

    A spot is (left, top, width, height), as shares of the picture's width and height.
    """

    png: bytes
    width: int
    height: int
    spots: dict[str, tuple[float, float, float, float]]


@dataclass(frozen=True)
class Figure:
    """A figure that is drawn only when it is shown.

    Parameters
    ----------
    alt : str
        What it shows, in plain text: enough to answer the question without seeing it.
    draw : ``function(*axes)``
        Draws on one matplotlib axes for each panel.
    panels : int
        Several panels stand two in a row, and are titled A, B, C, ... unless ``draw`` titles them.
    points : dict, optional
        The place of each lettered point in a figure of one panel, so that it can be tapped.
    """

    alt: str
    draw: Callable[..., Any] = field(compare=False, repr=False)
    panels: int = 1
    points: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    def render(self) -> Picture:
        """Draw the figure."""
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from PIL import Image

        from lecturelib.plots.figure import small_png

        figure = self.drawn()
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        size = image.width // _SHARPNESS, image.height // _SHARPNESS
        return Picture(small_png(image), *size, self._spots(figure))

    def drawn(self) -> Any:
        """Return the matplotlib figure. Its layout is fixed, which is quick to draw."""
        import matplotlib.figure

        from lecturelib.plots import style

        rows = -(-self.panels // 2)
        size = _SIZE if self.panels == 1 else (2 * _PANEL[0], rows * _PANEL[1])
        figure = matplotlib.figure.Figure(size, _DPI * _SHARPNESS, facecolor="white")
        if self.panels == 1:
            axes = [figure.add_axes((0.14, 0.135, 0.83, 0.775))]
        else:
            top, bottom = 1 - 0.115 / rows, 0.11 / rows
            layout = figure.add_gridspec(
                rows, 2, left=0.07, right=0.985, top=top, bottom=bottom, wspace=0.19, hspace=0.3
            )
            axes = [figure.add_subplot(layout[i]) for i in range(self.panels)]
            for ax, letter in zip(axes, ascii_uppercase, strict=False):
                ax.set_title(letter, fontsize=11.5, fontweight="bold", color=style.INK, pad=4, y=1)
        self.draw(*map(style.axes, axes))
        return figure

    def _spots(self, figure: Any) -> dict[str, tuple[float, float, float, float]]:
        width, height = figure.bbox.size
        if self.panels > 1:
            boxes = {ax.get_title(): ax.bbox.bounds for ax in figure.axes}
        else:
            side = 0.3 * figure.dpi
            to_pixels = figure.axes[0].transData.transform
            boxes = {
                letter: (*(to_pixels([float(value) for value in x]) - side / 2), side, side)
                for letter, x in self.points.items()
            }
        spots = {}
        for letter, (x, y, across, up) in boxes.items():
            shares = x / width, 1 - (y + up) / height, across / width, up / height
            left, top, wide, high = (round(float(share), 4) for share in shares)
            spots[letter] = left, top, wide, high
        return spots
