"""Find what keeps an exercise from standing alone, as it must in a homework."""

from collections.abc import Iterator

from lecturetools.sheets import code, prose
from lecturetools.sheets.assignment import Assignment
from lecturetools.sheets.cells import texts
from lecturetools.sheets.exercise import Exercise


def references(exercise: Exercise) -> list[int]:
    """Return the numbers of the other exercises of its sheet that its statement refers to."""
    return sorted(prose.references(exercise.statement, exercise.number) - {exercise.number})


def earlier_code(assignment: Assignment, exercise: Exercise) -> list[str]:
    """Return the given cells of the exercises before this one."""
    earlier = assignment.exercises[: exercise.number - 1]
    return [source for other in earlier for source in texts(other.cells, "given")]


def borrowed_names(assignment: Assignment, exercise: Exercise) -> list[str]:
    """Return the variables that it takes from the given cells of earlier exercises."""
    earlier = set().union(*map(code.sets, earlier_code(assignment, exercise)))
    own = [cell.source for cell in exercise.cells if cell.kind == "code"]
    named = prose.code_names(exercise.statement) - code.words(own)
    return sorted(earlier and earlier & (code.unset(own) | named))


def notes(assignment: Assignment) -> Iterator[str]:
    """Name each exercise that depends on another, and say what follows."""
    for exercise in assignment.exercises:
        place = f"{assignment.name}, exercise {exercise.number}"
        if numbers := references(exercise):
            yield (
                f"{place} refers to exercise {', '.join(map(str, numbers))}, so a homework can "
                "have it only with that. To make it stand alone, repeat what it needs."
            )
        if names := borrowed_names(assignment, exercise):
            yield (
                f"{place} takes {', '.join(names)} from an earlier exercise, so in a homework all "
                "earlier given cells come with it. To make it stand alone, give it its own."
            )
