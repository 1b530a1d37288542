"""Questions on chapter 2: slack."""

from fractions import Fraction
from math import floor
from random import Random

from lecturelib.questions import Choice, Choices, Question, need, number, question, shuffled
from lecturelib.questions.bank.exact_svm import XI, Classifier, Sample, overlapping
from lecturelib.questions.bank.figures_02 import fits_of, two_clouds
from lecturelib.questions.notation import (
    Exact,
    decimal,
    dot,
    factor,
    listed,
    minus,
    table,
    tex,
    times,
    total,
)

_NORM = r"\lVert w \rVert^2"
_MEAN = r"C_{\text{mean}}"
SYMBOLS = {"sum": "C", "mean": _MEAN, "lambda": r"\lambda"}
OBJECTIVES = {
    "sum": rf"$\frac{{1}}{{2}} {_NORM} + C \sum_i \xi_i$",
    "mean": rf"$\frac{{1}}{{2}} {_NORM} + \frac{{{_MEAN}}}{{n}} \sum_i \xi_i$",
    "lambda": rf"$\lambda {_NORM} + \frac{{1}}{{n}} \sum_i \xi_i$",
}
_FROM_MARGIN = "You measured from the decision boundary. Measure from the margin boundary."
_NOT_NEGATIVE = "A slack is never negative."


@question("The slack of a point", chapter=2, section="Slack variables", minutes=2, points=2)
def slack_of_points(r: Random) -> Question:
    w = tuple(Fraction(r.choice([-4, -2, -1, 1, 2, 4]), 2) for _ in range(2))
    f, y = Classifier(w, r.choice([-2, -1, 1, 2])), r.choice([-1, 1])
    x = (r.randint(-3, 3), r.randint(-3, 3))
    z = y * f(x)
    need(-2 <= z <= 2 and z != 0 and (z < 1 or r.random() < 0.5))
    slack = max(0, 1 - z)
    return Question(
        statement=f"""
            A linear classifier has {f}. The training point $x = {tex(x)}$ has the label
            $y = {y:+}$.
        """,
        parts={
            "agreement": number(
                "What is the agreement $z$ of the point?",
                z,
                r"Compute $f(x) = \langle w, x \rangle + b$, and multiply it by the label.",
                ("no-label", f(x), "That is $f(x)$. The agreement also depends on the label."),
                ("no-offset", y * dot(w, x), "You left out the offset $b$."),
            ),
            "slack": number(
                r"What is the smallest feasible slack $\xi$ of the point?",
                slack,
                r"The slack is the smallest $\xi \ge 0$ for which $z \ge 1 - \xi$.",
                ("negative", 1 - z, _NOT_NEGATIVE),
                ("from-decision-boundary", max(0, -z), _FROM_MARGIN),
                ("no-label", max(0, 1 - f(x)), "Use the agreement $y f(x)$, and not $f(x)$."),
            ),
        },
        solution=rf"""
            First compute $f(x) = \langle w, x \rangle + b = {f.at(x)}$.

            The agreement is $z = y f(x) = {factor(y)} \cdot {factor(f(x))} = {tex(z)}$.

            The slack is $\xi = \max(0, 1 - z) = \max(0, 1 - {factor(z)}) = {tex(slack)}$.
            The point is {_kind(z)}.
        """,
        given={"w": w, "b": f.b, "x": x, "y": y},
    )


def _kind(z: Exact) -> str:
    if z >= 1:
        return "on its margin boundary" if z == 1 else "beyond its margin boundary"
    return "inside the margin, but correctly classified" if z > 0 else "misclassified"


