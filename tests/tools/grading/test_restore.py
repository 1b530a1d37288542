import json
import random

import pytest

from lecturelib.course.checks import Verdict
from lecturetools.grading.intake.roster import Entry
from lecturetools.grading.intake.saved_notebook import read_submission
from lecturetools.grading.marks.mark_sheets import MarkSheet, WrittenAnswer
from lecturetools.grading.marks.scores import grade_entry, program
from lecturetools.grading.run.restore import Master
from lecturetools.grading.status import Status
from lecturetools.layout import student_files
from lecturetools.sheets.wording import fingerprints

PLAIN = ["given", "def double(x):", "check double", "def triple(x):", "check triple"]


@pytest.fixture
def restore(assignments):
    master = Master(assignments[0])
    return lambda paper: master.restore(read_submission(bytes(paper)))


def outline(work):
    def name(step):
        if step.role == "check":
            return f"check {step.exercise}"
        return "given" if step.role == "given" else step.cell.source.splitlines()[0]

    return [name(step) for step in program(work)]


def test_an_honest_notebook_only_gains_the_hidden_checks(paper, restore):
    work = restore(paper())
    assert outline(work) == PLAIN
    assert not work.checks_restored
    assert all("424242" in s.cell.source for s in work.steps if s.role == "check")


@pytest.mark.parametrize("how", ["edit", "comment out", "delete", "duplicate", "move up"])
def test_checks_come_back(paper, restore, how):
    mine = paper()
    check = mine["double-check"]
    if how == "edit":
        check["source"] = "@check\ndef check_double(double): pass"
    elif how == "comment out":
        check["source"] = "# " + check["source"].replace("\n", "\n# ")
    elif how == "delete":
        mine.delete("double-check")
    else:
        mine.duplicate("double-check", after="intro-given-1")
        if how == "move up":
            mine.cells.pop(max(i for i, c in enumerate(mine.cells) if c["id"] == "double-check"))
    work = restore(mine)
    assert outline(work) == PLAIN
    assert work.checks_restored == (how != "move up")


def test_helpers_stay_on_their_side_of_a_check(paper, restore):
    mine = paper().add("double", "before").add("double-check", "after").add("triple", "helper")
    mine.delete("triple-check")["intro-given-1"]["source"] = "import math"
    assert outline(restore(mine)) == [
        *("import math", "given", "def double(x):", "before", "check double", "after"),
        *("def triple(x):", "helper", "check triple"),
    ]


def test_a_copy_of_the_blank_does_not_undo_the_answer(paper, restore):
    mine = paper()
    mine.cells.insert(mine.cells.index(mine["double"]) + 1, paper(double=None)["double"])
    assert outline(restore(mine)) == PLAIN


def test_an_answer_above_the_untouched_blank_counts(paper, restore):
    mine = paper(double=None).add("double-text-1", "def double(x): ...")
    assert outline(restore(mine))[1:4] == ["given", "def double(x): ...", "check double"]


@pytest.mark.parametrize("kind", ["raw", "markdown"])
def test_an_old_try_that_was_put_aside_is_not_run(paper, restore, kind):
    mine = paper().duplicate("double", after="double").duplicate("intro-given-1", after="triple")
    for name in ("double", "intro-given-1"):
        [cell for cell in mine.cells if cell["id"] == name][1].update(cell_type=kind, source="old")
    assert outline(restore(mine)) == PLAIN

    mine = paper(double="old").add("double-text-1", "def double(x):\n    return x + x")
    mine["double"]["cell_type"] = kind
    assert outline(restore(mine)) == PLAIN


def test_the_only_answer_counts_though_its_cell_became_markdown(paper, restore):
    mine = paper().add("triple-check", "print(double(2))")
    mine["double"]["cell_type"] = "markdown"
    assert outline(restore(mine)) == [*PLAIN, "print(double(2))"]


def test_an_answer_below_the_check_counts_if_the_blank_is_unfilled(paper, restore):
    below = "%matplotlib inline\ndef double(x): return 2 * x"
    work = restore(paper(double=None).add("double-check", "trial").add("double-check", below))
    assert outline(work)[2:5] == ["%matplotlib inline", "check double", "trial"]
    assert (work.answered_later, work.checks_restored) == (set(), False)


@pytest.mark.parametrize(("answer", "after"), [("double = abs", "double-check"), (None, "why")])
def test_any_other_answer_below_the_check_is_noted(paper, restore, answer, after):
    work = restore(paper(double=answer).add(after, "double = round").add(after, "def broken("))
    assert outline(work)[2] == "check double"
    assert work.answered_later == {"double"}


