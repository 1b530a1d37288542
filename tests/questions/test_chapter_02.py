import numpy as np
from sklearn.metrics import hinge_loss

from tests.questions.instances import instances, mistakes


def test_slack_of_points():
    for q in instances("slack_of_points"):
        w, x = (np.array(q.given[name], dtype=float) for name in "wx")
        f, y = w @ x + q.given["b"], q.given["y"]
        assert q.answers == {"agreement": y * f, "slack": hinge_loss([y, -y], [f, -f])}
        assert mistakes(q.parts["agreement"]) == {"no-offset": y * w @ x}
        assert mistakes(q.parts["slack"]) == {"from-decision-boundary": abs(f) * (y * f < 0)}
