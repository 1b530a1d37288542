"""``course.toml``: the title, and the instructor's own files on each way to a student."""

import os
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lecturetools import CourseError, cli, colab, own_course, reads
from lecturetools.files import deliver
from lecturetools.grading.run import batch, confinement
from lecturetools.grading.run.execute import Result
from lecturetools.grading.run.kernel import Limits
from lecturetools.ipynb import notebook_bytes, read_notebook
from lecturetools.markdown import escape, markdown
from lecturetools.publishing.slides.lecture import lecture
from tests.tools.grading.cells import program, run
from tests.tools.small_course import ROOT, add_cells, contents, put

TITLE = r"""R&D <b>"SVMs"</b>: $5 *or* $6 {x} \ [a](b) `c` α 🙂 #"""
LOANS = "notebooks/data/loans.csv"
pytestmark = pytest.mark.usefixtures("course")


def list_files(*patterns):
    put("course.toml", f"files = {list(patterns)!r}")


def test_the_title_stays_text_in_a_release_and_on_a_slide(course, quick):
    put("course.toml", f"\ufeff# SECRET\r\ntitle = '''{TITLE}'''\r\n")
    assert cli.main(["release", "../out"]) == 0
    out = course.parent / "out"
    heading = markdown().parse((out / "README.md").read_text(encoding="utf-8"))[1]
    assert [(part.type, part.content) for part in heading.children] == [("text", TITLE)]
    assert own_course.settings(out).title == TITLE
    assert b"SECRET" not in (out / "course.toml").read_bytes()
    assert lecture({}, "<b>&", "")[0].heading == "&lt;b&gt;&amp;"


@pytest.mark.parametrize("text", ["1. a_b_ ~~c~~ |", "&amp; <!-- ![a](b) $$x$$ \\"])
def test_escaped_text_reads_as_it_was(text):
    [part] = markdown().parse(f"# {escape(text)}")[1].children
    assert (part.type, part.content) == ("text", text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = “SVMs”", "straight quotes"),
        ('files = ["notebooks\\data"]', "forward slashes"),
        ('titel = "A"', "sets 'titel'"),
        ("title = 3", "must be text"),
        ('title = " "', "must be text"),
        ('files = "a.csv"', "must be a list"),
        ('title = "año"'.encode("utf-16"), "not in UTF-8"),
    ],
)
def test_bad_settings_are_named(course, text, message):
    put("course.toml", text)
    with pytest.raises(CourseError, match=message):
        own_course.settings(course)


def test_a_folder_gives_all_below_it_but_what_is_hidden(course):
    for name in ("a [1].csv", "deep/b.csv", ".DS_Store", ".ipynb_checkpoints/a.csv"):
        put(f"notebooks/data/{name}")
    list_files("./notebooks/data/", "notebooks/**/b.csv")
    expected = ["notebooks/data/a [1].csv", "notebooks/data/deep/b.csv"]
    assert list(own_course.files(course)) == expected
    put("course.toml", own_course.settings_bytes("A", expected))
    assert list(own_course.files(course)) == expected


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("notebooks/data/*.tsv", "'notebooks/data/*.tsv' matches no file"),
        ("", "matches no file"),
        ("solutions", "may hold answers"),
        ("*/01_one.ipynb", "is a chapter"),
        ("**/*.xz", "solutions/hw.questions/a.xz, which may hold answers"),
        ("notebooks/../solutions/*", "within the course's folder"),
        ("../beside.csv", "within the course's folder"),
        ("/beside.csv", "within the course's folder"),
        ("C:/beside.csv", "within the course's folder"),
        ("exercises/*", "is a sheet"),
        ("marks/*.csv", "a folder that lecturelib wrote"),
        (".git/*", "is hidden"),
        ("notebooks/up/*", "outside the course"),
        ("notebooks/in/*.ipynb", "is a link to solutions/01_one.ipynb"),
        ("**", "Narrow the pattern"),
    ],
)
def test_a_pattern_hands_out_nothing_private(course, capsys, pattern, message):
    for name in ("../beside.csv", "solutions/hw.questions/a.xz", "exercises/a.1.bak", ".git/a"):
        put(name)
    deliver({"grades.csv": b""}, course / "marks")
    if pattern.startswith(("notebooks/up", "notebooks/in")):
        (course / "notebooks/up").symlink_to(course.parent)
        (course / "notebooks/in").symlink_to(course / "solutions")
    list_files(pattern)
    assert cli.main(["release", "../out"]) == 1
    assert message in capsys.readouterr().err
    assert not (course.parent / "out").exists()


