"""Decide which column of a gradebook takes the marks, and which sheets make up each mark.

A wrong choice overwrites other marks or halves these, so nothing here is guessed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from lecturetools import CourseError
from lecturetools.grading.intake.gradebook import Column, Gradebook
from lecturetools.grading.intake.submissions import Entry, some
from lecturetools.grading.status import Status

# The versions of a homework, of which a student does one. Each is a list of sheets to add up.
Versions = list[list[str]]


@dataclass
class Choices:
    """What a grade folder remembers about each assignment's marks."""

    columns: dict[str, str] = field(default_factory=dict)  # Canvas's id for the column
    unconfirmed: dict[str, str] = field(default_factory=dict)  # an earlier release may have guessed
    versions: dict[str, Versions] = field(default_factory=dict)  # as --sheets gave them

    def plan(
        self,
        book: Gradebook,
        were_set: Sequence[str],
        entries: Sequence[Entry],
        column: str | None,
        sheets: str | None,
    ) -> dict[Column, Versions]:
        """Return the sheets of each column to fill. The last two arguments are the options."""
        told = next((self.versions[name] for name in were_set if name in self.versions), None)
        if sheets:
            told = [[name.strip() for name in part.split("+")] for part in sheets.split(",")]
        if told:
            names = sheets_of(told)
            _refuse_unknown(names, entries)
            plan = {self._column(book, names, column): told}
            self.versions = {
                name: versions
                for name, versions in self.versions.items()
                if not {*names, *were_set}.intersection(sheets_of(versions))
            } | dict.fromkeys(names, told)
        else:
            shared = defaultdict(list)
            for name in were_set:
                shared[self._column(book, [name], column)].append(name)
            for chosen, names in shared.items():
                earlier = [name for name, held in self.columns.items() if held == chosen.id]
                others = {*earlier, *_handed_in_instead(names, entries)} - set(were_set)
                if others or not _most_did_all(names, entries):
                    raise _which_sheets(chosen, names, sorted(others), entries)
            plan = {chosen: [names] for chosen, names in shared.items()}

        for chosen, versions in plan.items():
            if chosen.id:
                self.columns = {n: held for n, held in self.columns.items() if held != chosen.id}
                self.columns |= dict.fromkeys(sheets_of(versions), chosen.id)
        self.unconfirmed = {
            n: held for n, held in self.unconfirmed.items() if n not in self.columns
        }
        return plan

    def without_other_versions(self, entries: Sequence[Entry]) -> list[Entry]:
        """Leave out each student's rows for the versions that they were not given."""
        rows = {(entry.student, entry.assignment): entry for entry in entries}

        def is_theirs(entry: Entry) -> bool:
            versions = self.versions.get(entry.assignment, [[entry.assignment]])
            own = [[e for name in v if (e := rows.get((entry.student, name)))] for v in versions]
            if worked := max(sum(map(is_worked, version)) for version in own):
                return any(entry in v for v in own if sum(map(is_worked, v)) == worked)
            return entry in max(own, key=lambda v: [_sent(e) for e in v])

        return list(filter(is_theirs, entries))

    def _column(self, book: Gradebook, names: Sequence[str], typed: str | None) -> Column:
        if book.platform == "Moodle":
            return book.columns[0]
        doubt = ""
        if typed:
            found = [c for c in book.columns if typed.strip() in {c.header, c.id}] or [
                c for c in book.columns if _words(typed) == _words(c.title)
            ]
        else:
            found = [c for c in book.columns if c.id in map(self.columns.get, names)] or [
                c for c in book.columns if any(_is_title(c.title, name) for name in names)
            ]
            used = {self.unconfirmed[name] for name in names if name in self.unconfirmed}
            if guesses := [c for c in book.columns if c.id in used and [c] != found]:
                found = []
                doubt = (
                    f" An earlier release filled {guesses[0].header!r}, and may have guessed it. "
                    "If that was wrong and you imported it, Canvas's Gradebook History has the "
                    "marks that it replaced."
                )
        if len(found) != 1:
            headers = ", ".join(repr(column.header) for column in book.columns)
            raise CourseError(
                f"Cannot tell which column of {book.path.name} is for {typed or some(names)}. "
                f"Add --column with one of: {headers or '(it has none)'}. The number alone will "
                f"do. If the assignment is not there, publish it and export again.{doubt}"
            )
        if not found[0].points:
            raise CourseError(
                f"{found[0].header} is worth no points in Canvas. Give it some, and export again."
            )
        return found[0]


