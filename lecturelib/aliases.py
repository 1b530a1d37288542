"""The names that earlier releases used, and what each is called now.

Old programs, notebooks and pickles reach the same objects through this table. The library itself
uses only the new names.
"""

import sys
from importlib import import_module
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# Old name: new name, within lecturelib. A colon separates a module from a name inside it.
ALIASES = {
    "kernels.counting:whole": "validation:whole",
    "models.base:NAMED": "models.inputs:NAMED",
    "qp.subproblem": "qp.direct",
    "qp.active_set:finish": "qp.active_set:polish",
    "qp.direct:Answer": "qp.direct:KKTPoint",
    "qp.direct:Subproblem": "qp.direct:ExplicitProblem",
    "qp.errors:require_memory": "qp.memory:require_memory",
    "qp.interior:Dense": "qp.interior:ScaledQP",
    "qp.interior:Map": "qp.newton:Map",
    "qp.interior:dual": "qp.interior:solve",
    "qp.interior:primal": "qp.interior:solve",
    "qp.problem:Problem.shortfall": "qp.problem:Problem.violation",
    "qp.problem:Solution": "qp.certificate:Solution",
    "qp.problem:certify": "qp.certificate:certify",
    "qp.working_set:solve": "qp.solver:solve",
}


def install(package_name: str) -> None:
    """Make the old names within one package work. The package calls this when it has loaded."""
    package = sys.modules[package_name]
    for old, new in ALIASES.items():
        path, _, name = f"lecturelib.{old}".partition(":")
        if not f"{path}.".startswith(f"{package_name}."):
            continue
        target = resolve_name(f"lecturelib.{new}")
        if not name:
            sys.modules[path] = target
            parent, _, name = path.rpartition(".")
            _answer_to(import_module(parent), name, target)
            continue
        if "." in name:  # a method
            owner, _, name = name.partition(".")
            setattr(getattr(import_module(path), owner), name, target)
            continue
        _answer_to(import_module(path), name, target)
        # A package that exports the object under its new name exported it under the old one.
        exported = getattr(package, "__all__", [])
        new_name = new.partition(":")[2]
        if new_name in exported and name not in exported and getattr(package, new_name) is target:
            _answer_to(package, name, target)
            exported.append(name)


def former_names(package_name: str) -> list[str]:
    """The old names that a package exports, which its manual leaves out."""
    package = import_module(package_name)
    old = {name.partition(":")[2] for name in ALIASES}
    return [name for name in package.__all__ if name in old and name not in vars(package)]


def _answer_to(module: ModuleType, name: str, target: Any) -> None:
    """Go through the module's ``__getattr__``, so that Tab completion offers only new names."""
    earlier = vars(module).get("__getattr__")

    def find(wanted: str) -> Any:
        if wanted == name:
            return target
        if earlier:
            return earlier(wanted)
        raise AttributeError(f"module {module.__name__!r} has no attribute {wanted!r}")

    vars(module)["__getattr__"] = find
