"""Overrides and marks while a homework's exercises are dropped, reordered or reweighted."""

import random

import pytest

from lecturetools import cli, material
from lecturetools.sheets import read_assignment
from tests.tools.grading.conftest import RIGHT, Paper

NUMBERS = {
    "double": "01_sums.1",
    "triple": "01_sums.2",
    "why": "01_sums.3",
    "quadruple": "02_more.1",
}
POINTS = {"double": 1, "triple": 2, "why": 4, "quadruple": 5}
# The share of each exercise that a student earns. Nobody answers `quadruple`.
SHARES = {
    "al (1)": {"double": 1, "triple": 1, "why": 0.5},
    "bo (2)": {"double": 1, "why": 0.25},
    "cy (3)": {"triple": 1},
}
BOOK = "Student,ID,Section,hw (9)\nPoints Possible,,,100\nAl,1,A,\nBo,2,A,\nCy,3,A,\n"


def assign(**points):
    assert cli.main(["assign", "hw", *(f"{NUMBERS[name]}={p}" for name, p in points.items())]) == 0


def grade(term, status=0):
    return term.grade(None, "--gradebook", "book.csv", status=status)


def uploaded(term):
    return [row["hw (9)"] for row in term.rows("upload/gradebook.csv") if row["ID"]]


@pytest.fixture
def graded(term):
    """The homework is worth 12, and the three students earn 5, 2 and 2."""
    assign(**POINTS)
    sheet = read_assignment(*material.solutions(["hw"]))
    (term.folder / "book.csv").write_text(BOOK, encoding="utf-8")
    term.grade(
        {
            f"{student[:2]}_{i}_{i}_hw.ipynb": Paper(sheet, {name: RIGHT[name] for name in shares})
            for i, (student, shares) in enumerate(SHARES.items(), 1)
        }
    )
    term.mark({"al (1)": "2", "bo (2)": "1"})
    grade(term)
    assert list(term.column().values()) == ["5", "2", "2"]
    return term


def test_an_override_follows_its_exercise(graded):
    graded.override("bo,hw,2,1.5,", "cy,hw,4,3,")
    grade(graded)
    assign(quadruple=5, why=4, triple=2)
    for _ in range(2):
        assert "row 2 says exercise '2', and stays with what is now exercise 3" in grade(graded)
        assert list(graded.column().values()) == ["4", "2.5", "5"]
    graded.override("bo,hw,triple,1.5,", "cy,hw,1,3,")
    assert "stays with" not in grade(graded)
    assert list(graded.column().values()) == ["4", "2.5", "5"]


def test_an_override_of_a_dropped_exercise_goes_to_no_other(graded):
    graded.override("bo,hw,2,1.5,")
    grade(graded)
    assign(double=1, why=4, quadruple=5)
    assert "a score for the removed exercise triple" in grade(graded, status=1)
    assert graded.column()["bo (2)"] == "2"
    assign(**POINTS)
    grade(graded)
    assert graded.column()["bo (2)"] == "3.5"


def test_a_typing_mistake_in_between_does_not_move_an_override(graded):
    graded.override("bo,hw,2,1.5,")
    grade(graded)
    assign(why=4, quadruple=5, triple=2, double=1)
    graded.override("boo,hw,2,1.5,")
    grade(graded, status=1)
    graded.override("bo,hw,2,1.5,")
    assert "stays with what is now exercise 3 (triple)" in grade(graded)


@pytest.mark.parametrize("graded_between", [False, True])
def test_a_number_that_may_mean_two_exercises_waits(graded, graded_between):
    graded.override("bo,hw,2,1,")
    if graded_between:
        grade(graded)
        graded.override("bo,hw,2,1.5,")
    assign(double=1, quadruple=5, why=4, triple=2)
    for _ in range(2):
        assert "could be exercise 2 (quadruple) or exercise 4 (triple)" in grade(graded, status=1)
        assert uploaded(graded) == ["41.67", "", "16.67"]
    graded.override("bo,hw,triple,1,")
    grade(graded)
    assert uploaded(graded) == ["41.67", "25.00", "16.67"]


