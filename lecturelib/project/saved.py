"""A model in a file, together with what it needs to know about the columns."""

import os
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from lecturelib.project import stored_steps
from lecturelib.project.output import new_folder, write_new
from lecturelib.project.reader import Schema, Table, read_table

FORMAT = 3  # format 2 added the decimal mark to the schema, and format 3 the step "features"
_STAMP = "lecturelib model"
_CHECKED = 500  # rows on which the saved numbers must predict as the model does


@dataclass(frozen=True)
class SavedModel:
    """A model from `load_model`. It predicts, and cannot be fitted again.

    Attributes
    ----------
    classes : list
    schema : Schema
        The columns of the file that it was fitted on.
    saved_by : str
        The version of lecturelib that saved it.
    """

    classes: list[Any]
    saved_by: str
    schema: Schema = field(repr=False)
    _steps: stored_steps.Plain = field(repr=False)
    _encoded: bool = field(repr=False)

    def predict(self, data: Table) -> np.ndarray:
        """The class of each row of a table that was read with ``like=model.schema``."""
        if data.schema != self.schema:
            raise ValueError(
                "This table was not read as the model's own data was. "
                "Use model.predict_file(path), or read_table(path, like=model.schema)."
            )
        X = data.X if self._encoded else data.inputs
        return np.array(self.classes)[stored_steps.choose(self._steps, X)]

    def predict_file(self, path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
        """Predict every row of a file, and print anything that was noted in reading it.

        ``options`` go to `read_table`. The result is indexed by line. It has the columns that the
        model does not use, "missing values", "actual" if the file has labels, and "predicted".
        """
        data = read_table(path, like=self.schema, **options)
        print(*data.notes, sep="\n")
        gaps = 0 if self.schema.indices else data.inputs.isna().sum(axis=1)
        new = {"missing values": gaps, "actual": data.y, "predicted": self.predict(data)}
        table = data.identifiers.rename(columns={n: f"{n} (in the file)" for n in [*new, "line"]})
        return table.assign(**{name: cells for name, cells in new.items() if cells is not None})


def save_model(model: Any, data: Table, path: str | os.PathLike[str]) -> None:
    """Save a fitted classifier or pipeline in a new file, which every later release can open.

    The file holds the classes, the names of the columns and their categories. With a kernel it
    also holds the support vectors, which are rows of your data: share it as you would the data.

    Parameters
    ----------
    model
        Fitted on rows of ``data.X``, or on rows of some or all of the columns of ``data.inputs``.
    data : Table
        From `read_table`.
    path : str or path
        It must not exist yet.

    Examples
    --------
    >>> from lecturelib import SoftSVM, datasets, project
    >>> data = datasets.read_table(datasets.example_file("penguins_field.csv"), label="sex")
    >>> path = project.new_folder() / "model.skops"
    >>> save_model(SoftSVM().fit(data.X, data.y), data, path)
    >>> load_model(path).predict(data)[:2].tolist()
    ['male', 'female']
    """
    write_new(path, _model_file(model, data))


def save_run(
    model: Any, data: Table, report: Mapping[str, Any], parent: str | os.PathLike[str] | None = None
) -> Path:
    """Save ``model.skops`` and ``report.txt`` in a `new_folder` of ``parent``, and return it.

    The report has the full path of the data's file, the label, and each entry of ``report``.
    """
    raw = _model_file(model, data)  # first, so that a refused model leaves no folder
    entries = {"path": data.path.absolute(), "label": data.schema.label, **report}
    text = "".join(f"{name}: {value}\n" for name, value in entries.items())
    folder = new_folder(parent)
    write_new(folder / "model.skops", raw)
    write_new(folder / "report.txt", text.encode("utf-8", "backslashreplace"))
    return folder


def _model_file(model: Any, data: Table) -> bytes:
    import skops.io  # slow to load, and reading a table does not need it

    if not isinstance(data, Table):
        raise TypeError("Call save_model(model, data, path), with the data from read_table.")
    check_is_fitted(model)
    encoded = not hasattr(model, "feature_names_in_")
    rows = np.unique(np.linspace(0, data.X.shape[0] - 1, _CHECKED).astype(int))
    X = own = _safe_indexing(data.X if encoded else data.inputs, rows)
    steps = stored_steps.describe(model)
    if not encoded and (names := list(model.feature_names_in_)) != list(X) and {*names} <= {*X}:
        steps, own = stored_steps.on_columns(X.columns.get_indexer(names).tolist(), steps), X[names]
    content = {
        "stamp": _STAMP,
        "format": FORMAT,
        "saved_by": version("lecturelib"),
        "steps": steps,
        "classes": model.classes_.tolist(),
        "schema": asdict(data.schema),
        "encoded": encoded,
    }
    raw = skops.io.dumps(content, compression=zipfile.ZIP_DEFLATED)
    scores = model.decision_function(own)
    scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    chosen = stored_steps.choose(skops.io.loads(raw)["steps"], X)
    # Compare scores and not classes, as a row on a decision boundary may go either way.
    if not np.allclose(scores[np.arange(len(scores)), chosen], scores.max(axis=1)):
        raise ValueError(
            "The saved model would not predict as this one does, so nothing was saved. "
            "A step of the pipeline has an argument that cannot be stored: use its defaults."
        )
    return raw


def load_model(path: str | os.PathLike[str]) -> SavedModel:
    """Open a file from `save_model`, where there is an example. No code in the file is run."""
    import skops.io

    raw = Path(path).expanduser().read_bytes()
    not_a_model = f"{path} is not a file from save_model, or is damaged. Save the model again."
    try:
        content = skops.io.loads(raw)
    except Exception as error:  # a foreign or damaged file fails in many ways
        raise ValueError(not_a_model) from error
    if not isinstance(content, dict) or content.get("stamp") != _STAMP:
        raise ValueError(not_a_model)
    if content["format"] > FORMAT:
        raise ValueError(
            f"{path} was saved by lecturelib {content['saved_by']} in format {content['format']}, "
            f"and this release reads up to format {FORMAT}. Upgrade lecturelib."
        )
    schema = Schema(**content["schema"])
    return SavedModel(
        content["classes"], content["saved_by"], schema, content["steps"], content["encoded"]
    )
