"""Moving, adding, removing and relabelling points: by mouse, by keyboard and from code."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecturelib.explore.controls import round_step
from lecturelib.explore.number_box import NumberBox, read_number
from lecturelib.explore.points import Points
from lecturelib.plots import style

_REACH = 11  # how near to a point the pointer must be, in pixels of the page


class Editor:
    """Changes a figure's points. One of them is selected, and the boxes show that one."""

    def __init__(self, points: Points, ax: Axes, changed: Callable[[], None]) -> None:
        self._points, self._ax, self._changed = points, ax, changed
        self._start = points.X.copy(), points.y.copy()
        self._row, self._showing = 0, False
        self._grip: np.ndarray | None = None  # from the pointer to the point being dragged
        limits = np.array([ax.get_xlim(), ax.get_ylim()])
        steps = np.array([round_step(high - low) for low, high in limits])
        # A dragged point lands on round numbers, less than two pixels apart.
        self._digits = [round(-np.log10(round_step((high - low) / 3))) for low, high in limits]
        self._low = self._rounded(np.ceil(limits[:, 0] / steps) * steps)
        self._high = self._rounded(np.floor(limits[:, 1] / steps) * steps)
        self._which = NumberBox("row", lambda row: self._select(int(row)), step=1, whole=True)
        self._place = [
            NumberBox(name, partial(self._typed, axis), (self._low[axis], self._high[axis]), step)
            for axis, (name, step) in enumerate(zip(("across", "up"), steps, strict=True))
        ]
        options = [(str(label), c) for c, label in enumerate(points.classes.tolist())]
        self._class = widgets.Dropdown(options=options, description="class")
        add = widgets.Button(description="Add", tooltip="Add a point in the middle")
        self._remove = widgets.Button(description="Remove", tooltip="Remove the selected point")
        add.on_click(lambda _: self.add(self._rounded(limits.mean(axis=1)), points.y[self._row]))
        self._remove.on_click(lambda _: self.remove(self._row))
        fields = [self._which, *self._place, self._class]
        self.widget = widgets.HBox([*fields, add, self._remove]).add_class("lecturelib-editor")
        self._show()
        self._class.observe(self._chosen, "value")

    def move(self, row: int, x: ArrayLike) -> None:
        """Put the point in this row at x."""
        self._points.X[self._checked(row)] = self._inside(x)
        self._select(row)

    def add(self, x: ArrayLike, label: Any) -> None:
        """Add a point as the last row."""
        x, label, points = self._inside(x), self._known(label), self._points
        points.X, points.y = np.vstack([points.X, x]), np.append(points.y, label)
        self._select(-1)

    def remove(self, row: int) -> None:
        """Delete a row, unless it is the only one. Later rows move up by one."""
        row, points = self._checked(row), self._points
        if len(points.X) > 1:
            points.X, points.y = np.delete(points.X, row, axis=0), np.delete(points.y, row)
        self._select(min(row, len(points.X) - 1))

    def relabel(self, row: int, label: Any) -> None:
        """Give a row another of the figure's classes."""
        self._points.y[self._checked(row)] = self._known(label)
        self._select(row)

    def reset(self) -> None:
        """Bring back the points that the figure started with."""
        self._points.X, self._points.y = (array.copy() for array in self._start)
        self._select(0)

    def mark(self) -> None:
        """Draw a frame about the selected point."""
        look: dict[str, Any] = dict(color=style.ACCENT, markerfacecolor="none", markersize=15)
        self._ax.plot(*self._points.X[self._row], "s", label="selected", zorder=6, **look)

    def pointer(self, event: dict[str, Any]) -> None:
        """Follow an event from ``pointer.js``, whose x and y are fractions of the picture."""
        box, points = self._ax.figure.bbox, self._points
        pixel = np.array([event["x"] * box.width, (1 - event["y"]) * box.height])
        x = self._ax.transData.inverted().transform(pixel)
        if event["type"] == "drag":
            if self._grip is not None:
                self.move(self._row, np.clip(self._rounded(x + self._grip), self._low, self._high))
            return
        self._grip = None
        distance = np.hypot(*(self._ax.transData.transform(points.X) - pixel).T)
        distance *= event["width"] / box.width
        distance[self._row] *= 0.6  # in a crowd, the selected point is the one most likely meant
        row = int(distance.argmin())
        own = points.y[row]
        other = points.classes[(points.classes.tolist().index(own) + 1) % len(points.classes)]
        if distance[row] > _REACH:
            if event["type"] == "press" and self._ax.bbox.contains(*pixel):
                x = np.clip(self._rounded(x), self._low, self._high)
                self.add(x, other if event["shift"] else own)
                self._grip = np.zeros(2)
        elif event["type"] == "remove":
            self.remove(row)
        elif event["shift"]:
            self.relabel(row, other)
        else:
            self._select(row)
            self._grip = points.X[row] - x

    def _typed(self, axis: int, number: float) -> None:
        # The other box shows a rounded number, which must not replace the exact one.
        x = self._points.X[self._row].copy()
        x[axis] = number
        self.move(self._row, x)

    def _chosen(self, change: Any) -> None:
        if not self._showing:
            self.relabel(self._row, self._points.classes[change.new])

    def _select(self, row: int) -> None:
        self._row = row % len(self._points.X)
        self._show()
        self._changed()

    def _show(self) -> None:
        points, self._showing = self._points, True
        self._which.ends = 0, len(points.X) - 1
        self._which.show(self._row)
        x = points.X[self._row]
        for box, exact, rounded in zip(self._place, x, self._rounded(x), strict=True):
            box.show(exact if read_number(box.value) == exact else rounded)  # as it was typed
        self._class.value = points.classes.tolist().index(points.y[self._row])
        self._remove.disabled = len(points.X) == 1
        self._showing = False

    def _rounded(self, x: np.ndarray) -> np.ndarray:
        return np.array([round(v, digits) for v, digits in zip(x, self._digits, strict=True)]) + 0.0

    def _checked(self, row: int) -> int:
        n = len(self._points.X)
        if not (isinstance(row, int | np.integer) and -n <= row < n):
            raise ValueError(f"There is no row {row!r}. The rows run from 0 to {n - 1}.")
        return row % n

    def _inside(self, x: ArrayLike) -> np.ndarray:
        x = np.asarray(x, dtype=float)
        if x.shape != (2,) or not np.all((self._low <= x) & (x <= self._high)):
            (left, bottom), (right, top) = self._low, self._high
            raise ValueError(
                f"{x.tolist()} is not a place in the picture. Give two numbers: the first from "
                f"{left:g} to {right:g}, and the second from {bottom:g} to {top:g}."
            )
        return x

    def _known(self, label: Any) -> Any:
        classes = self._points.classes
        if label not in classes.tolist():
            raise ValueError(f"There is no class {label!r}. Choose one of {classes.tolist()}.")
        return classes[classes.tolist().index(label)]
