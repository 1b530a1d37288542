"""Claims about the hard-margin SVM, true and false."""

from fractions import Fraction
from random import Random

from lecturelib.questions import Claim, Question, judge_one, need, question
from lecturelib.questions.bank.exact_svm import (
    ALPHA,
    Classifier,
    Layout,
    Sample,
    hard_margin,
    separable,
)
from lecturelib.questions.bank.figures_01 import side_by_side
from lecturelib.questions.notation import Vector, listed, tex

_SVM = "a hard-margin SVM with an offset"


@question(
    "True or false: the hard margin", chapter=1, section="Support vectors", minutes=2, points=1
)
def claims_on_hard_margin(r: Random) -> Question:
    return judge_one(r, POOL)


def _rectangle(r: Random) -> tuple[Sample, Classifier, dict[str, Fraction], str]:
    """The corners of a rectangle, their SVM, four positive multipliers, and all that in words."""
    half, length, left, bottom = r.randint(1, 2), r.randint(2, 4), *r.choices(range(-2, 1), k=2)
    y = r.choice([-1, 1])
    sides = [(left, -y), (left + 2 * half, y)]
    data = Sample.of(((x, bottom + up), label) for x, label in sides for up in (0, length))
    f = Classifier((Fraction(y, half), 0), Fraction(-y * (left + half), half))
    alpha = dict.fromkeys(data.points, Fraction(1, 4 * half**2))
    words = f"""Take the corners of a rectangle.

        {data.table({ALPHA: alpha})}

        With {f}, every agreement is 1. The multipliers in the table give
        {data.test_of_optimality(f, alpha)}. So this is the solution, and all four points have
        positive multipliers."""
    return data, f, alpha, words


def deleting_a_support_vector(r: Random) -> Claim:
    data, f, alpha, words = _rectangle(r)
    deleted = r.choice("ABCD")
    pair = "BD" if deleted in "AC" else "AC"
    return Claim(
        f"For {_SVM}, deleting one support vector and training again always moves the decision "
        "boundary.",
        "Support vectors",
        "False, because the remaining points may be enough to prevent a larger margin.",
        {
            "False, because the solution is unique, so no deletion can change it.": "The solution "
            "is unique for one training set. A deletion gives another training set.",
            "True, because $w$ is a sum over the support vectors, and it loses one term.": "The "
            "multipliers are computed again after the deletion. Can the others change?",
            "True, because removing an active constraint always allows a shorter $w$.": "Can two "
            "constraints prevent the same change of $w$?",
        },
        f"""{words}

        Now delete {deleted}. The points {listed(pair)} still face each other at the distance
        ${tex(data.points["C"][0] - data.points["A"][0])}$, so no margin can be more than half of
        that. The old solution has this margin, so it is still the solution.""",
        side_by_side({"All points": (data, f), f"Without {deleted}": (data.without(deleted), f)}),
        {"data": data, "f": f, "alpha": alpha, "deleted": deleted},
    )


def at_most_d_plus_one(r: Random) -> Claim:
    data, f, alpha, words = _rectangle(r)
    return Claim(
        f"With $d$ features, no more than $d + 1$ points can be support vectors of {_SVM}.",
        "Support vectors",
        "False, because more points can lie on the margin boundaries, all with positive "
        "multipliers.",
        {
            "False, because every correctly classified training point has a positive multiplier.": (
                "What is the multiplier of a point whose constraint is not active?"
            ),
            "True, because $d + 1$ unknowns cannot satisfy more than $d + 1$ equations.": "They "
            "can, if some of the equations follow from the others.",
            "True, because there is one multiplier for each weight, and one more for the offset.": (
                "A multiplier belongs to a constraint. How many constraints are there?"
            ),
        },
        f"""{words} That is 4 support vectors, although $d + 1 = 3$.

        The multipliers are not unique here, and another choice uses only two points. There is
        always a choice with at most $d + 1$ positive multipliers, but a solver need not return
        it.""",
        data.figure(f, ringed=list(data.points)),
        {"data": data, "f": f, "alpha": alpha},
    )


