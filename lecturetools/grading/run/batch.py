"""Run many notebooks at once, and remember the results so that none is run twice."""

import asyncio
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from lecturetools import material, own_course
from lecturetools.grading import store
from lecturetools.grading.run import confinement, workspace
from lecturetools.grading.run.execute import Result, execute
from lecturetools.grading.run.kernel import Limits
from lecturetools.grading.run.restore import Step


def run_all(
    programs: Mapping[str, Sequence[Step]],
    cache: Path,
    limits: Limits,
    jobs: int,
    warn: Callable[[str], None],
) -> tuple[dict[str, list[Result]], int]:
    """Return the results of each named program that could be run, and how many were run now.

    Each result is stored as soon as it is known, so an interrupted run loses only those under way.
    """
    own = own_course.files(material.root())
    data = {name: store.digest(file.read_bytes()) for name, file in own.items()}
    keys = {name: _key(steps, limits, data) for name, steps in programs.items()}
    # What failed may have lacked a package, so its result holds only for the same packages.
    packages = store.digest(ascii(workspace.packages(limits.hidden)).encode())

    def path(key: str, sound: bool) -> Path:
        return cache / (f"{key}.json" if sound else f"{key}-{packages}.json")

    stored = {k: store.load(path(k, True)) or store.load(path(k, False)) for k in keys.values()}
    waiting = {key: name for name, key in keys.items() if stored[key] is None}
    queue = iter(waiting.items())

    async def worker(bar: tqdm) -> None:
        for key, name in queue:
            try:
                results = await execute(programs[name], limits)
            except Exception as error:  # whatever it is, it must not cost the others their marks
                warn(f"{name} was not run: {error or type(error).__name__}")
            else:
                stored[key] = [asdict(result) for result in results]
                store.save(path(key, all(map(_is_sound, results))), stored[key])
            bar.update()

    async def pool(bar: tqdm) -> None:
        async with asyncio.TaskGroup() as group:
            for _ in range(jobs):
                group.create_task(worker(bar))

    if waiting:
        if limits.confined:
            confinement.require()
        # ZeroMQ needs the selector loop, which is not the default on Windows. On Ctrl-C the runner
        # cancels the workers, and each ends its kernel.
        with (
            tqdm(total=len(waiting), desc="Grading", unit="notebook", file=sys.stderr) as bar,
            asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
        ):
            try:
                runner.run(pool(bar))
            except ExceptionGroup as group:  # a full disk, say
                raise group.exceptions[0] from None
    results = {
        name: [Result(**result) for result in stored[key]]
        for name, key in keys.items()
        if stored[key] is not None
    }
    return results, len(waiting)


def _is_sound(result: Result) -> bool:
    return not (result.fault or result.error or result.verdict == "failed")


def _key(steps: Sequence[Step], limits: Limits, data: Mapping[str, str]) -> str:
    """Digest all that a result depends on: the code and checks, the limits, data and library."""
    code = [(step.role, step.exercise, step.cell.source) for step in steps]
    allowed = (float(limits.seconds), float(limits.megabytes), limits.confined)
    library = material.source_digest(*material.PACKAGES)
    return store.digest(ascii((code, allowed, data, library)).encode())
