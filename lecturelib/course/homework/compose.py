"""Put a homework's solution notebook together from the sheets that hold its exercises."""

import copy
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturelib.course import CourseError, material
from lecturelib.course.assignment import (
    HEADING,
    Assignment,
    Exercise,
    parse_assignment,
    read_assignment,
    role_of,
    split_sections,
)
from lecturelib.course.homework import code, prose
from lecturelib.course.homework.recipe import Item
from lecturelib.text import decode

_RUN_AGAIN = "\n\n# Another exercise also sets {}. Run this cell again when you come back here."


@dataclass(frozen=True)
class _Sheet:
    """A sheet that exercises are taken from."""

    assignment: Assignment
    sections: list[list[NotebookNode]]  # the cells before exercise 1, and then each exercise's
    chapter: str  # its number, or "" if the sheet has no chapter
    imports: list[code.Import]
    data: list[str]  # the other code before exercise 1

    def label(self, number: int) -> str:
        return f"{self.chapter}.{number}" if self.chapter else f"{number} of {self.assignment.name}"


@dataclass(frozen=True)
class _Choice:
    sheet: _Sheet
    exercise: Exercise
    points: float

    @property
    def cells(self) -> list[NotebookNode]:
        return self.sheet.sections[self.exercise.number]


def compose(recipe: Path, items: Sequence[Item]) -> Assignment:
    """Make the homework that `items` list, from the sheets in the folder of its `recipe`."""
    try:
        sheets = {name: _read(recipe, name) for name in dict.fromkeys(i.sheet for i in items)}
        chosen = [_choose(recipe, sheets[item.sheet], item) for item in items]
        cells, shared = _cells(chosen)
    except SyntaxError as error:
        raise CourseError(
            f"{recipe.stem} needs a cell that is not valid Python: {error.msg}, in "
            f"{(error.text or '').strip()!r}. Mend it in solutions/."
        ) from error
    notebook = new_notebook(cells=[new_markdown_cell(_opening(recipe)), *cells])
    homework = parse_assignment(notebook, recipe)
    if len(homework.exercises) != len(chosen):
        raise CourseError(f"Take the exercise out of solutions/{recipe.stem}.md: it is for text.")
    pairs = zip(homework.exercises, shared, strict=True)
    return replace(homework, exercises=tuple(replace(e, shares_names=bool(s)) for e, s in pairs))


def _read(recipe: Path, name: str) -> _Sheet:
    path = recipe.with_name(f"{Path(name).name}.ipynb")
    if not path.is_file():
        raise _lost(recipe, f"solutions/{path.name}")
    assignment = read_assignment(path)
    sections = split_sections(assignment.notebook)
    if role_of(last := sections[-1][-1]) == "text" and prose.is_closing(last.source):
        sections[-1].pop()
    parts = [code.split_imports(source) for source in _sources(sections[0], "given")]
    imports = [own for imports, _ in parts for own in imports]
    data = [rest for _, rest in parts if re.search(r"(?m)^\s*[^#\s]", rest)]
    return _Sheet(assignment, sections, material.chapter_of(path), imports, data)


def _choose(recipe: Path, sheet: _Sheet, item: Item) -> _Choice:
    for exercise in sheet.assignment.exercises:
        if exercise.id == item.exercise:
            return _Choice(sheet, exercise, item.points or exercise.points)
    raise _lost(recipe, f"the exercise '{item.exercise}' of solutions/{item.sheet}.ipynb")


def _lost(recipe: Path, what: str) -> CourseError:
    return CourseError(
        f"The homework {recipe.stem} uses {what}, which is no longer there. Put it back, choose "
        f"other exercises with `lecturelib assign {recipe.stem}`, or delete "
        f"solutions/{recipe.name}."
    )


def _opening(recipe: Path) -> str:
    path = recipe.with_suffix(".md")
    text = "\n".join(decode(path.read_bytes())[0].splitlines()).strip() if path.exists() else ""
    return text if text.startswith("# ") else f"# {recipe.stem}\n\n{text}".strip()


