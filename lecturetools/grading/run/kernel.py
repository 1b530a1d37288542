"""Run cells in a Jupyter kernel, under limits on time, memory and output."""

import asyncio
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from typing import Any

import psutil
import zmq

from lecturetools.grading.run import supervisor
from lecturetools.grading.run.usage import Stopwatch, holds_more_than
from lecturetools.grading.run.workspace import Workspace
from lecturetools.grading.status import Status
from lecturetools.launch import kernel_manager

MAX_OUTPUT_BYTES = 10_000_000
_POLL_SECONDS = 0.05
START_SECONDS = 120
# A loop of short prints would take minutes to fill the limit, so each counts for at least this.
_MESSAGE_BYTES, _LINE_BYTES = 1_000, 100
# A cell that has not had its time after this many times its limit is left for the next run.
_PATIENCE = 20
_MAIN = Path(__file__).with_name("kernel_main.py").read_text(encoding="utf-8")


class KernelStartError(Exception):
    """Python or the course's first cell did not start, through no fault of the submission."""


class BusyMachineError(Exception):
    """A cell was kept waiting for so long that it is not known whether it would have ended."""


@dataclass(frozen=True)
class Limits:
    """What a submission may use: seconds for each cell, and megabytes at any moment."""

    seconds: float = 30
    megabytes: float = 2000
    confined: bool = True
    hidden: tuple[Path, ...] = ()  # unreadable, even if they lie among Python's own files


@dataclass
class Outcome:
    """What running one cell gave."""

    fault: Status | None = None
    error: str = ""  # the exception's type, from the kernel's reply and not from what was shown
    message: str = ""
    outputs: list[dict[str, Any]] = field(default_factory=list)
    seconds: float = 0


class Kernel:
    """One Python process. After a fault it is of no further use."""

    def __init__(self, client: Any, supervisor: psutil.Process, limits: Limits) -> None:
        self._client, self._supervisor, self._limits = client, supervisor, limits
        # Remembered, because only on Linux does the supervisor adopt a process whose parent ends.
        self._family: set[psutil.Process] = set()
        self._next_census = 0.0

    async def run(self, source: str, seconds: float = 0) -> Outcome:
        """Run one cell, and return at its end or at the first limit that it passes."""
        client, outcome = self._client, Outcome()
        stopwatch, seconds = Stopwatch(self._family), max(seconds, self._limits.seconds)
        # Input is allowed so that a request for it shows here, even if the cell catches errors.
        request = client.execute(source, allow_stdin=True, stop_on_error=False)
        next_look, size, idle, reply = 0.0, 0, False, None
        while reply is None:
            if time.monotonic() >= next_look:
                if fault := await self._fault(stopwatch):
                    return Outcome(fault)
                if stopwatch.used > seconds:
                    return Outcome(Status.TIMEOUT)
                if stopwatch.watched > _PATIENCE * seconds:
                    raise BusyMachineError("the machine was too busy. Run this command again")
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
        if fault := await self._fault(stopwatch):
            return Outcome(fault)
        outcome.seconds = stopwatch.used
        return outcome

    async def _fault(self, stopwatch: Stopwatch) -> Status | None:
        try:
            if self._supervisor.status() == psutil.STATUS_ZOMBIE:  # it ends with the kernel
                return Status.DEAD_KERNEL
            if time.monotonic() > self._next_census:  # it reads the whole process table
                self._family = {process for process in self._family if process.is_running()}
                self._family.update(self._supervisor.children(recursive=True))
                self._next_census = time.monotonic() + 10 * _POLL_SECONDS
        except psutil.NoSuchProcess:
            return Status.DEAD_KERNEL
        stopwatch.look(self._family)
        if holds_more_than(self._limits.megabytes, self._family):
            return Status.MEMORY
        return Status.INPUT if await self._client.stdin_channel.msg_ready() else None

    def end(self) -> None:
        """Kill the kernel, and all that it has started."""
        supervisor.end_descendants(self._supervisor)
        supervisor.kill(self._family)


@asynccontextmanager
async def start(space: Workspace, limits: Limits) -> AsyncIterator[Kernel]:
    """Start this environment's Python in ``space``; end it and its children on the way out."""
    with kernel_manager() as manager:
        client = kernel = None
        sockets = Path(manager.connection_file).parent
        manager.program = [*space.command(sockets), sys.executable, "-P", "-c", _MAIN]
        try:
            try:
                await manager.start_kernel(
                    cwd=str(space.folder),
                    env=space.environment(),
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
            if manager.transport == "ipc":
                # The other sockets ask for a key. This one would tell any listener the outputs.
                Path(f"{manager.ip}-{manager.iopub_port}").unlink()
            yield kernel
        finally:
            if kernel:
                kernel.end()
            if client:
                client.stop_channels()
            if manager.has_kernel:
                await asyncio.shield(manager.shutdown_kernel(now=True))


def _lines(content: dict[str, Any]) -> int:
    return str(content.get("text", "")).count("\n")
