"""Claims on chapter 4: basis functions."""

from fractions import Fraction
from math import comb
from random import Random

from lecturelib.questions import Claim, Question, judge_one, question
from lecturelib.questions.bank.chapter_03 import on_a_line
from lecturelib.questions.bank.chapter_04 import COST, FEATURE_MAPS, INNER_PRODUCT, PHI, QUADRATIC
from lecturelib.questions.bank.exact_svm import Sample
from lecturelib.questions.bank.graphs import graphs
from lecturelib.questions.notation import linear, tex


@question("True or false: feature maps", chapter=4, section=FEATURE_MAPS, minutes=2, points=1)
def claims_on_feature_maps(r: Random) -> Question:
    return judge_one(r, POOL)


def linear_map_separates(r: Random) -> Claim:
    a, c = r.randint(1, 3), r.randint(1, 3)
    data = Sample.of([((a, c), 1), ((-a, -c), 1), ((a, -c), -1), ((-a, c), -1)])
    return Claim(
        "Every training set of distinct points becomes linearly separable under some map "
        r"$\phi(x) = A x$, if the matrix $A$ may have any number of rows.",
        FEATURE_MAPS,
        r"False, because $\langle w, A x \rangle + b$ is still a linear classifier in $x$.",
        {
            "False, because no feature map can separate data that was not separable before.": (
                "Think of the two rings and the squared distance from their centre."
            ),
            "True, because any $n$ points are separable in a space of at least $n$ dimensions.": (
                "Three points on a line stay on a line, however large the space around it is."
            ),
            "True, because $A$ can stretch the space until the classes are far apart.": (
                "If a point is between two others, is it still between them after stretching?"
            ),
        },
        rf"""
        The claim is false. We have $\langle w, A x \rangle = \langle A^\top w, x \rangle$, so the
        map gives no new classifier. Take these points.

        {data.table()}

        For every $A$, $w$ and $b$, the values of $f$ at A and D add up to $2 b$, and so do those at
        B and C. The first sum must be positive and the second negative, which is impossible.
        """,
        data.figure(),
        {"X": list(data.points.values()), "y": list(data.labels.values())},
    )


def quadratic_map_separates(r: Random) -> Claim:
    slope, start = r.choice([-1, 0, 1]), r.randint(-1, 1)
    places = sorted(r.sample(range(-3, 4), 4))
    data = Sample.of(((t, slope * t + start), (-1) ** i) for i, t in enumerate(places))
    return Claim(
        f"With the map {PHI} and an offset, every training set of distinct points in the plane is "
        "linearly separable.",
        QUADRATIC,
        "False, because along a straight line, $f$ can change its sign at most twice.",
        {
            "False, because the decision boundary is still a straight line in the plane.": (
                "It is a hyperplane in the feature space. What is it in the plane?"
            ),
            "True, because different points always have different feature vectors.": (
                "They do. But are different vectors always linearly separable?"
            ),
            "True, because a conic can be bent to pass between any two classes.": (
                "A conic has only six coefficients. How often can it cross a straight line?"
            ),
        },
        f"""
        The claim is false. These points lie on the line
        $x_2 = {linear([slope, start], ["x_1", ""])}$, and their labels alternate.

        {data.table()}

        Along that line, $f$ is a polynomial in $x_1$ of degree at most 2. It would have to change
        its sign three times, but it has at most two roots.
        """,
        data.figure(),
        {"X": list(data.points.values()), "y": list(data.labels.values())},
    )


def more_features_never_hurt(r: Random) -> Claim:
    t = r.randint(1, 3)
    new, scale = -t - r.randint(1, 2), Fraction(2, t + t**3)
    w = (scale, scale * t)
    f = w[0] * new + w[1] * new**2 - 1
    return Claim(
        "Adding features to a hard-margin SVM with an offset never raises its test error.",
        COST,
        "False, because training can give the new features weights that do not generalise.",
        {
            "False, because the new features can make the training set non-separable.": (
                "Is the old separating hyperplane still available?"
            ),
            "True, because the SVM gives the weight 0 to every feature that it does not need.": (
                "The SVM uses any feature that makes the margin on the training set larger."
            ),
            "True, because the margin cannot shrink, and the margin fixes the test error.": (
                "The margin cannot shrink. But it is measured on the training set alone."
            ),
        },
        rf"""
        The claim is false. Let the true label be $+1$ exactly when $x \gt {tex(Fraction(t, 2))}$,
        and train on these two points.

        {on_a_line([0, t], [-1, 1])}

        With $x$ as the only feature, the SVM puts its boundary halfway, and makes no test error.
        With $\phi(x) = (x, x^2)$, the vector $w$ is parallel to the difference of the two feature
        vectors, ${tex((t, t**2))}$. This gives $f(x) = {linear([*w, -1], ["x", "x^2", ""])}$. The
        test point ${new}$ has the label $-1$, but $f({new}) = {tex(f)} \gt 0$.
        """,
        graphs(
            f"A straight f and a parabola. Only the parabola is positive at the test point {new}.",
            {"x alone": lambda v: 2 * v / t - 1, "x and x²": lambda v: w[0] * v + w[1] * v**2 - 1},
            (new - 0.5, t + 0.5),
            ("x", "f(x)"),
            points=[(0, 0, -1), (t, 0, 1)],
            dots=[(new, f), (new, Fraction(2 * new, t) - 1)],
        ),
        {"t": t, "new": new, "w": w},
    )


