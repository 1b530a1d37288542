"""Questions on chapter 1: the maximum margin."""

from fractions import Fraction
from itertools import pairwise, product
from math import isqrt
from random import Random

from lecturelib.questions import Choice, Choices, Question, need, number, question
from lecturelib.questions.bank.exact_svm import (
    ALPHA,
    Classifier,
    Layout,
    Sample,
    cross,
    hard_margin,
    multipliers,
    separable,
)
from lecturelib.questions.bank.figures_01 import side_by_side
from lecturelib.questions.notation import (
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
)


@question(
    "Distances from a hyperplane",
    chapter=1,
    section="The distance formula and the margin",
    minutes=3,
    points=2,
)
def distance_and_margin(r: Random) -> Question:
    w, norm = _with_whole_norm(r, [(3, 4), (3, 4), (1, 2, 2)])
    f = Classifier(w, r.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5]))
    places = [tuple(r.randint(-2, 3) for _ in w) for _ in range(4)]
    data = Sample.of((x, 1 if f(x) > 0 else -1) for x in places)
    z = data.agreements(f)
    nearest, *others = sorted(z, key=z.__getitem__)
    need(len(data.letters(1)) == 2 and 1 < z[nearest] < z[others[0]] and max(z.values()) <= 15)
    asked = r.choice(others)
    score, least = f(data.points[asked]), z[nearest]
    distance, margin = Fraction(score, norm), Fraction(least, norm)
    return Question(
        statement=f"""
            The hyperplane with {f} separates these training points.

            {data.table()}
        """,
        parts={
            "distance": number(
                f"What is the signed distance from {asked} to the hyperplane? It is positive on "
                "the side that $w$ points to.",
                distance,
                r"Compute $f(x) = \langle w, x \rangle + b$, and divide by the length of $w$.",
                ("score", score, "That is $f(x)$. It is a distance only if $w$ has length 1."),
                ("squared-norm", distance / norm, r"Divide by $\lVert w \rVert$, not its square."),
                ("sign", -distance, "The signed distance has the sign of $f(x)$."),
                ("no-offset", Fraction(score - f.b, norm), "You left out the offset $b$."),
            ),
            "margin": number(
                "What is the margin of the hyperplane on these points?",
                margin,
                "The margin is the distance to the nearest training point. Check all four.",
                (
                    "one-over-norm",
                    Fraction(1, norm),
                    r"The margin is $1 / \lVert w \rVert$ only if the smallest agreement is 1.",
                ),
                ("agreement", least, "That is the smallest agreement. Turn it into a distance."),
                ("width", 2 * margin, "Measure from the hyperplane to one side only."),
            ),
        },
        solution=rf"""
            The length of $w$ is $\lVert w \rVert = {_root_of_squares(w)} = {norm}$.

            At {asked}, $f(x) = {f.at(data.points[asked])}$. So its signed distance is
            $f(x) / \lVert w \rVert = {tex(distance)}$.

            The margin is the distance to the nearest point, so compute every agreement
            $z = y f(x)$.

            {data.table({"$z$": z})}

            The smallest is {least}, at {nearest}. So the margin is
            ${least} / \lVert w \rVert = {tex(margin)}$. It is not $1 / \lVert w \rVert$, because
            the smallest agreement is not 1.
        """,
        given={"f": f, "data": data, "asked": asked},
    )


