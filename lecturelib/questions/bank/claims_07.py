"""Claims about the multiclass SVM, true and false."""

from fractions import Fraction
from random import Random

from lecturelib.questions import Claim, Question, judge_one, question
from lecturelib.questions.bank.chapter_06 import symmetry
from lecturelib.questions.bank.chapter_07 import OBJECTIVE, by_class, loss_written_out
from lecturelib.questions.notation import dot, minus, tex, times

_LOSS = "The multiclass hinge loss"
_SVM = (
    f"A multiclass SVM minimises {OBJECTIVE}, with the multi-vector encoding, the zero-one cost "
    "and no offset."
)


@question("True or false: the multiclass SVM", chapter=7, section=_LOSS, minutes=2, points=1)
def claims_on_multiclass_svm(r: Random) -> Question:
    return judge_one(r, POOL)


def correct_means_no_loss(r: Random) -> Claim:
    top = r.randint(2, 6)
    scores = [top - Fraction(behind, 4) for behind in (0, r.randint(1, 3), 4 * r.randint(2, 4))]
    return Claim(
        "With the zero-one cost, the multiclass hinge loss of a point is 0 whenever its actual "
        "class has a higher score than every other class.",
        _LOSS,
        "False, because the actual class must lead every other class by at least 1.",
        {
            "False, because the term of the actual class always adds 1 to the loss.": "What is the "
            "cost of predicting the actual class?",
            "True, because the largest term is then that of the actual class.": "The other terms "
            "contain a cost, as well as a difference of scores.",
            "True, because the loss is at most the cost, and the cost is then 0.": "Which of the "
            "two is an upper bound on the other?",
        },
        f"""Let the actual class be 0, and let the scores be ${tex(scores)}$. The prediction is
        correct. {loss_written_out(scores, 0)} It is positive, because the lead is less than 1.""",
        given={"scores": scores},
    )


def largest_term_is_the_prediction(r: Random) -> Claim:
    low, large = r.randint(0, 3), r.randint(5, 9)
    scores, cost = [low + 1, low + r.randint(2, 3), low], [[0, 1, 1], [1, 0, 1], [large, 1, 0]]
    return Claim(
        r"For any cost matrix $\Delta$, if a point is misclassified, then the largest term in its "
        "multiclass hinge loss is the term of the predicted class.",
        _LOSS,
        "False, because a class with a lower score can have a much larger cost.",
        {
            "False, because the largest term is always that of the most costly class.": "What if "
            "that class has a very low score?",
            "True, because the prediction and the loss maximise the same expression.": "Does the "
            "prediction use the costs? Could it, without knowing the actual class?",
            "True, because the terms of all the other classes are negative or zero.": "Can two "
            "classes both score higher than the actual class?",
        },
        f"""Take these costs.

        {by_class(cost)}

        Let the actual class be 0, and let the scores be ${tex(scores)}$. Class 1 is predicted.
        {loss_written_out(scores, 0, cost)} This is the term of class 2.""",
        given={"scores": scores, "cost": cost},
    )


def no_loss_needs_a_positive_score(r: Random) -> Claim:
    top = -r.randint(1, 4)
    scores = [top, top - r.randint(2, 3), top - r.randint(4, 6)]
    return Claim(
        "For any weight vector and the zero-one cost, a point can have a multiclass hinge loss of "
        "0 only if the score of its actual class is positive.",
        _LOSS,
        "False, because the loss depends only on the differences between the scores.",
        {
            "False, because the loss is 0 whenever the scores of all the classes are 0.": "Compute "
            "the terms when all the scores are equal.",
            "True, because the actual class needs a score of at least 1 for the margin.": "That "
            "is what one-versus-all requires. With what is the score compared here?",
            "True, because a class with a negative score is never the predicted class.": "What "
            "does the argmax give if every score is negative?",
        },
        f"""Let the actual class be 0, and let the scores be ${tex(scores)}$. All are negative.
        {loss_written_out(scores, 0)}""",
        given={"scores": scores},
    )


def fits_for_every_lambda(r: Random) -> Claim:
    turn, lam = symmetry(r), r.choice([20, 25, 50])
    first, second, up = turn((r.randint(4, 6), 1)), turn((1, -1)), turn((0, 1))
    w = times(Fraction(1, 4 * lam), minus(first, second))
    return Claim(
        f"{_SVM} If some class vectors classify every training point correctly, then so does the "
        r"SVM, for every $\lambda \gt 0$.",
        "The multiclass SVM fits the fan data",
        r"False, because the objective can prefer a shorter $w$ that makes mistakes.",
        {
            "False, because the objective has local minima in which the solver can stop.": "Is the "
            "objective convex?",
            "True, because end-to-end training minimises the number of mistakes directly.": "Which "
            "two terms does the objective contain?",
            r"True, because $\lambda$ changes only the length of $w$, and not its direction.": (
                r"For a large $\lambda$ every point has a positive loss. Do the same points "
                r"determine $w$ for a small $\lambda$?"
            ),
        },
        rf"""Take $x_1 = {tex(first)}$ in class 0 and $x_2 = {tex(second)}$ in class 1. The class
        vectors $w_0 = {tex(up)}$ and $w_1 = -w_0$ classify both correctly.

        Now let $\lambda = {lam}$. Where both losses are positive, the mean loss is
        $1 - \frac{{1}}{{2}} \langle w_0 - w_1, x_1 - x_2 \rangle$. The gradient of the objective is
        zero at $w_0 = (x_1 - x_2) / (4 \lambda) = {tex(w)}$ and $w_1 = -w_0$. Both losses are
        indeed positive there, so this is the optimum.

        At $x_2$, class 0 has the score ${tex(dot(w, second))}$, and class 1 has the score
        ${tex(-dot(w, second))}$. So $x_2$ is misclassified.""",
        given={"X": [first, second], "lam": lam, "w": w, "perfect": up},
    )


