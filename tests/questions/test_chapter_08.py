import numpy as np
from sklearn import metrics

from tests.questions.instances import instances
from tests.questions.solvers import check


def predictions(M):
    """The predicted and the actual class of each point that a confusion matrix counts."""
    return np.repeat(np.indices(np.shape(M)).reshape(2, -1), np.ravel(M), axis=1)


def precision_and_recall(predicted, actual):
    return actual[predicted].mean(), predicted[actual].mean()


def test_metrics_from_matrix():
    for q in instances("metrics_from_matrix"):
        M, c, alpha = q.given.values()
        (p, a), alpha = predictions(M), float(alpha)
        assert f"N = {len(p)}$" in q.statement
        precision, recall, *_ = metrics.precision_recall_fscore_support(a, p)
        hit, rejected = (p == c) & (a == c), (p != c) & (a != c)
        check(q.parts["precision"], precision[c], recall=recall[c], all_points=hit.mean())
        check(q.parts["recall"], recall[c], precision=precision[c], all_points=hit.mean())
        check(
            q.parts["weighted"],
            np.mean(alpha * hit + (1 - alpha) * rejected),
            diagonal_only=np.mean(alpha * hit + (1 - alpha) * (rejected & (p == a))),
            swapped=np.mean(alpha * rejected + (1 - alpha) * hit),
        )


def test_empirical_risk():
    for q in instances("empirical_risk"):
        (p, a), cost = predictions(q.given["M"]), np.array(q.given["cost"])
        check(
            q.parts["risk"],
            cost[p, a].mean(),
            total=cost[p, a].sum(),
            transposed=cost[a, p].mean(),
            error_rate=np.mean(p != a),
            per_mistake=cost[p, a][p != a].mean(),
        )
        assert q.parts["constant"].right == q.given["names"][cost[:, a].mean(axis=1).argmin()]


def test_class_imbalance():
    for q in instances("class_imbalance"):
        N, percent, recall, fpr = q.given.values()
        rates = np.array([[recall, fpr], [100 - recall, 100 - fpr]])
        M = N * rates * [percent, 100 - percent] // 10_000
        p, a = predictions(M) == 0
        assert len(p) == N
        wrong = {"misses_only": M[1, 0], "alarms_only": M[0, 1]}
        check(q.parts["mistakes"], (p != a).sum(), rate_of_all=M[1, 0] + N * fpr / 100, **wrong)
        check(
            q.parts["precision"],
            a[p].mean(),
            recall=p[a].mean(),
            specificity=1 - p[~a].mean(),
            equal_classes=rates[0, 0] / rates[0].sum(),
        )
        balanced = metrics.balanced_accuracy_score(a, p)
        check(q.parts["balanced"], 1 - balanced, error_rate=np.mean(p != a), accuracy=balanced)


def test_metric_for_a_decision():
    for q in instances("metric_for_a_decision"):
        errors, weight = np.array(q.given["errors"]), q.given["weight"]
        drastic = any(word in q.statement for word in ("surgery", "deletes", "closes", "stops"))
        cost = [weight, 1] if drastic else [1, weight]
        assert (q.parts["error"].right, q.parts["threshold"].right) == (
            ("a false positive, or type I error", "raise the threshold, for a higher precision")
            if drastic
            else ("a false negative, or type II error", "lower the threshold, for a higher recall")
        )
        # They come from thresholds, so one kind of error falls as the other rises.
        assert (np.diff(errors[errors[:, 0].argsort(), 1]) < 0).all()
        check(
            q.parts["cost"],
            min(errors @ cost),
            swapped=min(errors @ cost[::-1]),
            fewest_errors=errors[errors.sum(axis=1).argmin()] @ cost,
        )


def test_moving_the_threshold():
    for q in instances("moving_the_threshold"):
        f, y, t = map(np.array, q.given.values())
        old, new = (precision_and_recall(f >= each, y == 1) for each in (0, t))
        check(q.parts["precision"], new[0], recall=new[1], unmoved=old[0])
        check(q.parts["recall"], new[1], precision=new[0], unmoved=old[1])
        fpr, tpr, thresholds = metrics.roc_curve(y, f, drop_intermediate=False)
        highest, clean = thresholds[tpr == 1].max(), thresholds[fpr == 0].min()
        wrong = {"precision": clean} if np.isfinite(clean) else {}
        check(q.parts["threshold"], highest, all_points=f.min(), **wrong)
        check(q.parts["alarms"], fpr[tpr == 1].min() * sum(y < 0), all_negatives=sum(y < 0))
