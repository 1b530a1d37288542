"""Right work keeps its points, whatever the machine does meanwhile."""

import asyncio
import os
import sys
import time

import psutil
import pytest

from lecturetools.grading.run import batch, kernel, workspace
from lecturetools.grading.run.kernel import Limits
from lecturetools.grading.run.usage import Stopwatch
from lecturetools.grading.status import Status
from tests.tools.grading.cells import program, run, text

linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems tell less of a process")


@linux
def test_memory_that_a_pool_shares_counts_once_and_its_own_adds_up():
    pool = (
        "import multiprocessing, time\n"
        "shared = b'x' * 10**8\n"
        "def work(size):\n"
        "    own = b'x' * size\n"
        "    print(end='.'); time.sleep(1 + size / 10**7)\n"
        "    return len(shared)\n"
        "with multiprocessing.Pool(12) as pool: total = sum(pool.map(work, [{}] * 12, 1))\n"
        "total"
    )
    shares, hoards = run(pool.format(0), pool.format(5 * 10**7), limits=Limits(megabytes=500))
    assert (shares.fault, shares.error) == ("", "")
    assert "1200000000" in shares.text
    assert hoards.fault == Status.MEMORY


@linux
def test_a_pause_is_not_counted_but_sleep_is():
    async def cells(python):
        loop = asyncio.get_running_loop()
        process = psutil.Process(int(text(await python.run("import os, time; os.getpid()"))))
        loop.call_later(0.1, time.sleep, 2)
        grader_paused = await python.run("time.sleep(2.2)")
        process.suspend()
        loop.call_later(2, process.resume)
        return grader_paused, await python.run("1"), await python.run("time.sleep(600)")

    async def main():
        with workspace.create(confined=False) as space:
            async with kernel.start(space, Limits(seconds=1.5)) as python:
                return await cells(python)

    assert [outcome.fault for outcome in asyncio.run(main())] == [None, None, Status.TIMEOUT]


@linux
def test_waiting_for_a_core_is_not_counted():
    """Four processes share one core. The one that is watched computes in a second thread."""
    loop = "import threading; threading.Thread(target=exec, args=['while True: pass', {}]).start()"
    processes = [psutil.Popen([sys.executable, "-S", "-c", loop]) for _ in range(4)]
    try:
        for process in processes:
            process.cpu_affinity([min(os.sched_getaffinity(0))])
        stopwatch = Stopwatch(processes[:1])
        while stopwatch.used < 0.1:
            time.sleep(0.05)
            stopwatch.look(processes[:1])
        assert stopwatch.used <= sum(processes[0].cpu_times()[:2]) + 1e-9
    finally:
        for process in processes:
            process.kill()
            process.communicate()


@linux
def test_a_cell_that_never_gets_its_turn_is_not_stored(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel, "_PATIENCE", 1.5)
    held, said = program("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)"), []
    assert batch.run_all({"al": held}, tmp_path, Limits(seconds=1), 1, said.append) == ({}, 1)
    assert "too busy" in said[0]
    assert not list(tmp_path.iterdir())


def test_a_notebook_that_failed_runs_again_after_an_install(tmp_path, monkeypatch):
    (tmp_path / "packages").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "packages"))
    programs = {"al": program("import new_module"), "bo": program("1")}

    def grade():
        results, ran = batch.run_all(programs, tmp_path / "results", Limits(), 2, pytest.fail)
        return results["al"][0].error.partition(":")[0], ran

    assert grade() == ("ModuleNotFoundError", 2)
    assert grade() == ("ModuleNotFoundError", 0)
    (tmp_path / "packages" / "new_module.py").touch()
    assert grade() == ("", 1)
