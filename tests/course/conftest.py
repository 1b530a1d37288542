import pytest

from lecturelib.course.grading import model_answers


@pytest.fixture(autouse=True)
def one_cache_of_model_answers(pytestconfig, monkeypatch):
    """Most tests make a new course with the same sheets, whose answers need run only once."""
    monkeypatch.setattr(model_answers, "CACHE", pytestconfig.cache.mkdir("model-answers"))
