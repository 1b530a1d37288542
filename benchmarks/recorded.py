"""Record the chapters' live figures, and time their sliders in the book, opened from the disk."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.explore.lab import chromium

MOVES = 30

# Each move shows a frame that the browser has not decoded yet.
TIME_MOVES = """async (figure, moves) => {
    const sliders = [...figure.querySelectorAll("input")], picture = figure.querySelector("img");
    const frames = sliders.reduce((count, slider) => count * (Number(slider.max) + 1), 1);
    const times = [];
    figure.scrollIntoView({behavior: "instant"});
    for (let frame = 0; frame < Math.min(moves, frames); frame++) {
        await new Promise(done => setTimeout(done, 100));
        let rest = frame;
        for (const slider of sliders) {
            slider.value = rest % (Number(slider.max) + 1);
            rest = Math.floor(rest / (Number(slider.max) + 1));
        }
        const start = performance.now();
        sliders[0].dispatchEvent(new Event("input"));
        await picture.decode();
        await new Promise(requestAnimationFrame);
        times.push(performance.now() - start);
    }
    return [frames, times];
}"""


def main() -> None:
    print("| chapter | frames | MB | median (ms) | slowest (ms) |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        book = Path(name, "book")
        command = [sys.executable, "-m", "lecturelib", "book", book, "--live"]
        subprocess.run(command, stdout=sys.stderr, check=True)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        for chapter in sorted(book.glob("notebooks/*.html")):
            page.goto(chapter.as_uri())
            page.evaluate("window.MathJax?.startup?.promise")
            for figure in page.locator(".recorded").all():
                figure.locator("img").wait_for()
                frames, times = figure.evaluate(TIME_MOVES, MOVES)
                file = figure.get_attribute("id").removeprefix("recorded-")
                size = (book / "_static" / "frames" / f"{file}.js").stat().st_size / 1e6
                print(
                    f"| {int(chapter.name[:2])} | {frames} | {size:.1f} "
                    f"| {median(times):.0f} | {max(times):.0f} |"
                )
    print(
        f"\nThe times are of up to {MOVES} moves, each to a frame not yet shown, from the event to "
        "the painted picture, in headless Chromium at 1366 × 768 with no GPU."
    )


if __name__ == "__main__":
    main()
