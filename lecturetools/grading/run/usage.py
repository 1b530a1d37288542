"""Measure the time and memory that a kernel's processes use, whatever else the machine does."""

import sys
import time
from collections.abc import Collection
from contextlib import suppress

import psutil

# A longer gap between two looks means that the grader was paused, or the machine asleep.
_LONGEST_GAP = 1.0
_BUSY_PERCENT = 90
_HELD_UP = {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED}


class Stopwatch:
    """The time in which a cell computes or sleeps, without that in which it waits for a core."""

    def __init__(self, processes: Collection[psutil.Process]) -> None:
        self.used = 0.0
        self.watched = 0.0  # by the clock, without the grader's pauses
        self._last = time.monotonic()
        self._cpu: dict[psutil.Process, float] = {}
        self._new_cpu_seconds(processes)

    def look(self, processes: Collection[psutil.Process]) -> None:
        """Count the time since the last look."""
        now = time.monotonic()
        gap, self._last = now - self._last, now
        computed = self._new_cpu_seconds(processes)
        if gap > _LONGEST_GAP:
            gap = min(computed, _LONGEST_GAP)
        # Several cores count as one, so that a cell never uses more time than the clock shows.
        self.used += min(gap, computed) if any(map(_wants_to_run, processes)) else gap
        self.watched += gap

    def _new_cpu_seconds(self, processes: Collection[psutil.Process]) -> float:
        before = sum(self._cpu.values())
        for process in processes:
            with suppress(psutil.Error):
                # With that of its ended children, which may have lived between two looks.
                self._cpu[process] = sum(process.cpu_times()[:4])
        return sum(self._cpu.values()) - before


def _wants_to_run(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        if sys.platform != "linux":  # the others call a sleeping process "running"
            return process.status() == psutil.STATUS_STOPPED or psutil.cpu_percent() > _BUSY_PERCENT
        return process.status() in _HELD_UP or any(
            psutil.Process(thread.id).status() in _HELD_UP for thread in process.threads()
        )
    return False


def holds_more_than(megabytes: float, processes: Collection[psutil.Process]) -> bool:
    """Return whether the processes hold more memory than this. On Linux a shared page counts once.

    The resident sizes are an upper bound, and far quicker to read than the proportional ones.
    """
    return all(
        sum(_size(process, proportional) for process in processes) > megabytes * 1e6
        for proportional in (False, sys.platform == "linux")
    )


def _size(process: psutil.Process, proportional: bool) -> int:
    with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
        return process.memory_full_info().pss if proportional else process.memory_info().rss
    return 0
