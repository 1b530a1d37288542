import copy
import itertools
import json
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturelib.course.checks import GRADING, read_verdict
from lecturetools import CourseError, cli
from lecturetools.files import deliver
from lecturetools.grading.run import batch
from lecturetools.ipynb import notebook_bytes, read_notebook
from lecturetools.launch import kernel_manager, private_sockets
from lecturetools.sheets import read_assignment
from lecturetools.sheets.cells import PRIVATE_ROLES, texts
from lecturetools.sheets.parse import parse_solutions
from tests.course.sheets import assignment
from tests.tools.leaks import leaks, private_passages
from tests.tools.small_course import ROOT, contents, edit, solution


def test_build_gives_the_same_bytes_twice_and_no_secret(course):
    assert cli.main(["build"]) == 0
    first = contents(course)
    for path in (course / "exercises").iterdir():
        assert b"SECRET" not in path.read_bytes()
        path.unlink()
    assert cli.main(["build"]) == 0
    assert contents(course) == first


def test_both_notebooks_are_in_nbgraders_format(course):
    formats = pytest.importorskip("nbgrader.nbgraderformat")
    cli.main(["build", "solutions/01_one.ipynb"])
    assert list(contents(course / "exercises")) == ["01_one.ipynb"]
    for folder in ("solutions", "exercises"):
        notebook = read_notebook(course / folder / "01_one.ipynb")
        nbformat.validate(notebook)
        formats.MetadataValidator().validate_nb(notebook)
        assert sum(cell.metadata.nbgrader.get("points", 0) for cell in notebook.cells) == 6


@pytest.mark.parametrize("folder", ["solutions", "exercises"])
def test_check_notices_drift_and_writes_nothing(course, capsys, folder):
    cli.main(["build"])
    assert cli.main(["build", "--check"]) == 0
    edit(course / folder / "02_two.ipynb", "Warm-up", "Easy")
    before = contents(course)
    assert cli.main(["build", "--check"]) == 1
    assert "exercises/02_two.ipynb" in capsys.readouterr().err
    assert contents(course) == before


def test_an_id_survives_a_new_title_and_a_copied_exercise_gets_its_own(course):
    path = course / "solutions/01_one.ipynb"
    cli.main(["build"])
    edit(path, "Double 01_one", "Twice as much")
    edit(path, "1 point", "2.5 points")
    notebook = read_notebook(path)
    copies = copy.deepcopy(notebook.cells[8:11])
    for cell in copies:  # as Jupyter pastes them: the same metadata, and new cell ids
        cell.id += "-pasted"
    copies[0].source = copies[0].source.replace("Count 01_one", "Count again")
    notebook.cells[8].source = notebook.cells[8].source.replace("Exercise 2", "Exercise 3")
    notebook.cells[11].source = notebook.cells[11].source.replace("Exercise 3", "Exercise 4")
    notebook.cells[8:8] = copies
    nbformat.write(notebook, path)
    assert [(e.id, e.points, e.core) for e in read_assignment(path).exercises] == [
        ("double-01-one", 2.5, False),
        ("count-again", 2, True),
        ("count-01-one", 2, True),
        ("explain-01-one", 3, False),
    ]


@pytest.mark.parametrize("names", [[], ["quiz"], ["01_one"]], ids=str)
def test_a_copy_in_another_sheet_is_refused_until_it_has_its_own_id(course, capsys, names):
    cli.main(["build"])
    quiz = read_notebook(course / "solutions/01_one.ipynb")
    del quiz.cells[8:]
    quiz.cells[2].source = quiz.cells[2].source.replace("Double 01_one", "Twice")
    nbformat.write(quiz, course / "solutions/quiz.ipynb")
    before = contents(course)
    assert cli.main(["build", *names]) == 1
    assert contents(course) == before
    mend = re.search("run `lecturelib (.*?)`", capsys.readouterr().err)[1]
    assert cli.main(mend.split()) == 0
    assert cli.main(["build", "--check"]) == 0
    ids = [
        read_assignment(course / f"solutions/{n}.ipynb").exercises[0].id for n in ("01_one", "quiz")
    ]
    assert ids == ["double-01-one", "twice"]


