"""``lecturelib quiz``: the platforms' marks are those of `Question.mark`, and nothing leaks."""

import base64
import re
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from lecturelib import questions
from lecturelib.questions import Choice, Choices, Mistake, Number, Question
from lecturetools.assessment.private import SEED_FILE
from lecturetools.assessment.quiz import canvas, moodle, plain_maths, text, typed
from lecturetools.cli import main
from tests.questions.examples import as_the_whole_bank
from tests.tools.assessment import platforms


def written(q):
    """The question as Moodle's boxes and as Canvas's item."""
    [cloze] = platforms.clozes(moodle.write("quiz", [[q]]))
    item = platforms.assessment(platforms.unzipped(canvas.write("quiz", [[q]]))).find(".//item")
    return platforms.boxes(cloze), item


def asking(*parts):
    return Question("Look.", dict(zip("pqrs", parts, strict=False)), "So.", title="T", points=2)


def entries(part):
    """The right answer and some wrong ones, written as the quiz asks."""
    if isinstance(part, Number):
        values = [part.value, part.value + Fraction(1, 100), *(m.value for m in part.mistakes)]
        return [f"{float(value):z.4f}" for value in values]
    keys = sorted(o.key for o in part.options)
    if isinstance(part, Choice):
        return [part.answer, *keys]
    right = sorted(part.answer)
    return [", ".join(chosen) for chosen in (right, keys, right[:-1], right[1:], *keys) if chosen]


@pytest.mark.parametrize("name", questions.names())
def test_both_platforms_mark_as_the_question_does(name):
    q, r = replace(questions.make(name, 1), figure=None, solution_figure=None), Random(name)
    boxes, item = written(q)
    parts = list(q.parts.values())
    assert [weight for weight, *_ in boxes] == [q.points / len(parts)] * len(parts)
    for part, box in zip(parts, boxes, strict=True):
        render = text.inline if isinstance(part, Choice) else plain_maths.inline
        for entry in entries(part):
            judged = part.judge(entry)
            expected = judged.status == "right", judged.hint and render(judged.hint)
            assert platforms.moodle_judges(box, entry) == expected
    assert platforms.canvas_marks(item, [entries(part)[0] for part in parts]) == 1
    for _ in range(20):
        given = [r.choice(entries(part)) for part in parts]
        assert platforms.canvas_marks(item, given) == q.mark(dict(zip(q.parts, given, strict=True)))


def test_of_all_sets_of_letters_only_the_right_one_earns_anything():
    [box], item = written(asking(Choices("Which?", dict.fromkeys("ABCD", "No."), "ABD")))
    for entry in (", ".join(c) for n in range(1, 5) for c in combinations("ABCD", n)):
        shares = platforms.moodle_judges(box, entry)[0], platforms.canvas_marks(item, [entry])
        assert shares == (entry == "A, B, D",) * 2
    for entry in "abd", "D A B", "a,b,d", "A, B and D":
        assert platforms.moodle_judges(box, entry)[0] == platforms.canvas_marks(item, [entry]) == 1


@pytest.mark.parametrize("value", [0, 240, Fraction(-5, 8), Fraction(1, 3), Fraction(1, 1000)])
def test_a_number_box_has_the_tolerance_of_the_question(value):
    part = Number("How much?", value, "No.", [Mistake("more", value + 1, "Less.")])
    [box], item = written(asking(part))
    for step in 0, 1, -1, 3, 490, 500, -500, 510, -510, 100_000:
        entry = f"{float(value) + step / 100_000:.5f}"
        right = part.judge(entry).status == "right"
        assert platforms.moodle_judges(box, entry)[0] == right
        assert platforms.canvas_marks(item, [entry]) == right


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (Fraction(2, 3), "0.67 0.666 0.667 0.6667 .667 2/3", "0.66 0.7 1"),
        (Fraction(-1, 32), "-0.03125 -0.0312 -0.0313 -.031 -0,03125", "-0.03 0.03125"),
        (10, "10 10.0 10.0000 +10", "1 1. 100"),
    ],
)
def test_a_blank_takes_the_usual_ways_to_write_a_number(value, right, wrong):
    accepted = set(typed.accepted(Number("How much?", value, "No.")))
    assert accepted >= set(right.split())
    assert not accepted & set(wrong.split())


def test_the_signs_of_the_cloze_syntax_survive_in_options_and_hints():
    awkward = r"= 50% # ~ & <b> $\{a \lt \frac{1}{2}\}$"
    [(_, _, answers)], _ = written(asking(Choice("?", {awkward: awkward, "no": ""}, "no")))
    shown = r"= 50% # ~ &amp; &lt;b&gt; \(\{a \lt \frac{1}{2}\}\)"
    assert answers == [(0, f"(a) {shown}", shown), (1, "(b) no", "")]


