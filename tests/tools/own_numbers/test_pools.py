"""Drawing the instances of a question, keeping them, and marking against them."""

import json
import lzma
import random
import shutil
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from lecturelib import questions
from lecturelib.course.homework.entries import as_text, plain_id, share_of
from lecturelib.course.homework.sealed import Sealed, unpack
from lecturelib.questions import Choice, Choices, Mistake, Number, catalogue
from lecturelib.questions.parts import tolerance
from lecturelib.questions.samples import book_instances
from lecturetools import CourseError
from lecturetools.sheets import drawing, question_cells, read_assignment
from lecturetools.sheets.pool import read_pool
from tests.tools.own_numbers.conftest import CHOICE


def entries_for(part, r):
    if not isinstance(part, Number):
        letters = [option.key for option in part.options]
        return [part.answer, *letters, r.sample(letters, 2), "".join(letters).upper(), "?", ""]
    found = [None, "half", "1,500", 1e300, r.uniform(-3, 3)]
    for value in (part.value, *(mistake.value for mistake in part.mistakes)):
        found += [value, f"{float(value):.3f}", f"{float(value):.2f}".replace(".", ",")]
        found += [value + side * tolerance(value) for side in (-1.01, -0.99, 0.99, 1.01)]
    return found


@pytest.mark.parametrize("name", questions.names())
def test_the_sheet_and_the_grader_judge_as_the_question_does(name):
    q, r = replace(questions.make(name, 5), figure=None), random.Random(name)
    pool = drawing.pool_of([q], "seed")
    for index, part in enumerate(q.parts.values()):
        for entry in entries_for(part, r):
            typed = [as_text(entry) if i == index else "" for i in range(len(q.parts))]
            expected = part.judge(entry)
            marked, at_home = (p.judge(0, typed)[index] for p in (pool, pool.for_students(False)))
            assert (marked.status, marked.hint) == (expected.status, expected.hint)
            if isinstance(part, Number):
                assert marked.mistake == expected.mistake or not expected.mistake
                assert (at_home.status, at_home.hint) == (expected.status, expected.hint)
            elif expected.status in ("right", "wrong"):
                assert (at_home.status, at_home.hint) == ("recorded", "")
    assert share_of(pool.judge(0, [as_text(answer) for answer in q.answers.values()])) == 1


def with_parts(**parts):
    return replace(questions.make("slack_of_points"), parts=parts)


def test_the_sheet_is_the_same_whichever_option_is_right():
    def packed(one, several, hint):
        hints = {"up": hint, "down": "", "level": ""}
        q = with_parts(a=Choice("?", hints, one), b=Choices("?", hints, several))
        return drawing.pool_of([replace(q, solution=hint)], "seed").packed

    assert packed("up", ["up"], "Look again.") == packed("down", ["down", "level"], "No.")


def test_the_sheet_holds_no_value_no_seed_and_no_two_equal_digests():
    part = Number("?", Fraction(271828, 7), "Hint.", [Mistake("named", 314159, "Other hint.")])
    q = replace(with_parts(a=part, b=part), seed=987654321, solution="WORKED")
    sealed = unpack(drawing.pool_of([q, q], "PRIVATE").packed)
    for secret in ("271828", "38832", "314159", "987654321", "PRIVATE", "WORKED", "named"):
        assert secret not in repr(sealed)
    assert len({d for own in sealed.instances for p in own["parts"] for d in p["known"]}) == 8


def test_a_fraction_made_from_a_float_is_refused():
    with pytest.raises(CourseError, match="whole numbers, not floats"):
        drawing.pool_of([with_parts(a=Number("?", Fraction(0.1), ""))], "seed")


def test_ids_spread_evenly_and_independently_over_the_instances():
    first, second = (Sealed(salt, [], [{}] * 4) for salt in "ab")
    pairs = Counter((first.place_of(f"s{n}"), second.place_of(f"s{n}")) for n in range(1600))
    assert len(pairs) == 16 and 70 < min(pairs.values()) <= max(pairs.values()) < 130


def test_an_id_is_the_same_in_any_case_and_spacing():
    typed = ["ab12", " A B\t12\n", "ａｂ\u00a012", "\ufeffaB\u200b12"]
    assert set(map(plain_id, typed)) == {"ab12"}


def test_a_pool_leaves_out_the_books_instances_unless_it_has_too_few_others(real_hw, monkeypatch):
    @catalogue.question("Few", chapter=1, section="", minutes=1, points=1)
    def few(r):
        n = r.randrange(size)
        return questions.Question(f"Double {n}.", {"a": Number("?", 2 * n, "")}, "")

    monkeypatch.setitem(catalogue._entries, "few", catalogue._entries.pop("few"))
    monkeypatch.setattr(drawing, "SIZE", 100)
    size = 50
    pool, public = drawing.draw_pool("few", "seed")
    statements = {own["statement"] for own in unpack(pool.packed).instances}
    assert (len(statements), public) == (30, 0)
    assert not statements & {q.statement for q in book_instances("few", 20)}
    size = 5
    printed = real_hw.command("assign small few")
    assert "find 5 of its 5 in the book" in printed and "100.0% in a class of 50" in printed


