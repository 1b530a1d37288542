import pytest

from tests.questions.arithmetic import steps


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (r"$z = 1 - (-\frac{1}{2}) = \frac{3}{2}$", r"$z = 1 - (-\frac{1}{2}) = \frac{1}{2}$"),
        (r"$$\max(0, 1 - 3) = 0.$$", r"$$\max(0, 1 - 3) = -2.$$"),
        (
            r"$\frac{1}{2} (1, -\frac{2}{3}) + (1, 1) = (\frac{3}{2}, \frac{2}{3})$",
            "$2 (1, 2) = (2, 2)$",
        ),
        (r"$\sqrt{3^2 + (-4)^{2}} = 5$", r"$\sqrt{3^2 + 4^2} = 7$"),
        (r"$\langle (1, 2), (3, 4) \rangle = 11$", r"$\lVert (3, 4) \rVert^2 = 5$"),
        (r"$\frac{\frac{1}{2}}{2} = x \lt 1$", r"$\frac{\frac{1}{2}}{2} = x \gt 1$"),
        (r"$\binom{4}{2} = 6, \quad b = 1$", r"$|{-2}| = 1, \quad |-2| = -2$"),
    ],
)
def test_a_wrong_step_is_told_from_a_right_one(right, wrong):
    assert {holds for _, holds in steps(right)} == {True}
    assert False in {holds for _, holds in steps(wrong)}
