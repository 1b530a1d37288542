"""What is stored in each notebook. nbval passes every one of these faults."""

import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from lecturelib.questions.player.notebook import shown_in
from lecturetools.record import WIDGET_VIEW

ROOT = Path(__file__).parents[2]

UNSTABLE_TEXT = {
    "a negative zero": r"(?<![\w.])[-−]0(\.0*)?(?!\.?\d)",
    "rounding noise": r"\d[\d.]*e-0*[1-9]\d+",
    "an unrounded number": r"\d\.\d{11,}",
    "a memory address": r" at 0x[0-9a-fA-F]+",
}
MACHINE_PATH = (
    rf"(?<![\w./])(/(home|Users|root|tmp|opt|usr|var|private)|{re.escape(str(ROOT))})/"
    r"|\b[A-Z]:\\+Users|site-packages"
)
PATH_TRICK = r"sys\.path|\bchdir\(|^\s*[%!](cd|run)\b|PYTHONPATH|addsitedir"
NBVAL_OPT_OUT = r"(?i)nbval.(skip|ignore)|validate.ignore|raises.exception"


def code_cells(nb):
    return [cell for cell in nb.cells if cell.cell_type == "code" and cell.source.strip()]


def texts(cell, kinds):
    for output in cell.outputs:
        yield output.get("text", "")
        yield from (output.get("data", {}).get(kind, "") for kind in kinds)


def run_faults(cell, place):
    if cell.execution_count != place:
        yield f"unexecuted or out of order: it ran as {cell.execution_count}, not {place}"
    if any(out.output_type == "error" or out.get("name") == "stderr" for out in cell.outputs):
        yield "a stored error or warning"
    if re.search(NBVAL_OPT_OUT, f"{cell.source} {cell.metadata.get('tags')}"):
        yield "hidden from nbval"


def figure_faults(cell):
    if shown_in(cell.outputs):  # a question brings the alt text of its own figure
        return
    alt, shown = cell.metadata.get("alt", "").strip(), 0
    for output in cell.outputs:
        data = output.get("data", {})
        pictures = [kind for kind in data if kind.startswith("image/") and data[kind]]
        shown += len(pictures)
        if WIDGET_VIEW in data:
            yield "a stored widget view"
        if not pictures and re.match(r"<Figure size|\w*(Box|Slider)\(", data.get("text/plain", "")):
            yield "a figure stored without its picture"
        if alt and any(
            output.metadata.get(kind, {}).get("alt") != cell.metadata.alt for kind in pictures
        ):
            yield "alt text not copied to the picture"
    if shown and not alt:
        yield 'a figure with no "alt" in its cell metadata'
    if alt and not shown:
        yield "a figure has vanished: the cell has alt text and no picture"


def text_faults(cell):
    printed = "\n".join(texts(cell, ["text/plain", "text/markdown"]))
    for fault, pattern in UNSTABLE_TEXT.items():
        for match in re.finditer(pattern, printed):
            # A number spelled out in the code, such as a tolerance, is the same everywhere.
            if not re.search(rf"{re.escape(match[0])}(?!\.?\d)", cell.source):
                yield f"{fault}: {match[0]}"
    if match := re.search(MACHINE_PATH, "\n".join([printed, *texts(cell, ["text/html"])])):
        yield f"a machine's path in the output: {match[0]}"


def stored_faults(nb):
    found = ["stored widget state"] if "widgets" in nb.metadata else []
    if nb.metadata.get("kernelspec", {}).get("name") != "python3":
        found.append("a kernel that students will not have")
    for place, cell in enumerate(code_cells(nb), start=1):
        faults = [*run_faults(cell, place), *figure_faults(cell), *text_faults(cell)]
        found += [f"In [{place}]: {fault}" for fault in faults]
    return found


def source_faults(nb):
    return [
        f"{fault}: {match[0]}"
        for cell in code_cells(nb)
        for fault, pattern in [("a path trick", PATH_TRICK), ("a machine's path", MACHINE_PATH)]
        if (match := re.search(pattern, cell.source, re.MULTILINE))
    ]


def test_stored_outputs(recorded):
    faults = stored_faults(nbformat.read(recorded, as_version=4))
    assert not faults, "\n".join([*faults, "Mend the cells, then run `make notebooks`."])


def test_code_runs_on_any_machine(notebook):
    nb = nbformat.read(notebook, as_version=4)
    nbformat.validate(nb)
    assert source_faults(nb) == []


def one_cell(*outputs, source="f()", count=1, **metadata):
    cell = new_code_cell(source, execution_count=count, outputs=list(outputs), metadata=metadata)
    kernelspec = {"name": "python3", "display_name": "Python 3"}
    return new_notebook(cells=[cell], metadata={"kernelspec": kernelspec})


def stream(text, name="stdout"):
    return new_output("stream", name=name, text=text)


def display(data, alt="A street"):
    return new_output("display_data", data, metadata={"image/png": {"alt": alt}})


PICTURE = {"image/png": "cG5n"}


def test_a_sound_notebook_passes():
    text = stream("b = -0.05, -0.001, 10-0, 4.1e-05, within 1e-12, https://example.org/home/x")
    nb = one_cell(text, display(PICTURE), source="check(1e-12)", alt="A street")
    assert stored_faults(nb) == source_faults(nb) == []


@pytest.mark.parametrize(
    ("fault", "nb"),
    [
        ("unexecuted", one_cell(count=None)),
        ("out of order", one_cell(count=2)),
        ("stored error", one_cell(new_output("error", ename="E", evalue="", traceback=[]))),
        ("or warning", one_cell(stream("careful", "stderr"))),
        ("hidden from nbval", one_cell(tags=["nbval-ignore-output"])),
        ("hidden from nbval", one_cell(source="# NBVAL_SKIP\nf()")),
        ("vanished", one_cell(alt="A street")),
        ("without its picture", one_cell(display({"text/plain": "<Figure size 6x4 with 0 Axes>"}))),
        ("without its picture", one_cell(display({"text/plain": "VBox(children=())"}))),
        ('no "alt"', one_cell(display(PICTURE))),
        ("not copied", one_cell(display(PICTURE), alt="A wider street")),
        ("widget view", one_cell(display({WIDGET_VIEW: {"model_id": "0"}}))),
        ("widget state", new_notebook(metadata={"widgets": {}})),
        ("kernel", new_notebook(metadata={"kernelspec": {"name": "mine", "display_name": ""}})),
        ("negative zero", one_cell(stream("b = -0.00."))),
        ("negative zero", one_cell(display({"text/plain": "array([ 1., -0.])"}))),
        ("noise", one_cell(stream("gap 2.2e-13"))),
        ("unrounded", one_cell(stream("0.30000000000000004"))),
        ("address", one_cell(stream("<Axes at 0x7f3a>"))),
        ("path in the output", one_cell(stream("saved to /tmp/model"))),
        ("path in the output", one_cell(display({"text/html": r"<p>C:\Users\me</p>"}))),
        ("path trick", one_cell(source="import sys\nsys.path.append('..')")),
        ("path trick", one_cell(source="x = 1\n%cd ..")),
        ("machine's path", one_cell(source="open('/home/me/data.csv')")),
    ],
)
def test_each_fault_is_seen(fault, nb):
    assert fault in "\n".join(stored_faults(nb) + source_faults(nb))
