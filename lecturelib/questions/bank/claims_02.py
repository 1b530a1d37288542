"""Claims about the soft-margin SVM, true and false."""

from collections.abc import Mapping
from fractions import Fraction
from random import Random

from lecturelib.questions import Claim, Question, judge_one, need, question
from lecturelib.questions.bank.chapter_02 import OBJECTIVES
from lecturelib.questions.bank.exact_svm import ALPHA, Classifier, Sample, multipliers, overlapping
from lecturelib.questions.bank.figures_02 import scores_on_a_line
from lecturelib.questions.notation import listed, table, tex

_SVM = f"A soft-margin SVM with an offset minimises {OBJECTIVES['sum']}."
_EFFECT = "The effect of the regularisation parameter"


@question("True or false: the soft margin", chapter=2, section=_EFFECT, minutes=2, points=1)
def claims_on_soft_margin(r: Random) -> Question:
    return judge_one(r, POOL)


def _solved(data: Sample, f: Classifier, C: Fraction) -> str:
    """A training set and its solution in words, with the multipliers that prove it."""
    alpha = multipliers(data, f, C)
    return rf"""For these points and $C = {tex(C)}$, the solution is {f}.

        {data.table({"$z$": data.agreements(f), ALPHA: alpha})}

        The multipliers $\alpha$ prove it. They are $C$ where the agreement $z$ is below 1, and
        between 0 and $C$ where it is 1. They also give {data.test_of_optimality(f, alpha)}."""


def only_on_the_margin(r: Random) -> Claim:
    data, f, C = overlapping(r, inside=1, wrong=1, beyond=0)
    need(all(each.denominator <= 40 for each in multipliers(data, f, C).values()))
    with_slack = data.without(*data.active(f)).points
    return Claim(
        f"{_SVM} Each of its support vectors must lie on a margin boundary.",
        "C is an upper bound on the multipliers",
        "False, because every point with positive slack is also a support vector.",
        {
            "False, because with a soft margin every point is always a support vector.": "What is "
            "the multiplier of a point beyond its margin boundary?",
            "True, because a constraint is active only when the agreement is exactly 1.": "The "
            r"constraint is now $z \ge 1 - \xi$. When does it hold with equality?",
            "True, because points with slack are outliers, which the solution ignores.": "Their "
            "slack is in the objective. What happens if one of them moves?",
        },
        f"""{_solved(data, f, C)}

        {listed(with_slack)} are not on a margin boundary, but their multipliers are positive. So
        they are support vectors.""",
        data.figure(f, ringed=list(data.points)),
        {"data": data, "f": f, "C": C},
    )


def no_mistake_if_separable(r: Random) -> Claim:
    a, y, up, shift = r.choice([2, 3]), r.choice([-1, 1]), r.randint(1, 2), r.randint(-1, 1)
    examples = [((-a, 0), -y), ((1, 0), -y), ((a, -up), y), ((a, up), y)]
    data = Sample.of(((x + shift, height), label) for (x, height), label in examples)
    f, C = Classifier((Fraction(y, a), 0), Fraction(-y * shift, a)), Fraction(1, a * a)
    return Claim(
        f"{_SVM} If the training data is linearly separable, then for every $C \\gt 0$ it "
        "classifies every training point correctly.",
        _EFFECT,
        "False, because a short $w$ with a mistake can have the smallest objective.",
        {
            "False, because a soft margin always misclassifies at least one point.": "What happens "
            "on separable data when $C$ is very large?",
            "True, because a solution with no slack exists, so it must be the best one.": "The "
            "objective has two terms. How long may $w$ have to be, to avoid all slack?",
            "True, because on separable data the soft and the hard margin are the same.": "Does "
            "that hold for a small $C$ too?",
        },
        f"""{_solved(data, f, C)}

        B has a negative agreement, so it is misclassified. Yet the line
        $x_1 = {tex(Fraction(1 + a, 2) + shift)}$ separates the classes. Its margin is small, so it
        would need a long $w$.""",
        data.figure(f, ringed=list(data.points)),
        {"data": data, "f": f, "C": C},
    )