def _cells(chosen: Sequence[_Choice]) -> tuple[list[NotebookNode], list[set[str]]]:
    """Return one cell of imports and then each exercise's cells, and the names that each shares."""
    set_ups = [_given_before(choice) for choice in chosen]
    programs = [
        [*set_up, *_sources(c.cells, "given"), *([] if c.exercise.written else [c.exercise.blank])]
        for c, set_up in zip(chosen, set_ups, strict=True)
    ]
    imports = [own for choice in chosen for own in choice.sheet.imports]
    disputed = code.disputed(imports, [source for program in programs for source in program])
    for choice, set_up, program in zip(chosen, set_ups, programs, strict=True):
        if lines := code.import_lines(i for i in choice.sheet.imports if i.binds in disputed):
            set_up.insert(0, lines)
            program.append(lines)
    shared = code.shared(programs)

    cells = [new_code_cell(code.import_lines(i for i in imports if i.binds not in disputed))]
    checks: Counter[str] = Counter()
    for number, (choice, set_up, names) in enumerate(zip(chosen, set_ups, shared, strict=True), 1):
        statement, *rest = _reworded(number, chosen)
        name = choice.exercise.check_name
        checks[name] += 1
        for cell in (own := [statement, *map(new_code_cell, set_up), *rest]):
            if role_of(cell) == "check" and checks[name] > 1:  # the tally knows checks by name
                cell.source = cell.source.replace(f"def {name}(", f"def {name}_{checks[name]}(", 1)
            elif role_of(cell) == "given" and (here := names & code.sets(cell.source)):
                cell.source += _RUN_AGAIN.format(", ".join(sorted(here)))
        cells += own
    return cells, shared


def _given_before(choice: _Choice) -> list[str]:
    """The code from earlier in its sheet that an exercise relies on, apart from the imports."""
    sections = choice.sheet.sections[1 : choice.exercise.number]
    earlier = [source for cells in sections for source in _sources(cells, "given")]
    own = _sources(choice.cells, "given", "answer", "check", "show")
    imported = [name.binds for name in choice.sheet.imports]
    return choice.sheet.data + code.needed(earlier, own, choice.exercise.statement, imported)


def _reworded(number: int, chosen: Sequence[_Choice]) -> list[NotebookNode]:
    """Copy the cells of the homework's exercise `number`, and make their text true there."""
    choice = chosen[number - 1]
    sheet, exercise = choice.sheet, choice.exercise
    places = {c.exercise.number: n for n, c in enumerate(chosen, 1) if c.sheet is sheet}
    absent: set[int] = set()

    def reword(text: str, own: int, quote: bool = False) -> str:
        def name(old: int) -> str:
            if quote and old not in places and 0 < old < len(sheet.sections):
                absent.add(old)
            return str(places.get(old) or sheet.label(old))

        return prose.renumbered(text, own, name)

    cells = copy.deepcopy(choice.cells)
    answer = [role_of(cell) for cell in cells].index("answer")
    for place, cell in enumerate(cells):
        cell.source = reword(cell.source, exercise.number, quote=place < answer)
        if role_of(cell) == "text":
            cell.source = prose.without_anchors(cell.source)
        elif role_of(cell) == "rubric" and choice.points != exercise.points:
            cell.source += (
                f"\n\nThis rubric is out of {exercise.points:g}, and here the exercise is worth "
                f"{choice.points:g}. Multiply by {choice.points:g}/{exercise.points:g}."
            )

    notation = prose.notation("\n\n".join(_sources(sheet.sections[0], "text")))
    if notation and number > 1 and chosen[number - 2].sheet is sheet:
        notation = f"The notation is that of exercise {number - 1}."
    else:
        notation = reword(notation, exercise.number)
    cells[0].source = _statement(cells[0].source, number, choice, notation)

    quotes = []
    for old in sorted(absent):
        other = sheet.assignment.exercises[old - 1]
        text = prose.without_anchors(reword(HEADING.sub("", other.statement).strip(), old))
        summary = f"The text of exercise {sheet.label(old)}, which you need not solve"
        quotes.append(f"<details>\n<summary>{summary}</summary>\n\n{text}\n\n</details>")
    return [*cells[:answer], *map(new_markdown_cell, quotes), *cells[answer:]]


def _statement(text: str, number: int, choice: _Choice, notation: str) -> str:
    """Give a statement its new number and points, and say where it comes from."""
    heading = HEADING.match(text)
    assert heading  # its own sheet was read
    # In a homework every exercise is required, so none is "Core".
    kind = f"{heading['kind']} · " if heading["kind"] and not choice.exercise.core else ""
    points = f"{choice.points:g} point{'s' * (choice.points != 1)}"
    sheet, origin = choice.sheet, ""
    if sheet.chapter:
        link = f"[chapter {sheet.chapter}](../notebooks/{sheet.assignment.name}.ipynb)"
        origin = f"This is exercise {sheet.label(choice.exercise.number)}, and goes with {link}."
    parts = [
        f"## Exercise {number}: {heading['title']}",
        f"*{kind}{points} · {heading['minutes']} minutes*",
        origin,
        notation,
        text[heading.end() :].strip("\n"),
    ]
    return "\n\n".join(filter(None, parts))


def _sources(cells: Sequence[NotebookNode], *roles: str) -> list[str]:
    """The text of the cells with these roles. A written answer is left out."""
    return [
        cell.source
        for cell in cells
        if role_of(cell) in roles and (cell.cell_type == "code" or role_of(cell) == "text")
    ]
