"""Claims on chapter 3: the hinge loss."""

from fractions import Fraction
from random import Random

from lecturelib.questions import Claim, Question, judge_one, question
from lecturelib.questions.bank.chapter_03 import (
    FROM_SLACK,
    LAMBDA_FORM,
    SURROGATE,
    TWO_TERMS,
    hinge,
    on_a_line,
)
from lecturelib.questions.bank.graphs import graphs
from lecturelib.questions.notation import linear, tex


@question("True or false: the hinge loss", chapter=3, section=SURROGATE, minutes=2, points=1)
def claims_on_hinge_loss(r: Random) -> Question:
    return judge_one(r, POOL)


def correct_means_no_loss(r: Random) -> Claim:
    x = r.randint(1, 4)
    w = Fraction(1, x + r.randint(1, 4))
    z = w * x
    return Claim(
        "A linear classifier with a training error of 0 has a mean hinge loss of 0.",
        FROM_SLACK,
        "False, because a correctly classified point inside the margin has a loss.",
        {
            "False, because the hinge loss is positive at every agreement.": (
                "What is the hinge loss at $z = 2$?"
            ),
            "True, because only a misclassified point needs a positive slack.": (
                "Slack is measured from the margin boundary, not from the decision boundary."
            ),
            "True, because the training error is an upper bound on the mean hinge loss.": (
                "Check which of the two is the upper bound."
            ),
        },
        rf"""
        The claim is false. Take $f(x) = {tex(w)} x$, the point ${x}$ with label $+1$, and the point
        ${-x}$ with label $-1$. Both have the agreement $z = {tex(w)} \cdot {x} = {tex(z)}$, so both
        are classified correctly. But each has the hinge loss $1 - {tex(z)} = {tex(1 - z)}$.
        """,
        graphs(
            f"The hinge loss and the zero-one loss. At z = {z}, only the hinge loss is positive.",
            {"hinge loss": hinge, "zero-one loss": lambda z: int(z <= 0)},
            (-1, 2),
            ("agreement z", "loss"),
            dots=[(z, 1 - z), (z, 0)],
        ),
        {"x": [x, -x], "y": [1, -1], "w": w},
    )


def fewest_mistakes(r: Random) -> Claim:
    a, b = sorted(r.sample(range(1, 5), 2))
    far = a + b + r.randint(1, 4)
    x, y, w = [-a, b, far], [-1, 1, -1], Fraction(-1, far)
    slope = Fraction(far - a - b, 3)
    return Claim(
        r"If $\lambda \gt 0$ is small enough, the SVM in the lambda form with no offset has the "
        "smallest training error of all linear classifiers with no offset.",
        SURROGATE,
        "False, because one distant point can have more hinge loss than several mistakes.",
        {
            "False, because the solver can stop at a local minimum that is not the global one.": (
                "The objective is convex. What does that say about its local minima?"
            ),
            "True, because minimising an upper bound also minimises the training error.": (
                "A function and its upper bound can be smallest at different places."
            ),
            "True, because without the regulariser the objective counts the mistakes.": (
                "Does every mistake have the same hinge loss?"
            ),
        },
        rf"""
        The claim is false. Take $f(x) = w x$ and these points.

        {on_a_line(x, y)}

        Every $w \gt 0$ makes one mistake, at $x = {far}$. Every $w \lt 0$ makes two. But near
        $w = 0$, the mean hinge loss has the positive slope
        $\frac{{1}}{{3}} ({far} - {a} - {b}) = {tex(slope)}$, and the regulariser has the slope 0.
        The objective is convex, so its minimum has $w \lt 0$ for every $\lambda$. The SVM makes
        two mistakes.
        """,
        graphs(
            "The mean hinge loss is smallest at a negative w. The error is smaller at positive w.",
            {
                "mean hinge loss": lambda v: sum(hinge(m * v) for m in (a, b, -far)) / 3,
                "training error": lambda v: (1 + (v < 0)) / 3,
            },
            (3 * w, -3 * w),
            ("w", "value"),
            dots=[(w, (2 - (a + b) * w) / 3)],
        ),
        {"x": x, "y": y},
    )


