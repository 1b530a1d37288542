"""Imports flow one way, and importing the library costs a student nothing unexpected."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "lecturelib"

MATHS = {"kernels", "features", "losses", "metrics"}
SHARED = {"chapters", "text", "validation"}  # any part may import these
MAY_IMPORT = {
    "chapters": set(),
    "text": set(),
    "validation": set(),
    "qp": {"cvxopt"},
    "kernels": set(),
    "features": set(),
    "losses": set(),
    "metrics": {"losses"},
    "datasets": {"project"},  # only when `datasets.read_table` is first used
    "models": {"qp", "kernels", "features", "losses"},
    "project": {"datasets", "kernels", "metrics", "models"},
    "plots": MATHS | {"datasets", "models", "matplotlib", "jupyter"},
    "explore": MATHS | {"datasets", "models", "plots", "matplotlib", "jupyter"},
    "questions": MATHS | {"datasets", "models", "qp", "plots", "matplotlib", "jupyter"},
    "course": MATHS
    | {"datasets", "models", "plots", "explore", "questions", "matplotlib", "jupyter"},
    "__init__": MATHS | {"datasets", "models", "qp"},
    "__main__": {"lecturetools"},
}
JUPYTER = ("IPython", "ipy", "jupyter", "nb", "anywidget", "traitlets")


def part_of(name):
    """The part of the library, or the guarded dependency, that a dotted name is in."""
    top, _, rest = name.partition(".")
    if top == "lecturelib":
        part = rest.partition(".")[0]
        return "models" if part[:1].isupper() else part  # as in `from lecturelib import SoftSVM`
    if top == "lecturetools":
        return top
    if top.startswith(JUPYTER):
        return "jupyter"
    return {"cvxopt": "cvxopt", "matplotlib": "matplotlib", "mpl_toolkits": "matplotlib"}.get(top)


def forbidden_imports(path, source):
    """What a file imports against the flow, inside functions too. `path` is within the package."""
    own = Path(path).parts[0].removesuffix(".py")
    package = ".".join(["lecturelib", *Path(path).parent.parts])
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    assert own in MAY_IMPORT, f"Give lecturelib/{own} its place in MAY_IMPORT."
    return {part_of(name) for name in names} - MAY_IMPORT[own] - {own, None, ""} - SHARED


def test_imports_flow_one_way():
    found = {
        path.relative_to(PACKAGE).as_posix(): forbidden_imports(
            path.relative_to(PACKAGE), path.read_text(encoding="utf-8")
        )
        for path in PACKAGE.rglob("*.py")
    }
    assert "metrics.py" in found
    assert {path: parts for path, parts in found.items() if parts} == {}


@pytest.mark.parametrize(
    ("path", "source", "part"),
    [
        ("models/binary.py", "from cvxopt import solvers", "cvxopt"),
        ("qp/dual.py", "from ..models import binary", "models"),
        ("kernels/__init__.py", "from .. import plots", "plots"),
        ("metrics.py", "def show():\n    import matplotlib.pyplot", "matplotlib"),
        ("losses.py", "from lecturelib import SoftSVM", "models"),
        ("explore/live.py", "import lecturetools.record", "lecturetools"),
    ],
)
def test_an_import_against_the_flow_is_seen(path, source, part):
    assert forbidden_imports(path, source) == {part}


# The dependencies come first: what their own imports do is not the library's doing.
FRESH_IMPORT = f"""
import logging, os, pickle, random, sys, warnings
import cvxopt.solvers, numpy, pandas, scipy.optimize, sklearn.model_selection, sklearn.datasets

def state():
    return dict(
        cvxopt=dict(cvxopt.solvers.options),
        seeds=pickle.dumps((numpy.random.get_state(), random.getstate())),
        numpy=(numpy.get_printoptions(), numpy.geterr()),
        pandas=[pandas.get_option("display." + name) for name in ("precision", "float_format")],
        sklearn=sklearn.get_config(),
        warnings=list(warnings.filters),
        logging=(logging.root.level, list(logging.root.handlers)),
        environment=dict(os.environ),
        path=list(sys.path),
    )

before = state()
exec(sys.argv[1])
print(*[name for name, value in state().items() if value != before[name]])
print(*[name for name in sys.modules if name.startswith(("matplotlib", *{JUPYTER}))])
"""


def side_effects(code):
    command = [sys.executable, "-c", FRESH_IMPORT, code]
    return subprocess.check_output(command, cwd=PACKAGE.parent, encoding="utf-8").split()


def test_import_loads_no_drawing_code_and_changes_no_global_state():
    assert side_effects("from lecturelib import SoftSVM, features, losses, metrics") == []


LINES_LOADED = """
import inspect, sys
from lecturelib import SoftSVM, datasets
loaded = [module for name, module in sys.modules.items() if name.startswith("lecturelib")]
print(sum(len(inspect.getsource(module).splitlines()) for module in loaded))
print("lecturelib.project" in sys.modules)
print(datasets.read_table.__module__)
"""


def test_a_first_fit_loads_a_small_library_and_the_reader_comes_when_asked_for():
    command = [sys.executable, "-c", LINES_LOADED]
    lines, early, home = subprocess.check_output(command, cwd=PACKAGE.parent, text=True).split()
    assert int(lines) <= 5000
    assert (early, home) == ("False", "lecturelib.project.reader.table")


def test_side_effects_are_seen():
    code = "import matplotlib, traitlets; numpy.random.rand(); cvxopt.solvers.options['abstol'] = 1"
    assert {"matplotlib", "traitlets", "seeds", "cvxopt"} <= set(side_effects(code))
