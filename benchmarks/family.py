"""A family of ordinary problems. Each seed draws the data, our model and scikit-learn's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.preprocessing import scale

from lecturelib import SVR, AllPairs, MulticlassSVM, OneClassSVM, SoftSVM

TASKS = "even classes", "rare class", "all pairs", "joint", "regression", "novelty"
COLUMNS = "normal", "skewed", "rounded", "categories"


@dataclass
class Draw:
    task: str
    kernel: str
    description: str
    X: np.ndarray
    y: np.ndarray | None
    ours: Any
    peer: Any


def draw(seed: int) -> Draw:
    """The tasks take turns. Everything else is drawn independently, sizes on a log scale."""
    rng = np.random.default_rng(seed)

    def between(low: float, high: float) -> float:
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    task, columns = TASKS[seed % len(TASKS)], str(rng.choice(COLUMNS))
    n, d, C = round(between(500, 10_000)), round(between(2, 800)), between(0.1, 100)
    k, noise, share = round(between(3, 26)), between(0.05, 3), between(0.02, 0.5)
    # With the linear kernel and centred data, the one-class problem has only the solution w = 0.
    kernel = "rbf" if task == "novelty" else str(rng.choice(["linear", "rbf"]))
    X = _features(rng, columns, n, d)
    scores = _scores(rng, X, k) + noise * rng.normal(size=(n, k))
    ours, peer = SoftSVM(C=C, kernel=kernel), svm.SVC(C=C, kernel=kernel)
    y, detail = scores[:, 0], f"C = {C:.2g}, noise {noise:.2g}"
    if task == "even classes":
        y = (y > np.median(y)) ^ (rng.random(n) < rng.choice([0, 0.2]))
    elif task == "rare class":
        y = y > np.quantile(y, 1 - rng.uniform(0.02, 0.15))
    elif task == "regression":
        y, ours, peer = scale(y), SVR(C=C, kernel=kernel), svm.SVR(C=C, kernel=kernel)
    elif task == "novelty":
        y, ours, peer, detail = (
            None,
            OneClassSVM(share),
            svm.OneClassSVM(nu=share),
            f"ν = {share:.2g}",
        )
    else:
        y = scores.argmax(axis=1)
        ours = (
            AllPairs(ours) if task == "all pairs" else MulticlassSVM(1 / (2 * C * n), kernel=kernel)
        )
        detail += f", {len(np.unique(y))} classes"
    return Draw(task, kernel, f"{n:,} × {d} {columns}, {detail}", X, y, ours, peer)


def _features(rng: np.random.Generator, columns: str, n: int, d: int) -> np.ndarray:
    """Half of the tables have correlated columns. All but categories are standardised."""
    Z = rng.normal(size=(n, d))
    if rng.random() < 0.5:
        Z = scale(Z + rng.normal(size=(n, 5)) @ rng.normal(size=(5, d)) / 2)
    if columns == "categories":
        levels = int(rng.integers(2, min(d, 8) + 1))
        cuts = np.quantile(Z, np.sort(rng.uniform(0.05, 0.95, levels - 1)))
        return np.eye(levels)[np.digitize(Z[:, : -(-d // levels)], cuts)].reshape(n, -1)[:, :d]
    return scale({"normal": Z, "skewed": np.exp(Z), "rounded": Z.round()}[columns])


def _scores(rng: np.random.Generator, X: np.ndarray, k: int) -> np.ndarray:
    """k functions of X with variance 1. Each is linear, plus a curved part of a random size."""
    linear, curved = (scale(X @ rng.normal(size=(X.shape[1], k))) for _ in range(2))
    return scale(linear + rng.uniform(0, 2) * np.cos(2 * curved))
