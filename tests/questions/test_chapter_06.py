from collections import Counter
from itertools import combinations, permutations

import numpy as np

from lecturelib.questions.bank.figures_06 import cluster_points
from tests.questions.instances import instances
from tests.questions.solvers import check, margin, svm, vector


def test_one_vs_all_prediction():
    for q in instances("one_vs_all_prediction"):
        fs, x, c = q.given.values()
        W = np.array([vector(f) for f in fs])
        scores = W @ [*x, 1]
        assert sum(scores > 0) != 1
        check(q.parts["score"], scores[c], no_offset=W[c, :2] @ x, sign=np.sign(scores[c]))
        assert q.parts["prediction"].right == f"class {scores.argmax()}"
        tie = next(drop for drop in range(1, 20) if scores.max() - drop in scores)
        check(q.parts["change"], tie, to_zero=abs(scores.max()), to_lowest=np.ptp(scores))


def test_all_pairs_vote():
    confidence_misleads = 0
    for q in instances("all_pairs_vote"):
        f, c = q.given.values()
        upper = np.zeros((4, 4))
        upper[np.triu_indices(4, 1)] = list(f.values())
        F, votes = upper - upper.T, Counter(pair[score < 0] for pair, score in f.items())
        tied = [d for d in range(4) if votes[d] == max(votes.values())]
        assert len(tied) > 1
        assert q.parts["votes"].right == [f"class {d}" for d in tied]
        wrong = {"signs_kept": (upper + upper.T)[c].sum(), "wins_only": F[c].clip(0).sum()}
        check(q.parts["confidence"], F[c].sum(), **wrong)
        best = max(range(4), key=lambda d: (votes[d], F[d].sum()))
        assert q.parts["prediction"].right == f"class {best}"
        confidence_misleads += best != F.sum(axis=1).argmax()
    assert confidence_misleads


def test_counting_classifiers():
    for q in instances("counting_classifiers"):
        k, n, new = q.given.values()
        y, pairs = np.arange(n) % k, list(combinations(range(k + new), 2))
        old, ordered = sum(d < k for _, d in pairs), len(list(permutations(range(k), 2)))
        check(q.parts["classifiers"], old, ordered=ordered, one_vs_all=k)
        check(q.parts["points"], sum(y < 2), all=n, one_class=sum(y == 0))
        check(q.parts["negatives"], sum(y != 0), all=n, one_class=sum(y == 0))
        mixed = sum(c < k <= d for c, d in pairs)
        check(q.parts["added"], len(pairs) - old, all_again=len(pairs), old_with_new=mixed)


def test_which_method_fails():
    def separable(X, positive):
        u = svm(X, np.where(positive, 1, -1))
        assert u is None or margin(u) > 0.25, "The gap must be easy to see."
        return u is not None

    for q in instances("which_method_fails")[:20]:
        fails = {"one_vs_all": [], "all_pairs": []}
        for letter, centres in q.given["panels"].items():
            X, y = cluster_points(centres)
            if not all(separable(X, y == c) for c in range(3)):
                fails["one_vs_all"].append(letter)
            if not all(separable(X[y != c], y[y != c] == (c + 1) % 3) for c in range(3)):
                fails["all_pairs"].append(letter)
        assert q.answers == fails
