from html.parser import HTMLParser

import pytest

from lecturetools.grading.reports.markup import comment_html, definitions, student_html


def elements(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


@pytest.mark.parametrize(
    "answer",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)> </section><!--",
        r"$\text{<script>alert(1)</script>}$ $\text{&lt;script&gt;}$",
        r"$\href{javascript:alert(1)}{x} \style{position:fixed}{y} \hspace{1\" onclick=\"}$",
        r"$\left( <script> \frac$",
        r"$\color{url(elsewhere.png)}x$ $\unicode[a;position:fixed]{x4E00}$ $\cssId{a}{b}$",
        "[x](javascript:alert(1)) <mailto:a@example.org> ![x](elsewhere.png)",
    ],
)
def test_an_answer_stays_text(answer):
    for tag, attributes in elements(student_html(answer, {})):
        assert tag in {"p", "em", "code", "span", "svg", "g", "use", "rect", "text"}
        attributes.pop("aria-label", None)
        assert not any(name.startswith("on") or name in {"href", "id"} for name in attributes)
        assert not any(word in str(attributes) for word in ("position", "url(", "script:"))


def nodes(page):
    return [a["data-mml-node"] for _, a in elements(page) if "data-mml-node" in a]


def formulas(page):
    assert "bad-maths" not in page and 'fill="red"' not in page  # red is an unknown command
    return [a["aria-label"].strip() for _, a in elements(page) if a.get("role") == "math"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So\n$$\na\n- b\n=\nc\n$$\nholds.", ["a\n- b\n=\nc"]),
        ("| size |\n|---|\n| $|b|$ |", ["|b|"]),
        (r"$\cancel{x} \boxed{y}$", [r"\cancel{x} \boxed{y}"]),
        (r"$x \text{ for all $i$}$", [r"x \text{ for all $i$}"]),
        (r"$\newcommand{\R}{\mathbb R}$ and $\R$", [r"\newcommand{\R}{\mathbb R}", r"\R"]),
        (r"$a*b$ and $c*d$, \\(e_1\\), $ f $", ["a*b", "c*d", "e_1", "f"]),
        (r"\begin{align} a &= b \end{align}", [r"\begin{align} a &= b \end{align}"]),
        ("`$a` and `b$`, \\$5 or \\$6\n\n    $c$\n\n$7\n\nor $8", []),
    ],
)
@pytest.mark.parametrize("render", [comment_html, lambda text: student_html(text, {})])
def test_formulas_are_found_before_the_markdown_is_read(text, expected, render):
    page = render(text)
    assert formulas(page) == expected
    assert not {tag for tag, _ in elements(page)} & {"ul", "h1", "em"}
    assert "@" not in page


def test_a_macro_holds_for_its_own_student_only():
    macros = definitions(r"$\newcommand{\half}{\frac12}$")
    assert "mfrac" in nodes(student_html(r"$\half$", {}, macros))
    assert "mfrac" not in nodes(student_html(r"$\half$", {}))


def test_maths_and_attached_pictures_are_shown():
    answer = (
        "$$\n\\begin{aligned} a &< b \\\\ c &= d \\end{aligned}\n$$\n\n![](<attachment:a b.png>)"
    )
    page = student_html(answer, {"a b.png": "data:image/png;base64,AAAA"})
    assert nodes(page).count("mtr") == 2
    assert elements(page)[-1][1]["src"] == "data:image/png;base64,AAAA"