@pytest.mark.parametrize("title", ["Count 01_one", "Count anew"])
def test_a_copy_that_keeps_its_cell_ids_never_takes_the_place_of_the_original(course, title):
    cli.main(["build"])
    path = course / "solutions/01_one.ipynb"
    notebook = read_notebook(path)
    notebook.cells[8:] = copy.deepcopy(notebook.cells[8:11]) + notebook.cells[8:11]
    for place, heading in ((8, "2: A copy"), (11, f"3: {title}")):
        cell = notebook.cells[place]
        cell.source = cell.source.replace("2: Count 01_one", heading)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    if title == "Count anew":
        with pytest.raises(CourseError, match="exercises 2 and 3 both have the id"):
            read_assignment(path)
    else:
        assert [e.id for e in read_assignment(path).exercises][1:] == ["a-copy", "count-01-one"]


def test_build_sets_aside_a_notebook_that_was_worked_in(course):
    cli.main(["build"])
    notebook = read_notebook(course / "exercises/01_one.ipynb")
    notebook.metadata.language_info.version = "3.11"
    notebook.cells[3].source = "my answer"
    nbformat.write(notebook, course / "exercises/01_one.ipynb")
    assert cli.main(["build"]) == 0
    assert b"my answer" in (course / "exercises/01_one.1.bak").read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("### END SOLUTION", "", "exercise 1: '### BEGIN SOLUTION' is mistyped, unpaired"),
        ("### BEGIN HIDDEN TESTS", "# begin hidden tests", "mistyped"),
        ("### Wrong answers", "### Mistakes", "wrong answers belong"),
        ("### Rubric", "Marks\\n### Rubric", "cell of its own"),
        ("### Rubric", "### Marking", "exercise 3: expected one"),
        ("# slip: wrong-value", "#", "must begin '# mistake"),
        ("Exercise 2", "Exercise 5", "must begin '## Exercise 2"),
        ("Count 01_one", "Double 01_one", "same title"),
        ("expect(n * n, 9,", "expect(n * n, secret(nine),", "write out the value"),
        ("Count 01_one", "Count 02_two", "give it another title, and run"),
        ("{", "", "not a readable notebook"),
    ],
)
def test_an_ill_formed_solution_is_refused(course, capsys, old, new, message):
    edit(course / "solutions/01_one.ipynb", old, new)
    assert cli.main(["build"]) == 1
    assert message in capsys.readouterr().err
    assert not (course / "exercises").exists()


def test_in_a_kernel_run_all_ends_and_grading_raises(course):
    notebook = read_assignment(course / "solutions/01_one.ipynb").student_copy(hidden=True)
    cells = {cell.id: cell for cell in notebook.cells}
    graded = new_code_cell(
        cells["double-01-one-check"].source, metadata={"tags": ["raises-exception"]}
    )
    constant = new_code_cell(f"import os\nos.environ['{GRADING}'] = '1'\nf = lambda x: 2")
    notebook.cells += [constant, graded]
    with kernel_manager() as manager:
        NotebookClient(notebook, km=manager).execute(cleanup_kc=True)
    for name in ("double-01-one-check", "count-01-one-check"):
        assert read_verdict(cells[name].outputs).status == "not-attempted"
    verdict = read_verdict(graded.outputs)
    assert (verdict.mistake, verdict.hidden) == ("wrong-value", True)
    assert graded.outputs[-1].traceback == [verdict.hint]


