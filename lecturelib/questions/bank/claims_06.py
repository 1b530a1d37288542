"""Claims about one-versus-all and all-pairs, true and false."""

from collections.abc import Mapping
from itertools import combinations
from random import Random

from lecturelib.questions import Claim, Question, judge_one, question
from lecturelib.questions.bank.chapter_06 import symmetry
from lecturelib.questions.bank.exact_svm import Classifier, Sample, hard_margin
from lecturelib.questions.bank.figures_06 import classes_and_lines
from lecturelib.questions.notation import Vector, linear, listed, table, tex

_HARD = "linear hard-margin SVMs with an offset"


@question(
    "True or false: one-versus-all and all-pairs",
    chapter=6,
    section="Both methods are greedy",
    minutes=2,
    points=1,
)
def claims_on_greedy_methods(r: Random) -> Question:
    return judge_one(r, POOL)


def _separate(data: Sample, positive: int, negatives: list[int]) -> Classifier:
    """The hard-margin SVM of one class against some others, from which it must be separable."""
    signs = {positive: 1} | dict.fromkeys(negatives, -1)
    f = hard_margin(
        Sample.of((data.points[k], signs[y]) for k, y in data.labels.items() if y in signs)
    )
    assert f is not None
    return f


def _points(data: Sample) -> str:
    return table(
        ["point", "$x$", "class"], [[k, x, data.labels[k]] for k, x in data.points.items()]
    )


def _formula(f: Classifier) -> str:
    return linear([*f.w, f.b], ["x_1", "x_2", ""])


def _formulas(fs: Mapping[str, Classifier]) -> str:
    return listed(f"$f_{{{name}}}(x) = {_formula(f)}$" for name, f in fs.items())


def _scores(fs: Mapping[str, Classifier], x: Vector) -> str:
    return listed(f"$f_{{{name}}} = {tex(f(x))}$" for name, f in fs.items())


def one_vs_all_finds_perfect_scores(r: Random) -> Claim:
    move, up = symmetry(r, 1), r.randint(1, 2)
    examples = [((-2, 0), 0), ((0, -up), 1), ((0, 0), 1), ((0, up), 1), ((2, -up), 2), ((2, up), 2)]
    data = Sample.of((move(x), y) for x, y in examples)
    # Class 1's classifier gives up the single point of class 0, and separates classes 1 and 2.
    fs = {
        "0": _separate(data, 0, [1, 2]),
        "1": _separate(data, 1, [2]),
        "2": _separate(data, 2, [0, 1]),
    }
    (lone,) = data.letters(0)
    return Claim(
        "Suppose that the argmax of some linear scores classifies every training point correctly. "
        "Then one-versus-all, with linear SVMs in the lambda form with an offset, also makes no "
        r"training mistake if $\lambda$ is small enough.",
        "Where one-versus-all fails",
        "False, because each score is trained to have the right sign, not to be highest.",
        {
            "False, because one-versus-all cannot express an argmax of linear scores.": "How does "
            "one-versus-all combine its classifiers?",
            r"True, because a small $\lambda$ brings each binary hinge loss down to zero.": "Must "
            "each class be linearly separable from all the others together?",
            "True, because each binary problem is convex, so its optimum is found.": "Each optimum "
            "is found. But does any of these objectives measure the final prediction?",
        },
        rf"""Here class 1 lies between the two other classes.

        {_points(data)}

        For every $\lambda \le 0.1$, one-versus-all gives {_formulas(fs)}. At {lone}, the scores are
        {_scores(fs, data.points[lone])}. So {lone} is misclassified as class 1.

        A perfect classifier exists: keep $f_0$ and $f_2$, and replace $f_1$ by the constant 0.
        One-versus-all does not choose it, because its binary loss for class 1 is larger.""",
        classes_and_lines(data, fs),
        {"data": data, "fs": fs},
    )


