"""Run a command under the operating system's confinement, and end all that it starts.

This file is a script: ``python supervisor.py RULES COMMAND...``, where RULES is the JSON that
`confinement.Workspace.command` writes. It stays outside the confinement, as the command's parent,
and imports nothing of the course, which would slow the start of every kernel.
"""

import ctypes
import json
import os
import signal
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import psutil

_POLL_SECONDS = 0.05
_SHARED_MEMORY = "/dev/shm"  # where Linux keeps the semaphores of multiprocessing

# From Linux's headers. The system calls have these numbers on x86-64 and on Arm.
_SET_CHILD_SUBREAPER = 36
_NEW_USER, _NEW_MOUNTS = 0x1000_0000, 0x2_0000
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_GET_VERSION, _PATH_BENEATH = 1, 1
_REFER, _RESOLVE_UNIX, _FIRST_VERSION_WITH_SOCKETS = 1 << 13, 1 << 16, 9


def main(rules: dict, command: list[str]) -> int:
    """Return when the command ends, or the grader does."""
    if sys.platform == "linux":  # a process whose parent ends becomes a child of this one
        _call("prctl", _SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGINT, lambda *_: None)  # Jupyter sends it to the kernel's whole group
    grader = os.getppid()
    try:
        confine = _confiner(rules) if rules else None
        # On Windows the kernel watches the grader through a handle that it inherits.
        child = subprocess.Popen(command, preexec_fn=confine, close_fds=sys.platform != "win32")
        while child.poll() is None and os.getppid() == grader:
            time.sleep(_POLL_SECONDS)
        return child.returncode or 0
    finally:
        end_descendants(psutil.Process())


def end_descendants(parent: psutil.Process) -> None:
    """Kill every process below ``parent``, also those that start in the meantime."""
    killed: set[psutil.Process] = set()
    with suppress(psutil.NoSuchProcess):
        while new := set(parent.children(recursive=True)) - killed:
            kill(new)
            killed |= new
    psutil.wait_procs(killed, timeout=1)


def kill(processes: Iterable[psutil.Process]) -> None:
    """Kill those that are still there."""
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _confiner(rules: dict) -> Callable[[], None]:
    """Return the function with which the child confines itself, just before the command runs."""
    import nono_py as nono  # it has no build for Windows

    def confine() -> None:
        read, write = rules["read"], list(rules["write"])
        if sys.platform == "linux" and os.path.isdir(_SHARED_MEMORY):
            if _succeeds_in_a_child(_mount_shared_memory):
                _mount_shared_memory()
            write.append(_SHARED_MEMORY)
        allowed = nono.CapabilitySet()
        for paths, mode in ((read, nono.AccessMode.READ), (write, nono.AccessMode.READ_WRITE)):
            for path in paths:
                (allowed.allow_path if os.path.isdir(path) else allowed.allow_file)(path, mode)
        allowed.block_network()
        folders = list(filter(os.path.isdir, write))
        if sys.platform == "linux":
            nono.apply_seccomp(allowed)  # Landlock, and a filter that also stops UDP
            _confine_unix_sockets(folders)
        else:
            # As on Linux: multiprocessing, stat() and Unix sockets in its own folders.
            allowed.platform_rule("(allow ipc-posix-sem* ipc-posix-shm* file-read-metadata)")
            for folder in folders:
                inside = f"(subpath {json.dumps(folder, ensure_ascii=False)})"
                allowed.platform_rule(
                    f"(allow network-bind network-inbound network-outbound {inside})"
                )
            nono.apply(allowed)

    def confine_or_say_why() -> None:
        try:
            confine()
        except Exception as error:  # subprocess would drop the message
            print(error, file=sys.stderr, flush=True)
            os._exit(1)

    return confine_or_say_why


def _mount_shared_memory() -> None:
    """Give this process an empty /dev/shm of its own, in a user namespace."""
    user, group = os.getuid(), os.getgid()
    _call("unshare", _NEW_USER | _NEW_MOUNTS)
    Path("/proc/self/setgroups").write_bytes(b"deny")
    Path("/proc/self/uid_map").write_bytes(b"%d %d 1" % (user, user))
    Path("/proc/self/gid_map").write_bytes(b"%d %d 1" % (group, group))
    _call("mount", b"tmpfs", _SHARED_MEMORY.encode(), b"tmpfs", 0, b"size=1g")


def _succeeds_in_a_child(action: Callable[[], None]) -> bool:
    """Try a step that cannot be undone. Some systems let it begin, and refuse its second half."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        action()
        os._exit(0)
    finally:
        os._exit(1)


def landlock_version() -> int:
    """Return the version of this Linux kernel's Landlock. Each version adds rules."""
    return _call("syscall", _CREATE_RULESET, 0, 0, _GET_VERSION)


def _confine_unix_sockets(folders: list[str]) -> None:
    """Allow connections only to the sockets in ``folders``. nono does not have this rule yet."""
    if landlock_version() < _FIRST_VERSION_WITH_SOCKETS:
        return
    access = _RESOLVE_UNIX | _REFER  # a ruleset that is silent on REFER forbids moving files
    ruleset = _call("syscall", _CREATE_RULESET, struct.pack("=Q", access), 8, 0)
    for folder in folders:
        rule = struct.pack("=Qi", access, os.open(folder, os.O_RDONLY))
        _call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)


def _call(name: str, *arguments: int | bytes) -> int:
    """Call a function of the C library, and raise its error."""
    function = getattr(ctypes.CDLL(None, use_errno=True), name)
    result = function(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


if __name__ == "__main__":
    sys.exit(main(json.loads(sys.argv[1]), sys.argv[2:]))
