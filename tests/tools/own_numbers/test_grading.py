"""The homework as the grader and Gradescope mark it."""

import json
import sys

import pytest

from lecturelib.course.homework.sealed import Sealed, digest, unpack
from lecturetools import colab
from lecturetools.grading.gradescope import autograder, plan
from lecturetools.grading.marks.attempts import read_attempt
from lecturetools.grading.run import batch
from lecturetools.grading.run.execute import Result
from tests.tools.grading.test_gradebook import CANVAS, feedback, text_of
from tests.tools.test_gradescope import shown_at_once, submit
from tests.tools.test_gradescope import unpack as unpack_zip

WRONG = "A, B, C, D, E, F"  # these are never all support vectors


def folders(**papers):
    return {f"{name}/hw.ipynb": paper for name, paper in papers.items()}


def test_in_a_real_kernel_only_the_id_and_the_answers_count(real_hw):
    pool = real_hw.sheet.exercises[0].pool
    # Its own pool says that 77 is right for everybody.
    parts = [{"hint": "", "known": {digest("", f"0 {i}", 77): None}} for i in (0, 1)]
    forged = Sealed("", [1], [{"statement": "", "asked": "", "parts": parts}]).packed()
    edited = real_hw.paper("cy", slack_of_points_1=77, slack_of_points_2=77)
    cell = edited[f"{pool.id}-show-1"]
    cell["source"] = cell["source"].replace(pool.packed, forged)
    repository = colab.Repository.at("https://github.com/uni/svm")
    paper = real_hw.paper(" A L", hard_margin_by_hand_1=WRONG)
    on_colab = json.loads(colab.prepare("exercises/hw.ipynb", bytes(paper), repository))
    for number, cell in enumerate(on_colab["cells"]):
        cell["metadata"]["id"] = cell["id"] = f"c{number}"
    real_hw.grade(folders(al=json.dumps(on_colab).encode(), cy=edited))
    assert real_hw.column() == {"al": "9", "cy": "9"}
    rows = [(row["score"], row["status"]) for row in real_hw.rows("exercises.csv")]
    assert (rows[2], rows[3]) == (("6", "failed"), ("0", "failed"))
    assert set(real_hw.column("status").values()) == {"ok"}


def test_ids_are_flagged_and_change_no_score(hw):
    second = hw.sheet.exercises[2].id
    papers = {
        "ngal_1_11_hw.ipynb": hw.paper("AL"),
        "óbóbo_2_12_hw.ipynb": hw.paper(34),  # the gradebook has 0034
        "cycy_3_13_hw.ipynb": hw.paper("al "),
        "didi_4_14_hw.ipynb": hw.paper(None),
        "eded_5_15_hw.ipynb": hw.paper("5").add(f"{second}-text-1", "student_id = 'ed'"),
        "fafa_6_16_hw.ipynb": hw.paper("A"),  # everybody's section
    }
    assert "--gradebook does" in hw.grade(papers)
    (hw.folder / "book.csv").write_text(CANVAS.replace("01 Sums", "hw"), encoding="utf-8")
    assert "--gradebook does" not in hw.grade(None, "--gradebook", "book.csv")
    hw.grade()  # the folder remembers the class
    flags = {name[:4]: kinds for name, kinds in hw.column("needs_a_look").items()}
    assert flags == {
        "ngal": "shared ID",
        "óbób": "",
        "cycy": "wrong ID; shared ID",
        "didi": "no ID",
        "eded": "several IDs",
        "fafa": "wrong ID",
    }
    scores = {name[:4]: score for name, score in hw.column().items()}
    assert [scores[name] for name in ("ngal", "óbób", "cycy", "didi")] == ["11", "11", "11", "1"]
    assert "The student ID at the top is missing" in hw.read("feedback/didi (4).html")


def test_a_mistake_reaches_the_scores_under_its_name(hw):
    pool = hw.sheet.exercises[0].pool
    typed, (value, _, name, hint) = next(
        (typed, known[1])
        for typed in "abcdefgh"
        if (known := pool.keys[pool.place_of(typed)]["parts"][1]["known"])[1:]
    )
    hw.grade(folders(al=hw.paper(typed, slack_of_points_2=value, hard_margin_by_hand_4="<b>`$x$")))
    rows = [(row["score"], row["slip"]) for row in hw.rows("exercises.csv")]
    assert rows == [("1", name), ("1", ""), ("6", "unreadable")]
    page = hw.read("feedback/al.html")
    assert hint.partition("$")[0] in page and "<code>&lt;b&gt;'$x$</code>" in page


