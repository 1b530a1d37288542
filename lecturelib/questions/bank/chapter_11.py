"""Questions on chapter 11: inputs that are not vectors."""

from collections import Counter
from fractions import Fraction
from math import isqrt
from random import Random

from lecturelib.questions import Question, need, number, question
from lecturelib.questions.notation import dot, products, squared, table, tex


@question("Comparing two strings", chapter=11, section="The spectrum kernel", minutes=4, points=3)
def spectrum_kernel(r: Random) -> Question:
    k, letters = r.choice([2, 2, 3]), r.sample("ACGT", 3)
    s, t = ("".join(r.choices(letters, [4, 3, 1], k=k + r.randint(3, 6))) for _ in range(2))
    spectra = [Counter(text[i : i + k] for i in range(len(text) - k + 1)) for text in (s, t)]
    mers = sorted(spectra[0] + spectra[1])
    u, v = ([spectrum[mer] for mer in mers] for spectrum in spectra)
    shared = [(a, b) for a, b in zip(u, v, strict=True) if a and b]
    K, own, other = dot(u, v), dot(u, u), dot(v, v)
    root = isqrt(int(own * other))
    need(root**2 == own * other and 2 <= len(shared) < K < root and max(u) > 1 and len(mers) <= 7)
    need(own != other)  # or dividing by K(s, s) alone would give the right answer
    need(own != 9 or r.random() < 0.3)  # or 9 would be the usual answer
    counts = "Count how often each substring occurs, including occurrences that overlap."
    return Question(
        statement=f"""
            Let $K$ be the spectrum kernel for substrings of length $k = {k}$. Take the strings
            $s$ = {s} and $t$ = {t}. Occurrences of a substring may overlap.
        """,
        parts={
            "kernel": number(
                "What is $K(s, t)$?",
                K,
                f"{counts} Then take the inner product of the two vectors of counts.",
                ("presence", len(shared), "The features are counts, and not only 0 or 1."),
                ("minimum", sum(map(min, shared)), "Multiply the two counts of each substring."),
            ),
            "own": number(
                "What is $K(s, s)$?",
                own,
                f"{counts} Then take the inner product of this vector with itself.",
                ("no-squares", sum(u), "Each count is multiplied by itself."),
                ("normalised", 1, "This kernel is not normalised."),
            ),
            "normalised": number(
                "What is the value of the normalised kernel for $s$ and $t$?",
                Fraction(K, root),
                "It is the cosine of the angle between the two vectors of counts.",
                (
                    "no-root",
                    Fraction(K, own * other),
                    "Divide by the lengths, not by their squares.",
                ),
                ("one-length", Fraction(K, own), "Divide by the lengths of both vectors."),
            ),
        },
        solution=rf"""
            Count the substrings of length {k}, including those that overlap.

            {table(["substring", "in $s$", "in $t$"], zip(mers, u, v, strict=True))}

            Only the shared substrings contribute to
            $K(s, t) = {products(*zip(*shared, strict=True))} = {K}$.

            In the same way, $K(s, s) = {" + ".join(squared(a) for a in u if a)} = {own}$ and
            $K(t, t) = {" + ".join(squared(b) for b in v if b)} = {other}$.

            The normalised kernel is
            ${K} / \sqrt{{{own} \cdot {other}}} = {tex(Fraction(K, root))}$.
        """,
        given={"s": s, "t": t, "k": k},
    )
