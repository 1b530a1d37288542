"""Questions on chapter 5: when the representer theorem applies, and what is a kernel."""

import math
from random import Random

from lecturelib.questions import Choices, Question, need, number, question
from lecturelib.questions.bank.chapter_05 import THEOREM
from lecturelib.questions.notation import Vector, squared, table

VALID = "Valid kernels"
_HINGE = "the mean hinge loss plus "
# For each objective: whether all its minimisers are in the span, and why.
OBJECTIVES = {
    _HINGE + r"$\lambda \lVert w \rVert^2$, with an offset that is not penalised": (
        True,
        "The projection keeps $b$ and every $f(x_i)$, and shortens $w$.",
    ),
    r"the mean of $(f(x_i) - y_i)^2$ plus $\lambda \lVert w \rVert^2$": (
        True,
        "This loss also depends on $w$ only through the $f(x_i)$.",
    ),
    r"the largest of the hinge losses plus $\lambda \lVert w \rVert^2$": (
        True,
        "The losses need not be averaged. The projection changes none of them.",
    ),
    _HINGE + r"$\lambda \lVert w \rVert^4$": (
        True,
        "This regulariser also falls whenever $w$ becomes shorter.",
    ),
    _HINGE + r"$\lambda \lVert w \rVert$": (
        True,
        "The length of $w$ falls whenever its square does.",
    ),
    "the mean hinge loss, with no regulariser": (
        False,
        "Some minimiser is in the span, but adding a vector orthogonal to the span gives another.",
    ),
    _HINGE + r"$\lambda \sum_j \lvert w_j \rvert$": (
        False,
        r"The projection can raise this sum. With the one point $(1, 2)$ and a small $\lambda$, "
        r"the minimiser has $w_1 = 0$ and $w_2 \ne 0$.",
    ),
    _HINGE + r"$\lambda \lVert w - u \rVert^2$, for any fixed vector $u$": (
        False,
        "The minimiser has the same part outside the span as $u$ has.",
    ),
    _HINGE + r"$\lambda (w_1^2 + 4 w_2^2)$, with two features": (
        False,
        "This regulariser depends on the direction of $w$. With the one point $(1, 1)$, the "
        "minimiser has $w_1 = 4 w_2$.",
    ),
}


@question("When is w in the span?", chapter=5, section=THEOREM, minutes=3, points=3)
def when_representer_applies(r: Random) -> Question:
    shown = r.sample(list(OBJECTIVES), 4)
    right = [name for name in shown if OBJECTIVES[name][0]]
    need(0 < len(right) < 4)
    verdicts = "\n".join(
        f"- **{'Yes' if name in right else 'No'}** for {name}. {OBJECTIVES[name][1]}"
        for name in shown
    )
    hint = "Look again at {}. Does projecting $w$ on the span always make it strictly smaller?"
    return Question(
        statement=r"""
            We train $f(x) = \langle w, \phi(x) \rangle$ by minimising an objective. Take
            $\lambda \gt 0$. There is no offset unless one is named. The entries of $w$ are $w_j$.
        """,
        parts={
            "objectives": Choices(
                r"For which objectives is **every** minimiser $w$ of the form $\sum_i a_i "
                r"\phi(x_i)$, on every training set?",
                {name: hint.format(name) for name in shown},
                right,
            )
        },
        solution=f"""
            The proof of the representer theorem replaces $w$ by its projection on the span. It
            needs a loss that depends on $w$ only through the values $f(x_i)$, and a regulariser
            that strictly increases with the length of $w$.

            {verdicts}
        """,
    )


def _candidate_matrices(r: Random) -> list[tuple[Vector, bool, str]]:
    """Matrices (K₁₁, K₁₂, K₂₁, K₂₂), whether each is a Gram matrix, and why."""
    p, q, m = r.randint(2, 5), r.randint(6, 9), r.randint(1, 3)
    s, t = r.sample([1, 2, 3], 2)
    large = math.isqrt(p * q) + r.randint(1, 2)

    def judged(a: int, b: int, d: int) -> tuple[Vector, bool, str]:
        determinant = rf"{a} \cdot {d} - {squared(b)} = {a * d - b * b}"
        return (a, b, b, d), a * d >= b * b, f"Its determinant is ${determinant}$."

    return [
        judged(p, -m, q),
        judged(s * s, s * t, t * t),
        judged(1, 2, q),
        judged(q, large, p),
        judged(0, m, p),
        ((q, m, m + 1, q), False, "It is not symmetric."),
        ((-p, 1, 1, -q), False, "A diagonal entry is a squared length, and cannot be negative."),
    ]