def scaling_keeps_the_loss(r: Random) -> Claim:
    c, x = r.randint(2, 5), r.randint(1, 4)
    return Claim(
        f"Multiplying both $w$ and $b$ by {c} does not change the hinge loss of any point.",
        FROM_SLACK,
        f"False, because every agreement is multiplied by {c}.",
        {
            f"False, because every hinge loss is multiplied by {c}.": (
                r"Put the new agreement into $\max(0, 1 - z)$. Is the 1 multiplied too?"
            ),
            "True, because the decision boundary does not move.": "Do the margin boundaries move?",
            "True, because the loss depends only on the sign of $f(x)$.": (
                "That describes the zero-one loss."
            ),
        },
        rf"""
        The claim is false. Take $w = 1$, $b = 0$, and the point $x = {x}$ with label $-1$. Its
        agreement is ${-x}$, so its hinge loss is $1 + {x} = {1 + x}$. With $w = {c}$, the loss is
        $1 + {c} \cdot {x} = {1 + c * x}$. The predictions stay the same, but the margin boundaries
        move.
        """,
        graphs(
            f"The hinge loss of a point with label -1, against x, for w = 1 and for w = {c}.",
            {"w = 1": lambda v: hinge(-v), f"w = {c}": lambda v: hinge(-c * v)},
            (-2, x + 1),
            ("x, with label −1", "hinge loss"),
            dots=[(x, 1 + x), (x, 1 + c * x)],
        ),
        {"x": x, "c": c},
    )


def adding_a_point_with_no_loss(r: Random) -> Claim:
    lam = r.randint(1, 4)
    far = 3 * lam + r.randint(1, 4)
    before, after = Fraction(1, 2 * lam), Fraction(1, 3 * lam)
    regulariser = linear([lam], ["w^2"])
    return Claim(
        r"Train an SVM in the lambda form with no offset. Add a point with agreement above 1, and "
        r"train again with the same $\lambda$. Then $w$ is always the same as before.",
        LAMBDA_FORM,
        "False, because $n$ grows, so each of the other losses has less weight.",
        {
            "False, because the new point has a negative loss, which lowers the mean.": (
                "Can a hinge loss be negative?"
            ),
            "True, because the new point adds nothing to the sum of the losses.": (
                "The sum is the same. But does the lambda form use the sum?"
            ),
            "True, because the solution depends only on the support vectors.": (
                r"That holds for a fixed $C$ in the sum form. How is $C$ related to $\lambda$?"
            ),
        },
        rf"""
        The claim is false. Take $\lambda = {lam}$, the point 1 with label $+1$, and the point $-1$
        with label $-1$. For $w \lt 1$, the objective is ${regulariser} + (1 - w)$, which is
        smallest at $w = {tex(before)}$.

        Add the point {far} with label $+1$. Its agreement is ${tex(far * before)} \gt 1$. While
        it has no loss, the objective is ${regulariser} + \frac{{2}}{{3}} (1 - w)$. This is smallest
        at $w = {tex(after)}$, where the new point still has no loss. So $w$ has changed.

        The claim would be true in the sum form with a fixed $C$. Here $C = 1 / (2 \lambda n)$ fell.
        """,
        graphs(
            f"The objective against w. Its minimum moves from {before} to {after}.",
            {
                "two points": lambda v: lam * v**2 + hinge(v),
                "three points": lambda v: lam * v**2 + (2 * hinge(v) + hinge(far * v)) / 3,
            },
            (0, 2 * before),
            ("w", "objective J"),
            dots=[(before, 1 - before / 2), (after, (2 - after) / 3)],
        ),
        {"lam": lam, "far": far, "before": before, "after": after},
    )


def hinge_bounds_the_error(r: Random) -> Claim:
    n, most = r.choice([100, 200, 500]), r.randint(3, 19)
    return Claim(
        f"A linear classifier has a mean hinge loss of {most / n} on {n} training points. Then it "
        f"misclassifies at most {most} of them.",
        SURROGATE,
        "True, because each mistake has a loss of at least 1, and no loss is negative.",
        {
            "True, because each mistake has a loss of exactly 1, and other points have none.": (
                "That describes the zero-one loss."
            ),
            "False, because a mistake near the decision boundary has a loss near 0.": (
                "What is the hinge loss at $z = 0$?"
            ),
            "False, because the bound holds only for the classifier that minimises $J$.": (
                "Compare the two losses at one point. Does it matter how $w$ was found?"
            ),
        },
        rf"""
        The claim is true. The losses add up to ${n} \cdot {most / n} = {most}$. A misclassified
        point has $z \le 0$, so its hinge loss is at least 1. No loss is negative. So there can be
        at most {most} misclassified points.
        """,
    )


