import numpy as np
import pytest
from scipy.stats import norm

from lecturelib import datasets

GENERATORS = [
    datasets.blobs,
    datasets.discs,
    datasets.gaussians,
    datasets.xor,
    datasets.rings,
    datasets.moons,
]


@pytest.mark.parametrize(
    ("load", "d", "counts"),
    [
        (datasets.penguins, 4, {"Adelie": 151, "Chinstrap": 68, "Gentoo": 123}),
        (datasets.breast_cancer, 30, {"benign": 357, "malignant": 212}),
        (datasets.iris, 4, {"setosa": 50, "versicolor": 50, "virginica": 50}),
        (datasets.wine, 13, {"cultivar 1": 59, "cultivar 2": 71, "cultivar 3": 48}),
    ],
)
def test_bundled_sets_have_their_published_sizes(load, d, counts):
    data = load()
    assert dict(zip(*np.unique(data.y, return_counts=True), strict=True)) == counts
    assert data.X.shape == (sum(counts.values()), d) and len(data.feature_names) == d
    assert np.isfinite(data.X).all()


def test_penguin_columns_come_in_the_order_asked():
    data = datasets.penguins(["Adélie", "Gentoo"], ["body_mass_g", "bill_depth_mm"])
    assert len(data.y) == 274 and data.X[0].tolist() == [3750, 18.7]
    assert data.feature_names == ["body mass (g)", "bill depth (mm)"]


@pytest.mark.parametrize("generate", GENERATORS)
def test_generators_are_seeded_and_balanced(generate):
    X, y = generate(40, seed=3)
    assert np.array_equal(X, generate(40, seed=3).X)
    assert not np.array_equal(X, generate(40, seed=4).X)
    assert sorted(y) == [-1] * 20 + [1] * 20


@pytest.mark.parametrize("d", [1, 20])
def test_gaussians_overlap_equally_in_any_dimension(d):
    X, y = datasets.gaussians(20_000, d)
    assert np.mean(np.sign(X.sum(axis=1)) != y) == pytest.approx(norm.cdf(-1), abs=0.01)


@pytest.mark.parametrize(
    ("load", "words"),
    [
        (lambda: datasets.penguins(["Emperor"]), "Chinstrap"),
        (lambda: datasets.penguins(features=[]), "bill_depth_mm"),
        (lambda: datasets.moons(1), "at least 2"),
        (lambda: datasets.rings(noise=-1), "0 or more"),
        (lambda: datasets.blobs(centers=3), "two or more points"),
        (lambda: datasets.gaussians(d=0), "at least one dimension"),
    ],
)
def test_bad_requests_are_explained(load, words):
    with pytest.raises(ValueError, match=words):
        load()
