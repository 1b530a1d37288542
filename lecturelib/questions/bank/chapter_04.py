"""Questions on chapter 4: basis functions."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import permutations, product
from math import comb
from random import Random
from typing import Any, NamedTuple

from lecturelib.questions import Choice, Question, need, number, question, shuffled
from lecturelib.questions.bank.chapter_03 import on_a_line
from lecturelib.questions.bank.exact_svm import Sample
from lecturelib.questions.bank.figures_04 import curved_boundary
from lecturelib.questions.bank.graphs import graphs
from lecturelib.questions.notation import dot, factor, linear, minus, products, squared, tex, total

ADDING = "Adding a feature"
FEATURE_MAPS = "Feature maps"
QUADRATIC = "The quadratic feature map"
INNER_PRODUCT = "The inner product of quadratic features"
COST = "The cost of many features"
PHI = r"$\phi(x) = (x_1^2, x_2^2, \sqrt{2} x_1 x_2, x_1, x_2)$"


def square_about(symbol: str, centre: int) -> str:
    """The square of symbol - centre, written out."""
    return f"({linear([1, -centre], [symbol, ''])})^2" if centre else f"{symbol}^2"


@question("Three points on a line", chapter=4, section=ADDING, minutes=5, points=4)
def lift_three_points(r: Random) -> Question:
    c, outer, y = r.randint(-3, 3), r.randint(1, 4), r.choice([-1, 1])
    centre, inner = c + r.randint(-1, 1), r.randint(1 - outer, outer - 1)
    x, labels = [centre - outer, centre + inner, centre + outer], [y, -y, y]
    left, middle, right = lifted = [(each, (each - c) ** 2) for each in x]
    chord, rise, fall = minus(right, left), minus(middle, left), minus(right, middle)
    need(dot(chord, rise) > 0 and dot(chord, fall) > 0)  # so that all three are support vectors
    need(max(left[1], right[1]) <= 16 and (centre != c or r.random() < 0.25))
    w2, t = Fraction(2 * y, outer**2 - inner**2), Fraction(outer**2 + inner**2, 2)
    w1, square = 2 * (c - centre) * w2, square_about("x", c)
    b = y - dot((w1, w2), left)
    equations = "\n".join(
        f"- ${linear([*place, 1], ['w_1', 'w_2', 'b'])} = {label}$"
        for place, label in zip(lifted, labels, strict=True)
    )
    draw = "Draw the three feature vectors. Each support vector gives an equation $f(x) = y$."
    sign = "Check the signs: $w$ points towards the class with label $+1$."
    scale = "Between the margin boundaries, $f$ goes from $-1$ to $+1$."
    return Question(
        statement=rf"""
            These three points on a line are not linearly separable.

            {on_a_line(x, labels)}

            Map them with $\phi(x) = (x, {square})$, and train a hard-margin SVM with an offset,
            $f(x) = \langle w, \phi(x) \rangle + b$.
        """,
        parts={
            **{
                f"w{i}": number(
                    f"What is the weight $w_{i}$?",
                    weight,
                    draw,
                    ("sign", -weight, sign),
                    ("half", weight / 2, scale),
                )
                for i, weight in enumerate([w1, w2], start=1)
            },
            "b": number(
                "What is the offset $b$?",
                b,
                "Use $f(x) = y$ at a support vector.",
                ("sign", -b, "Check your $b$: a support vector must have $f(x) = y$."),
            ),
            "boundary": number(
                "On the original line, the decision boundary consists of two points, "
                r"$x = m \pm \sqrt{t}$. What is $t$?",
                t,
                "Write $f(x) = 0$ as an equation in $x$, and complete the square.",
                (
                    "midpoint-on-line",
                    Fraction(outer + abs(inner), 2) ** 2,
                    "The boundary is halfway between the classes in the feature space, and not "
                    "on the original line.",
                ),
            ),
        },
        solution=rf"""
            The feature vectors are ${tex(left)}$, ${tex(middle)}$ and ${tex(right)}$. Draw the
            segment between the outer two. The perpendicular from the middle one meets this segment
            between its ends. So the decision boundary is parallel to the segment, and all three
            are support vectors. Each gives an equation $f(x) = y$.

            {equations}

            Subtracting the first equation from the other two removes $b$, and leaves
            ${linear(rise, ["w_1", "w_2"])} = {-2 * y}$ and ${linear(chord, ["w_1", "w_2"])} = 0$.
            So $w_1 = {tex(w1)}$ and $w_2 = {tex(w2)}$. The first equation then gives
            $b = {tex(b)}$.

            So $f(x) = {linear([w1, w2, b], ["x", square, ""])}$. Divide $f(x) = 0$ by $w_2$, and
            complete the square: ${square_about("x", centre)} = {tex(t)}$. So $t = {tex(t)}$.
        """,
        solution_figure=graphs(
            "The three points on a parabola. A straight line separates the middle one from the "
            "outer two.",
            {
                "decision boundary": lambda v: -(w1 * v + b) / w2,
                "all φ(x)": lambda v: (v - c) ** 2,
            },
            (centre - 1.2 * outer, centre + 1.2 * outer),
            ("first feature, x", "second feature"),
            points=[(*place, label) for place, label in zip(lifted, labels, strict=True)],
        ),
        given={"x": x, "y": labels, "c": c},
    )


_CIRCLE, _ELLIPSE, _HYPERBOLA = "a circle", "an ellipse that is not a circle", "a hyperbola"


@question("The curve of given weights", chapter=4, section=QUADRATIC, minutes=4, points=3)
def conic_of_weights(r: Random) -> Question:
    shape, pairs, reason = r.choice(
        [
            (_CIRCLE, [(1, 1), (2, 2)], "are equal"),
            (_ELLIPSE, [(1, 2), (1, 3), (1, 4)], "have the same sign, but differ"),
            (_HYPERBOLA, [(1, -1), (1, -2), (2, -2)], "have opposite signs"),
        ]
    )
    sign = r.choice([-1, 1])
    p, q = (sign * each for each in r.sample(r.choice(pairs), 2))
    c1, c2, k = r.choice([-2, -1, 1, 2]), r.randint(-2, 2), sign * r.choice([4, 6, 8, 9])
    w, b = (p, q, 0, -2 * p * c1, -2 * q * c2), p * c1**2 + q * c2**2 - k
    x1, x2 = r.choices([-2, -1, 1, 2, 3], k=2)
    terms = [p * x1**2, q * x2**2, w[3] * x1, w[4] * x2, b]
    need(3 < abs(sum(terms)) <= 20)  # so that the point is clearly off the curve
    completed = linear([p, q], [square_about("x_1", c1), square_about("x_2", c2)])
    compare = "Complete the squares. Compare the signs and the sizes of their two coefficients."
    return Question(
        statement=rf"""
            A classifier $f(x) = \langle w, \phi(x) \rangle + b$ uses the feature map {PHI}. It has
            $w = {tex(w)}$ and $b = {b}$.
        """,
        parts={
            "score": number(
                f"What is $f(x)$ at the point $x = {tex((x1, x2))}$?",
                sum(terms),
                "Compute the five features of the point, and multiply each by its weight.",
                ("no-offset", sum(terms) - b, "You left out the offset $b$."),
            ),
            "shape": Choice(
                "What is the decision boundary in the plane of $x$?",
                dict.fromkeys([_CIRCLE, _ELLIPSE, _HYPERBOLA], compare),
                shape,
            ),
            "centre": number(
                "The decision boundary is symmetric about a point, its centre. What is the first "
                "coordinate of the centre?",
                c1,
                "Collect the terms in $x_1$, and complete the square.",
                ("sign", -c1, "The square $(x_1 - c)^2$ is centred on $c$. Check your sign."),
                ("no-half", 2 * c1, "Expand $(x_1 - c)^2$. What is the coefficient of $x_1$?"),
                ("not-divided", p * c1, "First take out the coefficient of $x_1^2$ as a factor."),
            ),
        },
        solution=rf"""
            The weights give $f(x) = {linear([*w, b], ["x_1^2", "x_2^2", "", "x_1", "x_2", ""])}$.
            At the point, $f{tex((x1, x2))} = {total(terms)} = {sum(terms)}$.

            Complete the squares. Then $f(x) = 0$ becomes ${completed} = {k}$. The coefficients of
            the two squares {reason}, so the curve is {shape}. Its centre is ${tex((c1, c2))}$.
        """,
        solution_figure=curved_boundary(
            lambda u, v: p * (u - c1) ** 2 + q * (v - c2) ** 2 - k,
            Sample({"P": (x1, x2)}, {"P": 1 if sum(terms) > 0 else -1}),
            f"{shape}, with its centre at {c1, c2}",
            [(c1 - 4, c2 - 4), (c1 + 4, c2 + 4), (x1, x2)],
        ),
        given={"w": w, "b": b, "x": (x1, x2)},
    )


@question("An inner product of features", chapter=4, section=INNER_PRODUCT, minutes=2, points=2)
def quadratic_inner_product(r: Random) -> Question:
    u, v = (tuple(r.choices([-3, -2, -1, 1, 2, 3], k=2)) for _ in range(2))
    s, cross = dot(u, v), u[0] * u[1] * v[0] * v[1]
    need(u != v and 1 < s**2 < 100 and abs(cross) <= 18)
    K = s + s**2
    return Question(
        statement=f"Take the feature map {PHI}, and the points $x = {tex(u)}$ and $x' = {tex(v)}$.",
        parts={
            "product": number(
                r"What is $\langle \phi(x), \phi(x') \rangle$?",
                K,
                r"Write out both feature vectors, or use the formula in $\langle x, x' \rangle$.",
                ("only-squares", s**2, "The last two features also contribute."),
                ("plus-one", (s + 1) ** 2, r"$(\langle x, x' \rangle + 1)^2$ is for another map."),
            ),
            "unscaled": number(
                r"What would that inner product be if the third feature were $x_1 x_2$, with no "
                r"$\sqrt{2}$?",
                K - cross,
                "Only the product of the third features changes. Work it out in both cases.",
                ("unchanged", K, r"The short formula needs the factor $\sqrt{2}$."),
                ("dropped", K - 2 * cross, "The third feature is still there."),
            ),
        },
        solution=rf"""
            For this map, the inner product is $\langle x, x' \rangle + \langle x, x' \rangle^2$.
            Here $\langle x, x' \rangle = {products(u, v)} = {s}$, so it is
            ${s} + {squared(s)} = {K}$.

            The third features contribute $2 x_1 x_2 x'_1 x'_2 = {2 * cross}$. Without the factor
            $\sqrt{{2}}$, they contribute half as much. The inner product is then
            ${K} - {factor(cross)} = {K - cross}$.
        """,
        given={"u": u, "v": v},
    )


@question("Counting features", chapter=4, section=COST, minutes=3, points=3)
def counting_features(r: Random) -> Question:
    p = r.randint(2, 4)
    d, n = r.randint(3, {2: 20, 3: 12, 4: 8}[p]), 5000 * r.choice([1, 2, 4, 5, 10, 20, 40, 50])
    D, lower = comb(d + p, p), comb(d + p - 1, p - 1)
    megabytes = Fraction(8 * n * D, 10**6)
    return Question(
        statement=f"""
            A training set has {n} points, each with {d} coordinates. The polynomial feature map
            lists every monomial of degree at most {p} once, including the constant 1.
        """,
        parts={
            "features": number(
                "How many features does a point have?",
                D,
                f"Each monomial is a product of {p} factors, and each factor is 1 or a coordinate. "
                "Factors may repeat, and their order does not matter.",
                ("no-constant", D - 1, "Count the constant too."),
                ("ordered", (d + 1) ** p, "$x_1 x_2$ and $x_2 x_1$ are the same monomial."),
                ("only-powers", d * p + 1, "Products of different coordinates count too."),
            ),
            "highest": number(
                f"How many of the features have degree exactly {p}?",
                D - lower,
                "Subtract the number of monomials of lower degree from the number of all of them.",
                ("no-repeats", comb(d, p), "A coordinate may occur more than once, as in $x_1^2$."),
                ("ordered", d**p, "The order of the factors does not matter."),
            ),
            "memory": number(
                "How many megabytes do the feature vectors of the training set need? A number "
                "needs 8 bytes, and a megabyte is $10^6$ bytes.",
                megabytes,
                "Each training point has its own feature vector.",
                ("one-byte", megabytes / 8, "Each number needs 8 bytes."),
                ("inputs", Fraction(8 * n * d, 10**6), "That is the size of the original points."),
            ),
        },
        solution=rf"""
            With $d$ coordinates, there are $\binom{{d + p}}{{p}}$ monomials of degree at most $p$.
            Here that is $\binom{{{d + p}}}{{{p}}} = {D}$.

            Of these, $\binom{{{d + p - 1}}}{{{p - 1}}} = {lower}$ have degree at most {p - 1}. So
            ${D} - {lower} = {D - lower}$ have degree exactly {p}.

            In megabytes, the features need
            ${n} \cdot {D} \cdot 8 / 10^6 = {float(megabytes):g}$.
        """,
        given={"d": d, "p": p, "n": n},
    )


class Feature(NamedTuple):
    """A map to one feature, its thresholds, and the curve on which it equals one of them."""

    phi: Callable[[Any, Any], Any]
    thresholds: tuple[int, ...]
    curve: str


FEATURES = {
    "x_1^2": Feature(lambda u, v: u * u, (2, 6), "two vertical lines"),
    "x_2^2": Feature(lambda u, v: v * v, (2, 6), "two horizontal lines"),
    "x_1 x_2": Feature(lambda u, v: u * v, (-2, 0, 2), "a hyperbola, or the two axes"),
    "x_1^2 + x_2^2": Feature(lambda u, v: u * u + v * v, (3, 6, 7), "a circle"),
    "(x_1 + x_2)^2": Feature(lambda u, v: (u + v) ** 2, (2, 6), "two falling lines"),
    "(x_1 - x_2)^2": Feature(lambda u, v: (u - v) ** 2, (2, 6), "two rising lines"),
    "x_2 - x_1^2": Feature(lambda u, v: v - u * u, (-2, -3), "a parabola"),
}


@question("Choosing a feature", chapter=4, section=FEATURE_MAPS, minutes=4, points=4)
def which_feature_map(r: Random) -> Question:
    right, *others = r.sample(list(FEATURES), 4)
    phi, thresholds, curve = FEATURES[right]
    level, y = r.choice(thresholds), r.choice([-1, 1])
    places = list(product(range(-3, 4), repeat=2))
    below = r.sample([x for x in places if phi(*x) < level], 4)
    above = r.sample([x for x in places if phi(*x) > level], 5)
    data = Sample.of([*((x, -y) for x in below), *((x, y) for x in above)])
    values = {
        name: {k: FEATURES[name].phi(*x) for k, x in data.points.items()}
        for name in [right, *others]
    }
    failures = "\n".join(
        f"- With ${name}$, {_overlap(values[name], data.labels)}." for name in others
    )
    low, high = max(phi(*x) for x in below), min(phi(*x) for x in above)
    middle = Fraction(low + high, 2)
    hint = "Compute this feature for the points. Can one threshold separate the two classes?"
    options = {rf"$\phi(x) = {name}$": hint for name in values}
    return Question(
        statement=r"""
            We map each point of the figure to a single feature $\phi(x)$, and classify it by the
            sign of $f(x) = w \phi(x) + b$. Exactly one of these four maps makes the two
            classes linearly separable:
        """.rstrip()
        + f" {', '.join(f'${name}$' for name in FEATURES if name in values)}.",
        parts={
            "map": Choice("Which map is it?", shuffled(r, options), rf"$\phi(x) = {right}$"),
            "threshold": number(
                r"A hard-margin SVM is trained with that map. At which value of $\phi(x)$ is its "
                "decision boundary?",
                middle,
                "Put the values of the feature on a number line. Where is the margin largest?",
                (
                    "means",
                    Fraction(sum(phi(*x) for x in below), 8)
                    + Fraction(sum(phi(*x) for x in above), 10),
                    "The means of the classes do not matter. Only the support vectors do.",
                ),
            ),
        },
        solution=rf"""
            With one feature, the classes are separable if a threshold has one class on each side.
            The map $\phi(x) = {right}$ gives:

            {data.table({_FEATURE: values[right]})}

            The class ${-y:+}$ has values up to ${low}$, and the class ${y:+}$ has values from
            ${high}$. The margin is largest halfway between, at
            $({total([low, high])}) / 2 = {tex(middle)}$. The other maps fail:

            {failures}
        """,
        figure=data.figure(),
        solution_figure=curved_boundary(
            lambda u, v: y * (phi(u, v) - float(middle)), data, curve, [(-3, -3), (3, 3)]
        ),
        given={"X": list(data.points.values()), "y": list(data.labels.values())},
    )


_FEATURE = r"$\phi(x)$"


def _overlap(value: Mapping[str, int], label: Mapping[str, int]) -> str:
    """Why no threshold separates the classes. If one does, other numbers are drawn."""
    ties = [
        f"{j} and {k} have the same value, ${value[j]}$, but different labels"
        for j, k in permutations(value, 2)
        if value[j] == value[k] and label[j] != label[k]
    ]
    between = [
        f"the value of {j} lies between those of {i} and {k}, which have the other label"
        for i, j, k in permutations(value, 3)
        if value[i] < value[j] < value[k] and label[i] == label[k] != label[j]
    ]
    need(ties or between)
    return (ties or between)[0]
