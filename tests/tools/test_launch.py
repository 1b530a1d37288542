"""Kernels start, or say that they cannot, whoever holds the ports that Jupyter would pick."""

import asyncio
import sys
import tempfile

import nbformat
import pytest
import zmq
from jupyter_client.connect import LocalPortCache
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, start_new_kernel

from lecturetools import launch
from lecturetools.grading.run import kernel, workspace
from lecturetools.record import record

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has only ports")


@pytest.fixture
def ports_taken(monkeypatch):
    """Each port that Jupyter picks is at once taken by a socket like another kernel's output."""
    with zmq.Context() as context, context.socket(zmq.XPUB) as stranger:
        monkeypatch.setattr(
            LocalPortCache,
            "find_available_port",
            lambda self, ip: stranger.bind_to_random_port(f"tcp://{ip}"),
        )
        yield


@pytest.fixture
def long_temporary_folder(tmp_path, monkeypatch):
    (tmp_path / ("x" * 110)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / ("x" * 110)))


@pytest.fixture
def no_sockets(monkeypatch):
    monkeypatch.setattr(launch, "_holds_sockets", lambda parent: False)


def graded(folder):
    async def run():
        with workspace.create(confined=False) as space:
            async with kernel.start(space, kernel.Limits()) as python:
                return (await python.run("6 * 7")).outputs[0]["data"]["text/plain"]

    return asyncio.run(run())


def recorded(folder):
    path = folder / "a.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("6 * 7")]), path)
    record(path)
    return nbformat.read(path, as_version=4).cells[0].outputs[0].data["text/plain"]


@posix
@pytest.mark.parametrize("answer", [graded, recorded])
def test_the_course_needs_no_port(tmp_path, ports_taken, long_temporary_folder, answer):
    assert answer(tmp_path) == "42"


@posix
def test_nbval_needs_no_port(ports_taken):
    manager, client = start_new_kernel(kernel_name=CURRENT_ENV_KERNEL_NAME)
    try:
        assert client.execute("1", reply=True, timeout=60)["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("answer", [graded, recorded])
def test_ports_serve_where_a_socket_cannot(tmp_path, no_sockets, answer):
    assert answer(tmp_path) == "42"


def test_a_taken_port_ends_the_start_so_that_grading_can_try_again(
    tmp_path, no_sockets, ports_taken, monkeypatch
):
    # A kernel that is slow to start, as on a busy machine, has not yet died of the taken port.
    slow = [sys.executable, "-c", "import time; time.sleep(600)"]
    monkeypatch.setattr(launch.Manager, "format_kernel_cmd", lambda self, extra_arguments: slow)
    with pytest.raises(kernel.KernelStartError, match="port"):
        graded(tmp_path)