def exactly_one_positive_score(r: Random) -> Claim:
    move, order = symmetry(r, 1), r.sample(range(3), 3)
    data = Sample.of(zip(map(move, [(-3, -3), (3, -3), (-3, 3)]), order, strict=True))
    fs = {str(c): _separate(data, c, [d for d in range(3) if d != c]) for c in range(3)}
    none, two = move((-1, -1)), move(r.choice([(1, 2), (2, 1), (2, 3), (3, 2)]))
    return Claim(
        f"One-versus-all uses {_HARD}, and none of them makes a training mistake. Then at every "
        "new point that is on no decision boundary, exactly one score is positive.",
        "One-versus-all",
        "False, because nothing makes separately trained classifiers agree.",
        {
            "False, because with mostly negative labels, no score is ever positive.": (
                "What sign has the score of a class at its own training points?"
            ),
            "True, because every point belongs to exactly one of the classes.": "That is the "
            "actual class. Do the classifiers know it away from the training points?",
            "True, because the decision boundaries of the classifiers meet in one point.": (
                "Does any binary problem depend on the boundaries of the other classifiers?"
            ),
        },
        f"""Take one training point for each class.

        {_points(data)}

        The hard-margin SVMs are {_formulas(fs)}.

        At $P = {tex(none)}$ the scores are {_scores(fs, none)}, so none is positive. At
        $Q = {tex(two)}$ they are {_scores(fs, two)}, so two are positive. This is why
        one-versus-all uses the argmax, and not the signs.""",
        classes_and_lines(data.with_crosses({"P": none, "Q": two}), fs),
        {"data": data, "fs": fs, "none": none, "two": two},
    )


def no_cycle_without_mistakes(r: Random) -> Claim:
    move = symmetry(r, 1)
    pinwheel = [[(3, -1), (-1, 3)], [(3, -3), (-1, -3)], [(-3, -3), (-3, 1)]]
    data = Sample.of((move(x), y) for y, places in enumerate(pinwheel) for x in places)
    fs = {f"{c}{d}": _separate(data, c, [d]) for c, d in combinations(range(3), 2)}
    x = move(r.choice([(-1, -1), (-1, 0), (0, -1)]))
    return Claim(
        f"All-pairs uses {_HARD} for three classes, and none of them makes a training mistake. "
        "Then at every new point that is on no decision boundary, one class gets two votes.",
        "Where all-pairs fails",
        "False, because the three comparisons can have three different winners.",
        {
            "False, because each class takes part in only one of the comparisons.": (
                "List the three pairs. How many of them contain class 0?"
            ),
            "True, because if 0 wins against 1, and 1 against 2, then 0 wins against 2.": "That "
            "holds if each class has one score. Here each pair has its own classifier.",
            "True, because the number of votes is odd, so there cannot be a tie.": "In which ways "
            "can three votes be shared among three classes?",
        },
        f"""Take two training points for each class.

        {_points(data)}

        The hard-margin SVMs are {_formulas(fs)}. Each is positive for the first class of its pair.

        At $P = {tex(x)}$ the scores are {_scores(fs, x)}. So 0 wins against 1, 1 wins against 2,
        and 2 wins against 0. Each class gets one vote, as it does in the whole triangle between the
        three decision boundaries.""",
        classes_and_lines(data.with_crosses({"P": x}), fs),
        {"data": data, "fs": fs, "x": x},
    )


def scale_of_one_score_is_irrelevant(r: Random) -> Claim:
    low, c = r.randint(2, 4), r.randint(3, 5)
    scores = [low, low + r.randint(1, 3), -r.randint(1, 5)]
    return Claim(
        "In a trained one-versus-all classifier, multiplying $w_c$ and $b_c$ of one class by the "
        "same positive number cannot change any prediction.",
        "One-versus-all",
        "False, because the argmax compares scores from different classifiers.",
        {
            "False, because the decision boundary $f_c(x) = 0$ of that classifier moves.": "If "
            "$f_c(x) = 0$, what is a multiple of $f_c(x)$?",
            "True, because the sign of that score stays the same at every point.": "It does. But "
            "how is the class chosen when two scores are positive?",
            "True, because an argmax is not affected by any positive factor.": "That holds if all "
            "the scores get the same factor.",
        },
        rf"""Suppose that classes 0, 1 and 2 have the scores ${tex(scores)}$ at a point, so class 1
        is predicted. Multiply $w_0$ and $b_0$ by {c}. The line $f_0(x) = 0$ does not move, but the
        score of class 0 becomes ${c} \cdot {low} = {c * low}$. Now class 0 is predicted.""",
        given={"scores": scores, "factor": c},
    )