def _two_fits(r: Random) -> tuple[Sample, dict[Fraction, Classifier], str]:
    """Six points with one feature, their SVMs for two values of C, and all that in words.

    The outer pair of points is on the margin boundaries for the smaller C, and the next pair for
    the larger C. The middle of that second pair lies beyond one of the innermost points.
    """
    outer, side, y, shift = r.randint(6, 7), r.choice([-1, 1]), r.choice([-1, 1]), r.randint(-2, 2)
    places = [-outer, -2, -1, 1, outer - 1, outer]
    data = Sample.of(((side * x + shift,), y if x > 0 else -y) for x in places)
    fits = {}
    for C, left, right in [(Fraction(1, 100), "A", "F"), (Fraction(1, 10), "B", "E")]:
        w = Fraction(2 * data.labels[right], data.points[right][0] - data.points[left][0])
        fits[C] = Classifier((w,), data.labels[right] - w * data.points[right][0])
    negative, positive = ([f"${data.points[k][0]}$" for k in data.letters(y)] for y in (-1, 1))
    rows = [[C, f.w[0], f.b, abs(Fraction(1, f.w[0])), _mistakes(data, f)] for C, f in fits.items()]
    words = f"""Take one feature, with the class $-1$ at {listed(negative)}, and the class $+1$ at
        {listed(positive)}. Solving the problem for two values of $C$ gives:

        {table(["$C$", "$w$", "$b$", "margin", "mistakes"], rows)}"""
    return data, fits, words


def _mistakes(data: Sample, f: Classifier) -> int:
    return sum(z <= 0 for z in data.agreements(f).values())


def _by_name(fits: Mapping[Fraction, Classifier]) -> dict[str, Classifier]:
    return {f"C = {float(C)}": f for C, f in fits.items()}


def training_error_never_rises(r: Random) -> Claim:
    data, fits, words = _two_fits(r)
    before, after = (sum(max(0, 1 - z) for z in data.agreements(f).values()) for f in fits.values())
    return Claim(
        f"{_SVM} When $C$ increases, the number of misclassified training points never increases.",
        _EFFECT,
        "False, because the total slack can fall while the number of mistakes rises.",
        {
            "False, because a larger $C$ overfits, and overfitting raises the training error.": (
                "Which error does overfitting raise?"
            ),
            "True, because the total slack never rises, and it counts the mistakes.": "The total "
            "slack is only an upper bound on the number of mistakes.",
            "True, because the margin shrinks, so fewer points are on the wrong side.": "A mistake "
            "depends on the decision boundary, which can move too.",
        },
        f"""{words}

        The total slack falls from ${tex(before)}$ to ${tex(after)}$, but a mistake appears. The
        objective contains the total slack, and not the number of mistakes.""",
        scores_on_a_line(data, _by_name(fits)),
        {"data": data, "fits": fits},
    )


def larger_c_regularises_more(r: Random) -> Claim:
    data, fits, words = _two_fits(r)
    return Claim(
        f"{_SVM} A larger $C$ regularises more strongly: it gives a shorter $w$.",
        _EFFECT,
        "False, because a larger $C$ gives the slack more weight, compared with $w$.",
        {
            "False, because $C$ changes only the slacks, and $w$ stays the same.": "The slacks are "
            "determined by $w$ and $b$. Can they change alone?",
            "True, because $C$ is the regularisation parameter, so it penalises $w$.": "Which term "
            "of the objective does $C$ multiply?",
            "True, because less slack means a larger margin, and so a shorter $w$.": "Does a "
            "larger margin have fewer points inside it, or more?",
        },
        rf"""{words}

        The larger $C$ gives the longer $w$, and the smaller margin. It makes slack more expensive,
        so the SVM fits the training points more closely. It is a larger $\lambda$, in the lambda
        form, that regularises more.""",
        scores_on_a_line(data, _by_name(fits)),
        {"data": data, "fits": fits},
    )


