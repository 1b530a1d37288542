"""Claims about metrics, true and false."""

from fractions import Fraction
from random import Random

from lecturelib.questions import Claim, Question, judge_one, question
from lecturelib.questions.bank.chapter_07 import by_class
from lecturelib.questions.bank.chapter_08 import ratio
from lecturelib.questions.bank.graphs import graphs
from lecturelib.questions.notation import decimal, table

_METRICS, _THRESHOLD = "Precision and recall", "One classifier, two decisions"
_WEIGHTED = "The weighted score and the balanced error rate"
_RULE = r"A classifier predicts positive when $f(x) \ge t$."
_SIDES = ("positive", "negative")


@question("True or false: metrics", chapter=8, section=_METRICS, minutes=2, points=1)
def claims_on_metrics(r: Random) -> Question:
    return judge_one(r, POOL)


def high_accuracy_means_high_recall(r: Random) -> Claim:
    positives, TP, FP = r.choice([20, 25, 30, 40]), r.randint(1, 4), r.randint(1, 5)
    TN = 1000 - positives - FP
    M = [[TP, FP], [positives - TP, TN]]
    return Claim(
        "If a binary classifier has an accuracy above 95% on a test set with both classes, then "
        "its recall on that set is above 50%.",
        "Accuracy and class imbalance",
        "False, because the positives can be a very small part of the set.",
        {
            "False, because a higher accuracy is only possible with a lower recall.": "What are "
            "the accuracy and the recall of a perfect classifier?",
            "True, because accuracy is the mean of the recalls of the two classes.": "That holds "
            "for classes of equal size. What weight does each class have in the accuracy?",
            "True, because fewer than 5% of the positives can be misclassified.": "The 5% is a "
            "fraction of which points?",
        },
        f"""Take these counts for 1000 points.

        {by_class(M, _SIDES)}

        The accuracy is $({TP} + {TN}) / 1000 = {(TP + TN) / 1000}$, but the recall is only
        ${ratio(TP, positives)}$. Almost all the correct predictions are true negatives.""",
        given={"M": M},
    )


def precision_never_falls(r: Random) -> Claim:
    scores, labels = sorted(r.sample(range(1, 10), 4), reverse=True), [1, -1, 1, 1]
    rows = [[s, f"${y:+}$"] for s, y in zip(scores, labels, strict=True)]

    def precision(t: float) -> float:
        predicted = [y for s, y in zip(scores, labels, strict=True) if s >= t]
        return predicted.count(1) / len(predicted)

    return Claim(
        f"{_RULE} On a fixed test set, raising $t$ cannot lower the precision, as long as some "
        "point is still predicted positive.",
        _THRESHOLD,
        "False, because the points that drop out can all be true positives.",
        {
            "False, because a higher threshold can create new false positives.": "Can a point "
            "become a predicted positive when the threshold rises?",
            "True, because the number of false positives cannot increase.": "It cannot. But "
            "precision is a ratio. What can happen to its numerator?",
            "True, because recall falls, and precision moves in the opposite direction.": "That is "
            "the usual trend. Must it hold at every step?",
        },
        f"""Take these four points.

        {table(["$f(x)$", "actual label"], rows)}

        At $t = {scores[3]}$ all four are predicted positive, and the precision is $3 / 4$. At
        $t = {scores[1]}$ two true positives have dropped out, but the false positive remains. The
        precision is now $1 / 2$.""",
        graphs(
            "The precision against the threshold. It falls from 3/4 to 2/3 and to 1/2, and then "
            "rises to 1.",
            {"precision": precision},
            (scores[3] - 1, scores[0]),
            ("threshold t", "precision"),
            dots=[(t, precision(t)) for t in (scores[3], scores[1])],
        ),
        given={"scores": scores, "labels": labels},
    )


def perfect_weighted_score_is_one(r: Random) -> Claim:
    alpha, positives = Fraction(r.randint(6, 9), 10), r.choice([10, 20, 30, 40])
    score = (alpha * positives + (1 - alpha) * (100 - positives)) / 100
    a, rest = decimal(alpha), decimal(1 - alpha)
    return Claim(
        rf"With $\alpha = {a}$, a classifier that makes no mistake on $N$ points has a weighted "
        r"score $(\alpha \text{TP} + (1 - \alpha) \text{TN}) / N$ of 1.",
        _WEIGHTED,
        "False, because each correct point counts with a weight below 1.",
        {
            "False, because this score is an error rate, so its best value is 0.": "Does the "
            "formula count mistakes, or correct predictions?",
            r"True, because the two weights $\alpha$ and $1 - \alpha$ add up to 1.": "They do. But "
            "can TP and TN both equal $N$?",
            "True, because TP and TN then add up to the number of points.": "They do. But each is "
            "multiplied by a weight first.",
        },
        rf"""Take {positives} positives and {100 - positives} negatives, all classified correctly.
        The weighted score is
        $({a} \cdot {positives} + {rest} \cdot {100 - positives}) / 100 = {decimal(score)}$. The
        best value depends on the data, so compare weighted scores only on the same data.""",
        graphs(
            "The weighted score with no mistakes, against the fraction of positives. It is a "
            f"straight line from {rest} to {a}, so it stays below 1.",
            {
                "no mistakes": lambda share: alpha * share + (1 - alpha) * (1 - share),
                "claimed": lambda _: 1,
            },
            (0, 1),
            ("fraction of positives", "weighted score"),
            dots=[(positives / 100, score)],
        ),
        given={"alpha": alpha, "positives": positives, "score": score},
    )