@question("A hard-margin SVM by hand", chapter=1, section="Support vectors", minutes=5, points=4)
def hard_margin_by_hand(r: Random) -> Question:
    data, f = separable(r, 6, r.choice([2, 3]))
    support, alpha = data.active(f), multipliers(data, f)
    need(all(each.denominator <= 25 for each in alpha.values()))
    hint = "Each support vector gives an equation $f(x) = y$. Which way must $w$ point?"
    sign = "Check the signs: $f(x)$ must be positive for the class $+1$."
    scale = "Check the scale: $f$ changes by 2, from $-1$ to $+1$, between the margin boundaries."
    unknowns = {"w1": ("w_1", f.w[0]), "w2": ("w_2", f.w[1]), "offset": ("b", f.b)}
    return Question(
        statement=r"""
            A hard-margin SVM with an offset is trained on the six points in the figure. Their
            coordinates are whole numbers. Find its solution $w = (w_1, w_2)$ and $b$, for which the
            margin boundaries are $\langle w, x \rangle + b = \pm 1$.
        """,
        parts={
            "support": Choices(
                "Which points are the support vectors?",
                dict.fromkeys(
                    data.points,
                    "Draw the widest empty band between the classes. Which points touch it? Try to "
                    "make it wider by turning it.",
                ),
                support,
            ),
            **{
                name: number(
                    f"What is ${symbol}$?",
                    value,
                    hint,
                    ("sign", -value, sign),
                    ("half", Fraction(value, 2), scale),
                )
                for name, (symbol, value) in unknowns.items()
            },
        },
        solution=rf"""
            **Guess.** The widest empty band between the classes seems to touch {listed(support)}.

            **Solve.** {_solved_from_support_vectors(data, f)}

            **Check.** Every agreement $z$ is at least 1, so the guess is feasible.

            {data.table({"$z$": data.agreements(f), ALPHA: alpha})}

            The multipliers $\alpha$ in the table are positive for {listed(support)}, and they give
            {data.test_of_optimality(f, alpha)}. So the guess is optimal.
        """,
        figure=data.figure(),
        solution_figure=data.figure(f, ringed=support),
        given={"data": data},
    )


def _solved_from_support_vectors(data: Sample, f: Classifier) -> str:
    support = sorted(data.active(f), key=data.labels.__getitem__)
    if len(support) == 2:
        negative, positive = support
        d = minus(data.points[positive], data.points[negative])
        return rf"""
            With two support vectors, $w$ is a multiple of the vector $v = {tex(d)}$ from
            {negative} to {positive}. Along that vector $f$ must rise from $-1$ to $+1$, so
            $\langle w, v \rangle = 2$. Hence
            $w = 2 v / \lVert v \rVert^2 = \frac{{2}}{{{dot(d, d)}}} {tex(d)} = {tex(f.w)}$.
            At {positive} we need $f(x) = 1$, so
            $b = 1 - {factor(dot(f.w, data.points[positive]))} = {tex(f.b)}$.
        """.strip()
    equations = "\n".join(
        f"- {k}: ${linear([*data.points[k], 1], ['w_1', 'w_2', 'b'])} = {data.labels[k]}$"
        for k in support
    )
    differences = " and ".join(
        f"${linear(minus(data.points[q], data.points[p]), ['w_1', 'w_2'])} = "
        f"{data.labels[q] - data.labels[p]}$"
        for p, q in pairwise(support)
    )
    return f"""Each support vector gives an equation $f(x) = y$.

        {equations}

        Subtracting each equation from the next removes $b$, and leaves {differences}.
        So $w = {tex(f.w)}$. Any of the three equations then gives $b = {tex(f.b)}$."""


