"""Keep the answers that an instructor has tried in exercises/ out of a wheel or an sdist.

Hatchling runs this file, where neither lecturelib nor its dependencies can be imported.
"""

import json
import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RefuseWorkedSheets(BuildHookInterface):
    """Stop the build unless each sheet that it packs is as ``lecturelib build`` wrote it."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Look at the sheets before anything is packed."""
        # An editable install packs no sheet. A copy with no solutions is a release or a student's.
        if version == "editable" or not Path(self.root, "solutions").is_dir():
            return
        packed = [Path(file.path) for file in self.build_config.builder.recurse_included_files()]
        sheets = [path for path in packed if path.parent == Path(self.root, "exercises")]
        if worked := [f"exercises/{path.name}" for path in sheets if not _is_as_built(path)]:
            raise SystemExit(
                f"Nothing was built, because students would get any answers in {', '.join(worked)}."
                " Run `lecturelib build`, which writes blank sheets and keeps your work in .bak "
                "files. To install without building, use `python -m pip install -e .`"
            )


def _is_as_built(path: Path) -> bool:
    is_worked_in = runpy.run_path(str(Path(__file__).with_name("wording.py")))["is_worked_in"]
    try:
        sheet = json.loads(path.read_bytes())
        return "wording" in sheet["metadata"]["lecturelib"] and not is_worked_in(sheet)
    except (ValueError, KeyError, TypeError):
        return False
