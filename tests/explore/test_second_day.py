"""A live figure in a real JupyterLab, after its kernel has gone, and when numbers are typed."""

import nbformat
import pytest

from lecturelib.explore.outputs import NOTE
from tests.explore.examples import SETUP
from tests.explore.lab import PATIENCE, Notebook

FIGURE = f"{SETUP}\nlive = explore.slack(*datasets.blobs(n=10))\nprint('The end.')"
CONTROLS = """from lecturelib.explore import Live, controls
settings = {
    "t": controls.slider("t", 0, -20, 20, 0.1),
    "lam": controls.log_slider("λ", 0.001, 1e-5, 10),
}
def draw(frame, t, lam):
    frame.numbers = {"used": f"{t} and {lam}"}
typed = Live("Title", draw, settings, setup=lambda ax: None)"""

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=1000 * PATIENCE)


def shows_only_the_still(cell):
    outputs = cell.locator(".jp-OutputArea")
    expect(outputs.locator("img:visible")).to_have_count(1)
    expect(outputs.locator(".jp-RenderedImage img")).to_be_visible()
    expect(outputs).to_have_text(f"{NOTE} The end.", use_inner_text=True)


def shows_only_the_widgets(cell):
    expect(cell.locator(".lecturelib-live img")).to_be_visible()
    expect(cell.get_by_text("The end.", exact=True).last).to_be_visible()
    expect(cell.locator(".jp-RenderedImage img")).to_be_hidden()
    expect(cell.get_by_text(NOTE)).to_be_hidden()


def test_restart_save_shut_down_and_reopen(lab):
    with lab.open([FIGURE]) as notebook:
        notebook.figure(0)
        shows_only_the_widgets(notebook.visit(0))
        notebook.page.evaluate(f"{Notebook.PANEL}.sessionContext.restartKernel()")
        shows_only_the_still(notebook.visit(0))
        notebook.page.evaluate(f"{Notebook.PANEL}.context.save()")

    # A notebook that was changed elsewhere is not trusted.
    saved = nbformat.read(lab.folder / notebook.name, as_version=4)
    saved.metadata.title = "Changed elsewhere"
    nbformat.write(saved, lab.folder / "untrusted.ipynb")
    with lab.reopen("untrusted.ipynb") as untrusted:
        shows_only_the_still(untrusted.visit(0))

    with lab.reopen(notebook.name) as trusted:
        cell = trusted.visit(0)
        cell.get_by_text("model not found").wait_for(state="attached")
        shows_only_the_still(cell)
        figure = trusted.figure(0, pointer=True)
        shows_only_the_widgets(cell)

        # Widgets are not told of a shutdown, as they are of a restart.
        expect(figure.get_by_role("alert")).to_be_hidden()
        trusted.page.evaluate(f"{Notebook.PANEL}.sessionContext.shutdown()")
        figure.get_by_role("slider").press("ArrowRight")
        expect(figure.get_by_role("alert")).to_contain_text("The kernel has not answered")


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.open([CONTROLS, FIGURE], permissions=["clipboard-write"]) as notebook:
        yield notebook


def test_the_value_shown_is_the_value_used(notebook):
    figure = notebook.figure(0)
    t, lam = (figure.get_by_role("textbox", name=name, exact=True) for name in ("t", "λ"))

    def shown_and_used(*values):
        expect(figure.locator("td")).to_have_text(" and ".join(str(float(v)) for v in values))
        expect(t).to_have_value(values[0])
        expect(lam).to_have_value(values[1])
        assert notebook.ask("[*typed.settings.values()]") == [float(v) for v in values]

    def enter(box, text, key="Enter"):
        box.fill(text)
        box.press(key)

    enter(t, "0.852")
    enter(lam, "3")
    shown_and_used("0.852", "3")
    enter(t, "−1.7")
    shown_and_used("-1.7", "3")
    t.press("End")
    t.press_sequentially("44")
    t.press("Tab")
    shown_and_used("-1.744", "3")
    figure.get_by_role("slider", name="t", exact=True).press("ArrowRight")
    shown_and_used("-1.6", "3")
    for _ in range(2):  # the second time, the value does not change
        enter(lam, "1000", "Tab")
        shown_and_used("-1.6", "10")
        expect(figure.get_by_role("status")).to_contain_text("λ runs from 1e-05 to 10")
    figure.get_by_role("button", name="Reset").click()
    shown_and_used("0", "0.001")
    expect(figure.get_by_role("status")).to_have_text("")


def test_a_pasted_minus_sign_reaches_a_number_box(notebook):
    box = notebook.figure(1, pointer=True).get_by_label("across")
    notebook.page.evaluate("navigator.clipboard.writeText('−0.12345')")
    for key in ("ControlOrMeta+a", "ControlOrMeta+v", "Enter"):
        box.press(key)
    notebook.until("live.X[0, 0] == -0.12345")
    expect(box).to_have_value("-0.12345")
