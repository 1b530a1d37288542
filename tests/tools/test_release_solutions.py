"""``release --solutions`` hands out the answers that were asked for, and nothing else."""

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from lecturelib.questions.samples import book_instances
from lecturetools import cli
from lecturetools.grading.run.kernel import Limits
from lecturetools.ipynb import notebook_bytes, read_notebook
from lecturetools.sheets import drawing, read_assignment
from lecturetools.sheets.solved import solved_copy
from tests.course.sheets import PATHS, assignment
from tests.tools.grading.cells import run
from tests.tools.leaks import ANSWERS, leaks, private_passages
from tests.tools.small_course import contents

SOLVED = "exercises/hw1-solutions.ipynb"
CODE, WORKED, WRITTEN = "return 2 * x  # SECRET", "SECRET: add $x$", "Model answer\n\nSECRET"


def command(line):
    assert cli.main(line.split()) == 0


def text(course, name=SOLVED):
    return "\n".join(cell.source for cell in read_notebook(course.parent / "out" / name).cells)


def test_the_answers_run_and_are_all_that_is_new_and_they_stay(course, quick):
    command("assign hw1 1.1 1.3")
    command("release ../out --assignments hw1")
    command("release ../out --solutions hw1")
    files = contents(course.parent / "out")
    assert [name for name in files if b"SECRET" in files[name]] == [SOLVED]
    assert "notebooks/02_two.ipynb" not in files and SOLVED.encode() in files["README.md"]
    assert all(part in text(course) for part in (CODE, WORKED, WRITTEN))
    assert text(course).count("SECRET") == 3 and "YOUR" not in text(course)
    assert text(course).startswith("# Solutions: hw1\n") and "\n# hw1" not in text(course)
    assert b"nbgrader" not in files[SOLVED]

    notebook = read_notebook(course.parent / "out" / SOLVED)
    nbformat.validate(notebook)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    results = run(*code, "print(f(4))", limits=Limits(confined=False))
    assert [r.error for r in results if r.error] == [] and results[-1].text == "8\n"

    command("release ../out --chapters 2")
    assert contents(course.parent / "out")[SOLVED] == files[SOLVED]


def test_an_exercise_of_another_homework_is_held_back(course, quick, capsys):
    command("assign hw1 1.1 1.3")
    command("assign hw2 1.1 2.2")
    command("release ../out --solutions hw1")
    assert "hw1, exercise 1 (Double 01_one), since it is also in hw2" in capsys.readouterr().out
    assert WRITTEN in text(course) and text(course).count("SECRET") == 1
    command("release ../out --solutions hw1,hw2")
    assert CODE in text(course) and "n = SECRET" in text(course, SOLVED.replace("1", "2"))


def test_a_later_change_of_homework_gives_nothing_away_in_silence(course, quick, capsys):
    command("assign hw1 1.1")
    command("release ../out --solutions hw1")
    command("assign hw1 1.1 1.3")
    command("assign hw2 1.1")
    command("release ../out --assignments hw2")
    printed = capsys.readouterr().out
    assert "Students have the solution of hw1, exercise 1 (Double 01_one), which is" in printed
    assert "exercise 2 (Explain 01_one) is not out" in printed
    assert CODE in text(course) and WRITTEN not in text(course)


def test_a_question_gets_an_example_from_the_book_and_nothing_of_the_draw(
    course, quick, monkeypatch
):
    monkeypatch.setattr(drawing, "SIZE", 25)
    monkeypatch.setattr(drawing, "SIZE_WITH_FIGURES", 2)
    command("assign hw1 slack_of_points 1.1")
    command("release ../out --solutions hw1")
    pool = read_assignment(course / "solutions/hw1.recipe").exercises[0].pool
    solved = text(course)
    assert book_instances("slack_of_points", 1)[0].solution in solved and CODE in solved
    assert not any(pool.solution(place) in solved for place in range(len(pool.keys)))
    assert pool.packed not in solved and "student ID" not in solved


@pytest.mark.parametrize("name", PATHS)
def test_real_solutions_hold_their_answers_and_nothing_else_that_is_private(name):
    sheet = assignment(name)
    ids = {exercise.id for exercise in sheet.exercises}
    files = {SOLVED: notebook_bytes(solved_copy(sheet, ids))}
    assert leaks(files, ids) == {}
    assert list(leaks(files)) == [SOLVED]
    assert leaks({SOLVED: notebook_bytes(solved_copy(sheet, ()))}) == {}


@pytest.mark.parametrize("kind", ["hidden check", "wrong answer", "rubric", *ANSWERS[:2]])
def test_the_search_for_leaks_fails_solutions_that_hold_too_much(kind):
    exercises = assignment("02_slack").exercises
    passages = [(passage, e.id) for e in exercises for passage in private_passages(e)[kind]]
    passage, owner = max(passages, key=lambda each: len(each[0]))
    files = {SOLVED: notebook_bytes(new_notebook(cells=[new_markdown_cell(passage)]))}
    assert list(leaks(files, {e.id for e in exercises} - {owner})) == [SOLVED]
    assert list(leaks(files, {owner})) == ([] if kind in ANSWERS else [SOLVED])
