"""A real JupyterLab on loopback, and Chromium to drive it. The benchmark uses these too."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat

PATIENCE = 90  # seconds; only a failure waits this long
DENSITY = "live._page.root.children[-1].children[-1].density"  # 0 until the browser has told it
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


class NoBrowserError(Exception):
    """This machine lacks what it takes to drive a browser."""


@contextmanager
def chromium():
    """The Chromium on PATH, or else Playwright's. LECTURELIB_FIREFOX names a Firefox instead."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise NoBrowserError("Playwright is not installed: pip install playwright") from None
    with sync_playwright() as playwright:
        names = ["chromium", "chromium-browser", "google-chrome"]
        paths = [*map(shutil.which, names), playwright.chromium.executable_path]
        path = next((path for path in paths if path and Path(path).exists()), None)
        if firefox := os.environ.get("LECTURELIB_FIREFOX"):
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        elif path:
            browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        else:
            raise NoBrowserError("there is no Chromium: python -m playwright install chromium")
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def jupyter(browser):
    """A `Lab` in a folder of its own, with none of the user's settings."""
    with tempfile.TemporaryDirectory() as name:
        home, token = Path(name), secrets.token_hex()
        (home / "work").mkdir()
        private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        env = os.environ | {variable: str(home / variable) for variable in private}
        settings = home / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_bytes(b'{"fetchNews": "false"}')
        env.pop("MPLBACKEND", None)
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}"),
            *("--expose-app-in-browser", f"--ServerApp.root_dir={home / 'work'}"),
            # These three would reach for the internet.
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        with open(home / "log", "wb") as log:
            server = subprocess.Popen(command, env=env, stdout=log, stderr=log)
        try:
            yield Lab(browser, home / "work", _address(server, home), token)
        finally:
            server.terminate()
            # The server stops its kernels, but may then wait for ever for a thread of its own.
            with suppress(subprocess.TimeoutExpired):
                server.wait(10)
            server.kill()
            server.wait()


def _address(server, home):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for file in home.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json"):
            if (text := file.read_text(encoding="utf-8")).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text(encoding='utf-8')}")


class Lab:
    def __init__(self, browser, folder, url, token):
        self.browser, self.folder, self.url, self.token = browser, folder, url, token

    def open(self, cells, **options):
        """Open a new notebook of these cells."""
        name = f"{secrets.token_hex(4)}.ipynb"
        cells = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), self.folder / name)
        return self.reopen(name, **options)

    @contextmanager
    def reopen(self, name, app="lab/tree", block=None, **screen):
        """Open a saved notebook with a new kernel. Requests that match the glob ``block`` fail."""
        context = self.browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | screen)
        context.set_default_timeout(1000 * PATIENCE)
        try:
            if block:
                context.route(block, lambda route: route.abort())
            notebook = Notebook(context.new_page(), name)
            notebook.page.goto(f"{self.url}{app}/{name}?token={self.token}&reset")
            notebook.wait_for_kernel()
            yield notebook
            notebook.page.evaluate(f"{Notebook.PANEL}.sessionContext.shutdown()")
        finally:
            context.close()


class Notebook:
    PANEL = "window.jupyterapp?.shell.currentWidget"

    def __init__(self, page, name):
        self.page, self.name, self.requests = page, name, []
        page.on("request", lambda request: self.requests.append(request.url))

    def wait_for_kernel(self):
        kernel = f"{self.PANEL}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.status == 'idle'", polling=100)

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def visit(self, index):
        """Select a cell, scroll to it, and return it."""
        self.page.evaluate(f"({self.PANEL}).content.activeCellIndex = {index}")
        self.page.evaluate(f"{self.PANEL}.content.scrollToItem({index}, 'start')")
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')

    def run(self, index):
        """Run a cell as the reader would, and return it."""
        cell = self.visit(index)
        self.command("notebook:run-cell")
        return cell

    def figure(self, index, pointer=False):
        """Run a cell, and return its live figure once the picture, and the pointer, are there."""
        root = self.run(index).locator(".lecturelib-pointer" if pointer else ".lecturelib-live")
        # decode() would fail if a frame that suits the screen replaced the first one meanwhile.
        loaded = "picture => picture.complete && picture.naturalWidth > 0"
        self.page.wait_for_function(loaded, arg=root.locator("img").element_handle())
        root.locator("img").scroll_into_view_if_needed()
        return root

    def place(self, figure, x, name="live"):
        """Where on the page a figure has the place x of its data."""
        canvas, x = f"{name}._canvas", [float(value) for value in x]
        across, up = self.ask(
            f"list({canvas}.axes[0].transData.transform({x}) / {canvas}.figure.bbox.size)"
        )
        box = figure.locator("img").bounding_box()
        return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]

    def until(self, condition):
        """Wait for a Python expression to be true in the kernel."""
        deadline = time.monotonic() + PATIENCE
        while not self.ask(f"bool({condition})"):
            assert time.monotonic() < deadline, f"never true: {condition}"
            self.page.wait_for_timeout(100)

    def ask(self, expression):
        """The value in the kernel of a Python expression that JSON can hold."""
        script = f"""async code => {{
            const kernel = {self.PANEL}.sessionContext.session.kernel;
            const request = {{code: "", silent: true, user_expressions: {{value: code}}}};
            return (await kernel.requestExecute(request).done).content.user_expressions.value;
        }}"""
        code = f"__import__('json').dumps({expression}).encode().hex()"
        answer = self.page.evaluate(script, code)
        assert answer["status"] == "ok", answer
        return json.loads(bytes.fromhex(answer["data"]["text/plain"].strip("'")))
