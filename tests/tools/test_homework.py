"""`lecturelib assign`, and the release and grading of what it makes."""

import functools
import json
import random
import re
import shutil
import tomllib

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text

from lecturelib.course.checks import running
from lecturetools import cli, material
from lecturetools.grading.intake.saved_notebook import read_submission
from lecturetools.grading.run.restore import Master
from lecturetools.ipynb import read_notebook
from lecturetools.sheets import dependence, prose, read_assignment
from lecturetools.sheets.compose import compose
from lecturetools.sheets.recipe import Item, recipe_bytes
from lecturetools.sheets.render import stamped_role
from tests.course.sheets import PATHS, ROOT, assignment, run
from tests.tools.grading.conftest import SET_UP

pytestmark = pytest.mark.filterwarnings("ignore:.*non-interactive:UserWarning")


def exercise(number, title, answer, claim, statement="", given=""):
    """An exercise worth 2 points, whose answer is `w` and whose check is `check_it`."""
    return [
        text(f"## Exercise {number}: {title}\n\n*Core · 2 points · 5 minutes*\n\n{statement}"),
        *([code(given)] if given else []),
        code(f"### BEGIN SOLUTION\nw = {answer}  # SECRET\n### END SOLUTION"),
        code(f"@check\ndef check_it(w):\n    expect(w, {claim}, 'w')"),
    ]


def opening(name, notation, set_up):
    return [
        text(
            f"# {name}\n\nThese go with [it](../notebooks/{name}.ipynb). Any order.\n\n{notation}"
        ),
        code(f"{SET_UP}\n{set_up}"),
    ]


SHEETS = {
    "01_one": [
        *opening(
            "01_one", "Here $X$ is a list.", "from math import floor as whole\n\nX = [1, 2.5]"
        ),
        *exercise(1, "Sum", "whole(sum(X))", "whole(sum(X))", "Add 1 and 2.5.", "n = 10\nm = n"),
        *exercise(2, "Scale", "m * X[0]", "10", "Use `m`.", "unused = 0"),
        text("## Exercise 3: Why\n\n*Proof · 4 points · 5 minutes*\n\nExplain exercise 1."),
        text("### Model answer\n\nSECRET"),
        text("### Rubric\n\nSECRET: 4 points for repeating exercise 1."),
        text("That is the end. Go [back](../notebooks/01_one.ipynb)."),
    ],
    "02_two": [
        *opening("02_two", "Here $X$ is a number.", "from math import ceil as whole\n\nX = 6.5"),
        *exercise(1, "Round", "whole(X)", "7"),
    ],
    "quiz": [text("# A quiz"), code(SET_UP), *exercise(1, "Five", "5", "5")],
}


@pytest.fixture
def course(tmp_path, monkeypatch):
    root = tmp_path / "course"
    for folder in ("lecturelib/course", "notebooks", "solutions"):
        (root / folder).mkdir(parents=True)
    shutil.copy(ROOT / "pyproject.toml", root)
    (root / "lecturelib/course/__init__.py").touch()
    for name in ("00_start", "01_one", "02_two"):
        chapter = nbformat.v4.new_notebook(cells=[text(f"# {name}")])
        nbformat.write(chapter, root / "notebooks" / f"{name}.ipynb")
    for name, cells in SHEETS.items():
        nbformat.write(nbformat.v4.new_notebook(cells=cells), root / "solutions" / f"{name}.ipynb")
    monkeypatch.chdir(root)
    assert cli.main(["build"]) == 0
    return root


def lecturelib(line, status=0):
    assert cli.main(line.split()) == status


def sheet(name):
    return read_assignment(*material.solutions([name]))


def words(path):
    return "\n".join(cell.source for cell in read_notebook(path).cells)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(path, old, new):
    content = path.read_text(encoding="utf-8")
    assert old in content
    path.write_text(content.replace(old, new), encoding="utf-8")


def answered(assignment, notebook=None):
    notebook = notebook or assignment.student_copy(hidden=True)
    answers = {e.id: e.answer for e in assignment.exercises}
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return notebook


