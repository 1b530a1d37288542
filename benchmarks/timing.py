"""How the solvers' benchmarks measure CPU time and peak memory."""

import resource
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any


def race(*entrants: Callable[[], Any]) -> tuple[list[float], list[Any]]:
    """Each entrant's least CPU time and its result. They take turns, for up to 9 runs or 5 s."""
    times: list[list[float]] = [[] for _ in entrants]
    results: list[Any] = [None] * len(entrants)
    for _ in range(9):
        for i, entrant in enumerate(entrants):
            if sum(times[i]) < 5:
                start = time.process_time()
                results[i] = entrant()
                times[i].append(time.process_time() - start)
    return [min(runs) for runs in times], results


def peak_memory(usage: resource.struct_rusage | None = None) -> float:
    """The most memory that a process has held, in GB: by default, this one."""
    peak = (usage or resource.getrusage(resource.RUSAGE_SELF)).ru_maxrss
    return peak / (1e9 if sys.platform == "darwin" else 1e6)


def in_new_processes(function: Callable, *arguments: Iterable) -> list:
    """``map``, with each call in a process of its own, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        return list(pool.map(function, *arguments))


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"