def touching_both_classes(r: Random) -> Claim:
    layout = Layout.draw(r, 3)
    data = Sample.of(layout.on_margin(r, -1, 1) + layout.on_margin(r, 1, 1))
    guess, best = layout.f, hard_margin(data)
    assert best
    need(2 * best.squared_norm <= guess.squared_norm and best.squared_norm.denominator <= 10)
    return Claim(
        f"For {_SVM}, a feasible $(w, b)$ must be the solution if each of its two margin "
        "boundaries passes through a training point.",
        "Support vectors",
        "False, because turning the hyperplane may still give a larger margin.",
        {
            "False, because the solution needs at least three active constraints.": "What is the "
            "solution for a training set of two points?",
            "True, because neither margin boundary can move outwards any further.": "They cannot "
            "move while they keep their direction. Must they keep it?",
            "True, because the problem is convex, so it has only one feasible point.": "It has one "
            "optimal point. Is $(2w, 2b)$ feasible too?",
        },
        rf"""Take two points.

        {data.table()}

        The guess {guess} gives each point the agreement 1, and has
        $\lVert w \rVert^2 = {tex(guess.squared_norm)}$. But {best} do the same,
        with the smaller value $\lVert w \rVert^2 = {tex(best.squared_norm)}$. Active constraints
        are not enough: the test of optimality also needs multipliers.""",
        side_by_side({"The guess": (data, guess), "The SVM": (data, best)}),
        {"data": data, "guess": guess, "best": best},
    )


def margins_in_other_units(r: Random) -> Claim:
    c, half = r.choice([10, 100, 1000]), r.randint(2, 5)
    return Claim(
        f"Multiplying every feature by {c} gives {_SVM} a larger margin, and so fewer mistakes on "
        "new points (which are multiplied too).",
        "The distance formula and the margin",
        "False, because the margin grows but every prediction stays the same.",
        {
            "False, because the margin shrinks when the features become larger.": "The margin is a "
            "distance. What happens to all distances?",
            "True, because a classifier with a larger margin generalises better.": "That compares "
            "classifiers on the same data, in the same units.",
            r"True, because $\lVert w \rVert$ becomes smaller, so the model is simpler.": "Compute "
            "$f(x)$ for a new point, before and after the change.",
        },
        rf"""Take one feature, with the point $-{half}$ in the class $-1$ and the point ${half}$ in
        the class $+1$. The SVM is $f(x) = x / {half}$, with the margin {half}. After the change it
        is $f(x) = x / {c * half}$, with the margin {c * half}. But a new point $x$ has become
        ${c} x$, so its score is still $x / {half}$.

        The same holds for any data: $w$ is divided by {c}, and no prediction changes. Margins in
        different units cannot be compared.""",
        given={"factor": c, "half": half},
    )


def rescaling_one_feature(r: Random) -> Claim:
    y, up, c = r.choice([-1, 1]), r.choice([-1, 1]), r.choice([2, 3, 4])
    side = r.choice([-1, 1])
    data = Sample.of([((-1, -up), -y), ((1, up), y)])
    new = (side, -2 * up * side)

    def stretch(x: Vector) -> Vector:
        return (c * x[0], x[1])

    stretched = Sample({k: stretch(x) for k, x in data.points.items()}, data.labels)
    f, g = hard_margin(data), hard_margin(stretched)
    assert f and g
    return Claim(
        "Changing the unit of one feature, in the training points and in new points, never "
        f"changes a prediction of {_SVM}.",
        "Shifting and rescaling the features",
        "False, because distances change unevenly, so another hyperplane can have the largest "
        "margin.",
        {
            "False, because the change of unit can make separable training data impossible to "
            "separate.": "Divide that feature's weight by the same factor. Does it still separate?",
            "True, because that feature's weight is divided by the same factor, which cancels the "
            "change.": "That $w$ is feasible. Is it still the shortest feasible one?",
            "True, because the support vectors alone determine the solution, and they keep their "
            "labels.": "The solution also depends on where the support vectors are.",
        },
        f"""Take two points.

        {data.table()}

        The SVM has {f}. The new point P at ${tex(new)}$ gets the score ${f.at(new)}$.

        Now multiply the first feature by {c}. The SVM has {g}. P is now at ${tex(stretch(new))}$,
        and gets the score ${g.at(stretch(new))}$. The sign has changed, and so has the
        prediction.""",
        side_by_side(
            {
                "Before": (data.with_crosses({"P": new}), f),
                "After": (stretched.with_crosses({"P": stretch(new)}), g),
            }
        ),
        {"data": data, "factor": c, "new": new},
    )


