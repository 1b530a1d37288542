"""Fits nbval to the course: no ports for its kernels, every picture counted, every cell twice."""

from collections.abc import Generator
from contextlib import ExitStack

import pytest
from jupyter_client.manager import KernelManager
from nbval.plugin import IPyNbCell

from lecturetools.launch import private_sockets


def pytest_configure(config: pytest.Config) -> None:
    """Keep two workers from picking one port, which hangs nbval. It has no option for this."""
    stack = ExitStack()
    config.add_cleanup(stack.close)

    def manager(**arguments: object) -> KernelManager:
        return KernelManager(**arguments, **stack.enter_context(private_sockets()))

    stack.enter_context(pytest.MonkeyPatch.context()).setattr("nbval.kernel.KernelManager", manager)


def _pictures(outputs: list[dict]) -> int:
    return sum(kind.startswith("image/") for output in outputs for kind in output.get("data", {}))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Count the pictures, and run the cell again as a student would: it must print the same.

    nbval ignores images altogether. It misses a still figure only through the line
    "<Figure size …>", so a live figure could lose its picture unseen.
    """
    yield
    if isinstance(item, IPyNbCell):
        stored, drawn = _pictures(item.cell.outputs), _pictures(item.test_outputs)
        if stored != drawn:
            item.raise_cell_error(f"Pictures differ: {stored} stored, {drawn} drawn")
        item.runtest()