@question("Which are Gram matrices?", chapter=5, section=VALID, minutes=3, points=2)
def valid_gram_matrix(r: Random) -> Question:
    shown = dict(zip("ABCD", r.sample(_candidate_matrices(r), 4), strict=True))
    right = [k for k, (_, valid, _) in shown.items() if valid]
    scale, s, t = r.randint(1, 2), r.randint(1, 3), r.randint(2, 4)
    p, q, bound = scale * s * s, scale * t * t, scale * s * t
    need(s != t)
    header = ["matrix", "$K_{11}$", "$K_{12}$", "$K_{21}$", "$K_{22}$"]
    verdicts = "\n".join(
        f"- {k}: {'yes' if valid else 'no'}. {why}" for k, (_, valid, why) in shown.items()
    )
    hint = r"Is {} symmetric, and is $a^\top K a \ge 0$ for every $a$?"
    return Question(
        statement=f"""
            Each row lists the entries of a matrix with two rows and two columns.

            {table(header, [[k, *entries] for k, (entries, _, _) in shown.items()])}
        """,
        parts={
            "valid": Choices(
                "Which of them are the Gram matrix of two points, for some kernel?",
                {k: hint.format(k) for k in shown},
                right,
            ),
            "least": number(
                f"Another Gram matrix has $K_{{11}} = {p}$ and $K_{{22}} = {q}$. What is the "
                "smallest value that its entry $K_{12}$ can have?",
                -bound,
                "The diagonal gives the squared lengths of two vectors. Vary their angle.",
                ("not-negative", 0, "An inner product can be negative."),
                ("largest", bound, "That is the largest value."),
                ("no-root", -p * q, "The diagonal holds the squared lengths, not the lengths."),
            ),
        },
        solution=rf"""
            A Gram matrix is symmetric and positive semi-definite, and every such matrix is a Gram
            matrix. With two rows, this means that it is symmetric, and that neither a diagonal
            entry nor the determinant is negative. The entry $K_{{12}}$ may be negative.

            {verdicts}

            For the other matrix, the determinant gives $K_{{12}}^2 \le {p} \cdot {q}$. So the
            smallest value is $-\sqrt{{{p * q}}} = {-bound}$. The two feature vectors then point in
            opposite directions.
        """,
        given={"matrices": [entries for entries, _, _ in shown.values()], "diagonal": (p, q)},
    )


def _candidate_kernels(c: int) -> dict[str, tuple[bool, str]]:
    """Functions of two numbers x and x′, whether each is a kernel, and why."""
    root, own = rf"\sqrt{{{c}}}", "a squared length cannot be negative."
    return {
        f"x x' + {c}": (True, rf"Its feature map is $(x, {root})$."),
        f"{c} (x x')^3": (True, f"Its one feature is ${root} x^3$."),
        f"(x - {c})(x' - {c})": (True, f"Its one feature is $x - {c}$."),
        rf"\cos({c} x) \cos({c} x')": (True, rf"Its one feature is $\cos({c} x)$."),
        rf"\exp({c} x + {c} x')": (True, rf"Its one feature is $\exp({c} x)$."),
        rf"x x' + \exp(-{c} (x - x')^2)": (
            True,
            "Its features are $x$ and those of an RBF kernel.",
        ),
        f"x x' - {c}": (False, f"It has $K(0, 0) = {-c}$, but {own}"),
        f"{c} (x + x')": (False, f"It has $K(-1, -1) = {-2 * c}$, but {own}"),
        f"(x + {c})(x' + 1)": (
            False,
            f"It is not symmetric: $K(0, 1) = {2 * c}$, $K(1, 0) = {c + 1}$.",
        ),
        f"{c} (x - x')^2": (
            False,
            rf"$K(0, 0) = 0$ means $\phi(0) = 0$. Then $K(0, 1)$ would be 0, but it is {c}.",
        ),
        rf"\exp({c} (x - x')^2)": (
            False,
            f"$K(x, x) = 1$ means that every feature vector has length 1. Then no inner product "
            f"exceeds 1, but $K(0, 1) = e^{c}$.",
        ),
    }


@question("Which are kernels?", chapter=5, section=VALID, minutes=4, points=3)
def valid_kernels(r: Random) -> Question:
    c = r.randint(2, 7)
    shown = dict(r.sample(list(_candidate_kernels(c).items()), 4))
    right = [f"${formula}$" for formula, (valid, _) in shown.items() if valid]
    need(len(right) < 4)
    verdicts = "\n".join(
        f"- ${formula}$ is {'' if valid else 'not '}a kernel. {why}"
        for formula, (valid, why) in shown.items()
    )
    hint = "Look for a feature map for ${}$, or compute its Gram matrix for two simple points."
    return Question(
        statement="The inputs $x$ and $x'$ can be any real numbers.",
        parts={
            "kernels": Choices(
                "Which of these functions $K(x, x')$ are kernels?",
                {f"${formula}$": hint.format(formula) for formula in shown},
                right,
            )
        },
        solution=f"""
            To prove that a function is a kernel, give a feature map. To prove that it is not, find
            values that inner products cannot have.

            {verdicts}
        """,
        given={"c": c},
    )
