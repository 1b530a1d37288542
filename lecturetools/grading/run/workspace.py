"""What one submission is given: folders of its own, a few variables, and what it may read."""

import functools
import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from lecturelib.course.checks import GRADING
from lecturetools import material, own_course
from lecturetools.grading.run import installs, supervisor

# Programs, shared libraries, fonts and facts about the machine, on Linux and on macOS.
_SYSTEM = (
    *("/bin", "/sbin", "/usr", "/lib", "/lib64", "/etc", "/nix/store", "/gnu/store"),
    *("/proc", "/sys/devices/system", "/sys/fs/cgroup", "/dev/random", "/dev/urandom", "/dev/zero"),
    *("/System/Library", "/System/Volumes/Preboot/Cryptexes", "/private/var/db/timezone"),
    *("/Library/Fonts", "/Library/Frameworks", "/opt/homebrew", "/opt/local"),
)
_INHERITED = (
    *("LANG", "LC_ALL", "LC_CTYPE", "TZ", "PYTHONHOME", "PYTHONUTF8", "PYTHONNOUSERSITE"),
    *("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT"),
)
_SEARCH_PATHS = ("PYTHONPATH", "LD_LIBRARY_PATH")
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT")
_WARM_UP = "import ipykernel.kernelapp, ipykernel.debugger, matplotlib.pyplot, pandas, ipywidgets"


def readable(hidden: Iterable[Path] = ()) -> list[Path]:
    """Return all that a confined kernel may read, beside its own folders.

    Python or the library may lie inside a private folder, and stay readable. If a private folder
    lies inside a readable one, it is left out.
    """
    wanted = [
        *map(Path, _SYSTEM),
        Path(sys.base_prefix),
        # Not all of a virtual environment: `python -m venv .` makes one among other files.
        *(Path(sys.prefix, name) for name in ("bin", "etc", "lib", "share", "pyvenv.cfg")),
        *import_path(),
        *_search_path("LD_LIBRARY_PATH"),
        material.PACKAGE,
    ]
    private = _private(hidden)
    found = {part for path in wanted for part in _without(Path(os.path.realpath(path)), private)}
    return sorted(path for path in found if os.path.exists(path))


def packages(hidden: Iterable[Path] = ()) -> list[str]:
    """Name what a kernel can import. The names of the folders of metadata hold the versions."""
    names, private = [], _private(hidden)
    for folder in import_path():
        if not any(path.is_relative_to(folder) for path in private):
            with suppress(OSError):
                names += sorted(set(os.listdir(folder)) - {"__pycache__"})
    return names


def import_path() -> list[Path]:
    """Return ``sys.path`` of a fresh Python. This process's may hold the current folder too."""
    script = "import json, sys; print(json.dumps(sys.path))"
    printed = subprocess.check_output([sys.executable, "-P", "-c", script], env=_python_variables())
    return [Path(entry).resolve() for entry in json.loads(printed.splitlines()[-1])]


@dataclass(frozen=True)
class Workspace:
    """One submission's folders. It may write in three of them, and not in ``root`` itself."""

    root: Path
    readable: list[Path] | None  # None if it is not confined

    @property
    def folder(self) -> Path:
        """The current folder of its code, which may have deleted it before a restart."""
        (self.root / "parent" / "exercises").mkdir(exist_ok=True)
        return self.root / "parent" / "exercises"

    def command(self, *writable: Path) -> list[str]:
        """Return the words to put before a command, so that it runs confined and supervised."""
        rules = {}
        if self.readable is not None:
            own = [self.root / name for name in ("home", "tmp", "parent")]
            rules = {
                "read": [*self.readable, self.root],
                "write": [*own, *(path.resolve() for path in writable), os.devnull],
            }
        return [sys.executable, "-P", supervisor.__file__, json.dumps(rules, default=str)]

    def environment(self) -> dict[str, str]:
        """Give each kernel one core, the same hashes, and none of the instructor's set-up."""
        variables, home = _python_variables(), self.root / "home"
        imports = [str(self.root / "library"), *map(str, _search_path("PYTHONPATH"))]
        # On Windows, conda's Python finds its DLLs through PATH.
        programs = os.environ["PATH"] if sys.platform == "win32" else os.defpath
        return {
            **variables,
            **dict.fromkeys(_THREADS, "1"),
            **dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(home)),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.root / "tmp")),
            **installs.ENVIRONMENT,
            "PATH": os.pathsep.join([os.path.dirname(sys.executable), programs]),
            "PYTHONPATH": os.pathsep.join(imports),
            "PYTHONHASHSEED": "0",
            "MPLCONFIGDIR": str(home / ".matplotlib"),
            GRADING: "1",
        }


@contextmanager
def create(confined: bool, hidden: Iterable[Path] = ()) -> Iterator[Workspace]:
    """Make a submission's folders, and delete them on the way out.

    ``parent`` stands for a student's folder, and gets a copy of the files in ``course.toml``.
    """
    with tempfile.TemporaryDirectory(prefix="nb-", ignore_cleanup_errors=True) as name:
        root = Path(name).resolve()
        for folder in ("home/.matplotlib", "tmp", "parent", "library"):
            (root / folder).mkdir(parents=True)
        for file, content in _warm_up().items():
            (root / "home" / ".matplotlib" / file).write_bytes(content)
        for file, original in own_course.files(material.root()).items():
            (root / "parent" / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, root / "parent" / file)
        if confined:
            # Python must list a folder to import from it, and a clone's is private.
            (root / "library" / material.PACKAGE.name).symlink_to(material.PACKAGE)
        yield Workspace(root, readable(hidden) if confined else None)


@functools.cache
def _warm_up() -> dict[str, bytes]:
    """Do once what each kernel would repeat: compile the usual modules, and list the fonts.

    Return matplotlib's list of fonts. If this fails, the kernels are only slower.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        own = dict.fromkeys(("HOME", "USERPROFILE", "MPLCONFIGDIR"), home)
        variables = _python_variables() | own | dict.fromkeys(_THREADS, "1")
        subprocess.run([sys.executable, "-P", "-c", _WARM_UP], env=variables, capture_output=True)
        return {path.name: path.read_bytes() for path in Path(home).glob("fontlist*.json")}


def _private(hidden: Iterable[Path]) -> set[Path]:
    folders = [*hidden, Path.home(), Path(tempfile.gettempdir())]
    for course in filter(material.is_copy, (material.root(), material.PACKAGE.parent)):
        folders += [course, course / "solutions"]
    return {path.resolve() for path in folders}


def _without(path: Path, private: Collection[Path]) -> Iterator[Path]:
    """Yield the largest parts of ``path`` that hold nothing private. Landlock has no "except"."""
    if not any(other.is_relative_to(path) for other in private):
        yield path
    elif path not in private:
        for part in path.iterdir():
            if not part.is_symlink():
                yield from _without(part, private)


def _python_variables() -> dict[str, str]:
    """Return what Python needs to find the same packages as it does in the instructor's shell."""
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **{
            name: os.pathsep.join(map(str, p))
            for name in _SEARCH_PATHS
            if (p := _search_path(name))
        },
        "PYTHONUSERBASE": site.getuserbase(),
    }


def _search_path(variable: str) -> list[Path]:
    return [Path(part).resolve() for part in os.environ.get(variable, "").split(os.pathsep) if part]
