"""A live figure as the outputs of a cell, arranged so that a saved notebook still shows it.

JupyterLab prefers a widget to a picture in the same output, even when the widget's kernel has gone.
So there are three outputs: a style sheet, the widgets, and the still picture. ``live.css``, which
is inside the widgets, hides the still while they work. The style sheet, which is saved with the
notebook, hides the widgets' output while they do not. A notebook that is not trusted shows neither
style sheets nor widgets, which leaves the still.
"""

from collections.abc import Callable
from uuid import uuid4

from IPython.display import publish_display_data

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

_STYLE = """<style class="lecturelib-saved">
.jp-OutputArea-child:has(.lecturelib-saved),
.jp-OutputArea-child:has(.lecturelib-saved) + :not(:has(.lecturelib-live)) { display: none; }
</style>"""


def publish(model_id: str, still: Callable[[], tuple[bytes, int]], text: str) -> None:
    """Add the three outputs to the running cell. ``still`` gives a PNG and its width."""
    # The style sheet is no result, and `course.record` does not store it. It is sent as an update
    # to an empty output, because nbval compares outputs with the stored ones and ignores updates.
    place, marked = {"display_id": uuid4().hex}, {"lecturelib": {"store": False}}
    publish_display_data({}, marked, transient=place)
    publish_display_data({"text/html": _STYLE}, marked, transient=place, update=True)
    # Written out, since ipywidgets 7 has no _repr_mimebundle_.
    view = {"version_major": 2, "version_minor": 0, "model_id": model_id}
    publish_display_data({WIDGET_VIEW: view}, dict(marked))
    png, width = still()
    publish_display_data({"image/png": png, "text/plain": text}, {"image/png": {"width": width}})
