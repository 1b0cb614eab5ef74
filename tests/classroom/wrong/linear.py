"""Answers to chapter 8's exercises, in the form of vanilla.py."""

SEARCH = 'np.searchsorted(np.cumsum(q), points, side="right")'
BISECTED = """
def cap(y, m):
    low, high = 0, 1 / y.min()
    for _ in range(80):
        c = (low + high) / 2
        low, high = (c, high) if np.minimum(1, c * y).sum() < m else (low, c)
    return np.minimum(1, c * y)
"""
RECURSIVE = """
def edge_chances(edges, z):
    sink = max(v for _, v in edges)
    @lru_cache(None)
    def log_W(u):
        onward = [log_W(b) - x for (a, b), x in zip(edges, z) if a == u]
        return 0 if u == sink else np.logaddexp.reduce(onward)
    @lru_cache(None)
    def log_before(v):
        back = [log_before(a) - x for (a, b), x in zip(edges, z) if b == v]
        return np.logaddexp.reduce(back) if v else 0
    return [np.exp(log_before(u) - x + log_W(v) - log_W(0)) for (u, v), x in zip(edges, z)]
"""
ADDED = "np.logaddexp(log_W[u], log_W[v] - cost)"

WRONG = [
    (
        "least-squares-estimate",
        "inverted",
        "np.linalg.solve(V, X[action] * loss)",
        "V @ X[action] * loss",
    ),
    ("least-squares-estimate", "V is missing", "np.linalg.solve(V, ", "("),
    ("least-squares-estimate", "its probability", "chance * np", "np"),
    ("least-squares-estimate", "loss is not used", " * loss", ""),
    ("least-squares-estimate", "may be negative", "X @ theta", "(X @ theta).clip(0)"),
    ("least-squares-estimate", "", "X @ theta", "theta"),
    ("systematic-sample", "likeliest", SEARCH, "np.argsort(-q, kind='stable')[: len(points)]"),
    ("systematic-sample", "from 1 - u", "points = u", "points = 1 - u"),
    ("systematic-sample", "first point", "round(q.sum())", "1"),
    ("systematic-sample", "end to end", "return taken", "return q > u"),
    ("systematic-sample", "", "return taken", "return np.flatnonzero(taken)"),
    ("systematic-sample", "", "round(q.sum())", "int(q.sum())"),
    ("systematic-sample", "", 'side="right"', 'side="left"'),
    ("systematic-sample", "library's own", "return taken", "return systematic_sample(q, u)"),
    ("cap-the-weights", "Rescaling alone", "range(m)", "range(1)"),
    ("cap-the-weights", "another item", "range(m)", "range(2)"),
    ("cap-the-weights", "", "range(m)", "range(5)"),
    ("cap-the-weights", "cuts off", "return q", "return np.minimum(1, m * y / y.sum())"),
    ("cap-the-weights", "order of y", "return q", "return np.sort(q)[::-1]"),
    ("cap-the-weights", "", "return q", "return q / m"),
    ("cap-the-weights", "library's own", "return q", "return np.exp(capped(np.log(y), m))"),
    ("push-the-weights", "sign is wrong", "- cost", "+ cost"),
    ("push-the-weights", "forward sweep is missing", "reach[u] * ", ""),
    ("push-the-weights", "backward sweep is missing", "log_W[v] - cost", "-cost"),
    ("push-the-weights", "underflow", ADDED, "np.log(np.exp(log_W[u]) + np.exp(log_W[v] - cost))"),
    ("push-the-weights", "", "reach[v] +=", "reach[v] ="),
    ("push-the-weights", "library's own", "return q", "return Dag(edges).marginals(-z)"),
]

RIGHT = [
    (
        "least-squares-estimate",
        "np.linalg.solve(V, X[action] * loss)",
        "np.linalg.pinv(V) @ X[action] * loss",
    ),
    (
        "systematic-sample",
        "take_items = lambda q, u: np.diff(np.ceil(q.cumsum() - u), prepend=0) > 0",
    ),
    ("cap-the-weights", BISECTED),
    ("push-the-weights", RECURSIVE),
]
