"""Questions on chapter 6: one-versus-all and all-pairs."""

from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random

from lecturelib.questions import Choice, Choices, Question, need, number, question
from lecturelib.questions.bank.exact_svm import Classifier
from lecturelib.questions.bank.figures_06 import SHAPES, Centres, clusters_in_panels
from lecturelib.questions.notation import Exact, Vector, dot, factor, listed, table, tex, total


def classes(k: int) -> list[str]:
    return [f"class {c}" for c in range(k)]


def winner(scores: Sequence[Exact]) -> int:
    """The class with the highest score. There must be no tie."""
    need(scores.count(max(scores)) == 1)
    return scores.index(max(scores))


def symmetry(r: Random, shift: int = 0) -> Callable[[Vector], Vector]:
    """A random rotation or reflection of the grid, followed by a move of at most ``shift``."""
    axes = [(i, r.choice([-1, 1]), r.randint(-shift, shift)) for i in r.sample([0, 1], 2)]
    return lambda x: tuple(sign * x[i] + move for i, sign, move in axes)


@question("A one-versus-all prediction", chapter=6, section="One-versus-all", minutes=3, points=3)
def one_vs_all_prediction(r: Random) -> Question:
    x = tuple(r.choice([-1, 1]) * a for a in r.sample([1, 2, 3], 2))
    positives = r.choice([0, 0, 2])
    scores = r.sample(range(1, 6), positives) + r.sample(range(-7, 0), 4 - positives)
    r.shuffle(scores)
    vectors = r.sample([(a, b) for a in range(-2, 3) for b in range(-2, 3) if a or b], 4)
    fs = [Classifier(w, score - dot(w, x)) for w, score in zip(vectors, scores, strict=True)]
    need(all(f.b != 0 and -6 <= f.b <= 6 for f in fs))
    best, other = winner(scores), r.randrange(4)
    ranked = sorted(scores, reverse=True)
    lead = ranked[0] - ranked[1]
    hints = dict.fromkeys(classes(4), "Compare all four scores, with their signs and offsets.")
    signs = "Two scores are positive" if positives else "No score is positive"
    return Question(
        statement=rf"""
            One-versus-all has trained a binary classifier $f_c(x) = \langle w_c, x \rangle + b_c$
            for each of four classes $c$. A new point is $x = {tex(x)}$.

            {table(["$c$", "$w_c$", "$b_c$"], [[c, f.w, f.b] for c, f in enumerate(fs)])}
        """,
        parts={
            "score": number(
                f"What is the score of class {other} at $x$?",
                scores[other],
                "Take the inner product of the class's weight vector with $x$, and add its offset.",
                ("no-offset", dot(vectors[other], x), "You left out the offset."),
                ("sign", 1 if scores[other] > 0 else -1, "Give the score, and not only its sign."),
            ),
            "prediction": Choice(
                "Which class is predicted at $x$?",
                {**hints, "no class": "Does the rule use the signs of the scores, or their order?"},
                f"class {best}",
            ),
            "change": number(
                "The offset of the predicted class is now decreased, and nothing else changes. By "
                "how much must it decrease to give a tie with another class at $x$?",
                lead,
                "Which class would be predicted next? Compare its score with the highest.",
                (
                    "to-zero",
                    abs(ranked[0]),
                    "The prediction does not change when a score passes 0.",
                ),
                ("to-lowest", ranked[0] - ranked[-1], "Another class is reached sooner."),
            ),
        },
        solution=f"""
            The four scores are {listed(f"$f_{c}(x) = {f.at(x)}$" for c, f in enumerate(fs))}.

            {signs}, so the signs do not select one class. One-versus-all predicts the class with
            the highest score, which is class {best}.

            The second highest score is that of class {scores.index(ranked[1])}. There is a tie when
            $b_{best}$ has decreased by ${ranked[0]} - {factor(ranked[1])} = {lead}$.
        """,
        given={"fs": fs, "x": x, "class": other},
    )


