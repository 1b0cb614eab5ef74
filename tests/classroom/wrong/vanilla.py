"""Answers to chapter 1's exercises, as a student might write them.

A wrong one is (exercise, words of the diagnosis, code), with no words if there should be no
diagnosis. A right one is (exercise, code). The code is a whole answer, or edits to the solution.
"""

DIVISION = "loss / (p[action] + gamma)"
UPDATE = "self.L[feedback.action] += feedback.paid / self.p[feedback.action]"
NEWTON = """for _ in range(60):
        w = 4 / (eta * (L - x)) ** 2
        x -= (w.sum() - 1) / (eta * (w**1.5).sum())
    for _ in ():"""
LIBRARY_ESTIMATE = """from banditbook.core import importance_weighted
    return importance_weighted(p[None], np.array([action]), np.array([loss]), gamma)[0]"""
BATCHED = """
class MyExp3:
    def __init__(self, rate): self.rate = rate
    def start(self, game): self.L = game.zeros()
    def act(self):
        self.p = bb.softmax(-self.rate * self.L)
        return self.p
    def update(self, feedback): self.L += feedback.weighted_by(self.p)
"""
PLAIN_LISTS = """
import math
class MyExp3:
    def __init__(self, eta): self.eta = eta
    def start(self, game): self.logs = [0.0] * game.n_actions
    def act(self):
        w = [math.exp(x - max(self.logs)) for x in self.logs]
        self.p = tuple(x / sum(w) for x in w)
        return self.p
    def update(self, f): self.logs[f.action] -= self.eta * f.paid / self.p[f.action]
"""
RESCALED = """
class GainExp3:
    def __init__(self, mu): self.mu = mu
    def start(self, game): self.w = np.ones(game.n_actions) / game.n_actions
    def act(self): return (1 - self.mu) * self.w + self.mu / len(self.w)
    def update(self, f):
        self.w[f.action] *= np.exp(self.mu * (1 - f.paid) / self.act()[f.action] / len(self.w))
        self.w /= self.w.sum()
"""
INNER_EXP3 = """
class Doubling:
    def start(self, game): self.game, self.t = game, 1
    def act(self):
        if self.t & (self.t - 1) == 0:
            self.inner = bb.Exp3(bounds.exp3_rate(self.t, self.game.n_actions))
            self.inner.start(self.game)
        return self.inner.act()
    def update(self, feedback):
        self.inner.update(feedback)
        self.t += 1
"""

