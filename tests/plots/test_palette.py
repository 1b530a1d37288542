import io

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from lecturelib.plots.figure import render


def test_two_pale_areas_stay_apart_in_a_figure_of_many_colours():
    picture = np.random.default_rng(0).integers(0, 256, (60, 60, 3), dtype=np.uint8)
    picture[:20], picture[40:] = (217, 234, 243), (217, 240, 234)
    figure = Figure(figsize=(2, 2))
    figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[]).imshow(picture)
    image = Image.open(io.BytesIO(render(figure)[0])).convert("RGB")
    top, bottom = (image.getpixel((image.width // 2, image.height * k // 6)) for k in (1, 5))
    assert top != bottom
