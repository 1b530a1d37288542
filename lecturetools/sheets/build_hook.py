"""Put the instructor's own files in a wheel or an sdist, and keep trial answers out of it.

Hatchling runs this file, where the course's dependencies cannot be imported.
"""

import json
import runpy
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackCourse(BuildHookInterface):
    """Add the files in ``course.toml``. Stop unless each sheet is as it was built."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Look at the sheets before anything is packed."""
        if version == "editable":  # it packs no sheet and no file
            return
        inside = "lecturelib/_course/" if self.target_name == "wheel" else ""
        for name, path in _own_files(Path(self.root)).items():
            build_data["force_include"][str(path)] = inside + name
        if not Path(self.root, "solutions").is_dir():  # a release, or a student's copy
            return
        packed = [Path(file.path) for file in self.build_config.builder.recurse_included_files()]
        sheets = [path for path in packed if path.parent == Path(self.root, "exercises")]
        if worked := [f"exercises/{path.name}" for path in sheets if not _is_as_built(path)]:
            raise SystemExit(
                f"Nothing was built, because students would get any answers in {', '.join(worked)}."
                " Run `lecturelib build`, which writes blank sheets and keeps your work in .bak "
                "files. To install without building, use `python -m pip install -e .`"
            )


def _own_files(course: Path) -> dict[str, Path]:
    sys.path.insert(0, str(course))
    from lecturetools import CourseError, own_course

    try:
        settings = {path.name: path for path in course.glob(own_course.FILE)}
        return settings | own_course.files(course)
    except CourseError as error:
        raise SystemExit(f"Nothing was built. {error}") from error


def _is_as_built(path: Path) -> bool:
    is_worked_in = runpy.run_path(str(Path(__file__).with_name("wording.py")))["is_worked_in"]
    try:
        sheet = json.loads(path.read_bytes())
        return "wording" in sheet["metadata"]["lecturelib"] and not is_worked_in(sheet)
    except (ValueError, KeyError, TypeError):
        return False
