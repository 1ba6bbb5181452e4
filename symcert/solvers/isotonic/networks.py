"""An order in any number of coordinates as a network, and exact greatest flows through it."""

import numpy as np

from symcert.exact.arrays import Array, Index, changes
from symcert.exact.dominance import BLOCK, at_least_as_great

_ARCS = 4096
"""So many are taken at a time, so that their sets stay in the cache."""
_BITS = 29
"""SciPy's flows are in 32-bit integers, which must hold the capacities of an arc and of its reverse together."""
_MACHINE_BITS = 60
"""With fewer bits in all the surpluses together, every capacity is a machine integer."""
_LONG = 800
"""Bits from which one flow by networkx, on Python's integers, is quicker than SciPy's many passes."""


def covers(ranks: Array) -> tuple[Index, Index]:
    """The pairs of points i < j with no point between them.

    The points are sorted so that none comes before a lower one, and each block of them is searched for upper ends j
    in turn. A set of the block's points is a row of bits. From the set above i go those above a cover of i that is
    already known; the first that is left is a cover too, and so on.
    """
    order = np.lexsort(ranks)
    ranks, lower, upper = ranks[:, order], np.empty(0, np.intp), np.empty(0, np.intp)
    for start in range(0, len(order), BLOCK):
        block = ranks[:, start : start + BLOCK]
        above = at_least_as_great(ranks[:, : start + BLOCK], block)
        rest, own = above.copy(), np.arange(block.shape[1])
        rest[start + own, own // 64] ^= np.uint64(1) << (own % 64).astype(np.uint64)
        _strike_off(rest, above, lower, upper)
        points = np.flatnonzero(rest.any(axis=1))
        rest, lowers, uppers = rest[points], [lower], [upper]
        while len(points):
            firsts = start + _first_bits(rest)
            lowers.append(points)
            uppers.append(firsts)
            rest &= ~above[firsts]
            left = rest.any(axis=1)
            points, rest = points[left], rest[left]
        lower, upper = np.concatenate(lowers), np.concatenate(uppers)
        by_lower = np.argsort(lower, kind="stable")
        lower, upper = lower[by_lower], upper[by_lower]
    return order[lower], order[upper]


def _strike_off(rest: Array, above: Array, lower: Index, upper: Index) -> None:
    """Take above[upper[k]] from rest[lower[k]], for each k. `lower` is sorted."""
    for start in range(0, len(lower), _ARCS):
        i, j = lower[start : start + _ARCS], upper[start : start + _ARCS]
        firsts = np.flatnonzero(changes(i))
        rest[i[firsts]] &= ~np.bitwise_or.reduceat(above.take(j, axis=0), firsts)


def _first_bits(sets: Array) -> Index:
    """The place of the lowest bit in each row of words."""
    places = (sets != 0).argmax(axis=1)
    words = sets[np.arange(len(sets)), places]
    return np.asarray(64 * places + np.frexp((words & -words).astype(float))[1] - 1)


def greatest_flow(surplus: Array, i: Index, j: Index) -> tuple[Array, Array]:
    """A greatest flow from surpluses to deficits along unlimited arcs i→j, and the points that the rest can reach."""
    surplus = np.array([int(amount) for amount in surplus.tolist()], object)
    bits = np.abs(surplus).sum().bit_length()
    if bits >= _LONG:
        return _at_once(surplus, i, j)
    return _in_passes(surplus.astype(np.int64) if bits < _MACHINE_BITS else surplus, i, j)


def _at_once(surplus: Array, i: Index, j: Index) -> tuple[Array, Array]:
    import networkx

    source, sink, arcs = len(surplus), len(surplus) + 1, list(zip(i.tolist(), j.tolist()))
    ends = ((source, k, amount) if amount > 0 else (k, sink, -amount) for k, amount in enumerate(surplus))
    graph = networkx.DiGraph(arcs)
    graph.add_nodes_from([source, sink])
    graph.add_weighted_edges_from(ends, "capacity")
    done = networkx.flow.boykov_kolmogorov(graph, source, sink)
    unfilled = networkx.subgraph_view(done, filter_edge=lambda a, b: done[a][b]["flow"] < done[a][b]["capacity"])
    reached = np.isin(np.arange(len(surplus)), list(networkx.descendants(unfilled, source)))
    return np.array([done[a][b]["flow"] for a, b in arcs], object), reached


def _in_passes(surplus: Array, i: Index, j: Index) -> tuple[Array, Array]:
    """Each pass sends the leading bits, and then measures exactly what the cut that stopped it could still carry.

    That bounds what remains to be sent, and is less than one unit of the pass for each arc. The first pass is bolder:
    it hopes that no arc must carry much more than the greatest surplus, and so is often the only one.
    """
    m, kind = len(surplus), surplus.dtype
    points, source, sink = np.arange(m), np.full(m, m), np.full(m, m + 1)
    tails, heads = np.concatenate([i, j, source, points]), np.concatenate([j, i, points, sink])
    supply, demand = np.maximum(surplus, 0), np.maximum(-surplus, 0)
    unlimited = 2 * supply.sum() + 1
    room = np.concatenate([np.full(len(i), unlimited, kind), np.zeros(len(i), kind), supply, demand])
    bound, reached = int(supply.max(initial=0)), np.zeros(m + 2, bool)
    while bound:
        shift = max(bound.bit_length() - _BITS, 0)
        sent, reached = _one_pass(np.minimum(room >> shift, 1 << _BITS).astype(np.int32), tails, heads, m)
        moved = np.flatnonzero(sent)
        room[moved] -= sent[moved].astype(kind) << shift
        bound = min(sum(room[reached[tails] & ~reached[heads]].tolist()), sum(room[tails == m].tolist()))
    return room[len(i) : 2 * len(i)], reached[:m]


def _one_pass(capacities: Array, tails: Index, heads: Index, source: int) -> tuple[Array, Array]:
    """The net flow on each arc from `source` to the node after it, and the source's side of a least cut."""
    from scipy.sparse import csgraph, csr_array

    network = csr_array((capacities, (tails.astype(np.int32), heads.astype(np.int32))), shape=(source + 2, source + 2))
    flow = csgraph.maximum_flow(network, source, source + 1).flow
    reached = np.zeros(source + 2, bool)
    reached[csgraph.breadth_first_order(network - flow > 0, source, return_predecessors=False)] = True
    return np.asarray(flow[tails, heads]).ravel(), reached