def right_signs_give_the_right_class(r: Random) -> Claim:
    return Claim(
        "If one-versus-all misclassifies a training point, then at least one of its binary "
        "classifiers has a hinge loss of 1 or more at that point.",
        "Both methods are greedy",
        "True, because correct signs would give the actual class the highest score.",
        {
            "True, because the classifier of the actual class must then give a negative score.": (
                "Can the actual class lose with a positive score?"
            ),
            "False, because the argmax can be wrong even when every score has the correct sign.": (
                "If every sign is correct, how many scores are positive?"
            ),
            "False, because the scores come from separate problems, and have different scales.": (
                "Can a change of scale put a negative score above a positive one?"
            ),
        },
        """Suppose that every binary hinge loss at the point is below 1. Then every agreement is
        positive. So the score of the actual class is positive, and all the other scores are
        negative. The argmax is then correct. Hence a mistake needs a hinge loss of at least 1.""",
    )


def winner_of_all_its_pairs(r: Random) -> Claim:
    k = r.randint(4, 9)
    return Claim(
        f"All-pairs is used for {k} classes. If one class wins all its comparisons at a point, it "
        "is predicted there, whatever the other pairwise classifiers say.",
        "All-pairs",
        "True, because every other class has lost at least one comparison.",
        {
            "True, because that class then has more than half of all the votes.": "Count its "
            "votes, and count all the pairs.",
            "False, because the classifiers that never saw this class can outvote it.": "They have "
            "many votes together. How many can a single class collect?",
            "False, because another class can still have a higher confidence.": "It can. When is "
            "confidence used?",
        },
        f"""Each class takes part in {k - 1} comparisons, so this class has {k - 1} votes. Every
        other class has lost against it, and has at most {k - 2} votes. There is no tie, so
        confidence is not used.""",
    )


def separable_pairs_are_enough(r: Random) -> Claim:
    return Claim(
        f"If every pair of classes is linearly separable, then all-pairs with {_HARD} makes no "
        "training mistake.",
        "All-pairs",
        "True, because at a training point the actual class wins all its comparisons.",
        {
            "True, because each class is then also separable from all the rest.": "Think "
            "of three clusters in a row.",
            "False, because the votes can form a cycle that ties a training point.": "Cycles "
            "exist. But can the actual class lose a comparison at a training point?",
            "False, because a classifier for two other classes always votes wrongly.": "It does. "
            "Can those votes give another class as many as the actual class has?",
        },
        """A training point of class $c$ is in the training set of all $k - 1$ classifiers that
        involve $c$. A hard-margin SVM makes no training mistake, so $c$ gets $k - 1$ votes. Every
        other class has lost against $c$, and gets at most $k - 2$.""",
    )


def all_pairs_sees_fewer_points(r: Random) -> Claim:
    k = r.randint(5, 12)
    return Claim(
        f"For {k} classes, add up the sizes of the training sets of all the binary classifiers. "
        "The total is smaller for all-pairs than for one-versus-all, for any class sizes.",
        "All-pairs",
        "True, because all-pairs uses each point once for each other class.",
        {
            "True, because all-pairs trains fewer classifiers than one-versus-all does.": "Count "
            "the pairs of classes.",
            "False, because all-pairs trains more classifiers, and each uses all the points.": (
                "Which points does a pairwise classifier see?"
            ),
            "False, because a very large class is used in many of the pairs.": "In how many? And "
            "how often does one-versus-all use that class?",
        },
        f"""One-versus-all uses each of the $n$ points in all {k} classifiers, so its total is
        ${k} n$. All-pairs has {k * (k - 1) // 2} classifiers, but it uses a point only in the
        {k - 1} pairs that contain the point's class. Its total is ${k - 1} n$.""",
    )


POOL = [
    one_vs_all_finds_perfect_scores,
    exactly_one_positive_score,
    no_cycle_without_mistakes,
    scale_of_one_score_is_irrelevant,
    right_signs_give_the_right_class,
    winner_of_all_its_pairs,
    separable_pairs_are_enough,
    all_pairs_sees_fewer_points,
]
