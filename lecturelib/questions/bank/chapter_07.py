"""Questions on chapter 7: the multiclass SVM."""

from collections.abc import Sequence
from itertools import product
from random import Random

from lecturelib.questions import Choice, Choices, Question, need, number, question, shuffled
from lecturelib.questions.bank.chapter_06 import classes, symmetry, winner
from lecturelib.questions.bank.figures_06 import arrows_and_points
from lecturelib.questions.notation import (
    Exact,
    Vector,
    dot,
    factor,
    listed,
    products,
    table,
    tex,
    times,
)

Matrix = Sequence[Sequence[Exact]]

OBJECTIVE = r"$\lambda \lVert w \rVert^2 + \frac{1}{n} \sum_i \ell(w; x_i, y_i)$"
ORIENTATION = "Rows are predicted classes, and columns are actual classes."
ZERO_ONE = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
_LOSS, _QP = "The multiclass hinge loss", "The multiclass SVM and its QP"


def by_class(matrix: Matrix, names: Sequence[str] = ("0", "1", "2")) -> str:
    """A cost matrix or a confusion matrix, as a table with both axes named."""
    rows = [[f"predicted {name}", *row] for name, row in zip(names, matrix, strict=True)]
    return table(["", *(f"actual {name}" for name in names)], rows)


def terms(scores: Sequence[Exact], y: int, cost: Matrix = ZERO_ONE) -> list[Exact]:
    """The numbers whose maximum is the multiclass hinge loss."""
    return [row[y] + score - scores[y] for row, score in zip(cost, scores, strict=True)]


def loss_written_out(scores: Sequence[Exact], y: int, cost: Matrix = ZERO_ONE) -> str:
    """Each term of the multiclass hinge loss, and their maximum."""
    values = terms(scores, y, cost)
    each = (
        f"${tex(row[y])} + {factor(score)} - {factor(scores[y])} = {tex(value)}$"
        for row, score, value in zip(cost, scores, values, strict=True)
    )
    return rf"The terms are {listed(each)}. The loss is $\max{tex(values)} = {tex(max(values))}$."


@question(
    "The multi-vector encoding",
    chapter=7,
    section="One weight vector for all the classes",
    minutes=3,
    points=3,
)
def multi_vector_encoding(r: Random) -> Question:
    x, y = tuple(r.sample([-3, -2, -1, 2, 3], 2)), r.randrange(3)
    w = tuple(r.randint(-3, 3) for _ in range(6))
    blocks = [w[:2], w[2:4], w[4:]]
    need(len(set(blocks)) == 3 and w.count(0) <= 1)
    scores = [dot(block, x) for block in blocks]
    psi = [(0, 0) * c + x + (0, 0) * (2 - c) for c in range(3)]
    spread = tuple(a * (c == y) for a in x for c in range(3))
    signed = tuple(a if c == y else -a for c in range(3) for a in x)
    wrong = {
        psi[y - 1]: "The classes, and so the blocks, are numbered from 0.",
        spread: "The entries of $x$ stay together in one block.",
        signed: "The weights of the other classes must have no effect on this score.",
    }
    options = {f"${tex(vector)}$": hint for vector, hint in {psi[y]: "", **wrong}.items()}
    asked = (y + r.randint(1, 2)) % 3
    worked = (f"${products(b, x)} = {s}$" for b, s in zip(blocks, scores, strict=True))
    return Question(
        statement=rf"""
            A classifier for the classes 0, 1 and 2 uses the multi-vector encoding $\Psi$, with no
            offset. Its weight vector is $w = {tex(w)}$. The input is $x = {tex(x)}$.
        """,
        parts={
            "psi": Choice(rf"What is $\Psi(x, {y})$?", shuffled(r, options), f"${tex(psi[y])}$"),
            "score": number(
                rf"What is the score $\langle w, \Psi(x, {asked}) \rangle$?",
                scores[asked],
                "Cut $w$ into one block for each class. Which block is multiplied by $x$?",
                (
                    "from-one",
                    scores[asked - 1],
                    "You used another block. They are numbered from 0.",
                ),
                ("all-blocks", sum(scores), "Only one block of the encoding is not zero."),
            ),
            "prediction": Choice(
                "Which class is predicted for $x$?",
                dict.fromkeys(classes(3), "Compute all three scores, and compare them with signs."),
                f"class {winner(scores)}",
            ),
        },
        solution=rf"""
            The encoding has three blocks of two entries. Block {y} contains $x$, and the others
            contain zeros: $\Psi(x, {y}) = {tex(psi[y])}$.

            So the score of a class is the inner product of $x$ with its block of $w$. For classes
            0, 1 and 2, the scores are {listed(worked)}.

            The highest score is that of class {winner(scores)}, so this class is predicted.
        """,
        given={"w": w, "x": x, "y": y, "asked": asked},
    )


