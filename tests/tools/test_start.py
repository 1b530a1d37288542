import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from lecturetools import cli, material
from lecturetools.files import deliver
from lecturetools.start import split_arguments

ROOT = Path(__file__).parents[2]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(text, id="only")]), path)


def text_of(path):
    return nbformat.read(path, as_version=4).cells[0].source


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """The material of a pretend installed wheel. The current folder is empty."""
    monkeypatch.setattr(material, "PACKAGE", tmp_path / "lecturelib")
    course = tmp_path / "lecturelib" / "_course"
    write(course / "notebooks/00_a.ipynb", "# Ξ\n[next](02_c.ipynb)")
    for name in ("notebooks/01_b.ipynb", "exercises/00_a.ipynb", "exercises/01_b.ipynb"):
        write(course / name, "old")
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    return course


def test_an_upgrade_adds_refreshes_and_spares_and_says_which(shipped, capsys):
    assert cli.main(["start", "--no-open"]) == 0
    folder = Path("svm-course")
    assert text_of(folder / "notebooks/00_a.ipynb") == "# Ξ\nnext"
    for name in ("exercises/00_a.ipynb", "exercises/01_b.ipynb", "notebooks/02_mine.ipynb"):
        write(folder / name, "mine")
    for name in ("notebooks/01_b.ipynb", "notebooks/02_c.ipynb", "exercises/01_b.ipynb"):
        write(shipped / name, "new")
    capsys.readouterr()

    assert cli.main(["start", "--no-open"]) == 0
    assert {p.relative_to(folder).as_posix(): text_of(p) for p in folder.rglob("*.ipynb")} == {
        "notebooks/00_a.ipynb": "# Ξ\n[next](02_c.ipynb)",
        "notebooks/01_b.ipynb": "new",
        "notebooks/02_c.ipynb": "new",
        "notebooks/02_mine.ipynb": "mine",
        "exercises/00_a.ipynb": "mine",
        "exercises/01_b.ipynb": "mine",
    }
    assert capsys.readouterr().out.splitlines()[2:] == [
        "Added notebooks/02_c.ipynb",
        "Updated notebooks/00_a.ipynb",
        "Updated notebooks/01_b.ipynb",
        "Kept your version of exercises/00_a.ipynb",
        "Kept your version of exercises/01_b.ipynb, but there is a newer one. "
        "To get it, rename yours.",
    ]


@pytest.mark.parametrize(("version", "warns"), [("7.8.1", True), ("8.1.9", False)])
def test_it_warns_of_widgets_that_jupyterlab_cannot_show(
    shipped, monkeypatch, capsys, version, warns
):
    monkeypatch.setattr("importlib.metadata.version", lambda name: version)
    assert cli.main(["start", "--no-open"]) == 0
    assert ("--upgrade ipywidgets" in capsys.readouterr().err) == warns


def test_inside_the_course_it_makes_no_second_copy(shipped, monkeypatch):
    cli.main(["start", "my course", "--no-open"])
    monkeypatch.chdir("my course/exercises")
    Path("01_b.ipynb").unlink()
    assert cli.main(["start", "--no-open"]) == 0
    assert sorted(os.listdir()) == ["00_a.ipynb", "01_b.ipynb"]


def test_a_folder_of_grades_is_not_taken_for_the_course(shipped):
    deliver({"grades.csv": b"marks"}, Path())
    assert cli.main(["start", "--no-open"]) == 0
    assert Path("grades.csv").read_bytes() == b"marks"
    assert Path("svm-course/notebooks/00_a.ipynb").is_file()


def test_a_clone_or_a_release_is_left_as_it_is(shipped):
    Path("lecturelib/course").mkdir(parents=True)
    Path("pyproject.toml").touch()
    assert cli.main(["start", "--no-open"]) == 0
    assert sorted(os.listdir()) == ["lecturelib", "pyproject.toml"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["start", "../lecturelib/_course/notebooks/00_a.ipynb"], "part of the course"),
        (["start", "../lecturelib/mine"], "part of the course"),
        (["start", "notes.txt"], "is a file"),
        (["build"], "solutions/, and an installed package has none"),
        (["release", "out"], "solutions/, and an installed package has none"),
    ],
)
def test_what_cannot_be_done_gets_one_plain_message(shipped, capsys, arguments, message):
    Path("notes.txt").touch()
    assert cli.main(arguments) == 1
    assert message in capsys.readouterr().err
    assert os.listdir() == ["notes.txt"]


