"""The homework as a student runs it."""

import json

import pytest

from lecturelib.course.checks import watching
from lecturelib.course.homework.sealed import unpack
from tests.tools.own_numbers.conftest import code_of, shown


def run_all(paper, capsys):
    return json.dumps(shown({}, *code_of(paper))), capsys.readouterr().out


def test_without_an_id_every_question_asks_for_one(real_hw, capsys):
    outputs, tally = run_all(real_hw.paper(None), capsys)
    assert outputs.count('"status": "no-id"') == 4 and "Which points" not in outputs
    assert tally.count("your student ID is missing") == 2


def test_right_numbers_pass_and_the_choice_is_recorded(real_hw, capsys):
    outputs, tally = run_all(real_hw.paper(" AB 12"), capsys)
    assert "data:image/svg+xml" in outputs and 'alt=\\"Points on a grid' in outputs
    assert "3 of 3 checks passed or recorded, 9 of 9 points; choices in exercise 3" in tally
    assert "Left to do" not in tally
    assert run_all(real_hw.paper("ab12"), capsys) == (outputs, tally)


@pytest.mark.parametrize("numbers", [{}, {"hard_margin_by_hand_2": 77}])
def test_nothing_tells_a_right_choice_from_a_wrong_one(real_hw, capsys, numbers):
    right = ", ".join(real_hw.right_answers("ab12")["hard_margin_by_hand_1"])
    seen = set()
    for choice in (right, "A", "A, B, C, D, E, F"):
        paper = real_hw.paper("ab12", hard_margin_by_hand_1=choice, **numbers)
        outputs, tally = run_all(paper, capsys)
        seen.add((outputs.replace(f"`{choice}` is recorded", ""), tally))
    assert len(seen) == 1


def test_a_new_id_changes_the_statement_the_check_and_the_tally(real_hw, capsys):
    _, _, statement, _, check, *_, tally = cells = code_of(real_hw.paper("ab12"))
    answers = real_hw.right_answers
    other = next(
        typed
        for typed in "cdefgh"
        if answers(typed)["slack_of_points_1"] != answers("ab12")["slack_of_points_1"]
    )
    variables = {}
    first = shown(variables, *cells)[0]
    capsys.readouterr()
    shown(variables, f"student_id = {other!r}", tally)
    assert "1 of 3 checks passed or recorded, 1 of 9 points" in capsys.readouterr().out
    assert "has not been shown for the ID" in str(shown(variables, check))
    second, _, parts = shown(variables, statement, check)
    assert first.partition(":")[2] != second.partition(":")[2] and "is not right" in parts


def test_a_cell_that_failed_does_not_leave_its_last_value_in_force(real_hw, monkeypatch):
    cells, variables = code_of(real_hw.paper("ab12")), {}
    shown(variables, *cells[:5])
    for name, words in [("slack_of_points_2", "needs quotes"), ("student_id", "ID is missing")]:
        monkeypatch.setattr(watching.watcher, "failure", {name: NameError("b")}.get)
        assert words in str(shown(variables, cells[4]))


def test_a_damaged_cell_says_so(real_hw):
    with pytest.raises(ValueError, match="has been changed"):
        unpack(real_hw.sheet.exercises[0].pool.packed[:-40])