@question("An all-pairs vote", chapter=6, section="All-pairs", minutes=4, points=3)
def all_pairs_vote(r: Random) -> Question:
    f = {pair: r.choice([-1, 1]) * r.randint(1, 6) for pair in combinations(range(4), 2)}
    rows = [[f[c, d] if c < d else -f[d, c] for d in range(4) if d != c] for c in range(4)]
    votes, confidence = [sum(a > 0 for a in row) for row in rows], [sum(row) for row in rows]
    need(max(votes) == 2 and len(set(confidence)) == 4)
    tied = [c for c in range(4) if votes[c] == 2]
    best, asked = max(tied, key=confidence.__getitem__), r.choice([1, 2])
    # Often, confidence alone would choose a class that has lost the vote.
    need(winner(confidence) != best or r.random() < 0.1)
    worked = [[c, votes[c], f"${total(rows[c])} = {confidence[c]}$"] for c in range(4)]
    return Question(
        statement=f"""
            All-pairs is used for the classes 0, 1, 2 and 3. The pairwise classifier $f_{{cc'}}$ was
            trained with class $c$ as $+1$ and class $c'$ as $-1$. At a new point, the scores are:

            {table([f"$f_{{{c}{d}}}$" for c, d in f], [list(f.values())])}

            Ties are broken by *confidence*. The confidence of class $c$ is the sum of $f_{{cc'}}$
            over the three other classes $c'$, where $f_{{c'c}} = -f_{{cc'}}$.
        """,
        parts={
            "votes": Choices(
                "Which class or classes have the most votes?",
                dict.fromkeys(
                    classes(4),
                    "Each classifier gives one vote. Who gets it if the score is negative?",
                ),
                [f"class {c}" for c in tied],
            ),
            "confidence": number(
                f"What is the confidence of class {asked}?",
                confidence[asked],
                "Add three scores. Take each with the sign that is positive when this class wins.",
                (
                    "signs-kept",
                    sum(score for pair, score in f.items() if asked in pair),
                    "Change the sign of a score if this class was the $-1$ of that classifier.",
                ),
                (
                    "wins-only",
                    sum(a for a in rows[asked] if a > 0),
                    "The comparisons that the class loses also count.",
                ),
            ),
            "prediction": Choice(
                "Which class is predicted?",
                dict.fromkeys(
                    classes(4), "Count the votes first. Compare confidence only within a tie."
                ),
                f"class {best}",
            ),
        },
        solution=f"""
            A positive $f_{{cc'}}$ is a vote for $c$, and a negative one is a vote for $c'$. In the
            confidence of a class, a score changes its sign if that class is the second of the pair.

            {table(["class", "votes", "confidence"], worked)}

            Classes {listed(map(str, tied))} have the most votes. Among these, class {best} has the
            highest confidence, so it is predicted. The confidence of a class with fewer votes
            plays no part.
        """,
        given={"f": f, "class": asked},
    )


@question("Counting binary classifiers", chapter=6, section="All-pairs", minutes=4, points=4)
def counting_classifiers(r: Random) -> Question:
    k, m = r.randint(4, 16), r.choice([10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200])
    n, pairs, new = k * m, k * (k - 1) // 2, r.randint(2, 4)
    added = (k + new) * (k + new - 1) // 2 - pairs
    return Question(
        statement=f"A training set has {n} points in {k} classes of equal size.",
        parts={
            "classifiers": number(
                "How many binary classifiers does all-pairs train?",
                pairs,
                "Count the ways to choose two different classes. Their order does not matter.",
                ("ordered", 2 * pairs, "You counted each pair twice."),
                ("one-vs-all", k, "That is the number for one-versus-all."),
            ),
            "points": number(
                "On how many points is each classifier of all-pairs trained?",
                2 * m,
                "Which classes does a pairwise classifier see?",
                ("all", n, "A pairwise classifier does not see the other classes."),
                ("one-class", m, "A binary classifier needs points with both labels."),
            ),
            "negatives": number(
                "In one-versus-all, how many points have the label $-1$ for each classifier?",
                n - m,
                "One class has the label $+1$. What happens to the points of the other classes?",
                ("all", n, "That includes the points with the label $+1$."),
                ("one-class", m, "A class is compared with all the other classes together."),
            ),
            "added": number(
                f"Points of {new} new classes are added. Nothing else changes, and a classifier is "
                "kept if its training set is the same as before. How many additional "
                "classifiers must all-pairs train?",
                added,
                "Which pairs of classes contain a new class?",
                ("all-again", pairs + added, "Do the new points affect a pair of old classes?"),
                ("old-with-new", k * new, "The new classes must also be compared with each other."),
            ),
        },
        solution=rf"""
            Each class has ${n} / {k} = {m}$ points. All-pairs trains
            ${k} \cdot {k - 1} / 2 = {pairs}$ classifiers, each on $2 \cdot {m} = {2 * m}$ points.

            Each classifier of one-versus-all is trained on all the points. One class is positive,
            so ${n} - {m} = {n - m}$ points are negative.

            With the new classes there are ${k + new} \cdot {k + new - 1} / 2 = {pairs + added}$
            pairs. The old pairs keep their training sets, so all-pairs trains
            ${pairs + added} - {pairs} = {added}$ classifiers. One-versus-all would have to train
            all its classifiers again, because each has new negative points.
        """,
        given={"k": k, "n": n, "new": new},
    )