@question("Is the guess optimal?", chapter=1, section="Support vectors", minutes=5, points=4)
def multipliers_of_a_guess(r: Random) -> Question:
    layout, y = Layout.draw(r, 3), r.choice([-1, 1])
    on_margins = layout.on_margin(r, y, 1) + layout.on_margin(r, -y, 2)
    data, f = Sample.of(on_margins + layout.beyond(r, r.choice([-1, 1]), 1)), layout.f
    alpha, active = multipliers(data, f), data.active(f)
    need(all(alpha[k] and alpha[k].denominator in (1, 2, 4, 5, 8) for k in active))
    lone, p, q = sorted(active, key=lambda k: data.labels[k] != y)
    (inactive,) = data.without(*active).points
    lowest = min(active, key=alpha.__getitem__)
    optimal = alpha[lowest] > 0
    need(optimal or r.random() < 0.5)  # most guesses are not optimal
    u, v = (times(-y, minus(data.points[k], data.points[lone])) for k in (p, q))
    equations = [
        f"${linear([u[i], v[i]], [_alpha(p), _alpha(q)])} = {tex(f.w[i])}$" for i in (0, 1)
    ]
    yes, no = "It is the solution of the SVM.", "Another classifier has a larger margin."
    signs = "Look at the signs of the multipliers. What does the test of optimality require?"
    best = hard_margin(data)
    assert best
    verdict = (
        "No multiplier is negative, so the guess is optimal."
        if optimal
        else f"The multiplier of {lowest} is negative, and the equations have no other solution. "
        f"So the guess is feasible, but not optimal. (The SVM has {best}.)"
    )
    return Question(
        statement=rf"""
            For a hard-margin SVM with an offset on these points, a student guesses {f}.
            The guess is feasible.

            {data.table()}

            Test whether it is optimal. Find one multiplier $\alpha_i$ for each point, so that
            $w = \sum_i \alpha_i y_i x_i$ and the other equations of the test of optimality hold.
            Your answers may be positive, negative or 0.
        """,
        parts={
            **{
                name: number(
                    f"What is the multiplier of {k}?",
                    alpha[k],
                    r"First find the active constraints: only their multipliers can differ from 0. "
                    r"Then use $\sum_i \alpha_i y_i = 0$ and both coordinates of $w$.",
                    ("sign", -alpha[k], r"Check the sign. Each term of $w$ contains its label."),
                )
                for name, k in zip(("first", "second", "third"), "ABC", strict=True)
            },
            "verdict": Choice(
                "What does the test say about the guess?",
                {yes: signs, no: signs},
                yes if optimal else no,
            ),
        },
        solution=rf"""
            The agreements of {listed(active)} are 1. That of {inactive} is
            ${tex(data.agreements(f)[inactive])}$, so its constraint is not active, and
            ${_alpha(inactive)} = 0$.

            The equation $\sum_i \alpha_i y_i = 0$ gives
            ${_alpha(lone)} = {_alpha(p)} + {_alpha(q)}$. Substitute this in
            $w = \sum_i \alpha_i y_i x_i$. The two coordinates give {listed(equations)}.

            So {listed(f"${_alpha(k)} = {tex(alpha[k])}$" for k in (p, q, lone))}.
            As a check, {data.test_of_optimality(f, alpha)}.

            {verdict}
        """,
        solution_figure=data.figure(f, ringed=active)
        if optimal
        else side_by_side({"The guess": (data, f), "The SVM": (data, best)}),
        given={"data": data, "f": f},
    )


def _alpha(letter: str) -> str:
    return rf"\alpha_{letter}"


@question("The normalised output", chapter=1, section="The normalised output", minutes=3, points=3)
def normalised_output(r: Random) -> Question:
    direction, length = _with_whole_norm(r, [(3, 4), (3, 4), (1, 2, 2), (2, 3, 6)])
    scale = Fraction(r.choice([1, 1, 2]), r.choice([1, 2]))
    f = Classifier(times(scale, direction), r.choice([-1, 1]) * r.randint(1, 12))
    norm, i, y = scale * length, r.randrange(len(direction)), r.choice([-1, 1])
    weight, offset, output = f.w[i] / norm, f.b / norm, y / norm
    not_squared = r"Divide by $\lVert w \rVert$, not by its square."
    with_b = r"The length $\lVert w \rVert$ does not include $b$."
    return Question(
        statement=rf"""
            A hard-margin SVM with an offset has the solution {f}. Its normalised output is
            $\hat w$ and $\hat b$.
        """,
        parts={
            "weight": number(
                rf"What is the entry $\hat w_{i + 1}$?",
                weight,
                rf"$\hat w$ has the direction of $w$, and length 1. {with_b}",
                ("squared-norm", weight / norm, not_squared),
                (
                    "sum-of-entries",
                    Fraction(f.w[i], sum(abs(Fraction(each)) for each in f.w)),
                    "The length of a vector is the square root of the sum of its squared entries.",
                ),
            ),
            "offset": number(
                r"What is $\hat b$?",
                offset,
                "The decision boundary must stay where it is.",
                ("unchanged", f.b, "If you divide $w$ but not $b$, the decision boundary moves."),
                ("squared-norm", offset / norm, not_squared),
            ),
            "output": number(
                rf"What is $\langle \hat w, x \rangle + \hat b$ at a support vector $x$ with the "
                f"label $y = {y:+}$?",
                output,
                r"You do not need $x$. What is $\langle w, x \rangle + b$ at a support vector?",
                ("unchanged", y, "That is the value before normalising."),
                ("sign", -output, "On which side of the decision boundary is the point?"),
            ),
        },
        solution=rf"""
            The length of $w$ is $\lVert w \rVert = {_root_of_squares(f.w)} = {tex(norm)}$.
            Divide both $w$ and $b$ by it, so that the decision boundary does not move:
            $\hat w = {tex(times(1 / norm, f.w))}$ and $\hat b = {tex(offset)}$.
            So $\hat w_{i + 1} = {tex(weight)}$.

            A support vector has an active constraint, so there $\langle w, x \rangle + b = {y}$.
            Dividing by $\lVert w \rVert$ gives
            $\langle \hat w, x \rangle + \hat b = {tex(output)}$. This is the signed distance of the
            point from the decision boundary, and its absolute value is the margin.
        """,
        given={"f": f, "index": i, "y": y},
    )


