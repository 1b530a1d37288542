import re
import shutil
import subprocess
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from lecturelib import questions
from lecturetools import cli
from lecturetools.assessment import variants
from lecturetools.assessment.exam import latex
from lecturetools.assessment.exam.paper import Paper
from lecturetools.assessment.exam.written import written_exercises

ROOT = Path(__file__).parents[2]
WHICH = ["slack_of_points", "kinds_of_point", "claims_on_soft_margin", "2.6=10"]


@pytest.fixture(autouse=True)
def _in_the_course(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    assert cli.main(["exam", *WHICH, "--out", str(folder)]) == 0
    return folder


def page(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_versions_ask_the_same_for_the_same_points_with_other_numbers(exam):
    a, b = (page(exam / f"{version}.html").select("section") for version in "AB")
    assert [each.h2.text for each in a] == [each.h2.text for each in b]
    assert [each.h2.small.text for each in a] == ["2 points", "3 points", "1 point", "10 points"]
    assert [str(x) == str(y) for x, y in zip(a, b, strict=True)] == [False, False, False, True]
    assert "can earn 16 points" in page(exam / "A.html").text


def test_the_key_answers_its_own_version(exam):
    seed = (exam / "private-seed.txt").read_text(encoding="utf-8").strip()
    for version, q in zip("AB", variants.draw("kinds_of_point", 2, seed).instances, strict=True):
        asked, key = (
            page(exam / f"{version}{end}.html").select("section")[1] for end in ("", "-key")
        )
        assert asked.img["alt"] == key.img["alt"] == q.figure.alt
        boxes = [re.findall("[A-Z]", box.text) for box in key.select(".box")]
        assert boxes == list(q.answers.values())
    assert "Multiply these points by 10/5" in page(exam / "A-key.html").text


def test_only_the_key_holds_answers_and_nothing_holds_the_seed(exam):
    seed = (exam / "private-seed.txt").read_text(encoding="utf-8").strip()
    texts = {path.name: path.read_text(encoding="utf-8") for path in exam.glob("A*.[ht]*")}
    for words in ("The agreement is", "Their sum is convex", "by symmetry together", "Solution"):
        assert [name for name, text in texts.items() if words in text] == ["A-key.html"]
    assert not any(seed in text for text in texts.values())
    assert {box.text for box in page(exam / "A.html").select(".box")} == {""}


def test_it_is_made_again_from_its_seed_and_an_edit_is_kept(exam, tmp_path):
    shutil.copy(exam / "private-seed.txt", tmp_path)
    assert cli.main(["exam", *WHICH, "--out", str(tmp_path)]) == 0
    assert contents(tmp_path) == contents(exam)
    (tmp_path / "A.tex").write_text("mine", encoding="utf-8")
    assert cli.main(["exam", "three_forms", "--out", str(tmp_path)]) == 0
    assert (tmp_path / "A.tex").read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["2.1"], "answered in code.*are: 6"),
        (["2.9"], "no exercise 2.9"),
        (["1", "2.6", "--minutes", "25"], "take 25 minutes"),
        (["1", "--versions", "0"], "from 1 to 26"),
        (["slak"], "no question 'slak'"),
    ],
)
def test_a_bad_request_is_named_and_writes_nothing(arguments, message, tmp_path, capsys):
    assert cli.main(["exam", *arguments, "--out", str(tmp_path / "exam")]) == 1
    assert re.search(message, capsys.readouterr().err)
    assert not (tmp_path / "exam").exists()


def test_a_title_stays_text_in_latex():
    files = latex.exam_files(Paper(r"R&D \input{x} 100%", "A", (), 5))
    assert rb"R\&D \textbackslash{}input\{x\} 100\%" in files["A.tex"]
    assert latex.beyond_pdflatex("Übung λ") == ["λ"]


def test_a_list_keeps_its_numbers_across_a_formula():
    source = latex.from_markdown("1. a\n\n$$x$$\n\n2. b\n3. c")
    assert re.findall(r"\\item\[(\d)\.\]", source) == ["1", "2", "3"]


def test_no_question_is_taller_than_a_page_of_letter_paper(exam, browser):
    tab = browser.new_page(viewport={"width": 658, "height": 900})  # the 174 mm of an A4 page
    tab.goto((exam / "A.html").as_uri())
    tab.emulate_media(media="print")
    for section in tab.locator("section").all():
        assert section.evaluate("e => getComputedStyle(e).breakInside") == "avoid"
        assert section.bounding_box()["height"] * 25.4 / 96 < 279 - 34
    assert tab.evaluate("document.documentElement.scrollWidth") <= 658


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex")
def test_pdflatex_typesets_every_question_and_written_exercise(tmp_path):
    written = written_exercises([f"{chapter}.6" for chapter in range(1, 10)] + ["11.4", "13.5"])
    items = (*map(questions.make, questions.names()), *written)
    for name, content in latex.exam_files(Paper("R&D", "A", items, 60)).items():
        (tmp_path / name).write_bytes(content)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "A.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="latin-1")
    assert done.returncode == 0, done.stdout[-2000:]
    assert re.findall(r"Overfull.*", done.stdout) == []
