"""Make a homework from exercises of other sheets, and from questions of the bank."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat.v4 import new_markdown_cell

from lecturelib.text import decode
from lecturetools import CourseError, material
from lecturetools.sheets import code, dependence, prose, question_cells
from lecturetools.sheets.assignment import Assignment
from lecturetools.sheets.cells import SheetCell, texts
from lecturetools.sheets.exercise import HEADING, Exercise
from lecturetools.sheets.parse import EXERCISE_START, naming, parse_cell, read_solutions
from lecturetools.sheets.pool import pool_path, read_pool
from lecturetools.sheets.recipe import Item, QuestionItem

_RUN_AGAIN = "\n\n# Another exercise also sets {}. Run this cell again when you come back here."


@dataclass(frozen=True)
class _Source:
    """A sheet that exercises are taken from."""

    assignment: Assignment
    chapter: str  # its number, or "" if the sheet has no chapter
    imports: list[code.Import]
    data: list[str]  # the other code before exercise 1

    def label(self, number: int) -> str:
        return f"{self.chapter}.{number}" if self.chapter else f"{number} of {self.assignment.name}"


@dataclass(frozen=True)
class _Choice:
    source: _Source
    exercise: Exercise
    points: float


@dataclass(frozen=True)
class _Part:
    """An exercise that is numbered and worded for the homework, and the imports that it needs."""

    exercise: Exercise
    imports: Sequence[code.Import]


def compose(recipe: Path, items: Sequence[Item]) -> Assignment:
    """Make the homework that `items` list, from the sheets in the folder of its `recipe`."""
    try:
        own = {n: item for n, item in enumerate(items, 1) if not isinstance(item, QuestionItem)}
        names = dict.fromkeys(item.sheet for item in own.values())
        sources = {name: _read(recipe, name) for name in names}
        chosen = {n: _choose(recipe, sources[item.sheet], item) for n, item in own.items()}
        parts = [
            _question(recipe, n, item) if isinstance(item, QuestionItem) else _part(n, chosen)
            for n, item in enumerate(items, 1)
        ]
        imports, exercises = _joined(parts)
    except SyntaxError as error:
        raise CourseError(
            f"{recipe.stem} needs a cell that is not valid Python: {error.msg}, in "
            f"{(error.text or '').strip()!r}. Mend it in solutions/."
        ) from error
    for name, count in Counter(exercise.id for exercise in exercises).items():
        if count > 1:
            raise CourseError(
                f"{recipe.stem} has two exercises with the id '{name}'. If one is a copy of the "
                "other, `lecturelib build` says how to give it an id of its own."
            )
    id_cells = question_cells.ID_CELLS if len(chosen) < len(items) else ()
    return Assignment(recipe.stem, (_title(recipe), _given(imports), *id_cells), exercises)


def _question(recipe: Path, number: int, item: QuestionItem) -> _Part:
    pool = read_pool(pool_path(recipe, item.question), item.exercise)
    exercise = question_cells.as_exercise(pool, number, item.points or pool.points, item.sheet)
    return _Part(exercise, question_cells.IMPORTS)


def _read(recipe: Path, name: str) -> _Source:
    path = recipe.with_name(f"{Path(name).name}.ipynb")
    if not path.is_file():
        raise _lost(recipe, f"solutions/{path.name}")
    assignment = read_solutions(path)
    parts = [code.split_imports(source) for source in texts(assignment.opening, "given")]
    imports = [own for imports, _ in parts for own in imports]
    data = [rest for _, rest in parts if code.has_code(rest)]
    return _Source(assignment, material.chapter_of(path), imports, data)


def _choose(recipe: Path, source: _Source, item: Item) -> _Choice:
    for exercise in source.assignment.exercises:
        if exercise.id == item.exercise:
            return _Choice(source, exercise, item.points or exercise.points)
    raise _lost(recipe, f"the exercise '{item.exercise}' of solutions/{item.sheet}.ipynb")


def _lost(recipe: Path, what: str) -> CourseError:
    return CourseError(
        f"The homework {recipe.stem} uses {what}, which is no longer there. Put it back, choose "
        f"other exercises with `lecturelib assign {recipe.stem}`, or delete "
        f"solutions/{recipe.name}."
    )


def _title(recipe: Path) -> SheetCell:
    path = recipe.with_suffix(".md")
    text = "\n".join(decode(path.read_bytes())[0].splitlines()).strip() if path.exists() else ""
    if EXERCISE_START.search(text):
        raise CourseError(f"Take the exercise out of solutions/{path.name}: it is for text.")
    with naming(path.name):
        titled = text if text.startswith("# ") else f"# {recipe.stem}\n\n{text}".strip()
        return parse_cell(new_markdown_cell(titled))


def _part(number: int, chosen: Mapping[int, _Choice]) -> _Part:
    """Return the homework's exercise `number`, with its sheet's data and text that is true here."""
    choice = chosen[number]
    source, exercise = choice.source, choice.exercise
    places = {c.exercise.number: n for n, c in chosen.items() if c.source is source}

    def reword(text: str) -> str:
        return prose.renumbered(
            text, exercise.number, lambda old: str(places.get(old) or source.label(old))
        )

    cells = []
    for cell in exercise.cells:
        text = reword(cell.source)
        if cell.role == "text":
            if cell is source.assignment.cells[-1] and prose.is_closing(text):
                continue
            text = prose.without_anchors(text)
        elif cell.role == "rubric" and choice.points != exercise.points:
            text += (
                f"\n\nThis rubric is out of {exercise.points:g}, and here the exercise is worth "
                f"{choice.points:g}. Multiply by {choice.points:g}/{exercise.points:g}."
            )
        cells.append(replace(cell, source=text))

    notation = reword(prose.notation("\n\n".join(texts(source.assignment.opening, "text"))))
    if notation and number - 1 in chosen and chosen[number - 1].source is source:
        notation = f"The notation is that of exercise {number - 1}."
    cells[0] = replace(cells[0], source=_statement(cells[0].source, number, choice, notation))
    data = source.data
    if dependence.borrowed_names(source.assignment, exercise):
        data = data + dependence.earlier_code(source.assignment, exercise)
    return _Part(_with_code(Exercise(exercise.id, tuple(cells)), data), source.imports)


def _statement(text: str, number: int, choice: _Choice, notation: str) -> str:
    """Give a statement its new number and points, and say where it comes from."""
    source, exercise, origin = choice.source, choice.exercise, ""
    # In a homework every exercise is required, so none is "Core".
    label = f"{exercise.label} · " if exercise.label and not exercise.core else ""
    points = f"{choice.points:g} point{'s' * (choice.points != 1)}"
    if source.chapter:
        link = f"[chapter {source.chapter}](../notebooks/{source.assignment.name}.ipynb)"
        origin = f"This is exercise {source.label(exercise.number)}, and goes with {link}."
    parts = [
        f"## Exercise {number}: {exercise.title}",
        f"*{label}{points} · {exercise.minutes} minutes*",
        origin,
        notation,
        HEADING.sub("", text, count=1).strip("\n"),
    ]
    return "\n\n".join(filter(None, parts))


def _joined(parts: Sequence[_Part]) -> tuple[str, tuple[Exercise, ...]]:
    """Make exercises work in one notebook. Return the imports that they share, and each of them."""
    imports = [own for part in parts for own in part.imports]
    disputed = code.disputed(imports, [cell for part in parts for cell in _program(part.exercise)])
    exercises = []
    for part in parts:
        lines = code.import_lines(own for own in part.imports if own.binds in disputed)
        exercises.append(_with_code(part.exercise, [lines] if lines else []))

    checks: Counter[str] = Counter()
    for place, shared in enumerate(code.shared([_program(e) for e in exercises])):
        exercise, cells = exercises[place], []
        name = exercise.check_name
        checks[name] += 1
        for cell in exercise.cells:
            text = cell.source
            if cell.role == "check" and checks[name] > 1:  # the tally knows checks by name
                text = text.replace(f"def {name}(", f"def {name}_{checks[name]}(", 1)
            elif cell.role == "given" and (here := shared & code.sets(text)):
                text += _RUN_AGAIN.format(", ".join(sorted(here)))
            cells.append(replace(cell, source=text))
        exercises[place] = replace(exercise, cells=tuple(cells), shared=tuple(sorted(shared)))
    return code.import_lines(i for i in imports if i.binds not in disputed), tuple(exercises)


def _program(exercise: Exercise) -> list[str]:
    """The code that sets the notebook's variables in the students' copy."""
    return texts(exercise.cells, "given") + ([] if exercise.written else [exercise.blank])


def _with_code(exercise: Exercise, sources: Sequence[str]) -> Exercise:
    """Put given cells below an exercise's first cell."""
    first, *rest = exercise.cells
    return replace(exercise, cells=(first, *map(_given, sources), *rest))


def _given(source: str) -> SheetCell:
    return SheetCell("given", "code", source)
