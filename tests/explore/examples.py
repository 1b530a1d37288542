"""One call of each live figure. The shared tests run them all, in Python and in a browser."""

SETUP = "from lecturelib import datasets, explore"

EXAMPLES = {
    "margin": "explore.margin(*datasets.blobs(n=20, seed=5))",
    "slack": "explore.slack(*datasets.blobs(n=30, spread=1.1, seed=2))",
    "hinge": "explore.hinge(*datasets.blobs(n=30, spread=1.1, seed=2))",
    "basis": "explore.basis(*datasets.moons(60, 0.3), test=datasets.moons(200, 0.3, seed=1))",
    "kernel": "explore.kernel(*datasets.moons(60, 0.3), test=datasets.moons(200, 0.3, seed=1))",
    "greedy": "explore.greedy(*datasets.pinwheel())",
    "joint": "explore.joint(*datasets.fan())",
    "threshold": "explore.threshold(datasets.gaussians().y, datasets.gaussians().X[:, 0], 1)",
    "costs": "explore.costs(*datasets.fan(), test=datasets.fan(seed=1))",
    "multipliers": "explore.multipliers(*datasets.blobs(n=30, spread=1.1, seed=2))",
    "approximation": "explore.approximation(*datasets.checkerboard(150))",
    "alignment": "explore.alignment(*datasets.storms().X[[440, 402]], gamma=1e-4)",
    "tube": "explore.tube(datasets.moons(60).X[:, :1], datasets.moons(60).X[:, 1])",
    "generalisation": "explore.generalisation()",
}


def make(name):
    namespace = {}
    exec(SETUP, namespace)
    return eval(EXAMPLES[name], namespace)
