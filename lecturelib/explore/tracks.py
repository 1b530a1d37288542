"""The live figure of the global alignment kernel."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from lecturelib import kernels
from lecturelib.explore import controls
from lecturelib.explore.live import Frame, Live
from lecturelib.plots import style
from lecturelib.plots.trajectories import alignment_axes, alignment_marks

_LONGEST = 60  # points; the links between longer tracks are slow to draw and hard to read


def alignment(
    s: ArrayLike, t: ArrayLike, *, gamma: float = 0.01, names: Sequence[str] | None = None
) -> Live:
    """Set γ, and see the fraction of K that comes from alignments containing each pair (i, j).

    The model is the kernel, a `kernels.GlobalAlignment`.

    Parameters
    ----------
    s, t : arrays of shapes (m, 2) and (m′, 2)
        Two trajectories in the plane, of up to 60 points each.
    gamma : float
        Where the slider starts.
    names : two strings, optional
        The names of the coordinates.

    Examples
    --------
    >>> live = alignment([[0, 0], [0, 0]], [[0, 0], [0, 0]])  # three alignments, equally good
    >>> round(live.numbers["best alignment's share of K"], 3)
    0.333
    """
    first, second = _read("s", s), _read("t", t)
    typical = cdist(first, second, "sqeuclidean").mean() or 1

    def setup(plane: Axes, grid: Axes) -> None:
        alignment_axes(plane, grid, first, second, names, scale=True)

    def draw(frame: Frame, gamma: float, backwards: bool) -> None:
        (plane, grid), s, t = frame.axes, first, second[::-1] if backwards else second
        cost = cdist(s, t, "sqeuclidean")
        # In logarithms, because at a large γ every alignment's product is too small for a float.
        log_kappa = -gamma * cost - np.log(2 - np.exp(-gamma * cost))
        through, log_K = _through(log_kappa, np.logaddexp)
        alignment_marks(plane, grid, s, t, np.exp(through - log_K))
        best_through, score = _through(-cost, max)
        i, j = np.nonzero(np.isclose(best_through, score, rtol=1e-12, atol=0))
        grid.plot(j + 1, i + 1, ".", color=style.COLORS[1], ms=6, label="DTW's alignment")
        frame.model = kernel = kernels.GlobalAlignment(gamma)
        frame.numbers = {
            "normalised K": kernel([s], [t]).item(),
            "exp(−γ DTW)": np.exp(gamma * score),
            "best alignment's share of K": np.exp(_through(log_kappa, max)[1] - log_K),
        }

    settings = {
        "gamma": controls.log_slider("γ", gamma, 1e-3 / typical, 1e3 / typical),
        "backwards": controls.switch("reverse t"),
    }
    title = "The global alignment kernel is a sum over all alignments"
    return Live(title, draw, settings, setup=setup, panels=2, size=(8.4, 3.9), legend_rows=1)


def _through(score: np.ndarray, join: Callable[..., float]) -> tuple[np.ndarray, float]:
    """The summed scores of alignments, joined over those through each cell, and over all."""

    def recursion(score: np.ndarray) -> np.ndarray:
        M = np.full(np.add(score.shape, 1), -np.inf)
        M[0, 0] = 0
        for i, j in np.ndindex(score.shape):
            M[i + 1, j + 1] = score[i, j] + join(join(M[i, j + 1], M[i + 1, j]), M[i, j])
        return M[1:, 1:]

    forwards = recursion(score)
    return forwards + np.flip(recursion(np.flip(score))) - score, forwards[-1, -1]


def _read(name: str, track: ArrayLike) -> np.ndarray:
    s = np.array(track, dtype=float)
    if s.ndim != 2 or s.shape[1] != 2 or not len(s):
        raise ValueError(
            f"{name} has shape {s.shape}. Give a row for each point, and two columns; for a "
            "series of numbers, make time the first column."
        )
    if not np.isfinite(s).all():
        raise ValueError(f"{name} holds NaN or infinity. Drop those points.")
    if len(s) > _LONGEST:
        raise ValueError(
            f"{name} has {len(s)} points, and this figure shows at most {_LONGEST}. Subsample both "
            f"tracks alike, as in {name}[::{-(-len(s) // _LONGEST)}]."
        )
    return s