@question(
    "Predicting with class vectors", chapter=7, section="End-to-end training", minutes=4, points=4
)
def regions_of_class_vectors(r: Random) -> Question:
    turn = symmetry(r)
    sectors = [[(3, 0), (2, 1), (3, 1)], [(0, 1), (-1, 1), (0, 2)], [(-2, 0), (-1, -1), (-1, -2)]]
    w = [turn(r.choice(sector)) for sector in r.sample(sectors, 3)]
    places = [x for x in product(range(-4, 5), repeat=2) if max(map(abs, x)) >= 3]
    chosen: list[Vector] = []
    for x in r.sample(places, 16):
        # Leave room for the letters.
        if all((x[0] - a) ** 2 + (x[1] - b) ** 2 > 4 for a, b in chosen + w):
            chosen.append(x)
    need(len(chosen) >= 5)
    points, y = dict(zip("ABCDE", sorted(chosen[:5]), strict=True)), r.randrange(3)
    longer = [times(2, each) if c == y else each for c, each in enumerate(w)]
    scores = {k: [dot(each, x) for each in w] for k, x in points.items()}
    before = [k for k in points if winner(scores[k]) == y]
    after = [k for k, x in points.items() if winner([dot(each, x) for each in longer]) == y]
    need(before and after and before != after and len(after) < 5)
    rows = [[k, points[k], *scores[k]] for k in points]
    return Question(
        statement=f"""
            A linear multiclass classifier with no offset has the class vectors
            {listed(f"$w_{c} = {tex(each)}$" for c, each in enumerate(w))}. The figure shows them
            with five new points.
        """,
        parts={
            "points": Choices(
                f"For which points is class {y} predicted?",
                dict.fromkeys(points, "Compare inner products. The nearest arrow need not win."),
                before,
            ),
            "doubled": Choices(
                f"Now $w_{y}$ is doubled, and the other class vectors stay the same. For which "
                f"points is class {y} predicted then?",
                dict.fromkeys(points, "Which scores change? Compare them with the others again."),
                after,
            ),
        },
        solution=rf"""
            The prediction is the class $y$ with the highest score $\langle w_y, x \rangle$.

            {table(["point", "$x$", *classes(3)], rows)}

            Class {y} has the highest score at {listed(before)}.

            Doubling $w_{y}$ doubles the scores of class {y}. It then has the highest score at
            {listed(after)}. So the length of a class vector matters, as well as its direction.
        """,
        figure=arrows_and_points(w, points),
        given={"w": w, "points": points, "y": y},
    )


