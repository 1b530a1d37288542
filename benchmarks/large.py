"""Fits with many support vectors (text, many classes, a grid search), against inexact peers."""

import sys
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import svm
from sklearn.datasets import make_classification
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_limits

from lecturelib import MulticlassSVM, OneClassSVM, SoftSVM, kernels
from lecturelib.qp.certificate import GAP_TOLERANCE

from .timing import in_new_processes, peak_memory, race, verdict

VOCABULARY, WORDS = 30_000, 80


def text(n: int, k: int) -> tuple[Any, np.ndarray]:
    """The tf-idf rows of n documents in k classes. The first 8 words depend on the class."""
    y = np.arange(n) % k
    words = (VOCABULARY ** np.random.default_rng(0).uniform(size=(n, WORDS))).astype(int)
    words[:, :8] = (words[:, :8] + 50 * y[:, None]) % VOCABULARY
    where = np.repeat(np.arange(n), WORDS), words.ravel()
    counts = sparse.coo_matrix((np.ones(words.size), where), shape=(n, VOCABULARY))
    return TfidfTransformer().fit_transform(counts.tocsr()), y


def classes(n: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    """n points in 16 dimensions, with one cluster for each of k classes."""
    shape = {"n_informative": 12, "n_clusters_per_class": 1, "class_sep": 2}
    return make_classification(n, 16, n_classes=k, random_state=0, **shape)


def normal(n: int) -> tuple[np.ndarray]:
    return (np.random.default_rng(0).normal(size=(n, 10)),)


C, GAMMA = np.array([0.1, 1, 10]), [0.001, 0.01, 0.1]
# The same C on each fold's 240 training rows: λ = 1 / (2nC).
JOINT_GRID = {"lam": 1 / (480 * C), "kernel__gamma": GAMMA}

# The work: its data, our model, the peer, the most time over the peer's, and the most memory in GB.
CASES: dict[str, tuple] = {
    "`SoftSVM`, text, n = 4,000": (
        partial(text, 4000, 2),
        SoftSVM(C=1),
        svm.LinearSVC(loss="hinge", random_state=0),
        40,
        None,
    ),
    "joint, text, n = 2,000, 5 classes": (
        partial(text, 2000, 5),
        MulticlassSVM(lam=1 / 4000),
        svm.LinearSVC(multi_class="crammer_singer", fit_intercept=False, random_state=0),
        40,
        0.5,
    ),
    "joint, RBF, n = 988, 26 classes": (
        partial(classes, 988, 26),
        MulticlassSVM(lam=1 / 1976, kernel="rbf"),
        svm.SVC(),
        40,
        None,
    ),
    "`OneClassSVM`, RBF, n = 5,000": (
        partial(normal, 5000),
        OneClassSVM(0.1, kernels.RBF(1)),
        svm.OneClassSVM(nu=0.1, gamma=1),
        5,
        None,
    ),
    "joint, RBF, grid search, n = 300, 5 classes": (
        partial(classes, 300, 5),
        GridSearchCV(MulticlassSVM(kernel=kernels.RBF()), JOINT_GRID),
        GridSearchCV(svm.SVC(), {"C": C, "gamma": GAMMA}),
        10,
        None,
    ),
}


def row(work: str) -> str:
    """Race one of the cases, and return its line of the table."""
    make_data, ours, peer, most_time, most_memory = CASES[work]
    data = make_data()
    with threadpool_limits(1):
        (seconds, peer_seconds), _ = race(partial(ours.fit, *data), partial(peer.fit, *data))
    memory, ratio = peak_memory(), seconds / peer_seconds
    model, gap = getattr(ours, "best_estimator_", ours), largest_gap(ours, data)
    if not gap <= GAP_TOLERANCE:
        sys.exit(f"{work}: the duality gap is {gap}")
    target = f"{most_time}×" + (f" and {most_memory} GB" if most_memory else "")
    met = verdict(ratio <= most_time and memory <= (most_memory or np.inf))
    name = type(getattr(peer, "estimator", peer)).__name__
    cells = work, model.route_, f"{gap:.0e}", f"{memory:.2f}", f"{seconds:.3g}", f"`{name}`"
    return f"| {' | '.join(cells)} | {peer_seconds:.3g} | {ratio:.1f}× | {target}, {met} |"


def largest_gap(fitted: Any, data: tuple) -> float:
    """A model's duality gap, or the largest over every fit of a grid search."""
    if not isinstance(fitted, GridSearchCV):
        return fitted.duality_gap_
    search = GridSearchCV(fitted.estimator, fitted.param_grid, scoring=_gap).fit(*data)
    return max(search.cv_results_[f"split{i}_test_score"].max() for i in range(search.n_splits_))


def _gap(model: Any, X: np.ndarray, y: np.ndarray) -> float:
    return model.duality_gap_


def main() -> None:
    print("| work | route | gap | memory, GB | ours, s | peer | peer, s | ours ÷ peer | at most |")
    print("|---|---|--:|--:|--:|---|--:|--:|---|")
    print(*in_new_processes(row, CASES), sep="\n")


if __name__ == "__main__":
    main()