def sheets_of(versions: Versions) -> list[str]:
    """List each sheet once.

    >>> sheets_of([["a", "b"], ["a", "c"]])
    ['a', 'b', 'c']
    """
    return list(dict.fromkeys(name for version in versions for name in version))


def is_worked(entry: Entry) -> bool:
    """Whether it is a notebook in which something was attempted."""
    return bool(entry.notebook) and not entry.untouched


def _sent(entry: Entry) -> tuple[bool, bool]:
    return bool(entry.notebook), entry.statuses != [Status.MISSING]


def _refuse_unknown(names: Sequence[str], entries: Sequence[Entry]) -> None:
    known = sorted({entry.assignment for entry in entries} - {""})
    if unknown := [repr(name) for name in names if name not in known]:
        raise CourseError(
            f"--sheets names {some(unknown)}, which nobody has handed in. Give --sheets again, "
            f"with names from: {', '.join(known)}."
        )


def _most_did_all(names: Sequence[str], entries: Sequence[Entry]) -> bool:
    done = Counter(e.student for e in entries if e.assignment in names and is_worked(e))
    return not done or 2 * list(done.values()).count(len(names)) > len(done)


def _handed_in_instead(names: Sequence[str], entries: Sequence[Entry]) -> list[str]:
    """Return the sheets that students sent in place of these, and that may be other versions.

    A sheet that only one student sent is their mistake, unless it is named like one of these.
    """
    wrong = {
        (entry.student, entry.source)
        for entry in entries
        if entry.assignment in names and Status.WRONG_NOTEBOOK in entry.statuses
    }
    sent = Counter(
        entry.assignment
        for entry in entries
        if (entry.student, entry.source) in wrong and is_worked(entry) and not entry.set_with
    )
    stems = {_stem(name) for name in names}
    return [name for name, count in sent.items() if count > 1 or _stem(name) in stems]


def _stem(name: str) -> str:
    """Cut a sheet's name after its first number.

    >>> _stem("hw2A"), _stem("hw2_resit")
    ('hw2', 'hw2')
    """
    return re.sub(r"(\d+).*", r"\1", name)


def _which_sheets(
    column: Column, names: list[str], others: list[str], entries: Sequence[Entry]
) -> CourseError:
    counts = Counter(entry.assignment for entry in entries if is_worked(entry))
    every = sorted([*names, *others])
    alone = f" To count no other sheet, add --sheets {'+'.join(names)}." if others else ""
    return CourseError(
        f"Cannot tell which sheets make up the column {column.header!r}. Handed in: "
        f"{', '.join(f'{name} by {counts[name]}' for name in every)}. If each student was given "
        f"one of them, add --sheets {','.join(every)}. If everybody owes them all, add --sheets "
        f"{'+'.join(every)}.{alone}"
    )


def _is_title(title: str, name: str) -> bool:
    """Whether a title has the words of a sheet's name and no others, but for a chapter's number.

    >>> _is_title("Homework 01", "hw1"), _is_title("Slack", "02_slack")
    (True, True)
    >>> _is_title("HW 1 reading quiz", "hw1")
    False
    """
    words = _words(name)
    return bool(words) and _words(title) in (words, words[words[0].isdecimal() :] or words)


def _words(title: str) -> list[str]:
    words = re.findall(r"\d+|[^\W\d_]+", title.casefold().replace("homework", "hw"))
    return [str(int(word)) if word.isdecimal() else word for word in words]
