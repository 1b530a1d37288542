"""Fit a family of problems beside scikit-learn at its defaults, and look for any that is slow.

``python -m benchmarks.sweep FIRST`` draws other problems, from the seed FIRST on.
"""

import json
import os
import signal
import sys
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from lecturelib.qp.certificate import GAP_TOLERANCE

from .family import TASKS, Draw, draw
from .timing import peak_memory, verdict

FIRST_SEED, PROBLEMS = 6000, 204
PEER_LIMIT, OUR_LIMIT = 10, 101  # CPU seconds, after which a fit is stopped
KINDS = *TASKS, "linear", "rbf"


@dataclass
class Cost:
    """A fit's CPU seconds, the MB that it added to the peak memory, and its largest duality gap."""

    seconds: float
    memory: float
    gap: float = np.inf


def measure(model: Any, problem: Draw, limit: float) -> Cost:
    """Fit in a forked process, which has a peak memory of its own and can be stopped."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writer, f"{peak_memory()}\n".encode())
            signal.setitimer(signal.ITIMER_PROF, limit)
            start = time.process_time()
            model.fit(problem.X, problem.y)
            seconds, parts = time.process_time() - start, getattr(model, "estimators_", [model])
            gap = max(getattr(part, "duality_gap_", np.inf) for part in parts)
            os.write(writer, json.dumps([seconds, gap]).encode())
        except Exception as error:
            print(f"{problem.description}: {error!r}", file=sys.stderr)
        finally:
            os._exit(0)
    os.close(writer)
    peak = peak_memory(os.wait4(child, 0)[2])
    with open(reader, encoding="utf-8") as lines:
        before, finished = float(lines.readline()), lines.readline()
    seconds, gap = json.loads(finished) if finished else (limit, np.inf)
    return Cost(seconds, 1000 * (peak - before), gap)


@dataclass
class Result:
    seed: int
    task: str
    kernel: str
    description: str
    ours: Cost
    peer: Cost

    @property
    def time_used(self) -> float:
        """Our time, as a share of the most that it may be."""
        return self.ours.seconds / (10 * self.peer.seconds + 0.5)

    @property
    def memory_used(self) -> float:
        return self.ours.memory / (3 * self.peer.memory + 200)

    @property
    def missed(self) -> bool:
        return max(self.time_used, self.memory_used, self.ours.gap / GAP_TOLERANCE) > 1

    def row(self) -> str:
        costs = (f"{cost.seconds:.2f} s, {cost.memory:.0f} MB" for cost in (self.ours, self.peer))
        cells = str(self.seed), f"{self.task}, {self.kernel}", self.description, *costs
        return f"| {' | '.join(cells)} | {self.ours.gap:.0e} |"


def run(seed: int) -> Result:
    problem = draw(seed)
    peer, ours = (
        measure(problem.peer, problem, PEER_LIMIT),
        measure(problem.ours, problem, OUR_LIMIT),
    )
    result = Result(seed, problem.task, problem.kernel, problem.description, ours, peer)
    print(result.row(), file=sys.stderr, flush=True)
    return result


def mean_ratio(results: list[Result]) -> float:
    """The geometric mean of our time over the peer's, where the peer takes 0.1 s or more."""
    ratios = [r.ours.seconds / r.peer.seconds for r in results if r.peer.seconds >= 0.1]
    return float(np.exp(np.mean(np.log(ratios)))) if ratios else np.nan


def summarise(results: list[Result]) -> None:
    print(f"These are the seeds {results[0].seed} to {results[-1].seed}.\n")
    print(
        "| problems | fits | ours ÷ peer | most of the time limit | of the memory limit | missed |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    kinds = {name: [r for r in results if name in (r.task, r.kernel)] for name in KINDS}
    for name, some in (kinds | {"all": results}).items():
        seconds, memory = max(r.time_used for r in some), max(r.memory_used for r in some)
        print(
            f"| {name} | {len(some)} | {mean_ratio(some):.2f} | {seconds:.0%} | {memory:.0%} "
            f"| {sum(r.missed for r in some)} |"
        )
    gap, missed = max(r.ours.gap for r in results), [r for r in results if r.missed]
    print(
        f"\nA mean ratio of 0.6 or less: {verdict(mean_ratio(results) <= 0.6)}. Every fit within "
        f"its limits: {verdict(not missed)}. The largest gap is {gap:.0e}."
    )
    if missed:
        print("\n| seed | task | data | ours | peer | gap |\n|--:|---|---|--:|--:|--:|")
        print(*(r.row() for r in missed), sep="\n")


if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else FIRST_SEED
    with threadpool_limits(1):
        summarise([run(seed) for seed in range(first, first + PROBLEMS)])
