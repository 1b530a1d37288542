"""The solvers against their peers: CPU time on one thread, and a check that the optima agree."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import cvxopt
import numpy as np
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits

from lecturelib import HardSVM, MulticlassSVM, SoftSVM, datasets, kernels, losses

from .timing import in_new_processes, peak_memory, race, verdict

RBF = kernels.RBF(gamma=1)
gaussians = partial(datasets.gaussians, d=20)
moons = partial(datasets.moons, noise=0.3)


def textbook_dual(X: np.ndarray, y: np.ndarray, kernel: kernels.Kernel) -> float:
    """The optimum at C = 1, from the dual as it is usually handed to cvxopt: with a dense G."""
    n = len(y)
    G, h = np.vstack([-np.eye(n), np.eye(n)]), np.repeat([0, 1], n)
    arrays = np.outer(y, y) * kernel(X), -np.ones(n), G, h, y[None], np.zeros(1)
    matrices = [cvxopt.matrix(array.astype(float)) for array in arrays]
    return -cvxopt.solvers.qp(*matrices, options={"show_progress": False})["primal objective"]


def primal(peer: Any, X: np.ndarray, y: np.ndarray) -> float:
    """The sum-form objective at C = 1 of a fitted SVC or LinearSVC."""
    f = peer.decision_function(X)
    if hasattr(peer, "coef_"):
        squared_norm = np.sum(peer.coef_**2)
    else:
        squared_norm = peer.dual_coef_[0] @ (f[peer.support_] - peer.intercept_)
    return squared_norm / 2 + losses.hinge(y * f).sum()


def row(work: str, peer: str, times: list[float], objectives: tuple, needed: float | None) -> None:
    """Print a line of the table. ``needed`` is the least speed-up that meets the target."""
    (ours, theirs), excess = times, objectives[1] / objectives[0] - 1
    if not -1e-6 < excess < 1e-3:
        sys.exit(f"{work}: the objectives disagree: ours {objectives[0]}, {peer} {objectives[1]}")
    target = "" if needed is None else f"{needed:.3g}×, {verdict(theirs / ours >= needed)}"
    cells = work, f"{ours:.3g}", peer, f"{theirs:.3g}", f"{excess:.0e}", f"{theirs / ours:.3g}×"
    print("|", " | ".join([*cells, target]), "|", flush=True)


def binary(work: str, data: Any, kernel: Any, peer: Any, needed: float | None) -> None:
    X, y = data
    theirs = partial(textbook_dual, X, y, kernel) if peer is None else partial(peer.fit, X, y)
    times, (svm, other) = race(partial(SoftSVM(kernel=kernel).fit, X, y), theirs)
    name = "textbook dual" if peer is None else f"`{type(peer).__name__}`"
    row(work, name, times, (svm.objective_, other if peer is None else primal(other, X, y)), needed)


def joint(X: np.ndarray, y: np.ndarray, lam: float) -> None:
    """liblinear runs at the loosest tolerance, in powers of ten, that is within 1e-8 of ours."""
    ours = MulticlassSVM(lam=lam).fit(X, y)
    peer = LinearSVC(C=ours.C_, multi_class="crammer_singer", fit_intercept=False, random_state=0)
    for tol in 10.0 ** -np.arange(1, 12):
        W = peer.set_params(tol=tol, max_iter=10**6).fit(X, y).coef_
        objective = lam * np.sum(W**2) + losses.multiclass_hinge(X @ W.T, y).mean()
        if objective <= ours.objective_ * (1 + 1e-8):
            break
    times, _ = race(partial(ours.fit, X, y), partial(peer.fit, X, y))
    row("joint, digits", f"`LinearSVC`, tol {tol:g}", times, (ours.objective_, objective), 1 / 1.5)


def alone(make_data: Callable, n: int, kernel: Any) -> tuple[float, float, float]:
    """Seconds, the process's peak memory in GB, and the duality gap."""
    with threadpool_limits(1):
        [seconds], [svm] = race(partial(SoftSVM(kernel=kernel).fit, *make_data(n)))
    return seconds, peak_memory(), svm.duality_gap_


def growth() -> list[str]:
    """Large fits, each in a process of its own so that its peak memory is its own."""
    jobs = [(gaussians, n, "linear") for n in (10**4, 10**5, 10**6)] + [(moons, 50_000, RBF)]
    small, large, huge, rbf = in_new_processes(alone, *zip(*jobs, strict=True))
    ratio = large[0] / small[0]
    cases = {
        "linear, n = 10,000": (small, ""),
        "linear, n = 100,000": (
            large,
            f"{ratio:.1f}× the time at 10,000; at most 20× and 1 GB, "
            + verdict(ratio <= 20 and large[1] < 1),
        ),
        "linear, n = 1,000,000": (huge, ""),
        "RBF, n = 50,000": (rbf, f"under 2 GB, {verdict(rbf[1] < 2)}"),
    }
    return [
        f"| {work} | {seconds:.3g} | {memory:.2f} | {gap:.0e} | {target} |"
        for work, ((seconds, memory, gap), target) in cases.items()
    ]


def main() -> None:
    large = growth()  # first, as a new process starts with its parent's peak memory
    print("| work | ours, s | peer | peer, s | peer's objective above ours | speed-up | target |")
    print("|---|--:|---|--:|--:|--:|---|")
    linear, hinge = kernels.Linear(), LinearSVC(loss="hinge", max_iter=10**6, random_state=0)
    pixels, labels = datasets.digits()
    pixels, digit = pixels / pixels.max(), np.unique(labels, return_inverse=True)[1]
    binary("linear, n = 2,000", gaussians(2000), linear, None, 200)
    binary("linear, n = 10,000", gaussians(10_000), linear, SVC(kernel="linear"), 20)
    binary("linear, n = 10,000", gaussians(10_000), linear, hinge, None)
    binary("RBF, n = 2,000", moons(2000), RBF, None, 50)
    binary("RBF, n = 10,000", moons(10_000), RBF, SVC(gamma=1), 1)
    binary("RBF, n = 50,000", moons(50_000), RBF, SVC(gamma=1), 2)
    binary("RBF, digits, odd against even", (pixels, 2 * (digit % 2) - 1), "rbf", SVC(), 0.2)
    joint(pixels, digit, lam=0.001)

    print("\n| work | ours, s | peak memory, GB | duality gap | target |\n|---|--:|--:|--:|---|")
    print(*large, sep="\n")

    print("\n| 100 points in the plane | ours, ms |\n|---|--:|")
    sliders = {
        "hard margin": partial(HardSVM().fit, *datasets.blobs(100, spread=0.4)),
        "soft margin": partial(SoftSVM().fit, *moons(100)),
        "soft margin, RBF": partial(SoftSVM(kernel=RBF).fit, *moons(100)),
    }
    for name, seconds in zip(sliders, race(*sliders.values())[0], strict=True):
        print(f"| {name} | {1000 * seconds:.1f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
