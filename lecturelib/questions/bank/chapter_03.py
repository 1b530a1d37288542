"""Questions on chapter 3: the hinge loss."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from lecturelib.questions import Choice, Choices, Question, need, number, question
from lecturelib.questions.bank.exact_svm import Classifier, Sample
from lecturelib.questions.bank.graphs import Curve, graphs, graphs_in_panels
from lecturelib.questions.notation import (
    Exact,
    dot,
    factor,
    linear,
    listed,
    minus,
    squared,
    table,
    tex,
    times,
    total,
)

FROM_SLACK = "From slack to the hinge loss"
LAMBDA_FORM = "The lambda form"
TWO_TERMS = "Regulariser plus loss"
SURROGATE = "The hinge loss as a surrogate loss"
OBJECTIVE = r"$J(w) = \lambda \lVert w \rVert^2 + \frac{1}{n} \sum_i \max(0, 1 - z_i)$"


def hinge(z: Any) -> Any:
    return max(0, 1 - z)


def mean(values: Sequence[Any]) -> Any:
    """The mean, which is exact if the values are."""
    return sum(values) / Fraction(len(values))


def mean_written_out(values: Sequence[Exact]) -> str:
    return rf"\frac{{1}}{{{len(values)}}} ({total(values)})"


def on_a_line(x: Sequence[Exact], y: Sequence[int]) -> str:
    """A table of training points that have one feature."""
    return table(["$x_i$", *x], [["$y_i$", *(f"${label:+}$" for label in y)]])


def _in_the_plane(r: Random, n: int) -> Sample:
    labels = [1, -1, *r.choices([-1, 1], k=n - 2)]
    return Sample.of(((r.randint(-2, 2), r.randint(-2, 2)), y) for y in labels)


def _with_products(r: Random, products: Sequence[int]) -> tuple[list[int], ...]:
    """Points x on a line, labels y of both classes, and these products y x in the same order."""
    labels = r.choices([-1, 1], k=len(products))
    examples = sorted((y * m, y, m) for m, y in zip(products, labels, strict=True))
    x, y, in_order = map(list, zip(*examples, strict=True))
    need(len(set(x)) == len(x) and len(set(y)) == 2)
    return x, y, in_order


@question("The objective in the lambda form", chapter=3, section=LAMBDA_FORM, minutes=4, points=3)
def hinge_objective(r: Random) -> Question:
    halves = [Fraction(each, 2) for each in (-4, -2, -1, 1, 2, 4)]
    f = Classifier(tuple(r.choices(halves, k=2)), r.choice([-1, 1]))
    data, lam = _in_the_plane(r, 4), Fraction(1, r.choice([2, 4, 5, 10]))
    agreements = data.agreements(f)
    z = list(agreements.values())
    need(-3 <= min(z) < 0 and max(z) > 1 and 0 not in z and sum(each < 0 for each in z) < 3)
    need(any(0 < each < 1 for each in z))
    losses, penalty = [hinge(each) for each in z], lam * f.squared_norm
    risk = mean(losses)
    J = penalty + risk
    columns = {"$z = y f(x)$": agreements, "loss": dict(zip(agreements, losses, strict=True))}
    return Question(
        statement=rf"""
            A linear classifier has {f}. The training set is:

            {data.table()}
        """,
        parts={
            "largest": number(
                "What is the largest hinge loss of a training point?",
                max(losses),
                "Compute each agreement $z = y f(x)$. The smallest $z$ has the largest loss.",
                ("no-margin", -min(z), "The loss starts at the margin boundary, not at $z = 0$."),
            ),
            "risk": number(
                "What is the empirical risk, with the hinge loss?",
                risk,
                "Find the hinge loss of each point, and take the mean over all the points.",
                ("sum", sum(losses), "That is the sum of the losses. The risk is their mean."),
                ("negative-loss", 1 - mean(z), "A hinge loss is never negative."),
                (
                    "only-mistakes",
                    mean([hinge(each) * (each < 0) for each in z]),
                    "A correctly classified point inside the margin also has a loss.",
                ),
            ),
            "objective": number(
                rf"What is the objective $J(w, b)$ of the lambda form, for $\lambda = {tex(lam)}$?",
                J,
                r"Add $\lambda$ times the regulariser to the empirical risk.",
                ("half", penalty / 2 + risk, r"The lambda form has no factor $\frac{1}{2}$."),
                ("penalised-offset", J + lam * f.b**2, "The regulariser does not include $b$."),
                ("sum", penalty + sum(losses), "The lambda form uses the mean of the losses."),
            ),
        },
        solution=rf"""
            For each point, compute $f(x) = {linear([*f.w, f.b], ["x_1", "x_2", ""])}$, the
            agreement $z$, and the hinge loss $\max(0, 1 - z)$.

            {data.table(columns)}

            The largest loss is ${tex(max(losses))}$. The empirical risk is the mean loss,
            ${mean_written_out(losses)} = {tex(risk)}$.

            The regulariser does not include $b$. It is
            $\lVert w \rVert^2 = {" + ".join(map(squared, f.w))} = {tex(f.squared_norm)}$. So
            $J = {tex(lam)} \cdot {tex(f.squared_norm)} + {tex(risk)} = {tex(J)}$.
        """,
        given={"X": list(data.points.values()), "y": list(data.labels.values())}
        | {"w": f.w, "b": f.b, "lam": lam},
    )


@question(
    "The minimum, with one feature",
    chapter=3,
    section="Finding the minimum on paper",
    minutes=5,
    points=4,
)
def minimum_in_one_dimension(r: Random) -> Question:
    products = [*r.sample([1, 2, 3, 4], 2), r.choice([-2, -1, 1, 2, 3, 4])]
    x, y, products = _with_products(r, products)
    lam = Fraction(1, r.choice([1, 2, 3, 4, 6, 12]))
    need(sum(products) > 0)

    def J(w: Any) -> Any:
        return lam * w**2 + mean([hinge(m * w) for m in products])

    def descent(w: Exact) -> Fraction:
        """Minus the slope of the mean loss, just to the right of w."""
        return mean([m * (m * w < 1 or (m * w == 1 and m < 0)) for m in products])

    corners = sorted({Fraction(1, m) for m in products if m > 0})
    starts = [Fraction(0), *corners]
    w = min([*corners, *(descent(start) / (2 * lam) for start in starts)], key=J)
    # Most data has its minimum at a corner. Keep fewer of those, so that both cases are common.
    need(len(corners) == 2 and J(w).denominator <= 48 and (w not in corners or r.random() < 0.3))
    ends = [rf"${tex(a)} \lt w \lt {tex(b)}$" for a, b in pairwise(starts)]
    slopes = [f"${linear([2 * lam, -descent(start)], ['w', ''])}$" for start in starts]
    rows = zip([*ends, rf"$w \gt {tex(corners[-1])}$"], slopes, strict=True)
    after = 2 * lam * w - descent(w)
    before = 2 * lam * w - descent(max(start for start in starts if start < w))
    reason = (
        f"At the corner $w = {tex(w)}$, the slope jumps from ${tex(before)}$ to ${tex(after)}$."
        if w in corners
        else f"The slope changes its sign inside one of the intervals: it is 0 at $w = {tex(w)}$."
    )
    losses = [hinge(m * w) for m in products]
    return Question(
        statement=rf"""
            An SVM has one feature and no offset, so $f(x) = w x$. It minimises the lambda form,
            {OBJECTIVE}, where $z_i$ is the agreement of point $i$. Take $\lambda = {tex(lam)}$ and
            these three points.

            {on_a_line(x, y)}
        """,
        parts={
            "w": number(
                "Which $w$ minimises $J$?",
                w,
                "The graph of $J$ has a corner wherever an agreement equals 1. Write the slope "
                "between the corners, and find where its sign changes.",
                (
                    "all-points-lose",
                    descent(0) / (2 * lam),
                    "You used a slope in which every point has a loss. Is that true at your $w$?",
                ),
                (
                    "last-corner",
                    corners[-1],
                    "That is a corner of $J$, but the slope does not change its sign there.",
                ),
            ),
            "minimum": number(
                "What is the smallest value of $J$?",
                J(w),
                "Put the best $w$ into both terms of $J$.",
                ("no-regulariser", mean(losses), r"Add the term $\lambda w^2$."),
                ("sum", lam * w**2 + sum(losses), "Divide the sum of the losses by $n$."),
            ),
        },
        solution=rf"""
            The agreements are {listed(f"${linear([m], 'w')}$" for m in products)}.
            A point with $z_i \lt 1$ adds $-y_i x_i / n$ to the slope of $J$, and the regulariser
            adds $2 \lambda w$. The slope is negative at $w = 0$ and $J$ is convex, so the minimum
            has $w \gt 0$. There, the formula changes at each corner, where some $z_i = 1$.

            {table(["interval", "slope of $J$"], rows)}

            {reason} So this is the minimum. Its value is
            $J = {tex(lam)} \cdot {squared(w)} + {mean_written_out(losses)} = {tex(J(w))}$.
        """,
        solution_figure=graphs(
            f"The convex graph of J against w, with a dot at its minimum, w = {w}.",
            {"objective J": J, "mean loss": lambda v: J(v) - lam * v**2},
            (0, 1.5 * max(w, corners[-1])),
            ("w", "value"),
            dots=[(w, J(w))],
        ),
        given={"x": x, "y": y, "lam": lam},
    )


@question(
    "A step of subgradient descent", chapter=3, section="Subgradient descent", minutes=4, points=3
)
def subgradient_step(r: Random) -> Question:
    w = (Fraction(r.choice([-2, -1, 1, 2]), 2), r.choice([-2, -1, 1, 2]))
    lam, eta = Fraction(1, r.choice([2, 4, 8])), Fraction(1, r.choice([1, 2]))
    need(2 * lam * eta < 1)
    data = _in_the_plane(r, 4)
    z = data.agreements(Classifier(w, 0))
    losing = [k for k in z if z[k] < 1]
    need(1 < len(losing) < 4 and any(0 < z[k] < 1 for k in z) and not {0, 1} & set(z.values()))
    signed = {k: times(data.labels[k], x) for k, x in data.points.items()}

    def summed(letters: Sequence[str]) -> tuple[Exact, ...]:
        return tuple(sum(signed[k][j] for k in letters) for j in range(2))

    def subgradient(letters: Sequence[str], shrink: Exact = 2 * lam) -> tuple[Exact, ...]:
        return minus(times(shrink, w), times(Fraction(1, 4), summed(letters)))

    g = subgradient(losing)
    new = minus(w, times(eta, g))
    wrong = {
        "ascent": (times(-1, g), "Step against the subgradient: subtract it from $w$."),
        "no-factor-2": (subgradient(losing, lam), "Differentiate the regulariser again."),
        "only-mistakes": (
            subgradient([k for k in z if z[k] < 0]),
            "The loss also has a slope at a correctly classified point inside the margin.",
        ),
    }
    coordinates = {
        f"w{j + 1}": number(
            f"What is the {ordinal} coordinate of $w$ after the step?",
            new[j],
            r"Differentiate each term of $J$ to get a subgradient $g$. Then compute $w - \eta g$.",
            *((name, w[j] - eta * other[j], hint) for name, (other, hint) in wrong.items()),
        )
        for j, ordinal in enumerate(["first", "second"])
    }
    hints = {k: f"Compute the agreement of {k}. Is the hinge loss flat there?" for k in z}
    return Question(
        statement=rf"""
            An SVM with no offset minimises {OBJECTIVE}, where $z_i$ is the agreement of point $i$.
            Let $\lambda = {tex(lam)}$, and start at $w = {tex(w)}$. Take one step of subgradient
            descent on the whole training set below, with the learning rate $\eta = {tex(eta)}$.

            {data.table()}
        """,
        parts={
            "points": Choices(
                "Which points have a loss whose gradient is not 0 at the starting $w$?",
                hints,
                losing,
            )
        }
        | coordinates,
        solution=rf"""
            The loss of a point has the gradient $-y x$ if $z \lt 1$, and 0 if $z \gt 1$.

            {data.table({"$z$": z, "$y x$": signed})}

            So {listed(losing)} contribute, and their vectors $y x$ add up to
            ${tex(summed(losing))}$. We divide by $n = 4$, which counts every point. The
            regulariser adds $2 \lambda w$:
            $g = {tex(2 * lam)} \cdot {tex(w)} - \frac{{1}}{{4}} {tex(summed(losing))} = {tex(g)}$.

            The new vector is $w - \eta g = {tex(w)} - {tex(eta)} \cdot {tex(g)} = {tex(new)}$.
        """,
        given={"X": list(data.points.values()), "y": list(data.labels.values())}
        | {"w": w, "lam": lam, "eta": eta},
    )


class Loss(NamedTuple):
    """A loss, with the reason why it is not a convex upper bound on the zero-one loss, if any."""

    name: str
    curve: Curve
    shape: str
    fault: str = ""


LOSSES = {
    "hinge": Loss(r"the hinge loss, $\max(0, 1 - z)$", hinge, "straight pieces"),
    "zero-one": Loss(
        "the zero-one loss", lambda z: int(z <= 0), "flat pieces and a jump", "is not convex"
    ),
    "perceptron": Loss(
        r"the loss $\max(0, -z)$",
        lambda z: max(0, -z),
        "straight pieces",
        "is below 1 at $z = 0$, where the zero-one loss is 1",
    ),
    "mirrored": Loss(
        r"the loss $\max(0, 1 + z)$",
        lambda z: hinge(-z),
        "straight pieces",
        "is 0 at $z = -1$, where the zero-one loss is 1",
    ),
    "ramp": Loss(
        r"the loss $\min(2, \max(0, 1 - z))$",
        lambda z: min(2, hinge(z)),
        "straight pieces",
        "is not convex",
    ),
    "squared hinge": Loss(
        r"the loss $\max(0, 1 - z)^2$", lambda z: hinge(z) ** 2, "a smooth curve"
    ),
    "squared": Loss("the loss $(1 - z)^2$", lambda z: (1 - z) ** 2, "a smooth curve"),
    "logistic": Loss(
        r"the logistic loss, $\log_2(1 + e^{-z})$",
        lambda z: math.log2(1 + math.exp(-z)),
        "a smooth curve",
    ),
}


@question("Four losses", chapter=3, section=SURROGATE, minutes=3, points=3)
def match_curves_to_losses(r: Random) -> Question:
    others = r.sample([name for name in LOSSES if name != "hinge"], 3)
    # Without another bent line, the hinge loss could be found from its name alone.
    need({"perceptron", "mirrored", "ramp"} & set(others))
    letter = dict(zip(r.sample(["hinge", *others], 4), "ABCD", strict=True))
    shown = {letter[name]: LOSSES[name] for name in letter}
    bounds = [k for k, loss in shown.items() if not loss.fault]
    values = {k: [round(loss.curve(z), 1) for z in range(-2, 3)] for k, loss in shown.items()}
    alt = "Four losses, with their values at z = -2, -1, 0, 1 and 2. " + " ".join(
        f"{k}: {loss.shape}, through {', '.join(f'{value:g}' for value in values[k])}."
        for k, loss in shown.items()
    )
    verdicts = "\n".join(
        f"- {k} is {loss.name}. It {loss.fault or 'is convex, and is an upper bound'}."
        for k, loss in shown.items()
    )
    compare = "Compute the loss at $z = -2$, $z = 0$ and $z = 2$, and compare with this graph."
    check = (
        "Check both conditions for {}. No segment between two points of the graph may pass below "
        r"it, and the loss must be at least 1 for $z \le 0$."
    )
    return Question(
        statement="Each panel shows a loss as a function of the agreement $z = y f(x)$.",
        parts={
            "hinge": Choice(
                "Which panel shows the hinge loss?",
                dict.fromkeys(shown, "The hinge loss is the smallest feasible slack. " + compare),
                letter["hinge"],
            ),
            "other": Choice(
                f"Which panel shows {LOSSES[others[0]].name}?",
                dict.fromkeys(shown, compare),
                letter[others[0]],
            ),
            "bounds": Choices(
                "Which of the losses are both convex and an upper bound on the zero-one loss?",
                {k: check.format(k) for k in shown},
                bounds,
            ),
        },
        solution=rf"""
            Compare the values at a few agreements, such as $-2$, 0 and 2. An upper bound on the
            zero-one loss is at least 1 for $z \le 0$, and is never negative.

            {verdicts}

            So both conditions hold for {listed(bounds)}.
        """,
        figure=graphs_in_panels(alt, [loss.curve for loss in shown.values()]),
        given={"panels": list(letter), "other": others[0]},
    )


@question("A missing constraint", chapter=3, section=FROM_SLACK, minutes=4, points=3)
def slack_without_lower_bound(r: Random) -> Question:
    products = r.choices([-2, -1, 1, 2, 3, 4, 5, 6], k=3)
    x, y, products = _with_products(r, products)
    lam, trial = Fraction(1, r.choice([1, 2, 4, 6])), r.randint(1, 3)
    far = products.index(max(products))
    z, w = trial * max(products), mean(products) / (2 * lam)
    need(w > 0 and w.denominator <= 3 and w * max(products) > 1 and z > 1 and trial != w)
    step, label = r.choice([-1, 0, 1]), r.choice([-1, 1])
    new = label * (max(products) + step)
    need(new not in x and w * label * new > 1)
    effects = {1: "It increases.", -1: "It decreases.", 0: "It stays the same."}
    return Question(
        statement=rf"""
            An SVM has one feature and no offset. It minimises
            $\lambda w^2 + \frac{{1}}{{n}} \sum_i \xi_i$ subject to $y_i w x_i \ge 1 - \xi_i$, with
            $\lambda = {tex(lam)}$. By mistake, the constraints $\xi_i \ge 0$ have been left out.

            {on_a_line(x, y)}
        """,
        parts={
            "slack": number(
                rf"At $w = {trial}$, what is the smallest feasible $\xi$ of the point "
                f"$x = {x[far]}$?",
                1 - z,
                r"Solve the one remaining constraint of this point for $\xi$.",
                ("hinge", 0, "That is the hinge loss, which needs the missing constraint."),
            ),
            "w": number(
                "Which $w$ solves this problem?",
                w,
                "Replace each slack by its smallest feasible value, and set the slope to 0.",
                ("sum", 3 * w, "The objective has the mean of the slacks, not their sum."),
                ("no-factor-2", 2 * w, r"Differentiate $\lambda w^2$ again."),
            ),
            "effect": Choice(
                f"The point $x = {x[far]}$ is replaced by the point $x = {new}$ with the label "
                f"${label:+}$. What happens to the optimal $w$?",
                dict.fromkeys(
                    effects.values(),
                    "With no lower bound on the slacks, every point affects the objective. Compare "
                    "$y x$ for the old point and the new point.",
                ),
                effects[step],
            ),
        },
        solution=rf"""
            The only constraint on $\xi_i$ is $\xi_i \ge 1 - z_i$, so the best slack is $1 - z_i$,
            even if that is negative. At $w = {trial}$, the point $x = {x[far]}$ has
            $\xi = 1 - {factor(y[far])} \cdot {trial} \cdot {factor(x[far])} = {1 - z}$.

            The objective becomes $\lambda w^2 + 1 - m w$, where $m$ is the mean of the $y_i x_i$:
            $m = {mean_written_out(products)} = {tex(mean(products))}$.
            This parabola has its minimum at $w = m / (2 \lambda) = {tex(w)}$.

            The replaced point has $y x = {max(products)}$, and the new point has
            $y x = {label * new}$. The optimal $w$ is proportional to $m$. {effects[step]}

            With the constraints $\xi_i \ge 0$, a point beyond its margin boundary has no effect.
            Without them it has a negative slack, which can cancel the slack of a mistake.
        """,
        given={"x": x, "y": y, "lam": lam, "trial": trial, "far": far, "new": (new, label)},
    )


# Whether each loss makes w = 0 the minimiser for every training set.
_LEARNS_NOTHING = {
    r"$\max(0, -z)$": True,
    r"$\max(0, -2 z)$": True,
    r"$\max(0, -z)^2$": True,
    r"$\max(0, -1 - z)$": True,
    r"$\max(0, 2 - z)$": False,
    r"$\max(0, 0.1 - z)$": False,
    r"$\max(0, 1 - z)^2$": False,
    r"$\max(0, 1 - 2 z)$": False,
}


@question("A loss with no margin", chapter=3, section=SURROGATE, minutes=3, points=3)
def loss_without_margin(r: Random) -> Question:
    products = [-r.randint(1, 3), *r.choices(range(1, 6), k=3)]
    x, y, products = _with_products(r, products)
    lam, w = Fraction(1, r.choice([2, 4, 8])), r.choice([2, 4])
    losses = [max(0, -m * w) for m in products]
    penalty, risk = lam * w**2, mean(losses)
    J, halved = penalty + risk, penalty / 4 + risk / 2
    options = r.sample(list(_LEARNS_NOTHING), 4)
    useless = [loss for loss in options if _LEARNS_NOTHING[loss]]
    useful = [loss for loss in options if loss not in useless]
    need(useless and useful)
    return Question(
        statement=rf"""
            A student replaces the hinge loss by $\max(0, -z)$, so that only mistakes have a loss.
            With one feature and no offset, the objective is
            $J(w) = \lambda w^2 + \frac{{1}}{{n}} \sum_i \max(0, -y_i w x_i)$. Take
            $\lambda = {tex(lam)}$ and these points.

            {on_a_line(x, y)}
        """,
        parts={
            "objective": number(
                f"What is $J({w})$?",
                J,
                "Only a point with a negative agreement has a loss.",
                ("sum", penalty + sum(losses), "Divide the sum of the losses by $n$."),
            ),
            "halved": number(
                f"What is $J({w // 2})$?",
                halved,
                "Work out the regulariser and the mean loss separately.",
                ("both-halved", J / 2, "The regulariser is quadratic in $w$."),
            ),
            "minimiser": Choices(
                r"Each of these losses is used in $J$ in turn, with $\lambda \gt 0$. With which of "
                "them is $w = 0$ the minimiser for every training set?",
                dict.fromkeys(
                    options,
                    "At $w = 0$, every agreement is 0. What is this loss there? Can another "
                    "agreement have a smaller loss?",
                ),
                useless,
            ),
        },
        solution=rf"""
            Only one point has a negative agreement, so
            $J({w}) = {tex(lam)} \cdot {w}^2 + {mean_written_out(losses)} = {tex(J)}$.

            Halving $w$ changes no prediction. It divides the regulariser by 4 and the loss by 2:
            $J({w // 2}) = {tex(penalty / 4)} + {tex(risk / 2)} = {tex(halved)}$.

            At $w = 0$, every agreement is 0. If the loss is 0 there, then $J(0) = 0$, and every
            other $w$ has $J(w) \gt 0$. So the minimiser is $w = 0$ for any data, and nothing is
            learned. This holds for {listed(useless)}.

            The hinge loss is different: at $z = 0$ it is positive, with a negative slope. This is
            also true of {listed(useful)}.
            With such a loss, if every $y_i x_i$ is positive, a small positive $w$ is better than
            $w = 0$.
        """,
        given={"x": x, "y": y, "lam": lam, "w": w},
    )


@question("Comparing two classifiers", chapter=3, section=TWO_TERMS, minutes=2, points=2)
def trade_off_of_two_terms(r: Random) -> Question:
    vectors = [(r.randint(1, 3), r.randint(-3, 3)) for _ in range(2)]
    (small, short), (large, long) = sorted((dot(w, w), w) for w in vectors)
    tie, low = Fraction(1, r.choice([10, 20, 25, 40, 50, 100])), Fraction(r.randint(1, 4), 10)
    extra = large - small
    high = low + tie * extra
    need(small > 1 and extra > 0 and high < 1 and 100 % high.denominator == 0)
    simple, fitted = r.sample("AB", 2)
    models = {simple: (short, high), fitted: (long, low)}
    rows = [[k, w, r.randint(-3, 3), f"${float(risk)}$"] for k, (w, risk) in sorted(models.items())]
    larger = r.choice([True, False])
    return Question(
        statement=f"""
            We compare two linear classifiers on one training set, by the objective $J$ of the
            lambda form.

            {table(["classifier", "$w$", "$b$", "mean hinge loss"], rows)}
        """,
        parts={
            "tie": number(
                r"For which $\lambda$ do the two have the same objective?",
                tie,
                r"Write each objective as a function of $\lambda$, and set the two equal.",
                ("half", 2 * tie, r"The lambda form has no factor $\frac{1}{2}$."),
                ("inverse", 1 / tie, r"$\lambda$ multiplies the regulariser, not the loss."),
            ),
            "better": Choice(
                rf"Which has the smaller objective if $\lambda$ is very "
                f"{'large' if larger else 'small'}?",
                dict.fromkeys("AB", r"Which term of $J$ matters most for such a $\lambda$?"),
                simple if larger else fitted,
            ),
        },
        solution=rf"""
            The objective is $\lambda \lVert w \rVert^2$ plus the mean hinge loss. The offset is
            not penalised. So {simple} has $J = {small} \lambda + {float(high)}$,
            and {fitted} has $J = {large} \lambda + {float(low)}$. These are equal at
            $\lambda = ({float(high)} - {float(low)}) / {extra} = {tex(tie)}$.

            A larger $\lambda$ prefers {simple}, which has the shorter $w$. A smaller $\lambda$
            prefers {fitted}, which has the smaller loss.
        """,
        given={"models": models, "larger": larger},
    )