@question("Deleting one point", chapter=1, section="Support vectors", minutes=5, points=4)
def deleting_a_point(r: Random) -> Question:
    data, f = separable(r, 6, r.choice([2, 2, 3]), idle=r.random() < 0.5)
    alpha = multipliers(data, f)
    support = [k for k in alpha if alpha[k]]
    refits = {k: g for k in support if (g := hard_margin(data.without(k)))}
    z = {k: data.agreements(g)[k] for k, g in refits.items()}
    # Each deleted point is at least 0.6 from the new boundary, so that a sketch shows its side.
    need(all(z[k] ** 2 >= Fraction(9, 25) * g.squared_norm for k, g in refits.items()))
    # Each new boundary is turned or shifted: it is not the old one with a larger margin.
    need(all(cross(f.w, g.w) or times(f.b, g.w) != times(g.b, f.w) for g in refits.values()))
    need(all(each.denominator <= 10 for g in refits.values() for each in g.w))
    wrong = [k for k in support if z[k] < 0]
    need(wrong or r.random() < 0.25)  # most sets have no mistake
    error = Fraction(len(wrong), 6)
    rows = [[k, ", ".join(data.without(k).active(g)), g.w, g.b, z[k]] for k, g in refits.items()]
    idle = "".join(
        f"{k} lies on a margin boundary, but its multiplier is 0. The segment between "
        f"{listed(support)} is perpendicular to the boundary, so they alone fix the margin."
        for k in data.active(f)
        if not alpha[k]
    )
    return Question(
        statement="""
            The figure shows six points and their hard-margin SVM with an offset. The solid line is
            the decision boundary, and the dashed lines are the margin boundaries. We delete one
            point, and train again on the other five.
        """,
        parts={
            "moves": Choices(
                "For which deleted points does the decision boundary move?",
                dict.fromkeys(
                    data.points,
                    "For each point, ask whether the margin could be larger without it.",
                ),
                support,
            ),
            "error": number(
                "Each point is deleted in turn, and is then classified by the SVM of the other "
                "five. What fraction of the six is misclassified? (This is the leave-one-out "
                "error.)",
                error,
                "Where the boundary moves, sketch the new one. On which side is the deleted point?",
                (
                    "bound",
                    Fraction(len(support), 6),
                    "That is an upper bound. The boundary can move and still classify the deleted "
                    "point correctly.",
                ),
                ("count", len(wrong), "Give a fraction of the six points, not a count."),
                ("training-error", 0, "The SVM that classifies a point was trained without it."),
            ),
        },
        solution=rf"""
            {listed(data.without(*support).points)} are not support vectors. Deleting one of them
            changes nothing, so that point is still classified correctly. {idle}

            Deleting a support vector allows a larger margin here, and the boundary moves for each
            of {listed(support)}. The table gives the new solution, the points on its margin
            boundaries, and the agreement $z$ of the deleted point. A sketch is enough to find the
            sign of $z$.

            {table(["deleted", "active", "$w$", "$b$", "$z$"], rows)}

            A negative agreement is a mistake, and there {"is" if len(wrong) == 1 else "are"}
            {["none", "one", "two", "three"][len(wrong)]}. So the leave-one-out error is
            ${tex(error)}$. It is never more than the fraction of points that are support vectors.
        """,
        figure=data.figure(f),
        solution_figure=side_by_side(
            {"All six points": (data, f)}
            | {
                f"Without {k}": (data.without(k).with_crosses(data.points), g)
                for k, g in refits.items()
            }
        ),
        given={"data": data},
    )


