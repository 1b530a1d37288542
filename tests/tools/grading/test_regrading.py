"""No mark changes in silence. In the tiny course, the checks give 3 points and the essay 4."""

import random

import nbformat
import pytest

from lecturetools.grading.run.installs import without_installs

WRONG = "def triple(x): return 0"


def bare(paper):
    """As a sheet that does not carry the fingerprints of its text."""
    del paper.notebook["metadata"]["lecturelib"]["wording"]
    return paper


@pytest.fixture
def marked(term, paper):
    typed = paper(why=None)
    typed["why-text-1"]["source"] += " It is by definition."
    files = {"al/a.ipynb": paper(), "bo/a.ipynb": paper(why=None), "cy/a.ipynb": typed}
    term.grade(files | {"di/a.ipynb": bare(paper(why=None)), "ed/a.ipynb": paper(why="Later.")})
    term.mark({"al": "4", "cy": "1"})
    printed = term.grade()
    assert "al, 01_sums: 3 -> 7. Exercise 3, none/4 -> 4/4: marked." in printed
    assert term.column() == {"al": "7", "bo": "3", "cy": "4", "di": "3", "ed": "3"}
    return term


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Exercise 3: Why", "Exercise 3: The reason"),
        ("Why is doubling adding?", "Explain, in a sentence, what twice a number means."),
        ("Go on to [the next set](02_more.ipynb).", ""),
        ("def triple(x):", "def triple(x):  # three times x"),
    ],
)
def test_rewording_changes_nothing(marked, old, new):
    before = marked.read("grades.csv"), marked.read("marks.csv")
    marked.edit(old, new)
    assert marked.grade().endswith("Scores changed since the last run: none.\n")
    assert (marked.read("grades.csv"), marked.read("marks.csv")) == before


def test_rewording_before_the_first_run_makes_no_answer(term, paper):
    notebook = nbformat.read(term.solutions, 4)
    notebook.cells.pop()
    nbformat.write(notebook, term.solutions)
    term.edit("Why is doubling adding?", "Explain what twice a number means.")
    term.edit("def triple(x):", "def triple(x):  # three times x")
    term.edit("a square", "the square")
    term.grade({"al/a.ipynb": paper(double=None, triple=None, why=None)})
    assert (term.column("status"), term.column("needs_a_look")) == (
        {"al": "ok"},
        {"al": "untouched"},
    )


def test_a_small_rewording_is_recognised_without_fingerprints(term, paper):
    term.edit("Why is doubling adding?", "Why is doubling just adding?")
    term.edit("4 points", "6 points")
    term.grade({"al/a.ipynb": bare(paper(why=None))})
    assert term.column("status") == {"al": "ok"}


def test_marks_out_of_the_old_maximum_are_rescaled_and_named(marked):
    marked.edit("4 points", "2.5 points")
    printed = marked.grade()
    assert "Marks given out of 4 are rescaled, for al, cy." in printed
    assert "Exercise 3, 4/4 -> 2.5/2.5: its points changed, and the mark is rescaled." in printed
    assert marked.column() == {"al": "5.5", "bo": "3", "cy": "3.625", "di": "3", "ed": "3"}
    assert set(marked.column("max_score").values()) == {"5.5"}
    assert [(r["student"], r["max_score"]) for r in marked.rows("marks.csv")[5:]] == [("ed", "2.5")]
    marked.mark({"ed": "2", "cy": "1"}, max_score="2.5")
    marked.grade()
    assert (marked.column()["ed"], marked.column()["cy"]) == ("5", "4")
    assert [row["after"] for row in marked.rows("changes.csv") if row["student"] == "cy"] == [
        *("4", "3.625", "4")
    ]


def test_an_exercise_that_lost_its_id_stops_the_run(marked):
    before = marked.read("grades.csv")
    marked.edit('"why', '"reason')
    printed = marked.grade(status=1)
    assert "to why match no exercise of 01_sums, in the submissions of al, bo, cy" in printed
    assert "replace reason with why" in printed
    assert marked.read("grades.csv") == before
    marked.edit('"reason', '"why')
    assert "since the last run: none" in marked.grade()