WRONG = [
    ("write-the-estimate", "importance weight is missing", DIVISION, "loss"),
    ("write-the-estimate", "wrong probability", DIVISION, "loss * len(p)"),
    ("write-the-estimate", "gamma belongs", " + gamma)", ")"),
    ("write-the-estimate", "0/0", DIVISION, "loss", "return z", "return z / (p + gamma)"),
    ("write-the-estimate", "`return` missing", "return z", "z"),
    ("write-exp3", "importance weight is missing", " / self.p[feedback.action]", ""),
    ("write-exp3", "sign is wrong", "-self.eta", "self.eta"),
    ("write-exp3", "wrong probability", "/ self.p[feedback.action]", "* len(self.p)"),
    ("write-exp3", "overflow", " - self.L.min()", ""),
    ("write-exp3", "overflow", "L.min()", "L.max()"),
    (
        "exp3-on-gains",
        "overflow",
        "bb.softmax(self.log_weights)",
        "(w := np.exp(self.log_weights - self.log_weights.min())) / w.sum()",
    ),
    ("doubling-trick", "has a 2", "2 * np.log", "np.log"),
    ("write-exp3", "hidden loss", UPDATE, "self.L += feedback.seen * feedback.revealed / self.p"),
    ("write-exp3", "Line 14, in update", "feedback.paid", "feedback.loss"),
    ("normalise-tsallis", "wrong side", "for _ in range(60):", f"x = L.min() - 5\n    {NEWTON}"),
    ("normalise-tsallis", "factor 4", "np.sum(4 /", "np.sum(1 /", "- 2 / eta", "- 1 / eta"),
    ("normalise-tsallis", "within 1e-6", "2 * np.sqrt(len(L)) / eta", "1e4"),
    ("normalise-tsallis", "within 1e-6", "range(60)", "range(8)"),
    ("normalise-tsallis", "within 1e-6", "2 * np.sqrt(len(L)) / eta", "100"),
    ("strain-exp3", "gap is too small", "1, 2 * np", "1, 0.2 * np"),
    ("strain-exp3", "too easily", "return losses", "return bernoulli(T, N, gap=0.4)"),
    ("strain-exp3", "must lie in [0, 1]", "return losses", "return 10 * losses"),
    ("strain-exp3", "shape", "return losses", "return losses.T"),
    ("exp3-on-gains", "1 minus the loss", "(1 - feedback.paid)", "feedback.paid"),
    ("exp3-on-gains", "should raise", "+= self.mu", "-= self.mu"),
    ("exp3-on-gains", "mixture", "/ self.p[", "/ bb.softmax(self.log_weights)["),
    (
        "exp3-on-gains",
        "overflow",
        "bb.softmax(self.log_weights)",
        "(w := np.exp(self.log_weights)) / w.sum()",
    ),
    (
        "doubling-trick",
        "go back to 0",
        "self.L = np.zeros(self.N)",
        "self.L = getattr(self, 'L', np.zeros(self.N))",
    ),
    ("doubling-trick", "one round, not two", "begin_epoch(1)", "begin_epoch(2)"),
    ("doubling-trick", "retuned", "(self.N * length)", "self.N"),
    ("write-the-estimate", "", "p[action] + gamma", "p[action] + 0.1 * (gamma > 0)"),
    ("write-the-estimate", "", "p[action] + gamma", "max(p[action], gamma)"),
    ("write-the-estimate", "", "p[action] + gamma", "max(p[action], 0.01) + gamma"),
    ("write-the-estimate", "", "z[action]", "z[-1]"),
    ("write-the-estimate", "", DIVISION, "loss / p[action] + gamma"),
    ("write-the-estimate", "library's own", "return z", LIBRARY_ESTIMATE),
    ("write-exp3", "eta is not used", "-self.eta", "-1"),
    ("write-exp3", "", "-self.eta", "-0.5"),
    ("write-exp3", "", "] += ", "] = "),
    ("write-exp3", "", "feedback.paid", "(feedback.paid or 1)"),
    ("write-exp3", "rounded to 0", UPDATE, "self.L += feedback.seen_losses / self.p"),
    ("write-exp3", "library's own Exp3", "MyExp3 = bb.Exp3"),
    ("write-exp3", "library's own Exp3", "MyExp3 = lambda eta: bb.Exp3(eta)"),
    (
        "write-exp3",
        "library's own Exp3",
        "class MyExp3(bb.Exp3):\n  act = lambda s: bb.Exp3.act(s)",
    ),
    ("write-exp3", "library's own Exp3IX", "MyExp3 = lambda eta: bb.Exp3IX(eta, 0)"),
    ("normalise-tsallis", "within 1e-6", "np.sqrt(len(L))", "3"),
    (
        "normalise-tsallis",
        "within 1e-6",
        "for _ in range(60)",
        "x = low\n    while high - low > 1e-6",
    ),
    ("normalise-tsallis", "wrong side", "L.min()", "L[0]"),
    ("normalise-tsallis", "single number", "return x", "return 4 / (eta * (L - x)) ** 2"),
    (
        "normalise-tsallis",
        "library's own",
        "return x",
        "return L[0] - 2 / eta / tsallis_weights(L, eta)[0] ** 0.5",
    ),
    ("strain-exp3", "shape", "np.ones((T, N))", "np.ones((2000, 10))"),
    (
        "strain-exp3",
        "library's own",
        "return losses",
        "return bb.worst_case(bb.Exp3(), T, N).losses",
    ),
    ("exp3-on-gains", "divided by N", "gain / self.N", "gain"),
    ("exp3-on-gains", "", "self.mu = mu", "self.mu = 0.4"),
    ("exp3-on-gains", "", "gain / self.N", "gain / 2"),
    ("exp3-on-gains", "", "(1 - feedback.paid) / self.p[", "1 - feedback.paid / self.p["),
    ("exp3-on-gains", "library's own", "GainExp3 = lambda mu: bb.Exp3(mu)"),
    ("doubling-trick", "", "2 * self.length", "self.length + 1"),
    ("doubling-trick", "", "2 * self.length", "min(2 * self.length, 32)"),
    ("doubling-trick", "", "np.log(", "np.log2("),
    ("doubling-trick", "", "rounds_left == 0", "rounds_left < 0"),
    (
        "doubling-trick",
        "game.rounds",
        "self.N = game.n_actions",
        "self.N, self.T = game.n_actions, game.rounds",
        "N * length",
        "N * self.T",
    ),
]

RIGHT = [
    (
        "write-the-estimate",
        "estimate = lambda q, a, x, g: [x / (q[a] + g) * (i == a) for i in range(len(q))]",
    ),
    ("write-exp3", BATCHED),
    ("write-exp3", PLAIN_LISTS),
    ("write-exp3", UPDATE, "self.L += feedback.weighted_by(self.p)"),
    ("normalise-tsallis", "for _ in range(60):", f"x = high\n    {NEWTON}"),
    (
        "normalise-tsallis",
        "        if np.sum",
        "        if abs(np.sum(4 / (eta * (L - x)) ** 2) - 1) <= 1e-6: break\n        if np.sum",
    ),
    ("strain-exp3", "hard_table = lambda T, N: constant(T, N, 0.72).tolist()"),
    ("exp3-on-gains", RESCALED),
    ("doubling-trick", INNER_EXP3),
    ("doubling-trick", UPDATE, "self.L += feedback.seen_losses / self.p"),
]
