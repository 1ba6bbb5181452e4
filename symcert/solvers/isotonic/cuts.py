"""The exact isotonic fit without covariates, by cuts.

Give a group of points their best common height, and try to send the force on each upwards to the points that are
pulled down. If all of it arrives, the group is a block of the answer. If not, the points that the rest can reach lie
above that height in the answer and the others need not, so the two parts are solved apart.
"""

import numpy as np

from symcert import progress
from symcert.exact.column import Column, Index, distinct
from symcert.model.linear import ones
from symcert.model.solution import Part, Solution
from symcert.solvers.isotonic.levels import Forces
from symcert.solvers.isotonic.transport import Order
from symcert.solvers.terms import Terms


def by_cuts(terms: list[Terms], order: Order) -> Solution:
    """The optimum, or the multipliers that show two bounds in conflict. All open groups are cut at once."""
    forces, points, groups = Forces.of(terms, order.m), np.arange(order.m), np.zeros(order.m, np.intp)
    if len(forces.ranks):
        groups = _bisected(forces, order)
    settled, heights, sources, sinks, amounts = [], [], [], [], []
    while len(points):
        progress.report(f"cutting, {len(points):,} points to go")
        count = int(groups.max()) + 1
        levels, surplus = forces.levelled(groups, count)
        surplus = surplus.by_groups(groups, count)
        flow = order.transport(points, surplus.tops, groups)
        is_open = np.isin(groups, groups[flow.reached])
        final = ~is_open[flow.sources]
        settled.append(points[~is_open])
        heights.append(levels[groups[~is_open]])
        sources.append(points[flow.sources[final]])
        sinks.append(points[flow.sinks[final]])
        amounts.append(Column(flow.amounts[final], surplus.bottoms, surplus.which[flow.sources[final]]))
        halves = 2 * groups + flow.reached  # each open group is cut in two
        forces, points, groups = forces.on(is_open), points[is_open], distinct(halves[is_open])[1]
    fit = Column.joined(*heights)[np.argsort(np.concatenate(settled))]
    if (pair := _conflict(terms, order, fit)) is not None:
        return Solution.of(multipliers=Part.keyed(pair, ones(1)), outcome="infeasible")
    pairs = np.concatenate(sources), np.concatenate(sinks)
    return Solution.of(heights=fit, multipliers=Part.keyed(pairs, Column.joined(*amounts)))


def _bisected(forces: Forces, order: Order) -> Index:
    """Groups whose heights in the answer lie between two neighbouring events.

    A cut may be taken at any height. On a frontier, or for an extreme quantile, a group's best common height is at
    one end of its fit, and cuts there would take off one block at a time.
    """
    points, groups = np.arange(order.m), np.zeros(order.m, np.intp)
    low, high = np.zeros(order.m, np.intp), np.full(order.m, forces.ranks[-1] + 1)
    while (is_open := low < high).any():
        progress.report(f"cutting, {int((high - low).max()):,} heights to go")
        middle = np.minimum((low + high) // 2, forces.ranks[-1])
        surplus = forces.just_above(middle).by_groups(groups, int(groups.max()) + 1)
        is_above = order.transport(points, surplus.tops, groups).reached
        low, high = np.where(is_open & is_above, middle + 1, low), np.where(is_open & ~is_above, middle, high)
        groups = distinct(low)[1]
    return groups


def _conflict(terms: list[Terms], order: Order, heights: Column) -> tuple[Index, Index] | None:
    """Points i before j such that the lower bound at i exceeds the upper bound at j, if a bound has given way."""
    bounds = [part for part in terms if part.are_bounds]
    if len(bounds) < 2:
        return None
    lower, upper = bounds
    for own, other, direction in (lower, upper, 1), (upper, lower, -1):
        broken = np.flatnonzero((own.targets - heights[own.points]).signs() == direction)
        if not len(broken):
            continue
        point, target = own.points[broken[:1]], own.targets[broken[0]]
        onward = (direction * (order.ranks[:, other.points] - order.ranks[:, point]) >= 0).all(axis=0)
        opposed = other.points[onward & ((other.targets - target).signs() == -direction)][:1]
        return (point, opposed) if direction == 1 else (opposed, point)
    return None