@question(
    "The value of the objective", chapter=2, section="The soft-margin SVM", minutes=4, points=4
)
def soft_margin_objective(r: Random) -> Question:
    w = tuple(Fraction(r.choice([-1, 1]) * a, 2) for a in r.sample([1, r.choice([1, 2, 2, 4])], 2))
    f, C_mean = Classifier(w, r.choice([-1, 1])), r.choice([2, 8, 12, 20])
    data = Sample.of(((r.randint(-2, 3), r.randint(-2, 3)), y) for y in (-1, -1, 1, 1))
    z = data.agreements(f)
    low, *_, high = sorted(z.values())
    need(-2 <= low < 0 and 1 < high <= 4 and Fraction(1, 2) in z.values() and all(z.values()))
    xi = {k: max(0, 1 - z[k]) for k in z}
    slack, half = sum(xi.values()), Fraction(f.squared_norm, 2)
    penalty = Fraction(C_mean, 4) * slack
    terms = rf"\frac{{1}}{{2}} \cdot {tex(2 * half)} + \frac{{{C_mean}}}{{4}} \cdot {tex(slack)}"
    return Question(
        statement=f"""
            A soft-margin SVM minimises {OBJECTIVES["mean"]} with ${_MEAN} = {C_mean}$ on these
            points.

            {data.table()}

            Consider the classifier with {f}, and give each point its smallest feasible slack.
        """,
        parts={
            "slack": number(
                r"What is the total slack $\sum_i \xi_i$?",
                slack,
                r"Compute each agreement $z = y f(x)$, and then each slack $\max(0, 1 - z)$.",
                ("negative", sum(1 - each for each in z.values()), _NOT_NEGATIVE),
                (
                    "only-mistakes",
                    sum(each for each in xi.values() if each > 1),
                    "A correctly classified point also has slack if it is inside the margin.",
                ),
                ("from-decision-boundary", sum(max(0, -a) for a in z.values()), _FROM_MARGIN),
            ),
            "objective": number(
                "What is the value of the objective?",
                half + penalty,
                "Compute the two terms separately. Here $n$ is the number of training points.",
                ("sum-form", half + C_mean * slack, "Divide the total slack by $n$."),
                ("no-half", 2 * half + penalty, r"You left out the factor $\frac{1}{2}$."),
                (
                    "offset-penalised",
                    half + Fraction(f.b**2, 2) + penalty,
                    r"The offset $b$ is not part of $\lVert w \rVert$.",
                ),
            ),
        },
        solution=rf"""
            Each point has the agreement $z = y f(x)$ and the slack $\xi = \max(0, 1 - z)$.

            {data.table({"$z$": z, XI: xi})}

            The total slack is ${total(xi.values())} = {tex(slack)}$.

            The offset is not penalised, so
            ${_NORM} = {total(a * a for a in w)} = {tex(f.squared_norm)}$. With $n = 4$, the
            objective is ${terms} = {tex(half + penalty)}$.
        """,
        given={"data": data, "f": f, "C_mean": C_mean},
    )


@question(
    "One model in three forms",
    chapter=2,
    section="Three forms of the objective",
    minutes=3,
    points=3,
)
def three_forms(r: Random) -> Question:
    n, copies = r.choice([10, 20, 25, 40, 50, 100, 200]), r.choice([2, 4, 5, 10])
    C_mean = Fraction(r.choice([1, 2, 4, 5, 10, 20, 25, 50, 100]))
    value = _parameters(C_mean, n)
    need(value["sum"] >= Fraction(1, 100) and value["sum"] != 1)
    known, *asked = r.sample(list(SYMBOLS), 3)
    later = r.choice(["sum", "sum", "mean", "lambda"])
    repeated = _parameters(C_mean, copies * n)[later]
    # What each form's value would be if the student forgot the factor 2, or n.
    no_two = _parameters(C_mean * 2, n) if known == "lambda" else {**value, "lambda": 1 / C_mean}
    no_n = _parameters(value["sum"], n) if known == "sum" else {**value, "sum": C_mean}
    rule = "Divide each objective by a number, so that its first term is the same in both forms."
    conversions = {
        name: number(
            f"Which value of ${SYMBOLS[form]}$ gives the same classifier on these {n} points?",
            value[form],
            rule,
            ("no-two", no_two[form], r"The lambda form has no factor $\frac{1}{2}$. " + rule),
            ("no-n", no_n[form], "One form has the total slack, and the other has the mean slack."),
        )
        for name, form in zip(("first", "second"), asked, strict=True)
    }
    return Question(
        statement=f"""
            The soft-margin objective for $n$ points has three forms.

            {table(["form", "objective"], OBJECTIVES.items())}

            An SVM is trained on $n = {n}$ points in the {known} form, with
            ${SYMBOLS[known]} = {decimal(value[known])}$.
        """,
        parts={
            **conversions,
            "copies": number(
                f"A new training set holds {copies} copies of each of the {n} points. Which value "
                f"of ${SYMBOLS[later]}$ gives the same classifier on the new set?",
                repeated,
                "For a fixed $w$ and $b$, what happens to the total slack, and to the mean slack?",
                ("unchanged", value[later], "The total slack grows, but the first term does not."),
                ("multiplied", value[later] * copies, "The two terms must keep their ratio."),
                ("divided", value[later] / copies, "Does copying change the mean slack?"),
            ),
        },
        solution=rf"""
            Dividing an objective by a positive number does not move its minimum. The lambda form
            divided by $2 \lambda$ starts with $\frac{{1}}{{2}} {_NORM}$, like the other two.
            Comparing the factors of $\sum_i \xi_i$ then gives
            $C = {_MEAN} / n = 1 / (2 \lambda n)$.

            {_converted(known, value, n)}

            Copying multiplies both the total slack and $n$ by {copies}, so the mean slack stays the
            same. Hence ${_MEAN}$ and $\lambda$ stay the same, but $C$ must be divided by {copies}.
            On the new set, ${SYMBOLS[later]} = {decimal(repeated)}$.
        """,
        given={"n": n, "known": (known, value[known]), "asked": [*asked, later], "copies": copies},
    )


