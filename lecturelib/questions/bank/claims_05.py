"""Claims on chapter 5: the representer theorem and kernels."""

from fractions import Fraction
from random import Random

from lecturelib.questions import Claim, Question, judge_one, need, question
from lecturelib.questions.bank.chapter_05 import INNER, KERNELS, TRICK, TWO_KERNELS
from lecturelib.questions.bank.figures_05 import obtuse_angle
from lecturelib.questions.bank.graphs import graphs
from lecturelib.questions.notation import dot, linear, products, tex


@question("True or false: kernels", chapter=5, section=KERNELS, minutes=2, points=1)
def claims_on_kernels(r: Random) -> Question:
    return judge_one(r, POOL)


def values_are_positive(r: Random) -> Claim:
    u, v = ((sign * r.randint(1, 3), r.randint(-3, 3)) for sign in (1, -1))
    need(dot(u, v) < 0)
    return Claim(
        r"Every kernel has $K(x, x') \ge 0$ for all points $x$ and $x'$.",
        KERNELS,
        "False, because two feature vectors can form an angle of more than 90 degrees.",
        {
            "False, because $K(x, x)$ is negative if the features of $x$ are negative.": (
                "$K(x, x)$ is a sum of squares."
            ),
            "True, because a positive semi-definite matrix has no negative entry.": (
                r"Positive semi-definite means $a^\top K a \ge 0$. It is not about each entry."
            ),
            "True, because a kernel value is a squared length in the feature space.": (
                "That holds when the two points are the same. What if they differ?"
            ),
        },
        rf"""
        The claim is false. Take the linear kernel, with $\phi(x) = x$, and the points
        $x = {tex(u)}$ and $x' = {tex(v)}$. Then $K(x, x') = {products(u, v)} = {dot(u, v)}$. Only
        the values $K(x, x)$ are squared lengths, and so are never negative.
        """,
        obtuse_angle(u, v),
        {"u": u, "v": v},
    )


def difference_is_a_kernel(r: Random) -> Claim:
    x = r.randint(2, 3)
    return Claim(
        "If $K_1$ and $K_2$ are kernels, then so is $K_1 - K_2$.",
        KERNELS,
        "False, because the difference can be negative at $x = x'$.",
        {
            "False, because the difference need not be symmetric.": (
                "Swap $x$ and $x'$ in both kernels. Does anything change?"
            ),
            r"True, because its feature map is $\phi_1(x) - \phi_2(x)$.": (
                "Expand the inner product of two such vectors. Which terms do you get?"
            ),
            "True, because every linear combination of kernels is a kernel.": (
                "Is $-1$ times a kernel a kernel?"
            ),
        },
        rf"""
        The claim is false. For numbers, $K_1(x, x') = x x'$ and $K_2(x, x') = (x x')^2$ are
        kernels, with the features $x$ and $x^2$. At $x = x' = {x}$, their difference is
        ${x**2} - {x**4} = {x**2 - x**4}$. But a kernel has $K(x, x) = \lVert \phi(x) \rVert^2$,
        which is never negative.
        """,
        graphs(
            f"The difference of the kernels at x' = x, against x. It is negative at x = {x}.",
            {"K₁(x, x) − K₂(x, x)": lambda v: v**2 - v**4},
            (0, 1.03 * x),
            ("x", "value"),
            dots=[(x, x**2 - x**4)],
        ),
        {"x": x},
    )


def margins_across_kernels(r: Random) -> Claim:
    t, c = r.randint(1, 4), r.randint(2, 5)
    return Claim(
        "Two hard-margin SVMs with an offset use different kernels on the same training set. The "
        "one with the larger margin in its feature space has the lower test error.",
        KERNELS,
        "False, because scaling a kernel changes the margin but no prediction.",
        {
            "False, because every hard-margin SVM has a margin of exactly 1.": (
                "The smallest agreement is 1. The margin is a distance."
            ),
            "True, because a larger margin means a shorter $w$, and so a simpler model.": (
                "The two vectors $w$ are in different spaces. Is the unit of length the same?"
            ),
            "True, because both margins are measured on the same training points.": (
                "They are measured between feature vectors. Are those the same?"
            ),
        },
        rf"""
        The claim is false. Take the point ${-t}$ with label $-1$, and the point ${t}$ with label
        $+1$. With $K(x, x') = x x'$, the margin is {t}. The kernel ${c**2} x x'$ has the feature
        ${c} x$, so its margin is ${c} \cdot {t} = {c * t}$. Both SVMs have
        $f(x) = {linear([Fraction(1, t)], "x")}$, so their test errors are equal.

        A margin means something only in relation to the lengths of the feature vectors.
        """,
        given={"t": t, "c": c},
    )


