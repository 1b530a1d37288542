"""Questions on chapter 12: outputs that are not a single label."""

from fractions import Fraction
from itertools import pairwise, product
from random import Random

from lecturelib.questions import Choice, Choices, Question, need, number, question
from lecturelib.questions.bank.chapter_06 import winner
from lecturelib.questions.notation import linear, listed, table, tex, total


@question(
    "The loss of a regression", chapter=12, section="Support vector regression", minutes=3, points=3
)
def epsilon_insensitive_loss(r: Random) -> Question:
    w, b, eps = r.choice([-2, -1, 2, 3]), r.randint(-3, 3), Fraction(r.choice([3, 5]), 2)
    x = dict(zip("ABCDE", sorted(r.sample(range(-2, 6), 5)), strict=True))
    sizes = [r.randint(3, 6), -r.randint(3, 6), r.choice([-1, 1]), *r.sample(range(-4, 5), 2)]
    residual = dict(zip(x, r.sample(sizes, 5), strict=True))
    y = {k: w * x[k] + b + residual[k] for k in x}
    loss = {k: max(Fraction(0), abs(residual[k]) - eps) for k in x}
    outside, widest = [k for k in x if loss[k]], max(map(abs, sizes))
    narrowest = Fraction(max(sizes) - min(sizes), 2)
    rows = [[k, w * x[k] + b, residual[k], loss[k]] for k in x]
    return Question(
        statement=rf"""
            Support vector regression is used on these points, with $\varepsilon = {float(eps)}$.
            Consider the function $f(x) = {linear([w, b], ["x", ""])}$.

            {table(["point", "$x$", "$y$"], [[k, x[k], y[k]] for k in x])}
        """,
        parts={
            "outside": Choices(
                r"Which points have a positive $\varepsilon$-insensitive loss?",
                dict.fromkeys(x, "Compare each $y$ with $f(x)$. The tube extends to both sides."),
                outside,
            ),
            "loss": number(
                r"What is the total $\varepsilon$-insensitive loss of the five points?",
                sum(loss.values()),
                "For each point, measure the vertical distance to the tube.",
                (
                    "from-the-middle",
                    sum(abs(residual[k]) for k in outside),
                    "Measure from the boundary of the tube, and not from its middle.",
                ),
                (
                    "above-only",
                    sum(loss[k] for k in x if residual[k] > 0),
                    "Look below the tube too.",
                ),
                ("negative", sum(abs(each) - eps for each in sizes), "No loss is negative."),
            ),
            "tolerance": number(
                r"Keep the slope of $f$, but choose its offset freely. What is the smallest "
                r"$\varepsilon$ for which the total loss can be 0?",
                narrowest,
                "The tube must contain the points that are farthest above and farthest below $f$.",
                ("same-offset", widest, "Moving the tube up or down allows a narrower one."),
                (
                    "whole-width",
                    max(sizes) - min(sizes),
                    r"The tube has the height $2 \varepsilon$.",
                ),
            ),
        },
        solution=rf"""
            The loss of a point is $\max(0, \lvert y - f(x) \rvert - \varepsilon)$.

            {table(["point", "$f(x)$", "$y - f(x)$", "loss"], rows)}

            So {listed(outside)} are outside the tube, and the total loss is
            ${total(loss[k] for k in outside)} = {tex(sum(loss.values()))}$.

            The values of $y - f(x)$ range from ${min(sizes)}$ to ${max(sizes)}$. The best offset
            puts the middle of the tube halfway between them. Then
            $\varepsilon = ({max(sizes)} + {-min(sizes)}) / 2 = {tex(narrowest)}$.
        """,
        given={"x": list(x.values()), "y": list(y.values()), "w": w, "b": b, "eps": eps},
    )


@question("Labelling a chain", chapter=12, section="The Viterbi algorithm", minutes=5, points=4)
def best_labelling(r: Random) -> Question:
    s = [r.sample(range(6), 2) for _ in range(3)]
    A = [[r.randint(-3, 3) for _ in range(2)] for _ in range(2)]
    chains = list(product(range(2), repeat=3))
    own = [sum(s[t][c] for t, c in enumerate(y)) for y in chains]
    scores = [own[i] + sum(A[c][d] for c, d in pairwise(y)) for i, y in enumerate(chains)]
    best, separate = winner(scores), winner(own)
    need(best != separate and A[0][1] != A[1][0])
    V = s[0]
    rows: list[list[int | str]] = [[1, *V]]
    for t in (1, 2):
        ways = [[V[c] + A[c][d] for c in range(2)] for d in range(2)]
        V = [s[t][d] + max(ways[d]) for d in range(2)]
        rows.append([t + 1, *(rf"${s[t][d]} + \max{tex(ways[d])} = {V[d]}$" for d in range(2))])
    names = ["".join("NV"[c] for c in y) for y in chains]
    return Question(
        statement=f"""
            A chain model labels each of three words as a noun (N) or a verb (V). The score of a
            labelling is the sum of three word scores and two transition weights.

            {table(["word", "score of N", "score of V"], [[t + 1, *s[t]] for t in range(3)])}

            {table(["transition", "to N", "to V"], [["from N", *A[0]], ["from V", *A[1]]])}
        """,
        parts={
            "labelling": Choice(
                "Which labelling does the model predict?",
                dict.fromkeys(
                    names,
                    "The best label of one word depends on its neighbours. Keep the best score "
                    "that ends in N, and the best that ends in V, and then go backwards.",
                ),
                names[best],
            ),
            "score": number(
                "What is the highest score of any labelling?",
                scores[best],
                "For each word and label, add the word score to the best way to arrive there.",
                ("no-transitions", own[separate], "Add the transition weights too."),
                ("separate", scores[separate], "You chose each label from its word score alone."),
            ),
        },
        solution=f"""
            Use the Viterbi algorithm. Each cell is the highest score of a labelling up to that word
            that ends with that label. It is the word score plus the better of two ways to arrive,
            from N or from V. Each way is the previous cell plus a transition weight.

            {table(["word", "ends with N", "ends with V"], rows)}

            The highest score is {scores[best]}, and it ends with {names[best][-1]}. Following the
            maxima backwards gives {names[best]}. Labelling each word separately would give
            {names[separate]}, whose score is only ${scores[separate]}$.
        """,
        given={"s": s, "A": A},
    )
