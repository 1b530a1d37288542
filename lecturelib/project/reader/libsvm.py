"""LIBSVM's sparse format: a label, then index:value for each feature that is not 0."""

import io
import re
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import load_svmlight_file

from lecturelib.project.reader import source
from lecturelib.project.reader.conversion import as_labels
from lecturelib.project.reader.phrases import counted, on_lines
from lecturelib.project.reader.schema import Schema, Table

MOST_FEATURES = 5_000_000

# A row of a table, such as 12:30,5,cat, has separators where no label or value could.
_ROW = re.compile(rb"\s*([^\s,;:|]+(,\d+)*\s+)?(qid:\d+\s+)?(\d+:[^\s,;:|]+(,\d+)?(\s+|$))+")
_NO_SERIAL = re.compile(rb"\s0:\?(?!\S)")


def _content(line: bytes) -> bytes:
    return line.partition(b"#")[0].strip()


def is_libsvm(text: bytes, skip_lines: set[int]) -> bool:
    """Whether most of the first lines have index:value pairs, and none looks like a header."""
    kept = (_content(line) for n, line in enumerate(io.BytesIO(text), 1) if n not in skip_lines)
    lines = list(islice(filter(None, kept), 50))
    rows = [line[:2000] for line in lines if len(line.split(None, 1)) > 1 or b":" in line]
    fits = [bool(_ROW.fullmatch(b" ".join(row.split()[:20]))) for row in rows]
    # A first line of sizes, such as "36 5 2", is no header: it is refused later, by its number.
    return bool(rows) and bool(re.search(rb":|^[\d\s]+$", rows[0])) and 2 * sum(fits) > len(fits)


def read_libsvm(text: bytes, skip_lines: set[int], like: Schema | None, notes: list[str]) -> Table:
    """The file as a sparse array; with ``like``, as wide as that of the first file."""
    rows = {n: row for n, line in enumerate(io.BytesIO(text), 1) if (row := _content(line))}
    if skipped := [n for n in sorted(skip_lines) if rows.pop(n, None)]:
        notes.append(f"Skipped {on_lines(np.array(skipped))}, as asked (skip_lines=).")
    if not rows:
        raise ValueError("It is empty. Check that it was saved with its data.")
    labelled = like is None or not all(b":" in row.split(None, 1)[0] for row in rows.values())
    if not labelled:
        rows = {n: b"0 " + row for n, row in rows.items()}
    # A test row of a precomputed kernel needs no serial number, and may have ? in its place.
    unnumbered = {n: _NO_SERIAL.sub(b"", row) for n, row in rows.items() if b"0:?" in row}
    rows |= unnumbered
    X, y = _parse(list(rows.values()), list(rows))
    notes.append("Read LIBSVM's format: the label comes first, and a feature left out is 0.")
    identifiers = pd.DataFrame(index=pd.Index(list(rows), name="line"))
    first, last = like.indices if like else (int(0 not in X.indices), X.shape[1] - 1)
    if (like is None or first == 1) and (serial := _serial_numbers(X)) is not None:
        identifiers["serial number"] = serial.astype(str)
    if len(identifiers.columns) or (unnumbered and (like is None or first == 1)):
        first = 1
        notes.append(
            "This is LIBSVM's precomputed form, so set aside the serial number at index 0. "
            "Feature j is the kernel's value with training row j: see kernel='precomputed'."
        )
    source.check_size(last, MOST_FEATURES, "features")
    outside = (X.indices < first) | (X.indices > last)
    if unknown := len(np.unique(X.indices[outside])) - len(identifiers.columns):
        notes.append(f"Ignored {counted(unknown, 'feature')} outside the known {first} to {last}.")
    X.resize((X.shape[0], last + 1))
    X, y = X[:, first:], as_labels(y)
    return Table(
        X,
        y if labelled else None,
        [f"feature {j}" for j in range(first, last + 1)],
        notes,
        inputs=X,
        identifiers=identifiers,
        schema=like or Schema([], "label", np.unique(y).tolist(), indices=[first, last]),
    )


def _serial_numbers(X: Any) -> np.ndarray | None:
    """The values at index 0, if they number the rows of a Gram matrix that is written in full."""
    n, width = X.shape
    if X.nnz < n * width or min(n, width - 1) < 2:
        return None
    full = X.data.reshape(n, width)
    serial = full[:, 0]
    # A test file numbers its rows in order. A training file may hold any of its rows in any order.
    if n > 2 and np.array_equal(serial, np.arange(1, n + 1)):
        return serial.astype(int)
    if np.isin(serial, np.arange(1, width)).all() and len(np.unique(serial)) == n:
        K = full[:, serial.astype(int)]
        return serial.astype(int) if np.allclose(K, K.T) else None
    return None


def _parse(rows: list[bytes], lines: list[int]) -> tuple[Any, np.ndarray]:
    try:
        X, y = load_svmlight_file(io.BytesIO(b"\n".join(rows)), zero_based=True)
        if np.isfinite(X.data).all() and np.isfinite(y).all():
            # Some of scikit-learn's models refuse the 64-bit indices that its reader makes.
            parts = X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32)
            return sparse.csr_array(parts, shape=X.shape), y
    except (ValueError, OverflowError):
        pass
    # scikit-learn does not say where the fault is, so halve the rows until one is left.
    if (half := len(rows) // 2) > 0:
        _parse(rows[:half], lines[:half])
        _parse(rows[half:], lines[half:])
    raise ValueError(
        f"Line {lines[0]} ({rows[0][:50].decode(errors='ignore')!r}) is not in LIBSVM's format: "
        "one number as the label, then index:value pairs, with rising indices and finite values. "
        f"Mend it, or set skip_lines=[{lines[0]}]. If the file is a table, set separator=."
    )
