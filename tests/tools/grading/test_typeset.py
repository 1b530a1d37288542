"""Whatever happens to MathJax, the pages are written."""

import subprocess
import sys

import pytest

from lecturetools.grading.reports import typeset

UNDER_A_LIMIT = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (16 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
from lecturetools.grading.reports import markup, typeset
with typeset.cached_in(pathlib.Path(sys.argv[1]), print):
    print(markup.student_html("So $x^2$.", {}))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
def test_a_limit_that_aborts_v8_leaves_the_formula_as_typed(tmp_path):
    printed = subprocess.check_output([sys.executable, "-c", UNDER_A_LIMIT, tmp_path], text=True)
    assert ">$x^2$</code>" in printed
    assert "ulimit -v" in printed
    assert not list(tmp_path.iterdir())


def test_a_crash_costs_one_answers_formulas_and_only_for_that_run(tmp_path):
    said = []
    with typeset.cached_in(tmp_path, said.append):
        assert "<svg" in typeset.typeset([("a", False)])[0]
        typeset._engine._process.kill()
        assert typeset.typeset([("b", False)]) == [""]
        assert "<svg" in typeset.typeset([("c", False)])[0]
    with typeset.cached_in(tmp_path, said.append):
        assert "<svg" in typeset.typeset([("b", False)])[0]
    assert len(said) == 1
