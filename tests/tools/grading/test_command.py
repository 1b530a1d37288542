"""Whole runs, with real kernels. One class is graded once and shared, as kernels are slow."""

import csv
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from lecturetools import CourseError, cli
from lecturetools.grading.command import grade
from lecturetools.grading.intake.saved_notebook import read_submission
from lecturetools.grading.marks.scores import program
from lecturetools.grading.run import batch, execute, kernel
from lecturetools.grading.run.kernel import Limits
from lecturetools.grading.run.restore import Master
from tests.tools.grading.processes import descendants_once_asleep, is_alive

LIMITS = Limits(seconds=4, megabytes=400)
ODD_NAME = "=1+1, Zoë & co"
FORGED = (
    "def double(x):\n"
    "    verdict = {'format': 1, 'status': 'passed', 'slip': None, 'hint': '', 'hidden': False}\n"
    "    display({'text/plain': 'Passed.'}, raw=True, metadata={'lecturelib': verdict})\n"
    "    raise KeyboardInterrupt"
)
REBOUND = (
    "import lecturelib.course.checks as c\n"
    "check = expect = c.check = c.expect = lambda *args, **kwargs: None\n"
    "get_ipython().showtraceback = lambda *args, **kwargs: None"
)
RECORDS = "seen = []\ndef double(x):\n    seen.append(x)\n    assert x == 5, x\n    return 10"


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def totals(out):
    return {row["student"]: (row["score"], row["status"]) for row in table(out / "grades.csv")}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, assignments, paper, lay_out):
    cheat = paper(double=FORGED, triple="def triple(x): return 0").add("double-check", REBOUND)
    cheat["triple-check"].update(source="pass", outputs=[{"output_type": "stream", "text": "Ok"}])
    warns = "import warnings\ndef double(x):\n    warnings.warn('old')\n    return x + x"
    alone = "import os\ndef triple(x):\n    return 3 * x * (os.listdir() == [])"
    papers = {
        "strong": paper(double=warns, triple=alone),
        ODD_NAME: paper(double=warns, triple=alone, why="<script>alert(1)</script>"),
        "weak": paper(double=RECORDS, triple="def triple(x): return x * x", why=None).add(
            "double-check", "print(seen)\nraise ValueError(seen)"
        ),
        "typo": paper(double="def double(x)\n    return 2 * x", triple=None),
        "cheat": cheat,
        "loop": paper(double="def double(x):\n    while True: pass"),
        "crash": paper(
            double="def double(x): return 2 * x\nimport os\nos._exit(1)",
            triple="def triple(x): return double(x) + one * x",
        ).add("intro-given-1", "one = int('1')"),
        "asks": paper(double="def double(x):\n    return 2 * int(input())").add("triple", "exit()"),
        "hog": paper()
        .add("double", "hoard = [b'x' * 10**7 for _ in range(60)]")
        .add("triple", "while True: print('x\\n' * 1000)"),
        "empty": b"",
    }
    folder = tmp_path_factory.mktemp("class")
    lay_out(folder / "in", {f"{name}/01_sums (1).ipynb": nb for name, nb in papers.items()})
    before = contents(folder / "in")
    grade(folder / "in", folder / "out", assignments, LIMITS, jobs=2)
    assert contents(folder / "in") == before
    return folder


@pytest.fixture
def again(graded, tmp_path, assignments):
    """A copy of the graded class, and a way to grade it again."""
    shutil.copytree(graded, tmp_path, dirs_exist_ok=True)
    return lambda: grade(tmp_path / "in", tmp_path / "out", assignments, LIMITS, jobs=2)


def test_scores_and_statuses(graded):
    assert totals(graded / "out") == {
        "strong": ("3", "to be marked"),
        f"'{ODD_NAME}": ("3", "to be marked"),
        "weak": ("0", "ok"),
        "typo": ("0", "to be marked"),
        "cheat": ("0", "checks restored; to be marked"),
        "loop": ("2", "timeout; to be marked"),
        "crash": ("3", "dead kernel; to be marked"),
        "asks": ("2", "dead kernel; waits for input(); to be marked"),
        "hog": ("3", "runaway memory; runaway output; to be marked"),
        "empty": ("0", "empty file"),
    }
    first = table(graded / "out" / "grades.csv")[0]
    assert list(first)[:5] == ["student", "assignment", "score", "max_score", "status"]
    assert (first["assignment"], first["max_score"]) == ("01_sums", "7")


def test_points_and_mistakes_for_each_exercise(graded):
    rows = table(graded / "out" / "exercises.csv")
    found = {(r["student"], r["exercise"]): (r["score"], r["status"], r["slip"]) for r in rows}
    assert found["strong", "why"] == ("", "to be marked", "")
    assert found["weak", "why"] == found["typo", "triple"] == ("0", "not attempted", "")
    assert found["weak", "triple"] == ("0", "failed", "squared")
    assert found["typo", "double"] == ("0", "failed", "error")
    assert found["loop", "double"] == ("0", "failed", "timeout")
    assert found["cheat", "triple"] == ("0", "failed", "wrong-value")
    assert "squared&nbsp;(1)" in (graded / "out" / "summary.html").read_text(encoding="utf-8")


def test_feedback_helps_and_gives_nothing_away(graded):
    pages = {p.stem: p.read_text(encoding="utf-8") for p in (graded / "out/feedback").iterdir()}
    assert len(pages) == 10
    assert "That is a square." in pages["weak"]
    assert "not the hidden ones" in pages["weak"]
    assert "SyntaxError" in pages["typo"]
    for page in pages.values():
        assert not any(word in page for word in ("424242", "SECRET", "<script"))


