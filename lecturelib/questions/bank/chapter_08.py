"""Questions on chapter 8: metrics."""

from fractions import Fraction
from itertools import permutations
from random import Random

from lecturelib.questions import Choice, Question, need, number, question, shuffled
from lecturelib.questions.bank.chapter_06 import winner
from lecturelib.questions.bank.chapter_07 import ORIENTATION, by_class
from lecturelib.questions.notation import decimal, dot, listed, table, tex

_NAMES = [("cat", "dog", "fox"), ("car", "van", "bus"), ("oak", "ash", "elm")]
_PRECISION = "Of the points that are predicted positive, what fraction is actually positive?"
_RECALL = "Of the points that are actually positive, what fraction is predicted positive?"
_THAT_IS_RECALL = "You divided by the number of actual positives. That gives the recall."
_THAT_IS_PRECISION = "You divided by the number of predicted positives. That gives the precision."
_DECISIONS = "One classifier, two decisions"


def ratio(part: int, whole: int) -> str:
    """A fraction, followed by its lowest terms if it is not in them."""
    value = Fraction(part, whole)
    return tex(value) if value.denominator == whole else f"{part} / {whole} = {tex(value)}"


def _confusion_matrix(r: Random, N: int, most: int) -> list[list[int]]:
    """N points in three classes, with up to ``most`` of each kind of mistake."""
    M = [
        [r.randint(N // 8, N // 3) if p == a else r.randint(0, most) for a in range(3)]
        for p in range(3)
    ]
    last = r.randrange(3)
    M[last][last] += N - sum(map(sum, M))
    need(M[last][last] > most and sum(row.count(0) for row in M) <= 1)
    return M


@question(
    "Reading a confusion matrix", chapter=8, section="Precision and recall", minutes=4, points=3
)
def metrics_from_matrix(r: Random) -> Question:
    names, c, N = r.choice(_NAMES), r.randrange(3), 50
    M, alpha = _confusion_matrix(r, N, 5), Fraction(r.choice([6, 7, 8, 9]), 10)
    TP, predicted, actual = M[c][c], sum(M[c]), sum(row[c] for row in M)
    FP, FN, TN = predicted - TP, actual - TP, N - predicted - actual + TP
    precision, recall = Fraction(TP, predicted), Fraction(TP, actual)
    need(FP != FN and max(precision.denominator, recall.denominator) <= 10)
    score, diagonal = (alpha * TP + (1 - alpha) * TN) / N, sum(M[i][i] for i in range(3))
    weighted = rf"{decimal(alpha)} \cdot {TP} + {decimal(1 - alpha)} \cdot {TN}"
    return Question(
        statement=f"""
            This is the confusion matrix of a classifier on $N = {N}$ images. {ORIENTATION}

            {by_class(M, names)}

            Take **{names[c]}** as the positive class, and the other two classes as negative.
        """,
        parts={
            "precision": number(
                "What is the precision, as a number from 0 to 1?",
                precision,
                _PRECISION,
                ("recall", recall, _THAT_IS_RECALL),
                ("all-points", Fraction(TP, N), "Divide by the predicted positives only."),
            ),
            "recall": number(
                "What is the recall, as a number from 0 to 1?",
                recall,
                _RECALL,
                ("precision", precision, _THAT_IS_PRECISION),
                ("all-points", Fraction(TP, N), "Divide by the actual positives only."),
            ),
            "weighted": number(
                r"What is the weighted score $(\alpha \text{TP} + (1 - \alpha) \text{TN}) / N$ for "
                rf"$\alpha = {decimal(alpha)}$?",
                score,
                "A true negative is outside both the row and the column of the positive class.",
                (
                    "diagonal-only",
                    (alpha * TP + (1 - alpha) * (diagonal - TP)) / N,
                    "Confusing the two negative classes also gives a true negative.",
                ),
                (
                    "swapped",
                    (alpha * TN + (1 - alpha) * TP) / N,
                    r"The weight $\alpha$ belongs to the true positives.",
                ),
            ),
        },
        solution=rf"""
            The diagonal entry for {names[c]} is $\text{{TP}} = {TP}$. The rest of its row gives
            $\text{{FP}} = {FP}$, and the rest of its column gives $\text{{FN}} = {FN}$. All the
            other images are true negatives: $\text{{TN}} = {N} - {TP} - {FP} - {FN} = {TN}$.

            The precision is $\text{{TP}} / (\text{{TP}} + \text{{FP}}) = {ratio(TP, predicted)}$.

            The recall is $\text{{TP}} / (\text{{TP}} + \text{{FN}}) = {ratio(TP, actual)}$.

            The weighted score is $({weighted}) / {N} = {decimal(score)}$.
        """,
        given={"M": M, "class": c, "alpha": alpha},
    )


@question(
    "The cost of the mistakes", chapter=8, section="Risk and empirical risk", minutes=4, points=4
)
def empirical_risk(r: Random) -> Question:
    names, N = r.choice(_NAMES), r.choice([20, 25, 40, 50])
    M = _confusion_matrix(r, N, 3)
    cost = [[0 if p == a else r.choice([1, 1, 2, 3, 5]) for a in range(3)] for p in range(3)]
    wrong, sizes = list(permutations(range(3), 2)), [sum(column) for column in zip(*M, strict=True)]
    paid, transposed = (
        sum(cost[p][a] * M[p][a] for p, a in wrong),
        sum(cost[a][p] * M[p][a] for p, a in wrong),
    )
    constant = [dot(row, sizes) for row in cost]
    best = winner([-each for each in constant])
    # The most frequent class must not be the best one, or the costs could be ignored.
    need(paid != transposed and best != winner(sizes) and paid < constant[best])
    each_term = " + ".join(rf"{cost[p][a]} \cdot {M[p][a]}" for p, a in wrong)
    totals = (
        " + ".join(rf"{c} \cdot {size}" for c, size in zip(row, sizes, strict=True) if c)
        for row in cost
    )
    errors = sum(M[p][a] for p, a in wrong)
    return Question(
        statement=rf"""
            A classifier has this confusion matrix on {N} test images. {ORIENTATION}

            {by_class(M, names)}

            The misclassification costs $\Delta$ are arranged in the same way.

            {by_class(cost, names)}
        """,
        parts={
            "risk": number(
                "With these costs, what is the empirical risk of the classifier on these images?",
                Fraction(paid, N),
                "Multiply each count by its cost, and take the mean over all the images.",
                ("total", paid, "That is the total cost. The empirical risk is a mean."),
                ("transposed", Fraction(transposed, N), "Pair the entries in the same position."),
                ("error-rate", Fraction(errors, N), "That treats every mistake as having cost 1."),
                ("per-mistake", Fraction(paid, errors), "The mean is over all the images."),
            ),
            "constant": Choice(
                "A baseline predicts the same class for every image. Which class gives it the "
                "lowest empirical risk on these images?",
                dict.fromkeys(
                    names,
                    "Find how many images each actual class has. A constant prediction uses only "
                    "one row of the cost matrix.",
                ),
                names[best],
            ),
        },
        solution=f"""
            Multiply each count of mistakes by its cost. The total is ${each_term} = {paid}$. So the
            empirical risk is ${paid} / {N} = {decimal(Fraction(paid, N))}$.

            The columns show that the classes have {listed(map(str, sizes))} images. Always
            predicting one class uses the costs in its row. For {listed(names)}, the totals are
            {listed(f"${text} = {value}$" for text, value in zip(totals, constant, strict=True))}.
            So {names[best]} is best, although {names[winner(sizes)]} is the most frequent class.
        """,
        given={"M": M, "cost": cost, "names": names},
    )


@question("A rare fault", chapter=8, section="Accuracy and class imbalance", minutes=4, points=3)
def class_imbalance(r: Random) -> Question:
    N, percent = r.choice([1000, 2000, 5000, 10000]), r.choice([1, 2, 4, 5, 10])
    found, alarms = r.choice([50, 60, 70, 75, 80, 90, 95]), r.choice([2, 4, 5, 10, 15, 20])
    positives, negatives = N * percent // 100, N - N * percent // 100
    need(positives * found % 100 == 0 and negatives * alarms % 100 == 0)
    TP, FP = positives * found // 100, negatives * alarms // 100
    correct, precision = TP + negatives - FP, Fraction(TP, TP + FP)
    need(precision >= Fraction(1, 20) and precision.denominator <= 60)
    return Question(
        statement=f"""
            A factory tests {N} parts, of which {percent}% are faulty. Faulty is the positive class.
            A classifier has a recall of {found}% and a false positive rate of {alarms}% on these
            parts.
        """,
        parts={
            "mistakes": number(
                "How many parts does the classifier misclassify?",
                N - correct,
                "Find the size of each class first. Each rate is a fraction of one class.",
                ("misses-only", positives - TP, "There are also false positives."),
                ("alarms-only", FP, "There are also false negatives."),
                (
                    "rate-of-all",
                    positives - TP + N * alarms // 100,
                    "The false positive rate is a fraction of the actual negatives only.",
                ),
            ),
            "precision": number(
                "What is its precision, as a number from 0 to 1?",
                precision,
                _PRECISION,
                ("recall", Fraction(found, 100), _THAT_IS_RECALL),
                ("specificity", 1 - Fraction(alarms, 100), "That is the true negative rate."),
                ("equal-classes", Fraction(found, found + alarms), "Use counts, and not rates."),
            ),
            "balanced": number(
                "What is its balanced error rate, as a number from 0 to 1?",
                Fraction(100 - found + alarms, 200),
                "Find the error rate on each class, and give the two classes the same weight.",
                ("error-rate", Fraction(N - correct, N), "That gives each part the same weight."),
                ("accuracy", Fraction(100 + found - alarms, 200), "Use the rates of mistakes."),
            ),
        },
        solution=rf"""
            There are {positives} faulty parts and {negatives} good ones. So
            $\text{{TP}} = {found / 100} \cdot {positives} = {TP}$,
            $\text{{FN}} = {positives} - {TP} = {positives - TP}$ and
            $\text{{FP}} = {alarms / 100} \cdot {negatives} = {FP}$.

            The classifier makes ${positives - TP} + {FP} = {N - correct}$ mistakes. Always
            predicting "good" would make {positives}, but would find no fault.

            The precision is ${ratio(TP, TP + FP)}$. It depends on the sizes of the classes, because
            FP is a fraction of the large negative class.

            The balanced error rate is
            $({(100 - found) / 100} + {alarms / 100}) / 2 = {(100 - found + alarms) / 200}$.
        """,
        given={"N": N, "percent": percent, "recall": found, "fpr": alarms},
    )


# What a classifier looks for, and two uses of it. A false positive does more harm in the first use,
# and a false negative in the second.
_USES = {
    "a tumour is malignant": (
        "leads directly to risky surgery. All other patients are examined again soon",
        "leads to a quick, harmless scan. All other patients get no further care",
    ),
    "an email is dangerous": (
        "deletes the email, however important it is. All other emails still get a virus scan",
        "adds a short warning to the email. All other emails are opened with no further check",
    ),
    "a payment is fraudulent": (
        "closes the customer's account. An undetected fraud causes a small, insured loss",
        "asks the customer to confirm the payment. An undetected fraud causes a large loss",
    ),
    "a machine part is cracked": (
        "stops the factory for a day. Any other part can be replaced in minutes if it breaks",
        "leads to a short inspection. All other parts are built into aircraft engines",
    ),
}


@question("Choosing a metric", chapter=8, section=_DECISIONS, minutes=3, points=3)
def metric_for_a_decision(r: Random) -> Question:
    target, misses, weight = r.choice(list(_USES)), r.choice([False, True]), r.choice([4, 5, 10])
    worse, metric = ("negative", "recall") if misses else ("positive", "precision")
    kinds = {"positive": "type I", "negative": "type II"}
    harm = "Follow each kind of wrong prediction to its result. Then check the names of the errors."
    errors = [f"a false {side}, or {kind} error" for side in kinds for kind in kinds.values()]
    equal = r.randint(8, 10)
    # For each threshold, the numbers of the more harmful and the less harmful error.
    counts = [
        (r.randint(0, 2), r.randint(25, 60)),
        (r.randint(3, 5), r.randint(18, 24)),
        (equal, equal),
    ]
    r.shuffle(counts)
    costs = [weight * a + b for a, b in counts]
    need(costs.count(min(costs)) == 1 and min(costs) < (weight + 1) * equal)
    rows = [pair[::-1] if misses else pair for pair in counts]
    worked = (rf"${weight} \cdot {a} + {b} = {weight * a + b}$" for a, b in counts)
    plans = [
        f"{move} the threshold, for a higher {m}"
        for move in ("raise", "lower")
        for m in ("precision", "recall")
    ]
    plan = f"{'lower' if misses else 'raise'} the threshold, for a higher {metric}"
    return Question(
        statement=f"""
            A classifier predicts *positive*, meaning that {target}, when its score is at least a
            threshold. A positive prediction {_USES[target][misses]}.
        """,
        parts={
            "error": Choice(
                "Which error does more harm in this use?",
                shuffled(r, dict.fromkeys(errors, harm)),
                f"a false {worse}, or {kinds[worse]} error",
            ),
            "threshold": Choice(
                "At present, both kinds of error are equally frequent. What should you do?",
                shuffled(
                    r,
                    dict.fromkeys(
                        plans,
                        "Which metric has the more harmful error in its denominator? Do you need "
                        "more positive predictions, or fewer?",
                    ),
                ),
                plan,
            ),
            "cost": number(
                f"The more harmful error costs {weight}, and the other costs 1. On a validation "
                "set, three thresholds give (false positives, false negatives) of "
                f"{listed(f'${tex(row)}$' for row in rows)}. What is the lowest total cost?",
                min(costs),
                "For each threshold, multiply each number of errors by its cost, and add.",
                ("swapped", min(a + weight * b for a, b in counts), "Which error costs more here?"),
                (
                    "fewest-errors",
                    (weight + 1) * equal,
                    "The fewest errors need not have the lowest total cost.",
                ),
            ),
        },
        solution=f"""
            Here a wrong {worse} prediction has the serious result. This is a false {worse}, or
            {kinds[worse]} error.

            False {worse}s lower the {metric}. To make fewer of them, predict positive
            {"more" if misses else "less"} often: {plan}. The other kind of error then usually
            becomes more frequent.

            With the cost {weight} for a false {worse}, the three totals are {listed(worked)}. The
            lowest is {min(costs)}.
        """,
        given={"errors": rows, "weight": weight},
    )


@question("Moving the threshold", chapter=8, section=_DECISIONS, minutes=4, points=4)
def moving_the_threshold(r: Random) -> Question:
    scores = sorted(r.sample([s for s in range(-8, 10) if s], 9), reverse=True)
    places = r.sample(range(4), 3) + r.sample(range(4, 8), r.randint(1, 2))
    labels = [1 if i in places else -1 for i in range(9)]
    t, positives = r.choice([s for s in range(-5, 7) if s and s not in scores]), len(places)
    before, after = (sum(s >= each for s in scores) for each in (0, t))
    need(min(before, after) >= 2 and abs(before - after) >= 2)
    old, TP = labels[:before].count(1), labels[:after].count(1)
    precision, recall = Fraction(TP, after), Fraction(TP, positives)
    need(precision != recall and old != TP)
    lowest = scores[max(places)]
    alarms = labels[: max(places)].count(-1)
    rows = [[s, f"${y:+}$"] for s, y in zip(scores, labels, strict=True)]
    unmoved = "That is the value for the threshold 0."
    return Question(
        statement=rf"""
            A classifier predicts positive when $f(x) \ge t$. These are its scores on a validation
            set. The threshold is moved from $t = 0$ to $t = {t}$.

            {table(["$f(x)$", "actual label"], rows)}
        """,
        parts={
            "precision": number(
                "What is the precision at the new threshold, as a number from 0 to 1?",
                precision,
                _PRECISION,
                ("recall", recall, _THAT_IS_RECALL),
                ("unmoved", Fraction(old, before), unmoved),
            ),
            "recall": number(
                "What is the recall at the new threshold, as a number from 0 to 1?",
                recall,
                _RECALL,
                ("precision", precision, _THAT_IS_PRECISION),
                ("unmoved", Fraction(old, positives), unmoved),
            ),
            "threshold": number(
                "What is the highest threshold that gives a recall of 1 on this set?",
                lowest,
                "A recall of 1 allows no false negative. Which point decides that?",
                ("all-points", scores[-1], "That gives a recall of 1, but so does a higher one."),
                (
                    "precision",
                    scores[labels.index(-1) - 1] if labels[0] == 1 else lowest,
                    "That avoids false positives. Recall is about false negatives.",
                ),
            ),
            "alarms": number(
                "Among the thresholds that give a recall of 1 on this set, what is the smallest "
                "number of false positives?",
                alarms,
                "Which negative points score higher than some positive point?",
                (
                    "all-negatives",
                    9 - positives,
                    "Some negative points can stay below the threshold.",
                ),
            ),
        },
        solution=rf"""
            At $t = {t}$, the {after} highest scores are predicted positive. They include {TP} of
            the {positives} actual positives. So the precision is ${ratio(TP, after)}$, and the
            recall is ${ratio(TP, positives)}$. At $t = 0$ they were ${tex(Fraction(old, before))}$
            and ${tex(Fraction(old, positives))}$.

            For a recall of 1, the threshold must be at most the lowest score of a positive point,
            which is ${lowest}$. The negative points above that score are then false positives.
            Their number is {alarms}, and a lower threshold cannot reduce it.
        """,
        given={"scores": scores, "labels": labels, "t": t},
    )
