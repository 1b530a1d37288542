"""Read a solution notebook, the one source of an assignment, and derive the students' copy.

The text of a cell decides its role, so an author never edits metadata. docs/exercises.md gives the
layout.
"""

import ast
import copy
import re
import textwrap
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from lecturelib.course import CourseError, guidance, wording
from lecturelib.course.checks.forbidden import assigned_names
from lecturelib.course.checks.secret import seal

FORMAT = 1
WRITTEN_BLANK = "YOUR ANSWER HERE"
KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}

HEADING = re.compile(
    r"## Exercise (?P<number>\d+): (?P<title>.+)\n\s*\*(?:(?P<kind>.*?) · )?"
    r"(?P<points>\d+(?:\.\d+)?) points? · (?P<minutes>\d+) minutes\*"
)
_PRIVATE_HEADINGS = {
    "model answer": "answer",
    "rubric": "rubric",
    "wrong answers": "wrong",
    "other right answers": "right",
    "equivalent mutants": "equivalent",
}
_NEVER_SHIPPED = {"rubric", "wrong", "right", "equivalent"}
_MARKER = re.compile(r"#+\s*(BEGIN|END)\s+(SOLUTION|HIDDEN)", re.IGNORECASE)


@dataclass(frozen=True)
class WrongAnswer:
    """Code that must fail with the mistake `slip`. A `constant` one copies a visible value."""

    source: str
    slip: str
    constant: bool


@dataclass(frozen=True)
class Exercise:
    """One exercise. A written one has a `rubric`, and an automatic one a `check`."""

    id: str
    number: int
    title: str
    points: float
    statement: str
    answer: str
    blank: str
    rubric: str = ""
    check: str = ""
    wrong: tuple[WrongAnswer, ...] = ()
    right: tuple[str, ...] = ()
    core: bool = False
    minutes: int = 0
    equivalent: tuple[str, ...] = ()
    shared: tuple[str, ...] = ()  # in a homework, its variables that another exercise also sets

    @property
    def written(self) -> bool:
        """Whether it is marked by hand."""
        return not self.check

    @property
    def check_name(self) -> str:
        """The name of its check function, or "" if it is marked by hand."""
        return _check_function(self.check).name if self.check else ""

    @property
    def answer_names(self) -> list[str]:
        """The functions and variables that its check takes."""
        return _answer_names(self.check) if self.check else []


@dataclass(frozen=True)
class Assignment:
    """A solution notebook, with nbgrader's metadata filled in, and the exercises in it."""

    name: str
    notebook: NotebookNode
    exercises: tuple[Exercise, ...]

    @property
    def points(self) -> float:
        """The most that a student can score."""
        return round(sum(exercise.points for exercise in self.exercises), 6)

    def student_copy(self, hidden: bool = False) -> NotebookNode:
        """Return the notebook with blanks for answers, and the hidden checks only if `hidden`."""
        blanks = {exercise.id: exercise.blank for exercise in self.exercises}
        cells = [copy.deepcopy(c) for c in self.notebook.cells if role_of(c) not in _NEVER_SHIPPED]
        for cell in cells:
            kept = {key: cell.metadata[key] for key in ("alt", "nbgrader") if key in cell.metadata}
            cell.metadata = nbformat.from_dict({**kept, "deletable": False})
            if cell.id in blanks:
                cell.source = blanks[cell.id]
                cell.pop("attachments", None)
            elif role_of(cell) == "check":
                # Folded, since it lists every hint. A click opens it.
                cell.metadata.update(editable=False, jupyter={"source_hidden": True})
                if not hidden:
                    cell.source = _region("HIDDEN TESTS").sub("", cell.source).rstrip()
                cell.source = seal(cell.source)
            elif role_of(cell) == "show":
                cell.metadata.pop("alt", None)  # it describes the solution's picture
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
        cells.insert(1, guidance.instructions_cell(self.exercises))
        cells.append(guidance.tally_cell(self.exercises))
        metadata = {
            "kernelspec": KERNELSPEC,
            "language_info": {"name": "python"},
            "lecturelib": {
                **self.notebook.metadata.lecturelib,
                "wording": wording.fingerprints((cell.cell_type, cell.source) for cell in cells),
            },
        }
        return nbformat.v4.new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))


def is_untouched(student_copy: NotebookNode) -> bool:
    """Whether Jupyter has never saved it: that writes Python's version in, and a build does not."""
    return student_copy.metadata.get("language_info") == {"name": "python"}