def _parameters(C_mean: Fraction, n: int) -> dict[str, Fraction]:
    return {"sum": C_mean / n, "mean": C_mean, "lambda": 1 / (2 * C_mean)}


def _converted(known: str, value: dict[str, Fraction], n: int) -> str:
    C, C_mean, lam = (decimal(value[form]) for form in SYMBOLS)
    to_sum = f"$C = {C_mean} / {n} = {C}$"
    to_lambda = rf"$\lambda = 1 / (2 \cdot {C_mean}) = {lam}$"
    steps = {
        "sum": [rf"${_MEAN} = {n} \cdot {C} = {C_mean}$", to_lambda],
        "mean": [to_sum, to_lambda],
        "lambda": [rf"${_MEAN} = 1 / (2 \cdot {lam}) = {C_mean}$", to_sum],
    }
    return f"So {listed(steps[known])}."


@question(
    "What the slacks say about mistakes", chapter=2, section="Slack variables", minutes=3, points=3
)
def mistakes_from_slacks(r: Random) -> Question:
    n, C, norm = r.choice([20, 25, 40, 50]), r.choice([2, 4, 10]), r.choice([2, 4, 6])
    slack, largest = Fraction(r.randrange(11, 27, 2), 2), Fraction(r.choice([9, 11, 13, 15]), 4)
    half = norm**2 // 2
    objective, rest = half + C * slack, slack - largest
    each = "How much slack must a misclassified point have?"
    return Question(
        statement=rf"""
            A linear classifier with $\lVert w \rVert = {norm}$ is evaluated on $n = {n}$ training
            points. Each point is given its smallest feasible slack. With ${_MEAN} = {C * n}$, the
            objective {OBJECTIVES["mean"]} has the value {objective}.
        """,
        parts={
            "slack": number(
                r"What is the total slack $\sum_i \xi_i$?",
                slack,
                "Subtract the first term from the objective, and solve for the sum.",
                ("mean-slack", slack / n, "That is the mean slack. Give the total."),
                ("whole-objective", objective / C, "The objective also contains the term in $w$."),
                ("no-square", (objective - norm // 2) / C, "The length of $w$ is squared."),
            ),
            "most": number(
                "At most how many training points can be misclassified?",
                floor(slack),
                each,
                ("rounded-up", floor(slack) + 1, f"{each} Is there enough for so many points?"),
                ("not-whole", slack, "A number of points is a whole number."),
            ),
            "outlier": number(
                rf"You now learn that one point has the slack $\xi = {decimal(largest)}$. At most "
                "how many training points can be misclassified, in total?",
                1 + floor(rest),
                f"How much slack is left for the other points? {each}",
                ("others-only", floor(rest), "Is the point with the known slack misclassified?"),
                ("unchanged", floor(slack), "Its slack is large, but it is only one mistake."),
            ),
        },
        solution=rf"""
            The first term is $\frac{{1}}{{2}} \cdot {norm}^2 = {half}$, and the total slack has the
            factor ${C * n} / {n} = {C}$. So the total slack is
            $({objective} - {half}) / {C} = {decimal(slack)}$.

            A misclassified point has a slack of at least 1, and no slack is negative. So the
            number of mistakes is at most the total slack. It is a whole number, so it is
            at most {floor(slack)}. It can be less, as correctly classified points can have slack.

            The point with $\xi = {decimal(largest)}$ is one mistake. The other points share
            ${decimal(slack)} - {decimal(largest)} = {decimal(rest)}$, which allows
            at most {floor(rest)} more. That makes at most $1 + {floor(rest)} = {1 + floor(rest)}$.
        """,
        given={"n": n, "C_mean": C * n, "norm": norm, "objective": objective, "known": largest},
    )


@question(
    "Reading a soft-margin SVM",
    chapter=2,
    section="C is an upper bound on the multipliers",
    minutes=3,
    points=3,
)
def kinds_of_point(r: Random) -> Question:
    inside, wrong = r.choice([(1, 1), (1, 2), (2, 1), (2, 2)])
    data, f, C = overlapping(r, inside, wrong, 7 - inside - wrong)
    z = data.agreements(f)
    small, large = [k for k in z if 0 < z[k] < 1], [k for k in z if z[k] < 0]
    support = [k for k in z if z[k] <= 1]
    rows = [[k, z[k], max(0, 1 - z[k]), _kind(z[k])] for k in z]
    own = "Measure from the margin boundary of the point's own class."
    return Question(
        statement=f"""
            The figure shows ten points and their soft-margin SVM, which has {f}. The solid line is
            the decision boundary, and the dashed lines are the margin boundaries.
        """,
        parts={
            "small": Choices(
                r"Which points have a slack with $0 \lt \xi \lt 1$?",
                dict.fromkeys(z, f"{own} Where is the slack 0, and where is it 1?"),
                small,
            ),
            "large": Choices(
                r"Which points have a slack $\xi \gt 1$?",
                dict.fromkeys(z, f"{own} The slack is 1 on the decision boundary."),
                large,
            ),
            "support": Choices(
                "Which points are support vectors? (In this solution, no point on its own margin "
                "boundary has the multiplier 0.)",
                dict.fromkeys(
                    z,
                    r"Ask whether the point's constraint $y f(x) \ge 1 - \xi$ is active. Would a "
                    "small move of the point affect the solution?",
                ),
                support,
            ),
        },
        solution=rf"""
            The slack $\xi = \max(0, 1 - z)$ is 0 on the margin boundary of the point's own class,
            and 1 on the decision boundary. So the position of a point is enough, and the numbers
            in the table only confirm it.

            {table(["point", "$z$", XI, "position"], rows)}

            So $0 \lt \xi \lt 1$ for {listed(small)}, and $\xi \gt 1$ for {listed(large)}.

            Every point with slack is a support vector: its multiplier has the largest allowed
            value. {listed(data.active(f))} lie on their margin boundaries, and have positive
            multipliers too. So the support vectors are {listed(support)}.
        """,
        figure=data.figure(f),
        solution_figure=data.figure(f, ringed=support),
        given={"data": data, "f": f, "C": C},
    )


@question(
    "A soft-margin SVM by hand",
    chapter=2,
    section="C is an upper bound on the multipliers",
    minutes=5,
    points=3,
)
def soft_margin_by_hand(r: Random) -> Question:
    negative = (r.randint(-2, 2), r.randint(-2, 2))
    steps = r.choice([(1, 1), (1, 2), (2, 2), (1, 3), (2, 4)])
    v = tuple(r.choice([-1, 1]) * each for each in r.sample(steps, 2))
    positive, length = minus(negative, times(-1, v)), dot(v, v)
    limit = Fraction(2, length)
    C = limit * r.choice([Fraction(1, 2), Fraction(1, 4), Fraction(3, 4), Fraction(1, 5)])
    w, slack = times(C, v), 2 - C * length
    caps = r"Write $w = \sum_i \alpha_i y_i x_i$. How does $C$ limit the multipliers?"
    return Question(
        statement=f"""
            A soft-margin SVM with an offset minimises {OBJECTIVES["sum"]}. It is trained on two
            points: ${tex(positive)}$ with the label $+1$, and ${tex(negative)}$ with the
            label $-1$.
        """,
        parts={
            "limit": number(
                "What is the smallest $C$ for which the solution has no slack?",
                limit,
                f"Solve the hard-margin problem first. {caps}",
                ("half", limit / 2, "From one point to the other, $f$ must change by 2."),
                ("sum", 2 * limit, "$C$ is a limit on each multiplier, and not on their sum."),
            ),
            "weight": number(
                f"What is $w_1$ for $C = {decimal(C)}$?",
                w[0],
                caps,
                ("hard-margin", limit * v[0], "That is the hard margin. Is $C$ large enough?"),
                ("sign", -w[0], "$w$ points towards the class $+1$."),
            ),
            "slack": number(
                f"What is the total slack for $C = {decimal(C)}$?",
                slack,
                "Find $w$, and add the two agreements. The offset cancels.",
                ("one-point", slack / 2, "Add the slacks of both points."),
                ("hard-margin", 0, "Is $C$ large enough for the hard-margin solution?"),
            ),
        },
        solution=rf"""
            The equation $\sum_i \alpha_i y_i = 0$ makes the two multipliers equal. So
            $w = \alpha v$, where $v = {tex(positive)} - {tex(negative)} = {tex(v)}$. The offset
            cancels in the sum of the two agreements, which is
            $\langle w, v \rangle = {length} \alpha$.

            With no slack both agreements are 1, so ${length} \alpha = 2$ and
            $\alpha = {decimal(limit)}$. No multiplier may be above $C$, so this needs
            $C \ge {decimal(limit)}$.

            $C = {decimal(C)}$ is smaller, so both multipliers stop at $C$. Then
            $w = {decimal(C)} \cdot {tex(v)} = ({decimal(w[0])}, {decimal(w[1])})$.

            Both multipliers are positive, so neither agreement is above 1. The total slack is
            $(1 - z_1) + (1 - z_2) = 2 - {length} \cdot {decimal(C)} = {decimal(slack)}$. The
            offset is not unique here: it decides how the two points share this slack.
        """,
        given={"points": [positive, negative], "C": C},
    )


@question(
    "Four values of the regularisation parameter",
    chapter=2,
    section="The effect of the regularisation parameter",
    minutes=2,
    points=2,
)
def match_pictures_to_c(r: Random) -> Question:
    X, y = two_clouds(r)
    form, widest_first = r.choice(["sum", "mean", "mean", "lambda"]), r.sample("ABCD", 4)
    C_means = dict(zip(widest_first, (Fraction(10**k, 5) for k in range(4)), strict=True))
    values = {panel: _parameters(C_means[panel], len(y)) for panel in "ABCD"}
    shown = {panel: f"${SYMBOLS[form]} = {decimal(values[panel][form])}$" for panel in "ABCD"}
    in_order = sorted("ABCD", key=lambda panel: values[panel][form])
    asked, most = r.choice(widest_first[1:3]), r.choice([True, False])
    rows = [[k, shown[k]] for k in widest_first]
    larger = "smaller" if form == "lambda" else "larger"
    return Question(
        statement=f"""
            Four soft-margin SVMs with an offset are trained on the same {len(y)} points. They
            minimise {OBJECTIVES[form]}, with ${SYMBOLS[form]}$ equal to
            {listed(decimal(values[k][form]) for k in in_order)}. The panels show them in a random
            order. Solid lines are decision boundaries, and dashed lines are margin boundaries.
        """,
        parts={
            "panel": Choice(
                f"Which panel has {shown[asked]}?",
                dict.fromkeys(
                    "ABCD",
                    "Order the panels by their margins. Which term of the objective does a larger "
                    "parameter make more important?",
                ),
                asked,
            ),
            "slack": Choice(
                f"Which panel has the {'largest' if most else 'smallest'} total slack?",
                dict.fromkeys(
                    "ABCD",
                    "A point inside the margin has slack, even if it is classified correctly.",
                ),
                widest_first[0 if most else -1],
            ),
        },
        solution=f"""
            A {larger} ${SYMBOLS[form]}$ penalises slack more, compared with ${_NORM}$. The SVM then
            accepts a longer $w$, and so a smaller margin, in return for less slack. From the
            largest margin to the smallest, the panels are:

            {table(["panel", "parameter"], rows)}

            The total slack falls in the same order. It is largest in {widest_first[0]}, and
            smallest in {widest_first[-1]}.
        """,
        figure=fits_of(X, y, {panel: values[panel]["sum"] for panel in "ABCD"}),
        given={"X": X, "y": y, "form": form, "values": values, "asked": asked, "most": most},
    )


@question(
    "Training error and validation error",
    chapter=2,
    section="Choosing the parameter by cross-validation",
    minutes=3,
    points=3,
)
def choosing_c(r: Random) -> Question:
    form, start, first = r.choice(["mean", "lambda"]), r.choice([0, 2, 4]), r.randint(-3, 0)
    training, validation = (errors[start : start + 3] for errors in _error_curves(r))
    if form == "lambda":
        training, validation = training[::-1], validation[::-1]
    symbol, shift = SYMBOLS[form], 2 * (form == "mean") - 1
    values = [decimal(Fraction(10) ** (first + shift + i)) for i in range(3)]
    best, worst = (validation.index(pick(validation)) for pick in (min, max))
    overfits = training[worst] < training[best]
    diagnoses = {
        (over, strong): f"It {'over' if over else 'under'}fits, because the term ${_NORM}$ has too "
        f"{'much' if strong else 'little'} influence."
        for over in (True, False)
        for strong in (True, False)
    }
    ranges = [f"below {values[0]}", f"between {values[0]} and {values[2]}", f"above {values[2]}"]
    rows = [[values[i], f"{training[i]}%", f"{validation[i]}%"] for i in range(3)]
    trend = (
        "The validation error rises on both sides of the best value"
        if best == 1
        else "The validation error is smallest at one end of the table, and may fall further"
    )
    return Question(
        statement=f"""
            A soft-margin SVM minimises {OBJECTIVES[form]}. Cross-validation gives these errors.

            {table([f"${symbol}$", "training error", "validation error"], rows)}
        """,
        parts={
            "diagnosis": Choice(
                f"Why does ${symbol} = {values[worst]}$ give the largest validation error?",
                dict.fromkeys(
                    shuffled(r, dict.fromkeys(diagnoses.values(), "")),
                    "Compare its two errors with those of the other rows. Then ask which term of "
                    "the objective makes the model fit the training points.",
                ),
                diagnoses[overfits, not overfits],
            ),
            "next": Choice(
                f"You can try three more values of ${symbol}$. Where are they most useful?",
                dict.fromkeys(
                    ranges,
                    "Only the validation error estimates the error on new data. Where does the "
                    "table suggest that it is smallest?",
                ),
                ranges[best],
            ),
            "report": _estimate_to_report(r),
        },
        solution=f"""
            The smallest validation error is {validation[best]}%, at ${symbol} = {values[best]}$.
            At ${symbol} = {values[worst]}$ the validation error is higher, and the training error
            is {"lower" if overfits else "higher too"}. {diagnoses[overfits, not overfits]}

            {trend}, so try values {ranges[best]}. The training error cannot guide this choice,
            because it does not show overfitting.

            The final model was chosen because its validation error was the smallest, so that error
            is probably too low. Only a test set that had no part in any choice gives a fair
            estimate.
        """,
        given={"form": form, "values": values, "training": training, "validation": validation},
    )


def _error_curves(r: Random) -> tuple[list[int], list[int]]:
    """Training and validation errors in percent at seven growing values of C. The fourth wins."""
    training = [r.randint(0, 1)]
    for low, high in [(1, 2), (1, 2), (2, 3), (4, 6), (5, 7), (5, 8)]:
        training.insert(0, training[0] + r.randint(low, high))
    gaps = [
        r.randint(*ends) for ends in [(0, 1), (1, 2), (1, 2), (2, 3), (8, 12), (16, 18), (22, 25)]
    ]
    validation = [a + b for a, b in zip(training, gaps, strict=True)]
    need(abs(validation[2] - validation[4]) >= 2)
    return training, validation


def _estimate_to_report(r: Random) -> Choice:
    right = "its error on a test set that was not used before"
    wrong = {
        "its validation error, the smallest that was found": "The model was chosen because this "
        "number was small. Is it then a fair estimate?",
        "its training error": "The model was fitted to those points.",
        "the smallest error that any of the models has on a test set": "Taking the smallest is a "
        "choice, so the test set would take part in choosing.",
    }
    return Choice(
        "You choose a final model by cross-validation. Which number is a fair estimate of its "
        "error on new data?",
        shuffled(r, {right: "", **wrong}),
        right,
    )
