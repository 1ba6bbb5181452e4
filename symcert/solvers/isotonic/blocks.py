"""Isotonic fits that are constant on given blocks of points. Covariates tie the blocks together, so cuts alone fail."""

import numpy as np
from scipy.sparse import coo_array, csgraph

from symcert.exact.arrays import distinct_pairs
from symcert.exact.column import Array, Column, Index, distinct
from symcert.exact.sparse import Matrix
from symcert.model.linear import ones, zeros
from symcert.model.solution import Part, Solution
from symcert.solvers.isotonic.transport import Flow, Order
from symcert.solvers.restricted.restriction import Guess, Restriction, Slot
from symcert.solvers.rounding import places_for, short, to_floats
from symcert.solvers.terms import Terms

_FIRST_BLOCKS = 256
"""The search starts from a grid of about so many. A round costs hardly more with these than with one."""
_LIKELY = 3
"""Constraints for each block. Many more would fill the factorisation, and with fewer more are found to be violated."""
_STRANDED = 1e-8
"""A surplus that is less, in units of a typical force, is put down to rounding errors."""


class Blocks(Restriction):
    """Point i lies in the block cells[i]. Constraint k keeps the block lower[k] no higher than upper[k]."""

    def __init__(self, order: Order, cells: Index) -> None:
        self.order, self.cells, self.size = order, cells, int(cells.max()) + 1
        self.slots = [Slot(cells, ones(order.m))]
        below, above = (cells[ends] for ends in order.covers)
        self.lower, self.upper = distinct_pairs(below[below != above], above[below != above], self.size)[:2]
        count = len(self.lower)
        rows, entries = np.tile(np.arange(count), 2), Column(np.repeat([1, -1], count))
        self.constraints = Matrix(count, self.size, rows, np.concatenate([self.lower, self.upper]), entries)
        self.constants = zeros(count)
        self.ridge, self.ridge_weights = Matrix.of([], self.size), zeros(0)

    @staticmethod
    def grid(order: Order) -> Blocks:
        """The boxes of a coarse grid."""
        side, cells = int(_FIRST_BLOCKS ** (1 / len(order.ranks))), np.zeros(order.m, np.intp)
        for rank in order.ranks:
            cells = cells * side + rank * side // (rank.max() + 1)
        return Blocks(order, distinct(cells)[1])

    def needed(self, bounds: Terms) -> Terms:
        """A lower bound says nothing new if a point just below has one that is no less, and likewise an upper."""
        tightness = np.full(self.order.m, -np.inf)
        tightness[bounds.points] = -bounds.side * distinct(bounds.targets.scaled()[0])[1]
        below, above = self.order.covers
        outer, inner = (below, above) if bounds.side < 0 else (above, below)
        implied = inner[tightness[outer] >= tightness[inner]]
        return bounds[np.flatnonzero(~np.isin(bounds.points, implied))]

    def likely(self, heights: Array) -> Index:
        """Those between the blocks that are nearest in height."""
        most = _LIKELY * self.size
        if self.size <= _FIRST_BLOCKS or len(self.lower) <= most or not np.isfinite(heights).all():
            return super().likely(heights)
        means = np.bincount(self.cells, heights) / np.bincount(self.cells)
        slacks = means[self.upper] - means[self.lower]
        return np.flatnonzero(slacks <= np.partition(slacks, most)[most])

    def _levels(self, tight: Array) -> Index:
        """For each point, a number that it shares with the blocks that the tight constraints hold at its height."""
        i, j = np.append(self.lower, self.upper[tight]), np.append(self.upper, self.lower[tight])
        return _components(self.size, i, j, "strong")[self.cells]

    def _transport(self, forces: Column, groups: Index) -> tuple[Flow, Column]:
        """The flow, and its amounts in the units of the forces."""
        forces = forces.by_groups(groups, int(groups.max()) + 1)
        flow = self.order.transport(np.arange(self.order.m), forces.tops, groups)
        return flow, Column(flow.amounts, forces.bottoms, forces.which[flow.sources])

    def wanted(self, guess: Guess) -> Index:
        """The points that would rise above the rest of their level."""
        if not guess.can_be_rounded():
            return np.empty(0, np.intp)
        levels, forces = self._levels(guess.tight), short(guess.forces, places_for(_STRANDED * guess.force_unit) + 3)
        reached = self._transport(forces, levels)[0].reached
        gains = np.bincount(levels, to_floats(forces) * reached)
        reached_in_block = np.bincount(self.cells, reached)
        splits = (reached_in_block > 0) & (reached_in_block < np.bincount(self.cells))
        worthwhile = (gains > _STRANDED * guess.force_unit) & (np.bincount(levels, splits[self.cells]) > 0)
        return np.flatnonzero(reached & worthwhile[levels])

    def changed(self, wanted: Index, tight: Array | None = None) -> Blocks:
        """Each block, or each level if `tight` is given, is cut into the wanted points and the others."""
        labels = 2 * (self.cells if tight is None else self._levels(tight))
        labels[wanted] += 1
        i, j = self.order.covers
        alike = labels[i] == labels[j]
        return Blocks(self.order, _components(self.order.m, i[alike], j[alike], "weak"))

    def lifted(self, values: Column | None, forces: Column, multipliers: Column) -> Solution | Index:
        slacks = self.constants if values is None else self.constraints @ values
        flow, amounts = self._transport(forces, self._levels(slacks.signs() == 0))
        if flow.reached.any():
            return np.flatnonzero(flow.reached)
        heights = None if values is None else values[self.cells]
        return Solution.of(heights=heights, multipliers=Part.keyed((flow.sources, flow.sinks), amounts))

    def rounded(self, guess: Guess) -> Solution:
        """The flow may pass between levels, as the small multipliers of slack constraints do."""
        values = guess.values.copy()
        while (values[self.lower] > values[self.upper]).any():
            np.maximum.at(values, self.upper, values[self.lower])
        heights = (guess.short_heights(values) + guess.origin)[self.cells]
        flow, amounts = self._transport(guess.short_forces(), np.zeros(self.order.m, np.intp))
        return Solution.of(heights=heights, multipliers=Part.keyed((flow.sources, flow.sinks), amounts))


def _components(count: int, i: Index, j: Index, connection: str) -> Index:
    links = coo_array((np.ones(len(i), bool), (i, j)), shape=(count, count))
    return np.asarray(csgraph.connected_components(links, connection=connection)[1], np.intp)
