"""What a project on your own data needs around the model.

`reader` reads the file, for ``datasets.read_table``.
`plan` shares the rows out between training, validation and test. `save_model` and `load_model`
keep a fitted pipeline in a file, and `write_predictions` puts what it predicts in another.
"""

from lecturelib.project.new_rows import second_file
from lecturelib.project.output import new_folder, unused_path, write_predictions
from lecturelib.project.planning import Plan, plan
from lecturelib.project.saved import SavedModel, load_model, save_model, save_run

__all__ = [
    "Plan",
    "SavedModel",
    "load_model",
    "new_folder",
    "plan",
    "save_model",
    "save_run",
    "second_file",
    "unused_path",
    "write_predictions",
]