def common_vector_changes_no_loss(r: Random) -> Claim:
    return Claim(
        "With the multi-vector encoding, adding the same vector $v$ to every class vector changes "
        "neither the prediction nor the multiclass hinge loss at any point.",
        "The multiclass SVM fits the fan data",
        "True, because all the scores at a point change by the same amount.",
        {
            "True, because the score of each class stays the same at every point.": r"Expand "
            r"$\langle w_y + v, x \rangle$.",
            "False, because the class vectors turn, and so the decision boundaries turn.": "The "
            "boundary between two classes is where their scores are equal. Does $v$ appear there?",
            r"False, because $\lVert w \rVert$ changes, and so each point's loss changes.": "The "
            "length of $w$ is in the regulariser. Is it in the loss?",
        },
        r"""Each score becomes $\langle w_y, x \rangle + \langle v, x \rangle$. The added number is
        the same for all classes, so it cancels in every difference of scores. The argmax and the
        loss depend only on these differences. Only the regulariser can change.""",
    )


def class_vectors_add_up_to_zero(r: Random) -> Claim:
    return Claim(
        rf"{_SVM} For every $\lambda \gt 0$, the optimal class vectors add up to the zero vector.",
        "The multiclass SVM and its QP",
        "True, because subtracting their mean shortens $w$, with the same loss.",
        {
            "True, because the QP has an equality constraint that requires this sum.": "List the "
            "constraints of the QP. Is any of them an equation?",
            "False, because the sum is zero only if the classes have equal sizes.": "Subtract the "
            "same vector from every class vector. What happens to each term of the objective?",
            "False, because the sum is zero only if the training points have mean zero.": "Does "
            "any loss depend on the sum of the class vectors?",
        },
        r"""Let $m$ be the mean of the $k$ class vectors. Subtracting $m$ from each changes no
        difference of scores, and so no loss. But
        $\sum_y \lVert w_y - m \rVert^2 = \lVert w \rVert^2 - k \lVert m \rVert^2$. If $m$ were not
        zero, this would lower the objective. So $m = 0$ at the optimum.""",
    )


def small_loss_means_correct(r: Random) -> Claim:
    n, most = r.choice([50, 100, 200]), r.randint(3, 9)
    return Claim(
        f"With the zero-one cost, a classifier has a mean multiclass hinge loss of {most / n:g} on "
        f"{n} points. Then it misclassifies at most {most} of these points.",
        "An upper bound on the cost",
        "True, because each mistake has a loss of at least 1, and no loss is negative.",
        {
            "True, because each mistake has a loss of exactly 1, and other points have 0.": "That "
            "describes the cost. How does the hinge loss differ?",
            "False, because a mistake between two nearly equal scores has almost no loss.": "Write "
            "down the term of the predicted class, with its cost.",
            "False, because negative losses at correct points can cancel positive ones.": "What is "
            "the term of the actual class?",
        },
        rf"""At a misclassified point, the term of the predicted class is 1 plus a difference of
        scores that is not negative. So the loss is at least 1. No loss is negative, because the
        term of the actual class is 0. So the number of mistakes is at most the total loss,
        ${n} \cdot {most / n:g} = {most}$.""",
    )


def scaling_removes_the_loss(r: Random) -> Claim:
    return Claim(
        "Suppose that with $w$, the actual class of every training point has a higher score than "
        "every other class. Then, for any cost matrix, some multiple of $w$ has a multiclass hinge "
        "loss of 0 on the whole training set.",
        _LOSS,
        "True, because a large factor makes each score difference exceed its cost.",
        {
            "True, because a factor near 0 makes every term of the loss near 0.": "What are the "
            "terms at $w = 0$?",
            "False, because a positive factor changes no prediction, and so no loss.": "Does the "
            "loss depend only on the prediction?",
            "False, because the factor multiplies the costs as well as the scores.": r"Does "
            r"$\Delta$ depend on $w$?",
        },
        r"""Let $g \gt 0$ be the smallest lead of an actual class over another class, among all the
        training points. Let $m$ be the largest cost. Multiplying $w$ by $m / g$ makes every lead at
        least $m$. Then no term of any loss is positive, so every loss is 0. The SVM need not choose
        this vector, because its regulariser can be large.""",
    )


POOL = [
    correct_means_no_loss,
    largest_term_is_the_prediction,
    no_loss_needs_a_positive_score,
    fits_for_every_lambda,
    common_vector_changes_no_loss,
    class_vectors_add_up_to_zero,
    small_loss_means_correct,
    scaling_removes_the_loss,
]