def test_a_pool_of_large_figures_is_cut_to_fit(real_hw, monkeypatch):
    r = random.Random(0)
    monkeypatch.setattr(drawing, "_svg", lambda figure: r.randbytes(20_000).hex())
    monkeypatch.setattr(drawing, "SIZE_WITH_FIGURES", 60)
    pool, _ = drawing.draw_pool("hard_margin_by_hand", "seed")
    assert 0.9 < len(pool.packed) / drawing.MOST_BYTES < 1.05


def test_assigning_again_draws_nothing_again_whatever_becomes_of_the_bank(real_hw, monkeypatch):
    copy = real_hw.folder / "exercises/hw.ipynb"
    before = copy.read_bytes()
    monkeypatch.setattr(catalogue, "_entries", {})
    assert "hw was: slack_of_points 01_sums.1" in real_hw.command("assign hw 01_sums.1")
    real_hw.command(f"assign hw {CHOICE}")
    assert copy.read_bytes() == before


def test_each_homework_has_a_seed_of_its_own(real_hw):
    real_hw.command("assign other slack_of_points")
    other = read_assignment(real_hw.recipe.with_stem("other"))
    assert other.exercises[0].id != real_hw.sheet.exercises[0].id
    assert (real_hw.pools / ".gitignore").read_text(encoding="utf-8").endswith("\n*\n")


@pytest.mark.parametrize("fault", ["is missing", "is damaged", "is from another draw"])
def test_a_pool_that_was_handed_out_is_never_replaced(real_hw, fault):
    path = real_hw.pools / "slack_of_points.json.xz"
    if fault == "is missing":
        path.unlink()
    elif fault == "is damaged":
        path.write_bytes(path.read_bytes()[:500])
    else:
        real_hw.command("assign other slack_of_points")
        shutil.copy(path.parents[1] / "other.questions" / path.name, path)
    for line in (f"assign hw {CHOICE}", "build", "release ../out --assignments hw"):
        assert f"slack_of_points.json.xz {fault}" in real_hw.command(line, status=1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("slack_of_point", "Did you mean slack_of_points"),
        ("slack_of_points slack_of_points=2", "twice"),
        ("slack_of_points=0", "above 0"),
        ("slack_of_points 01_sums.9", "no exercise 01_sums.9"),
    ],
)
def test_a_bad_command_draws_nothing(real_hw, words, message):
    assert message in real_hw.command(f"assign new {words}", status=1)
    assert not list(real_hw.folder.glob("*/new*"))


def test_a_release_has_no_answer_solution_or_seed(hw):
    hw.command("release ../out --assignments hw")
    files = [path for path in (hw.folder.parent / "out").rglob("*") if path.is_file()]
    assert [path for path in files if path.suffix in (".xz", ".recipe")] == []
    text = (hw.folder.parent / "out/exercises/hw.ipynb").read_text(encoding="utf-8")
    for path in hw.pools.glob("*.xz"):
        stored = json.loads(lzma.decompress(path.read_bytes()))
        assert stored["pool"]["packed"] in text
        opened = text + repr(unpack(stored["pool"]["packed"]))
        assert stored["seed"] not in opened and "Answers:" not in opened


def test_a_stored_pool_gives_the_same_instances_and_marks():
    pool = read_pool(
        Path(__file__).with_name("format-1.json.xz"), "multipliers-of-a-guess-9a51fa2b"
    )
    assert [pool.place_of(plain_id(typed)) for typed in ("A 1", "b2", 3, "dée")] == [3, 4, 4, 3]
    assert "guesses $w = (0, 1)$ and $b = 1$" in pool.statement(1)
    typed = ["0,5", "-3/4", "0.001", "B"]
    assert [(own.status, own.mistake) for own in pool.judge(1, typed)] == [
        *[("right", ""), ("wrong", "sign"), ("wrong", "wrong-value"), ("right", "")]
    ]
    at_home = pool.for_students(hidden=False).judge(1, typed)
    assert [own.status for own in at_home] == ["right", "wrong", "wrong", "recorded"]
    names = question_cells.as_exercise(pool, 1, 4, "").answer_names
    assert names == [f"multipliers_of_a_guess_{part}" for part in "1234"]


def test_a_recipe_of_format_1_opens(real_hw):
    exercises = [{"sheet": "01_sums", "exercise": "triple", "points": 2.5}]
    real_hw.recipe.write_text(json.dumps({"format": 1, "exercises": exercises}), encoding="utf-8")
    assert [(e.id, e.points) for e in real_hw.sheet.exercises] == [("triple", 2.5)]
    assert "student_id" not in str(real_hw.sheet.student_copy())
