"""The checks of every notebook in solutions/ are themselves checked. Pick one with -k 02_slack."""

import ast
import functools
import inspect
import json
from pathlib import Path

import numpy as np
import pytest

from lecturelib.course.checks import running
from lecturetools import cli
from tests.course.sheets import (
    ROOT,
    assignment,
    each_exercise,
    each_notebook,
    run,
    untouched,
    verdict_on,
)

RELEASED = json.loads(Path(__file__).with_name("released_exercises.json").read_text("utf-8"))
pytestmark = pytest.mark.filterwarnings("ignore:.*non-interactive:UserWarning")


@each_notebook
def test_exercises_are_up_to_date(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert cli.main(["build", "--check", name]) == 0


@each_notebook
def test_an_untouched_notebook_runs_to_the_end_and_earns_nothing(name):
    automatic = [exercise for exercise in assignment(name).exercises if not exercise.written]
    assert [verdict.status for verdict in untouched(name)[0]] == ["not-attempted"] * len(automatic)


@each_notebook
def test_the_whole_solution_passes_and_shows_its_results(name, capsys):
    code = [cell.source for cell in assignment(name).cells if cell.kind == "code"]
    tally = assignment(name).student_copy().cells[-1].source
    verdicts = run({"__name__": "__main__", "display": print}, *code, tally)
    assert [verdict for verdict in verdicts if verdict.status != "passed"] == []
    printed = capsys.readouterr().out
    assert running.NOT_READY not in printed
    assert f"{len(verdicts)} of {len(verdicts)} checks passed" in printed


@each_notebook
def test_a_notebook_has_a_written_exercise_and_links_to_its_chapter(name):
    written = [exercise for exercise in assignment(name).exercises if exercise.written]
    assert written
    assert all(exercise.answer and exercise.rubric for exercise in written)
    assert f"(../notebooks/{name}.ipynb" in assignment(name).cells[0].source


@each_exercise
def test_right_answers_pass_on_their_own(name, exercise):
    for variant in ("", *exercise.right):
        verdict = verdict_on(name, exercise, exercise.answer, variant)
        assert verdict.status == "passed", f"{verdict.hint}\n{variant}"
    assert verdict_on(name, exercise, exercise.answer, at_home=True).status == "passed"


@each_exercise
def test_wrong_answers_fail_with_their_mistakes(name, exercise):
    assert len(exercise.wrong) >= 2, "list at least two wrong answers"
    assert any(wrong.constant for wrong in exercise.wrong), "mark one of them (constant)"
    for wrong in exercise.wrong:
        verdict = verdict_on(name, exercise, exercise.answer, wrong.source)
        assert (verdict.status, verdict.mistake) == ("failed", wrong.mistake), (
            f"{verdict.hint}\n{wrong.source}"
        )
        assert wrong.constant or not verdict.hidden, f"passes at home:\n{wrong.source}"


@each_exercise
def test_every_wrong_value_gets_a_hint(name, exercise):
    [function] = [n for n in ast.parse(exercise.check).body if isinstance(n, ast.FunctionDef)]

    def has_hint(call):
        return any(keyword.arg == "hint" for keyword in getattr(call, "keywords", []))

    claims = [n for n in ast.walk(function) if getattr(getattr(n, "func", 0), "id", 0) == "expect"]
    assert has_hint(function.decorator_list[0]) or all(map(has_hint, claims))


@each_exercise
def test_a_function_is_also_checked_on_hidden_inputs(name, exercise):
    if "raise NotImplementedError" in exercise.blank:
        assert "### BEGIN HIDDEN TESTS" in exercise.check
    else:
        assert "= ..." in exercise.blank


@each_exercise
def test_only_labels_signs_and_indices_are_given_as_integers(name, exercise):
    """Each sheet promises this, so an answer may store its results in a copy of its input."""
    namespace, integers = dict(untouched(name)[1][exercise.id]), set()

    def watched(function):
        @functools.wraps(function)
        def call(*args, **kwargs):
            given = inspect.signature(function).bind(*args, **kwargs).arguments
            arrays = {key: value for key, value in given.items() if isinstance(value, np.ndarray)}
            integers.update(key for key, value in arrays.items() if value.dtype.kind in "iu")
            return function(*args, **kwargs)

        return call

    run(namespace, exercise.answer)
    for key in exercise.answer_names:
        if inspect.isfunction(namespace[key]):
            namespace[key] = watched(namespace[key])
    assert [verdict.status for verdict in run(namespace, exercise.check)] == ["passed"]
    signs = {"s"} if "signed_qp" in exercise.answer_names else set()  # elsewhere s holds scores
    assert integers <= {"y", "Y", "M", "fold", "rows", "groups"} | signs


@pytest.mark.parametrize("name", sorted(RELEASED), ids=str)
def test_released_exercises_keep_their_ids_and_answer_names(name):
    now = {e.id: sorted(e.answer_names) for e in assignment(name).exercises}
    assert RELEASED[name].items() <= now.items()
