"""The book's practice pages, the players in its chapters, and the files that they load."""

import html
import json
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output

from lecturelib import questions
from lecturelib.chapters import NOTEBOOKS
from lecturelib.questions import player
from lecturelib.questions.catalogue import entry
from lecturelib.questions.player.data import listing, still_html
from lecturelib.questions.player.notebook import shown_in
from lecturetools import CourseError
from lecturetools.publishing import anchor
from lecturetools.publishing.practice.instances import Seed, record

_FOLDER = "_static/questions"
_NO_SCRIPT = "<noscript>Practice needs JavaScript, which is turned off in this browser.</noscript>"
_HOW_IT_WORKS = (
    "Work each question out on paper, and then check your answer. A question that you miss comes "
    "back with other numbers. Your progress is kept in this browser only."
)
_MOCK_EXAM = """\
# Mock exam

Choose the chapters and the time. All the questions then stand on this page, and nothing is marked
until you hand in or the time is over. After that you see your score and every solution. Use only
paper and a pen. If the page is closed, your answers are kept and the clock goes on.
"""


class Practice:
    """Collects the questions that the book's ``chapters`` need, and makes their pages and files."""

    def __init__(self, chapters: Mapping[str, NotebookNode]) -> None:
        self._chapters = {int(Path(page).name[:2]): page for page in chapters}
        self._titles = {number: _title(chapters[page]) for number, page in self._chapters.items()}
        own = {n for n, page in self._chapters.items() if NOTEBOOKS.get(n, "") in page}
        self._listed = [name for name in questions.names() if entry(name).chapter in own]
        self._seeds: dict[str, set[Seed]] = {name: set() for name in self._listed}
        for page, notebook in chapters.items():
            for cell in notebook.cells:
                try:
                    self._put_player_in(cell)
                except ValueError as error:
                    raise CourseError(f"{page}: {error}") from None

    def _put_player_in(self, cell: NotebookNode) -> None:
        shown = shown_in(cell.get("outputs", []))
        if "question" in shown:
            q = questions.make(shown["question"], shown["seed"])
            self._seeds.setdefault(q.name, set()).add(q.seed)
            content = _place("ask", {"name": q.name, "seed": q.seed}, still_html(q))
        elif "practice" in shown:
            for name in questions.names(shown["practice"]):
                self._seeds.setdefault(name, set())
            content = _place("invite", {"names": shown["practice"]}, _NO_SCRIPT)
        else:
            return
        cell.outputs = [new_output("display_data", {"text/html": content})]
        cell.metadata.tags = ["remove-input"]

    def pages(self) -> dict[str, str]:
        """The Markdown of each practice page, by its name."""
        by_chapter: dict[int, list[str]] = {}
        for name in self._listed:
            by_chapter.setdefault(entry(name).chapter, []).append(name)
        if not by_chapter:
            return {}
        choice = {"names": self._listed, "titles": {n: self._titles[n] for n in by_chapter}}
        pages = {
            "practice/mixed.md": (
                f"# Mixed practice\n\n{_HOW_IT_WORKS}\n\n{_place('mixed', choice, _NO_SCRIPT)}\n"
            ),
            "practice/exam.md": f"{_MOCK_EXAM}\n{_place('exam', choice, _NO_SCRIPT)}\n",
        }
        for number, names in by_chapter.items():
            pages[f"practice/{number:02}.md"] = (
                f"# Practice {self._titles[number]}\n\n"
                f"These questions are on [chapter {number}](../{self._chapters[number]}). "
                f"{_HOW_IT_WORKS}\n\n{_place('chapter', {'names': names}, _NO_SCRIPT)}\n"
            )
        return pages

    def static_files(self) -> dict[str, bytes]:
        """The player, the pictures, and a script for each instance, as data needs a server."""
        found: dict[str, bytes] = {}
        bank = {}
        for name, recorded in record(self._seeds).items():
            found |= {f"{_FOLDER}/{name}/{file}": data for file, data in recorded.pictures.items()}
            for index, instance in enumerate(recorded.instances):
                data = json.dumps(instance | {"link": self._link(instance)})
                found[f"{_FOLDER}/{name}/{index}.js"] = f"receiveQuestion({data});".encode()
            kinds = [[each["seed"], each["topic"]] for each in recorded.instances]
            bank[name] = listing(name) | {"instances": kinds}
        script = _in_own_scope([player.script(), f"const BANK = {json.dumps(bank)};", *_scripts()])
        return found | {
            "_static/questions.js": script.encode(),
            "_static/questions.css": player.asset("player.css").encode(),
        }

    def _link(self, instance: Mapping[str, Any]) -> str | None:
        page = self._chapters.get(instance["chapter"])
        return page and f"{page.removesuffix('.ipynb')}.html#{anchor(instance['section'])}"


def _title(chapter: NotebookNode) -> str:
    return chapter.cells[0].source.partition("\n")[0].lstrip("# ") if chapter.cells else ""


def _place(kind: str, settings: Mapping[str, Any], content: str) -> str:
    """An element that ``pages.js`` fills. Its content stands in print and without JavaScript."""
    attributes = f'data-practice="{kind}" data-settings="{html.escape(json.dumps(settings))}"'
    return f'<div {attributes}><div class="lq-still">{content}</div></div>'


def _scripts() -> list[str]:
    names = ("store.js", "exam.js", "pages.js")
    return [files(__package__).joinpath(name).read_text(encoding="utf-8") for name in names]


def _in_own_scope(scripts: Iterable[str]) -> str:
    return "\n".join(["(() => {", *scripts, "})();"])
