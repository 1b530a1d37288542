"""Run a few cells in the grader's kernel, with no course around them."""

import asyncio

from lecturetools.grading.intake.saved_notebook import Cell
from lecturetools.grading.run.execute import execute
from lecturetools.grading.run.kernel import Limits
from lecturetools.grading.run.restore import Step


def program(*sources):
    return [Step(Cell("code", source), "added", "one") for source in sources]


def run(*sources, limits=None):
    return asyncio.run(execute(program(*sources), limits or Limits()))


def text(outcome):
    """What a cell printed or gave."""
    assert not (outcome.fault or outcome.error), outcome
    return "".join(o.get("text") or o["data"]["text/plain"] for o in outcome.outputs).strip()
