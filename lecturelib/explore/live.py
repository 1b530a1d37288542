"""The mechanism behind every live figure: when a control changes, fit, draw and report."""

import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from IPython import get_ipython
from matplotlib.axes import Axes

from lecturelib import TooCloseToTellError, UncertifiedWarning
from lecturelib.explore.canvas import PAGE_DPI, Canvas
from lecturelib.explore.controls import check
from lecturelib.explore.editor import Editor
from lecturelib.explore.outputs import publish
from lecturelib.explore.page import Page, written
from lecturelib.explore.points import Points

_ONE_CLASS = (
    "Only one class is left, so there is nothing to separate. Relabel a point, or press Reset."
)
_TOO_CLOSE = (
    "The classes come so close that the computer's arithmetic cannot tell whether they touch."
)
_UNCERTIFIED = (
    "Rounding errors are too large here to prove that this model is the optimum. Choose a less "
    "extreme setting, or scale the features."
)


@dataclass
class Frame:
    """What a figure's ``draw`` function is given to draw on, and fills in."""

    axes: list[Axes]
    model: Any = None
    numbers: dict[str, Any] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)


class Live:
    """A figure that follows its controls. In a notebook it shows itself when it is made.

    Parameters
    ----------
    title : str
    draw : ``function(frame, **settings)``
        Fits, draws on ``frame.axes`` and fills in the rest of the `Frame`. If it raises a
        ``ValueError``, the figure shows what was drawn so far, with the error's words.
    controls : dict
        The name and the widget of each setting.
    points : Points, optional
        The data, for a figure of the plane.
    editable : bool
        Whether the reader may change the points, which must be drawn on the first axes.
    setup : ``function(*axes)``, optional
        Fixes the limits and draws what never changes. By default it is ``points.setup``.
    panels, size, legend_rows
        The number of axes, the picture's size in inches, and the rows kept for its legend.

    Attributes
    ----------
    model
        The model in the picture, or None if there is none.
    numbers : dict
        The numbers beside the picture, unrounded.
    message : str
        The words beside the picture.
    editor : Editor or None
        Has ``move(row, x)``, ``add(x, label)``, ``remove(row)`` and ``relabel(row, label)``.

    Examples
    --------
    >>> from lecturelib import explore
    >>> live = explore.slack([[0, 0], [2, 0]], [-1, 1])
    >>> live.set(C_mean=1000)
    >>> live.editor.move(1, [1, 0])
    >>> round(live.model.margin_, 6), live.X[1], live.settings
    (0.5, array([1., 0.]), {'C_mean': 1000.0})
    """

    def __init__(
        self,
        title: str,
        draw: Callable[..., None],
        controls: Mapping[str, Any],
        points: Points | None = None,
        *,
        editable: bool = False,
        setup: Callable[..., None] | None = None,
        panels: int = 1,
        size: tuple[float, float] = (6.0, 4.6),
        legend_rows: int = 2,
    ) -> None:
        if setup is None:
            if points is None:
                raise TypeError("A live figure needs points, or a setup function, for its limits.")
            setup = points.setup
        self._title, self._draw, self._controls, self._points = title, draw, dict(controls), points
        self._canvas = Canvas(title, setup, panels, size, legend_rows)
        self._start, self._held, self._shown_in = self.settings, False, None
        # JupyterLab delivers the controls' messages on a thread of their own.
        self._lock = threading.RLock()
        self.editor = None
        if editable and points:
            self.editor = Editor(points, self._canvas.axes[0], self._refresh)
        width = round(size[0] * PAGE_DPI)
        self._page = Page(
            title, width, list(controls.values()), self.editor, self.reset, self._suit
        )
        self.numbers: dict[str, Any] = {}
        self._refresh()
        for control in controls.values():
            control.observe(lambda _: self._refresh(), "value")
        if shell := get_ipython():
            self._ipython_display_()
            self._shown_in = shell.execution_count

    @property
    def settings(self) -> dict[str, Any]:
        """The value of each control."""
        return {name: control.value for name, control in self._controls.items()}

    @property
    def X(self) -> np.ndarray | None:
        """A copy of the points in the picture."""
        return self._points.X.copy() if self._points else None

    @property
    def y(self) -> np.ndarray | None:
        """A copy of their labels."""
        return self._points.y.copy() if self._points else None

    def set(self, **settings: Any) -> None:
        """Move controls, named as in `settings`."""
        for name, value in settings.items():
            if name not in self._controls:
                raise ValueError(f"There is no setting {name!r}. Choose from {[*self._controls]}.")
            check(name, self._controls[name], value)
        with self.one_frame():
            for name, value in settings.items():
                self._controls[name].value = _plain(value)

    def reset(self) -> None:
        """Go back to the settings and the points that the figure started with."""
        with self.one_frame():
            for name, value in self._start.items():
                self._controls[name].value = value
            if self.editor:
                self.editor.reset()

    def still(self) -> tuple[bytes, int]:
        """The figure and its numbers as a PNG, and the width in pixels at which to show it."""
        with self._lock:
            return self._canvas.still(self._rows(), textwrap.fill(self.message, 32))

    def close(self) -> None:
        """Replace the widgets by the still picture. The model and numbers can still be read."""
        self._page.close()

    def _suit(self, density: float) -> None:
        with self._lock:
            if self._canvas.suit(density):
                self._page.picture.value = self._canvas.jpeg()

    @contextmanager
    def one_frame(self) -> Iterator[None]:
        """Draw once, at the end of the ``with`` block, however many changes are made in it."""
        with self._lock:
            held, self._held = self._held, True
            try:
                yield
            finally:
                self._held = held
                self._refresh()

    def _refresh(self) -> None:
        # This blocks on purpose. A control sends nothing more until the kernel has dealt with its
        # last message, and then sends only its newest value: that is what drops stale frames.
        with self._lock:
            if self._held:
                return
            self._canvas.clear()
            frame = self._frame()
            if self.editor:
                self.editor.mark()
            self.model, self.message = frame.model, " ".join(frame.words)
            # With no model the table keeps its rows, and loses its values.
            numbers = frame.numbers or dict.fromkeys(self.numbers)
            self.numbers = {name: _plain(value) for name, value in numbers.items()}
            self._page.show(self._canvas.jpeg(), self.numbers, frame.words)

    def _frame(self) -> Frame:
        frame, points = Frame(self._canvas.axes), self._points
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UncertifiedWarning)
            try:
                if points and len(np.unique(points.y)) < 2:
                    points.draw(frame.axes[0])
                    raise ValueError(_ONE_CLASS)
                self._draw(frame, **self.settings)
            except (ValueError, MemoryError) as error:
                words = _TOO_CLOSE if isinstance(error, TooCloseToTellError) else str(error)
                frame = Frame(frame.axes, words=[words])
        for each in caught:
            words = _UNCERTIFIED if each.category is UncertifiedWarning else str(each.message)
            frame.words += [words] if words not in frame.words else []
        frame.words += points.notes if points else []
        return frame

    def _rows(self) -> list[tuple[str, str]]:
        settings = [
            (control.description, _short(value) if isinstance(value, float) else str(value))
            for control in self._controls.values()
            if not isinstance(value := control.value, bool | list)
        ]
        return settings + [(name, written(value)) for name, value in self.numbers.items()]

    def __repr__(self) -> str:
        rows = [f"{name}: {value}" for name, value in self._rows()]
        return "\n".join([f"<Live figure: {self._title}>", *rows, self.message]).strip()

    def _ipython_display_(self) -> None:
        # As the value of the cell that made it, the figure is on the page already.
        if self._shown_in == get_ipython().execution_count:
            return
        publish(self._page.root.model_id, self.still, repr(self))


def _short(value: float) -> str:
    """Three digits, or all of them for a value that has up to six, such as a typed one."""
    texts = [f"{value:.{digits}g}" for digits in (3, 6)]
    return next((text for text in texts if float(text) == value), texts[0])


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