def test_a_changed_id_stops_the_first_run_too(term, paper):
    term.edit('"triple', '"thrice')
    term.edit("Exercise 2: triple", "Exercise 2: thrice")
    term.edit("a square", "the square")
    term.edit("def triple(x):", "def triple(x):  # thrice")
    assert "to triple match no exercise" in term.grade({"al/a.ipynb": paper()}, status=1)


def test_a_sheet_whose_solutions_are_gone_stops_the_run(term, paper):
    term.solutions.unlink()
    assert "match no exercise in solutions/: al (a.ipynb)" in term.grade(
        {"al/a.ipynb": paper()}, status=1
    )


def test_a_change_of_name_keeps_the_row_and_its_mark(term, paper):
    term.grade({"old_7_10_a.ipynb": paper()})
    term.mark({"old (7)": "4"})
    printed = term.grade({"new_7_11_a.ipynb": paper(triple=WRONG)})
    assert term.column() == {"new (7)": "5"}
    assert "Exercise 2, 2/2 -> 0/2: another submission counts now." in printed
    assert len(term.rows("marks.csv")) == 1


def gradebook(platform, handed_in, names):
    """The platform's sheet for students 1 to 7, given the week and lateness of their last work."""
    if platform == "Canvas":
        rows = ["Student,ID,Section,Sums (1)", "Points Possible,,,14"]
        return "\n".join(rows + [f"{names.get(n, 'ana')},{n},A," for n in range(1, 8)])
    rows = ["Identifier,Full name,Status,Grade,Maximum grade,Open,Last modified (submission)"]
    for number in range(1, 8):
        week, late = handed_in.get(number, (None, False))
        status, time = "In" + " - 1 day late" * late, "-" if week is None else f"Day {week}: 9:00"
        rows.append(
            f"Participant {number},{'ana' if number % 2 else 'ศรีสุข'},{status},,14,Yes,{time}"
        )
    return "\n".join(rows)


@pytest.mark.parametrize("platform", ["Canvas", "Moodle"])
@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_zips_gives_the_same_marks(term, paper, platform, seed):
    rng = random.Random(seed)
    downloads, handed_in, points, lateness = [], {}, dict.fromkeys(range(1, 8), 0), {}
    names = {}
    for week in range(3):
        files = {}
        for number in rng.sample(range(1, 7), 4):
            late = week > number % 3  # each has a due date of their own
            names[number] = rng.choice(["ana", "ศรีสุข"])
            name = names[number] + "_LATE" * late
            path = f"{name}_{number}_{100 * week + number}_a.ipynb"
            if platform == "Moodle":
                path = f"{'ana' if number % 2 else 'ศรีสุข'}_{number}_assignsubmission_file/a.ipynb"
            right, broken = rng.randrange(2), number in handed_in and rng.random() < 0.3
            essay = f"Week {week}." if right else None
            work = paper(why=essay, **{} if right else {"triple": f"{WRONG}  # {week}"})
            files[path], handed_in[number] = b"{" if broken else work, (week, late)
            if not broken:
                points[number] = 3 + 2 if right else 1
            if not broken or platform == "Moodle":
                lateness[number] = late
        downloads.append((files, gradebook(platform, handed_in, names)))
    expected = [f"{2 * (points[n] - 0.5 * lateness.get(n, 0)):.2f}" for n in range(1, 7)]

    results = []
    for attempt in range(3):
        term.out = term.folder / f"out{attempt}"
        options = ["--late-penalty", "0.5", "--gradebook", "book.csv"]
        for week in [*rng.sample(range(3), 3), rng.randrange(3)]:
            (files, book), name = downloads[week], rng.choice(["submissions.zip", "other.zip"])
            (term.folder / "book.csv").write_text(book, encoding="utf-8")
            term.grade(files, *options, name=name, day=week + 1)
            sheet = term.read("marks.csv").replace(",why,4,,", ",why,4,2,")
            (term.out / "marks.csv").write_text(sheet, encoding="utf-8")
            term.override("7,1,total,3.5,On paper.")
        term.grade(None, *options, name=name)
        marks = [list(row.values())[3] for row in term.rows("upload/gradebook.csv")]
        assert marks[-7:] == [*expected, "7.00"]
        results.append((term.read("grades.csv"), term.read("exercises.csv")))
    assert results[0] == results[1] == results[2]


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_a_terms_events_gives_the_same_marks(term, paper, seed):
    first = {f"s_{n}_1{n}_a.ipynb": paper(why=f"Essay {n}.") for n in (1, 2, 3)}
    late = {"s_LATE_2_22_a.ipynb": paper(why="Essay 2.", triple=WRONG), "s_4_24_a.ipynb": paper()}

    def mark():
        """Give half of the maximum that stands in each row."""
        for path in term.out.glob("markers/*.csv") if seed % 2 else [term.out / "marks.csv"]:
            sheet = path.read_text(encoding="utf-8")
            sheet = sheet.replace(",why,4,,", ",why,4,2,").replace(",why,10,,", ",why,10,5,")
            path.write_text(sheet, encoding="utf-8")

    events = [
        lambda: term.grade(late, name="late.zip"),
        lambda: term.edit("4 points", "10 points"),
        lambda: term.edit("Why is doubling adding?", "Explain what twice a number means."),
        lambda: term.override("3,1,1,0.25,On appeal."),
        mark,
    ]
    term.grade(first, "--late-penalty", "10%", "--markers", "A,B" * (seed % 2))
    for event in random.Random(seed).sample(events, len(events)):
        event()
        term.grade()
    mark()
    term.grade()
    assert term.column() == {"s (1)": "8", "s (2)": "4.7", "s (3)": "7.25", "s (4)": "8"}