@question("The multiclass hinge loss", chapter=7, section=_LOSS, minutes=3, points=3)
def multiclass_hinge_loss(r: Random) -> Question:
    cost = [[0 if p == a else r.randint(1, 7) for a in range(3)] for p in range(3)]
    transposed = list(zip(*cost, strict=True))
    scores, y = r.sample(range(-2, 7), 3), r.randrange(3)
    predicted, values = winner(scores), terms(scores, y, cost)
    loss, plain = max(values), terms(scores, y)
    need(loss not in (0, max(terms(scores, y, transposed))) and loss > max(plain))
    need(sum(value > 0 for value in values) == 2 and (predicted != y or r.random() < 0.6))
    column = "The actual class selects a column of the cost matrix, and not a row."
    maximum = "The loss is the largest term, and not a sum of terms."
    rule = "For each class, add its cost to its score, and subtract the score of the actual class."
    return Question(
        statement=rf"""
            At a point whose actual class is {y}, the scores $\langle w, \Psi(x, y') \rangle$ of the
            classes $y' = 0, 1, 2$ are {listed(f"${s}$" for s in scores)}. The table gives the
            misclassification costs $\Delta$. {ORIENTATION}

            {by_class(cost)}
        """,
        parts={
            "cost": number(
                "What is the misclassification cost of the prediction at this point?",
                cost[predicted][y],
                "Find the predicted class from the scores alone. Then read one entry of the table.",
                ("transposed", cost[y][predicted], column),
                ("loss", loss, "That is the surrogate loss. The cost is an entry of the table."),
            ),
            "loss": number(
                "What is the multiclass hinge loss with these costs?",
                loss,
                rule,
                ("transposed", max(terms(scores, y, transposed)), column),
                ("sum", sum(values), maximum),
                ("predicted-only", values[predicted], "The largest term can be that of any class."),
            ),
            "zero_one": number(
                "What is the multiclass hinge loss if every mistake has the cost 1 instead?",
                max(plain),
                rule,
                ("sum", sum(max(0, value) for value in plain), maximum),
                (
                    "others-only",
                    max(plain[:y] + plain[y + 1 :]),
                    "The maximum includes the term of the actual class.",
                ),
                ("cost", int(predicted != y), "That is the cost. The loss also uses the scores."),
            ),
        },
        solution=rf"""
            Class {predicted} has the highest score, so it is predicted. The cost is
            $\Delta({predicted}, {y}) = {cost[predicted][y]}$.

            The term of a class $y'$ is $\Delta(y', {y})$, plus the score of $y'$, minus the score
            of class {y}. The costs come from the column for class {y}.
            {loss_written_out(scores, y, cost)} As always, it is at least the cost.

            Now let every mistake cost 1. {loss_written_out(scores, y)}
        """,
        given={"cost": cost, "scores": scores, "y": y},
    )


@question("The size of the multiclass QP", chapter=7, section=_QP, minutes=3, points=3)
def size_of_multiclass_qp(r: Random) -> Question:
    n, k, d = r.randrange(20, 210, 10), r.randint(3, 10), r.choice([4, 5, 6, 8, 12, 15, 20])
    need(k != d and n > 2 * k)
    return Question(
        statement=rf"""
            A multiclass SVM minimises {OBJECTIVE}, where $\ell$ is the multiclass hinge loss. It
            uses the multi-vector encoding with no offset. There are $n = {n}$ training points with
            {d} features, in {k} classes. The problem is written as a QP in $w$ and slack variables,
            with one constraint for each term of each maximum, and no other constraints.
        """,
        parts={
            "unknowns": number(
                "How many unknowns does the QP have?",
                k * d + n,
                "Count the entries of $w$, and add the number of slack variables.",
                ("one-block", d + n, "Each class has its own block of weights."),
                ("slack-per-class", k * d + n * k, "The terms of one maximum share one slack."),
                ("no-slacks", k * d, "The slack variables are unknowns too."),
            ),
            "constraints": number(
                "How many constraints does it have?",
                n * k,
                "How many maxima are there, and over what is each maximum taken?",
                ("others-only", n * (k - 1), "The actual class also has a term. What does it say?"),
                ("extra-bounds", n * k + n, r"One of the terms already gives $\xi_i \ge 0$."),
                ("one-per-point", n, "A slack must be at least as large as every term."),
            ),
            "involved": number(
                "Take a point whose features are all non-zero, and a class other than its actual "
                "class. How many unknowns have a non-zero coefficient in their constraint?",
                2 * d + 1,
                r"Which blocks of $\Psi(x_i, y') - \Psi(x_i, y_i)$ are not zero? Is there a slack?",
                ("no-slack", 2 * d, "The constraint also contains a slack variable."),
                ("one-block", d + 1, "The constraint compares the scores of two classes."),
                ("all-blocks", k * d + 1, "Most blocks of the two encodings are zero."),
            ),
        },
        solution=rf"""
            The vector $w$ has a block of {d} weights for each class, and each point has one slack.
            That makes ${k} \cdot {d} + {n} = {k * d + n}$ unknowns.

            Each point $i$ and class $y'$ give the constraint
            $\xi_i \ge \Delta(y', y_i) + \langle w_{{y'}} - w_{{y_i}}, x_i \rangle$. There are
            ${n} \cdot {k} = {n * k}$ of these. Those with $y' = y_i$ say that $\xi_i \ge 0$.

            For $y' \ne y_i$, the constraint contains two blocks of $w$ and one slack. That makes
            $2 \cdot {d} + 1 = {2 * d + 1}$ unknowns.
        """,
        given={"n": n, "k": k, "d": d},
    )


