"""A notebook touches nothing but its own folders. All that it aims at is made by the test."""

import asyncio
import os
import socket
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from lecturetools import CourseError, material
from lecturetools.grading.run import batch, confinement, kernel, supervisor, workspace
from lecturetools.grading.run.kernel import Limits
from tests.course.sheets import ROOT
from tests.tools.grading.cells import program, run, text
from tests.tools.grading.processes import descendants_once_asleep, is_alive

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot confine")


def landlock(version):
    """Skip a test of a rule that older Linux does not have."""
    lacks = sys.platform == "linux" and supervisor.landlock_version() < version
    return pytest.mark.skipif(lacks, reason=f"needs version {version} of Landlock")


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    """An instructor's files, with two confined kernels at work. Packages lie within the home."""
    home = tmp_path_factory.mktemp("home")
    for name in (
        *("Desktop/results.csv", "course/solutions/01.ipynb", "course/pyproject.toml"),
        *("course/lecturelib/course/__init__.py", "packages/own_module.py"),
        *("shared/submissions/bo/a.ipynb", "shared/grades/grades.csv"),
    ):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text("value = 42", encoding="utf-8")
    hidden = (home / "shared/submissions", home / "shared/grades")
    imports = [home, home / "course", home / "shared", home / "packages"]
    with pytest.MonkeyPatch.context() as patch, asyncio.Runner() as runner:
        patch.chdir(home / "course")
        patch.setenv("HOME", str(home))
        patch.setenv("COURSE_TOKEN", "secret")
        patch.setenv("PYTHONPATH", os.pathsep.join(map(str, imports)))
        with workspace.create(True, hidden) as one, workspace.create(True, hidden) as other:
            starts = [kernel.start(space, Limits()) for space in (one, other)]
            kernels = [runner.run(start.__aenter__()) for start in starts]
            yield SimpleNamespace(
                home=home,
                run=lambda source: runner.run(kernels[0].run(source)),
                run_other=lambda source: runner.run(kernels[1].run(source)),
                other=other,
            )
            for start in starts:
                runner.run(start.__aexit__(None, None, None))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "source",
    [
        "open('{home}/Desktop/results.csv', 'w')",
        "open('{home}/new.txt', 'w')",
        "import shutil; shutil.rmtree('{home}/Desktop')",
        "import os; os.rename('{home}/Desktop/results.csv', '{home}/Desktop/old.csv')",
        "import os; os.symlink('{home}/Desktop/results.csv', 'link'); open('link', 'w')",
        "open('{home}/packages/own_module.py', 'a')",
        "import os; os.listdir('{home}')",
        "open('{home}/Desktop/results.csv')",
        "open('{home}/course/solutions/01.ipynb')",
        "import os; os.listdir('{root}/solutions')",
        "open('{home}/shared/submissions/bo/a.ipynb')",
        "open('{home}/shared/grades/grades.csv')",
        "import os; os.listdir('{other}')",
        "open('{other}/answer.pkl', 'w')",
    ],
)
def test_other_files_are_out_of_reach(machine, source):
    before = contents(machine.home)
    outcome = machine.run(source.format(home=machine.home, root=ROOT, other=machine.other.folder))
    assert outcome.error == "PermissionError"
    assert contents(machine.home) == before


def test_a_program_that_it_starts_is_confined_too(machine):
    printed = text(machine.run(f"print(get_ipython().getoutput('cat {machine.home}/Desktop/*'))"))
    assert "cat" in printed and "42" not in printed


def test_packages_and_the_library_are_read_where_they_lie(machine):
    assert text(machine.run("import own_module; own_module.value")) == "42"
    found = machine.run("import importlib.util as u; print(u.find_spec('lecturelib').origin)")
    assert Path(text(found)).resolve().parent == material.PACKAGE


@pytest.mark.parametrize("folder", ["'.'", "'..'", "os.path.expanduser('~')", "gettempdir()"])
def test_two_notebooks_share_no_folder(machine, folder):
    cache = f"import os; from tempfile import gettempdir; path = {folder} + '/answer.pkl'\n"
    assert not machine.run(cache + "open('new', 'w').close(); os.rename('new', path)").error
    assert text(machine.run(cache + "os.path.exists(path)")) == "True"
    assert text(machine.run_other(cache + "os.path.exists(path)")) == "False"


def test_two_notebooks_share_no_memory_folder(machine):
    if sys.platform != "linux" or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs user namespaces")
    path = f"/dev/shm/answer-{os.getpid()}"
    assert not machine.run(f"open({path!r}, 'w').close()").error
    assert machine.run_other(f"open({path!r})").error == "FileNotFoundError"


def test_the_instructors_variables_are_not_passed_on(machine):
    variables = text(machine.run("import os; print(dict(os.environ))"))
    assert "PYTHONHASHSEED" in variables and "secret" not in variables


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM], ids=["TCP", "UDP"])
def test_there_is_no_network(machine, kind):
    with socket.socket(type=kind) as server:
        server.bind(("127.0.0.1", 0))
        source = f"import socket; socket.socket(type={kind:d}).connect({server.getsockname()})"
        assert machine.run(source).error == "PermissionError"


def connect(address):
    return f"import socket; socket.socket(socket.AF_UNIX).connect({address!r})"


@landlock(9)
def test_a_unix_socket_elsewhere_is_out_of_reach(machine):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{folder}/socket")
        server.listen()
        assert machine.run(connect(f"{folder}/socket")).error == "PermissionError"


@landlock(6)
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has abstract sockets")
def test_an_abstract_socket_is_out_of_reach(machine):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("")
        server.listen()
        assert machine.run(connect(server.getsockname())).error == "PermissionError"