def larger_lambda_shortens_w(r: Random) -> Claim:
    return Claim(
        r"In the lambda form, on a fixed training set, raising $\lambda$ never makes the optimal "
        "$w$ longer.",
        TWO_TERMS,
        r"True, because the longer $w$ is, the more its objective rises with $\lambda$.",
        {
            r"True, because the optimal $w$ is always proportional to $1 / \lambda$.": (
                r"On separable data, does $w$ grow without limit as $\lambda$ tends to 0?"
            ),
            r"False, because a larger $\lambda$ gives a larger margin, and so a longer $w$.": (
                "How is the margin related to the length of $w$?"
            ),
            r"False, because a larger $\lambda$ means a larger $C$, and so less regularisation.": (
                r"Which term does $\lambda$ multiply, and which does $C$ multiply?"
            ),
        },
        r"""
        The claim is true. Let $\lambda_1 \lt \lambda_2$. Write $N_1$ and $N_2$ for
        $\lVert w \rVert^2$ at the two solutions, and $L_1$ and $L_2$ for their mean losses. Each
        is optimal for its own $\lambda$, so $\lambda_1 N_1 + L_1 \le \lambda_1 N_2 + L_2$ and
        $\lambda_2 N_2 + L_2 \le \lambda_2 N_1 + L_1$. Add these to get
        $(\lambda_2 - \lambda_1)(N_2 - N_1) \le 0$. So $N_2 \le N_1$.
        """,
    )


def repeating_the_data(r: Random) -> Claim:
    k = r.randint(2, 5)
    return Claim(
        rf"In the lambda form with a fixed $\lambda \gt 0$, using every training point {k} times "
        "does not change the optimal $w$.",
        LAMBDA_FORM,
        "True, because the mean loss of every classifier stays the same.",
        {
            "True, because a copy of a training point never affects an SVM.": (
                "If only one misclassified point is copied, does its loss keep the same weight?"
            ),
            f"False, because the loss term becomes {k} times as large.": (
                "That happens in the sum form. What does the lambda form divide by?"
            ),
            f"False, because the regulariser has {k} times as many terms.": (
                "The regulariser has a term for each feature, not for each point."
            ),
        },
        f"""
        The claim is true. The sum of the losses and the number of points are both multiplied by
        {k}, so the mean loss is the same function as before. So is the regulariser. In the sum
        form, the same change would act like multiplying $C$ by {k}.
        """,
    )


def length_of_w_is_bounded(r: Random) -> Claim:
    length = r.choice([2, 5, 10])
    return Claim(
        rf"In the lambda form with $\lambda = {1 / length**2}$, the optimal $w$ has "
        rf"$\lVert w \rVert \le {length}$, whatever the training data is.",
        TWO_TERMS,
        "True, because the minimum of $J$ is at most its value at $w = 0$ and $b = 0$.",
        {
            "True, because the hinge loss of a point is at most 1, for every $w$ and $b$.": (
                "What is the hinge loss at $z = -3$?"
            ),
            "False, because two close points of different classes force $w$ to be long.": (
                "They do for the hard margin. What else can the soft margin do with them?"
            ),
            "False, because the optimal $w$ grows without limit as more points are added.": (
                "The loss term is a mean. How large is it at $w = 0$ and $b = 0$?"
            ),
        },
        rf"""
        The claim is true. At $w = 0$ and $b = 0$, every hinge loss is 1, so $J = 1$. The minimum
        is no larger, and no loss is negative. So $\lambda \lVert w \rVert^2 \le 1$, which gives
        $\lVert w \rVert \le 1 / \sqrt{{{1 / length**2}}} = {length}$.
        """,
    )


POOL = [
    correct_means_no_loss,
    fewest_mistakes,
    scaling_keeps_the_loss,
    adding_a_point_with_no_loss,
    hinge_bounds_the_error,
    larger_lambda_shortens_w,
    repeating_the_data,
    length_of_w_is_bounded,
]
