"""Cholesky's factorisation of a large system whose unknowns lie in space and are mostly coupled to those nearby.

Nested dissection: halve the space, and set aside a separator, without which the halves are not coupled. Eliminate each
half in the same way, and the separator last. Every step is then a dense block for LAPACK (the multifrontal method).
The sparse factorisations of SciPy and QDLDL take several times as long at this size.

The parts form a binary tree. Its root is part 1, and the halves of part k are 2k and 2k + 1.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack
from scipy.sparse import csgraph

from symcert.exact.column import Array, Index

_LEAF = 150
"""Unknowns that are not halved again. With fewer, copying the blocks costs more than is saved in arithmetic."""


def leaves(positions: Array) -> Index:
    """For each row of `positions`, its part at the bottom of the tree. Each part is halved across its longest side."""
    groups = [np.arange(len(positions))]
    while len(groups[0]) > _LEAF:
        in_order = (group[positions[group, np.ptp(positions[group], axis=0).argmax()].argsort()] for group in groups)
        groups = [half for group in in_order for half in np.array_split(group, 2)]
    parts = np.empty(len(positions), np.intp)
    for part, group in enumerate(groups, len(groups)):
        parts[group] = part
    return parts


@dataclass(frozen=True)
class _Block:
    """The factor's columns for a part's `own` unknowns: a triangle in their rows, and a panel in the `border`'s."""

    own: slice
    border: Index
    triangle: Array
    panel: Array


class Dissected:
    """The factorisation of a symmetric system. Raises FloatingPointError at a pivot that is not positive."""

    def __init__(self, system: sparse.csc_array, leaves: Index) -> None:
        columns = np.repeat(np.arange(len(leaves)), np.diff(system.indptr))
        kept = leaves[system.indices] < leaves[columns]
        parts = _with_separators(leaves, system.indices[kept], columns[kept])
        self.order = np.lexsort((leaves, -parts))
        self.ends = np.append(np.cumsum(np.bincount(parts, minlength=leaves.max() + 1)[::-1])[::-1], 0)
        self.system = system[:, self.order]
        self.rows = np.argsort(self.order)[self.system.indices]
        self.places = np.empty(len(leaves), np.intp)
        self.blocks: list[_Block] = []
        self._eliminate(1)

    def _eliminate(self, part: int) -> tuple[Index, Array]:
        """Eliminate a part after its halves. Returns the later unknowns that this touches, and the change to them."""
        halves = [self._eliminate(half) for half in (2 * part, 2 * part + 1) if half < len(self.ends) - 1]
        start, end = self.ends[part + 1], self.ends[part]
        size, starts = end - start, self.system.indptr[start : end + 1]
        rows, entries = self.rows[starts[0] : starts[-1]], self.system.data[starts[0] : starts[-1]]
        columns, later = np.repeat(np.arange(size), np.diff(starts)), rows >= start
        involved = np.unique(np.concatenate([np.arange(start, end), rows[later], *(border for border, _ in halves)]))
        front = np.zeros((len(involved), len(involved)), order="F")
        self.places[involved] = np.arange(len(involved))
        front[self.places[rows[later]], columns[later]] = entries[later]
        for border, change in halves:
            places = self.places[border]
            np.add.at(front.ravel("F"), (places[:, None] * len(involved) + places).ravel(), change.ravel("F"))
        if size == 0:
            return involved, front
        triangle, failed = lapack.dpotrf(front[:size, :size], lower=True, clean=False)
        if failed:
            raise FloatingPointError
        panel, change = front[size:, :size], front[size:, size:]
        if len(panel):
            panel = blas.dtrsm(1, triangle, panel, side=1, lower=True, trans_a=1)
            change = blas.dsyrk(-1, panel, 1, change, lower=True)
        self.blocks.append(_Block(slice(start, end), involved[size:], triangle, panel))
        return involved[size:], change

    def solve(self, right: Array) -> Array:
        values = right[self.order]
        for block in self.blocks:
            values[block.own] = blas.dtrsv(block.triangle, values[block.own], lower=True)
            values[block.border] -= block.panel @ values[block.own]
        for block in reversed(self.blocks):
            rest = values[block.own] - values[block.border] @ block.panel
            values[block.own] = blas.dtrsv(block.triangle, rest, lower=True, trans=1)
        solution = np.empty_like(values)
        solution[self.order] = values
        return solution


def _with_separators(leaves: Index, first: Index, second: Index) -> Index:
    """Each unknown's part, once one end of every coupling has moved up to a part that holds the other end."""
    parts = leaves.copy()
    heights = np.frexp(leaves[first] ^ leaves[second])[1]  # of the lowest part that holds both
    for height in range(heights.max(initial=0), 0, -1):
        left, right = first[heights == height], second[heights == height]
        across = (parts[left] == leaves[left]) & (parts[right] == leaves[right])
        parts[_least_cover(left[across], right[across], len(leaves))] >>= height
    return parts


def _least_cover(left: Index, right: Index, count: int) -> Index:
    """The fewest vertices that touch every edge of a bipartite graph, by Kőnig's theorem."""
    edges = sparse.csr_array((np.ones(len(left), bool), (left, right)), (count, count))
    mates = csgraph.maximum_bipartite_matching(edges, "column")
    matched, lonely = np.flatnonzero(mates >= 0), np.unique(left[mates[left] < 0])
    # Alternating paths from the unmatched vertices on the left, all reached from one more vertex.
    tails = np.concatenate([left, mates[matched], np.full(len(lonely), count)])
    heads = np.concatenate([right, matched, lonely])
    paths = sparse.csr_array((np.ones(len(tails)), (tails, heads)), (count + 1, count + 1))
    reached = np.zeros(count + 1, bool)
    reached[csgraph.breadth_first_order(paths, count, return_predecessors=False)] = True
    return np.where(reached[matched], mates[matched], matched)
