"""Small training sets on a grid, with their exact SVMs, from which questions are built."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from random import Random
from string import ascii_uppercase
from typing import Any

from lecturelib.questions import Figure, need
from lecturelib.questions.base import Unsuitable
from lecturelib.questions.drawing import lettered_points
from lecturelib.questions.notation import (
    Exact,
    Vector,
    dot,
    factor,
    linear,
    minus,
    products,
    table,
    tex,
    times,
    total,
)

Example = tuple[Vector, int]  # a point and its label

# A direction u, and the difference of ⟨u, x⟩ between the two margin boundaries.
NARROW = [((1, 0), 2), ((1, 1), 2), ((1, 1), 3), ((1, 1), 4), ((1, 2), 4), ((1, 2), 5)]
WIDE = [((1, 0), 4), ((1, 1), 4), ((1, 1), 6), ((1, 2), 8)]
_NEIGHBOURS = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]


@dataclass(frozen=True)
class Classifier:
    """The function f(x) = ⟨w, x⟩ + b, in exact numbers."""

    w: Vector
    b: Exact

    def __call__(self, x: Vector) -> Exact:
        return dot(self.w, x) + self.b

    def __str__(self) -> str:
        return f"$w = {tex(self.w)}$ and $b = {tex(self.b)}$"

    @property
    def line(self) -> tuple[Vector, Exact]:
        return self.w, self.b

    @property
    def squared_norm(self) -> Exact:
        return dot(self.w, self.w)

    def at(self, x: Vector) -> str:
        """The computation of f(x), written out."""
        return f"{products(self.w, x)} + {factor(self.b)} = {tex(self(x))}"


@dataclass(frozen=True)
class Sample:
    """Points in the plane and their labels, by letter."""

    points: Mapping[str, Vector]
    labels: Mapping[str, int]

    @classmethod
    def of(cls, examples: Iterable[Example]) -> "Sample":
        """Letter the points from left to right, so that a letter says nothing about its point."""
        lettered = dict(zip(ascii_uppercase, sorted(examples), strict=False))
        points = {letter: x for letter, (x, _) in lettered.items()}
        need(len(set(points.values())) == len(points))
        return cls(points, {letter: y for letter, (_, y) in lettered.items()})

    def without(self, *letters: str) -> "Sample":
        kept = [letter for letter in self.points if letter not in letters]
        return Sample({k: self.points[k] for k in kept}, {k: self.labels[k] for k in kept})

    def with_crosses(self, places: Mapping[str, Vector]) -> "Sample":
        """For drawing only: these places too, as crosses unless they are points of the sample."""
        return Sample({**places, **self.points}, self.labels)

    def plus(self, letter: str, x: Vector, y: int) -> "Sample":
        return Sample({**self.points, letter: x}, {**self.labels, letter: y})

    def letters(self, label: int) -> list[str]:
        return [letter for letter, y in self.labels.items() if y == label]

    def agreements(self, f: Classifier) -> dict[str, Exact]:
        return {letter: self.labels[letter] * f(x) for letter, x in self.points.items()}

    def active(self, f: Classifier) -> list[str]:
        """The points that lie on the margin boundary of their class."""
        return [letter for letter, z in self.agreements(f).items() if z == 1]

    def table(self, columns: Mapping[str, Mapping[str, Any]] | None = None) -> str:
        """A row for each point, with any further columns by their headings."""
        labels = {letter: f"${y:+}$" for letter, y in self.labels.items()}
        columns = {"$x$": self.points, "$y$": labels, **(columns or {})}
        rows = [[k, *(column[k] for column in columns.values())] for k in self.points]
        return table(["point", *columns], rows)

    def figure(self, f: Classifier | None = None, **look: Any) -> Figure:
        return lettered_points(self.points, self.labels, f.line if f else None, **look)

    def test_of_optimality(self, f: Classifier, alpha: Mapping[str, Exact]) -> str:
        """The two equations of the test, written out with these multipliers."""
        used = [letter for letter in alpha if alpha[letter]]
        a = [alpha[letter] * self.labels[letter] for letter in used]
        terms = linear(a, [tex(self.points[letter]) for letter in used])
        return (
            rf"$\sum_i \alpha_i y_i = {total(a)} = 0$ and "
            rf"$\sum_i \alpha_i y_i x_i = {terms} = {tex(f.w)} = w$"
        )


ALPHA, XI = r"$\alpha$", r"$\xi$"  # headings of columns


def cross(u: Vector, v: Vector) -> Exact:
    return u[0] * v[1] - u[1] * v[0]


def hard_margin(data: Sample) -> Classifier | None:
    """The hard-margin SVM with an offset, or None if the data is not linearly separable.

    In the plane, w is parallel to the segment between two points of different classes, or
    perpendicular to the segment between two of one class. So it is enough to try those directions.

    Examples
    --------
    >>> print(hard_margin(Sample.of([((0, 0), -1), ((1, 1), 1), ((3, 1), 1)])))
    $w = (1, 1)$ and $b = -1$
    """
    negative, positive = ([data.points[k] for k in data.letters(y)] for y in (-1, 1))
    directions = [minus(p, n) for p, n in product(positive, negative)]
    for p, q in (*combinations(positive, 2), *combinations(negative, 2)):
        directions += [(p[1] - q[1], q[0] - p[0]), (q[1] - p[1], p[0] - q[0])]
    feasible = []  # each with the square of its width first
    for u1, u2 in directions:
        low = max(u1 * x1 + u2 * x2 for x1, x2 in negative)
        high = min(u1 * x1 + u2 * x2 for x1, x2 in positive)
        if low < high:
            feasible.append((Fraction((high - low) ** 2, u1**2 + u2**2), (u1, u2), low, high))
    return _between(*max(feasible)[1:]) if feasible else None


def multipliers(data: Sample, f: Classifier, C: Exact = 0) -> dict[str, Exact]:
    """Solve w = Σ αᵢ yᵢ xᵢ and Σ αᵢ yᵢ = 0 for two or three points on the margin boundaries.

    A point with slack has the multiplier C, and every other point has 0. The signs are not checked.
    """
    alpha = {letter: C * (z < 1) for letter, z in data.agreements(f).items()}
    first, *others = data.active(f)
    rest = f.w
    for letter, x in data.points.items():
        rest = minus(rest, times(alpha[letter] * data.labels[letter], minus(x, data.points[first])))
    u, *more = (minus(data.points[letter], data.points[first]) for letter in others)
    if more:
        (v,) = more
        a = [Fraction(cross(rest, v), cross(u, v)), Fraction(cross(u, rest), cross(u, v))]
    else:
        need(cross(rest, u) == 0)
        a = [Fraction(dot(rest, u), dot(u, u))]
    alpha |= {letter: data.labels[letter] * each for letter, each in zip(others, a, strict=True)}
    alpha[first] = -data.labels[first] * dot(alpha.values(), data.labels.values())
    return alpha


@dataclass(frozen=True)
class Layout:
    """Margin boundaries ⟨u, x⟩ = low and ⟨u, x⟩ = high on a grid, from which to pick points."""

    u: tuple[int, ...]
    low: int
    high: int
    reach: int

    @classmethod
    def draw(cls, r: Random, reach: int, widths: Sequence[Any] = NARROW) -> "Layout":
        """Margin boundaries that pass through grid points, with the origin between them or near."""
        direction, gap = r.choice(widths)
        u = tuple(r.choice([-1, 1]) * each for each in r.sample(direction, 2))
        low = r.randint(-gap - 1, 1) if gap < 4 else r.randint(-gap, 0)
        return cls(u, low, low + gap, reach)

    @property
    def f(self) -> Classifier:
        return _between(self.u, self.low, self.high)

    def places(self, y: int, least: int, most: int) -> list[Vector]:
        """Where a point of class y has an agreement from ``least`` to ``most``.

        If the two differ, each place is at least 0.7 from all three lines.
        """
        (u1, u2), gap = self.u, self.high - self.low
        found: list[Vector] = []
        for x1, x2 in product(range(-self.reach, self.reach + 1), repeat=2):
            z = y * (2 * (u1 * x1 + u2 * x2) - self.low - self.high)  # the agreement times the gap
            room = min(abs(z), abs(abs(z) - gap))  # the distance to the nearest line, times 2‖u‖
            if least * gap <= z <= most * gap and (least == most or room**2 >= 2 * (u1**2 + u2**2)):
                found.append((x1, x2))
        return found

    def on_margin(self, r: Random, y: int, count: int) -> list[Example]:
        return _pick(r, self.places(y, 1, 1), y, count)

    def beyond(self, r: Random, y: int, count: int) -> list[Example]:
        return _pick(r, self.places(y, 1, 4), y, count)


def separable(
    r: Random, n: int, support: int, *, idle: bool = False, reach: int = 3
) -> tuple[Sample, Classifier]:
    """n points and their hard-margin SVM, which has 2 or 3 support vectors.

    No other point is on a margin boundary, unless ``idle`` adds one beside 2 support vectors.
    """
    layout, y = Layout.draw(r, reach), r.choice([-1, 1])
    (lone,) = layout.on_margin(r, y, 1)
    sides = {x: cross(layout.u, minus(x, lone[0])) for x in layout.places(-y, 1, 1)}
    if support == 2:
        facing = _pick(r, [x for x in sides if sides[x] == 0], -y, 1)
        facing += _pick(r, [x for x in sides if sides[x] != 0], -y, idle)
    else:
        facing = _pick(r, [x for x in sides if sides[x] < 0], -y, 1)
        facing += _pick(r, [x for x in sides if sides[x] > 0], -y, 1)
    others = layout.beyond(r, y, n // 2 - 1) + layout.beyond(r, -y, n - n // 2 - len(facing))
    return Sample.of([lone, *facing, *others]), layout.f


def overlapping(
    r: Random, inside: int, wrong: int, beyond: int
) -> tuple[Sample, Classifier, Fraction]:
    """Points of each kind, three more on the margin boundaries, their soft-margin SVM, and its C.

    C is that of the sum form. Each multiplier on a margin boundary is strictly between 0 and C.
    """
    layout, y = Layout.draw(r, 4, WIDE), r.choice([-1, 1])
    examples = layout.on_margin(r, y, 1) + layout.on_margin(r, -y, 2)
    for least, most in [(0, 1)] * inside + [(-2, 0)] * wrong + [(1, 4)] * beyond:
        # Neighbours on the grid would leave no room for rings and letters.
        crowded = {(a + i, b + j) for (a, b), _ in examples for i, j in _NEIGHBOURS}
        examples += _pick(r, [x for x in layout.places(y, least, most) if x not in crowded], y, 1)
        y = -y
    data, f = Sample.of(examples), layout.f
    # Each multiplier is a linear function of C, so two values of C give them all.
    at_0, at_1, active = multipliers(data, f, 0), multipliers(data, f, 1), data.active(f)
    for C in (Fraction(1, each) for each in (1, 2, 4, 5, 10)):
        if all(0 < at_0[k] + C * (at_1[k] - at_0[k]) < C for k in active):
            return data, f, C
    raise Unsuitable


def _between(u: Vector, low: Exact, high: Exact) -> Classifier:
    """The classifier whose margin boundaries are ⟨u, x⟩ = low and ⟨u, x⟩ = high."""
    return Classifier(times(Fraction(2, high - low), u), Fraction(low + high, low - high))


def _pick(r: Random, places: Sequence[Vector], y: int, count: int) -> list[Example]:
    need(len(places) >= count)
    return [(x, y) for x in r.sample(places, count)]