def run_all(notebook):
    """Return the statuses of the checks. The figures are left out, for speed."""
    cells = [
        c.source for c in notebook.cells if c.cell_type == "code" and stamped_role(c) != "show"
    ]
    running.latest_runs.clear()
    return [v.status for v in run({"__name__": "__main__", "display": print}, *cells)]


@functools.cache
def mixes():
    """Every exercise of the course, shuffled and dealt into homeworks."""
    rng = random.Random(0)
    items = [
        Item(name, e.id, rng.choice([None, 0.5, 7.25]))
        for name in PATHS
        for e in assignment(name).exercises
    ]
    rng.shuffle(items)
    return [items[start::4] for start in range(4)]


@pytest.mark.parametrize("number", range(4))
def test_in_any_mix_the_model_answers_earn_everything_and_blanks_nothing(number, capsys):
    items = mixes()[number]
    mix = compose(ROOT / "solutions/mix.recipe", items)
    own = [next(e for e in assignment(i.sheet).exercises if e.id == i.exercise) for i in items]
    assert [(e.id, e.points) for e in mix.exercises] == [
        (e.id, i.points or e.points) for e, i in zip(own, items, strict=True)
    ]
    points = [e.points for e in mix.exercises if not e.written]
    count, total = len(points), f"{sum(points):g}"
    assert run_all(mix.student_copy()) == ["not-attempted"] * count
    assert f"0 of {count} checks passed, 0 of {total} points" in capsys.readouterr().out
    assert run_all(answered(mix)) == ["passed"] * count
    assert f"{count} of {count} checks passed, {total} of {total} points" in capsys.readouterr().out

    nbformat.validate(copy := mix.student_copy())
    students = "\n".join(cell.source for cell in copy.cells)
    assert not re.search("BEGIN (SOLUTION|HIDDEN)|### (Rubric|Wrong|Model)|The core is", students)


@pytest.mark.parametrize("choice", ["1.1 2.1 1.2", "2.1 1.2", "1.2 quiz.1 2.1 1.1"])
def test_each_exercise_gets_its_own_data_imports_and_row_in_the_tally(course, capsys, choice):
    lecturelib(f"assign hw {choice}")
    count, hw = len(choice.split()), sheet("hw")
    notebook = answered(hw)
    assert run_all(notebook) == ["passed"] * count
    assert f"{count} of {count} checks passed" in capsys.readouterr().out
    first = hw.exercises[0]
    next(cell for cell in notebook.cells if cell.id == first.id).source = first.blank
    assert run_all(notebook) == ["not-attempted"] + ["passed"] * (count - 1)
    assert f"{count - 1} of {count} checks passed" in capsys.readouterr().out
    assert "# Another exercise also sets X," in words(course / "exercises/hw.ipynb")


def test_the_text_is_true_in_the_homework(course, capsys):
    lecturelib("assign near 2.1 1.1 1.3=10")
    near = words(course / "exercises/near.ipynb")
    for passage in (
        "## Exercise 3: Why\n\n*Proof · 10 points · 5 minutes*",
        "This is exercise 1.3, and goes with [chapter 1](../notebooks/01_one.ipynb).",
        "Here $X$ is a list.\n\nAdd 1 and 2.5.",
        "The notation is that of exercise 2.\n\nExplain exercise 2.",
        "worth 14 points",
    ):
        assert passage in near
    assert not re.search("Any order|That is the end|SECRET|unused|<details>|Core", near)
    assert re.search(r"exercise 2\.\n\n.*Multiply by 10/4", sheet("near").exercises[2].rubric)


def test_build_names_the_exercises_that_do_not_stand_alone(course, capsys):
    lecturelib("build")
    assert [line.partition(", so")[0] for line in capsys.readouterr().out.splitlines()] == [
        "01_one, exercise 2 takes m from an earlier exercise",
        "01_one, exercise 3 refers to exercise 1",
        "exercises/ is up to date.",
    ]