def test_stored_verdicts_are_noted_and_change_no_step(paper, restore):
    mine = paper()
    for name, status in (("double-check", "passed"), ("triple-check", "failed")):
        data, metadata = Verdict(status)._repr_mimebundle_()
        mine[name]["outputs"] = [None, {"data": data, "metadata": metadata}]
    mine["triple"]["outputs"] = mine["double-check"]["outputs"]
    assert restore(mine).stored_passes == {"double"}
    assert outline(restore(mine)) == PLAIN


def test_a_notebook_stripped_of_ids_and_metadata(paper, restore, assignments):
    mine = paper()
    mine.notebook["metadata"] = {}
    for cell in mine.cells:
        cell.update(id="x", metadata={})
    work = restore(mine)
    assert outline(work) == PLAIN
    assert [cell.source for cell in work.own("why")] == ["Because $2x = x + x$."]
    own, other = [Master(a).likeness(read_submission(bytes(mine))) for a in assignments]
    assert own >= 5 and other == 0


def test_an_earlier_wording_that_has_lost_its_ids_keeps_each_answer_in_its_place(paper, restore):
    mine = paper(double=None, triple=None, why=None).add("why-text-1", "An old remark.", "markdown")
    mine["why-text-1"]["source"] += " Explain."
    mine["double-check"]["source"] += "\n    pass"
    words = fingerprints((cell["cell_type"], cell["source"]) for cell in mine.cells)
    mine.notebook["metadata"]["lecturelib"]["wording"] = words
    for name in ("double", "triple"):
        mine[name]["source"] = paper()[name]["source"]
    mine["why"]["source"] = "Mine."
    for cell in mine.cells:
        cell.update(id="x", metadata={})
    work = restore(mine)
    assert outline(work) == PLAIN
    assert [cell.source for cell in work.own("why")] == ["Mine."]


def test_a_written_answer_is_found_wherever_it_was_typed(paper, restore):
    def written(mine):
        return [cell.source.strip() for cell in restore(mine).own("why")]

    assert written(paper(why=None)) == []
    assert written(paper(why="One.").add("why", "Two.", "markdown")) == ["One.", "Two."]
    mine = paper(why=None)
    mine["why-text-1"]["source"] += "\n\nIn the question."
    assert written(mine) == ["In the question."]


def test_a_link_that_the_release_left_out_is_no_answer(paper, restore, assignments, tmp_path):
    def score():
        entry = Entry("al", "01_sums", "in")
        sheet = MarkSheet.read(tmp_path / "marks.csv")
        return grade_entry(entry, assignments[0].exercises, work, None, sheet).scores[-1]

    released = student_files(tmp_path, {"exercises/01_sums.ipynb": bytes(paper(why=None))}, "")
    assert b"Go on to the next set." in released["exercises/01_sums.ipynb"]
    work = restore(released["exercises/01_sums.ipynb"])
    assert work.own("why") == []
    assert (score().points, score().status) == (0, "not attempted")

    key = WrittenAnswer("al", "01_sums", "why", 4, "Go on to the next set.").key
    (tmp_path / "marks.csv").write_text(f"mark,key\n3,{key}\n", encoding="utf-8")
    assert score().points == 3


def test_however_cells_are_shuffled_each_check_runs_once_and_no_answer_is_lost(paper, restore):
    rng = random.Random(0)
    for _ in range(200):
        mine = paper().add("double", "helper")
        mine.cells[:] = rng.choices(mine.cells, k=rng.randrange(15))
        work = restore(mine)
        assert sorted(s.exercise for s in work.steps if s.role == "check") == ["double", "triple"]
        own = [
            cell["source"]
            for cell in mine.cells
            if cell.get("id") in {None, "double", "triple", "why"}
        ]
        assert [s.cell.source for s in work.steps if s.role in {"answer", "added"}] == own


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    text = json.dumps({"cells": [{"source": ["é\r\n", "x"]}, None]}, ensure_ascii=False)
    assert [cell.source for cell in read_submission(text.encode(encoding)).cells] == ["é\nx"]


@pytest.mark.parametrize(
    "content", [b'{"cells": [', b"[]", b'{"cells": 1}', b"%PDF\xff", b"[" * 9999]
)
def test_broken_json(content):
    assert read_submission(content) == Status.BROKEN_JSON