def most_probable_class_is_best(r: Random) -> Claim:
    p, miss = Fraction(r.randint(2, 4), 10), r.randint(5, 10)
    cost = [[0, 1], [miss, 0]]
    return Claim(
        "Suppose that you know the exact probability of each class at a point. For any cost "
        r"matrix $\Delta$, predicting the most probable class has the lowest expected cost.",
        "Risk and empirical risk",
        "False, because missing a less probable class can be much more costly.",
        {
            "False, because the best prediction depends only on the cost matrix.": "What is the "
            "best prediction if one class has the probability 1?",
            "True, because this prediction has the lowest probability of a mistake.": "It has. Is "
            "that the same as the lowest expected cost?",
            "True, because the costs are needed in training, but not in prediction.": "Write down "
            "the expected cost of each possible prediction.",
        },
        rf"""Let the point be positive with probability {decimal(p)}, and take these costs.

        {by_class(cost, _SIDES)}

        Negative is more probable, but predicting it has the expected cost
        ${miss} \cdot {decimal(p)} = {decimal(miss * p)}$. Predicting positive has the lower
        expected cost $1 \cdot {decimal(1 - p)} = {decimal(1 - p)}$.""",
        graphs(
            "The expected cost of each prediction, against the probability of positive. Predicting "
            f"positive costs less above 1/{miss + 1}, and not only above 1/2.",
            {"predict negative": lambda v: miss * v, "predict positive": lambda v: 1 - v},
            (0, 0.5),
            ("probability of positive", "expected cost"),
            dots=[(p, miss * p), (p, 1 - p)],
        ),
        given={"p": p, "cost": cost},
    )


def recall_never_rises(r: Random) -> Claim:
    return Claim(
        f"{_RULE} On a fixed test set with both classes, raising $t$ can increase neither the "
        "recall nor the false positive rate.",
        _THRESHOLD,
        "True, because TP and FP cannot grow, and both denominators are fixed.",
        {
            "True, because a higher threshold reduces the total number of mistakes.": "What "
            "happens to the number of false negatives?",
            "False, because the denominator of recall shrinks as the threshold rises.": "What does "
            "TP + FN count?",
            "False, because these two rates move in opposite directions.": "Each is the fraction "
            "of one class that is predicted positive. What happens to each as $t$ rises?",
        },
        """Raising $t$ can only change predictions from positive to negative. So neither TP nor FP
        can increase. Recall divides TP by the number of actual positives, and the false positive
        rate divides FP by the number of actual negatives. Neither number depends on $t$.""",
    )


def true_negatives_do_not_matter(r: Random) -> Claim:
    return Claim(
        f"A classifier has some true positives on a test set. You add {r.randint(2, 9)}000 "
        "negative points, and it classifies all of them correctly. Its precision, recall and F1 "
        "score all stay the same.",
        _METRICS,
        "True, because none of these three metrics contains TN.",
        {
            "True, because these metrics ignore all the actual negatives.": "Is a false positive "
            "an actual positive, or an actual negative?",
            "False, because the false positive rate falls, so precision rises.": "Precision and "
            "the false positive rate have different denominators. Which of them changes?",
            "False, because F1 is a mean over all points, so it rises.": "Of which two numbers is "
            "F1 a mean?",
        },
        r"""The new points increase only TN. Precision is $\text{TP} / (\text{TP} + \text{FP})$,
        recall is $\text{TP} / (\text{TP} + \text{FN})$, and F1 is computed from these two. So none
        of them changes. Accuracy and the false positive rate do contain TN.""",
    )


def constant_has_balanced_error_one_half(r: Random) -> Claim:
    percent = r.choice([1, 2, 5, 10, 20])
    return Claim(
        f"In a test set, {percent}% of the points are positive. Always predicting positive and "
        "always predicting negative have the same balanced error rate.",
        _WEIGHTED,
        "True, because each is right on one whole class and wrong on the other.",
        {
            "True, because the two classifiers make the same number of mistakes.": "Count the "
            "mistakes of each on 100 points.",
            "False, because always predicting negative makes far fewer mistakes.": "It does. Does "
            "the balanced error rate depend on the sizes of the classes?",
            "False, because the rate is undefined if nothing is predicted positive.": "That is so "
            "for precision. What are the denominators here?",
        },
        rf"""The balanced error rate is the mean of the error rates on the two classes. A constant
        prediction has the rate 0 on one class and 1 on the other. So both classifiers get
        $(0 + 1) / 2 = \frac{{1}}{{2}}$, although their accuracies are {percent}% and
        {100 - percent}%.""",
    )


def f1_is_at_most_the_mean(r: Random) -> Claim:
    return Claim(
        "If precision and recall are both positive, then the F1 score is at most their arithmetic "
        "mean, and it is less than twice the smaller of them.",
        _METRICS,
        "True, because F1 is their harmonic mean, which stays near the smaller one.",
        {
            "True, because F1 is their product, which is at most the smaller one.": "What is F1 "
            "when precision and recall are both 0.5?",
            "False, because a recall of 1 gives an F1 of at least one half.": "Compute F1 for a "
            "recall of 1 and a precision of 0.1.",
            "False, because many true negatives can raise F1 above both of them.": "Does F1 "
            "contain TN?",
        },
        r"""Write $P$ and $R$ for precision and recall, so that F1 is $2 P R / (P + R)$. The
        arithmetic mean minus F1 is $(P - R)^2 / (2 (P + R))$, which is not negative. Also
        $R / (P + R) \lt 1$, so F1 is less than $2 P$. In the same way it is less than $2 R$. So F1
        is high only if both are high.""",
    )


POOL = [
    high_accuracy_means_high_recall,
    precision_never_falls,
    perfect_weighted_score_is_one,
    most_probable_class_is_best,
    recall_never_rises,
    true_negatives_do_not_matter,
    constant_has_balanced_error_one_half,
    f1_is_at_most_the_mean,
]
