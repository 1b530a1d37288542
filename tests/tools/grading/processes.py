"""Watch the processes of a grader that a test has started."""

import time
from contextlib import suppress

import psutil


def descendants_once_asleep(pid):
    """Wait until a notebook runs the program `sleep`, and return what the grader has started."""
    grader = psutil.Process(pid)
    while is_alive(grader):
        with suppress(psutil.NoSuchProcess):
            found = grader.children(recursive=True)
            if any(process.name() == "sleep" for process in found):
                return found
        time.sleep(0.05)
    raise AssertionError("the grader ended first")


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