def is_edited(student_copy: NotebookNode) -> bool:
    """Whether its cells differ from those that it was built with, whichever editor saved it."""
    built = student_copy.metadata.get("lecturelib", {}).get("wording")
    cells = ((cell.cell_type, cell.source) for cell in student_copy.cells)
    return built not in (None, wording.fingerprints(cells))


def read_notebook(path: Path) -> NotebookNode:
    """Read a notebook, or say which file is not one."""
    try:
        return nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from error


def notebook_bytes(notebook: NotebookNode) -> bytes:
    """Return a notebook as Jupyter would save it, the same on every platform."""
    return (nbformat.writes(notebook) + "\n").encode("utf-8")


def read_assignment(path: Path) -> Assignment:
    """Read a solution notebook. Raise `CourseError`, naming the exercise, if it is ill-formed."""
    return parse_assignment(read_notebook(path), path)


def split_sections(notebook: NotebookNode) -> list[list[NotebookNode]]:
    """Return the cells before the first exercise, and then those of each exercise."""
    sections: list[list[NotebookNode]] = [[]]
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and re.search(r"^## Exercise\b", cell.source, re.MULTILINE):
            sections.append([])
        sections[-1].append(cell)
    return sections


def parse_assignment(notebook: NotebookNode, path: Path) -> Assignment:
    """Find the exercises in a solution notebook, which is named after `path`."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)  # the first with cell ids
    notebook.metadata.lecturelib = {"format": FORMAT, "assignment": path.stem}
    sections = split_sections(notebook)
    kept_ids = _kept_ids(sections)
    exercises: list[Exercise] = []
    for number, cells in enumerate(sections):
        try:
            for cell in cells:
                _refuse_leaks(cell)
            if number:
                exercises.append(_exercise(number, cells, kept_ids[number]))
                _stamp(cells, exercises[-1].id, exercises[-1].points)
            elif len(sections) == 1 or {role_of(cell) for cell in cells} - {"text", "given"}:
                raise ValueError("expected a heading '## Exercise 1: Title' before any answer")
            else:
                _stamp(cells, "intro", 0)
            if number and exercises[-1].id in [e.id for e in exercises[:-1]]:
                raise ValueError("an earlier exercise has the same title")
        except (ValueError, SyntaxError) as error:
            where = f"exercise {number}" if number else "before the exercises"
            raise CourseError(f"{path.name}, {where}: {error}") from error
    return Assignment(path.stem, notebook, tuple(exercises))


def _kept_ids(sections: list[list[NotebookNode]]) -> list[str]:
    """The id that an earlier build gave each section, or "" for a new one.

    Jupyter copies a cell's metadata but gives the copy a new cell id. So where two sections claim
    one id, it belongs to the one whose cells still agree with their metadata.
    """
    claims = []
    for place, cells in enumerate(sections):
        for cell in cells:
            stamp = cell.metadata.get("nbgrader", {}).get("grade_id", "")
            suffix = "-text-1" if cell is cells[0] else "" if role_of(cell) == "answer" else None
            if place and stamp and suffix is not None and stamp.endswith(suffix):
                claims.append((cell.get("id") != stamp, place, stamp.removesuffix(suffix)))
    kept = [""] * len(sections)
    for _, place, name in sorted(claims, key=lambda claim: claim[0]):
        if not kept[place] and name not in kept:
            kept[place] = name
    return kept


def role_of(cell: NotebookNode) -> str:
    """Return "text", "given", "answer", "check", "show", or the role of a private heading."""
    if cell.cell_type != "code":
        return _private_role(cell.source.lstrip().partition("\n")[0]) or "text"
    if decorator := re.search(r"^@(check|show)\b", cell.source, re.MULTILINE):
        return decorator[1]
    return "answer" if "### BEGIN SOLUTION" in cell.source else "given"


def _private_role(line: str) -> str | None:
    heading = re.fullmatch(r"#+\s*(.*?)[\s:.]*", line)
    return _PRIVATE_HEADINGS.get(heading[1].lower()) if heading else None


def _region(name: str) -> re.Pattern[str]:
    return re.compile(rf"^( *)### BEGIN {name} *\n(.*?)^ *### END {name} *$\n?", re.M | re.S)


def _refuse_leaks(cell: NotebookNode) -> None:
    """A mistyped marker or a misplaced heading would hand students what it was meant to hide."""
    role, rest = role_of(cell), cell.source
    if role in ("answer", "check"):
        rest = _region("SOLUTION" if role == "answer" else "HIDDEN TESTS").sub("", rest)
    if marker := _MARKER.search(rest):
        raise ValueError(f"'{marker[0]}' is mistyped, unpaired or in the wrong kind of cell")
    if role == "text":
        for line in filter(_private_role, rest.splitlines()):
            raise ValueError(f"'{line}' must begin a markdown cell of its own")
    if role not in _NEVER_SHIPPED and re.search(r"^# (mistake|slip):", rest, re.MULTILINE):
        raise ValueError("wrong answers belong in a markdown cell that begins '### Wrong answers'")


def _exercise(number: int, cells: list[NotebookNode], kept_id: str) -> Exercise:
    heading = HEADING.match(cells[0].source)
    if not heading or int(heading["number"]) != number:
        raise ValueError(
            f"its first cell must begin '## Exercise {number}: Title', "
            "and then a line such as '*Warm-up · 2 points · 5 minutes*'"
        )
    roles = [role_of(cell) for cell in cells]
    parts = [role for role in roles if role in ("answer", "check", "rubric")]
    by_role = dict(zip(roles, cells, strict=True))
    written = parts == ["answer", "rubric"] and by_role["answer"].cell_type == "markdown"
    if not (written or (parts == ["answer", "check"] and by_role["answer"].cell_type == "code")):
        raise ValueError(
            "expected one code cell with '### BEGIN SOLUTION' and then one with '@check', or one "
            f"'### Model answer' cell and then one '### Rubric' cell; found {parts or 'none'}"
        )

    def text(role: str, among: list[NotebookNode] = cells) -> str:
        return "\n\n".join(cell.source.strip() for cell in among if role_of(cell) == role)

    title, answer, check = heading["title"].strip(), text("answer"), text("check")
    points = heading["points"]
    seal(check)  # so that a secret that cannot be sealed is reported with its exercise
    return Exercise(
        id=kept_id or _slug(title) or f"exercise-{number}",
        number=number,
        title=title,
        points=float(points) if "." in points else int(points),
        statement=text("text", cells[: roles.index("answer")]),
        answer=answer.partition("\n")[2].strip() if written else answer,
        blank=WRITTEN_BLANK if written else _blank(answer, check),
        rubric=text("rubric").partition("\n")[2].strip(),
        check=check,
        wrong=tuple(map(_wrong_answer, _code_blocks(text("wrong")))),
        right=tuple(_code_blocks(text("right"))),
        core=heading["kind"] == "Core",
        minutes=int(heading["minutes"]),
        equivalent=tuple(_code_blocks(text("equivalent"))),
    )


def _slug(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:50]  # a cell id holds 64 characters


def _check_function(check: str) -> ast.FunctionDef:
    tests = [node for node in ast.parse(check).body if isinstance(node, ast.FunctionDef)]
    if len(tests) != 1:
        raise ValueError("a check cell defines one function; put its helpers inside it")
    return tests[0]


def _answer_names(check: str) -> list[str]:
    return [parameter.arg for parameter in _check_function(check).args.args]


def _blank(answer: str, check: str) -> str:
    names = _answer_names(check)

    def stub(region: re.Match[str]) -> str:
        if indent := region[1]:
            return f"{indent}# YOUR CODE HERE\n{indent}raise NotImplementedError\n"
        # Raising outside a function would stop Run All.
        assigned = assigned_names(ast.parse(textwrap.dedent(region[2])))
        return "# YOUR CODE HERE\n" + "".join(f"{n} = ...\n" for n in names if n in assigned)

    return _region("SOLUTION").sub(stub, answer).rstrip()


def _code_blocks(markdown: str) -> list[str]:
    return re.findall(r"^```(?:python)?\n(.*?)^```", markdown, re.MULTILINE | re.DOTALL)


def _wrong_answer(source: str) -> WrongAnswer:
    label = re.match(r"# (?:mistake|slip): ([a-z0-9-]+)( \(constant\))?", source)
    if not label:
        raise ValueError(
            "each wrong answer must begin '# mistake: NAME' or '# mistake: NAME (constant)'"
        )
    return WrongAnswer(source, label[1], bool(label[2]))


def _stamp(cells: list[NotebookNode], prefix: str, points: float) -> None:
    """Give each cell its id and nbgrader's metadata (schema 3)."""
    seen: Counter[str] = Counter()
    for cell in cells:
        role = role_of(cell)
        seen[role] += 1
        ids = {"answer": prefix, "check": f"{prefix}-check"}
        name = ids.get(role, f"{prefix}-{role}-{seen[role]}")
        graded = role == "check" or (role == "answer" and cell.cell_type == "markdown")
        guidance.stamp(cell, name, solution=role == "answer", points=points if graded else None)