# A derivation is its aim, its section, and its four steps. In a step, {0} to {3} are filled with
# the right words of that step, or with the wrong ones, so a fault carries on into later steps.
# Each step's entry holds its text, the right words, the wrong words, and why they are wrong.
_DERIVATIONS = {
    "bound": (
        "compare the loss with the cost. Here $h(x)$ is the predicted class",
        "An upper bound on the cost",
        [
            (
                r"By the rule for predicting, $s(h(x)) - s(y) \ge {0}$.",
                "0",
                "1",
                "The highest score can be as close to the score of the actual class as we like.",
            ),
            (
                "The term of the loss for $y' = h(x)$ is {1}.",
                r"therefore at least $\Delta(h(x), y)$",
                r"therefore at least $\Delta(y, h(x))$",
                r"That term is $\Delta(h(x), y) + s(h(x)) - s(y)$, and $\Delta$ need not be "
                "symmetric.",
            ),
            (
                r"The loss $\ell$ is {2} this term.",
                "greater than or equal to",
                "equal to",
                "A class with a lower score but a larger cost can have a larger term.",
            ),
            (
                "So the mean loss on the training set is an upper bound on the mean cost on {3}.",
                "those same points",
                "any test set",
                "The bound holds point by point. It says nothing about other points.",
            ),
        ],
    ),
    "constraints": (
        r"turn $\xi \ge \ell$ into constraints for a QP",
        _QP,
        [
            (
                r"We have $\xi \ge \ell$ exactly when $\xi$ is at least as large as {0}.",
                "every term of the loss",
                "some term of the loss",
                "A number is at least the maximum only if it is at least every term.",
            ),
            (
                r"For the class $y'$, this inequality is $\xi \ge {1} + s(y') - s(y)$.",
                r"\Delta(y', y)",
                r"\Delta(y, y')",
                r"The candidate class is the first argument, and $\Delta$ need not be symmetric.",
            ),
            (
                r"With the unknowns on the left, it is $s(y') - s(y) - \xi \le {2}{1}$.",
                "-",
                "",
                "The cost changes its sign when it moves to the other side.",
            ),
            (
                "For $y' = y$, the inequality {3}.",
                r"holds exactly when $\xi \ge 0$",
                r"holds for every real $\xi$",
                r"The cost is 0 and the scores cancel, but $\xi$ remains.",
            ),
        ],
    ),
    "binary": (
        "simplify the loss for two classes and the zero-one cost. Here $y'$ is the other class, "
        "and $z = s(y) - s(y')$",
        _LOSS,
        [
            (
                "The term of the loss for the actual class is ${0}$.",
                "0",
                "1",
                r"A correct prediction has the cost $\Delta(y, y) = 0$, and the scores cancel.",
            ),
            (
                "The term for the other class is ${1}$.",
                "1 - z",
                "1 + z",
                "The term is $1 + s(y') - s(y)$. It must fall when the actual class scores higher.",
            ),
            (
                "The loss is the {2} of ${0}$ and ${1}$.",
                "maximum",
                "sum",
                r"For $z \gt 1$ the sum would be negative, but the loss is 0.",
            ),
            (
                r"With the multi-vector encoding, $z = \langle {3}, x \rangle$.",
                "w_y - w_{y'}",
                "w_y",
                r"Both scores count, and $s(y') = \langle w_{y'}, x \rangle$ need not be 0.",
            ),
        ],
    ),
    "zero": (
        "find out when the loss is 0",
        _LOSS,
        [
            (
                "The loss is 0 exactly when every term is {0}.",
                "at most 0",
                "equal to 0",
                "The term of the actual class is 0. The other terms may be negative.",
            ),
            (
                r"The term for $y'$ is at most 0 exactly when ${1} \ge \Delta(y', y)$.",
                "s(y) - s(y')",
                "s(y') - s(y)",
                "The difference of the scores changes its sign when it moves to the other side.",
            ),
            (
                "With the zero-one cost, the loss is 0 exactly when $s(y)$ {2}.",
                "exceeds every other score by 1 or more",
                "exceeds the lowest score by 1 or more",
                "Every other class has a term, so the highest of the other scores decides.",
            ),
            (
                "So with the zero-one cost, {3}.",
                "a loss of 0 implies a correct prediction",
                "a correct prediction implies a loss of 0",
                "The score of the actual class can be the highest by less than 1.",
            ),
        ],
    ),
    "doubling": (
        "find out what happens when $w$ is doubled. Here $s$ means the scores before the change",
        _LOSS,
        [
            (
                "The new score of a class $c$ is ${0} s(c)$.",
                "2",
                "4",
                "A score is linear in $w$. It is the regulariser that is multiplied by 4.",
            ),
            (
                "The new term for the class $y'$ is ${1} + {0} (s(y') - s(y))$.",
                r"\Delta(y', y)",
                r"2 \Delta(y', y)",
                "The cost does not depend on $w$.",
            ),
            (
                "With the zero-one cost, a point whose loss was {2} now has the loss 0.",
                "at most 0.5",
                "less than 1",
                r"If the largest term was $1 - 0.2 = 0.8$, it is now $1 - 2 \cdot 0.2 = 0.6$.",
            ),
            (
                "With the zero-one cost, the loss of a misclassified point {3}.",
                "does not fall",
                "is doubled",
                "Only the difference of the scores is doubled. The cost 1 stays the same.",
            ),
        ],
    ),
}