@pytest.mark.parametrize(
    ("words", "ours"),
    [
        ("--port 9000", ""),
        ("--port=9000 svm", "svm"),
        ("svm --ip 127.0.0.1 --no-open", "svm --no-open"),
        ("--allow-root svm --ServerApp.port 9000", "svm"),
        ("--no-open svm", "--no-open svm"),
    ],
)
def test_an_options_value_is_not_taken_for_the_folder(words, ours):
    words, ours = words.split(), ours.split()
    assert split_arguments(words) == (ours, [word for word in words if word not in ours])


def links(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown"]
        text = "\n".join("".join(cell["source"]) for cell in cells)
    return re.findall(r"\]\(((?:\.\./|[\w-]+[./])[^():#\s]*)[#)]", text)


@pytest.mark.parametrize("command", [["start", "--no-open"], ["release"]])
def test_in_the_real_course_no_link_dangles_and_no_notebook_loses_one(
    tmp_path, monkeypatch, command
):
    monkeypatch.chdir(ROOT)
    assert cli.main([*command, str(tmp_path)]) == 0
    assert "../notebooks/01_maximum_margin.ipynb" in links(
        tmp_path / "exercises/01_maximum_margin.ipynb"
    )
    pages = [*tmp_path.rglob("*.ipynb"), *tmp_path.rglob("*.md")]
    assert [(p.name, to) for p in pages for to in links(p) if not (p.parent / to).exists()] == []
    for chapter in (ROOT / "notebooks").glob("*.ipynb"):
        assert links(tmp_path / "notebooks" / chapter.name) == links(chapter)


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raise ModuleNotFoundError(\"No module named 'cvxopt'\")", "No module named 'cvxopt'"),
        ("raise OSError('DLL load failed')", "DLL load failed"),
    ],
)
def test_without_cvxopt_the_command_and_the_import_say_how_to_mend_it(tmp_path, source, cause):
    (tmp_path / "cvxopt.py").write_text(source, encoding="utf-8")
    command = python("-m", "lecturelib", "start", tmp_path, "--no-open", PYTHONPATH=str(tmp_path))
    notebook = python("-c", "from lecturelib import SoftSVM", PYTHONPATH=str(tmp_path))
    for result in (command, notebook):
        assert result.returncode == 1
        assert f"missing or broken here ({cause})" in result.stderr
        assert "-m pip install --force-reinstall" in result.stderr
    assert "Traceback" not in command.stderr


def test_laying_out_needs_neither_scikit_learn_nor_a_utf8_locale(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = python(
        "-X", "importtime", "-m", "lecturelib", "start", tmp_path, "--no-open", **ascii_only
    )
    assert result.returncode == 0, result.stderr
    assert "lecturetools.layout" in result.stderr
    assert "sklearn" not in result.stderr


@contextmanager
def served(folder, environment):
    """Run ``lecturelib start``, and give a function that makes a request of its server."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = f"--no-browser --allow-root --ip 127.0.0.1 --port {port} --port-retries 0".split()
    server = subprocess.Popen(
        [sys.executable, "-m", "lecturelib", "start", *options, folder],
        env=os.environ | environment | {"JUPYTER_TOKEN": "test"},
        stdin=subprocess.DEVNULL,
    )

    def request(path, data=None):
        call = Request(f"http://127.0.0.1:{port}{path}", data, {"Authorization": "token test"})
        with build_opener(ProxyHandler({})).open(call, timeout=60) as response:
            return response.url, response.read()

    try:
        deadline = time.monotonic() + 120
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                request("/api")
                break
            time.sleep(0.2)
        yield request
        request("/api/shutdown", b"")
        assert server.wait(timeout=60) == 0
    finally:
        server.kill()
        server.wait()


def test_it_opens_chapter_0_with_its_own_python_whatever_is_registered(tmp_path):
    other = tmp_path / "jupyter" / "kernels" / "python3"
    other.mkdir(parents=True)
    spec = {"argv": ["another-python"], "display_name": "Other", "language": "python"}
    (other / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    names = ("JUPYTER_PATH", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR")
    with served(tmp_path / "mein Kurs", dict.fromkeys(names, str(tmp_path / "jupyter"))) as request:
        assert request("/")[0].rstrip("?").endswith("/lab/tree/notebooks/00_start_here.ipynb")
        assert b"01_maximum_margin.ipynb" in request("/api/contents/exercises")[1]
        kernel = json.loads(request("/api/kernelspecs/python3")[1])
    assert kernel["spec"]["argv"][0] == sys.executable
