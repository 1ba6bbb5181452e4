"""Numeric columns as integers, or over few denominators, for exact searches."""

from itertools import accumulate

import numpy as np
from flint import fmpq, fmpz

from symcert.errors import UndecidedError
from symcert.exact import limits
from symcert.exact.arrays import times
from symcert.exact.column import Array, Column, Index, distinct
from symcert.model.fit import Fit
from symcert.solvers.algebra.room import FEW_COPIES, require_room


def integers(column: Column) -> tuple[Array, int]:
    """The entries times a common denominator, as Python integers, and that denominator."""
    tops, scale = over_one_denominator(column).scaled()
    return np.fromiter(map(int, tops), object) if tops.dtype == object else tops.astype(object), int(scale)


def weighted_sums(problem: Fit) -> Column:
    """w_i y_i at each point. Summing the rows avoids the many denominators that merged responses have."""
    return (problem.weights * problem.y).sum_by(problem.points.of_row, problem.m)


def over_one_denominator(column: Column) -> Column:
    """The same numbers, however long that makes them, while there is room."""
    if len(column.bottoms) == 1:
        return column
    used, which = distinct(column.which)
    if not len(used):
        return Column(column.tops)
    bottoms = column.bottoms[used].tolist()
    scale, count = fmpz(1), int(np.count_nonzero(column.tops))
    for bottom in bottoms:
        scale = scale.lcm(bottom)
        if scale.bit_length() > limits.ROOM:
            require_room(count * scale.bit_length(), FEW_COPIES, UndecidedError)  # a gap does not shorten the data
    return Column(times(column.tops, Column(scale // bottom for bottom in bottoms).tops[which]), [scale])


def running_totals(column: Column, runs: Index) -> Column:
    """The cumulative sums, with a denominator for each run of entries. `runs` numbers those from 0, in order.

    One denominator for all would often be as long as those of all the runs together.
    """
    count = int(runs[-1]) + 1
    column = column.by_groups(runs, count)
    totals = column.sum_by(runs, count).values()
    before = list(accumulate(totals[:-1], initial=fmpq(0)))
    sums = Column(column.tops).cumulative()
    within = sums - (sums - Column(column.tops))[np.searchsorted(runs, np.arange(count))][runs]
    earlier = Column((total.p for total in before), (total.q for total in before))
    return Column(within.tops, column.bottoms, column.which) + earlier[runs]


def in_lowest_terms(column: Column) -> Column:
    """Each entry over its own denominator, so that none is longer than it need be."""
    values = column.values()
    return Column((value.p for value in values), (value.q for value in values))