def test_a_release_holds_the_chapters_asked_for_and_no_secret(course, tmp_path):
    assert cli.main(["release", str(tmp_path / "out"), "--chapters", "1"]) == 0
    files = contents(tmp_path / "out")
    assert set(files) == {
        ".lecturelib-files.json",
        "README.md",
        "course.toml",
        "pyproject.toml",
        "lecturelib/course/a.py",
        "lecturetools/cli.py",
        "notebooks/00_start.ipynb",
        "notebooks/01_one.ipynb",
        "exercises/01_one.ipynb",
    }
    assert [name for name in files if b"SECRET" in files[name]] == []
    assert b"[Title of 01_one](notebooks/01_one.ipynb)" in files["README.md"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("expect(f(2), 4", "expect(f(2), 5", "01_one, exercise 1 (Double 01_one): Your answer"),
        ("SECRET = 3", "SECRET = three", "01_one, exercise 2 (Count 01_one): NameError"),
    ],
)
@pytest.mark.parametrize("line", ["release ../out --chapters 1", "gradescope 01_one --out a.zip"])
def test_a_check_that_fails_its_model_answer_is_not_handed_out(
    course, capsys, old, new, message, line
):
    edit(course / "solutions/01_one.ipynb", old, new)
    before = contents(course.parent)
    assert cli.main(line.split()) == 1
    assert message in capsys.readouterr().err
    assert contents(course.parent) == before


def test_model_answers_run_again_only_when_their_code_changes(course, monkeypatch, capsys):
    async def execute(steps, limits):
        raise RuntimeError("no kernel")

    release = ["release", "../out", "--chapters", "1"]
    assert cli.main(release) == 0
    monkeypatch.setattr(batch, "execute", execute)
    edit(course / "solutions/01_one.ipynb", "1 point", "4 points")
    assert cli.main(release) == 0
    edit(course / "solutions/01_one.ipynb", "2 * x", "x + x")
    assert cli.main(release) == 1
    assert "model answers of 01_one cannot run" in capsys.readouterr().err


def test_a_second_release_adds_chapters_restores_links_and_spares_edits(course, tmp_path, capsys):
    out = tmp_path / "out"
    cli.main(["release", str(out), "--chapters", "1"])
    chapter = out / "notebooks/01_one.ipynb"
    assert read_notebook(chapter).cells[1].source == "two, set, [web](https://a.org/b.md)"
    for name in ("README.md", "timetable.md"):
        (out / name).write_bytes(b"mine")
    cli.main(["release", str(out), "--chapters", "2-3"])
    assert read_notebook(chapter) == read_notebook(course / "notebooks/01_one.ipynb")
    assert len(contents(out / "exercises")) == 3
    assert (out / "README.md").read_bytes() == (out / "timetable.md").read_bytes() == b"mine"
    assert "Kept your version of README.md" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["release", "../out", "--chapters", "3-1"], "like 1-5"),
        (["release", "../out", "--chapters", ""], "like 1-5"),
        (["release", "../out", "--chapters", "1-9"], "no chapter 4"),
        (["release", "."], "holds solutions"),
        (["release", ".."], "holds solutions"),
        (["release", "lecturelib/out"], "part of the course"),
        (["release", "README.md"], "is a file"),
        (["build", "09_nine"], "has no 09_nine"),
    ],
)
def test_bad_arguments_get_one_plain_message(course, capsys, arguments, message):
    before = contents(course.parent)
    assert cli.main(arguments) == 1
    assert message in capsys.readouterr().err
    assert contents(course.parent) == before


COMMANDS = {
    "notebooks/00_start.ipynb": ["start", "--no-open"],
    "lecturelib/__init__.py": ["release"],
    "searchindex.js": ["book"],
    "grades.csv": ["grade", "../submissions", "--out"],
}


@pytest.mark.parametrize(("held", "coming"), list(itertools.permutations(COMMANDS, 2)))
def test_no_command_clears_the_folder_of_another(course, tmp_path, capsys, held, coming):
    deliver({held: b"delivered"}, tmp_path / "out")
    before = contents(tmp_path)
    assert cli.main([*COMMANDS[coming], "../out"]) == 1
    assert "Name another folder" in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.parametrize("arguments", [["build"], ["release", "../again"]])
def test_a_students_copy_says_that_it_has_no_solutions(course, monkeypatch, capsys, arguments):
    cli.main(["release", "../out"])
    monkeypatch.chdir("../out")
    assert cli.main(arguments) == 1
    assert "needs the notebooks in solutions/" in capsys.readouterr().err