def test_feedback_has_the_students_own_question_and_its_solution_only_when_asked(hw):
    pool = hw.sheet.exercises[2].pool
    place = pool.place_of("al")
    (hw.folder / "book.csv").write_text(CANVAS.replace("01 Sums", "hw"), encoding="utf-8")

    def handed_back(*options, files=None):
        hw.grade(files, "--gradebook", "book.csv", *options)
        [notebook] = feedback(hw).values()
        return hw.read("feedback/ngal (1).html"), text_of(notebook)

    page, notebook = handed_back(files={"ngal_1_11_hw.ipynb": hw.paper("al")})
    assert pool.statement(place) in notebook
    assert unpack(pool.packed).instances[place]["alt"] in page and "image/svg+xml" in page
    assert "Worked solution" not in page + notebook
    for options in (["--solutions", "hw"], []):
        page, notebook = handed_back(*options)
        assert "Worked solution" in page and pool.solution(place) in notebook
    assert "Worked solution" not in "".join(handed_back("--solutions", ""))
    assert "solutions/ has hw" in hw.grade(None, "--solutions", "01_sums", status=1)


def test_marks_and_overrides_follow_questions_that_are_moved_or_dropped(hw):
    hw.grade(folders(al=hw.paper("al", slack_of_points_1=77), bo=hw.paper("bo")))
    hw.override("bo,hw,3,5,Copied")
    hw.grade()
    assert hw.column() == {"al": "10", "bo": "8"}
    hw.command("assign hw hard_margin_by_hand=8 slack_of_points=4 01_sums.1")
    hw.grade()
    assert hw.column() == {"al": "11", "bo": "10"}
    hw.command("assign hw 01_sums.1")
    hw.override()
    hw.grade()
    assert hw.column() == {"al": "1", "bo": "1"}
    assert set(hw.column("status").values()) == {"ok"}


@pytest.mark.parametrize("with_ids", [True, False])
def test_a_class_is_never_marked_against_another_draw(hw, with_ids):
    papers = folders(al=hw.paper("al"))
    for cell in [] if with_ids else papers["al/hw.ipynb"].cells:
        cell.update(id="", metadata={})
    hw.recipe.unlink()
    (hw.pools / "slack_of_points.json.xz").unlink()
    hw.command("assign hw slack_of_points 01_sums.1 hard_margin_by_hand=8")
    assert "Put back the hw.recipe and hw.questions" in hw.grade(papers, status=1)


@pytest.mark.parametrize("hint", ["", "[]", '["a", []]', '[1, ["", ""]]', "[" * 100_000])
def test_a_report_of_another_form_is_no_attempt(real_hw, hint):
    assert read_attempt(real_hw.sheet.exercises[0].pool, Result(hint=hint, credit=1)) is None


@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope runs Linux")
def test_gradescope_shows_nothing_of_a_choice_before_the_due_date(hw, monkeypatch):
    async def execute(steps, limits, results):
        results += await batch.execute(steps, limits)

    monkeypatch.setattr(autograder, "execute", execute)
    root = unpack_zip(hw.folder)
    stored = (root / "source" / plan.FILE).read_text(encoding="utf-8")
    assert "5eed5eed" not in stored and "Answers:" not in stored
    users = [{"email": "al@example.org", "id": 7, "name": "Al", "sid": "AB12"}]
    (root / "submission_metadata.json").write_text(json.dumps({"users": users}), encoding="utf-8")
    papers = [hw.paper("ab12"), hw.paper("ab12", hard_margin_by_hand_1=WRONG)]
    right, wrong, other, none = (
        submit(root, {"hw.ipynb": paper}) for paper in [*papers, hw.paper("zz"), hw.paper(None)]
    )
    assert [own["score"] for own in (right, wrong, other, none)] == [11, 9, 11, 1]
    assert shown_at_once(right) == shown_at_once(wrong) == shown_at_once(other)
    assert "by hand: Recorded." in shown_at_once(right)[0]["output"]
    assert "student ID at the top is missing" in shown_at_once(none)[0]["output"]
    hidden = [
        [test["name"] for test in own["tests"] if test["visibility"] == "hidden"]
        for own in (right, other, none)
    ]
    assert hidden == [[], ["Needs a look: wrong ID"], ["Needs a look: no ID"]]
