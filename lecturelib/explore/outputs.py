"""A live figure as the outputs of a cell, arranged so that a saved notebook still shows it.

JupyterLab prefers a widget to a picture in the same output, even when the widget's kernel has gone.
So there are three outputs: the widgets, a note on how to make the figure live, and the still
picture. ``live.css``, which is inside the widgets, hides the other two while the widgets work. A
style rule in the note, which is saved with the notebook, hides the error that stands in place of
widgets that have gone. A notebook that is not trusted shows neither the widgets nor that error.
"""

from collections.abc import Callable
from uuid import uuid4

from IPython.display import publish_display_data

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

NOTE = "This is a still picture. To make it live, run the cells from the top down to this one."
_NOTE_HTML = f"""<em class="lecturelib-note">{NOTE}</em><style>
.jp-OutputArea-child:has(+ * .lecturelib-note):not(:has(.lecturelib-live)) {{ display: none; }}
</style>"""


def publish(model_id: str, still: Callable[[], tuple[bytes, int]], text: str) -> None:
    """Add the three outputs to the running cell. ``still`` gives a PNG and its width."""
    unstored = {"lecturelib": {"store": False}}  # `lecturelib record` keeps the still alone
    # Written out, since ipywidgets 7 has no _repr_mimebundle_.
    view = {"version_major": 2, "version_minor": 0, "model_id": model_id}
    publish_display_data({WIDGET_VIEW: view}, dict(unstored))
    png, width = still()
    # nbval compares a cell's outputs with the stored ones. It ignores widgets, empty outputs and
    # updates, so the note is sent as an update to an empty output.
    place = {"display_id": uuid4().hex}
    publish_display_data({}, unstored, transient=place)
    publish_display_data({"text/html": _NOTE_HTML}, unstored, transient=place, update=True)
    publish_display_data({"image/png": png, "text/plain": text}, {"image/png": {"width": width}})