def coefficients_are_unique(r: Random) -> Claim:
    p, q = r.sample(range(1, 6), 2)
    near = min(p, q)
    w = Fraction(1, near)
    first, second = (w / p, 0), (0, -w / q)
    return Claim(
        r"In the lambda form with $\lambda \gt 0$ and no offset, only one vector $a$ minimises the "
        "objective of a kernel SVM.",
        TRICK,
        "False, because different $a$ give the same $w$ if the feature vectors are dependent.",
        {
            "False, because several different vectors $w$ can minimise the objective.": (
                r"The term $\lambda \lVert w \rVert^2$ is strictly convex in $w$."
            ),
            "True, because the optimal $w$ is unique, and $w$ determines its coefficients.": (
                "In how many ways can a vector in the plane be written with three other vectors?"
            ),
            r"True, because $a^\top K a$ is strictly convex for every Gram matrix $K$.": (
                r"Can $a^\top K a$ be 0 for an $a$ that is not 0?"
            ),
        },
        rf"""
        The claim is false. Take the linear kernel, the point $x_1 = {p}$ with label $+1$, and the
        point $x_2 = {-q}$ with label $-1$. For $\lambda = \frac{{1}}{{10}}$, the optimum is
        $w = {tex(w)}$, which puts the nearer point on its margin boundary. Both
        $a = {tex(first)}$ and $a = {tex(second)}$ give $w = a_1 x_1 + a_2 x_2 = {tex(w)}$. So both
        minimise the objective. The function $f$ is unique, but its coefficients need not be.
        """,
        given={"x": (p, -q), "coefficients": (first, second)},
    )


def sum_is_a_kernel(r: Random) -> Claim:
    c = r.randint(2, 9)
    return Claim(
        f"If $K_1$ and $K_2$ are kernels, then so is $K_1 + {c} K_2$.",
        KERNELS,
        "True, because we can join the two lists of features, after rescaling one.",
        {
            rf"True, because its feature map is the sum $\phi_1(x) + \sqrt{{{c}}} \phi_2(x)$.": (
                "Expand the inner product of two such sums. There are mixed terms."
            ),
            "False, because the two feature spaces may have different dimensions.": (
                "Must the two feature vectors be added, or can they be combined in another way?"
            ),
            "False, because the sum can exceed 1, which a kernel value cannot.": (
                "That limit holds for the RBF kernel. Does it hold for the linear kernel?"
            ),
        },
        rf"""
        The claim is true. Let $\phi(x)$ list the entries of $\phi_1(x)$, and then those of
        $\sqrt{{{c}}} \phi_2(x)$. In $\langle \phi(x), \phi(x') \rangle$, the first entries give
        $K_1(x, x')$, and the others give ${c} K_2(x, x')$.
        """,
    )


def rbf_separates(r: Random) -> Claim:
    return Claim(
        r"Every training set of distinct points is linearly separable in the feature space of the "
        r"RBF kernel, once $\gamma$ is large enough.",
        TWO_KERNELS,
        "True, because the Gram matrix tends to the identity matrix.",
        {
            "True, because every entry of the Gram matrix tends to 1.": (
                r"What happens to $\exp(-\gamma d^2)$ for a distance $d \gt 0$?"
            ),
            "False, because random labels leave no pattern that could be learned.": (
                "The claim is about the training set, not about new points."
            ),
            "False, because all the feature vectors have the same length.": (
                "They do. Can vectors of the same length still point in different directions?"
            ),
        },
        r"""
        The claim is true. As $\gamma$ grows, $K(x_i, x_j)$ tends to 0 for different points, while
        $K(x_i, x_i) = 1$. Take $a_i = y_i$ and no offset. Then $f(x_i)$ tends to $y_i$, so every
        point is classified correctly. This works for random labels too, so it says nothing about
        the test error.
        """,
    )


def rbf_ignores_a_shift(r: Random) -> Claim:
    return Claim(
        r"An SVM in the lambda form has the RBF kernel, no offset, and fixed $\gamma$ and "
        r"$\lambda$. Adding the same vector to every training point and every test point, and "
        "training again, changes no prediction.",
        TWO_KERNELS,
        "True, because the kernel depends only on the differences of points.",
        {
            "True, because no kernel changes when both its points are shifted.": (
                f"Try the linear kernel, ${INNER}$."
            ),
            "False, because with no offset the boundary must pass through $x = 0$.": (
                "It passes through the origin of the feature space. Is that the image of $x = 0$?"
            ),
            "False, because points far from the origin have kernel values near 0.": (
                "Which distance occurs in the kernel?"
            ),
        },
        r"""
        The claim is true. A shift does not change any $\lVert x - x' \rVert$, so it changes no
        kernel value. Training and prediction use the points only through kernel values. With the
        linear or the polynomial kernel and no offset, a shift can change the predictions.
        """,
    )


def scaling_the_kernel(r: Random) -> Claim:
    c = r.randint(2, 9)
    return Claim(
        rf"In the lambda form with no offset, multiplying both the kernel and $\lambda$ by {c} "
        "does not change the trained function $f$.",
        TRICK,
        f"True, because dividing $a$ by {c} then gives the same losses and the same penalty.",
        {
            "True, because neither of the two changes has any effect on $f$ by itself.": (
                r"What does a larger $\lambda$ do to $w$?"
            ),
            f"False, because the best $a$ stays the same, so $f$ is multiplied by {c}.": (
                "The objective has changed. Why should the same $a$ minimise it?"
            ),
            f"False, because each $f$ now has a penalty that is {c**2} times as large.": (
                "That holds for the same $a$. But the same $a$ now gives another $f$."
            ),
        },
        rf"""
        The claim is true. With the kernel ${c} K$, the coefficients $a / {c}$ give the same $f$ as
        before, and so the same losses. Their penalty is
        ${c} \lambda (a / {c})^\top ({c} K) (a / {c}) = \lambda a^\top K a$. So every $f$ has the
        same objective as before, and the same one is best.
        """,
    )


POOL = [
    values_are_positive,
    difference_is_a_kernel,
    margins_across_kernels,
    coefficients_are_unique,
    sum_is_a_kernel,
    rbf_separates,
    rbf_ignores_a_shift,
    scaling_the_kernel,
]
