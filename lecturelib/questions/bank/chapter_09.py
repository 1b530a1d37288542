"""Questions on chapter 9: duality."""

from fractions import Fraction
from random import Random

from lecturelib.questions import Choices, Question, need, number, question
from lecturelib.questions.bank.chapter_02 import OBJECTIVES
from lecturelib.questions.bank.exact_svm import ALPHA, XI, Classifier, Sample
from lecturelib.questions.notation import dot, factor, linear, listed, table, tex, total

_SVM = f"A soft-margin SVM with an offset minimises {OBJECTIVES['sum']}"


@question(
    "Bounding the optimum",
    chapter=9,
    section="The duality gap as a certificate",
    minutes=5,
    points=6,
)
def duality_gap(r: Random) -> Question:
    y, C = r.choice([-1, 1]), r.choice([2, 3, 4])
    data = Sample.of(((r.randint(-2, 2), r.randint(-2, 2)), label) for label in (y, y, -y))
    # The letters C, D and P already name the constant and the two objectives.
    names = dict(zip("QRS", data.points, strict=True))
    data = Sample(
        {k: data.points[names[k]] for k in names}, {k: data.labels[names[k]] for k in names}
    )
    alpha = {k: Fraction(r.randint(1, 2), 2) for k in data.letters(y)}
    alpha = {k: alpha.get(k, sum(alpha.values(), Fraction())) for k in data.points}
    a = [alpha[k] * data.labels[k] for k in data.points]
    w = tuple(dot(a, column) for column in zip(*data.points.values(), strict=True))
    f = Classifier(w, r.choice([-1, 1]))
    z, half, gain = data.agreements(f), Fraction(f.squared_norm, 2), sum(alpha.values())
    xi = {k: max(0, 1 - z[k]) for k in z}
    slack = sum(xi.values())
    dual, primal = gain - half, half + C * slack
    need(half.denominator <= 2 and half > 0 and 0 < dual < primal and 0 < slack <= 3)
    return Question(
        statement=rf"""
            {_SVM} with $C = {C}$. A solver has stopped early, with these feasible multipliers.

            {data.table({ALPHA: alpha})}

            Its current model has $w = \sum_i \alpha_i y_i x_i$ and $b = {f.b}$.
        """,
        parts={
            "dual": number(
                r"What is the dual objective $D(\alpha)$?",
                dual,
                r"Compute $w$ first. The double sum in the dual objective is $\lVert w \rVert^2$.",
                ("no-half", gain - 2 * half, r"You left out the factor $\frac{1}{2}$."),
                ("added", gain + half, "The quadratic term of the dual is subtracted."),
            ),
            "primal": number(
                "What is the primal objective $P(w, b)$, with the smallest feasible slacks?",
                primal,
                "Compute $w$, then each agreement, and then each slack.",
                ("no-c", half + slack, "Multiply the total slack by $C$."),
                (
                    "negative",
                    half + C * sum(1 - each for each in z.values()),
                    "No slack is negative.",
                ),
            ),
            "gap": number(
                "By weak duality with these multipliers, at most how far is $P(w, b)$ above the "
                "optimum?",
                primal - dual,
                "The optimum lies between two numbers that you can compute.",
                ("sign", dual - primal, "Which of the two objectives is the lower bound?"),
                ("from-zero", primal, "The multipliers give a better lower bound than 0."),
            ),
        },
        solution=rf"""
            First, $w = {linear(a, map(tex, data.points.values()))} = {tex(w)}$, so
            $\frac{{1}}{{2}} \lVert w \rVert^2 = {tex(half)}$.

            The dual objective is $\sum_i \alpha_i - \frac{{1}}{{2}} \lVert w \rVert^2$, which is
            ${total(alpha.values())} - {tex(half)} = {tex(dual)}$.

            {data.table({"$z$": z, XI: xi})}

            With these slacks, the primal objective is
            ${tex(half)} + {C} \cdot {tex(slack)} = {tex(primal)}$.

            The optimum is at least the dual objective. So the model is above it by at most the
            duality gap, ${tex(primal)} - {tex(dual)} = {tex(primal - dual)}$.
        """,
        given={"data": data, "alpha": alpha, "b": f.b, "C": C},
    )


@question(
    "What the multipliers say", chapter=9, section="Three kinds of point", minutes=3, points=3
)
def kinds_from_multipliers(r: Random) -> Question:
    C, b = r.choice([4, 5, 6, 8, 10]), r.choice([-3, -2, 2, 3])
    values = [
        0,
        C,
        r.randrange(1, C),
        r.randrange(1, C),
        *r.sample([0, C, C, r.randrange(1, C)], 2),
    ]
    alpha = dict(zip("PQRSTU", r.sample(values, 6), strict=True))
    y = {k: r.choice([-1, 1]) for k in alpha}
    need(dot(alpha.values(), y.values()) == 0)
    free, bounded = [k for k in alpha if 0 < alpha[k] < C], [k for k in alpha if alpha[k] == C]
    on, off = r.choice(free), r.choice(bounded)
    inner = {on: Fraction(y[on] - b), off: y[off] * Fraction(r.randint(1, 3), 4) - b}
    known = listed(f"${tex(inner[k])}$ for point {k}" for k in sorted(inner))
    slackness = "Use complementary slackness for each of the two constraints of a point."
    return Question(
        statement=f"""
            {_SVM} with $C = {C}$. These are the optimal multipliers of its six training points.

            {table(["point", "$y$", ALPHA], [[k, f"${y[k]:+}$", alpha[k]] for k in alpha])}
        """,
        parts={
            "on_margin": Choices(
                "From the table alone, which points **must** lie exactly on their margin boundary?",
                dict.fromkeys(alpha, f"{slackness} When are both constraints active?"),
                free,
            ),
            "misclassified": Choices(
                "From the table alone, which points **could** be misclassified?",
                dict.fromkeys(alpha, f"{slackness} When can the slack be positive?"),
                bounded,
            ),
            "offset": number(
                rf"The value of $\langle w, x \rangle$ is {known}. What is the offset $b$?",
                b,
                "For which of these two points does the multiplier tell you $f(x)$ exactly?",
                ("other-point", y[off] - inner[off], "Must that point be on its margin boundary?"),
                (
                    "wrong-label",
                    -y[on] - inner[on],
                    "On its margin boundary a point has $f(x) = y$.",
                ),
            ),
        },
        solution=rf"""
            By complementary slackness, $\alpha \gt 0$ gives the agreement $z = 1 - \xi$, and
            $\alpha \lt C$ gives $\xi = 0$. Both hold for {listed(free)}, so these points have
            $z = 1$, and lie on their margin boundary.

            A misclassified point has positive slack, which needs $\alpha = C$. That leaves
            {listed(bounded)}. A point with $\alpha = 0$ has $z \ge 1$.

            Point {on} is on its margin boundary, so
            $b = y - \langle w, x \rangle = {y[on]} - {factor(inner[on])} = {b}$. Point {off} has
            $\alpha = C$, so it gives only an inequality.
        """,
        given={"alpha": alpha, "y": y, "C": C, "inner": inner},
    )
