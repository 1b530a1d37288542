"""Questions on chapter 2: slack."""

from fractions import Fraction
from random import Random

from lecturelib.questions import Choices, Mistake, Number, Question, need, question
from lecturelib.questions.drawing import lettered_points
from lecturelib.questions.notation import dot, factor, linear, listed, products, tex


@question("The slack of a point", chapter=2, section="Slack variables", minutes=2, points=2)
def slack_of_points(r: Random) -> Question:
    w = tuple(Fraction(r.choice([-4, -2, -1, 1, 2, 4]), 2) for _ in range(2))
    b, y = r.choice([-2, -1, 1, 2]), r.choice([-1, 1])
    x = (r.randint(-3, 3), r.randint(-3, 3))
    f = dot(w, x) + b
    z = y * f
    need(-3 <= z < 1 and z != 0)
    slack = 1 - z
    side = "above 1, so the point is misclassified" if z < 0 else "below 1, so the class is right"
    return Question(
        statement=rf"""
            A linear classifier has $w = {tex(w)}$ and $b = {b}$. The training point
            $x = {tex(x)}$ has the label $y = {y:+}$.
        """,
        parts={
            "agreement": Number(
                "What is the agreement $z$ of the point?",
                z,
                r"Compute $f(x) = \langle w, x \rangle + b$, and multiply it by the label.",
                [Mistake("no-offset", y * dot(w, x), "You left out the offset $b$.")],
            ),
            "slack": Number(
                r"What is its smallest feasible slack $\xi$?",
                slack,
                r"The slack is the smallest $\xi \ge 0$ for which $z \ge 1 - \xi$.",
                [
                    Mistake(
                        "from-decision-boundary",
                        max(0, -z),
                        "You measured from the decision boundary. Measure from the margin "
                        "boundary.",
                    )
                ],
            ),
        },
        solution=rf"""
            First compute
            $f(x) = \langle w, x \rangle + b = {products(w, x)} + {factor(b)} = {tex(f)}$.

            The agreement is $z = y f(x) = {factor(y)} \cdot {factor(f)} = {tex(z)}$.

            The slack is $\xi = \max(0, 1 - z) = 1 - {factor(z)} = {tex(slack)}$. It is {side}.
        """,
        given={"w": w, "b": b, "x": x, "y": y},
    )


@question("Which points have slack?", chapter=2, section="Slack variables", minutes=2, points=2)
def points_with_slack(r: Random) -> Question:
    w = tuple(Fraction(each, 2) for each in r.choice([(1, 1), (1, -1), (1, 0), (0, 1)]))
    b = Fraction(r.randint(-1, 1), 2)
    places = r.sample([(i, j) for i in range(-3, 4) for j in range(-3, 4)], 7)
    points = dict(zip("ABCDEFG", sorted(places), strict=True))
    labels = {letter: r.choice([-1, 1]) for letter in points}
    z = {letter: labels[letter] * (dot(w, x) + b) for letter, x in points.items()}
    slack = [letter for letter in z if z[letter] < 1]
    wrong = [letter for letter in z if z[letter] < 0]
    need(0 not in z.values() and 1 in z.values() and 0 < len(wrong) < len(slack) < 5)
    return Question(
        statement=rf"The figure shows $f(x) = {linear([*w, b], ['x_1', 'x_2', ''])}$.",
        parts={
            "slack": Choices("Which points have slack?", dict.fromkeys(z, "Look again."), slack),
            "wrong": Choices("Which are misclassified?", dict.fromkeys(z, "Look again."), wrong),
        },
        solution=f"{listed(slack)} have slack. Misclassified: {listed(wrong)}.",
        figure=lettered_points(points, labels, (w, b)),
        solution_figure=lettered_points(points, labels, (w, b), ringed=slack),
        given={"w": w, "b": b, "points": points, "labels": labels},
    )