@question("Checking a derivation", chapter=7, section=_LOSS, minutes=3, points=3)
def faulty_step(r: Random) -> Question:
    topic, fault = r.choice(list(_DERIVATIONS)), r.randrange(5)
    aim, section, steps = _DERIVATIONS[topic]
    right = [step[1] for step in steps]
    words = [step[2 if i == fault else 1] for i, step in enumerate(steps)]
    shown, mended = (
        "\n".join(f"- **Step {i + 1}.** {step[0].format(*each)}" for i, step in enumerate(steps))
        for each in (words, right)
    )
    hint = "Write down the definition of the loss, and check each step against it, in order."
    options = [*(f"step {i}" for i in range(1, 5)), "none"]
    verdict = f"Step {fault + 1} is wrong. {steps[fault][3]}" if fault < 4 else "No step is wrong."
    return Question(
        statement=rf"""
            A point $x$ has the actual class $y$. Write $s(c) = \langle w, \Psi(x, c) \rangle$ for
            the score of a class $c$, and $\ell$ for the multiclass hinge loss, which is a maximum
            with one term for each class. The cost $\Delta$ has the predicted class as its first
            argument, and need not be symmetric. A student wants to {aim}.

            {shown}
        """,
        parts={
            "step": Choice(
                "Which is the first step that is wrong in general, if any?",
                dict.fromkeys(options, hint),
                options[fault],
            )
        },
        solution=rf"""
            The loss is $\ell = \max_{{y'}} [\Delta(y', y) + s(y') - s(y)]$.

            {verdict} The correct derivation is:

            {mended}
        """,
        topic=topic,
        section=section,
        given={"words": words},
    )
