"""Time each live figure in a real JupyterLab, against ``interact`` drawing the same content.

A move is timed in the page, from the key press or the drag until the new picture is painted.
"""

import gc
from collections import defaultdict
from statistics import median
from typing import Any

import psutil

from tests.explore.examples import EXAMPLES, SETUP, make
from tests.explore.lab import DENSITY, Notebook, chromium, jupyter

# A shared machine has slow spells, so each figure's moves are spread over several passes.
PASSES, MOVES, WARM_UP = 3, 10, 2

# The tests' examples, but with as much data as the chapter has where that is more.
MOONS = "*datasets.moons(60, 0.3), test=datasets.moons(2000, 0.3, seed=100)"
CLOUDS = "[[-1, -0.6], [1, -0.6], [0, 1.1]], spread=0.9"
FIGURES = EXAMPLES | {
    "margin": "explore.margin(*datasets.penguins("
    "['Adelie', 'Gentoo'], ['bill_depth_mm', 'body_mass_g']))",
    "basis": f"explore.basis({MOONS})",
    "kernel": f"explore.kernel({MOONS})",
    "costs": f"explore.costs(*datasets.blobs(90, {CLOUDS}), "
    f"test=datasets.blobs(900, {CLOUDS}, seed=1))",
    "approximation": "explore.approximation(*datasets.checkerboard(400), "
    "test=datasets.checkerboard(2000, seed=1))",
}

# The usual recipe: the same fit and the same marks, on a new figure at matplotlib's defaults.
INTERACT = """
import ipywidgets, matplotlib.pyplot as plt
from lecturelib.explore.live import Frame

@ipywidgets.interact(move=(0, 10))
def _(move):
    old = live._canvas
    figure, [axes] = plt.subplots(
        1, len(old.axes), figsize=old.figure.get_size_inches(), squeeze=False
    )
    old.setup(*axes)
    frame = Frame(list(axes))
    live._draw(frame, **live.settings)
    figure.legends.clear()
    figure.legend(loc="lower center", ncols=4)
    plt.show()
    print(frame.numbers)
"""

TIME_ONE_MOVE = """async (cell, [how, sign, place]) => {
    const old = cell.querySelector(".jp-OutputArea img"), source = old.src;
    const painted = new Promise((done, fail) => {
        const watch = new MutationObserver(() => {
            const picture = cell.querySelector(".jp-OutputArea img");
            if (!picture || (picture === old && picture.src === source)) return;
            watch.disconnect();
            picture.decode().then(() => requestAnimationFrame(done), fail);
        });
        watch.observe(cell, {subtree: true, childList: true, attributeFilter: ["src"]});
    });
    const start = performance.now();
    if (how === "slider") {
        const key = sign > 0 ? "ArrowRight" : "ArrowLeft";
        cell.querySelector("[role=slider]").dispatchEvent(new KeyboardEvent("keydown", {key}));
    } else if (how === "drag") {
        const where = {clientX: place[0] + 8 * sign, clientY: place[1], isPrimary: true};
        old.dispatchEvent(new PointerEvent("pointermove", where));
    } else {
        const box = cell.querySelectorAll(".widget-text input")[1];
        box.value = Number(box.value) + sign;
        box.dispatchEvent(new Event("change", {bubbles: true}));
    }
    await painted;
    return performance.now() - start;
}"""


def latency(notebook: Notebook, cell: Any, how: str, place: Any = None) -> list[float]:
    """The milliseconds of each move, to and fro."""
    times = []
    for move in range(WARM_UP + MOVES):
        notebook.page.wait_for_timeout(100)
        times.append(cell.evaluate(TIME_ONE_MOVE, [how, (-1) ** move, place]))
    return times[WARM_UP:]


def time_live(notebook: Notebook, index: int) -> tuple[str, list[float]]:
    """Move the figure's first slider or, if it has none, a point or a number."""
    figure, cell = notebook.figure(index), notebook.visit(index)
    # The frame that suits the screen must not be taken for the answer to a move.
    notebook.until(f"{DENSITY} > 0")
    if figure.get_by_role("slider").count():
        return "slider", latency(notebook, cell, "slider")
    if not notebook.ask("live.editor is not None"):
        return "number", latency(notebook, cell, "number")
    place = notebook.place(figure, notebook.ask("live.X[0].tolist()"))
    notebook.page.mouse.move(*place)
    notebook.page.mouse.down()
    milliseconds = latency(notebook, cell, "drag", place)
    notebook.page.mouse.up()
    return "drag", milliseconds


def memory() -> list[float]:
    """This process's megabytes after 100 moves of a slider, and after 1,000 more."""
    live, sizes = make("slack"), []
    for moves in (100, 1000):
        for move in range(moves):
            live.set(C_mean=10 ** (move % 70 / 10 - 2))
        gc.collect()
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    return sizes


def main() -> None:
    cells = [cell for call in FIGURES.values() for cell in (f"{SETUP}\nlive = {call}", INTERACT)]
    moved_by, times = {}, defaultdict(list)
    with chromium() as browser, jupyter(browser) as lab:
        for _ in range(PASSES):
            with lab.open(cells) as notebook:
                for i, name in enumerate(FIGURES):
                    moved_by[name], ours = time_live(notebook, 2 * i)
                    cell = notebook.run(2 * i + 1)
                    cell.locator(".jp-OutputArea img").wait_for()
                    times[name, "live"] += ours
                    times[name, "interact"] += latency(notebook, cell, "slider")
            with lab.open(cells[::2], device_scale_factor=2) as notebook:
                for i, name in enumerate(FIGURES):
                    times[name, "dense"] += time_live(notebook, i)[1]
    print(
        "| figure | moved by | live figure (ms) | `interact` (ms) | times as fast "
        "| on a dense screen (ms) |\n|---|---|--:|--:|--:|--:|"
    )
    for name, how in moved_by.items():
        ours, theirs, dense = (median(times[name, way]) for way in ("live", "interact", "dense"))
        print(
            f"| `{name}` | {how} | {ours:.0f} | {theirs:.0f} | {theirs / ours:.1f} | {dense:.0f} |"
        )
    before, after = memory()
    print(
        f"\nEach is the median of {PASSES * MOVES} moves in {PASSES} passes, from the event to the "
        "painted picture, in "
        "JupyterLab and headless Chromium at 1366 × 768 with no GPU. `interact` does the same fit "
        "and draws the same marks on a new figure of the same size. The last column is the live "
        "figure at a `devicePixelRatio` of 2, where it draws 2.25 times the pixels. Memory went "
        f"from {before:.0f} MB to {after:.0f} MB over 1,000 moves of `slack`."
    )


if __name__ == "__main__":
    main()