def deleting_other_points(r: Random) -> Claim:
    data, f = separable(r, 8, 3)
    others = data.without(*data.active(f))
    return Claim(
        f"For {_SVM}, deleting all the points with an agreement above 1 at once never changes the "
        "solution.",
        "Support vectors",
        "True, because their multipliers are 0, so the solution still passes the test of "
        "optimality.",
        {
            "True, because the objective does not contain the points, so no deletion can change "
            "the solution.": "The points are in the constraints. What if you delete a support "
            "vector?",
            "False, because with fewer constraints there is always a feasible $w$ that is "
            "shorter.": "Does a constraint that is not active prevent a small change of $w$?",
            "False, because the mean of each class moves, and the decision boundary moves with "
            "it.": "Do the means of the classes appear anywhere in the problem?",
        },
        r"""A point with an agreement above 1 has a constraint that is not active, so its multiplier
        is 0. Deleting such points removes only zero terms from $w = \sum_i \alpha_i y_i x_i$ and
        from $\sum_i \alpha_i y_i = 0$. The old solution is still feasible, and the same multipliers
        prove that it is still optimal. The solution is unique, so nothing changes.""",
        side_by_side(
            {"All points": (data, f), "After deleting": (data.without(*others.points), f)}
        ),
    )


def adding_a_point_never_helps(r: Random) -> Claim:
    return Claim(
        f"Adding a training point never increases the margin of {_SVM}, as long as the data stays "
        "linearly separable.",
        "The maximum margin with an offset",
        "True, because one more constraint cannot make a shorter $w$ feasible.",
        {
            "True, because every new point becomes a support vector.": "What happens if the new "
            "point has an agreement above 1?",
            "False, because a point far from the boundary raises the mean distance.": "Is the "
            "margin a mean distance?",
            "False, because the boundary can turn to a direction with a wider gap.": "Was that "
            "direction available before the point was added?",
        },
        r"""Every $(w, b)$ that is feasible with the new point was also feasible without it. So the
        smallest feasible $\lVert w \rVert$ cannot decrease, and the margin $1 / \lVert w \rVert$
        cannot increase. It stays the same if the new point has an agreement of at least 1, and
        otherwise it decreases.""",
    )


def another_constant(r: Random) -> Claim:
    c = r.choice([2, 3, 5, 10])
    return Claim(
        rf"For {_SVM}, replacing each constraint $y_i f(x_i) \ge 1$ by $y_i f(x_i) \ge {c}$ gives "
        "the same decision boundary.",
        "The maximum margin through the origin",
        f"True, because the new solution is the old $w$ and $b$, both multiplied by {c}.",
        {
            "True, because the old $w$ and $b$ also solve the new problem, with no change.": "What "
            "is the agreement of a support vector under the old $w$ and $b$?",
            f"False, because the points must now be {c} times as far from the boundary.": "An "
            "agreement is not a distance. How are the two related?",
            "False, because the new constraints can be infeasible even for separable data.": "What "
            "happens to the agreements if you multiply $w$ and $b$ by a large number?",
        },
        f"""$(w, b)$ satisfies the old constraints exactly when $({c} w, {c} b)$ satisfies the new
        ones. This multiplies every value of the objective by ${c}^2 = {c * c}$, so the minimum is
        at the corresponding place. The equations $f(x) = 0$ and ${c} f(x) = 0$ describe the same
        hyperplane. The constant only fixes the scale of $w$ and $b$.""",
        given={"constant": c},
    )


def both_classes_equally_far(r: Random) -> Claim:
    return Claim(
        f"For {_SVM}, the nearest point of each class is always at the same distance from the "
        "decision boundary, even if one class has many more points.",
        "The maximum margin with an offset",
        "True, because otherwise a change of $b$ alone would increase the margin.",
        {
            "True, because both classes always have equally many support vectors.": "Can an SVM in "
            "the plane have three support vectors?",
            "False, because the larger class pushes the boundary away from itself.": "Do points "
            "beyond the margin boundaries have any effect?",
            "False, because the objective keeps $b$ small, which favours one class.": "Is $b$ in "
            "the objective?",
        },
        """Suppose that the nearest point of one class were closer than that of the other. Changing
        $b$ moves the hyperplane without turning it. A small move away from the closer class would
        increase the smaller of the two distances, which is the margin. But the SVM already has the
        largest margin. So the two distances are equal. With no offset this argument fails, and the
        distances can differ.""",
    )


POOL = [
    deleting_a_support_vector,
    at_most_d_plus_one,
    touching_both_classes,
    margins_in_other_units,
    rescaling_one_feature,
    deleting_other_points,
    adding_a_point_never_helps,
    another_constant,
    both_classes_equally_far,
]
