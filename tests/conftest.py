import os
from contextlib import ExitStack

import pytest

from lecturetools.grading.run import model_answers
from tests.explore.lab import NoBrowserError, chromium


@pytest.fixture(scope="module")
def browser():
    with ExitStack() as stack:
        try:
            running = stack.enter_context(chromium())
        except NoBrowserError as lack:
            if os.environ.get("LECTURELIB_REQUIRE_BROWSER") == "1":
                pytest.fail(f"LECTURELIB_REQUIRE_BROWSER is set, but {lack}")
            pytest.skip(f"nothing was tried in a browser, because {lack}")
        yield running


@pytest.fixture(autouse=True)
def one_cache_of_model_answers(pytestconfig, monkeypatch):
    """Most tests make a new course with the same sheets, whose answers need run only once."""
    monkeypatch.setattr(model_answers, "CACHE", pytestconfig.cache.mkdir("model-answers"))


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)