def test_every_exercise_of_the_course_stands_alone():
    assert [note for name in PATHS for note in dependence.notes(assignment(name))] == []


def test_a_stored_recipe_opens_though_an_exercise_refers_to_one_that_it_lacks(course):
    (course / "solutions/far.recipe").write_bytes(recipe_bytes([Item("01_one", "why")]))
    assert "Explain exercise 1.1." in sheet("far").exercises[0].statement


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("in exercise 2, 3 points lie", "in exercise 7, 3 points lie"),
        ("exercises 1, 2 and 3.", "exercises 6, 7 and 8."),
        ("The previous exercise's", "Exercise 8's"),
        *[(same, same) for same in ("exercise 12.3", "exercise 12 of chapter 5", "## Exercise 2:")],
    ],
)
def test_only_references_within_the_sheet_are_renumbered(before, after):
    assert prose.renumbered(before, 4, lambda number: str(number + 5)) == after


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("hw 1.9", "1.3  Why"),
        ("hw 1.3 2.1", "Add 1.1, or edit solutions/01_one.ipynb"),
        ("hw 1.0", "no exercise 1.0"),
        ("hw 7.1", "The sheets are 1, 2, quiz"),
        ("hw 1", "CHAPTER.NUMBER"),
        ("hw 1.1,1.2", "no exercise 1.1,1.2"),
        ("hw 1.1 01.1=3", "twice"),
        *[(f"hw 1.1={points}", "above 0") for points in ("", "0", "-1", "nan", "1e9", "0.001")],
        ("1.1 1.2", "Give the name first"),
        ("../hw 1.1", "cannot name a homework"),
        ("01_one 1.1", "a chapter's name"),
        ("Quiz 1.1", "solutions/quiz.ipynb exists"),
    ],
)
def test_a_bad_command_is_explained_and_writes_nothing(course, capsys, line, message):
    before = contents(course)
    lecturelib(f"assign {line}", status=1)
    assert message in capsys.readouterr().err
    assert contents(course) == before


def test_assigning_again_changes_only_what_differs_and_loses_nothing(course, capsys):
    lecturelib("assign hw 1.1=2,5 2.1")
    assert sheet("hw").points == 4.5
    before = contents(course)
    lecturelib("assign hw.ipynb 1.1=2.5, 2.1")
    assert contents(course) == before

    (course / "solutions/hw.md").write_text("# Week 1\r\n\r\nDue on Friday.", encoding="utf-16")
    edit(course / "exercises/hw.ipynb", "Add 1 and", "Please add 1 and")
    lecturelib("release ../out --assignments hw")
    assert "Your edits to exercises/hw.ipynb are not in the release" in capsys.readouterr().out
    lecturelib("assign hw 1.2")
    assert "hw was: 1.1=2.5 2.1." in capsys.readouterr().out
    assert "Please add" in words(course / "exercises/hw.1.bak")
    assert words(course / "exercises/hw.ipynb").startswith("# Week 1\n\nDue on Friday.\n")


def test_a_homework_follows_its_exercises_through_mends_and_renumbering(course, capsys):
    lecturelib("assign hw 1.2")
    path = course / "solutions/01_one.ipynb"
    edit(path, "Use `m`.", "Multiply by `m`.")
    lecturelib("build --check hw", status=1)
    notebook = read_notebook(path)
    notebook.cells[2:2] = exercise(0, "New", "1", "1")
    for cell in notebook.cells:
        cell.source = re.sub(r"(?<=## Exercise )\d", lambda n: str(int(n[0]) + 1), cell.source)
    nbformat.write(notebook, path)
    lecturelib("build 01_one")
    assert re.search(r"(?s)Scale.*exercise 1\.3.*Multiply by", words(course / "exercises/hw.ipynb"))
    lecturelib("build --check")

    edit(path, '"scale', '"other')
    lecturelib("build", status=1)
    assert "hw uses the exercise 'scale' of solutions/01_one.ipynb" in capsys.readouterr().err
    lecturelib("assign hw 1.3")