def test_a_file_that_is_read_stops_the_release_until_it_is_listed(course, capsys, quick):
    put(LOANS, b"a\r\n\xff")
    add_cells("notebooks/01_one.ipynb", new_markdown_cell("[the data](data/loans.csv)"))
    add_cells("solutions/02_two.ipynb", new_code_cell(f"open('../{LOANS}')"))
    assert cli.main(["release", "../out", "--chapters", "1"]) == 0
    assert cli.main(["release", "../out", "--chapters", "2"]) == 1
    assert f"exercises/02_two.ipynb reads {LOANS}" in capsys.readouterr().err
    list_files("notebooks/data/*.csv")
    assert cli.main(["release", "../out", "--chapters", "2"]) == 0
    files = contents(course.parent / "out")
    assert files[LOANS] == b"a\r\n\xff"
    assert b"[the data](data/loans.csv)" in files["notebooks/01_one.ipynb"]


def require(course, source, kind="code", name="notebooks/a.ipynb", released=()):
    for file in (LOANS, "notebooks/helper.py", "solutions/key.csv", "../beside.csv"):
        put(file)
    reads.require_released(course, name, [(kind, source)], released)


@pytest.mark.parametrize(
    "source",
    [
        "pd.read_csv('data/loans.csv').to_csv('out.csv')",
        "%matplotlib inline\nFILE = './data/loans.csv'",
        "DATA = Path('..') / 'notebooks' / 'data'\ndef f(): return load(DATA / 'loans.csv')",
        "open(os.path.join('data', 'loans.csv'), 'rb')",
        "for name in names: read(f'data/{name}.csv')",
        "read('data/' + name)",
        "tables = map(read, Path('data').glob('*.csv'))",
        "from helper import f",
        "%run helper.py",
        "![a](data/loans.csv)",
        '<img width="9" src="data/loans.csv">',
    ],
)
def test_each_way_to_read_a_file_is_seen(course, source):
    kind = "markdown" if source[0] in "!<" else "code"
    with pytest.raises(CourseError, match=r'as in files = \["notebooks/(data/loans.csv|helper.py)'):
        require(course, source, kind)
    require(course, source, kind, released=[LOANS, "notebooks/helper.py"])


@pytest.mark.parametrize(
    "source",
    [
        "# read_csv('data/loans.csv')\nplot(label='data'), 'loans.csv', f'{a}/{b}', '*', '\\0/*.a'",
        "table.to_csv('data/loans.csv')\npd.read_csv('data/loans.csv')",
        "OUT = Path('data') / 'loans.csv'\nOUT.write_text('a')\nOUT.read_text()",
        "with open('data/loans.csv', mode='w') as file: pass",
        "not Python: 'data/loans.csv'",
        f"text = '{'a' * 5000}'",
    ],
)
def test_what_is_written_or_only_mentioned_is_not_read(course, source):
    require(course, source)
    assert reads.files_read([("code", source)], course / "notebooks") == []


@pytest.mark.parametrize("path", ["key.csv", "../solutions/key.csv", "../../beside.csv", None])
def test_a_file_that_cannot_be_listed_must_move(course, path):
    source = f"open({path or str(course / LOANS)!r})"
    with pytest.raises(CourseError, match="Keep the file in notebooks/data/"):
        require(course, source, name="exercises/a.ipynb", released=[LOANS])


