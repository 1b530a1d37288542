"""``lecturelib grade`` against serial ``nbgrader autograde``, on the first assignment.

Run ``python -m benchmarks.grading [STUDENTS [LARGE_CLASS]]``; a large class of 0 is skipped.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from nbgrader.api import Gradebook

from lecturelib.course.checks import GRADING
from lecturetools import material
from lecturetools.ipynb import notebook_bytes
from lecturetools.sheets import Assignment, read_assignment


def write_class(folder: Path, assignment: Assignment, students: int) -> None:
    """Write submissions in nbgrader's layout, with a third of the answers wrong."""
    rng = random.Random(0)
    exercises = {exercise.id: exercise for exercise in assignment.exercises}
    for number in range(students):
        notebook = assignment.student_copy()
        for cell in notebook.cells:
            if exercise := exercises.get(cell.id):
                # The grader runs identical code only once, so no two students may be alike.
                cell.source = f"# Student {number}\n{exercise.answer}"
                if exercise.wrong and rng.random() < 1 / 3:
                    cell.source += "\n" + rng.choice(exercise.wrong).source
        path = folder / f"student{number:03}" / "week" / f"{assignment.name}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_bytes(notebook_bytes(notebook))


def seconds(*command: object, cwd: Path | None = None) -> float:
    """Time a Python module's command, from the start of its process."""
    began = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", *map(str, command)],
        cwd=cwd,
        env=os.environ | {GRADING: "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
    )
    if done.returncode:
        raise RuntimeError(done.stderr.decode(errors="replace"))
    return time.perf_counter() - began


def ours(submissions: Path, out: Path) -> tuple[float, dict[str, float]]:
    """Return the time that ``lecturelib grade`` takes, and its scores without partial credit.

    nbgrader gives nothing for a check that fails in part.
    """
    taken = seconds("lecturelib", "grade", submissions, "--out", out)
    scores: dict[str, float] = defaultdict(float)
    with (out / "exercises.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            scores[row["student"]] += float(row["score"]) if row["status"] == "passed" else 0
    return taken, dict(scores)


def theirs(course: Path, assignment: Assignment) -> tuple[float, dict[str, float]]:
    """Return the time that ``nbgrader autograde`` takes, without its set-up, and its scores."""
    source = course / "source" / "week" / f"{assignment.name}.ipynb"
    source.parent.mkdir(parents=True)
    source.write_bytes(notebook_bytes(assignment.student_copy(hidden=True)))
    seconds("nbgrader", "generate_assignment", "week", cwd=course)
    taken = seconds("nbgrader", "autograde", "week", cwd=course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        return taken, {s.student_id: s.score for s in book.assignment_submissions("week")}


def main(students: int = 30, large: int = 300) -> None:
    """Print the table, or fail if the two graders disagree on any score."""

    def row(what: str, taken: float, peer: str, against: float, target: str) -> None:
        ratio = taken / against
        print(f"| {what} | {taken:.1f} s | {peer}, {against:.1f} s | {ratio:.2f} | {target} |")

    print("| work | ours | against | ratio | target |\n|---|---|---|---|---|")
    assignment = read_assignment(material.solutions()[0])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_class(folder / "submitted", assignment, students)
        taken, scores = ours(folder / "submitted", folder / "out")
        serial, expected = theirs(folder, assignment)
        if scores != expected:
            raise AssertionError(f"The scores differ from nbgrader's: {scores} and {expected}")
        row(f"grade {students} submissions", taken, "`nbgrader autograde`", serial, "≤ 0.5")
        again, _ = ours(folder / "submitted", folder / "out")
        row("grade them again, unchanged", again, "the first run", taken, "–")
        if large:
            write_class(folder / "large", assignment, large)
            longer, _ = ours(folder / "large", folder / "large-out")
            target = f"about {large / students:.3g}"
            row(f"grade {large} submissions", longer, f"{students} submissions", taken, target)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
