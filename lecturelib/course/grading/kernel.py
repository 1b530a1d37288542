"""Run cells in a Jupyter kernel, under limits on time, memory and output."""

import asyncio
import os
import subprocess
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from typing import Any

import psutil
import zmq

from lecturelib.course.checks import GRADING
from lecturelib.course.grading import installs
from lecturelib.course.grading.status import Status
from lecturelib.course.launch import kernel_manager

MAX_OUTPUT_BYTES = 10_000_000
_POLL_SECONDS = 0.05
START_SECONDS = 120
# A loop of short prints would take minutes to fill the limit, so each counts for at least this.
_MESSAGE_BYTES, _LINE_BYTES = 1_000, 100


class KernelStartError(Exception):
    """Python or the course's first cell did not start, through no fault of the submission."""


@dataclass(frozen=True)
class Limits:
    """What a submission may use: seconds for each cell, and megabytes at any moment."""

    seconds: float = 30
    megabytes: float = 2000


@dataclass
class Outcome:
    """What running one cell gave."""

    fault: Status | None = None
    error: str = ""  # the exception's type, from the kernel's reply and not from what was shown
    message: str = ""
    outputs: list[dict[str, Any]] = field(default_factory=list)


class Kernel:
    """One Python process. After a fault it is of no further use."""

    def __init__(self, client: Any, process: psutil.Process, limits: Limits) -> None:
        self._client, self._process, self._limits = client, process, limits
        self.family = {process}  # remembered, because a dead kernel no longer has children
        self._next_census = 0.0

    async def run(self, source: str, seconds: float = 0) -> Outcome:
        """Run one cell, and return at its end or at the first limit that it passes."""
        client, outcome = self._client, Outcome()
        # Input is allowed so that a request for it shows here, even if the cell catches errors.
        request = client.execute(source, allow_stdin=True, stop_on_error=False)
        deadline = time.monotonic() + max(seconds, self._limits.seconds)
        next_look, size, idle, reply = 0.0, 0, False, None
        while reply is None:
            if time.monotonic() >= next_look:
                if fault := await self._fault(deadline):
                    return Outcome(fault)
                next_look = time.monotonic() + _POLL_SECONDS
            channel = client.shell_channel if idle else client.iopub_channel
            try:
                message = await channel.get_msg(timeout=_POLL_SECONDS)
            except Empty:
                continue
            kind, content = message["msg_type"], message["content"]
            size += max(len(str(content)), _MESSAGE_BYTES, _LINE_BYTES * _lines(content))
            if size > MAX_OUTPUT_BYTES:
                return Outcome(Status.OUTPUT)
            if message["parent_header"].get("msg_id") != request:
                continue
            if kind == "execute_reply":
                reply = content
            elif kind == "status":
                idle = content["execution_state"] == "idle"
            elif kind in {"stream", "display_data", "execute_result"}:
                outcome.outputs.append(content)

        if any(payload.get("source") == "ask_exit" for payload in reply.get("payload", [])):
            return Outcome(Status.DEAD_KERNEL)  # exit() replies first, and ends Python just after
        if reply["status"] != "ok":
            outcome.error, outcome.message = reply.get("ename", "Error"), reply.get("evalue", "")
        if outcome.error.endswith("MemoryError"):
            return Outcome(Status.MEMORY)
        # Look once more, or the next cell would be blamed for what this one left behind.
        return Outcome(fault) if (fault := await self._fault(float("inf"))) else outcome

    async def _fault(self, deadline: float) -> Status | None:
        used = 0
        try:
            if self._process.status() == psutil.STATUS_ZOMBIE:
                return Status.DEAD_KERNEL
            if time.monotonic() > self._next_census:  # it reads the whole process table
                self.family.update(self._process.children(recursive=True))
                self._next_census = time.monotonic() + 10 * _POLL_SECONDS
        except psutil.NoSuchProcess:
            return Status.DEAD_KERNEL
        for process in self.family:
            with suppress(psutil.Error):
                used += process.memory_info().rss
        if used > self._limits.megabytes * 1e6:
            return Status.MEMORY
        if await self._client.stdin_channel.msg_ready():
            return Status.INPUT
        return Status.TIMEOUT if time.monotonic() > deadline else None


@asynccontextmanager
async def start(folder: Path, limits: Limits) -> AsyncIterator[Kernel]:
    """Start this environment's Python in ``folder``; end it and its children on the way out."""
    with kernel_manager() as manager:
        client = kernel = None
        try:
            try:
                await manager.start_kernel(
                    cwd=str(folder),
                    env=_environment(folder),
                    extra_arguments=["--HistoryManager.enabled=False"],
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                client = manager.client()
                client.start_channels(hb=False, control=False)
                pid = manager.provisioner.pid  # type: ignore[union-attr]
                kernel = Kernel(client, psutil.Process(pid), limits)
                await client.wait_for_ready(timeout=START_SECONDS)
            except zmq.Again as error:
                raise KernelStartError("another program took the kernel's port") from error
            except (OSError, RuntimeError, psutil.Error) as error:
                raise KernelStartError(str(error)) from error
            yield kernel
        finally:
            for process in kernel.family if kernel else ():
                with suppress(psutil.Error):
                    process.kill()
            if client:
                client.stop_channels()
            if manager.has_kernel:
                await asyncio.shield(manager.shutdown_kernel(now=True))


def _lines(content: dict[str, Any]) -> int:
    return str(content.get("text", "")).count("\n")


def _environment(folder: Path) -> dict[str, str]:
    """Give each kernel one core, the same hashes, and none of the instructor's IPython set-up."""
    threads = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT")
    dropped = {"MPLBACKEND", "PYTHONSTARTUP", "PWD", "OLDPWD"}
    return {
        **{name: value for name, value in os.environ.items() if name not in dropped},
        **dict.fromkeys(threads, "1"),
        **installs.ENVIRONMENT,
        "PYTHONHASHSEED": "0",
        GRADING: "1",
        "IPYTHONDIR": str(folder / ".ipython"),
    }
