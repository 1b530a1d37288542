"""A Jupyter kernel for grading, where it has no screen, no terminal and no network.

The grader passes this file's text to ``python -c``, so the file need not be readable when confined.
"""

import functools
import multiprocessing
import os
import sys
from typing import Any

import matplotlib
from ipykernel import kernelapp
from ipykernel.iostream import IOPubThread
from IPython.core import pylabtools


def draw_inline(shell: Any) -> None:
    """Ignore a choice of backend or format. Any other is missing, or shows the marker nothing."""
    enable = shell.enable_matplotlib
    shell.enable_matplotlib = lambda gui=None: enable("inline")
    shell.enable_gui = lambda gui=None: None
    matplotlib.use = lambda backend, *, force=True: None
    select = pylabtools.select_figure_formats
    pylabtools.select_figure_formats = lambda shell, formats, **rest: select(shell, "png", **rest)


def fork_by_default() -> None:
    """Let a pool's workers see the notebook's functions, as on Colab. Python 3.14's would not."""
    multiprocessing.set_start_method("fork")
    own_choice = functools.partial(multiprocessing.set_start_method, force=True)
    multiprocessing.set_start_method = own_choice


def print_directly() -> None:
    """Let a forked process print to its file descriptors, which the kernel reads."""
    streams: Any = ((sys.stdout, sys.__stdout__), (sys.stderr, sys.__stderr__))
    for stream, direct in streams:
        stream.write, stream.flush = direct.write, direct.flush


def main() -> None:
    """Run ipykernel with the arguments of the command line."""

    # ZeroMQ aborts the process if it is refused the port for the output of forked processes.
    def without_port(socket: Any, pipe: bool, **others: Any) -> IOPubThread:
        return IOPubThread(socket, pipe=False, **others)

    kernelapp.IOPubThread = without_port  # type: ignore[assignment, misc]
    app = kernelapp.IPKernelApp.instance()
    app.initialize()
    shell: Any = app.shell
    draw_inline(shell)
    if sys.platform != "win32":
        shell.system = shell.system_raw  # `!ls` would open a terminal
        os.register_at_fork(after_in_child=print_directly)
    if sys.platform == "linux":
        fork_by_default()
    app.start()


if __name__ == "__main__":
    main()
