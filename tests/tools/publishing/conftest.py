from urllib.parse import urlsplit

import pytest

from tests.explore.lab import PATIENCE


@pytest.fixture
def tab(browser):
    """A page that fails its test on a script error, or a request that is outside or not met.

    An outside request is recorded and blocked.
    """
    faults = []

    def block(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def is_outside(url):
        return urlsplit(url).scheme != "file" and urlsplit(url).hostname != "127.0.0.1"

    context = browser.new_context(viewport={"width": 1024, "height": 768})
    context.set_default_timeout(1000 * PATIENCE)
    context.route(is_outside, block)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
    page.on("response", lambda r: r.status < 400 or faults.append(f"{r.status}: {r.url}"))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def maths_faults(tab):
    """A function that lists the page's formulas that are not typeset, or typeset as errors."""
    return lambda: tab.evaluate("""async () => {
        await window.MathJax?.startup?.promise;
        const errors = '[data-mml-node="merror"], [data-mml-node="mtext"][fill="red"]';
        return [...document.querySelectorAll(".math")]
            .filter(e => !e.querySelector("mjx-container > svg") || e.querySelector(errors))
            .map(e => e.textContent);
    }""")
