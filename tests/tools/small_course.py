"""A course of four small chapters, and ways to change it."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturetools.ipynb import read_notebook

ROOT = Path(__file__).parents[2]
CHAPTERS = ["00_start", "01_one", "02_two", "03_three"]


def solution(name):
    """A small assignment in which everything that students must not get says SECRET."""
    text, code = new_markdown_cell, new_code_cell
    stored = [nbformat.v4.new_output("stream", text="SECRET")]
    cells = [
        text(f"# Exercises on [the chapter](../notebooks/{name}.ipynb)"),
        code("from lecturelib.course.checks import check, expect, show"),
        text(f"## Exercise 1: Double {name}\n\n*Warm-up · 1 point · 5 minutes*"),
        code("def f(x):\n    ### BEGIN SOLUTION\n    return 2 * x  # SECRET\n    ### END SOLUTION"),
        code(
            "@check\ndef test(f):\n    expect(f(1), 2, 'f')\n    ### BEGIN HIDDEN TESTS\n"
            "    expect(f(2), 4, 'SECRET')\n    ### END HIDDEN TESTS"
        ),
        text("### Wrong answers\n```python\n# slip: wrong-value (constant)\nSECRET = 1\n```"),
        text("### Worked solution\n\nSECRET: add $x$ to itself."),
        code("@show\ndef use(f):\n    print(f(3))", outputs=stored),
        text(f"## Exercise 2: Count {name}\n\n*Core · 2 points · 5 minutes*"),
        code("### BEGIN SOLUTION\nSECRET = 3\nn = SECRET\n### END SOLUTION"),
        code("@check\ndef test(n):\n    expect(n * n, 9, 'its square')"),
        text(f"## Exercise 3: Explain {name}\n\n*Challenge · 3 points · 5 minutes*"),
        text("### Model answer\n\nSECRET", attachments={"a.png": {"image/png": "SECRET"}}),
        text("### Rubric\n\nSECRET"),
    ]
    return new_notebook(cells=cells, metadata={"widgets": {"state": "SECRET"}})


def write_course(root):
    for folder in ("lecturelib/course", "lecturelib/__pycache__", "notebooks", "solutions"):
        (root / folder).mkdir(parents=True)
    for name in ("pyproject.toml", "lecturelib/course/a.py", "lecturetools/cli.py"):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).touch()
    for name in ("README.md", "lecturelib/__pycache__/a.pyc", "notebooks/exam.txt"):
        (root / name).write_text("SECRET", encoding="utf-8")
    links = "[two](02_two.ipynb#top), [set](../exercises/02_two.ipynb), [web](https://a.org/b.md)"
    for name in CHAPTERS:
        cells = [new_markdown_cell(f"# Title of {name}"), new_markdown_cell(links)]
        nbformat.write(new_notebook(cells=cells), root / "notebooks" / f"{name}.ipynb")
    for name in CHAPTERS[1:]:
        nbformat.write(solution(name), root / "solutions" / f"{name}.ipynb")


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def put(name, content=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def add_cells(name, *cells):
    notebook = read_notebook(Path(name))
    notebook.cells += cells
    nbformat.write(notebook, name)
