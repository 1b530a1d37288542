"""Refuse a fit that would run out of memory, before the system kills the notebook's kernel."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

OWN_CGROUPS, CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# For cgroup v2 and v1: the controller, the file with the limit, and the line of memory.stat that
# counts the memory in use. That line leaves out cached files, which the system can drop.
CGROUP_VERSIONS = ("", "memory.max", "anon"), ("memory", "memory.limit_in_bytes", "total_rss")


def require_memory(floats: float, purpose: str) -> None:
    """Refuse work that needs more floating-point numbers than the free memory holds."""
    needed = 8 * floats
    if needed > 1e8 and needed > (free := free_memory()):
        raise MemoryError(
            f"This fit needs about {needed / 1e9:,.1f} GB for {purpose}, and {free / 1e9:,.1f} GB "
            "are free. Fit on a sample of the rows, choose a smoother kernel (a smaller gamma), "
            "or give a few hundred Nyström features (sklearn.kernel_approximation.Nystroem) to "
            "the linear kernel."
        )


def free_memory() -> float:
    """The bytes left under the machine's limit, a container's and JupyterHub's ``MEM_LIMIT``."""
    free = [psutil.virtual_memory().available, *_free_in_cgroups()]
    if limit := re.fullmatch(r"(\d+\.?\d*)([KMGT]?)", os.environ.get("MEM_LIMIT", "")):
        size = float(limit[1]) * 1024 ** ["", "K", "M", "G", "T"].index(limit[2])
        if size:
            free.append(size - psutil.Process().memory_info().rss)
    return max(min(free), 0)


def _free_in_cgroups() -> Iterator[int]:
    """What is left in each Linux control group that holds this process, and in those above it."""
    memberships = OWN_CGROUPS.read_text(encoding="utf-8") if OWN_CGROUPS.exists() else ""
    for controller, limit_file, in_use in CGROUP_VERSIONS:
        for own in map(Path, re.findall(rf"^\d+:{controller}:/(.*)", memberships, re.MULTILINE)):
            for group in (own, *own.parents):
                folder = CGROUP_ROOT / controller / group
                # A container sees only some of these folders, and "max" stands for no limit.
                with suppress(OSError, ValueError):
                    words = (folder / "memory.stat").read_text(encoding="utf-8").split()
                    limit = int((folder / limit_file).read_text(encoding="utf-8"))
                    yield limit - int(words[words.index(in_use) + 1])
