"""Questions on chapter 10: the limits of kernel SVMs."""

from fractions import Fraction
from random import Random

from lecturelib.questions import Question, number, question
from lecturelib.questions.notation import decimal


@question(
    "The memory of a kernel SVM",
    chapter=10,
    section="Drawback 3: the size of the Gram matrix",
    minutes=3,
    points=3,
)
def memory_of_kernel_svm(r: Random) -> Question:
    n, d = 10_000 * r.choice([1, 2, 3, 4, 5, 10, 20]), r.choice([9, 19, 24, 49, 99])
    s, m = n * r.choice([5, 10, 20, 25]) // 100, r.choice([200, 250, 500, 1000])
    mega = Fraction(8, 10**6)  # megabytes for each number
    gram, model, features = mega * n * n / 1000, s * (d + 1) + 1, mega * n * m
    return Question(
        statement=f"""
            An SVM with the RBF kernel and an offset is trained on $n = {n}$ points with {d}
            features. It has {s} support vectors. Each number takes 8 bytes. One MB is $10^6$ bytes,
            and one GB is $10^9$ bytes.
        """,
        parts={
            "gram": number(
                "How many GB does the whole Gram matrix take, if every entry is stored?",
                gram,
                "The Gram matrix has one kernel value for each ordered pair of training points.",
                ("data", mega * n * d / 1000, "That is the size of the data matrix."),
                ("one-byte", gram / 8, "Each entry takes 8 bytes."),
                ("megabytes", gram * 1000, "Give the size in GB."),
            ),
            "model": number(
                "How many numbers must the trained model store to make predictions? Count each "
                "coefficient $a_i$ as one number, and do not count the kernel's hyperparameter.",
                model,
                "Write down $f(x)$ as a sum of kernel values. What does it need, apart from $x$?",
                (
                    "all-points",
                    n * (d + 1) + 1,
                    "Which training points have a non-zero coefficient?",
                ),
                ("coefficients", s + 1, "To compute a kernel value, you need the point itself."),
                ("linear", d + 1, "With this kernel, $w$ cannot be stored as a short vector."),
                ("no-offset", model - 1, "You left out the offset."),
            ),
            "features": number(
                f"Instead, each point is mapped to {m} random Fourier features, for a linear SVM. "
                "How many MB do the features of all the training points take?",
                features,
                "The new data matrix has a row for each point. How many columns does it have?",
                ("square", mega * m * m, "There is one row for each training point."),
                ("one-byte", features / 8, "Each entry takes 8 bytes."),
            ),
        },
        solution=rf"""
            The Gram matrix has $n^2$ entries. In GB, it takes
            $8 \cdot {n}^2 / 10^9 = {decimal(gram)}$.
            This does not depend on the number of features.

            The model is $f(x) = \sum_i a_i K(x_i, x) + b$, with a sum over the support vectors
            only. It stores their features, their coefficients and $b$. That makes
            ${s} \cdot {d} + {s} + 1 = {model}$ numbers.

            The matrix of random features has $n$ rows and {m} columns. In MB, it takes
            $8 \cdot {n} \cdot {m} / 10^6 = {decimal(features)}$.
            It grows with $n$, and not with $n^2$.
        """,
        given={"n": n, "d": d, "s": s, "m": m},
    )