@pytest.mark.parametrize(
    "line",
    [
        *("%pip install x", "!pip3 -q install x", "pip install x", "%conda install -y x"),
        *("!{sys.executable} -m pip install x", "!uv pip install x", "!pip uninstall -y numpy"),
        "%pip install x \\\n  y",
    ],
)
def test_an_install_is_left_out_and_the_rest_of_its_cell_is_kept(line):
    assert without_installs(f"if a:\n    {line}\nimport x") == "if a:\n    pass\nimport x"
    assert without_installs(f"%%bash\ncd x && {line}") == "pass"


@pytest.mark.parametrize("line", ["# pip install x", "print('pip install x')", "!pip list"])
def test_a_mention_of_an_install_is_kept(line):
    assert without_installs(line) == line


def test_a_check_that_fails_its_model_answer_stops_the_run(real_term, paper):
    real_term.edit("expect(double(5), 10,", "expect(double(5), 11,")
    printed = real_term.grade({"al/a.ipynb": paper()}, status=1)
    assert "01_sums, exercise 1 (double)" in printed
    assert not (real_term.out / "grades.csv").exists()


def test_installs_missing_imports_and_partial_credit_in_a_real_kernel(real_term, paper):
    real_term.edit("import check, expect", "import check, expect, part")
    real_term.edit(
        "    expect(triple(5), 15",
        "    with part('zero'): expect(triple(0), 0, 'it')\\n"
        "    with part('five'): expect(triple(5), 15",
    )
    real_term.edit("expect(triple(424242)", "with part('large'): expect(triple(424242)")
    work = paper(
        double="import absent_package\ndef double(x): return 2 * x",
        triple="%pip install --help > ran\nimport os\n"
        "def triple(x): return 15 * (x == 5) * (not os.path.exists('ran'))",
    )
    printed = real_term.grade({"al/a.ipynb": work})
    assert [row["score"] for row in real_term.rows("exercises.csv")] == ["0", "1.33", ""]
    assert real_term.column("status") == {"al": "install skipped; to be marked"}
    assert "Partly right" in real_term.read("feedback/al.html")
    assert "Needs a look: 1 (missing import: 1)." in printed
    assert "absent_package (not installed)" in real_term.read("summary.html")
