import numpy as np

from tests.questions.instances import instances
from tests.questions.solvers import check


def size(*shape):
    """The bytes of an array of this shape, which is not allocated."""
    return np.broadcast_to(0.0, shape).nbytes


def test_memory_of_kernel_svm():
    for q in instances("memory_of_kernel_svm"):
        n, d, s, m = q.given.values()
        wrong = {"data": size(n, d) / 1e9, "one_byte": n * n / 1e9, "megabytes": size(n, n) / 1e6}
        check(q.parts["gram"], size(n, n) / 1e9, **wrong)
        stored, everything = ((size(rows, d) + size(rows) + size()) / 8 for rows in (s, n))
        wrong = {"coefficients": s + 1, "linear": d + 1, "no_offset": stored - 1}
        check(q.parts["model"], stored, all_points=everything, **wrong)
        check(q.parts["features"], size(n, m) / 1e6, square=size(m, m) / 1e6, one_byte=n * m / 1e6)