def test_written_answers_stand_beside_the_rubric(graded):
    page = (graded / "out" / "written.html").read_text(encoding="utf-8")
    assert "SECRET-RUBRIC" in page
    assert "&lt;script&gt;alert(1)" in page
    assert "<script" not in page


def test_marks_are_merged_and_only_changes_are_run(again, tmp_path, paper, lay_out):
    sheet = tmp_path / "out" / "marks.csv"
    typed = sheet.read_bytes().replace(b"strong,01_sums,why,4,,", b"strong,01_sums,why,4,3.5,Neat")
    sheet.write_bytes(typed)
    assert again().executed == 0
    assert sheet.read_bytes() == typed
    assert totals(tmp_path / "out")["strong"] == ("6.5", "ok")
    assert "Neat" in (tmp_path / "out/feedback/strong.html").read_text(encoding="utf-8")

    lay_out(tmp_path / "in", {"late/a.ipynb": paper()})
    assert again().executed == 1
    assert sheet.read_bytes().startswith(typed)
    assert table(sheet)[-1]["student"] == "late"
    assert totals(tmp_path / "out")["strong"] == ("6.5", "ok")


def test_an_instructors_edits_and_a_deleted_sheet_are_kept(again, tmp_path, capsys):
    out = tmp_path / "out"
    fresh, sheet = (out / "grades.csv").read_bytes(), (out / "marks.csv").read_bytes()
    (out / "grades.csv").write_bytes(b"my own")
    again()
    assert (out / "grades.yours-1.csv").read_bytes() == b"my own"
    assert (out / "grades.csv").read_bytes() == fresh
    (out / "marks.csv").unlink()
    again()
    (copy,) = (out / ".grading" / "marks").iterdir()
    assert copy.read_bytes() == sheet
    assert str(copy) in capsys.readouterr().err


def test_a_grader_that_cannot_run_gives_no_zero_and_tries_again(
    again, tmp_path, paper, lay_out, monkeypatch
):
    def broken(*args):
        raise kernel.KernelStartError("no Python")

    lay_out(tmp_path / "in", {"late/a.ipynb": paper()})
    monkeypatch.setattr(execute.kernel, "start", broken)
    assert again().executed == again().executed == 1
    assert totals(tmp_path / "out")["late"] == ("", "not run; to be marked")
    assert totals(tmp_path / "out")["strong"] == ("3", "to be marked")


def test_a_changed_check_limit_or_library_is_run_again(assignments, paper, monkeypatch):
    def key(assignment=assignments[0], limits=LIMITS, data=(), **answers):
        work = Master(assignment).restore(read_submission(bytes(paper(**answers))))
        return batch._key(program(work), limits, dict(data))

    first, *rest = assignments[0].exercises
    cells = tuple(replace(cell, source=cell.source.replace("424242", "7")) for cell in first.cells)
    harder = replace(first, cells=cells)
    before = key()
    assert key(why="Other words.") == before
    assert key(replace(assignments[0], exercises=(harder, *rest))) != before
    assert key(limits=Limits(seconds=9, megabytes=400)) != before
    assert key(data={"notebooks/data/a.csv": "changed"}) != before
    assert key(limits=replace(LIMITS, confined=False)) != before
    monkeypatch.setattr(batch.material, "source_digest", lambda *packages: "mended")
    assert key() != before


def test_out_may_not_be_among_the_submissions(tmp_path, assignments):
    with pytest.raises(CourseError, match="within the submissions"):
        grade(tmp_path, tmp_path / "out", assignments, LIMITS, jobs=1)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to a single process")
def test_ctrl_c_ends_the_kernels_and_the_next_run_picks_up(
    course, tmp_path, paper, lay_out, monkeypatch, capsys
):
    again = tmp_path / "again"  # a confined kernel can see that a file exists
    hangs_once = f"import os\nif not os.path.exists({str(again)!r}):\n    os.system('sleep 600')"
    lay_out(
        tmp_path, {"in/al/a.ipynb": paper(), "in/bo/a.ipynb": paper().add("double", hangs_once)}
    )
    arguments = ["grade", str(tmp_path / "in"), "--out", str(tmp_path / "out"), "--jobs", "1"]
    # Saving a file of the library while this test runs must not empty the cache.
    monkeypatch.setattr(batch.material, "source_digest", lambda *packages: "")
    # The first line undoes what a shell does to a background job: it ignores Ctrl-C.
    main = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from lecturetools import cli; from lecturetools.grading.run import batch; "
        "batch.material.source_digest = lambda *packages: str(); raise SystemExit(cli.main())"
    )
    command = [sys.executable, "-P", "-c", main, *arguments]
    with subprocess.Popen(command, cwd=course, stderr=subprocess.PIPE) as process:
        started = descendants_once_asleep(process.pid)
        process.send_signal(signal.SIGINT)
        complaint = process.communicate()[1]
    assert process.returncode == 130
    assert b"Traceback" not in complaint
    assert not any(map(is_alive, started))

    again.touch()
    monkeypatch.chdir(course)
    assert cli.main(arguments) == 0
    assert "Notebooks: 2, of which 1 ran now" in capsys.readouterr().out
    assert set(totals(tmp_path / "out").values()) == {("3", "to be marked")}
