"""What a live figure puts on the page: the picture, the controls, the numbers and the words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

from lecturelib.explore.editor import Editor
from lecturelib.explore.number_box import NumberBox
from lecturelib.explore.slider_row import SLIDERS, SliderRow
from lecturelib.plots.text import rounded

_HERE = Path(__file__).parent
_HINT = (
    '<div class="lecturelib-hint">Drag a point to move it, Shift-click it to relabel it, '
    "right-click it to remove it. Click on empty space to add a point of the nearest point's "
    "class, or Shift-click for the other class.</div>"
)
_NO_ANSWER = (
    '<p role="alert">The kernel has not answered, so this figure is out of date. '
    "If a cell is running, wait for it. If the kernel has stopped, run the cells again from the "
    "top.</p>"
)


class Page:
    """The widgets of one figure. ``root`` holds them all."""

    def __init__(
        self,
        title: str,
        width: int,
        controls: Sequence[widgets.Widget],
        editor: Editor | None,
        reset: Callable[[], None],
        suit: Callable[[float], None] = lambda density: None,
    ) -> None:
        self.picture = widgets.Image(format="jpeg")
        self.numbers = widgets.HTML().add_class("lecturelib-numbers")
        self.words = widgets.HTML().add_class("lecturelib-words")
        self._sentences: Sequence[str] = []
        rows = [SliderRow(c) if isinstance(c, SLIDERS) else c for c in controls]
        button = widgets.Button(description="Reset", tooltip="Go back to the start")
        button.on_click(lambda _: reset())
        below = [editor.widget, widgets.HTML(_HINT)] if editor else []
        notice = widgets.HTML(_NO_ANSWER).add_class("lecturelib-notice")
        main = widgets.VBox([notice, self.picture, *below], layout={"width": f"{width}px"})
        # What changes in height comes last, so that no control moves under the reader's hand.
        side = [widgets.VBox([*rows, button]), widgets.VBox([self.numbers, self.words])]
        css = (_HERE / "live.css").read_text(encoding="utf-8")
        # A front end without anywidget shows an error in the script's place, so that is hidden.
        hidden = widgets.Box([widgets.HTML(f"<style>{css}</style>"), *_script(title, editor, suit)])
        hidden.layout.display = "none"
        self.root = widgets.Box([main, widgets.Box(side).add_class("lecturelib-side"), hidden])
        self.root.add_class("lecturelib-live")
        for widget in descendants(self.root):
            if isinstance(widget, NumberBox):
                widget.say = self._add_words

    def show(self, jpeg: bytes, numbers: Mapping[str, Any], words: Sequence[str]) -> None:
        """Send a frame to the browser."""
        self.picture.value = jpeg
        rows = (
            f'<tr><th scope="row">{escape(name)}</th><td>{escape(written(value))}</td></tr>'
            for name, value in numbers.items()
        )
        self.numbers.value = f"<table>{''.join(rows)}</table>"
        self._sentences = words
        self._add_words()

    def _add_words(self, *extra: str) -> None:
        """Show the frame's words, and these as well until the next frame."""
        sentences = (f"<p>{escape(sentence)}</p>" for sentence in (*self._sentences, *extra))
        self.words.value = "".join(sentences)

    def close(self) -> None:
        """Free every widget."""
        for widget in descendants(self.root):
            for part in (widget.layout, getattr(widget, "style", widget), widget):
                part.close()


def descendants(widget: Any) -> Iterator[Any]:
    """A widget and all that it holds."""
    for child in getattr(widget, "children", ()):
        yield from descendants(child)
    yield widget


def written(value: Any) -> str:
    """A number as a live figure shows it: three decimals, or more if it is small.

    Examples
    --------
    >>> [written(value) for value in (3, 0.85714, 4.137e-5, -1e-16, float("nan"), None)]
    ['3', '0.857', '0.000041', '0.000', 'undefined', '–']
    """
    if value is None:
        return "–"
    if isinstance(value, float) and 1e-9 < abs(value) < 0.01:
        return rounded(value, 1 - int(np.floor(np.log10(abs(value)) + 1e-9)))
    return rounded(value)


def _script(
    title: str, editor: Editor | None, suit: Callable[[float], None]
) -> list[widgets.Widget]:
    try:
        from anywidget import AnyWidget
    except ImportError:
        return []

    class Pointer(AnyWidget):
        _esm = (_HERE / "pointer.js").read_text(encoding="utf-8")
        alt = traitlets.Unicode(title).tag(sync=True)
        editable = traitlets.Bool(editor is not None).tag(sync=True)
        density = traitlets.Float().tag(sync=True)  # of the screen; the browser sets it

    def follow(script: Pointer, event: dict[str, Any], _: Any) -> None:
        try:
            if editor and event["type"] != "ping":
                editor.pointer(event)
        finally:
            script.send("done")  # the browser holds back the next event until this arrives

    script = Pointer()
    script.on_msg(follow)
    script.observe(lambda change: suit(change.new), "density")
    return [script]
