"""Prove that the operating system confines a submission, before any is run."""

import functools
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from lecturetools import CourseError
from lecturetools.grading.run import workspace

# It must be able to do what a kernel does, and then prints what it should not have been able to do.
_TRIAL = """
import importlib.util, socket, sys
scratch, tcp, udp = sys.argv[1:]
for package in ("ipykernel", "lecturelib"):
    open(importlib.util.find_spec(package).origin).close()
open("own", "w").close()
socket.socket(socket.AF_UNIX).bind("socket")

def connect(kind, port):
    socket.socket(socket.AF_INET, kind).connect(("127.0.0.1", int(port)))

for what, attempt in {
    "read a file outside its folder": lambda: open(scratch),
    "write a file outside its folder": lambda: open(scratch, "a"),
    "use TCP": lambda: connect(socket.SOCK_STREAM, tcp),
    "use UDP": lambda: connect(socket.SOCK_DGRAM, udp),
}.items():
    try:
        attempt()
    except PermissionError:
        continue
    print(what)
"""


def holds() -> bool:
    """Return whether submissions can be confined on this machine."""
    return not _failure()


def require() -> None:
    """Raise `CourseError` unless submissions can be confined on this machine."""
    if failure := _failure():
        raise CourseError(
            f"No notebook was run, because this system cannot confine them: {failure}.\n"
            "A careless submission could overwrite or delete your files. You can:\n"
            "- grade on Linux 5.13 or later with Landlock turned on, or on macOS "
            "(on Windows, try WSL 2);\n"
            "- let Gradescope grade, with `lecturelib gradescope`;\n"
            "- or add --unconfined, best in a virtual machine or an account that holds nothing "
            "else. Each notebook then has folders of its own, but can reach all that you can.\n"
            "See docs/confinement.md."
        )


@functools.cache
def _failure() -> str:
    """Confine a trial program as a kernel would be, and return what went wrong, or ""."""
    if sys.platform not in {"linux", "darwin"}:
        return "it has neither Landlock nor Seatbelt"
    with (
        tempfile.TemporaryDirectory() as outside,
        workspace.create(confined=True) as space,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        scratch = Path(outside, "scratch")
        scratch.touch()
        targets = map(str, (scratch, tcp.getsockname()[1], udp.getsockname()[1]))
        trial = subprocess.run(
            [*space.command(), sys.executable, "-c", _TRIAL, *targets],
            cwd=space.folder,
            env=space.environment(),
            capture_output=True,
            text=True,
            errors="replace",
        )
    if trial.returncode:
        why = trial.stderr.strip().rpartition("\n")[2] or f"exit status {trial.returncode}"
        return f"a confined Python did not run ({why})"
    return trial.stdout and f"a trial program could still {', '.join(trial.stdout.splitlines())}"
