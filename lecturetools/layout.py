"""What a student's folder holds: notebooks, pages of the manual and a README, with no dead link."""

import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from urllib.parse import quote

from lecturetools import own_course
from lecturetools.ipynb import parse_json
from lecturetools.markdown import LINK, escape, link_target

NOTEBOOKS = "[0-9][0-9]_*.ipynb"
# Named one by one, so that an instructor's own notes in docs/ never reach a student.
PAGES = (
    "data",
    "glossary",
    "install",
    "live-figures",
    "practice",
    "solvers",
    "your-data",
)

README = """\
# {title}

{opening}

| chapter | exercises |
|---|---|
{contents}
{assignments}
In an exercise notebook, write each answer where it says `YOUR CODE HERE` or `YOUR ANSWER HERE`,
and run the check below it. Marking adds hidden checks on other inputs. Before you hand the notebook
in, choose *Kernel > Restart Kernel and Run All Cells*, and save.
"""


def pages(course: Path) -> dict[str, bytes]:
    """Return the pages of the manual that students get."""
    names = (f"docs/{page}.md" for page in PAGES)
    return {name: (course / name).read_bytes() for name in names if (course / name).is_file()}


def student_files(course: Path, notebooks: Mapping[str, bytes], opening: str) -> dict[str, bytes]:
    """Return `notebooks`, the pages and own files of `course`, and a README with `opening`."""
    files = {**notebooks, **pages(course)}
    rows = []
    for name in sorted(notebooks):
        if name.startswith("notebooks/"):
            twin = name.replace("notebooks/", "exercises/", 1)
            exercises = f"[exercises]({twin})" if twin in notebooks else ""
            rows.append(f"| [{_title(name, notebooks[name])}]({name}) | {exercises} |")
    links = [
        f"- [{_title(name, notebooks[name])}]({quote(name)})\n"
        for name in sorted(notebooks)
        if name.replace("exercises/", "notebooks/", 1) not in notebooks
    ]
    assignments = "".join(["\nAssignments:\n\n", *links]) if links else ""
    readme = README.format(
        title=escape(own_course.settings(course).title),
        opening=opening,
        contents="\n".join(rows),
        assignments=assignments,
    )
    files["README.md"] = readme.encode("utf-8")
    own = own_course.contents(course)
    present = {*files, *own}
    return own | {name: _without_dead_links(name, text, present) for name, text in files.items()}


def without_links(text: str) -> str:
    """Return Markdown as it reads in a folder that has none of the files that it links to."""
    return LINK.sub(lambda link: link["text"] if link["path"] else link[0], text)


def _parse(name: str, content: bytes) -> tuple[dict, list[dict]]:
    """A notebook and its markdown cells."""
    notebook = parse_json(content, name)
    return notebook, [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]


def _title(name: str, content: bytes) -> str:
    text = "\n".join("".join(cell["source"]) for cell in _parse(name, content)[1])
    title = re.search(r"^# (.+)", text, re.MULTILINE)
    return title[1] if title else Path(name).stem


def _without_dead_links(name: str, content: bytes, present: Collection[str]) -> bytes:
    """Turn each link to a file that is not `present` into plain text."""

    def replace(link: re.Match[str]) -> str:
        return link[0] if link_target(name, link) in present else link["text"]

    if name.endswith(".md"):
        return LINK.sub(replace, content.decode("utf-8")).encode("utf-8")
    notebook, cells = _parse(name, content)
    for cell in cells:
        cell["source"] = LINK.sub(replace, "".join(cell["source"])).splitlines(keepends=True)
    # As Jupyter saves it, so that git sees only the lines that differ.
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode()