# The centres of the clusters of three classes. In the second and third group, the first class is
# not linearly separable from the rest. In the third, it is not even separable from the second.
_EACH_FROM_THE_REST: list[Centres] = [
    [[(-2, -2)], [(2, -2)], [(0, 2)]],
    [[(-2, 2), (0, 2), (2, 2)], [(-2, -2)], [(2, -2)]],
    [[(-3, -2), (-3, 0)], [(1, -3), (3, -2)], [(1, 3), (3, 2)]],
]
_ONLY_PAIRS: list[Centres] = [
    [[(0, 0)], [(-2, -2)], [(2, 2)]],
    [[(0, -2), (0, 0), (0, 2)], [(-3, -1), (-3, 1)], [(3, -1), (3, 1)]],
    [[(0, -1), (0, 3)], [(-2, -2), (-3, 1)], [(2, -2), (3, 1)]],
]
_NOT_EVEN_PAIRS: list[Centres] = [
    [[(0, -2)], [(-3, -2), (3, -2)], [(0, 2)]],
    [[(-3, -3), (1, 1)], [(-3, 1), (1, -3)], [(3, 3)]],
    [[(-1, 0)], [(-3, -3), (-3, 3), (2, 0)], [(3, 3)]],
]
_REASONS = [
    "a line separates each class from the other two together, and so from each of them",
    "a line separates each pair of classes, but none separates the {0} from all the other points",
    "no line separates the {0} from the {1}, so none separates the {0} from all the other points",
]


@question(
    "Which method can be trained?",
    chapter=6,
    section="Where one-versus-all fails",
    minutes=3,
    points=2,
)
def which_method_fails(r: Random) -> Question:
    groups = [_EACH_FROM_THE_REST, _ONLY_PAIRS, _NOT_EVEN_PAIRS]
    kinds = dict(zip("ABCD", r.sample([0, 1, 2, r.randrange(3)], 4), strict=True))
    unused = [r.sample(group, 2) for group in groups]
    panels, reasons = {}, []
    for letter, kind in kinds.items():
        layout, turn, order = unused[kind].pop(), symmetry(r), r.sample(range(3), 3)
        panels[letter] = [[turn(x) for x in layout[i]] for i in order]
        shapes = [SHAPES[order.index(i)] for i in range(3)]
        reasons.append(f"- In {letter}, {_REASONS[kind].format(*shapes)}.")
    each, pairs = ([k for k in kinds if kinds[k] <= most] for most in (0, 1))
    return Question(
        statement="""
            Each panel shows a training set with three classes: circles, triangles and squares.
            Every binary classifier is to be a linear **hard-margin** SVM with an offset. A method
            fails if one of its binary problems has no solution.
        """,
        parts={
            "one_vs_all": Choices(
                "On which training sets does one-versus-all fail?",
                dict.fromkeys(kinds, "Can a line separate each class from all the other points?"),
                [k for k in kinds if k not in each],
            ),
            "all_pairs": Choices(
                "On which training sets does all-pairs fail?",
                dict.fromkeys(
                    kinds, "Cover one class at a time. Can a line separate the other two?"
                ),
                [k for k in kinds if k not in pairs],
            ),
        },
        solution="\n".join(
            [
                "A hard-margin SVM exists exactly when its two labels are linearly separable.\n",
                *reasons,
                f"\nSo one-versus-all can be trained only on {listed(each)}, and all-pairs on "
                f"{listed(pairs)}. Each fails on the other sets.",
            ]
        ),
        figure=clusters_in_panels(panels),
        given={"panels": panels},
    )