def always_feasible(r: Random) -> Claim:
    return Claim(
        f"{_SVM} Its constraints can be satisfied for any training set, even if one point appears "
        "twice with opposite labels.",
        "The soft-margin SVM",
        "True, because for any $w$ and $b$, large enough slacks satisfy every constraint.",
        {
            "True, because the SVM deletes any point that it cannot classify correctly.": "Every "
            "point keeps its constraint. What makes that constraint weaker?",
            "False, because no classifier can give both copies a positive agreement.": "Do the "
            "constraints require a positive agreement?",
            "False, because a slack cannot be larger than $C$, and $C$ may be too small.": "Does "
            "$C$ appear in the constraints on the slacks?",
        },
        r"""Take any $w$ and $b$, and set $\xi_i = \max(0, 1 - z_i)$. Then $\xi_i \ge 0$ and
        $z_i \ge 1 - \xi_i$ for every point. For example, $w = 0$ and $b = 0$ are feasible with
        every $\xi_i = 1$. Two copies with opposite labels have the agreements $z$ and $-z$, so
        their slacks add up to at least 2. That raises the objective, but breaks no constraint.""",
    )


def total_slack_never_rises(r: Random) -> Claim:
    return Claim(
        f"{_SVM} When $C$ increases, the total slack of the solution never increases.",
        _EFFECT,
        "True, because the more slack a classifier has, the more its objective rises with $C$.",
        {
            "True, because the slack of each single point falls when $C$ increases.": "The "
            "decision boundary can move. What happens to the points that it moves towards?",
            "False, because the margin shrinks, which puts more points inside it.": "Does a "
            "narrower band hold more points, or fewer?",
            "False, because $C$ is the total amount of slack that the SVM may use.": "Is $C$ a "
            "limit on the slack, or a factor in the objective?",
        },
        r"""Let $C \lt C'$. Let their solutions have the first terms $R$ and $R'$, and the total
        slacks $S$ and $S'$. Each solution is optimal for its own parameter, so
        $R + C S \le R' + C S'$ and $R' + C' S' \le R + C' S$. Adding these gives
        $(C' - C)(S' - S) \le 0$. So $S' \le S$. The slack of a single point can still increase.""",
    )


def outlier_has_a_capped_multiplier(r: Random) -> Claim:
    return Claim(
        f"{_SVM} A misclassified point far from the decision boundary has the same multiplier as a "
        "misclassified point close to it.",
        "C is an upper bound on the multipliers",
        "True, because every point with positive slack has the multiplier $C$.",
        {
            "True, because every misclassified point has the multiplier 0.": "A point with the "
            "multiplier 0 has no effect. Does a misclassified point affect the objective?",
            "False, because the multiplier of a point is proportional to its slack.": "The penalty "
            "is proportional to the slack. What does one more unit of slack cost?",
            "False, because a multiplier grows until its point is classified correctly.": "Is "
            "there an upper limit on the multipliers of a soft margin?",
        },
        r"""A multiplier is the rate at which the objective rises when its constraint is made
        stricter. A point that already has slack meets a stricter constraint with more slack, and
        each unit costs $C$, however large the slack is. So $\alpha_i = C$ whenever $\xi_i \gt 0$.
        This limit is why one outlier has less effect on a soft margin than on a hard margin.""",
    )


def large_c_gives_the_hard_margin(r: Random) -> Claim:
    return Claim(
        f"{_SVM} If the training data is linearly separable, some finite $C$ gives exactly the "
        "hard-margin solution.",
        _EFFECT,
        "True, because $C$ is only an upper bound on the multipliers, which are finite.",
        {
            "True, because on separable data every $C$ gives a solution that has no slack.": "What "
            "happens to the margin when $C$ is very small?",
            "False, because for a finite $C$ a little slack always lowers the objective.": "A "
            "little slack shortens $w$, but costs $C$ for each unit. Can the cost be larger?",
            "False, because the margin keeps shrinking towards zero as $C$ increases.": "Once "
            "there is no slack, what would a smaller margin gain?",
        },
        r"""The hard-margin solution has multipliers $\alpha_i$ that pass the test of optimality.
        The soft margin has the same test, with the extra conditions that $\alpha_i \le C$, and that
        $\alpha_i = C$ for a point with slack. The hard-margin solution has no slack. So it passes
        for every $C$ that is at least as large as its largest multiplier.""",
    )


POOL = [
    only_on_the_margin,
    no_mistake_if_separable,
    training_error_never_rises,
    larger_c_regularises_more,
    always_feasible,
    total_slack_never_rises,
    outlier_has_a_capped_multiplier,
    large_c_gives_the_hard_margin,
]
