"""Tell whether a chapter's stored outputs are those of its code.

The stamp of ``lecturelib record`` shows it at once. Any other chapter is run, and compared.
"""

from collections.abc import Iterable
from pathlib import Path

from nbformat import NotebookNode

from lecturetools import CourseError, material, stamp
from lecturetools.files import write_atomically
from lecturetools.ipynb import read_notebook
from lecturetools.record import RecordError, as_stored_and_as_run

CACHE = Path("build", "outputs")  # within the course; names the chapters that ran and agreed


def require_current(chapters: Iterable[Path], course: Path) -> None:
    """Raise `CourseError` at the first chapter whose code does not give its stored outputs."""
    for path in chapters:
        chapter, name = read_notebook(path), path.relative_to(course).as_posix()
        if not stamp.code_cells(chapter) or stamp.is_stamped(chapter, path.parent):
            continue
        library = material.source_digest("lecturelib")[:16]
        agreed = course / CACHE / f"{stamp.digest(chapter, path.parent)}-{library}"
        if agreed.exists():
            continue
        print(f"Running {name}, which is not as `lecturelib record` left it.", flush=True)
        try:
            fault = _difference(*as_stored_and_as_run(chapter, path.parent))
        except RecordError as error:
            fault = f"it did not run to its end: {error}"
        if fault:
            raise CourseError(
                f"The stored outputs of {name} are not those of its code: {fault}\n"
                f"Run `lecturelib record {name}`, check that the text still fits the new outputs, "
                "and release again. Nothing was written."
            )
        write_atomically(agreed, b"")


def _difference(stored: NotebookNode, fresh: NotebookNode) -> str:
    pairs = zip(stamp.code_cells(stored), stamp.code_cells(fresh), strict=True)
    for number, (old, new) in enumerate(pairs, 1):
        if stamp.shown(old) != stamp.shown(new):
            errors = [own.ename for own in new.outputs if own.output_type == "error"]
            outcome = f"raises {errors[0]}" if errors else "shows something else"
            return f"code cell {number} {outcome}. It begins: {old.source.strip().splitlines()[0]}"
    return ""
