"""The best common height of each group of points, for any loss and any bounds, and the forces that it leaves.

At the height t the terms of a point pull with the force a − b t. The numbers a and b change only at events, which are
the heights at which a term comes to an end of its ramp. So a group's total force falls along a broken line, with
jumps, and its level is the lowest height at which that reaches 0.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact.column import Array, Column, Index, distinct
from symcert.model.linear import spread, zeros
from symcert.solvers.scaling import in_lowest_terms, over_one_denominator
from symcert.solvers.terms import Terms


@dataclass(frozen=True)
class Pulls:
    """Forces a − b t on some points, which may repeat."""

    points: Index
    a: Column
    b: Column

    @staticmethod
    def joined(parts: list[Pulls]) -> Pulls:
        points = np.concatenate([np.empty(0, np.intp), *(part.points for part in parts)])
        a = Column.joined(zeros(0), *(part.a for part in parts))
        b = Column.joined(zeros(0), *(part.b for part in parts))
        return Pulls(points, over_one_denominator(a), over_one_denominator(b))

    def __getitem__(self, at: Array) -> Pulls:
        return Pulls(self.points[at], self.a[at], self.b[at])

    def summed(self, groups: Index, count: int) -> Pulls:
        """By the group of each point."""
        of_pull = groups[self.points]
        return Pulls(np.arange(count), self.a.sum_by(of_pull, count), self.b.sum_by(of_pull, count))

    def __add__(self, other: Pulls) -> Pulls:
        return Pulls(self.points, self.a + other.a, self.b + other.b)

    def at(self, heights: Column) -> Column:
        return self.a - self.b * heights


@dataclass(frozen=True)
class Forces:
    """`first` has each point's force at the lowest heights. Event k adds changes[k] to it, from heights[k] on.

    The events are in increasing order, and those at one height have the same `ranks`.
    """

    first: Pulls
    changes: Pulls
    heights: Column
    ranks: Index

    @staticmethod
    def of(terms: list[Terms], m: int) -> Forces:
        first, changes, heights, firmness = [], [], [zeros(0)], _more_than_any_force(terms)
        for part in terms:
            stages = list(_stages(part, firmness))
            first.append(stages[0][0])
            for (before, end), (after, _) in pairwise(stages):
                changes.append(Pulls(part.points, after.a - before.a, after.b - before.b))
                heights.append(part.targets - end)
        at = over_one_denominator(Column.joined(*heights))
        ranks = distinct(at.tops)[1]
        order = np.argsort(ranks)
        return Forces(
            Pulls.joined(first).summed(np.arange(m), m), Pulls.joined(changes)[order], at[order], ranks[order]
        )

    def on(self, kept: Array) -> Forces:
        """For the points that are kept, which are numbered anew."""
        events, place = np.flatnonzero(kept[self.changes.points]), np.cumsum(kept) - 1
        first, changes = (Pulls(place[p.points], p.a, p.b) for p in (self.first[kept], self.changes[events]))
        return Forces(first, changes, self.heights[events], self.ranks[events])

    def just_above(self, ranks: Index) -> Column:
        """The force on each point, just above the height of the events that have its entry of `ranks`."""
        points, passed = np.arange(len(ranks)), self.ranks <= ranks[self.changes.points]
        pulls = self.first + self.changes[passed].summed(points, len(points))
        return pulls.at(self.heights[np.searchsorted(self.ranks, ranks)])

    def levelled(self, groups: Index, count: int) -> tuple[Column, Column]:
        """The level of each group, and a force on each point there, such that those of a group add up to 0."""
        totals = self.first.summed(groups, count)
        if not len(self.ranks):
            levels = totals.a / totals.b
            return levels, self.first.at(levels[groups])
        passed, following = self._search(totals, groups)
        totals += self.changes[passed].summed(groups, count)
        at_event = (following >= 0) & (totals.at(self.heights[following]).signs() >= 0)
        between, on_event = np.flatnonzero(~at_event), np.flatnonzero(at_event)
        levels = Column.joined(totals.a[between] / totals.b[between], self.heights[following[on_event]])
        levels = in_lowest_terms(levels[np.argsort(np.concatenate([between, on_event]))])

        of_event, points = groups[self.changes.points], np.arange(len(groups))
        tied = at_event[of_event] & (self.ranks == self.ranks[following][of_event])
        forces = (self.first + self.changes[passed & ~tied].summed(points, len(points))).at(levels[groups])
        jumps = spread(self.changes[tied].at(self.heights[tied]), self.changes.points[tied], len(points))
        # Every term that jumps at the level goes the same share of its way. That is the limit of a steep ramp.
        total_jumps = jumps.sum_by(groups, count)
        no_jump = Column((total_jumps.signs() == 0).astype(np.int64))  # there the forces already add up to 0
        shares = forces.sum_by(groups, count) / (total_jumps + no_jump)
        return levels, forces - jumps * in_lowest_terms(shares)[groups]

    def _search(self, totals: Pulls, groups: Index) -> tuple[Array, Index]:
        """Whether each event leaves its group's force positive, and each group's first that does not, or −1."""
        order = np.argsort(groups[self.changes.points], kind="stable")
        changes, of_event = self.changes[order], groups[self.changes.points[order]]
        starts = np.searchsorted(of_event, of_event)

        def running(first: Column, steps: Column) -> Column:
            """For each event, its group's `first` plus the group's `steps` up to its own."""
            sums = steps.cumulative()
            return first[of_event] + (sums - (sums - steps)[starts])

        after = Pulls(changes.points, running(totals.a, changes.a), running(totals.b, changes.b))
        positive = after.at(self.heights[order]).signs() > 0
        passed, following = np.empty(len(order), bool), np.full(len(totals.points), -1)
        passed[order] = positive
        reached, first = np.unique(of_event[~positive], return_index=True)
        following[reached] = order[~positive][first]
        return passed, following


def _stages(terms: Terms, firmness: fmpq) -> Iterator[tuple[Pulls, Any]]:
    """The terms' forces as the height rises, each with the residual at which it ends. A bound is only so firm."""
    ramp, weights, nothing = terms.ramp, terms.weights, zeros(len(terms))
    low, high = ramp.low, ramp.high
    if terms.are_bounds:
        low, high = -firmness if low is None else low, firmness if high is None else high
    if high is not None:
        yield Pulls(terms.points, weights * high, nothing), ramp.compliance * high
    if ramp.compliance != 0:
        stiffnesses = weights / ramp.compliance
        yield Pulls(terms.points, stiffnesses * terms.targets, stiffnesses), ramp.compliance * (low or 0)
    if low is not None:
        yield Pulls(terms.points, weights * low, nothing), None


def _more_than_any_force(terms: list[Terms]) -> fmpq:
    """More than the whole loss exerts at any height between the targets. Bounds so firm yield only to each other."""
    if not any(part.are_bounds for part in terms):
        return fmpq(0)
    targets = over_one_denominator(Column.joined(*(part.targets for part in terms)))
    span = fmpq(int(targets.tops.max()) - int(targets.tops.min()), targets.bottoms.item(0))
    total: Any = fmpq(1)
    for part in (part for part in terms if not part.are_bounds):
        ramp: Any = part.ramp
        total += part.weights.total() * (span / ramp.compliance if ramp.compliance != 0 else ramp.high - ramp.low)
    return fmpq(total.ceil())
