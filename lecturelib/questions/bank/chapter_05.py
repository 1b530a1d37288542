"""Questions on chapter 5: the representer theorem and kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np

from lecturelib.questions import Choice, Question, need, number, question
from lecturelib.questions.bank.chapter_03 import hinge, mean, mean_written_out
from lecturelib.questions.bank.figures_05 import FITS, four_fits, wavy_classes
from lecturelib.questions.bank.graphs import graphs
from lecturelib.questions.notation import (
    Exact,
    Vector,
    dot,
    factor,
    linear,
    listed,
    minus,
    products,
    squared,
    table,
    tex,
    times,
    total,
)

THEOREM = "The representer theorem"
KERNELS = "Kernels"
TRICK = "The kernel trick"
TWO_KERNELS = "The polynomial kernel and the RBF kernel"
INNER = r"\langle x, x' \rangle"
DISTANCE = r"\lVert x - x' \rVert^2"


@dataclass(frozen=True)
class Polynomial:
    """The kernel (⟨x, x′⟩ + c)²."""

    c: int

    def __call__(self, u: Vector, v: Vector) -> Exact:
        return (dot(u, v) + self.c) ** 2

    def __str__(self) -> str:
        return f"$K(x, x') = ({INNER} + {self.c})^2$"

    def at(self, u: Vector, v: Vector) -> str:
        """The computation of K(u, v), written out."""
        return f"({products(u, v)} + {self.c})^2 = {self(u, v)}"


@dataclass(frozen=True)
class Gaussian:
    """The RBF kernel with γ = ln 2, whose values on a grid are fractions."""

    def __call__(self, u: Vector, v: Vector) -> Exact:
        return Fraction(1, 2 ** int(dot(minus(u, v), minus(u, v))))

    def __str__(self) -> str:
        return rf"$K(x, x') = 2^{{-{DISTANCE}}}$ (the RBF kernel with $\gamma = \ln 2$)"

    def at(self, u: Vector, v: Vector) -> str:
        """The computation of K(u, v), written out."""
        return f"2^{{-({' + '.join(map(squared, minus(u, v)))})}} = {tex(self(u, v))}"


KERNEL_POOL: list[Polynomial | Gaussian] = [*map(Polynomial, [1, 2, 3]), Gaussian(), Gaussian()]


def _points(r: Random, n: int, reach: int = 2) -> list[Vector]:
    steps = range(-reach, reach + 1)
    return r.sample([(u, v) for u in steps for v in steps if u or v], n)


def _matrix(K: Sequence[Sequence[Exact]]) -> str:
    names = [f"$x_{i + 1}$" for i in range(len(K))]
    return table(["$K$", *names], [[name, *row] for name, row in zip(names, K, strict=True)])


def _sum_of_products(a: Sequence[Exact], values: Sequence[Exact], b: Exact) -> str:
    return f"{products(a, values)} + {factor(b)} = {tex(dot(a, values) + b)}"


@question("A Gram matrix", chapter=5, section=KERNELS, minutes=3, points=3)
def gram_matrix(r: Random) -> Question:
    kernel, (u, v) = Polynomial(r.randint(1, 3)), _points(r, 2)
    a = (r.choice([1, 2]), r.choice([-2, -1]))
    K = [[kernel(p, q) for q in (u, v)] for p in (u, v)]
    need(K[0][1] > 0 and K[0][0] + K[1][1] < 90)
    diagonal, mixed = a[0] ** 2 * K[0][0] + a[1] ** 2 * K[1][1], a[0] * a[1] * K[0][1]
    entries = {
        f"K{i}2": number(
            f"What is the entry $K_{{{i}2}}$ of the Gram matrix?",
            kernel(p, v),
            "The entry in row $i$ and column $j$ is $K(x_i, x_j)$.",
            (
                "linear",
                dot(p, v),
                "That is the inner product of the points, not of their features.",
            ),
            ("constant-outside", dot(p, v) ** 2 + kernel.c, "Add the constant before you square."),
        )
        for i, p in [(1, u), (2, v)]
    }
    w = linear(a, [r"\phi(x_1)", r"\phi(x_2)"])
    length = number(
        rf"What is $\lVert w \rVert^2$ for $w = {w}$?",
        diagonal + 2 * mixed,
        r"Expand $\langle w, w \rangle$. Each term contains an entry of the Gram matrix.",
        ("diagonal", diagonal, "The two feature vectors are not orthogonal."),
        ("mixed-once", diagonal + mixed, "Both $K_{12}$ and $K_{21}$ occur in the sum."),
        ("coefficients", dot(a, a), r"That is $\lVert a \rVert^2$, not $\lVert w \rVert^2$."),
    )
    terms = products([a[0] ** 2, 2 * a[0] * a[1], a[1] ** 2], [K[0][0], K[0][1], K[1][1]])
    return Question(
        statement=rf"""
            The kernel {kernel} has the feature map $\phi$. The training points are
            $x_1 = {tex(u)}$ and $x_2 = {tex(v)}$.
        """,
        parts={**entries, "length": length},
        solution=rf"""
            The entries are $K_{{11}} = {kernel.at(u, u)}$, $K_{{12}} = {kernel.at(u, v)}$ and
            $K_{{22}} = {kernel.at(v, v)}$. The matrix is symmetric.

            {_matrix(K)}

            With $a = {tex(a)}$, we have
            $\lVert w \rVert^2 = a^\top K a = a_1^2 K_{{11}} + 2 a_1 a_2 K_{{12}} + a_2^2 K_{{22}}$.
            This is ${terms} = {length.value}$.
        """,
        given={"X": [u, v], "a": a, "c": kernel.c},
    )


@question("The features of a kernel", chapter=5, section=TWO_KERNELS, minutes=3, points=3)
def features_of_a_kernel(r: Random) -> Question:
    gamma, c, extra = r.randint(1, 5), r.randint(1, 6), r.randint(0, 7)
    square = f"({linear([gamma, c], [INNER, ''])})^2"
    cross, first = 2 * gamma**2, 2 * gamma * c + extra
    expand = r"Expand the kernel, and compare it with $\langle \phi(x), \phi(x') \rangle$."
    return Question(
        statement=rf"""
            For points $x = (x_1, x_2)$ in the plane, let
            $K(x, x') = {linear([1, extra], [square, INNER])}$.
            For suitable numbers $p$, $q$, $s$ and $t$, this is the kernel of the feature map
            $\phi$ with these six basis functions: $\sqrt{{p}} x_1^2$, $\sqrt{{p}} x_2^2$,
            $\sqrt{{q}} x_1 x_2$, $\sqrt{{s}} x_1$, $\sqrt{{s}} x_2$ and $\sqrt{{t}}$.
        """,
        parts={
            "q": number(
                "What is $q$?",
                cross,
                expand,
                ("mixed-once", gamma**2, "The square of a sum has its mixed term twice."),
                ("not-squared", 2 * gamma, "The factor of the inner product is squared too."),
            ),
            "s": number(
                "What is $s$?",
                first,
                expand,
                ("mixed-once", gamma * c + extra, "The square of a sum has its mixed term twice."),
                ("only-square", first - extra, "The term outside the square contributes too."),
            ),
            "t": number(
                "What is $t$?",
                c**2,
                expand,
                ("root", c, r"That is the feature $\sqrt{t}$ itself."),
            ),
        },
        solution=rf"""
            Expand the square:
            $K(x, x') = {linear([gamma**2, first, c**2], [INNER + "^2", INNER, ""])}$.

            Here ${INNER} = x_1 x'_1 + x_2 x'_2$, and its square is
            $(x_1 x'_1)^2 + (x_2 x'_2)^2 + 2 x_1 x_2 x'_1 x'_2$.

            In $\langle \phi(x), \phi(x') \rangle$, each square root is multiplied by itself. So
            compare the coefficients: $p = {gamma**2}$, $q = 2 \cdot {gamma**2} = {cross}$,
            $s = {first}$ and $t = {c**2}$.
        """,
        given={"gamma": gamma, "c": c, "extra": extra},
    )


@question("A prediction with a kernel", chapter=5, section=TRICK, minutes=4, points=3)
def kernel_prediction(r: Random) -> Question:
    kernel = r.choice(KERNEL_POOL)
    x, *X = _points(r, 5, reach=1 if isinstance(kernel, Gaussian) else 2)
    p, q, sign = r.randint(1, 3), r.randint(1, 3), r.choice([-1, 1])
    a, b = r.sample([sign * p, sign * q, -sign * (p + q), 0], 4), r.choice([-2, -1, 1, 2])
    support = [i for i in range(4) if a[i]]
    used, values = [a[i] for i in support], [kernel(X[i], x) for i in support]
    f, first, y = dot(used, values) + b, support[0], r.choice([-1, 1])
    need(f != 0 and f.denominator <= 16 and max(values) <= 16 and y * f < 2)
    rows = [[i + 1, X[i], a[i]] for i in range(4)]
    steps = "\n".join(f"- $K(x_{i + 1}, x) = {kernel.at(X[i], x)}$" for i in support)
    return Question(
        statement=rf"""
            A classifier uses the kernel {kernel}. It has $w = \sum_i a_i \phi(x_i)$ with the
            coefficients below, and the offset $b = {b}$. A new point is $x = {tex(x)}$.

            {table(["$i$", "$x_i$", "$a_i$"], rows)}
        """,
        parts={
            "kernel": number(
                f"What is $K(x_{first + 1}, x)$?",
                values[0],
                "Put the training point and the new point into the formula of the kernel.",
                ("linear", dot(X[first], x), "That is the inner product of the points themselves."),
            ),
            "score": number(
                "What is $f(x)$?",
                f,
                r"Put the sum for $w$ into $\langle w, \phi(x) \rangle + b$.",
                ("no-offset", f - b, "You left out the offset $b$."),
                (
                    "no-signs",
                    dot(map(abs, used), values) + b,
                    "Each coefficient $a_i$ already includes the sign of its label. Keep it.",
                ),
            ),
            "loss": number(
                f"The label of the new point is ${y:+}$. What is its hinge loss?",
                hinge(y * f),
                "The hinge loss depends only on the agreement, as it does with no kernel.",
                ("no-label", hinge(f), "Multiply $f(x)$ by the label to get the agreement."),
                ("no-margin", max(0, -y * f), "The loss starts at the agreement 1, not at 0."),
            ),
        },
        solution=rf"""
            We have $f(x) = \sum_i a_i K(x_i, x) + b$. A point with $a_i = 0$ is not needed.

            {steps}

            So $f(x) = {_sum_of_products(used, values, b)}$, and the predicted label is
            ${1 if f > 0 else -1:+}$. The agreement is ${tex(y * f)}$, so the hinge loss is
            $\max(0, 1 - {factor(y * f)}) = {tex(hinge(y * f))}$.
        """,
        given={"X": X, "a": a, "b": b, "x": x, "y": y, "kernel": kernel},
    )


@question("The objective with a kernel", chapter=5, section=TRICK, minutes=4, points=3)
def kernel_objective(r: Random) -> Question:
    features = [r.choices([-1, 0, 1, 1], k=4) for _ in range(3)]
    K = [[dot(u, v) for v in features] for u in features]
    y = r.sample([1, -1, r.choice([-1, 1])], 3)
    a, lam = [Fraction(label * r.randint(1, 2), 2) for label in y], Fraction(1, r.choice([2, 3, 6]))
    f = [dot(row, a) for row in K]
    z = [label * score for label, score in zip(y, f, strict=True)]
    losses, length = [hinge(each) for each in z], dot(a, f)
    need(all(K[i][i] for i in range(3)) and K[0][1] and K[1][2] and min(z) < 1 < max(z))
    J = lam * length + mean(losses)
    rows = [[i + 1, f[i], z[i], losses[i]] for i in range(3)]
    return Question(
        statement=rf"""
            Three training points have the labels $y = {tex(y)}$ and the Gram matrix below.
            Consider $w = \sum_i a_i \phi(x_i)$ with $a = {tex(a)}$, and no offset.

            {_matrix(K)}
        """,
        parts={
            "score": number(
                "What is $f(x_2)$?",
                f[1],
                "The kernel values of a training point form one row of the Gram matrix.",
                ("own-term", a[1] * K[1][1], "Every training point contributes to $f(x_2)$."),
                ("labels-twice", dot(K[1], map(abs, a)), "$a$ already includes the labels' signs."),
            ),
            "length": number(
                r"What is $\lVert w \rVert^2$?",
                length,
                r"Expand $\langle w, w \rangle$. Each term contains an entry of the Gram matrix.",
                ("coefficients", dot(a, a), r"That is $\lVert a \rVert^2$."),
                ("scores", dot(f, f), r"That is $\lVert K a \rVert^2$, which has $K$ twice."),
            ),
            "objective": number(
                rf"What is the objective $J$ of the lambda form, for $\lambda = {tex(lam)}$?",
                J,
                r"Add $\lambda \lVert w \rVert^2$ to the mean hinge loss of the three points.",
                ("sum", lam * length + sum(losses), "The lambda form uses the mean of the losses."),
            ),
        },
        solution=rf"""
            The values of $f$ at the training points are the entries of $K a$. For example,
            $f(x_2) = {products(K[1], a)} = {tex(f[1])}$.

            {table(["$i$", "$f(x_i)$", "$z_i$", "hinge loss"], rows)}

            We can use these values again:
            $\lVert w \rVert^2 = a^\top (K a) = {products(a, f)} = {tex(length)}$.

            So $J = {tex(lam)} \cdot {tex(length)} + {mean_written_out(losses)} = {tex(J)}$.
        """,
        given={"features": features, "y": y, "a": a, "lam": lam},
    )


@question("A distance in the feature space", chapter=5, section=KERNELS, minutes=4, points=4)
def distance_in_feature_space(r: Random) -> Question:
    kernel = r.choice(KERNEL_POOL)
    u, v = _points(r, 2)
    own, mixed = kernel(u, u) + kernel(v, v), kernel(u, v)
    distance = own - 2 * mixed
    need(mixed >= Fraction(1, 16) and distance <= 60)
    margin = Fraction(distance, 4)  # squared
    return Question(
        statement=rf"""
            The kernel {kernel} has the feature map $\phi$. Take the points $u = {tex(u)}$ and
            $v = {tex(v)}$.
        """,
        parts={
            "distance": number(
                r"What is the squared distance $\lVert \phi(u) - \phi(v) \rVert^2$?",
                distance,
                "Write the squared length as an inner product, and expand it into kernel values.",
                ("inputs", dot(minus(u, v), minus(u, v)), r"That is $\lVert u - v \rVert^2$."),
                ("mixed-once", own - mixed, "The mixed term occurs twice."),
                ("plus", own + 2 * mixed, "Check the sign of the mixed term."),
            ),
            "margin": number(
                "A hard-margin SVM with this kernel and an offset is trained on $u$ and $v$ alone, "
                "with different labels. What is the square of its margin in the feature space?",
                margin,
                "Where does the decision boundary lie between two feature vectors?",
                ("width", distance, "The margin reaches from the decision boundary to one side."),
                ("half", 2 * margin, "Halving a distance does not halve its square."),
            ),
        },
        solution=rf"""
            Expand the square:
            $\lVert \phi(u) - \phi(v) \rVert^2 = K(u, u) + K(v, v) - 2 K(u, v)$.

            - $K(u, u) = {kernel.at(u, u)}$
            - $K(v, v) = {kernel.at(v, v)}$
            - $K(u, v) = {kernel.at(u, v)}$

            So the squared distance is ${tex(own)} - 2 \cdot {tex(mixed)} = {tex(distance)}$.

            The decision boundary lies halfway between the two feature vectors. So the margin is
            half of their distance, and its square is
            $\frac{{1}}{{4}} \cdot {tex(distance)} = {tex(margin)}$.
        """,
        given={"u": u, "v": v, "kernel": kernel},
    )


@question("Four kernels, four pictures", chapter=5, section=TWO_KERNELS, minutes=2, points=3)
def match_pictures_to_kernels(r: Random) -> Question:
    X, y = wavy_classes(r)
    kinds = dict(zip("ABCD", r.sample(list(FITS), 4), strict=True))
    letter = {kind: k for k, kind in kinds.items()}
    hints = {
        "quadratic": "This $f$ is quadratic. How many times can a line cross its boundary?",
        "wide": r"The width of each bell-shaped term of $f$ is about $1 / \sqrt{\gamma}$.",
        "narrow": r"How far does the effect of one training point reach when $\gamma$ is large?",
    }
    gamma = {kind: FITS[kind].gamma for kind in ("wide", "narrow")}
    return Question(
        statement=rf"""
            Four SVMs were trained on the same points, with an offset and little regularisation.
            They use the linear kernel ${INNER}$, the polynomial kernel $({INNER} + 1)^2$, and the
            RBF kernel $\exp(-\gamma {DISTANCE})$ with $\gamma = {gamma["wide"]}$ and with
            $\gamma = {gamma["narrow"]}$. Each panel shows the decision boundary of one of them.
        """,
        parts={
            kind: Choice(
                f"Which panel shows {FITS[kind].name}?", dict.fromkeys(kinds, hint), letter[kind]
            )
            for kind, hint in hints.items()
        },
        solution=rf"""
            - The linear kernel gives a straight line: {letter["linear"]}.
            - The polynomial kernel of degree 2 gives an ellipse or a hyperbola. A
            straight line crosses such a curve at most twice, so the curve cannot follow the waves
            between the classes: {letter["quadratic"]}.
            - The smaller $\gamma$ gives wide terms, which add up to a smooth curve that can follow
            the waves: {letter["wide"]}.
            - With the larger $\gamma$, each training point affects only a small region. Elsewhere
            $f$ is near $b$, so the boundary wraps closely round the points of one class:
            {letter["narrow"]}. This model overfits.
        """,
        figure=four_fits(X, y, kinds),
        given={"X": X, "y": y},
    )


@question("Limits of the RBF kernel", chapter=5, section=TWO_KERNELS, minutes=3, points=3)
def rbf_far_away(r: Random) -> Question:
    x, a = sorted(r.sample(range(-4, 5), 3)), r.choices([-4, -3, -2, -1, 1, 2, 3, 4], k=3)
    b, j, end = Fraction(r.choice([-3, -2, -1, 1, 2, 3]), 2), r.randrange(3), r.choice([0, -1])
    need(a[end] * sum(a) < 0)  # so that adding up the coefficients gives the wrong label
    side = "right" if end else "left"
    nearest = "Every term tends to 0. Which of them does so most slowly?"
    labels = {"$+1$": nearest, "$-1$": nearest}
    label = "$+1$" if a[end] > 0 else "$-1$"
    return Question(
        statement=rf"""
            A classifier for points on a line is $f(x) = \sum_i a_i K(x_i, x) + b$, with the RBF
            kernel $K(x, x') = \exp(-\gamma (x - x')^2)$. It has $\gamma = 1$, $b = {tex(b)}$, and
            these coefficients.

            {table(["$x_i$", *x], [["$a_i$", *a]])}
        """,
        parts={
            "far": number(
                f"To which value does $f(x)$ tend as $x$ moves far to the {side}?",
                b,
                "What happens to each kernel value as the distance grows?",
                ("no-offset", 0, "One term of $f$ does not depend on $x$."),
                ("kernel-one", sum(a) + b, "The kernel is 1 at the distance 0, not far away."),
            ),
            "narrow": number(
                rf"Keep $a$ and $b$ fixed. To which value does $f({x[j]})$ tend as "
                r"$\gamma \to \infty$?",
                a[j] + b,
                "Find the limit of each of the three kernel values at this point.",
                ("all-vanish", b, r"What is $K(x, x)$, for any $\gamma$?"),
                ("no-offset", a[j], "You left out the offset $b$."),
                ("kernel-one", sum(a) + b, r"That is the limit as $\gamma \to 0$."),
            ),
            "label": Choice(
                rf"Keep $a$ and $\gamma = 1$, but set $b = 0$. With no rounding, which label is "
                f"predicted far to the {side}?",
                labels,
                label,
            ),
        },
        solution=rf"""
            Far from all the $x_i$, every kernel value tends to 0. So $f(x)$ tends to
            $b = {tex(b)}$, on both sides.

            As $\gamma$ grows, the kernel value of two different points tends to 0, but
            $K(x, x) = 1$. So $f({x[j]})$ tends to ${total([a[j], b])} = {tex(a[j] + b)}$.

            With $b = 0$, the value of $f$ tends to 0, but it still has a sign. Far to the {side},
            the term of the nearest point, ${x[end]}$, is many times larger than the others. Its
            coefficient is ${a[end]}$, so the predicted label is {label}.
        """,
        solution_figure=graphs(
            f"The graph of f. It has bumps near the three points, and tends to {b} on both sides.",
            {
                "f(x)": lambda v: np.exp(-np.square(np.subtract(x, v))) @ a + float(b),
                "offset b": lambda _: b,
            },
            (-8, 8),
            ("x", "value"),
        ),
        given={"x": x, "a": a, "b": b, "j": j, "side": side},
    )


@question("The part of w outside the span", chapter=5, section=THEOREM, minutes=3, points=3)
def projection_on_the_span(r: Random) -> Question:
    u = r.choice([(1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1), (1, 3), (3, 1)])
    X = [times(t, u) for t in r.sample([-2, -1, 1, 2, 3], 3)]
    along, across = r.choices([-2, -1, 1, 2], k=2)
    inside, outside = times(along, u), times(across, (-u[1], u[0]))
    w = (inside[0] + outside[0], inside[1] + outside[1])
    lam = Fraction(1, r.choice([2, 4, 5, 10]))
    saving = lam * dot(outside, outside)
    side = r.choice([-1, 0, 1])  # of the span, on which the new point lies
    x = minus(times(r.choice([-1, 1] if side else [-3, 4]), u), times(side, (-u[1], u[0])))
    before, after = dot(w, x), dot(inside, x)
    changes = ["It falls.", "It stays the same.", "It rises."]
    change = changes[(after >= before) + (after > before)]
    compare = r"Compare $\langle w, x \rangle$ with $\langle v, x \rangle$. Is $x$ in the span?"
    return Question(
        statement=rf"""
            A linear SVM with no offset uses the lambda form with $\lambda = {tex(lam)}$. The
            training points are {listed(f"${tex(x)}$" for x in X)}. We replace $w = {tex(w)}$ by its
            orthogonal projection $v$ on the span of the training points.
        """,
        parts={
            "projection": number(
                "What is the first coordinate of $v$?",
                inside[0],
                "The span is a line. Take a vector $u$ along it, and find the multiple of $u$ for "
                "which $w - v$ is orthogonal to $u$.",
                ("outside", outside[0], "That belongs to the part of $w$ orthogonal to the span."),
                (
                    "not-divided",
                    dot(w, u) * u[0],
                    "Divide by the squared length of your direction.",
                ),
            ),
            "score": Choice(
                f"What does this replacement do to the score of the new point $x = {tex(x)}$?",
                dict.fromkeys(changes, compare),
                change,
            ),
            "saving": number(
                "Let $J$ be the objective of the SVM. What is $J(w) - J(v)$?",
                saving,
                "Compare each term of $J$ at $w$ and at $v$.",
                ("no-lambda", saving / lam, r"The regulariser is multiplied by $\lambda$."),
                ("remaining", lam * dot(inside, inside), "That is the part that remains."),
            ),
        },
        solution=rf"""
            All the points are multiples of $u = {tex(u)}$. We have
            $\langle w, u \rangle = {dot(w, u)}$ and $\lVert u \rVert^2 = {dot(u, u)}$, so
            $v = ({dot(w, u)} / {dot(u, u)}) \cdot {tex(u)} = {tex(inside)}$.

            The new point is {"outside" if side else "in"} the span. Its score was
            $\langle w, x \rangle = {before}$, and is now $\langle v, x \rangle = {after}$. {change}

            The rest, $w - v = {tex(outside)}$, is orthogonal to every training point. So their
            agreements and the mean hinge loss stay the same, whatever the labels are.

            By Pythagoras' theorem, $J(w) - J(v) = \lambda \lVert w - v \rVert^2$. This is
            ${tex(lam)} \cdot {dot(outside, outside)} = {tex(saving)}$.
            So a $w$ outside the span is never optimal.
        """,
        given={"X": X, "w": w, "lam": lam, "x": x},
    )
