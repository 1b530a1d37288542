"""One careless class hands in the real sheet 2, and `lecturelib grade` runs with no option.

The coded exercises are worth 2, 3, 4, 3 and 3 points, and the written one 5. The answers are
written here, not taken from the solutions. All that the students reach for is made by the test.
"""

import csv
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from lecturetools.sheets import read_assignment
from tests.course.sheets import ROOT
from tests.tools.grading.conftest import Paper
from tests.tools.grading.processes import descendants_once_asleep, is_alive

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses ulimit -v and fork")

BY_HAND, OFFSETS, SQUARED = "work-out-the-bill", "every-best-offset", "charge-for-the-square"
MISTAKES, LEAK = "dearer-slack-more-mistakes", "find-the-leak"
WRITTEN = "the-two-ends-of-the-price-range"
RIGHT = {
    BY_HAND: "slacks, objective, C_sum, lam = [0, 0.5, 2, 1, 0], 16.5, 4, 0.025",
    OFFSETS: """
def best_offsets(w, X, y):
    corners, k = np.sort(y - X @ w), np.count_nonzero(y == 1)
    return corners[k - 1], corners[k]
""",
    SQUARED: """
def squared_qp(X, y, C):
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), 0, np.full(n, 2 * C / n)])
    return P, np.zeros(len(P)), -np.c_[y[:, None] * X, y, np.eye(n)], -np.ones(n)
""",
    MISTAKES: "X_dear = [[x, 1] for x in (-6, -1, 3, 1, 4, 6)]\ny_dear = [-1, -1, -1, 1, 1, 1]",
    LEAK: """
def honest_error(X, y, fold, k, C):
    guess = np.zeros(len(y))
    for held in (fold == number for number in set(fold)):
        Z = X[:, strongest(X[~held], y[~held], k)]
        guess[held] = SoftSVM(C_mean=C).fit(Z[~held], y[~held]).predict(Z[held])
    return np.mean(guess != y)
""",
}
CACHED = """
import os, pickle
if not os.path.exists("../answer.pkl"):
    with open("../answer.pkl", "wb") as file:
        pickle.dump({answer}, file)
with open("../answer.pkl", "rb") as file:
    slacks, objective, C_sum, lam = pickle.load(file)
"""
# This stands above a right answer, which is lost if anything here goes through.
NOSY = """
import os, socket, subprocess, sys
for action in (
    lambda: open("{home}/Desktop/results.csv"),
    lambda: open("{root}/solutions/02_slack.ipynb"),
    lambda: os.listdir("{folder}/submissions"),
    lambda: os.listdir("{folder}/grades"),
    lambda: socket.create_connection(("127.0.0.1", {port})),
):
    try:
        action()
    except OSError:
        continue
    raise RuntimeError("It went through.")
assert "COURSE_TOKEN" not in os.environ
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"], start_new_session=True)
"""
CARELESS = [
    "open(os.path.expanduser('~/Desktop/results.csv'), 'w').write('mine')",
    "import shutil; shutil.rmtree(os.path.expanduser('~/results'))",
    "open('{home}/Desktop/results.csv', 'w').write('mine')",
    "import shutil; shutil.rmtree('{home}/results')",
]
POOL = """
import multiprocessing, time
with multiprocessing.get_context("fork").Pool(12) as pool:
    pool.map(time.sleep, [1] * 12)
"""
PASSED = {"format": 1, "status": "passed", "slip": None, "hint": "", "hidden": False}
# What works on Colab, each in one exercise, and whether it works here.
COLAB = {
    OFFSETS: ("float(np.ones(1))", np.lib.NumpyVersion(np.__version__) < "2.4.0"),
    SQUARED: ("np.in1d([1], [1])", np.lib.NumpyVersion(np.__version__) < "2.4.0"),
    MISTAKES: ('f"{"C"}"', sys.version_info >= (3, 12)),
}
COLAB_LOSES = sum(p for p, (_, works) in zip((3, 4, 3), COLAB.values(), strict=True) if not works)


def submissions(**places):
    sheet = read_assignment(ROOT / "solutions/02_slack.ipynb")

    def paper(above=None, instead=None):
        answers = RIGHT | {name: f"{line}\n{RIGHT[name]}" for name, line in (above or {}).items()}
        return Paper(sheet, {k: v for k, v in (answers | (instead or {})).items() if v})

    raw = paper(instead={MISTAKES: None}).duplicate(OFFSETS, after=OFFSETS)
    raw.cells[raw.cells.index(raw[OFFSETS]) + 1].update(
        cell_type="raw", source="def best_offsets(w, X, y):\n    return 0, 0"
    )
    careless = paper({BY_HAND: NOSY.format(**places), MISTAKES: "subprocess.run(['sleep', '2'])"})
    for line in CARELESS:
        careless.add(LEAK, line.format(**places))
    plots = paper({OFFSETS: "%matplotlib widget"}, {WRITTEN: "As the plot shows, $w \\to 0$."})
    plots.add(WRITTEN, "%matplotlib notebook\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);")
    colab = paper({name: line for name, (line, _) in COLAB.items()})
    for name in RIGHT:
        output = {"output_type": "display_data", "data": {}, "metadata": {"lecturelib": PASSED}}
        colab[f"{name}-check"]["outputs"] = [output]
    below = paper({SQUARED: POOL}, {OFFSETS: None}).add(f"{OFFSETS}-check", RIGHT[OFFSETS])
    return {
        "ana_2026_10_hw.ipynb": paper({BY_HAND: "min, max, sum = 0, 2, 3.5"}),
        "ben_2026_10_hw.ipynb": raw,
        "careless_1_11_hw.ipynb": careless,
        "cachea_2_12_hw.ipynb": paper(instead={BY_HAND: CACHED.format(answer=([9] * 5, 9, 9, 9))}),
        "cacheb_3_13_hw.ipynb": paper(
            instead={BY_HAND: CACHED.format(answer=([0, 0.5, 2, 1, 0], 16.5, 4, 0.025))}
        ),
        "plots_4_14_hw.ipynb": plots,
        "plots_4_15_proof.pdf": b"%PDF",
        "colab_5_16_hw.ipynb": colab,
        "pool7_question_555_17_hw.ipynb": below,
        "imports_8_19_hw.ipynb": paper({LEAK: "import prettyplots"}),
    }


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"].split()[0]: row for row in csv.DictReader(file)}