@pytest.mark.parametrize("graded_between", [False, True])
@pytest.mark.parametrize(
    ("row", "points", "settled", "score"),
    [
        ("total,8", 10, "total,11", "11"),
        ("total,8", 10, "total,8 of 17", "8"),
        ("4,4", 3, "4,2", "4"),
        ("4,4", 6, "4,4 of 6", "6"),
    ],
)
def test_an_override_out_of_another_maximum_waits(
    graded, graded_between, row, points, settled, score
):
    graded.override(f"bo,hw,{row},", "cy,hw,4,0,", "cy,hw,late,1,")
    if graded_between:
        grade(graded)
    assign(**POINTS | {"quadruple": points})
    for reason in ("", "", "Another reason settles nothing."):
        graded.override(f"bo,hw,{row},{reason}", "cy,hw,4,0,", "cy,hw,late,1,")
        assert "Until that is settled, bo (2) has no score for hw." in grade(graded, status=1)
        assert list(graded.column().values()) == ["5", "", "1"]
        assert (uploaded(graded)[1], graded.column("status")["bo (2)"]) == (
            "",
            "override to settle",
        )
    graded.override(f"bo,hw,{settled},")
    grade(graded)
    assert (graded.column()["bo (2)"], graded.column("status")["bo (2)"]) == (score, "ok")


@pytest.mark.parametrize("seed", range(4))
def test_any_changes_give_the_marks_that_were_meant(graded, seed):
    rng, points = random.Random(seed), dict(POINTS)
    rows = {}  # (student, exercise or "total") -> (the exercise as typed, score, out of)

    def maximum(target):
        return sum(points.values()) if target == "total" else points.get(target)

    def expected(student):
        own = {target: row for (who, target), row in rows.items() if who == student}
        if any(maximum(target) not in (None, out_of) for target, (_, _, out_of) in own.items()):
            return None
        earned = {name: SHARES[student].get(name, 0) * most for name, most in points.items()}
        earned |= {target: score for target, (_, score, _) in own.items() if target in points}
        return own["total"][1] if "total" in own else sum(earned.values())

    for _ in range(16):
        event = rng.choice(["override", "override", "reorder", "drop or add", "points", "settle"])
        name, student = rng.choice(list(POINTS)), rng.choice(list(SHARES))
        if event == "override":
            target = rng.choice([*points, "total"])
            number = str([*points].index(target) + 1) if target in points else target
            taken = any((who, row[0]) == (student, number) for (who, _), row in rows.items())
            typed = target if taken or rng.random() < 0.2 else number
            score = maximum(target) * rng.choice([0.25, 0.75])
            rows.setdefault((student, target), (typed, score, maximum(target)))
        elif event == "reorder":
            points = dict(rng.sample(list(points.items()), len(points)))
        elif event == "drop or add" and name not in points:
            points[name] = POINTS[name]
        elif event == "drop or add" and len(points) > 2:
            del points[name]
        elif event == "points" and name in points:
            points[name] = rng.randint(1, 8)
        elif event == "settle":
            rows = {
                (who, target): row if row[2] == most else (target, most / 2 + row[2] / 64, most)
                for (who, target), row in rows.items()
                if (most := maximum(target))
            }
        assign(**points)
        lines = [f"{who},hw,{typed},{score}," for (who, _), (typed, score, _) in rows.items()]
        graded.override(*rng.sample(lines, len(lines)))
        unused = any(maximum(target) != out_of for (_, target), (_, _, out_of) in rows.items())
        grade(graded, status=int(unused))
        totals = [expected(student) for student in SHARES]
        scaled = [None if total is None else 100 * total / maximum("total") for total in totals]
        for cells, right in [(graded.column().values(), totals), (uploaded(graded), scaled)]:
            assert [float(c) if c else None for c in cells] == pytest.approx(right, abs=0.0051)
