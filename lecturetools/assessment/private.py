"""The instructor's folder for a quiz or an exam, and the private seed that is kept in it."""

import re
import secrets
from collections.abc import Mapping
from pathlib import Path

from lecturetools import CourseError, files, material
from lecturetools.files import Kind, Report

SEED_FILE = "private-seed.txt"


def open_folder(folder: Path, kind: Kind) -> str:
    """Return the folder's seed, or else a new one. Refuse a folder that students will get."""
    material.refuse_inside(folder, material.root())
    files.refuse_other(folder, kind)
    for parent in folder.resolve().parents:
        if files.kind_of(parent) in (Kind.RELEASE, Kind.COURSE, Kind.BOOK):
            raise CourseError(
                f"{parent} is for students, and {kind} comes with its answers. Write it elsewhere."
            )
    path = folder / SEED_FILE
    if not path.exists():
        return secrets.token_hex(16)
    seed = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not re.fullmatch("[0-9a-f]{32}", seed):
        raise CourseError(
            f"{path} should hold only a seed of 32 hexadecimal digits, saved as UTF-8. Restore it "
            "from a copy, or delete it to draw new questions."
        )
    return seed


def deliver(made: Mapping[str, bytes], folder: Path, seed: str) -> Report:
    """Store the seed and the files that were made from it. The user's own files are kept."""
    if not (folder / SEED_FILE).exists():
        files.write_atomically(folder / SEED_FILE, f"{seed}\n".encode())
    return files.deliver(made, folder)