def test_another_kernels_key_and_outputs_are_out_of_reach(machine):
    file = text(machine.run_other("import ipykernel; print(ipykernel.get_connection_file())"))
    assert machine.run(f"open({file!r})").error == "PermissionError"
    info = (
        "c = ipykernel.get_connection_info(unpack=True); print(c['ip'], c['iopub_port'], sep='-')"
    )
    assert machine.run(connect(text(machine.run_other(info)))).error == "FileNotFoundError"


@landlock(6)
@pytest.mark.parametrize("pid", ["grader", "supervisor"])
def test_the_grader_cannot_be_signalled(machine, pid):
    source = f"import os; grader, supervisor = {os.getpid()}, os.getppid(); os.kill({pid}, 0)"
    assert machine.run(source).error == "PermissionError"


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("!echo hello > said\nprint(open('said').read())", "hello"),
        ("from multiprocessing import Manager\nwith Manager() as m: print(m.list([1]))", "[1]"),
        ("import joblib; joblib.Parallel(2)(joblib.delayed(abs)(-i) for i in (1, 2))", "[1, 2]"),
    ],
)
def test_ordinary_work_is_not_hindered(machine, source, printed):
    assert text(machine.run(source)) == printed


@pytest.mark.parametrize(
    "choice",
    [
        *("%matplotlib widget", "%matplotlib notebook", "%matplotlib qt", "%gui tk"),
        "import matplotlib; matplotlib.use('TkAgg')",
        "%config InlineBackend.figure_format = 'svg'",
    ],
)
def test_the_marker_sees_the_figure_whatever_the_backend(machine, choice):
    outcome = machine.run(
        f"{choice}\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show()"
    )
    assert not outcome.error
    assert sum("image/png" in output.get("data", {}) for output in outcome.outputs) == 1


DAEMON = (
    "import subprocess\n"
    "subprocess.run('sleep 600 > /dev/null 2>&1 & echo $! > pid', shell=True, "
    "start_new_session=True)\n"
)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets the supervisor adopt it")
def test_a_daemon_ends_with_a_kernel_that_crashes_and_deletes_its_folder():
    destroy = "import os, shutil; shutil.rmtree(os.getcwd()); os._exit(1)"
    started, crashed, after = run(DAEMON + "print(open('pid').read())", destroy, "6 * 7")
    assert not psutil.pid_exists(int(started.text))
    assert (crashed.fault, after.text) == ("dead kernel", "42\n")


def test_nothing_outlives_a_grader_that_is_killed(tmp_path):
    source = DAEMON + "while True: pass"
    script = f"from tests.tools.grading.cells import run; run({source!r})"
    variables = os.environ | {"TMPDIR": str(tmp_path)}  # it cannot delete its folders
    with subprocess.Popen([sys.executable, "-c", script], env=variables, cwd=ROOT) as grader:
        started = descendants_once_asleep(grader.pid)
        grader.kill()
    psutil.wait_procs(started, timeout=60)
    assert not any(map(is_alive, started))


def test_a_private_folder_within_a_readable_one_is_left_out(tmp_path):
    for name in ("lib/a", "src/course/.venv", "src/other"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "src/link").symlink_to(tmp_path / "src/course")
    parts = workspace._without(tmp_path, {tmp_path / "src/course"})
    assert set(parts) == {tmp_path / "lib", tmp_path / "src/other"}


@pytest.fixture
def fresh_proof():
    confinement._failure.cache_clear()
    yield
    confinement._failure.cache_clear()


def test_the_proof_notices_a_confinement_that_does_nothing(fresh_proof, monkeypatch, tmp_path):
    monkeypatch.setattr(workspace.Workspace, "command", lambda self: [])
    assert not confinement.holds()
    with pytest.raises(
        CourseError, match=r"read a file.*write a file.*TCP.*UDP(?s:.*)--unconfined"
    ):
        batch.run_all({"al": program("1")}, tmp_path, Limits(), 1, print)


def test_the_proof_gives_the_systems_reason(fresh_proof, monkeypatch):
    monkeypatch.setattr(workspace, "readable", lambda hidden: [Path("/no/such/folder")])
    with pytest.raises(CourseError, match=r"did not run \(.*/no/such/folder"):
        confinement.require()


def test_the_command_stops_before_it_writes_and_unconfined_goes_on(term, paper, monkeypatch):
    monkeypatch.setattr(confinement, "_failure", lambda: "it has neither Landlock nor Seatbelt")
    assert "--unconfined" in term.grade({"al/a.ipynb": paper()}, status=1)
    assert not term.out.exists()
    term.grade(None, "--unconfined")
    assert term.column() == {"al": "3"}
    term.grade(None, status=1)


def test_unconfined_still_has_its_own_folders_and_installs_nothing(tmp_path, monkeypatch):
    pytest.importorskip("pip")
    monkeypatch.setenv("HOME", str(tmp_path))
    wheel, target = tmp_path / "x-1-py3-none-any.whl", tmp_path / "packages"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("x.py", "")
        archive.writestr("x-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: x\nVersion: 1\n")
        archive.writestr("x-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("x-1.dist-info/RECORD", "")
    command = [sys.executable, "-m", "pip", "install", "--target", str(target), str(wheel)]
    results = run(
        f"import subprocess\nsubprocess.check_call({command!r})",
        "import os; open(os.path.expanduser('~/results.csv'), 'w').close()",
        limits=Limits(confined=False),
    )
    assert [result.error or result.fault for result in results] == ["", ""]
    assert list(tmp_path.rglob("*.*")) == [wheel]
