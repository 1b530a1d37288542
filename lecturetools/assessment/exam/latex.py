"""An exam as LaTeX. Its questions use no macro of their own, so they paste into another file."""

import re

from markdown_it.tree import SyntaxTreeNode

from lecturelib.questions import Number, Question
from lecturelib.questions.parts import Part
from lecturelib.questions.player.typeset import parser
from lecturetools.assessment.exam.paper import (
    Paper,
    Written,
    grey_picture,
    how_to_answer,
    part_points,
    room,
)
from lecturetools.assessment.phrases import counted

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[margin=18mm, top=24mm, headsep=4mm]{geometry}
\usepackage{amsmath, amssymb, graphicx}
\setlength{\parindent}{0pt}
\begin{document}
"""
_BEGIN = "% The questions begin here. To paste them elsewhere, load amsmath, amssymb and graphicx."
_END = "% The questions end here."
_SPECIAL = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        **{"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "|": r"\textbar{}"},
        **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "−": "$-$"},
    }
)
_WRAPPERS = {
    "strong": r"\textbf{%s}",
    "em": r"\emph{%s}",
    "heading": "\\textbf{%s}\n\n",
    "paragraph": "%s\n\n",
    "list_item": r"\item %s",
    "bullet_list": "\\begin{itemize}\n%s\\end{itemize}\n",
    "ordered_list": "\\begin{enumerate}\n%s\\end{enumerate}\n",
    "blockquote": "\\begin{quote}\n%s\\end{quote}\n",
}


def exam_files(paper: Paper) -> dict[str, bytes]:
    """The LaTeX of one version, and the pictures that it includes, by file name."""
    found, questions = {}, []
    for number, item in enumerate(paper.items, 1):
        body = from_markdown(item.statement)
        if isinstance(item, Question):
            parts = _parts(item)
            if item.figure:
                name = f"{paper.version}-{number}.png"
                found[name], width = grey_picture(item.figure)
                parts = _beside(parts, name, width)
            body += parts
        questions.append(_question(number, item, body))
    lines = [
        _PREAMBLE,
        rf"\pagestyle{{myheadings}}\markright{{Exam, version {paper.version}}}",
        r"\thispagestyle{empty}",
        rf"{{\Large\bfseries {plain(paper.title)}}} \hfill Exam, version {paper.version}",
        "\\vspace{10mm}\nName \\hrulefill\\hrulefill\\quad Student ID \\hrulefill",
        f"\\medskip\n{plain(paper.instructions)}",
        _BEGIN,
        *questions,
        _END,
        "\\end{document}\n",
    ]
    return found | {f"{paper.version}.tex": "\n\n".join(lines).encode()}


def beyond_pdflatex(source: str) -> list[str]:
    """The characters of a file that pdflatex may not know: all but western Latin letters."""
    return sorted(set(re.findall(r"[^\x00-\x7fÀ-ÏÑ-Ýß-ïñ-ýÿ·–—‘’“”…]", source)))


def plain(text: str) -> str:
    r"""Text that LaTeX prints as it stands.

    >>> print(plain('50% of "a_b"'))
    50\% of ``a\_b''
    """
    return re.sub(r'"([^"]*)"', r"``\1''", text.translate(_SPECIAL))


def from_markdown(text: str) -> str:
    """LaTeX for the Markdown of a question. A link becomes its text."""
    return _render(SyntaxTreeNode(parser().parse(text)))


def _render(node: SyntaxTreeNode) -> str:
    if node.type.startswith("math"):
        formula = re.sub(
            r"\\([lg])t\b", lambda m: "<" if m[1] == "l" else ">", node.content.strip()
        )
        return f"${formula}$" if node.type == "math_inline" else f"\\[{formula}\\]\n"
    if node.type == "text":
        return plain(node.content)
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type == "code_inline":
        return rf"\texttt{{{plain(node.content)}}}"
    if node.type in ("fence", "code_block"):
        return f"\\begin{{verbatim}}\n{node.content}\\end{{verbatim}}\n"
    if node.type == "list_item" and node.info:  # a list may go on after a formula
        return f"\\item[{int(node.info)}.] {''.join(map(_render, node.children))}"
    if node.type == "table":
        rows = [row for group in node.children for row in group.children]
        return _table([[_render(cell) for cell in row.children] for row in rows])
    return _WRAPPERS.get(node.type, "%s") % "".join(map(_render, node.children))


def _table(rows: list[list[str]]) -> str:
    lines = "".join(" & ".join(row) + " \\\\ \\hline\n" for row in rows)
    return (
        "\\begin{center}\\renewcommand{\\arraystretch}{1.35}\n"
        f"\\begin{{tabular}}{{|{'c|' * len(rows[0])}}} \\hline\n{lines}\\end{{tabular}}\n"
        "\\end{center}\n"
    )


def _question(number: int, item: Question | Written, body: str) -> str:
    """A box of its own, which LaTeX does not split across pages."""
    title, points = from_markdown(item.title).strip(), counted(item.points, "point")
    return (
        "\\par\\bigskip\\noindent\\begin{minipage}{\\linewidth}\\setlength{\\parskip}{0.5em}\n"
        f"\\hrule\\smallskip\\textbf{{Question {number}. {title}}} \\hfill {points}\n\n"
        f"{body}\\rule{{0pt}}{{{room(item)}mm}}\n\\end{{minipage}}"
    )


def _parts(q: Question) -> str:
    items = "".join(_part(part, part_points(q)) for part in q.parts.values())
    return f"\\begin{{enumerate}}\n{items}\\end{{enumerate}}\n"


def _part(part: Part, points: str) -> str:
    text = (
        f"{from_markdown(part.prompt).strip()} {how_to_answer(part)} \\mbox{{\\emph{{({points})}}}}"
    )
    if not isinstance(part, Number) and not part.lettered:
        for option in part.options:
            words = from_markdown(option.text).strip()
            text += f"\n\\par\\smallskip\\hangindent=1.7em ({option.key}) {words}"
    return (
        f"\\item \\parbox[t]{{\\dimexpr\\linewidth-28mm}}{{\\raggedright {text}}}\n"
        "\\hfill\\framebox[24mm]{\\rule[-5mm]{0pt}{8mm}}\n"
    )


def _beside(parts: str, picture: str, width: int) -> str:
    return (
        f"\\begin{{minipage}}{{\\dimexpr\\linewidth-{width + 4}mm}}\n{parts}"
        "\\end{minipage}\\hfill\n"
        f"\\begin{{minipage}}{{{width}mm}}\\includegraphics[width=\\linewidth]{{{picture}}}"
        "\\end{minipage}\n\n"
    )