@question("Adding one point", chapter=1, section="Sensitivity to outliers", minutes=3, points=2)
def adding_a_point(r: Random) -> Question:
    (data, f), y = separable(r, 6, r.choice([2, 3]), reach=4), r.choice([-1, 1])
    crosses = dict(zip("PQRST", _new_places(r, data, f, y), strict=True))
    z_of = {k: y * f(x) for k, x in crosses.items()}
    changes = [k for k in crosses if z_of[k] < 1]
    refits = {k: hard_margin(data.plus(k, crosses[k], y)) for k in changes}
    enclosed = [k for k in changes if refits[k] is None]
    effects = dict.fromkeys(crosses, "none") | dict.fromkeys(changes, "smaller margin")
    effects |= dict.fromkeys(enclosed, "no solution")
    separating = "\n".join(f"- With {k}, the solution is {g}." for k, g in refits.items() if g)
    return Question(
        statement=f"""
            The figure shows six training points, A to F, and their hard-margin SVM with an offset.
            The solid line is the decision boundary, and the dashed lines are the margin boundaries.
            We add **one** new point with the label $y = {y:+}$ at one of the crosses P to T, and
            train again.
        """,
        parts={
            "changes": Choices(
                "At which crosses is the old solution no longer the solution?",
                dict.fromkeys(
                    crosses,
                    "The solution stays the same only if it satisfies the new constraint, "
                    r"$y f(x) \ge 1$. A correct prediction is not enough.",
                ),
                changes,
            ),
            "infeasible": Choices(
                "At which crosses does the new problem have no solution at all?",
                dict.fromkeys(
                    crosses,
                    "Ignore the lines in the figure. Can any straight line separate the classes "
                    "of the seven points?",
                ),
                enclosed,
            ),
        },
        solution=rf"""
            The present solution is {f}. A new point adds the constraint $z = y f(x) \ge 1$. If it
            holds, the solution is still feasible, and no new $(w, b)$ has become feasible. So the
            solution stays the same. The constraint fails at {listed(changes)}.

            {table(["cross", "$z$", "effect"], [[k, z_of[k], effects[k]] for k in crosses])}

            The triangle with the corners {listed(data.letters(-y))} contains {listed(enclosed)}.
            A line that has all three corners on one side has the whole triangle on that side. So
            no line separates a new point there from the class ${-y:+}$.

            In the remaining cases a line still separates the classes, with a smaller margin.

            {separating}
        """,
        figure=data.with_crosses(crosses).figure(f),
        solution_figure=side_by_side(
            {f"With {k}": (data.plus(k, crosses[k], y), refits[k]) for k in changes}
        ),
        given={"data": data, "crosses": crosses, "y": y},
    )


def _new_places(r: Random, data: Sample, f: Classifier, y: int) -> list[Vector]:
    """Five free places for a point of class y, at which the effect is plain to see."""
    free = [x for x in product(range(-4, 5), repeat=2) if x not in data.points.values()]
    corners = [data.points[k] for k in data.letters(-y)]
    enclosed = [x for x in free if _in_triangle(x, corners)]
    need(enclosed)
    z = {x: y * f(x) for x in free}
    clear = [x for x in free if z[x] == 1 or 2 * (z[x] - 1) ** 2 >= f.squared_norm]
    same = [x for x in clear if 1 <= z[x] < 4]
    inside = [x for x in clear if 0 < z[x] < 1] or [x for x in clear if z[x] == 0]
    wrong = [x for x in clear if -2 < z[x] < 0]
    need(same and inside and wrong)
    moving = [r.choice(inside), r.choice(wrong)]
    for x in moving:  # a line still separates, with a margin of at least 0.4
        g = hard_margin(data.plus("P", x, y))
        need(g and 4 * g.squared_norm <= 25)
    places = {*moving, *map(r.choice, [same, enclosed, r.choice([same, same, enclosed])])}
    need(len(places) == 5)
    return sorted(places)


def _in_triangle(x: Vector, corners: list[Vector]) -> bool:
    """Whether x is inside, and at least 0.4 from each side."""
    sides = [(minus(q, p), minus(x, p)) for p, q in pairwise([*corners, corners[0]])]
    same_side = len({cross(u, v) > 0 for u, v in sides}) == 1
    return same_side and all(25 * cross(u, v) ** 2 >= 4 * dot(u, u) for u, v in sides)


