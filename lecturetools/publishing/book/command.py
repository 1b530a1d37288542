"""``lecturelib book``: build the site in a scratch folder, and deliver it."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from lecturetools import CourseError, material, publishing
from lecturetools.files import Kind, deliver, refuse_other, write_atomically
from lecturetools.publishing.book.pages import sources

_BY_PRODUCTS = (".buildinfo", "objects.inv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("build", "book"),
        metavar="DIR",
        help="where to write the site (default: %(default)s)",
    )
    parser.add_argument(
        "--strict", action="store_true", help="on a warning, fail and write nothing"
    )
    parser.add_argument("--live", action="store_true", help=publishing.LIVE_HELP)


def run(args: argparse.Namespace) -> None:
    """Build the book from the stored outputs. No notebook is run, except with ``--live``."""
    publishing.require("sphinx", "myst_nb", "sphinx_book_theme", "tqdm", publishing.MATHJAX_PACKAGE)
    course, folder = material.root(), args.folder
    material.refuse_inside(folder, course)
    refuse_other(folder, Kind.BOOK)
    report = deliver(_site(sources(course, args.live), args.strict), folder)
    print(f"{report}\nThe book is in {folder}. Open {(folder / 'index.html').resolve().as_uri()}")


def _site(pages: dict[str, bytes], strict: bool) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        source, site = scratch / "source", scratch / "site"
        for path, content in pages.items():
            write_atomically(source / path, content)
        command = [sys.executable, "-X", "utf8", "-m", "sphinx", "-b", "html", "-q", "--no-color"]
        command += ["-d", "doctrees", *(["-W", "--keep-going"] if strict else []), "source", "site"]
        done = subprocess.run(
            command, cwd=scratch, stderr=subprocess.PIPE, encoding="utf-8", errors="replace"
        )
        sys.stderr.write(done.stderr.replace(f"{source}{os.sep}", ""))
        if done.returncode:
            raise CourseError("The book was not written. Mend what Sphinx reports above.")
        files = [p for p in site.rglob("*") if p.is_file() and p.name not in _BY_PRODUCTS]
        # Without .nojekyll, GitHub Pages drops the folders whose names begin with an underscore.
        return {".nojekyll": b""} | {p.relative_to(site).as_posix(): p.read_bytes() for p in files}
