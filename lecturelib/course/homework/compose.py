"""Put a homework's solution notebook together from the sheets that hold its exercises."""

import copy
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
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
    exercises = tuple(replace(e, shared=tuple(sorted(names))) for e, names in pairs)
    return replace(homework, exercises=exercises)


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
    set_ups = [_set_up(choice, chosen) for choice in chosen]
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
        own = _reworded(number, chosen, set_up)
        name = choice.exercise.check_name
        checks[name] += 1
        for cell in own:
            if role_of(cell) == "check" and checks[name] > 1:  # the tally knows checks by name
                cell.source = cell.source.replace(f"def {name}(", f"def {name}_{checks[name]}(", 1)
            elif role_of(cell) == "given" and (here := names & code.sets(cell.source)):
                cell.source += _RUN_AGAIN.format(", ".join(sorted(here)))
        cells += own
    return cells, shared


def _quoted(choice: _Choice, chosen: Sequence[_Choice]) -> list[Exercise]:
    """The exercises that a statement refers to, and that are not in the homework."""
    numbers = prose.references(choice.exercise.statement, choice.exercise.number)
    numbers -= {other.exercise.number for other in chosen if other.sheet is choice.sheet}
    return [e for e in choice.sheet.assignment.exercises if e.number in numbers]


def _set_up(choice: _Choice, chosen: Sequence[_Choice]) -> list[str]:
    """The code from elsewhere in its sheet that an exercise relies on, apart from the imports."""
    sheet = choice.sheet
    imported = [name.binds for name in sheet.imports]

    def before(exercise: Exercise, own: list[str]) -> list[str]:
        sections = sheet.sections[1 : exercise.number]
        earlier = [source for cells in sections for source in _sources(cells, "given")]
        return code.needed(earlier, own, exercise.statement, imported)

    sources = list(sheet.data)
    for other in _quoted(choice, chosen):  # its data or its picture may be in a code cell
        cells = takewhile(lambda cell: role_of(cell) != "answer", sheet.sections[other.number])
        given = _sources(list(cells), "given")
        sources += before(other, given) + given
    sources += before(choice.exercise, _sources(choice.cells, "given", "answer", "check", "show"))
    return list(dict.fromkeys(sources))


def _reworded(number: int, chosen: Sequence[_Choice], set_up: Sequence[str]) -> list[NotebookNode]:
    """Return the cells of the homework's exercise `number`, with text that is true there."""
    choice = chosen[number - 1]
    sheet, exercise = choice.sheet, choice.exercise
    places = {c.exercise.number: n for n, c in enumerate(chosen, 1) if c.sheet is sheet}

    def reword(text: str, own: int = exercise.number) -> str:
        return prose.renumbered(text, own, lambda old: str(places.get(old) or sheet.label(old)))

    cells = copy.deepcopy(choice.cells)
    for cell in cells:
        cell.source = reword(cell.source)
        if role_of(cell) == "text":
            cell.source = prose.without_anchors(cell.source)
        elif role_of(cell) == "rubric" and choice.points != exercise.points:
            cell.source += (
                f"\n\nThis rubric is out of {exercise.points:g}, and here the exercise is worth "
                f"{choice.points:g}. Multiply by {choice.points:g}/{exercise.points:g}."
            )

    notation = reword(prose.notation("\n\n".join(_sources(sheet.sections[0], "text"))))
    if notation and number > 1 and chosen[number - 2].sheet is sheet:
        notation = f"The notation is that of exercise {number - 1}."
    cells[0].source = _statement(cells[0].source, number, choice, notation)

    quotes = []
    for other in _quoted(choice, chosen):
        text = prose.without_anchors(reword(HEADING.sub("", other.statement).strip(), other.number))
        summary = f"Exercise {sheet.label(other.number)} is not in this homework. Its text is here."
        quotes.append(f"<details>\n<summary>{summary}</summary>\n\n{text}\n\n</details>")
    return [cells[0], *map(new_markdown_cell, quotes), *map(new_code_cell, set_up), *cells[1:]]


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
