"""Maths is written in the subset that JupyterLab, GitHub and MyST all render.

GitHub publishes no full rules. These come from its page "Writing mathematical expressions" and
from the faults collected at https://github.com/nschloe/github-math-bugs.
"""

import re
from functools import cache
from pathlib import Path

import jupyterlab
import pytest

TRAPS = {
    r"\\(operatorname|DeclareMathOperator|[hv]?phantom|mbox)\b": r"GitHub refuses it; try \mathrm",
    r"\\((re)?newcommand|def|let|require|label|ref|eqref)\b": "macros and labels do not carry over",
    r"<[A-Za-z/]": "it reads as an HTML tag; put a space after <",
    r"\*": r"it can start emphasis; write \ast or \star",
    r"(?<!\\)%": r"it starts a TeX comment",
    r"\\begin\{(align|equation|eqnarray|gather)\*?\}": "it cannot nest in $$; use aligned",
    r"\n\s*\n": "a blank line ends the formula",
}
# In a .md file, unlike a notebook, GitHub applies Markdown's escapes before it looks for maths.
MARKDOWN_TRAPS = {r"(?<!\\)\\[{}|,;:!_#%]": r"GitHub drops the backslash; write \lbrace or \lVert"}
PAIRS = [(r"(?<!\\)\{", r"(?<!\\)\}"), (r"\\begin\b", r"\\end\b"), (r"\\left\b", r"\\right\b")]


@cache
def mathjax_names():
    """The keys of the macro tables in JupyterLab's own MathJax, and some other words with them."""
    scripts = (Path(jupyterlab.__file__).parent / "static").glob("*.js")
    texts = (script.read_text(encoding="utf-8") for script in scripts)
    tables = "".join(text for text in texts if re.search("mathchar0mi|AMSmath-macros", text))
    return set(re.findall(r'[{,]"?\\*([A-Za-z]+)"?:', tables))


def formula_faults(tex, traps):
    for pattern, reason in traps.items():
        if match := re.search(pattern, tex):
            yield f"{match[0]!r}: {reason}"
    tex = tex.replace("\\\\", " ")
    if any(len(re.findall(left, tex)) != len(re.findall(right, tex)) for left, right in PAIRS):
        yield "unbalanced"
    for name in set(re.findall(r"\\([A-Za-z]+)", tex)) - mathjax_names():
        yield f"MathJax has no \\{name}"


def maths_faults(path, prose):
    traps = TRAPS | (MARKDOWN_TRAPS if path.suffix == ".md" else {})
    for text, blocks in prose(path):
        lines = ["", *(line.strip("> ") for line in text.split("\n")), ""]
        for block in blocks:
            if block.type.startswith("math_block"):
                start, end = block.map
                if path.suffix == ".ipynb" and text.split("\n")[start].lstrip().startswith(">"):
                    # JupyterLab finds maths before quotes, so it would typeset each line's ">".
                    if end - start > 1 or lines[start] or lines[end + 1]:
                        yield f"in a quote, $$...$$ is a paragraph of one line: {block.content}"
                elif [*lines[start : start + 2], *lines[end : end + 2]] != ["", "$$", "$$", ""]:
                    yield f"$$ needs its own line, with a blank line outside, in {block.content}"
            elif block.type == "html_block" and re.search(r"\$.+\$", block.content):
                yield f"maths in HTML needs a blank line after the tag, in {block.content}"
            elif block.type == "inline":
                bare = re.sub(r"`.*?`|\\\$", "", block.content)
                if re.search(r"(?<!\\)\\[(\[]", bare):
                    yield rf"\( and \[ are not delimiters, in {block.content}"
                if bare.count("$") % 2:
                    yield f"a lone $, or a | in a table's maths, in {block.content}"
            for token in [block, *(block.children or [])]:
                if token.type == "math_inline_double":
                    yield f"$$ needs its own line, with a blank line outside, in {token.content}"
                if token.type == "math_inline" and token.content != token.content.strip():
                    yield f"a space just inside $, in {token.content}"
                if token.type.startswith("math"):
                    for fault in formula_faults(token.content, traps):
                        yield f"{fault}, in {token.content}"


def test_maths(page, prose):
    faults = list(maths_faults(page, prose))
    assert not faults, "\n".join(faults)


SOUND = r"""With $\lVert w \rVert < 1$, `$HOME` and \$5:

$$
\begin{aligned}
\min_{w} \quad & \tfrac12 \left( \sum_i \xi_i \right) \\[2pt]
\text{s.t.} \quad & y_i \langle w, x_i \rangle \ge 1, \; \boldsymbol{x} \in \mathbb{R}^d
\end{aligned}
$$

<details><summary>Answer</summary>

It is $\lbrace 0 \rbrace$.

</details>"""


def test_sound_maths_passes(write_page, prose):
    assert list(maths_faults(write_page("a.ipynb", SOUND), prose)) == []


def test_a_formula_in_a_quote_takes_one_line(write_page, prose):
    assert list(maths_faults(write_page("a.ipynb", "> So\n>\n> $$x$$"), prose)) == []
    [fault] = maths_faults(write_page("b.ipynb", "> So\n>\n> $$\n> x\n> $$"), prose)
    assert "one line" in fault


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (r"$\operatorname{sgn} z$", "GitHub refuses"),
        (r"$\newcommand{\R}{x}$", "macros"),
        (r"$\lamda$", r"no \lamda"),
        ("$a<b$", "HTML tag"),
        ("$w^*$", "emphasis"),
        ("$5%$", "comment"),
        (r"$\{0\}$", "drops the backslash"),
        (r"$\frac{1}{2$", "unbalanced"),
        (r"$\left( x$", "unbalanced"),
        ("$ x $", "space just inside"),
        ("it costs $5", "lone $"),
        ("| a | b |\n|---|---|\n| $|w|$ | 1 |", "lone $"),
        (r"\(x\)", "not delimiters"),
        ("so $$x$$ holds", "own line"),
        ("$$x$$", "own line"),
        ("so\n$$\nx\n$$", "own line"),
        ("$$\nx\n$$\nholds", "own line"),
        ("$$\nx\n\ny\n$$", "blank line ends"),
        ("$$\n\\begin{align}x\\end{align}\n$$", "use aligned"),
        ("<details>\n$x$\n</details>", "maths in HTML"),
    ],
)
def test_each_trap_is_seen(text, fault, write_page, prose):
    assert fault in "\n".join(maths_faults(write_page("a.md", text), prose))
