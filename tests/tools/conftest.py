import pytest

from lecturetools.grading.run import model_answers
from tests.tools.small_course import write_course


@pytest.fixture
def course(tmp_path, monkeypatch):
    write_course(tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path / "course"


@pytest.fixture
def quick(monkeypatch):
    """Do not run the model answers, which takes a kernel for each sheet."""
    monkeypatch.setattr(model_answers, "require_before_handing_out", lambda *_: None)
