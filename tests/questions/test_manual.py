import re
from pathlib import Path

from lecturelib import questions
from tests.questions import arithmetic
from tests.questions.examples import as_the_whole_bank

DOCS = Path(__file__).parents[2] / "docs"


def code_of(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    return "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))


def test_the_manuals_question_joins_the_bank_and_is_right():
    with as_the_whole_bank():
        exec(code_of("questions.md"), {"__name__": "mine"})
        assert "margin_width" in questions.names(1)
        for seed in range(30):
            steps = arithmetic.steps(questions.make("margin_width", seed).solution)
            assert [holds for _, holds in steps] == [True, True]


def test_the_students_page_runs(capsys):
    exec(code_of("practice.md"), {})
    assert "<summary>Solution</summary>" in capsys.readouterr().out
