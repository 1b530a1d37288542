"""Connect to Jupyter kernels in a way that is safe when several start at once.

Jupyter picks free TCP ports, lets go of them, and leaves the kernel to bind them a second later.
Another kernel can take one in between. If the wrong kind of socket then answers, ZeroMQ drops the
connection for good, and the next request waits for ever, before any of Jupyter's timeouts is read.
"""

import os
import socket
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

_SEND_MILLISECONDS = 1_000


@contextmanager
def private_sockets() -> Iterator[dict[str, str]]:
    """Give a kernel manager's arguments for sockets in a folder of their own, in place of ports.

    The connection file is in that folder too. Ports are used on Windows, and where no temporary
    folder can hold a socket.
    """
    parent = next(filter(_holds_sockets, (tempfile.gettempdir(), "/tmp")), None)
    with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
        path = os.path.join(folder, "kernel")
        sockets = {"transport": "ipc", "ip": path} if parent else {}
        yield {"connection_file": f"{path}.json", **sockets}


def _holds_sockets(parent: str) -> bool:
    """Whether a socket can be there. The path may be too long, or on a disk that has none."""
    if sys.platform == "win32":
        return False
    try:
        with (
            tempfile.TemporaryDirectory(dir=parent) as folder,
            socket.socket(socket.AF_UNIX) as trial,
        ):
            trial.bind(os.path.join(folder, "kernel-0"))
    except OSError:
        return False
    return True


class Manager(AsyncKernelManager):
    """Starts ``program``, if that is set, in place of ``python -m ipykernel_launcher``."""

    program: Sequence[str] = ()

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        usual = super().format_kernel_cmd(extra_arguments)
        return [*self.program, *usual[usual.index("-f") :]] if self.program else usual

    def client(self, **kwargs: Any) -> Any:
        client = super().client(**kwargs)
        client.context.sndtimeo = _SEND_MILLISECONDS  # for when ports must be used after all
        return client


@contextmanager
def kernel_manager() -> Iterator[Manager]:
    """Give a manager for one kernel of the running Python, which the caller starts and ends."""
    # With no folders to search, "python3" is this interpreter, whatever kernels are installed.
    specs = KernelSpecManager(kernel_dirs=[])
    with private_sockets() as sockets:
        yield Manager(kernel_name="python3", kernel_spec_manager=specs, **sockets)
