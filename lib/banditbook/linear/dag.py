"""The paths of a directed acyclic graph, handled by sweeps over its edges without listing them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..core import Bools, Floats, Ints
from ..core.dealer import TOLERANCE
from ..core.validate import fits
from .family import Family
from .ordering import edges_of, heights


class Layer(NamedTuple):
    """The nodes of one height, with either the edges that leave them or the edges that enter them.

    A node's height is the number of edges on its longest path to the sink.
    """

    nodes: slice
    edges: slice
    #: The node at the other end of each of those edges.
    far_ends: Ints
    #: For each node, the position of its first edge among those edges.
    starts: Ints


def _layers(near_ends: Ints, far_ends: Ints, cuts: Sequence[int]) -> list[Layer]:
    """Group the edges into layers, by the node at their near end.

    `near_ends` must be sorted. Layer k holds the nodes numbered from `cuts[k]` up to, but not
    including, `cuts[k + 1]`.
    """
    first = np.searchsorted(near_ends, np.arange(cuts[-1] + 1))
    spans = [(slice(a, b), slice(first[a], first[b])) for a, b in pairwise(cuts)]
    return [Layer(v, j, far_ends[j], first[v] - j.start) for v, j in spans]


def _padded_groups(ends: Ints) -> list[tuple[Ints, Ints]]:
    """Group the edges by the node in `ends`, as tables, which reduce faster than `reduceat`.

    Each pair holds some nodes, and a table whose column k lists the edges of the kth, last edge
    first. A short column is padded with `len(ends)`. Only nodes of similar degree share a table, so
    that the padding stays in proportion to the edges.
    """
    order = np.argsort(ends, kind="stable")
    nodes, degrees = np.unique(ends, return_counts=True)
    last, kinds = degrees.cumsum() - 1, np.searchsorted(4 ** np.arange(1, 16), degrees)
    groups = []
    for kind in np.unique(kinds):
        chosen = kinds == kind
        rank = np.arange(degrees[chosen].max())[:, None]
        edges = order.take(last[chosen] - rank, mode="clip")
        groups.append((nodes[chosen], np.where(rank < degrees[chosen], edges, len(ends))))
    return groups


def _padded(values: Floats, padding: float) -> Floats:
    """`values`, which has a row for each edge, with a last row for `_padded_groups` to point at."""
    longer = np.empty((len(values) + 1, values.shape[1]))
    longer[:-1], longer[-1] = values, padding
    return longer


class Dag(Family):
    """The paths from a source to a sink in a directed acyclic graph, as sets of edges.

    This is `game.family` in a `Paths` game, whose items are the edges. Its methods sweep over the
    edges without listing the paths, so a round costs a few calls of numpy for each edge of the
    longest path. Parallel edges are allowed. An edge on no path from source to sink is never used.

    Parameters
    ----------
    graph : networkx DiGraph or MultiDiGraph, or list of pairs (tail, head)
        The graph, which must have no cycle.
    source, sink : node, optional
        The two ends of every path. The default source is the only node that no edge enters, and the
        default sink is the only node that no edge leaves.
    places : dict of node to (x, y), optional
        Where `flow_panel` draws each node.

    Attributes
    ----------
    edges : list of tuple
        Every edge, in the order of `list(graph.edges)` or of the given list. An array with an entry
        for each edge follows this order.
    nodes : list
        The nodes that are on some path, with the sink first and the source last.
    live : array of int
        The indices in `edges` of the edges that are on some path, in the order that sweeps use.
    n_items : int
        The number of edges.
    size : int
        The number of edges on the longest path.
    log_count : float
        The natural logarithm of the number of paths.

    Raises
    ------
    ValueError
        If the graph has a cycle, which the message names; if an end is left out and several nodes
        could be that end; or if no path leads from the source to the sink.

    Examples
    --------
    This graph has three paths, and two of them use the edge (1, 2):

    >>> dag = bb.linear.Dag([(1, 2), (1, 3), (2, 3), (2, 4), (3, 4)])
    >>> dag.count, dag.size, (3 * dag.uniform).round()
    (3, 3, array([2., 1., 1., 1., 2.]))
    """

    def __init__(
        self,
        graph: Any,
        source: Hashable = None,
        sink: Hashable = None,
        places: Mapping[Any, Any] | None = None,
    ) -> None:
        self.edges, self.places = edges_of(graph), places
        height = heights(self.edges, source, sink)
        self.nodes = list(height)
        self.sink, self.source = self.nodes[0], self.nodes[-1]
        self.n_items, self.size = len(self.edges), height[self.source]
        self.round_cost = 1.5 + self.size / 8
        number = {node: k for k, node in enumerate(self.nodes)}
        ends = [
            (number.get(u, -1), number.get(v, -1), j) for j, (u, v, *_) in enumerate(self.edges)
        ]
        self.tails: Ints
        self.heads: Ints
        self.live: Ints
        self.tails, self.heads, self.live = np.array(
            sorted(x for x in ends if min(x) >= 0)
        ).T.copy()
        self.idle = np.flatnonzero(np.bincount(self.live, minlength=self.n_items) == 0)
        self.by_head = np.argsort(self.heads, kind="stable")
        cuts = np.searchsorted(list(height.values()), np.arange(self.size + 2)).tolist()
        self.leaving = _layers(self.tails, self.heads, cuts[1:])
        self.entering = _layers(self.heads[self.by_head], self.tails[self.by_head], cuts[:-1])[::-1]
        self.first_exit = np.searchsorted(self.tails, np.arange(1, len(height)))
        self._ends: Ints = np.array([self.tails, self.heads])
        self.log_count = float(self.backward(np.zeros(len(self.live)), np.logaddexp)[-1])

    @cached_property
    def _exits(self) -> list[tuple[Ints, Ints]]:
        return _padded_groups(self.tails)

    @cached_property
    def _ends_of_steps(self) -> tuple[Ints, Ints]:
        """Each live edge's head and item, and last those of a step that stays at the sink."""
        return np.append(self.heads, 0), np.append(self.live, self.n_items)

    def _ends_by_run(self, runs: int) -> Ints:
        """For each live edge and run, its tail's and its head's place in a flat (nodes, runs)."""
        ends = self._ends  # those of the last call, which usually had as many runs
        if ends.shape[1] != len(self.live) * runs:
            ends = np.array([self.tails, self.heads])[..., None] * runs + np.arange(runs)
            self._ends = ends = ends.reshape(2, -1)
        return ends

    def backward(self, score: Floats, combine: np.ufunc) -> Floats:
        """For each node, combine the total scores of its paths to the sink into one number.

        `score` has a row for each edge of `live`, and the result has a row for each of `nodes`.
        `combine` is `np.minimum` for the least total, or `np.logaddexp` for the logarithm of the
        total weight when the scores are logarithms of weights.
        """
        W = np.zeros((len(self.nodes), *score.shape[1:]), score.dtype)
        for nodes, edges, heads, starts in self.leaving:  # layer by layer, from the sink
            combine.reduceat(score[edges] + W.take(heads, 0), starts, out=W[nodes])
        return W

    def forward(self, P: Floats) -> Floats:
        """Return the probability that a random walk from the source reaches each of `nodes`.

        `P` has a row for each edge of `live`: the probability that a walk at its tail takes it.
        """
        reach, P = np.ones((len(self.nodes), *P.shape[1:])), P.take(self.by_head, 0)
        for nodes, edges, tails, starts in self.entering:  # layer by layer, from the source
            np.add.reduceat(reach.take(tails, 0) * P[edges], starts, out=reach[nodes])
        return reach

    def marginals(self, log_weights: Floats) -> Floats:
        """Return the probability that each edge is on a path drawn by weight.

        A path's probability is proportional to the product of its edges' weights. `log_weights`
        holds the logarithms of those weights, with the edges as its last axis.
        """
        score = log_weights.T.take(self.live, 0)
        log_W = self.backward(score, np.logaddexp)
        P = np.exp(score + log_W.take(self.heads, 0) - log_W.take(self.tails, 0))
        P /= np.add.reduceat(P, self.first_exit).take(self.tails - 1, 0)  # 1, but for rounding
        q = np.zeros(log_weights.T.shape)
        q[self.live] = self.forward(P).take(self.tails, 0) * P
        return q.T

    @cached_property
    def count(self) -> int:
        """The number of paths from the source to the sink."""
        onward = [1] + [0] * (len(self.nodes) - 1)
        for tail, head in zip(self.tails, self.heads, strict=True):
            onward[tail] += onward[head]
        return onward[-1]

    @property
    def uniform(self) -> Floats:
        """The probability that each edge is on a path drawn uniformly."""
        return self.marginals(np.zeros(self.n_items))

    def least(self, costs: Floats) -> Floats:
        """Return the least total of `costs` along a path. The edges are its last axis."""
        return self.backward(np.asarray(costs, dtype=float).T[self.live], np.minimum)[-1].T

    def cheapest(self, costs: Floats) -> Bools:
        """Return a path with the least total of `costs`, as a mask in the shape of `costs`."""
        gain = -np.array(costs, dtype=float, copy=None, ndmin=2).T.take(self.live, 0)
        paths = self._walk(gain + self.backward(gain, np.maximum).take(self.heads, 0))
        return paths.reshape(np.shape(costs))

    def fault(self, q: Floats) -> str | None:
        """Explain why some row of `q` is not a unit flow from source to sink, or return None.

        `q` is a (runs, edges) array with entries in [0, 1].
        """
        if len(self.idle) and (most := q[:, self.idle].max(axis=0)).max() > TOLERANCE:
            edge = self.edges[self.idle[most.argmax()]]
            return f"edge {edge!r} has {most.max():.9g}, and is on no path from source to sink"
        flow, runs = q.T.take(self.live, 0).ravel(), len(q)
        ends, size = self._ends_by_run(runs), len(self.nodes) * runs
        left, reached = np.bincount(ends[0], flow, size), np.bincount(ends[1], flow, size)
        reached[-runs:] = 1  # every path starts at the source
        leak = abs(left - reached)
        worst = runs + leak[runs:].argmax()  # nothing leaves the sink
        if leak[worst] > TOLERANCE:
            return (
                f"node {self.nodes[worst // runs]!r} is reached with probability "
                f"{reached[worst]:.9g}, and left with probability {left[worst]:.9g}"
            )
        return None

    def draw(self, q: Floats, rng: np.random.Generator) -> Bools:
        """For each row of `q`, draw a path with those marginals from the generator `rng`.

        The path leaves each node by an edge drawn in proportion to `q`: the edge for which `q`
        divided by an independent exponential variable is largest. The result is a mask like `q`.
        """
        waits = rng.standard_exponential((len(self.live), len(q)))
        if ((certain := q > 0.5) == q).all():  # every row is a path already
            return certain
        return self._walk(q.T.take(self.live, 0) / (waits + 1e-300))

    def _walk(self, appeal: Floats) -> Bools:
        """For each column of `appeal`, follow the edge with the largest value out of each node.

        `appeal` has a row for each edge of `live`. The result is a (columns, edges) mask.
        """
        n, finished = appeal.shape[1], len(self.live)
        runs, exits = np.arange(n), np.empty((len(self.nodes), n), np.intp)
        appeal, exits[0] = _padded(appeal, -np.inf), finished
        for nodes, edges in self._exits:
            # A node's edges are consecutive, and are listed from the last one down.
            exits[nodes] = edges[0, :, None] - appeal.take(edges, 0).argmax(axis=0)
        heads, items = self._ends_of_steps
        onward = ((heads * n).take(exits) + runs).ravel()  # flat indices
        visits = [(len(self.nodes) - 1) * n + runs]
        for _ in range(self.size - 1):
            visits.append(onward[visits[-1]])
        used = np.zeros((self.n_items + 1) * n, dtype=bool)  # runs are contiguous, as in `zeros`
        used[(items * n).take(exits.take(visits)) + runs] = True
        return used[:-n].reshape(-1, n).T

    def listing(self) -> Bools:
        """Return every path, as the rows of a (count, edges) array of bool."""
        fits("a list of every path", min(self.count, 2**60) * self.n_items)
        onward = [[np.zeros(self.n_items, dtype=bool)], *([] for _ in self.nodes[1:])]
        for tail, head, j in zip(self.tails, self.heads, self.live, strict=True):
            edge = np.arange(self.n_items) == j
            onward[tail] += [rest | edge for rest in onward[head]]
        return np.array(onward[-1])