def test_the_width_of_a_box_on_moodle_tells_nothing_of_its_answer():
    def width(part):
        [(_, _, answers)], _ = written(asking(part))
        return max(len(answer.partition(":")[0]) for _, answer, _ in answers)

    assert width(Number("?", 1, "No.")) == width(Number("?", Fraction(-1000, 3), "No."))
    hints = dict.fromkeys("ABCDEFGHIJ", "No.")
    assert width(Choices("?", hints, "A")) == width(Choices("?", hints, "ABCDEFGHIJ"))


@pytest.mark.parametrize(
    ("formula", "plain"),
    [
        (r"\frac{1}{2} \lVert w \rVert^2", "(1/2)‖w‖<sup>2</sup>"),
        (r"\frac{a + b}{2 n} = -1", "(a+b)/(2n) = −1"),
        (r"\hat w_1 \lt \sqrt{a + 1}", "w\u0302<sub>1</sub> &lt; √(a + 1)"),
        (r"\max(0, 1 - z)", "max(0, 1 − z)"),
    ],
)
def test_a_pop_up_hint_has_its_maths_as_text(formula, plain):
    assert plain_maths.inline(f"${formula}$") == f'<span class="nolink">{plain}</span>'


def test_the_eighth_option_does_not_become_a_heart_on_moodle():
    q = asking(Choice("Is it $f(h)$?", dict.fromkeys("12345678", ""), "8"))
    content = moodle.write("quiz", [[q]]).decode()
    assert content.count('<span class="nolink">(h)</span>') == 2  # the option and the answer
    assert r"\(f(h)\)" in content


@pytest.fixture
def quiz(tmp_path):
    """Runs the command on a small bank, and returns the folder."""

    def run(*words, folder="week <1>"):
        assert main(["quiz", *words, "--out", str(tmp_path / folder)]) == 0
        return tmp_path / folder

    with as_the_whole_bank():
        yield run


def test_each_question_is_a_group_of_variants_with_their_figures(quiz, capsys):
    folder = quiz("1", "add_one", "--variants", "2")
    assert "15 minutes and 6 points" in capsys.readouterr().out
    content = (folder / "moodle.xml").read_bytes()
    assert b"$course$/top/week &lt;1&gt;/02 Find_triangles (2 points)" in content
    assert re.findall(rb'type="(\w+)"', content) == [b"category", b"cloze", b"cloze"] * 3
    assert content.count(b"<text><![CDATA[<p>") == 12  # or Moodle would drop some spaces
    for field in platforms.clozes(content)[2].findall("*[@format='html']"):
        assert 'src="@@PLUGINFILE@@/figure.png" alt="Points on' in field.findtext("text")
        assert base64.b64decode(field.findtext("file[@name='figure.png']")).startswith(b"\x89PNG")

    files = platforms.unzipped((folder / "canvas.zip").read_bytes())
    assessment = platforms.assessment(files)
    groups = assessment.findall("section/section")
    assert [
        (
            len(g.findall("item")),
            g.findtext(".//selection_number"),
            g.findtext(".//points_per_item"),
        )
        for g in groups
    ] == [(2, "1", "2")] * 3
    shown = re.findall('src="(.*?)" alt="Points on', "".join(assessment.itertext()))
    assert sorted(shown) == [name for name in files if name.endswith(".png")] != []
    listed = {file.get("href") for file in files["imsmanifest.xml"].iter("file")}
    assert listed == files.keys() - {"imsmanifest.xml"}
    settings = files[f"{assessment.get('ident')}/assessment_meta.xml"]
    assert [settings.findtext(tag) for tag in ("title", "hide_results")] == ["week <1>", "always"]
    assert "Half of it" in assessment.findtext(".//itemfeedback[@ident='general_fb']//mattext")
    assert "Half of it" not in "".join(groups[0].find(".//presentation").itertext())


def test_the_same_command_makes_the_same_files_and_they_hold_no_seed(quiz):
    def made(folder):
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    first = made(folder := quiz("halve"))
    (folder / "canvas.zip").unlink()
    assert made(quiz("halve")) == first
    other = made(quiz("halve", folder="elsewhere/week <1>"))
    assert other["moodle.xml"] != first["moodle.xml"]
    one, another = (platforms.unzipped(each["canvas.zip"]) for each in (first, other))
    assert one.keys() & another.keys() == {"imsmanifest.xml"}
    in_canvas = repr([(name, *(e.attrib for e in root.iter())) for name, root in one.items()])
    assert first[SEED_FILE].decode().strip() not in first["moodle.xml"].decode() + in_canvas


def test_an_edited_file_is_kept(quiz, capsys):
    edited = quiz("halve") / "moodle.xml"
    edited.write_text("mine")
    quiz("add_one")
    assert edited.read_text() == "mine"
    assert "Kept your version of moodle.xml" in capsys.readouterr().out


@pytest.mark.parametrize("count", ["0", "101", "2.5", "many"])
def test_a_bad_number_of_variants_is_refused(quiz, capsys, count):
    with pytest.raises(SystemExit):
        quiz("halve", "--variants", count)
    assert "from 1 to 100" in capsys.readouterr().err