_KEEP_THE_MARGIN = {
    "Rotate all points about the origin.": "What happens to a hyperplane through the origin, and "
    "to its distances from the points, if it is rotated with them?",
    "Exchange the two features.": "Try exchanging the two weights as well.",
    "Multiply the first feature by $-1$.": "Try changing the sign of the first weight as well.",
    "Multiply every label by $-1$.": "Try replacing $w$ by $-w$.",
}
_CHANGE_THE_MARGIN = {
    "Multiply the first feature by 2.": "Does this keep the distances between the points?",
    "Subtract the mean of the points from each point.": "Can the decision boundary move with the "
    "points, if there is no offset?",
    "Add a third feature that is 1 for every point.": "What can the weight of this feature do, "
    "that the SVM could not do before?",
}


@question(
    "Scaling and shifting the inputs",
    chapter=1,
    section="Shifting and rescaling the features",
    minutes=4,
    points=4,
)
def scaling_and_shifting(r: Random) -> Question:
    w, norm = _with_whole_norm(r, [(3, 4)])
    f = Classifier(w, r.choice([-1, 1]) * r.randint(1, 6))
    c = r.choice([Fraction(1, 2), *map(Fraction, (2, 4, 5, 10))])
    t = (r.randint(-2, 2), r.randint(-2, 2))
    need(dot(w, t))
    weight, margin, offset = w[0] / c, c / norm, f.b - dot(w, t)
    count = r.randint(1, 3)
    keep = r.sample(list(_KEEP_THE_MARGIN), count)
    shift = f"Add ${tex(t)}$ to every point."
    hints = _KEEP_THE_MARGIN | _CHANGE_THE_MARGIN
    hints[shift] = "Can the decision boundary move with the points, if there is no offset?"
    options = r.sample([*keep, shift, *r.sample(list(_CHANGE_THE_MARGIN), 3 - count)], 4)
    scaled = f"Every point $x$ is replaced by ${tex(c)} x$."
    return Question(
        statement=f"""
            A hard-margin SVM with an offset is trained on points in the plane. Its solution is
            {f}. Each change below is made to the original data, and the SVM is trained again.
        """,
        parts={
            "weight": number(
                f"{scaled} What is the new $w_1$?",
                weight,
                "The support vectors stay the same, and their agreements must still be 1.",
                ("multiplied", w[0] * c, r"What would then happen to $\langle w, x \rangle$?"),
                ("unchanged", w[0], "With the old weights, the smallest agreement is not 1."),
            ),
            "margin": number(
                f"{scaled} What is the new margin?",
                margin,
                "Find the old margin. What happens to every distance?",
                ("divided", 1 / (c * norm), "The margin is a distance. It scales with the points."),
                ("unchanged", Fraction(1, norm), "The margin is measured in the units of $x$."),
                ("width", 2 * margin, "Measure from the decision boundary to one side only."),
            ),
            "offset": number(
                f"Every point $x$ is replaced by $x + {tex(t)}$. What is the new $b$?",
                offset,
                "The decision boundary moves with the points. So the new $f$ at a shifted point "
                "equals the old $f$ at the original point.",
                ("added", f.b + dot(w, t), "You moved the boundary in the opposite direction."),
                ("unchanged", f.b, "With the same $w$ and $b$, the boundary would not move."),
            ),
            "no_offset": Choices(
                "Now take a hard-margin SVM with **no offset**, on any data in the plane that it "
                "can separate. Which changes are certain to leave its margin the same?",
                {option: hints[option] for option in options},
                keep,
            ),
        },
        solution=rf"""
            **Scaling.** Dividing $w$ by ${tex(c)}$ and keeping $b$ leaves every agreement as it
            was. It also divides the length of every feasible $w$ by the same number, so the
            shortest stays the shortest. The new $w_1$ is ${tex(weight)}$. The old margin is
            $1 / {_root_of_squares(w)} = \frac{{1}}{{{norm}}}$, so the new margin is
            ${tex(c)} \cdot \frac{{1}}{{{norm}}} = {tex(margin)}$.

            **Shifting.** Let $t = {tex(t)}$. Keeping $w$ and replacing $b$ by
            $b - \langle w, t \rangle$ leaves every agreement as it was, and $b$ is not in the
            objective. So the new offset is ${f.b} - ({products(w, t)}) = {offset}$.

            **No offset.** The decision boundary must pass through the origin. A rotation about the
            origin, an exchange of features, or a change of sign of a feature or of all labels can
            be applied to $w$ too. That keeps $\lVert w \rVert$ and every agreement, and so the
            margin. A shift, such as subtracting the mean, moves the points but not the origin: it
            can change the margin, or make the problem infeasible. Stretching one feature changes
            distances. A constant feature acts as an offset, and can make the margin larger.
        """,
        given={"f": f, "factor": c, "shift": t},
    )


