"""Sending surpluses upwards through an order, to the points that fall short.

If all of it arrives, the flow is the multipliers of (8). If not, the points that the stranded surplus can still reach
form the smallest upper set with the greatest total, which is a least cut.
"""

from bisect import bisect, insort
from dataclasses import dataclass
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import pairwise

import numpy as np

from symcert.exact.arrays import Array, Index, changes, narrowed
from symcert.solvers.isotonic.networks import covers, greatest_flow


@dataclass(frozen=True)
class Flow:
    """amounts[k] > 0 goes from sources[k] to sinks[k]. `reached` says of each point whether it is above the cut."""

    sources: Index
    sinks: Index
    amounts: Array
    reached: Array


class Order:
    """Point i comes before point j if ranks[k, i] <= ranks[k, j] in every coordinate k."""

    def __init__(self, ranks: Array) -> None:
        self.ranks, self.m = ranks, ranks.shape[1]

    @cached_property
    def covers(self) -> tuple[Index, Index]:
        """The pairs of points, one before the other, that have no point between them."""
        if len(self.ranks) > 1:
            return covers(self.ranks)
        line = np.argsort(self.ranks[0])
        return line[:-1], line[1:]

    def transport(self, points: Index, surplus: Array, groups: Index) -> Flow:
        """A greatest flow of whole surpluses within each group of some points, which it numbers by their places.

        A point that lies between two points of a group must be in that group.
        """
        if len(self.ranks) <= 2:
            return _swept(self.ranks[0, points], self.ranks[-1, points], surplus, groups)
        place = np.full(self.m, -1)
        place[points] = np.arange(len(points))
        i, j = (place[ends] for ends in self.covers)
        within = (i >= 0) & (j >= 0) & (groups[i] == groups[j])
        amounts, reached = greatest_flow(surplus, i[within], j[within])
        used = np.flatnonzero(amounts)
        return Flow(i[within][used], j[within][used], amounts[used], reached)


def _swept(across: Index, up: Index, surplus: Array, groups: Index) -> Flow:
    """In the plane no network is needed. Go from left to right, and fill each deficit from the highest surplus below
    it, since a lower one can serve any later point that the higher one can.

    A point's level is its place from the bottom of its group, and its time is its place from the left.
    """
    by_time, by_level = np.lexsort((up, across, groups)), np.lexsort((across, up, groups))
    levels = np.argsort(by_level)[by_time]
    left, times, level_at = surplus[by_level].tolist(), np.argsort(levels).tolist(), levels.tolist()
    arcs: list[tuple[int, int, int]] = []
    reached: list[int] = []
    for start, stop in pairwise([*np.flatnonzero(changes(groups[by_time])).tolist(), len(groups)]):
        own_arcs, stranded = _fill(level_at[start:stop], left)
        arcs += own_arcs
        if stranded:
            reached += _reach(level_at[start:stop], times, own_arcs, stranded)
    sources, sinks, amounts = np.array(arcs, object).reshape(-1, 3).T
    above = np.zeros(len(groups), bool)
    above[by_level[reached]] = True
    return Flow(by_level[sources.astype(np.intp)], by_level[sinks.astype(np.intp)], narrowed(amounts), above)


def _fill(levels: list[int], left: list[int]) -> tuple[list[tuple[int, int, int]], list[int]]:
    """The arcs (source, sink, amount) of one group, and the levels that keep a surplus. `left` is used up."""
    waiting: list[int] = []
    arcs = []
    for level in levels:
        need = -left[level]
        if need < 0:
            insort(waiting, level)
            continue
        place = bisect(waiting, level)
        while need and place:
            place -= 1
            source = waiting[place]
            if left[source] > need:
                left[source] -= need
                arcs.append((source, level, need))
                break
            need -= left[source]
            arcs.append((source, level, left[source]))
            del waiting[place]
    return arcs, waiting


def _reach(levels: list[int], times: list[int], arcs: list[tuple[int, int, int]], stranded: list[int]) -> list[int]:
    """The levels that a stranded surplus reaches: those above a reached point, and the sources of a reached sink.

    One pass from right to left finds them all, since such a source is higher than the point that reached its sink.
    """
    lowest, reached, unread = stranded.copy(), list[int](), arcs.copy()
    heapify(lowest)
    for level in reversed(levels):
        while times[lowest[0]] > times[level]:
            heappop(lowest)
            if not lowest:
                return reached
        if is_reached := lowest[0] <= level:
            reached.append(level)
        while unread and unread[-1][1] == level:
            source = unread.pop()[0]
            if is_reached:
                heappush(lowest, source)
    return reached
