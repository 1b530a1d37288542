ESSAY = " ".join(f"Step {i} follows from lemma {10 + i}." for i in range(9))


def test_what_needs_a_look(term, paper):
    printed = term.grade(
        {
            "pdf/a.ipynb": paper(why=None),
            "pdf/proof.pdf": b"%PDF",
            "helper/a.ipynb": paper(triple="from mine import triple"),
            "helper/mine.py": b"",
            "blank/a.ipynb": paper(double=None, triple=None, why=None),
            "twin1/a.ipynb": paper(why=ESSAY),
            "twin2/a.ipynb": paper(why=ESSAY.replace(". ", ".\n").replace("lemma 13", "result 13")),
            "essay/a.ipynb": paper(why=ESSAY, double=None),
            "copy/a.ipynb": term.solutions.read_bytes(),
            "short1/a.ipynb": paper(),
            "short2/a.ipynb": paper(),
            "short2/notes.pdf": b"%PDF",
        }
    )
    assert term.column("needs_a_look") == {
        "pdf": "other files",
        "helper": "other files; missing import",
        "blank": "untouched",
        "twin1": "identical",
        "twin2": "identical",
        "essay": "identical",
        "copy": "solutions",
        "short1": "",
        "short2": "other files",
    }
    assert "Needs a look: 8 (" in printed
    summary = term.read("summary.html")
    assert summary.index("Needs a look") < summary.index("proof.pdf") < summary.index("<h2>")
    assert "twin2" not in term.read("feedback/twin1.html")

    term.mark({"pdf": "3", "short2": "0", "helper": "1"})
    term.override("helper,1,2,2,Your helper file is right.")
    term.grade()
    assert {term.column("needs_a_look")[name] for name in ("pdf", "short2", "helper")} == {""}


def test_points_that_a_stored_pass_did_not_earn(term, paper):
    papers = {"al": paper(triple="triple = 0"), "bo": paper(), "cy": paper(triple="triple = 0")}
    verdict = {"format": 1, "status": "passed", "slip": None, "hint": "", "hidden": False}
    for name in ("al", "bo"):
        papers[name]["triple-check"]["outputs"] = [
            {"output_type": "display_data", "data": {}, "metadata": {"lecturelib": verdict}}
        ]
    term.grade({f"{name}/a.ipynb": own for name, own in papers.items()})
    assert term.column() == {"al": "1", "bo": "3", "cy": "1"}
    assert term.column("needs_a_look") == {"al": "passed at home", "bo": "", "cy": ""}


def test_a_second_answer_below_the_check(term, paper):
    later = paper(triple="triple = 0").add("triple-check", "def triple(x): return x + x + x")
    term.grade({"al/a.ipynb": later})
    assert term.column("needs_a_look") == {"al": "answer below check"}


def test_a_file_that_cannot_be_graded_and_an_exercise_from_elsewhere(term, paper):
    odd = bytes(paper()).replace(b"triple", b"thrice")
    files = {"al/a.ipynb": paper(), "bo/a.ipynb": paper(), "cut/a.ipynb": b"{", "odd/a.ipynb": odd}
    term.grade(files)
    assert term.column("needs_a_look") == {
        "al": "",
        "bo": "",
        "cut": "nothing to grade",
        "odd": "other exercises",
    }
    assert "It has thrice, which the sheet does not, and lacks triple." in term.read("summary.html")