@pytest.mark.parametrize("content", ["", "[]", '{"format": 1, "exercises": [{"sheet": 1}]}'])
def test_a_damaged_recipe_is_named(course, capsys, content):
    (course / "solutions/hw.recipe").write_text(content, encoding="utf-8")
    lecturelib("build", status=1)
    assert "hw.recipe is damaged" in capsys.readouterr().err


def test_a_release_has_the_assignments_named_and_names_the_others(course, capsys):
    out = course.parent / "out"

    def held(folder):
        return sorted(path.stem for path in (out / folder).glob("*.ipynb"))

    lecturelib("assign hw 1.1")
    lecturelib("release ../out --assignments hw")
    assert "Not released: quiz." in capsys.readouterr().out
    assert (held("notebooks"), held("exercises")) == (["00_start", "01_one"], ["01_one", "hw"])
    edit(course / "solutions/01_one.ipynb", "Add 1", "Sum 1")
    lecturelib("release ../out --assignments quiz")
    assert held("exercises") == ["01_one", "hw", "quiz"]
    assert "Sum 1" in words(out / "exercises/hw.ipynb")
    assert not any(b"SECRET" in content for content in contents(out).values())
    assert "- [A quiz](exercises/quiz.ipynb)" in (out / "README.md").read_text(encoding="utf-8")
    packaged = tomllib.loads((out / "pyproject.toml").read_text(encoding="utf-8"))
    assert "/exercises/hw.ipynb" in packaged["tool"]["hatch"]["build"]["include"]

    lecturelib("release ../other --assignments hw,quiz --chapters 2")
    assert "use and it lacks: 1." in capsys.readouterr().out
    assert "../notebooks/01_one" not in words(course.parent / "other/exercises/hw.ipynb")
    lecturelib("release ../out --assignments hw2", status=1)
    assert "solutions/ has no hw2" in capsys.readouterr().err


@pytest.mark.parametrize("lost", [(), ("metadata",), ("metadata", "ids")], ids=str)
def test_sheets_that_share_exercises_are_told_apart(course, lost):
    for line in ("a 1.1", "b 1.1 1.2", "c 1.1 1.2", "d 1.1 1.2 1.3", "e 1.2 2.1"):
        lecturelib(f"assign {line}")
    masters = {path.stem: Master(read_assignment(path)) for path in material.solutions()}

    def recognised(notebook):
        if lost:
            notebook.metadata = {}
        for cell in notebook.cells if "ids" in lost else ():
            cell.update(id="x", metadata={})
        submission = read_submission(json.dumps(notebook).encode())
        return max(masters, key=lambda name: masters[name].likeness(submission))

    copies = {name: master.assignment.student_copy() for name, master in masters.items()}
    assert [recognised(copy) for copy in copies.values()] == list(masters)
    lecturelib("assign d 1.1")  # two exercises are withdrawn after it was handed out
    masters["d"] = Master(sheet("d"))
    assert recognised(copies["d"]) == "d"


def test_a_homework_from_colab_is_graded_and_regraded_after_a_mend(course):
    lecturelib("assign hw 1.2=2.5 2.1 1.1")
    lecturelib("release ../out --assignments hw --colab https://github.com/uni/svm")
    released = read_notebook(course.parent / "out/exercises/hw.ipynb")
    assert "blob/main/exercises/hw.ipynb" in released.cells[0].source
    (course / "in/ana").mkdir(parents=True)
    nbformat.write(answered(sheet("hw"), released), course / "in/ana/work.ipynb")

    def row():
        lecturelib("grade in --out grades")
        return (course / "grades/grades.csv").read_text(encoding="utf-8-sig").splitlines()[1]

    assert row().startswith("ana,hw,6.5,6.5,ok")
    edit(course / "solutions/02_two.ipynb", "expect(w, 7", "expect(w, 8")
    edit(course / "solutions/02_two.ipynb", "w = whole(X)", "w = whole(X) + 1")
    assert row().startswith("ana,hw,4.5,6.5,ok")