def test_a_worked_solution_is_kept_apart_from_the_statement_and_the_sheet(course):
    sheet = read_assignment(course / "solutions/01_one.ipynb")
    assert [e.worked_solution for e in sheet.exercises] == ["SECRET: add $x$ to itself.", "", ""]
    assert "SECRET: add" not in str(sheet.for_students(hidden=True))


def real_passages(kind):
    return [p for e in assignment("02_slack").exercises for p in private_passages(e)[kind] if p]


@pytest.mark.parametrize(
    "kind", list(filter(real_passages, private_passages(assignment("02_slack").exercises[0])))
)
def test_the_search_for_leaks_finds_each_kind_of_passage_without_its_marker(kind):
    longest = max(real_passages(kind), key=len)
    notebook = notebook_bytes(new_notebook(cells=[new_markdown_cell(longest)]))
    files = {"a.ipynb": notebook, "b.py": longest.encode(), "c.py": b"pass"}
    assert list(leaks(files)) == ["a.ipynb", "b.py"]


@pytest.mark.parametrize("role", ["answer", "check", *sorted(PRIVATE_ROLES)])
def test_the_search_for_leaks_finds_each_kind_of_cell_by_its_marker(role):
    small = parse_solutions(solution("small"), Path("small.ipynb"))
    source = "\n".join(texts([*assignment("02_slack").cells, *small.cells], role))
    markers = [line for line in source.splitlines() if line.lstrip().startswith("#")]
    if role == "wrong":
        markers = [line for line in markers if line.startswith("# mistake")]
    notebook = new_notebook(cells=[new_markdown_cell("\n".join(markers))])
    assert list(leaks({"a.ipynb": notebook_bytes(notebook)})) == ["a.ipynb"]


def test_the_real_course_leaks_nothing_and_no_link_dangles(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert cli.main(["release", str(tmp_path), "--chapters", "1"]) == 0
    for path in tmp_path.rglob("*.ipynb"):
        for link in re.findall(r'(?:\]\(|href=\\")([^():"]+\.ipynb)', path.read_text("utf-8")):
            assert (path.parent / link).exists(), f"{path.name} links to {link}"

    assert cli.main(["release", str(tmp_path)]) == 0
    assert leaks(contents(tmp_path)) == {}


def test_a_release_for_colab_stays_one(course, tmp_path):
    out, plain = tmp_path / "out", tmp_path / "plain"
    assert cli.main(["release", str(out), "--colab", "https://example.org/a"]) == 1
    assert not out.exists()
    cli.main(["release", str(out), "--chapters", "1", "--colab", "https://github.com/uni/svm"])
    cli.main(["release", str(out), "--chapters", "2"])
    cli.main(["release", str(plain), "--chapters", "1-2"])
    colab = "https://colab.research.google.com/github/uni/svm/blob/main"
    assert f"{colab}/notebooks/00_start.ipynb" in (out / "README.md").read_text(encoding="utf-8")
    names = [name for name in contents(plain) if name.endswith(".ipynb")]
    assert len(names) == 5
    for name in names:
        notebook = read_notebook(out / name)
        nbformat.validate(notebook)
        link, set_up, *rest = notebook.cells
        assert f"[Open in Colab]({colab}/{name})" in link.source and "%pip" in set_up.source
        assert [c.source for c in rest] == [c.source for c in read_notebook(plain / name).cells]


def test_nbgraders_validate_button_fails_the_checks_that_fail(course):
    validator = pytest.importorskip("nbgrader.validator").Validator()
    sheet = read_assignment(course / "solutions/01_one.ipynb").student_copy()
    next(cell for cell in sheet.cells if cell.id == "count-01-one").source = "n = 3"
    nbformat.write(sheet, course / "sheet.ipynb")
    with private_sockets() as sockets:
        validator.config.KernelManager.update(sockets)
        [failed] = validator.validate(str(course / "sheet.ipynb"))["failed"]
    assert "def test(f)" in failed["source"] and "Replace the `raise` line" in failed["raw_error"]
