"""From named columns to features and labels: for a first file, and for a second one like it."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pandas as pd

from lecturelib.project.reader import non_features
from lecturelib.project.reader.conversion import Converter, are_numbers, as_words
from lecturelib.project.reader.delimited import Column
from lecturelib.project.reader.grid import Grid
from lecturelib.project.reader.header import distinct_names, key, position
from lecturelib.project.reader.phrases import counted, listed, on_lines
from lecturelib.project.reader.schema import Schema, Table, encode
from lecturelib.project.reader.text_column import TextColumn

_CODES = (-9999, -999)  # often typed for "not measured"
_SERIAL_DATES = (36_526, 51_136)  # how a spreadsheet stores the days from 2000 to 2040


def first_table(
    grid: Grid, convert: Converter, label: Any, chosen: dict[str, list], declared: dict[int, str]
) -> Table:
    """Decide what each column is.

    ``chosen`` holds the caller's numbers, categories and drop, and ``declared`` what the file
    itself says of its columns, as in `arff.Declared.kinds`.
    """
    names, notes = distinct_names(grid.names), convert.notes
    spelled = [old or new for old, new in zip(grid.names, names, strict=True)]
    if renamed := [new for old, new in zip(spelled, names, strict=True) if old != new]:
        notes.append(f"Some names come twice, so called the later columns {listed(renamed)}.")
    target, told = position(label, spelled, "label"), _told(chosen, names)
    as_text = told.get(target) == "categories" or (
        target in declared and not are_numbers(as_words(grid.columns[target]), convert.missing)
    )
    told = declared | told
    y, present = convert.labels(names[target], grid.columns[target], as_text, ())
    if not present.any():
        raise ValueError(f"The label column {names[target]!r} is empty. Choose another (label=).")
    if not present.all():
        lines = grid.lines[~present]
        notes.append(f"Dropped {counted(len(lines), 'row')} with no label: {on_lines(lines)}.")
    grid.keep(present)
    y, convert.lines = y[present], grid.lines

    features: dict[str, Column] = {}
    aside: dict[str, dict[str, Column]] = defaultdict(dict)
    for j, (name, column) in enumerate(zip(names, grid.columns, strict=True)):
        if j != target:
            heading = grid.names[j] if grid.has_header else name
            result = _feature(name, heading, column, told.get(j), j == 0, convert)
            if isinstance(result, str):
                aside[result][name] = column
            else:
                features[name] = result
    for why, columns in aside.items():
        mend = "drop=" if why == "as asked" else "numbers=, categories="
        notes.append(f"Set aside {listed(columns, 20)}: {why} ({mend}).")
    if not features:
        raise ValueError(f"No column is left to be a feature. {' '.join(notes)}")
    categories = {
        name: sorted(filter(None, column.distinct))
        for name, column in features.items()
        if isinstance(column, TextColumn)
    }
    if categories:
        notes.append(
            f"Encoded {listed(categories, 20)} as categories: a 0/1 column for each value."
        )
    schema = Schema(
        names,
        names[target],
        sorted(pd.unique(y).tolist()),
        list(features),
        categories,
        convert.units,
        convert.missing,
        convert.exact,
        # A workbook's numbers were written out by the reader, so their points show nothing.
        decimal=None if convert.workbook and not convert.thousands else convert.decimal,
        thousands=convert.thousands,
    )
    return _table(features, y, aside[non_features.IDENTIFIER], schema, convert)


def _told(chosen: dict[str, list], names: list[str]) -> dict[int, str]:
    told: dict[int, str] = {}
    for argument, columns in chosen.items():
        for j in (position(column, names, argument) for column in columns):
            if told.setdefault(j, argument) != argument:
                raise ValueError(f"{names[j]!r} is in both {told[j]}= and {argument}=. Choose one.")
    return told


def _feature(
    name: str, heading: str, column: Column, told: str | None, first: bool, convert: Converter
) -> Column | str:
    """The column as floats or as categories, or else the reason to set it aside."""
    if told == "drop":
        return "as asked"
    if told == "categories":
        return convert.categories(name, column)
    if told not in (None, "numbers", "text"):
        return str(told)
    if (
        told != "numbers"
        and isinstance(column, TextColumn)
        and (why := non_features.judge_text(heading, column))
    ):
        return why
    values = None if told == "text" else convert.numbers(name, column, insist=bool(told))
    if values is None:
        words = as_words(column).without(convert.missing)
        return non_features.judge_categories(heading, words) or convert.categories(name, column)
    if not told and (why := non_features.judge_numbers(heading, values, first)):
        return why
    if (lowest := np.fmin.reduce(values)) in _CODES:
        convert.notes.append(f"In {name!r}, kept {lowest:.0f} as a real value (missing=).")
    if _SERIAL_DATES[0] <= lowest <= np.fmax.reduce(values) < _SERIAL_DATES[1]:
        convert.notes.append(f"Kept {name!r} as numbers, though they could be dates (drop=).")
    return values


def second_text(like: Schema, names: list[str]) -> set[int]:
    """The positions of all but the numeric features, so that an identifier keeps its spelling."""
    numbers = {key(name) for name in like.features if name not in like.categories}
    numbers -= {key(name) for name in [like.label, *like.categories]}
    names = distinct_names(names) if any(names) else _unheaded(len(names), like) or names
    return {j for j, name in enumerate(names) if key(name) not in numbers}


def second_table(grid: Grid, convert: Converter, like: Schema) -> Table:
    """Read the columns that the first file had, in its way, and keep every row."""
    names, notes = _second_names(grid, like), convert.notes
    places = _places(names, like)
    if absent := [name for name in like.features if name not in places]:
        raise ValueError(
            f"It lacks {listed(absent, 20)}, which the first file had. Its columns are "
            f"{listed(names, 40)}. Add or rename them; a column may be left empty."
        )
    features: dict[str, Any] = {}
    for name in like.features:
        column = grid.columns[places[name]]
        if name in like.categories:
            features[name] = words = convert.categories(name, column, like.categories[name])
            if new := sorted(set(words.distinct) - {"", *like.categories[name]}):
                notes.append(
                    f"In {name!r}, took the new {listed(new)} as none of the known values."
                )
            continue
        features[name] = convert.numbers(name, column, insist=True)
        if (unit := convert.units.get(name)) and unit != like.units.get(name, unit):
            raise ValueError(f"{name!r} is in {unit}, but was in {like.units[name]}. Convert it.")
        if not unit and like.units.get(name) == "%":
            notes.append(f"{name!r} had a % sign and now has none, so took 0.5 to mean 50%.")
    y = None
    if like.label in places:
        as_text, column = isinstance(like.classes[0], str), grid.columns[places[like.label]]
        y, present = convert.labels(like.label, column, as_text, like.classes)
        if not present.all():
            y = np.where(present, y, np.array(None)) if present.any() else None
    used = set(places.values())
    others = {name: grid.columns[j] for j, name in enumerate(names) if j not in used}
    if others:
        notes.append(f"Did not use {listed(others, 20)}.")
    return _table(features, y, others, like, convert)


def _places(names: list[str], like: Schema) -> dict[str, int]:
    """Where the features and the label are. Another spelling counts only if it fits one alone."""
    wanted, known = [*like.features, like.label], set(like.names)
    exact = {name: j for j, name in enumerate(names)}
    places = {name: exact[name] for name in wanted if name in exact}
    sought = Counter(key(name) for name in wanted if name not in places)
    unmatched = defaultdict(list)
    for j, name in enumerate(names):
        if name not in known:  # "T" does not stand in for "t" if the first file had both
            unmatched[key(name)].append(j)
    for name in wanted:
        if name not in places and sought[key(name)] == len(unmatched[key(name)]) == 1:
            places[name] = unmatched[key(name)][0]
    return places


def _unheaded(width: int, like: Schema) -> list[str] | None:
    """The names of a file with no header: the first file's, with or without the label."""
    choices = like.names, [name for name in like.names if name != like.label]
    return next((names for names in choices if len(names) == width), None)


