"""Turn the course's files into the sources from which Sphinx builds the book."""

from collections.abc import Collection
from importlib.resources import files
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output

import lecturelib
from lecturetools import material, own_course, publishing
from lecturetools.ipynb import notebook_bytes, read_notebook
from lecturetools.markdown import escape
from lecturetools.publishing.book import links
from lecturetools.publishing.book.exercises import aside, exercise_page
from lecturetools.publishing.frames import player
from lecturetools.publishing.frames.collect import LIVE_FIGURE, recordings
from lecturetools.publishing.practice.pages import Practice

# The other pages of docs/ are published only if a published page links to them.
REFERENCE = ("docs/glossary.md", "docs/data.md")
MODULES = {
    "lecturelib": "Models",
    "lecturelib.kernels": "Kernels",
    "lecturelib.features": "Feature maps",
    "lecturelib.losses": "Losses",
    "lecturelib.metrics": "Metrics",
    "lecturelib.datasets": "Data sets",
    "lecturelib.plots": "Still figures",
    "lecturelib.explore": "Live figures",
    "lecturelib.questions": "Questions",
    "lecturelib.project": "Projects",
    "lecturelib.qp": "The solver",
}
FRONT = """\
A course in Jupyter notebooks, from the maximum margin between two classes to kernels, many classes
and your own data. Each chapter writes its idea out in a few lines of NumPy and checks it against
`lecturelib`, a small library that solves the quadratic programs with cvxopt.

These pages show the notebooks with their outputs, and mark your answers to the practice questions.
To run the code and have your exercises checked, open the notebooks themselves in JupyterLab.
"""
_OPTIONAL = f"{publishing.DEEPER} (optional)"
_ASSETS = ("book.css", "book.js", "search.js")
_RECORDED = (
    "The sliders choose among recorded pictures. The notebook has the figure with all its controls."
)
_STILL_KINDS = ("image/", "text/")  # widgets and scripts need a kernel, or the network


def sources(course: Path, live: bool = False) -> dict[str, bytes]:
    """Return the content of each file in Sphinx's source folder."""
    static: dict[str, bytes] = {}
    chapters = {f"notebooks/{p.name}": _chapter(p, live, static) for p in material.chapters(course)}
    names = [Path(chapter).name for chapter in chapters]
    exercises = {
        f"exercises/{name}": notebook
        for number, name in enumerate(names, 1)
        if (notebook := exercise_page(course, name, names[number:], static))
    }
    practice = Practice(chapters)
    notebooks = chapters | exercises
    prose = {
        name: [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        for name, notebook in notebooks.items()
    }
    docs = _add_docs(course, prose)
    book = {name: links.headings(c.source for c in cells) for name, cells in prose.items()}
    for headings in book.values():
        if renamed := headings.get(links.slug(_OPTIONAL.removeprefix("## "))):
            headings[links.slug(publishing.DEEPER.removeprefix("## "))] = renamed
    for name, cells in prose.items():
        for cell in cells:
            cell.source = links.relink(name, _with_attachments(cell), book)

    api = {f"api/{module}.rst": _api_page(module, title) for module, title in MODULES.items()}
    practice_pages = practice.pages()
    parts: dict[str, Collection[str]] = {
        "Chapters": chapters,
        "Practice": practice_pages,
        "Exercises": exercises,
        "Reference": docs,
        "The library": api,
    }
    title = own_course.settings(course).title
    front = f"# {escape(title)}\n\n{FRONT}" + "".join(
        f"\n```{{toctree}}\n:caption: {caption}\n:maxdepth: 1\n\n" + "\n".join(names) + "\n```\n"
        for caption, names in parts.items()
        if names
    )
    texts = {"index.md": front} | api | practice_pages
    texts |= {name: prose[name][0].source for name in docs}
    here = files(__package__)
    return {
        **{name: text.encode("utf-8") for name, text in texts.items()},
        **{name: notebook_bytes(_for_myst(notebook)) for name, notebook in notebooks.items()},
        # Sphinx publishes only those that a page shows.
        **{f"docs/images/{p.name}": p.read_bytes() for p in course.glob("docs/images/*.*")},
        "conf.py": here.joinpath("conf.py").read_bytes()
        + f"\nproject = html_title = {title!r}\n".encode(),
        **{f"_static/{name}": here.joinpath(name).read_bytes() for name in _ASSETS},
        **{f"_static/{name}": player.asset(name).encode() for name in ("player.css", "player.js")},
        **static,
        **practice.static_files(),
        "_static/mathjax.js": publishing.mathjax().read_bytes(),
    }


def _chapter(path: Path, live: bool, frames: dict[str, bytes]) -> NotebookNode:
    """A chapter as the book shows it. The files of its recorded figures are added to `frames`."""
    notebook, recorded = read_notebook(path), recordings(path) if live else {}
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.source.partition("\n")[0] == publishing.DEEPER:
            cell.source = cell.source.replace(publishing.DEEPER, _OPTIONAL, 1)
        shown = [output for output in cell.get("outputs", []) if "data" in output]
        if shown and cell.get("id") in recorded:
            name = f"{path.stem[:2]}-{len(cells)}"
            file = f"_static/frames/{name}.js"
            frames[file] = player.script(name, recorded[cell.id]).encode()
            # A script loads from the disk too, unlike data. With async the text shows first.
            page = f'{player.placeholder(name)}<script async src="../{file}"></script>'
            cell.outputs.append(new_output("display_data", {"text/html": page}))
            cells.append(aside(_RECORDED))
        elif shown and LIVE_FIGURE.search(cell.source):
            cells.append(aside("In the notebook, this figure has controls that you can move."))
    notebook.cells = cells
    return notebook


def _add_docs(course: Path, prose: dict[str, list[NotebookNode]]) -> list[str]:
    """Add to `prose`, as one cell each, the pages of docs/ that a reader can reach. Name them."""
    available = {f"docs/{path.name}": path for path in (course / "docs").glob("*.md")}
    docs, queue = [], [*REFERENCE, *prose]
    for name in queue:
        if name in available:
            prose[name] = [new_markdown_cell(available[name].read_text(encoding="utf-8"))]
            docs.append(name)
        for cell in prose.get(name, []):
            queue += [t for t in dict.fromkeys(links.targets(name, cell.source)) if t not in queue]
    return docs


def _with_attachments(cell: NotebookNode) -> str:
    """The text of a cell with its pasted pictures written into it, since MyST knows no others."""
    text = cell.source
    for name, bundle in cell.pop("attachments", {}).items():
        for kind, data in bundle.items():
            url = f"data:{kind};base64,{''.join(data.split())}"
            text = text.replace(f"(attachment:{name})", f"({url})")
    return text


def _for_myst(notebook: NotebookNode) -> NotebookNode:
    """Keep still outputs, alt texts and the code's colours. Stored widgets would load a script."""
    notebook.metadata = nbformat.from_dict(
        {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    )
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        for output in cell.get("outputs", []):
            if "data" in output:
                kinds = [kind for kind in output.data if kind.startswith(_STILL_KINDS)]
                output.data = {kind: output.data[kind] for kind in kinds}
        if "alt" in cell.metadata:
            cell.metadata.mystnb = {"image": {"alt": cell.metadata.alt}}
    return notebook


def _api_page(module: str, title: str) -> str:
    heading = f"{title}: ``{module}``"
    page = f"{heading}\n{'=' * len(heading)}\n\n.. automodule:: {module}\n"
    if module != "lecturelib":
        # A name that both export is described once.
        page += f"   :exclude-members: {', '.join(lecturelib.__all__)}\n"
    return page