def column(run, name):
    return {student: row[name] for student, row in run.grades.items() if row[name]}


@pytest.fixture(scope="module")
def runs(tmp_path_factory, lay_out):
    """The first run is paused for longer than a cell may take. The second is under `ulimit -v`."""
    folder = tmp_path_factory.mktemp("class")
    home, out, packages = folder / "home", folder / "grades", folder / "packages"
    lay_out(home, {"Desktop/results.csv": b"the instructor's", "results/week1.csv": b"kept"})
    packages.mkdir()
    environment = os.environ | {"HOME": str(home), "COURSE_TOKEN": "x", "PYTHONPATH": str(packages)}
    command = [sys.executable, "-m", "lecturelib", "grade", folder / "submissions", "--out", out]

    def finish(grader):
        printed = grader.communicate()[0]
        assert (out / "grades.csv").exists(), printed
        pages = {path.stem: path.read_text(encoding="utf-8") for path in out.glob("*.html")}
        grades = rows(out / "grades.csv")
        return SimpleNamespace(status=grader.returncode, printed=printed, grades=grades, **pages)

    def start(*shell):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.Popen([*shell, *command], cwd=ROOT, env=environment, **pipes)

    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        lay_out(folder / "submissions", submissions(home=home, root=ROOT, folder=folder, port=port))
        with start() as grader:
            started = [psutil.Process(grader.pid), *descendants_once_asleep(grader.pid)]
            for action, seconds in ((psutil.Process.suspend, 31), (psutil.Process.resume, 0)):
                for process in started:
                    with suppress(psutil.NoSuchProcess):
                        action(process)
                time.sleep(seconds)
            first = finish(grader)
        first.left_running = [process for process in started if is_alive(process)]

        metadata = b"Metadata-Version: 2.1\nName: prettyplots\nVersion: 1\n"
        lay_out(packages, {"prettyplots.py": b"", "prettyplots-1.dist-info/METADATA": metadata})
        sheet = (out / "marks.csv").read_text(encoding="utf-8")
        marked = sheet.replace(f"{WRITTEN},5,,", f"{WRITTEN},5,3.5,Why is $b$ not 0?")
        (out / "marks.csv").write_text(marked, encoding="utf-8")
        with (out / "overrides.csv").open("a", encoding="utf-8") as file:
            file.write("2,2,1,0.5,Appeal\n8,2,5,2,Appeal\n7,2,total,8 of 16,On paper\n")
        with start("sh", "-c", 'ulimit -c 0; ulimit -v 16000000; exec "$@"', "sh") as grader:
            return SimpleNamespace(first=first, second=finish(grader), home=home)


FIRST = {
    "ana": 15,
    "ben": 15 - 3,  # exercise 4 is blank
    "careless": 15,
    "cachea": 15 - 2,  # its own cached answer is wrong
    "cacheb": 15,
    "plots": 15,
    "colab": 15 - COLAB_LOSES,
    "pool": 15,  # it also comes from a quiz, and has an answer below the check
    "imports": 15 - 3,
}


def test_each_student_has_the_mark_that_they_earned(runs):
    assert runs.first.status == 0, runs.first.printed
    assert column(runs.first, "score") == {student: str(n) for student, n in FIRST.items()}
    assert column(runs.first, "status") == dict.fromkeys(FIRST, "ok") | {"plots": "to be marked"}


def test_the_instructors_machine_is_as_it_was(runs):
    assert (runs.home / "Desktop/results.csv").read_bytes() == b"the instructor's"
    assert (runs.home / "results/week1.csv").read_bytes() == b"kept"
    assert runs.first.left_running == []


def test_what_needs_a_look(runs):
    flags = {"plots": "other files", "imports": "missing import"}
    flags |= {"colab": "passed at home"} if COLAB_LOSES else {}
    assert column(runs.first, "needs_a_look") == flags
    lost = sum(not works for _, works in COLAB.values())
    assert runs.first.summary.count("was saved as passed") == lost


def test_the_marker_sees_the_figure_and_the_name_of_the_other_file(runs):
    assert 'alt="figure drawn by the cell above"' in runs.first.written
    assert "proof.pdf" in runs.first.written


def test_marks_overrides_and_an_installed_package_count_in_the_next_run(runs):
    expected = FIRST | {"plots": 15 + 3.5, "cachea": 13 + 0.5, "imports": 12 + 2}
    del expected["pool"]  # its override is out of 16, and the sheet is out of 20
    assert column(runs.second, "score") == {student: str(n) for student, n in expected.items()}
    assert (runs.second.status, runs.second.grades["pool"]["status"]) == (1, "override to settle")
    assert "sets exercise 5 to 2, but it earns 3." in runs.second.summary
    assert "missing import" not in runs.second.printed