def test_a_submission_reads_copies_at_a_students_paths(course):
    put(LOANS, "loans")
    put("exercises/near.txt", "near")
    list_files(LOANS, "exercises/*.txt")
    read = f"print(open('../{LOANS}').read(), open('near.txt').read())"
    write = f"open('../{LOANS}', 'w').write('changed')"
    sources = [read, write, f"open({str(course / LOANS)!r}, 'w')"][: 2 + confinement.holds()]
    first, second, *original = run(*sources, limits=Limits(confined=confinement.holds()))
    assert (first.text, second.error) == ("loans near\n", "")
    assert [result.error for result in original] == ["PermissionError"] * confinement.holds()
    assert (course / LOANS).read_text(encoding="utf-8") == "loans"


def test_a_changed_file_makes_notebooks_run_again(course, monkeypatch):
    async def execute(steps, limits):
        return [Result()]

    def runs(data):
        put(LOANS, data)
        return batch.run_all({"a": program("1")}, course / "c", Limits(confined=False), 1, print)[1]

    monkeypatch.setattr(batch, "execute", execute)
    list_files(LOANS)
    assert [runs("old"), runs("old"), runs("new")] == [1, 0, 1]


def test_the_autograder_has_the_files(course, quick):
    put(LOANS, "loans")
    list_files("notebooks/data")
    shutil.copy(ROOT / "constraints.txt", course)
    assert cli.main(["gradescope", "01_one", "--out", "../a.zip"]) == 0
    with zipfile.ZipFile(course.parent / "a.zip") as archive:
        archive.extractall(course.parent / "source")
    assert own_course.contents(course.parent / "source") == {LOANS: b"loans"}


AS_ON_COLAB = """
import sys
from IPython import InteractiveShell
shell = InteractiveShell.instance()
shell.register_magic_function(lambda line: None, magic_name="pip")
sys.modules["google.colab"] = sys
shell.run_cell(sys.stdin.read()).raise_error()
"""


def test_the_wheel_of_a_release_brings_the_files_to_start_and_to_colab(course, tmp_path, quick):
    for name in ("lecturelib", "lecturetools"):
        shutil.copytree(ROOT / name, course / name, dirs_exist_ok=True)
    shutil.copy(ROOT / "pyproject.toml", course)
    own = {LOANS: b"loans", "syllabus {1}.pdf": b"\xff"}
    for name, content in own.items():
        put(name, content)
    put("course.toml", 'title = "Mine"\nfiles = ["notebooks/data/*.csv", "*.pdf"]')
    assert cli.main(["assign", "hw", "1.1"]) == 0
    assert cli.main(["release", "../out", "--solutions", "hw"]) == 0
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-twheel"], cwd="../out", check=True
    )
    shutil.unpack_archive(next(tmp_path.glob("out/dist/*.whl")), tmp_path / "site", "zip")
    variables = {"PYTHONPATH": str(tmp_path / "site"), "IPYTHONDIR": str(tmp_path / "ipython")}

    def python(*words, cwd, **options):
        cwd.mkdir(parents=True)
        command = [sys.executable, *words]
        subprocess.run(command, cwd=cwd, env=os.environ | variables, check=True, **options)

    python("-m", "lecturelib", "start", "--no-open", cwd=tmp_path / "home")
    files = contents(tmp_path / "home/svm-course")
    assert own.items() <= files.items() and "exercises/hw-solutions.ipynb" in files
    assert files["README.md"].startswith(b"# Mine\n")

    sheet = notebook_bytes(read_notebook(tmp_path / "out/exercises/hw.ipynb"))
    prepared = colab.prepare(
        "exercises/hw.ipynb", sheet, colab.Repository.at("github.com/u/s"), own
    )
    cell = nbformat.reads(prepared.decode(), 4).cells[1].source
    python("-c", AS_ON_COLAB, cwd=tmp_path / "colab/content", input=cell.encode())
    assert contents(tmp_path / "colab") == own