def _second_names(grid: Grid, like: Schema) -> list[str]:
    if grid.has_header:
        return distinct_names(grid.names)
    if names := _unheaded(len(grid.names), like):
        return names
    raise ValueError(
        f"It has no header and {counted(len(grid.names), 'column')}, where the first file had "
        f"{len(like.names)} with its label. Add a header with the names {listed(like.features)}."
    )


def _table(
    features: dict[str, Column], y: Any, ids: dict[str, Column], schema: Schema, convert: Converter
) -> Table:
    cells = {name: c.cells() if isinstance(c, TextColumn) else c for name, c in features.items()}
    gaps = {name: c == "" if c.dtype == object else np.isnan(c) for name, c in cells.items()}
    convert.note_gaps({name: int(gap.sum()) for name, gap in gaps.items()})
    lines = pd.Index(convert.lines, name="line")
    for name in schema.categories:
        cells[name] = pd.Series(np.where(gaps[name], np.nan, cells[name]), lines, dtype=object)
    inputs = pd.DataFrame(cells, index=lines)
    X, feature_names = encode(inputs, schema.categories)
    identifiers = pd.DataFrame({name: as_words(c).cells() for name, c in ids.items()}, index=lines)
    return Table(
        X, y, feature_names, convert.notes, inputs=inputs, identifiers=identifiers, schema=schema
    )
