"""Questions on chapter 14: why margins generalise."""

from fractions import Fraction
from itertools import product
from random import Random

from lecturelib.questions import Question, need, number, question
from lecturelib.questions.bank.exact_svm import Sample
from lecturelib.questions.notation import decimal, dot, squared, tex

_AGREEMENT, _LENGTH = r"$y \langle u, x \rangle$", r"$\lVert x \rVert^2$"  # headings of columns


@question(
    "The perceptron's mistakes",
    chapter=14,
    section="The perceptron's mistake bound",
    minutes=4,
    points=3,
)
def perceptron_bound(r: Random) -> Question:
    u, least = tuple(r.choice([-1, 1]) * a for a in r.sample([3, 4], 2)), r.choice([2, 5, 10])
    places = list(product(range(-4, 5), repeat=2))
    chosen = [r.choice([x for x in places if abs(dot(u, x)) == least])]
    chosen += r.sample([x for x in places if not -least <= dot(u, x) <= least], 3)
    data = Sample.of((x, 1 if dot(u, x) > 0 else -1) for x in chosen)
    z = {k: data.labels[k] * dot(u, x) for k, x in data.points.items()}
    lengths = {k: dot(x, x) for k, x in data.points.items()}
    rho, R2, c = Fraction(least, 5), max(lengths.values()), r.randint(2, 4)
    bound = R2 / rho**2
    need(len(data.letters(1)) == 2 and bound.denominator == 1)
    formula = "The bound compares the length of the longest point with the margin."
    return Question(
        statement=f"""
            The perceptron, with no offset, starts at $w = 0$ and passes over these points until it
            makes no more mistakes. The hyperplane through the origin with the normal vector
            $u = {tex(u)}$ separates them.

            {data.table()}
        """,
        parts={
            "margin": number(
                r"What is the margin $\rho$ of this hyperplane: its distance to the nearest point?",
                rho,
                r"Find the smallest agreement $y \langle u, x \rangle$. Turn it into a distance.",
                ("agreement", least, "Divide the agreement by the length of $u$."),
                ("not-rescaled", Fraction(1, 5), "That formula needs a smallest agreement of 1."),
            ),
            "bound": number(
                "What upper bound on the number of mistakes does this hyperplane give, by the "
                "perceptron mistake bound?",
                bound,
                formula,
                ("margin-not-squared", R2 / rho, "The margin is squared too."),
                ("no-radius", 1 / rho**2, formula),
            ),
            "scaled": number(
                f"Every point is multiplied by {c}. What bound does the same hyperplane give now?",
                bound,
                "Find the new margin, and the new length of the longest point.",
                ("margin-only", bound / c**2, "The margin grows. What else grows?"),
                ("radius-only", bound * c**2, "The points get longer. What else grows?"),
            ),
        },
        solution=rf"""
            Compute the agreement and the squared length of each point.

            {data.table({_AGREEMENT: z, _LENGTH: lengths})}

            The smallest agreement is {least}, and $\lVert u \rVert = 5$. So $\rho = {tex(rho)}$.

            The longest point has $R^2 = {R2}$. The perceptron makes at most
            $R^2 / \rho^2 = {R2} / {squared(rho)} = {bound}$ mistakes.

            Multiplying the points by {c} multiplies both $R$ and $\rho$ by {c}. So the bound is
            still {bound}. A larger margin helps only if it is larger compared with $R$.
        """,
        given={"data": data, "u": u, "factor": c},
    )


@question(
    "A bound on the true risk",
    chapter=14,
    section="From stability to the true risk",
    minutes=4,
    points=3,
)
def risk_bound(r: Random) -> Question:
    R, norm, root = r.randint(1, 5), r.choice([1, 2, 4, 5]), r.choice([20, 40, 50, 100, 200])
    n, risk, times = 2 * root**2, Fraction(r.randint(1, 6), 20), r.randint(2, 5)
    lam, excess = Fraction(R, norm * root), Fraction(2 * R * norm, root)
    need(risk + excess < 1 and R * norm > 1 and lam >= Fraction(1, 200))
    return Question(
        statement=rf"""
            An SVM in the lambda form with no offset is trained on $n = {n}$ independent points, all
            with $\lVert x \rVert \le R = {R}$. Write $L$ for the true risk with the hinge loss.
            For every vector $u$, the expected true risk of the trained SVM is at most
            $L(u) + \lambda \lVert u \rVert^2 + 2 R^2 / (\lambda n)$.
            Suppose that some $u$ has $\lVert u \rVert = {norm}$ and the true risk
            $L(u) = {decimal(risk)}$.
        """,
        parts={
            "lambda": number(
                r"Which $\lambda$ makes the bound for this $u$ smallest?",
                lam,
                r"Set the derivative of the bound with respect to $\lambda$ to zero.",
                ("no-root", lam**2, r"That is $\lambda^2$."),
            ),
            "bound": number(
                r"What is the smallest value of this bound, over all $\lambda \gt 0$?",
                risk + excess,
                r"At the best $\lambda$, the two terms that contain $\lambda$ are equal.",
                ("no-risk", excess, "The bound also contains $L(u)$."),
                ("one-term", risk + excess / 2, r"Two terms contain $\lambda$."),
            ),
            "points": number(
                f"You want to divide the difference between the smallest bound and $L(u)$ by "
                rf"{times}. By what factor must $n$ grow, if $\lambda$ is chosen again?",
                times**2,
                r"Put the best $\lambda$ into the bound. How does the result depend on $n$?",
                ("linear", times, r"The best $\lambda$ also changes with $n$."),
            ),
        },
        solution=rf"""
            The derivative $\lVert u \rVert^2 - 2 R^2 / (\lambda^2 n)$ is zero at
            $\lambda = (R / \lVert u \rVert) \sqrt{{2 / n}}$. Here that is
            $({R} / {norm}) / {root} = {decimal(lam)}$.

            The two terms with $\lambda$ are then equal, and each is
            ${decimal(lam)} \cdot {norm}^2 = {decimal(excess / 2)}$. So the bound is
            ${decimal(risk)} + 2 \cdot {decimal(excess / 2)} = {decimal(risk + excess)}$.

            In general these two terms add up to $R \lVert u \rVert \sqrt{{8 / n}}$. To divide this
            by {times}, multiply $n$ by ${times}^2 = {times**2}$.
        """,
        given={"R": R, "norm": norm, "n": n, "risk": risk, "times": times},
    )