@question(
    "The matrices of the QP",
    chapter=1,
    section="The maximum margin with an offset",
    minutes=3,
    points=3,
)
def hard_margin_as_qp(r: Random) -> Question:
    n, d, offset = r.choice(range(20, 100, 10)), r.randint(3, 6), r.random() < 0.7
    x, y = tuple(r.sample([-5, -4, -3, -2, 2, 3, 4, 5], d)), r.choice([-1, 1])
    row = times(-y, (*x, 1) if offset else x)
    column = r.choice([r.randrange(d), len(row) - 1])
    unknowns = ", ".join([f"w_1, \\dots, w_{d}", *["b"] * offset])
    size = "Each row of $G$ is one constraint, and each column belongs to one unknown."
    return Question(
        statement=rf"""
            A hard-margin SVM with {"an" if offset else "no"} offset is trained on {n} points with
            {d} features. We write it as a quadratic program: minimise
            $\frac{{1}}{{2}} u^\top P u + q^\top u$ subject to $G u \le h$, where $u = ({unknowns})$
            and every entry of $h$ is $-1$. The first row of $G$ belongs to the point
            $x = {tex(x)}$, whose label is $y = {y:+}$.
        """,
        parts={
            "size": number(
                "How many entries does the matrix $G$ have, including any zeros?",
                n * len(row),
                size,
                ("offset", n * (d + (not offset)), "Count the unknowns again. Is $b$ among them?"),
            ),
            "entry": number(
                f"What is the entry of $G$ in row 1 and column {column + 1}? Count from 1.",
                row[column],
                r"Write the point's constraint in the form $\ldots \le -1$, and read off the "
                "coefficient of this column's unknown.",
                (
                    "sign",
                    -row[column],
                    r"Check the sign. The row contains the label, and $\ge$ must become $\le$.",
                ),
            ),
            "diagonal": number(
                "What is the sum of the diagonal entries of $P$?",
                d,
                r"$\frac{1}{2} u^\top P u$ must equal $\frac{1}{2} \lVert w \rVert^2$.",
                ("offset-penalised", len(row), "Is the offset in the objective?"),
                ("half", Fraction(d, 2), r"The factor $\frac{1}{2}$ is already in the formula."),
            ),
        },
        solution=rf"""
            $G$ has a row for each point and a column for each unknown, so it has
            ${n} \cdot {len(row)} = {n * len(row)}$ entries.

            Multiplying the constraint $y f(x) \ge 1$ by $-1$ gives $-y f(x) \le -1$. The
            coefficients of the unknowns in $-y f(x)$ form the first row, ${tex(row)}$. Its entry in
            column {column + 1} is ${row[column]}$.

            The objective is $\frac{{1}}{{2}} \lVert w \rVert^2$. So the diagonal of $P$ has a 1 for
            each weight{", and a 0 for the offset" * offset}. Its sum is {d}.
        """,
        given={"n": n, "x": x, "y": y, "offset": offset, "column": column},
    )


def _with_whole_norm(r: Random, vectors: list[Vector]) -> tuple[Vector, int]:
    """One of these vectors, with its entries in any order and with any signs, and its length."""
    entries = r.choice(vectors)
    w = tuple(r.choice([-1, 1]) * each for each in r.sample(entries, len(entries)))
    return w, isqrt(int(dot(w, w)))


def _root_of_squares(w: Vector) -> str:
    return rf"\sqrt{{{' + '.join(map(squared, w))}}}"
