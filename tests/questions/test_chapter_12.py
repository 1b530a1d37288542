import numpy as np

from tests.questions.instances import instances
from tests.questions.solvers import check


def test_epsilon_insensitive_loss():
    for q in instances("epsilon_insensitive_loss"):
        x, y, w, b, eps = (np.array(value, dtype=float) for value in q.given.values())
        f = w * x + b
        beyond = y - y.clip(f - eps, f + eps)
        assert q.answers["outside"] == list(np.array(list("ABCDE"))[beyond != 0])
        check(
            q.parts["loss"],
            abs(beyond).sum(),
            from_the_middle=abs(y - f)[beyond != 0].sum(),
            above_only=beyond.clip(0).sum(),
            negative=(abs(y - f) - eps).sum(),
        )
        least = min(abs(y - w * x - offset).max() for offset in np.arange(-9, 9, 0.25))
        check(q.parts["tolerance"], least, same_offset=abs(y - f).max(), whole_width=2 * least)


def test_best_labelling():
    for q in instances("best_labelling"):
        s, A = map(np.array, q.given.values())
        scores = (s[0][:, None] + A + s[1])[:, :, None] + A + s[2]
        (best,) = np.argwhere(scores == scores.max())
        assert q.parts["labelling"].right == "".join("NV"[c] for c in best)
        wrong = {"no_transitions": s.max(axis=1).sum(), "separate": scores[tuple(s.argmax(axis=1))]}
        check(q.parts["score"], scores.max(), **wrong)
        assert f"= {scores.max()}$" in q.solution, "The Viterbi table must reach the same score."
