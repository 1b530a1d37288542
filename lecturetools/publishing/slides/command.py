"""``lecturelib slides``: write a deck as one HTML file that loads nothing."""

import argparse
import hashlib
import html
import json
import re
from importlib.resources import files
from pathlib import Path
from string import Template

from lecturelib.questions import player as question_player
from lecturetools import CourseError, material, publishing
from lecturetools.files import write_atomically
from lecturetools.ipynb import read_notebook
from lecturetools.publishing.frames import player
from lecturetools.publishing.frames.collect import recordings
from lecturetools.publishing.slides.cutting import TAG, Slide, cut
from lecturetools.publishing.slides.lecture import lecture

FORMAT = 1
_REVEAL = "sphinx_revealjs"  # the package that ships reveal.js


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "chapter",
        metavar="CHAPTERS",
        help="such as 2, 02_slack, 1-4 or 1,2,9, or the path of a notebook",
    )
    parser.add_argument(
        "--core", action="store_true", help="leave out what follows the heading 'Going deeper'"
    )
    parser.add_argument("--live", action="store_true", help=publishing.LIVE_HELP)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="where to write the deck (default: build/slides/, under the chapter's name)",
    )


def run(args: argparse.Namespace) -> None:
    """Write the deck, unless that would replace a file of the user's."""
    publishing.require("markdown_it", "mdit_py_plugins", publishing.MATHJAX_PACKAGE, _REVEAL)
    chapters = _find(args.chapter)
    numbers = "".join(args.chapter.split()).replace("–", "-")
    name = chapters[0].stem if len(chapters) == 1 else f"chapters_{numbers.replace(',', '_')}"
    name += "_core" if args.core else ""
    out = args.out or Path("build", "slides", f"{name}.html")
    if out.is_dir():
        raise CourseError(f"{out} is a folder. Name a file, such as {out / name}.html.")
    if out.exists() and not _is_ours(out.read_bytes()):
        raise CourseError(
            f"{out} is not a deck as this command wrote it. Move it away, or give another --out."
        )
    scripts: list[str] = []
    decks = {html.escape(p.stem): _slides(p, args.core, args.live, scripts) for p in chapters}
    if len(chapters) == 1:
        [slides] = decks.values()
    else:
        words = numbers.replace("-", " to ").replace(",", ", ")
        subtitle = f"{'Main ideas of chapters' if args.core else 'Chapters'} {words}"
        slides = lecture(decks, material.title(), subtitle)
    page = _page(name, slides, scripts).encode("utf-8")
    write_atomically(out, _seal(page) + b"\n" + page)
    print(f"Wrote {out}. Open {out.resolve().as_uri()}")


def _slides(chapter: Path, core: bool, live: bool, scripts: list[str]) -> list[Slide]:
    """Cut one chapter, and add the scripts of its recorded figures to ``scripts``."""
    notebook, players = read_notebook(chapter), {}
    tagged = {cell.get("id") for cell in notebook.cells if TAG in cell.metadata.get("tags", [])}
    for cell, recording in (recordings(chapter, core) if live else {}).items():
        if cell in tagged:
            players[cell] = player.placeholder(str(len(scripts)))
            scripts.append(player.script(str(len(scripts)), recording))
    if slides := cut(notebook, core, players):
        return slides
    raise CourseError(
        f"{chapter.name} gives no slides. Add the tag '{TAG}' to the cells to lecture from: "
        "in JupyterLab, under Common Tools in the right sidebar."
    )


def _find(name: str) -> list[Path]:
    if name.endswith(".ipynb") and Path(name).is_file():
        return [Path(name)]
    chapters = material.chapters(material.root())
    if re.fullmatch(r"[\d\s]+[-–,][-–,\d\s]+", name):
        wanted = material.parse_chapters(name, {int(path.name[:2]) for path in chapters})
        return [path for path in chapters if int(path.name[:2]) in wanted]
    for path in chapters:
        if name and name.zfill(2) in (path.name[:2], path.stem, path.name):
            return [path]
    raise CourseError(
        f"There is no chapter {name!r}. Give the path of a notebook, or the number or name of one "
        f"of {', '.join(path.stem for path in chapters)}."
    )


def _page(name: str, slides: list[Slide], players: list[str]) -> str:
    def asset(file: str) -> str:
        return files(__package__).joinpath(file).read_text(encoding="utf-8")

    def reveal(file: str) -> str:
        folder = publishing.package_folder(_REVEAL) / "_static" / "revealjs"
        return (folder / file).read_text(encoding="utf-8")

    # The notes plugin holds a whole page as a string, whose tags must not end our script.
    scripts = "\n".join(map(reveal, ["dist/reveal.js", "plugin/notes/notes.js"]))
    players_styles = player.asset("player.css"), question_player.asset("player.css")
    return Template(asset("deck.html")).substitute(
        title=html.escape(name),
        slides="\n".join(
            f'<section><div class="page {slide.kind}"><h2>{slide.heading}</h2>'
            f'<div class="room"><div class="body">{"".join(slide.blocks)}</div></div></div>'
            f'<aside class="notes">{"".join(slide.notes)}</aside></section>'
            for slide in slides
        ),
        style="".join([reveal("dist/reveal.css"), *players_styles, asset("deck.css")]),
        recordings="\n".join([player.asset("player.js"), *players]),
        reveal=re.sub(r"<(?=/?script|!--)", r"\\x3c", scripts),
        reveal_licence=reveal("LICENSE"),
        script=question_player.script() + asset("deck.js"),
        options=json.dumps(publishing.MATHJAX_OPTIONS),
        mathjax=publishing.mathjax().read_text(encoding="utf-8"),
    )


def _seal(page: bytes) -> bytes:
    """The first line of a deck. It no longer matches once someone has edited the rest."""
    digest = hashlib.sha256(page).hexdigest()
    return f"<!doctype html><!-- lecturelib slides, format {FORMAT}, {digest} -->".encode()


def _is_ours(content: bytes) -> bool:
    first, _, page = content.replace(b"\r\n", b"\n").partition(b"\n")
    return first == _seal(page)