def features_grow_in_proportion(r: Random) -> Claim:
    d, p = r.randint(3, 10), r.randint(2, 3)
    few, many = comb(d + p, p), comb(2 * d + p, p)
    return Claim(
        f"For the polynomial feature map of degree {p}, doubling the number of coordinates $d$ at "
        "most doubles the number of features.",
        COST,
        f"False, because the number of features grows like $d^{p}$.",
        {
            f"False, because the number of features grows like ${p}^d$.": (
                r"Write out $\binom{d + p}{p}$ for this degree. What kind of function of $d$ is it?"
            ),
            f"True, because each coordinate gives {p} features, its powers.": (
                "What about the products of different coordinates?"
            ),
            "True, because the new coordinates have as many monomials as the old.": (
                "A monomial can contain both an old and a new coordinate."
            ),
        },
        rf"""
        The claim is false. With {d} coordinates, there are $\binom{{{d + p}}}{{{p}}} = {few}$
        features. With {2 * d}, there are $\binom{{{2 * d + p}}}{{{p}}} = {many} \gt 2 \cdot {few}$.
        For a large $d$, doubling $d$ multiplies the number by about $2^{p} = {2**p}$.
        """,
        given={"d": d, "p": p, "counts": (few, many)},
    )


def training_stays_convex(r: Random) -> Claim:
    phi = r.choice([r"(x, \sin x)", r"(x, x^3)", r"(\cos x, \sin x)", "(x, e^{-x^2})"])
    return Claim(
        rf"With the feature map $\phi(x) = {phi}$, every local minimum of the SVM's objective in "
        "the lambda form is a global minimum.",
        FEATURE_MAPS,
        "True, because $f(x)$ is linear in the unknowns $w$ and $b$.",
        {
            "True, because each basis function is a convex function of $x$.": (
                "Look at the graph of the second basis function. And is $x$ an unknown?"
            ),
            "False, because a basis function is not a convex function of $x$.": (
                "With respect to which variables do we minimise?"
            ),
            "False, because training must also learn the basis functions.": (
                "When are the basis functions chosen?"
            ),
        },
        r"""
        The claim is true. The vectors $\phi(x_i)$ are fixed before training. So each agreement is
        linear in $(w, b)$, each hinge loss is convex in $(w, b)$, and so is the objective. Every
        local minimum of a convex function is global. The shape of $\phi$ does not matter.
        """,
    )


def more_features_lower_the_objective(r: Random) -> Claim:
    return Claim(
        r"Keep the training set and $\lambda$ fixed. Adding a feature to $\phi$ never raises the "
        "minimum of the objective in the lambda form.",
        FEATURE_MAPS,
        "True, because the old solution is still available, with a new weight of 0.",
        {
            "True, because a new feature lowers the hinge loss of every training point.": (
                "Consider a feature that is 0 at every point."
            ),
            "False, because the regulariser has one more term, which is always positive.": (
                "Must the new weight differ from 0?"
            ),
            "False, because a feature that is only noise makes the model overfit.": (
                "Overfitting concerns new data. On which data is the objective computed?"
            ),
        },
        r"""
        The claim is true. Take the old solution, and give the new feature the weight 0. This
        changes neither $\lVert w \rVert^2$ nor any loss. The new minimum is at most this value.
        The test error can still rise.
        """,
    )


def high_degree_separates(r: Random) -> Claim:
    n = r.randint(4, 9)
    return Claim(
        rf"With the map $\phi(x) = (x, x^2, \dots, x^{n - 1})$ and an offset, any {n} distinct "
        "points on a line are linearly separable, whatever their labels are.",
        COST,
        f"True, because a polynomial of degree {n - 1} can take any values at {n} points.",
        {
            f"True, because any {n} distinct vectors in {n - 1} dimensions are separable.": (
                "Think of three vectors on one straight line, with alternating labels."
            ),
            f"False, because alternating labels need {n} changes of sign.": (
                f"How many gaps are there between {n} points?"
            ),
            f"False, because the {n - 1} weights are too few for {n} constraints.": (
                "The offset is also an unknown."
            ),
        },
        rf"""
        The claim is true. The function $f$ can be any polynomial of degree at most {n - 1}. One of
        these passes through the {n} points $(x_i, y_i)$, and so gives every point the agreement 1.
        Random labels are separated just as well, so a training error of 0 says little here.
        """,
    )


def root_two_keeps_the_boundaries(r: Random) -> Claim:
    c = r.randint(3, 9)
    return Claim(
        rf"In the map {PHI}, replacing $\sqrt{{2}}$ by {c} does not change which decision "
        "boundaries can be written with some $w$ and $b$.",
        INNER_PRODUCT,
        "True, because the third weight can be rescaled to give the same $f$.",
        {
            "True, because the inner products of the feature vectors stay the same.": (
                "Work out the product of the third features of two points."
            ),
            r"False, because the boundary is a conic only with the factor $\sqrt{2}$.": (
                "Write out $f(x) = 0$ with the new factor. What is its degree?"
            ),
            "False, because the regulariser gives the same boundary another penalty.": (
                "That can change which boundary is optimal. Does it change which are possible?"
            ),
        },
        rf"""
        The claim is true. Multiply $w_3$ by $\sqrt{{2}} / {c}$, and $f$ is the same function as
        before. But $\lVert w \rVert^2$ changes, so training may choose another boundary. The factor
        $\sqrt{{2}}$ is there to give the inner product a short formula.
        """,
    )


POOL = [
    linear_map_separates,
    quadratic_map_separates,
    more_features_never_hurt,
    features_grow_in_proportion,
    training_stays_convex,
    more_features_lower_the_objective,
    high_degree_separates,
    root_two_keeps_the_boundaries,
]
